"""Runs a Python bot that is sent lines: `main.py SCRIPT`, `main.py SCRIPT --fork` or `main.py SCRIPT --check KEY...`.

The game's own part is the module `hilltop`, which is beside this file. With `--fork` it plays one match
after another, and the first line of each is the seed.
"""

from __future__ import annotations

import builtins
import importlib
import json
import os
import sys
import types
import warnings
from typing import Any

from hilltop_entry import FILE_NAME, FOLDER, compile_file, describe, make_module, seed, take_pipes
from hilltop_fork import fork_for_each_match, preload

# With `--fork`, this begins each line that needs no answer.
NOTICE_MARK = b"\0"


def import_helper() -> Any:
    helper: Any = importlib.import_module("hilltop")
    for name in helper.__all__:
        setattr(builtins, name, getattr(helper, name))
    return helper


def compile_bot() -> types.CodeType:
    return compile_file(os.path.join(FOLDER, FILE_NAME), FILE_NAME, lazy_annotations=True)


def prepare_to_fork() -> types.CodeType | None:
    """Gives the bot's code, unless compiling it has something to tell, which each match must then hear."""
    with warnings.catch_warnings(record=True) as told:
        try:
            code = compile_bot()
        except Exception:
            return None
    preload([code])
    return None if told else code


def seed_match() -> None:
    seed(os.environ["HILLTOP_SEED"])
    # NumPy seeds itself as it is imported, which may have been in the server.
    if numpy := sys.modules.get("numpy.random"):
        numpy.set_state(numpy.RandomState().get_state())


def main() -> None:
    reading, writing = take_pipes()
    answers = os.fdopen(writing, "w", encoding="utf-8", errors="replace")

    def say(line: str) -> None:
        sys.stderr.flush()
        answers.write(line + "\n")
        answers.flush()

    def report(error: BaseException) -> None:
        say("!error " + json.dumps(describe(error)))

    helper, questions = import_helper(), os.fdopen(reading, "rb")
    is_forking = sys.argv[2:] == ["--fork"]
    code = prepare_to_fork() if is_forking else None
    bot = make_module()
    if is_forking:
        del sys.argv[2]
        fork_for_each_match((reading, writing))
        os.environ["HILLTOP_SEED"] = questions.readline().decode().strip()
    seed_match()
    is_check, keys = sys.argv[2:3] == ["--check"], sys.argv[3:]
    try:
        code = code or compile_bot()
        if keys or not is_check:
            exec(code, vars(bot))
    except Exception as error:
        report(error)
    handle = helper.adopt(bot, report)
    say("ready " + json.dumps({key: str(getattr(bot, key)) for key in keys if hasattr(bot, key)}))
    for line in questions:
        answer = handle(line.lstrip(NOTICE_MARK).decode())
        if answer is not None and not line.startswith(NOTICE_MARK):
            say(answer)


if __name__ == "__main__":
    __file__ = os.path.abspath(__file__)
    main()
else:
    # A child that `multiprocessing` has spawned needs the bot's functions.
    import_helper()
    seed_match()
    module = make_module()
    exec(compile_bot(), vars(module))
