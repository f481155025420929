"""Formulas, statements and code, and the frame's own words."""

import pytest

from support.exhibits import BULLETS, fit, shown
from support.papers import paper, sentence
from texdeck.deck import Layout
from texdeck.options import Options
from texdeck.visuals.fit import Fitter

THEOREMS = r"\newtheorem{theorem}{Theorem}"


def flat(exhibit):
    return " ".join(shown(exhibit).split())


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{equation}\label{a} y = x^2 \,. \end{equation}",
        r"\begin{equation} y = x^2, \tag{*}\end{equation}",
        r"$$ y = x^2 \eqno(3) $$",
        r"\begin{multline} y = x^2 \quad\text{and} \nonumber\end{multline}",
    ],
)
def test_a_formula_loses_its_number_and_its_closing_mark(source):
    exhibit = fit(f"We have {source}", BULLETS)
    assert exhibit.layout is Layout.BELOW
    assert flat(exhibit).endswith(r"\[ y = x^2 \]")


def test_a_wide_formula_breaks_between_its_terms_and_not_inside_brackets():
    terms = " + ".join(f"(a_{n} + b_{n})" for n in range(10))
    rows = flat(fit(rf"We have \[ y = {terms} \]")).split(r"\\")
    assert len(rows) == 2
    assert all(row.count("(") == row.count(")") for row in rows)
    assert "".join(rows).count("b_") == 10


def test_a_long_display_is_cut_where_an_expression_ends():
    rows = r"\\".join(rf"y_{n} &= a_{n} \\ &\quad + b_{n}" for n in range(9))
    exhibit = fit(rf"We have \begin{{align}}{rows}\end{{align}}")
    assert exhibit.cut
    assert 0 < flat(exhibit).count("a_") == flat(exhibit).count("b_") < 9


def test_a_pair_of_formulas_shares_a_frame():
    read = paper(r"We have \[ a = b \] and \[ c = d. \]")
    exhibit = Fitter(read, Options()).fit(list(read.visuals()), (), BULLETS)
    assert ["a = b" in row[0].latex for row in exhibit.rows] == [True, False]


def test_a_statement_is_shown_whole_or_not_at_all():
    def theorem(count):
        statement = "Every bean grows if it is given water and light. " * count
        return paper(rf"Text. \begin{{theorem}}{statement}\end{{theorem}}", THEOREMS)

    assert flat(fit(theorem(10))).count("Every bean") == 10
    assert fit(theorem(60)) is None


def test_an_algorithm_too_long_to_read_is_refused():
    def algorithm(count):
        steps = r"\State water the next bed" * count
        return (
            rf"\begin{{algorithm}}\begin{{algorithmic}}{steps}\end{{algorithmic}}\end{{algorithm}}"
        )

    assert flat(fit(algorithm(12))).count("water") == 12
    assert fit(algorithm(40)) is None


def test_a_long_listing_keeps_its_first_definitions_as_they_are():
    code = "\n".join(f"def bed{n}():\n    dig()\n    sow()  # 5%\n" for n in range(12))
    exhibit = fit(f"\\begin{{lstlisting}}\n{code}\\end{{lstlisting}}")
    assert exhibit.cut
    assert "\ndef bed0():\n    dig()\n    sow()  # 5%\n" in shown(exhibit)
    assert shown(exhibit).count("def ") == shown(exhibit).count("sow()") < 12


def test_the_room_for_words_follows_the_page():
    read = paper("Text.")
    wide, narrow = (Fitter(read, Options(aspect_ratio=ratio)) for ratio in ("16:9", "4:3"))
    title = sentence("Tomatoes ripen sooner on a warm and sunny south wall").words
    assert wide.title_fits(title)
    assert not narrow.title_fits(title)
    assert wide.text_fits(BULLETS * 5)
    assert not wide.text_fits(BULLETS * 6)
    assert not Fitter(read, Options(theme="Berlin")).text_fits(BULLETS * 5)
