import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

from support.papers import paper
from support.talks import write_projects, write_sciduet, write_slideseer
from texdeck.cli.main import main
from texdeck.evaluation.overlap import rouge
from texdeck.evaluation.rouge import best_sentences, cut_to, section_leads


@pytest.fixture
def evaluate(capsys):
    def run(*words):
        capsys.readouterr()
        assert main(["eval", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_our_rouge_is_the_librarys():
    ours = ["State-of-the-art pumps were leaking 3.5% of oil", "Naïve valves stop it"]
    slides = ["Valves\nstopping leaks", "The pump leaks oil (3.5%), in its state"]
    kinds = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    theirs = RougeScorer(kinds, use_stemmer=True).score("\n".join(slides), "\n".join(ours))
    assert rouge(ours, slides, kinds) == theirs
    assert theirs["rouge2"].fmeasure > 0


def test_section_leads_take_turns_and_are_cut_to_the_word():
    source = paper(r"\section{A} One is red. Two is red. Six is red. \section{B} Ten is blue.")
    assert cut_to(section_leads(source), 8) == ["One is red.", "Ten is blue.", "Two is"]


def test_the_best_sentences_do_not_say_a_thing_twice():
    sentences = ["cats purr", "red pumps leak", "red pumps leak oil", "valves stick fast"]
    best = list(best_sentences(sentences, ["red pumps leak oil", "valves stick"]))
    assert best[:2] == ["red pumps leak oil", "valves stick fast"]


@pytest.mark.parametrize("engine", ["rules", "classifier"])
def test_rouge_scores_decks_beside_three_extracts(tmp_path, evaluate, engine):
    report = evaluate("rouge", "--sciduet", write_sciduet(tmp_path / "c"), "--engine", engine)
    deck, leads, best = (report[n]["rouge1"] for n in ("deck", "section_leads", "best_sentences"))
    assert report["papers"] == 3
    assert 0 < deck["low"] <= deck["mean"] <= deck["high"]
    assert best["mean"] > max(leads["mean"], report["random"]["rouge1"]["mean"])
    lead = report["deck_less_section_leads"]["rouge1"]["mean"]
    assert lead == pytest.approx(deck["mean"] - leads["mean"])


def test_decomposition_finds_all_but_the_slides_titles(tmp_path, evaluate):
    report = evaluate("decomposition", "--slideseer", write_slideseer(tmp_path / "c"))
    assert report["words_found"]["mean"] == pytest.approx(7 / 8)
    assert report["fewer_with_insertions"]["mean"] == 0
    assert report["in_sentences_of_three"]["mean"] == 1


def test_slideseer_compares_the_baseline_with_both_learners(tmp_path, evaluate):
    corpus, tree = write_slideseer(tmp_path / "c"), tmp_path / "tree.json"
    main(["train", "classifier", str(corpus), "--learner", "tree", "-o", str(tree)])
    report = evaluate("slideseer", "--slideseer", corpus, "--tree", tree)
    assert report["tree"]["recall"]["mean"] == pytest.approx(7 / 8)
    assert report["rules"]["words"] == 8 * 3 * 16
    assert report["classifier_reduced"]["words"] < report["classifier"]["words"]


def test_reduction_is_measured_and_sampled(tmp_path, evaluate):
    report = evaluate("reduction", "--sciduet", write_sciduet(tmp_path / "a"))
    assert report["removed_from_all"]["mean"] == pytest.approx(9 / 16)
    assert report["precision"]["gain"]["mean"] > 0
    flags = ("reduction", "--latex", write_projects(tmp_path / "b"), "--sample", 4, "--seed")
    sample = evaluate(*flags, 1)["sample"]
    assert len(sample) == 4
    assert all(row["sentence"].startswith(row["bullet"] + ",") for row in sample.values())
    assert sample == evaluate(*flags, 1)["sample"] != evaluate(*flags, 2)["sample"]


@pytest.mark.parametrize("command", ["rouge", "decomposition", "slideseer", "reduction"])
def test_a_missing_data_set_is_named(tmp_path, capsys, command):
    assert main(["eval", command, "--sciduet", str(tmp_path / "absent")]) == 1
    assert "absent" in capsys.readouterr().err
