"""Small edits to real papers: each must reach its bullet, and change at most two frames."""

import csv
import random
import re
import shutil
from typing import NamedTuple

import pytest

from support.drafts import FRAME
from texdeck import pipeline
from texdeck.monitor import Monitor
from texdeck.update.sources import kept_words

_AUXILIARIES = ("is", "are", "was", "were", "can", "will", "has", "have", "we")


class Edit(NamedTuple):
    frame_id: str
    file: str
    line: int
    column: int  # Where the word ends.
    word: str
    addition: str


def copy_paper(data, name, folder):
    with (data / "corpus" / "index.tsv").open(encoding="utf-8") as index:
        main = next(r["main"] for r in csv.DictReader(index, delimiter="\t") if r["name"] == name)
    shutil.copytree(data / "corpus" / name, folder / name, copy_function=shutil.copyfile)
    for path in (folder / name, *(folder / name).rglob("*/")):
        path.chmod(0o755)
    return folder / name / main


def possible_edits(survey):
    """A digit added to each number in a bullet, and "never" after each auxiliary."""
    for frame in survey.standing.frames:
        for quote, found in zip(frame.record.bullets, frame.ties.bullets, strict=True):
            for index in kept_words(quote):
                word = found.part.sentence.words[index]
                at = word.source
                if re.fullmatch(r"\d+(\.\d+)?", word.text):
                    yield Edit(frame.record.id, at.file, at.line, at.end_column, word.text, "7")
                elif word.text.lower() in _AUXILIARIES:
                    yield Edit(
                        frame.record.id, at.file, at.line, at.end_column, word.text, " never"
                    )


def try_edits(root, engine, count):
    """For each edit: what it was, how many frames changed, and whether it reached its bullet."""
    request, workspace = pipeline.Request(root, {"engine": engine}), pipeline.Workspace()
    first = pipeline.generate(request, Monitor(), workspace)
    edits = list(dict.fromkeys(possible_edits(first.survey)))
    random.Random(0).shuffle(edits)
    for addition in ("7", " never"):
        for edit in [edit for edit in edits if edit.addition == addition][:count]:
            path = root.parent / edit.file
            original = path.read_bytes()
            lines = original.decode(errors="surrogateescape").split("\n")
            line = lines[edit.line - 1]
            if not line[: edit.column].endswith(edit.word):
                continue  # A macro printed the word.
            lines[edit.line - 1] = line[: edit.column] + addition + line[edit.column :]
            path.write_bytes("\n".join(lines).encode(errors="surrogateescape"))
            result = pipeline.generate(request, Monitor(), workspace)
            before, after = (set(FRAME.findall(text)) for text in (first.after, result.after))
            frames = (frame for frame in result.survey.frames if frame.id == edit.frame_id)
            said = [b.text.lower() for frame in frames for b in result.survey.bullets_of(frame)]
            wanted = "never" if addition == " never" else edit.word + addition
            changed = max(len(before - after), len(after - before))
            yield edit, changed, any(wanted in text for text in said)
            path.write_bytes(original)
            first.output.write_text(first.after, "utf-8")


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        ("block-random", "rules"),
        ("pentago", "rules"),
        ("block-random", "classifier"),
        ("key-point-matching", "classifier"),
        ("key-point-matching", "bart"),
    ],
)
def test_a_small_edit_reaches_its_bullet_and_little_else(data, tmp_path, name, engine):
    outcomes = list(try_edits(copy_paper(data, name, tmp_path), engine, 2))
    assert len(outcomes) >= 2
    assert [edit for edit, changed, reached in outcomes if changed > 2 or not reached] == []
