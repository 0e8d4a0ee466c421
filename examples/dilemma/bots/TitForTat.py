def choose(mine: list[str], theirs: list[str]) -> str:
    """Does what its opponent did last."""
    return theirs[-1] if theirs else "C"
