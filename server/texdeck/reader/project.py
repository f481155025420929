"""Finds the root file of the project that a file belongs to."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from texdeck.errors import SeveralRootsError, TexdeckError
from texdeck.reader.files import TEX_SUFFIXES, Buffers, buffer_texts, is_binary, read_text

_MAGIC_ROOT = re.compile(r"^[ \t]*%+ *! *TeX +root *[=:] *(.*\S)", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"%(?<!\\%).*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[([^]]*)\])?\s*\{\s*([^{}]*?)\s*\}")
_BODY = re.compile(r"\\begin\s*\{document\}")
_INCLUDE = re.compile(
    r"""\\(?: (?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\}
      | input|include|subfile|subfileinclude|includestandalone|InputIfFileExists|bibliography
      | addbibresource|usepackage|RequirePackage|documentclass )
    \s*(?:\[[^][]*\]\s*)?(?:\{([^{}]*)\}|(?<=\s)([^\s{}\\]+))""",
    re.VERBOSE,
)
_SLIDE_CLASSES = ("beamer", "ctexbeamer", "powerdot", "prosper", "ltx-talk")
_PART_CLASSES = ("standalone", "subfiles")
_LETTER_CLASSES = ("letter", "scrlttr2")
_ROOT_SUFFIXES = (".tex", ".ltx", ".latex")
_LEVELS_UP = 4


def find_root(path: Path, buffers: Buffers | None = None) -> Path:
    """The absolute path of the paper's root file. A talk is never one."""
    return Path(_Search(buffers).root_of(os.path.realpath(path), str(path)))


class _Search:
    def __init__(self, buffers: Buffers | None) -> None:
        self._buffers = buffer_texts(buffers)
        self._live = cache(self._read_live)
        self._reached = cache(self._reach)

    def root_of(self, path: str, shown: str) -> str:
        if os.path.isdir(path):
            if roots := self._roots_in(path):
                return _only(roots)
            raise TexdeckError(f"{shown} is a folder with no paper in it; name a .tex file")
        if not self._exists(path):
            raise TexdeckError(f"{shown} does not exist; check the path")
        path = self._follow_pointers(path)
        text = self._live(path)
        if is_binary(text):
            raise TexdeckError(f"{shown} is not LaTeX in UTF-8; name the paper's .tex file")
        kind = self._own_class(path)
        if kind and kind not in _SLIDE_CLASSES + _PART_CLASSES and _BODY.search(text):
            return path
        if roots := self._including(path) or self._neighbours(path, kind):
            return _only(roots)
        if self._class_of(path) in _SLIDE_CLASSES:
            raise TexdeckError(f"{shown} is a talk, and no paper is beside it; name the paper")
        if path.endswith(_ROOT_SUFFIXES) and re.search(r"\\[A-Za-z]", text):
            return path
        raise TexdeckError(f"{shown} is not a LaTeX paper; name the paper's .tex file")

    def _follow_pointers(self, path: str) -> str:
        """Magic comments and the `subfiles` class name the root."""
        seen = {path}
        while True:
            magic = _MAGIC_ROOT.search(self._text(path), 0, 4000)
            declared = _CLASS.search(self._live(path))
            name = declared[1] if declared and declared[2] == "subfiles" else magic and magic[1]
            target = self._locate((name or "").strip('" '), [os.path.dirname(path)])
            if not target or target in seen or not target.endswith(_ROOT_SUFFIXES):
                return path
            seen.add(path := target)

    def _including(self, path: str) -> list[str]:
        for folder in _folders_above(path):
            roots = [root for root in self._roots_in(folder) if path in self._reached(root)]
            if roots:
                return [path] if path in roots else roots
        return []

    def _neighbours(self, path: str, kind: str) -> list[str]:
        """For a talk, a file that a macro includes, or one that is not included yet."""
        file = Path(path)
        stem, parent, suffix = re.escape(file.stem), re.escape(file.parent.name), file.suffix
        is_source = suffix == ".bib" or "\\" in self._live(path)
        if suffix not in (*TEX_SUFFIXES, ".bib"):
            return []
        for level, folder in enumerate(_folders_above(path)):
            roots = self._roots_in(folder)
            if level or not is_source:
                named = re.compile(rf"[{{/]{stem}[.}}]|\{{{parent}/")
                roots = [root for root in roots if named.search(self._live(root))]
            if roots:
                return roots
        return []

    def _roots_in(self, folder: str) -> list[str]:
        try:
            paths = {os.path.join(folder, name) for name in os.listdir(folder)}
        except OSError:
            paths = set()
        paths.update(path for path in self._buffers if os.path.dirname(path) == folder)
        sources = sorted(p for p in paths if p.endswith(_ROOT_SUFFIXES) and self._exists(p))
        papers = [
            path
            for path in sources
            if self._class_of(path) not in ("", *_SLIDE_CLASSES, *_PART_CLASSES, *_LETTER_CLASSES)
            and any(_BODY.search(self._live(file)) for file in self._reached(path))
        ]
        inner = {file for paper in papers for file in self._reached(paper)[1:]}
        return [paper for paper in papers if paper not in inner] or papers

    def _own_class(self, path: str) -> str:
        found = _CLASS.search(self._live(path))
        return found[2] if found else ""

    def _class_of(self, path: str) -> str:
        return self._own_class(path) or next(
            filter(None, map(self._own_class, self._reached(path))), ""
        )

    def _reach(self, root: str) -> list[str]:
        """The root and the files that it names, however indirectly."""
        reached = {root: None}
        pending = [root]
        while pending:
            path = pending.pop(0)
            folders = [os.path.dirname(root), os.path.dirname(path)]
            for prefix, braced, bare in _INCLUDE.findall(self._live(path)):
                for name in {braced or bare, *braced.split(",")}:
                    found = self._locate(os.path.join(prefix, name.strip('" \n')), folders)
                    if found and found not in reached:
                        reached[found] = None
                        pending += [found] if found.endswith((*_ROOT_SUFFIXES, ".sty")) else []
        return list(reached)

    def _locate(self, name: str, folders: list[str]) -> str | None:
        for folder in folders if name and "\0" not in name else ():
            for suffix in (".tex", "", ".bib", ".sty", ".cls"):
                path = os.path.normpath(os.path.join(folder, name + suffix))
                if self._exists(path):
                    return os.path.realpath(path)
        return None

    def _exists(self, path: str) -> bool:
        return path in self._buffers or os.path.isfile(path)

    def _text(self, path: str) -> str:
        return self._buffers[path] if path in self._buffers else read_text(path)

    def _read_live(self, path: str) -> str:
        try:
            return _COMMENT.sub("", self._text(path))
        except TexdeckError:
            return ""  # A neighbour that cannot be read is no root.


def _folders_above(path: str) -> Iterator[str]:
    for _ in range(_LEVELS_UP):
        path = os.path.dirname(path)
        yield path
        if os.path.exists(os.path.join(path, ".git")):
            return


def _only(roots: list[str]) -> str:
    if len(roots) == 1:
        return roots[0]
    listed = ", ".join(map(os.path.basename, roots))
    raise SeveralRootsError(
        f"several papers could be meant ({listed}); name one of them, or add a"
        " '% !TeX root = FILE' line",
        [Path(root) for root in roots],
    )
