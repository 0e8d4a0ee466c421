"""What the calls return. `docs/json.md` describes the fields of `to_dict()`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._extras import needs
from ._request import PathLike
from .diagnostic import Diagnostic
from .entries import Source
from .errors import InputError
from .replay import Replay, iframe

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class _PickledOutput:
    json: str
    text: str
    log: str
    html: str

    def page(self) -> str:
        return self.html


class _Results:
    _MAIN_TABLE: str

    def __init__(self, output: _native.Output) -> None:
        self._output: _native.Output | _PickledOutput = output

    def __getstate__(self) -> dict[str, Any]:
        output = self._output
        return {**vars(self), "_output": _PickledOutput(output.json, output.text, output.log, output.page())}

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--format json`."""
        fields: dict[str, Any] = json.loads(self._output.json)
        return fields

    def to_pandas(self, table: str | None = None) -> pandas.DataFrame:
        """The list of `to_dict()` that has this name, or else the main one, with a row for each item."""
        with needs("pandas"):
            import pandas

        fields = self.to_dict()
        tables = [
            name
            for name, rows in fields.items()
            if isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        ]
        if (table := table or self._MAIN_TABLE) not in tables:
            raise InputError(f"there is no table `{table}`; the choices are {', '.join(tables)}")
        return pandas.json_normalize(fields[table])

    def __repr__(self) -> str:
        return self._output.text


class _Played(_Results):
    @property
    def seed(self) -> str:
        """The same call with this seed gives the same results."""
        return str(self._fields["seed"])

    @property
    def complete(self) -> bool:
        """False if it was stopped before its end."""
        return bool(self._fields["complete"])


class Games(_Results):
    """Iterating gives the names, and `games["deepsea"]` a game's description."""

    _MAIN_TABLE = "games"

    def __iter__(self) -> Iterator[str]:
        return (game["name"] for game in self._fields["games"])

    def __len__(self) -> int:
        return len(self._fields["games"])

    def __getitem__(self, name: str) -> dict[str, Any]:
        games: dict[str, dict[str, Any]] = {game["name"]: game for game in self.to_dict()["games"]}
        return games[name]

    def __repr__(self) -> str:
        return "\n".join(f"{game['name']}: {game['summary']}" for game in self._fields["games"])


@dataclass(frozen=True)
class CheckedEntry:
    name: str
    file: str
    ok: bool
    diagnostics: list[Diagnostic]


class Checks(_Results):
    """What `check` found."""

    _MAIN_TABLE = "entries"

    @property
    def entries(self) -> list[CheckedEntry]:
        return [
            CheckedEntry(entry["name"], entry["file"], entry["ok"], _diagnostics(entry))
            for entry in self._fields["entries"]
        ]

    @property
    def ok(self) -> bool:
        """Whether every entry can play."""
        return all(entry.ok for entry in self.entries)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        verdicts = (f"{entry.name!r}: {'ok' if entry.ok else 'cannot play'}" for entry in self.entries)
        return self._output.text + "\n".join(verdicts)


def _diagnostics(entry: dict[str, Any]) -> list[Diagnostic]:
    # In a bot's folder, a diagnostic may name a file beside the manifest.
    file = entry["file"]
    return [
        Diagnostic.from_dict(item, str(Path(file).parent / item["file"]) if "file" in item else file)
        for item in entry["diagnostics"]
    ]


@dataclass(frozen=True)
class Standing:
    """`score` is the mean, and `low` and `high` are the ends of its 95% interval."""

    rank: int
    name: str
    score: float
    low: float | None
    high: float | None
    faults: int
    matches: int


class Report(_Played):
    """The results of a contest. In Jupyter, this shows as the results page."""

    _MAIN_TABLE = "standings"

    @property
    def standings(self) -> list[Standing]:
        """The best first."""
        names = Standing.__annotations__
        return [Standing(**{name: row[name] for name in names}) for row in self._fields["standings"]]

    def to_html(self) -> str:
        """The results as one page."""
        return self._output.page()

    def _repr_html_(self) -> str:
        return iframe(self.to_html(), "Results", min(720, 320 + 44 * len(self._fields["standings"])))


@dataclass(frozen=True)
class Remark:
    """An event, a line that a bot logged, or a fault. `seat` is None if it is about the whole match."""

    turn: int
    seat: int | None
    kind: Literal["event", "log", "fault"]
    text: str


class MatchReport(Report):
    """The results of one match. In Jupyter, this shows as its replay if it has one."""

    def __init__(self, output: _native.Output) -> None:
        super().__init__(output)
        replay = output.take_replay()
        self._replay = None if replay is None else Replay(replay)

    @property
    def replay(self) -> Replay:
        if self._replay is None:
            raise InputError(
                "this match was not recorded; give `replay=True` to play(), or `record=True` to an environment"
            )
        return self._replay

    @property
    def scores(self) -> dict[str, float]:
        """By name, in the order of the seats."""
        (match,) = self._fields["matches"]
        return dict(zip(match["seats"], match["scores"], strict=True))

    @property
    def log(self) -> list[Remark]:
        """What `hilltop play` prints while the match goes on. It is empty for an environment's match."""
        return [Remark(**remark) for remark in json.loads(self._output.log)]

    def _repr_html_(self) -> str:
        return self._replay._repr_html_() if self._replay else super()._repr_html_()


class Comparison(_Played):
    """What `compare` found."""

    _MAIN_TABLE = "opponents"

    @property
    def verdict(self) -> Literal["better", "worse", "equal", "open"]:
        """How the new version stands to the old."""
        verdict: Literal["better", "worse", "equal", "open"] = self._fields["verdict"]
        return verdict

    @property
    def difference(self) -> float:
        """The new version's mean score, less the old one's."""
        return float(self._fields["difference"])


class Tuning(_Played):
    """What `tune` found."""

    _MAIN_TABLE = "constants"

    def __init__(self, output: _native.Output) -> None:
        super().__init__(output)
        entry = output.entry()
        assert entry is not None
        self._name, self._extension, files = entry
        self._files = dict(files)

    @property
    def improved(self) -> bool:
        """Whether the new values beat the old on fresh seeds."""
        return (self._fields["comparison"] or {}).get("verdict") == "better"

    @property
    def source(self) -> Source:
        """The bot with its new values, which any call takes as an entry."""
        if "" not in self._files:
            raise InputError(f"{self._name} is a folder, so use save() for it")
        data = self._files[""]
        try:
            return Source(data.decode(), self._name, self._extension)
        except UnicodeDecodeError:
            return Source(data, self._name, self._extension)

    def save(self, path: PathLike) -> None:
        """Writes the bot with its new values, as a new file or folder."""
        if Path(path).exists():
            raise InputError(f"{path} exists, and was left as it is; choose another name")
        for name, data in self._files.items():
            file = Path(path, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
