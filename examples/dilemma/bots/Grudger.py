class Grudger:
    """Cooperates until it has been wronged three times."""

    def __init__(self) -> None:
        self.wrongs = 0

    def choose(self, mine: list[str], theirs: list[str]) -> str:
        self.wrongs += theirs[-1:] == ["D"]
        return "D" if self.wrongs >= 3 else "C"
