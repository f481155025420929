"""The packages and definitions of a paper that its deck may draw on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath

from texdeck.beamer import packages
from texdeck.beamer.definitions import Entry, library_names, read_entries
from texdeck.beamer.loops import Loops
from texdeck.beamer.scan import has_internals, live_text
from texdeck.paper import Package, Paper

_SETS_PAGES = re.compile(
    r"\\(?:@?maketitle|twocolumn|@startsection|textheight\s*=?\s*\d|setlength\s*\{?\\textheight)"
)
_CLASHES = re.compile(
    _SETS_PAGES.pattern
    + r"|\{(?:geometry|enumitem|titlesec|natbib|biblatex|hyperref|xcolor|fancyhdr|caption)\}"
)
# A local style with this many internal definitions is a program, which does not come apart.
_LIBRARY_INTERNALS = 8
_PASSED_OPTIONS = re.compile(r"\\PassOptionsToPackage\s*\{(.*)\}\s*\{([^{}]*)\}", re.DOTALL)


class Stock:
    def __init__(self, paper: Paper) -> None:
        self.packages: dict[str, Package] = {}  # Those that can be loaded under Beamer, in order.
        self.entries: list[Entry] = []
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        self.options: dict[str, str] = defaultdict(str)  # By package, those left out included.
        self.loops = Loops(paper)
        self._library_names: dict[str, set[str]] = {}
        self._add_entries(paper)
        self._add_packages(paper)
        # The class and the packages that a deck cannot load. Single definitions of theirs may do.
        left_out = (item.name for item in paper.preamble.packages if item.name not in self.packages)
        self.page_files = [f"{paper.preamble.document_class}.cls", *map("{}.sty".format, left_out)]

        # What babel and TikZ read once the deck loads them.
        self.companion_files = [f"{paper.language}.ldf", *_library_files(paper)]

    def suppliers(self, name: str) -> list[str]:
        """The packages to load for a name. Where two have it, its meaning depends on both."""
        direct = [
            package
            for package in self.packages
            if packages.supplies(package, name) or name in self._library_names.get(package, ())
        ]
        indirect = (
            inner if inner in packages.LIKELY else package
            for package in self.packages
            for inner in sorted(packages.loaded_by(package))
            if packages.supplies(inner, name)
        )
        return direct or list(islice(indirect, 1))

    def unknown_packages(self) -> Iterator[str]:
        """The paper's packages whose commands no table lists."""
        return (package for package in self.packages if packages.offer(package) is None)

    def _add_entries(self, paper: Paper) -> None:
        entries = list(read_entries(paper))
        by_file = defaultdict(list)
        for entry in entries:
            by_file[entry.definition.source.file].append(entry)
        whole = {file for file, own in by_file.items() if self._loads_whole(paper, file, own)}
        for entry in entries:
            definition = entry.definition
            if passed := _PASSED_OPTIONS.match(definition.latex):
                self.options[passed[2].strip()] += f",{passed[1]}"
            elif definition.source.file not in whole:
                self.entries.append(entry)
                for name in entry.names:
                    self.by_name[name].append(entry)

    def _loads_whole(self, paper: Paper, file: str, entries: list[Entry]) -> bool:
        """Whether a file is a package to load or leave out, rather than a list of definitions."""
        path = PurePosixPath(file)
        if path.suffix != ".sty":
            return False
        if packages.offer(path.stem) or path.stem in packages.LEFT_OUT:
            return True
        if sum(has_internals(entry.definition.latex) for entry in entries) < _LIBRARY_INTERNALS:
            return False
        style = paper.root.parent / file
        if not style.is_file() or _CLASHES.search(live_text(style.read_text("latin-1"))):
            return False
        names = {name for entry in entries for name in entry.names}
        self._library_names[str(path.with_suffix(""))] = names
        return True

    def _add_packages(self, paper: Paper) -> None:
        unneeded = packages.LEFT_OUT | packages.loaded_by("beamer")
        if paper.preamble.engine != "pdflatex":
            unneeded -= {"fontspec", "unicode-math"}
        for package in paper.preamble.packages:
            name = package.name.removeprefix("./")
            self.options[name] += f",{package.options}"
            known = packages.offer(name) is not None
            # A class's unknown packages serve its pages, as do styles named for a year's event.
            for_pages = package.source.file.endswith(".cls") or re.search(r"\d\d", name)
            usable = known or name in self._library_names or not (package.local or for_pages)
            if usable and name not in unneeded:
                self.packages.setdefault(name, package)


def is_page_style(package: str, source: str) -> bool:
    """Whether a package that the index lacks is a journal's style, which would undo Beamer."""
    return packages.offer(package) is None and bool(_SETS_PAGES.search(live_text(source)))


def _library_files(paper: Paper) -> Iterator[str]:
    for definition in paper.preamble.definitions:
        for name in library_names(definition):
            family = "pgfplots." if "pgfplots" in definition.command else ""
            yield from (f"tikzlibrary{family}{name}.code.tex", f"pgflibrary{name}.code.tex")


@lru_cache(maxsize=2)
def stock_of(paper: Paper) -> Stock:
    return Stock(paper)
