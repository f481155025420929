"""The author's macros: how they are declared, how they take arguments, and what they become."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from texdeck.paper import Source
from texdeck.reader.nodes import (
    COMMAND,
    GROUP,
    PARAMETER,
    TEXT,
    Cursor,
    Node,
    Nodes,
    is_blank,
    spelling,
    trimmed,
    walk,
)

NO_VALUE = "-NoValue-"
_DEFINERS = ("def", "gdef", "edef", "xdef", "let")


class Parameter(NamedTuple):
    """Its kind is one of xparse's letters, `u` for "up to the mark", or `l` for the mark alone."""

    kind: str = "m"
    mark: Node | None = None
    default: Nodes | None = None


@dataclass(frozen=True, eq=False)
class Macro:
    body: Nodes
    parameters: tuple[Parameter, ...] = ()
    ending: Nodes = ()  # What an environment's \end does.
    alias: bool = False  # Made by \let from a command that is not the author's.
    opaque: bool = False

    @cached_property
    def commands(self) -> frozenset[str]:
        """Those that it uses and does not define itself."""
        used: set[str] = set()
        defined: set[str] = set()
        previous = ""
        for node in walk((*self.body, *self.ending)):
            if node.kind is COMMAND:
                (defined if previous in _DEFINERS else used).add(node.text)
            previous = node.text
        return frozenset(used - defined)

    def take_arguments(self, cursor: Cursor, source: Source) -> list[Nodes]:
        taken = (_take(parameter, cursor, source) for parameter in self.parameters)
        return [argument for argument in taken if argument is not None]


def substitute(body: Nodes, arguments: list[Nodes], source: Source) -> list[Node]:
    """The body, placed at the call. The arguments keep their own places."""
    nodes: list[Node] = []
    for kind, text, _, children, tail in body:
        if kind is not PARAMETER:
            inner = children and tuple(substitute(children, arguments, source))
            nodes.append(Node(kind, text, source, inner, tail))
        elif len(text) == 2 and text[1].isdecimal() and 0 < int(text[1]) <= len(arguments):
            nodes += arguments[int(text[1]) - 1]
        else:
            nodes.append(Node(kind, text[text.count("#") // 2 :], source))
    return nodes


def latex_parameters(cursor: Cursor) -> tuple[Parameter, ...]:
    """As in \\newcommand: [2][default]."""
    count = spelling(cursor.optional() or ())
    default = cursor.optional()
    parameters = [Parameter()] * (int(count) if len(count) == 1 and count.isdecimal() else 0)
    if default is not None and parameters:
        parameters[0] = Parameter("o", default=default)
    return tuple(parameters)


def tex_parameters(cursor: Cursor) -> tuple[Parameter, ...]:
    """As in \\def: #1#2, or (#1,#2)."""
    parameters: list[Parameter] = []
    for _ in range(40):
        node = None if cursor.sees(GROUP) else cursor.token()
        if node is None:
            break
        if node.kind is PARAMETER:
            parameters += [Parameter()] if node.text != "#" else []
        elif parameters and parameters[-1].kind == "m":
            parameters[-1] = Parameter("u", node)
        else:
            parameters.append(Parameter("l", node))
    return tuple(parameters)


def xparse_parameters(specification: Nodes) -> tuple[Parameter, ...] | None:
    """None if one of them is of a kind that the reader cannot take."""
    parameters = []
    cursor = Cursor([node for node in specification if not is_blank(node)])
    while node := cursor.token():
        letter = node.text
        if letter in ("m", "o", "s", "g", "b", "v"):
            parameters.append(Parameter("m" if letter == "v" else letter))
        elif letter in ("O", "G"):
            parameters.append(Parameter(letter.lower(), default=cursor.argument()))
        elif letter == "t":
            parameters.append(Parameter("s", cursor.token()))
        elif letter in ("d", "D", "r", "R"):
            opener, _ = cursor.token(), cursor.token()
            default = cursor.argument() if letter.isupper() else None
            parameters.append(Parameter("o", opener, default))
        elif letter not in ("+", "!"):
            return None
    return tuple(parameters)


def _take(parameter: Parameter, cursor: Cursor, source: Source) -> Nodes | None:
    kind, mark, default = parameter
    if kind == "m":
        return cursor.argument()
    if kind == "s":
        found = cursor.skip(mark.text if mark else "*")
        return (Node(COMMAND, "BooleanTrue" if found else "BooleanFalse", source),)
    if kind == "u" and mark:
        taken = trimmed(cursor.until(mark) or ())
        return taken[0].children if len(taken) == 1 and taken[0].kind is GROUP else taken
    if kind == "l" and mark:
        following = cursor.peek()
        if following and following.text.lstrip().startswith(mark.text):
            cursor.token()
        return None
    if kind == "b":
        return ()
    if kind == "g":
        given = cursor.argument() if cursor.sees(GROUP) else None
    else:
        given = cursor.optional(mark.text if mark else "[")
    if given is not None:
        return given
    return (Node(TEXT, NO_VALUE, source),) if default is None else substitute(default, [], source)
