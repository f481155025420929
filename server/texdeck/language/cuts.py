"""The phrases and clauses that a claim can lose and still be true and grammatical."""

from collections.abc import Iterator

from texdeck.language import syntax
from texdeck.language.framing import drop_openings
from texdeck.language.tags import BE, FINITE, NOUNS
from texdeck.language.tails import COMMENT, EXAMPLE, QUALIFICATION, cut_tails
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words, positions
from texdeck.language.weights import terms

# Past this many tokens it is a list or a table that was read as a sentence, and is not cut.
LONGEST_CLAIM = 150
_FEWEST_WORDS = 5
_FEWEST_TERMS = 3
_MOST_VERSIONS = 24

_BACKGROUND = Pattern(
    r"(?:in order |so as )?to|(?:inspired|motivated) by|following|building (?:on|upon)|due to"
    r"|because|since|as (?!long|soon|far|for|to|of)\S+|thanks to|owing to|in addition to|besides"
    r"|apart from|instead of|similar(?:ly)? to|in line with|in (?:the )?light of"
    r"|for (?:simplicity|clarity|brevity|completeness|convenience)|for \w+ purposes"
)
# What we did stays true without how or when we did it. A result may not.
_CIRCUMSTANCE = Pattern(
    r"(?:by|after|before) \w+ing|using|based on|having|drawing on|together with"
)
_CONCESSION = Pattern("although|while|whilst|though|even though|despite|in spite of")
# "To our knowledge" is a hedge, and "As the mesh grows" a condition.
_NOT_BACKGROUND = Pattern(
    r"to (?:the|our|my|a|some|date|first|leading)|since <num>|as <math>|while \w+ing"
    r"|as (?:[^ ,]+ ){1,8}(?:(?:in|de)creas\w+|grows?|approaches|goes|becomes?|gets?|tends?|moves?)"
)
_REPORT = Pattern(r"<named>|al\.|according to|let|suppose|assume|whether")


def safe_versions(claim: Tokens) -> list[Tokens]:
    """The claim, and then what is left of it after one safe cut or several."""
    versions = [claim]
    if len(claim) > LONGEST_CLAIM or claim[-1].text == "?":
        return versions
    seen = {positions(claim)}
    for version in versions:
        for shorter in map(trim, _cut_once(version)):
            if len(versions) == _MOST_VERSIONS:
                return versions
            if positions(shorter) not in seen:
                seen.add(positions(shorter))
                if _says_enough(shorter) and syntax.is_clause(shorter):
                    versions.append(shorter)
    return versions


def _cut_once(tokens: Tokens) -> Iterator[Tokens]:
    yield from _cut_lead_in(tokens)
    yield from cut_tails(tokens)
    yield from _cut_insertions(tokens)
    yield from _take_later_clause(tokens)


def _says_enough(tokens: Tokens) -> bool:
    content = len(terms(token.word for token in tokens)) + syntax.has_quantity(tokens)
    return count_words(tokens) >= _FEWEST_WORDS and content >= _FEWEST_TERMS


def _cut_lead_in(tokens: Tokens) -> Iterator[Tokens]:
    concession, circumstance = _CONCESSION.match(tokens), _CIRCUMSTANCE.match(tokens)
    if not (concession or circumstance or _BACKGROUND.match(tokens)):
        return
    if _NOT_BACKGROUND.match(tokens):
        return
    for end in syntax.find_marks(tokens, ",", "we"):
        # "To save time we ..." needs no comma.
        if tokens[end].text == "we" and tokens[0].text not in ("to", "in"):
            continue
        lead, rest = tokens[:end], drop_openings(trim(tokens[end:]))
        if not rest or not syntax.starts_with_subject(rest):
            continue
        if syntax.CONDITION.occurs(lead) or syntax.main_verb(lead) is not None:
            return
        if not syntax.has_verb(lead) and syntax.is_guarded(lead):
            return
        if lead[0].text in ("to", "in") and syntax.NECESSITY.occurs(rest):
            return
        if circumstance and (rest[0].text != "we" or syntax.is_sensitive(rest)):
            return
        if concession and (merged := _replace_pronoun(lead[concession:], rest)):
            yield merged
        elif not syntax.refers_back(rest):
            yield rest
        return


