"""Short captions that keep their legend: colours, left and right, what the symbols mean."""

from collections.abc import Iterator
from itertools import pairwise

from texdeck.deck import excerpt
from texdeck.language.lexicon import usual_tag
from texdeck.language.tags import AUXILIARIES, FINITE, NOUNS, tagged_tokens
from texdeck.language.tidying import POINTER, tidy_tokens, trim
from texdeck.language.tokens import (
    Pattern,
    Tokens,
    bracket_spans,
    positions,
    without,
)
from texdeck.paper import Phrase, Sentence, Visual, Word, WordKind

_MOST_CHARACTERS = 175  # Two lines of a wide frame.
_ONE_LINE = 92
_MOST_PART_CHARACTERS = 60
_MOST_TITLE_CHARACTERS = 56
_PLACES = (
    "left|right|top|bottom|upper|lower|middle|cent(?:er|re)|gauche|droite|haut|bas|links|rechts"
)
_PLACE = Pattern(rf"(?:{_PLACES})(?:-\w+|most)?", r"(?:first|second|last) (?:row|column)")
_LETTER = Pattern(r"(?:\( )?[a-h] \)")
# A caption that names one of these names them all, or none.
_KEYS = (
    r"red|blue|green|orange|purple|violet|yellow|gr[ae]y|black|white|cyan|magenta|pink|brown",
    r"rouges?|bleue?s?|verte?s?|noire?s?|grise?s?|pointillés|rot|blau|grün|gestrichelt",
    r"solid|dashed|(?:dash-)?dotted|(?:filled|open) (?:markers|symbols|circles)",
    rf"(?:{_PLACES})(?: \w+)? [:)]",
    r"(?:on the|to the|at|à) (?:left|right|gauche|droite)",
    r"(?:left|right|top|bottom|upper|lower) (?:panel|plot|row|column|figure)s?",
    r"\( [a-h] \)",
)
_KEY = Pattern(*_KEYS)
_LEGEND = Pattern(
    *_KEYS,
    r"colou?r(?:s|ed)?|shaded|shading|bold(?:face)?|gras|underlined|italics?|denotes?|inset",
    r"circles|squares|triangles|crosses|asterisks?|arrows|whiskers|error bars|in parentheses",
    r"(?:vertical|horizontal)(?: \w+)? lines?|(?:lower|higher|smaller|larger) is better",
    r"each (?:column|row|point|dot|curve|line|bar|cell) (?:represents|is|shows|corresponds)",
    r"<math> (?:is the|are the|:|stands|represents|indicates|means)",
)
_POINTER = Pattern(POINTER, "see (?:the )?(?:main )?text")
_NUMBERED = Pattern("<ref>")
_SPARE_POINTER = Pattern(
    rf"(?:(?:as )?(?:\w+ed|given|shown) )?(?:in|of|for|from|dans|de) {POINTER}"
    r"(?= (?:[,;:.)]|and|for|with|in|on|using|is|are) | $)"
)
_OPENING = Pattern(
    r"(?:this|the) (?:figure|table|plot|diagram|graph) (?:shows|illustrates|presents|depicts)"
    r"(?! that| how)",
    r"(?:here )?we (?:show|plot|report|present)(?! that| how)",
    r"shown (?:here )?(?:is|are)",
    r"(?:an? )?(?:schematic |graphical )?(?:plots?|illustration|depiction|visuali[sz]ation) of"
    r"(?! how)",
    r"\( colou?r online \)(?: \.)?",
)
# Any sentence can stop at a clause. A noun phrase can also stop before what describes it.
_CLAUSE_BREAK = Pattern(
    r"[;:—–]",
    r", (?:where|which|with|showing|using|including|illustrating|together|along|as|i\.e\.|e\.g\.)",
    r", \w+ed",
)
_PHRASE_BREAK = Pattern(
    r"(?:\w+(?:ed|ing) )?(?:for|with|using|under|on|in|at|across|over|from|after|during|via|by)",
    r"when|where|which|that|as a function|pour|avec|dans|sur|en fonction",
    r"\w+(?:ed|ing) (?:to|as|the|a)",
)
_TOPIC_BREAK = Pattern("of|between|on|for|in|, <math>")
_SELECTS = Pattern(r"with the (?:best|worst|most|least|\w+est)")
_COUNT = Pattern("(?:numbers?|fraction|share|proportion|percentage) of")
# A phrase with one of these words is not complete before its partner.
_PARTNERS = {
    **dict.fromkeys(("effect", "effects", "impact", "influence", "dependence"), ("on",)),
    **dict.fromkeys(("between", "both"), ("and",)),
    "comparison": ("and", "with", "to", "between"),
}


