import math
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from texdeck.language.decomposition import Decomposer
from texdeck.language.sentences import plain_words
from texdeck.paper import Sentence, Source


def decomposer(*paragraphs):
    """Each paragraph is its sentences, with bars between them."""
    return Decomposer(
        [Sentence(plain_words(text, Source("a.tex", 1))) for text in paragraph.split("|")]
        for paragraph in paragraphs
    )


def places(steps):
    return [step and (step.sentence, step.word) for step in steps]


def test_a_phrase_is_cut_from_one_place():
    source = decomposer("the pump leaks | oil cools the old pump | the valve leaks")
    assert places(source.align("the old pump")) == [(1, 2), (1, 3), (1, 4)]


def test_a_word_that_the_paper_lacks_has_no_place():
    assert places(decomposer("pumps leak oil").align("Pumps spill oil")) == [(0, 0), None, (0, 2)]


def test_a_word_found_only_far_away_counts_as_inserted():
    source = decomposer("pumps leak oil", "a|b|c|d|e|f", "how nice")
    assert places(source.align("pumps leak how oil")) == [(0, 0), (0, 1), None, (0, 2)]


def test_the_aligned_paragraph_decides_between_twins():
    source = decomposer("pumps leak oil", *["a|b"] * 5, "pumps leak oil")
    for paragraph in (0, 6):
        assert {step.paragraph for step in source.align("pumps leak", [paragraph])} == {paragraph}


def test_compounds_and_case_match_however_they_are_typed():
    steps = decomposer("A two-level Scheme").align("two level scheme")
    assert places(steps) == [(0, 1), (0, 1), (0, 2)]


def likelihood(steps):
    """The published transitions, written out plainly."""
    total, last = 1.0, None
    for step in steps:
        if step is None:
            total *= 0.2
            continue
        if last is not None:
            (ahead, further) = step[0] - last[0], step[1] - last[1]
            if ahead == 0:
                total *= 1.0 if further == 1 else 0.9 if further > 1 else 0.8 if further else 0.0
            else:
                total *= 0.01 if abs(ahead) >= 5 else 0.3 if ahead > 0 else 0.2
        last = step
    return total


WORDS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=8), WORDS)
def test_no_alignment_is_likelier_than_the_one_found(sentences, text):
    text = [word for word in text if any(word in sentence for sentence in sentences)]
    choices = [
        [None, *((n, i) for n, one in enumerate(sentences) for i, w in enumerate(one) if w == word)]
        for word in text
    ]
    found = decomposer("|".join(map(" ".join, sentences))).align(" ".join(text))
    assert math.isclose(likelihood(places(found)), max(map(likelihood, product(*choices))))
