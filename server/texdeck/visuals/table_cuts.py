"""Where a table can be cut, and which of its pieces the text quotes."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from texdeck.paper import Paper, Sentence, WordKind
from texdeck.visuals.columns import Column
from texdeck.visuals.tabular import Cell, Row, Tabular

_TERM = re.compile(r"\\[A-Za-z]+|(\d+(?:[.,]\d+)+|[^\W_]{2,})")
_OURS = re.compile(r"\b(?:ours?|proposed|this (?:work|paper|study)|present work)\b", re.IGNORECASE)
_NAMING = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|(?:call|refer to) (?:it|(?:this|our) \w+))"
    r"(?: as)? (\S+?)[,.:](?!\S)"
    r"|\b[Oo]ur (?:\w+ ){0,2}(?:method|model|approach|system|algorithm|encoding),? (\S+?)[,.]? "
)
_SUMMARY_COLUMN = re.compile(r"\b(?:avg|average|mean|total|overall|all)\b", re.IGNORECASE)
_TINT = r"\rowcolor{alert!12}"

Span = range  # Of rows or of columns.


def terms_of(latex: str) -> set[str]:
    return {term.lower() for term in _TERM.findall(latex) if term}


def quoted_terms(context: Iterable[Sentence]) -> set[str]:
    return terms_of(" ".join(sentence.prose for sentence in context))


def method_name(paper: Paper) -> str:
    """What the paper calls its own method, or nothing: "Name: ..." or "we propose Name,"."""
    title = paper.title
    if len(title) > 2 and title[1].text == ":":
        return title[0].text
    for sentence in paper.sentences():
        for match in _NAMING.finditer(sentence.prose):
            name = match[1] or match[2]
            styled = (w for w in sentence.words if w.styles or w.kind is not WordKind.TEXT)
            if not name.islower() or any(word.text == name for word in styled):
                return name
    return ""


def tinted(table: Tabular, name: str) -> Tabular:
    """With the rows of the paper's own method in colour, unless it has colours already."""
    own = [index for index in _body(table) if _is_own(table.rows[index], name)]
    coloured = any(row.colour or "\\cellcolor" in _text(row) for row in table.rows)
    # The colour of a row would paint over a cell that reaches into it.
    spanned = any(cell.rows != 1 for row in table.rows[table.header :] for cell in row.cells)
    if coloured or spanned or 3 * len(own) > len(_body(table)):
        return table
    rows = (row._replace(colour=_TINT) if at in own else row for at, row in enumerate(table.rows))
    return table._replace(rows=tuple(rows))


def row_blocks(table: Tabular) -> list[Span]:
    """The runs of rows that must stay together: none of them reads without the first."""
    starts, joined_until = [], 0
    body = _body(table)
    for index in body:
        row = table.rows[index]
        first = row.cells[0].latex
        continues = not first or first.startswith(("\\quad", "\\hspace", "~"))
        if index == body[0] or (index >= joined_until and (not continues or row.has_line)):
            starts.append(index)
        joined_until = max(joined_until, index + max(cell.rows for cell in row.cells))
        while len(starts) > 1 and starts[-1] > index + min(cell.rows for cell in row.cells) + 1:
            starts.pop()
    return [range(*pair) for pair in pairwise([*starts, len(table.rows)])]


def row_groups(table: Tabular) -> list[Span]:
    """The rows between two rules, or under one label."""
    starts, in_section = list[int](), False
    for block in row_blocks(table):
        row = table.rows[block.start]
        opens_section = is_label(row) and len(block) == 1
        after_label = starts[-1:] == [block.start - 1] and in_section
        is_apart = (row.has_line or row.has_space) and not in_section
        if not starts or ((opens_section or is_apart) and not after_label):
            starts.append(block.start)
        in_section = in_section or opens_section
    return [range(*pair) for pair in pairwise([*starts, len(table.rows)])]


def is_named(table: Tabular, group: Span) -> bool:
    """Whether the group has a label, so that nobody takes it for the whole table."""
    first = table.rows[group.start]
    return is_label(first) or any(cell.rows >= len(group) > 1 for cell in first.cells)


