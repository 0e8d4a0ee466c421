"""The ways to give a bot."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Source:
    """A bot that is in no file. `extension` says its language, and is by default the game's first."""

    text: str | bytes
    name: str = "Bot"
    extension: str | None = None


Entry: TypeAlias = str | os.PathLike[str] | Source
"""A path, `example:NAME`, `example:all` or a `Source`. A string with a line break in it is source text."""

Entries: TypeAlias = Entry | Iterable[Entry]

NativeEntry: TypeAlias = str | tuple[str, str | None, bytes]


def to_native(entry: Entry) -> NativeEntry:
    if isinstance(entry, str) and "\n" in entry:
        entry = Source(entry)
    if not isinstance(entry, Source):
        return os.fsdecode(entry)
    source = entry.text.encode() if isinstance(entry.text, str) else entry.text
    return entry.name, entry.extension and entry.extension.lstrip(".").lower(), source


def as_list(entries: Entries) -> list[Entry]:
    return [entries] if isinstance(entries, str | os.PathLike | Source) else list(entries)
