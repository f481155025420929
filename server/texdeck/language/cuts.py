"""The phrases and clauses that a claim can lose and still be true and grammatical."""

from collections.abc import Iterator

from texdeck.language import syntax
from texdeck.language.framing import drop_openings
from texdeck.language.tags import BE, FINITE, NOUNS
from texdeck.language.tidying import trim
from texdeck.language.tokens import Pattern, Tokens, count_words, positions
from texdeck.language.weights import terms

_FEWEST_WORDS = 5
_FEWEST_TERMS = 3
_MOST_VERSIONS = 40

_EXAMPLES = (
    r"such as|including|e\.g\.?|for (?:example|instance)|like|namely|especially|particularly"
    r"|in particular|notably|ranging from"
)
_EXAMPLE = Pattern(_EXAMPLES)
_COMMENT = Pattern(
    r"which|who|whose|(?:\w+ )?of (?:which|whom)|i\.e\.?|that is ,|(?:also )?(?:known as|called)"
)
_REASON = Pattern(
    r"because|since|so that|so as to|in order to|due to|thanks to|owing to|with the (?:aim|goal) of"
    r"|as (?=we |it |they |this |there )\w+"
)
_CONSEQUENCE = Pattern(
    r"(?:(?:and )?(?:thus|thereby|hence|therefore|effectively|potentially|often|ultimately) )?"
    r"(?:making|allowing|enabling|leading|resulting|yielding|giving|providing|showing|suggesting"
    r"|indicating|demonstrating|confirming|implying|meaning|causing|ensuring|reducing|improving"
    r"|achieving|outperforming|producing|creating|offering|highlighting|leaving|avoiding|reflecting"
    r"|increasing|obtaining|forming|requiring|preventing|facilitating|revealing|limiting|aiming)",
    r"(?:and )?(?:thus|thereby|hence|therefore|consequently|as a result)",
    r"(?:inspired|motivated) by|following|similar(?:ly)? to|as (?:in|done|proposed|suggested)",
)
_BACKGROUND = Pattern(
    r"(?:in order |so as )?to|(?:inspired|motivated) by|following|building (?:on|upon)|due to"
    r"|because|since|as (?!long|soon|far|for|to|of)\S+|thanks to|owing to|in addition to|besides"
    r"|apart from|instead of|rather than|similar(?:ly)? to|in line with|in (?:the )?light of"
    r"|for (?:simplicity|clarity|brevity|completeness|convenience)|in recent years|recently"
)
_CONCESSION = Pattern("although|while|whilst|though|even though|despite|in spite of")
# "To our knowledge" is a hedge, and "To be safe, X must ..." a condition.
_NOT_BACKGROUND = Pattern(r"to (?:the|our|my|a|some|date|first)|since <num>|as <math>")
_NECESSITY = Pattern(
    r"must|needs?|needed|should|ha(?:ve|s) to|requires?|required|suffices|can|necessary"
)
_ANNOUNCEMENT = Pattern(
    r"following|follows|below|two|three|four|five|several|twofold|threefold|this|form|as|by"
)
_ENUMERATION = Pattern(r"two|three|four|five|both|consists?|composed|comprises?|divided|:")
_REPORT = Pattern(r"<named>|al\.|according to|let|suppose|assume|whether")
_QUALIFICATION = Pattern(
    r"but|unless|except|although|though|albeit|provided|assuming|respectively|at least|as long as",
    r", (?:if|when|whenever|while|whereas|only|for all|for any)",
)
_VAGUE_ENDINGS = Pattern(
    r"(?:tasks|methods|approaches|models|features|things|factors|problems|applications|cases|areas"
    r"|domains|techniques|properties|issues|systems|information|ways?|fact|question|idea|one)"
)


def safe_versions(claim: Tokens) -> list[Tokens]:
    """The claim, and then what is left of it after one safe cut or several."""
    versions = [claim]
    seen = {positions(claim)}
    for version in versions:
        if version[-1].text == "?":
            continue
        for shorter in map(trim, _cut_once(version)):
            if len(versions) < _MOST_VERSIONS and positions(shorter) not in seen:
                seen.add(positions(shorter))
                if _says_enough(shorter) and syntax.is_clause(shorter):
                    versions.append(shorter)
    return versions