def short_caption(visual: Visual) -> Phrase:
    """What it shows, then as much of its legend as two lines hold."""
    return _shortened(visual.caption, _MOST_CHARACTERS)


def part_caption(part: Visual) -> Phrase:
    has_legend = any(_KEY.occurs(tagged_tokens(sentence.words)) for sentence in part.caption)
    return _shortened(part.caption, _MOST_PART_CHARACTERS * (1 + has_legend))


def caption_title(visual: Visual) -> Phrase:
    """The caption's opening as a frame's title, or nothing if it cannot be made short."""
    sentence, tokens = next(_readable(visual.caption[:1]), (None, ()))
    if sentence is None or not tokens or _is_panel(tokens):
        return ()
    tokens = without(tokens, _asides(tokens))
    article = _length(tokens[:1]) if tokens[0].text in ("a", "an", "the") else 0
    heads = (*_heads(tokens), *_topics(tokens))
    short = (head for head in heads if _length(head) - article <= _MOST_TITLE_CHARACTERS)
    return _words(sentence, next(short, ()))


def beyond_title(caption: Phrase, title: Phrase) -> Phrase:
    """The caption without a first sentence that the title already says."""
    said = [word.text.lower() for word in title]
    texts = [word.text.lower() for word in caption]
    start = int(texts[:1] != said[:1] and texts[:1] in (["a"], ["an"], ["the"]))
    if not said or texts[start : start + len(said)] != said:
        return caption
    rest = caption[start + len(said) :]
    return rest[1:] if not rest or rest[0].text == "." else caption


