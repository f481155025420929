import pytest

from support.exhibits import figure
from support.papers import paper, sentence
from texdeck.paper import plain_text
from texdeck.visuals.captions import beyond_title, caption_title, short_caption

LONG = (
    "Height of the bean plants in the walled garden for every variety that was sown"
    " in the spring of the second year under glass"
)


def visual(caption):
    content = figure(r"\begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}", caption)
    return next(paper(rf"\section{{Beans}}\label{{beans}} {content}").visuals())


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Bean height. The seeds came from a neighbour.", "Bean height"),
        (
            "Bean height. We sowed in May. The dashed line marks the fence.",
            "Bean height. The dashed line marks the fence",
        ),
        (
            "Height of the last bean (pea) in a row of ten beans in the walled garden followed by"
            " ten weeds (ten peas and ten weeds).",
            "Height of the last bean (pea) in a row of ten beans in the walled garden followed by"
            " ten weeds (ten peas and ten weeds)",
        ),
        ("(Color online) Plot of the bean height.", "The bean height"),
        (r"Bean height in Section~\ref{beans}.", "Bean height"),
        (r"Height (Section~\ref{beans}) of the beans.", "Height of the beans"),
        (
            "Growth. (a) Beans in May. (b) Peas in June.",
            "Growth. (a) Beans in May. (b) Peas in June",
        ),
    ],
)
def test_a_caption_keeps_its_subject_and_its_legend(caption, expected):
    assert plain_text(short_caption(visual(caption))) == expected


def test_a_long_opening_yields_to_a_legend_that_stays_whole():
    legend = "Red: runner beans; green: broad beans; blue: dwarf beans"
    text = plain_text(short_caption(visual(f"{LONG}. {legend}.")))
    assert text.startswith("Height of the bean plants")
    assert text.endswith(legend)
    assert "glass" not in text


def test_panels_are_described_all_or_not_at_all():
    claim = "Beans are taller than peas if " + "the soil is wet and " * 12 + "it is warm"
    assert plain_text(short_caption(visual(f"Growth. (a) Peas. (b) {claim}."))) == "Growth"


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        (LONG, "Height of the bean plants in the walled garden"),
        (
            "Number of pods picked by each of the gardeners who took part that summer.",
            "Number of pods picked",
        ),
        ("Beans are the tallest crop in the garden only when they are sown under glass.", ""),
        ("Left: beans. Right: peas.", ""),
    ],
)
def test_a_title_is_a_phrase_that_stays_true(caption, expected):
    assert plain_text(caption_title(visual(caption))) == expected


def test_a_bold_opening_is_set_like_the_rest():
    words = short_caption(visual(r"\textbf{Height of \texttt{bean}.} More words."))
    assert [word.styles for word in words] == [(), (), ("texttt",)]


def test_a_caption_does_not_repeat_the_title():
    caption = short_caption(visual("Bean height. The dashed line marks the fence."))
    rest = beyond_title(caption, sentence("Bean height").words)
    assert plain_text(rest) == "The dashed line marks the fence"
    assert beyond_title(caption, sentence("Bean").words) == caption
