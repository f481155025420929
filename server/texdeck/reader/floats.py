"""Takes a float apart: its content, its caption, its numbered parts."""

import re
from collections.abc import Iterator

from texdeck.paper import VisualKind
from texdeck.reader.drafts import Content, VisualDraft
from texdeck.reader.lexer import LISTING_OPTIONS, parse
from texdeck.reader.markup import UNWRAPPED
from texdeck.reader.nodes import (
    COMMAND,
    ENVIRONMENT,
    GROUP,
    STATEMENT,
    TEXT,
    VERBATIM,
    Cursor,
    Node,
    Nodes,
    key_values,
    spelling,
    split,
    trimmed,
    walk,
)
from texdeck.reader.numbering import Numbering, styled
from texdeck.reader.pointers import Target
from texdeck.reader.state import Theorem
from texdeck.reader.vocabulary import (
    ALGORITHMS,
    ENVIRONMENT_ARGUMENTS,
    FLOATS,
    FORMULAS,
    IMAGE_COMMANDS,
    PICTURES,
    TABULARS,
    rows,
    table,
)

WRAPPERS = table("center minipage flushleft flushright adjustbox landscape small footnotesize")

_CAPTIONS = rows(
    som="caption tablecaption figcaption topcaption tbl", smom="captionof", omm="bicaption"
)
_PART_ENVIRONMENTS = table("subfigure subtable subcaptionblock")
_PART_COMMANDS = table("subfloat subfigure subtable subcaptionbox subbottom subtop")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_PLACEMENT = ("", "caption", "label", "float", "floatplacement", "captionpos", "title")


def content_kind(nodes: Nodes) -> VisualKind | None:
    """The kind of the first thing among the nodes that a slide could show."""
    for node in walk(nodes):
        name = node.text.rstrip("*")
        if node.kind is VERBATIM:
            return VisualKind.LISTING
        if node.kind is COMMAND and (
            name in IMAGE_COMMANDS or name in ("input", "tikz", "gridline")
        ):
            return VisualKind.FIGURE
        if node.kind is ENVIRONMENT:
            if name in PICTURES:
                return VisualKind.FIGURE
            if name in ALGORITHMS:
                return VisualKind.ALGORITHM
            if name in TABULARS:
                inner = [n for n in node.children if n.kind is COMMAND and n.text in IMAGE_COMMANDS]
                return VisualKind.FIGURE if inner else VisualKind.TABLE
    return None


def read_float(node: Node, numbering: Numbering) -> list[VisualDraft]:
    """One draft, or one for each caption where several share the float."""
    name = node.text.rstrip("*")
    content = node.children
    if name in TABULARS or name in ("deluxetable", "planotable"):
        content = (node,)
    elif node.kind is ENVIRONMENT:
        content = _inside(node)
    content = _with_parts(_unwrapped(_without_floatconts(content)))
    statements = tuple(child for child in content if child.kind is STATEMENT)
    drafts = []
    for index, piece in enumerate(_by_caption(content)):
        own = piece if piece is content else (*statements, *piece)
        source = trimmed(piece)[0].source if index else node.source
        drafts.append(_draft(node._replace(source=source, children=own), numbering))
    return drafts


def read_formula(node: Node, numbering: Numbering) -> list[VisualDraft]:
    number, labels = numbering.formula(node)
    environment = node.text if node.kind is ENVIRONMENT else "displaymath"
    kind = VisualKind.FORMULA
    return [VisualDraft(kind, node.source, environment, (node,), "Equation", number, tuple(labels))]


def read_theorem(
    node: Node, name: str, theorem: Theorem, numbering: Numbering
) -> list[VisualDraft]:
    cursor = Cursor(node.children)
    title, labels = tuple(cursor.optional() or ()), []
    if theorem.label_prefix is not None:
        given, label = cursor.arguments("mm")
        title, labels = tuple(given), [f"{theorem.label_prefix}:{spelling(label)}"] if label else []
    is_numbered = theorem.counter and not node.text.endswith("*")
    number = numbering.step(theorem.counter, theorem.within) if is_numbered else ""
    content = tuple(cursor)
    numbering.labels.update(dict.fromkeys(labels, Target(name, number)))
    labels += numbering.name_labels((*title, *content), Target(name, number))
    for child in walk(content):
        if child.kind is ENVIRONMENT and child.text.rstrip("*") in FORMULAS:
            numbering.formula(child)
    draft = VisualDraft(
        VisualKind.THEOREM, node.source, node.text, content, name, number, tuple(labels)
    )
    if name.startswith("Algorithm"):
        return [draft._replace(kind=VisualKind.ALGORITHM, caption=title)]
    return [draft._replace(title=title)]


