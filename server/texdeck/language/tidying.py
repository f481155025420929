"""The deletions that need no tagger: citations, pointers, an opening connective, the full stop."""

import re

from texdeck.language.tokens import (
    Pattern,
    Tokens,
    bracket_spans,
    count_words,
    positions,
    tokenise,
    without,
    word_set,
)
from texdeck.paper import Sentence, plain_text

_PLACE = (
    r"(?:(?:fig(?:ure)?|tab(?:le|leau|elle)?|(?:sub)?sec(?:tion)?|eq(?:uation|n)?|appendix|chapter"
    r"|algorithm|listing|line|row|column|abbildung|abschnitt|§)s?\.?(?: \.)?)"
)
_LABEL = r"(?:<num>|<ref>|[a-z]|[a-z]\.?\d[\d.]*|\( (?:<num>|[a-z]) \))"
# "Figure 3" or "Tables 1 and 2", whether the author wrote a reference or typed the number.
POINTER = rf"(?:<ref>|{_PLACE} {_LABEL}|§[\d.]+)(?: (?:,|and|, and|–|to) {_LABEL}){{0,4}}"

_HAS_POINTER = Pattern(POINTER)
_POINTING_BRACKET = Pattern(
    r"\( (?:(?:also|but|please|e\.g\.(?: ,)?) )?(?:see|cf\.?|c\.f\.|refer|voir|siehe|vgl\.)",
    rf"\( (?:(?:as|e\.g\.|,|in|from|shown|described|defined|given|discussed|details|dans) ){{0,4}}"
    rf"(?:{POINTER}|<cite>|<named>)(?: (?:[,;] )?(?:{POINTER}|<cite>|<named>)){{0,4}}"
    r"(?: (?:, )?(?:left|right|top|bottom|below|above))? \)",
)
_NAME_AND_YEAR = re.compile(r"(?:[A-Z][^\s\d]{1,30}|al\.?) ?,? \(?(?:19|20)\d\d[a-z]?\b")
_NUMBERED_CITATION = re.compile(r"\[ ?[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3})* ?\]")
# After one of these a citation or a pointer acts as a noun, so the sentence needs it.
_NEEDS_NOUN = word_set("""
    about after against also and as at between by cf. e.g. follow following follows from in
    interval into like of on or per range ref. reference references refs. see than the to unlike
    upon use using versus via with within à avec dans de par selon voir aus bei nach siehe von
    are cite consult extend extends generalise generalize is outperform outperforms up was were
    con da del di door em en laut nel por secondo segundo según van ver véase volgens zie
""")
_CONNECTIVE = Pattern(
    r"(?:(?:more |most |even more |somewhat |perhaps |not |rather )?(?:however|moreover|furthermore"
    r"|further|therefore|thus|hence|consequently|accordingly|additionally|also|besides|finally"
    r"|lastly|last|first(?:ly)?|second(?:ly)?|third(?:ly)?|fourth|next|indeed|instead|rather"
    r"|nevertheless|nonetheless|still|yet|so|but|and|meanwhile|similarly|likewise|conversely"
    r"|specifically|concretely|precisely|formally|importantly|notably|crucially|interestingly"
    r"|surprisingly|unsurprisingly|remarkably|unfortunately|fortunately|clearly|obviously|again"
    r"|naturally|namely|now|alternatively|subsequently|actually|essentially|basically|briefly"
    r"|analogously|afterwards?|correspondingly|equivalently|intuitively|ultimately)"
    r"|in (?:the end|addition|particular|fact|contrast|turn|summary|sum|short|conclusion"
    r"|other words|comparison|essence|detail|doing so|a nutshell"
    r"|(?:the same|a similar) (?:way|vein))|by (?:contrast|comparison)"
    r"|on (?:the )?(?:other hand|one hand|contrary)|as (?:a result|a consequence|such|expected)"
    r"|for (?:example|instance|this (?:reason|purpose)|these reasons)|to (?:this|that) end"
    r"|to (?:summari[sz]e|conclude|sum up|do (?:so|this)|begin with)|that is|that said|of course"
    r"|all in all|at the same time|first of all|because of this|put differently|i\.e\.|e\.g\."
    r"|cependant|toutefois|néanmoins|ainsi|enfin|ensuite|de plus|en effet|en outre|par ailleurs"
    r"|par conséquent|en particulier|par exemple|en revanche) ,",
    r"(?:moreover|furthermore|therefore|hence|consequently|additionally|nevertheless|but|and"
    r"|unfortunately|thus(?! far))(?! ,)",
    r"(?:however|so|yet|also|finally|first|second|next|now|indeed|instead|similarly|in addition"
    r"|meanwhile|analogously|afterwards|likewise|specifically|lastly|subsequently|as a result"
    r"|in particular|in fact|for (?:example|instance))(?= (?:we|the|it|our|there|this|these) )",
    # "Then" and "Here" mostly stand for a condition, which must not vanish.
    r"(?:then|here)(?: ,)?(?= we (?!(?:can|could|would|have|get|obtain) ))",
    r"(?:\( )?(?:<num>|[a-e]|i{1,3}|iv) \)(?! (?:is|are|and|shows|,) )",
    "•",
)
_CLOSING_MARKS = word_set(". , ; : — –")
_FEWEST_WORDS = 2


