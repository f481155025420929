"""The merge table, row by row, through the whole pipeline."""

import re
import textwrap

import pytest

from support.drafts import Draft, own_frame, paragraph, sections, sentence
from texdeck import pipeline
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor

TWO_A, TWO_B, THREE_A = sentence("2a.0"), sentence("2b.0"), sentence("3a.0")


@pytest.fixture
def draft(tmp_path):
    draft = Draft(tmp_path)
    draft.generate()
    return draft


def negate(draft, seed):
    old = draft.quoted(seed)
    new = re.sub(r"(\w+ \d+)", r"never \1", old)
    draft.revise(old, new)
    return new


def reword(draft, seed):
    draft.revise(paragraph(seed), paragraph(seed).replace("parts of", "pieces from"))


def comment_out(text):
    return textwrap.indent(text, "% ")


def test_an_unchanged_paper_leaves_the_file_alone(draft):
    before = draft.output.stat()
    result = draft.generate()
    assert result.summary == "slides.tex is unchanged."
    assert draft.output.stat().st_mtime_ns == before.st_mtime_ns


def test_a_changed_sentence_rewrites_its_frame_and_no_other(draft):
    before = draft.frames()
    new = negate(draft, "2a")
    assert draft.generate().summary == "Updated slides.tex: 1 updated."
    (changed,) = set(draft.frames()) - set(before)
    assert f"\\item {new[:-1]}" in changed
    assert len(draft.frames()) == len(before)


def test_a_removed_paragraph_takes_its_frame_along(draft):
    expected = [frame for frame in draft.frames() if TWO_A not in frame]
    draft.revise(paragraph("2a"), "")
    assert draft.generate().summary == "Updated slides.tex: 1 removed."
    assert draft.frames() == expected


def test_an_edited_frame_is_kept(draft):
    edited = draft.edit_frame(TWO_A)
    negate(draft, "3a")
    assert draft.generate().summary == "Updated slides.tex: 1 updated, 1 kept with your edits."
    assert edited in draft.deck


def test_an_edited_frame_stays_stale_until_its_source_is_restored(draft):
    edited, paper = draft.edit_frame(TWO_A), draft.paper
    new = negate(draft, "2a")
    line = draft.paper.split("\n").index(new) + 1
    for _ in range(2):
        (stale,) = draft.generate().survey.stale
        assert (stale.source.file, stale.source.line) == ("paper.tex", line)
        assert edited in draft.deck
    draft.paper = paper
    assert draft.generate().survey.stale == []


def test_an_edited_frame_outlives_its_source(draft):
    edited = draft.edit_frame(TWO_A)
    draft.revise(paragraph("2a"), "")
    (stale,) = draft.generate().survey.stale
    assert "gone from the paper" in stale.message
    assert edited in draft.deck


@pytest.mark.parametrize("place", ["% texdeck frame", "\\begin{frame}"])
def test_an_added_frame_stays_where_it_is(draft, place):
    marked = draft.marked_frame(TWO_A)
    draft.polish(marked, marked.replace(place, own_frame("Mine") + place))
    index = draft.frames().index(own_frame("Mine"))
    new = negate(draft, "2a")
    draft.generate()
    assert draft.frames()[index] == own_frame("Mine")
    assert new in draft.frames()[index + 1]


@pytest.mark.parametrize(
    "hide",
    [
        lambda text: "",
        comment_out,
        lambda text: f"\\iffalse\n{text}\\fi\n",
        lambda text: f"\\if0\n{text}\\fi\n",
        lambda text: f"\\begin{{comment}}\n{text}\\end{{comment}}\n",
    ],
)
@pytest.mark.parametrize("pick", [Draft.frame, Draft.marked_frame])
def test_a_deleted_frame_stays_gone_when_its_source_is_reworded(draft, pick, hide):
    frame = pick(draft, TWO_A)
    draft.polish(frame, hide(frame))
    body = draft.deck.partition("%|")[0]
    reword(draft, "2a")
    assert draft.generate().survey.stale == []
    assert draft.deck.partition("%|")[0] == body


