"""Root files, includes and how files are saved."""

import pytest

from support.papers import document, texts, warnings, write_project
from texdeck.errors import SeveralRootsError, TexdeckError
from texdeck.reader.project import find_root
from texdeck.reader.read import read_paper

TALK = "\\documentclass{beamer}\\begin{document}\\input{parts/a}\\end{document}"


@pytest.mark.parametrize(
    "start",
    ["main.tex", "parts/a.tex", "parts/b.tex", "r.bib", "slides.tex", "head.tex", "new.tex", "."],
)
def test_any_file_leads_to_the_root(tmp_path, start):
    files = {
        "main.tex": r"\input{head}\begin{document}\include{parts/a}\bibliography{r}\end{document}",
        "head.tex": r"\documentclass{book}",
        "parts/a.tex": r"\input{parts/b}",
        "parts/b.tex": "Plain words.",
        "new.tex": r"\section{Not included yet}",
        "figure.tex": r"\documentclass{standalone}\begin{document}x\end{document}",
        "r.bib": "",
        "slides.tex": TALK,
    }
    root = write_project(tmp_path, files)
    assert find_root(tmp_path / start) == root


def test_several_roots_are_named_and_a_magic_comment_settles_it(tmp_path):
    shared = write_project(
        tmp_path,
        {"a.tex": "Text.", "long.tex": document(r"\input{a}"), "short.tex": document(r"\input a")},
    )
    with pytest.raises(SeveralRootsError, match=r"long\.tex, short\.tex") as caught:
        find_root(shared)
    assert [root.name for root in caught.value.roots] == ["long.tex", "short.tex"]
    assert find_root(shared, {shared: "% !TEX root = short\nText."}).name == "short.tex"


def test_includes_give_one_stream_of_placed_words(tmp_path):
    body = r"""One \input{n.txt}\unskip, % \input{gone}
        \input two \subimport{deep/}{my part.v1} \subfile{sub/s} \input{found}"""
    files = {
        "main.tex": document(body, r"\usepackage[on]{mine}\makeatletter\def\input@path{{else/}}"),
        "mine.sty": r"\def\word{off}\DeclareOption{on}{\def\word{six}}",
        "n.txt": "42\n",
        "two.tex": "two\n\\endinput\nlost",
        "deep/my part.v1.tex": r"three \input{four}",
        "deep/four.tex": "four",
        "sub/s.tex": "\\documentclass[../main]{subfiles}\n\\begin{document}five\\end{document} no",
        "else/found.tex": r"\word",
    }
    write_project(tmp_path, files)
    read = read_paper(tmp_path / "sub/s.tex")
    assert [(word.text, word.source.file) for s in read.sentences() for word in s.words] == [
        ("One", "main.tex"),
        ("42", "n.txt"),
        (",", "main.tex"),
        ("two", "two.tex"),
        ("three", "deep/my part.v1.tex"),
        ("four", "deep/four.tex"),
        ("five", "sub/s.tex"),
        ("six", "else/found.tex"),
    ]
    assert (set(read.files), read.problems) == (set(files), ())


def test_missing_and_circular_includes(tmp_path):
    files = {"main.tex": document("\\input{gone}\n\\input{a} End."), "a.tex": "Loop \\input{a}"}
    read = read_paper(write_project(tmp_path, files))
    assert texts(read) == ["Loop End."]
    assert warnings(read) == [
        "main.tex:3: cannot find the file gone",
        "a.tex:1: a includes itself, so it is not read again",
    ]


def test_outside_the_project_only_tex_sources_are_read(tmp_path):
    body = r"\input{../shared} \input{../notes.txt} \input{link} \lstinputlisting{../notes.txt}"
    root = write_project(
        tmp_path, {"p/main.tex": document(body), "shared.tex": "Shared.", "notes.txt": "Private."}
    )
    (root.parent / "link.tex").symlink_to(tmp_path / "notes.txt")
    read = read_paper(root)
    assert (texts(read), list(read.visuals())) == (["Shared."], [])
    assert ["outside the project" in problem.message for problem in read.problems] == [True] * 3


def test_a_declared_encoding_is_used_and_an_undeclared_one_is_named(tmp_path):
    files = {
        "main.tex": document("Café.", r"\input{head}").encode("latin-1"),
        "head.tex": r"\usepackage[latin1]{inputenc}",
        "other/main.tex": document("Café.").encode("latin-1"),
    }
    declared = read_paper(write_project(tmp_path, files))
    assert (texts(declared), declared.problems) == (["Café."], ())
    [warning] = warnings(read_paper(tmp_path / "other/main.tex"))
    assert warning.startswith("main.tex:3: this file is not in UTF-8")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("other.tex", None, "does not exist"),
        ("paper.pdf", b"%PDF-1.5\n" + b"\0\xff" * 20, "is not LaTeX"),
        ("paper.tex", document("Text.").encode("utf-16"), "UTF-8"),
        ("notes.txt", "Shopping list", "is not a LaTeX paper"),
        ("notes.tex", "Shopping list", "is not a LaTeX paper"),
        ("talk.tex", TALK, "is a talk"),
        ("paper.tex", document(r"\section{Empty}"), "has no prose"),
        ("paper.tex", r"\documentclass{article} Text.", r"has no \\begin\{document\}"),
        ("paper.tex", document("{" * 500), "nested more than 100 deep"),
        ("paper.tex", document("\\begin{quote}\n\n" * 500), "nested more than 100 deep"),
        ("paper.tex", document("x" * (17 << 20)), "limit of 16 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_gives_one_line(tmp_path, name, content, message):
    if content is not None:
        write_project(tmp_path, {name: content})
    with pytest.raises(TexdeckError, match=message) as caught:
        read_paper(tmp_path / name)
    assert "\n" not in str(caught.value)
