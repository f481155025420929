"""Settles each option: a flag wins, then texdeck.toml, then the editor, then the deck."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from texdeck.errors import UsageError
from texdeck.options import Options
from texdeck.settings.fields import OPTIONS, Value, nearest
from texdeck.settings.file import read_settings_file

# The options that shape a deck, and that it therefore remembers.
_PLAN = ("engine", "scoring", "sentences", "summariser", "expander", "classifier", "outline")
_LAYOUT = ("theme", "aspect-ratio", "template")
_BOUNDS = ("min-slides", "max-slides")
_REMEMBERED = (*_PLAN, *_LAYOUT, *_BOUNDS, "minutes", "show-notes")
_BY_CAMEL = {option.camel: option for option in OPTIONS.values()}

_Layer = dict[str, tuple[Value, str]]  # By name: the value, and how the user gave it.


class Choices:
    """What the user has set for one call. The mappings have camelCase keys."""

    def __init__(
        self,
        folder: Path,
        arguments: Mapping[str, object],
        settings: Mapping[str, object],
        buffers: Mapping[Path, str],
    ) -> None:
        self._folder = folder
        self._arguments = _read_arguments(arguments, folder)
        self._layer = _read_editor_settings(settings, folder)
        for higher in (read_settings_file(folder, buffers), self._arguments):
            self._layer = _overlay(self._layer, higher)

    def output(self) -> Path:
        """Only the call itself can send the deck out of the paper's folder."""
        value, where = self._layer.get("output", (None, "slides.tex"))
        path = Path(os.path.realpath(self._folder / str(value or "slides.tex")))
        if value and "output" in self._arguments:
            return path
        if not path.is_relative_to(os.path.realpath(self._folder)):
            raise UsageError(
                f"{where} leads out of the paper's folder, to {path}. Pass -o to write there."
            )
        if path.suffix != ".tex":
            raise UsageError(f"{where} must name a .tex file, not {path.name}.")
        return path

    def settle(self, remembered: Mapping[str, str]) -> tuple[Options, dict[str, str]]:
        """The options of this run, and what the deck should remember of them."""
        lowest = _read_remembered(remembered, self._folder)
        if "minutes" in self._layer:
            lowest = {name: entry for name, entry in lowest.items() if name not in _BOUNDS}
        layer = _overlay(lowest, self._layer)
        return _options(layer), {
            name: _portable(name, value, self._folder)
            for name, (value, _) in sorted(layer.items())
            if name in _REMEMBERED and value != OPTIONS[name].default
        }


def remembered_options(remembered: Mapping[str, str], folder: Path) -> Options:
    """The options that an existing deck was made with."""
    return _options(_read_remembered(remembered, folder))


def changes_plan(old: Options, new: Options) -> bool:
    """Whether the new options would pick other slides."""
    return old.slide_bounds != new.slide_bounds or _differ(old, new, _PLAN)


def changes_layout(old: Options, new: Options) -> bool:
    """Whether the new options would set the same slides otherwise."""
    return _differ(old, new, _LAYOUT)


def _differ(first: Options, second: Options, names: tuple[str, ...]) -> bool:
    attributes = (OPTIONS[name].attribute for name in names)
    return any(getattr(first, name) != getattr(second, name) for name in attributes)


def _read_arguments(arguments: Mapping[str, object], folder: Path) -> _Layer:
    layer = {}
    for key, value in arguments.items():
        if key not in _BY_CAMEL:
            raise UsageError(f"Unknown option {key!r}. Did you mean '{nearest(key, _BY_CAMEL)}'?")
        if value is not None:
            option = _BY_CAMEL[key]
            where = f"--{option.name}"
            layer[option.name] = (option.parse(value, folder, where), where)
    return layer


def _read_editor_settings(settings: Mapping[str, object], folder: Path) -> _Layer:
    layer = {}
    for key, value in settings.items():
        if key in _BY_CAMEL and value not in (None, ""):
            option, where = _BY_CAMEL[key], f"The setting texdeck.{key}"
            layer[option.name] = (option.parse(value, folder, where), where)
    return _overlay({}, layer)


def _read_remembered(remembered: Mapping[str, str], folder: Path) -> _Layer:
    layer = {}
    for name, value in remembered.items():
        # A damaged value must not stop the run that would replace it.
        with contextlib.suppress(UsageError):
            if name in _REMEMBERED:
                layer[name] = (OPTIONS[name].parse(value, folder, name), name)
    return layer


def _overlay(lower: _Layer, higher: _Layer) -> _Layer:
    """Where the two bounds clash, the one from the lower layer gives way."""
    layer = lower | higher
    (low, low_where), (high, high_where) = (layer.get(name, (None, "")) for name in _BOUNDS)
    if isinstance(low, int) and isinstance(high, int) and low > high:
        if all(name in higher for name in _BOUNDS):
            raise UsageError(
                f"{low_where} ({low}) is above {high_where} ({high}). "
                "Lower the minimum or raise the maximum."
            )
        del layer[next(name for name in _BOUNDS if name not in higher)]
    return layer


def _options(layer: _Layer) -> Options:
    values: dict[str, Any] = {OPTIONS[name].attribute: value for name, (value, _) in layer.items()}
    return Options(**values)


def _portable(name: str, value: Value, folder: Path) -> str:
    if isinstance(value, str) and OPTIONS[name].takes_path and os.path.isabs(value):
        return Path(os.path.relpath(value, folder)).as_posix()
    return str(value).lower() if isinstance(value, bool) else str(value)
