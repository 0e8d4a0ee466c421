def choose(mine: list[str], theirs: list[str]) -> str:
    """Trusts nobody, whatever has happened so far, and takes what it can."""
    return "D"
