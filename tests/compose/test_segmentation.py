import random
from itertools import accumulate, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from texdeck.compose.segmentation import TEXT_TOKENS, segment


class DrawnGain:
    """Paragraphs are numbers. The gain of a merge depends on its paragraphs and the seed alone."""

    def __init__(self, sizes, seed=0, low=-1.0, high=1.0):
        self.sizes, self.seed, self.range = sizes, seed, (low, high)
        self.scored = 0

    def count_tokens(self, paragraphs):
        return [self.sizes[paragraph] for paragraph in paragraphs]

    def score(self, merges):
        self.scored += len(merges)
        assert all(merge.tokens == self.size(merge.first + merge.second) for merge in merges)
        return [self.of(merge.first, merge.second) for merge in merges]

    def of(self, first, second):
        return random.Random(f"{self.seed} {first} {second}").uniform(*self.range)

    def size(self, block):
        return sum(self.count_tokens(block))


@st.composite
def cases(draw, largest=1200):
    sections = draw(st.lists(st.lists(st.integers(0, largest), max_size=9), max_size=6))
    ends = accumulate(map(len, sections), initial=0)
    runs = [tuple(range(start, end)) for start, end in pairwise(ends)]
    gain = DrawnGain([size for section in sections for size in section], draw(st.integers(0, 99)))
    minimum = draw(st.integers(0, 20))
    return runs, gain, minimum, minimum + draw(st.integers(0, 10))


def possible_merges(blocks, runs, gain):
    return [
        (first, second)
        for first, second in pairwise(blocks)
        if any({*first, *second} <= {*run} for run in runs)
        and gain.size(first + second) <= TEXT_TOKENS
    ]


seeded = settings(derandomize=True, deadline=None, max_examples=150)


@seeded
@given(cases())
def test_every_paragraph_is_in_one_block_in_order(case):
    blocks = segment(*case)
    assert all(blocks)
    assert [each for block in blocks for each in block] == [each for run in case[0] for each in run]


@seeded
@given(cases())
def test_no_block_crosses_a_section_or_the_token_limit(case):
    runs, gain, *_ = case
    for block in segment(*case):
        assert any({*block} <= {*run} for run in runs)
        assert len(block) == 1 or gain.size(block) <= TEXT_TOKENS


@seeded
@given(cases())
def test_the_bounds_hold_unless_nothing_more_can_merge(case):
    runs, gain, minimum, maximum = case
    blocks = segment(*case)
    assert len(blocks) >= min(minimum, len(gain.sizes))
    assert len(blocks) <= maximum or not possible_merges(blocks, runs, gain)


@seeded
@given(cases(largest=100))
def test_short_sections_always_reach_the_maximum_or_one_block_each(case):
    runs, _, _, maximum = case
    assert len(segment(*case)) <= max(maximum, sum(map(bool, runs)))


@seeded
@given(cases(largest=500))
def test_it_equals_the_algorithm_that_rescores_everything(case):
    runs, gain, minimum, maximum = case
    blocks = [(paragraph,) for run in runs for paragraph in run]
    while len(blocks) > minimum and (merges := possible_merges(blocks, runs, gain)):
        first, second = max(merges, key=lambda merge: gain.of(*merge))
        if len(blocks) <= maximum and gain.of(first, second) <= 0:
            break
        place = blocks.index(first)
        blocks[place : place + 2] = [first + second]
    assert segment(*case) == blocks


def test_the_sign_of_the_gains_picks_the_bound():
    runs, sizes = [range(12)], [10] * 12
    assert len(segment(runs, DrawnGain(sizes, low=0.1), 3, 8)) == 3
    assert len(segment(runs, DrawnGain(sizes, high=-0.1), 3, 8)) == 8


def test_scoring_is_linear_in_the_paragraphs():
    gain = DrawnGain([1] * 500)
    assert len(segment([range(500)], gain, 1, 1)) == 1
    assert gain.scored < 3 * 500


def test_a_paper_at_its_minimum_is_not_scored():
    gain = DrawnGain([10] * 3)
    assert segment([range(3)], gain, 3, 8) == [(0,), (1,), (2,)]
    assert gain.scored == 0
