"""Runs a Python bot that is sent lines: `main.py SCRIPT`, or `main.py SCRIPT --check KEY...`.

The game's own part is the module `hilltop`, which is beside this file.
"""

from __future__ import annotations

import builtins
import importlib
import json
import os
import sys
import types
from typing import Any

from hilltop_entry import FILE_NAME, compile_file, describe, make_module, seed, take_pipes


def prepare() -> tuple[Any, types.ModuleType]:
    """Gives the game's helper, and the bot's module, which has not yet run."""
    helper: Any = importlib.import_module("hilltop")
    for name in helper.__all__:
        setattr(builtins, name, getattr(helper, name))
    seed(os.environ["HILLTOP_SEED"])
    return helper, make_module()


def compile_bot() -> types.CodeType:
    return compile_file(FILE_NAME, FILE_NAME, lazy_annotations=True)


def main() -> None:
    reading, writing = take_pipes()
    answers = os.fdopen(writing, "w", encoding="utf-8", errors="replace")

    def say(line: str) -> None:
        sys.stderr.flush()
        answers.write(line + "\n")
        answers.flush()

    def report(error: BaseException) -> None:
        say("!error " + json.dumps(describe(error)))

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
    for line in os.fdopen(reading, "rb"):
        answer = handle(line.decode())
        if answer is not None:
            say(answer)


if __name__ == "__main__":
    __file__ = os.path.abspath(__file__)
    main()
else:
    # A child that `multiprocessing` has spawned needs the bot's functions.
    module = prepare()[1]
    exec(compile_bot(), vars(module))
