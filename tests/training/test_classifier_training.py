import json
import random

import numpy as np
import pytest

from support.talks import LAYOUTS, write_sciduet
from texdeck.cli.main import main
from texdeck.corpora.sciduet import read_split
from texdeck.language.classifier import load_classifier
from texdeck.language.features import PUBLISHED_FEATURES
from texdeck.language.predictors import Predictor, feature_matrix
from texdeck.language.weights import Weights
from texdeck.monitor import Monitor
from texdeck.training.classifier_fit import Examples, fit_logistic, fit_tree


def train(corpus, output, *flags):
    return main(["train", "classifier", str(corpus), "-o", str(output), *flags])


def random_rows(chance, count):
    return [
        {name: chance.randrange(11) for name in PUBLISHED_FEATURES if chance.random() < 0.8}
        for _ in range(count)
    ]


@pytest.mark.parametrize("fit", [fit_logistic, fit_tree])
def test_numpy_predicts_what_scikit_learn_does(fit):
    chance = random.Random(0)
    rows, unseen = random_rows(chance, 1500), random_rows(chance, 500)
    labels = [float(row.get("first", 0) - row.get("long", 0) > chance.gauss(0, 3)) for row in rows]
    data, model = fit(Examples(rows, labels))
    theirs = model.predict_proba(feature_matrix(unseen, data["features"]))[:, 1]
    ours = Predictor(json.loads(json.dumps(data))).predict(unseen)
    assert len(set(ours)) > 10
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("learner", ["logistic", "tree"])
@pytest.mark.parametrize("write", LAYOUTS)
def test_it_learns_the_speakers_habit_from_each_layout(tmp_path, write, learner):
    """These speakers show the last sentence of each paragraph."""
    assert train(write(tmp_path / "corpus"), tmp_path / "model.json", "--learner", learner) == 0
    unseen = read_split(write_sciduet(tmp_path / "unseen", seed=9), "train", Monitor())[0].paper
    scores = load_classifier(tmp_path / "model.json").score_sentences(unseen, Weights(unseen))
    for paragraph in unseen.paragraphs():
        assert max(paragraph.sentences, key=scores.get) is paragraph.sentences[-1]


def test_the_same_pairs_give_the_same_file(tmp_path):
    corpus = write_sciduet(tmp_path / "corpus")
    train(corpus, tmp_path / "a.json")
    train(corpus, tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_talks_that_take_nothing_are_refused_and_the_old_model_stays(tmp_path, capsys):
    corpus = write_sciduet(tmp_path / "corpus")
    talk = {"slides": {"0": {"title": "Zebras", "text": ["Quokkas yawn"]}}}
    (corpus / "slides.json").write_text(json.dumps(dict.fromkeys("012", talk)))
    (tmp_path / "model.json").write_text("old")
    assert train(corpus, tmp_path / "model.json") == 1
    assert "take too little" in capsys.readouterr().err
    assert (tmp_path / "model.json").read_text() == "old"


def test_a_missing_corpus_and_an_unwritable_output_are_named(tmp_path, capsys):
    assert train(tmp_path / "absent", tmp_path / "model.json") == 1
    assert "absent" in capsys.readouterr().err
    assert train(write_sciduet(tmp_path / "corpus"), tmp_path / "corpus") == 1
    assert "Cannot write" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]
