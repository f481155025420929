"""Nests environments and maths, and closes what the author left open."""

from texdeck.paper import Problem
from texdeck.reader import limits
from texdeck.reader.nodes import (
    BEGIN,
    COMMAND,
    END,
    ENVIRONMENT,
    ERROR,
    MATH,
    PAR,
    SHIFT,
    Node,
    Nodes,
)
from texdeck.reader.vocabulary import FLOATS, FORMULAS, HEADINGS, LISTS

_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}


def nest(tokens: Nodes, problems: list[Problem]) -> list[Node]:
    outer: list[tuple[Node, list[Node]]] = []
    nodes: list[Node] = []

    def close(tail: str = "") -> list[Node]:
        opener, before = outer.pop()
        kind = ENVIRONMENT if opener.kind is BEGIN else MATH
        before.append(Node(kind, opener.text, opener.source, tuple(nodes), tail))
        return before

    def abandon() -> list[Node]:
        opener, before = outer.pop()
        before += _recover(opener, nodes, problems)
        return before

    second_dollar = None
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind < BEGIN:
            if kind is PAR and outer and outer[-1][0].kind is SHIFT:
                nodes = abandon()
            nodes.append(token)
            continue
        if index == second_dollar:
            continue
        awaited = _CLOSERS.get(outer[-1][0].text) if outer else None
        if token.text == "$" and awaited != "$" and _is_dollar(tokens, index + 1):
            token, second_dollar = token._replace(text="$$"), index + 1
        if kind is SHIFT and (token.text == awaited or {token.text, awaited} == {"$", "\\)"}):
            nodes = close(awaited or "")
        elif kind is BEGIN or (kind is SHIFT and token.text in _CLOSERS):
            if len(outer) == limits.DEEPEST:
                raise limits.too_deep(token.source)
            outer.append((token, nodes))
            nodes = []
        elif kind is END and any(opener[:2] == (BEGIN, token.text) for opener, _ in outer):
            while outer[-1][0].text != token.text:
                nodes = abandon()
            nodes = close()
        else:
            closer = f"\\end{{{token.text}}}" if kind is END else token.text
            problems.append(Problem(token.source, f"this {closer} closes nothing"))
            nodes.append(Node(ERROR, "", token.source))
    while outer:
        nodes = abandon()
    return nodes


def _is_dollar(tokens: Nodes, index: int) -> bool:
    return index < len(tokens) and tokens[index][:2] == (SHIFT, "$")


def _recover(opener: Node, nodes: list[Node], problems: list[Problem]) -> list[Node]:
    error = Node(ERROR, "", opener.source)
    if opener.kind is SHIFT:
        problems.append(Problem(opener.source, f"this {opener.text} is never closed"))
        if opener.text in ("$", "\\("):
            return [error, *nodes]
        return [Node(MATH, opener.text, opener.source, (*nodes, error), _CLOSERS[opener.text])]
    problems.append(Problem(opener.source, f"\\begin{{{opener.text}}} is never ended"))
    end = _likely_end(opener.text.rstrip("*"), nodes)
    return [Node(ENVIRONMENT, opener.text, opener.source, (*nodes[:end], error)), *nodes[end:]]


def _likely_end(name: str, nodes: Nodes) -> int:
    """The first blank line after what the environment must hold, or else the next heading."""
    needed = "caption" if name in FLOATS else "item" if name in LISTS else ""
    end = None
    for index, node in enumerate(nodes):
        if node.kind is COMMAND and node.text in HEADINGS:
            return index if end is None else end
        if node.kind is COMMAND and node.text == needed:
            end = None
        elif node.kind is PAR and end is None:
            end = index
            if name in FORMULAS:
                break
    return len(nodes) if end is None else end