def is_label(row: Row) -> bool:
    """Whether it names the rows below it."""
    return sum(bool(cell.latex) for cell in row.cells) == 1 and (
        bool(row.cells[0].latex) or any(cell.span > 1 for cell in row.cells)
    )


def column_groups(table: Tabular) -> list[Span]:
    """The columns that name the rows, then those under each heading."""
    count = len(table.columns)
    joined = {
        index
        for row in table.rows[: table.header]
        for start, cell in row.placed()
        if cell.span < count - 1
        for index in range(start + 1, start + cell.span)
    }
    joined |= {at + 1 for at, column in enumerate(table.columns) if "@" in column.right}
    body = [dict(row.placed()) for row in table.rows[table.header :]]
    for index in range(1, min(3, count - 1)):
        texts = [cells[index].latex for cells in body if index in cells]
        if 2 * sum(bool(re.search(r"(?<![\\\w{])[A-Za-z]{3}", text)) for text in texts) <= len(
            texts
        ):
            break
        joined.add(index)
    starts = [index for index in range(count) if index not in joined]
    return [range(*pair) for pair in pairwise([*starts, count])]


def ranked_rows(table: Tabular, spans: Sequence[Span], quoted: set[str], name: str) -> list[Span]:
    texts = [" ".join(_text(table.rows[index]) for index in span) for span in spans]
    own = [any(_is_own(table.rows[index], name) for index in span) for span in spans]
    # Of results on several splits of the data, those on the test set are the ones that count.
    tests = [
        bool(re.search(r"\b[Tt]est\b", table.rows[span.start].cells[0].latex)) for span in spans
    ]
    return _ranked(spans, texts, quoted, [a or b for a, b in zip(own, tests, strict=True)])


def ranked_columns(table: Tabular, spans: Sequence[Span], quoted: set[str]) -> list[Span]:
    def text(rows: Sequence[Row], span: Span) -> str:
        return " ".join(cell.latex for row in rows for at, cell in row.placed() if at in span)

    heads = [text(table.rows[: table.header], span) for span in spans]
    favoured = [bool(_SUMMARY_COLUMN.search(head) or _OURS.search(head)) for head in heads]
    return _ranked(spans, [text(table.rows, span) for span in spans], quoted, favoured)


def with_rows(table: Tabular, spans: Iterable[Span], groups: Sequence[Span]) -> Tabular:
    """The head and these rows, under the labels and rules of their groups."""
    kept = {index for span in spans for index in span}
    rows = list(table.rows[: table.header])
    for group in groups:
        first = table.rows[group.start]
        own = [i for i in group if i in kept or (i == group.start and is_label(first))]
        if not kept.isdisjoint(group):
            above = first if len(rows) > table.header else table.rows[table.header]
            top, *others = (table.rows[index] for index in own)
            rows += [top._replace(has_line=above.has_line, has_space=above.has_space), *others]
    return table._replace(rows=tuple(rows))


def with_ellipsis(table: Tabular) -> Tabular:
    dots = Row((Cell("\\dots", len(table.columns), Column("l")),))
    return table._replace(rows=(*table.rows, dots))


def _ranked(
    spans: Sequence[Span], texts: Sequence[str], quoted: set[str], favoured: Sequence[bool]
) -> list[Span]:
    """A term counts for more the fewer pieces have it, and a number for more than a word."""
    found = [terms_of(text) & quoted for text in texts]
    holders = {term: sum(term in terms for terms in found) for term in set().union(*found)}

    def score(index: int) -> float:
        weights = ((2 if t[0].isdigit() else 1) / holders[t] for t in sorted(found[index]))
        return sum(weights) + 3 * favoured[index] + 0.3 * ("bf" in texts[index])

    return [spans[index] for index in sorted(range(len(spans)), key=lambda index: -score(index))]


def _body(table: Tabular) -> Span:
    return range(table.header, len(table.rows))


def _text(row: Row) -> str:
    return " & ".join(cell.latex for cell in row.cells)


def _is_own(row: Row, name: str) -> bool:
    label = " ".join(cell.latex for cell in row.cells[:2] if len(cell.latex) < 80)
    named = bool(name and re.search(rf"(?<![\w\\-]){re.escape(name)}(?![\w-])", label))
    return not is_label(row) and (named or bool(_OURS.search(label)))
