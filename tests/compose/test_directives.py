import pytest

from support.composing import bullets, compose, filler, long_body, titles

ZEBRAS = "Zebras graze on the open savanna. Striped coats confuse biting flies."
pytestmark = pytest.mark.parametrize("engine", ["rules", "classifier"])


def test_skip_hides_a_paragraph_and_a_section_with_its_subsections(engine):
    body = f"""\\section{{Pumps}}\n{filler(1)}\n\n% texdeck: skip\n{ZEBRAS}\n
% texdeck: skip\n\\section{{Animals}}\n{ZEBRAS}\n\\subsection{{Horses}}\n{ZEBRAS}"""
    slides, _ = compose(body, engine=engine)
    assert slides
    assert not any("Zebras" in s.text for slide in slides for s in slide.notes)
    assert "Zebras" not in " ".join(bullets(slides))


@pytest.mark.parametrize(
    "kept",
    [
        f"\\section{{Related work}}\n% texdeck: keep\n{ZEBRAS}",
        f"% texdeck: keep\n\\section{{Related work}}\n{ZEBRAS}",
    ],
)
def test_keep_wins_a_slide_even_in_related_work(engine, kept):
    slides, _ = compose(f"{long_body()}\n\n{kept}", engine=engine, max_slides=4)
    assert "Zebras graze on the open savanna" in bullets(slides)


def test_keep_shows_a_paragraph_that_makes_poor_bullets(engine):
    slides, _ = compose(f"{long_body()}\n\n% texdeck: keep\nThis is it.", engine=engine)
    assert "This is it" in bullets(slides)


def test_break_starts_a_slide(engine):
    slides, _ = compose(f"{long_body()}\n\n% texdeck: break\n{ZEBRAS}", engine=engine, max_slides=4)
    assert bullets(slides[-1:])[0] == "Zebras graze on the open savanna"


def test_title_names_the_slide(engine):
    slides, _ = compose(f"{long_body()}\n\n% texdeck: title Wild life\n{ZEBRAS}", engine=engine)
    assert titles(slides)[-1] == "Wild life"


def test_the_bound_wins_over_too_many_directives(engine):
    body = "\n\n".join(f"% texdeck: keep\n{filler(seed)}" for seed in range(5))
    slides, warnings = compose(body, engine=engine, max_slides=4)
    assert len(slides) == 3
    assert sum("max-slides (4) wins" in warning for warning in warnings) == 2
