"""A visual's LaTeX as a tree that keeps every character, to measure it and to cut it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

DEEPEST = 60
RAW_ENVIRONMENTS = ("verbatim", "Verbatim", "BVerbatim", "lstlisting", "minted")


class UnmeasurableError(Exception):
    """The source is nested or expands past any real use, so no frame can show it."""


class Kind(Enum):
    TEXT = auto()  # A run of letters and digits, or one other character.
    SPACE = auto()
    COMMAND = auto()
    GROUP = auto()
    MATH = auto()
    ENVIRONMENT = auto()  # A display between \[ \] or $$ $$ is named displaymath.
    RAW = auto()  # Verbatim text, with its delimiters.


class Node(NamedTuple):
    kind: Kind
    name: str  # The text itself, a command with its backslash, or an environment. No star.
    latex: str
    children: tuple["Node", ...] = ()


Nodes = Sequence[Node]

_TOKEN = re.compile(
    r"(?P<text>[^\W_]+)|(?P<space>\s+)|(?P<comment>%[^\n]*\n?[ \t]*)"
    rf"|(?P<raw>\\begin\s*\{{(?P<verbatim>(?:{'|'.join(RAW_ENVIRONMENTS)})\*?)\}}"
    r".*?(?:\\end\s*\{(?P=verbatim)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])[^\n]*?(?P=fence))"
    r"|(?P<begin>\\begin\s*\{(?P<environment>[^{}]*)\}|\\\[|\\\(|\{)"
    r"|(?P<end>\\end\s*\{[^{}]*\}|\\\]|\\\)|\})"
    r"|(?P<command>\\(?:[A-Za-z@]+|\\)\*?|\\.)|(?P<other>.)",
    re.DOTALL,
)
_OPENED = {
    "{": (Kind.GROUP, ""),
    "$": (Kind.MATH, ""),
    "\\(": (Kind.MATH, ""),
    "$$": (Kind.ENVIRONMENT, "displaymath"),
    "\\[": (Kind.ENVIRONMENT, "displaymath"),
}


def parse(latex: str) -> list[Node]:
    """Whatever is left open at the end is closed there; a stray closer is dropped."""
    open_nodes: list[tuple[str, str, int, list[Node]]] = []
    nodes: list[Node] = []
    position = 0

    def close() -> list[Node]:
        opener, environment, start, outer = open_nodes.pop()
        kind, name = _OPENED.get(opener, (Kind.ENVIRONMENT, environment.rstrip("*")))
        outer.append(Node(kind, name, latex[start:position], tuple(nodes)))
        return outer

    while match := _TOKEN.match(latex, position):
        role, token, position = match.lastgroup, match[0], match.end()
        if token == "$":
            innermost = open_nodes[-1][0] if open_nodes else ""
            if innermost != "$" and latex.startswith("$", position):
                token, position = "$$", position + 1
            role = "end" if innermost == token else "begin"
        if role == "begin":
            if len(open_nodes) == DEEPEST:
                raise UnmeasurableError
            open_nodes.append((token, match["environment"] or "", match.start(), nodes))
            nodes = []
        elif role == "end":
            nodes = close() if open_nodes else nodes
        elif role == "command":
            nodes.append(Node(Kind.COMMAND, token[:2] + token[2:].rstrip("*"), token))
        elif role == "space":
            nodes.append(Node(Kind.SPACE, " ", token))
        elif role == "raw":
            nodes.append(Node(Kind.RAW, (match["verbatim"] or "verb").rstrip("*"), token))
        elif role != "comment":
            nodes.append(Node(Kind.TEXT, token, token))
        elif nodes and nodes[-1].kind is Kind.COMMAND:
            nodes.append(Node(Kind.SPACE, " ", " "))  # The comment ended the command's name.
    while open_nodes:
        nodes = close()
    return nodes


def source(nodes: Iterable[Node]) -> str:
    return "".join(node.latex for node in nodes)


def walk(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from walk(node.children)


def trimmed(nodes: Nodes) -> list[Node]:
    solid = [index for index, node in enumerate(nodes) if node.kind is not Kind.SPACE]
    return list(nodes[solid[0] : solid[-1] + 1]) if solid else []


def split(nodes: Nodes, *separators: str) -> list[list[Node]]:
    pieces: list[list[Node]] = [[]]
    for node in nodes:
        if node.name in separators:
            pieces.append([])
        else:
            pieces[-1].append(node)
    return pieces


def one_line(nodes: Nodes) -> str:
    """The source, whatever its line breaks were. A closing control space stays whole."""
    text = " ".join(source(nodes).split())
    return f"{text} " if text.endswith("\\") and not text.endswith("\\\\") else text


def ends_paragraph(node: Node) -> bool:
    return node.name == "\\par" or (node.kind is Kind.SPACE and node.latex.count("\n") > 1)


def without(nodes: Nodes, signatures: dict[str, str]) -> str:
    """The source with these commands and their arguments left out, at any depth."""
    pieces: list[str] = []
    cursor = Cursor(nodes)
    for node in cursor:
        if node.name in signatures and node.kind is Kind.COMMAND:
            cursor.arguments(signatures[node.name])
            if pieces and pieces[-1][-1:].isalpha() and pieces[-1][0] == "\\":
                pieces.append(" ")
        elif node.children:
            pieces.append(rewrapped(node, without(node.children, signatures)))
        else:
            pieces.append(node.latex)
    return "".join(pieces)


def rewrapped(node: Node, content: str) -> str:
    """A group, formula or environment with other content between its delimiters."""
    latex = node.latex
    if latex.startswith("\\begin"):
        return latex[: latex.index("}") + 1] + content + latex[latex.rfind("\\end") :]
    width = 2 if latex[0] == "\\" or node.kind is Kind.ENVIRONMENT else 1
    return latex[:width] + content + latex[-width:]


class Cursor:
    """Goes through siblings, and takes a command's arguments as TeX would."""

    def __init__(self, nodes: Nodes) -> None:
        self._pending = list(reversed(nodes))

    def __iter__(self) -> Iterator[Node]:
        while self._pending:
            yield self._pending.pop()

    def peek(self) -> Node | None:
        """The next node that is not a space."""
        return next((n for n in reversed(self._pending) if n.kind is not Kind.SPACE), None)

    def sees(self, name: str) -> bool:
        return (node := self.peek()) is not None and node.name == name

    def push(self, nodes: Nodes) -> None:
        self._pending.extend(reversed(nodes))

    def argument(self) -> Nodes:
        node = next((node for node in self if node.kind is not Kind.SPACE), None)
        if node is None:
            return ()
        if node.kind is Kind.TEXT and len(node.name) > 1:
            self._pending.append(Node(Kind.TEXT, node.name[1:], node.name[1:]))
            return (Node(Kind.TEXT, node.name[0], node.name[0]),)
        return node.children if node.kind is Kind.GROUP else (node,)

    def optional(self, brackets: str = "[]") -> Nodes:
        """What stands between the brackets, if they come next."""
        if not self.sees(brackets[0]):
            return ()
        self.argument()
        content, depth = [], 1
        for node in self:
            depth += (node.name == brackets[0]) - (node.name == brackets[1])
            if not depth:
                break
            content.append(node)
        return content

    def arguments(self, signature: str) -> list[Nodes]:
        """By a signature: m is a mandatory argument, o one in [], p one in ()."""
        return [
            self.argument() if letter == "m" else self.optional("[]" if letter == "o" else "()")
            for letter in signature
        ]

    def taken(self, signature: str) -> str:
        """The source of the arguments, with their braces and brackets."""
        pieces = []
        for letter in signature:
            if letter == "m":
                pieces.append(f"{{{source(self.argument())}}}")
            elif self.sees((brackets := "[]" if letter == "o" else "()")[0]):
                pieces.append(source(self.optional(brackets)).join(brackets))
        return "".join(pieces)

    def groups(self) -> list[Node]:
        """The braced groups that follow at once: the arguments of an unknown command."""
        taken = []
        while self._pending and self._pending[-1].kind is Kind.GROUP:
            taken.append(self._pending.pop())
        return taken

    def row_gap(self) -> Nodes:
        r"""The [2pt] of \\[2pt]. After a space, a bracket starts the next row."""
        return self.optional() if self._pending and self._pending[-1].name == "[" else ()
