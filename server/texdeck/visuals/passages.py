"""Running text with lists and displays: a theorem's statement, or a figure made of words."""

import re
import textwrap
from collections.abc import Sequence
from math import inf

from texdeck.paper import Phrase, Sentence, WordKind
from texdeck.visuals.boxes import Box
from texdeck.visuals.formulas import DISPLAYS, Formula
from texdeck.visuals.glyphs import command_table, text_width
from texdeck.visuals.measure import GRIDS, TEXT, text_boxes, word_boxes
from texdeck.visuals.nodes import (
    Cursor,
    Kind,
    Node,
    Nodes,
    ends_paragraph,
    parse,
    source,
    split,
    walk,
    without,
)
from texdeck.visuals.page import NORMAL, POINTS, SMALL, TEXT_SIZES, Room, Size
from texdeck.visuals.prose import lines_height
from texdeck.visuals.shape import Placed, environment, guard_keys, lines, single

_LISTS = {
    **dict.fromkeys(("itemize", "compactitem", "inparaitem", "description"), "itemize"),
    **dict.fromkeys(("enumerate", "compactenum", "inparaenum", "asparaenum"), "enumerate"),
}
# Frames and columns around text. Their content is shown without them.
_WRAPPERS = {
    **dict.fromkeys(("center", "flushleft", "quote", "quotation", "framed", *POINTS), ""),
    **dict.fromkeys(("tcolorbox", "mdframed"), "o"),
    **dict.fromkeys(("multicols", "spacing"), "m"),
    "minipage": "ooom",
}
_BOXES = command_table(("oom", "fbox framebox makebox"), ("ooomm", "parbox"))
_PAGE_LAYOUT = command_table(
    ("", "noindent leavevmode hfill qed centering smallskip medskip bigskip newpage clearpage"),
    ("", " ".join(POINTS)),
    ("m", "vspace label index"),
)
_LABEL_STYLES = {"\\roman": "i", "\\Roman": "I", "\\alph": "a", "\\Alph": "A"}
_BLOCK_MARGINS = 17
_DISPLAY_MARGINS = 22
_LIST_MARGINS = 7
_ITEM_GAP = 6.6
_LIST_INDENT = 22
_DEEPEST_LIST = 3  # Beamer's limit.
_GUARD_FROM = 0.8


class Passage:
    def __init__(self, nodes: Nodes, heading: Sequence[Box] = ()) -> None:
        text = without(nodes, _PAGE_LAYOUT).replace("\\paragraph", "\\textbf")
        self._nodes = parse(re.sub(r"^(?:\s|~|\\ |\\\\|\\newline\b|\\mbox\{\})+", "", text))
        self._heading = heading
        self._set: dict[tuple[Size, float], tuple[str, float]] = {}
        self._trusted = all(
            node.name in (*GRIDS, *DISPLAYS, *_LISTS)
            for node in walk(self._nodes)
            if node.kind in (Kind.ENVIRONMENT, Kind.RAW)
        )

    def place(self, room: Room) -> Placed | None:
        margins = _BLOCK_MARGINS + lines_height(self._heading, room.width, NORMAL)
        margins = margins if self._heading else 0
        free = room.height - margins
        # A statement that needs smaller type than this is a wall of text.
        for size in TEXT_SIZES if room.is_backup else (NORMAL, SMALL):
            if (size, room.width) not in self._set:
                self._set[size, room.width] = _set(self._nodes, size, room, 0)
            text, height = self._set[size, room.width]
            if not 0 < height <= free:
                continue
            latex = lines(size.switch, text)
            if height > _GUARD_FROM * free or not self._trusted or not self._heading:
                keys = f"{{minipage=\\linewidth, {guard_keys(room, free)}}}"
                latex = environment("adjustbox", lines(f"\\raggedright{size.switch}", text), keys)
            return single(latex, room.width, height + margins, size.points / NORMAL.points)
        return None

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        return None  # Part of a statement may be false.

    def split(self, room: Room) -> list[Placed]:
        return []


