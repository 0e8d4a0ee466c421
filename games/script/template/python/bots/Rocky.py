import random


def choose(mine: list[str], theirs: list[str]) -> str:
    """Throws at random, but is fond of rock."""
    return random.choice(["rock", "rock", "paper", "scissors"])
