"""Waits for a native job, shows its progress, and stops it on Ctrl-C."""

from __future__ import annotations

import contextlib
import logging
import sys
import time
import warnings
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from . import _native
from .errors import HilltopError, HilltopWarning, Interrupted

Progress: TypeAlias = bool | Callable[[float], object] | None
"""Whether to draw a bar, which by default is drawn on a terminal and in Jupyter; or else a function to call with
the share of the work that is done."""

_POLL_SECONDS = 0.1
_BAR_DELAY_SECONDS = 0.5
_BAR_WIDTH = 30

_T = TypeVar("_T")
_R = TypeVar("_R")


class _Bar:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._line = ""

    def draw(self, seed: str, share: float) -> None:
        elapsed = time.monotonic() - self._start
        if elapsed >= _BAR_DELAY_SECONDS:
            left = f", {elapsed * (1 - share) / share:.0f} s left" if share > 0 else ""
            self._show(f"seed {seed[:20]} {'█' * int(share * _BAR_WIDTH):░<{_BAR_WIDTH}} {share:4.0%}{left}")

    def clear(self) -> None:
        if self._line:
            self._show("")
            print(end="\r", file=sys.stderr, flush=True)

    def _show(self, line: str) -> None:
        if line != self._line:
            print("\r" + line.ljust(len(self._line)), end="", file=sys.stderr, flush=True)
            self._line = line


def wait(job: _native.Job[_T], wrap: Callable[[_T], _R], progress: Progress = False) -> _R:
    """Gives the job's result, as `wrap` makes it."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    bar, done = _Bar(), None
    try:
        while done is None:
            try:
                done = job.wait(_POLL_SECONDS)
            finally:
                for is_warning, text in job.take_messages():
                    bar.clear()
                    if is_warning:
                        warnings.warn(text, HilltopWarning, stacklevel=3)
                    else:
                        logging.getLogger("hilltop_arena").info("%s", text)
            if state := job.progress():
                if callable(progress):
                    progress(state[1])
                elif progress and done is None:
                    bar.draw(*state)
    except KeyboardInterrupt:
        interrupted = Interrupted()
        done = _stop(job) if done is None else done
        interrupted.results = None if done is None else wrap(done)
        raise interrupted from None
    except BaseException:
        if done is None:
            _stop(job)
        raise
    finally:
        bar.clear()
    return wrap(done)


def _stop(job: _native.Job[_T]) -> _T | None:
    """A job that is still checking its entries has nothing to save, and is left to end by itself."""
    job.stop()
    with contextlib.suppress(HilltopError):
        while job.progress():
            if (done := job.wait(_POLL_SECONDS)) is not None:
                return done
    return None
