"""The packages and definitions that some frames need, and no others."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from texdeck.beamer import packages
from texdeck.beamer.adjustments import early_lines, late_lines, library_lines
from texdeck.beamer.definitions import Entry, library_names, write_entry
from texdeck.beamer.languages import character_lines, language_lines, unprintable
from texdeck.beamer.locate import locate_spelling
from texdeck.beamer.needs import Needs, label, package_label
from texdeck.beamer.paths import path_lines
from texdeck.beamer.scan import split_list
from texdeck.beamer.stand_ins import last_resort
from texdeck.beamer.target import Target
from texdeck.beamer.text import INDENT
from texdeck.beamer.title import title_lines
from texdeck.paper import Problem, Source

# A repair leaves this comment in a frame, with the label of a statement that failed.
_WITHOUT = "% Typeset without: "
_WITHOUT_LINE = re.compile(rf"^\s*{_WITHOUT}(.*\S)", re.MULTILINE)
_ADJUSTED_IMAGE = re.compile(r"\\includegraphics\s*\[[^][]*\b(?:max |min |valign|frame|center)")
_COLOUR_OPTIONS = ("dvipsnames", "svgnames", "x11names", "table")
_NAMED_COLOUR = re.compile(
    r"(?:color\w*\}?\{(?:\w+\}\{)?|(?:fill|draw|text|color|colback)\s*=\s*"
    r"|\\(?:draw|fill|addplot)\+?\s*\[)([A-Z][a-z]+[A-Za-z]*\d?)[]},!]"
)
_FORGETS = re.compile(r"\\let\s*\\\w+\s*=?\s*\\(?:relax|@?undefined)")


class Statement(NamedTuple):
    latex: str
    label: str
    source: Source | None = None  # Where the paper has it, if it does.


def needed_lines(frames: Sequence[str], target: Target) -> list[str]:
    """One statement each, in order. Any of them may be added to the end of a preamble."""
    return [statement.latex for statement in needed_statements(frames, target)]


def needed_statements(frames: Sequence[str], target: Target) -> list[Statement]:
    needs = _needs(tuple(frames), target)
    text = "\n".join(needs.texts)
    first = [
        *path_lines(text, target, needs.has_local_package),
        *language_lines(text, target.paper),
    ]
    stand_ins = [needs.stand_ins[name] for name in sorted(needs.stand_ins)]
    last = [
        *late_lines(needs, text, target.paper),
        *character_lines(needs.texts, target.paper),
        *(last_resort(name, text) for name in needs.unknown),
    ]
    statements = [
        *_labelled([*first, *early_lines(needs)]),
        *_package_statements(needs, text),
        *_labelled([*library_lines(needs, text, target), *stand_ins]),
        *_definition_statements(needs),
        *_labelled(last),
    ]
    barred = barred_labels(frames)
    return [item for item in dict.fromkeys(statements) if item.label not in barred]


def preamble_problems(frames: Sequence[str], target: Target) -> list[Problem]:
    """Warnings for what the frames use and the preamble could only stand in for."""
    needs = _needs(tuple(frames), target)
    paper = target.paper
    problems = [
        Problem(
            locate_spelling(paper, character),
            f"the deck's fonts lack {character} (U+{ord(character):04X}), so it prints as a box",
        )
        for character in unprintable(needs.texts, paper)
    ]
    for name in needs.undefined:
        message = f"found no definition of \\{name}; the deck's preamble has a placeholder for it"
        problems.append(Problem(locate_spelling(paper, f"\\{name}", f"{{{name}}}"), message))
    return problems


def colour_options(frames: Sequence[str], target: Target) -> list[str]:
    """Beamer loads xcolor itself, so these go to the class."""
    needs = _needs(tuple(frames), target)
    given = (needs.stock.options.get(package, "") for package in ("xcolor", "color"))
    asked = split_list(",".join((target.paper.preamble.class_options, *given)))
    defined = {entry.key for entry in needs.entries}
    used = {name for text in needs.texts for name in _NAMED_COLOUR.findall(text)}
    if used - defined and not any(option.endswith("names") for option in asked):
        asked += _COLOUR_OPTIONS[:-1]  # Its class must have asked for some of these.
    if any("\\rowcolors" in text for text in needs.texts):
        asked.append("table")
    return [option for option in _COLOUR_OPTIONS if option in asked]


def title_statements(frames: Sequence[str], target: Target) -> list[Statement]:
    return list(_labelled(title_lines(target, barred_labels(frames))))


def bar(statement: Statement, frames: Sequence[str]) -> list[str]:
    """The frames, with a comment in the first that keeps the statement out of the preamble."""
    if not frames or statement.label in barred_labels(frames):
        return list(frames)
    opening, _, rest = frames[0].partition("\n")
    return [f"{opening}\n{INDENT}{_WITHOUT}{statement.label}\n{rest}", *frames[1:]]


def barred_labels(frames: Sequence[str]) -> set[str]:
    return {found for frame in frames for found in _WITHOUT_LINE.findall(frame)}


@lru_cache(maxsize=2)
def _needs(frames: tuple[str, ...], target: Target) -> Needs:
    barred = barred_labels(frames)
    shows_title = any("\\titlepage" in frame for frame in frames)
    title = title_lines(target, barred) if shows_title else []
    return Needs([*frames, *title], target.paper, barred)


def _labelled(lines: Sequence[str]) -> Iterator[Statement]:
    return (Statement(line, label(line)) for line in lines)


def _package_statements(needs: Needs, text: str) -> Iterator[Statement]:
    stock = needs.stock
    chosen = set(needs.packages)
    if _ADJUSTED_IMAGE.search(text):
        chosen.add("adjustbox")
    # A class loads its packages before the paper does.
    order = [*(name for name in packages.LIKELY if name not in stock.packages), *stock.packages]
    order += sorted(chosen.difference(order))
    if "arydshln" in order:  # It patches the other table packages.
        order.append(order.pop(order.index("arydshln")))
    for name in filter(chosen.__contains__, order):
        options = stock.options.get(name, "")
        if name == "adjustbox" and _ADJUSTED_IMAGE.search(text):
            options += ",export"
        source = stock.packages[name].source if name in stock.packages else None
        yield Statement(packages.write_package(name, options), package_label(name), source)


def _definition_statements(needs: Needs) -> Iterator[Statement]:
    defined: set[str] = set()
    written: set[str] = set()
    for entry in filter(needs.entries.__contains__, needs.stock.entries):
        definition = entry.definition
        if definition.latex in written:
            continue
        written.add(definition.latex)
        existing = [name for name in entry.names if name in defined or needs.has(name)]
        defined.update(entry.names)
        if _FORGETS.fullmatch(definition.latex):
            continue  # The definition that follows does so itself, if it must.
        if library_names(definition):
            latex = _write_libraries(entry, needs)
        else:
            latex = write_entry(entry, existing)
        if latex:
            yield Statement(latex, label(definition.latex), definition.source)


def _write_libraries(entry: Entry, needs: Needs) -> str:
    names = [
        name
        for name in library_names(entry.definition)
        # Externalising runs TeX through the shell.
        if "external" not in name and (needs.loads("pgfplots") or "pgfplots" not in name)
    ]
    return f"\\{entry.definition.command}{{{', '.join(names)}}}" if names else ""
