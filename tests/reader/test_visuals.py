"""Figures, tables, formulas, theorems, algorithms and listings."""

import pytest

from support.papers import document, paper, texts, warnings, write_project
from texdeck.paper import plain_text
from texdeck.reader.read import read_paper

PICTURE = r"\begin{tikzpicture}\end{tikzpicture}"
TABLE = r"\begin{tabular}{l}a\end{tabular}"


def visuals(body, preamble=""):
    return list(paper(f"\\section{{A}} Text.\n{body}", preamble).visuals())


def summary(visual):
    caption = " ".join(sentence.text for sentence in visual.caption)
    return visual.kind, visual.number, visual.id, caption, visual.latex


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (
            rf"\begin{{figure*}}[t]\centering{PICTURE}"
            rf"\caption[s]{{Long. Two.\label{{f}}}}\end{{figure*}}",
            ("figure", "1", "f", "Long. Two.", PICTURE),
        ),
        (
            rf"\begin{{wraptable}}{{r}}{{3cm}}\caption{{C}}\label{{t}}\begin{{center}}{TABLE}\end{{center}}\end{{wraptable}}",
            ("table", "1", "t", "C", TABLE),
        ),
        (
            rf"\begin{{center}}{TABLE}\captionof{{table}}{{C}}\label{{t}}\end{{center}}",
            ("table", "1", "t", "C", TABLE),
        ),
        (
            r"\begin{longtable}{l}\caption{C}\label{t}\\ a\end{longtable}",
            ("table", "1", "t", "C", r"\begin{longtable}{l} a\end{longtable}"),
        ),
        (
            rf"\begin{{table}}\tbl{{C\label{{t}}}}{{{TABLE}}}\end{{table}}",
            ("table", "1", "t", "C", f"{{{TABLE}}}"),
        ),
        (
            "\\begin{align}\n  a \\nonumber \\\\ % why\n\\label{e}\n  b\n\\end{align}",
            ("formula", "1", "e", "", "\\begin{align}\n  a \\nonumber \\\\\n  b\n\\end{align}"),
        ),
        (
            r"\begin{algorithm}[H]\caption{C}\label{a}"
            r"\begin{algorithmic}\State x\end{algorithmic}\end{algorithm}",
            ("algorithm", "1", "a", "C", r"\begin{algorithmic}\State x\end{algorithmic}"),
        ),
        (
            "\\begin{lstlisting}[caption={C, $x$}, label=l, language=C]\n"
            "  a % $ {\n\n\\end{lstlisting}",
            (
                "listing",
                "1",
                "l",
                "C, x",
                "\\begin{lstlisting}[language=C]\n  a % $ {\n\n\\end{lstlisting}",
            ),
        ),
    ],
)
def test_a_visual_is_its_content_alone(latex, expected):
    assert list(map(summary, visuals(latex))) == [expected]


def test_verbatim_text_that_the_paper_declares():
    preamble = r"\lstnewenvironment{code}{}{}\MakeShortVerb{\|}"
    read = paper("Use |a_$b| so.\n\\begin{code}\n$ ls {\n\\end{code}", preamble)
    assert (texts(read), read.problems) == (["Use a_$b so."], ())
    assert next(read.visuals()).kind == "listing"


@pytest.mark.parametrize(
    "part",
    [
        r"\begin{subfigure}[b]{3cm}PICTURE\caption{NAME}\label{NAME}\end{subfigure}",
        r"\subfloat[NAME\label{NAME}]{PICTURE}",
        r"\subcaptionbox{NAME\label{NAME}}[3cm]{PICTURE}",
        r"\begin{minipage}{3cm}PICTURE\subcaption{NAME}\label{NAME}\end{minipage}",
    ],
)
def test_parts(part):
    parts = "".join(part.replace("NAME", name).replace("PICTURE", PICTURE) for name in "xy")
    [figure] = visuals(rf"\begin{{figure}}{parts}\caption{{Both}}\label{{f}}\end{{figure}}")
    assert list(map(summary, figure.parts)) == [
        ("figure", "1a", "x", "x", PICTURE),
        ("figure", "1b", "y", "y", PICTURE),
    ]
    assert (figure.labels, figure.caption[0].text) == (("f", "x", "y"), "Both")
    assert figure.latex.count(PICTURE) == 2 and "caption" not in figure.latex