def test_a_deleted_frame_stays_gone_when_its_source_leaves_and_returns(draft):
    draft.polish(draft.frame(TWO_A), "")
    frames, paper = draft.frames(), draft.paper
    draft.revise(paragraph("2a"), "")
    draft.generate()
    draft.paper = paper
    draft.generate()
    assert draft.frames() == frames


def test_a_deleted_frame_stays_gone_through_many_rewordings(draft):
    draft.polish(draft.frame(TWO_A), "")
    frames = draft.frames()
    for index in range(4):
        draft.revise(sentence(f"2a.{index}"), sentence(f"other {index}"))
        draft.generate()
    assert draft.frames() == frames
    draft.generate(maxSlides=30, minSlides=12)
    assert sentence("other 0") not in draft.deck


def test_a_frame_that_is_commented_in_again_catches_up(draft):
    frame = draft.marked_frame(TWO_A)
    new = negate(draft, "2a")
    draft.polish(frame, comment_out(frame))
    draft.generate()
    draft.polish(comment_out(frame), frame)
    draft.generate()
    assert new in draft.deck


@pytest.mark.parametrize("pick", [Draft.frame, Draft.marked_frame])
def test_a_moved_frame_is_updated_where_it_now_stands(draft, pick):
    frame = pick(draft, TWO_A)
    new = negate(draft, "2a")
    draft.polish(frame, "")
    draft.polish("\\end{document}", f"{frame}\\end{{document}}")
    draft.generate()
    assert draft.frame(new) == draft.frames()[-1]


@pytest.mark.parametrize("pick", [Draft.frame, Draft.marked_frame])
@pytest.mark.parametrize("beside", [sentence("1a.0"), THREE_A])
def test_a_copied_frame_is_the_authors(draft, pick, beside):
    index, copy = draft.frames().index(draft.frame(TWO_A)), draft.frame(TWO_A)
    new = negate(draft, "2a")
    draft.polish(draft.frame(beside), f"{draft.frame(beside)}\n{pick(draft, TWO_A)}")
    draft.generate()
    assert copy in draft.deck
    assert new in draft.frames()[index + (beside != THREE_A)]
    assert draft.generate().summary == "slides.tex is unchanged."


def test_new_material_gets_a_frame_in_its_place(draft):
    before = draft.frames()
    draft.revise(paragraph("2b"), f"{paragraph('new')}\n\n{paragraph('2b')}")
    assert len(draft.survey().uncovered()) == 1
    draft.generate()
    before.insert(before.index(draft.frame(TWO_B)), draft.frame(sentence("new.0")))
    assert draft.frames() == before
    assert draft.survey().uncovered() == []


def test_a_new_frame_does_not_follow_a_neighbour_that_was_moved_away(draft):
    frame = draft.marked_frame(TWO_B)
    draft.polish(frame, "")
    draft.polish("\\end{document}", f"{frame}\\end{{document}}")
    draft.revise("\\section{Ship 3}", f"\\section{{Raft}}\n{paragraph('new')}\n\\section{{Ship 3}}")
    draft.generate()
    frames = draft.frames()
    assert THREE_A in frames[frames.index(draft.frame(sentence("new.0"))) + 1]


def test_new_material_waits_for_room(tmp_path):
    draft = Draft(tmp_path, maxSlides=9)
    draft.generate()
    frames = draft.frames()
    draft.revise(paragraph("2b"), f"{paragraph('new')}\n\n{paragraph('2b')}")
    (problem,) = draft.generate().problems
    assert "max-slides (9)" in problem.message
    assert draft.frames() == frames
    draft.generate(minSlides=10, maxSlides=10)
    assert sentence("new.0") in draft.deck


def test_a_new_item_joins_the_frame_of_its_list(tmp_path):
    items = "".join(f"\\item {sentence(index)}\n" for index in range(3))
    draft = Draft(tmp_path, f"{sections(1)}\n\n\\begin{{itemize}}\n{items}\\end{{itemize}}")
    draft.generate()
    draft.revise("\\end{itemize}", f"\\item {sentence('new')}\n\\end{{itemize}}")
    assert draft.generate().summary == "Updated slides.tex: 1 updated."
    assert f"\\item {sentence('new')[:-1]}" in draft.frame(sentence(0))


