"""What the Gymnasium environments share."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from ._matches import RENDER_MODES, MatchEnv, whole_step
from .errors import InputError

LEARNER = "Learner"

Action = TypeVar("Action")
Observation = dict[str, Any]


class GymEnv(MatchEnv, gymnasium.Env[Observation, Action], EzPickle):
    """One learner against sandboxed entries. The last step's info has the learner's `score`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 8}  # noqa: RUF012

    _is_playing = False
    _has_acted = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Gymnasium's `seed` must be a number, so give any other as `options={"seed": text}`."""
        super().reset(seed=seed)
        given = (options or {}).get("seed", seed)
        self._is_playing = self._has_acted = False
        self._start(int(self.np_random.integers(2**63)) if given is None else given)
        self._is_playing = True
        return self._observation(), {}

    def begin_step(self, action: Action) -> None:
        """Lets the match go on in the background. The next `step` then only waits for it."""
        # The opponents can end a match before the learner is first asked.
        if self._is_playing and not self._has_acted and self.results is None:
            self._act(action)
            self._has_acted = True

    @whole_step
    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise InputError("no match is being played; call reset() first")
        self.begin_step(action)
        reward = self._wait()
        self._is_playing, self._has_acted = self.results is None, False
        info = {} if self.results is None else {"score": float(self.results.scores[LEARNER])}
        return self._observation(), reward, not self._is_playing, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The observation's mask, in the form that sb3-contrib's MaskablePPO asks for."""
        self._matches.ensure_started()
        return np.asarray(self._observation()["action_mask"], bool).reshape(-1)

    @abstractmethod
    def _start(self, seed: int | str) -> None: ...

    @abstractmethod
    def _act(self, action: Action) -> None: ...

    @abstractmethod
    def _wait(self) -> float:
        """Gives the step's reward."""

    @abstractmethod
    def _observation(self) -> Observation: ...
