"""The arguments that every call has, in the form that the native module reads."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

from ._command import program
from .entries import Entries, as_list, to_native
from .errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


class Settings(TypedDict, total=False):
    """Keywords that every call takes. Each is the command line's flag of that name, and `options` is `--set`."""

    edition: str | None
    options: Mapping[str, str | int | float | bool] | None
    match_seconds: float | None
    js: Literal["quickjs", "jit"] | None
    sandbox: bool
    allow_read: Iterable[PathLike]


class Request:
    def __init__(
        self,
        game: PathLike,
        entries: Entries | None,
        settings: Settings,
        seed: str | int | None = None,
        jobs: int | None = None,
    ) -> None:
        for keyword in sorted(settings.keys() - Settings.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        self.program = program()
        self.game = os.fsdecode(game)
        self.entries = [] if entries is None else [to_native(entry) for entry in as_list(entries)]
        if entries is not None and not self.entries:
            # As from a glob that found nothing, which must not pass for a contest of the examples.
            raise InputError("the list of entries is empty; leave it out to play the examples")
        self.edition = settings.get("edition")
        if not isinstance(options := settings.get("options") or {}, Mapping):
            raise TypeError("`options` is a dictionary, such as {'turns': 100}")
        self.options = [
            (name, str(value).lower() if isinstance(value, bool) else str(value))
            for name, value in options.items()
        ]
        self.seed = None if seed is None else seed_text(seed)
        self.match_seconds = settings.get("match_seconds")
        self.js = settings.get("js")
        self.jobs = 0 if jobs is None else count("jobs", jobs, 1024)
        self.sandbox = settings.get("sandbox", True) not in (False, 0)
        readable = settings.get("allow_read") or ()
        self.allow_read = [readable] if isinstance(readable, str | os.PathLike) else list(readable)


def seed_text(seed: str | int) -> str:
    return seed if isinstance(seed, str) else str(int(operator.index(seed)))


def count(name: str, value: int, most: int) -> int:
    if not 1 <= operator.index(value) <= most:
        raise InputError(f"`{name}` must be from 1 to {most:,}, not {value}")
    return operator.index(value)
