"""The Gymnasium environments. Importing this registers `hilltop/WorkerWars-v0` and `hilltop/DeepSea-v0`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import gymnasium
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.vector.utils import iterate

from ._learner import GymEnv
from ._request import count
from .deepsea import DeepSeaGymEnv
from .entries import as_list
from .workerwars import WorkerWarsGymEnv

__all__ = ["GymEnv", "ThreadedVectorEnv", "make", "make_vector"]

_GAMES: dict[str, tuple[str, Callable[..., GymEnv[Any]]]] = {
    "workerwars": ("hilltop/WorkerWars-v0", WorkerWarsGymEnv),
    "deepsea": ("hilltop/DeepSea-v0", DeepSeaGymEnv),
}


class ThreadedVectorEnv(SyncVectorEnv):
    """Every match gets its action before any is waited for, so the opponents think on all cores."""

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        for env, action in zip(self.envs, iterate(self.action_space, actions), strict=True):
            cast(GymEnv[Any], env).begin_step(action)
        return super().step(actions)


def make(game: str, **keywords: Any) -> GymEnv[Any]:
    """As `gymnasium.make`, without its wrappers."""
    if keywords.get("opponents") is not None:
        keywords["opponents"] = as_list(keywords["opponents"])
    name, environment = _GAMES[game]
    env = environment(**keywords)
    env.spec = gymnasium.envs.registration.EnvSpec(
        name, environment, kwargs=keywords, order_enforce=False, disable_env_checker=True
    )
    return env


def make_vector(
    game: str,
    num_envs: int = 1,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    **keywords: Any,
) -> ThreadedVectorEnv:
    if keywords.get("opponents") is not None:
        keywords["opponents"] = as_list(keywords["opponents"])
    makers = [partial(make, game, **keywords)] * count("num_envs", num_envs, 1024)
    return ThreadedVectorEnv(makers, autoreset_mode=autoreset_mode)


for _game, (_name, _environment) in _GAMES.items():
    gymnasium.register(_name, _environment, vector_entry_point=partial(make_vector, _game))
