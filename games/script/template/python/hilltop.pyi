# What a referee is given. Your editor reads this file, and Hilltop does not.

from collections.abc import Iterable, Sequence
from typing import Any, Literal

class Bot:
    name: str
    # Its place in `match.bots`.
    seat: int
    # The kind of fault in its last call, if there was one.
    fault: Literal["exception", "timeout", "no_reply", "invalid_reply", "out_of_memory", "crash"] | None

    # Calls the bot's function. After a fault it returns None.
    def ask(self, *args: Any) -> Any: ...
    # Calls another of its functions.
    def call(self, name: str, *args: Any) -> Any: ...
    def has(self, name: str) -> bool: ...
    # As `ask`, but a program sends no answer.
    def tell(self, *args: Any) -> None: ...
    # Constructs a bot that is a class with these arguments. Call it first, or not at all.
    def create(self, *args: Any) -> None: ...
    # Counts an `invalid_reply` fault. What that costs is up to you.
    def reject(self, reason: str) -> None: ...

class Match:
    # In the order of their seats.
    bots: list[Bot]
    # From `[options]` in game.toml.
    options: dict[str, Any]

    # Asks every seat, each with its own arguments. A seat whose item is None is skipped.
    def ask_all(self, args_by_seat: Iterable[Sequence[Any] | None]) -> list[Any]: ...
    # Adds a frame to the replay, and ends the turn. If it has "scores", the viewer charts them.
    def show(self, frame: Any) -> None: ...
