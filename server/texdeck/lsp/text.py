"""Text as the protocol counts it: lines end at CR or LF, and columns are in the client's units."""

import difflib
import io

from lsprotocol import types
from pygls.workspace import PositionCodec

from texdeck.paper import Source


class Text:
    def __init__(self, content: str, codec: PositionCodec) -> None:
        self.content = content
        self.lines = _split_lines(content)
        self._codec = codec

    @property
    def newline(self) -> str:
        return "\r\n" if self.lines[0].endswith("\r\n") else "\n"

    def line(self, index: int) -> str:
        """A line without its ending, counting from 0. Empty past the end."""
        return self.lines[index].rstrip("\r\n") if index < len(self.lines) else ""

    def position(self, index: int, column: int) -> types.Position:
        return types.Position(index, self._codec.client_num_units(self.line(index)[:column]))

    def column(self, position: types.Position) -> int:
        """The code points before a position. One past the line's end means that end."""
        line = self.line(position.line)
        character = min(position.character, self._codec.client_num_units(line))
        return self._codec.position_from_client_units(
            [line], types.Position(0, character)
        ).character

    def range_of(self, source: Source) -> types.Range:
        """A source without an end reaches to the end of its line."""
        first = max(source.line - 1, 0)
        end = (source.end_line - 1, source.end_column)
        if end <= (first, source.column):
            end = (first, len(self.line(first)))
        return types.Range(self.position(first, source.column), self.position(*end))

    def replaced(self, span: types.Range, replacement: str) -> str:
        start, end = self._offset(span.start), self._offset(span.end)
        return self.content[:start] + replacement + self.content[end:]

    def edits_to(self, content: str) -> list[types.TextEdit]:
        """Touches only the lines that differ, so the cursor, marks and folds stay put."""
        lines = _split_lines(content)
        changes = difflib.SequenceMatcher(None, self.lines, lines).get_opcodes()
        return [
            types.TextEdit(
                types.Range(self._line_start(start), self._line_start(end)),
                "".join(lines[new_start:new_end]),
            )
            for change, start, end, new_start, new_end in changes
            if change != "equal"
        ]

    def _offset(self, position: types.Position) -> int:
        return sum(map(len, self.lines[: position.line])) + self.column(position)

    def _line_start(self, index: int) -> types.Position:
        if index < len(self.lines):
            return types.Position(index, 0)
        return self.position(len(self.lines) - 1, len(self.lines[-1]))


def _split_lines(content: str) -> list[str]:
    """The last line has no ending. `str.splitlines` would also split at a form feed."""
    lines = io.StringIO(content, newline="").readlines()
    return lines if lines and lines[-1][-1] not in "\r\n" else [*lines, ""]
