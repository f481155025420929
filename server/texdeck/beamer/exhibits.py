"""The body of a frame that shows a visual."""

from collections.abc import Sequence

from texdeck.beamer.target import Target
from texdeck.beamer.text import escape, write_bullets, write_words
from texdeck.deck import Bullet, Exhibit, Layout, Panel
from texdeck.paper import Phrase, Visual, VisualKind
from texdeck.visuals.fit import COLUMN_GAP, IN_TEXT
from texdeck.visuals.passages import block_title
from texdeck.visuals.shape import environment, lines


def write_body(exhibit: Exhibit, bullets: Sequence[Bullet], target: Target) -> str:
    """Unindented, with no final newline."""
    visual = _write_exhibit(exhibit)
    caption = _write_caption(exhibit.caption)
    if exhibit.layout is Layout.BESIDE:
        under, aside = ("", caption) if exhibit.caption_aside else (caption, "")
        left = environment("column", lines(visual, under), _width(exhibit.width, "textwidth"))
        rest = _width(1 - exhibit.width - COLUMN_GAP, "textwidth")
        text = lines(write_bullets(bullets), "\\medskip" if bullets and aside else "", aside)
        return environment(
            "columns", lines(left, environment("column", text, rest)), "[onlytextwidth]"
        )
    lead = (exhibit.lead or len(bullets)) if exhibit.layout is Layout.BELOW else 0
    after = write_bullets(bullets[lead:])
    gap = "\\par\\medskip" if after and exhibit.visuals[0].kind not in IN_TEXT else ""
    return lines(write_bullets(bullets[:lead]), visual, caption, gap, after)


def _write_exhibit(exhibit: Exhibit) -> str:
    kind = exhibit.visuals[0].kind
    rows = [_write_row(row) for row in exhibit.rows]
    if kind is VisualKind.THEOREM:
        return lines(*map(_write_block, exhibit.visuals, rows))
    if kind is VisualKind.FORMULA:
        return lines(*rows)
    return lines("\\centering", "\n\\par\\medskip\n".join(rows))


def _write_block(visual: Visual, statement: str) -> str:
    title = write_words(block_title(visual.title))
    name = f"{escape(visual.name)} ({title})" if title else escape(visual.name)
    return environment("block", statement, f"{{{name}}}")


def _write_row(row: Sequence[Panel]) -> str:
    if len(row) == 1:
        return lines(row[0].latex, _write_caption(row[0].caption))
    # Captions start level with each other, under the pictures' common baseline.
    place = "[t]" if any(panel.caption for panel in row) else "[c]"
    boxes = (
        environment(
            "minipage",
            lines("\\centering", panel.latex, _write_caption(panel.caption)),
            place + _width(panel.width, "linewidth"),
        )
        for panel in row
    )
    return "\\hfil\n".join(boxes)


def _write_caption(caption: Phrase) -> str:
    return f"\\slidecaption{{{write_words(caption)}}}" if caption else ""


def _width(share: float, length: str) -> str:
    return f"{{{int(1000 * share + 0.01) / 1000:g}\\{length}}}"
