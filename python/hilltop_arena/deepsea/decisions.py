"""An animal's decision, as the same number that a process bot answers."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .views import LAYERS, Column, Phase

ROCK, PAPER, SCISSORS = range(3)
_STEPS = 27
DECISIONS = 4 * _STEPS
STAY = 13
BREED = STAY + 3 * _STEPS

GROUNDS = {"whale": range(16, 21), "shark": range(8, 13), "squid": range(5)}


def move(dx: int, dy: int, dz: int, attack: int = ROCK) -> int:
    """The decision to take one step."""
    if not {dx, dy, dz} <= {-1, 0, 1} or attack not in (ROCK, PAPER, SCISSORS):
        raise InputError(f"there is no step by ({dx}, {dy}, {dz}) with the attack {attack}")
    return STAY + dx + 3 * dy + 9 * dz + _STEPS * attack


def to_answer(team: str, decisions: ArrayLike, count: int) -> bytes:
    array = np.asarray(decisions)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise InputError(
            f"{team} needs {count} whole numbers, one for each animal, not {array.dtype} of shape {array.shape}"
        )
    # A negative number is a large one once it is unsigned.
    if array.astype(np.uint64).max() >= DECISIONS:
        wrong = array[(array < 0) | (array >= DECISIONS)][0]
        raise InputError(f"a decision is from 0 to {DECISIONS - 1}, and {team} has {wrong}")
    return array.astype(np.uint8).tobytes()


def action_masks(species: str, edition: str, views: NDArray[np.int32]) -> NDArray[np.int8]:
    """For each view, the decisions that can have an effect that no simpler one has."""
    may_breed = (views[:, Column.COUNTER] == 0).view(np.uint8)
    masks: NDArray[np.int8] = _masks(species, edition)[views[:, Column.PHASE], views[:, Column.Z], may_breed]
    return masks


@cache
def _masks(species: str, edition: str) -> NDArray[np.int8]:
    """Indexed by the phase, the layer, and whether the counter is 0."""
    masks = np.zeros((len(Phase), LAYERS, 2, DECISIONS), np.int8)
    for z in range(LAYERS):
        in_sea = [0 <= z + step // 9 - 1 < LAYERS for step in range(_STEPS)]
        attacks = 3 if edition == "rps" else 1
        masks[Phase.DASH, z, :, :_STEPS] = in_sea
        masks[Phase.ACT, z, :, : _STEPS * attacks] = in_sea * attacks
        masks[Phase.ACT, z, 1, BREED] = z in GROUNDS[species]
    masks[Phase.IDLE, :, :, STAY] = 1
    return masks
