"""Draws the board."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._matches import COLOURS

_CELL = 32
_FLOOR, _WALL, _LIFE, _SHOT = (28, 32, 40), (78, 84, 96), (110, 220, 110), (120, 44, 44)


class BoardRenderer:
    def __init__(self, scene: dict[str, Any], names: list[str]) -> None:
        self._size, self._life, self._names = scene["size"], scene["life"], names
        self._frame: dict[str, Any] = {}

    def add_frame(self, frame: bytes) -> None:
        self._frame = json.loads(frame)

    def text(self) -> str:
        inside = range(1, self._size - 1)
        span = range(self._size)
        rows = [[". " if x in inside and y in inside else "##" for x in span] for y in span]
        legend = []
        for seat, (x, y, direction, life, shield) in enumerate(self._frame["fighters"]):
            if life:
                rows[y][x] = f"{seat}{'^>v<'[direction]}"
            legend.append(f"{seat} {self._names[seat]!r}: life {life}, shield {shield}")
        return "\n".join(["".join(row) for row in rows] + legend)

    def image(self) -> NDArray[np.uint8]:
        # Indexed [y, x], and then by the pixel in that cell.
        cells = np.full((self._size, self._size, _CELL, _CELL, 3), _WALL, np.uint8)
        cells[1:-1, 1:-1, 1:, 1:] = _FLOOR
        if shot := (self._frame["act"] or {}).get("shot"):
            cells[np.clip(shot["y"], 0, self._size - 1), np.clip(shot["x"], 0, self._size - 1)] = _SHOT
        down, across = np.mgrid[:_CELL, :_CELL] - _CELL // 2
        arrow = (2 * abs(across) <= down + 10) & (down <= 10)
        for seat, (x, y, direction, life, _) in enumerate(self._frame["fighters"]):
            if life:
                cells[y, x][np.rot90(arrow, -direction)] = COLOURS[seat]
                cells[y, x, -3:, : _CELL * life // self._life] = _LIFE
        return cells.swapaxes(1, 2).reshape(self._size * _CELL, self._size * _CELL, 3)
