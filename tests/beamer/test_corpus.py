"""Real papers give decks that compile."""

import csv
import os
from pathlib import Path

import pytest

from texdeck import pipeline
from texdeck.evaluation.decks import measure


def listed():
    index = Path(os.environ.get("TEXDECK_DATA", "")) / "corpus/index.tsv"
    if not index.is_file():
        return [{"name": "none"}]
    return list(csv.DictReader(index.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


@pytest.mark.needs("pdflatex", "xelatex", "lualatex", "gs")
@pytest.mark.parametrize("row", listed(), ids=lambda row: row["name"])
def test_the_deck_is_clean_and_only_a_broken_draft_needs_repairs(data, tmp_path, row):
    root = data / "corpus" / row["name"] / row["main"]
    options = {"engine": "rules", "output": str(tmp_path / "slides.tex")}
    request = pipeline.Request(root, options, pdf=row["builds"] == "no")
    deck = measure(request, pipeline.Workspace())
    assert deck.faults == []
    assert deck.content_slides >= 6
    assert len(deck.bullet_words) >= 12
    assert (deck.untraced, deck.repeated_titles, deck.over_bound) == ([], 0, False)
