import pytest

from support.drafts import Draft, own_frame, paragraph, sentence

TABLE = r"""
% texdeck: keep
\begin{table}\caption{Loads of the hulls.}
\begin{tabular}{lr}\toprule Hull & Load \\ \midrule Oak & 12 \\ \bottomrule\end{tabular}
\end{table}
"""


@pytest.fixture
def draft(tmp_path):
    draft = Draft(tmp_path, preamble="\\usepackage{booktabs}")
    draft.generate()
    return draft


def add_table(draft):
    draft.revise(paragraph("2a"), f"{paragraph('2a')}\n{TABLE}")
    return draft.generate()


def test_edits_stay_and_what_a_new_frame_needs_is_added(draft):
    draft.polish("1F3A5F", "000000")
    draft.polish("\\date{}\n", "")
    draft.polish("\\begin{document}", "\\newcommand{\\mine}{\n  x\n}\n\\begin{document}")
    before = draft.deck.partition("\\begin{document}")[0].split("\n")
    add_table(draft)
    after = draft.deck.partition("\\begin{document}")[0].split("\n")
    assert [line for line in after if line in before] == before
    assert after.count("\\usepackage{booktabs}") == 1
    assert "1F3A5F" not in draft.deck
    assert "\\date" not in draft.deck


def test_a_package_that_the_author_loads_is_not_loaded_again(draft):
    draft.polish("\\begin{document}", "\\usepackage{url, booktabs}\n\\begin{document}")
    add_table(draft)
    assert draft.deck.count("booktabs}") == 1


def test_a_package_stays_while_the_authors_frames_may_need_it(draft):
    add_table(draft)
    draft.polish("\\end{document}", f"{own_frame('Rules')}\\end{{document}}")
    draft.revise(TABLE, "")
    assert draft.generate().changes.removed
    assert "\\usepackage{booktabs}" in draft.deck


def test_a_deck_that_is_all_ours_sheds_what_it_no_longer_needs(draft):
    add_table(draft)
    draft.revise(TABLE, "")
    draft.generate()
    assert "booktabs" not in draft.deck


def test_a_new_title_arrives_unless_the_author_has_set_their_own(draft):
    draft.edit_frame("\\titlepage")
    draft.revise("{Ships}", "{Boats}")
    assert draft.generate().survey.stale == []
    assert "\\title{Boats}" in draft.deck
    draft.polish("\\title{Boats}", "\\title{My boats}")
    draft.revise("{Boats}", "{Rafts}")
    (problem,) = draft.generate().problems
    assert "\\title{Rafts}" in problem.message
    assert draft.deck.split("\n")[problem.source.line - 1] == "\\title{My boats}"
    assert draft.deck.count("\\title{") == 1


def test_a_theme_replaces_our_look_and_comes_before_the_authors_lines(draft):
    mine = "\\setbeamercolor{structure}{fg=red}\n\\begin{document}"
    draft.polish("\\begin{document}", mine)
    edited = draft.edit_frame(sentence("2a.0"))
    draft.generate(theme="Madrid", aspectRatio="4:3")
    assert "slidenavy" not in draft.deck
    assert draft.deck.startswith("\\documentclass[aspectratio=43]")
    assert draft.deck.index("\\usetheme{Madrid}") < draft.deck.index(mine)
    assert edited in draft.deck


def test_a_changed_template_reaches_the_deck(draft):
    template = draft.root.with_name("house.tex")
    for colour in ("red", "blue"):
        template.write_text(f"\\usecolortheme[named={colour}]{{structure}}\n")
        draft.generate(template="house.tex")
    assert "named=blue" in draft.deck
    assert "named=red" not in draft.deck
    assert str(draft.root.parent) not in draft.deck


@pytest.mark.needs("pdflatex")
def test_an_updated_deck_compiles(draft):
    draft.polish("\\begin{document}", "\\newcommand{\\mine}{x}\n\\begin{document}")
    draft.polish("\\end{document}", own_frame("\\mine") + "\\end{document}")
    add_table(draft)
    deck = draft.deck
    result = draft.generate(pdf=True)
    assert result.pdf.read_bytes().startswith(b"%PDF")
    assert (result.problems, draft.deck) == ([], deck)
