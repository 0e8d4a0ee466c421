def choose(mine: list[str], theirs: list[str]) -> str:
    """Keeps its move after a good turn, and changes it after a bad one."""
    return "C" if mine[-1:] == theirs[-1:] else "D"
