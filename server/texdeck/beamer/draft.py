"""A deck that is about to be typeset, with the lines at which TeX should report its progress."""

import re
from collections.abc import Iterator, Sequence

from texdeck.beamer.preamble import Statement
from texdeck.beamer.scan import BEGIN_DOCUMENT

_LANDMARK = re.compile(
    r"\\begin\{(\w*[vV]erbatim\*?|lstlisting|minted)\}.*?\\end\{\1\}"  # It would print a mark.
    r"|^[ \t]*\\(?:begin\{frame\}|usepackage|use\w*theme)",
    re.MULTILINE | re.DOTALL,
)


class Draft:
    """A deck's text, and the lines at which our frames and statements begin."""

    def __init__(self, text: str, frames: Sequence[str], statements: Sequence[Statement]) -> None:
        self.text = text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        body = BEGIN_DOCUMENT.search(text)
        self.head = text[: body.start()] if body else ""
        self.body_line = self._line(len(self.head))
        landmarks = (found for found in _LANDMARK.finditer(text) if not found[1])
        self.marks = {self._line(found.start()) for found in landmarks}
        self.marks |= {self.body_line, self.body_line + 1}
        self.frames = dict(self._place(frames, len(self.head), len(text)))
        places = self._place([item.latex for item in statements], 0, len(self.head))
        self.statements = {line: statements[index] for line, index in places}

    def _place(self, parts: Sequence[str], start: int, end: int) -> Iterator[tuple[int, int]]:
        taken: dict[str, int] = {}  # Two frames may be alike.
        for index, part in enumerate(parts):
            at = self.text.find(f"\n{part}\n", taken.get(part, start), end)
            if at >= 0:
                taken[part] = at + 1
                line = self._line(at + 1)
                self.marks |= {line, line + part.count("\n") + 1}
                yield line, index

    def _line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1
