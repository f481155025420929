"""Sections, paragraphs, the title block and directives."""

import pytest

from support.papers import ROOT, paper, texts, warnings
from texdeck.paper import plain_text
from texdeck.reader.read import read_paper


def outline(read):
    return [
        (plain_text(section.title), section.level, section.appendix) for section in read.sections
    ]


def test_a_thesis():
    read = paper(r"""\chapter*{Thanks} Hi. \chapter*{Abstract} Short. \chapter{One}
        \section[s]{Two} A.
        \subsection*{Three.} B. \appendix \chapter{Four} C.""")
    assert outline(read) == [
        ("Abstract", 1, False),
        ("Thanks", 1, False),
        ("One", 1, False),
        ("Two", 2, False),
        ("Three", 3, False),
        ("Four", 1, True),
    ]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", r"\begin{abstract}Short.\end{abstract}"),
        (r"\begin{abstract}Short.\end{abstract}", ""),
        (r"\abstract{Short.}", r"\journalname{Some Journal}\maketitle"),
        ("", "\\twocolumn[\\maketitle\n\n\\begin{abstract}Short.\\end{abstract}]"),
        (
            "",
            r"\begin{frontmatter}\begin{abstract}\section*{Aim} Short."
            r"\keywords{a, b}\end{abstract}\end{frontmatter}",
        ),
        ("", "\\section*{Abstract} Short.\n\n\\noindent\\textbf{Keywords:} cats, dogs"),
    ],
)
def test_the_abstract_comes_first(preamble, body):
    read = paper(body + r"\section{Aim} Long.", preamble)
    assert [section.abstract for section in read.sections] == [True, False]
    assert texts(read) == ["Short.", "Long."]


def test_only_the_abstract_in_the_language_of_the_paper_is_kept():
    english = "We show that the sea is wide and the sky is high."
    french = "Nous montrons que le ciel est haut et que les mers sont larges."
    read = paper(
        rf"\chapter*{{Abstract}}{english}\chapter*{{R\'esum\'e}}{french}"
        + f"\\chapter{{Un}}{french}" * 3
    )
    assert (read.language, texts(read)) == ("french", [french] * 4)


def test_lists_run_in_headings_and_proofs():
    read = paper(r"""\paragraph{Data.} We have two.
        \begin {enumerate}[(a)] \item First \begin{description}\item[Deep] Inner\end{description}
        \item[2.] Second \end{enumerate}

        \noindent\textbf{Model}: It is small.

        \textbf{Bold} words open this. \begin{proof}[Of it] Clear.\end{proof}""")
    assert [
        (plain_text(p.heading), p.text, p.list_depth, p.numbered, p.in_proof)
        for p in read.paragraphs()
    ] == [
        ("Data", "We have two.", 0, False, False),
        ("", "First", 1, True, False),
        ("Deep", "Inner", 2, False, False),
        ("", "Second", 1, True, False),
        ("Model", "It is small.", 0, False, False),
        ("", "Bold words open this.", 0, False, False),
        ("", "Clear.", 0, False, True),
    ]