def read_listing(node: Node, numbering: Numbering) -> list[VisualDraft]:
    draft = VisualDraft(VisualKind.LISTING, node.source, node.text, (node,), "Listing")
    for index, line in enumerate(node.tail.split("\n")):
        numbering.labels.update(dict.fromkeys(_LABEL.findall(line), Target("Line", str(index))))
    found = LISTING_OPTIONS.match(node.tail)
    if found is None:
        return [draft]
    given = map(spelling, split(parse(found[2], node.source), ","))
    kept = ", ".join(pair for pair in given if pair.split("=")[0].strip() not in _PLACEMENT)
    latex = found[1] + (f"[{kept}]" if kept else "") + node.tail[found.end() :]
    values = key_values(node.children)
    caption = Cursor(values.get("caption") or values.get("title", ()))
    caption.optional()
    number = numbering.step("listing", "chapter") if values.get("caption") else ""
    labels = (spelling(values["label"]),) if "label" in values else ()
    numbering.labels.update(dict.fromkeys(labels, Target("Listing", number)))
    content = (node._replace(tail=latex, children=()),)
    return [draft._replace(content=content, number=number, labels=labels, caption=tuple(caption))]


def _inside(environment: Node) -> Content:
    cursor = Cursor(environment.children)
    cursor.arguments(ENVIRONMENT_ARGUMENTS.get(environment.text, "o"))
    return tuple(cursor)


def _without_floatconts(nodes: Content) -> Content:
    """JMLR writes \\floatconts{label}{caption}{content}."""
    for index, node in enumerate(nodes):
        if node[:2] == (COMMAND, "floatconts"):
            cursor = Cursor(nodes[index + 1 :])
            label, caption, content = cursor.arguments("mmm")
            named = node._replace(text="label"), Node(GROUP, "", node.source, tuple(label))
            return (*nodes[:index], *content, *caption, *named, *cursor)
    return nodes


def _unwrapped(nodes: Nodes) -> Content:
    """Without the environments that only centre it."""
    content: list[Node] = []
    for node in nodes:
        centres = node.kind is ENVIRONMENT and node.text in (
            "center",
            "centering",
            "threeparttable",
        )
        content += _unwrapped(_inside(node)) if centres else (node,)
    return tuple(content)


def _with_parts(nodes: Nodes) -> Content:
    """Rewrites \\subfloat and its like as environments."""
    if not any(node.kind is COMMAND and node.text in _PART_COMMANDS for node in walk(nodes)):
        return tuple(nodes)
    content = []
    cursor = Cursor(nodes)
    for node in cursor:
        if node.kind is COMMAND and node.text in _PART_COMMANDS:
            if node.text == "subcaptionbox":
                _, caption, _, _, body = cursor.arguments("somoom")
            else:
                short, long, body = cursor.arguments("oom")
                caption = long or short
            heading = (
                Node(COMMAND, "caption", node.source),
                Node(GROUP, "", node.source, tuple(caption)),
            )
            node = Node(ENVIRONMENT, UNWRAPPED, node.source, (*heading, *body))
        elif node.children:
            node = node._replace(children=_with_parts(node.children))
        content.append(node)
    return tuple(content)


def _is_part(node: Node) -> bool:
    if node.kind is not ENVIRONMENT:
        return False
    if node.text == "minipage":
        return any(child[:2] == (COMMAND, "subcaption") for child in node.children)
    return node.text in _PART_ENVIRONMENTS or node.text == UNWRAPPED


