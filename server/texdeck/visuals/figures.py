"""Sets a figure's panels in the rows that make them largest, all at one scale."""

import re
from collections.abc import Iterator, Sequence
from math import ceil, inf

from texdeck.deck import Panel
from texdeck.paper import Sentence, plain_text
from texdeck.visuals.page import Room
from texdeck.visuals.pieces import Contents, Group, Piece
from texdeck.visuals.prose import caption_height
from texdeck.visuals.shape import MOST_FRAMES, Placed, environment, lines

Rows = Sequence[Sequence[Group]]

_NO_NAME = re.compile(r"(?:\(?[a-zA-Z]\))?")
_GAP = 8  # Between panels, across and down.
# Relative to its size in the paper, an image is as large as anyone needs, or too small to read.
_AMPLE_IMAGE = 1.1
_SMALLEST_IMAGE = 0.33
_SMALLEST_BACKUP_IMAGE = 0.25
_LARGEST_IMAGE = 3.0
_AMPLE_TYPE = 9.5
_LARGEST_TYPE = 12.5
_LARGEST_PICTURE = 1.8
_OWN_ROWS_BONUS = 1.12
_MOST_PANELS = 36


class Figure:
    def __init__(self, contents: Contents, keeps_places: bool) -> None:
        """With `keeps_places`, the caption speaks of left and right, so no panel may move."""
        self._rows = contents.rows
        self._groups = [group for row in contents.rows for group in row]
        self._prelude = contents.prelude
        self._keeps_places = keeps_places

    def place(self, room: Room) -> Placed | None:
        return self._place(self._groups, room)

    def cut(self, room: Room, context: Sequence[Sentence]) -> Placed | None:
        """Only panels with captions of their own can stand without the others."""
        if any(_NO_NAME.fullmatch(plain_text(group.caption)) for group in self._groups):
            return None
        named = {
            target for sentence in context for word in sentence.words for target in word.targets
        }
        ranked = sorted(self._groups, key=lambda group: named.isdisjoint(group.labels))
        for count in (count for count in (4, 3, 2, 1) if count < len(ranked)):
            placed = self._place(sorted(ranked[:count], key=self._groups.index), room)
            if placed and (placed.comfort >= 0.62 or count == 1):
                return placed
        return None

    def split(self, room: Room) -> list[Placed]:
        count = 1 if self._keeps_places else len(self._groups)
        for frames in range(2, min(count, MOST_FRAMES) + 1):
            step = ceil(count / frames)
            placed = [
                self._place(self._groups[at : at + step], room) for at in range(0, count, step)
            ]
            if all(placed):
                return list(filter(None, placed))
        return []

    def _place(self, groups: Sequence[Group], room: Room) -> Placed | None:
        if len(groups) > _MOST_PANELS:
            return None
        pieces = [piece for group in groups for piece in group.pieces]
        largest = min(map(_largest_scale, pieces))
        options = (
            (min(largest, _scale(rows, room)), bonus, rows)
            for rows, bonus in self._arrangements(groups)
        )
        scale, _, rows = max(options, key=lambda option: option[0] * option[1])
        if scale < max(_smallest_scale(piece, room) for piece in pieces):
            return None
        heights = [scale * max(map(_height, row)) for row in rows]
        captions = sum(_captions_height(row, room.width) for row in rows) + _GAP * (len(rows) - 1)
        # A picture may come out larger than its estimate, and then takes what room is left.
        stretch = (room.height - captions) / sum(heights)
        panels = tuple(
            tuple(self._panels(row, scale, height * stretch, room))
            for row, height in zip(rows, heights, strict=True)
        )
        width = max(scale * sum(map(_width, row)) + _GAP * (len(row) - 1) for row in rows)
        width = room.width if any(group.caption for group in groups) else width
        comfort = min(1.25, *(_comfort(piece, scale) for piece in pieces))
        return Placed(
            panels, width, sum(heights) + captions, comfort, len(groups) / len(self._groups)
        )

    def _arrangements(self, groups: Sequence[Group]) -> Iterator[tuple[Rows, float]]:
        count = len(groups)
        if count == len(self._groups):
            yield self._rows, _OWN_ROWS_BONUS
            if self._keeps_places:
                return
        for across in sorted({ceil(count / down) for down in range(1, min(count, 4) + 1)}):
            yield [groups[at : at + across] for at in range(0, count, across)], 1

    def _panels(
        self, row: Sequence[Group], scale: float, height: float, room: Room
    ) -> Iterator[Panel]:
        shares = _shares(row, room.width)
        if len(row) > 1 and not any(group.caption for group in row):  # They stand close together.
            shares = [
                min(s, 1.05 * scale * _width(g) / room.width)
                for g, s in zip(row, shares, strict=True)
            ]
        for group, share in zip(row, shares, strict=True):
            texts = []
            for piece in group.pieces:
                part = piece.width / _width(group)
                if not piece.type_size:
                    part = min(part, scale * piece.width / (share * room.width))
                texts.append(
                    self._write(
                        piece, part, room.share(height), scale if len(self._groups) > 1 else inf
                    )
                )
            yield Panel("\\hfill\n".join(texts), share, group.caption)

    def _write(self, piece: Piece, share: float, height: str, scale: float) -> str:
        width = "\\linewidth" if share > 0.995 else f"{int(100 * share) / 100:g}\\linewidth"
        if not piece.type_size:
            # A turned image may hang below its baseline.
            turned = any(option.startswith("angle") for option in piece.options)
            size = f"width={width}, {'totalheight' if turned else 'height'}={height}"
            options = ", ".join([*piece.options, size, "keepaspectratio"])
            image = f"\\includegraphics[{options}]{{{piece.latex}}}"
            return f"\\reflectbox{{{image}}}" if piece.is_mirrored else image
        scale = min(scale, _largest_scale(piece))
        keys = "" if 0.97 < scale < 1.03 else f"scale={scale:.2f}, "
        content = lines(self._prelude, piece.latex)
        return environment("adjustbox", content, f"{{{keys}max totalsize={{{width}}}{{{height}}}}}")