TITLE_BLOCKS = {
    "article": r"""\title{On Cats\thanks{Funded.}}\author{Ann Lee\\Dept. of Zoology\\
        Oslo University\\
        \texttt{a@b.no} \and Bo Ek\thanks{Equal.}\\Oslo University}""",
    "marks": r"""\title{\Large\bf On\\Cats}\author{Ann Lee$^{1,*}$, Bo Ek\textsuperscript{1}\\
        {\small $^1$Oslo University, 0316 Oslo}}""",
    "acmart": r"""\title[Cats]{On Cats}\author{Ann Lee}\email{a@b.no}\orcid{0}\author{Bo Ek}
        \affiliation{\institution{Oslo University}\city{Oslo}\country{Norway}}""",
    "IEEEtran": r"""\title{On Cats}\author{\IEEEauthorblockN{Ann Lee\IEEEauthorrefmark{1} and Bo Ek}
        \IEEEauthorblockA{\textit{Oslo University}\\Oslo, Norway\\a@b.no}}""",
    "llncs": r"""\title{On Cats}\author{Ann Lee\inst{1}\orcidID{0} \and Bo Ek\inst{1}}
        \institute{Oslo University, Norway\\\email{a@b.no}}""",
    "revtex": r"""\title{On Cats}\author{Ann Lee}\email[Write to ]{a@b.no}\author{Bo Ek}
        \affiliation{Department of Physics, Oslo University, Norway}""",
    "elsarticle": r"""\title{On Cats\tnoteref{t}}\author[a]{Ann Lee\corref{c}}
        \ead{a@b.no}\author[a]{Bo Ek}
        \affiliation[a]{organization={Oslo University}, city={Oslo}}""",
    "lipics": r"\title{On Cats}\author{Ann Lee}{Oslo University, Norway}{a@b.no}{}{}"
    r"\author{Bo Ek}{Oslo University}{}{}{}",
    "authblk": r"\title{On Cats}\author[1]{Ann Lee}\author[1]{Bo Ek}\affil[1]{Oslo University}",
    "amsart": r"\title{On Cats}\author{Ann Lee}\address{Oslo University}"
    r"\email{a@b.no}\author{Bo Ek}",
    "sn-jnl": r"""\title{On Cats}\author*[1]{\fnm{Ann} \sur{Lee}}\author[1]{\fnm{Bo} \sur{Ek}}
        \affil*[1]{\orgdiv{Zoology}, \orgname{Oslo University}, \orgaddress{\city{Oslo}}}""",
    "icml": r"""\icmltitle{On Cats}\icmlauthor{Ann Lee}{o}\icmlauthor{Bo Ek}{o}
        \icmlaffiliation{o}{Oslo University}""",
    "jmlr": r"""\title{On Cats}\author{\name Ann Lee \email a@b.no \\ \addr Oslo University
        \AND \name Bo Ek \email b@b.no}""",
    "economics": r"\title{On Cats}\author{Ann Lee\thanks{Oslo University. Thanks.} \and Bo Ek}",
    "by hand": r"""\begin{titlepage}{\large Oslo University\par}{\Huge On Cats\par}
        {\Large Ann Lee and Bo Ek\par} May 2020\end{titlepage}""",
}


@pytest.mark.parametrize("block", TITLE_BLOCKS.values(), ids=TITLE_BLOCKS)
def test_title_blocks(block):
    read = paper(block + r"\maketitle\section{Aim} Text.")
    assert plain_text(read.title) == "On Cats"
    assert list(map(plain_text, read.authors)) == ["Ann Lee", "Bo Ek"]
    assert list(map(plain_text, read.institutes)) == ["Oslo University"]
    assert texts(read) == ["Text."]


def test_with_no_title_the_file_names_the_paper():
    root = ROOT.with_name("cat_notes.tex")
    assert plain_text(read_paper(root, {root: r"\section{Aim} Text."}).title) == "Cat notes"


def test_directives():
    read = paper(
        r"""
        % texdeck: skip
        \section{Old} Text.
        \section{New} % texdeck: keep
        %texdeck: title What \sys{} does to $x$
        \noindent First.
        % texdeck: break, keep
        Second.

        % texdeck: skip
        \begin{itemize}\item One \item Two\end{itemize}
        \begin{figure}
          % texdeck: keep
          \begin{tikzpicture}\end{tikzpicture}
        \end{figure}
        Last.""",
        r"\newcommand\sys{Foo}",
    )
    old, new = read.sections
    first, second, one, two, last = (paragraph.directives for paragraph in new.paragraphs)
    assert old.directives.skip and new.directives.keep and not new.directives.skip
    assert plain_text(first.title) == "What Foo does to x"
    assert second.starts_slide and second.keep and one.skip and two.skip
    assert new.visuals[0].directives.keep
    assert (last.source, read.problems) == (None, ())


def test_a_wrong_directive_names_the_nearest():
    read = paper("% texdeck: skpi\nText.\n% texdeck: title\nMore.\n\n% texdeck: keep")
    assert warnings(read) == [
        "paper.tex:3: 'skpi' is not a directive; did you mean 'skip'?"
        " They are skip, keep, break, title",
        "paper.tex:5: this title directive has no words; add the title",
        "paper.tex:8: nothing follows this directive",
    ]


@pytest.mark.parametrize(
    ("preamble", "body", "language"),
    [
        (r"\usepackage[english,french]{babel}", "Bonjour.", "french"),
        (r"\usepackage[main=ngerman,english]{babel}", "Hallo.", "ngerman"),
        (r"\usepackage{polyglossia}\setmainlanguage{spanish}", "Hola.", "spanish"),
        ("", "Nous montrons que les chats sont dans le jardin.", "french"),
        (
            r"\usepackage[english,french]{babel}",
            "We show that the cat is in the garden.",
            "english",
        ),
    ],
)
def test_language(preamble, body, language):
    assert paper(body, preamble).language == language


def test_a_title_may_use_a_later_macro():
    read = paper("Text.", r"\title{\sys{} for $A \subset B$}\newcommand\sys{Foo}")
    assert plain_text(read.title) == "Foo for A⊂B"
