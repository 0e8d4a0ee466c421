"""The ways to give a bot."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Source:
    """A bot that is in no file. Its language is the game's first, unless `extension` or `name` gives another."""

    text: str | bytes
    name: str = "Bot"
    extension: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str | bytes) or not isinstance(self.name, str):
            raise TypeError("a Source takes the bot's text, and a name; a path is an entry as it is")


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
    if isinstance(entries, bytes):
        raise TypeError("bytes are no entry; put them in a Source")
    return [entries] if isinstance(entries, str | os.PathLike | Source) else list(entries)
