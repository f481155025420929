"""What running text becomes."""

import pytest

from support.papers import paper, sentence, texts
from texdeck.paper import WordKind, plain_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"Na\"ive G\"{o}del met \v{C}ech in \c{c}a \'et\'e, \ss{} \o.",
            "Naïve Gödel met Čech in ça été, ß ø.",
        ),
        (r"Mart\'{\i}n and Erd\H os", "Martín and Erdős"),
        ("Cafe\u0301 time", "Café time"),
        (r"``Quoted'' pages 3--5---or so\ldots", "“Quoted” pages 3–5—or so…"),
        (r"\enquote{Safe} costs 5\% \& \$3, in\-deed.", "“Safe” costs 5% & $3, indeed."),
        (r"We saw 10\,000 cells, or 95\,\%.", "We saw 10000 cells, or 95%."),
        (r"It holds\footnote{Mostly, we think.} here.", "It holds here."),
        (r"It \todo[inline]{check}holds \sout{never }here.", "It holds here."),
        (r"It \replaced{rises}{falls} \added[id=A]{fast}\deleted{ly}.", "It rises fast."),
        (r"A \textcolor{red}{red} {\color{blue} blue} \mbox{box}\vspace*{2mm}.", "A red blue box."),
        (r"One\hspace{1em}two\\[2pt]three\hskip 3pt plus 1pt four", "One two three four"),
        (r"Run \verb|a%$b| or \lstinline{x_{1}} now.", "Run a%$b or x_{1} now."),
        (
            r"See \url{http://a.org/b%20c#d} or \href{http://a.org/%7E}{this page}.",
            "See http://a.org/b%20c#d or this page.",
        ),
        (
            r"On $[0,\infty)$ we have \(\alpha_i \le \frac{a+b}{2}\).",
            "On [0,∞) we have α_i≤(a+b)/2.",
        ),
        (r"Text\\$f$ and $\hat{x}^{n+1}$ at $90^\circ$", "Text f and x̂^(n+1) at 90°"),
        (
            r"It takes \SI{5}{\milli\second} for \num{1e6} or \SIrange{1}{2}{\kilo\gram}.",
            "It takes 5ms for 1×10^6 or 1–2kg.",
        ),
        (
            r"Add \ce{H2O} to the 2\textsuperscript{nd} \ding{51} tube.",
            "Add H2O to the 2nd ✓ tube.",
        ),
        (r"\IEEEPARstart{T}{his} works % not this", "This works"),
        ("Half-%\n   way there", "Half-way there"),
        (r"A \fancy[big]{well known} trick uses \Msun here.", "A well known trick uses Msun here."),
    ],
)
def test_text(latex, text):
    assert texts(paper(latex)) == [text]


def test_each_word_has_its_range():
    lines = ["One \\emph{two} $x+y$", "  caf\\'e, ``end''."]
    words = sentence("\n".join(lines)).words
    spelt = [lines[w.source.line - 3][w.source.column : w.source.end_column] for w in words]
    assert spelt == ["One", "two", "$x+y$", "caf\\'e", ",", "``", "end", "''", "."]


def test_styles_let_any_slice_be_balanced():
    words = sentence(r"A \emph{very \texttt{odd}} {\bf bold} \textsc{Bert}-like one").words
    assert [(word.latex, word.styles) for word in words[1:5]] == [
        ("very", ("emph",)),
        ("odd", ("emph", "texttt")),
        ("bold", ("textbf",)),
        (r"\textsc{Bert}-like", ()),
    ]


def test_maths_is_one_word_even_within_a_compound():
    words = sentence(r"Both $k$-means and $a + b,$ work").words
    assert [(word.latex, word.kind) for word in words[1:5]] == [
        ("$k$-means", WordKind.TEXT),
        ("and", WordKind.TEXT),
        ("$a + b$", WordKind.MATH),
        (",", WordKind.PUNCTUATION),
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["It fails, e.g. Newton's rule.", "We fix it."],
        ["Ng et al. found 3.5 cases.", "They stopped."],
        ["We thank J. R. Smith and X.-C. Tai.", "Both helped."],
        ["It is convex w. r. t. Lebesgue measure.", "So it converges."],
        ["Does it work?", "It does (mostly).", "“Yes.”"],
        ["We count cats, dogs, etc.", "The rest is noise."],
    ],
)
def test_sentences(sentences):
    assert [found.text for found in paper(" ".join(sentences)).sentences()] == sentences


def test_a_display_keeps_its_sentence_whole():
    read = paper("The load is\n\n\\[ L = n \\]\n\nwhere $n$ is fixed. Then \\[ a. \\] We stop.")
    assert [found.text for found in read.sentences()] == [
        "The load is L=n where n is fixed.",
        "Then a.",
        "We stop.",
    ]
    display = next(w for w in next(read.sentences()).words if w.kind is WordKind.DISPLAY)
    assert display.targets == (next(read.visuals()).id,)


def test_acronyms_are_spelt_out_once():
    preamble = r"\usepackage{glossaries}\newacronym{svm}{SVM}{support vector machine}"
    body = r"\Glspl{svm} beat one \gls{svm}, the \acrlong{svm}."
    assert texts(paper(body, preamble)) == [
        "Support vector machines (SVMs) beat one SVM, the support vector machine."
    ]


def test_acronyms_may_be_listed_after_their_use():
    body = r"A \ac{CPU}, two \acp{CPU}. \begin{acronym}\acro{CPU}{processor}\end{acronym}"
    read = paper(body, r"\usepackage{acronym}")
    assert (texts(read), read.problems) == (["A processor (CPU), two CPUs."], ())


def test_french_and_german_shorthands():
    french = paper(r"Le chat est \og petit\fg{} et les murs sont hauts~: oui.")
    assert (french.language, texts(french)) == (
        "french",
        ["Le chat est « petit » et les murs sont hauts : oui."],
    )
    german = paper('Sch"one "`Gr"u"se"\'', r"\usepackage[ngerman]{babel}")
    assert plain_text(next(german.sentences()).words) == "Schöne „Grüße“"
