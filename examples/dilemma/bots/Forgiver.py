import random


def choose(mine: list[str], theirs: list[str]) -> str:
    """Answers a defection with one of its own, but lets one in three go."""
    return "D" if theirs[-1:] == ["D"] and random.random() > 1 / 3 else "C"
