"""Makes learning environments by the name of their game. `docs/environments.md` describes them.

Each function passes its keywords to the class that it returns. NumPy, Gymnasium and PettingZoo are imported
only when one is called.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from ._extras import needs
from .entries import Entries
from .errors import InputError

if TYPE_CHECKING:
    from .deepsea import DeepSeaBatchEnv, DeepSeaGymEnv, DeepSeaParallelEnv
    from .gym import GymEnv, ThreadedVectorEnv
    from .workerwars import WorkerWarsEnv, WorkerWarsGymEnv


def env(game: str, **keywords: Any) -> WorkerWarsEnv:
    """Worker Wars as a PettingZoo AEC environment, in which the agents take turns."""
    _ensure(game, "env", "workerwars")
    with needs("rl"):
        from .workerwars import WorkerWarsEnv
    return WorkerWarsEnv(**keywords)


def parallel_env(game: str, **keywords: Any) -> DeepSeaParallelEnv:
    """Deep Sea as a PettingZoo parallel environment, in which each animal is an agent."""
    _ensure(game, "parallel_env", "deepsea")
    with needs("rl"):
        from .deepsea import DeepSeaParallelEnv
    return DeepSeaParallelEnv(**keywords)


def batch_env(game: str, **keywords: Any) -> DeepSeaBatchEnv:
    """Deep Sea with one array for all of a team's views, and another for all its decisions."""
    _ensure(game, "batch_env", "deepsea")
    with needs("rl"):
        from .deepsea import DeepSeaBatchEnv
    return DeepSeaBatchEnv(**keywords)


@overload
def gym_env(
    game: Literal["workerwars"], opponents: Entries | None = None, **keywords: Any
) -> WorkerWarsGymEnv: ...
@overload
def gym_env(game: Literal["deepsea"], opponents: Entries | None = None, **keywords: Any) -> DeepSeaGymEnv: ...
@overload
def gym_env(game: str, opponents: Entries | None = None, **keywords: Any) -> GymEnv[Any]: ...
def gym_env(game: str, opponents: Entries | None = None, **keywords: Any) -> GymEnv[Any]:
    """A Gymnasium environment, in which one learner plays `opponents`, or else the examples."""
    _ensure(game, "gym_env", "workerwars", "deepsea")
    with needs("rl"):
        from .gym import make
    return make(game, opponents=opponents, **keywords)


def vector_env(
    game: str, num_envs: int, opponents: Entries | None = None, **keywords: Any
) -> ThreadedVectorEnv:
    """So many of `gym_env`, whose matches are played at the same time."""
    _ensure(game, "vector_env", "workerwars", "deepsea")
    with needs("rl"):
        from .gym import make_vector
    return make_vector(game, num_envs, opponents=opponents, **keywords)


def _ensure(game: str, function: str, *games: str) -> None:
    if game not in games:
        other = {"workerwars": "; try env()", "deepsea": "; try parallel_env()"}.get(game, "")
        raise InputError(f"{function}() is for {' and '.join(games)}, not `{game}`{other}")
