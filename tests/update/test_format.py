"""Decks that are out in the world must keep updating. The fixtures never change."""

import shutil
from pathlib import Path

import pytest

from support.drafts import Draft

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def draft(tmp_path):
    draft = Draft(tmp_path)
    draft.options = {}
    shutil.copy(FIXTURES / "paper.tex", draft.root)
    shutil.copy(FIXTURES / "format-1.tex", draft.output)
    return draft


def test_format_1_is_read(draft):
    survey = draft.survey()
    talk = [frame for frame in survey.frames if not frame.kind.in_appendix]
    assert [(frame.title, frame.edited, frame.stale) for frame in talk] == [
        ("Watering a Roof Garden", False, False),
        ("Introduction", True, False),
        ("Sensing θ", False, False),
        ("The probes saved 41% of the water in one season", False, False),
        ("Conclusion", False, False),
    ]
    assert (survey.options.engine, survey.uncovered()) == ("rules", [])


def test_format_1_is_updated(draft):
    for old, new in (("3 days", "4 days"), ("20\\%", "25\\%"), ("2 seasons", "3 seasons")):
        draft.revise(old, new)
    result = draft.generate()
    assert [frame.title for frame in result.survey.stale] == ["Introduction"]
    assert "\\item The valve opens when the moisture falls below 25\\%" in draft.deck
    assert "\\item Thin soil, little water" in draft.deck
    assert "battery" not in draft.deck


def test_the_state_is_short_lines_that_depend_on_no_place_or_time(tmp_path):
    decks = []
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
        decks.append(Draft(tmp_path / name).generate().after)
    assert decks[0] == decks[1]
    assert max(len(line) for line in decks[0].split("\n") if line.startswith("%|")) < 80
