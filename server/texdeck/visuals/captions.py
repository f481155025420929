"""Short captions that keep their legend: colours, left and right, what the symbols mean."""

import re
from collections.abc import Iterator
from itertools import pairwise

from texdeck.deck import excerpt
from texdeck.language.tags import FINITE, NOUNS, tagged_tokens
from texdeck.language.tidying import POINTER, tidy_tokens, trim
from texdeck.language.tokens import (
    Pattern,
    Tokens,
    bracket_spans,
    count_words,
    positions,
    without,
)
from texdeck.paper import Phrase, Sentence, Visual, WordKind

_MOST_CHARACTERS = 175  # Two lines of a wide frame.
_MOST_PART_CHARACTERS = 70
_MOST_TITLE_WORDS = 9
_PLACES = (
    r"left|right|top|bottom|upper|lower|middle|cent(?:er|re)|gauche|droite|haut|bas|links|rechts"
)
_PLACE = Pattern(rf"(?:{_PLACES})(?:-\w+|most)?", r"(?:first|second|last) (?:row|column)")
_LETTER = Pattern(r"(?:\( )?[a-h] \)")
_LEGEND = Pattern(
    r"(?:red|blue|green|orange|purple|violet|yellow|gr[ae]y|black|white|cyan|magenta|pink|brown"
    r"|colou?r(?:s|ed)?|solid|dashed|dotted|shaded|shading|bold(?:face)?|underlined|italics?"
    r"|circles|squares|triangles|crosses|stars|asterisks?|arrows|whiskers|inset|(?:error )bars"
    r"|denotes?|(?:lower|higher|smaller|larger) is better|in parentheses"
    r"|rouges?|bleue?s?|verte?s?|noire?s?|grise?s?|pointillés|gras|rot|blau|grün|gestrichelt)",
    rf"(?:{_PLACES})(?: \w+)? [:)]",
    r"(?:on|to) the (?:left|right)",
    r"(?:left|right|top|bottom|upper|lower) (?:panel|plot|row|column|figure)s?",
    r"<math> (?:is the|are the|:|stands|represents|indicates|means)",
    r"\( [a-h] \)",
)
_POINTER = Pattern(POINTER)
_OPENING = Pattern(
    r"(?:this|the) (?:figure|table|plot|diagram|graph) (?:shows|illustrates|presents|depicts|lists)",
    r"(?:here )?we (?:show|plot|report|present)(?! that| how)",
    r"shown (?:here )?(?:is|are)",
    r"\( colou?r online \)(?: \.)?",
)
# Where a phrase can stop and still be true, from the safest place to the least safe.
_CLAUSE_BREAK = Pattern(
    r"[;:—–]",
    r", (?:where|which|with|showing|using|including|illustrating|together|along|as|i\.e\.|e\.g\.|\w+ed)",
)
_PHRASE_BREAK = Pattern(
    r"(?:for|with|using|under|on|in|at|across|over|from|after|during|when|where|which|that|via|by"
    r"|as a function|pour|avec|dans|sur|en fonction)",
    r"\w+(?:ed|ing) (?:by|with|from|on|in|using|for|to|at|over|as|the|a)",
)
_NEEDS_MORE = re.compile(
    r"effects?|impacts?|influences?|comparisons?|dependences?|differences?|changes?|increase"
    r"|agreement|relation(?:ship)?s?|correlations?|results?|examples?|performance"
)


def short_caption(visual: Visual) -> Phrase:
    """What it shows, then as much of its legend as two lines hold."""
    return _shortened(visual.caption, _MOST_CHARACTERS)


def part_caption(part: Visual) -> Phrase:
    return _shortened(part.caption, _MOST_PART_CHARACTERS)


def caption_title(visual: Visual) -> Phrase:
    """The caption's opening as a frame's title, or nothing if it cannot be made short."""
    for sentence, tokens in _readable(visual.caption[:1]):
        tokens = without(tokens, _asides(tokens, keep_legend=False))
        if _LETTER.match(tokens) or _PLACE.match(tokens):
            return ()  # It describes one panel.
        for head in _heads(tokens):
            if count_words(head) <= _MOST_TITLE_WORDS and _length(head) <= 58:
                return _words(sentence, head)
    return ()


def beyond_title(caption: Phrase, title: Phrase) -> Phrase:
    """The caption without a first sentence that the title already says."""
    said = [word.text.lower() for word in title]
    if not said or [word.text.lower() for word in caption[: len(said)]] != said:
        return caption
    rest = caption[len(said) :]
    return rest[1:] if not rest or rest[0].text == "." else caption


def first_sentence(caption: Phrase) -> Phrase:
    """For a visual that lost panels, which the rest of its legend may speak of."""
    end = next((index for index, word in enumerate(caption) if word.text == "."), len(caption))
    tokens = tagged_tokens(caption[:end])
    return () if _LETTER.occurs(tokens) or _PLACE.occurs(tokens) else caption[:end]


def names_places(visual: Visual) -> bool:
    """Whether the caption tells its panels apart by where they stand."""
    return any(_PLACE.occurs(tagged_tokens(sentence.words)) for sentence in visual.caption)


