import json
import random

import pytest

from support.tiny_corpus import TOPICS, tiny_corpus
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.training.corpus import read_corpus, read_slides
from texdeck.training.passages import list_passages

ARTICLE = r"\documentclass{article}\begin{document}\section{One}%s\end{document}"


def read(path):
    """The corpus, and the places that its warnings name."""
    monitor = Monitor()
    corpus = read_corpus(path, "train", monitor)
    return corpus, [(problem.source.file, problem.source.line) for problem in monitor.problems]


def test_sciduet_goes_on_past_missing_and_malformed_papers(tmp_path):
    papers = tiny_corpus(tmp_path) / "papers"
    (papers / "0.json").unlink()
    (papers / "1.json").write_text("{")
    corpus, warned = read(tmp_path)
    assert warned == [(str(papers / "0.json"), 1), (str(papers / "1.json"), 1)]
    assert (len(corpus.documents), len(corpus.paragraphs), len(corpus.slides)) == (1, 12, 4)


def test_a_folder_of_projects_reads_each_once_and_names_the_useless(tmp_path):
    for name in ("project", "pictures"):
        (tmp_path / name).mkdir()
    (tmp_path / "project" / "main.tex").write_text(ARTICLE % r"\input{body}")
    (tmp_path / "project" / "body.tex").write_text("Pumps move water.")
    (tmp_path / "single.tex").write_text(ARTICLE % " Owls hunt mice.")
    corpus, warned = read(tmp_path)
    assert corpus.paragraphs == ["Pumps move water.", "Owls hunt mice."]
    assert warned == [(str(tmp_path / "pictures"), 1)]


def test_json_lines_as_windows_saves_them_with_bad_lines_named(tmp_path):
    good = json.dumps({"text": "Pumps  move\nwater.", "summary": "Pumps"})
    news = json.dumps({"article": "Café owls", "highlights": "Owls"}, ensure_ascii=False)
    path = tmp_path / "pairs.jsonl"
    path.write_bytes("\r\n".join([good, "{", "", "[]", '{"text": "a"}', news]).encode("utf-8-sig"))
    corpus, warned = read(path)
    assert corpus.summarised == [("Pumps", "Pumps move water."), ("Owls", "Café owls")]
    assert [line for _, line in warned] == [2, 4, 5]


def test_an_empty_or_missing_corpus_is_refused(tmp_path):
    with pytest.raises(TexdeckError, match="no usable text"):
        read(tmp_path)
    with pytest.raises(TexdeckError, match=r"Cannot read .*absent"):
        read(tmp_path / "absent")


def test_slide_text_is_one_slide_a_line(tmp_path):
    path = tmp_path / "slides.txt"
    path.write_bytes("Café owls\r\n\r\n Pumps \r\n".encode("utf-8-sig"))
    assert read_slides(path) == ["Café owls", "Pumps"]
    path.write_bytes("Café".encode("cp1252"))
    with pytest.raises(TexdeckError, match="not UTF-8"):
        read_slides(path)


def test_a_true_sequel_is_from_the_same_section_and_a_foreign_one_is_not(tmp_path):
    def section_of(text):
        [number] = [place for place, topic in enumerate(TOPICS) if {*topic} & {*text.split()}]
        return number

    corpus, _ = read(tiny_corpus(tmp_path))
    passages = list_passages(corpus.documents, random.Random(0))
    assert {bool(passage.after) for passage in passages} == {True, False}
    for passage in passages:
        own = section_of(passage.text)
        if passage.after:
            assert section_of(passage.after) == own
            assert abs(section_of(passage.foreign) - own) >= 2
        elif own < len(TOPICS) - 1:
            assert section_of(passage.foreign) == own + 1
        else:
            assert passage.foreign is None
