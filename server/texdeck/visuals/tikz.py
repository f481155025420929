"""Traces a TikZ picture's coordinates and nodes to estimate its bounding box, in points."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from texdeck.visuals.boxes import break_lines
from texdeck.visuals.lengths import key_values, length, split_commas
from texdeck.visuals.measure import grid_box, text_boxes
from texdeck.visuals.nodes import Cursor, Kind, Node, Nodes, parse, source, walk
from texdeck.visuals.page import POINTS, Measure

AXES = (
    *("axis", "semilogxaxis", "semilogyaxis", "loglogaxis", "polaraxis", "groupplot"),
    "ternaryaxis",
)
_PATHS = {
    f"\\{name}"
    for name in ("draw", "path", "fill", "filldraw", "shade", "shadedraw", "clip", "pattern")
} | {"\\useasboundingbox"}
_NODES = ("node", "coordinate", "matrix", "pic")
_DIRECTIONS = {
    "right": 1, "east": 1, "left": -1, "west": -1,
    "above": 1j, "north": 1j, "below": -1j, "south": -1j,
}  # fmt: skip
_CM = 28.45
_BUILT_IN_STYLES = {"state": "circle, minimum size=2.5em"}
_AXIS_LABELS = 45  # What pgfplots takes off a plot's width and height for its labels.
_MOST_STYLES = 50  # That one list of options may call on.

Keys = Mapping[str, str]


class Area(NamedTuple):
    centre: complex
    half: complex = 0j  # From the centre to the top right corner.

    def towards(self, direction: complex) -> complex:
        return complex(direction.real * self.half.real, direction.imag * self.half.imag)


class _Scope(NamedTuple):
    keys: Keys  # What nodes inherit.
    origin: complex = 0j
    scale: complex = 1 + 1j


class Tracer:
    """Reads one picture. Whatever it cannot follow adds nothing to the box."""

    def __init__(self, styles: Keys, measure: Measure, font: float) -> None:
        self.points: list[complex] = []
        self.fonts: list[float] = []  # Of every node that has text.
        self._styles = {**_BUILT_IN_STYLES, **styles}
        self._measure = measure
        self._font = font
        self._named: dict[str, Area] = {}

    def trace(self, nodes: Nodes, outer: _Scope | None = None) -> None:
        cursor = Cursor(nodes)
        scope = self._enter(outer or _Scope({}), self._keys(source(cursor.optional())))
        for node in cursor:
            if node.name == "\\tikzset":
                scope = self._enter(scope, self._keys(source(cursor.argument())))
            elif node.name == "\\tikzstyle":
                name, _, style = cursor.arguments("mmo")
                self._styles[source(name)] = source(style)
            elif node.name[1:] in POINTS:
                scope = scope._replace(keys={**scope.keys, "font": node.name})
            elif node.name in _PATHS or (node.kind is Kind.COMMAND and node.name[1:] in _NODES):
                self._path(node, Cursor(_statement(cursor)), scope)
            elif node.name in AXES:
                self._axis(node, scope)
            elif node.kind in (Kind.ENVIRONMENT, Kind.GROUP):
                self.trace(node.children, scope)

    def size(self) -> complex:
        across, up = [p.real for p in self.points] or [0], [p.imag for p in self.points] or [0]
        return complex(max(across) - min(across), max(up) - min(up))

    def _keys(self, options: str) -> dict[str, str]:
        keys: dict[str, str] = {}
        pending, called = key_values(options)[::-1], 0
        while pending:
            key, value = pending.pop()
            name, _, handler = key.partition("/.")
            if handler:
                before = self._styles.get(name, "") if "append" in handler else ""
                self._styles[name] = f"{before}, {value}"
            elif key in self._styles and (called := called + 1) < _MOST_STYLES:
                pending += key_values(self._styles[key])[::-1]
            else:
                keys[key] = value
        return keys

    def _length(self, keys: Keys, *names: str, default: float = 0, unit: float = 1) -> float:
        values = (length(keys.get(name, ""), self._measure, unit) for name in names)
        return next((value for value in values if value is not None), default)

    def _enter(self, scope: _Scope, keys: Keys) -> _Scope:
        factor = self._length(keys, "scale", default=1)
        scale = complex(
            scope.scale.real * factor * self._length(keys, "xscale", default=1),
            scope.scale.imag * factor * self._length(keys, "yscale", default=1),
        )
        moved = scope._replace(origin=scope.origin + _times(self._shift(keys), scope.scale))
        origin = self._point(keys.get("shift", "").strip("() "), moved) or moved.origin
        own = ("scale", "xscale", "yscale", "shift", "xshift", "yshift")
        inherited = {key: value for key, value in keys.items() if key not in own}
        return _Scope({**scope.keys, **inherited}, origin, scale)

    def _shift(self, keys: Keys) -> complex:
        return complex(self._length(keys, "xshift"), self._length(keys, "yshift"))

    def _point(self, text: str, scope: _Scope) -> complex | None:
        text = re.sub(r"^\s*\[[^\]]*\]", "", text).strip()
        if text.startswith("$"):  # A sum of points, or one that lies between two.
            inner = re.findall(r"([+-]?)[^()+-]{0,20}\(([^()]*)\)", text)
            terms = [(sign, self._point(term, scope)) for sign, term in inner]
            known = [
                (p - scope.origin) * (-1 if s == "-" else 1) for s, p in terms if p is not None
            ]
            return scope.origin + sum(known) / (len(known) if "!" in text else 1) if known else None
        name, _, anchor = re.split(r"\|-|-\|", text)[0].strip().partition(".")
        if name in self._named:
            return self._named[name].centre + self._named[name].towards(_direction(anchor))
        units = [self._length(scope.keys, axis, default=_CM, unit=_CM) for axis in "xy"]
        parts = text.split(":") if ":" in text else split_commas(text)[:2]
        if len(parts) != 2:
            return None
        first = length(parts[0], self._measure, 1 if ":" in text else units[0])
        second = length(parts[1], self._measure, units[1])
        if first is None or second is None:
            return None
        if ":" in text:
            first, second = (second * turn(math.radians(first)) for turn in (math.cos, math.sin))
        return scope.origin + _times(complex(first, second), scope.scale)

    def _path(self, command: Node, cursor: Cursor, scope: _Scope) -> None:
        here, previous = scope.origin, ""
        if command.name[1:] in _NODES:
            here = self._node(command.name[1:], cursor, scope, here)
        else:
            scope = self._enter(scope, self._keys(source(cursor.optional())))
        for node in cursor:
            if node.name == "(":
                cursor.push([node])
                text = source(cursor.optional("()"))
                if previous in ("circle", "ellipse"):
                    self._circle(here, text, scope)
                elif previous != "arc" and (point := self._point(text, scope)) is not None:
                    here = here + point - scope.origin if previous == "+" else point
                    self.points.append(here)
            elif node.name == "[":
                cursor.push([node])
                keys = self._keys(source(cursor.optional()))
                self._circle(here, keys.get("radius", "") if previous == "circle" else "", scope)
            elif node.name in _NODES:
                self._node(node.name, cursor, scope, here)
            elif node.name == "child":
                cursor.push([node])
                self._children(cursor, scope, here, 1)
            previous = previous if node.kind is Kind.SPACE else node.name

    def _circle(self, centre: complex, radii: str, scope: _Scope) -> None:
        unit = self._length(scope.keys, "x", default=_CM, unit=_CM)
        sizes = [length(radius, self._measure, unit) or 0 for radius in radii.split("and")]
        self._cover(Area(centre, _times(complex(sizes[0], sizes[-1]), scope.scale)))

    def _children(self, cursor: Cursor, scope: _Scope, parent: complex, level: int) -> None:
        subtrees = []
        while cursor.sees("child"):
            next(node for node in cursor if node.name == "child")
            subtrees.append(cursor.arguments("om")[1])
        keys = {**scope.keys, **self._keys(f"level, level {level}")}
        apart, down = (
            self._length(keys, f"{k} distance", default=43) for k in ("sibling", "level")
        )
        growth = _direction(keys.get("grow", "")) or -1j
        for index, subtree in enumerate(subtrees):
            step = growth * complex(down, (index - (len(subtrees) - 1) / 2) * apart)
            here, inner = parent + _times(step, scope.scale), Cursor(subtree)
            for node in inner:
                if node.name == "node":
                    self._node("node", inner, scope, here)
                elif node.name == "child":
                    inner.push([node])
                    self._children(inner, scope, here, level + 1)

    def _node(self, kind: str, cursor: Cursor, scope: _Scope, here: complex) -> complex:
        name, options, text = "", "every node", list[Node]()
        while node := cursor.peek():
            if node.name == "[":
                options += f", {source(cursor.optional())}"
            elif node.name == "(":
                name = source(cursor.optional("()")).strip()
            elif node.name == "at":
                cursor.arguments("mm")
                point = self._point(source(cursor.optional("()")), scope)
                here = here if point is None else point
            else:
                text += cursor.argument() if node.kind is Kind.GROUP else ()
                break
        keys = {**scope.keys, **self._keys(options)}
        half = 0j if kind == "coordinate" else self._node_size(text, keys, scope, kind) / 2
        area = self._positioned(Area(here, half), keys, scope)
        for side, _, label in (
            keys[key].rpartition(":") for key in ("label", "pin") if key in keys
        ):
            size = self._node_size(parse(label), scope.keys, scope, "node") / 2
            way = _direction(side.rpartition("]")[2]) or 1j
            self._cover(Area(area.centre + area.towards(way) + _times(way, size), size))
        self._named[name or keys.get("name", "?")] = area
        self._cover(area)
        return area.centre

    def _node_size(self, text: Nodes, keys: Keys, scope: _Scope, kind: str) -> complex:
        names = [*re.findall(r"\\(\w+)", keys.get("font", "")), *(n.name[1:] for n in text)]
        font = next((POINTS[name] for name in reversed(names) if name in POINTS), self._font)
        scale = self._length(keys, "scale", default=1)
        scale *= abs(scope.scale.real) if "transform shape" in keys else 1
        if inner := next((node for node in walk(text) if node.name == "tikzpicture"), None):
            nested = Tracer(self._styles, self._measure, font)
            nested.trace(inner.children)
            self.fonts += [inner_font * scale for inner_font in nested.fonts]
            size = nested.size()
        elif kind == "matrix" or "matrix" in keys:
            box = grid_box(text, "tikzcd")
            size = complex(box.width, box.total) * font
        else:
            limit = self._length(keys, "text width")
            lines = break_lines(text_boxes(text), limit / font if limit else math.inf)
            self.fonts += [font * scale] if lines else []
            width = limit or max((line.width for line in lines), default=0) * font
            size = complex(width, max(0, sum(max(1.2, line.total) for line in lines) - 0.3) * font)
        size += 2 * self._length(keys, "inner sep", default=font / 3) * (1 + 1j)
        if {"circle", "ellipse", "diamond"} & {*keys, keys.get("shape")}:
            size = abs(size) * (1 + 1j) if "circle" in keys else size * 1.45
        width = max(size.real, self._length(keys, "minimum width", "minimum size"))
        height = max(size.imag, self._length(keys, "minimum height", "minimum size"))
        turned = abs(self._length(keys, "rotate")) == 90
        return (complex(height, width) if turned else complex(width, height)) * scale

    def _positioned(self, area: Area, keys: Keys, scope: _Scope) -> Area:
        centre = area.centre - area.towards(_direction(keys.get("anchor", "")))
        for key, value in keys.items():
            words = key.removesuffix(" of").split()
            if not words or not set(words) <= {"left", "right", "above", "below", "base", "mid"}:
                continue
            direction = _direction(key)
            gap, found, name = f" {value}".rpartition(" of ")
            if key.endswith(" of") or found:
                gap = gap.strip() or keys.get("node distance", "1cm")
                other = self._named.get(name.strip())
                other = other or Area(self._point(name, scope) or area.centre)
            else:
                gap, other = value, Area(area.centre)
            gaps = [length(part, self._measure, _CM) or 0 for part in gap.split("and")]
            step = _times(direction, complex(gaps[-1], gaps[0]))
            step /= abs(direction) if len(gaps) == 1 and direction else 1
            from_centres = key.endswith(" of") or "on grid" in keys
            borders = 0 if from_centres else other.towards(direction) + area.towards(direction)
            centre = other.centre + step + borders
        return Area(centre + self._shift(keys), area.half)

    def _axis(self, axis: Node, scope: _Scope) -> None:
        keys = self._keys(f"every axis, {source(Cursor(axis.children).optional())}")
        width, height = self._length(keys, "width"), self._length(keys, "height")
        size = complex(width or height * 1.16 or 240, height or width / 1.16 or 207)
        size -= 0 if "scale only axis" in keys else _AXIS_LABELS * (1 + 1j)
        size = _times(size, scope.scale) * self._length(keys, "scale", default=1)
        group = dict(key_values(keys.get("group style", "")))
        across, _, down = group.get("group size", "1 by 1").partition("by")
        counts = complex(length(across) or 1, length(down) or 1)
        gaps = complex(*(self._length(group, f"{way} sep", default=_CM) for way in _WAYS))
        size = _times(size + gaps, counts) - gaps
        corner = self._point(keys.get("at", "").strip("() "), scope) or scope.origin
        area = Area(corner + size / 2 + self._shift(keys), size / 2)
        area = area._replace(centre=area.centre - area.towards(_anchor_offset(keys)))
        self._named[keys.get("name", "?")] = area
        before = complex(45 if "ylabel" in keys else 28, 34 if "xlabel" in keys else 18)
        outside = "outer" in keys.get("legend pos", "") or "colorbar" in keys
        after = complex(75 if outside else 8, 24 if "title" in keys else 6)
        self.points += [area.centre - area.half - before, area.centre + area.half + after]
        settings = " ".join(keys.values())
        named = [POINTS[name] for name in re.findall(r"\\(\w+)", settings) if name in POINTS]
        scales = [float(factor) for factor in re.findall(r"\bscale\s*=\s*(0?\.\d+)", settings)]
        font = min([self._font * min(scales, default=1), *named])
        self.fonts.append(font * abs(scope.scale.real))

    def _cover(self, area: Area) -> None:
        self.points += [area.centre - area.half, area.centre + area.half]


_WAYS = ("horizontal", "vertical")


def _statement(cursor: Cursor) -> list[Node]:
    nodes = []
    for node in cursor:
        if node.name == ";":
            break
        nodes.append(node)
    return nodes


def _direction(words: str) -> complex:
    return complex(sum(_DIRECTIONS.get(word, 0) for word in words.split()))


def _anchor_offset(keys: Keys) -> complex:
    """From an axis's usual anchor, its lower left corner, to the one that it names."""
    return _direction(keys.get("anchor", "south west")) + (1 + 1j)


def _times(first: complex, second: complex) -> complex:
    """Each coordinate by its own factor."""
    return complex(first.real * second.real, first.imag * second.imag)
