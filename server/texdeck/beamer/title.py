"""The title, authors and institutes, cut to what one frame holds."""

import re
from collections.abc import Collection, Sequence
from math import ceil

from texdeck.beamer.definitions import rename_clashes
from texdeck.beamer.needs import label
from texdeck.beamer.target import Target
from texdeck.beamer.text import escape, write_words
from texdeck.paper import Phrase, Word, plain_text

# Characters on a line of a 16:9 frame, with slack for ragged breaks.
_TITLE_LINE, _AUTHOR_LINE, _INSTITUTE_LINE = 40, 62, 90
_NARROW_SHARE = 0.75  # Of that width, at 4:3.
_TITLE_LINES, _AUTHOR_LINES, _INSTITUTE_LINES = 3, 4, 3
_MARKUP = re.compile(r"(?<!\\)\$|\\(?!and\b|text[a-z]{2}\b|emph\b)[A-Za-z(]")
_SHORT_TITLE = 40  # What the footer of a theme has room for.


def title_lines(target: Target, barred: Collection[str] = ()) -> list[str]:
    """\\title, \\author and \\institute, one line each. A barred one falls back on plain text."""
    paper = target.paper
    share = _NARROW_SHARE if target.options.aspect_ratio == "4:3" else 1.0
    authors = _first_that_fit(paper.authors, _AUTHOR_LINES * _AUTHOR_LINE * share)
    names = [_write_name(author) for author in authors]
    if len(authors) < len(paper.authors):
        names.append("et~al.")
    institutes = _institutes_that_fit(paper.institutes, _INSTITUTE_LINE * share)
    fields = {
        "title": (_write_title(paper.title, _TITLE_LINE * share), [paper.title]),
        "author": (r" \and ".join(names), authors),
        "institute": (r" \and ".join(map(write_words, institutes)), institutes),
    }
    if not institutes:
        del fields["institute"]
    short = _short_forms(target)
    lines = []
    for command, (latex, phrases) in fields.items():
        plain = escape(", ".join(map(plain_text, phrases)))
        # The title and the authors are also the PDF's properties, which hold no markup.
        if command != "institute" and _MARKUP.search(latex):
            latex = f"\\texorpdfstring{{{latex}}}{{{plain}}}"
        line = rename_clashes(f"\\{command}{short.get(command, '')}{{{latex}}}", paper)
        lines.append(f"\\{command}{{{plain}}}" if label(line) in barred else line)
    return lines


def _write_title(title: Phrase, line: float) -> str:
    lines = len(plain_text(title)) / line
    if lines <= _TITLE_LINES:
        return write_words(title)
    size = "large" if lines <= 2 * _TITLE_LINES else "small"
    return f"\\{size} {write_words(title)}"


def _write_name(author: Phrase) -> str:
    """A line breaks between names, unless one is as long as a collaboration's."""
    if len(author) > 4:
        return write_words(author)
    return "~".join(write_words([word]) for word in _joined(author))


def _joined(author: Phrase) -> Phrase:
    """Each run of words with no space between them, as one word."""
    words: list[Word] = []
    for word in author:
        if word.glued and words:
            before = words.pop()
            word = before._replace(latex=write_words([before, word]), styles=())
        words.append(word)
    return tuple(words)


def _first_that_fit(authors: Sequence[Phrase], room: float) -> Sequence[Phrase]:
    for count, author in enumerate(authors):
        room -= len(plain_text(author)) + 3
        if room < 0:
            return authors[: max(count, 1)]
    return authors


def _institutes_that_fit(institutes: Sequence[Phrase], line: float) -> Sequence[Phrase]:
    """All of them, or their names without addresses, or none: a choice would slight the rest."""
    names = list({plain_text(name): name for name in map(_before_comma, institutes)}.values())
    for choice in (institutes, names):
        if sum(ceil(len(plain_text(phrase)) / line) for phrase in choice) <= _INSTITUTE_LINES:
            return choice
    return ()


def _before_comma(institute: Phrase) -> Phrase:
    """The part of an address that names the university, or else its first part."""
    parts: list[Phrase] = [()]
    for word in institute:
        if word.text == ",":
            parts.append(())
        else:
            parts[-1] += (word,)
    return next((part for part in parts if "Univ" in plain_text(part)), parts[0])


def _short_forms(target: Target) -> dict[str, str]:
    """The optional arguments that themes print in their footers."""
    if not (target.options.theme or target.options.template):
        return {}
    paper = target.paper
    title = plain_text(paper.title).partition(":")[0]
    if len(title) > _SHORT_TITLE:
        title = title[:_SHORT_TITLE].rpartition(" ")[0] + "…"
    surname = paper.authors[0][-1].text if paper.authors and paper.authors[0] else ""
    author = f"{surname} et al." if len(paper.authors) > 1 else surname
    forms = {"title": title, "author": author, "institute": ""}
    return {command: f"[{escape(text).replace(']', '{]}')}]" for command, text in forms.items()}
