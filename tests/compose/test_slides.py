"""Titles, bullets and visuals of single slides."""

from pathlib import Path

import pytest

from support.composing import bullets, compose, composer_for, filler, titles
from support.papers import sentence
from texdeck.compose.standalone import Reliance, reliance
from texdeck.deck import Recipe, SlideKind
from texdeck.paper import plain_text
from texdeck.reader.read import read_paper

EXAMPLE = Path(__file__).parents[2] / "examples/two-choices/paper.tex"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The pump cools the engine", Reliance.NONE),
        ("This paper describes a pump", Reliance.NONE),
        ("Metals such as brass resist salt", Reliance.NONE),
        ("We build a pump and test that pump", Reliance.NONE),
        ("This cools the engine", Reliance.PREVIOUS),
        ("However, the pump fails", Reliance.PREVIOUS),
        ("Salt corrodes these pumps", Reliance.PREVIOUS),
        ("We give the details in Section 4", Reliance.ELSEWHERE),
        ("The pump described above fails", Reliance.ELSEWHERE),
        ("The pressure is given by", Reliance.ELSEWHERE),
        ("The pump (a brass one fails", Reliance.ELSEWHERE),
    ],
)
def test_reliance(text, expected):
    assert reliance(sentence(text).words) is expected


@pytest.mark.parametrize("engine", ["classifier", "bart"])
def test_the_example_becomes_a_talk(engine):
    slides = composer_for(read_paper(EXAMPLE), engine=engine).deck().slides
    kinds = [slide.kind for slide in slides]
    main = [kind for kind in kinds if not kind.in_appendix]
    assert (main[0], main[-1], len(main)) == (SlideKind.TITLE, SlideKind.SUMMARY, 11)
    shown = [visual.kind.value for slide in slides for visual in slide.visuals]
    assert shown == ["figure", "formula", "theorem", "figure", "table"]
    assert "Two probes keep the longest queue much shorter" in titles(slides)
    assert all(slide.notes for slide in slides if slide.kind is SlideKind.CONTENT)


def test_an_unchanged_slide_is_rebuilt_with_the_same_words():
    composer = composer_for(read_paper(EXAMPLE))
    slides = [slide for slide in composer.deck().slides if slide.bullets]
    for slide in slides:
        said = tuple(dict.fromkeys(bullet.sentence for bullet in slide.bullets))
        recipe = Recipe(
            slide.id, slide.kind, slide.paragraphs, said, slide.visuals, slide.title_sentence
        )
        again = composer.rebuild(recipe, titles(other for other in slides if other is not slide))
        assert (titles([again]), bullets([again])) == (titles([slide]), bullets([slide]))


def test_a_list_stays_a_list_under_its_opening():
    slides, _ = compose(r"""\section{Pumps} A good pump needs three things:
        \begin{itemize} \item A tight seal. \item A clean filter. \item Steady power.
        \end{itemize}""")
    assert [(bullet.depth, bullet.text) for bullet in slides[0].bullets] == [
        (0, "A good pump needs three things"),
        (1, "A tight seal"),
        (1, "A clean filter"),
        (1, "Steady power"),
    ]


def test_a_formula_stands_between_its_lead_in_and_its_symbols():
    slides, _ = compose(r"""\section{Pumps} The pressure is given by \[ p = F / A , \]
        where $A$ is the area of the piston.""")
    assert bullets(slides) == ["The pressure is given by", "A is the area of the piston"]
    assert slides[0].exhibit.lead == 1


def test_a_run_in_heading_is_a_title():
    slides, _ = compose(rf"""\section{{Introduction}} {filler(0)}
        \section{{Pumps}} {filler(1)} \paragraph{{Salt damage.}} {filler(2)}""")
    assert titles(slides)[1:] == ["Pumps", "Salt damage"]


def test_an_abbreviation_is_spelt_out_at_its_first_use():
    slides, _ = compose(r"""\section{Introduction} See our bilge water pump (BWP) in Section 2.
        \section{Design} The BWP drains the hull in minutes. A float switch starts the motor.""")
    assert [plain_text(entry) for entry in slides[0].glossary] == ["bilge water pump (BWP)"]


def test_a_table_brings_the_meaning_of_its_symbols():
    slides, _ = compose(rf"""\section{{Introduction}} {filler(0)} \section{{Results}}
        Table~\ref{{seals}} lists the seals. We vary the surface roughness, $r$, in small steps.
        \begin{{table}} \begin{{tabular}}{{lr}} Seal & $r$ \\ Brass & 2 \\ Steel & 3 \end{{tabular}}
        \caption{{Seals of the pump.}} \label{{seals}} \end{{table}}""")
    [slide] = (slide for slide in slides if slide.exhibit)
    assert list(map(plain_text, slide.glossary)) == ["r: surface roughness"]


def test_each_symbol_of_a_formula_gets_its_own_bullet():
    slides, _ = compose(r"""\section{Pumps} The pressure is given by \[ p = F / A , \]
        where $F$ is the force, and $A$ is the area of the piston.""")
    assert bullets(slides)[1:] == ["F is the force", "A is the area of the piston"]


FIGURE = r"""\begin{figure} \begin{tikzpicture} \draw (0,0) rectangle (4,3); \end{tikzpicture}
    \caption{Flow against pump speed.} \label{flow} \end{figure}"""


def test_a_result_shows_what_was_found_and_not_what_was_done():
    slides, _ = compose(
        rf"""\section{{Introduction}} {filler(0)} \section{{Results}}
        We measured the flow at each pump speed (Figure~\ref{{flow}}). The brass pump is faster than
        the steel pump at every speed that the old motor can reach. {FIGURE}""",
        r"\usepackage{tikz}",
    )
    said = bullets(slide for slide in slides if slide.exhibit)
    assert [text.split()[:3] for text in said] == [["The", "brass", "pump"]]


def test_a_long_finding_titles_its_figure():
    claim = "The brass pump is much faster than the steel pump at every speed of the old motor"
    slides, _ = compose(
        rf"""\section{{Introduction}} {filler(0)} \section{{Results}}
        Figure~\ref{{flow}} shows that {claim.lower()}. {FIGURE}""",
        r"\usepackage{tikz}",
    )
    assert titles(slide for slide in slides if slide.exhibit) == [claim]


def test_a_finding_that_holds_in_one_case_is_no_title():
    slides, _ = compose(
        rf"""\section{{Introduction}} {filler(0)} \section{{Results}}
        Figure~\ref{{flow}} shows the flow in icy water. In this case, the oil is thick.
        The brass pump is slower than the steel pump. {FIGURE}""",
        r"\usepackage{tikz}",
    )
    [slide] = (slide for slide in slides if slide.exhibit)
    assert slide.title_sentence is None
    assert "The brass pump is slower than the steel pump" in bullets([slide])


def test_the_summary_says_what_was_done_before_what_was_found():
    slides, _ = compose(rf"""\section{{Introduction}} {filler(0)} \section{{Conclusion}}
        Floating seals last three times longer than rubber seals. We presented a pump with a
        floating seal. Our pump is cheaper than any piston pump.""")
    assert "presented" in bullets(slides[-1:])[0]


def test_a_remark_about_a_rival_is_no_contribution():
    slides, _ = compose(rf"""\section{{Introduction}} {filler(0)}

        We propose a pump with a floating seal. Each stroke of a piston pump is driven by a cam.
        We show that the seal survives ten years at sea.""")
    assert "cam" not in " ".join(bullets([slides[titles(slides).index("Contributions")]]))
