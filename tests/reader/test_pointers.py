"""Cross-references, citations and bibliographies."""

import pytest

from support.papers import document, paper, texts, warnings, write_project
from texdeck.paper import WordKind
from texdeck.reader.read import read_paper

LABELLED = r"""
\section{A}\subsection{B}\label{s}
\begin{figure}\subfloat[x\label{fa}]{a}\caption{x}\label{f}\end{figure}
\begin{figure}b\caption{x}\label{g}\end{figure}
\begin{equation}a\label{e}\end{equation}
\begin{subequations}\begin{align}a\\b\label{eb}\end{align}\end{subequations}
\begin{equation}a\tag{P}\label{tag}\end{equation}
\begin{enumerate}[label=(\roman*)]\item A \item\label{i} B\end{enumerate}
\begin{algorithm}\caption{x}\label{a}
\begin{algorithmic}\State a \State b\label{l}\end{algorithmic}\end{algorithm}
\appendix\section{C}\label{app}
\renewcommand{\thetable}{S\arabic{table}}\begin{table}t\caption{x}\label{t}\end{table}
"""
BIB = r"""
@string{jc = "Journal of Cats"}
@article{one, author = {M{\"u}ller, Ann}, title = {On {DNA} \& cats}, journal = jc, year = 2001}
@book{two, AUTHOR = "Bo van Ek and {Acme Inc.}", title = {T}, date = {2002-03-01}}
@misc{bad, author = {Never closed, title = {T}
@misc{many, author = {A. Ng and B. Li and others}, year = {2003}, year = {2003}}
@misc{uncited, author = {Cy Do}, year = 1999}
"""


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Figure~\ref{f}", "Figure 1"),
        (r"Figs.~\ref{fa} and~\ref{g}", "Figs. 1a and 2"),
        (r"Fig.\ \ref{g}(b)", "Fig. 2(b)"),
        (r"Eq.~(\ref{e})", "Eq. (1)"),
        (r"\eqref{eb}", "(2b)"),
        (r"\eqref{tag}", "(P)"),
        (r"\S\ref{s}", "§1.1"),
        (r"\cref{f,g}", "Figures 1 and 2"),
        (r"\Cref{e}", "Equation (1)"),
        (r"\autoref{app}", "Appendix A"),
        (r"Supplementary Table~\ref{t}", "Supplementary Table S1"),
        (r"\ref{i}", "(ii)"),
        (r"line~\ref{l}", "line 2"),
    ],
)
def test_a_reference_is_one_word_with_its_noun(latex, text):
    read = paper(f"See {latex} now.{LABELLED}")
    _, word, *_ = next(read.sentences()).words
    assert (word.text, word.kind, read.problems) == (text, WordKind.REFERENCE, ())


def test_a_missing_label_prints_no_question_marks():
    read = paper(r"See Table~\ref{gone} and \cite{lost}.")
    assert "?" not in "".join(word.latex for word in next(read.sentences()).words)
    assert warnings(read) == [
        "paper.tex:3: no label is named gone",
        "paper.tex:3: the bibliography has no entry lost",
    ]


def cite(folder, body, **files):
    named = {name.replace("_", "."): text for name, text in files.items()}
    return read_paper(write_project(folder, {"paper.tex": document(body), **named}))


@pytest.mark.parametrize(
    ("latex", "text", "prose"),
    [
        (
            r"Cats purr~\citep[see][p.~3]{one,two}.",
            "Cats purr (see Müller, 2001; van Ek and Acme Inc., 2002, p. 3).",
            "Cats purr.",
        ),
        (r"\citet{many} agree.", "Ng et al. (2003) agree.", None),
        (
            r"As in \cite{one}, cats purr \cite{many}.",
            "As in Müller (2001), cats purr (Ng et al., 2003).",
            "As in Müller (2001), cats purr.",
        ),
        (
            r"\textcite{one} purrs\autocite{one}.",
            "Müller (2001) purrs (Müller, 2001).",
            "Müller (2001) purrs.",
        ),
        (r"\citeauthor{one} wrote in \citeyear{one}.", "Müller wrote in 2001.", None),
    ],
)
def test_citations(tmp_path, latex, text, prose):
    [found] = cite(tmp_path, latex + r"\bibliography{r}", r_bib=BIB).sentences()
    assert (found.text, found.prose) == (text, prose or text)


def test_a_bad_entry_is_located_and_spares_the_others(tmp_path):
    read = cite(tmp_path, r"Cats \cite{one,many}.\bibliography{r}", r_bib=BIB)
    one = read.references["one"]
    assert (one.title, one.venue) == (r"On DNA \& cats", "Journal of Cats")
    assert list(read.references) == ["one", "many"]
    assert warnings(read) == ["r.bib:5: cannot read this entry; check its braces and commas"]


@pytest.mark.parametrize(
    ("item", "label"),
    [
        (
            r"[Ng et~al.(2020)Ng, Li, and Wu]{k} A. Ng. \newblock Cats. \newblock 2020.",
            "Ng et al., 2020",
        ),
        (r"[{Ng \& Li(2020{\natexlab{a}})}]{k} Ng, A., \& Li, B. 2020a, ApJ", "Ng and Li, 2020"),
        (r"[\protect\citeauthoryear{Ng, Li, and Wu}{Ng et~al.}{2020}]{k} Ng", "Ng et al., 2020"),
        (
            r"{k} A.~B. Ng and C.~Li, ``Cats,'' \emph{J. Cats}, pp. 1990--1999, 2020.",
            "Ng and Li, 2020",
        ),
        (r"{k} Ng, A., Li, B., Wu, C.: Cats. In: Pets (2020)", "Ng et al., 2020"),
        (r"{k} Ann Ng. \newblock Cats of 1984. \newblock Pets, 2020.", "Ng, 2020"),
        (r"{k} A. Ng, Phys. Rev. B \textbf{12}, 2045 (2020).", "Ng, 2020"),
    ],
)
def test_thebibliography_and_bbl(tmp_path, item, label):
    listed = rf"\begin{{thebibliography}}{{9}}\bibitem{item}\end{{thebibliography}}"
    inline = cite(tmp_path / "a", r"Cats \cite{k}." + listed)
    apart = cite(tmp_path / "b", r"Cats \cite{k}.\bibliography{gone}", paper_bbl=listed)
    for read in (inline, apart):
        assert (texts(read), read.problems) == ([f"Cats ({label})."], ())


def test_an_item_without_a_title_does_not_repeat_its_authors():
    item = r"\bibitem{k} Ng, A. \& Li, B., 2010, Pets, 5, 65"
    read = paper(rf"Cats \cite{{k}}. \begin{{thebibliography}}{{9}}{item}\end{{thebibliography}}")
    assert read.references["k"].title == "Pets, 5, 65"


def test_biblatex_bbl_and_amsrefs(tmp_path):
    bbl = "\\entry{k}{article}{}\n\\name{author}{1}{}{%\nfamily={Ng},\n}\n\\field{year}{2020}\n"
    amsrefs = r"\begin{biblist}\bib{k}{book}{author={Ng, Ann}, date={2020}}\end{biblist}"
    assert texts(cite(tmp_path, r"Cats \parencite{k}.", paper_bbl=bbl)) == ["Cats (Ng, 2020)."]
    assert texts(paper(r"Cats \cite{k}." + amsrefs)) == ["Cats (Ng, 2020)."]


def test_a_missing_bibliography_is_one_warning(tmp_path):
    read = cite(tmp_path, "Cats \\cite{a} purr \\cite{b}.\n\\bibliography{gone}")
    assert warnings(read) == ["paper.tex:4: cannot find the bibliography gone"]