def _width(group: Group) -> float:
    return sum(piece.width for piece in group.pieces) + _GAP * (len(group.pieces) - 1)


def _height(group: Group) -> float:
    return max(piece.height for piece in group.pieces)


def _shares(row: Sequence[Group], width: float) -> list[float]:
    free = 1 - _GAP * (len(row) - 1) / width
    return [free * _width(group) / sum(map(_width, row)) for group in row]


def _captions_height(row: Sequence[Group], width: float) -> float:
    pairs = zip(row, _shares(row, width), strict=True)
    return max(caption_height(group.caption, share * width) for group, share in pairs)


def _scale(rows: Rows, room: Room) -> float:
    across = min((room.width - _GAP * (len(row) - 1)) / sum(map(_width, row)) for row in rows)
    if across <= 0:
        return 0
    free = room.height - _GAP * (len(rows) - 1) - sum(_captions_height(r, room.width) for r in rows)
    return min(across, free / sum(max(map(_height, row)) for row in rows))


def _largest_scale(piece: Piece) -> float:
    if not piece.type_size:
        return _LARGEST_IMAGE
    return 1.1 if piece.table else max(1, min(_LARGEST_PICTURE, _LARGEST_TYPE / piece.type_size))


def _smallest_scale(piece: Piece, room: Room) -> float:
    if piece.type_size:
        return room.smallest / piece.type_size
    return _SMALLEST_BACKUP_IMAGE if room.is_backup else _SMALLEST_IMAGE


def _comfort(piece: Piece, scale: float) -> float:
    return scale * piece.type_size / _AMPLE_TYPE if piece.type_size else scale / _AMPLE_IMAGE
