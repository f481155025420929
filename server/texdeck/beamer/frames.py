"""One slide as a frame environment."""

import re
from collections.abc import Sequence
from itertools import accumulate
from math import ceil

from texdeck.beamer.definitions import rename_clashes
from texdeck.beamer.exhibits import write_body
from texdeck.beamer.scan import VERBATIM_ENVIRONMENTS, live_text
from texdeck.beamer.target import Target
from texdeck.beamer.text import INDENT, indent, one_line, write_bullets, write_list, write_words
from texdeck.deck import Slide, SlideKind
from texdeck.paper import Paper, Reference, Sentence, Word, WordKind

# What reads its own input, and so cannot stand in a frame that is first read as an argument.
_FRAGILE = re.compile(
    r"\\(?:verb|Verb|lstinline|catcode|matrix|obeylines|makeatletter)(?![A-Za-z])|(?<!\\)#"
    r"|\\begin\{(?:tikzcd|quantikz|pgfmatrix|dependency|deptext|semiverbatim|forest)\}|matrix of"
)
_FRAME_END = re.compile(r"\\end\s*\{frame\}(?=\s*$)", re.MULTILINE)
_VERBATIM_MAKERS = ("lstnewenvironment", "DefineVerbatimEnvironment", "newtcblisting")
_NOTE_CHARACTERS = 1200  # What a page of notes holds.
_REFERENCE_LINE = {"4:3": 70}  # Characters; wider frames hold 90.
_REFERENCE_LINES = 14
_OUTLINE_TOPICS = 9  # What one column holds.
_THEME_FOOTER = "[7mm]"  # Lifts the glossary above the footer of a theme.


def write_frame(slide: Slide, target: Target) -> str:
    """From \\begin{frame} to \\end{frame}, with no final newline."""
    if slide.kind is SlideKind.TITLE:
        return f"\\begin{{frame}}[plain]\n{INDENT}\\titlepage\n\\end{{frame}}"
    paper = target.paper
    body = _write_body(slide, target)
    verbatim = _has_verbatim(body, paper)
    # Code is not indented, and a line of it must not pass for the end of the frame.
    body = _FRAME_END.sub(r"\g<0> %", body) if verbatim else indent(rename_clashes(body, paper))
    lines = [f"{INDENT}\\frametitle{{{rename_clashes(write_words(slide.title), paper)}}}", body]
    if slide.glossary:
        entries = rename_clashes("; ".join(map(write_words, slide.glossary)), paper)
        lift = _THEME_FOOTER if target.options.theme or target.options.template else ""
        lines.append(f"{INDENT}\\slideglossary{lift}{{{entries}}}")
    if notes := rename_clashes(_write_notes(slide.notes), paper):
        lines.append(indent(f"\\note{{\n{indent(notes)}\n}}"))
    option = ""
    if verbatim or _FRAGILE.search(live_text(body)) or "\\verb" in body:
        option = "[fragile]"
    elif slide.references:
        overlong = _reference_lines(slide.references, target) > _REFERENCE_LINES
        option = "[t, allowframebreaks]" if overlong else "[t]"
    return "\n".join([f"\\begin{{frame}}{option}", *filter(None, lines), "\\end{frame}"])


def _write_body(slide: Slide, target: Target) -> str:
    if slide.exhibit:
        return write_body(slide.exhibit, slide.bullets, target)
    if slide.references:
        entries = write_list(map(_write_reference, slide.references))
        return f"\\footnotesize\n{entries}"
    if slide.topics:
        size = "\\footnotesize\n" if len(slide.topics) > _OUTLINE_TOPICS else ""
        return size + write_list(map(write_words, slide.topics))
    return write_bullets(slide.bullets)


def _write_notes(sentences: Sequence[Sentence]) -> str:
    """One sentence a line, as many as fit a page."""
    totals = accumulate(len(sentence.text) for sentence in sentences)
    pairs = zip(sentences, totals, strict=True)
    kept = [sentence for sentence, total in pairs if total <= _NOTE_CHARACTERS]
    return "\n".join(write_words(map(_mark_display, sentence.words)) for sentence in kept)


def _mark_display(word: Word) -> Word:
    """Notes have no room for a displayed formula, but must not read as if none stood there."""
    if word.kind is not WordKind.DISPLAY:
        return word
    return word._replace(latex=r"[\ldots]", kind=WordKind.TEXT)


def _write_reference(reference: Reference) -> str:
    authors = reference.authors or reference.label
    year = f" ({reference.year})" if reference.year and reference.authors else ""
    venue = reference.venue and f"\\emph{{{reference.venue}}}"
    parts = filter(None, (f"\\structure{{{authors}{year}}}", reference.title, venue))
    return one_line(" ".join(part if part[-1] in ".?!" else f"{part}." for part in parts))


def _reference_lines(references: Sequence[Reference], target: Target) -> float:
    line = _REFERENCE_LINE.get(target.options.aspect_ratio, 90)
    sizes = (len(item.authors + item.title + item.venue) + 12 for item in references)
    return sum(ceil(size / line) + 0.4 for size in sizes)


def _has_verbatim(body: str, paper: Paper) -> bool:
    own = (item.name for item in paper.preamble.definitions if item.command in _VERBATIM_MAKERS)
    return any(f"\\begin{{{name}}}" in body for name in (*VERBATIM_ENVIRONMENTS, *own))
