"""Finds the noun phrases that say what a slide is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from texdeck.language.tags import tag_words
from texdeck.language.tokens import word_set
from texdeck.language.weights import Weights, is_stop_word, terms
from texdeck.paper import Phrase, WordKind

_LONGEST = 4
_VAGUE = word_set("""
    various different new first second last next previous respective corresponding certain own
    possible given all large small typical particular several relevant problem
""")


def key_phrases(
    shown: Sequence[Phrase], around: Sequence[Phrase], weights: Weights, language: str
) -> list[Phrase]:
    """Phrases from what is `shown`, best first. One that recurs in the text `around` gains."""
    split = _noun_phrases if language == "english" else _content_runs
    pairs: Counter[tuple[str, ...]] = Counter()
    for words in (*shown, *around):
        pairs.update(pairwise(terms(words, language)))
    scores: dict[Phrase, float] = {}
    for order, words in enumerate(shown):
        for phrase in split(words):
            weight = sum(weights.word(word) for word in phrase) / len(phrase) ** 0.5
            recurs = pairs[tuple(terms(phrase, language)[-2:])]
            scores[phrase] = weight * (1 + min(recurs, 6)) / (1 + 0.15 * order)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def opening_phrase(words: Phrase, language: str) -> Phrase:
    """The noun phrase that the words start with, without its article."""
    first = next(_noun_phrases(words), ()) if language == "english" else ()
    return first if first and first[0] in words[:2] else ()


def closing_phrase(words: Phrase, language: str) -> Phrase:
    """The noun phrase in a closing "is the …"."""
    last = [(), *_noun_phrases(words)][-1] if language == "english" else ()
    before = [word.text for word in words[: -len(last) or None][-2:]]
    return last if last == words[-len(last) :] and before == ["is", "the"] else ()


def _noun_phrases(words: Phrase) -> Iterator[Phrase]:
    tags = tag_words(words)
    # A word after a number is its unit.
    after = ("", *tags)
    tags = tuple("" if before == "CD" else tag for before, tag in zip(after, tags, strict=False))
    tagged = zip(words, tags, strict=True)
    for is_nominal, group in groupby(
        tagged,
        key=lambda pair: (
            pair[0].kind is WordKind.TEXT
            and (pair[1].startswith("NN") or pair[1] == "JJ")
            and pair[0].text.lower() not in _VAGUE
            and not is_stop_word(pair[0].text)
            and "texttt" not in pair[0].styles
        ),
    ):
        run = list(group)
        while run and not run[-1][1].startswith("NN"):
            run.pop()
        # A piece such as "-means" belongs to the maths before it.
        if is_nominal and run and len(run) <= _LONGEST and run[0][0].text[0].isalpha():
            yield tuple(word for word, _ in run)


def _content_runs(words: Phrase) -> Iterator[Phrase]:
    """Without a tagger, the words that follow a stop word are most often a noun phrase."""
    for is_content, group in groupby(
        words, key=lambda word: word.kind is WordKind.TEXT and not is_stop_word(word.text)
    ):
        run = tuple(group)
        if is_content and len(run) <= 2 and run[0].text[0].isalpha():
            yield run
