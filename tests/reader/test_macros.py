"""The author's macros and conditionals."""

import pytest

from support.papers import paper, texts, warnings
from texdeck.paper import VisualKind, plain_text


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        (r"\newcommand{\hi}[2][Dear]{#1 #2}", r"\hi{Ann}, \hi[Old]{Bo}", "Dear Ann, Old Bo"),
        (r"\def\pair(#1,#2){#2 then #1}", r"See \pair(a,b).", "See b then a."),
        (r"\def\a{old}\let\b\a\def\a{new}", r"\a{} \b", "new old"),
        (r"\newcommand\sys{Foo\xspace}", r"\sys runs, says \sys.", "Foo runs, says Foo."),
        (r"\newcommand\sys{Foo}", r"\sys bar and \sys\ bar", "Foobar and Foo bar"),
        (r"\newcommand\R{\ensuremath{\mathbb{R}}}", r"In \R{} or $\R^2$", "In R or R^2"),
        (
            r"\NewDocumentCommand\n{s o m}{\IfBooleanT{#1}{all }\IfNoValueTF{#2}{#3}{#2}}",
            r"\n*{x} \n[y]{z}",
            "all x y",
        ),
        (
            r"\newenvironment{aside}[1]{Aside on #1: }{ Done.}",
            r"\begin{aside}{cats}meow.\end{aside}",
            "Aside on cats: meow. Done.",
        ),
        (r"\NewEnviron{twice}{\BODY{} \BODY}", r"\begin{twice}Go\end{twice}", "Go Go"),
        (
            r"\expandafter\def\csname r1\endcsname{42}\newcommand\res[1]{\csname r#1\endcsname}",
            r"Got \res{1}.",
            "Got 42.",
        ),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname v#1\endcsname{#1}"
            r"\expandafter\each\fi}\each xy\each\def\z{z}",
            r"\vx\vy\z",
            "xyz",
        ),
        (r"\newfontfamily\code{Mono}", r"A {\code typed} word", "A typed word"),
        (r"\def\a{outer}", r"{\def\a{inner}\a} \a", "inner outer"),
        (
            r"\providecommand\a{one}\providecommand\a{two}\renewcommand\t{tee}",
            r"\a{} \t",
            "one tee",
        ),
        (r"\newcommand\revised[1]{\textcolor{blue}{#1}}", r"It \revised{works}.", "It works."),
        (r"\newcommand\ann[1]{\textcolor{red}{[Ann: #1]}}", r"It works\ann{really?}.", "It works."),
        (r"\makeatletter\newcommand\x{\@ifstar{big}{small}}\makeatother", r"\x* \x{}", "big small"),
        ("", r"A \iffalse \figref{x} b\else c\fi{} d", "A c d"),
        (r"\newif\iflong\longtrue", r"\iflong Long\ifx\a\undefined er\fi\else Short\fi", "Longer"),
        (r"\def\v{2}", r"\ifnum\v>1 new\else old\fi{} \ifcase\v a\or b\or c\fi", "new c"),
        (r"\def\full{}", r"\ifdefined\full all\fi{} \unless\ifdefined\brief of it\fi", "all of it"),
        (r"\newtoggle{x}\toggletrue{x}", r"\iftoggle{x}{on}{off} \nottoggle{x}{a}{b}", "on b"),
        (
            r"\newboolean{b}\setboolean{b}{true}",
            r"\ifthenelse{\boolean{b} \AND \NOT\equal{a}{b}}{yes}{no}",
            "yes",
        ),
        (r"\def\deg{\ifmmode^\circ\else$^\circ$\fi}", r"At 5\deg{} or $6\deg$", "At 5° or 6°"),
        (
            r"\excludecomment{old}",
            "Kept\n\\begin{comment}\n{ $\n\\end{comment}\n\\begin{old}\nx\n\\end{old}",
            "Kept",
        ),
        ("", "Kept \\end{document} lost", "Kept"),
    ],
)
def test_only_what_tex_prints(preamble, body, text):
    read = paper(body, preamble)
    assert (texts(read), read.problems) == ([text], ())


