"""Every order that can make a difference, as a number."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

SIDE = 8
"""The board without its walls. A bot's x and y are from 1 to 8."""

_STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0), (0, 0)]
_FACINGS = 4
_SHOT_COST = 2
_SHOT_RANGE = 5

ACTIONS = _FACINGS * (len(_STEPS) + SIDE * SIDE)


def move(dx: int, dy: int, direction: int) -> int:
    """The action that takes one step, or none, and then faces `direction`."""
    if (dx, dy) not in _STEPS or direction not in range(_FACINGS):
        raise InputError(f"there is no move by ({dx}, {dy}) that faces {direction}")
    return _FACINGS * _STEPS.index((dx, dy)) + int(direction)


def shoot(x: int, y: int, direction: int) -> int:
    """The action that shoots at a cell, and then faces `direction`."""
    # Small NumPy integers would overflow.
    x, y, direction = map(operator.index, (x, y, direction))
    if not (1 <= x <= SIDE and 1 <= y <= SIDE) or direction not in range(_FACINGS):
        raise InputError(f"there is no shot at ({x}, {y}) that faces {direction}")
    return _FACINGS * (len(_STEPS) + (x - 1) + SIDE * (y - 1)) + direction


def to_order(action: Any, player: dict[str, Any]) -> dict[str, Any]:
    """What a bot would answer. `player` is the field of that name in its question."""
    if not 0 <= operator.index(action) < ACTIONS:
        raise InputError(f"an action is from 0 to {ACTIONS - 1}, not {action}")
    target, direction = divmod(operator.index(action), _FACINGS)
    if target < len(_STEPS):
        dx, dy = _STEPS[target]
        kind, x, y = "move", player["x"] + dx, player["y"] + dy
    else:
        row, column = divmod(target - len(_STEPS), SIDE)
        kind, x, y = "shoot", column + 1, row + 1
    return {"action": kind, "options": {"x": x, "y": y}, "direction": direction}


def action_mask(state: dict[str, Any]) -> NDArray[np.int8]:
    """Leaves out blocked steps, and shots that are out of range, unaffordable or at the bot itself."""
    x, y, ap = (state["player"][name] for name in ("x", "y", "ap"))
    taken = {(cell["x"], cell["y"]) for cell in state["fow"]} - {(x, y)}
    mask = np.zeros((ACTIONS // _FACINGS, _FACINGS), np.int8)
    mask[: len(_STEPS)] = [[(x + dx, y + dy) not in taken] for dx, dy in _STEPS]
    if ap >= _SHOT_COST:
        shots = mask[len(_STEPS) :].reshape(SIDE, SIDE, _FACINGS)
        shots[
            max(0, y - 1 - _SHOT_RANGE) : y + _SHOT_RANGE, max(0, x - 1 - _SHOT_RANGE) : x + _SHOT_RANGE
        ] = 1
        shots[y - 1, x - 1] = 0
    return mask.reshape(-1)
