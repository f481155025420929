"""What goes into the talk, and how much of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.composing import bullets, compose, filler, long_body, titles
from texdeck.errors import TexdeckError

ENGINES = ("rules", "classifier")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    sections=st.integers(1, 30),
    paragraphs=st.integers(1, 4),
    most=st.integers(1, 18),
    engine=st.sampled_from(ENGINES),
    outline=st.booleans(),
)
def test_any_deck_keeps_its_bound_and_repeats_nothing(sections, paragraphs, most, engine, outline):
    body = long_body(sections, paragraphs)
    slides, _ = compose(body, engine=engine, max_slides=most, outline=outline)
    assert len(slides) + 1 <= most
    assert len(set(titles(slides))) == len({slide.id for slide in slides}) == len(slides)
    assert len(set(bullets(slides))) == len(bullets(slides))
    owned = [paragraph for slide in slides for paragraph in slide.paragraphs]
    assert len(set(owned)) == len(owned)
    for slide in slides:
        assert all(list(bullet.kept) == sorted(set(bullet.kept)) for bullet in slide.bullets)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_minimum_holds_where_there_is_material(engine):
    slides, warnings = compose(long_body(), engine=engine, min_slides=22)
    assert (len(slides) + 1, warnings) == (22, [])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_short_note_is_not_padded(engine):
    slides, warnings = compose(f"\\section{{Pumps}}\n{filler(1)}", engine=engine)
    assert 1 <= len(slides) <= 2
    assert "fewer than the minimum of 10" in warnings[0]


def test_a_paper_without_prose_is_refused():
    with pytest.raises(TexdeckError, match="no prose"):
        compose(r"\section{Empty}")


@pytest.mark.parametrize("engine", ENGINES)
def test_no_talk_shows_related_work_proofs_thanks_road_maps_or_appendices(engine):
    secret = "Zebras graze on the open savanna. Zebras have striped coats. Zebras run in herds."
    body = rf"""{long_body(2, 2)}

        The rest of this paper is organised as follows. {secret}
        \begin{{proof}} {secret} \end{{proof}}
        \section{{Related work}} {secret}
        \section*{{Acknowledgements}} {secret}
        \appendix \section{{More}} {secret}"""
    slides, _ = compose(body, r"\usepackage{amsthm}", engine=engine)
    assert slides
    assert "Zebras" not in " ".join(bullets(slides) + titles(slides))


def test_a_translated_abstract_stays_out():
    abstracts = r"""\chapter*{Summary} We show that the brass pump is faster.
        \chapter*{Résumé} Nous montrons que la pompe est plus rapide dans les ports du nord."""
    slides, _ = compose(f"{abstracts} {long_body(4)}")
    said = " ".join(bullets(slides))
    assert "brass pump is faster" in said
    assert "pompe" not in said


def test_late_methods_come_before_the_results():
    names = ("Introduction", "Results", "Discussion", "Methods")
    slides, _ = compose("\n".join(f"\\section{{{name}}}\n{filler(name)}" for name in names))
    assert titles(slides).index("Methods") < titles(slides).index("Results")


@pytest.mark.parametrize(("count", "expected"), [("7", 7), ("15%", 14)])
def test_the_classifier_takes_as_many_sentences_as_asked(count, expected):
    slides, _ = compose(long_body(), sentences=count)
    assert len({bullet.sentence for slide in slides for bullet in slide.bullets}) == expected


def test_rules_prefers_the_paragraphs_below_headings():
    slides, _ = compose(long_body(), engine="rules", max_slides=9)
    leads = [filler(index, 3).split("\n\n")[0] for index in range(8)]
    assert [slide.paragraphs[0].text for slide in slides] == leads
    assert max(len(slide.bullets) for slide in slides) == 3


def test_another_language_falls_back_to_rules():
    text = "La pompe refroidit le moteur du navire. Le filtre retient les algues de la mer."
    slides, warnings = compose(text, r"\usepackage[french]{babel}", engine="bart")
    assert "La pompe refroidit le moteur du navire" in bullets(slides)
    assert "rules engine stands in" in warnings[0]
