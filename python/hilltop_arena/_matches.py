"""What every environment is built on: matches in which Python plays some of the seats."""

from __future__ import annotations

import functools
import json
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._request import Request, Settings, seed_text
from ._waiting import wait
from .entries import Entry
from .errors import HilltopWarning, InputError
from .results import MatchReport

RENDER_MODES = ["ansi", "human", "rgb_array"]
Picture = str | NDArray[np.uint8] | None

# By seat.
COLOURS = np.array(
    [
        [86, 180, 233],
        [230, 159, 0],
        [0, 190, 130],
        [204, 121, 167],
        [240, 228, 66],
        [150, 130, 255],
        [213, 94, 0],
        [170, 170, 170],
    ],
    np.uint8,
)


class Renderer(Protocol):
    """Draws a match from the frames of its replay, which `docs/formats.md` describes."""

    def add_frame(self, frame: bytes) -> None: ...
    def text(self) -> str: ...
    def image(self) -> NDArray[np.uint8]: ...


class AgentRequest(NamedTuple):
    """What a bot would have been sent. `agent` is an index into `Matches.names`."""

    agent: int
    notices: list[str]
    question: bytes | None


class Matches:
    """Plays one match after another. `agents` are names, each with what it declares."""

    def __init__(
        self,
        game: str,
        agents: Sequence[tuple[str, dict[str, str]]],
        opponents: list[Entry],
        settings: Settings,
        *,
        record: bool,
        render_mode: str | None,
        renderer: Callable[[dict[str, Any], list[str]], Renderer],
    ) -> None:
        if render_mode not in [None, *RENDER_MODES]:
            raise InputError(
                f"unknown render_mode `{render_mode}`; the choices are {', '.join(RENDER_MODES)}"
            )
        request = Request(game, opponents or None, settings)
        self._native = wait(_native.environment(request, agents), lambda ready: ready)
        self._is_recorded = record or render_mode is not None
        self._render_mode = render_mode
        self._make_renderer = renderer
        self._renderer: Renderer | None = None
        self._lineup: list[int] = []
        self._agents = len(agents)
        self._random = np.random.default_rng()
        self._has_warned = False
        self.started = 0
        self.names = self._native.names
        self.rules: dict[str, Any] = json.loads(self._native.rules)
        self.results: MatchReport | None = None

    def start(self, seed: int | str | None, seat: int | None = 0) -> None:
        """The agents sit side by side from `seat`, which is drawn if it is None.

        If a match has no room for all the opponents, some are drawn.
        """
        if seed is None:
            seed = int(self._random.integers(2**63))
        else:
            self._random = np.random.default_rng(list(seed_text(seed).encode()))
        lineup, room = list(range(self._agents, len(self.names))), self._native.seats - self._agents
        if len(lineup) > room:
            lineup = self._random.choice(lineup, room, replace=False).tolist()
        if seat is None:
            seat = int(self._random.integers(room + 1))
        lineup[seat:seat] = range(self._agents)
        self._lineup, self._renderer, self.results = lineup, None, None
        self.started += 1
        self._native.start(seed_text(seed), lineup, self._is_recorded)

    def ensure_started(self) -> None:
        if not self.started:
            raise InputError("no match is being played; call reset() first")

    @property
    def seats(self) -> int:
        return self._native.seats

    @property
    def seated(self) -> list[str]:
        """The names of those in this match, by seat."""
        return [self.names[index] for index in self._lineup]

    def answer(self, answers: list[bytes]) -> None:
        """The match goes on in the background."""
        self._native.answer(answers)

    def wait(self) -> list[AgentRequest]:
        """Waits until there are questions, or else `results`."""
        requests, output = self._native.wait()
        if output is not None:
            self.results = MatchReport(output)
            self._warn_of_faults(self.results)
        if self._render_mode == "human":
            self.render()
        return [AgentRequest(self._lineup[seat], notices, question) for seat, notices, question in requests]

    def _warn_of_faults(self, results: MatchReport) -> None:
        """A broken opponent would otherwise spoil a whole training run unnoticed."""
        faulty = [] if self._has_warned else [row.name for row in results.standings if row.faults]
        if faulty:
            self._has_warned = True
            message = (
                f"the opponent {faulty[0]!r} had faults; check() or the environment's `results` says why"
            )
            warnings.warn(message, HilltopWarning, stacklevel=1)

    def render(self) -> Picture:
        if self._render_mode is None:
            raise InputError("to render, make the environment with a render_mode, such as 'rgb_array'")
        self.ensure_started()
        scene, frames = self._native.take_frames()
        self._renderer = self._renderer or self._make_renderer(json.loads(scene), self.seated)
        for frame in frames:
            self._renderer.add_frame(frame)
        if self._render_mode == "human":
            print(self._renderer.text(), end="\n\n")
            return None
        return self._renderer.text() if self._render_mode == "ansi" else self._renderer.image()

    def close(self) -> None:
        self._native.close()


class MatchEnv:
    """The methods that all the environments share."""

    _matches: Matches
    _match_in_mid_step: int | None = None

    @property
    def results(self) -> MatchReport | None:
        """Once the match is over, what `play` would return. It has a replay if `record` was set."""
        return self._matches.results

    def render(self) -> Any:
        """The whole position, as text or as an RGB image. It shows more than an agent may see."""
        return self._matches.render()

    def close(self) -> None:
        """Ends the match and the opponents' processes."""
        self._matches.close()


_Env = TypeVar("_Env", bound=MatchEnv)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def whole_step(
    step: Callable[Concatenate[_Env, _Arguments], _Result],
) -> Callable[Concatenate[_Env, _Arguments], _Result]:
    """A step that Ctrl-C cuts short may have been played or not, so the match cannot go on from it."""

    @functools.wraps(step)
    def guarded(env: _Env, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if env._match_in_mid_step == env._matches.started:
            raise InputError("the last step was interrupted; call reset()")
        env._match_in_mid_step = env._matches.started
        try:
            result = step(env, *arguments, **keywords)
        except (InputError, TypeError):
            # An action is refused before any of it is played.
            env._match_in_mid_step = None
            raise
        env._match_in_mid_step = None
        return result

    return guarded
