"""The Gymnasium environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gymnasium import spaces
from gymnasium.utils import EzPickle

from .._learner import LEARNER, GymEnv, Observation
from .._matches import Matches
from .._request import Settings
from ..entries import Entries, as_list
from ..errors import InputError
from .actions import ACTIONS
from .observations import Inbox, observation_space
from .renderer import BoardRenderer

if TYPE_CHECKING:
    from typing_extensions import Unpack


class WorkerWarsGymEnv(GymEnv[Any]):
    """A step is one action, and the only reward is the score at the end.

    Each match draws as many of the `opponents` as it has room for, and the learner's `seat` unless that is given.
    """

    def __init__(
        self,
        opponents: Entries | None = None,
        *,
        seat: int | None = None,
        render_mode: str | None = None,
        record: bool = False,
        **settings: Unpack[Settings],
    ) -> None:
        opponents = as_list("example:all" if opponents is None else opponents)
        EzPickle.__init__(self, opponents, seat=seat, render_mode=render_mode, record=record, **settings)
        self._matches = Matches(
            "workerwars",
            [(LEARNER, {})],
            opponents,
            settings,
            record=record,
            render_mode=render_mode,
            renderer=BoardRenderer,
        )
        if seat is not None and seat not in range(self._matches.seats):
            raise InputError(f"`seat` must be from 0 to {self._matches.seats - 1}, not {seat}")
        self._seat = seat
        self.render_mode = render_mode
        self.observation_space = observation_space()
        self.action_space = spaces.Discrete(ACTIONS)

    @property
    def messages(self) -> dict[str, Any]:
        """The latest `state` and `events`, as a bot would read them."""
        self._matches.ensure_started()
        return self._inbox.info()

    def _start(self, seed: int | str) -> None:
        self._inbox = Inbox(self._matches.rules["options"]["turns"])
        self._matches.start(seed, self._seat)
        self._wait()

    def _act(self, action: Any) -> None:
        self._matches.answer([self._inbox.answer(action)])

    def _wait(self) -> float:
        if self.results is None:
            for _, notices, question in self._matches.wait():
                self._inbox.receive(notices, question)
        return 0.0 if self.results is None else float(self.results.scores[LEARNER])

    def _observation(self) -> Observation:
        return self._inbox.observation()
