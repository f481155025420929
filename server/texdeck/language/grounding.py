"""Traces a generated sentence to the paper, so that a bullet is printed from the author's words."""

from collections import Counter
from collections.abc import Sequence

from texdeck.language.cuts import safe_versions
from texdeck.language.decomposition import Decomposer
from texdeck.language.framing import drop_framing
from texdeck.language.tags import tagged_tokens
from texdeck.language.tokens import positions
from texdeck.language.weights import terms
from texdeck.paper import Sentence

_FEWEST_PIECES = 3
_LEAST_SHARE = 0.4


def ground(
    generated: str, sentences: Sequence[Sentence]
) -> tuple[Sentence, tuple[int, ...]] | None:
    """The sentence that gave most of the words, and which of its words to show.

    Alignment does not prove truth: a summary that drops "not" aligns perfectly. So the aligned
    words only choose among the safe versions of the sentence: the shortest that holds them all.
    Where none is shorter, that is the whole sentence. None means that no sentence is the source.
    """
    steps = Decomposer([sentences]).align(generated)
    places = [place for place in steps if place]
    if not places:
        return None
    [(number, pieces)] = Counter(place.sentence for place in places).most_common(1)
    sentence = sentences[number]
    aligned = {place.word for place in places if place.sentence == number}
    # A function word may be aligned with its twin in another clause, so it decides nothing.
    content = {index for index in aligned if terms([sentence.words[index]])}
    if not content or pieces < max(min(_FEWEST_PIECES, len(steps)), _LEAST_SHARE * len(steps)):
        return None
    claim, *shorter = map(positions, safe_versions(drop_framing(tagged_tokens(sentence.words))))
    wanted = content.intersection(claim)
    covering = [version for version in shorter if wanted and wanted.issubset(version)]
    return sentence, min(covering, key=len, default=tuple(range(len(sentence.words))))
