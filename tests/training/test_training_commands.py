import json
import re
import sys

import pytest
import torch
from safetensors.torch import load_file

from support.composing import long_body
from support.tiny_bart import TRAINING_TEXT, tiny_bart
from support.tiny_corpus import tiny_corpus
from texdeck.cli.main import main
from texdeck.models.pool import ModelPool
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.training import session
from texdeck.training.bart import Bart
from texdeck.training.corpus import Example

ADAPTER = "adapter_model.safetensors"
SAMPLE = Example("The loss makes each model faster.", "The model makes each method faster.")


class KilledError(Exception):
    pass


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    return tiny_bart(tmp_path_factory.mktemp("bart"), init_std=0.1)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return tiny_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(autouse=True)
def private_models(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXDECK_MODELS", str(tmp_path / "models"))


@pytest.fixture
def train(bart, corpus):
    def run(command, output, flags="", corpus=corpus, expander=bart):
        defaults = {
            "expander": "--steps 6 --summaries sentences",
            "back-generation": "--rounds 2 --texts 4 --paragraph-tokens 9 200 --slide-tokens 2 50",
        }
        paths = [corpus, "-o", output, "--summariser", bart, "--expander", expander]
        words = f"{defaults[command]} --threads 1 --learning-rate 0.005 {flags}".split()
        return main(["train", command, *map(str, paths), *words])

    return run


def loss_in_generation(expander):
    models = ModelPool().open(Options(expander=str(expander), threads=1), Monitor())
    return models.losses([SAMPLE])[0]


def printed_losses(output):
    return [
        (float(first), float(last))
        for first, last in re.findall(r"loss (\S+) in the first fifth, (\S+) in the last", output)
    ]


def generate(folder, summariser, expander, capsys):
    root = folder / "paper.tex"
    root.write_text(
        rf"\documentclass{{article}}\begin{{document}}{long_body(3, 3)}\end{{document}}"
    )
    flags = ["--summariser", str(summariser), "--expander", str(expander), "--max-slides", "5"]
    assert main(["generate", str(root), *flags, "--min-slides", "2", "--json"]) == 0
    assert any(slide["bullets"] for slide in json.loads(capsys.readouterr().out)["slides"])
    assert r"\begin{frame}" in (folder / "slides.tex").read_text()


def interrupt_saving(monkeypatch, at):
    """Saves after every step, and is killed halfway through writing one checkpoint."""
    save, calls = torch.save, []

    def dying_save(state, file):
        calls.append(file)
        if len(calls) == at:
            file.write(b"half a checkpoint")
            raise KilledError
        save(state, file)

    monkeypatch.setattr(session, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(torch, "save", dying_save)
    return calls


@pytest.mark.parametrize("tuning", ["lora", "head", "all"])
def test_the_expander_learns_and_generation_sees_the_same_model(tuning, train, bart, tmp_path):
    assert train("expander", tmp_path / "out", f"--tune {tuning} --steps 20") == 0
    learnt = loss_in_generation(tmp_path / "out")
    assert learnt < 0.95 * loss_in_generation(bart)
    [losses] = Bart(str(tmp_path / "out"), tuning, "cpu").text_losses([SAMPLE])
    assert learnt == pytest.approx(losses.item(), rel=0.02)


def test_tuning_the_head_changes_nothing_else(train, bart, tmp_path):
    train("expander", tmp_path, "--tune head")
    before, after = (load_file(folder / "model.safetensors") for folder in (bart, tmp_path))
    assert all(torch.equal(before[name], after[name]) for name in before)
    assert not torch.equal(after["lm_head.weight"], before["model.shared.weight"])


def test_an_expander_trained_on_real_summaries_makes_a_deck(train, bart, tmp_path, capsys):
    assert train("expander", tmp_path / "out", "--summaries summariser --steps 10 --batch 2") == 0
    assert "--expander" in capsys.readouterr().out
    generate(tmp_path, bart, tmp_path / "out", capsys)


def test_the_loss_falls_on_json_lines(train, tmp_path, capsys):
    lines = tmp_path / "pairs.jsonl"
    lines.write_text(json.dumps({"article": TRAINING_TEXT, "highlights": "It works well."}))
    assert train("expander", tmp_path / "out", "--steps 10", corpus=lines) == 0
    [(first, last)] = printed_losses(capsys.readouterr().out)
    assert last < first


def test_back_generation_teaches_both_models_and_they_make_a_deck(train, tmp_path, capsys):
    train("expander", tmp_path / "adapter")
    capsys.readouterr()
    assert train("back-generation", tmp_path, expander=tmp_path / "adapter") == 0
    assert [last < first for first, last in printed_losses(capsys.readouterr().out)] == [True] * 2
    generate(tmp_path, tmp_path / "summariser", tmp_path / "expander", capsys)


@pytest.mark.parametrize(
    ("command", "flags", "result", "steps"),
    [
        ("expander", "", ADAPTER, 6),
        ("back-generation", "--tune lora --rounds 1", f"expander/{ADAPTER}", 8),
    ],
)
def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(
    command, flags, result, steps, train, tmp_path, monkeypatch
):
    train(command, tmp_path / "unbroken", flags)
    saves = interrupt_saving(monkeypatch, at=4)
    with pytest.raises(KilledError):
        train(command, tmp_path / "broken", flags)
    assert train(command, tmp_path / "broken", flags) == 0
    assert len(saves) == steps + 1  # Only the step that was killed is done twice.
    unbroken, broken = (tmp_path / name / result for name in ("unbroken", "broken"))
    assert broken.read_bytes() == unbroken.read_bytes()
    assert not list((tmp_path / "broken").glob("checkpoint*"))


def test_a_checkpoint_of_another_run_is_refused_and_kept(train, tmp_path, monkeypatch, capsys):
    interrupt_saving(monkeypatch, at=2)
    with pytest.raises(KilledError):
        train("expander", tmp_path)
    checkpoint = tmp_path / session.CHECKPOINT
    saved = checkpoint.read_bytes()
    assert train("expander", tmp_path, "--seed 1") == 1
    assert "another seed" in capsys.readouterr().err
    assert checkpoint.read_bytes() == saved
    checkpoint.write_bytes(saved[:100])
    assert train("expander", tmp_path) == 1
    assert "is damaged" in capsys.readouterr().err


def test_an_adapter_for_another_base_is_refused_by_name(train, tmp_path, capsys):
    train("expander", tmp_path / "adapter")
    config = tmp_path / "adapter" / "adapter_config.json"
    base = {"base_model_name_or_path": str(tiny_bart(tmp_path / "wider", d_model=48))}
    config.write_text(json.dumps(json.loads(config.read_text()) | base))
    assert train("expander", tmp_path / "out", expander=config.parent) == 1
    assert f"The adapter {config.parent} was made for another base" in capsys.readouterr().err


def test_filters_that_leave_nothing_name_their_flag(train, tmp_path, capsys):
    assert train("back-generation", tmp_path, "--slide-tokens 500 600") == 1
    assert "widen --slide-tokens" in capsys.readouterr().err


def test_a_missing_extra_gives_the_command_that_installs_it(train, tmp_path, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "texdeck.training.expander", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert train("expander", tmp_path) == 1
    assert 'pip install ".[train]"' in capsys.readouterr().err
