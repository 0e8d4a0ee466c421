"""Gives each match a process of its own, which neither waits for Python to start nor finds anything of the match before.

The server that forks them runs none of the entry's code.
"""

from __future__ import annotations

import fcntl
import gc
import importlib
import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

from hilltop_entry import FILE_NAME, FOLDER

# These are slow to import, and do nothing else when they are.
PRELOADED = """collections copy dataclasses decimal enum fractions functools heapq itertools json math numpy
re statistics string typing""".split()  # noqa: SIM905


def names_in(code: CodeType) -> Iterator[str]:
    yield from (name.partition(".")[0] for name in code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def preload(codes: list[CodeType]) -> None:
    own = {os.path.splitext(name)[0] for _, folders, files in os.walk(FOLDER) for name in folders + files}
    if os.listdir(FOLDER) != [FILE_NAME] and own.intersection(PRELOADED):
        return
    named = {name for code in codes for name in names_in(code)}
    for name in filter(named.__contains__, PRELOADED):
        with suppress(ImportError):
            importlib.import_module("numpy.random" if name == "numpy" else name)


def fork_for_each_match(pipes: tuple[int, int]) -> None:
    """Returns only in a child. The server ends as its child does, unless the supervisor has asked for the next."""
    next_match = {signal.SIGUSR2}
    signal.pthread_sigmask(signal.SIG_BLOCK, next_match)
    # The collector would otherwise touch, and so copy, every page in every child.
    gc.freeze()
    while child := os.fork():
        status = os.waitpid(child, 0)[1]
        if not os.WIFSIGNALED(status):
            os._exit(os.WEXITSTATUS(status))
        number = os.WTERMSIG(status)
        if number != signal.SIGKILL or not next_match & signal.sigpending():
            with suppress(OSError):
                signal.signal(number, signal.SIG_DFL)
            os.kill(os.getpid(), number)
            os._exit(128 + number)
        signal.sigwait(next_match)
        # The child has shared these with the server, flags and all.
        for descriptor in (0, 2, *pipes):
            fcntl.fcntl(descriptor, fcntl.F_SETFL, 0)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, next_match)
