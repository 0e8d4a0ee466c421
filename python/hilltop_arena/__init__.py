"""An arena for programming games: check bots, play them against each other, rank them and train them.

>>> import hilltop_arena as ha
>>> ha.run("workerwars", ["example:all"], rounds=10, seed=7).standings[0].name
'Tracker'
"""

from ._native import VERSION as __version__
from .arena import check, compare, games, play, run, tune
from .diagnostic import Diagnostic
from .entries import Entry, Source
from .environments import batch_env, env, gym_env, parallel_env, vector_env
from .errors import (
    HilltopError,
    HilltopWarning,
    HostError,
    InputError,
    InternalError,
    Interrupted,
    InvalidEntryError,
    InvalidGameError,
    VoidMatchError,
)
from .replay import Replay
from .results import CheckedEntry, Checks, Comparison, Games, MatchReport, Remark, Report, Standing, Tuning

__all__ = [
    "CheckedEntry",
    "Checks",
    "Comparison",
    "Diagnostic",
    "Entry",
    "Games",
    "HilltopError",
    "HilltopWarning",
    "HostError",
    "InputError",
    "InternalError",
    "Interrupted",
    "InvalidEntryError",
    "InvalidGameError",
    "MatchReport",
    "Remark",
    "Replay",
    "Report",
    "Source",
    "Standing",
    "Tuning",
    "VoidMatchError",
    "__version__",
    "batch_env",
    "check",
    "compare",
    "env",
    "games",
    "gym_env",
    "parallel_env",
    "play",
    "run",
    "tune",
    "vector_env",
]