def tidy(sentence: Sentence) -> tuple[int, ...]:
    """The indices of the words that stay. It is safe in any language."""
    return positions(tidy_tokens(tokenise(sentence.words)))


def tidy_tokens(tokens: Tokens) -> Tokens:
    tidied = trim(drop_connectives(_drop_citations(tokens)))
    return tidied if count_words(tidied) else tokens


def drop_connectives(tokens: Tokens) -> Tokens:
    start = 0
    while length := _CONNECTIVE.match(tokens, start):
        start += length
    rest = tokens[start:]
    return rest if count_words(rest) >= _FEWEST_WORDS else tokens


def trim(tokens: Tokens) -> Tokens:
    """Without the punctuation that a cut or the sentence's end leaves at either edge."""
    start, end = 0, len(tokens)
    while end > start and tokens[end - 1].text in _CLOSING_MARKS:
        end -= 1
    while start < end and tokens[start].text in (",", ";", ":"):
        start += 1
    return tokens[start:end]


def _drop_citations(tokens: Tokens) -> Tokens:
    brackets = [span for span in bracket_spans(tokens) if _cites_or_points(tokens, *span)]
    words = [(index, index + 1) for index, token in enumerate(tokens) if token.text == "<cite>"]
    dropped: list[tuple[int, int]] = []
    for start, end in sorted(brackets + words):
        if dropped and start < dropped[-1][1]:
            continue
        if dropped and [token.text for token in tokens[dropped[-1][1] : start]] == [","]:
            dropped.append((start - 1, end))
        elif not _acts_as_noun(tokens, start, end):
            dropped.append((start, end))
    return without(tokens, dropped)


def _cites_or_points(tokens: Tokens, start: int, end: int) -> bool:
    bracket = tokens[start:end]
    text = plain_text(token.word for token in bracket)
    if bracket[0].text == "[" and _NUMBERED_CITATION.fullmatch(text):
        return True
    if bracket[0].text not in ("(", "["):
        return False
    if _NAME_AND_YEAR.search(text):
        return True
    # "Equation (3)" has its own number in brackets.
    own_number = start > 0 and _HAS_POINTER.match(tokens, start - 1) > 1
    return not own_number and _POINTING_BRACKET.match(bracket) > 0


def _acts_as_noun(tokens: Tokens, start: int, end: int) -> bool:
    if start == 0 or tokens[start - 1].text in _NEEDS_NOUN:
        return True
    if tokens[start - 1].text in ("(", "[", "that", "while", "whereas", "although"):
        return True
    # Between a comma and a word it is a subject: "Later, [3] showed".
    follows = tokens[end].text if end < len(tokens) else "."
    return tokens[start - 1].text in (",", ";", ":") and follows != "."
