"""Runs a Python entry whose functions are called: `fork_server.py SCRIPT FUNCTION PRELUDE...`.

If there is a module `hilltop` beside this file, the entry is a referee, and that module drives it.
"""

from __future__ import annotations

import faulthandler
import importlib
import marshal
import os
import random
import signal
import sys
from types import CodeType, ModuleType
from typing import Any, NoReturn

from hilltop_data import SCALARS, NotPlainData, encode, plain, receive, send
from hilltop_entry import FILE_NAME, OUR_FOLDER, compile_file, describe, make_module, seed, take_pipes
from hilltop_fork import fork_for_each_match, preload
from hilltop_functions import Functions, MissingFunction

# The first byte of a frame.
STARTED, ANSWER, EXCEPTION, INVALID = b"S", b"A", b"E", b"I"
ASK, HAS, CREATE, TELL, ASK_WITH_CHANGES = range(5)
WHOLE, REMEMBER, EXTEND = range(3)

MAIN, *PRELUDES = sys.argv[2:]


def load(codes: list[CodeType], bot: ModuleType) -> Functions:
    given: dict[str, Any] = {}
    for name, code in zip(PRELUDES, codes):
        prelude = ModuleType(os.path.splitext(os.path.basename(name))[0])
        if prelude.__name__ == bot.__name__ == "bot":
            bot.__name__ = "entry"
            sys.modules["entry"] = sys.modules.pop("bot")
        sys.modules.setdefault(prelude.__name__, prelude)
        vars(prelude).update(given)
        exec(code, vars(prelude))
        given = {name: item for name, item in vars(prelude).items() if not name.startswith("__")}
    vars(bot).update(given)
    exec(codes[-1], vars(bot))
    return Functions(bot, MAIN, given)


def failure(error: BaseException) -> bytes:
    is_missing = isinstance(error, MissingFunction)
    text = f"it has no function `{error}`" if is_missing else describe(error)
    return EXCEPTION + text.encode(errors="replace")


def answer(value: Any) -> bytes:
    try:
        return ANSWER + marshal.dumps(value if type(value) in SCALARS else plain(value), 2)
    except NotPlainData as error:
        return INVALID + str(error).encode(errors="replace")


def serve_bot(functions: Functions, reading: int, writing: int) -> NoReturn:
    lists: dict[int, list[Any]] = {}
    while True:
        kind, name, arguments = receive(reading)
        try:
            if kind == ASK_WITH_CHANGES:
                changes, arguments = iter(arguments), []
                for change in changes:
                    place, value = len(arguments), next(changes)
                    if change == EXTEND:
                        lists[place] += value
                    elif change == REMEMBER:
                        lists[place] = value
                    arguments.append(lists[place][:] if change else value)
            if kind == HAS:
                result: Any = functions.has(name)
            elif kind == CREATE:
                result = functions.create(arguments)  # type: ignore[func-returns-value]
            else:
                result = functions.find(name)(*arguments)
            frame = answer(None if kind == TELL else result)
        except Exception as error:
            frame = failure(error)
        send(writing, frame)


def serve_referee(driver: Any, functions: Functions, reading: int, writing: int) -> None:
    def exchange(command: Any) -> Any:
        send(writing, ANSWER + encode(command))
        return receive(reading)

    send(writing, ANSWER + encode(driver.run(functions.find(MAIN), receive(reading), exchange, plain)))


def serve(codes: list[CodeType], error: Exception | None, driver: Any, reading: int, writing: int) -> None:
    """Plays one match."""
    # The host asks in this way where a bot is, before it ends one that has overrun.
    faulthandler.register(signal.SIGUSR1)
    send(writing, STARTED + str(os.getpid()).encode())
    seed(receive(reading))
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(random.SystemRandom().getrandbits(32))
    is_playing = False
    try:
        if error:
            raise error
        functions = load(codes, make_module())
        send(writing, answer(None))
        is_playing = True
        if driver:
            serve_referee(driver, functions, reading, writing)
        else:
            serve_bot(functions, reading, writing)
    except (Exception, SystemExit) as thrown:
        if isinstance(thrown, SystemExit) and is_playing and not driver:
            raise
        send(writing, failure(thrown))
    receive(reading)


def main() -> None:
    pipes = take_pipes()
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    is_referee = os.path.exists(os.path.join(OUR_FOLDER, "hilltop.py"))
    driver = importlib.import_module("hilltop") if is_referee else None
    codes: list[CodeType] = []
    error: Exception | None = None
    try:
        codes = [compile_file(f"preludes/{number}", name) for number, name in enumerate(PRELUDES)]
        codes.append(compile_file(os.path.join("entry", FILE_NAME), FILE_NAME))
    except Exception as thrown:
        error = thrown
    preload(codes)
    fork_for_each_match(pipes)
    try:
        serve(codes, error, driver, *pipes)
    except BaseException as thrown:
        print(describe(thrown))
        os._exit(thrown.code if isinstance(thrown, SystemExit) and isinstance(thrown.code, int) else 1)
    os._exit(1)


if __name__ == "__main__":
    main()
