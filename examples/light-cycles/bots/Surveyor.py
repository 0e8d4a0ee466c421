"""Takes the step after which it can reach the most cells before its opponent does."""

import sys

Place = tuple[int, int]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def around(places: set[Place]) -> set[Place]:
    return {(x + dx, y + dy) for x, y in places for dx, dy in STEPS.values()}


def territory(start: Place, rival: Place, free: set[Place]) -> int:
    mine, theirs, left, count = {start} & free, {rival}, set(free), 0
    while mine:
        theirs = around(theirs) & left
        left -= theirs
        mine &= left
        count += len(mine)
        left -= mine
        mine = around(mine) & left
    return count + (start in free)


while line := sys.stdin.readline():
    rows = [input() for _ in range(int(line))]
    cells = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    heads = {mark: place for place, mark in cells.items()}
    (x, y), free = heads["A"], {place for place, mark in cells.items() if mark == "."}
    worth = {name: territory((x + dx, y + dy), heads["B"], free) for name, (dx, dy) in STEPS.items()}
    print(max(worth, key=worth.__getitem__), flush=True)