@pytest.mark.parametrize("box", [r"\begin{minipage}{3cm}%s\end{minipage}", "%s"])
def test_each_caption_in_a_float_is_a_visual(box):
    halves = (box % rf"{PICTURE}\caption{{{name}}}\label{{{name}}}" for name in "xy")
    found = visuals(rf"\begin{{figure}}{''.join(halves)}\end{{figure}}")
    assert list(map(summary, found)) == [
        ("figure", "1", "x", "x", PICTURE),
        ("figure", "2", "y", "y", PICTURE),
    ]


def test_theorems():
    preamble = (
        r"\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemme}\newtheorem*{rk}{Note}"
    )
    lemma, theorem, note = visuals(
        r"""\begin{lem}\label{l} Small.\footnote{No.}\end{lem}
        \begin{restatable}[Main]{thm}{again} By \ref{l}, \[ a \] holds.\end{restatable}\again*
        \begin{rk}Hm.\end{rk}""",
        preamble,
    )
    assert [(v.name, v.number) for v in (lemma, theorem, note)] == [
        ("Lemme", "1.1"),
        ("Theorem", "1.2"),
        ("Note", ""),
    ]
    assert (lemma.latex, theorem.latex) == ("Small.", r"By 1.1, \[ a \] holds.")
    assert (plain_text(theorem.title), theorem.statement[0].text) == ("Main", "By 1.1, a holds.")


def test_a_picture_keeps_its_macros_and_a_table_loses_them():
    picture = r"\begin{tikzpicture}\foreach \x in {1,2} \node {\name};\end{tikzpicture}"
    figure, table = visuals(
        "\\begin{figure}\\def\\x{2}\\def\\unused{}" + picture + "\\end{figure}"
        r"\begin{table}\begin{tabular}{>{$}l<{$}}\name\end{tabular}\end{table}",
        r"\def\name{Foo}",
    )
    assert figure.latex == r"\def\x{2}" + picture
    assert (table.latex, table.broken) == (r"\begin{tabular}{>{$}l<{$}}Foo\end{tabular}", False)


def test_equal_visuals_have_different_ids():
    assert len({visual.id for visual in visuals(r"\[a\] \[a\] \[a\]")}) == 3


def test_files_are_resolved(tmp_path):
    figures = [
        r"\includegraphics[width=3cm]{my plot.v2}",
        r"\epsfig{file=old.eps,width=2cm}",
        r"\input{art/drawing}",
        r"\input{art/rows}",
        r"\lstinputlisting[firstline=2]{run.py}",
        r"\includegraphics{gone}",
        r"\begin{tikzpicture}\addplot table [x=a] {gone.csv};\end{tikzpicture}",
    ]
    body = "Text.\n" + "\n".join(rf"\begin{{figure}}{each}\end{{figure}}" for each in figures)
    files = {
        "paper.tex": document(body, r"\graphicspath{{art/}}"),
        "art/my plot.v2.png": "",
        "old.eps": "",
        "art/drawing.tex": PICTURE,
        "art/rows.tex": TABLE,
        "run.py": "one\ntwo\n",
    }
    read = read_paper(write_project(tmp_path, files))
    assert [(visual.latex, visual.files) for visual in read.visuals() if not visual.broken] == [
        (r"\includegraphics[width=3cm]{art/my plot.v2.png}", ("art/my plot.v2.png",)),
        (r"\includegraphics[width=2cm]{old.eps}", ("old.eps",)),
        (r"\input{art/drawing.tex}", ("art/drawing.tex",)),
        (TABLE, ()),
        ("\\begin{lstlisting}\ntwo\n\\end{lstlisting}", ()),
    ]
    assert warnings(read) == [
        "paper.tex:9: cannot find the image gone",
        "paper.tex:10: cannot find the data file gone.csv",
    ]


def test_a_file_name_in_another_case_will_do(tmp_path):
    body = r"Text. \begin{figure}\includegraphics{plot}\end{figure}"
    read = read_paper(write_project(tmp_path, {"paper.tex": document(body), "Plot.pdf": ""}))
    assert [file.lower() for file in next(read.visuals()).files] == ["plot.pdf"]


def test_a_toggle_is_decided_inside_a_picture():
    [figure] = visuals(r"\begin{tikzpicture}\iftoggle{t}{a}{b}\end{tikzpicture}", r"\newtoggle{t}")
    assert figure.latex == r"\begin{tikzpicture}b\end{tikzpicture}"
