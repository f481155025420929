"""Follows a paper into its other files: includes, local packages and its class."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from texdeck.paper import Package, Source
from texdeck.reader import limits
from texdeck.reader.conditionals import Expand
from texdeck.reader.files import Files
from texdeck.reader.nodes import (
    COMMAND,
    END_OF_FILE,
    ERROR,
    GROUP,
    PAR,
    TEXT,
    VERBATIM,
    Cursor,
    Node,
    Nodes,
    names,
    spelling,
)
from texdeck.reader.state import Declarations, State
from texdeck.reader.vocabulary import pairs, table

_INCLUDES = table("input include subfile subfileinclude includestandalone InputIfFileExists")
_IMPORTS = table("import subimport inputfrom subinputfrom includefrom subincludefrom")
_CLASSES = table("documentclass documentstyle LoadClass LoadClassWithOptions")
_PACKAGES = table("usepackage RequirePackage RequirePackageWithOptions")
_BIBLIOGRAPHIES = table("bibliography addbibresource addglobalbib")
_LISTINGS = pairs("""
    lstinputlisting=lstlisting inputminted=minted verbatiminput=verbatim VerbatimInput=Verbatim
""")
COMMANDS = frozenset(_LISTINGS) | _INCLUDES | _IMPORTS | _CLASSES | _PACKAGES | _BIBLIOGRAPHIES
COMMANDS |= table("endinput IfFileExists loadglsentries @input @@input")

_ENCODINGS = pairs("""
    latin1=latin-1 latin2=iso8859-2 latin5=iso8859-9 latin9=iso8859-15 ansinew=cp1252 cp1252=cp1252
    cp1250=cp1250 cp1251=cp1251 applemac=mac-roman koi8-r=koi8-r cp850=cp850
""")
# Files of TeX's own that papers read.
_INSTALLED = table("""
    glyphtounicode xy xypic epsf psfig amssym amssym.def pictex insbox random pdfcolor binhex
