"""Puts the drafts of paragraphs and visuals into words."""

import re
from dataclasses import replace
from itertools import dropwhile

from texdeck.language.sentences import plain_words, split_sentences
from texdeck.paper import (
    Paragraph,
    Phrase,
    Section,
    Sentence,
    Visual,
    VisualKind,
    WordKind,
    plain_text,
)
from texdeck.reader.drafts import ParagraphDraft, SectionDraft, VisualDraft
from texdeck.reader.languages import guess_language
from texdeck.reader.markup import Markup
from texdeck.reader.memory import Memory
from texdeck.reader.nodes import Nodes
from texdeck.reader.pointers import Context
from texdeck.reader.vocabulary import FLOATS
from texdeck.reader.words import read_words

_HEADING_STYLES = frozenset(("textbf", "emph", "textit", "textsc", "underline"))
_LONGEST_HEADING = 14  # Words.
_ITEM_MARK = re.compile(r"\W*(?:\d+|[a-zA-Z]|[ivx]+)?\W*$")
_NOT_PROSE = re.compile(r"key ?words|index terms|mots[- ]cl|JEL|MSC|PACS|AMS subject", re.I)


def read_sections(
    drafts: list[SectionDraft], context: Context, memory: Memory
) -> tuple[Section, ...]:
    abstracts = [draft for draft in drafts if draft.abstract and draft.blocks]
    if len(abstracts) > 1:  # The others are translations.
        own = [a for a in abstracts if guess_language([a]) in (context.language, None)]
        abstracts = own[:1] or abstracts[:1]
    drafts = abstracts + [draft for draft in drafts if not draft.abstract]
    ranks = sorted({draft.rank for draft in drafts[len(abstracts) :] if draft.rank is not None})
    sections = []
    for draft in drafts:
        title = memory.call(draft.source, context, read_heading, draft.title)
        if draft.abstract and not title:
            title = plain_words(context.noun("Abstract"), draft.source)
        level = ranks.index(draft.rank) + 1 if draft.rank in ranks and not draft.abstract else 1
        paragraphs, visuals = _content(draft, context, memory)
        if paragraphs or visuals or draft.title:
            flags = draft.appendix and not draft.abstract, draft.abstract, draft.directives
            sections.append(Section(title, level, draft.source, paragraphs, visuals, *flags))
    return tuple(sections)


def _content(
    section: SectionDraft, context: Context, memory: Memory
) -> tuple[tuple[Paragraph, ...], tuple[Visual, ...]]:
    paragraphs: list[Paragraph] = []
    visuals = []
    waiting: Phrase = ()  # A run-in heading that stood alone.
    for draft in section.blocks:
        if isinstance(draft, ParagraphDraft):
            heading, paragraph = memory.call(draft.nodes[0].source, context, _read_paragraph, draft)
            if paragraph and waiting and not heading:
                paragraph = replace(paragraph, heading=waiting)
            waiting = () if paragraph else heading or waiting
            paragraphs += [paragraph] if paragraph else []
        else:
            visuals.append(memory.call(draft.source, context, _read_visual, draft, len(paragraphs)))
    return tuple(paragraphs), tuple(visuals)


def _read_paragraph(draft: ParagraphDraft, context: Context) -> tuple[Phrase, Paragraph | None]:
    """The run-in heading, and the paragraph if the heading is not all there is."""
    words = read_words(draft.nodes, context)
    heading = read_heading(draft.heading, context)
    if draft.list_depth and _ITEM_MARK.match(plain_text(heading)):
        heading = ()
    if not heading and (length := _heading_length(words)):
        heading, words = _plain(_trimmed(words[:length])), words[length:]
    if heading:
        words = _without_leading_marks(words)
    opening = plain_text(heading or words[:3])
    if _NOT_PROSE.match(opening) and (heading or ":" in opening):
        return (), None
    if not any(character.isalnum() for word in words for character in word.text):
        return heading, None
    is_proof = draft.in_proof or bool(
        re.match(r"(Proof|Preuve|Démonstration)\b(?!.*s$)", plain_text(heading))
    )
    sentences = split_sentences(words)
    return heading, Paragraph(
        sentences, heading, draft.list_depth, draft.numbered, is_proof, draft.directives
    )


def read_heading(nodes: Nodes, context: Context) -> Phrase:
    return _plain(_trimmed(read_words(nodes, context))) if nodes else ()


def _read_visual(draft: VisualDraft, after: int, context: Context) -> Visual:
    parts = tuple(
        _read_visual(
            part._replace(id=part.labels[0] if part.labels else f"{draft.id}-{index}"),
            after,
            context,
        )
        for index, part in enumerate(draft.parts, 1)
    )
    markup = Markup(context, {part.source: part.latex for part in parts})
    latex = markup.block(draft.content)
    if not latex and not markup.broken and draft.environment in FLOATS:
        context.warn(draft.source, f"this {draft.kind} is empty")
    caption = _sentences(draft.caption, context)
    is_theorem = draft.kind is VisualKind.THEOREM
    statement = _sentences(draft.content, context) if is_theorem else ()
    title = read_words(draft.title, context)
    words = (*title, *(word for sentence in caption for word in sentence.words))
    cited = [key for word in words if word.kind.endswith("citation") for key in word.targets]
    return Visual(
        id=draft.id,
        kind=draft.kind,
        latex=latex,
        source=draft.source,
        environment=draft.environment,
        name=draft.name if is_theorem else context.noun(draft.name),
        number=draft.number,
        labels=draft.labels,
        title=title,
        caption=caption,
        statement=statement,
        parts=parts,
        files=tuple(dict.fromkeys((*markup.files, *(file for p in parts for file in p.files)))),
        cites=tuple(
            dict.fromkeys((*markup.cites, *cited, *(key for p in parts for key in p.cites)))
        ),
        after=after,
        broken=markup.broken or not latex or any(part.broken and part.latex for part in parts),
        directives=draft.directives,
    )


def _sentences(nodes: Nodes, context: Context) -> tuple[Sentence, ...]:
    return split_sentences(read_words(nodes, context))


def _heading_length(words: Phrase) -> int:
    """How many words form a heading such as \\textbf{Data.} at the start of a paragraph."""
    style = next(iter(words[0].styles), "") if words else ""
    if style not in _HEADING_STYLES:
        return 0
    length = next((i for i, word in enumerate(words) if style not in word.styles), len(words))
    if length > _LONGEST_HEADING:
        return 0
    following = words[length].text if length < len(words) else ""
    if words[length - 1].text in (".", ":", "?", "—") or following in (".", ":", "—"):
        return length if following or style == "textbf" or length < 7 else 0
    starts_anew = not following or (following.istitle() and words[length].kind is WordKind.TEXT)
    return length if style == "textbf" and starts_anew else 0


def _trimmed(words: Phrase) -> Phrase:
    return _without_leading_marks(words[::-1])[::-1]


def _without_leading_marks(words: Phrase) -> Phrase:
    return tuple(dropwhile(lambda word: word.text in (".", ":", "—", "–", "-"), words))


def _plain(words: Phrase) -> Phrase:
    """Without the emphasis that only sets a whole heading off."""
    shared = {style for style in _HEADING_STYLES if all(style in word.styles for word in words)}
    if not words or not shared:
        return words
    return tuple(w._replace(styles=tuple(s for s in w.styles if s not in shared)) for w in words)
