"""What a Python referee is given. Each method sends the host a command, and waits for its result."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import is_
from typing import Any

_CALL, _CALL_ALL, _REJECT, _SHOW, _END = range(5)
_ASK, _HAS, _CREATE, _TELL, _ASK_WITH_CHANGES = range(5)
_WHOLE, _REMEMBER, _EXTEND = range(3)

# A shorter list is sent whole.
_LONG = 16
# If values of these types are equal, they are the same. That is not so of 1, 1.0 and True.
_TEXT = frozenset([str, type(None)])
_IMMUTABLE = _TEXT | {int, float, bool, bytes}


def _leaf_types(items: Sequence[Any], depth: int = 0) -> set[type]:
    """The types of what a list holds, with tuples looked into."""
    types = set(map(type, items))
    if tuple in types and depth < 5:
        inner = [leaf for item in items if type(item) is tuple for leaf in item]
        return (types - {tuple}) | _leaf_types(inner, depth + 1)
    return types


class _Histories:
    """The long lists that a Python bot has been sent, so that only their new items need to be."""

    def __init__(self) -> None:
        # By their places among the arguments, each with whether it holds only text.
        self.lists: dict[int, tuple[list[Any], bool]] = {}

    def changes(self, arguments: Sequence[Any]) -> list[Any]:
        """For each argument, how it is sent and then what is sent."""
        changes: list[Any] = []
        for place, value in enumerate(arguments):
            if type(value) is not list or len(value) < _LONG:
                changes += _WHOLE, value
                continue
            if place in self.lists:
                items, is_text = self.lists[place]
                added = value[len(items) :]
                items += added
                if is_text:
                    is_same = (_TEXT.issuperset(map(type, added)) or _leaf_types(added) <= _TEXT) and items == value
                else:
                    is_same = _leaf_types(added) <= _IMMUTABLE and len(items) == len(value)
                    is_same = is_same and all(map(is_, items, value))
                if is_same:
                    changes += _EXTEND, added
                    continue
                del self.lists[place]
            if _leaf_types(value[:1]) <= _IMMUTABLE and (types := _leaf_types(value)) <= _IMMUTABLE:
                self.lists[place] = value[:], types <= _TEXT
            changes += _REMEMBER if place in self.lists else _WHOLE, value
        return changes


class Bot:
    def __init__(self, match: Match, name: str, seat: int, takes_changes: bool) -> None:
        self.name, self.seat = name, seat
        self.fault: str | None = None
        self._match, self._seat = match, seat
        self._histories = _Histories() if takes_changes else None
        self._known: dict[str, bool] = {}

    def __repr__(self) -> str:
        return f"<{self.name} in seat {self._seat}>"

    def __hash__(self) -> int:
        """An address would put a set of bots in another order each time."""
        return self._seat

    def _question(self, name: str, arguments: Sequence[Any]) -> tuple[int, str, Any]:
        if self._histories:
            for value in arguments:
                if type(value) is list and len(value) >= _LONG:
                    return _ASK_WITH_CHANGES, name, self._histories.changes(arguments)
        return _ASK, name, arguments

    def _forget(self) -> None:
        if self._histories:
            self._histories.lists.clear()

    def _send(self, call: tuple[int, str, Any]) -> Any:
        answer, self.fault = self._match._send((_CALL, self._match._turn, self._seat, call))
        if self.fault:
            self._forget()
        return answer

    def ask(self, *arguments: Any) -> Any:
        return self._send(self._question(self._match._function, arguments))

    def call(self, name: str, *arguments: Any) -> Any:
        return self._send(self._question(_function_name(name), arguments))

    def tell(self, *arguments: Any) -> None:
        self._send((_TELL, self._match._function, arguments))

    def create(self, *arguments: Any) -> None:
        self._known.clear()
        self._send((_CREATE, self._match._function, arguments))

    def has(self, name: str) -> bool:
        if name not in self._known:
            fault = self.fault
            self._known[name] = self._send((_HAS, _function_name(name), ())) is True
            self.fault = fault
        return self._known[name]

    def reject(self, reason: object = "the referee rejected its answer") -> None:
        text = str(reason)[:2000].encode(errors="replace").decode()
        self._match._send((_REJECT, self._match._turn, self._seat, text))
        self.fault = "invalid_reply"


def _function_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError("the name of a bot's function must be a string")
    return name


class Match:
    def __init__(self, message: dict[str, Any], exchange: Callable[[Any], Any]) -> None:
        self.options: dict[str, Any] = message["options"]
        seats = enumerate(zip(message["names"], message["takesChanges"]))
        self._bots = [Bot(self, name, seat, takes_changes) for seat, (name, takes_changes) in seats]
        self.bots = self._bots[:]
        self._function: str = message["function"]
        self._is_filmed: bool = message["isFilmed"]
        self._exchange, self._turn = exchange, 0

    def _send(self, command: tuple[Any, ...]) -> Any:
        try:
            return self._exchange(command)
        except Exception:
            # The referee may go on, and the bots have not had these changes.
            for bot in self._bots:
                bot._forget()
            raise

    def ask_all(self, arguments_by_seat: Iterable[Sequence[Any] | None]) -> list[Any]:
        items, calls = list(arguments_by_seat), []
        if len(items) != len(self._bots):
            raise TypeError(f"ask_all takes a list with an item for each of the {len(self._bots)} seats")
        for item in items:
            if item is not None and not isinstance(item, (tuple, list)):
                raise TypeError("each item for ask_all is a list of arguments, or None")
        for bot, item in zip(self._bots, items):
            calls.append(None if item is None else bot._question(self._function, item))
        answers = []
        for bot, (answer, bot.fault) in zip(self._bots, self._send((_CALL_ALL, self._turn, calls))):
            answers.append(answer)
            if bot.fault:
                bot._forget()
        return answers

    def show(self, value: Any) -> None:
        if self._is_filmed:
            try:
                self._send((_SHOW, self._turn, value))
            except Exception as error:
                # Only a filmed match could fail here, and it must end as the others do.
                self._send((_SHOW, self._turn, f"this cannot be shown: {error}"))
        self._turn += 1


def run(
    play: Callable[[Match], Any], message: Any, exchange: Callable[[Any], Any], plain: Callable[[Any], Any]
) -> tuple[int, int, Any]:
    """Plays the match, and gives the last command."""
    match = Match(message, exchange)
    scores = play(match)
    try:
        return _END, match._turn, plain(scores)
    except TypeError:
        return _END, match._turn, f"a {type(scores).__name__}"
