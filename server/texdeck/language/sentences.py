"""Where words and sentences begin and end."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from texdeck.language.characters import escape, is_printable
from texdeck.paper import Phrase, Sentence, Source, Word, WordKind

# Stands for inline maths or code while a run of characters is cut into words.
OBJECT = "\ufffc"
PUNCTUATION = frozenset(".,;:!?…()[]{}“”‘’«»„‚‹›\"'`-–—¿¡")


def _table(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These never end a sentence.
_ABBREVIATIONS = _table("""
    e.g. i.e. eg. ie. cf. vs. viz. resp. approx. ca. w.r.t. wrt. s.t. a.k.a. w.l.o.g. incl. esp.
    fig. figs. eq. eqs. eqn. eqns. sec. secs. sect. sects. tab. tbl. ref. refs. thm. def. defn.
    lem. prop. cor. alg. app. ch. chap. vol. pp. suppl. dr. prof. mr. mrs. st. mme. mlle. dept.
    univ. éq. env. c.-à-d. z.b. bzw. vgl. ggf. d.h. abb. sog.
""")
# These keep their stop, and end a sentence only before a word that usually starts one.
_FINAL_ABBREVIATIONS = _table("al. etc. inc. ltd. jr. ph.d. ibid. usw.")
_BEFORE_NUMBERS = _table("no nos p nr ex art")
_STARTERS = _table("""
    a after all also although an another as at because before both but by consider each finally
    first for from furthermore given hence here how however if in indeed instead it its let many
    moreover most next note now on one our second similarly since so some specifically such suppose
    that the their then there therefore these they this those thus to unlike using we what when
    while with yet ainsi ce ces cette dans elle en il la le les nous par pour un une das der die wir
""")
_STOPS = frozenset(".!?…")
_CLOSERS = frozenset(")]”’»›\"'")
_NO_SPACE_BEFORE = frozenset(".,)]”")
_NO_SPACE_AFTER = frozenset("([“")

_LETTER = rf"[\w{OBJECT}\u0300-\u036f]"
_WORD = re.compile(
    rf"""(?P<url>(?:https?://|www\.)\S*[\w/])
    | (?:[^\W\d_]\.){{2,}}(?!\w)
    | (?P<word>(?:(?<![\w.)\]])[-−+±~≈<>$€£\#]?\.?(?=\d))?{_LETTER}+
        (?:(?:[-‐‑–'’./&@+]|\.-|(?<=\d)[,:](?=\d)){_LETTER}+)*(?:[%‰°]\w*|\+\+|(?<=[A-Z])[*\#+])?)
    | \S""",
    re.VERBOSE,
)


def split_sentences(words: Sequence[Word]) -> tuple[Sentence, ...]:
    sentences = []
    start = 0
    for end in _sentence_ends(words):
        first = words[start]._replace(glued=False) if words[start].glued else words[start]
        sentences.append(Sentence((first, *words[start + 1 : end])))
        start = end
    return tuple(sentences)


def plain_words(text: str, source: Source) -> Phrase:
    """The words of text that is not LaTeX. All of them get the same source."""
    words: list[Word] = []
    for run in unicodedata.normalize("NFC", text).split():
        for start, end, kind in find_words(run):
            word = run[start:end]
            latex = escape(word if word.isascii() else "".join(map(_printable, word)))
            if latex:
                glued = start > 0 or (bool(words) and is_glued(words[-1].text, word))
                words.append(Word(word, latex, source, kind, glued and bool(words)))
    return tuple(words)


def find_words(run: str) -> Iterator[tuple[int, int, WordKind]]:
    """Cuts characters with no space between them into words: (start, end, kind)."""
    position = 0
    while match := _WORD.search(run, position):
        start, position = match.span()
        if match["word"] and run.startswith(".", position):
            dotted = run[start : position + 1].lower()
            position += dotted in _ABBREVIATIONS or dotted in _FINAL_ABBREVIATIONS
        kind = WordKind.PUNCTUATION if match[0] in PUNCTUATION else WordKind.TEXT
        yield start, position, WordKind.CODE if match["url"] else kind


def is_glued(before: str, word: str) -> bool:
    """Whether a space between the two would be a slip, as in "( word ) ."."""
    return word in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER


def _printable(character: str) -> str:
    if is_printable(character):
        return character
    return "".join(filter(is_printable, unicodedata.normalize("NFKD", character)))


def _sentence_ends(words: Sequence[Word]) -> Iterator[int]:
    start = 0
    for index, word in enumerate(words):
        if index < start or (word.text[-1:] not in _STOPS and word.kind is not WordKind.DISPLAY):
            continue
        end = _after_closers(words, index + 1)
        if end < len(words) and index > start and _ends_sentence(words, index, end):
            yield end
            start = end
    if start < len(words):
        yield len(words)


def _after_closers(words: Sequence[Word], end: int) -> int:
    """Closing marks, and a citation set after the stop, belong to the sentence."""
    while end < len(words):
        word = words[end]
        closes = word.text in _CLOSERS and (word.glued or word.text == "»")
        if not closes and word.kind is not WordKind.CITATION:
            break
        end += 1
    return end


def _ends_sentence(words: Sequence[Word], stop: int, end: int) -> bool:
    mark, before, following = words[stop], words[stop - 1], words[end]
    if following.text in _STOPS or following.text in (",", ";", ":"):
        return False
    opens_bracket = following.kind is WordKind.PUNCTUATION and end + 1 < len(words)
    first = words[end + 1] if opens_bracket else following
    capital = first.text[:1].isupper()
    usual_start = capital and first.text.lower() in _STARTERS
    if mark.kind is WordKind.DISPLAY:
        if mark.text.endswith("."):
            return first.kind is WordKind.MATH or (capital and first.kind is not WordKind.DISPLAY)
        is_formula = first.kind in (WordKind.MATH, WordKind.DISPLAY)
        return capital and not is_formula and not opens_bracket
    if mark.kind is WordKind.MATH:
        return usual_start
    if mark.kind is not WordKind.PUNCTUATION:
        return usual_start and mark.text.lower() not in _ABBREVIATIONS
    if mark.text != "." or end > stop + 1:
        return capital or (mark.text == "." and first.kind is not WordKind.TEXT)
    is_spaced_out = len(before.text) == 1 and stop > 1 and words[stop - 2].text == "."  # w. r. t.
    if before.kind is WordKind.TEXT and is_spaced_out and before.text.islower():
        return False
    if before.kind is WordKind.TEXT and _is_shortened(before.text, first.text):
        return usual_start and len(first.text) > 1
    return _can_start(first, following, before)


def _is_shortened(word: str, following: str) -> bool:
    """An initial, or an abbreviation that is also a word or was cut off from its stop."""
    if word.isupper() and all(len(part) == 1 for part in re.split(r"\.?-", word)):
        return True
    if word.lower() in _BEFORE_NUMBERS:
        return following[:1].isdigit()
    return f"{word.lower()}." in _ABBREVIATIONS or word == "al"


def _can_start(first: Word, following: Word, before: Word) -> bool:
    if following.glued and following.kind is not WordKind.PUNCTUATION:
        return False
    if first.kind is not WordKind.TEXT or first.styles != before.styles:
        return True
    # A name in small letters may start a sentence, unless the stop shortens the word before.
    return not first.text.islower() or not first.text.isalpha() or len(before.text) > 5
