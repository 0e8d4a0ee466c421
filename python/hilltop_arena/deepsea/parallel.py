"""The PettingZoo environment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .._matches import RENDER_MODES, MatchEnv, whole_step
from .._request import Settings
from ..entries import Entries, as_list
from ..errors import InputError
from .batch import ALL_SPECIES, Batch, DeepSeaBatchEnv, Teams
from .decisions import DECISIONS, action_masks
from .views import Phase, idle_views, view_space

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observations = dict[str, dict[str, Any]]
Infos = dict[str, dict[str, Any]]


class _Team:
    """The names of one team's living animals, in the order of its batches."""

    def __init__(self, name: str, species: str, animals: int) -> None:
        # Those of the start need names before their first batch, which comes after the sharks' dash.
        count = animals + ((animals + 5) // 10 if species == "whale" else 0)
        self.name, self.species = name, species
        self.agents = [f"{name}_{number}" for number in range(count)]
        self._ids: NDArray[np.int64] = np.arange(count)

    def update(self, ids: NDArray[np.int64]) -> list[str]:
        """Gives those that have died. Ids rise through a batch, so the newborn are at its end."""
        survivors = int(ids.searchsorted(self._ids[-1], "right")) if self.agents else 0
        dead = []
        if survivors < len(self.agents):
            is_dead = np.ones(len(self.agents), bool)
            is_dead[self._ids.searchsorted(ids[:survivors])] = False
            dead = [self.agents.pop(index) for index in is_dead.nonzero()[0].tolist()[::-1]]
        self.agents += [f"{self.name}_{number}" for number in ids[survivors:].tolist()]
        self._ids = ids
        return dead


class DeepSeaParallelEnv(MatchEnv, ParallelEnv[str, dict[str, Any], Any], EzPickle):
    """Each animal of the `teams` is an agent, such as `shark_17`. A step is one phase of a turn.

    Every animal's reward is the change in the size of its team. As animals are born, there is no
    `possible_agents`. The arguments are those of `DeepSeaBatchEnv`.
    """

    def __init__(
        self,
        teams: Teams = ALL_SPECIES,
        opponents: Entries | None = None,
        *,
        dash: bool = True,
        render_mode: str | None = None,
        record: bool = False,
        **settings: Unpack[Settings],
    ) -> None:
        opponents = [] if opponents is None else as_list(opponents)
        keywords: dict[str, Any] = {"dash": dash, "render_mode": render_mode, "record": record, **settings}
        EzPickle.__init__(self, teams, opponents, **keywords)
        self._sea = sea = DeepSeaBatchEnv(teams, opponents, **keywords)
        self._matches = sea._matches
        self.metadata = {"name": "deepsea_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}
        self.render_mode = render_mode
        self._observation_spaces = {
            team: spaces.Dict(
                observation=view_space(species, sea.turns),
                action_mask=spaces.Box(0, 1, (DECISIONS,), np.int8),
            )
            for team, species in sea.teams.items()
        }
        self._action_spaces = {team: spaces.Discrete(DECISIONS) for team in sea.teams}
        self._asked: list[_Team] = []
        self.agents = []

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._observation_spaces[agent.rpartition("_")[0]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._action_spaces[agent.rpartition("_")[0]]

    def reset(
        self, seed: int | str | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        animals = self._matches.rules["options"]["animals"]
        self._teams = [_Team(name, species, animals) for name, species in self._sea.teams.items()]
        observations, _, _, _, infos = self._advance(self._sea.reset(seed))
        return observations, infos

    @whole_step
    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An idle animal's action is ignored, and may be left out."""
        try:
            decisions = {team.name: [actions[agent] for agent in team.agents] for team in self._asked}
        except KeyError as error:
            raise InputError(f"there is no action for {error.args[0]}") from None
        return self._advance(self._sea.step(decisions))

    def _advance(
        self, batches: dict[str, Batch]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        observations: Observations = {}
        rewards: dict[str, float] = {}
        terminations: dict[str, bool] = {}
        is_dash = any(batch.phase == Phase.DASH for batch in batches.values())
        for team in self._teams:
            before, species, dead = len(team.agents), team.species, []
            if batch := batches.get(team.name):
                dead = team.update(batch.ids)
                self._observe(observations, team.agents, species, batch.views)
            elif is_dash and species != "shark":
                self._observe(observations, team.agents, species, idle_views(species, before))
            else:
                dead = team.update(np.zeros(0, np.int64))
            if dead:
                self._observe(observations, dead, species, idle_views(species, len(dead)))
            after = len(team.agents) if self.results is None else self.results.scores[team.name]
            rewards.update(dict.fromkeys(team.agents + dead, float(after - before)))
            terminations.update(dict.fromkeys(team.agents, False))
            terminations.update(dict.fromkeys(dead, True))
        self._asked = [team for team in self._teams if team.name in batches]
        self.agents = [agent for team in self._teams for agent in team.agents]
        truncations = dict.fromkeys(terminations, False)
        return observations, rewards, terminations, truncations, {agent: {} for agent in terminations}

    def _observe(
        self, observations: Observations, agents: list[str], species: str, views: NDArray[np.int32]
    ) -> None:
        masks = action_masks(species, self._sea.edition, views)
        for agent, view, mask in zip(agents, views, masks, strict=True):
            observations[agent] = {"observation": view, "action_mask": mask}
