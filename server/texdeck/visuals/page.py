"""The room on a frame, the font sizes, and the paper's own page. All lengths are in points."""

import re
from typing import NamedTuple

from texdeck.options import Options
from texdeck.paper import Paper, Visual

SMALLEST_TYPE = 7.2  # The rule is 7 pt; the rest covers errors of estimate.
SMALLEST_BACKUP_TYPE = 6.0


class Size(NamedTuple):
    """A font size of Beamer's 11 pt option, in Latin Modern."""

    command: str
    points: float
    em: float  # Small sizes are drawn wider than their nominal size.
    line: float  # From one baseline to the next.
    script: float  # The em of a subscript. The deck sets none below 7 pt.

    @property
    def switch(self) -> str:
        """The command that selects it in a frame's body."""
        return "" if self.command == "normalsize" else f"\\{self.command}"


NORMAL = Size("normalsize", 10.95, 10.95, 13.6, 8.5)
SMALL = Size("small", 10, 10, 12, 8.3)
FOOTNOTE = Size("footnotesize", 9, 9.25, 11, 8.1)
SCRIPT = Size("scriptsize", 8, 8.5, 9.5, 8.1)
TITLE = Size("Large", 14.4, 14.4, 18, 10)
TEXT_SIZES = (NORMAL, SMALL, FOOTNOTE, SCRIPT)
POINTS = {size.command: size.points for size in (*TEXT_SIZES, TITLE)} | {
    "tiny": 6,
    "large": 12,
    "LARGE": 17.28,
    "huge": 20.74,
    "Huge": 24.88,
}


class Page(NamedTuple):
    width: float  # \textwidth.
    height: float  # What is left of \textheight under a title of one line.
    text_height: float  # \textheight.
    indent: float  # Of a bullet's text.


class Room(NamedTuple):
    """The part of a frame that a visual may take."""

    width: float
    height: float
    page: Page
    smallest: float = SMALLEST_TYPE

    @property
    def is_backup(self) -> bool:
        return self.smallest < SMALLEST_TYPE

    def share(self, height: float) -> str:
        """A height as LaTeX, rounded down."""
        return f"{int(100 * height / self.page.text_height) / 100:g}\\textheight"


# At 16:9, as TeX reports them, less a margin for the taller blocks of some themes.
_OWN_LOOK = Page(404, 204, 242, 15.3)
_THEMES = {
    name: Page(width, height - 7, text_height, 22)
    for names, width, height, text_height in (
        ("AnnArbor CambridgeUS EastLansing", 433, 201, 232.4),
        ("Antibes", 398, 192, 223.1),
        ("Bergen", 326, 229, 252.1),
        ("Berkeley PaloAlto", 381, 204, 207.1),
        ("Berlin Ilmenau", 398, 179, 210.1),
        ("Boadilla", 433, 220, 243.5),
        ("Copenhagen Luebeck", 398, 211, 242.5),
        ("Darmstadt JuanLesPins metropolis", 398, 199, 228.2),
        ("Dresden", 398, 187, 210.1),
        ("Frankfurt", 398, 209, 235.9),
        ("Goettingen Marburg", 369, 229, 252.1),
        ("Hannover", 381, 219, 252.1),
        ("Madrid", 433, 212, 243.5),
        ("Malmoe Warsaw", 398, 219, 242.5),
        ("Montpellier", 398, 194, 217.1),
        ("Pittsburgh default boxes", 398, 219, 252.1),
        ("Rochester", 398, 204, 207.1),
        ("Singapore", 398, 216, 239.1),
        ("Szeged", 398, 181, 204.8),
    )
    for name in names.split()
}
_UNKNOWN_THEME = Page(369, 172, 207, 22)
# What the other shapes of page add to the width and to the height.
_RATIOS = {"16:9": (0, 0), "16:10": (0, 28.4), "4:3": (-91, 17)}


def page_for(options: Options) -> Page:
    page = _THEMES.get(options.theme, _UNKNOWN_THEME) if options.theme else _OWN_LOOK
    width, height, text_height, indent = _UNKNOWN_THEME if options.template else page
    across, down = _RATIOS[options.aspect_ratio]
    return Page(width + across, height + down, text_height + down, indent)


class Measure(NamedTuple):
    """What the lengths that depend on the page stand for."""

    line: float  # \linewidth and \columnwidth.
    text: float  # \textwidth.
    height: float = 620  # \textheight.


_TWO_COLUMN_OPTIONS = {"twocolumn", "sigconf", "sigplan", "reprint", "5p", "conference"}
_TWO_COLUMN_CLASSES = {"IEEEtran", "ieeeconf", "mnras", "aa", "emulateapj", "sig-alternate"}


def has_two_columns(paper: Paper) -> bool:
    options = set(re.split(r"[\s,]+", paper.preamble.class_options))
    if "onecolumn" in options:
        return False
    return (
        bool(options & _TWO_COLUMN_OPTIONS)
        or paper.preamble.document_class in _TWO_COLUMN_CLASSES
        or any(visual.environment in ("figure*", "table*") for visual in paper.visuals())
    )


def printed_measure(visual: Visual, two_columns: bool) -> Measure:
    """About how wide the paper prints this visual's lines."""
    if visual.environment.startswith("sideways"):
        return Measure(620, 620, 420)
    if not two_columns:
        return Measure(410, 410)
    return Measure(490 if visual.environment.endswith("*") else 238, 490)
