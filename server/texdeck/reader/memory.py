"""Results that last from one read of a paper to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from texdeck.reader.pointers import Context

T = TypeVar("T")


class Memory:
    """Holds what one read has kept, until the read after it is over.

    A result is filed under a place, which is quick to hash, with all that it was made from.
    That is quick to compare, because nodes that did not change are the same objects.
    """

    def __init__(self) -> None:
        self._old: dict[Hashable, tuple[object, Any]] = {}
        self._new: dict[Hashable, tuple[object, Any]] = {}

    def begin(self, forget: bool = False) -> None:
        self._old, self._new = {} if forget else self._new, {}

    def take(self, place: Hashable, inputs: object) -> Any:
        """Each result is given out once, so that no block is in a paper twice."""
        known = self._old.pop(place, None)
        return known[1] if known and known[0] == inputs else None

    def keep(self, place: Hashable, inputs: object, result: object) -> None:
        self._new[place] = inputs, result

    def call(
        self, place: Hashable, context: Context, function: Callable[..., T], *inputs: Any
    ) -> T:
        """What `function(*inputs, context)` gives and warns of."""
        problems = context.problems
        if known := self.take((place, function), inputs):
            problems += known[1]
        else:
            start = len(problems)
            known = function(*inputs, context), problems[start:]
        self.keep((place, function), inputs, known)
        result: T = known[0]
        return result
