"""Runs a Python bot: `main.py SCRIPT`, or `main.py SCRIPT --check KEY...`.

SCRIPT is in the folder `entry`, with the bot's other files. The game's own part is the module
`hilltop`. Both are beside this file.
"""

from __future__ import annotations

import builtins
import importlib
import json
import os
import random
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

if __name__ == "__main__":
    # The protocol keeps the real pipes, so that whatever the bot prints goes to its log.
    REQUESTS = os.fdopen(os.dup(0), "rb")
    ANSWERS = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    __file__ = os.path.abspath(__file__)
FILE_NAME = sys.argv[1]
FOLDER = os.path.join(os.path.dirname(__file__), "entry")


def own_name(path: str | None) -> str | None:
    """What the bot's author calls a file, if it is one of the bot's."""
    if path == FILE_NAME:
        return path
    return os.path.relpath(path, FOLDER) if path and path.startswith(FOLDER + os.sep) else None


def say(line: str) -> None:
    sys.stderr.flush()
    ANSWERS.write(line + "\n")
    ANSWERS.flush()


def headline(error: BaseException) -> str:
    """A syntax error has its source before this line, and any error may have notes after it."""
    lines = traceback.format_exception_only(type(error), error)
    return next(line for line in lines if not line.startswith(" ")).strip()[:500]


def report(error: BaseException) -> None:
    """Counts a fault, with a stack trace in the form that the host reads."""
    if isinstance(error, SyntaxError) and own_name(error.filename):
        column = len((error.text or "")[: (error.offset or 1) - 1].encode()) + 1
        place = f"{own_name(error.filename)}:{error.lineno}:{column}"
        lines = [f"{type(error).__name__}: {error.msg}", f"    at {place}"]
    else:
        frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        ours = [(code, line) for code, line in reversed(frames) if own_name(code.co_filename)]
        lines = [headline(error)]
        lines += [f"    at {code.co_name} ({own_name(code.co_filename)}:{line})" for code, line in ours[:10]]
    say("!error " + json.dumps("\n".join(lines)))


def seeded_bytes(source: random.Random) -> Callable[[int], bytes]:
    return lambda count: bytes(source.getrandbits(8) for _ in range(count))


def prepare() -> tuple[Any, types.ModuleType]:
    """Gives the game's helper, and the bot's module, which has not yet run."""
    helper: Any = importlib.import_module("hilltop")
    for name in helper.__all__:
        setattr(builtins, name, getattr(helper, name))
    random.seed(os.environ["HILLTOP_SEED"])
    # NumPy, like `secrets`, seeds itself from this.
    vars(random)["_urandom"] = seeded_bytes(random.Random("bytes " + os.environ["HILLTOP_SEED"]))
    if sys.version_info >= (3, 14) and __name__ == "__main__":
        # The new default needs a socket, which the sandbox refuses.
        importlib.import_module("multiprocessing").set_start_method("fork")

    os.chdir(FOLDER)
    path, name = os.path.join(FOLDER, FILE_NAME), os.path.splitext(FILE_NAME)[0].replace("/", ".")
    # A lone file may be named like a module that it imports.
    if os.listdir() == [FILE_NAME] or name in sys.modules:
        name = "bot"
    if os.listdir() != [FILE_NAME]:
        sys.path[:0] = [FOLDER, os.path.dirname(path)]
    bot = sys.modules[name] = types.ModuleType(name)
    bot.__file__, bot.__package__ = path, name.rpartition(".")[0]
    return helper, bot


def compile_bot() -> types.CodeType:
    with open(FILE_NAME, encoding="utf-8") as source:
        return compile(source.read(), FILE_NAME, "exec")


def main() -> None:
    helper, bot = prepare()
    is_check, keys = sys.argv[2:3] == ["--check"], sys.argv[3:]
    try:
        code = compile_bot()
        if keys or not is_check:
            exec(code, vars(bot))
    except Exception as error:
        report(error)
    handle = helper.adopt(bot, report)
    say("ready " + json.dumps({key: str(getattr(bot, key)) for key in keys if hasattr(bot, key)}))
    for line in REQUESTS:
        answer = handle(line.decode())
        if answer is not None:
            say(answer)


if __name__ == "__main__":
    main()
else:
    # A child that `multiprocessing` has spawned needs the bot's functions.
    module = prepare()[1]
    exec(compile_bot(), vars(module))