def _cut_once(tokens: Tokens) -> Iterator[Tokens]:
    yield from _cut_tails(tokens)
    yield from _cut_lead_in(tokens)
    yield from _cut_insertions(tokens)
    yield from _take_later_clause(tokens)


def _says_enough(tokens: Tokens) -> bool:
    content = len(terms(token.word for token in tokens)) + syntax.has_quantity(tokens)
    return count_words(tokens) >= _FEWEST_WORDS and content >= _FEWEST_TERMS


def _cut_tails(tokens: Tokens) -> Iterator[Tokens]:
    verb = syntax.main_verb(tokens)
    if verb is None:
        return
    for index in range(verb + 1, len(tokens) - 1):
        if not tokens[index].depth and _tail_can_go(tokens[:index], tokens[index:], verb):
            yield tokens[:index]


def _tail_can_go(head: Tokens, tail: Tokens, verb: int) -> bool:
    mark, rest = tail[0].text, tail[1:]
    if mark == ";":
        return syntax.is_clause(drop_openings(rest)) and not _limits(head, rest)
    if mark in (":", "—", "–"):
        return _explanation_can_go(head, tail)
    if mark == ",":
        return _addition_can_go(head, rest, verb) and not _limits(head, rest)
    if head[-1].tag == ",":
        return False
    if mark == "and":
        return _conjunct_can_go(head, rest, verb) and not _limits(head, rest)
    if tail[0].text in ("because", "since", "in", "so") and _REASON.match(tail):
        return head[-1].tag != "RB" and _reason_can_go(head, tail) and not _limits(head, rest)
    return False


def _limits(head: Tokens, tail: Tokens) -> bool:
    """Whether the tail may hold a limit on the head's claim, or the rest of its list."""
    if _QUALIFICATION.occurs(tail) or tail[0].text in ("however", "otherwise", "yet"):
        return True
    continues = bool(syntax.find_marks(tail, "and", "or"))
    return continues and _ENUMERATION.occurs(head)


def _explanation_can_go(head: Tokens, tail: Tokens) -> bool:
    mark, rest = tail[0], tail[1:]
    if mark.text == "–" and mark.word.glued:
        return False
    dashes = syntax.find_marks(head + rest, "—", "–")
    if _ANNOUNCEMENT.occurs(head[-6:]) or head[-1].tag.startswith("VB") or dashes:
        return False
    if _VAGUE_ENDINGS.match(head[-1:]) or _limits(head, rest) or count_words(head) < 7:
        return False
    return syntax.is_clause(rest) or _EXAMPLE.match(rest) > 0 or _COMMENT.match(rest) > 0


