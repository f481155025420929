"""Broken and changing source."""

import csv
import random
import re
import textwrap
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from support.papers import ROOT, document, paper, texts, warnings, write_project
from texdeck.errors import TexdeckError
from texdeck.paper import plain_text
from texdeck.reader.read import Reader, read_paper

EXAMPLE = Path(__file__).parents[2] / "examples/two-choices/paper.tex"
_SPLINTERS = r"""
    { } $ $$ [ ] % # #1 & ~ \ \\ \[ \] \( \) \begin{figure} \end{figure} \begin{itemize} \item
    \end{itemize} \begin{verbatim} \begin{theorem} \end{document} \iffalse \else \fi \ifx \ifnum
    \def \def\x{\x} \x \let \newcommand \renewcommand{\maxload}{y} \csname \expandafter \input \cite
    \ref \label \caption \section \author \verb \' \SI \gls \subfloat \footnote \appendix \emph
    \newtheorem \newenvironment \begin \end \tikz \bibitem \includegraphics \abstract \title \frac
"""
SPLINTERS = [*_SPLINTERS.split(), "\n\n", "\n% texdeck: title x\n", "é", "\x0c"]


def mutated(text, choose):
    start = choose.randrange(len(text) + 1)
    end = start + choose.choice((0, 1, 5, 80, 600))
    kind = choose.random()
    if kind < 0.6:
        return (
            text[:start] + "".join(choose.choices(SPLINTERS, k=choose.randint(1, 3))) + text[start:]
        )
    if kind < 0.8:
        return text[:start] + text[end:]
    return text[:end] + text[start:] if kind < 0.97 else text[:start]


def plain(value):
    """Papers compare by identity, so this spells one out."""
    if is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in fields(value)]
    return [plain(item) for item in value] if type(value) is tuple else value


def outcome(reader, root, buffers):
    try:
        return reader.read(root, buffers)
    except TexdeckError as error:
        return str(error)


def check_edits(root, file, seed, rounds):
    """No edit raises, all LaTeX is balanced, and a reader that remembers agrees with a new one."""
    choose, text, reader = random.Random(seed), file.read_text(), Reader()
    for _ in range(rounds):
        text = mutated(text, choose)
        fresh = outcome(Reader(), root, {file: text})
        assert plain(outcome(reader, root, {file: text})) == plain(fresh)
        if isinstance(fresh, str):
            return
        for word in (word for sentence in fresh.sentences() for word in sentence.words):
            marks = re.sub(r"\\.|[^{}]", "", word.latex)
            assert word.text and marks.count("{") == marks.count("}"), word
        assert all(problem.source.file in fresh.files for problem in fresh.problems)


def corpus(data):
    with (data / "corpus/index.tsv").open() as index:
        rows = csv.DictReader(index, delimiter="\t")
        return [
            (data / "corpus" / row["name"] / row["main"], row["builds"] == "yes") for row in rows
        ]


@pytest.mark.parametrize(
    ("broken", "warning"),
    [
        (r"An \emph{open brace.", "this { is never closed"),
        ("A stray } brace.", "this } closes nothing"),
        ("An open $x sign.", "this $ is never closed"),
        (r"Open \[ x", r"this \[ is never closed"),
        (r"\begin{itemize}\item Open.", r"\begin{itemize} is never ended"),
        (r"\begin{figure}x\caption{Open.\end{figure}", "this { is never closed"),
        (r"\begin{equation} x", r"\begin{equation} is never ended"),
        (r"\begin{verbatim} x", r"\begin{verbatim} is never ended"),
        (r"Stray \end{table}.", r"this \end{table} closes nothing"),
        (r"\iftrue Open.", r"\iftrue has no \fi"),
    ],
)
def test_a_fault_is_located_and_the_rest_survives(broken, warning):
    read = paper(f"\\section{{A}}\n{broken}\n\nNext $y$.\n\\section{{B}} Last.")
    assert warnings(read) == [f"paper.tex:4: {warning}"]
    assert texts(read)[-2:] == ["Next y.", "Last."]
    assert plain_text(read.sections[-1].title) == "B"


def test_an_unbalanced_visual_is_marked():
    assert next(paper(r"So \begin{equation}\frac{a}{b\end{equation} ends.").visuals()).broken


@pytest.mark.parametrize("seed", range(25))
def test_edits_of_the_example(seed):
    check_edits(EXAMPLE, EXAMPLE, seed, rounds=8)


def test_edits_of_real_papers(data):
    for seed, (root, _) in enumerate(corpus(data)):
        if root.stat().st_size < 42_000:
            check_edits(root, root, seed, rounds=2)


def test_real_papers_that_build_have_no_warning(data):
    for root, builds in corpus(data):
        read = read_paper(root)
        assert read.authors and read.references and len(list(read.paragraphs())) > 20, root
        assert not (builds and read.problems), root


def rewrapped(text):
    def rewrap(block):
        return (
            block
            if "%" in block
            else textwrap.fill(
                " ".join(block.split()), 45, break_long_words=False, break_on_hyphens=False
            )
        )

    return "\n\n".join(map(rewrap, text.split("\n\n")))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("  ", "\t").replace("\n", " \t\n"),
        rewrapped,
    ],
)
def test_how_a_file_is_saved_changes_nothing(tmp_path, save):
    def content(read):
        blocks = (*read.paragraphs(), *read.visuals())
        return texts(read), [block.fingerprint for block in blocks], read.problems

    files = {
        name: save(EXAMPLE.with_name(name).read_text()) for name in ("paper.tex", "references.bib")
    }
    assert content(read_paper(write_project(tmp_path, files))) == content(read_paper(EXAMPLE))


def test_a_keystroke_redoes_only_its_paragraph():
    reader = Reader()
    before, after = (
        reader.read(ROOT, {ROOT: document(f"One.\n\nTwo{end}\n\nThree.")}) for end in ".!"
    )
    assert [a is b for a, b in zip(before.paragraphs(), after.paragraphs(), strict=True)] == [
        True,
        False,
        True,
    ]


def test_a_reader_sees_files_change_on_disk(tmp_path):
    body = r"Say \word. \begin{figure}\includegraphics{plot}\end{figure}"
    root = write_project(
        tmp_path, {"p.tex": document(f"\n{body}\n", r"\usepackage{s}"), "s.sty": r"\def\word{a}"}
    )
    reader = Reader()
    assert next(reader.read(root).visuals()).broken
    write_project(tmp_path, {"s.sty": r"\def\word{b}", "plot.png": ""})
    read = reader.read(root)
    assert (texts(read), read.problems) == (["Say b."], ())
