"""The Gymnasium environments. Importing this registers `hilltop/WorkerWars-v0` and `hilltop/DeepSea-v0`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.envs.registration import load_env_creator
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit

from ._learner import GymEnv
from ._request import count
from .entries import as_list
from .errors import InputError

__all__ = ["GymEnv", "ThreadedVectorEnv", "make", "make_vector"]

_NAMES = {"workerwars": "WorkerWars", "deepsea": "DeepSea"}


class ThreadedVectorEnv(SyncVectorEnv):
    """Every match gets its action before any is waited for, so the opponents think on all cores."""

    _is_in_mid_step = False

    def reset(self, **keywords: Any) -> tuple[Any, dict[str, Any]]:
        self._is_in_mid_step = False
        return super().reset(**keywords)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if self._is_in_mid_step:
            raise InputError("the last step was interrupted; call reset()")
        # Checked as a whole, so that no match moves unless all do.
        if (actions := np.asarray(actions)) not in self.action_space:
            raise InputError(f"these actions are not in {self.action_space}")
        self._is_in_mid_step = True
        for env, action in zip(self.envs, actions, strict=True):
            cast(GymEnv[Any], env.unwrapped).begin_step(action)
        results = super().step(actions)
        self._is_in_mid_step = False
        return results


def make(game: str, **keywords: Any) -> GymEnv[Any]:
    """As `gymnasium.make`, without its wrappers."""
    keywords, spec = _with_list(keywords), gymnasium.spec(f"hilltop/{_NAMES[game]}-v0")
    env = cast(GymEnv[Any], load_env_creator(str(spec.entry_point))(**keywords))
    env.spec = replace(spec, kwargs=keywords, order_enforce=False, disable_env_checker=True)
    return env


def make_vector(
    game: str,
    num_envs: int = 1,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    **keywords: Any,
) -> ThreadedVectorEnv:
    keywords = _with_list(keywords)

    def make_one() -> gymnasium.Env[Any, Any]:
        env = make(game, **keywords)
        return env if max_episode_steps is None else TimeLimit(env, max_episode_steps)

    return ThreadedVectorEnv([make_one] * count("num_envs", num_envs, 1024), autoreset_mode=autoreset_mode)


def _with_list(keywords: dict[str, Any]) -> dict[str, Any]:
    """The opponents may be an iterator, and are read more than once."""
    opponents = keywords.get("opponents")
    return keywords if opponents is None else {**keywords, "opponents": as_list(opponents)}


make_workerwars_vector = partial(make_vector, "workerwars")
make_deepsea_vector = partial(make_vector, "deepsea")

for _game, _name in _NAMES.items():
    gymnasium.register(
        f"hilltop/{_name}-v0",
        f"hilltop_arena.{_game}:{_name}GymEnv",
        vector_entry_point=f"{__name__}:make_{_game}_vector",
    )
