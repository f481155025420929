import json
import re
import subprocess
import sys

import pytest

from support.papers import paper
from texdeck.errors import TexdeckError
from texdeck.language.classifier import SHIPPED, load_classifier
from texdeck.language.features import sentence_features
from texdeck.language.weights import Weights

BODY = r"""
\section{Introduction}
We propose a magnetic valve that stops leaks in steam pumps.
Steam pumps lose pressure through leaks.
\section{Method}
The magnetic valve closes when the pressure in the steam pump falls.
It was a Tuesday, as \citet{ng} recall in their memoir (see Table 4).
"""
TREE = {
    "kind": "tree",
    "features": ["first"],
    "left": [1, -1, -1],
    "right": [2, -1, -1],
    "feature": [0, -2, -2],
    "threshold": [0.5, -2, -2],
    "chance": [0.5, 0.25, 0.75],
}


def model(**changes):
    return json.dumps({**json.loads(SHIPPED.read_text()), **changes})


def scores(classifier):
    source = paper(BODY)
    return list(classifier.score_sentences(source, Weights(source)).values())


def test_the_shipped_model_prefers_the_papers_theme_to_an_aside():
    *claims, aside = scores(load_classifier())
    assert all(1 > claim > aside > 0 for claim in claims)


def test_the_shipped_model_is_small_and_knows_todays_features():
    source = paper(BODY)
    names = {name for row in sentence_features(source, Weights(source)).values() for name in row}
    assert names <= set(json.loads(SHIPPED.read_text())["sentences"]["features"])
    assert SHIPPED.stat().st_size < 2_000_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tree_is_read_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "tree.json").write_text(model(sentences=TREE), encoding=encoding)
    assert scores(load_classifier(tmp_path / "tree.json")) == [0.75, 0.25, 0.75, 0.25]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        ("", "damaged"),
        (model()[:-40], "damaged"),
        ("[]", "damaged"),
        ("[" * 100_000, "damaged"),
        (model(format="other"), "damaged"),
        (model(version=2), "has version 2"),
        (model(words=None), "damaged"),
        (model(sentences={**TREE, "kind": "forest"}), "damaged"),
        (model(sentences={**TREE, "left": [0, -1, -1]}), "damaged"),
        (model(sentences={**TREE, "feature": [1, -2, -2]}), "damaged"),
        (model(sentences={**TREE, "chance": [0.5, float("nan"), 1]}), "damaged"),
        (model(words={"kind": "logistic", "features": ["a"], "weights": [], "bias": 0}), "damaged"),
    ],
    ids=range(13),
)
def test_a_bad_model_file_is_refused_by_name(tmp_path, content, cause):
    file = tmp_path / "ours.json"
    if content is not None:
        file.write_text(content)
    with pytest.raises(TexdeckError, match=re.escape(str(file))) as refusal:
        load_classifier(file)
    assert cause in str(refusal.value)


def test_running_a_model_needs_only_numpy():
    program = (
        "import sys; from texdeck.language import reduction, tags, weights, classifier;"
        "classifier.load_classifier(); weights.is_stop_word('a'); tags.usual_tag('pump');"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"sklearn", "scipy", "nltk", "textblob", "wordfreq"}.intersection(loaded)
