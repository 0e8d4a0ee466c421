"""The command line's main commands, as functions. `docs/python.md` shows their use."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from . import _native
from ._request import PathLike, Request, Settings, count
from ._waiting import Progress, wait
from .entries import Entries, Entry, to_native
from .errors import InputError
from .results import Checks, Comparison, Games, MatchReport, Report, Tuning

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_ROUNDS = 1_000_000
_MAX_MATCHES = 1_000_000_000


def games(*names: PathLike) -> Games:
    """Describes the games with these names or folders, or else all the built-in ones."""
    return wait(_native.games(Request("", None, {}), [os.fsdecode(name) for name in names]), Games)


def check(game: PathLike, entries: Entries | None = None, **settings: Unpack[Settings]) -> Checks:
    """Finds each entry's errors and warnings. An entry with errors raises nothing here."""
    return wait(_native.check(Request(game, entries, settings)), Checks)


def play(
    game: PathLike,
    entries: Entries,
    *,
    seed: str | int | None = None,
    replay: bool = True,
    progress: Progress = None,
    **settings: Unpack[Settings],
) -> MatchReport:
    """Plays one match, with the entries seated in the order given. It is quicker without a `replay`."""
    return wait(_native.play(Request(game, entries, settings, seed), replay), MatchReport, progress)


def run(
    game: PathLike,
    entries: Entries | None = None,
    *,
    rounds: int | None = None,
    games: int | None = None,
    seed: str | int | None = None,
    db: PathLike | None = None,
    until_settled: bool = False,
    margin: float | None = None,
    skip_invalid: bool = False,
    keep_last_good: bool = False,
    title: str | None = None,
    times: bool = False,
    jobs: int | None = None,
    progress: Progress = None,
    **settings: Unpack[Settings],
) -> Report:
    """Plays a contest of the entries, or else of the examples. `games` is another name for `rounds`.

    With `db`, the contest is kept in that file, and only the matches that it lacks are played.
    """
    if margin is not None and not until_settled:
        raise InputError("`margin` needs `until_settled=True`")
    if keep_last_good and db is None:
        raise InputError("`keep_last_good` needs a `db`")
    given = {
        "rounds": _rounds(rounds, games),
        "db": db,
        "until_settled": bool(until_settled),
        "margin": _margin(margin),
        "skip_invalid": bool(skip_invalid),
        "keep_last_good": bool(keep_last_good),
        "title": title,
        "times": bool(times),
    }
    return wait(_native.run(Request(game, entries, settings, seed, jobs), given), Report, progress)


def compare(
    game: PathLike,
    old: Entry,
    new: Entry,
    *,
    against: Entries | None = None,
    rounds: int | None = None,
    games: int | None = None,
    margin: float | None = None,
    seed: str | int | None = None,
    jobs: int | None = None,
    progress: Progress = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Tells whether `new` is better than `old`, in at most so many `rounds`. They play the examples by default."""
    request = Request(game, against, settings, seed, jobs)
    job = _native.compare(request, to_native(old), to_native(new), _rounds(rounds, games), _margin(margin))
    return wait(job, Comparison, progress)


def tune(
    game: PathLike,
    entry: Entry,
    *,
    matches: int,
    against: Entries | None = None,
    grid: bool = False,
    checkpoint: PathLike | None = None,
    seed: str | int | None = None,
    jobs: int | None = None,
    progress: Progress = None,
    **settings: Unpack[Settings],
) -> Tuning:
    """Finds the best values for the numbers that `entry` marks, as in `// tune 1..8`.

    With `checkpoint`, the search is kept in that file, and the same call goes on from it.
    """
    request = Request(game, against, settings, seed, jobs)
    job = _native.tune(request, to_native(entry), count("matches", matches, _MAX_MATCHES), grid, checkpoint)
    return wait(job, Tuning, progress)


def _rounds(rounds: int | None, games: int | None) -> int | None:
    if rounds is not None and games is not None:
        raise InputError("`games` is another name for `rounds`, so give only one")
    rounds = games if rounds is None else rounds
    return None if rounds is None else count("rounds", rounds, _MAX_ROUNDS)


def _margin(margin: float | None) -> float | None:
    if margin is not None and not 0 <= margin < math.inf:
        raise InputError(f"a margin is a score of 0 or more, such as 0.05, not {margin}")
    return margin
