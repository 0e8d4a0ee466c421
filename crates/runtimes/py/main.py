"""Runs a single-file bot: `main.py SCRIPT`, or `main.py SCRIPT --check KEY...`.

The game's own part is the module `hilltop`, beside this file.
"""

import builtins
import importlib
import json
import os
import random
import sys
import traceback
import types
from typing import Any

# The protocol keeps the real pipes, so that whatever the bot prints goes to its log.
REQUESTS = os.fdopen(os.dup(0), "rb")
ANSWERS = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.stdout = sys.stderr
FILE_NAME = os.path.basename(sys.argv[1])


def say(line: str) -> None:
    sys.stderr.flush()
    ANSWERS.write(line + "\n")
    ANSWERS.flush()


def report(error: BaseException) -> None:
    """Counts a fault, with a stack trace in the form that the host reads."""
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        column = len((error.text or "")[: (error.offset or 1) - 1].encode()) + 1
        lines = [f"{type(error).__name__}: {error.msg}", f"    at {FILE_NAME}:{error.lineno}:{column}"]
    else:
        frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        ours = [(code, line) for code, line in reversed(frames) if code.co_filename == FILE_NAME]
        lines = [traceback.format_exception_only(type(error), error)[-1].strip()[:500]]
        lines += [f"    at {code.co_name} ({FILE_NAME}:{line})" for code, line in ours[:10]]
    say("!error " + json.dumps("\n".join(lines)))


def main() -> None:
    helper: Any = importlib.import_module("hilltop")
    for name in helper.__all__:
        setattr(builtins, name, getattr(helper, name))
    random.seed(os.environ["HILLTOP_SEED"])
    is_check, keys = sys.argv[2:3] == ["--check"], sys.argv[3:]

    bot = sys.modules["bot"] = types.ModuleType("bot")
    try:
        with open(sys.argv[1], encoding="utf-8") as source:
            code = compile(source.read(), FILE_NAME, "exec")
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


main()
