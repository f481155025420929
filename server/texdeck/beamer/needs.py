"""Follows what frames use to the packages and definitions that supply it."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from texdeck.beamer import installed, packages
from texdeck.beamer.definitions import Entry
from texdeck.beamer.scan import has_internals, live_text, scan
from texdeck.beamer.stand_ins import STAND_INS
from texdeck.beamer.stock import stock_of
from texdeck.beamer.text import one_line
from texdeck.paper import Paper

_INPUT = re.compile(r"\\(?:input|includestandalone(?:\[[^][]*\])?)\s*\{([^{}]+)\}")
_IMPORT = re.compile(r"\\(?:sub)?import\*?\s*\{([^{}]*)\}\s*\{([^{}]+)\}")
_PICTURE_SUFFIXES = (".tex", ".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".tab", ".txt")
_PICTURE_BYTES = 20_000_000
# Settings for pictures, which the index files under Beamer because it loads the core of PGF.
_PICTURE_SETTING = re.compile(r"pgf(?:declare|setlayers|keys|math)|tikzstyle")
_PAGE_SETTING = re.compile(r"tikz(?:external|setexternal)|\w+spacing|setstretch|float|newfloat")
_COMPUTED_KEY = re.compile(r"([A-Za-z][\w-]*?)(?:\\[A-Za-z]+|#\d)")
_LABEL_LENGTH = 60


class Needs:
    """The closure of some frames. A statement whose label is in `barred` is done without."""

    def __init__(self, texts: Iterable[str], paper: Paper, barred: Collection[str]) -> None:
        self.stock = stock_of(paper)
        self.packages: set[str] = set()
        self.entries: set[Entry] = set()
        self.stand_ins: dict[str, str] = {}
        self.texts: list[str] = []  # The frames, their pictures and every statement taken.
        self.keys: set[str] = set()
        self._folder = paper.root.parent
        self._barred = barred
        self._loaded: set[str] = set()  # The packages, with those that they load.
        self._seen: set[str] = set()
        self._files: set[Path] = set()
        self._variables: set[str] = set()
        self._queue = list(texts)
        self._open: list[str] = []  # Names that nothing of the paper's own supplies.
        self._close()
        self.unknown: list[str] = []  # They get a placeholder, in case nothing defines them.
        self.undefined: list[str] = []  # Those of them that no chosen package is likely to define.
        self._searched: set[str] = set()
        while names := [n for n in self._open if self._is_unknown(n) and n not in self._searched]:
            self._search_sources(names)
            self._close()

    def has(self, name: str) -> bool:
        """Whether Beamer or a chosen package defines the name."""
        return any(packages.supplies(package, name) for package in ("beamer", *self._loaded))

    def loads(self, package: str) -> bool:
        return package in self._loaded

    @property
    def has_local_package(self) -> bool:
        return any(item.local for name, item in self.stock.packages.items() if self.loads(name))

    def _close(self) -> None:
        while self._queue:
            while self._queue:
                self._read(self._queue.pop())
            self._open = [name for name in self._open if not self._take_substitute(name)]
            for entry in self.stock.entries:
                if entry not in self.entries and self._is_implied(entry):
                    self._take(entry)

    def _read(self, latex: str) -> None:
        self.texts.append(latex)
        uses = scan(latex)
        self.keys |= uses.keys
        self._variables |= uses.variables
        # Commands tell rival packages apart, as \STATE and \State do, so they choose first.
        for name in (*sorted(uses.commands), *sorted(uses.environments)):
            if name not in self._seen:
                self._seen.add(name)
                if not self._take_from_paper(name):
                    self._open.append(name)
        live = live_text(latex)
        for name in (*_INPUT.findall(live), *map("/".join, _IMPORT.findall(live))):
            self._read_picture(name.strip('" '))

    def _read_picture(self, name: str) -> None:
        for path in (self._folder / f"{name}.tex", self._folder / name):
            if path.suffix in _PICTURE_SUFFIXES and path not in self._files and path.is_file():
                self._files.add(path)
                with path.open(encoding="utf-8", errors="replace") as file:
                    self._queue.append(file.read(_PICTURE_BYTES))

    def _take_from_paper(self, name: str) -> bool:
        built_in = packages.supplies("beamer", name)
        own = [
            entry
            for entry in self.stock.by_name.get(name, ())
            if not entry.definition.from_class and not (built_in and _is_from_style(entry))
        ]
        supplier = self.stock.supplier(name)
        if own and own[0].definition.command.startswith("new"):
            supplier = None
        loaded = supplier is not None and self._load(supplier)
        return self._take_all(own) or loaded or built_in

    def _take_substitute(self, name: str) -> bool:
        """Finds what the paper's class, or a package that is left out, must have supplied."""
        if self.has(name) or self._is_inner(name):
            return True
        if name in self.stand_ins or self._add_stand_in(name, STAND_INS.get(name)):
            return True
        entries = self.stock.by_name.get(name, [])
        if not entries or any(has_internals(entry.definition.latex) for entry in entries):
            suppliers = (item for item in packages.LIKELY if packages.supplies(item, name))
            if any(map(self._load, suppliers)):
                return True
        return self._take_all(entries)

    def _search_sources(self, names: Iterable[str]) -> None:
        """Reads the paper's files, then its class and packages, for names that no table has."""
        own = {f"{package}.sty": package for package in self.stock.packages}
        sources = None
        for name in names:
            self._searched.add(name)
            if self._add_stand_in(name, self.stock.loops.definition(name)):
                continue
            sources = sources or installed.read_sources([*own, *self.stock.page_files])
            holders = [file for file in sources if installed.mentions(sources[file], name)]
            packaged = [own[file] for file in holders if file in own]
            if any(map(self.loads, packaged)) or sum(map(self._load, packaged)):
                continue
            found = (installed.find_definition(sources[file], name) for file in holders)
            if not self._add_stand_in(name, next(filter(None, found), None)):
                self.unknown.append(name)
                # What no file shows may yet come from a package that the index lacks.
                if holders or not sum(map(self._load, self.stock.unknown_packages())):
                    self.undefined.append(name)

    def _add_stand_in(self, name: str, latex: str | None) -> bool:
        if latex is None or label(latex) in self._barred:
            return False
        self.stand_ins[name] = latex
        self._queue.append(latex)
        return True

    def _is_implied(self, entry: Entry) -> bool:
        """Whether frames depend on a statement that defines none of their commands."""
        definition = entry.definition
        if definition.from_class and has_internals(definition.latex):
            return False
        if entry.names:
            # Such as \algorithmicrequire: the package uses it, and the author changed it.
            changes = entry.redefines or definition.command.startswith(("SetKw", "algdef"))
            return changes and self._comes_from_package(entry.names[0])
        if _PICTURE_SETTING.match(definition.command):
            owned = self.loads("tikz")
        else:
            owned = self._comes_from_package(definition.command.rstrip("*"))
        if entry.is_setting:
            return owned and not _PAGE_SETTING.match(definition.command)
        return (owned or self.has(definition.command)) and self._has_key(entry.key)

    def _has_key(self, key: str) -> bool:
        if key in self.keys:
            return True
        # A loop may build the key, as in color=shade\i.
        stem = key.rstrip("0123456789")
        return stem != key and any(
            match[1] == stem for used in self.keys if (match := _COMPUTED_KEY.fullmatch(used))
        )

    def _comes_from_package(self, name: str) -> bool:
        return any(packages.supplies(package, name) for package in self._loaded)

    def _is_inner(self, name: str) -> bool:
        offers = map(packages.offer, self._loaded)
        return any(name in offer.inner for offer in offers if offer)

    def _is_unknown(self, name: str) -> bool:
        plain = name.isalpha() and not name.startswith(("end", "if", "pgf", "tikz"))
        is_counter = name.startswith("the") and name[3:] in self.keys
        return plain and not is_counter and name not in self._variables and not self._is_inner(name)

    def _take_all(self, entries: Iterable[Entry]) -> bool:
        return sum(map(self._take, entries)) > 0

    def _take(self, entry: Entry) -> bool:
        if label(entry.definition.latex) in self._barred:
            return False
        if entry not in self.entries:
            self.entries.add(entry)
            self._queue.append(entry.definition.latex)
        return True

    def _load(self, package: str) -> bool:
        if package_label(package) in self._barred:
            return False
        if package not in self.packages:
            self.packages.add(package)
            self._loaded |= {package, *packages.loaded_by(package)}
            self._queue.append(self.stock.options.get(package, ""))
        return True


def label(statement: str) -> str:
    """How a frame's comment names a statement that the deck does without."""
    return one_line(statement)[:_LABEL_LENGTH].strip()


def package_label(package: str) -> str:
    return f"package {package}"


def _is_from_style(entry: Entry) -> bool:
    """A style that rebuilds a standard command from LaTeX's internals does so for its pages."""
    definition = entry.definition
    return definition.source.file.endswith(".sty") and has_internals(definition.latex)
