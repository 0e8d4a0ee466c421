"""One finding about a file."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Diagnostic:
    """`line` and `column` count from 1, and are None if the finding is about the whole file."""

    severity: Literal["error", "warning"]
    message: str
    help: str | None
    file: str
    line: int | None
    column: int | None

    @classmethod
    def from_dict(cls, item: dict[str, Any], file: str) -> "Diagnostic":
        return cls(
            item["severity"], item["message"], item["help"], file, item.get("line"), item.get("column")
        )
