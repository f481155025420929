"""What the preamble holds. test_papers.py checks that it compiles."""

import pytest

from support.typesetting import assemble, every_frame, faults, target_in
from texdeck.beamer.installed import find_files
from texdeck.beamer.preamble import needed_lines, preamble_problems


def lines_for(folder, frame, preamble, **options):
    return needed_lines([frame], target_in(folder, "Pipes leak.", preamble, **options))


def test_a_frame_of_words_needs_nothing(tmp_path):
    preamble = r"\usepackage{tikz,siunitx,bbm}\newcommand{\pipe}{p}\definecolor{rust}{gray}{0.5}"
    assert lines_for(tmp_path, r"\item Pipes leak $x$", preamble) == []


def test_a_definition_brings_what_it_depends_on_in_order(tmp_path):
    preamble = r"""\usepackage{bm,tikz}
\definecolor{rust}{gray}{0.5}\definecolor{moss}{gray}{0.2}
\newcommand{\inner}{\bm{x}}\newcommand{\other}{y}
\newcommand{\flow}{\textcolor{rust}{\inner}}"""
    assert lines_for(tmp_path, r"$\flow$", preamble)[1:] == [
        r"\usepackage{bm}",
        r"\definecolor{rust}{gray}{0.5}",
        r"\newcommand{\inner}{\bm{x}}",
        r"\newcommand{\flow}{\textcolor{rust}{\inner}}",
    ]


def test_a_computed_column_of_a_plot_needs_pgfplotstable(tmp_path):
    plot = r"\begin{axis}\addplot table[y expr={2 * \thisrow{flow}}] {\data};\end{axis}"
    lines = lines_for(tmp_path, plot, r"\usepackage{pgfplots,pgfplotstable}")
    assert r"\usepackage{pgfplotstable}" in lines


def test_only_the_styles_in_use_come_over_and_nothing_is_externalised(tmp_path):
    preamble = r"""\usepackage{tikz}\usetikzlibrary{calc,external}\tikzexternalize
\tikzset{base/.style={draw}, tank/.style={base,thick}, spare/.style={red}}"""
    assert lines_for(tmp_path, r"\begin{tikzpicture}\node[tank]{};\end{tikzpicture}", preamble) == [
        r"\usepackage{tikz}",
        r"\usetikzlibrary{calc}",
        r"\tikzset{base/.style={draw}}",
        r"\tikzset{tank/.style={base,thick}}",
    ]


@pytest.mark.parametrize(
    ("frame", "line"),
    [
        (r"\toprule", r"\usepackage{booktabs}"),
        (r"\begin{tabular}{>{\bfseries}l}\end{tabular}", r"\usepackage{array}"),
        (r"\sout{no}", r"\usepackage[normalem]{ulem}"),
        (r"$5\arcsec$", r"\providecommand{\arcsec}{\ensuremath{^{\prime\prime}}}"),
        ("$x ≤ 1$", r"\DeclareUnicodeCharacter{2264}{\ensuremath{\leq}}"),
    ],
)
def test_what_a_class_may_have_supplied_is_added(tmp_path, frame, line):
    assert lines_for(tmp_path, frame, "") == [line]


@pytest.mark.parametrize(
    "loop",
    [
        r"\foreach \x in {A,B}{\expandafter\xdef\csname bb\x\endcsname{\noexpand\mathbb{\x}}}",
        r"\def\make#1{\csdef{bb#1}{\mathbb{#1}}}\forcsvlist\make{A,B}",
    ],
)
def test_a_macro_from_a_loop_is_defined_by_itself(tmp_path, loop):
    assert lines_for(tmp_path, r"$\bbB$", loop) == [r"\providecommand{\bbB}{\mathbb{B}}"]


@pytest.mark.needs("kpsewhich")
def test_a_simple_definition_is_copied_from_an_installed_style(tmp_path, monkeypatch):
    (tmp_path / "texmf").mkdir()
    style = r"\def\maketitle{}\newcommand{\gush}{\bm{g}}\def\seep{\@seep}"
    (tmp_path / "texmf/waterworks.sty").write_text(style)
    monkeypatch.setenv("TEXINPUTS", str(tmp_path / "texmf"))
    lines = lines_for(tmp_path, r"$\gush\seep$", r"\usepackage{waterworks}")
    assert lines[1:] == [
        r"\usepackage{bm}",
        r"\newcommand{\gush}{\bm{g}}",
        r"\providecommand{\seep}{\text{seep}}",
    ]


def test_a_command_that_nothing_defines_gets_a_placeholder_and_a_located_warning(tmp_path):
    target = target_in(tmp_path, "Pipes leak.\n\nThe flow $\\gush$ is steady.")
    frames = every_frame(target)
    [problem] = preamble_problems(frames, target)
    assert (problem.source.line, "\\gush" in problem.message) == (6, True)
    assert r"\providecommand{\gush}{\text{gush}}" in needed_lines(frames, target)


@pytest.mark.needs("pdflatex")
def test_files_are_found_from_another_folder_whatever_its_name(tmp_path):
    folder = tmp_path / "my paper_1 (100% é) ~#2"
    (folder / "art").mkdir(parents=True)
    (folder / "art/flow.dat").write_text("x y\n0 1\n1 2\n")
    (folder / "art/dot.pdf").write_bytes(_kpsewhich("example-image-a.pdf"))
    (folder / "art/plot.tex").write_text(
        r"\begin{tikzpicture}\begin{axis}\addplot table {art/flow.dat};\end{axis}"
        r"\node {\ref{dot}, \eqref{far} \cite{ng}};\end{tikzpicture}"
    )
    body = r"""\section{Pipes} Pipes leak.
\begin{figure}\input{art/plot}\caption{The flow.}\end{figure}
\begin{figure}\includegraphics{dot}\caption{A dot.}\label{dot}\end{figure}"""
    preamble = r"\usepackage{pgfplots}\graphicspath{{art/}}"
    target = target_in(folder, body, preamble, output="../talk/slides.tex")
    frames = every_frame(target)
    assert len(frames) == 4
    frames.append("\\begin{frame}\n\\scalebox{0.5}{\\input{art/plot}}\n\\end{frame}")
    assert faults(assemble(frames, target), target) == []


def _kpsewhich(name):
    return find_files((name,))[name].read_bytes()
