"""Reads TeX's log, and tells which part of the deck each fault belongs to."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from texdeck.beamer.tex import JOB

TOLERANCE = 2.0  # A box may be overfull by this many points.

_ENTRY = re.compile(
    r"""^(?: texdeck-mark\ (?P<mark>\d+)\ (?P<groups>\d+)\ (?P<conditions>\d+)
      | (?:!\ ?|(?P<file>[^\s:][^:\n]*\.\w+|[A-Z]:[^:\n]+):(?P<line>\d+):\ )(?P<error>.+)
        (?:\n.*?(?P<command>\\[A-Za-z@]+)\ *$)?
      | Overfull\ \\(?P<box>[hv])box\ \((?P<excess>[\d.]+)pt(?P<where>.*)
      | Class\ beamer\ Warning:\ Frame\ text\ is\ shrunk\ by\ a\ factor\ of\ (?P<shrunk>[\d.]+)
        \ percent\ instead\ of\ (?P<asked>[1-9]\d*)
      | (?:LaTeX|Package\ \w+)\ Warning:\ (?:Reference|Citation)\ [`'](?P<key>.*)'.*undefined
    )""",
    re.MULTILINE | re.VERBOSE,
)
_FATAL = re.compile(r"Emergency stop|capacity exceeded|Fatal error|That makes 100 errors")
_ERROR_PREFIX = re.compile(r"^(?:LaTeX|Package \S+|Class \S+) [Ee]rror: ")


class Kind(Enum):
    ERROR = auto()
    UNDEFINED = auto()  # A reference or a citation.
    OVERFLOW = auto()
    PAGE_OVERFLOW = auto()  # In what the theme puts around a frame.


class Fault(NamedTuple):
    kind: Kind
    message: str
    mark: int  # The last marked line that TeX had passed; 0 before the first.
    line: int = 0  # The deck's line, where TeX names it.


@dataclass
class Report:
    faults: list[Fault] = field(default_factory=list)
    # The marks that TeX passed in good order. After an error that leaves a group open or stops
    # the run, its findings say nothing about the frames that follow.
    reached: list[int] = field(default_factory=list)


def mark_lines(text: str, lines: Collection[int]) -> str:
    """The text with the same line numbers, in which each of the lines logs that it is reached."""
    return "\n".join(
        rf"\wlog{{^^Jtexdeck-mark {number} \the\currentgrouplevel\space\the\currentiflevel}}{line}"
        if number in lines
        else line
        for number, line in enumerate(text.split("\n"), 1)
    )


def read_log(log: str, labels: Collection[str] = ()) -> Report:
    """`labels` are defined, though a first pass does not know them yet."""
    report = Report()
    mark, nesting, failed = 0, ("0", "0"), False
    for entry in _ENTRY.finditer(log):
        if entry["mark"]:
            now = entry["groups"], entry["conditions"]
            if failed and now != nesting:
                break
            mark, nesting, failed = int(entry["mark"]), now, False
            report.reached.append(mark)
        elif fault := _read_fault(entry, mark, labels):
            report.faults.append(fault)
            failed |= fault.kind is Kind.ERROR
            if fault.kind is Kind.ERROR and _FATAL.search(fault.message):
                break
    return report


def _read_fault(entry: re.Match[str], mark: int, labels: Collection[str]) -> Fault | None:
    if entry["error"]:
        message = _ERROR_PREFIX.sub("", entry["error"].strip()).rstrip(".")
        if message == "Undefined control sequence" and entry["command"]:
            message = f"{entry['command']} is not defined"
        in_deck = (entry["file"] or "").endswith(f"{JOB}.tex")
        return Fault(Kind.ERROR, message, mark, int(entry["line"]) if in_deck else 0)
    if entry["key"] and entry["key"] not in labels:
        return Fault(Kind.UNDEFINED, f"nothing defines the key {entry['key']}", mark)
    if entry["shrunk"] and float(entry["shrunk"]) > float(entry["asked"]) + 1:
        return Fault(Kind.OVERFLOW, f"it fits only if shrunk by {entry['shrunk']}%", mark)
    if entry["box"] and float(entry["excess"]) > TOLERANCE:
        kind = Kind.PAGE_OVERFLOW if "\\output" in entry["where"] else Kind.OVERFLOW
        side = "wide" if entry["box"] == "h" else "high"
        return Fault(kind, f"{float(entry['excess']):.0f} pt too {side}", mark)
    return None
