"""The title, the authors and their institutes, from the title blocks of the common classes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from texdeck.paper import Phrase, Word, WordKind, plain_text
from texdeck.reader.blocks import read_heading
from texdeck.reader.maths import is_mark
from texdeck.reader.nodes import (
    COMMAND,
    ENVIRONMENT,
    GROUP,
    MATH,
    PAR,
    TEXT,
    Cursor,
    Node,
    Nodes,
    trimmed,
    walk,
)
from texdeck.reader.pointers import Context
from texdeck.reader.vocabulary import AUTHORS, DROPPED, INSTITUTES, TITLES, rows, table
from texdeck.reader.words import environment_signature, read_words


class FrontMatter(NamedTuple):
    title: Phrase
    authors: tuple[Phrase, ...]
    institutes: tuple[Phrase, ...]


_NEXT_AUTHOR = table("and And AND IEEEauthorblockN name Name AUTHOR alignauthor authorblockN")
_NEXT_LINE = table("\\ newline par linebreak cr")
_INSTITUTE_STARTS = INSTITUTES | table("IEEEauthorblockA addr affaddr authorblockA")
_FIELDS = table("institution department orgname orgdiv")
_GAPS = rows(none="quad qquad enspace hfill", sm="hspace")
_MARKS = {
    **DROPPED,
    **rows(
        m="""textsuperscript Email EMAIL email emailaddr url affmark city country state
        postcode streetaddress orgaddress up authormark affilnum Letter""",
        none="dag ddag S P Envelope",
    ),
}
# In order of how well each names an institute by itself.
_INSTITUTE_WORDS = (
    r"Universi|Hochschule|[ÉE]cole|Politecnico|Polytechni|\b(?:MIT|ETH|EPFL|TU|UC[A-Z]*|KAIST)\b",
    r"Institut|Istituto|College|Academy|Observator|Hospital|Bank|National (?:\w+ ){0,3}Lab"
    r"|CNRS|INRIA|Inria|CERN",
    r"Laborato|\bLabs?\b|Research|Cent(?:er|re|ro)|School|Inc\b|Ltd|GmbH|Corp"
    r"|Google|Microsoft|\bAI\b",
    r"Depart|Départ|Dept|Facult|Chair|Division|Group",
)
_NOT_NAMES = re.compile(
    r"@|http|www\.|[Cc]orrespond|contribut|[Ee]-?mail|Member|Fellow|^Jr|^PhD|^[A-Z]{1,3}$|\d{3}"
)
_NOT_PLACES = re.compile(r"@|http|www\.|[Cc]orrespond|contribut|[Ee]-?mail|\d{3}|^\W*\d*$")
_SIZES = ("large", "Large", "LARGE", "huge", "Huge")
_SIZE_ENDS = (*_SIZES, "normalsize", "small", "par", "vspace", "vskip", "vfill", "bigskip")


def read_front_matter(
    commands: list[tuple[str, list[Nodes]]], pages: Nodes, context: Context
) -> FrontMatter:
    title: Phrase = ()
    authors: list[Phrase] = []
    institutes: list[Phrase] = []
    notes: list[Phrase] = []
    for name, arguments in commands:
        first = arguments[0]
        if name in TITLES and not title:
            title = _title(first, context)
        elif name in AUTHORS:
            if name in ("Author", "name") and arguments[1]:  # {First}{Last}
                first = (*first, Node(COMMAND, " ", arguments[1][0].source), *arguments[1])
            _read_authors(first, authors, institutes, context)
            if name == "author" and any(arguments[1:]):  # LIPIcs: {name}{affiliation}{email}
                institutes += _institutes(arguments[1], context)
            notes += _noted_institutes(first, context)
        elif name in INSTITUTES:
            given = arguments[1] if name.endswith(("altaffiltext", "laffiliation")) else first
            institutes += _institutes(given or first, context)
    if pages and not title:
        title = _read_page(pages[0], authors, institutes, context)
    return FrontMatter(title, _distinct(authors), _distinct(institutes or notes))


def _title(nodes: Nodes, context: Context) -> Phrase:
    words = read_heading(
        [node for node in nodes if not (node.kind is MATH and _is_note_mark(node))], context
    )
    return words[:-1] if words and words[-1].text in "*†" else words


def _is_note_mark(node: Node) -> bool:
    return is_mark(node) and any(
        n.text in ("dagger", "ast", "star", "^*") for n in walk(node.children)
    )


def _lines(nodes: Nodes) -> list[tuple[str, list[Node]]]:
    """Cuts a block into lines, each after how it starts: "author", "institute" or "line"."""
    lines: list[tuple[str, list[Node]]] = [("author", [])]
    cursor = Cursor(nodes)
    for node in cursor:
        name = node.text if node.kind is COMMAND else ""
        comma = Node(TEXT, ", ", node.source)
        if name in _NEXT_AUTHOR or name in _INSTITUTE_STARTS - _FIELDS:
            cursor.optional()
            lines.append(("author" if name in _NEXT_AUTHOR else "institute", []))
        elif name in _NEXT_LINE or node.kind is PAR:
            cursor.arguments("so" if name else "")
            lines.append(("line", []))
        elif name in _FIELDS or name in _GAPS:
            cursor.arguments(_GAPS.get(name, ""))
            lines[-1][1].append(comma)
        elif name in _MARKS:
            is_bare = name == "email" and not cursor.sees(GROUP)
            cursor.arguments("" if is_bare else _MARKS[name])
            lines += [("line", [])] if is_bare else []
        elif node.kind is MATH and is_mark(node):
            lines[-1][1].append(comma)
        elif node.kind is ENVIRONMENT:
            inner = Cursor(node.children)
            inner.arguments(environment_signature(node.text))
            cursor.push(list(inner))
        elif node.kind is GROUP and any(_cuts(inner) for inner in walk(node.children)):
            cursor.push(node.children)
        else:
            lines[-1][1].append(node)
    return lines


def _cuts(node: Node) -> bool:
    if node.kind is COMMAND:
        return any(
            node.text in names for names in (_NEXT_AUTHOR, _NEXT_LINE, _MARKS, _GAPS, _FIELDS)
        )
    return node.kind is ENVIRONMENT or (node.kind is MATH and is_mark(node))


def _read_authors(
    nodes: Nodes, authors: list[Phrase], institutes: list[Phrase], context: Context
) -> None:
    expects_names, place = True, list[Phrase]()
    for start, line in _lines(nodes):
        words = _unstyled(read_words(line, context))
        if start != "line":
            institutes += _best(place)
            expects_names, place = start == "author", []
        if not words:
            continue
        names = _parts(words, (",", ";", "and", "&", "et", "und", "·"))
        looks_like_names = len(names) > 1 and not place and all(map(_is_name, names))
        if (expects_names or looks_like_names) and _rank(names[0] if names else words) is None:
            authors += (name for name in names if _is_author(name))
            expects_names = words[-1].text in ("and", "&") or (
                words[-1].text == "," and line[-1].text != ", "
            )
        else:
            if words[0].text == "," and place:
                institutes += _best(place)
                place = []
            expects_names = False
            place += _parts(words, (",", ";"))
    institutes += _best(place)


def _institutes(nodes: Nodes, context: Context) -> Iterator[Phrase]:
    texts = [node.text.strip(", ") for node in nodes]
    if "organization=" in texts[:-1]:  # Elsevier's keys.
        nodes = nodes[texts.index("organization=") + 1 :][:1]
    place: list[Phrase] = []
    for start, line in _lines(nodes):
        words = _unstyled(read_words(line, context))
        if start != "line" or (words and words[0].text == "," and trimmed(line)[0].kind is TEXT):
            yield from _best(place)
            place = []
        place += _parts(words, (",", ";"))
    yield from _best(place)


def _noted_institutes(nodes: Nodes, context: Context) -> Iterator[Phrase]:
    cursor = Cursor(nodes)
    for node in cursor:
        if node.kind is COMMAND and node.text in ("thanks", "footnote"):
            words = read_words(cursor.argument(), context)
            for place in _best(_parts(words, (",", ";", "(", ":", "with", "."))):
                if _rank(place) is not None and len(place) < 10 and place[0].text[0].isupper():
                    yield place


def _read_page(
    page: Node, authors: list[Phrase], institutes: list[Phrase], context: Context
) -> Phrase:
    """A title page set by hand: the title is in the largest type, and the authors follow it."""
    sized = [(size, _title(nodes, context)) for size, nodes in _sized(page.children)]
    titles = [
        (size, words) for size, words in sized if words and (_rank(words) is None or len(words) > 6)
    ]
    if not titles:
        return ()
    title = _unstyled(max(titles, key=lambda found: (found[0], len(found[1])))[1])
    lines = [_unstyled(read_words(line, context)) for _, line in _lines(page.children)]
    after = [line for line in lines if line and line[0].source > title[-1].source]
    people = (_parts(line, (",", ":", "and", "&", "et", "by", "par")) for line in after)
    authors += () if authors else next((n for n in people if n and all(map(_is_name, n))), ())
    places = [part for line in lines for part in _parts(line, (",",)) if _rank(part) is not None]
    institutes += () if institutes else _best(places)
    return title


def _sized(nodes: Nodes) -> Iterator[tuple[int, Nodes]]:
    """Each stretch of large type, after its size."""
    for index, node in enumerate(nodes):
        if node.kind is COMMAND and node.text in _SIZES:
            rest = trimmed(nodes[index + 1 : index + 100])
            ends = (i for i, n in enumerate(rest) if n.kind is PAR or n.text in _SIZE_ENDS)
            yield _SIZES.index(node.text), rest[: next(ends, None)]
        elif node.kind is ENVIRONMENT and node.text in _SIZES:
            yield _SIZES.index(node.text), node.children
        elif node.children:
            yield from _sized(node.children)


def _parts(words: Phrase, separators: tuple[str, ...]) -> list[Phrase]:
    parts: list[list[Word]] = [[]]
    for word in words:
        if word.text in separators:
            parts.append([])
        elif word.text not in ("*", "∗", "†", "‡"):
            parts[-1].append(word if parts[-1] else word._replace(glued=False))
    return [tuple(part) for part in parts if part]


def _is_author(words: Phrase) -> bool:
    text = plain_text(words)
    return any(map(str.isalpha, text)) and not _NOT_NAMES.search(text) and len(words) < 12


def _is_name(words: Phrase) -> bool:
    texts = [word.text for word in words if word.kind is not WordKind.PUNCTUATION]
    capitalised = 1 < len(texts) < 6 and texts[0][0].isupper() and texts[-1][0].isupper()
    return capitalised and _is_author(words) and _rank(words) is None


def _rank(words: Phrase) -> int | None:
    text = plain_text(words)
    return next((rank for rank, form in enumerate(_INSTITUTE_WORDS) if re.search(form, text)), None)


def _best(place: list[Phrase]) -> list[Phrase]:
    """The one part of an address that a title slide needs."""
    parts = [
        part
        for part in place
        if not _NOT_PLACES.search(plain_text(part))
        and len(part) < 16
        and "{" not in plain_text(part)
    ]
    ranks = [len(_INSTITUTE_WORDS) if (rank := _rank(part)) is None else rank for part in parts]
    return [parts[ranks.index(min(ranks))]] if parts else []


def _unstyled(words: Phrase) -> Phrase:
    return tuple(word._replace(styles=()) for word in words)


def _distinct(phrases: list[Phrase]) -> tuple[Phrase, ...]:
    return tuple({plain_text(phrase): phrase for phrase in phrases}.values())
