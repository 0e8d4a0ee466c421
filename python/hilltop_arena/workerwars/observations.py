"""An agent's view of the board, made only of the messages that a bot would get."""

import json
from enum import IntEnum
from typing import Any

import numpy as np
from gymnasium import spaces

from .actions import ACTIONS, SIDE, action_mask, to_order

_LIFE, _SHIELD, _ACTION_POINTS = 10, 2, 4


class Plane(IntEnum):
    """The last axis of an observation, which is indexed `[y - 1, x - 1, plane]`."""

    SELF = 0
    RIVAL = 1
    FACES_UP = 2
    FACES_RIGHT = 3
    FACES_DOWN = 4
    FACES_LEFT = 5
    LIFE = 6
    SHIELD = 7
    SHOT_FROM = 8
    HIT_AT = 9
    ACTION_POINTS = 10
    TURN = 11


_SHAPE = (SIDE, SIDE, len(Plane))


def observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, _SHAPE, np.float32), action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8)
    )


class Inbox:
    """What one agent has been sent in one match."""

    def __init__(self, turns: int) -> None:
        self._turns = turns
        self._state: dict[str, Any] | None = None
        self._events: list[dict[str, Any]] = []
        self._is_asked = False

    def receive(self, notices: list[str], question: bytes | None) -> None:
        self._events = [json.loads(notice) for notice in notices]
        if question is not None:
            self._state, self._is_asked = json.loads(question)["arguments"], True

    def answer(self, action: Any) -> bytes:
        assert self._state is not None
        order = to_order(action, self._state["player"])
        self._is_asked, self._events = False, []
        return json.dumps(order).encode()

    def info(self) -> dict[str, Any]:
        """The latest messages, as a bot would read them."""
        return {"state": self._state, "events": self._events}

    def observation(self) -> dict[str, Any]:
        """Between its questions an agent keeps its last view, and no action is open to it."""
        planes, mask = np.zeros(_SHAPE, np.float32), np.zeros(ACTIONS, np.int8)
        if self._state is not None:
            player = self._state["player"]
            planes[..., Plane.ACTION_POINTS] = player["ap"] / _ACTION_POINTS
            planes[..., Plane.TURN] = self._state["turn"] / self._turns
            for seen in self._state["fow"]:
                if (bot := seen["object"]) != "wall":
                    cell = planes[seen["y"] - 1, seen["x"] - 1]
                    cell[Plane.SELF if bot["name"] == player["name"] else Plane.RIVAL] = 1
                    cell[Plane.FACES_UP + bot["direction"]] = 1
                    cell[Plane.LIFE], cell[Plane.SHIELD] = bot["life"] / _LIFE, bot["shield"] / _SHIELD
            if self._is_asked:
                mask = action_mask(self._state)
        for event in self._events:
            if event["call"] == "onDamage":
                place = event["arguments"]["from"]
                planes[place["y"] - 1, place["x"] - 1, Plane.SHOT_FROM] = 1
            elif event["call"] == "onHit":
                planes[event["arguments"]["y"] - 1, event["arguments"]["x"] - 1, Plane.HIT_AT] = 1
        return {"observation": planes, "action_mask": mask}
