"""A project's files: unsaved buffers first, then the disk."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from texdeck.errors import TexdeckError
from texdeck.paper import Problem, Source
from texdeck.reader import limits
from texdeck.reader.lexer import Lexed, Lexer, Syntax

Buffers = Mapping[Path, str]

TEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".bbl", ".tikz", ".pgf", ".pdf_tex", ".pdf_t")


def read_text(path: str, encoding: str = "utf-8", megabytes: int = limits.MOST_MEGABYTES) -> str:
    try:
        if os.path.getsize(path) > megabytes << 20:
            raise TexdeckError(f"{path} is larger than the limit of {megabytes} MB; split it")
        with open(path, encoding=encoding, errors="replace") as file:
            return file.read().removeprefix("\ufeff")
    except OSError as error:
        raise TexdeckError(f"cannot read {path}: {error.strerror}; check its permissions") from None


def is_binary(text: str) -> bool:
    """UTF-16 counts too, as TeX cannot read it. A stray NUL does not."""
    return text.count("\0") > 8


def buffer_texts(buffers: Buffers | None) -> dict[str, str]:
    return {
        os.path.realpath(path): text.removeprefix("\ufeff")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        for path, text in (buffers or {}).items()
    }


class Files:
    """Names are relative to the root file's folder. It lasts from one read to the next."""

    def __init__(self, folder: Path, syntax: Syntax) -> None:
        self.folder = str(folder)
        self.syntax = syntax
        self.texts: dict[str, str] = {}  # Those of this read.
        self._buffers: dict[str, str] = {}
        self._real_paths: dict[str, str] = {}
        self._lexers: dict[str, Lexer] = {}
        self._found: dict[str, bool] = {}
        self._listings: dict[str, dict[str, str]] = {}
        self._size = 0

    def begin(self, buffers: Buffers | None) -> bool:
        """Starts a read. Says whether the files that were looked for are still there, or not."""
        self._buffers, self.texts, self._size = buffer_texts(buffers), {}, 0
        self._listings.clear()
        before, self._found = self._found, {}
        unchanged = all(self._exists(name) == found for name, found in before.items())
        if not unchanged:
            self._real_paths.clear()
        return unchanged

    def find(self, name: str, folders: Iterable[str], suffixes: Iterable[str]) -> str | None:
        """As in TeX Live, a name in another case will do where there is no exact one."""
        name = name.replace('"', "").replace("{", "").replace("}", "").strip()
        if not name or len(name) > 1000:
            return None
        paths = [self._relative(folder, name + suffix) for suffix in suffixes for folder in folders]
        found = next(filter(self._exists, chain(paths, map(self._in_own_case, paths))), None)
        return found and found.replace(os.sep, "/")

    def _relative(self, folder: str, name: str) -> str:
        path = os.path.normpath(os.path.join(folder, name))
        return (
            os.path.relpath(path, self.folder)
            if os.path.isabs(path) and os.path.isfile(path)
            else path
        )

    def _in_own_case(self, path: str) -> str:
        folder, name = os.path.split(path)
        if folder not in self._listings:
            full = os.path.join(self.folder, folder)
            is_open = os.path.isdir(full) and os.access(full, os.R_OK)
            self._listings[folder] = (
                {entry.lower(): entry for entry in os.listdir(full)} if is_open else {}
            )
        return os.path.join(folder, self._listings[folder].get(name.lower(), name))

    def is_outside(self, name: str) -> bool:
        return not self._real_path(name).startswith(os.path.join(self.folder, ""))

    def may_include(self, name: str) -> bool:
        """A paper from elsewhere must not put the user's other files on a slide."""
        return not self.is_outside(name) or self._real_path(name).endswith(TEX_SUFFIXES)

    def text(self, name: str, megabytes: int = limits.MOST_MEGABYTES) -> str:
        if name not in self.texts:
            path = self._real_path(name)
            text = self._buffers.get(path)
            self.texts[name] = (
                read_text(path, self.syntax.encoding, megabytes) if text is None else text
            )
        return self.texts[name]

    def lexed(self, name: str) -> Lexed:
        text = self.text(name)
        self._size += len(text)
        if self._size > limits.MOST_MEGABYTES << 20:
            raise TexdeckError(
                f"with {name}, the paper has more than the limit of {limits.MOST_MEGABYTES} MB of"
                " text; make slides for a part of it"
            )
        if name not in self._lexers:
            self._lexers[name] = Lexer(name, self.syntax)
        if is_binary(text):
            return Lexed((), [Problem(Source(name, 1), "this is not UTF-8 text; save it as such")])
        nodes, problems = self._lexers[name].read(text)
        if "\ufffd" in text:
            problems = [*problems, *self._encoding_problem(name, text)]
        return Lexed(nodes, problems)

    def _encoding_problem(self, name: str, text: str) -> list[Problem]:
        for number, line in enumerate(text.split("\n"), 1):
            if "\ufffd" in re.split(r"(?<!\\)%", line)[0]:
                message = (
                    f"this file is not in {self.syntax.encoding.upper()}, so some letters are lost;"
                    " save it as UTF-8, or name its encoding with inputenc"
                )
                return [Problem(Source(name, number), message)]
        return []

    def _real_path(self, name: str) -> str:
        if name not in self._real_paths:
            self._real_paths[name] = os.path.realpath(os.path.join(self.folder, name))
        return self._real_paths[name]

    def _exists(self, name: str) -> bool:
        if name not in self._found:
            path = os.path.normpath(os.path.join(self.folder, name))
            self._found[name] = path in self._buffers or os.path.isfile(path)
        return self._found[name]
