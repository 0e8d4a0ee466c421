"""Maturin's build backend, with one more step: maturin builds a library or a program, and our wheel has both."""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = Mapping[str, Any] | None


def build_wheel(
    directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _add_command(config_settings)
    return maturin.build_wheel(directory, config_settings, metadata_directory)


def build_editable(
    directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _add_command(config_settings)
    return maturin.build_editable(directory, config_settings, metadata_directory)


def _add_command(config_settings: Settings) -> None:
    """Builds `hilltop` with the profile that maturin will use, so that the two share all their crates."""
    if not shutil.which("cargo"):
        raise SystemExit("building Hilltop needs Rust, from https://rustup.rs; a ready-made wheel does not")
    arguments = maturin.get_maturin_pep517_args(config_settings)
    profile = arguments[arguments.index("--profile") + 1] if "--profile" in arguments else "release"
    cargo = ["cargo", "rustc", "--locked", "--package=hilltop", "--bin=hilltop", f"--profile={profile}"]
    built = subprocess.run(
        [*cargo, "--message-format=json-render-diagnostics", "--", "-Cstrip=symbols"],
        check=True,
        stdout=subprocess.PIPE,
    )
    programs = [json.loads(line).get("executable") for line in built.stdout.splitlines()]
    command = Path("hilltop_arena/bin/hilltop")
    command.parent.mkdir(exist_ok=True)
    # A program that is running cannot be written over.
    command.unlink(missing_ok=True)
    shutil.copy(next(filter(None, programs)), command)
