"""Deep Sea for a Python bot, which sets `species` and defines a class `Animal` with `act(view)`."""

from __future__ import annotations

import json
import numbers
from collections.abc import Callable
from types import ModuleType
from typing import Any

__all__ = ["BREED", "PAPER", "ROCK", "SCISSORS", "STAY", "View", "move"]

# A decision is a step from 0 to 26, plus 27 times an action. So each action alone means staying.
ROCK, PAPER, SCISSORS, BREED = 13, 40, 67, 94
STAY = ROCK
_STEPS = (-1, 0, 1)


def move(dx: int, dy: int, dz: int, action: int = ROCK) -> int:
    if dx not in _STEPS or dy not in _STEPS or dz not in _STEPS:
        raise ValueError(f"each step of move() must be -1, 0 or 1, not {dx}, {dy}, {dz}")
    if action not in (ROCK, PAPER, SCISSORS, BREED):
        raise ValueError("the action of move() must be ROCK, PAPER, SCISSORS or BREED")
    return int(action + dx + 3 * dy + 9 * dz)


class View:
    """What one animal knows. It is valid only during the call."""

    size: int
    z: int
    age: int
    counter: int
    blind: bool
    _sight: int
    _cells: str

    def at(self, dx: int, dy: int, dz: int) -> str:
        sight = self._sight
        if abs(dx) > sight or abs(dy) > sight or abs(dz) > sight:
            return "?"
        side = 2 * sight + 1
        return self._cells[((dz + sight) * side + dy + sight) * side + dx + sight]


def _is_another_integer(value: object) -> bool:
    """Such as an `IntEnum` or one of NumPy's."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _shown(value: object) -> str:
    """Short, as an answer has only so much room for each animal."""
    return ascii(value)[:11].replace("\\", "/").replace('"', "'")


def _animal_class(bot: ModuleType) -> Any:
    """`Animal`, or else the last class that has an `act`."""
    classes = [item for item in vars(bot).values() if isinstance(item, type) and hasattr(item, "act")]
    return getattr(bot, "Animal", classes[-1] if classes else None)


def adopt(bot: ModuleType, report: Callable[[Exception], None]) -> Callable[[str], str | None]:
    """Gives the function that takes each line and returns the line to answer with."""
    animal_class = _animal_class(bot)
    if animal_class is None:
        report(TypeError("the file must define a class Animal with an act() method"))
    minds: dict[int, Any] = {}
    view = View()

    def handle(line: str) -> str:
        question = json.loads(line)
        call, view.size, view._sight = question["call"], question["size"], question["sight"]
        for dead in question["dead"]:
            minds.pop(dead, None)
        decisions: list[int | str] = []
        is_answered = call == "act"
        for animal, view.z, view.age, view.counter, view.blind, view._cells in question["animals"]:
            decision = STAY
            try:
                if animal not in minds:
                    minds[animal] = animal_class()
                if call == "act" or hasattr(minds[animal], "dash"):
                    is_answered = True
                    decision = getattr(minds[animal], call)(view)
            except Exception as error:
                is_answered = True
                report(error)
            is_whole = type(decision) is int or _is_another_integer(decision)
            decisions.append(int(decision) if is_whole and 0 <= decision < 108 else _shown(decision))
        # An empty answer says that this entry never dashes.
        return json.dumps(decisions if is_answered else [], separators=(",", ":"))

    return handle
