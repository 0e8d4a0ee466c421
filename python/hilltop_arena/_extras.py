"""The packages that only some calls need."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needs(extra: str) -> Iterator[None]:
    """Has a failed import say what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs `{error.name}`, which comes with the extra hilltop-arena[{extra}]"
        raise ModuleNotFoundError(message, name=error.name) from error