def _parts(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        if _is_part(node):
            yield node
        elif node.children and node.text not in PICTURES:
            yield from _parts(node.children)


def _captions(nodes: Nodes, commands: dict[str, str]) -> Iterator[tuple[str, Nodes]]:
    """Each caption outside the parts, after its counter. A starred one has the counter "*"."""
    for index, node in enumerate(nodes):
        if node.kind is COMMAND and node.text in commands:
            cursor = Cursor(nodes[index + 1 : index + 200])
            starred = cursor.skip("*")
            arguments = cursor.arguments(commands[node.text])
            counter = spelling(arguments[0]) if node.text == "captionof" else ""
            yield "*" if starred else counter, arguments[1 if node.text == "bicaption" else -1]
        elif node.children and node.text not in PICTURES and not _is_part(node):
            yield from _captions(node.children, commands)


def _numbered(nodes: Nodes) -> int:
    return sum(counter != "*" and bool(text) for counter, text in _captions(nodes, _CAPTIONS))


def _by_caption(content: Content) -> list[Content]:
    if _numbered(content) < 2:
        return [content]
    boxes = [node for node in content if node.children and _numbered((node,))]
    if boxes and boxes[0].text not in TABULARS:
        inner = (_inside(box) if box.kind is ENVIRONMENT else box.children for box in boxes)
        return [piece for box in inner for piece in _by_caption(_unwrapped(box))]
    starts = [
        i for i, node in enumerate(content) if node.kind is COMMAND and node.text in _CAPTIONS
    ]
    if len(starts) < 2:
        return [content]
    if content_kind(content[: starts[0]]):  # Each caption follows what it describes.
        starts = [_after_caption(content, start) for start in starts[:-1]]
    else:
        del starts[0]
    return [content[a:b] for a, b in zip([0, *starts], [*starts, len(content)], strict=True)]


def _after_caption(content: Content, start: int) -> int:
    cursor = Cursor(content[start + 1 :])
    cursor.arguments(_CAPTIONS[content[start].text])
    if (following := cursor.peek()) and following.text == "label":
        cursor.arguments("mm")
    return len(content) - len(cursor.pending)


def _draft(node: Node, numbering: Numbering) -> VisualDraft:
    content = node.children
    captions = sorted(_captions(content, _CAPTIONS), key=lambda caption: caption[0] == "*")
    counter, caption = captions[0] if captions else ("*", ())
    shown = content_kind(content)
    kind = FLOATS.get(counter) or FLOATS.get(node.text.rstrip("*")) or shown or VisualKind.FIGURE
    name = kind.capitalize()
    number = (
        "" if counter == "*" else numbering.step(kind, "chapter" if kind != "algorithm" else "")
    )
    labels = numbering.name_labels(content, Target(name, number))
    statements = tuple(child for child in content if child.kind is STATEMENT)
    parts = []
    for index, part in enumerate(_parts(content), 1):
        inside = part.children if part.text == UNWRAPPED else _unwrapped(_inside(part))
        own_number = number + styled("alph", index)
        own_labels = tuple(numbering.name_labels(inside, Target(name, own_number)))
        _, own_caption = next(_captions(inside, {**_CAPTIONS, "subcaption": "som"}), ("", ()))
        draft = VisualDraft(kind, part.source, part.text, (*statements, *inside), name, own_number)
        parts.append(draft._replace(labels=own_labels, caption=tuple(own_caption)))
    of_parts = {label for part in parts for label in part.labels}
    labels.sort(key=lambda label: label in of_parts or numbering.labels[label].noun != name)
    if kind is VisualKind.FIGURE and shown and not parts:
        kind = shown
    draft = VisualDraft(kind, node.source, node.text, content, name, number, tuple(labels))
    for listing in (child for child in content if child.kind is VERBATIM):
        [inner] = read_listing(listing, numbering)
        draft = draft._replace(
            content=tuple(inner.content[0] if n is listing else n for n in draft.content),
            labels=draft.labels + inner.labels,
            number=draft.number or inner.number,
        )
        caption = caption or inner.caption
    return draft._replace(caption=tuple(caption), parts=tuple(parts))


def is_mostly_visual(environment: Node) -> bool:
    """Whether an environment such as `center` stands in for a float."""
    prose = sum(len(node.text) for node in environment.children if node.kind is TEXT)
    holds_float = any(
        node.kind is ENVIRONMENT and node.text.rstrip("*") in FLOATS
        for node in environment.children
    )
    return prose < 120 and not holds_float and content_kind(environment.children) is not None


def has_caption(environment: Node) -> bool:
    """Only floats have one, so this finds those of a class that the reader does not know."""
    return any(node[:2] == (COMMAND, "caption") for node in environment.children)
