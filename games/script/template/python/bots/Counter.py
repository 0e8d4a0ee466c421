BEATEN_BY = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def choose(mine: list[str], theirs: list[str]) -> str:
    """Beats what its opponent has thrown most often."""
    return BEATEN_BY[max(BEATEN_BY, key=theirs.count)]
