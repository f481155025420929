import re

import pytest

from support.exhibits import BULLETS, fit, shown, table
from support.papers import paper
from texdeck.deck import Layout
from texdeck.options import Options
from texdeck.visuals.fit import Fitter


def seasons():
    rows = []
    for number, season in enumerate(("Spring", "Summer", "Autumn", "Winter"), 1):
        rows.append(rf"\multicolumn{{2}}{{l}}{{{season}}}")
        rows += [f"Bed {bed} & {number}.{bed}5" for bed in range(6)] + [r"\midrule"]
    return table("lr", rows[:-1], "Plot & Yield")


def test_a_small_table_is_set_at_full_size_above_the_bullets():
    exhibit = fit(table("lr", ["Beans & 3", "Peas & 4"], "Crop & Yield"), BULLETS)
    assert (exhibit.layout, exhibit.cut) == (Layout.ABOVE, False)
    assert "size\n" not in shown(exhibit)
    assert r"Beans & 3 \\" in shown(exhibit)


def test_a_tall_table_stands_beside_the_bullets():
    rows = [f"Bed {bed} & {bed}" for bed in range(11)]
    assert fit(table("lr", rows, "Plot & Yield"), BULLETS).layout is Layout.BESIDE


def test_a_big_table_keeps_its_head_and_the_group_that_the_text_quotes():
    exhibit = fit(seasons() + "The yield peaks at 3.45 kilograms.")
    assert exhibit.cut
    assert re.findall("Plot|Spring|Summer|Autumn|Winter", shown(exhibit)) == ["Plot", "Autumn"]


def test_backup_frames_hold_every_row_once_each_under_the_head():
    read = paper(seasons() + "Text.")
    frames = Fitter(read, Options()).fit_whole(next(read.visuals()), ())
    numbers = re.findall(r"& (\d\.\d5)", "".join(map(shown, frames)))
    assert numbers == [f"{season}.{bed}5" for season in range(1, 5) for bed in range(6)]
    assert len(frames) > 1
    assert all("Plot & Yield" in shown(frame) for frame in frames)


def test_an_estimate_keeps_its_standard_error_and_the_note():
    rows = [row for n in range(14) for row in (f"Factor{n} & 0.{n}1", f" & (0.{n}2)")]
    rows += [r"\midrule", r"\multicolumn{2}{l}{Errors in brackets}"]
    latex = shown(fit(table("lr", rows, "Variable & Effect") + "Factor12 matters."))
    assert "Factor12 & 0.121 \\\\\n    & (0.122)" in latex
    assert r"\dots" in latex
    assert "Errors in brackets" in latex


def test_a_wide_table_loses_whole_groups_of_columns():
    sites = ("North", "South", "East", "West", "Hill", "Marsh")
    head = "Crop" + "".join(rf" & \multicolumn{{4}}{{c}}{{{site}}}" for site in sites)
    rules = "".join(rf"\cmidrule{{{4 * n + 2}-{4 * n + 5}}}" for n in range(6))
    years = rules + " & 2001 & 2002 & 2003 & 2004" * 6
    wide = table("l*{24}{r}", ["Beans" + " & 100.25" * 24], rf"{head} \\ {years}")
    latex = shown(fit(wide + "The Marsh is best."))
    kept = re.findall(r"\\multicolumn\{4\}\{c\}\{(\w+)\}", latex)
    assert "Marsh" in kept
    assert len(kept) < len(sites)
    assert latex.count("100.25") == 4 * len(kept)
    assert rf"\cmidrule(lr){{{4 * len(kept) - 2}-{4 * len(kept) + 1}}}" in latex


def test_only_columns_of_long_text_wrap():
    long = "Sow the seeds in rows and cover them with a finger of fine soil " * 2
    latex = shown(fit(table("p{5cm}p{5cm}", [f"Beans & {long}"], "Crop & Advice")))
    assert re.search(r"\{l>\{\\raggedright\\arraybackslash\}p\{0\.\d+\\linewidth\}\}", latex)


@pytest.mark.parametrize(
    ("label", "text"), [("Ours", "Text."), ("GrowFast", "We propose GrowFast, a planner.")]
)
def test_the_row_of_the_papers_method_is_tinted(label, text):
    rows = ["Luck & 1", "Almanac & 2", f"{label} & 3"]
    latex = shown(fit(table("lr", rows, "Method & Yield") + text))
    assert re.findall(r"\\rowcolor\{[^}]*\} (\w+)", latex) == [label]


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{table}\begin{tabularx}{\textwidth}{Xr}\hline Crop & Yield\\\hline"
        r" Beans & 3\\\hline\end{tabularx}\end{table}",
        r"\begin{table}\resizebox{\linewidth}{!}{\tiny\begin{tabular*}{9cm}"
        r"{@{\extracolsep{\fill}}lr}\br Crop & Yield\\\mr Beans & 3\\\br\end{tabular*}}\end{table}",
        r"\begin{longtable}{lr}\caption{Crops}\\\hline Crop & Yield\\\hline\endfirsthead"
        r" Again & Yield\\\endhead More\\\endfoot Beans & 3\\\end{longtable}",
    ],
)
def test_every_kind_of_table_becomes_the_same_tabular(source):
    lines = [line.strip() for line in shown(fit(source)).splitlines()[1:-1]]
    assert lines == [
        r"\begin{tabular}{lr}",
        *(r"\toprule", r"Crop & Yield \\", r"\midrule", r"Beans & 3 \\", r"\bottomrule"),
        r"\end{tabular}",
    ]


def test_a_deluxetable_loses_its_hidden_column_and_keeps_its_maths():
    source = (
        r"\begin{deluxetable}{lhDC}\tablecaption{Stars}\tablehead{\colhead{Star} & \nocolhead{Id}"
        r" & \twocolhead{Mass} & \colhead{Age}}\startdata Vega & 7 & 2.1 & 10^8\enddata"
        r"\end{deluxetable}"
    )
    latex = shown(fit(source))
    assert r"Vega & 2.1 & $10^8$ \\" in latex
    assert re.findall(r"\\multicolumn\{1\}\{c\}\{(\w+)\}", latex) == ["Star", "Mass", "Age"]


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("D{.}{.}{2}", "10.41", "D{.}{.}{2}"),
        ("D{.}{.}{2}", "0.41^{***}", "D{.}{.}{-1}"),
        ("S[table-format=2.1]", "10.4", "S[table-format=2.1]"),
        ("S[table-format=2.1]", "100.4", "S"),
    ],
)
def test_a_column_of_numbers_has_room_for_every_cell(column, cell, expected):
    assert f"{{l{expected}}}" in shown(fit(table(f"l{column}", [f"Beans & {cell}", "Peas & 1"])))


def test_a_regression_table_with_stars_keeps_all_its_columns():
    cell = r" & 0.123\ifmmode^{***}\else\(^{***}\)\fi"
    exhibit = fit(table("l*{5}{D{.}{.}{-1}}", ["Rain" + cell * 5, "Sun" + " &" * 5]))
    assert not exhibit.cut
