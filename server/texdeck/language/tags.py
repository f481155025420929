"""Part-of-speech tags for English: each word's usual tag, corrected by its neighbours.

The rules spend their care on one question, which word is a finite verb, because every cut of a
sentence depends on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from texdeck.language.lexicon import can_be_third_person, can_be_verb, usual_tag
from texdeck.language.tokens import Token, Tokens, token_text, tokenise, word_set
from texdeck.paper import Word, WordKind

FINITE = word_set("MD VBD VBP VBZ")
NOUNS = word_set("NN NNS NNP NNPS CD")
BE = word_set("am is are was were be been being isn't aren't wasn't weren't")
AUXILIARIES = BE | word_set("has have had having do does did don't doesn't didn't")
SUBORDINATORS = word_set("""
    although because if iff once though unless until when whenever where whereas whereby wherein
    whether while whilst how why what
""")

_PUNCTUATION_TAGS = {
    **dict.fromkeys(".!?", "."),
    **dict.fromkeys(":;—–-…", ":"),
    **dict.fromkeys("([{", "("),
    **dict.fromkeys(")]}", ")"),
    ",": ",",
}
_PLURAL_SUBJECTS = word_set("we they you i")
_RELATIVES = word_set("which that who")
_BEFORE_INFINITIVE = word_set("do does did don't doesn't didn't")
_OBJECT_OPENERS = word_set("DT PRP$ PRP WRB WP")
_PHRASE_OPENERS = _OBJECT_OPENERS | word_set("JJ JJR CD POS RBR")
_SKIPPED = word_set("RB SYM '' FW")
_FAR = 6  # How far a rule looks for a neighbour.


def tag_words(words: Sequence[Word]) -> tuple[str, ...]:
    """One Penn Treebank tag for each word. Maths and code count as nouns."""
    return tuple(token.tag for token in tagged_tokens(tuple(words)))


def has_finite_verb(words: Sequence[Word]) -> bool:
    return any(token.tag in FINITE and not token.depth for token in tagged_tokens(tuple(words)))


@lru_cache(maxsize=4096)
def tagged_tokens(words: tuple[Word, ...]) -> Tokens:
    tokens = tokenise(words, [_word_tag(word, index) for index, word in enumerate(words)])
    # A bracket does not interrupt the clause around it, so each is tagged apart.
    outside = [token for token in tokens if not token.depth or token.text in ("”", '"')]
    corrected = {
        token.position: token
        for run in ([token for token in tokens if token.depth], outside)
        for token in _correct(run)
    }
    return tuple(corrected[token.position] for token in tokens)


def _word_tag(word: Word, index: int) -> str:
    if word.kind is WordKind.PUNCTUATION:
        # A quotation acts as a noun, for which its closing mark stands.
        return _PUNCTUATION_TAGS.get(word.text, "NNP" if word.text in ("”", '"') else "''")
    tag = usual_tag(token_text(word))
    capital = word.text[1:] != word.text[1:].lower() or (index > 0 and word.text[:1].isupper())
    if word.kind is WordKind.TEXT and capital and tag[:2] in ("NN", "VB", "JJ", "MD"):
        return "NNS" if tag == "NNS" and word.text.endswith("s") else "NNP"
    return tag


@dataclass
class _Place:
    """A word with its neighbours, adverbs aside, and what its clause has had so far."""

    token: Token
    before: Token
    after: Token
    clause_verb: str  # The tag of the clause's finite verb, or "" if it is still to come.
    last_verb: str  # The tag of the last verb that a later one could be coordinated with.
    verb_follows: bool  # A sure finite verb comes before the clause could end.


def _correct(run: list[Token]) -> list[Token]:
    if not run:
        return run
    edge = run[0]._replace(text="", tag="")
    verb_follows = _find_sure_verbs(run)
    clause_verb = last_verb = ""
    fronted = run[0].text in SUBORDINATORS
    for index, token in enumerate(run):
        behind = reversed(run[max(index - _FAR, 0) : index])
        before = next((other for other in behind if other.tag not in _SKIPPED), edge)
        ahead = run[index + 1 : index + _FAR]
        after = next((other for other in ahead if other.tag not in _SKIPPED), edge)
        tag = _choose(_Place(token, before, after, clause_verb, last_verb, verb_follows[index]))
        run[index] = token._replace(tag=tag)
        if tag in FINITE:
            clause_verb = tag
        elif _opens_clause(token) or (tag == "CC" and before.tag == ","):
            clause_verb = ""
        elif fronted and clause_verb and tag == ",":
            clause_verb, fronted = "", False  # The main clause is still to come.
        if tag in FINITE or tag == "VB":
            last_verb = tag
    return run if last_verb or run[-1].tag != "." else _supply_verb(run)


def _supply_verb(run: list[Token]) -> list[Token]:
    """A full sentence has a verb. If only one word can be it, it is, even with no object."""
    found = [
        (index, "VBD" if token.tag == "VBN" else "VBZ")
        for index, token in enumerate(run[1:-1], 1)
        if run[index - 1].tag in ("NN", "NNP", "RB") and run[index + 1].text not in ("of", "by")
        if token.tag == "VBN" or (token.tag == "NNS" and can_be_third_person(token.text))
    ]
    if len(found) == 1 and run[0].tag in ("DT", "PRP$"):
        [(index, tag)] = found
        run[index] = run[index]._replace(tag=tag)
    return run


def _opens_clause(token: Token) -> bool:
    return token.text in SUBORDINATORS or token.text in _RELATIVES or token.tag == ":"


def _find_sure_verbs(run: list[Token]) -> list[bool]:
    follows, found = [], False
    for token in reversed(run):
        follows.append(found)
        if token.tag in ("CC", ",", "PRP") or _opens_clause(token) or token.text in ("as", "since"):
            found = False
        elif token.tag in ("MD", "VBZ") or (token.tag in FINITE and token.text in AUXILIARIES):
            found = True
    return follows[::-1]


def _choose(place: _Place) -> str:
    text, tag = place.token.text, place.token.tag
    if (text, place.before.text) == ("next", "we"):
        return "RB"
    if (place.before.text, text, place.after.text) == ("that", "is", ","):
        return "FW"
    if text in AUXILIARIES:
        return "VB" if tag == "VBP" and place.before.tag in ("MD", "TO") else tag
    if text == "that":
        return _tag_that(place)
    if tag in ("VBD", "VBN"):
        return _tag_past(place)
    if tag == "VBZ" or (tag == "NNS" and can_be_third_person(text)):
        return _tag_s_form(place)
    if tag in ("VB", "VBP") or (tag in ("NN", "JJ") and can_be_verb(text)):
        return _tag_base_form(place)
    if place.before.text == "we" and tag in ("NN", "JJ"):
        return "VBP"
    return tag


def _tag_that(place: _Place) -> str:
    if not place.before.tag and place.after.tag in FINITE:
        return "DT"
    if place.after.text == "of" or (place.before.tag in ("IN", "TO") and place.after.tag == "NN"):
        return "DT"
    return "WDT" if place.before.tag in NOUNS and place.after.tag != "DT" else "IN"


def _tag_past(place: _Place) -> str:
    before, after = place.before, place.after
    if before.text in _PLURAL_SUBJECTS or before.text in ("which", "who", "he", "she"):
        return "VBD"
    if before.tag == "WDT" or (before.text == "it" and not place.clause_verb):
        return "VBD"
    takes_object = after.tag in _PHRASE_OPENERS or after.text == "that"
    if before.tag == "CC" and place.last_verb == "VBD" and takes_object:
        return "VBD"
    has_subject = before.tag in NOUNS or before.text == "this"
    if has_subject and not place.clause_verb and not place.verb_follows:
        naming = place.token.text in ("called", "named", "termed", "dubbed", "denoted", "based")
        irregular = place.token.tag == "VBD" and not place.token.text.endswith("ed")
        if (
            (takes_object and not naming)
            or (irregular and after.tag not in ("IN", "WRB"))
            or before.text == "<named>"
        ):
            return "VBD"
    return "VBN"


def _tag_s_form(place: _Place) -> str:
    before, after = place.before, place.after
    usually_verb = place.token.tag == "VBZ"
    if after.tag == "MD" or (after.text in AUXILIARIES and after.tag in FINITE):
        return "NNS"
    if before.text in ("it", "this", "he", "she", "which", "who", "what"):
        return "VBZ" if usually_verb or not place.clause_verb else "NNS"
    if before.tag == "WDT":
        return "VBZ"
    takes_object = after.tag in _OBJECT_OPENERS and after.text not in _PLURAL_SUBJECTS
    if before.tag in ("CC", ","):
        continues = takes_object and (place.last_verb == "VBZ" or before.tag == ",")
        return "VBZ" if continues or (usually_verb and after.tag not in (".", ",")) else "NNS"
    if after.text == "of" and place.token.text not in ("consists", "comprises"):
        return "NNS"
    if before.tag not in NOUNS and before.tag not in ("VBG", "VBN", "PRP"):
        substantive = before.text in ("each", "latter", "former", "that")
        return "VBZ" if usually_verb and (substantive or takes_object) else "NNS"
    if usually_verb:
        return "NNS" if place.clause_verb and after.tag in (".", ",", "CC") else "VBZ"
    if place.verb_follows or place.clause_verb or before.tag in ("NNS", "CD", "VBN"):
        return "NNS"
    opens = takes_object or after.tag in ("JJ", "JJR", "CD", "POS", "NN", "NNS", "NNP")
    return "VBZ" if opens and after.text not in ("such", "due") else "NNS"


def _tag_base_form(place: _Place) -> str:
    before, after, usual = place.before, place.after, place.token.tag
    usually_verb = usual in ("VB", "VBP")
    otherwise = "NN" if usually_verb else usual
    takes_object = after.tag in _OBJECT_OPENERS and after.text not in _PLURAL_SUBJECTS
    if before.tag == "MD" or before.text in _BEFORE_INFINITIVE or before.text == "us":
        return "VB"
    if before.text in _PLURAL_SUBJECTS:
        return "VBP"
    if before.tag == "TO":
        opens = usual == "NN" and after.tag in ("JJ", "NNS", "NNP", "POS", "CD")
        return "VB" if usually_verb or takes_object or opens else usual
    if not before.tag:
        return "VB" if takes_object or after.text == "that" or usually_verb else usual
    if before.tag in ("CC", ","):
        # As in "Leaks, common in old pumps, limit daily output".
        is_first = before.tag == "," and not (place.last_verb or place.verb_follows)
        takes_object = takes_object or (is_first and usual == "NN" and after.tag == "JJ")
        if not (takes_object or (usually_verb and after.tag not in (".", ","))):
            return otherwise
        return "VB" if place.last_verb in ("VB", "MD") else "VBP"
    if after.tag == "MD" or after.text in AUXILIARIES:
        return otherwise
    if before.tag == "WDT":
        return "VBP" if usually_verb or takes_object or after.tag in ("JJ", "NNS") else usual
    if before.tag == "NNS" or before.text in ("<named>", "al.", "these", "both", "others"):
        free = not place.clause_verb and not place.verb_follows
        likely = takes_object or (usual == "NN" and after.text != "of" and before.tag != "DT")
        return "VBP" if usually_verb or (free and likely) else usual
    if before.tag in NOUNS and usually_verb and not place.clause_verb and not place.verb_follows:
        return "VBP" if after.tag in _PHRASE_OPENERS or after.text == "that" else "NN"
    return otherwise
