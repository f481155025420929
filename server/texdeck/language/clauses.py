"""Spreads a sentence that stays long over several bullets, or a bullet and its sub-bullets."""

from collections.abc import Iterator
from itertools import pairwise

from texdeck.language import syntax
from texdeck.language.cuts import LONGEST_CLAIM, is_plain_assertion
from texdeck.language.tags import BE, FINITE, NOUNS, tagged_tokens
from texdeck.language.tails import MEANS, ends_with_participle, is_apposition, is_purpose, resumes
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words, positions
from texdeck.paper import Sentence

_FEWEST_HEAD_WORDS = 4
_FEWEST_PART_WORDS = 4
_MOST_ITEMS = 5
_COMFORTABLE_WORDS = 14
# Words that open a sub-bullet which reads on from its bullet.
_JOINTS = (
    r"because|since(?! <num>)|so that|in order to|while|whereas|without \w+ing"
    r"|even (?:if|when|though)|although|unless|as long as|provided that"
)
_CONTINUATION = Pattern(_JOINTS)
_AFTER_COMMA = Pattern(
    _JOINTS,
    r"but|yet|so|thus|thereby|i\.e\.|e\.g\.|namely|with|as(?! well)|especially|rather than|an?"
    r"|by \w+ing|based on|due to|such as|instead of",
)
_EFFECT = Pattern(
    r"(?:\w+ly |also |in turn )?(?:allows|enables|makes|means|leads|results|suggests|indicates"
    r"|shows|reduces|improves|helps|causes|implies|ensures|avoids|yields|confirms|prevents|limits)"
)
_OFFER = Pattern(
    r"we (?:\w+ )?(?:propose|present|introduce|develop|design|describe|build|use|define|derive)d?"
    r" (?:\S+ , )?an?(?: (?!(?:of|for|to|in|on|with|from|that|which) )\S+){1,7}(?: ,)?"
)
_ITEM_LABEL = Pattern(r"(?:\( )?(?:<num>|[a-e]|i{1,3}|iv|v) \)")


def split_clauses(sentence: Sentence, kept: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
    """The bullets as (depth, indices), in order, or nothing where no split reads well.

    Only punctuation, item labels and joining words are left out, so the claim is unchanged.
    """
    tagged = tagged_tokens(sentence.words)
    tokens = tuple(tagged[index] for index in kept)
    if len(tokens) > LONGEST_CLAIM:
        return []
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
    """A clause, and below it one or two phrases that read on from it, as even as can be."""
    splits = list(_split_once(tokens))
    splits += [[*parts, tail] for head, tail in splits[-3:] for parts in _split_once(head)]
    return min(splits, key=_longest_part, default=[])


def _split_once(tokens: Tokens) -> Iterator[list[Tokens]]:
    verb = syntax.main_verb(tokens)
    for index in range(verb + 1, len(tokens) - 1) if verb is not None else ():
        if tokens[index].depth or not (tail := _reading_on(tokens, index)):
            continue
        head = trim(tokens[:index])
        stands = syntax.is_finished(head) and head[-1].tag != "RB"
        if stands and _long_enough(head, tail) and not _returns_to_head(tail):
            yield [head, tail]


def _reading_on(tokens: Tokens, index: int) -> Tokens:
    """What stands from `index` on as a sub-bullet, or nothing if it would not read as one."""
    head, tail = tokens[:index], tokens[index:]
    after_comma = head[-1].text == ","
    if tail[0].text in ("which", "that"):
        # Without its pronoun the clause is about the whole bullet, or about what that offers.
        of_whole = after_comma and tail[0].text == "which" and _EFFECT.match(tail, 1)
        return _predicate(tail[1:]) if of_whole or _OFFER.match(head) == len(head) else ()
    if after_comma and tail[0].text == "where":
        return tail[1:] if syntax.starts_with_subject(tail[1:]) else ()
    if after_comma:
        participle = tail[0].tag == "VBG" and not ends_with_participle(head)
        listed = tail[0].text in ("a", "an") and not is_apposition(head[:-1], tail)
        return tail if (participle or _AFTER_COMMA.match(tail)) and not listed else ()
    follows_noun = head[-1].tag in (*NOUNS, ")") and not syntax.has_subordinate(head)
    means = follows_noun and (MEANS.match(tail) or is_purpose(head, tail))
    # "Not A because B" and "not A, because B" differ.
    return tail if (means or _CONTINUATION.match(tail)) and not syntax.NEGATION.occurs(head) else ()


def _returns_to_head(tail: Tokens) -> bool:
    """Whether the main clause goes on inside the tail, as in "by doing A, and we test B"."""
    for index in syntax.find_marks(tail[1:-1], "and", "but"):
        before, after = tail[: index + 1], tail[index + 2 :]
        apart = before[-1].text == "," or not syntax.has_verb(before)
        if apart and syntax.has_verb(after) and not syntax.has_subordinate(after):
            return True
    return resumes(tail)


def _predicate(tokens: Tokens) -> Tokens:
    """A relative clause without its pronoun: "needs no labels", or "trained on news"."""
    first = next((token for token in tokens if token.tag != "RB"), None)
    if first is None or first.tag not in FINITE:
        return ()
    if first.text not in BE:
        return tokens
    return tokens[1:] if first is tokens[0] and tokens[1].tag not in ("TO", "IN", "WP") else ()


def _longest_part(parts: list[Tokens]) -> int:
    return max(_COMFORTABLE_WORDS, *map(count_words, parts))


def _long_enough(head: Tokens, tail: Tokens) -> bool:
    return count_words(head) >= _FEWEST_HEAD_WORDS and count_words(tail) >= _FEWEST_PART_WORDS
