"""A recorded match."""

import html
from pathlib import Path

from . import _native
from ._request import PathLike
from .errors import InputError


def iframe(page: str, title: str, height: int) -> str:
    """A page holds strangers' text, and a script game's code, so it gets no access to the notebook."""
    return (
        f'<iframe sandbox="allow-scripts" title="{title}" srcdoc="{html.escape(page)}" '
        f'style="width: 100%; height: {height}px; border: 0; resize: vertical"></iframe>'
    )


class Replay:
    """In Jupyter, this shows as the viewer."""

    def __init__(self, native: _native.Replay) -> None:
        self._native = native

    @classmethod
    def from_bytes(cls, data: bytes) -> "Replay":
        """Opens what a replay file holds."""
        return cls(_native.Replay(data))

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Replay.from_bytes, (self.to_bytes(),)

    def to_bytes(self) -> bytes:
        """The replay file, which `hilltop view` opens."""
        return self._native.to_bytes()

    def to_html(self, sources: bool = False) -> str:
        """The viewer as one page that needs no network. With `sources`, it can show the bots' code."""
        return self._native.page(sources)

    def save(self, path: PathLike) -> None:
        """Writes the page if `path` ends in `.html`, and else the replay file. No other kind of file is replaced."""
        path = Path(path)
        data = self.to_html().encode() if path.suffix.lower() == ".html" else self.to_bytes()
        mark = data[: data.index(b"\n")]
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as old:
                if old.read(len(mark)) != mark:
                    raise InputError(f"{path} exists, and is not a file of this kind; choose another name")
        path.write_bytes(data)

    def _repr_html_(self) -> str:
        return iframe(self.to_html(), "Replay", 720)
