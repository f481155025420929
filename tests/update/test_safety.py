"""Bad input, and writes that lose nothing."""

import os
import re
import threading

import pytest

from support.drafts import Draft, own_frame, sections, sentence
from texdeck import pipeline
from texdeck.errors import ForeignDeckError, TexdeckError, UsageError
from texdeck.monitor import Monitor

TWO_A = sentence("2a.0")
CHANGED = TWO_A.replace("parts", "bits")


@pytest.fixture
def draft(tmp_path):
    draft = Draft(tmp_path)
    draft.generate()
    draft.revise(TWO_A, CHANGED)
    return draft


def names_in(draft):
    return sorted(os.listdir(draft.root.parent))


@pytest.mark.parametrize(
    "spoil",
    [lambda m: "", lambda m: m[:-3] + "\n", lambda m: m.replace("frame", "frme"), lambda m: m * 2],
    ids=["missing", "cut", "misspelt", "doubled"],
)
def test_a_bad_marker_makes_the_frame_the_authors(draft, spoil):
    marker = draft.marked_frame(TWO_A).splitlines(keepends=True)[0]
    draft.polish(marker, spoil(marker))
    frames = draft.frames()
    assert draft.generate().survey.stale == []
    assert draft.frames() == frames


def test_no_damage_to_a_ledger_line_loses_or_repeats_a_frame(draft):
    edited = draft.edit_frame(sentence("3a.0"))
    lines, count = draft.deck.splitlines(keepends=True), len(draft.frames())
    for index, line in enumerate(lines):
        for spoilt in ("", line[: len(line) // 2] + "\n") if line.startswith("%|") else ():
            draft.deck = "".join([*lines[:index], spoilt, *lines[index + 1 :]])
            draft.generate()
            assert edited in draft.deck
            assert len(draft.frames()) == count, line


def test_without_its_ledger_the_whole_deck_is_the_authors(draft):
    body = draft.deck = draft.deck.partition("%|")[0]
    (problem,) = draft.generate().problems
    assert "damaged or missing" in problem.message
    assert draft.deck.startswith(body)
    assert draft.generate().summary == "slides.tex is unchanged."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TWO_A, "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", r"slides.tex:\d+: .*git conflict"),
        ("%| end:", "<<<<<<< ours\n%| end:", "git conflict"),
        ("texdeck format 1", "texdeck format 2", "format 2.*Upgrade"),
        ("\\end{frame}\n", "", r"slides.tex:\d+: this frame has no \\end"),
        ("\\end{document}\n", "", r"no \\end\{document\}"),
    ],
)
def test_a_deck_that_cannot_be_merged_is_left_untouched(draft, old, new, message):
    draft.polish(old, new)
    deck = draft.deck
    with pytest.raises(TexdeckError, match=message):
        draft.generate()
    assert re.search(message, str(draft.survey().failure))
    assert draft.deck == deck


def test_a_listing_may_show_conflict_markers_and_frames(draft):
    shown = "<<<<<<< HEAD\n\\begin{frame}\n\\end{document}\n"
    listing = f"\\begin{{verbatim}}\n{shown}\\end{{verbatim}}"
    mine = f"\\begin{{frame}}[fragile]\n{listing}\n\\end{{frame}}\n"
    draft.polish("\\end{document}", f"{mine}\\end{{document}}")
    assert draft.generate().changes.updated
    assert mine in draft.deck


def test_a_foreign_deck_is_replaced_only_by_force_and_each_backup_stays(draft):
    for words in ("First", "Second"):
        draft.deck = own_frame(words)
        with pytest.raises(ForeignDeckError, match="--force"):
            draft.generate()
        assert draft.deck == own_frame(words)
        assert draft.generate(force=True).backup.read_text() == own_frame(words)
    assert draft.output.with_name("slides.tex.bak").read_text() == own_frame("First")
    assert names_in(draft) == ["paper.tex", "slides.tex", "slides.tex.2.bak", "slides.tex.bak"]


def test_another_papers_deck_is_not_taken_over(draft):
    other = draft.root.with_name("other.tex")
    other.write_text(draft.paper.replace("tor ", "ner "))
    draft.root = other
    with pytest.raises(ForeignDeckError, match=r"the deck of paper\.tex"):
        draft.generate()


def test_the_paper_is_never_the_output(draft):
    with pytest.raises(UsageError, match="part of the paper"):
        draft.generate(output="paper.tex", force=True)


def test_an_emptied_paper_leaves_the_deck_alone(draft):
    deck = draft.deck
    draft.revise(sections().replace(TWO_A, CHANGED), "")
    with pytest.raises(TexdeckError, match="no prose"):
        draft.generate()
    assert draft.deck == deck


def test_a_full_disk_leaves_the_old_deck_and_no_litter(draft, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    deck = draft.deck
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(TexdeckError, match="No space left"):
        draft.generate()
    assert draft.deck == deck
    assert names_in(draft) == ["paper.tex", "slides.tex"]


def test_a_linked_deck_stays_linked_and_keeps_its_permissions(draft):
    real = draft.output.rename(draft.output.with_name("real.tex"))
    real.chmod(0o640)
    draft.output.symlink_to(real)
    draft.generate()
    assert draft.output.is_symlink()
    assert CHANGED in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_what_the_author_saves_during_a_run_wins(draft):
    class Typist(Monitor):
        def check(self):
            if "remark" not in draft.deck:
                draft.edit_frame(TWO_A)

    result = pipeline.generate(draft.request(), Typist(), draft.workspace)
    assert "remark" in draft.frame(TWO_A)
    assert len(result.survey.stale) == 1


def test_an_open_deck_is_changed_through_the_editor(draft):
    class Editor(pipeline.Workspace):
        text = draft.deck.replace("\\end{document}", f"{own_frame('Unsaved')}\\end{{document}}")

        def buffers(self):
            return {draft.output: self.text}

        def replace(self, path, old, new):
            self.text = new
            return True

    editor, saved = Editor(), draft.deck
    pipeline.generate(draft.request(), Monitor(), editor)
    assert CHANGED in editor.text
    assert own_frame("Unsaved") in editor.text
    assert draft.deck == saved


def test_of_two_runs_at_once_one_writes_and_the_other_finds_nothing_to_do(draft):
    both, summaries = threading.Barrier(2), []

    class Waiter(Monitor):
        waited = False

        def check(self):
            if not self.waited:
                self.waited = both.wait(30) >= 0

    def run():
        summaries.append(pipeline.generate(draft.request(), Waiter(), pipeline.Workspace()).summary)

    threads = [threading.Thread(target=run) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(summaries) == ["Updated slides.tex: 1 updated.", "slides.tex is unchanged."]
    assert names_in(draft) == ["paper.tex", "slides.tex"]
