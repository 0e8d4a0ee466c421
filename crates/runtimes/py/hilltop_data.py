"""Plain data as bytes, in frames that begin with their length."""

from __future__ import annotations

import marshal
import os
import sys
from collections import deque
from collections.abc import Iterable, Mapping, MappingView, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

SCALARS = frozenset([str, int, float, bool, type(None), bytes])
MAX_DEPTH = 95


class NotPlainData(TypeError):
    pass


def plain(value: Any, depth: int = 0) -> Any:
    """The nearest built-in types: a tuple for a named tuple, a list for an array, and so on."""
    kind = type(value)
    if kind in SCALARS:
        return value
    if depth > MAX_DEPTH:
        raise NotPlainData("it holds itself, or is nested too deeply")
    if kind is not list and kind is not tuple and kind is not dict:
        if hasattr(value, "tolist"):
            return plain(value.tolist(), depth + 1)
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, int):
            return int.__int__(value)
        if isinstance(value, float):
            return float.__float__(value)
    if isinstance(value, Mapping):
        return {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
    if not isinstance(value, (Sequence, AbstractSet, MappingView, deque)):
        raise NotPlainData(f"a `{kind.__name__}` is not plain data")
    items: Iterable[Any] = value  # type: ignore[assignment]
    if not SCALARS.issuperset(map(type, items)):
        items = [plain(item, depth + 1) for item in items]
    return next((base for base in (tuple, set, frozenset) if isinstance(value, base)), list)(items)


def encode(value: Any) -> bytes:
    # `marshal` would quietly take NumPy's numbers and arrays for bytes.
    if "numpy" not in sys.modules and "array" not in sys.modules:
        try:
            return marshal.dumps(value, 2)
        except ValueError:
            pass
    return marshal.dumps(plain(value), 2)


def send(pipe: int, frame: bytes) -> None:
    frame = len(frame).to_bytes(4, "little") + frame
    sent = os.write(pipe, frame)
    while sent < len(frame):
        sent += os.write(pipe, memoryview(frame)[sent:])


def receive(pipe: int) -> Any:
    """The host sends nothing more until this has been answered."""
    frame = os.read(pipe, 4096)
    # A pipe hands over a short frame whole.
    if not 4 < len(frame) < 4096:
        parts, missing = [frame], 4 + int.from_bytes(frame[:4], "little") - len(frame)
        while missing and parts[-1]:
            parts.append(os.read(pipe, min(missing, 1 << 20)))
            missing -= len(parts[-1])
        if missing:
            os._exit(0)
        frame = b"".join(parts)
    return marshal.loads(frame[4:])
