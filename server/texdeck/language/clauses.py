"""Spreads a sentence that stays long over several bullets, or a bullet and its sub-bullets."""

from itertools import pairwise

from texdeck.language import syntax
from texdeck.language.cuts import LONGEST_CLAIM, is_plain_assertion
from texdeck.language.joints import break_up
from texdeck.language.tags import SUBORDINATORS, tagged_tokens
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words, positions
from texdeck.paper import Sentence

_FEWEST_HEAD_WORDS = 3
_FEWEST_CLAUSE_WORDS = 5
_MOST_ITEMS = 5
# A piece with more words than this is worth breaking again.
_LONG_PIECE = 16
_ITEM_LABEL = Pattern(r"(?:\( )?(?:<num>|[a-e]|i{1,3}|iv|v) \)")


def split_clauses(sentence: Sentence, kept: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
    """The bullets as (depth, indices), in order, or nothing where no split reads well.

    Only punctuation, item labels and a joining "and" are left out, so the claim is unchanged.
    """
    tagged = tagged_tokens(sentence.words)
    tokens = tuple(tagged[index] for index in kept)
    if len(tokens) > LONGEST_CLAIM:
        return []
    if clauses := _independent_clauses(tokens):
        groups = list(map(_break_long, clauses))
    else:
        listed = _labelled_items(tokens) or _after_colon(tokens) or _predicates(tokens)
        groups = [listed or break_up(tokens)]
    return [(min(n, 1), positions(part)) for parts in groups for n, part in enumerate(parts)]


def _independent_clauses(tokens: Tokens) -> list[Tokens]:
    for index in syntax.find_marks(tokens[:-2], ";", ","):
        joined = tokens[index + 1].text == "and"
        first, second = tokens[:index], tokens[index + 1 + joined :]
        if not first or not (joined or tokens[index].text == ";"):
            continue
        listing = syntax.find_marks(first, ",") or syntax.find_marks(second, ";")
        stands = syntax.starts_with_subject(second) and syntax.is_finished(second)
        long_enough = min(count_words(first), count_words(second)) >= _FEWEST_CLAUSE_WORDS
        if stands and long_enough and not listing and is_plain_assertion(first):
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


def _predicates(tokens: Tokens) -> list[Tokens]:
    parts = syntax.split_predicates(tokens)
    return _as_list(parts[0], parts[1:]) if parts else []


def _as_list(head: Tokens, items: list[Tokens]) -> list[Tokens]:
    head, items = trim(head), [_without_and(trim(item)) for item in items]
    if len(items) > _MOST_ITEMS or not all(items) or syntax.main_verb(head) is None:
        return []
    if count_words(head) < _FEWEST_HEAD_WORDS or head[-1].text in SUBORDINATORS:
        return []
    return [head, *(_break_long(items[0]) if len(items) == 1 else items)]


def _break_long(tokens: Tokens) -> list[Tokens]:
    return (break_up(tokens) if count_words(tokens) > _LONG_PIECE else []) or [tokens]


def _without_and(item: Tokens) -> Tokens:
    start = int(bool(item) and item[0].text == "and")
    end = len(item) - (bool(item) and item[-1].text == "and")
    return trim(item[start:end])
