"""Spreads a sentence that stays long over several bullets, or a bullet and its sub-bullets."""

from itertools import pairwise

from texdeck.language import syntax
from texdeck.language.cuts import is_plain_assertion
from texdeck.language.tags import tagged_tokens
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words, positions
from texdeck.paper import Sentence

_FEWEST_HEAD_WORDS = 4
_FEWEST_PART_WORDS = 4
_MOST_ITEMS = 5
_COMFORTABLE_WORDS = 14
# Words that open a sub-bullet which reads on from its bullet.
_CONTINUATION = Pattern(
    r"because|since(?! <num>)|so that|in order to|while|whereas|but|which|where|such as|including"
    r"|by \w+ing|without \w+ing|instead of|rather than|even (?:if|when|though)|although|unless"
    r"|as long as|provided that"
)
_AFTER_COMMA = Pattern(
    r"\w+ing|so|thus|thereby|i\.e\.|e\.g\.|namely|with|as(?! well)|yet|especially"
)
_NEEDS_COMMA = Pattern("which|where|but|rather than|instead of")
_ITEM_LABEL = Pattern(r"(?:\( )?(?:<num>|[a-e]|i{1,3}|iv|v) \)")


def split_clauses(sentence: Sentence, kept: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
    """The bullets as (depth, indices), in order, or nothing where no split reads well.

    Only punctuation, item labels and a joining "and" are left out, so the claim is unchanged.
    """
    tagged = tagged_tokens(sentence.words)
    tokens = tuple(tagged[index] for index in kept)
    if clauses := _independent_clauses(tokens):
        return [(0, positions(clause)) for clause in clauses]
    parts = _labelled_items(tokens) or _after_colon(tokens) or _continuations(tokens)
    return [(min(number, 1), positions(part)) for number, part in enumerate(parts)]


def _independent_clauses(tokens: Tokens) -> list[Tokens]:
    for index in syntax.find_marks(tokens[:-2], ";", ","):
        joined = tokens[index + 1].text == "and"
        first, second = tokens[:index], tokens[index + 1 + joined :]
        if not first or not (joined or tokens[index].text == ";"):
            continue
        listing = syntax.find_marks(first, ",") or syntax.find_marks(second, ";")
        stands = syntax.starts_with_subject(second) and syntax.is_finished(second)
        if stands and not listing and is_plain_assertion(first) and _long_enough(first, second):
            return [first, second]
    return []


def _labelled_items(tokens: Tokens) -> list[Tokens]:
    """As in "We need (i) a parser and (ii) a tagger"."""
    labels = [
        (start, end)
        for start, end in _ITEM_LABEL.spans(tokens)
        if start and not tokens[start - 1].depth and not tokens[start].word.glued
    ]
    if len(labels) < 2 or tokens[labels[0][1] - 2].word.text not in ("1", "a", "i"):
        return []
    ends = [*(start for start, _ in labels[1:]), len(tokens)]
    items = [tokens[start:end] for (_, start), end in zip(labels, ends, strict=True)]
    return _as_list(tokens[: labels[0][0]], items)


def _after_colon(tokens: Tokens) -> list[Tokens]:
    colons = syntax.find_marks(tokens, ":", "—")
    if len(colons) != 1:
        return []
    head, rest = tokens[: colons[0]], tokens[colons[0] + 1 :]
    marks = syntax.find_marks(rest, ";")
    if not marks and not syntax.has_verb(rest):
        commas = syntax.find_marks(rest[:-1], ",")
        marks = commas if len(commas) > 1 and rest[commas[-1] + 1].text == "and" else []
    bounds = pairwise([-1, *marks, len(rest)])
    return _as_list(head, [rest[start + 1 : end] for start, end in bounds])


def _as_list(head: Tokens, items: list[Tokens]) -> list[Tokens]:
    head, items = trim(head), [_without_and(trim(item)) for item in items]
    if len(items) > _MOST_ITEMS or not all(items) or syntax.main_verb(head) is None:
        return []
    return [head, *items] if count_words(head) >= _FEWEST_HEAD_WORDS - 1 else []


def _without_and(item: Tokens) -> Tokens:
    start = int(bool(item) and item[0].text == "and")
    end = len(item) - (bool(item) and item[-1].text == "and")
    return trim(item[start:end])


def _continuations(tokens: Tokens) -> list[Tokens]:
    """A clause, and below it the phrase that reads on from it, split as evenly as can be."""
    splits = []
    for index in range(1, len(tokens)):
        head, tail = trim(tokens[:index]), tokens[index:]
        if tokens[index].depth or not _reads_on(tokens, index):
            continue
        if _long_enough(head, tail) and syntax.is_clause(head) and head[-1].tag != "RB":
            splits.append([head, tail])
    return min(splits, key=_longest_part, default=[])


def _reads_on(tokens: Tokens, index: int) -> bool:
    if tokens[index - 1].text == ",":
        return bool(_CONTINUATION.match(tokens, index) or _AFTER_COMMA.match(tokens, index))
    return bool(_CONTINUATION.match(tokens, index)) and not _NEEDS_COMMA.match(tokens, index)


def _longest_part(parts: list[Tokens]) -> int:
    return max(_COMFORTABLE_WORDS, *map(count_words, parts))


def _long_enough(head: Tokens, tail: Tokens) -> bool:
    return count_words(head) >= _FEWEST_HEAD_WORDS and count_words(tail) >= _FEWEST_PART_WORDS
