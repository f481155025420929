"""Writes nodes back as LaTeX that stands by itself: no labels, notes or unresolved paths."""

import posixpath
import re
from collections.abc import Mapping

from texdeck.paper import Source
from texdeck.reader.definitions import NUMBER_FORMAT
from texdeck.reader.nodes import (
    COMMAND,
    ENVIRONMENT,
    ERROR,
    GROUP,
    MATH,
    PAR,
    STATEMENT,
    TEXT,
    VERBATIM,
    Cursor,
    Node,
    Nodes,
    indented,
    join,
    key_values,
    names,
    spelling,
    written,
)
from texdeck.reader.pointers import Context, citation_arguments, citation_word, reference_word
from texdeck.reader.vocabulary import (
    CITATIONS,
    FORMULAS,
    IMAGE_COMMANDS,
    NOTES,
    REFERENCES,
    TABULARS,
    rows,
    table,
)

UNWRAPPED = "unwrapped part"  # An environment of our own: it holds what \subfloat held.

_DROPPED = (
    NOTES
    | rows(
        som="caption subcaption captionsetup",
        smom="captionof",
        omm="bicaption",
        om="footnote footnotetext tablefootnote index Description glsadd tablecaption figcaption",
        o="footnotemark",
        m="""
        label tbl topcaption tablecomments tablerefs tablefoot tablenum tablewidth tabletypesize
        stepcounter
        """,
        mm="tablenotetext setcounter addtocounter",
        mmm="addcontentsline",
        none="""
        qedhere phantomsection ContinuedFloat phantomcaption FloatBarrier sidecaption cprotect
        """,
    )
    | {NUMBER_FORMAT: ""}
)
_DROPPED_OUTERMOST = rows(sm="vspace", none="centering noindent smallskip medskip bigskip")
_DROPPED_ENVIRONMENTS = table("tablenotes")
_TEXT_IN_MATH = table(
    "text mbox hbox textrm textit textbf textsf texttt textsc textnormal intertext"
)
_IMAGE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".PDF", ".PNG", ".JPG", ".JPEG", ".mps")
_POSTSCRIPT = (".eps", ".ps", ".EPS")
_DATA_FILE = re.compile(r"[\w./ +-]+\.[A-Za-z]\w{1,4}$")
_COMMENT = re.compile(r"%.*")
_LOADS_IMAGE = re.compile(r"\\(?:includegraphics|pgfimage)[^{}]{0,200}\{([^{}]*)\}")
_LOADS_DATA = re.compile(r"table *(?:\[[^][]*\])? *\{([^{}\n]*)\}")
_BLANK_LINE = "\f"  # These two survive the tidying of lines.
_FIXED_LINE = "\r"


