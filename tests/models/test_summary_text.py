import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from texdeck.models.summary_text import finish_summary, split_summary

SOURCE = "The valve shuts 40 times a minute. It lifts 0.5 litres with each beat, all day long."


@pytest.mark.parametrize(
    "expected",
    [
        [],
        ["It works.", "Does it?", "It"],
        ["See Fig. 2 of Kim et al. (2020), e.g. the left half.", "pumpy is our tool."],
        ["It lifts 0.5 litres, i.e. little."],
        ["It needs no motor (or fuel)", "We built twelve."],
        ['They call it "a ram."', "We agree."],
    ],
)
def test_splitting(expected):
    assert split_summary(" ".join(expected), SOURCE) == expected


def test_a_bracket_ends_no_sentence_where_the_source_goes_on():
    text = "The (mean) Reynolds number is low."
    assert split_summary(text, text) == [text]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["The valve shuts."], ["The valve shuts."]),
        (["Our valve shuts 40 ti"], ["Our valve shuts 40 times a minute."]),
        (["It lifts 0."], ["It lifts 0.5 litres with each beat, all day long."]),
        (["The valve shuts.", "Experts say that"], ["The valve shuts."]),
        (["Experts say that"], ["Experts say that"]),
    ],
)
def test_finishing_a_summary_that_was_stopped(written, expected):
    assert finish_summary(written, SOURCE) == expected


@settings(derandomize=True, deadline=None)
@given(st.text('aB1 .?)("\n', max_size=60), st.integers(0, 60))
def test_no_word_is_lost_or_invented(text, cut):
    assert " ".join(split_summary(text, text)).split() == text.split()
    finished = finish_summary(split_summary(text[:cut], text), text)
    assert set(" ".join(finished).split()) <= {*text.split(), *text[:cut].split()}
