import json
import math

import pytest

from support.tiny_bart import tiny_bart
from support.tiny_corpus import tiny_corpus
from texdeck.cli.main import main
from texdeck.corpora.sciduet import read_split
from texdeck.evaluation.coherence import draw_trials
from texdeck.evaluation.common import mean_interval
from texdeck.evaluation.segmentation import boundary_f1
from texdeck.models.pool import Models
from texdeck.monitor import Monitor


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    return tiny_bart(tmp_path_factory.mktemp("bart"), init_std=0.1)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return tiny_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def evaluate(bart, corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TEXDECK_MODELS", str(tmp_path / "models"))

    def run(command, *flags):
        models = ["--summariser", bart, "--expander", bart, "--threads", 1]
        assert main(["eval", command, *map(str, ["--sciduet", corpus, *models, *flags])]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in flags else output

    return run


def copying_losses(cost):
    """Of an expander for which each word that is not in its source costs this much."""

    def losses(_, pairs):
        return [cost * len({*text.split()} - {*source.split()}) for source, text in pairs]

    return losses


def test_a_control_is_a_distant_paragraph_of_similar_length(data):
    papers = [pair.paper for pair in read_split(data / "sciduet", "val", Monitor(), 4)]
    trials = draw_trials(papers, 30, seed=0)
    assert trials == draw_trials(papers, 30, seed=0) != draw_trials(papers, 30, seed=1)
    assert len({trial.true for trial in trials}) == 30
    for paper, first, true, control in trials:
        places = {
            paragraph: (number, place)
            for number, section in enumerate(paper.sections)
            for place, paragraph in enumerate(section.paragraphs)
        }
        section, place = places[first]
        assert places[true] == (section, place + 1)
        assert abs(places[control][0] - section) >= 2
        assert 0.8 <= len(control.prose) / len(true.prose) <= 1.25


@pytest.mark.parametrize(("cost", "accuracy"), [(5.0, 1), (-5.0, 0)])
def test_coherence_tells_a_good_expander_from_a_bad_one(cost, accuracy, evaluate, monkeypatch):
    monkeypatch.setattr(Models, "losses", copying_losses(cost))
    report = evaluate("coherence", "--json")
    assert report["pairs"] >= 20
    assert (report["accuracy"], report["tfidf_accuracy"]) == (accuracy, 1)
    assert (report["p_value"] < 0.001) == bool(accuracy)


def test_coherence_prints_a_table_and_draws_the_shuffled_control(evaluate, tmp_path):
    plot = tmp_path / "gains.png"
    table = evaluate("coherence", "--pairs", 6, "--control", "shuffled", "--plot", plot)
    assert table.split()[:2] == ["pairs", "6"]
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_segmentation_scores_every_method(evaluate, monkeypatch):
    monkeypatch.setattr(Models, "losses", copying_losses(5.0))
    report = evaluate("segmentation", "--exact-papers", 1, "--json")
    scores = {name: estimate["mean"] for name, estimate in report["f1"].items()}
    assert scores["seam"] == scores["tfidf"] == 1 > scores["random"]
    assert (report["papers"], report["exact_sample"]["papers"]) == (3, 1)
    assert "exact" in report["exact_sample"]["f1"]


def test_a_random_expander_is_as_lost_as_its_vocabulary_is_large(evaluate, bart):
    report = evaluate("expander", "--paragraphs", 3, "--json")
    vocabulary = json.loads((bart / "config.json").read_text())["vocab_size"]
    assert report["paragraphs"] == 3
    assert report["loss_per_token"] == pytest.approx(math.log(vocabulary), rel=0.2)
    assert report["expansions"]["rouge2"]["fmeasure"] < 0.1


def test_only_a_boundary_in_the_right_place_counts():
    assert boundary_f1(["ab", "c", "de"], ["ab", "cde"]) == pytest.approx(2 / 3)
    assert boundary_f1(["a", "bcde"], ["ab", "cde"]) == 0


def test_the_interval_of_a_fair_coin_is_the_normal_one():
    half = 1.96 * 0.5 / math.sqrt(400)
    expected = (0.5, 0.5 - half, 0.5 + half)
    assert mean_interval([0, 1] * 200, seed=0) == pytest.approx(expected, abs=0.004)