class Markup:
    """Collects what the written source loads and cites, and whether it is whole."""

    def __init__(self, context: Context, parts: Mapping[Source, str] | None = None) -> None:
        self.files: dict[str, None] = {}
        self.cites: dict[str, None] = {}
        self.broken = False
        self._context = context
        self._parts = parts or {}
        self._tables = 0
        self._statements: list[Node] = []

    def block(self, nodes: Nodes) -> str:
        latex = self._write(nodes, math=False, outermost=True)
        for statement in reversed(self._statements):
            name = statement.tail
            is_macro = name.startswith("\\") and "renew" not in statement.text
            if is_macro and latex.count(name) == 1 and "\\input" not in latex:
                latex = latex.replace(statement.text, "")
        lines = (line.rstrip(" ") for line in latex.split("\n") if line.strip(" "))
        latex = re.sub(rf"\s*{_BLANK_LINE}\s*\n( *)", r"\n\n\1", "\n".join(lines).strip())
        return latex.replace(_FIXED_LINE, "\n")

    def inline(self, nodes: Nodes, math: bool) -> str:
        latex = " ".join(self._write(nodes, math).split())
        return f"{latex} " if (len(latex) - len(latex.rstrip("\\"))) % 2 else latex

    def _write(self, nodes: Nodes, math: bool, outermost: bool = False) -> str:
        if len(nodes) == 1 and nodes[0].kind is TEXT:
            return nodes[0].text
        pieces = [""]
        cursor = Cursor(nodes)
        for node in cursor:
            kind = node.kind
            if kind is TEXT:
                if node.text.rstrip().endswith(("table", "file")):
                    self._check_data(cursor)
                pieces.append(node.text)
            elif kind is COMMAND:
                if outermost and node.text in _DROPPED_OUTERMOST:
                    cursor.arguments(_DROPPED_OUTERMOST[node.text])
                else:
                    pieces.append(self._command(node, cursor, math, pieces[-1]))
            elif kind is GROUP and not node.text:
                pieces.append(f"{{{indented(self._write(node.children, math))}}}")
            elif kind is MATH:
                pieces.append(f"{node.text}{indented(self._write(node.children, True))}{node.tail}")
            elif kind is ENVIRONMENT:
                pieces.append(self._environment(node, math))
            elif kind is PAR:
                pieces.append("\n" if math else f"\n{_BLANK_LINE}\n")
            elif kind is VERBATIM:
                pieces.append(node.tail.replace("\n", _FIXED_LINE) + "\n")
            else:
                self.broken |= kind is ERROR
                self._statements += [node] if kind is STATEMENT else []
                pieces.append(written((node,)))
        return join(pieces)

    def _environment(self, node: Node, math: bool) -> str:
        name = node.text
        if name in _DROPPED_ENVIRONMENTS:
            return ""
        if node.source in self._parts:
            content = self._parts[node.source].replace("\n", _FIXED_LINE)
            if name == UNWRAPPED:
                return f"{{{content}}}"
            width = spelling(Cursor(node.children).arguments("ooom")[3])
            return f"\\begin{{minipage}}{{{width}}}\n{content}\n\\end{{minipage}}"
        math = name.rstrip("*") in FORMULAS or (math and not name.startswith("tabular"))
        is_table = name.rstrip("*") in TABULARS
        self._tables += is_table
        content = indented(self._write(node.children, math))
        self._tables -= is_table
        return f"\\begin{{{name}}}{content}\\end{{{name}}}"

    def _command(self, node: Node, cursor: Cursor, math: bool, before: str) -> str:
        name = node.text
        if name in _DROPPED and not (math and name in ("st", "index", "comment")):
            cursor.arguments(_DROPPED[name])
            if name == "caption" and self._tables:  # In a longtable, it fills a row.
                for rest in ("label", "\\"):
                    if (following := cursor.peek()) and following[:2] == (COMMAND, rest):
                        cursor.arguments("mm" if rest == "label" else "mo")
            return ""
        if name in _TEXT_IN_MATH and math and cursor.sees(GROUP):
            return f"\\{name}{{{self._write(cursor.argument(), False)}}}"
        if name == "ensuremath":
            inner = self._write(cursor.argument(), True)
            is_script = before.rstrip().endswith(("^", "_")) or cursor.peek() is None
            if not math:
                return f"\\ensuremath{{{inner}}}"
            return f"{{{inner}}}" if is_script and before.strip() else inner
        if name == "TextOrMath":
            as_text, as_math = cursor.arguments("mm")
            if self._tables and not math:  # Only TeX knows which columns are maths.
                one, other = self._write(as_math, True), self._write(as_text, False)
                return f"\\ifmmode {one}\\else {other}\\fi{{}}"
            return self._write(as_math if math else as_text, math)
        if name == "gridline":
            return self._write(cursor.argument(), math) + "\\\\"
        if name == "xspace" and math:
            return " "
        if name in CITATIONS or name in REFERENCES:
            latex = self._pointer(node, cursor)
            return f"\\text{{{latex}}}" if math else latex
        if name in IMAGE_COMMANDS or (name == "fig" and _is_panel(cursor)):
            return self._image(node, cursor)
        if name == "input":
            return self._picture_file(node, cursor)
        return f"\\{name}{node.tail}"

    def _pointer(self, node: Node, cursor: Cursor) -> str:
        if node.text in REFERENCES:
            keys = reference_keys(node.text, cursor)
            return reference_word(node.text, keys, node.source, self._context).latex
        keys = names(citation_arguments(node, cursor)[2])
        self.cites.update(dict.fromkeys(keys))
        return citation_word(node.text, ("", ""), keys, node.source, self._context).latex

    def _image(self, node: Node, cursor: Cursor) -> str:
        given, path = cursor.arguments("som")
        options = self.inline(given, math=False)
        paths = [spelling(path)]
        if node.text in ("epsfig", "psfig"):
            settings = {key: spelling(value) for key, value in key_values(path).items()}
            paths = [settings.pop("file", "") or settings.pop("figure", "")]
            options = ",".join(f"{key}={value}" for key, value in settings.items() if value)
        elif node.text == "plottwo":
            paths, options = [*paths, cursor.name()], "width=0.48\\linewidth"
        elif node.text == "fig":
            options = f"width={spelling(cursor.arguments('mm')[0])}"
        elif node.text not in ("includegraphics", "includesvg"):
            options = "width=\\linewidth"
        files = [self._find_image(each, node.source) for each in paths]
        return " ".join(
            f"\\includegraphics{options and f'[{options}]'}{{{file}}}" for file in files
        )

    def _find_image(self, path: str, source: Source) -> str:
        if "#" in path or "\\" in path:
            return path  # A picture's own loop or macro builds it.
        files = self._context.files
        folders = self._folders(source)
        stem, suffix = posixpath.splitext(path)
        if suffix in (*_POSTSCRIPT, ".svg"):
            found = files.find(stem, folders, ("-eps-converted-to.pdf", ".pdf", ".png"))
            found = found or (files.find(path, folders, ("",)) if suffix != ".svg" else None)
        else:
            exact = ("",) if suffix in _IMAGE_SUFFIXES else ()
            endings = (*exact, *_IMAGE_SUFFIXES, "-eps-converted-to.pdf", *_POSTSCRIPT)
            found = files.find(path, folders, endings)
        if found is None and not path.startswith("example-image"):
            self._missing(source, f"cannot find the image {path}")
        self.files.update({found: None} if found else {})
        return found or path

    def _picture_file(self, node: Node, cursor: Cursor) -> str:
        path, files = cursor.name(), self._context.files
        file = files.find(path, self._folders(node.source), (".tex", ""))
        if file is None or not files.may_include(file):
            if "\\" not in path:
                self._missing(node.source, f"cannot find the file {path}")
            return f"\\input{{{path}}}"
        self.files[file] = None
        folder, text, is_beside = posixpath.dirname(file), _COMMENT.sub("", files.text(file)), False
        for name in dict.fromkeys(_LOADS_IMAGE.findall(text)):
            found = self._find_image(name, Source(file, 1))
            is_beside |= posixpath.dirname(found) == folder != posixpath.dirname(name)
        for name in dict.fromkeys(_LOADS_DATA.findall(text)):
            self._find_data(name, node.source)
        latex = f"\\input{{{file}}}"
        return f"{{\\graphicspath{{{{{folder}/}}}}{latex}}}" if is_beside else latex

    def _check_data(self, cursor: Cursor) -> None:
        """After "\\addplot table"."""
        ahead = Cursor(cursor.pending[:-60:-1])
        _, path = ahead.arguments("og")
        if len(path) == 1:
            self._find_data(spelling(path), path[0].source)

    def _find_data(self, path: str, source: Source) -> None:
        if not _DATA_FILE.match(path):
            return
        if found := self._context.files.find(path, ("",), ("",)):
            self.files[found] = None
        else:
            self._missing(source, f"cannot find the data file {path}")

    def _folders(self, source: Source) -> tuple[str, ...]:
        here = posixpath.dirname(source.file)  # As after \import, or in a subfile.
        listed = ("", *self._context.image_folders)
        return (*listed, *(posixpath.join(here, folder) for folder in listed if here))

    def _missing(self, source: Source, message: str) -> None:
        self.broken = True
        self._context.warn(source, message)


def reference_keys(command: str, cursor: Cursor) -> list[str]:
    arguments = cursor.arguments("smm" if command.endswith("range") else "sm")
    if command.lower().startswith(("cref", "labelcref")):
        return [name for argument in arguments for name in names(argument)]
    return [spelling(arguments[0])]


def _is_panel(cursor: Cursor) -> bool:
    """AASTeX's \\fig{file}{width}{letter}."""
    return all(Cursor(cursor.pending[:-8:-1]).arguments("gg"))
