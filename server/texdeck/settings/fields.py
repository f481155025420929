"""The names and values that each option takes, derived from the Options class."""

import dataclasses
import difflib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, cast, get_args

from texdeck.errors import UsageError
from texdeck.options import Options

Value = int | str | bool | None

_MAY_BE_ZERO = ("cache_megabytes", "idle_seconds")
_LARGEST_NUMBER = 1_000_000
_FILES = ("output", "template", "classifier")
_MODELS = ("summariser", "expander")  # A folder if there is one, else a hub id.
_PATTERNS = {
    "theme": (r"[A-Za-z0-9][A-Za-z0-9_-]*", "a theme's name, such as Madrid"),
    "sentences": (
        r"[1-9][0-9]{0,5}|(100|[1-9][0-9]?(\.[0-9]+)?)%",
        "a number, or a share such as 15%",
    ),
}


class Option(NamedTuple):
    name: str  # As a flag and in texdeck.toml: "max-slides".
    attribute: str  # In the Options class: "max_slides".
    camel: str  # In an editor: "maxSlides".
    kind: type
    default: Value
    description: str
    choices: tuple[str, ...]
    least: int  # The smallest number that it takes.

    @property
    def takes_path(self) -> bool:
        return self.attribute in _FILES + _MODELS

    def parse(self, value: object, folder: Path, where: str) -> Value:
        """Checks a value that the user gave as `where`. Relative paths start at `folder`."""
        if value == "":
            return self.default
        if self.kind is bool:
            return _switch(value, where)
        if self.kind is int:
            return _number(value, self.least, where)
        if self.attribute == "sentences" and type(value) is int:
            value = str(value)
        if not isinstance(value, str) or not value.isprintable():
            raise UsageError(f"{where} takes one line of text in quotes, not {value!r}.")
        return self._text(value.strip(), folder, where)

    def _text(self, value: str, folder: Path, where: str) -> str:
        if value.lower() in self.choices:
            return value.lower()
        if self.choices:
            raise UsageError(
                f"{where} cannot be '{value}'. Did you mean '{nearest(value, self.choices)}'? "
                f"It takes {', '.join(self.choices)}."
            )
        if self.attribute in _PATTERNS:
            pattern, meaning = _PATTERNS[self.attribute]
            if not re.fullmatch(pattern, value):
                raise UsageError(f"{where} takes {meaning}, not '{value}'.")
        if self.takes_path:
            path = os.path.abspath(folder / os.path.expanduser(value))
            if self.attribute in _FILES or os.path.isdir(path):
                return path
        return value


def nearest(word: str, valid: Iterable[str]) -> str:
    by_letters = {_letters(name): name for name in valid}
    return by_letters[difflib.get_close_matches(_letters(word), by_letters, 1, 0)[0]]


def _letters(name: str) -> str:
    return re.sub("[-_ ]", "", name[:100].lower())


def _switch(value: object, where: str) -> bool:
    if isinstance(value, bool):
        return value
    if value in ("true", "false"):
        return value == "true"
    raise UsageError(f"{where} takes true or false, not {value!r}.")


def _number(value: object, least: int, where: str) -> int:
    digits = re.fullmatch(r"([0-9]{1,7})(\.0)?", str(value).strip())
    if not digits or not least <= int(digits[1]) <= _LARGEST_NUMBER:
        raise UsageError(
            f"{where} takes a whole number from {least} to {_LARGEST_NUMBER:,}, not {value!r}."
        )
    return int(digits[1])


def _describe(field: "dataclasses.Field[Value]") -> Option:
    assert field.default is not dataclasses.MISSING
    first, *rest = field.name.split("_")
    return Option(
        name=field.name.replace("_", "-"),
        attribute=field.name,
        camel=first + "".join(word.title() for word in rest),
        kind=cast(type, (*get_args(field.type), field.type)[0]),
        default=field.default,
        description=field.metadata["description"],
        choices=field.metadata["choices"],
        least=0 if field.name in _MAY_BE_ZERO else 1,
    )


OPTIONS = {option.name: option for option in map(_describe, dataclasses.fields(Options))}
