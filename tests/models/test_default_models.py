"""The real summariser and expander. The first run downloads them."""

import sys

import numpy as np
import pytest
from peft import PeftModel

from support.barts import SUMMARY, TEXT, load, log_probabilities, run_python
from texdeck.models.cache import clear_cache
from texdeck.models.download import fetch
from texdeck.models.pool import ModelPool
from texdeck.models.sources import expander_source, summariser_source
from texdeck.monitor import Monitor
from texdeck.options import Options

OPTIONS = Options(device="cpu")
OTHER = (
    "Lichens grow by less than a millimetre a year. Their size therefore dates the stone on which"
    " they sit. We measured 300 of them on dated gravestones, and fitted a growth curve."
)
PAIRS = [(SUMMARY, TEXT), ("Lichens grow slowly, so their size dates the stone.", OTHER)]


def drift(source, reference, precision, pairs):
    """docs/models.md quotes what this prints."""
    errors = np.abs(np.subtract(*log_probabilities(source, reference, precision, pairs)))
    print(f"{source}, {precision}, {len(errors)} tokens: {errors.mean():.2g}, {errors.max():.2g}")
    return errors


@pytest.mark.parametrize(
    ("source", "pairs"),
    [
        (summariser_source(OPTIONS), [pair[::-1] for pair in PAIRS]),
        (expander_source(OPTIONS), PAIRS),
    ],
    ids=["summariser", "expander"],
)
def test_they_agree_with_transformers(source, pairs, monkeypatch, tmp_path):
    reference = load(fetch(source.base, source.base_name, Monitor()))
    if source.adapter:
        reference = PeftModel.from_pretrained(reference, source.adapter).eval()
    assert drift(source, reference, "int8", pairs).mean() < 0.3

    monkeypatch.setenv("TEXDECK_MODELS", str(tmp_path))
    errors = drift(source, reference, "float32", pairs)
    next(tmp_path.glob("*/model.bin")).unlink()  # pytest keeps its folders, and this is large.
    assert errors.max() < 1e-3


def test_summaries_are_whole_sentences_of_their_own_text_alone():
    pool = ModelPool()
    together = pool.open(OPTIONS, Monitor()).summarise([TEXT, OTHER], [2, 1])
    assert [len(summary) for summary in together] == [2, 1]
    for text, summary in zip([TEXT, OTHER], together, strict=True):
        assert all(sentence.endswith(".") for sentence in summary)
        words = " ".join(summary).lower().replace(".", "").split()
        assert sum(word in text.lower() for word in words) >= 0.8 * len(words)
    clear_cache()
    assert pool.open(OPTIONS, Monitor()).summarise([OTHER], 1) == together[1:]


def test_a_text_is_easier_to_write_from_its_own_summary():
    models = ModelPool().open(OPTIONS, Monitor())
    own, other = models.losses([(TEXT.partition(".")[0], TEXT), (OTHER.partition(".")[0], TEXT)])
    assert 0 < own < other


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_release_returns_the_memory():
    code = """
        from pathlib import Path
        from texdeck.models.pool import ModelPool
        from texdeck.monitor import Monitor
        from texdeck.options import Options
        def pages():
            return int(Path("/proc/self/statm").read_text().split()[1])
        pool = ModelPool()
        models = pool.open(Options(device="cpu"), Monitor())
        before = pages()
        models.losses([(models.summarise(["It rained. We stayed in."], 1)[0][0], "It rained.")])
        loaded = pages()
        pool.release()
        print((pages() - before) / (loaded - before))
    """
    assert float(run_python(code)) < 0.25
