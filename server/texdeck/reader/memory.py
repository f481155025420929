"""Results that last from one read of a paper to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from texdeck.reader.pointers import Context

T = TypeVar("T")


class Memory:
    """Holds what one read has kept, until the read after it is over."""

    def __init__(self) -> None:
        self._old: dict[Hashable, Any] = {}
        self._new: dict[Hashable, Any] = {}

    def begin(self, forget: bool = False) -> None:
        self._old, self._new = {} if forget else self._new, {}

    def take(self, key: Hashable) -> Any:
        """Each result is given out once, so that no block is in a paper twice."""
        return self._old.pop(key, None)

    def keep(self, key: Hashable, value: object) -> None:
        self._new[key] = value

    def call(self, context: Context, function: Callable[..., T], *arguments: Hashable) -> T:
        """What `function(*arguments, context)` gives and warns of."""
        problems, key = context.problems, (function, arguments)
        if known := self.take(key):
            problems += known[1]
        else:
            start = len(problems)
            known = function(*arguments, context), problems[start:]
        self.keep(key, known)
        result: T = known[0]
        return result
