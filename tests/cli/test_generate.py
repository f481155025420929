import json
import os
import subprocess
import sys
import threading

import pytest

from support.drafts import Draft, own_frame, sentence
from texdeck.cli.main import main

TWO_A = sentence("2a.0")
CHANGED = TWO_A.replace("parts", "bits")
GENERATE = ["generate", "paper.tex", "--engine", "rules", "--min-slides", "9"]


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Draft(tmp_path)


@pytest.fixture
def texdeck(capsys):
    def run(*words):
        return main(words), *capsys.readouterr()

    return run


def test_json_is_the_same_for_a_fresh_and_an_unchanged_deck(draft, texdeck):
    draft.revise("Ship 2", 'Ship $\\alpha$ of K\\"oln')
    status, fresh, _ = texdeck(*GENERATE, "--json")
    draft.polish("\\end{document}", f"{own_frame('Mine')}\\end{{document}}")
    assert texdeck(*GENERATE, "--json")[:2] == (0, fresh)
    described = json.loads(fresh)
    assert (status, described["output"], described["warnings"]) == (0, "slides.tex", [])
    assert [slide["kind"] for slide in described["slides"]] == ["title"] + ["content"] * 8
    assert "Ship α of Köln" in [slide["title"] for slide in described["slides"]]
    lines = draft.paper.split("\n")
    bullets = [bullet for slide in described["slides"] for bullet in slide["bullets"]]
    assert len(bullets) == draft.deck.count("\\item ")
    assert all(lines[bullet["source"]["line"] - 1].startswith(bullet["text"]) for bullet in bullets)


def test_a_dry_run_shows_the_plan_then_a_diff_and_writes_nothing(draft, texdeck):
    _, plan, _ = texdeck(*GENERATE, "--dry-run")
    assert " 1. Ships  [title]" in plan
    assert os.listdir() == ["paper.tex"]
    texdeck(*GENERATE)
    deck = draft.deck
    draft.revise(TWO_A, CHANGED)
    status, diff, _ = texdeck(*GENERATE, "--dry-run")
    assert (status, draft.deck) == (0, deck)
    assert f"\n-    {TWO_A}\n+    {CHANGED}\n" in diff


def test_check_names_a_stale_frame_until_the_author_keeps_it(draft, texdeck):
    assert texdeck("check", "paper.tex")[0] == 1
    texdeck(*GENERATE)
    draft.edit_frame(TWO_A)
    assert texdeck("check", "paper.tex") == (0, "slides.tex is up to date.\n", "")
    draft.revise(TWO_A, CHANGED)
    place = f"paper.tex:{draft.paper.splitlines().index(CHANGED) + 1}: The frame"
    status, summary, warnings = texdeck(*GENERATE)
    assert (status, "1 stale" in summary, warnings.startswith(place)) == (0, True, True)
    status, report, _ = texdeck("check", "paper.tex")
    assert (status, report.startswith(place)) == (1, True)
    texdeck(*GENERATE, "--keep-mine")
    assert texdeck("check", "paper.tex")[0] == 0


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--max-slides", "5"], 2, "is above"),
        (["--engine", "rule"], 2, "Did you mean 'rules'"),
        (["-o", "."], 2, "is a folder"),
        (["-o", "paper.tex/slides.tex"], 1, "Cannot write"),
    ],
)
def test_a_wrong_call_gets_one_line(draft, texdeck, words, status, message):
    result = texdeck(*GENERATE, *words)
    assert (result[0], result[1], result[2].count("\n")) == (status, "", 1)
    assert message in result[2]


def test_an_empty_flag_restores_the_default(draft, texdeck):
    texdeck(*GENERATE, "--theme", "Madrid")
    assert "Madrid" in draft.deck
    texdeck(*GENERATE, "--theme", "")
    assert "Madrid" not in draft.deck


def test_a_pdf_without_tex_fails_but_leaves_the_deck(draft, texdeck, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, _, message = texdeck(*GENERATE, "--pdf")
    assert (status, "pdflatex" in message, len(draft.frames())) == (1, True, 9)


@pytest.mark.parametrize("command", ["check", "generate"])
def test_with_nothing_to_do_no_model_or_planner_is_imported(draft, command):
    draft.generate()
    script = (
        f"import sys; from texdeck.cli.main import main; status = main(['{command}', 'paper.tex'])"
        "; print(status, {'texdeck.models', 'texdeck.compose.composer', 'numpy'} & {*sys.modules})"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.endswith("0 set()\n")


def test_watching_follows_the_paper_through_a_broken_save(draft):
    def wait_for(words):
        assert any(words in line for line in process.stdout)

    command = [sys.executable, "-m", "texdeck", *GENERATE, "--watch"]
    pipe = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipe) as process:
        deadline = threading.Timer(60, process.kill)
        deadline.start()
        try:
            wait_for("Watching")
            paper, draft.paper = draft.paper, ""
            wait_for("texdeck: ")
            draft.paper = paper.replace(TWO_A, CHANGED)
            wait_for("1 updated")
        finally:
            deadline.cancel()
            process.terminate()
    assert CHANGED in draft.deck
