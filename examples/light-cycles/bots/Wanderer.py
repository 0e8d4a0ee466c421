"""Takes any step that does not crash at once."""

import random
import sys

STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}

while line := sys.stdin.readline():
    rows = [input() for _ in range(int(line))]
    cells = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    x, y = next(place for place, mark in cells.items() if mark == "A")
    safe = [name for name, (dx, dy) in STEPS.items() if cells.get((x + dx, y + dy)) == "."]
    print(random.choice(safe or ["N"]), flush=True)
