"""Chooses where a visual stands on a frame, and how large, without running TeX."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from math import sqrt
from typing import NamedTuple

from texdeck.deck import Bullet, Exhibit, Layout
from texdeck.options import Options
from texdeck.paper import Paper, Phrase, Sentence, Visual, VisualKind
from texdeck.visuals.captions import shared_legend
from texdeck.visuals.nodes import UnmeasurableError
from texdeck.visuals.page import NORMAL, SMALLEST_BACKUP_TYPE, TITLE, Room, page_for
from texdeck.visuals.prose import bullets_height, caption_height, title_lines
from texdeck.visuals.shape import MOST_FRAMES, Placed, Shape
from texdeck.visuals.shapes import Shapes

COLUMN_GAP = 0.03  # The share of the text width between a visual and the bullets beside it.
IN_TEXT = (VisualKind.FORMULA, VisualKind.THEOREM)
_GAP = 8  # Between a visual and the bullets above or below it.
_COLUMN_SHARES = (0.46, 0.54, 0.62, 0.68)
_NARROWEST_BULLETS = 115
_MOST_LINES_BESIDE = 4.6  # For each bullet, with the space after it.
_COMFORTABLE = 0.85
_LEGIBLE = 0.62
_CUT_BELOW = {VisualKind.TABLE: 0.74, VisualKind.FIGURE: 0.5}

Setter = Callable[[Room], Placed | None]


class _Option(NamedTuple):
    placed: Placed
    layout: Layout
    share: float = 1  # Of the text width.
    caption_aside: bool = False

    @property
    def merit(self) -> float:
        # Bullets read better in a wide column.
        narrow = 0.02 + 0.2 * max(0, self.share - 0.5) if self.layout is Layout.BESIDE else 0
        return self.placed.comfort * sqrt(self.placed.shown) - narrow - 0.04 * self.caption_aside


class Fitter:
    def __init__(self, paper: Paper, options: Options) -> None:
        self._paper = paper
        self._page = page_for(options)
        self._shape = cache(self._read)
        self._whole = cache(self._place)
        self._cut = cache(self._place_cut)

    def text_fits(self, bullets: Sequence[Bullet]) -> bool:
        return bullets_height(bullets, self._page.width, self._page) <= self._page.height

    def title_fits(self, title: Phrase, lines: int = 1) -> bool:
        """Every fit leaves room for one line, unless it is made `under` a longer title."""
        return title_lines(title, self._page.width) <= lines

    def under(self, title: Phrase) -> "Fitter":
        """The fitter for a frame with this title, of at most two lines."""
        if self.title_fits(title):
            return self
        lower = copy(self)
        lower._page = self._page._replace(height=self._page.height - TITLE.line)
        return lower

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
        setters: list[Setter] = [partial(self._whole, visuals)]
        if len(visuals) == 1:
            said = tuple(dict.fromkeys((*context, *(bullet.sentence for bullet in bullets))))
            setters.append(partial(self._cut, visuals[0], said))
        # A visual that fits only without its caption is worth more than the caption.
        for words in dict.fromkeys((caption, shared_legend(caption), ())):
            if found := self._alone(visuals[0], setters, words):
                best = self._beside_bullets(visuals[0], *found, words, bullets)
                return best and self._exhibit(visuals, best, words, cut=best.placed.shown < 1)
        return None

    def fit_whole(self, visual: Visual, caption: Phrase) -> list[Exhibit]:
        """All of it, for backup frames: on one in small type, or else over several."""
        shape = self._shape(visual)
        if shape is None:
            return []
        for words in (caption, ()):
            room = self._room(self._page.width, self._page.height, words)
            room = room._replace(smallest=SMALLEST_BACKUP_TYPE)
            frames = list(filter(None, [shape.place(room)]))
            if not frames or frames[0].comfort < _CUT_BELOW[VisualKind.FIGURE]:
                frames = shape.split(room) or frames
            if 0 < len(frames) <= MOST_FRAMES:
                options = (_Option(frame, Layout.ALONE) for frame in frames)
                return [self._exhibit((visual,), option, words, cut=False) for option in options]
        return []

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes(self._paper)

    def _read(self, visual: Visual) -> Shape | None:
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

    def _place_cut(self, visual: Visual, said: tuple[Sentence, ...], room: Room) -> Placed | None:
        shape = self._shape(visual)
        return shape.cut(room, said) if shape else None

    def _alone(
        self, visual: Visual, setters: Sequence[Setter], caption: Phrase
    ) -> tuple[Setter, _Option] | None:
        """The whole visual on a frame of its own, or a cut of it if that reads much better."""
        found = None
        for setter in setters:
            best = _best(self._options(visual, setter, caption, ()), 0)
            if best and (found is None or best.placed.comfort > 1.15 * found[1].placed.comfort):
                found = setter, best
            if found and found[1].placed.comfort >= _CUT_BELOW.get(visual.kind, 0):
                break
        return found

    def _beside_bullets(
        self,
        visual: Visual,
        setter: Setter,
        alone: _Option,
        caption: Phrase,
        bullets: Sequence[Bullet],
    ) -> _Option | None:
        if not bullets:
            return alone
        # The smaller it is to begin with, the less it can spare.
        most = alone.placed.comfort
        # One remark is worth more room than each further one.
        remarks = len({bullet.sentence for bullet in bullets})
        share = 0.86 if visual.kind is VisualKind.FIGURE and remarks > 1 else 0.75
        least = min(_COMFORTABLE, max(share * most, min(0.9 * most, _LEGIBLE)))
        return _best(self._options(visual, setter, caption, bullets), least)

    def _options(
        self, visual: Visual, setter: Setter, caption: Phrase, bullets: Sequence[Bullet]
    ) -> Iterator[_Option]:
        page = self._page
        left = page.height - (bullets_height(bullets, page.width, page) + _GAP if bullets else 0)
        room = self._room(page.width, left, caption)
        if room.height > NORMAL.line and (placed := setter(room)):
            yield _Option(placed, _stacking(visual, bullets))
            if placed.comfort >= 1.25 or (
                placed.comfort >= 1 and visual.kind is not VisualKind.FIGURE
            ):
                return
        for share in _COLUMN_SHARES if visual.kind not in IN_TEXT else ():
            width = (1 - share - COLUMN_GAP) * page.width
            height = bullets_height(bullets, width, page)
            most = min(page.height, (_MOST_LINES_BESIDE * len(bullets) + 1.5) * NORMAL.line)
            if width < _NARROWEST_BULLETS or height > most:
                return
            room = self._room(share * page.width, page.height, caption)
            if bullets and room.height > NORMAL.line and (placed := setter(room)):
                yield _Option(placed, Layout.BESIDE, share)
            has_room = caption and height + _GAP + caption_height(caption, width) <= page.height
            if has_room and (placed := setter(room._replace(height=page.height - 4))):
                yield _Option(placed, Layout.BESIDE, share, caption_aside=True)

    def _exhibit(
        self, visuals: tuple[Visual, ...], option: _Option, caption: Phrase, cut: bool
    ) -> Exhibit:
        placed = option.placed
        if placed.shown < 1 and any(panel.caption for row in placed.rows for panel in row):
            caption = shared_legend(caption)
        height = placed.height / self._page.text_height
        exhibit = Exhibit(visuals, placed.rows, option.layout, option.share, height, caption, cut)
        return replace(exhibit, caption_aside=option.caption_aside)


def _best(options: Iterable[_Option], least: float) -> _Option | None:
    enough = (option for option in options if option.placed.comfort >= least)
    return max(enough, key=lambda option: option.merit, default=None)


def _stacking(visual: Visual, bullets: Sequence[Bullet]) -> Layout:
    """Bullets lead up to a formula, and to a statement that the paper makes after them."""
    if not bullets:
        return Layout.ALONE
    last = bullets[-1].source
    is_later = last.file == visual.source.file and last.line < visual.source.line
    follows = visual.kind is VisualKind.FORMULA or (visual.kind in IN_TEXT and is_later)
    return Layout.BELOW if follows else Layout.ABOVE
