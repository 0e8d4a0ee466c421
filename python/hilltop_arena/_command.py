"""The `hilltop` program inside the package. It is the command, and also what runs bots for the library."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from .errors import HostError


def program() -> Path:
    path = Path(__file__).resolve().parent / "bin" / "hilltop"
    if not path.exists():
        raise HostError(f"{path} is missing; build the package with pip, as maturin alone leaves it out")
    return path


def main() -> NoReturn:
    os.execv(program(), ["hilltop", *sys.argv[1:]])
