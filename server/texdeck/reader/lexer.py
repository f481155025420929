"""Cuts a file into nodes: comments go, verbatim text is set apart, and braces are matched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from texdeck.paper import Problem, Source
from texdeck.reader import limits
from texdeck.reader.nodes import (
    BEGIN,
    CODE,
    COMMAND,
    DIRECTIVE,
    END,
    ERROR,
    GROUP,
    PAR,
    PARAMETER,
    SHIFT,
    SPACE,
    TEXT,
    VERBATIM,
    Node,
    Nodes,
)
from texdeck.reader.vocabulary import IGNORED_RAW, VERBATIM_ENVIRONMENTS


@dataclass(frozen=True)
class Syntax:
    """What a paper may change about how its files are read."""

    encoding: str = "utf-8"
    verbatim: frozenset[str] = VERBATIM_ENVIRONMENTS
    ignored: frozenset[str] = IGNORED_RAW
    code_commands: frozenset[str] = frozenset()
    code_marks: str = ""  # As in |x|, after \MakeShortVerb.

    def changed(self, changes: Sequence[tuple[str, str]]) -> "Syntax":
        """Each change is the name of a field, and a value to add to it."""

        def added(field: str) -> list[str]:
            return [value for name, value in changes if name == field]

        return Syntax(
            [self.encoding, *added("encoding")][-1],
            self.verbatim.union(added("verbatim")),
            self.ignored.union(added("ignored")),
            self.code_commands.union(added("code_commands")),
            self.code_marks + "".join(added("code_marks")),
        )


class Lexed(NamedTuple):
    nodes: Nodes
    problems: list[Problem]


_TOKEN = r"""
    (?P<text>[^\\{}$%%\[\]\#%(marks)s]+|[][])
  | (?P<brace>[{}])
  | \\(?P<edge>begin|end)\s*\{\s*(?P<environment>[^\\{}\#%%]*?)\s*\}
  | \\(?: (?:verb|spverb|Verb|lstinline%(commands)s)(?![A-Za-z])\*?(?:\[[^]]{0,200}\])?
        | mintinline(?:\[[^]]{0,200}\])?\{[^{}]{0,40}\} | url(?=[|+!]) )
    (?: \{(?P<braced>(?!\#\d)(?:[^{}]|\{[^{}]{0,200}\}){0,1000}+)\}
      | (?P<fence>[^\s{}\[\\A-Za-z])(?P<fenced>.{0,1000}?)(?P=fence) )
  | \\(?P<word>[A-Za-z@]{2,}|[A-Za-z])(?P<gap>\s*)
  | (?P<shift>\$|\\[][()])
  | \\(?P<symbol>.?)
  | (?P<parameter>\#+\d?)
  | (?P<comment>%%)
  | (?P<mark>.)(?:(?P<marked>.{1,200}?)(?P=mark))?
"""
LISTING_OPTIONS = re.compile(
    r"(\\begin\s*\{[^{}]*\})[ \t]*\[((?:[^]{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+)\]"
)
_CONTROLS = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_ADDRESS = re.compile(r"\{[^{}]{0,2000}\}")
_TAKES_ADDRESS = frozenset(("url", "href", "nolinkurl", "doi", "path"))
_DIRECTIVE = re.compile(r"%+\s*texdeck\s*:\s*(.*?)\s*$", re.IGNORECASE)


class Lexer:
    """Reads one file, again and again. A line that has not changed is not cut anew."""

    def __init__(self, file: str, syntax: Syntax) -> None:
        self._file = file
        self._raw = syntax.verbatim | syntax.ignored
        self._ignored = syntax.ignored
        commands = "".join(f"|{re.escape(name)}" for name in sorted(syntax.code_commands))
        pattern = _TOKEN % {"marks": re.escape(syntax.code_marks), "commands": commands}
        self._token = re.compile(pattern, re.VERBOSE)
        self._lines: dict[tuple[int, str], list[Node]] = {}
        self._unended: set[str] = set()
        self._text = ""
        self._lexed = Lexed((), [])

    def read(self, text: str) -> Lexed:
        if text != self._text:
            problems: list[Problem] = []
            tokens = self._tokens(text.split("\n"), problems)
            self._text, self._lexed = text, Lexed(_match_braces(tokens, problems), problems)
        return self._lexed

    def _tokens(self, lines: list[str], problems: list[Problem]) -> list[Node]:
        known, self._lines = self._lines, {}
        tokens: list[Node] = []
        numbered = enumerate(lines, 1)
        self._unended.clear()
        for key in numbered:
            cut = self._lines[key] = known.get(key) or self._cut(*key, 0)
            tokens += cut
            while cut and cut[-1].kind is VERBATIM:
                cut = self._verbatim(tokens, lines, numbered, problems)
                tokens += cut
        return tokens

    def _verbatim(
        self,
        tokens: list[Node],
        lines: list[str],
        numbered: Iterator[tuple[int, str]],
        problems: list[Problem],
    ) -> list[Node]:
        """Completes the environment that the last token opens. Gives the rest of its last line."""
        opener = tokens.pop()
        closer = f"\\end{{{opener.text}}}"
        file, first, column, _, _ = opener.source
        for number in range(first, 0 if opener.text in self._unended else len(lines) + 1):
            end = lines[number - 1].find(closer, column if number == first else 0)
            if end >= 0:
                break
        else:
            problems.append(Problem(opener.source, f"\\begin{{{opener.text}}} is never ended"))
            self._unended.add(opener.text)
            for _, line in numbered:
                if not line.strip():
                    break
            return [Node(ERROR, "", opener.source), Node(PAR, "\n", opener.source)]
        end += len(closer)
        taken = [lines[first - 1], *(next(numbered)[1] for _ in range(first, number))]
        taken[-1] = taken[-1][:end]
        if opener.text not in self._ignored:
            latex = "\n".join(line.rstrip() for line in taken)[column:].expandtabs(4)
            source = Source(file, first, column, number, end)
            tokens.append(Node(VERBATIM, opener.text, source, (), latex))
        return self._cut(number, lines[number - 1], end)

    def _cut(self, number: int, line: str, position: int) -> list[Node]:
        file = self._file
        line = _CONTROLS.sub(" ", line).rstrip(" ")
        if not position:
            if not line:
                return [Node(PAR, "\n", Source(file, number, 0, number, 0))]
            position = len(line) - len(line.lstrip(" "))
        tokens: list[Node] = []
        opened: list[int] = []
        address_end = 0
        for match in self._token.finditer(line, position):
            role = match.lastgroup
            start, end = match.span()
            source = Source(file, number, start, number, end)
            if role == "text" or (start < address_end and role in ("comment", "shift")):
                tokens.append(Node(TEXT, match[0], source))
            elif role == "brace":
                _add_brace(Node(GROUP, match[0], source), tokens, opened)
            elif role == "gap":
                name, gap = match["word"], match["gap"]
                if gap:
                    source = Source(file, number, start, number, end - len(gap))
                tokens.append(Node(COMMAND, name, source, (), gap and " "))
                if name in _TAKES_ADDRESS and (address := _ADDRESS.match(line, end)):
                    address_end = address.end()
            elif role == "shift":
                tokens.append(Node(SHIFT, match[0], source))
            elif role == "symbol":
                tokens.append(Node(COMMAND, match["symbol"] or " ", source))
            elif role == "environment":
                name, begins = match["environment"], match["edge"] == "begin"
                if begins and name in self._raw:
                    return [*tokens, Node(VERBATIM, name, source)]
                tokens.append(Node(BEGIN if begins else END, name, source))
            elif role == "comment":
                return _end_at_comment(tokens, line, source)
            elif role in ("parameter", "mark"):
                tokens.append(Node(TEXT if role == "mark" else PARAMETER, match[0], source))
            else:
                tokens.append(Node(CODE, match[role or 0], source, (), match[0]))
        return _end_line(tokens, Source(file, number, len(line), number, len(line)))


def parse(latex: str, source: Source) -> Nodes:
    """A piece of LaTeX that is not a file of its own. All of it gets the same source."""
    return _placed(Lexer(source.file, Syntax()).read(f"{latex}%").nodes, source)


def _placed(nodes: Nodes, source: Source) -> tuple[Node, ...]:
    return tuple(Node(n.kind, n.text, source, _placed(n.children, source), n.tail) for n in nodes)


def _add_brace(brace: Node, tokens: list[Node], opened: list[int]) -> None:
    """A group that ends on its own line is made here, once. `_match_braces` makes the others."""
    if brace.text == "}" and opened:
        start = opened.pop()
        tokens[start:] = [Node(GROUP, "", tokens[start].source, tuple(tokens[start + 1 :]))]
        return
    if len(opened) == limits.DEEPEST:
        raise limits.too_deep(brace.source)
    opened += [len(tokens)] if brace.text == "{" else []
    tokens.append(brace)


def _end_line(tokens: list[Node], source: Source) -> list[Node]:
    if tokens and tokens[-1].kind is COMMAND and tokens[-1].text[-1].isalpha():
        tokens[-1] = tokens[-1]._replace(tail="\n")
    else:
        tokens.append(Node(SPACE, "\n", source))
    return tokens


def _end_at_comment(tokens: list[Node], line: str, source: Source) -> list[Node]:
    if tokens and (line[source.column - 1] == " " or tokens[-1][:2] == (COMMAND, "\\")):
        _end_line(tokens, source)
    if directive := _DIRECTIVE.match(line, source.column):
        place = source._replace(column=directive.start(1), end_column=directive.end(1))
        # At the end of a line, it is about what that line begins.
        tokens.insert(0, Node(DIRECTIVE, directive[1], place))
    return tokens


def _match_braces(tokens: list[Node], problems: list[Problem]) -> Nodes:
    outer: list[tuple[Source, list[Node]]] = []
    nodes: list[Node] = []
    for token in tokens:
        if token.kind is not GROUP or not token.text:
            nodes.append(token)
        elif token.text == "{":
            if len(outer) == limits.DEEPEST:
                raise limits.too_deep(token.source)
            outer.append((token.source, nodes))
            nodes = []
        elif outer:
            children = tuple(nodes)
            source, nodes = outer.pop()
            nodes.append(Node(GROUP, "", source, children))
        else:
            problems.append(Problem(token.source, "this } closes nothing"))
    while outer:
        source, before = outer.pop()
        problems.append(Problem(source, "this { is never closed"))
        end = _likely_end(nodes)
        group = Node(GROUP, "", source, (*nodes[:end], Node(ERROR, "", source)))
        nodes = [*before, group, *nodes[end:]]
    return nodes


def _likely_end(nodes: Nodes) -> int:
    """Where the author meant to close a brace: before the paragraph or environment ends."""
    depth = 0
    for index, node in enumerate(nodes):
        depth += (node.kind is BEGIN) - (node.kind is END)
        stops = node.kind is PAR or (node.kind is COMMAND and node.text in _STOPS)
        if depth < 0 or (stops and not depth) or node[:2] == (BEGIN, "document"):
            return index
    return len(nodes)


_STOPS = frozenset(("fi", "item", "section", "subsection", "chapter", "usepackage", "newcommand"))
