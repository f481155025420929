"""Follows what frames use to the packages and definitions that supply it."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from texdeck.beamer import installed, packages
from texdeck.beamer.definitions import Entry
from texdeck.beamer.scan import has_internals, listings, live_text, scan
from texdeck.beamer.stand_ins import STAND_INS
from texdeck.beamer.stock import is_page_style, stock_of
from texdeck.beamer.text import one_line
from texdeck.paper import Paper

_INPUT = re.compile(r"\\(?:input|includestandalone(?:\[[^][]*\])?)\s*\{([^{}]+)\}")
_IMPORT = re.compile(r"\\(?:sub)?import\*?\s*\{([^{}]*)\}\s*\{([^{}]+)\}")
_PICTURE_SUFFIXES = (".tex", ".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".tab", ".txt")
_PICTURE_BYTES = 20_000_000
# Settings for pictures, which the index files under Beamer because it loads the core of PGF.
_PICTURE_SETTING = re.compile(r"pgf(?!plots|declareimage|pages)|tikzstyle")
_PAGE_SETTING = re.compile(r"tikz(?:external|setexternal)|\w+spacing|setstretch|float|newfloat")
# The settings of a class or a style that are not about its pages.
_FOR_VISUALS = re.compile(
    r"(?:use|c)?(?:tikz|pgf)|lst|alg|Set|sisetup|tcb|\w*color|\w+SymbolFont|\w+counter"
)
_COMPUTED_KEY = re.compile(r"([A-Za-z][\w-]*?)(?:\\[A-Za-z]+|#\d)")
_DEFINES_AFRESH = re.compile(r"new|New|g?def$")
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
        searched: set[str] = set()
        while names := [n for n in self._open if n not in searched and self._is_unknown(n)]:
            searched.add(names[0])
            self._search_sources(names[0])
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
            for package in self.stock.packages:
                if packages.is_companion(package, self.texts):
                    self._load(package)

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
        # What a listing's rules print matters only if the code holds what they replace.
        if latex.startswith("\\lst"):
            self._variables |= uses.commands
        for code in listings(latex) if self._has_escapes(latex) else ():
            names = sorted(scan(re.sub("[%@]", " ", code)).commands)
            self._variables.update(names)
            self._queue.append("".join(f"\\{name}" for name in names))
        live = live_text(latex)
        for name in (*_INPUT.findall(live), *map("/".join, _IMPORT.findall(live))):
            self._read_picture(name.strip('" '))

    def _has_escapes(self, latex: str) -> bool:
        """Whether a listing in it may hold LaTeX."""
        settings = (entry.definition.latex for entry in self.stock.entries)
        return "lstlisting" in latex and any("escape" in text for text in (latex, *settings))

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
        # A redefinition may build on what a package gave, and a fresh definition does not.
        fresh = own and _DEFINES_AFRESH.match(own[0].definition.command)
        loaded = not fresh and sum(map(self._load, self.stock.suppliers(name))) > 0
        return self._take_all(own) or loaded or built_in

    def _take_substitute(self, name: str) -> bool:
        """Finds what the paper's class, or a package that is left out, must have supplied."""
        if self.has(name) or self._is_inner(name):
            return True
        entries = self.stock.by_name.get(name, [])
        is_simple = not any(has_internals(entry.definition.latex) for entry in entries)
        if is_simple and self._take_all(entries):
            return True
        if name in self.stand_ins or self._add_stand_in(name, STAND_INS.get(name)):
            return True
        suppliers = (item for item in packages.LIKELY if packages.supplies(item, name))
        return any(map(self._load, suppliers)) or self._take_all(entries)

    def _search_sources(self, name: str) -> None:
        """Reads the paper's files, then its class and packages, for a name that no table has."""
        stock = self.stock
        if self._add_stand_in(name, stock.loops.definition(name)):
            return
        own = {f"{package}.sty": package for package in stock.packages}
        files = (*stock.companion_files, *own, *stock.page_files)
        sources = installed.read_sources(files, self._folder)
        holders = [file for file in sources if installed.mentions(sources[file], name)]
        packaged = [own[f] for f in holders if f in own and not is_page_style(own[f], sources[f])]
        if any(map(self.loads, packaged)) or not set(holders).isdisjoint(stock.companion_files):
            return
        of_class = installed.required(sources.get(stock.page_files[0], ""))
        usable = (package for package in of_class if package not in packages.LEFT_OUT)
        packaged += [package for package in usable if packages.supplies(package, name)]
        if any(map(self._load, packaged)):
            return
        found = (installed.find_definition(sources[file], name) for file in holders)
        if self._add_stand_in(name, next(filter(None, found), None)):
            return
        self.unknown.append(name)
        # It may yet come from a package that neither the index nor this machine has.
        unread = [item for item in stock.unknown_packages() if f"{item}.sty" not in sources]
        if holders or not sum(map(self._load, unread)):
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
        is_own = not definition.source.file.endswith((".cls", ".sty"))
        if definition.from_class and has_internals(definition.latex):
            return False
        if not (is_own or entry.names or _FOR_VISUALS.match(definition.command)):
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
        if definition.command.endswith("counter") and self.has(f"the{entry.key}"):
            return False
        return (owned or self.has(definition.command)) and self._has_key(entry.key)

    def _has_key(self, key: str) -> bool:
        if key in self.keys:
            return True
        # A loop may build the key, as in color=shade\i.
        computed = (_COMPUTED_KEY.fullmatch(used) for used in self.keys if used[:3] == key[:3])
        return any(key.startswith(match[1]) for match in computed if match)

    def _comes_from_package(self, name: str) -> bool:
        if any(packages.supplies(package, name) for package in self._loaded):
            return True
        strangers = [f"{item}.sty" for item in self.stock.unknown_packages() if self.loads(item)]
        sources = installed.read_sources(tuple(strangers), self._folder).values()
        return not self.has(name) and any(installed.mentions(text, name) for text in sources)

    def _is_inner(self, name: str) -> bool:
        offers = map(packages.offer, self._loaded)
        return any(name in offer.inner for offer in offers if offer)

    def _is_unknown(self, name: str) -> bool:
        plain = name.isalpha() and not name.startswith(("end", "if", "pgf", "tikz"))
        return (
            plain
            and name not in self._variables
            and not (self._is_inner(name) or self._counts(name))
        )

    def _counts(self, name: str) -> bool:
        return name.startswith("the") and any(entry.key == name[3:] for entry in self.entries)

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
