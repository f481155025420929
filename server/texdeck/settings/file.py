"""Reads texdeck.toml, and names the line of whatever is wrong in it."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from texdeck.errors import UsageError
from texdeck.settings.fields import OPTIONS, Value, nearest

FILE_NAME = "texdeck.toml"
# A folder that came from someone else must not be able to start TeX or replace a file.
_SWITCHES = ("pdf", "force", "keep-mine", "dry-run", "json", "watch")


def read_settings_file(folder: Path, buffers: Mapping[Path, str]) -> dict[str, tuple[Value, str]]:
    """Each option in the file, by name, with its value and its place."""
    text = _read(folder / FILE_NAME, buffers)
    found = {}
    for key, value in _parse(text).items():
        place = f"{FILE_NAME}:{_line_of(key, text)}"
        if key not in OPTIONS:
            raise UsageError(f"{place}: {_why_unknown(key, value)}")
        where = f"{place}: {key}"
        found[key] = (OPTIONS[key].parse(value, folder, where), where)
    return found


def _read(path: Path, buffers: Mapping[Path, str]) -> str:
    if path in buffers:
        return buffers[path]
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{FILE_NAME}:{line}: this is not UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def _parse(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else text.rstrip().count("\n") + 1
        # Text pasted from a web page brings curly quotes and spaces that only look plain.
        if odd := re.match(r"""[^#"']*?([^\x00-\x7f])""", text.split("\n")[number - 1]):
            cause = f"it has a {unicodedata.name(odd[1], 'control character').lower()}"
        raise UsageError(
            f"{FILE_NAME}:{number}: not valid TOML ({cause}). "
            'Write each option once, like engine = "rules" or max-slides = 15.'
        ) from error


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"""^[ \t\["']*{re.escape(key)}[ \t"']*[=.\]]""", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _why_unknown(key: str, value: object) -> str:
    if key in _SWITCHES:
        return f"{key} cannot be set in a file. Remove it, and pass --{key} when you want it."
    if isinstance(value, dict):
        return f"options stand at the top of the file, not in a table. Remove the {key!r} heading."
    return f"unknown option {key!r}. Did you mean '{nearest(key, OPTIONS)}'?"
