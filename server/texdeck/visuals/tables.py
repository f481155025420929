"""A table in the largest type that fits, cut to the rows and columns that the text quotes."""

import re
from collections.abc import Callable, Iterator, Sequence
from math import inf

from texdeck.paper import Sentence
from texdeck.visuals import table_cuts as cuts
from texdeck.visuals.measure import TEXT, latex_boxes
from texdeck.visuals.page import FOOTNOTE, SCRIPT, SMALL, SMALLEST_TYPE, TEXT_SIZES, Room, Size
from texdeck.visuals.prose import lines_height
from texdeck.visuals.shape import MOST_FRAMES, Placed, environment, guard_keys, lines, single
from texdeck.visuals.table_widths import Setting, set_table
from texdeck.visuals.tabular import Tabular, with_columns, write_tabular

_PADDINGS = (6, 4, 2.5)  # \tabcolsep. The first is LaTeX's own.
_SCRIPTS = re.compile(r"(?<!\\)[_^]|script|frac")
_WRAPPING_COST = 0.91
_MOST_ROWS = 24  # More cannot be read on any frame.
_MOST_CUT_ROWS = 10
_LONGEST_NOTE = 2 * SCRIPT.line + 1
_SAFE_WIDTH = 0.985


class Table:
    def __init__(self, table: Tabular, prelude: str = "", note: str = "", name: str = "") -> None:
        """`prelude` is what its float defines, and `name` is that of the paper's own method."""
        self._table = cuts.tinted(table, name)
        self._prelude = prelude
        self._note = " ".join(filter(None, (table.note, note)))
        self._name = name
        self._settings: dict[tuple[Tabular, Size, float, float], Setting] = {}

    def place(self, room: Room) -> Placed | None:
        return self._place(self._table, room)

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        quoted = cuts.quoted_terms(context)
        for size in (SMALL, FOOTNOTE, SCRIPT):
            if size is SMALL and not self._is_narrow(self._table, room, size):
                continue
            # Small type costs less than a lost column.
            if size is FOOTNOTE and self._is_narrow(self._table, room, SCRIPT):
                size = size if self._is_narrow(self._table, room, size) else SCRIPT
            table = self._fewer_columns(room, size, quoted)
            shorter = table and self._fewer_rows(table, room, size, quoted)
            if shorter and shorter != self._table:
                return self._place(shorter, room)
        return None

    def split(self, room: Room) -> list[Placed]:
        stub, *others = cuts.column_groups(self._table)
        narrow = _runs(others, lambda run: self._is_narrow(self._beside(stub, run), room, SCRIPT))
        frames = []
        for table in [self._beside(stub, run) for run in narrow] or [self._table]:
            pieces = self._pages(table, room)
            frames += [self._place(piece, room) for piece in pieces] or [None]
        return list(filter(None, frames)) if all(frames) else []

    def _pages(self, table: Tabular, room: Room) -> list[Tabular]:
        if len(table.rows) > _MOST_ROWS * MOST_FRAMES:
            return []
        groups = cuts.row_groups(table)

        def fits(run: Sequence[range]) -> bool:
            return self._is_low(cuts.with_rows(table, run, groups), room, SCRIPT)

        runs = _runs(groups, fits) or _runs(cuts.row_blocks(table), fits)
        return [cuts.with_rows(table, run, groups) for run in runs]

    def _fewer_columns(self, room: Room, size: Size, quoted: set[str]) -> Tabular | None:
        if self._is_narrow(self._table, room, size):
            return self._table
        stub, *others = cuts.column_groups(self._table)
        ranked = cuts.ranked_columns(self._table, others, quoted)
        kept = _best(ranked, lambda run: self._is_narrow(self._beside(stub, run), room, size))
        return self._beside(stub, kept) if sum(map(len, kept)) > 1 else None

    def _fewer_rows(
        self, table: Tabular, room: Room, size: Size, quoted: set[str]
    ) -> Tabular | None:
        groups = cuts.row_groups(table)

        def fits(shorter: Tabular) -> bool:
            few = len(shorter.rows) - table.header <= _MOST_CUT_ROWS
            return few and self._is_low(shorter, room, size)

        def dotted(blocks: Sequence[range]) -> Tabular:
            return cuts.with_ellipsis(cuts.with_rows(table, blocks, groups))

        def shortened(run: Sequence[range]) -> Tabular:
            named = all(cuts.is_named(table, group) for group in run)
            return cuts.with_rows(table, run, groups) if named else dotted(run)

        if fits(table):
            return table
        ranked = cuts.ranked_rows(table, groups, quoted, self._name)
        kept = _best(ranked, lambda run: fits(shortened(run)))
        if sum(map(len, kept)) >= 3:
            return shortened(kept)
        blocks = [
            b for b in cuts.row_blocks(table) if len(b) > 1 or not cuts.is_label(table.rows[b[0]])
        ]
        kept = _best(cuts.ranked_rows(table, blocks, quoted, self._name), lambda r: fits(dotted(r)))
        return dotted(kept) if sum(map(len, kept)) >= 2 else None

    def _beside(self, stub: range, spans: Sequence[range]) -> Tabular:
        return with_columns(self._table, sorted(index for span in (stub, *spans) for index in span))

    def _is_narrow(self, table: Tabular, room: Room, size: Size) -> bool:
        return self._set(table, size, _PADDINGS[-1], room).width <= room.width

    def _is_low(self, table: Tabular, room: Room, size: Size) -> bool:
        height = self._set(table, size, _PADDINGS[-1], room).height
        return height + self._note_height(room) <= room.height

    def _set(self, table: Tabular, size: Size, padding: float, room: Room) -> Setting:
        key = (table, size, padding, room.width)
        if key not in self._settings:
            self._settings[key] = set_table(table, size, padding, _SAFE_WIDTH * room.width)
        return self._settings[key]

    def _note_height(self, room: Room) -> float:
        """Zero if it has no note, or one too long to show."""
        boxes = latex_boxes(self._note, TEXT)
        if not 0 < lines_height(boxes, room.page.width, SCRIPT) <= _LONGEST_NOTE:
            return 0
        return lines_height(boxes, room.width, SCRIPT) + 4

    def _place(self, table: Tabular, room: Room) -> Placed | None:
        note = self._note_height(room)
        free = room.height - note
        if len(table.rows) > _MOST_ROWS or free <= 0:
            return None
        best = max(self._candidates(table, room, free), key=lambda one: one[0], default=None)
        if best is None:
            return None
        comfort, size, padding, scale = best
        setting = self._set(table, size, padding, room)
        widths = {key: f"{w / room.width:.3f}\\linewidth" for key, w in setting.paragraphs.items()}
        tight = "" if padding == _PADDINGS[0] else f"\\setlength{{\\tabcolsep}}{{{padding}pt}}%"
        content = lines(self._prelude, size.switch + tight, write_tabular(table, widths))
        latex = environment("adjustbox", content, f"{{{guard_keys(room, free)}}}")
        latex += f"\n\\par\\smallskip{{\\scriptsize {self._note}\\par}}" if note else ""
        shown = 1 if table == self._table else min(0.99, _cells(table) / _cells(self._table))
        width = room.width if widths or note else setting.width * scale
        return single(latex, width, setting.height * scale + note, comfort, shown)

    def _candidates(
        self, table: Tabular, room: Room, free: float
    ) -> Iterator[tuple[float, Size, float, float]]:
        has_scripts = any(_SCRIPTS.search(cell.latex) for row in table.rows for cell in row.cells)
        smallest = SMALLEST_TYPE if has_scripts and not room.is_backup else SCRIPT.points
        best = 0.0
        for size in TEXT_SIZES:
            if len(table.rows) * size.line > free and size is not SCRIPT:
                continue
            for step, padding in enumerate(_PADDINGS):
                comfort = (1 - 0.04 * step**2) * min(1.02, size.points / SMALL.points)
                if comfort <= best:
                    break
                setting = self._set(table, size, padding, room)
                scale = min(1, room.width / setting.width, free / setting.height)
                if scale == 1 or (size is SCRIPT and scale * smallest >= room.smallest + 0.2):
                    comfort *= scale * (_WRAPPING_COST if setting.paragraphs else 1)
                    best = max(best, comfort)
                    yield comfort, size, padding, scale
                if not setting.paragraphs and setting.width <= room.width:
                    break  # Less padding would not make it any lower.


def natural_size(table: Tabular, limit: float = inf) -> tuple[str, float, float]:
    """The table as one panel among others, in \\small: its LaTeX, width and height."""
    setting = set_table(table, SMALL, _PADDINGS[0], limit)
    widths = {key: f"{width:.0f}pt" for key, width in setting.paragraphs.items()}
    return write_tabular(table, widths), setting.width, setting.height


def _cells(table: Tabular) -> int:
    return len(table.rows) * len(table.columns)


def _best(ranked: Sequence[range], fits: Callable[[Sequence[range]], bool]) -> list[range]:
    """As many of the first as fit."""
    count = 0
    while count < len(ranked) and fits(ranked[: count + 1]):
        count += 1
    return list(ranked[:count])


def _runs(spans: Sequence[range], fits: Callable[[Sequence[range]], bool]) -> list[list[range]]:
    """All of them in order, in runs that fit. Empty if one does not fit by itself."""
    runs, start = [], 0
    while start < len(spans):
        runs.append(_best(spans[start:], fits))
        if not runs[-1]:
            return []
        start += len(runs[-1])
    return runs
