import zlib

import pytest

from support.exhibits import BULLETS, figure, fit, shown, write_png
from support.typesetting import target_in
from texdeck.deck import Layout
from texdeck.paper import plain_text
from texdeck.visuals.images import read_image
from texdeck.visuals.page import Measure

SQUARE = r"\includegraphics[width=0.6\textwidth]{square.png}"


@pytest.fixture
def read(tmp_path):
    for name, size in {"square": (40, 40), "wide": (120, 30), "tower": (20, 90)}.items():
        write_png(tmp_path / f"{name}.png", *size)
    return lambda body: target_in(tmp_path, body).paper


def part(name, image=SQUARE):
    return rf"\begin{{subfigure}}{{0.7\textwidth}}{image}\caption{{{name}}}\label{{{name}}}" + (
        r"\end{subfigure}"
    )


def test_the_shape_of_an_image_decides_the_layout(read):
    wide = read(figure(r"\includegraphics[width=\textwidth]{wide}"))
    assert fit(wide).layout is Layout.ALONE
    assert fit(wide, BULLETS).layout is Layout.ABOVE
    assert fit(read(figure(SQUARE)), BULLETS).layout is Layout.BESIDE


def test_only_the_options_that_size_an_image_are_replaced(read):
    latex = shown(fit(read(figure(r"\includegraphics[scale=4, trim=0 5 0 5, clip]{square}"))))
    assert latex.startswith(r"\includegraphics[trim=0 5 0 5, clip, width=")
    assert "scale" not in latex


def test_what_cannot_be_read_or_found_is_refused(read):
    assert fit(read(figure(r"\includegraphics[width=\textwidth]{tower}"))) is None
    assert fit(read(figure(r"\includegraphics{lost}"))) is None
    far = r"\begin{tikzpicture}\node at (0,0) {here}; \node at (40,0) {there};\end{tikzpicture}"
    assert fit(read(figure(far))) is None
    assert fit(read(figure(far.replace("40", "12")))) is not None


def test_stacked_panels_go_side_by_side_unless_the_caption_names_their_places(read):
    stack = rf"{SQUARE}\\{SQUARE}"
    assert [len(row) for row in fit(read(figure(stack))).rows] == [2]
    placed = fit(read(figure(stack, "Top: beans. Bottom: peas.")))
    assert [len(row) for row in placed.rows] == [1, 1]


def test_a_figure_of_many_panels_keeps_the_one_that_the_text_names(read):
    image = r"\includegraphics[width=\linewidth]{square}"
    parts = "".join(part(f"Bed{number}", image) for number in range(8))
    exhibit = fit(read(figure(parts) + r" See Figure~\ref{Bed6}."))
    assert exhibit.cut
    assert "Bed6" in [plain_text(panel.caption) for row in exhibit.rows for panel in row]


def test_the_labels_of_a_grid_become_captions(read):
    small = SQUARE.replace("0.6", "0.3")
    grid = rf"\begin{{tabular}}{{cc}} May & June\\ {small} & {small}\end{{tabular}}"
    (row,) = fit(read(figure(grid))).rows
    assert [plain_text(panel.caption) for panel in row] == ["May", "June"]


def test_a_picture_keeps_its_font_size_and_the_page_it_was_drawn_for(read):
    picture = r"\begin{tikzpicture}\draw (0,0) rectangle (\linewidth,2) node {a};\end{tikzpicture}"
    latex = shown(fit(read(figure(rf"\footnotesize {picture}"))))
    assert r"\scriptsize" in latex
    assert r"\setlength{\linewidth}{410pt}" in latex


@pytest.mark.parametrize(
    "data",
    [
        b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 10 10 210 110\n",
        b"%PDF-1.4\n<< /Type /Page /MediaBox [0 0 200 100] >>",
        b"%PDF-1.4\n<< /MediaBox [0 0 100 200] /Rotate 90 >>",
        b"%PDF-1.5\n<< /Type /ObjStm >>\nstream\n" + zlib.compress(b"/MediaBox[0 0 200 100]"),
        b"\xff\xd8\xff\xc0\x00\x0b\x08\x00\x64\x00\xc8\x01\x01\x11\x00",
    ],
)
def test_the_size_of_an_image_comes_from_its_header(tmp_path, data):
    (tmp_path / "image").write_bytes(data)
    image = read_image(tmp_path / "image", "", Measure(400, 400))
    assert (image.width, image.height) == pytest.approx((200, 100), rel=0.01)