def _replace_pronoun(first: Tokens, second: Tokens) -> Tokens:
    """From "X is fast" and "it needs memory", makes "X needs memory"."""
    verb = syntax.main_verb(first)
    if verb is None or len(second) < 3 or not syntax.starts_with_subject(first):
        return ()
    subject = first[:verb]
    if subject[-1].tag not in NOUNS or subject[0].text in ("no", "few", "some", "many", "most"):
        return ()
    plural = first[verb].tag == "VBP" and subject[-1].tag == "NNS"
    singular = first[verb].tag == "VBZ"
    if not (second[0].text == "they" and plural) and not (second[0].text == "it" and singular):
        return ()
    # "It is hard to say" refers to nothing, and an object may be what the pronoun means.
    empty = second[0].text == "it" and syntax.find_marks(second, "to", "that", "whether", "how")
    rival = any(token.tag == subject[-1].tag for token in first[verb:]) and second[1].text in BE
    return () if empty or rival or syntax.refers_back(second[1:]) else subject + second[1:]


def _cut_insertions(tokens: Tokens) -> Iterator[Tokens]:
    dashes = syntax.find_marks(tokens, "—") or syntax.find_marks(tokens, "–")
    if len(dashes) == 2 and not (tokens[dashes[0]].text == "–" and tokens[dashes[0]].word.glued):
        inside = tokens[dashes[0] + 1 : dashes[1]]
        if not syntax.is_guarded(inside):
            yield tokens[: dashes[0]] + tokens[dashes[1] + 1 :]
    commas = syntax.find_marks(tokens[:-1], ",")
    for number, start in enumerate(commas):
        head = tokens[:start]
        if not head or head[-1].tag not in (*NOUNS, ")") or syntax.has_verb(head):
            continue
        apposition = tokens[start + 1].text in ("a", "an") and number == 0
        if not (apposition or EXAMPLE.match(tokens, start + 1) or COMMENT.match(tokens, start + 1)):
            continue
        # The insertion ends at the comma before the subject's verb.
        end = next((end for end in commas[number + 1 :] if _starts_predicate(tokens[end + 1 :])), 0)
        inside = tokens[start:end]
        if not end or QUALIFICATION.occurs(inside) or (apposition and head[0].tag in ("IN", "TO")):
            continue
        limits = syntax.is_guarded(inside) and not syntax.has_verb(inside)
        if not limits and (count_words(head) > 1 or apposition):
            yield head + tokens[end + 1 :]


def _starts_predicate(tokens: Tokens) -> bool:
    return next((token.tag for token in tokens if token.tag != "RB"), "") in FINITE


def _take_later_clause(tokens: Tokens) -> Iterator[Tokens]:
    """The point of a sentence may come after a colon or a "but"."""
    for index in syntax.find_marks(tokens[:-2], ":", ",", "—"):
        head, rest = tokens[:index], tokens[index + 1 :]
        if tokens[index].text == ",":
            if rest[0].text not in ("but", "yet"):
                continue
            rest = rest[1:]
        elif rest[0].text != "we" and syntax.find_marks(rest, ";", "and"):
            continue
        if not head or not is_plain_assertion(head) or syntax.find_marks(head, ";"):
            continue
        if merged := _replace_pronoun(head, rest):
            yield merged
        rest = drop_openings(rest)
        # After "but", "the" mostly points into the clause before, and "we" at an exception to it.
        leans = tokens[index].text == "," and rest[0].text in ("the", "we")
        if syntax.starts_with_subject(rest) and not (leans or syntax.refers_back(rest)):
            yield rest


def is_plain_assertion(tokens: Tokens) -> bool:
    """Whether a clause sets no scope, condition or speaker for the clauses after it."""
    scopes = (syntax.CONDITION, syntax.HEDGE, _REPORT)
    if any(scope.occurs(tokens) for scope in scopes) or syntax.find_marks(tokens, "that", ":"):
        return False
    return syntax.starts_with_subject(tokens) and syntax.is_finished(tokens)
