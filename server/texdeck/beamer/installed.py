"""Looks into the user's TeX installation for names that no table of ours knows."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from texdeck.beamer import packages
from texdeck.beamer.scan import group_end, has_internals, live_text

_SECONDS = 10
_DEPTH = 3  # A package, the file with its code, and the parts of that.
_FILE_NAME = re.compile(r"\w[\w.+-]*")
_LOADED = re.compile(
    r"\\(?:LoadClass\w*|input|file_(?:input|get):\w+)\s*(?:\[[^][]*\]\s*)?[{ ]([\w.-]+)"
)
_REQUIRED = re.compile(r"\\(?:RequirePackage\w*|usepackage)\s*(?:\[[^][]*\]\s*)?\{([^{}\\%]*)\}")
# Marks of a definition that stands inside another, or that takes room which no fit allows for.
_OUT_OF_PLACE = re.compile(r"##|\\(?:par|vspace|vskip|\w{3,}skip|caption|newline|item|noindent)\b")
_DEFINER = (
    r"\\(?:g?def|(?:new|provide)command\*?|DeclareRobustCommand\*?|DeclareMathOperator\*?)"
    r"\s*\{?\s*\\%s(?![A-Za-z@])\s*\}?\s*(?:\[[^][]*\]\s*|#\d\s*)*(?=\{)"
)


@lru_cache(maxsize=32)
def find_files(names: tuple[str, ...]) -> dict[str, Path]:
    """Those of the files that are installed: none without TeX."""
    program = shutil.which("kpsewhich")
    plain = [name for name in names if _FILE_NAME.fullmatch(name)]
    if program is None or not plain:
        return {}
    try:
        # It searches the working folder too, so it runs in its own.
        result = subprocess.run(
            [program, *plain], cwd=Path(program).parent, capture_output=True, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    paths = map(Path, result.stdout.decode(errors="replace").splitlines())
    return {path.name: path for path in paths if path.is_absolute()}


@lru_cache(maxsize=4)
def read_sources(names: tuple[str, ...], project: Path) -> dict[str, str]:
    """The text of each file that is found, with that of the files that it reads."""
    texts: dict[str, str] = {}
    owners = {name: name for name in names}
    wanted = tuple(owners)
    for _ in range(_DEPTH):
        own = (project / file for file in wanted if _FILE_NAME.fullmatch(file))
        paths = find_files(wanted) | {path.name: path for path in own if path.is_file()}
        read = {file: paths[file].read_text("latin-1") for file in wanted if file in paths}
        known = len(owners)
        for file, text in read.items():
            texts[owners[file]] = texts.get(owners[file], "") + text
            for inner in _loaded(text):
                owners.setdefault(inner, owners[file])
        wanted = tuple(owners)[known:]
    return texts


def required(source: str) -> list[str]:
    """The packages that a class or a package may load."""
    return [name for listed in _REQUIRED.findall(source) for name in re.findall(r"[\w-]+", listed)]


def mentions(source: str, name: str) -> bool:
    # algorithm2e makes \lWhile and \uIf out of \While and \If.
    stems = {name, re.sub(r"^[lue]+(?=[A-Z])", "", name)}
    return any(re.search(rf"{stem}(?<=[\\{{]{stem})(?![A-Za-z@_])", source) for stem in stems)


def find_definition(source: str, name: str) -> str | None:
    """The first definition of a command that can stand outside its file."""
    source = live_text(source)
    for found in re.finditer(_DEFINER % name, source):
        latex = source[found.start() : group_end(source, found.end())]
        if not has_internals(latex) and not _OUT_OF_PLACE.search(latex):
            return "\n".join(line.strip() for line in latex.split("\n") if line.strip())
    return None


def _loaded(text: str) -> Iterator[str]:
    for name in _LOADED.findall(text):
        yield from [name] if "." in name else [f"{name}.cls", f"{name}.tex"]
    yield from (f"{name}.sty" for name in required(text) if not packages.is_known(name))
