"""Chooses where a visual stands on a frame, and how large, without running TeX."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from texdeck.deck import Bullet, Exhibit, Layout
from texdeck.options import Options
from texdeck.paper import Paper, Phrase, Sentence, Visual, VisualKind
from texdeck.visuals.captions import first_sentence
from texdeck.visuals.nodes import UnmeasurableError
from texdeck.visuals.page import NORMAL, SMALLEST_BACKUP_TYPE, Room, page_for
from texdeck.visuals.prose import bullets_height, caption_height, title_width
from texdeck.visuals.shape import Placed, Shape
from texdeck.visuals.shapes import Shapes

COLUMN_GAP = 0.03  # The share of the text width between a visual and the bullets beside it.
_IN_TEXT = (VisualKind.FORMULA, VisualKind.THEOREM)
_GAP = 8  # Between a visual and the bullets above or below it.
_COLUMN_SHARES = (0.46, 0.54, 0.62, 0.68)
_NARROWEST_BULLETS = 115
_MOST_LINES_BESIDE = 4.6  # For each bullet, with the space after it.
_COMFORTABLE = 0.85
_CUT_BELOW = {VisualKind.TABLE: 0.74, VisualKind.FIGURE: 0.5}
_LONGEST_SOURCE = 2_000_000

Setter = Callable[[Room], Placed | None]


class _Option(NamedTuple):
    placed: Placed
    layout: Layout
    share: float = 1  # Of the text width.

    @property
    def merit(self) -> float:
        # Bullets read better in a wide column.
        narrow = 0.02 + 0.2 * max(0, self.share - 0.5) if self.layout is Layout.BESIDE else 0
        return self.placed.comfort * self.placed.shown**0.5 - narrow


class Fitter:
    def __init__(self, paper: Paper, options: Options) -> None:
        self._paper = paper
        self._page = page_for(options)
        self._shape = cache(self._read)
        self._whole = cache(self._place)

    def text_fits(self, bullets: Sequence[Bullet]) -> bool:
        return bullets_height(bullets, self._page.width, self._page) <= self._page.height

    def title_fits(self, title: Phrase) -> bool:
        """Whether it takes one line, which is what every fit leaves room for."""
        return title_width(title) <= self._page.width

    def fit(
        self,
        visuals: Sequence[Visual],
        caption: Phrase,
        bullets: Sequence[Bullet],
        context: Sequence[Sentence] = (),
    ) -> Exhibit | None:
        """None if it cannot be read with these bullets, or would read far better with fewer.

        A visual too large for any frame is cut to what the `context` speaks of.
        """
        visuals = tuple(visuals)
        if not visuals or not all(map(self._shape, visuals)):
            return None
        room = self._room(self._page.width, self._page.height, caption)
        setter: Setter = lambda room: self._whole(visuals, room)  # noqa: E731
        alone = setter(room)
        shape = self._shape(visuals[0])
        limit = _CUT_BELOW.get(visuals[0].kind, 0)
        if shape and len(visuals) == 1 and (alone is None or alone.comfort < limit):
            said = [*(bullet.sentence for bullet in bullets), *context]
            cut = shape.cut(room, said)
            if cut and (alone is None or cut.comfort > 1.15 * alone.comfort):
                alone, setter = cut, lambda room: shape.cut(room, said)
        if alone is None:
            return None
        best: _Option | None = _Option(alone, Layout.ALONE)
        if bullets:
            # The smaller it is to begin with, the less it can spare.
            least = min(_COMFORTABLE, alone.comfort * (0.76 if alone.comfort > 0.65 else 0.9))
            options = self._options(visuals[0], setter, caption, bullets)
            enough = (option for option in options if option.placed.comfort >= least)
            best = max(enough, key=lambda option: option.merit, default=None)
        return best and self._exhibit(visuals, best, caption, cut=best.placed.shown < 1)

    def fit_whole(self, visual: Visual, caption: Phrase) -> list[Exhibit]:
        """All of it, for backup frames: on one in small type, or else over several."""
        shape = self._shape(visual)
        if shape is None:
            return []
        for words in (caption, ()):
            room = self._room(self._page.width, self._page.height, words)
            placed = shape.place(room._replace(smallest=SMALLEST_BACKUP_TYPE))
            frames = (
                [placed] if placed else shape.split(room._replace(smallest=SMALLEST_BACKUP_TYPE))
            )
            if frames:
                options = (_Option(frame, Layout.ALONE) for frame in frames)
                return [self._exhibit((visual,), option, words, cut=False) for option in options]
        return []

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes(self._paper)

    def _read(self, visual: Visual) -> Shape | None:
        if visual.broken or len(visual.latex) > _LONGEST_SOURCE:
            return None
        try:
            return self._shapes.read(visual)
        except (UnmeasurableError, RecursionError):
            return None

    def _room(self, width: float, height: float, caption: Phrase) -> Room:
        return Room(width, height - caption_height(caption, width), self._page)

    def _place(self, visuals: tuple[Visual, ...], room: Room) -> Placed | None:
        """One visual, or several above each other, which share the height as they need it."""
        shapes = list(filter(None, map(self._shape, visuals)))
        if room.height < NORMAL.line:
            return None
        placed = [shape.place(room) for shape in shapes]
        if len(placed) == 1 or not all(placed):
            return placed[0] if all(placed) else None
        heights = [one.height for one in placed if one]
        free = (room.height - _GAP * (len(shapes) - 1)) / sum(heights)
        rooms = (room._replace(height=height * free) for height in heights)
        stack = list(filter(None, (s.place(r) for s, r in zip(shapes, rooms, strict=True))))
        if len(stack) < len(shapes):
            return None
        return Placed(
            tuple(row for one in stack for row in one.rows),
            max(one.width for one in stack),
            sum(one.height for one in stack),
            min(one.comfort for one in stack),
        )

    def _options(
        self, visual: Visual, setter: Setter, caption: Phrase, bullets: Sequence[Bullet]
    ) -> Iterator[_Option]:
        page = self._page
        left = page.height - bullets_height(bullets, page.width, page) - _GAP
        room = self._room(page.width, left, caption)
        if room.height > NORMAL.line and (placed := setter(room)):
            yield _Option(placed, Layout.BELOW if _follows(visual, bullets) else Layout.ABOVE)
        if visual.kind in _IN_TEXT:
            return
        for share in _COLUMN_SHARES:
            width = (1 - share - COLUMN_GAP) * page.width
            height = bullets_height(bullets, width, page)
            most = min(page.height, (_MOST_LINES_BESIDE * len(bullets) + 1.5) * NORMAL.line)
            if width < _NARROWEST_BULLETS or height > most:
                return
            room = self._room(share * page.width, page.height - 2, caption)
            if room.height > NORMAL.line and (placed := setter(room)):
                yield _Option(placed, Layout.BESIDE, share)

    def _exhibit(
        self, visuals: tuple[Visual, ...], option: _Option, caption: Phrase, cut: bool
    ) -> Exhibit:
        placed = option.placed
        if placed.shown < 1 and any(panel.caption for row in placed.rows for panel in row):
            caption = first_sentence(caption)
        height = placed.height / self._page.text_height
        return Exhibit(visuals, placed.rows, option.layout, option.share, height, caption, cut)


def _follows(visual: Visual, bullets: Sequence[Bullet]) -> bool:
    """Whether the bullets lead up to it, as they do to a formula."""
    if visual.kind is not VisualKind.THEOREM:
        return visual.kind is VisualKind.FORMULA
    last = bullets[-1].source
    return last.file == visual.source.file and last.line < visual.source.line