""")
_LINE_BOUND = re.compile(r"(first|last)line ?= ?(\d{1,9}),? ?")
_BARE_NAME = re.compile(r"\s*\S+")
_PICTURE = re.compile(r"\\begin\{(?:tikz|pgf|ps)?picture\}|\\begin\{circuitikz\}")
_NEEDS_READING = re.compile(
    r"\\(?:begin\{(?:figure|table|document|sub)|(?:sub)*section|caption|input|addcontentsline"
    r"|[a-z]*(?:ref|label)\{|includegraphics|cite|gls|ac[rslf]?\{)"
)
_PROSE = re.compile(r"^[ \t]*[A-Za-z]+ [a-z]+ ", re.MULTILINE)


class Library(NamedTuple):
    """What a style or class file declares, and the texts that this depends on."""

    declared: Declarations
    texts: dict[str, str]


Libraries = dict[tuple[str, tuple[str, ...]], Library]
ReadLibrary = Callable[[str, tuple[str, ...], tuple[str, ...]], Declarations]


class Loader:
    def __init__(
        self, files: Files, state: State, libraries: Libraries, read_library: ReadLibrary
    ) -> None:
        self.open_files: list[tuple[str, str]] = []  # Each with the folder that \import gave it.
        self.outer_libraries: tuple[str, ...] = ()
        self._files = files
        self._state = state
        self._libraries = libraries
        self._read_library = read_library
        self._loaded: set[str] = set()

    @property
    def folder(self) -> str:
        return self.open_files[-1][1] if self.open_files else ""

    def open(self, name: str, cursor: Cursor, folder: str = "") -> None:
        nodes, problems = self._files.lexed(name)
        self._state.problems += problems
        self.open_files.append((name, folder))
        cursor.pending.append(Node(END_OF_FILE, "", Source(name, 1)))
        # The end of the last line is no blank line.
        cursor.push(nodes[:-1] if nodes and nodes[-1].kind is PAR else nodes)

    def follow(self, command: Node, cursor: Cursor, expand: Expand) -> Nodes:
        """Gives what is left of the command in the text."""
        name = command.text
        if name == "endinput":
            end_file(cursor)
        elif name in _CLASSES or name in _PACKAGES:
            options, listed, _ = cursor.arguments("omo")
            for each in names(expand(listed)):
                self._load(command, each, ",".join(names(expand(options))))
        elif name in _BIBLIOGRAPHIES:
            for each in names(expand(cursor.arguments("om")[1])):
                self._state.declared.bibliographies.append((each, command.source))
            return (Node(COMMAND, "printbibliography", command.source),)
        elif name in _LISTINGS:
            return (self._listing(command, cursor, expand),)
        elif name == "IfFileExists":
            file, yes, no = cursor.arguments("mmm")
            path = spelling(expand(file))
            cursor.push(yes if path.endswith(".sty") or self._find(path, self.folder) else no)
        else:
            return self._include(command, cursor, expand)
        return ()

    def _include(self, command: Node, cursor: Cursor, expand: Expand) -> Nodes:
        name, source, folder = command.text, command.source, self.folder
        cursor.arguments("so")
        if name in _IMPORTS:
            given = spelling(expand(cursor.argument()))
            folder = posixpath.join(folder if name.startswith("sub") else "", given)
        bare = "" if cursor.sees(GROUP) else cursor.match(_BARE_NAME).strip()
        path = bare or spelling(expand(cursor.argument()))
        file = self._find(path, folder)
        if name == "InputIfFileExists":
            cursor.push(cursor.arguments("mm")[file is None])
            if file is None:
                return ()
        if file is None and path.removesuffix(".tex") in _INSTALLED:
            return ()
        if refusal := self._refusal(path, file):
            self._state.warn(source, refusal)
            return (Node(ERROR, "", source),)
        assert file is not None
        if self._state.in_body and _is_picture(file, self._files.text(file)):
            argument = Node(GROUP, "", source, (Node(TEXT, file, source),))
            return (Node(COMMAND, "input", source), argument)
        if name.startswith("subfile"):
            folder = posixpath.dirname(file)
        breaks = [Node(PAR, "\n", source)] if "include" in name else []
        cursor.push(breaks)
        self.open(file, cursor, folder)
        return breaks

    def _listing(self, command: Node, cursor: Cursor, expand: Expand) -> Node:
        """The file's text, as if it stood in the paper."""
        environment, options = _LISTINGS[command.text], cursor.optional()
        head = f"[{spelling(options)}]" if options else ""
        head += f"{{{cursor.name()}}}" if environment == "minted" else ""
        path = spelling(expand(cursor.argument()))
        file = self._find(path, self.folder)
        if file is None or not self._files.may_include(file):
            self._state.warn(command.source, self._refusal(path, file))
            return Node(ERROR, "", command.source)
        lines = self._files.text(file).rstrip().expandtabs(4).split("\n")
        bounds = {name: int(number) for name, number in _LINE_BOUND.findall(head)}
        code = "\n".join(lines[bounds.get("first", 1) - 1 : bounds.get("last")])
        end = f"\\end{{{environment}}}"
        latex = (
            f"\\begin{{{environment}}}{_LINE_BOUND.sub('', head)}\n{code.partition(end)[0]}\n{end}"
        )
        return Node(VERBATIM, environment, command.source, (), latex)

    def _refusal(self, path: str, file: str | None) -> str:
        if file is None:
            return f"cannot find the file {path}"
        if not self._files.may_include(file):
            return f"{path} is outside the project and is not a TeX source, so it is not read"
        if any(file == name for name, _ in self.open_files):
            return f"{path} includes itself, so it is not read again"
        if len(self.open_files) >= limits.DEEPEST:
            return f"files include each other more than {limits.DEEPEST} deep; {path} is not read"
        return ""

    def _find(self, path: str, folder: str) -> str | None:
        macro = self._state.declared.macros.get("input@path")
        listed = [spelling(node.children) for node in macro.body] if macro else []
        suffixes = ("",) if path.endswith(".tex") else (".tex", "")
        return self._files.find(path, dict.fromkeys((folder, "", *listed)), suffixes)

    def _load(self, command: Node, name: str, options: str) -> None:
        state, declared = self._state, self._state.declared
        is_class = command.text in _CLASSES
        if command.text.startswith("document"):
            if state.document_class:
                return  # That of a subfile, or of a standalone picture.
            state.document_class, state.class_options, state.in_body = name, options, False
        state.changed((name, options))
        listed = tuple(options.split(","))
        file = self._files.find(name, ("",), (".cls" if is_class else ".sty",))
        if not is_class:
            declared.packages.append(Package(name, options, command.source, file is not None))
        if name == "inputenc" and listed[-1] in _ENCODINGS:
            declared.syntax.append(("encoding", _ENCODINGS[listed[-1]]))
        if file and file not in self._loaded and file not in self.outer_libraries:
            self._loaded.add(file)
            library = self._library(file, listed)
            declared.absorb(library.declared)
            state.changed(tuple(library.texts.values()))

    def _library(self, file: str, options: tuple[str, ...]) -> Library:
        files = self._files
        known = self._libraries.get((file, options))
        if known is None or any(files.text(name) != text for name, text in known.texts.items()):
            before = set(files.texts) - {file}
            declared = self._read_library(file, options, (*self.outer_libraries, file))
            texts = {name: text for name, text in files.texts.items() if name not in before}
            known = self._libraries[file, options] = Library(declared, texts)
        return known


def end_file(cursor: Cursor) -> None:
    pending = cursor.pending
    while pending and pending[-1].kind is not END_OF_FILE:
        pending.pop()


def _is_picture(file: str, text: str) -> bool:
    """Such a file is left for TeX to read. Exported plots are far longer than any paper."""
    if file.endswith((".pgf", ".pdf_tex", ".pdf_t")) or "GNUPLOT" in text[:100]:
        return True
    start = _PICTURE.search(text, 0, 20_000)
    if start is None or _PROSE.search(text, 0, start.start()):
        return False
    if len(text) > 100_000:
        return "\\caption" not in text and "\\documentclass" not in text
    ending = text[text.rfind("\\end{") :]
    return not _NEEDS_READING.search(re.sub("%.*", "", text)) and not _PROSE.search(ending)