def test_a_figure_gets_its_frame_when_its_file_arrives(draft):
    figure = "\\begin{figure}\\input{hull}\\caption{The shape of the hull.}\\end{figure}"
    draft.revise(paragraph("2a"), f"{paragraph('2a')}\n\n{figure}")
    assert draft.generate().changes.added == []
    draft.root.with_name("hull.tex").write_text("\\rule{8cm}{4cm}")
    assert draft.generate().summary == "Updated slides.tex: 1 added."
    assert "hull" in draft.deck


def test_a_frame_is_known_by_its_marker_across_the_authors_comments(draft):
    draft.polish(draft.frame(TWO_A), f"% Say this slowly.\n{own_frame('All new')}")
    draft.revise(TWO_A, sentence("other"))
    assert [frame.title for frame in draft.generate().survey.stale] == ["All new"]


def test_a_draft_that_has_grown_gets_its_summary(tmp_path):
    draft = Draft(tmp_path, sections(1))
    draft.generate()
    before = draft.frames()
    more = f"{sections().removeprefix(sections(1))}\n\\section{{Conclusion}}\n{paragraph('end')}"
    draft.revise(paragraph("1b"), paragraph("1b") + more)
    result = draft.generate()
    assert draft.frames()[: len(before)] == before
    assert result.survey.frames[-1].kind == "summary"


@pytest.mark.parametrize(
    "change",
    [
        lambda paper: paper.replace(".\nThe", ". The").replace(" parts", "\n  parts"),
        lambda paper: paper.replace(paragraph("1a"), "").replace(
            paragraph("4b"), f"{paragraph('4b')}\n\n{paragraph('1a')}"
        ),
        lambda paper: paper.replace(f"{TWO_A}\n", f"{TWO_A}\n\n"),
        lambda paper: paper.replace(TWO_A, f"{TWO_A} % Check this."),
    ],
    ids=["rewrapped", "moved", "split", "commented"],
)
def test_rearranging_the_paper_changes_no_frame(draft, change):
    draft.edit_frame(sentence("1a.0"))
    draft.polish(draft.frame(THREE_A), "")
    frames = draft.frames()
    draft.paper = change(draft.paper)
    assert draft.survey().stale == []
    draft.generate()
    assert draft.frames() == frames


def test_renamed_and_divided_files_change_nothing(draft):
    deck = draft.deck
    (draft.root.parent / "part.tex").write_text(paragraph("2a"))
    draft.revise(paragraph("2a"), "\\input{part}")
    draft.root = draft.root.rename(draft.root.with_name("main.tex"))
    draft.generate()
    assert draft.deck == deck


def test_a_renamed_section_renames_its_frame(draft):
    draft.revise("Ship 2", "Barge")
    draft.generate()
    assert "Ship 2" not in draft.deck
    assert "\\frametitle{Barge}" in draft.deck


def test_a_formatter_makes_no_edit(draft):
    body, ledger = draft.deck.split("\\end{document}")
    body = re.sub(r"(?m)^ *(?=\S)", "\t", body).replace(" parts of", "\n\t\tparts of")
    draft.deck = f"{body}\\end{{document}}{ledger}"
    untouched = draft.frame(THREE_A[:12])
    draft.revise(TWO_A, TWO_A.replace("parts", "bits"))
    assert draft.generate().summary == "Updated slides.tex: 1 updated."
    assert untouched in draft.deck


def test_a_windows_file_stays_one(draft):
    new = negate(draft, "2a")
    draft.deck = "\ufeff" + draft.deck.replace("\n", "\r\n")
    assert draft.generate().summary == "Updated slides.tex: 1 updated."
    assert new in draft.deck
    assert draft.deck.startswith("\ufeff\\documentclass")
    assert draft.deck.count("\n") == draft.deck.count("\r\n")


def test_bytes_that_are_not_utf8_survive(draft):
    negate(draft, "2a")
    draft.output.write_bytes(b"% caf\xe9\n" + draft.output.read_bytes())
    draft.generate()
    assert draft.output.read_bytes().startswith(b"% caf\xe9\n")


