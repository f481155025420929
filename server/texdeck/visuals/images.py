"""The size at which TeX includes an image, from the file's header and the author's options."""

import math
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from texdeck.visuals.lengths import key_values, length, split_commas
from texdeck.visuals.page import Measure

_SIZE_KEYS = {"width", "height", "totalheight", "scale", "keepaspectratio", "draft"}
_PLACING_KEYS = {"valign", "center", "left", "right", "max width", "max height", "max size"}
_NUMBER = rb"\s*(-?[\d.]+)"
_LARGEST_READ = 32 << 20  # Of a PDF or PostScript file, and of a stream in it.


class Image(NamedTuple):
    width: float  # As the paper prints it.
    height: float
    options: tuple[str, ...]  # The author's, such as page and trim, without those that size it.


def read_image(path: Path, options: str, measure: Measure) -> Image | None:
    """None if the file is no image that TeX can include."""
    keys = dict(key_values(options))
    try:
        with path.open("rb") as file:
            reader = next((read for magic, read in _READERS if file.peek().startswith(magic)), None)
            size = reader(file) if reader else None
    except (OSError, ValueError, struct.error):
        return None
    if not size or min(size) <= 0:
        return None
    width, height = _printed(_cropped(size, keys), keys, measure)
    own = (
        " ".join(option.split())
        for option in split_commas(options)
        if key_values(option)[0][0] not in _SIZE_KEYS | _PLACING_KEYS
    )
    return Image(width, height, tuple(own)) if min(width, height) > 0 else None


def _cropped(size: tuple[float, float], keys: dict[str, str]) -> tuple[float, float]:
    for key in ("viewport", "bb", "trim"):
        sides = [length(side) for side in keys.get(key, "").replace("} {", " ").split()]
        if len(sides) == 4 and None not in sides:
            left, bottom, right, top = (side or 0 for side in sides)
            if key == "trim":
                right, top = size[0] - right, size[1] - top
            return max(right - left, 1), max(top - bottom, 1)
    return size


def _printed(
    size: tuple[float, float], keys: dict[str, str], measure: Measure
) -> tuple[float, float]:
    order = list(keys)
    sized = [index for index, key in enumerate(order) if key in _SIZE_KEYS]
    angle = math.radians(length(keys.get("angle", "0")) or 0)
    turns_first = "angle" in keys and (not sized or order.index("angle") < sized[0])
    width, height = _turned(size, angle) if turns_first else size
    wanted_width = length(keys.get("width", ""), measure)
    wanted_height = length(keys.get("height") or keys.get("totalheight", ""), measure)
    scales = [want / has for want, has in ((wanted_width, width), (wanted_height, height)) if want]
    # An image of no stated size is taken not to stick out of the paper's text.
    scale = min(scales or [length(keys.get("scale", "1")) or 1, measure.text / width])
    size = width * scale, height * scale
    return size if turns_first else _turned(size, angle)


def _turned(size: tuple[float, float], angle: float) -> tuple[float, float]:
    sine, cosine = abs(math.sin(angle)), abs(math.cos(angle))
    return size[0] * cosine + size[1] * sine, size[0] * sine + size[1] * cosine


def _png(file: BinaryIO) -> tuple[float, float]:
    head = file.read(4096)
    width, height = struct.unpack_from(">II", head, 16)
    dots = 72.0
    if (at := head.find(b"pHYs")) > 0:
        per_metre, _, is_metric = struct.unpack_from(">IIB", head, at + 4)
        dots = per_metre * 0.0254 if is_metric and per_metre else dots
    return width * 72.27 / dots, height * 72.27 / dots


def _jpeg(file: BinaryIO) -> tuple[float, float] | None:
    file.seek(2)
    dots = 72.0
    while True:
        start, marker, size = struct.unpack(">BBH", file.read(4))
        if start != 0xFF or size < 2:
            return None
        segment = file.read(size - 2)
        if segment.startswith(b"JFIF\0"):
            unit, density = struct.unpack_from(">BH", segment, 7)
            dots = density * (1 if unit == 1 else 2.54) if unit and density else dots
        elif 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            height, width = struct.unpack_from(">HH", segment, 1)
            return width * 72.27 / dots, height * 72.27 / dots


def _pdf(file: BinaryIO) -> tuple[float, float] | None:
    """The first page's box stands for all: a file of plots has pages of one size."""
    for data in _pdf_objects(file.read(_LARGEST_READ)):
        for name in (b"/CropBox", b"/MediaBox"):
            if size := _box(re.search(name + rb"\s*\[" + _NUMBER * 4, data)):
                sideways = re.search(rb"/Rotate\s+-?(?:90|270)\b", data)
                return (size[1], size[0]) if sideways else size
    return None


def _pdf_objects(data: bytes) -> Iterator[bytes]:
    """The file, then the compressed streams in which newer files keep their pages."""
    yield data
    for match in re.finditer(rb"/ObjStm\b.{0,200}?stream\r?\n", data, re.DOTALL):
        try:
            stream = memoryview(data)[match.end() : match.end() + (1 << 20)]
            yield zlib.decompressobj().decompress(stream, _LARGEST_READ)
        except zlib.error:
            continue


def _postscript(file: BinaryIO) -> tuple[float, float] | None:
    return _box(re.search(rb"%%BoundingBox:" + _NUMBER * 4, file.read(_LARGEST_READ)))


def _box(match: re.Match[bytes] | None) -> tuple[float, float] | None:
    if match is None:
        return None
    left, bottom, right, top = map(float, match.groups())
    return abs(right - left) * 1.00375, abs(top - bottom) * 1.00375


_READERS: tuple[tuple[bytes, Callable[[BinaryIO], tuple[float, float] | None]], ...] = (
    (b"\x89PNG", _png),
    (b"\xff\xd8", _jpeg),
    (b"%PDF", _pdf),
    (b"%!", _postscript),
    (b"\xc5\xd0\xd3\xc6", _postscript),  # With a preview in front.
)
