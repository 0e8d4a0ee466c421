"""The PettingZoo environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from .._matches import RENDER_MODES, MatchEnv, Matches, whole_step
from .._request import Settings
from ..errors import InputError
from .actions import ACTIONS
from .observations import Inbox, observation_space
from .renderer import BoardRenderer

if TYPE_CHECKING:
    from typing_extensions import Unpack


class WorkerWarsEnv(MatchEnv, AECEnv[str, dict[str, Any], Any], EzPickle):
    """The agents `player_0`, `player_1` and so on play every seat. A step is one action.

    All are terminated when the match ends, and each one's only reward is then its score.
    """

    def __init__(self, *, render_mode: str | None = None, record: bool = False, **settings: Unpack[Settings]):
        EzPickle.__init__(self, render_mode=render_mode, record=record, **settings)
        self.metadata = {"name": "workerwars_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        # The game itself refuses a bad number, and says why.
        players = str((settings.get("options") or {}).get("players", 2))
        agents: list[tuple[str, dict[str, str]]] = [
            (f"player_{seat}", {}) for seat in range(min(int(players), 100) if players.isdecimal() else 0)
        ]
        self._matches = Matches(
            "workerwars", agents, [], settings, record=record, render_mode=render_mode, renderer=BoardRenderer
        )
        self.possible_agents = list(self._matches.names)
        self.observation_spaces = {agent: observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.agents = []

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | str | None = None, options: dict[str, Any] | None = None) -> None:
        self.agents = list(self.possible_agents)
        self._inboxes = {agent: Inbox(self._matches.rules["options"]["turns"]) for agent in self.agents}
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._matches.start(seed)
        self._wait()

    def observe(self, agent: str) -> dict[str, Any]:
        return self._inboxes[agent].observation()

    @whole_step
    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError("no match is being played; call reset() first")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._matches.answer([self._inboxes[self.agent_selection].answer(action)])
        self._wait()

    def _wait(self) -> None:
        for index, notices, question in self._matches.wait():
            self._inboxes[self.possible_agents[index]].receive(notices, question)
            if question is not None:
                self.agent_selection = self.possible_agents[index]
        self.infos = {agent: inbox.info() for agent, inbox in self._inboxes.items()}
        if self.results is not None:
            self.rewards = {agent: float(score) for agent, score in self.results.scores.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
