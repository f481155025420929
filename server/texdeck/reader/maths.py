"""Maths and quantities as plain Unicode with no spaces, for models and for search."""

import re
import unicodedata

from texdeck.reader.nodes import (
    CODE,
    COMMAND,
    ENVIRONMENT,
    TEXT,
    Cursor,
    Node,
    Nodes,
    spelling,
    walk,
)
from texdeck.reader.symbols import (
    FRACTIONS,
    MATH_ACCENTS,
    MATH_CHARACTERS,
    MATH_FONTS,
    MATH_SILENT,
    QUANTITIES,
    TEXT_SYMBOLS,
    UNITS,
)
from texdeck.reader.vocabulary import (
    CITATIONS,
    DROPPED,
    LAYOUT,
    PICTURES,
    REFERENCES,
    SPACES,
    STYLE_SWITCHES,
    STYLES,
)

_SILENT = frozenset().union(MATH_FONTS, MATH_SILENT, SPACES, STYLES, STYLE_SWITCHES)
_SKIPPED = {
    **{name: DROPPED[name] for name in ("footnote", "phantom", "vphantom", "hphantom", "rule")},
    **LAYOUT,
    **dict.fromkeys(CITATIONS, ""),
    **dict.fromkeys((*REFERENCES, "label", "tag", "hspace", "mspace", "TextOrMath"), "sm"),
    **dict.fromkeys(("mathchoice",), "mmm"),
    "operatorname": "s",
}
_FENCES = {"abs": "||", "norm": "‖‖", "ket": "|⟩", "bra": "⟨|", "braket": "⟨⟩", "pmod": "()"}
_FENCES |= {"floor": "⌊⌋", "ceil": "⌈⌉"}
_SIMPLE = re.compile(r"[-+−]?[\w.′*∘†⊤]*$")
_INVISIBLE = str.maketrans("", "", " ~&\u00a0")
_EXPONENT = re.compile(r"(?<![A-Za-z])([\d.]*)[eE]([-+]?\d+)")


def math_text(nodes: Nodes) -> str:
    text = _text(nodes).replace("^∘", "°").replace("^′", "′")
    return unicodedata.normalize("NFC", "".join(text.split()))


def quantity_text(command: str, arguments: list[Nodes]) -> str:
    numbers, unit = [], "°" if command == "ang" else ""
    for role, argument in zip(QUANTITIES[command], arguments, strict=True):
        if role == "n":
            number = math_text(argument).replace("+-", "±").replace(";", ",")
            numbers.append(_EXPONENT.sub(lambda m: f"{m[1] and m[1] + '×'}10^{m[2]}", number))
        else:
            unit = math_text([_unit(node) for node in argument]).replace(".", "·")
    return "–".join(numbers) + unit


def _unit(node: Node) -> Node:
    known = node.kind is COMMAND and node.text in UNITS
    return Node(TEXT, UNITS[node.text], node.source) if known else node


def _text(nodes: Nodes) -> str:
    pieces = [""]
    cursor = Cursor(nodes)
    for node in cursor:
        if node.kind is TEXT or node.kind is CODE:
            piece = node.text.translate(_INVISIBLE)
        elif node.kind is COMMAND:
            piece = _command(node.text, cursor)
        elif node.kind is ENVIRONMENT:
            piece = "…" if node.text in PICTURES else _environment(node)
        else:
            piece = _text(node.children) if node.children and node.text != "tikz" else ""
            piece = _bracketed(piece) if pieces[-1].endswith(("^", "_")) else piece
        if piece:
            pieces.append(piece)
    return "".join(pieces)


def _environment(node: Node) -> str:
    cursor = Cursor(node.children)
    has_columns = node.text.rstrip("*") in ("array", "tabular", "alignat", "alignedat", "subarray")
    cursor.arguments("om" if has_columns or node.text.startswith("IEEE") else "")
    return _text(list(cursor))


def _command(name: str, cursor: Cursor) -> str:
    if name in MATH_CHARACTERS:
        return MATH_CHARACTERS[name]
    if name in FRACTIONS:
        return "/".join(_bracketed(_text(part)) for part in cursor.arguments("mm"))
    if name in MATH_ACCENTS:
        base = _text(cursor.argument())
        return base + MATH_ACCENTS[name] if len(base) == 1 else base
    if name == "sqrt":
        return "√" + _bracketed(_text(cursor.arguments("om")[1]))
    if name in _FENCES:
        return _text(cursor.arguments("som")[1]).join(_FENCES[name])
    if name == "unit" and "=" not in (number := spelling(cursor.optional() or ())):
        return number + quantity_text(name, [cursor.argument()])
    if name == "ion":
        return "".join(spelling(part) for part in cursor.arguments("mm"))
    if name in QUANTITIES and cursor.peek():
        return quantity_text(name, cursor.arguments("o" + "m" * len(QUANTITIES[name]))[1:])
    if name in _SKIPPED:
        cursor.arguments(_SKIPPED[name])
        return ""
    if name in ("left", "right"):
        cursor.skip(".")
    if name == "\\":
        cursor.optional()
        return ";"
    return "" if name in _SILENT or "@" in name else TEXT_SYMBOLS.get(name, name)


def _bracketed(text: str) -> str:
    return text if _SIMPLE.match(text) or text[0] + text[-1] == "()" else f"({text})"


def is_mark(node: Node) -> bool:
    """Whether maths is only a raised mark, as after an author's name."""
    first = next((inner for inner in walk(node.children) if inner.text.strip()), None)
    return first is not None and (first.text.lstrip()[0] == "^" or first.text in ("dagger", "ast"))
