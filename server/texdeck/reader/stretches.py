"""Remembers what the text between two blank lines expanded to, from one read to the next."""

from typing import NamedTuple

from texdeck.paper import Problem, Source
from texdeck.reader.memory import Memory
from texdeck.reader.nesting import nest
from texdeck.reader.nodes import BEGIN, END, END_OF_FILE, PAR, Node
from texdeck.reader.state import State

_LONGEST = 5000  # Nodes.


class _Result(NamedTuple):
    nodes: list[Node]
    labels: list[str]
    cited: list[str]
    steps: int


class _Open(NamedTuple):
    place: Source
    inputs: object
    end: Node
    left: int  # How many nodes are pending once it is over.
    version: int
    counts: tuple[int, ...]


class Stretches:
    """Only a stretch that declares nothing and has no warning is kept."""

    def __init__(self) -> None:
        self._memory = Memory()
        self._open: list[_Open] = []

    def begin(self) -> None:
        self._memory.begin()
        self._open.clear()

    def at_break(self, par: Node, pending: list[Node], out: list[Node], state: State) -> None:
        """Ends the stretch before a blank line, and skips the next one if it is known."""
        while self._open and self._open[-1].left >= len(pending):
            stretch = self._open.pop()
            if stretch.end is par and stretch.left == len(pending):
                self._keep(stretch, out, state)
        out.append(par)
        end = _end(pending)
        if end is None:
            return
        inputs = state.version, state.picture_depth, state.visual_depth, pending[end + 1 :]
        if known := self._memory.take(par.source, inputs):
            self._memory.keep(par.source, inputs, known)
            del pending[end + 1 :]
            out += known.nodes
            state.labels += known.labels
            state.cited += known.cited
            state.steps += known.steps
        else:
            counts = len(out), len(state.labels), len(state.cited), state.steps, len(state.problems)
            self._open.append(_Open(par.source, inputs, pending[end], end, state.version, counts))

    def _keep(self, stretch: _Open, out: list[Node], state: State) -> None:
        start, labels, cited, steps, problems = stretch.counts
        if (stretch.version, problems) != (state.version, len(state.problems)):
            return
        faults: list[Problem] = []
        nodes = nest(out[start:], faults)
        if not faults:
            out[start:] = nodes
            result = _Result(nodes, state.labels[labels:], state.cited[cited:], state.steps - steps)
            self._memory.keep(stretch.place, stretch.inputs, result)


def _end(pending: list[Node]) -> int | None:
    """The next blank line outside any environment that begins before it."""
    depth = 0
    for index in range(len(pending) - 1, max(-1, len(pending) - _LONGEST), -1):
        kind = pending[index].kind
        if kind is PAR and not depth:
            return index if index < len(pending) - 1 else None
        if kind >= BEGIN:
            depth += (kind is BEGIN) - (kind is END)
            if depth < 0 or kind is END_OF_FILE:
                break
    return None