def names_letters(visual: Visual) -> bool:
    own = {label for part in visual.parts for label in part.labels}
    return any(
        _LETTER.occurs(tagged_tokens(sentence.words))
        or any(own.intersection(word.targets) for word in sentence.words)
        for sentence in visual.caption
    )


def _shortened(caption: tuple[Sentence, ...], limit: int) -> Phrase:
    readable = list(_readable(caption))
    if not readable:
        return ()
    (first, opening), *rest = readable
    legends = [(sentence, tokens) for sentence, tokens in rest if _LEGEND.occurs(tokens)]
    wanted = sum(_length(tokens) for _, tokens in legends)
    # The opening yields to the legend, but only where the cut loses none of its own.
    room = limit if _LEGEND.occurs(opening) else max(limit - wanted, limit // 2)
    head = _within(opening, room) or _within(opening, limit) or _within(opening, 3 * limit // 2)
    words = _words(first, head)
    limit -= _length(head)
    for sentence, tokens in _complete(legends, limit):
        stop = (
            tokens[0].word._replace(
                text=".", latex=".", glued=True, styles=(), kind=WordKind.PUNCTUATION
            ),
        )
        words += (stop if words and words[-1].text not in "?!" else ()) + _words(sentence, tokens)
    return words


def _complete(
    legends: list[tuple[Sentence, Tokens]], limit: int
) -> Iterator[tuple[Sentence, Tokens]]:
    """The legend sentences that fit. Those about one panel each come all or not at all."""
    panels = [tokens for _, tokens in legends if _is_panel(tokens)]
    short = {tokens: _within(tokens, limit // len(panels)) for tokens in panels}
    if not all(short.values()):
        short = dict.fromkeys(short, ())
    limit -= sum(map(_length, short.values()))
    for sentence, tokens in legends:
        if tokens in short:
            kept = short[tokens]
        else:
            heads = (head for head in _heads(tokens, clauses_only=True) if _LEGEND.occurs(head))
            kept = next((head for head in heads if _length(head) <= limit), ())
            limit -= _length(kept)
        if kept:
            yield sentence, kept


def _is_panel(tokens: Tokens) -> bool:
    start = tokens[1:] if tokens[0].text in ("(", "the") else tokens
    return bool(_LETTER.match(tokens) or _PLACE.match(start))


def _readable(caption: tuple[Sentence, ...]) -> Iterator[tuple[Sentence, Tokens]]:
    """Each sentence without citations and filler, up to where it points at the paper."""
    for sentence in caption:
        tokens = tagged_tokens(sentence.words)
        label = tokens[: _LETTER.match(tokens)]
        rest = tokens[len(label) :]
        tokens = (*label, *tidy_tokens(rest[_OPENING.match(rest) :]))
        heads = (head for head in _heads(tokens) if not _POINTER.occurs(head))
        if count_words(head := next(heads, ())):
            yield sentence, head


def _within(tokens: Tokens, limit: int) -> Tokens:
    if _length(tokens) > limit:
        tokens = without(tokens, _asides(tokens, keep_legend=True))
    return next((head for head in _heads(tokens) if _length(head) <= limit), ())


def _asides(tokens: Tokens, keep_legend: bool) -> list[tuple[int, int]]:
    return [
        (start, end)
        for start, end in bracket_spans(tokens)
        if start
        and tokens[start].text == "("
        and not tokens[start].word.glued
        and not (keep_legend and _LEGEND.occurs(tokens[start:end]))
    ]


def _heads(tokens: Tokens, clauses_only: bool = False) -> Iterator[Tokens]:
    """The whole, then the openings that stand alone, from the longest to the shortest."""
    yield trim(tokens)
    label = 4 if tokens and _is_panel(tokens) else 0
    ends = {start for start, _ in _CLAUSE_BREAK.spans(tokens) if start >= max(label, 1)}
    if not clauses_only:
        # Only a noun phrase is cut like this: a statement could lose its condition.
        verb = next((i for i, t in enumerate(tokens) if t.tag in FINITE and not t.depth), None)
        relative = verb is None or tokens[verb - 1].text in ("which", "that")
        relative = relative or any(t.text in ("where", "when") for t in tokens[:verb])
        last = (
            len(tokens) if verb is None else verb if relative or any(e < verb for e in ends) else 0
        )
        ends |= {
            start
            for start, _ in _PHRASE_BREAK.spans(tokens[:last])
            if start >= 2 + label and _can_end(tokens[:start])
        }
    for end in sorted(ends, reverse=True):
        if not tokens[end].depth:
            yield trim(tokens[:end])


def _can_end(head: Tokens) -> bool:
    texts = [token.text for token in head]
    last = trim(head)[-1:]
    if not last or (last[0].tag not in NOUNS and last[0].text != ")"):
        return False
    if any(a == "between" for a, _ in pairwise(texts)) and "and" not in texts:
        return False
    return not _NEEDS_MORE.fullmatch(last[0].text) or len(head) > 3


def _length(tokens: Tokens) -> int:
    return sum(len(token.word.text) + (not token.word.glued) for token in tokens)


def _words(sentence: Sentence, tokens: Tokens) -> Phrase:
    words = excerpt(sentence, positions(tokens))
    return (words[0]._replace(glued=False), *words[1:]) if words else ()
