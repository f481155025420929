import json

import pytest

from support.talks import (
    LAYOUTS,
    make_papers,
    shown,
    write_projects,
    write_sciduet,
    write_slideseer,
)
from texdeck.corpora.labels import echoes, taken_words
from texdeck.corpora.layouts import read_pairs
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.paper import plain_text


def read(folder):
    monitor = Monitor()
    return read_pairs(folder, "train", monitor), [str(problem) for problem in monitor.problems]


@pytest.mark.parametrize("write", LAYOUTS)
def test_each_layout_gives_the_paper_and_its_slides(tmp_path, write):
    pairs, warnings = read(write(tmp_path / "corpus"))
    assert not warnings
    for pair, written in zip(pairs, make_papers(0), strict=True):
        sections = {
            plain_text(section.title): [s.text for p in section.paragraphs for s in p.sentences]
            for section in pair.paper.sections
            if section.title
        }
        assert sections == written
        slides = [" ".join(slide.split()) for slide in pair.slides]
        assert slides == [f"{name} {shown(text)}" for name, text in written.items()]


@pytest.mark.parametrize("write", LAYOUTS)
def test_the_labels_find_what_the_speaker_took(tmp_path, write):
    pair = read(write(tmp_path / "corpus"))[0][0]
    last = [p.sentences[-1] for p in pair.paper.paragraphs() if len(p.sentences) > 1]
    assert taken_words(pair) == {sentence: set(range(7)) for sentence in last}
    echo = echoes(pair)
    assert set(sorted(echo, key=echo.get)[-len(last) :]) == set(last)


def test_the_slideseer_key_names_each_slides_paragraph(tmp_path):
    pair = read(write_slideseer(tmp_path / "corpus"))[0][0]
    for slide, (paragraph,) in zip(pair.slides, pair.key, strict=True):
        assert shown([paragraph.sentences[-1].text]) in slide


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_slideseer_files_may_come_from_any_editor(tmp_path, encoding):
    text = "Le café protects every naïve sailor."
    (tmp_path / "1.para.tsv").write_bytes(f"0\tTitle\r\n1\t{text}\r\n".encode(encoding))
    (tmp_path / "1.slide.tsv").write_bytes(f"0\t{text}\r\n".encode(encoding))
    [pair], _ = read(tmp_path)
    assert pair.slides == (text,)
    assert [sentence.text for sentence in pair.paper.sentences()][-1] == text


def test_a_slideseer_file_in_another_encoding_is_used_and_named(tmp_path):
    (write_slideseer(tmp_path / "corpus") / "1.slide.tsv").write_bytes(b"0\tA caf\xe9 at sea\n")
    pairs, [warning] = read(tmp_path / "corpus")
    assert len(pairs) == 3
    assert "1.slide.tsv" in warning
    assert "not in UTF-8" in warning


def test_a_data_sets_text_is_never_read_as_latex(tmp_path):
    text = r"It costs $5 & 10% of \input{x} for #1 in a_b."
    corpus = write_sciduet(tmp_path / "corpus")
    headers = [{"section": "R&D", "start": 0, "end": 0}]
    record = {"title": None, "headers": headers, "text": [{"string": text}]}
    (corpus / "papers" / "0.json").write_text(json.dumps(record))
    assert [sentence.text for sentence in read(corpus)[0][0].paper.sentences()] == [text]


@pytest.mark.parametrize(
    ("write", "file", "content", "cause"),
    [
        (write_sciduet, "papers/1.json", None, "cannot read"),
        (write_sciduet, "papers/1.json", "{", "malformed"),
        (write_sciduet, "papers/1.json", '{"headers": [3]}', "malformed"),
        (write_sciduet, "papers/1.json", '{"headers": []}', "paper has no usable text"),
        (write_slideseer, "1.slide.tsv", None, "cannot read"),
        (write_slideseer, "1.slide.tsv", "", "talk has no usable text"),
        (write_slideseer, "1.para.tsv", "", "no prose"),
        (write_projects, "1/talk.tex", None, "no Beamer talk"),
        (write_projects, "1/paper.tex", "", "no paper"),
    ],
)
def test_a_bad_pair_is_named_and_skipped(tmp_path, write, file, content, cause):
    corpus = write(tmp_path / "corpus")
    (corpus / file).unlink()
    if content is not None:
        (corpus / file).write_text(content)
    pairs, [warning] = read(corpus)
    assert [pair.name for pair in pairs] == ["0", "2"]
    assert cause in warning
    assert warning.startswith((str(corpus / "1"), str(corpus / "papers" / "1")))


def test_a_corpus_with_nothing_usable_is_refused(tmp_path):
    with pytest.raises(TexdeckError, match="no usable paper"):
        read(tmp_path)
    (write_sciduet(tmp_path / "corpus") / "slides.json").write_text("[1]")
    with pytest.raises(TexdeckError, match=r"slides\.json is malformed"):
        read(tmp_path / "corpus")