def test_words_of_a_macro_are_placed_at_its_call():
    read = paper("First\n\\say{this}", r"\newcommand\say[1]{we say #1}")
    places = [word.source[1:3] for word in next(read.sentences()).words]
    assert places == [(3, 0), (4, 0), (4, 0), (4, 5)]


def test_macros_that_hide_structure():
    preamble = r"""\def\be{\begin{equation}}\def\ee{\end{equation}}
        \newcommand\topic[2]{\section{#1}\label{sec:#2}}\newcommand\see[1]{Section~\ref{sec:#1}}
        \newenvironment{points}{\itemize}{\enditemize}"""
    read = paper(
        r"\topic{Aim}{a} As \see{a} says, \be x \ee \begin{points}\item One\end{points}", preamble
    )
    [section] = read.sections
    assert (plain_text(section.title), texts(read)) == ("Aim", ["As Section 1 says, x", "One"])
    assert (section.visuals[0].kind, section.paragraphs[1].list_depth) == (VisualKind.FORMULA, 1)


def test_restyled_structure_keeps_its_meaning():
    preamble = (
        r"\makeatletter\renewcommand\section{\@startsection{section}{1}}\renewcommand\emph[1]{}"
    )
    read = paper(r"\section{Aim} Be \emph{clear}.", preamble)
    assert (plain_text(read.sections[0].title), texts(read)) == ("Aim", ["Be clear."])


@pytest.mark.parametrize(
    ("preamble", "maths", "latex"),
    [
        (r"\def\ab{a+b}", r"\frac\ab2 \hat\ab", r"\frac{a+b}2 \hat{a+b}"),
        (r"\def\e{\epsilon}\def\x{x}", r"\e\x", r"\epsilon x"),
        (r"\let\old\sqrt\renewcommand\sqrt[1]{\old{#1\,}}", r"\sqrt{x}", r"\old{x\,}"),
        (r"\def\odd#1{\setbox0\hbox{#1}\box0}", r"\odd{x}", r"\odd{x}"),
        (r"\DeclareMathOperator{\st}{s.t.}", r"x \st y", r"x \st y"),
    ],
)
def test_maths_means_the_same_once_expanded(preamble, maths, latex):
    assert next(paper(f"So ${maths}$", preamble).sentences()).words[1].latex == f"${latex}$"


def test_the_preamble_is_recorded_in_order():
    preamble = r"""\usepackage[T1]{fontenc}\usepackage{tikz, fontspec} % \usepackage{gone}
        \definecolor{sea}{rgb}{0,0,1}\usetikzlibrary{calc}\newcommand*{\R}[1]{x#1}\mysetup{a=b}"""
    found = paper(r"Text. \def\late{y}", preamble).preamble
    assert [(p.name, p.options) for p in found.packages] == [
        ("fontenc", "T1"),
        ("tikz", ""),
        ("fontspec", ""),
    ]
    assert [(d.name, d.latex) for d in found.definitions] == [
        ("sea", r"\definecolor{sea}{rgb}{0,0,1}"),
        ("", r"\usetikzlibrary{calc}"),
        (r"\R", r"\newcommand*{\R}[1]{x#1}"),
        ("", r"\mysetup{a=b}"),
        (r"\late", r"\def\late{y}"),
    ]
    assert found.engine == "xelatex"


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\a{\a}",
        r"\def\a{x\a\a}",
        r"\def\a{{\a}}",
        r"\def\a{\b{x}}\def\b#1{\b{#1#1}}",
        r"\def\a{\b{x}}\def\b#1{\b{{#1}{#1}}}",
        r"\def\a{\begin{e}}\newenvironment{e}{\begin{e}}{}",
    ],
)
def test_an_endless_macro_is_named_and_left_out(definition):
    read = paper(r"Before \a{} and \a{} after.", definition)
    assert texts(read) == ["Before and after."]
    assert warnings(read)[0].startswith("paper.tex:3: ")
    assert "expands without end" in warnings(read)[0]
