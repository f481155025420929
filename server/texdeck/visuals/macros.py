"""Follows the macros and loops in a picture, only to estimate its size."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from texdeck.paper import Definition
from texdeck.visuals.lengths import length, split_commas
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, parse, rewrapped, source, walk

_LATEX_DEFINERS = ("\\newcommand", "\\renewcommand", "\\providecommand")
_TEX_DEFINERS = ("\\def", "\\edef", "\\gdef")
_VALUE_DEFINERS = ("\\pgfmathsetmacro", "\\pgfmathtruncatemacro", "\\setlength")
_INTERNALS = re.compile(r"\\(?:[A-Za-z]*@|csname|write|refstepcounter)")
_MOST_CHARACTERS = 60_000  # That one picture may grow by. The rest stays unexpanded.
_DEEPEST = 24
_MOST_TURNS = 6  # Of a loop: its first and last turns give its extent.


class _Macro(NamedTuple):
    body: str
    parameters: int = 0
    default: str | None = None


class Macros:
    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._statements = {d.name: d.latex for d in definitions if d.name.startswith("\\")}
        self._known: dict[str, _Macro] = {}
        self._allowance = 0

    def draws(self, name: str, drawing: Container[str]) -> bool:
        """Whether this is a macro of the paper's that holds one of the `drawing` commands."""
        return any(node.name in drawing for node in walk(parse(self._statements.get(name, ""))))

    def expand(self, nodes: Nodes) -> str:
        self._known, self._allowance = {}, _MOST_CHARACTERS
        return self._expand(nodes, 0)

    def _expand(self, nodes: Nodes, depth: int) -> str:
        if depth > _DEEPEST:
            return source(nodes)
        pieces = []
        cursor = Cursor(nodes)
        for node in cursor:
            if node.children:
                pieces.append(rewrapped(node, self._expand(node.children, depth + 1)))
            elif node.kind is not Kind.COMMAND or self._allowance < 0:
                pieces.append(node.latex)
            elif node.name == "\\foreach":
                pieces.append(self._loop(cursor, depth))
            elif not self._define(node, cursor, depth):
                pieces.append(self._call(node, cursor, depth))
        return "".join(pieces)

    def _define(self, node: Node, cursor: Cursor, depth: int) -> bool:
        if node.name in _LATEX_DEFINERS:
            name, count = (source(part).strip() for part in cursor.arguments("mo"))
            default = source(cursor.optional()) if cursor.sees("[") else None
            parameters = int(count) if count in list("123456789") else 0
            self._known[name] = _Macro(source(cursor.argument()), parameters, default)
        elif node.name in _TEX_DEFINERS:
            name, parameters = source(cursor.argument()), 0
            while cursor.sees("#"):
                parameters += bool(cursor.arguments("mm"))
            self._known[name] = _Macro(source(cursor.argument()), parameters)
        elif node.name in _VALUE_DEFINERS:
            name = source(cursor.argument())
            value = self._expand(cursor.argument(), depth + 1)
            self._known[name] = _Macro(f"({value})" if len(value) < 100 else "?")
        else:
            return False
        return True

    def _call(self, node: Node, cursor: Cursor, depth: int) -> str:
        if node.name not in self._known and node.name in self._statements:
            statement = Cursor(parse(self._statements[node.name]))
            self._define(next(iter(statement), node), statement, depth + 1)
        macro = self._known.get(node.name)
        if macro is None or _INTERNALS.search(macro.body):
            return node.latex
        values = [] if macro.default is None else [source(cursor.optional()) or macro.default]
        values += map(source, cursor.arguments("m" * (macro.parameters - len(values))))
        numbered = {str(number): value for number, value in enumerate(values, 1)}
        body = re.sub(r"#([#\d])", lambda match: numbered.get(match[1], "#"), macro.body)
        self._allowance -= len(body) + 10
        return self._expand(parse(body), depth + 1) if self._allowance >= 0 else ""

    def _loop(self, cursor: Cursor, depth: int) -> str:
        names, counter = [], ""
        while (node := cursor.peek()) and (node.kind is Kind.COMMAND or node.name in ("/", "[")):
            if node.name == "[":
                counter = "".join(re.findall(r"count\s*=\s*(\\\w+)", source(cursor.optional()))[:1])
            elif (name := source(cursor.argument())) != "/":
                names.append(name)
        cursor.arguments("mm")  # The two letters of "in".
        items = list(enumerate(_loop_items(self._expand(cursor.argument(), depth + 1)), 1))
        body = _loop_body(cursor)
        pieces = []
        for number, item in items if len(items) <= _MOST_TURNS else (*items[:2], *items[-2:]):
            self._known |= zip(names, map(_Macro, item.split("/")), strict=False)
            self._known[counter] = _Macro(str(number))
            self._allowance -= len(source(body))
            pieces.append(self._expand(body, depth + 1) if self._allowance >= 0 else "")
        return " ".join(pieces)


def _loop_items(text: str) -> list[str]:
    items = split_commas(text)
    if "..." not in items[1:-1]:
        return items
    first, last = items[0], items[-1]
    start, end = length(first), length(last)
    if start is None or end is None or abs(end - start) < 3:
        return [item for item in items if item != "..."]
    return [first, f"{(start + end) // 2:g}", last]


def _loop_body(cursor: Cursor) -> Nodes:
    if (first := cursor.peek()) and first.kind is Kind.GROUP:
        return cursor.argument()
    body = []
    for node in cursor:
        body.append(node)
        if node.name == ";":
            break
    return body
