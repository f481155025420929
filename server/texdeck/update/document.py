"""Cuts a deck into its preamble, frames, markers and ledger, and joins them without loss."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from texdeck.errors import TexdeckError
from texdeck.update.codes import VERBATIM
from texdeck.update.ledger import is_ledger_line

_MARK = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARKER = re.compile(r"\s*%\s*texdeck\s+frame\s+(\w+)\s*")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?!\S)", re.MULTILINE)
_CLINGS = re.compile(r"\s*(\}|\\(endgroup|egroup|fi|note)\b)")
_TOKEN = re.compile(
    r"""%[^\r\n]*
    | \\(?: (?:verb\*?|lstinline)(?P<fence>[^\sA-Za-z{\[])[^\r\n]{0,200}?(?P=fence)
      | begin\{(?P<raw>[vV]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=raw)\}|\Z)
      | (?P<edge>begin|end)\s*\{(?P<environment>frame|document)\}
      | (?P<command>appendix|frame|fi|else|if\ ?0|if(?!f\b)[A-Za-z]*+(?!\{))(?![A-Za-z])
      | [%\\] )""",
    re.VERBOSE | re.DOTALL,
)


class Role(Enum):
    TEXT = auto()
    MARKER = auto()
    FRAME = auto()
    SHORT_FRAME = auto()  # The first line of a \frame{...}, which is always the author's.
    APPENDIX = auto()


@dataclass(eq=False)
class Piece:
    """A whole frame, or one other line, with its line end."""

    role: Role
    text: str
    line: int = 0  # Where it stood in the file that was read.

    @property
    def is_blank(self) -> bool:
        return self.text.isspace()

    @property
    def frame_id(self) -> str:
        found = _MARKER.fullmatch(self.text)
        return found[1] if found else ""


class Document:
    def __init__(self, text: str, name: str) -> None:
        _refuse_conflicts(text, name)
        self._mark = _MARK if text.startswith(_MARK) else ""
        lines = split_lines(text.removeprefix(_MARK))
        self.newline = "\r\n" if 2 * text.count("\r\n") > len(lines) else "\n"
        first, last, spans = _find_structure(lines, name)
        self.preamble = "".join(lines[:first])
        self._opening = lines[first]
        self.body = list(_pieces(lines, first + 1, last, spans))
        tail = lines[last:]
        ours = list(map(is_ledger_line, tail))
        start = ours.index(True) if any(ours) else len(tail)
        self._closing = "".join(tail[:start])
        self._rest = "".join(tail[at] for at in range(start, len(tail)) if not ours[at])

    def write(self, preamble: str, ledger: str) -> str:
        body = "".join(piece.text for piece in self.body)
        ended = self._closing.endswith(("\n", "\r"))
        ledger = self.native(ledger if ended else f"\n{ledger}")
        return self._mark + preamble + self._opening + body + self._closing + ledger + self._rest

    def native(self, text: str) -> str:
        """Our text with the file's own line ends."""
        return text.replace("\n", self.newline)

    def frames(self) -> list[Piece]:
        return [piece for piece in self.body if piece.role is Role.FRAME]

    def main_frames(self) -> list[Piece]:
        main = self.body[: self._appendix()]
        return [piece for piece in main if piece.role in (Role.FRAME, Role.SHORT_FRAME)]

    def place_after(self, frame: Piece) -> int:
        """Past the lines that cling to the frame: its note, or the brace that closes its group."""
        index, depth = self.body.index(frame) + 1, 0
        while index < len(self.body) and self.body[index].role is Role.TEXT:
            line = self.body[index].text
            if not depth and not _CLINGS.match(line):
                break
            index, depth = index + 1, max(0, depth + brace_balance(line))
        return index

    def place_before(self, frame: Piece) -> int:
        """Before the frame's marker and the other lines that lead into it."""
        index = self.body.index(frame)
        frames = [piece for piece in self.body[:index] if piece.role is Role.FRAME]
        least = self.place_after(frames[-1]) if frames else 0
        while index > least and not self.body[index - 1].is_blank:
            index -= 1
        return max(least, self._before_blanks(index))

    def end_of_main(self) -> int:
        return self._before_blanks(self._appendix())

    def start_of_appendix(self) -> int:
        """Adds the \\appendix line if there is none."""
        if self._appendix() == len(self.body):
            end = self.end_of_main()
            self.body[end:end] = [self._blank(), Piece(Role.APPENDIX, self.native("\\appendix\n"))]
        return self._appendix() + 1

    def insert(self, index: int, frame_id: str) -> tuple[Piece, Piece]:
        """Makes room for a frame. Returns its marker and its empty piece."""
        marker = Piece(Role.MARKER, self.native(f"% texdeck frame {frame_id}\n"))
        frame = Piece(Role.FRAME, "")
        self.body[index:index] = [self._blank(), marker, frame]
        return marker, frame

    def attach(self, marker: Piece, frame: Piece) -> None:
        self.body.remove(marker)
        self.body.insert(self.body.index(frame), marker)

    def remove(self, marker: Piece, frame: Piece) -> None:
        self.body.remove(marker)
        index = self.body.index(frame)
        start = index - 1 if index and self.body[index - 1].is_blank else index
        del self.body[start : index + 1]
        appendix = self._appendix()
        left = "".join(piece.text for piece in self.body[appendix:]).strip()
        if appendix < start and left == "\\appendix":
            del self.body[self._before_blanks(appendix) : appendix + 1]

    def _appendix(self) -> int:
        roles = [piece.role for piece in self.body]
        return roles.index(Role.APPENDIX) if Role.APPENDIX in roles else len(roles)

    def _before_blanks(self, index: int) -> int:
        while index and self.body[index - 1].is_blank:
            index -= 1
        return index

    def _blank(self) -> Piece:
        return Piece(Role.TEXT, self.newline)


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike str.splitlines, it counts lines as editors and TeX do."""
    return _LINE.findall(text)


def brace_balance(line: str) -> int:
    marks = re.findall(r"\\.|%.*|[{}]", line)
    return marks.count("{") - marks.count("}")


def has_markers(text: str) -> bool:
    return any(_MARKER.fullmatch(line) for line in split_lines(text))


def _refuse_conflicts(text: str, name: str) -> None:
    # A paper about git may show such lines in a listing.
    outside = VERBATIM.sub(lambda listing: "\n" * listing[0].count("\n"), text)
    if found := _CONFLICT.search(outside):
        line = outside.count("\n", 0, found.start()) + 1
        raise TexdeckError(
            f"{name}:{line}: the deck has git conflict markers. Resolve the conflict first."
        )


_Spans = dict[int, tuple[Role, int]]  # By first line: what stands there, and its last line.


def _find_structure(lines: list[str], name: str) -> tuple[int, int, _Spans]:
    """The lines of \\begin{document} and \\end{document}, and what stands between them."""
    tokens = _live_tokens(lines)
    first = next((line for line, token in tokens if token == "begin document"), None)
    spans: _Spans = {}
    opened: int | None = None
    for line, token in tokens:
        if opened is not None and token in ("begin frame", "end document"):
            break
        if token == "end document" and first is not None and line > first:
            return first, line, spans
        if token == "begin frame":
            opened = line
        elif token == "end frame" and opened is not None:
            spans[opened], opened = (Role.FRAME, line), None
        elif opened is None and (role := _role_of(token, lines[line])):
            spans.setdefault(line, (role, line))
    if opened is not None:
        raise TexdeckError(f"{name}:{opened + 1}: this frame has no \\end{{frame}}. Add it first.")
    missing = "begin" if first is None else "end"
    raise TexdeckError(
        f"{name}:{len(lines)}: the deck has no \\{missing}{{document}} on a line of its own. "
        "Restore it, or start afresh with --force."
    )


def _role_of(token: str, line: str) -> Role | None:
    if token == "comment":
        return Role.MARKER if _MARKER.fullmatch(line) else None
    return {"appendix": Role.APPENDIX, "frame": Role.SHORT_FRAME}.get(token)


def _live_tokens(lines: list[str]) -> Iterator[tuple[int, str]]:
    """What gives the deck its structure, except in verbatim text and after \\iffalse."""
    ends = list(accumulate(map(len, lines)))
    hidden = 0
    in_body = False  # A preamble may name \iffalse without hiding anything, as in a \let.
    for found in _TOKEN.finditer("".join(lines)):
        token = found["command"] or ("comment" if found[0].startswith("%") else "")
        in_body |= found["environment"] == "document"
        if (in_body and token in ("iffalse", "if0", "if 0")) or (hidden and token[:2] == "if"):
            hidden += 1
        elif (hidden and token == "fi") or (hidden == 1 and token == "else"):
            hidden -= 1
        elif not hidden:
            token = f"{found['edge']} {found['environment']}" if found["edge"] else token
            yield bisect_right(ends, found.start()), token


def _pieces(lines: list[str], start: int, stop: int, spans: _Spans) -> Iterator[Piece]:
    while start < stop:
        role, last = spans.get(start, (Role.TEXT, start))
        # A frame that begins on the line where another ends makes one piece with it.
        while last in spans and spans[last][1] > last:
            last = spans[last][1]
        yield Piece(role, "".join(lines[start : min(last + 1, stop)]), start + 1)
        start = last + 1
