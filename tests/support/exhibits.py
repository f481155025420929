"""Fits the visuals of a few lines of LaTeX to frames."""

import struct
import zlib

from support.papers import paper, sentence
from support.typesetting import whole
from texdeck.options import Options
from texdeck.visuals.captions import short_caption
from texdeck.visuals.fit import Fitter

BULLETS = (
    whole(sentence("Tomatoes ripen sooner on the south wall of the garden.")),
    whole(sentence("Shade delays the harvest by a week.")),
)


def fit(document, bullets=(), **options):
    """Fits the first visual of a paper or of its body, with all its text as the context."""
    read = paper(f"{document}\n\nText.") if isinstance(document, str) else document
    visual = next(read.visuals())
    fitter = Fitter(read, Options(**options))
    return fitter.fit([visual], short_caption(visual), bullets, list(read.sentences()))


def shown(exhibit):
    return "\n".join(panel.latex for row in exhibit.rows for panel in row)


def table(columns, rows, head="", caption="Harvest."):
    lines = "".join(f"{row}\n" if row.endswith("rule") else f"{row} \\\\\n" for row in rows)
    top = f"\\toprule {head} \\\\ \\midrule\n" if head else ""
    return (
        f"\\begin{{table}}\\caption{{{caption}}}\\begin{{tabular}}{{{columns}}}\n"
        f"{top}{lines}\\bottomrule\\end{{tabular}}\\end{{table}}"
    )


def figure(content, caption="Growth."):
    return f"\\begin{{figure}}{content}\\caption{{{caption}}}\\end{{figure}}\n\nText."


def write_png(path, width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * width) * height)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
