"""The fast path, on which the other Deep Sea environments are built."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._matches import MatchEnv, Matches, whole_step
from .._request import Settings
from ..entries import Entries, as_list
from ..errors import InputError
from .decisions import action_masks, to_answer
from .renderer import SeaRenderer
from .views import Phase, row_length

if TYPE_CHECKING:
    from typing_extensions import Unpack

Teams = Mapping[str, str] | Sequence[str] | str
"""Each team's name and species. A species alone names its own team."""

ALL_SPECIES = ("whale", "shark", "squid")


@dataclass(slots=True)
class Batch:
    """One team's animals, in the order in which they are to be answered for."""

    phase: Phase
    views: NDArray[np.int32]
    """A row for each animal, with the columns of `Column`."""
    ids: NDArray[np.int64]
    """They count up from 0 in the order of birth, and none is used twice in a match."""
    species: str
    edition: str

    def action_masks(self) -> NDArray[np.int8]:
        """A row of 108 for each animal, with 1 for the decisions that are worth making."""
        return action_masks(self.species, self.edition, self.views)


class DeepSeaBatchEnv(MatchEnv, EzPickle):
    """You play the `teams`, against any `opponents`. A step is one phase of a turn.

    With `dash=False` sharks never dash, and so a step is a whole turn.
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
        EzPickle.__init__(
            self, teams, opponents, dash=dash, render_mode=render_mode, record=record, **settings
        )
        teams = [teams] if isinstance(teams, str) else teams
        pairs = list(teams.items()) if isinstance(teams, Mapping) else [(name, name) for name in teams]
        if not pairs:
            raise InputError("`teams` is empty; give at least one species")
        agents = [(name, {"species": species}) for name, species in pairs]
        self._matches = Matches(
            "deepsea",
            agents,
            opponents,
            settings,
            record=record,
            render_mode=render_mode,
            renderer=SeaRenderer,
        )
        self._dash = dash
        self._batches: dict[str, Batch] = {}
        self.teams = {name: species for name, (_, species) in zip(self._matches.names, pairs, strict=False)}
        """By name, each team's species."""
        self.edition: str = self._matches.rules["edition"]
        self.turns: int = self._matches.rules["options"]["turns"]

    def reset(self, seed: int | str | None = None) -> dict[str, Batch]:
        """Begins a match, and gives the batch of each team that is asked."""
        self._batches = {}
        self._readers = {team: _native.BatchReader() for team in self.teams}
        self._matches.start(seed)
        return self.wait()

    @whole_step
    def step(self, decisions: Mapping[str, ArrayLike]) -> dict[str, Batch]:
        """Takes an array for each batch, and gives the next batches. There are none once the match is over."""
        self.send(decisions)
        return self.wait()

    def send(self, decisions: Mapping[str, ArrayLike]) -> None:
        """The first half of `step`. The match then goes on in the background, while you do something else."""
        if not self._batches:
            raise InputError("nothing is being asked; call reset() to begin a match, or wait() after send()")
        if not isinstance(decisions, Mapping):
            raise TypeError(f"give a dictionary with an array for each of {list(self._batches)}")
        if decisions.keys() != self._batches.keys():
            raise InputError(f"this step needs decisions for {list(self._batches)}, not {list(decisions)}")
        batches = self._batches.items()
        self._matches.answer([to_answer(team, decisions[team], len(batch.ids)) for team, batch in batches])
        self._batches = {}

    def wait(self) -> dict[str, Batch]:
        """The second half of `step`."""
        while True:
            batches = {}
            for index, _, question in self._matches.wait():
                assert question is not None
                team = self._matches.names[index]
                batches[team] = batch = self._read(team, question)
            if self._dash or not batches or batch.phase == Phase.ACT:
                self._batches = batches
                return dict(batches)
            # An entry that gives no decisions for a dash is never asked for one again.
            self._matches.answer([b""] * len(batches))

    def _read(self, team: str, question: bytes) -> Batch:
        species, (views, ids) = self.teams[team], self._readers[team].read(question)
        rows = np.frombuffer(views, np.int32).reshape(-1, row_length(species))
        return Batch(Phase(question[0]), rows, np.frombuffer(ids, np.int64), species, self.edition)