def _addition_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For what follows a comma."""
    if _EXAMPLE.match(rest):
        return not syntax.has_verb(rest) or syntax.has_subordinate(rest)
    if _COMMENT.match(rest):
        return not _resumes_list(rest)
    if _REASON.match(rest) or (
        rest[0].text in ("as", "so") and syntax.starts_with_subject(rest[1:])
    ):
        return _reason_can_go(head, rest)
    if _CONSEQUENCE.match(rest):
        # After another -ing phrase it is an item of a list.
        return not any(token.tag == "VBG" for token in head[-6:]) and not _resumes_list(rest)
    return rest[0].text == "and" and _conjunct_can_go(head, rest[1:], verb)


def _resumes_list(rest: Tokens) -> bool:
    """As in "We use A, which is new, and B"."""
    return any(
        rest[index + 1].text in ("and", "or", "as", "to", "with", "into", "than")
        and not syntax.has_verb(rest[index:])
        for index in syntax.find_marks(rest[:-1], ",")
    )


def _reason_can_go(head: Tokens, reason: Tokens) -> bool:
    if reason[0].text == "since" and not syntax.has_verb(reason):
        return False
    if reason[0].text in ("in", "so") and _NECESSITY.occurs(head):
        return False
    # "It is not used because it is fast" denies the reason, not the use.
    denied = reason[0].position == head[-1].position + 1 and syntax.NEGATION.occurs(head)
    return not denied and head[0].text not in ("this", "that")


def _conjunct_can_go(head: Tokens, rest: Tokens, verb: int) -> bool:
    """For a second clause or predicate after "and"."""
    if not rest or syntax.CONDITION.occurs(rest) or syntax.has_subordinate(head[verb:]):
        return False
    after_comma = rest[0].position - head[-1].position > 2
    if syntax.starts_with_subject(drop_openings(rest)):
        listing = len(syntax.find_marks(head[verb:], ",")) > 0 and rest[0].tag != "PRP"
        return (after_comma and not listing) or rest[0].text in ("we", "it", "they", "there")
    second = next((token for token in rest if token.tag != "RB"), rest[0])
    if second.tag not in FINITE or (head[-1].tag not in NOUNS and not after_comma):
        return False
    # "We train, tune and test it": the verbs before share the object that would go.
    shared = head[-1].tag.startswith("VB") or syntax.find_marks(head[verb:], ",")
    return not shared and len(head) - verb > 2


def _cut_lead_in(tokens: Tokens) -> Iterator[Tokens]:
    concession = _CONCESSION.match(tokens)
    if not (concession or _BACKGROUND.match(tokens)) or _NOT_BACKGROUND.match(tokens):
        return
    for comma in syntax.find_marks(tokens, ","):
        lead, rest = tokens[:comma], tokens[comma + 1 :]
        if not rest or not syntax.starts_with_subject(drop_openings(rest)):
            continue
        if syntax.CONDITION.occurs(lead) or syntax.main_verb(lead) is not None:
            return
        if lead[0].text in ("to", "in") and _NECESSITY.occurs(rest):
            return
        if concession and (merged := _replace_pronoun(lead[concession:], rest)):
            yield merged
        elif not syntax.ANAPHOR.occurs(rest):
            yield drop_openings(rest)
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
    return () if empty or rival or syntax.ANAPHOR.occurs(second[1:]) else subject + second[1:]


def _cut_insertions(tokens: Tokens) -> Iterator[Tokens]:
    dashes = syntax.find_marks(tokens, "—") or syntax.find_marks(tokens, "–")
    if len(dashes) == 2 and not (tokens[dashes[0]].text == "–" and tokens[dashes[0]].word.glued):
        inside = tokens[dashes[0] + 1 : dashes[1]]
        guards = (syntax.NEGATION, syntax.CONDITION, syntax.HEDGE, syntax.CONTRAST)
        if not syntax.has_quantity(inside) and not any(guard.occurs(inside) for guard in guards):
            yield tokens[: dashes[0]] + tokens[dashes[1] + 1 :]
    commas = syntax.find_marks(tokens[:-1], ",")
    for number, start in enumerate(commas):
        head = tokens[:start]
        if not head or head[-1].tag not in (*NOUNS, ")") or syntax.has_verb(head):
            continue
        if not (_EXAMPLE.match(tokens, start + 1) or _COMMENT.match(tokens, start + 1)):
            continue
        # The insertion ends at the comma before the subject's verb.
        end = next((end for end in commas[number + 1 :] if _starts_predicate(tokens[end + 1 :])), 0)
        if end and not _QUALIFICATION.occurs(tokens[start:end]) and count_words(head) > 1:
            yield head + tokens[end + 1 :]


def _starts_predicate(tokens: Tokens) -> bool:
    return next((token.tag for token in tokens if token.tag != "RB"), "") in FINITE


def _take_later_clause(tokens: Tokens) -> Iterator[Tokens]:
    for index in syntax.find_marks(tokens[:-2], ";", ":", ",", "—"):
        head, rest = tokens[:index], tokens[index + 1 :]
        if tokens[index].text == ",":
            if rest[0].text not in ("and", "but", "so", "yet"):
                continue
            rest = rest[1:]
        if not head or not is_plain_assertion(head):
            continue
        if (
            rest[0].text != "we"
            and tokens[index].text == ":"
            and syntax.find_marks(rest, ";", "and")
        ):
            continue
        if merged := _replace_pronoun(head, rest):
            yield merged
        rest = drop_openings(rest)
        if syntax.starts_with_subject(rest) and not syntax.ANAPHOR.occurs(rest):
            yield rest


def is_plain_assertion(tokens: Tokens) -> bool:
    """Whether a clause sets no scope, condition or speaker for the clauses after it."""
    scopes = (syntax.CONDITION, syntax.HEDGE, _REPORT)
    if any(scope.occurs(tokens) for scope in scopes) or syntax.find_marks(tokens, "that", ":"):
        return False
    return syntax.starts_with_subject(tokens) and syntax.is_finished(tokens)
