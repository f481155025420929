"""Macros that a paper makes in a loop, such as \\bA to \\bZ from `\\csname b#1\\endcsname`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from texdeck.beamer.scan import group_end, live_text
from texdeck.paper import Paper

_NAME = r"(?P<before>[A-Za-z]*)(?P<variable>#+\d|\\[A-Za-z@]+) *(?P<after>[A-Za-z]*)"
_MAKERS = (
    re.compile(rf"\\csname *{_NAME} *\\endcsname\s*\}}?\s*(?=\{{)"),
    re.compile(rf"\\(?:cs[egx]?def|@namedef|cs_\w+:cp[nx])\s*\{{\s*{_NAME}\s*\}}\s*(?=\{{)"),
)
_EXPANSION_CONTROL = re.compile(r"\\(?:noexpand|expandafter|unexpanded|protect)(?![A-Za-z])\s*")


class _Pattern(NamedTuple):
    before: str
    after: str
    variable: str
    body: str


class Loops:
    """Whatever runs the loop, a name that fits its pattern must have come from it."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    def definition(self, name: str) -> str | None:
        for before, after, variable, body in self._patterns:
            fits = re.fullmatch(f"{before}(.+){after}", name)
            # With nothing around the variable, any name would fit.
            if fits and (before or after or len(name) == 1):
                used = re.compile(re.escape(variable) + r"(?![A-Za-z@])" * ("#" not in variable))
                body = re.sub(r"(?<=[A-Za-z])\0", " \0", used.sub("\0", body))
                return f"\\providecommand{{\\{name}}}{body.replace(chr(0), fits[1])}"
        return None

    @cached_property
    def _patterns(self) -> list[_Pattern]:
        """The longest first: \\bbA is not \\b with bA."""
        found = [pattern for text in self._texts() for pattern in _read_patterns(text)]
        return sorted(found, key=lambda pattern: -len(pattern.before + pattern.after))

    def _texts(self) -> Iterator[str]:
        for name in self._paper.files:
            if name.endswith((".tex", ".sty")):
                with suppress(OSError):  # It may exist only in the editor.
                    text = (self._paper.root.parent / name).read_text(encoding="latin-1")
                    yield live_text(text) if re.search(r"\\cs|@namedef", text) else ""


def _read_patterns(text: str) -> Iterator[_Pattern]:
    for maker in _MAKERS:
        for found in maker.finditer(text):
            body = _EXPANSION_CONTROL.sub("", text[found.end() : group_end(text, found.end())])
            rest = body.replace(found["variable"], "")
            if rest != body and body.isascii() and "#" not in rest and "@" not in rest:
                yield _Pattern(found["before"], found["after"], found["variable"], body)
