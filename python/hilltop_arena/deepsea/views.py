"""What an animal sees, as one row of whole numbers."""

from enum import IntEnum

import numpy as np
from gymnasium import spaces

LAYERS = 21
_MAX_COUNTER = 100


class Column(IntEnum):
    """The cells are the rest of the row from `CELLS`. In them x changes fastest, and z slowest."""

    PHASE = 0
    Z = 1
    AGE = 2
    COUNTER = 3
    BLIND = 4
    CELLS = 5


class Phase(IntEnum):
    """What an animal is asked for. With `IDLE` it is asked nothing, and the rest of its row is 0."""

    DASH = 0
    ACT = 1
    IDLE = 2


class Cell(IntEnum):
    UNSEEN = 0
    WATER = 1
    WHALE = 2
    SHARK = 3
    SQUID = 4
    NET = 5
    JELLYFISH = 6
    SHRIMP = 7
    OUTSIDE = 8


def row_length(species: str) -> int:
    return Column.CELLS + (125 if species == "squid" else 27)


def idle_views(species: str, count: int) -> np.typing.NDArray[np.int32]:
    views = np.zeros((count, row_length(species)), np.int32)
    views[:, Column.PHASE] = Phase.IDLE
    return views


def view_space(species: str, turns: int, *shape: int) -> spaces.Box:
    """The space of one row, or of so many."""
    high = np.full((*shape, row_length(species)), max(Cell), np.int32)
    high[..., : Column.CELLS] = [max(Phase), LAYERS - 1, turns, _MAX_COUNTER, 1]
    return spaces.Box(np.zeros_like(high), high, dtype=np.int32)
