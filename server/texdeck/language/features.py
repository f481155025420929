"""What the classifiers know about a sentence and a word. A feature that is left out is 0.

Model files hold these names, so a feature's meaning must never change under its name.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from texdeck.language.roles import Role, section_roles
from texdeck.language.tags import tagged_tokens
from texdeck.language.tidying import POINTER
from texdeck.language.tokens import Pattern, Tokens, count_words, tokenise
from texdeck.language.weights import Weights, cosine, terms
from texdeck.paper import Paper, Section, Sentence, WordKind

Features = dict[str, float]

# The four features of "slides from corpus statistics", 4.2.1. Its first has three values.
PUBLISHED_FEATURES = ("first", "last", "below-heading", "thematic-decile", "long")

_SHORT_WORDS = 7
_WINDOW = 2
_PHRASE_OPENERS = ("IN", "TO", "CC", "WDT", "WP", "WRB", "MD", "VBZ", "VBP", "VBD")
_CUES = {
    "we": Pattern("we|our"),
    "proposal": Pattern(
        r"we (?:\w+ )?(?:propose|present|introduce|develop)d?|contributions?|novel"
    ),
    "this-paper": Pattern("this (?:paper|work|study|article)"),
    "goal": Pattern("goal|aim|task|problem|challenges?|idea|question|hypothesis|key|main"),
    "finding": Pattern(r"outperform\w*|improve\w*|better|best|achiev\w+|significant\w*|higher"),
    "contrast": Pattern("however|but|although|unlike"),
    "example": Pattern(r"example|instance|e\.g\.|such as"),
    "future": Pattern("future"),
    "pointer": Pattern(POINTER),
    "citation": Pattern(r"<cite>|<named>|et al\.?"),
    "backwards": Pattern("^(?:this|these|it|they|that|such|thus|then|here)"),
    "question": Pattern(r"\?"),
    "colon": Pattern(":"),
}
_SUMMING_UP = (Role.ABSTRACT, Role.CONCLUSION)


def sentence_features(paper: Paper, weights: Weights) -> dict[Sentence, Features]:
    """For every sentence of the paper, in order."""
    roles = section_roles(paper)
    rows: dict[Sentence, Features] = {}
    for section in paper.sections:
        # The training data has no abstracts, and a conclusion is most like one.
        role = Role.CONCLUSION if section.abstract else roles[section]
        for sentence, place in _places(section):
            rows[sentence] = {f"role={role}": 1.0, **place, **_wording(sentence)}
    thematic = sorted(map(weights.sentence, rows))
    themes = _Themes(paper, weights, roles)
    for section in paper.sections:
        heading = weights.vector(section.title)
        for paragraph in section.paragraphs:
            for sentence in paragraph.sentences:
                rank = bisect_right(thematic, weights.sentence(sentence))
                rows[sentence]["thematic-decile"] = math.ceil(10 * rank / len(thematic))
                rows[sentence] |= themes.describe(sentence, roles[section], heading)
    return rows


def word_features(sentence: Sentence, weights: Weights) -> list[Features]:
    """For every word: its tf·idf, the five tags around it and the length of its phrase.

    The published phrase is the one that was cut, which only the answer tells. Ours is the one
    that the word stands in, from one preposition, verb or punctuation mark to the next.
    """
    tokens = tagged_tokens(sentence.words)
    tags = [*[""] * _WINDOW, *(token.tag for token in tokens), *[""] * _WINDOW]
    return [
        {
            "tf-idf": weights.word(token.word) / 10,
            "phrase-length": math.log(length),
            **{f"tag{k - _WINDOW:+}={tags[token.position + k]}": 1 for k in range(2 * _WINDOW + 1)},
        }
        for token, length in zip(tokens, _phrase_lengths(tokens), strict=True)
    ]


def _places(section: Section) -> Iterator[tuple[Sentence, Features]]:
    total = sum(len(paragraph.sentences) for paragraph in section.paragraphs)
    before = 0
    for number, paragraph in enumerate(section.paragraphs):
        for index, sentence in enumerate(paragraph.sentences):
            place: Features = {
                "first": index == 0,
                "last": 0 < index == len(paragraph.sentences) - 1,
                "below-heading": number == 0,
                "opens-section": before == 0,
                "section-share": before / total,
                "section-depth": math.log1p(before),
            }
            yield sentence, place
            before += 1


def _wording(sentence: Sentence) -> Features:
    tokens = tokenise(sentence.words)
    length = max(count_words(tokens), 1)
    words = [token.word for token in tokens]
    return {
        "long": length > _SHORT_WORDS,
        "length": math.log(length),
        "numbers": min(sum(token.text == "<num>" for token in tokens) / length, 0.5),
        "content": min(len(terms(words)) / length, 1.0),
        "symbols": sum(w.kind is WordKind.MATH or len(w.text) == 1 for w in words) / len(words),
        **{f"cue={name}": 1.0 for name, cue in _CUES.items() if cue.occurs(tokens)},
    }


class _Themes:
    """What the paper is about, as its title, its summaries and its repeated terms tell."""

    def __init__(self, paper: Paper, weights: Weights, roles: dict[Section, Role]) -> None:
        self._weights = weights
        self._title = weights.vector(paper.title)
        self._whole = weights.vector(word for one in paper.sentences() for word in one.words)
        self._seen: set[str] = set()
        self._sections: Counter[str] = Counter()
        self._summaries: Counter[str] = Counter()
        self._introduction: Counter[str] = Counter()
        for section in paper.sections:
            stems = [t for p in section.paragraphs for s in p.sentences for t in terms(s.words)]
            self._sections.update(set(stems))
            if roles[section] in _SUMMING_UP:
                self._summaries.update(stems)
            elif roles[section] is Role.INTRODUCTION:
                self._introduction.update(stems)
        self._section_count = sum(bool(section.paragraphs) for section in paper.sections)

    def describe(self, sentence: Sentence, role: Role, heading: dict[str, float]) -> Features:
        """Call it in the paper's order: it remembers which terms have been introduced."""
        vector = self._weights.vector(sentence.words)
        if not vector:
            return {}
        counts = self._weights.counts
        fresh = [stem for stem in vector if stem not in self._seen]
        self._seen.update(fresh)
        return {
            "title": cosine(vector, self._title),
            "heading": cosine(vector, heading),
            "centrality": cosine(vector, self._whole),
            "repetition": fmean(math.log1p(counts[stem]) for stem in vector),
            "singletons": fmean(counts[stem] <= 1 for stem in vector),
            "spread": fmean(self._sections[stem] for stem in vector) / self._section_count,
            "introduces": math.log1p(sum(counts[stem] >= 5 for stem in fresh)),
            # A sentence does not count as its own echo.
            "in-summaries": fmean(self._summaries[s] > (role in _SUMMING_UP) for s in vector),
            "in-introduction": fmean(
                self._introduction[stem] > (role is Role.INTRODUCTION) for stem in vector
            ),
        }


def _phrase_lengths(tokens: Tokens) -> list[int]:
    phrases, number = [], 0
    for token in tokens:
        number += token.tag in _PHRASE_OPENERS or token.word.kind is WordKind.PUNCTUATION
        phrases.append(number)
    sizes = Counter(phrases)
    return [sizes[number] for number in phrases]
