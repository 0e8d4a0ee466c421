"""The Gymnasium environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike

from .._learner import LEARNER, GymEnv, Observation
from .._request import Settings, count
from ..entries import Entries, as_list
from .batch import Batch, DeepSeaBatchEnv
from .decisions import DECISIONS, action_masks, to_answer
from .views import idle_views, view_space

if TYPE_CHECKING:
    from typing_extensions import Unpack


class DeepSeaGymEnv(GymEnv[ArrayLike]):
    """The learner is one entry of this `species`. The reward is the change in its number of animals.

    Gymnasium's spaces have a fixed size, so a step decides for `rows` animals. A phase takes as many steps as
    it needs, and its last is filled up with idle rows.
    """

    def __init__(
        self,
        opponents: Entries | None = None,
        *,
        species: str = "shark",
        rows: int = 256,
        dash: bool = True,
        render_mode: str | None = None,
        record: bool = False,
        **settings: Unpack[Settings],
    ) -> None:
        opponents = as_list("example:all" if opponents is None else opponents)
        keywords: dict[str, Any] = {"dash": dash, "render_mode": render_mode, "record": record, **settings}
        EzPickle.__init__(self, opponents, species=species, rows=rows, **keywords)
        self._species, self._rows = species, count("rows", rows, 100_000)
        self._sea = DeepSeaBatchEnv({LEARNER: species}, opponents, **keywords)
        self._matches = self._sea._matches
        self.render_mode = render_mode
        self.observation_space = spaces.Dict(
            observation=view_space(species, self._sea.turns, rows),
            action_mask=spaces.Box(0, 1, (rows, DECISIONS), np.int8),
        )
        self.action_space = spaces.MultiDiscrete([DECISIONS] * rows)

    def _start(self, seed: int | str) -> None:
        self._begin_phase(self._sea.reset(seed))

    def _begin_phase(self, batches: dict[str, Batch]) -> None:
        self._views = batches[LEARNER].views if batches else idle_views(self._species, 0)
        self._decided = bytearray()

    def _act(self, action: ArrayLike) -> None:
        self._decided += to_answer(LEARNER, action, self._rows)
        if len(self._decided) >= len(self._views):
            self._sea.send({LEARNER: np.frombuffer(self._decided[: len(self._views)], np.uint8)})

    def _wait(self) -> float:
        before = len(self._views)
        if len(self._decided) < before:
            return 0.0
        self._begin_phase(self._sea.wait())
        return float((len(self._views) if self.results is None else self.results.scores[LEARNER]) - before)

    def _observation(self) -> Observation:
        views, asked = idle_views(self._species, self._rows), self._views[len(self._decided) :][: self._rows]
        views[: len(asked)] = asked
        return {"observation": views, "action_mask": action_masks(self._species, self._sea.edition, views)}