def test_skip_removes_a_frame_and_title_renames_one(draft):
    draft.revise(TWO_A, f"% texdeck: skip\n{TWO_A}")
    draft.revise(THREE_A, f"% texdeck: title Full steam\n{THREE_A}")
    draft.generate()
    assert TWO_A not in draft.deck
    assert "\\frametitle{Full steam}" in draft.frame(THREE_A)


def test_keep_wins_a_slide_in_a_full_deck(tmp_path):
    draft = Draft(tmp_path, minSlides=5, maxSlides=5)
    draft.generate()
    left_out = next(s for s in map(sentence, ["1b.0", "2b.0", "3a.0"]) if s not in draft.deck)
    draft.revise(left_out, f"% texdeck: keep\n{left_out}")
    draft.generate()
    assert left_out in draft.deck
    assert len(draft.frames()) == 5


def test_the_references_follow_the_citations(tmp_path):
    cited = "".join(f"\\citet{{ames}} measured the {word} of the hull.\n" for word in "ab")
    draft = Draft(tmp_path, f"{sections(1)}\n\n% texdeck: keep\n{cited}", "\\usepackage{natbib}")
    draft.generate()
    assert "Pumps" in draft.deck.partition("\\appendix")[2]
    draft.paper = draft.paper.replace("citet{ames}", "citet{berg}")
    draft.generate()
    assert "Valves" in draft.deck
    assert "Pumps" not in draft.deck
    draft.paper = draft.paper.replace("\\citet{berg}", "We")
    draft.generate()
    assert "\\appendix" not in draft.deck


def test_other_bounds_give_what_a_fresh_run_would(draft):
    draft.generate(minSlides=4, maxSlides=4)
    updated = draft.deck
    draft.generate(minSlides=4, maxSlides=4, force=True)
    assert updated.partition("%|")[0] == draft.deck.partition("%|")[0]


def test_a_new_plan_works_around_the_authors_frames(draft):
    edited = draft.edit_frame(TWO_B)
    draft.polish(draft.frame(THREE_A), own_frame("Mine"))
    draft.generate(engine="classifier", minSlides=6, maxSlides=6)
    assert len(draft.frames()) <= 6
    assert draft.frame(TWO_B) == edited
    assert own_frame("Mine") in draft.deck
    assert THREE_A not in draft.deck


def test_the_deck_remembers_its_options(draft):
    draft.options = {}
    result = draft.generate()
    assert (result.survey.options.engine, result.after) == ("rules", result.before)


def test_a_stand_in_is_no_choice(tmp_path):
    draft = Draft(tmp_path, engine="classifier")
    draft.generate(stand_in="rules")
    assert draft.generate(stand_in="rules").summary == "slides.tex is unchanged."
    draft.options = {}
    assert draft.survey().options.engine == "classifier"
    assert draft.generate().changes.updated
    assert draft.generate().summary == "slides.tex is unchanged."


def test_regenerating_replaces_one_frame_and_leaves_the_rest_pending(draft):
    draft.edit_frame(TWO_A)
    new, other = negate(draft, "2a"), negate(draft, "3a")
    draft.revise(paragraph("4b"), f"{paragraph('4b')}\n\n{paragraph('new')}")
    frame = draft.survey().stale[0]
    pipeline.regenerate_frame(draft.request(), frame.id, Monitor(), draft.workspace)
    assert "remark" not in draft.frame(new)
    assert other not in draft.deck
    assert draft.generate().summary == "Updated slides.tex: 1 updated, 1 added."


def test_keep_mine_holds_until_the_source_changes_again(draft):
    edited = draft.edit_frame(TWO_A)
    new = negate(draft, "2a")
    (frame,) = draft.survey().stale
    pipeline.mark_current(draft.request(), frame.id, Monitor(), draft.workspace)
    assert draft.generate().survey.stale == []
    assert edited in draft.deck
    draft.revise(new, new.replace("never", "seldom"))
    assert len(draft.survey().stale) == 1


def test_an_action_on_a_frame_that_is_gone_says_so(draft):
    with pytest.raises(TexdeckError, match="no generated frame"):
        pipeline.mark_current(draft.request(), "nothing", Monitor(), draft.workspace)