def block_title(title: Phrase) -> Phrase:
    """A theorem's own name, unless it points at another part of the paper."""
    if any(word.kind is WordKind.REFERENCE for word in title):
        return ()
    words = tuple(word for word in title if word.latex)
    return words[:-1] if words and words[-1].text in (",", ";", ".") else words


def heading_boxes(name: str, title: Phrase) -> list[Box]:
    return [Box(text_width(f"{name} ()", "bold")), *word_boxes(block_title(title), "bold")]


def _set(nodes: Nodes, size: Size, room: Room, depth: int) -> tuple[str, float]:
    """The LaTeX and its height, which is infinite if something cannot be shown."""
    pieces: list[str] = []
    height = 0.0
    run: list[Node] = []
    cursor = Cursor(nodes)

    def end_run() -> float:
        boxes = text_boxes(run, TEXT._replace(size=size))
        pieces.append(_wrapped(run))
        run.clear()
        return lines_height(boxes, room.width, size)

    for node in cursor:
        if node.kind is Kind.ENVIRONMENT and node.name in _WRAPPERS:
            content = Cursor(node.children)
            content.arguments(_WRAPPERS[node.name])
            cursor.push([*parse("\n\n"), *content, *parse("\n\n")])
        elif node.name in _BOXES and _holds_paragraphs(node, cursor):
            cursor.push(cursor.arguments(_BOXES[node.name])[-1])
        elif node.kind is Kind.ENVIRONMENT and node.name in DISPLAYS:
            height += end_run() or size.line  # With no text before it, TeX adds an empty line.
            placed = Formula([node]).in_text(room, size)
            pieces.append(placed.rows[0][0].latex if placed else "")
            height += placed.height + _DISPLAY_MARGINS if placed else inf
        elif node.kind is Kind.ENVIRONMENT and node.name in _LISTS:
            height += end_run()
            text, list_height = _set_list(node, size, room, depth + 1)
            pieces.append(text)
            height += list_height
        elif node.kind is Kind.RAW and node.name != "verb":
            return "", inf
        elif ends_paragraph(node):
            height += end_run()
            pieces.append("\0")
        else:
            run.append(node)
    height += end_run()
    text = lines(*pieces).strip("\0\n")
    return re.sub(r"\n(?:\0\n)+", "\n\n", text), height


def _holds_paragraphs(box: Node, cursor: Cursor) -> bool:
    inside = walk([box, cursor.peek() or box])
    return any(node.name in ("\\parbox", "minipage") for node in inside)


def _set_list(node: Node, size: Size, room: Room, depth: int) -> tuple[str, float]:
    if depth > _DEEPEST_LIST:
        return "", inf
    options, *items = split(node.children, "\\item")
    inner = room._replace(width=room.width - _LIST_INDENT)
    texts, height = [], _LIST_MARGINS - _ITEM_GAP
    for item in items:
        cursor = Cursor(item)
        label = source(cursor.optional())
        content = [*parse(f"\\textbf{{{label}}} " if label else ""), *cursor]
        text, item_height = _set(content, size, inner, depth)
        texts.append(f"\\item {{}}{text}" if text[:1] in "<[" else f"\\item {text}")
        height += item_height + _ITEM_GAP
    name = _LISTS[node.name]
    style = next((mark for key, mark in _LABEL_STYLES.items() if key in source(options)), "")
    style = style or "".join(re.findall(r"^\s*\[\(?([iIaA])[).]\]", source(options)))
    template = f"[({style})]" if style and name == "enumerate" else ""
    return environment(name, lines(*texts), template) if texts else "", height


def _wrapped(nodes: Nodes) -> str:
    """The same text whatever the paper's line breaks were, in lines of a handy length."""
    text = source(nodes).strip()
    if any(node.kind in (Kind.RAW, Kind.ENVIRONMENT) for node in nodes):
        return text
    text = re.sub(r"^(?:\\\\\s*)+|(?:\s*\\\\)$", "", " ".join(text.split()))
    wrapped = textwrap.fill(text, 84, break_long_words=False, break_on_hyphens=False)
    return f"{wrapped} " if wrapped.endswith("\\") else wrapped
