"""Finds a bot's functions, whether they stand in its file or in a class."""

from __future__ import annotations

import os
from collections.abc import Callable
from types import ModuleType
from typing import Any

from hilltop_entry import FILE_NAME


class MissingFunction(Exception):
    pass


class Functions:
    def __init__(self, module: ModuleType, main: str, given: dict[str, Any]) -> None:
        """`given` is what the preludes have defined."""
        self.names, self.given = vars(module), given
        self.kind = None if self.is_own(main) else self.find_class(module, main)
        self.instance: Any = None
        self.arguments: Any = ()
        if self.kind is None and not callable(self.names.get(main)):
            raise MissingFunction(main)

    def is_own(self, name: str) -> bool:
        return callable(self.names.get(name)) and self.names[name] is not self.given.get(name)

    def find_class(self, module: ModuleType, main: str) -> type | None:
        """The one named like the file, or else the last that the file defines and does not extend."""
        classes = [item for name, item in self.names.items() if isinstance(item, type) and self.is_own(name)]
        classes = [kind for kind in classes if callable(getattr(kind, main, None))]
        stem = os.path.splitext(os.path.basename(FILE_NAME))[0].lower()

        def likelihood(kind: type) -> tuple[bool, ...]:
            is_base = any(kind in other.__mro__[1:] for other in classes)
            return kind.__module__ == module.__name__, kind.__name__.lower() == stem, not is_base

        return max(reversed(classes), key=likelihood, default=None)

    def create(self, arguments: Any) -> None:
        self.instance, self.arguments = None, arguments
        if self.kind is not None:
            self.instance = self.kind(*arguments)

    def has(self, name: str) -> bool:
        owner = self.kind if self.instance is None else self.instance
        is_method = owner is not None and callable(getattr(owner, name, None)) and not hasattr(object, name)
        return is_method or self.is_own(name)

    def find(self, name: str) -> Callable[..., Any]:
        if self.instance is None and self.kind is not None:
            self.create(self.arguments)
        function = None if self.kind is None else getattr(self.instance, name, None)
        if function is None:
            function = self.names.get(name)
        if not callable(function):
            raise MissingFunction(name)
        return function  # type: ignore[no-any-return]
