"""An entry's files, its errors and its chance, whichever way it is asked.

The first argument of the program is the entry's main file. That is in the folder `entry`, beside
this file.
"""

from __future__ import annotations

import importlib
import os
import random
import sys
import traceback
import types
from collections.abc import Callable

FILE_NAME = sys.argv[1]
OUR_FOLDER = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.join(OUR_FOLDER, "entry")


def take_pipes() -> tuple[int, int]:
    """The protocol keeps the real pipes, so that whatever the bot prints goes to its log."""
    pipes = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.version_info >= (3, 14):
        # The new default needs a socket, which the sandbox refuses.
        importlib.import_module("multiprocessing").set_start_method("fork")
    return pipes


def own_name(path: str | None) -> str | None:
    """What the bot's author calls a file, if it is one of the bot's."""
    if path and path.startswith(FOLDER + os.sep):
        return os.path.relpath(path, FOLDER)
    return path if path == FILE_NAME or (path and not path.startswith((os.sep, "<"))) else None


def headline(error: BaseException) -> str:
    """A syntax error has its source before this line, and any error may have notes after it."""
    lines = traceback.format_exception_only(type(error), error)
    return next(line for line in lines if not line.startswith(" ")).strip()[:500]


def describe(error: BaseException) -> str:
    """An error with its stack trace, in the form that the host reads."""
    if isinstance(error, SyntaxError) and own_name(error.filename):
        column = len((error.text or "")[: (error.offset or 1) - 1].encode()) + 1
        place = f"{own_name(error.filename)}:{error.lineno}:{column}"
        return f"{type(error).__name__}: {error.msg}\n    at {place}"
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    ours = [(code, line) for code, line in reversed(frames) if own_name(code.co_filename)]
    places = [f"    at {code.co_name} ({own_name(code.co_filename)}:{line})" for code, line in ours[:10]]
    return "\n".join([headline(error), *places])


def seeded_bytes(source: random.Random) -> Callable[[int], bytes]:
    return lambda count: bytes(source.getrandbits(8) for _ in range(count))


def seed(text: str) -> None:
    random.seed(text)
    # NumPy, like `secrets`, seeds itself from this.
    vars(random)["_urandom"] = seeded_bytes(random.Random("bytes " + text))


def make_module() -> types.ModuleType:
    """Gives the bot's module, which has not yet run."""
    os.chdir(FOLDER)
    path, name = os.path.join(FOLDER, FILE_NAME), os.path.splitext(FILE_NAME)[0].replace("/", ".")
    # A lone file may be named like a module that it imports.
    if os.listdir() == [FILE_NAME] or name in sys.modules:
        name = "bot"
    if os.listdir() != [FILE_NAME]:
        sys.path[:0] = [FOLDER, os.path.dirname(path)]
    bot = sys.modules[name] = types.ModuleType(name)
    bot.__file__, bot.__package__ = path, name.rpartition(".")[0]
    return bot


def compile_file(path: str, name: str, lazy_annotations: bool = False) -> types.CodeType:
    with open(path, encoding="utf-8") as source:
        return compile(source.read(), name, "exec", dont_inherit=not lazy_annotations)
