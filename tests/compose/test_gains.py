import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.papers import paper
from texdeck.compose.gains import ExactGain, OverlapGain, SeamGain
from texdeck.compose.seams import cut_seam
from texdeck.compose.segmentation import TEXT_TOKENS, Merge, segment
from texdeck.compose.summaries import summarise_paragraphs
from texdeck.language.weights import Weights

TWO_TOPICS = """
Pumps move water. Valves guard pumps.

Leaks hurt valves. Valves guard pumps.

Owls hunt mice. Barns shelter owls.

Storms wreck barns. Barns shelter owls.
"""


class CopyingModels:
    """A summary is the text's first sentence. A word costs 5 nats unless the source has it."""

    def __init__(self):
        self.summarised, self.scored = [], []

    def count_tokens(self, texts):
        return [len(text.split()) for text in texts]

    def summarise(self, texts, sentences):
        self.summarised += texts
        return [(text.partition(".")[0] + ".",) for text in texts]

    def losses(self, pairs):
        self.scored += pairs
        return [5.0 * len({*text.split()} - {*source.split()}) for source, text in pairs]


@pytest.mark.parametrize("kind", ["seam", "exact", "tfidf"])
def test_each_gain_finds_the_change_of_topic(kind):
    source = paper(TWO_TOPICS)
    gain = {
        "seam": SeamGain(CopyingModels()),
        "exact": ExactGain(CopyingModels()),
        "tfidf": OverlapGain(Weights(source)),
    }[kind]
    paragraphs = tuple(source.paragraphs())
    assert segment([paragraphs], gain, 2, 2) == [paragraphs[:2], paragraphs[2:]]


def test_a_seam_is_scored_once_however_its_blocks_grow():
    models = CopyingModels()
    segment([tuple(paper(TWO_TOPICS).paragraphs())], SeamGain(models), 1, 1)
    assert len(models.scored) == 2 * 3


def test_a_good_seam_stops_paying_as_the_block_grows():
    first, second, *_ = paper(TWO_TOPICS).paragraphs()
    merges = [Merge((first,), (second,), tokens) for tokens in (20, TEXT_TOKENS)]
    small, large = SeamGain(CopyingModels()).score(merges)
    assert small > 0 > large


def test_a_single_sentence_is_its_own_summary():
    models = CopyingModels()
    paragraphs = list(paper("Pumps move water.").paragraphs())
    assert summarise_paragraphs(paragraphs, models) == [("Pumps move water.",)]
    assert not models.summarised


@pytest.mark.parametrize(
    "text", ["Pumps move water. " * 900, "Look. Pumps " + "move " * 3000 + "."]
)
def test_a_long_paragraph_is_read_whole_in_pieces(text):
    models = CopyingModels()
    [paragraph] = paper(text).paragraphs()
    [summary] = summarise_paragraphs([paragraph], models)
    assert len(summary) == len(models.summarised) > 1
    assert max(models.count_tokens(models.summarised)) <= TEXT_TOKENS
    assert " ".join(models.summarised) == paragraph.prose


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text(), st.text())
@example("語" * 5000, "語" * 5000, "word " * 5000)
def test_a_seam_is_the_text_around_it_and_fits_any_tokenizer(first, summary, second):
    seam = cut_seam(summary, first, second)
    alone, _, following = seam.joined.partition("\n")
    assert alone == seam.alone
    assert " ".join(summary.split()).startswith(alone)
    assert " ".join(first.split()).endswith(seam.ending)
    assert " ".join(second.split()).startswith(following)
    assert max(len(text.encode()) for text in seam) <= TEXT_TOKENS
