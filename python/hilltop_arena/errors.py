"""What can go wrong. A bot's fault is none of these: it is part of the results."""

import json
from typing import Any

from .diagnostic import Diagnostic


class HilltopError(Exception):
    """The base of all Hilltop's errors."""


class InputError(HilltopError, ValueError):
    """The call, or a file that it names, is wrong. The same call will fail again."""


class _DiagnosedError(InputError):
    def __init__(self, message: str, diagnostics_json: str = "[]") -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic.from_dict(item, item["file"]) for item in json.loads(diagnostics_json)]


class InvalidEntryError(_DiagnosedError):
    """Some entries have errors, which `diagnostics` lists."""


class InvalidGameError(_DiagnosedError):
    """A script game's settings or its referee have an error, which is in `diagnostics`."""


class VoidMatchError(InputError):
    """A script game's referee failed in a single match, which therefore has no result."""


class HostError(HilltopError):
    """This machine failed, as with a full disk. The same call may work later."""


class InternalError(HilltopError):
    """Hilltop has a bug."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a call. `results` is what it would have returned for the matches so far, or None."""

    results: Any = None


class HilltopWarning(UserWarning):
    """What the command line would print as a warning."""