def shared_legend(caption: Phrase) -> Phrase:
    """The colours and line styles alone: the rest may speak of panels that were left out."""
    stops = [index + 1 for index, word in enumerate(caption) if word.text == "."]
    kept: Phrase = ()
    for start, end in pairwise([0, *stops, len(caption)]):
        tokens = tagged_tokens(caption[start:end])
        if _KEY.occurs(tokens) and not (_LETTER.occurs(tokens) or _PLACE.occurs(tokens)):
            kept += caption[start:end]
    return kept[:-1] if kept and kept[-1].text == "." else kept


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
    pieces = list(_readable(caption))
    if not pieces:
        return ()
    kept = _panels([tokens for _, tokens in pieces], limit)
    if 0 not in kept:
        legends = (tokens for _, tokens in pieces[1:] if _LEGEND.occurs(tokens))
        kept[0] = _opening(pieces[0][1], limit, sum(map(_length, legends)))
    # The sentences that explain the most come first.
    others = range(max(kept) + 1, len(pieces))  # Those between panels speak of one panel.
    for index in sorted(others, key=lambda index: -len(_KEY.spans(pieces[index][1]))):
        room = limit - sum(map(_length, kept.values()))
        if _LEGEND.occurs(pieces[index][1]):
            # A plot cannot be read without its legend, so that may run over.
            is_first = not any(_LEGEND.occurs(tokens) for tokens in kept.values())
            room = max(room, limit) if is_first else room
            short = _within(pieces[index][1], room * 4 // 3, at_phrases=False)
            kept[index] = short if _LEGEND.occurs(short) else ()
    for index in others:
        # "Values ≥90% are green" needs the sentence that says which values.
        has_threshold = any(t.word.text[:1] in "≥≤<>" for t in kept.get(index, ()))
        if has_threshold and not kept.get(index - 1):
            kept[index] = ()
    words: Phrase = ()
    for index in sorted(index for index in kept if kept[index]):
        if words and words[-1].text not in "?!":
            words += (Word(".", ".", words[-1].source, WordKind.PUNCTUATION, glued=True),)
        words += _words(pieces[index][0], kept[index])
    return words


def _opening(tokens: Tokens, limit: int, legend: int) -> Tokens:
    """On one line if enough of it is left, and shorter still to make room for the legend."""
    line = _within(tokens, min(_ONE_LINE, max(limit - legend, limit // 3)))
    loses_legend = _LEGEND.occurs(tokens) and not _LEGEND.occurs(line)
    if 3 * _length(line) > min(_length(tokens), _ONE_LINE) and not loses_legend:
        return line
    return _within(tokens, limit) or _within(tokens, 3 * limit // 2)


def _panels(sentences: list[Tokens], limit: int) -> dict[int, Tokens]:
    """The sentences about one panel each, which come all or not at all."""
    indices = [index for index, tokens in enumerate(sentences) if _is_panel(tokens)]
    room = limit if 0 in indices else limit - min(_length(sentences[0]), limit // 4)
    for each in (room // max(len(indices), 1), 3 * room // max(2 * len(indices), 1)):
        short = {index: _within(sentences[index], each) for index in indices}
        if all(short.values()):
            return short
    return dict.fromkeys(indices, ())


def _is_panel(tokens: Tokens) -> bool:
    key = _KEY.match(tokens) or _KEY.match(tokens[1:])
    return bool(_LETTER.match(tokens) or (key and _PLACE.occurs(tokens[:2])))


def _readable(caption: tuple[Sentence, ...]) -> Iterator[tuple[Sentence, Tokens]]:
    """Each sentence without citations and filler, up to where it points at the paper."""
    for sentence in caption:
        for tokens in _by_panel(tagged_tokens(sentence.words)):
            label = tokens[: _LETTER.match(tokens)]
            rest = tidy_tokens(tokens[len(label) :])
            while filler := _OPENING.match(rest):
                rest = rest[filler:]
            if rest or label:
                tokens = (*label, *without(rest, _spare_pointers(rest)))
                head = next((h for h in _heads(tokens) if not _POINTER.occurs(h)), ())
                # Of "A larger version is in Figure S3", nothing true is left.
                yield sentence, () if head and head[-1].text in AUXILIARIES else head


def _spare_pointers(tokens: Tokens) -> Iterator[tuple[int, int]]:
    yield from _SPARE_POINTER.spans(tokens)
    yield from (span for span in _asides(tokens) if _POINTER.occurs(tokens[slice(*span)]))
    for start, end in _NUMBERED.spans(tokens):  # "The update rule (3) is stable."
        if start and end < len(tokens) and tokens[start - 1].tag in NOUNS:
            yield start, end


def _by_panel(tokens: Tokens) -> list[Tokens]:
    """A stop after maths, or a semicolon, may hide where the next panel's sentence starts."""
    starts = [at for at, _ in _LETTER.spans(tokens) if at and tokens[at - 1].text in (".", ";")]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _within(tokens: Tokens, limit: int, at_phrases: bool = True) -> Tokens:
    if _length(tokens) > limit:
        spare = (span for span in _asides(tokens) if not _LEGEND.occurs(tokens[slice(*span)]))
        tokens = without(tokens, spare)
    keys = len(_KEY.spans(tokens))
    heads = (head for head in _heads(tokens, at_phrases) if _length(head) <= limit)
    return next((head for head in heads if len(_KEY.spans(head)) in (0, keys)), ())


def _asides(tokens: Tokens) -> list[tuple[int, int]]:
    spans = [
        (start, end)
        for start, end in bracket_spans(tokens)
        if start and tokens[start].text == "(" and not tokens[start].word.glued
    ]
    # "The cost of a read (write) after ten reads (ten writes)" describes two cases at once.
    inner = [[token.word.text for token in tokens[start + 1 : end - 1]] for start, end in spans]
    is_case = len(inner) > 1 and len(inner[0]) == 1 and inner[0][0].islower()
    echoed = is_case and any(text.startswith(inner[0][0]) for text in inner[1])
    return [] if echoed else spans


def _heads(tokens: Tokens, at_phrases: bool = True) -> Iterator[Tokens]:
    """The whole, then the openings that stand alone, from the longest to the shortest."""
    yield trim(tokens)
    label = 4 if _is_panel(tokens) else 0
    ends = {start for start, _ in _CLAUSE_BREAK.spans(tokens) if start > label}
    ends -= {start + 1 for start, _ in _KEY.spans(tokens)}  # "Blue:" is nothing by itself.
    # A statement is not cut at a phrase, because it could lose its condition.
    clause = tokens[: min(ends, default=len(tokens))]
    for start, _ in _PHRASE_BREAK.spans(clause) if at_phrases and not _is_statement(clause) else ():
        if start >= label + 2 and _is_complete(tokens[:start], tokens[start:]):
            # The participle says what is counted: "the number of cases solved".
            is_counted = tokens[start].text.endswith("ed") and _COUNT.occurs(tokens[:start])
            ends.add(start + is_counted)
    yield from (trim(tokens[:end]) for end in sorted(ends, reverse=True) if not tokens[end].depth)


def _topics(tokens: Tokens) -> Iterator[Tokens]:
    """Openings that only name the subject, for a title with the caption under it."""
    for start, _ in () if _is_statement(tokens) else reversed(_TOPIC_BREAK.spans(tokens)):
        head = tokens[:start]
        # It cannot end as "Yield for the set" does, before "of beds".
        dangles = tokens[start].text == "of" and any(token.tag == "IN" for token in head)
        is_long = start > 1 + (tokens[0].tag == "DT")
        if is_long and not dangles and not tokens[start].depth and _is_complete(head, ()):
            yield head


def _is_statement(tokens: Tokens) -> bool:
    """In a caption, most words that could be a verb, such as "plots", are nouns."""
    for token, following in pairwise(token for token in tokens if not token.depth):
        if token.text in ("which", "that", "where", "when"):
            return False
        has_object = following.tag in ("DT", "RB", "JJR", "PRP$", "CD") or following.text == "that"
        if token.text in ("we", "it", "they") or token.tag == "MD":
            return True
        is_verb = token.text in AUXILIARIES or has_object or usual_tag(token.text) == "VBZ"
        if token.tag in FINITE and is_verb:
            return True
    return False


def _is_complete(head: Tokens, tail: Tokens) -> bool:
    said = [token.text for token in head]
    partners = (_PARTNERS[text] for text in said if text in _PARTNERS)
    later = {token.text for token in tail}
    # "The model with the best score" is not "the model", and half a sequence is another one.
    if _SELECTS.match(tail) or "followed" in later:
        return False
    if any(later.intersection(words) and set(said).isdisjoint(words) for words in partners):
        return False
    return any(token.tag in (*NOUNS, ")", "VBP", "VBZ") for token in trim(head)[-1:])


def _length(tokens: Tokens) -> int:
    return sum(len(token.word.text) + (not token.word.glued) for token in tokens)


def _words(sentence: Sentence, tokens: Tokens) -> Phrase:
    words = excerpt(sentence, positions(tokens))
    # Many papers set a caption's opening in bold. On a frame, the title does that job.
    loud = {"textbf", "textit", "emph"}.intersection(*(word.styles for word in words))
    return tuple(
        word._replace(
            glued=word.glued and index > 0,
            styles=tuple(style for style in word.styles if style not in loud),
        )
        for index, word in enumerate(words)
    )
