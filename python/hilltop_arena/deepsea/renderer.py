"""Draws the sea."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._matches import COLOURS

_DIED = 125
_WATER, _GROUNDS, _HAZARD, _NET = (8, 20, 40), (10, 40, 44), (255, 70, 70), (255, 255, 255)
_COLUMNS = 7
_IMAGE_WIDTH = 840


def _varint(data: Iterator[int]) -> int:
    number = shift = 0
    while (byte := next(data)) >= 0x80:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
    return number | byte << shift


class SeaRenderer:
    def __init__(self, scene: dict[str, Any], names: list[str]) -> None:
        self._scene, self._names = scene, names
        # The x, y and z of each seat's animals, and then of the hazards.
        self._shoals = [np.zeros((0, 3), int) for _ in scene["shoals"]]
        self._nets: list[list[int]] = []
        self._turn = -1

    def add_frame(self, frame: bytes) -> None:
        data = iter(frame)
        for index, places in enumerate(self._shoals):
            moves = np.fromiter(data, int, len(places))
            moved = (places + moves[:, None] // [1, 5, 25] % 5 - 2)[moves != _DIED]
            moved[:, :2] %= self._scene["size"]
            newborn = [[_varint(data) for _ in range(4)][1:] for _ in range(_varint(data))]
            self._shoals[index] = np.concatenate([moved, np.array(newborn, int).reshape(-1, 3)])
        self._nets = [[_varint(data) for _ in range(3)] for _ in range(_varint(data))]
        self._turn += 1

    def text(self) -> str:
        """How many animals each entry has in each layer."""
        layers = self._scene["layers"]
        counts = [np.bincount(places[:, 2], minlength=layers) for places in self._shoals[: len(self._names)]]
        rows = [["layer", *map(repr, self._names)]]
        rows += [[str(z), *(str(count[z]) for count in counts)] for z in reversed(range(layers))]
        rows += [["all", *(str(count.sum()) for count in counts)]]
        lines = (
            "  ".join(cell.rjust(len(title)) for cell, title in zip(row, rows[0], strict=True))
            for row in rows
        )
        return "\n".join([f"turn {self._turn}", *lines])

    def image(self) -> NDArray[np.uint8]:
        """The layers side by side from the top one, each with north at its top."""
        size, layers = self._scene["size"], self._scene["layers"]
        sea = np.full((layers, size, size, 3), _WATER, np.uint8)
        for species in ("whale", "shark", "squid"):
            lowest, highest = self._scene["homes"][species]
            sea[lowest : highest + 1] = _GROUNDS
        for seat, places in enumerate(self._shoals):
            colour = COLOURS[seat % len(COLOURS)] if seat < len(self._names) else _HAZARD
            sea[places[:, 2], places[:, 1], places[:, 0]] = colour
        lowest, highest = self._scene["netLayers"]
        for x, y, heads_north in self._nets:
            behind = (y + (-1 if heads_north else 1)) % size
            sea[lowest : highest + 1, [y, behind, behind], [x, (x - 1) % size, (x + 1) % size]] = _NET
        tiles = np.pad(sea[::-1, ::-1], [(0, 0), (1, 1), (1, 1), (0, 0)])
        side = size + 2
        grid = tiles.reshape(-1, _COLUMNS, side, side, 3).swapaxes(1, 2).reshape(-1, _COLUMNS * side, 3)
        scale = max(1, _IMAGE_WIDTH // grid.shape[1])
        return grid.repeat(scale, 0).repeat(scale, 1)
