"""LaTeX as a tree, and a cursor that takes a command's arguments from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from texdeck.paper import Source


class Kind(IntEnum):
    TEXT = auto()  # Characters and spaces within one line. A square bracket stands alone.
    SPACE = auto()  # The end of a line.
    PARAMETER = auto()  # "#1"
    CODE = auto()  # Inline verbatim text. Its tail is the whole command.
    STATEMENT = auto()  # A definition inside a visual. Its tail is the name that it defines.
    ERROR = auto()  # Something is missing here, and a warning has said so.
    ENVIRONMENT = auto()
    MATH = auto()  # Its text is the opening mark, its tail the closing one.
    DISPLAY = auto()  # A displayed formula within its sentence. Its text is the visual's id.
    # From here on, the expander has work to do.
    PAR = auto()  # A blank line.
    VERBATIM = auto()  # A verbatim environment, whole in its tail. Its children are its options.
    DIRECTIVE = auto()  # What follows "% texdeck:". Its children are that text as LaTeX.
    COMMAND = auto()  # Its text has no backslash. Its tail is the space that TeX skips.
    GROUP = auto()  # With a text, it is what follows that command, and has no braces.
    # These last only until environments and maths are nested.
    BEGIN = auto()
    END = auto()
    SHIFT = auto()  # A dollar sign, or one of \( \) \[ \].
    END_OF_FILE = auto()


TEXT, SPACE, PARAMETER, CODE, STATEMENT, ERROR, ENVIRONMENT, MATH, DISPLAY, *_ = Kind
*_, PAR, VERBATIM, DIRECTIVE, COMMAND, GROUP, BEGIN, END, SHIFT, END_OF_FILE = Kind


class Node(NamedTuple):
    kind: Kind
    text: str
    source: Source
    children: tuple["Node", ...] = ()
    tail: str = ""


Nodes = Sequence[Node]

_NEVER_ARGUMENTS = (PAR, BEGIN, END, END_OF_FILE)
_LONGEST_OPTION = 1000  # Nodes. A bracket that is not closed by then is text.
_CLOSERS = {"[": "]", "(": ")", "<": ">"}


class Cursor:
    """Goes through siblings. `log`, once set, collects what is taken as arguments."""

    def __init__(self, nodes: Nodes) -> None:
        self.pending = list(reversed(nodes))
        self.log: list[Node] | None = None

    def __iter__(self) -> Iterator[Node]:
        pending = self.pending
        while pending:
            yield pending.pop()

    def push(self, nodes: Nodes) -> None:
        self.pending.extend(reversed(nodes))

    def peek(self) -> Node | None:
        """The next node that could be an argument."""
        for node in reversed(self.pending):
            if not is_blank(node):
                return None if node.kind in _NEVER_ARGUMENTS else node
        return None

    def sees(self, kind: Kind) -> bool:
        return (node := self.peek()) is not None and node.kind is kind

    def token(self) -> Node | None:
        """Takes one character, command or group."""
        if self.peek() is None:
            return None
        while is_blank(self.pending[-1]):
            self._pop()
        node = self.pending[-1]
        if node.kind is not TEXT:
            return self._pop()
        return self.characters(len(node.text) - len(node.text.lstrip()) + 1, strip=True)

    def characters(self, count: int, strip: bool = False) -> Node:
        """Takes the start of the text that comes next."""
        head, rest = cut(self.pending.pop(), count)
        self.pending += (rest, head) if rest.text else (head,)
        self._pop()
        return cut(head, count - 1)[1] if strip and count > 1 else head

    def skip(self, mark: str) -> bool:
        """Takes this character if it comes next."""
        node = self.peek()
        found = node is not None and node.kind is TEXT and node.text.lstrip().startswith(mark)
        return found and self.token() is not None

    def match(self, pattern: re.Pattern[str]) -> str:
        """Takes what the pattern matches at the start of the next text."""
        if not self.pending or self.pending[-1].kind is not TEXT:
            return ""
        found = pattern.match(self.pending[-1].text)
        return self.characters(found.end()).text if found and found.end() else ""

    def argument(self) -> Nodes:
        node = self.token()
        if node is None:
            return ()
        return node.children if node.kind is GROUP else (node,)

    def optional(self, opener: str = "[") -> Nodes | None:
        node = self.peek()
        if node is None or node.kind is not TEXT or not node.text.lstrip().startswith(opener):
            return None
        closer, depth = _CLOSERS.get(opener, opener), 0
        for count, node in enumerate(reversed(self.pending)):
            if count > _LONGEST_OPTION or node.kind in (PAR, END_OF_FILE):
                break
            if node.kind is TEXT and opener != "[" and closer in node.text:
                self.token()
                return self.until(Node(TEXT, closer, node.source))
            if node.kind is TEXT and node.text in ("[", "]"):
                depth += 1 if node.text == "[" else -1
                if not depth:
                    return trimmed([self._pop() for _ in range(count + 1)])[1:-1]
        return None

    def until(self, mark: Node) -> Nodes | None:
        """Takes what stands before the mark, and the mark; or nothing, if it is not near."""
        for count, node in enumerate(reversed(self.pending)):
            if count > _LONGEST_OPTION or node.kind is END_OF_FILE:
                break
            if mark.kind is TEXT and node.kind is TEXT and mark.text in node.text:
                taken = [self._pop() for _ in range(count)]
                if start := node.text.index(mark.text):
                    taken.append(self.characters(start))
                self.characters(len(mark.text))
                return taken
            if node[:2] == mark[:2] or (node.kind is SPACE and mark.text == " "):
                return [self._pop() for _ in range(count + 1)][:-1]
        return None

    def arguments(self, signature: str) -> list[Nodes]:
        """By letters: m is mandatory; s a star; o in [] and g in {} are optional."""
        taken: list[Nodes] = []
        for letter in signature:
            if letter == "s":
                self.skip("*")
            elif letter == "m" or (letter == "g" and self.sees(GROUP)):
                taken.append(self.argument())
            else:
                taken.append((self.optional() if letter == "o" else None) or ())
        return taken

    def name(self) -> str:
        """An argument that is a key, a path or the like."""
        return spelling(self.argument())

    def _pop(self) -> Node:
        node = self.pending.pop()
        if self.log is not None:
            self.log.append(node)
        return node


def is_blank(node: Node) -> bool:
    return node.kind is SPACE or (node.kind is TEXT and node.text.isspace())


def trimmed(nodes: Nodes) -> Nodes:
    start, end = 0, len(nodes)
    while start < end and (is_blank(nodes[start]) or nodes[start].kind is PAR):
        start += 1
    while start < end and (is_blank(nodes[end - 1]) or nodes[end - 1].kind is PAR):
        end -= 1
    return nodes[start:end]


def cut(node: Node, count: int) -> tuple[Node, Node]:
    """A text node as its first characters and the rest."""
    text, first = node.text, node.source
    second = first
    if is_in_place(node):
        file, line, column, _, end = first
        first = Source(file, line, column, line, column + count)
        second = Source(file, line, column + count, line, end)
    return Node(TEXT, text[:count], first), Node(TEXT, text[count:], second)


def is_in_place(node: Node) -> bool:
    """Text from a macro has the range of the call, rather than a column for each character."""
    return node.source.end_column - node.source.column == len(node.text)


def spanning(first: Source, last: Source) -> Source:
    is_later = last.file == first.file and last[3:] > first[3:]
    return Source(*first[:3], *last[3:]) if is_later else first


def walk(nodes: Nodes) -> Iterator[Node]:
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        if node.children:
            pending += node.children[::-1]


def split(nodes: Nodes, separator: str) -> list[list[Node]]:
    """Cuts at a character, except within braces."""
    pieces: list[list[Node]] = [[]]
    for node in nodes:
        if node.kind is not TEXT or separator not in node.text:
            pieces[-1].append(node)
            continue
        rest = node
        for piece in node.text.split(separator)[:-1]:
            head, rest = cut(rest, len(piece))
            rest = cut(rest, 1)[1]
            pieces[-1] += [head] if piece else []
            pieces.append([])
        pieces[-1] += [rest] if rest.text else []
    return pieces


def key_values(nodes: Nodes) -> dict[str, Nodes]:
    values = {}
    for pair in split(nodes, ","):
        key, *rest = split(pair, "=")
        value = trimmed(rest[0]) if rest else ()
        if len(value) == 1 and value[0].kind is GROUP:
            value = value[0].children
        elif value and value[0].kind is TEXT and value[0].text[0] == " ":
            value = [cut(value[0], 1)[1], *value[1:]]
        values[spelling(key)] = value
    return values


def spelling(nodes: Nodes) -> str:
    """The source on one line."""
    if len(nodes) == 1 and nodes[0].kind is TEXT:
        return " ".join(nodes[0].text.split())
    return " ".join(written(nodes).split())


def names(nodes: Nodes) -> list[str]:
    return [name for piece in spelling(nodes).split(",") if (name := piece.strip())]


def written(nodes: Nodes) -> str:
    """The source as it stands, without comments."""
    return join(map(_write, nodes))


def join(pieces: Iterable[str]) -> str:
    """Keeps a command's name apart from the letters that follow it."""
    joined = [""]
    for piece in filter(None, pieces):
        last = joined[-1]
        if piece[0].isalpha() and last[-1:].isalpha() and _ENDS_IN_COMMAND.search(last[-80:]):
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)


def indented(latex: str) -> str:
    return latex.replace("\n", "\n  ").removesuffix("  ") if "\n" in latex else latex


_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[A-Za-z@]+\Z")


def _write(node: Node) -> str:
    kind, text = node.kind, node.text
    if kind is COMMAND:
        return f"\\{text}{node.tail}"
    if kind is GROUP and text:
        return written(node.children)
    if kind is GROUP:
        return f"{{{indented(written(node.children))}}}"
    if kind is ENVIRONMENT:
        return f"\\begin{{{text}}}{indented(written(node.children))}\\end{{{text}}}"
    if kind is MATH:
        return f"{text}{written(node.children)}{node.tail}"
    if kind in (BEGIN, END):
        return f"\\{kind.name.lower()}{{{text}}}"
    if kind in (CODE, VERBATIM):
        return node.tail
    return "" if kind in (DIRECTIVE, ERROR, END_OF_FILE, DISPLAY) else text
