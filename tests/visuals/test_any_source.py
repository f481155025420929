"""Whatever a visual holds, fitting it ends, and raises nothing."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from support.exhibits import BULLETS
from support.papers import paper
from texdeck.language.sentences import plain_words
from texdeck.options import Options
from texdeck.paper import Sentence, Source, Visual, VisualKind
from texdeck.visuals.captions import caption_title, short_caption
from texdeck.visuals.fit import Fitter
from texdeck.visuals.nodes import parse, source

PAPER = paper("Text.", r"\newcommand{\loopy}{\loopy\loopy}\newcolumntype{Z}{ZZ}")
HERE = Source("paper.tex", 1)
PIECES = r"""
    { } [ ] ( ) $ & \\ ^ _ , ; = + - 0 1 2.5 99 x word Z p{0pt} *{3}{c} @{} | \loopy \hline \midrule
    \multicolumn{2}{c}{a} \multicolumn{0}{c}{} \multirow{-3}{*}{b} \cmidrule{2-9} \left( \right)
    \frac \sum \text \item \quad \node \draw at child \foreach (0,0) (9,1) [scale=0] {a} \State \If
    \EndIf \includegraphics \rotatebox{90} \resizebox \parbox \def \input \tikz \par \intertext
    \begin{minipage}{0pt} \end{minipage} \begin{itemize} \end{itemize} \startdata \endhead
"""
WRAPPERS = (
    *("%s", r"\[%s\]", r"\begin{align}%s\end{align}", r"\begin{tabular}%s\end{tabular}"),
    r"\begin{tabular}{lcr}" + r"a & 1 & 2\\" * 20 + r"%s\end{tabular}",
    r"\begin{tikzpicture}%s\end{tikzpicture}",
    r"\begin{tikzpicture}\begin{axis}[width=%s]\end{axis}\end{tikzpicture}",
    r"\begin{algorithmic}%s\end{algorithmic}",
    "\\begin{lstlisting}\n%s\n\\end{lstlisting}",
)
soup = st.lists(st.sampled_from(PIECES.split()), max_size=25).map(" ".join)
CAPTION_WORDS = "( ) (a) (b) Left: red . ; : , of in the beans is shown Figure 3 plot solved"
captions = st.lists(st.sampled_from(CAPTION_WORDS.split()), min_size=1, max_size=40).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(VisualKind), st.sampled_from(WRAPPERS), soup)
def test_any_source_is_fitted_or_refused(kind, wrapper, content):
    visual = Visual("any", kind, wrapper % content, HERE, name="Lemma")
    fitter = Fitter(PAPER, Options())
    for exhibit in filter(None, [fitter.fit([visual], (), BULLETS), *fitter.fit_whole(visual, ())]):
        assert 0 < exhibit.height < 0.85
        assert all(sum(panel.width for panel in row) <= 1 for row in exhibit.rows)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(captions, max_size=3))
def test_a_caption_has_only_the_papers_words(texts):
    caption = tuple(Sentence(plain_words(text, HERE)) for text in texts)
    visual = Visual("any", VisualKind.FIGURE, "", HERE, caption=caption)
    own = {word.text.lower() for sentence in caption for word in sentence.words} | {"."}
    assert {word.text.lower() for word in short_caption(visual) + caption_title(visual)} <= own


@settings(derandomize=True, deadline=None)
@given(
    st.recursive(
        st.sampled_from(["a", " ", r"\b ", "$x$", r"\verb|}|"]),
        lambda inner: st.lists(inner).map(lambda parts: "{" + "".join(parts) + "}"),
        max_leaves=12,
    )
)
def test_parsing_keeps_every_character(latex):
    assert source(parse(latex)) == latex


def test_nesting_and_macros_without_end_are_refused_or_cut_short():
    fitter = Fitter(PAPER, Options())
    deep = Visual("deep", VisualKind.FORMULA, "{" * 5000 + "x" + "}" * 5000, HERE)
    table = replace(deep, kind=VisualKind.TABLE, latex=r"\begin{tabular}{Z}a\end{tabular}")
    fractions = replace(deep, latex=r"\[" + r"\sqrt" * 5000 + r" x\]")
    assert fitter.fit([deep], (), ()) is None
    assert fitter.fit([table], (), ()) is None
    assert fitter.fit([fractions], (), ()) is None
