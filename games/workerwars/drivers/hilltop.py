"""Web Worker Wars for a Python bot, which defines `onmessage(event)` and calls `postMessage`."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

__all__ = ["Event", "postMessage"]

_posted: list[str] = []


@dataclass
class Event:
    data: str
    """The message, as a JSON string."""


def postMessage(message: object) -> None:
    """Answers the callback, with a JSON string or with what `json.dumps` takes."""
    if not _posted:
        _posted.append(message if isinstance(message, str) else _as_json(message))


def _as_json(message: object) -> str:
    """NumPy's numbers become plain ones, and NaN becomes null, as it does in JavaScript."""
    text = json.dumps(message, default=lambda value: value.item() if hasattr(value, "item") else repr(value))
    return json.dumps(json.loads(text, parse_constant=lambda _: None))


def adopt(bot: ModuleType, report: Callable[[Exception], None]) -> Callable[[str], str | None]:
    """Gives the function that takes each line and returns the line to answer with, if any."""

    def handle(line: str) -> str | None:
        is_question = line.startswith('{"call":"callback"')
        _posted.clear()
        try:
            getattr(bot, "onmessage", lambda _: None)(Event(line.rstrip("\n")))
        except Exception as error:
            report(error)
            return "!fail" if is_question else None
        if not is_question:
            return None
        if not _posted:
            return "!pass"
        # Anything that the host would not take for an answer is quoted, and so is a malformed one.
        answer = _posted[0].replace("\n", " ").strip()
        return answer if answer.startswith("{") else json.dumps(answer)

    return handle
