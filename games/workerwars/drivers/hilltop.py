"""Web Worker Wars for a Python bot, which defines `onmessage(event)` and calls `postMessage`."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import CoroutineType, ModuleType

__all__ = ["Event", "postMessage"]

_MAX_ANSWER_LENGTH = 65536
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


def _answer_line() -> str:
    """Anything that the host would not take for an answer is quoted, and so is a malformed one."""
    answer = _posted[0].replace("\n", " ").strip()
    if len(answer.encode(errors="replace")) > _MAX_ANSWER_LENGTH - len("!fail "):
        return json.dumps(f"an answer of {len(answer)} characters, which is too long")
    return answer if answer.startswith("{") else json.dumps(answer[:1000])


def _why_no_answer(handler: object, result: object) -> str:
    if not callable(handler):
        return "it defines no function `onmessage(event)`"
    if isinstance(result, CoroutineType):
        result.close()
        return "its `onmessage` is async, and so never ran; write a plain `def`"
    if result is not None:
        return "its `onmessage` returned an answer, which must be given to `postMessage` instead"
    return "its `onmessage` returned without calling `postMessage`"


def adopt(bot: ModuleType, report: Callable[[Exception], None]) -> Callable[[str], str | None]:
    """Gives the function that takes each line and returns the line to answer with, if any."""

    def handle(line: str) -> str | None:
        is_question = line.startswith('{"call":"callback"')
        handler = getattr(bot, "onmessage", None)
        _posted.clear()
        try:
            result = handler(Event(line.rstrip("\n"))) if callable(handler) else None
        except Exception as error:
            report(error)
            answer = _answer_line() if _posted else ""
            return f"!fail {answer}" if is_question else None
        if not is_question:
            return None
        return _answer_line() if _posted else f"!pass {_why_no_answer(handler, result)}"

    return handle
