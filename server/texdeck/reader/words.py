"""Turns running text into words, each with its plain text, its LaTeX and its place."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from texdeck.language.characters import escape
from texdeck.language.sentences import OBJECT, find_words, is_glued
from texdeck.paper import Phrase, Source, Word, WordKind, plain_text
from texdeck.reader import symbols, vocabulary
from texdeck.reader.markup import Markup, reference_keys
from texdeck.reader.maths import math_text
from texdeck.reader.nodes import (
    CODE,
    COMMAND,
    DISPLAY,
    ENVIRONMENT,
    GROUP,
    MATH,
    PAR,
    SPACE,
    TEXT,
    Cursor,
    Node,
    Nodes,
    is_in_place,
    names,
    spelling,
    trimmed,
)
from texdeck.reader.pieces import Piece, Styles, extent, slice_of, word_of
from texdeck.reader.pointers import (
    Context,
    citation_arguments,
    citation_word,
    reference_word,
    settle,
)

_RUN = re.compile(r"[^\s~]+")
_LIGATURES = {
    "---": "—",
    "--": "–",
    "``": "“",
    "''": "”",
    "`": "‘",
    "...": "…",
    "<<": "«",
    ">>": "»",
}
_LIGATURES |= {",,": "„", "\u00ad": "", "\u200b": "", "\ufeff": "", OBJECT: ""}
_GERMAN = dict(zip("aouAOUs`'=-|\"", [*"äöüÄÖÜß„“-", "", "", ""], strict=True))
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)) + '|"')
_GERMAN_LIGATURE = re.compile(f'"[{re.escape("".join(_GERMAN))}]|{_LIGATURE.pattern}')
_LENGTH = re.compile(
    r"\s*=?\s*[-+]?[\d.]*\s*(?:(?:true)?(?:pt|em|ex|cm|mm|in|bp|pc|sp|mu))?"
    r"(?:\s*(?:plus|minus)\s*-?[\d.]+\s*(?:fil+|[a-z]{2}))*"
)
_STAR = re.compile(r"\*")
_ENDS_SENTENCE = re.compile(r"[.!?:]$")
_RAISED = {
    "textsuperscript": "textsuperscript",
    "up": "textsuperscript",
    "textsubscript": "textsubscript",
}
_QUOTES = ("enquote", "textquote", "say", "blockquote")
_ADDRESSES = vocabulary.table("url nolinkurl path email doi")
_DROP_CAPS = ("IEEEPARstart", "PARstart", "lettrine")
_CASES = {
    **dict.fromkeys(("MakeUppercase", "MakeTextUppercase", "uppercase"), str.upper),
    **dict.fromkeys(("MakeLowercase", "MakeTextLowercase"), str.lower),
}


def read_words(nodes: Nodes, context: Context) -> Phrase:
    builder = _Builder(context)
    builder.add(nodes, ())
    return builder.finish()


def read_text(nodes: Nodes, context: Context) -> str:
    return plain_text(read_words(nodes, context))


class _Builder:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._words: list[Word] = []
        self._run: list[Piece] = []
        self._glued = False
        self._has_pointers = False
        self._plain_cites: set[int] = set()
        self._ligature = _GERMAN_LIGATURE if "german" in context.language else _LIGATURE

    def finish(self) -> Phrase:
        self._flush()
        if self._has_pointers:
            return tuple(settle(self._words, self._plain_cites, self._context))
        return tuple(self._words)

    def add(self, nodes: Nodes, styles: Styles) -> None:
        cursor = Cursor(nodes)
        for node in cursor:
            kind = node.kind
            if kind is TEXT:
                self._text(node, styles)
            elif kind is SPACE or kind is PAR:
                self._space()
            elif kind is COMMAND:
                if node.text in vocabulary.STYLE_SWITCHES:
                    styles = _styled(styles, vocabulary.STYLE_SWITCHES[node.text])
                else:
                    self._command(node, cursor, styles)
            elif kind is GROUP and not node.text:
                self.add(node.children[_opens_with_switch(node) :], styles)
            elif kind is MATH and node.text in ("$", "\\("):
                self._math(node, styles)
            elif kind is CODE:
                self._code(node.text, node.source, styles)
            elif kind is DISPLAY or kind is MATH:
                self._display(node)
            elif kind is ENVIRONMENT:
                self._environment(node, styles)

    def _space(self) -> None:
        if self._run:
            self._flush()
        self._glued = False

    def _text(self, node: Node, styles: Styles) -> None:
        text, source, words = node.text, node.source, self._words
        file, line, column, _, _ = source
        in_place, length, end = is_in_place(node), len(text), 0
        for match in _RUN.finditer(text):
            start, end = match.span()
            run = match[0]
            if start:
                self._space()
            if in_place:
                source = Source(file, line, column + start, line, column + end)
            if run.isalpha() and end < length and not self._run and run.isascii():
                words.append(Word(run, run, source, WordKind.TEXT, self._glued, styles))
            elif self._ligature.search(run):
                self._ligatures(Piece(run, source, styles))
            else:
                self._run.append(Piece(run, source, styles))
        if end < length:
            self._space()

    def _ligatures(self, piece: Piece) -> None:
        position = 0
        for match in self._ligature.finditer(piece.text):
            start, end = match.span()
            if start > position:
                self._run.append(slice_of(piece, position, start))
            if match[0] == '"':
                mark = (
                    "”"
                    if (self._run and self._run[-1].text[-1:] not in ("(", "[")) or self._glued
                    else "“"
                )
            else:
                mark = _GERMAN[match[0][1]] if match[0][0] == '"' else _LIGATURES[match[0]]
            self._run += [slice_of(piece, start, end)._replace(text=mark)] if mark else []
            position = end
        if position < len(piece.text):
            self._run.append(slice_of(piece, position, len(piece.text)))

    def _flush(self) -> None:
        run, self._run = self._run, []
        if not run:
            return
        first = run[0]
        if len(run) == 1 and first.latex is None and first.text.isalpha() and first.text.isascii():
            self._append(Word(first.text, first.text, first.source, styles=first.styles))
            return
        texts = [piece.text if piece.latex is None else OBJECT for piece in run]
        starts = [0, *accumulate(map(len, texts))]
        for start, end, kind in find_words("".join(texts)):
            indices = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
            pieces = [slice_of(run[i], max(start - starts[i], 0), end - starts[i]) for i in indices]
            word = word_of(pieces, kind)
            if word.latex:
                self._append(word)

    def _append(self, word: Word) -> None:
        words = self._words
        if words and (self._glued or is_glued(words[-1].text, word.text)):
            word = Word(*word[:4], True, *word[5:])
        words.append(word)
        self._glued = True

    def _symbol(self, text: str, source: Source, styles: Styles) -> None:
        for index, run in enumerate(text.split(" ")):
            if index:
                self._space()
            self._run += [Piece(run, source, styles)] if run else []

    def _command(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        name, source = node.text, node.source
        if name in vocabulary.STYLES:
            self.add(cursor.argument(), _styled(styles, vocabulary.STYLES[name]))
        elif name in vocabulary.CITATIONS or name in vocabulary.REFERENCES:
            self._pointer(node, cursor, styles)
        elif name in symbols.TEXT_SYMBOLS:
            self._symbol(symbols.TEXT_SYMBOLS[name], source, styles)
        elif name in symbols.ACCENTS:
            self._accent(node, cursor, styles)
        elif name == "," and self._is_within_number(cursor):
            self._run.append(Piece("", source, styles, "\\,"))
        elif name in _SEPARATORS:
            cursor.arguments(_SEPARATORS[name])
            self._space()
        elif name in _SKIPPED:
            cursor.arguments(_SKIPPED[name])
        elif name == "xspace":
            following = cursor.pending[-1] if cursor.pending else None
            if following and (following.kind is not TEXT or following.text[0] not in ",.'/?;:!-)"):
                self._space()
        elif name in ("ensuremath", "TextOrMath"):
            argument = cursor.arguments("m" if name == "ensuremath" else "mm")[0]
            wrapped = (Node(MATH, "$", source, tuple(argument), "$"),)
            self.add(wrapped if name == "ensuremath" else argument, styles)
        elif name in vocabulary.TAKES_LENGTH:
            has_unit = cursor.match(_LENGTH).strip()[-1:].isalpha()
            if not has_unit and name != "fontdimen" and cursor.sees(COMMAND):
                cursor.token()
            if name in ("hskip", "vskip"):
                self._space()
        else:
            self._rare_command(node, cursor, styles)

    def _is_within_number(self, cursor: Cursor) -> bool:
        """As in 10\\,000 and 95\\,\\%."""
        if not self._run or not cursor.pending or not self._run[-1].text[-1:].isdigit():
            return False
        return bool(re.match(r"%|\d{3}(?!\d)", cursor.pending[-1].text))

    def _rare_command(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        name, source = node.text, node.source
        if name in _ADDRESSES:
            self._code(re.sub(r"\\(\W)", r"\1", cursor.name()), source, styles)
        elif name in _QUOTES:
            opening, closing = ("« ", " »") if self._context.language == "french" else ("“", "”")
            self._symbol(opening, source, styles)
            self.add(cursor.arguments("soom")[2], styles)
            self._symbol(closing, source, styles)
        elif name in _RAISED:
            inner = read_words(cursor.argument(), self._context)
            if text := "".join(word.text for word in inner):
                latex = f"\\{_RAISED[name]}{{{''.join(word.latex for word in inner)}}}"
                self._run.append(Piece(text, source, styles, latex))
        elif name == "ding":
            number = cursor.name()
            text = symbols.DINGBATS.get(number, "•")
            self._run.append(Piece(text, source, styles, f"\\ding{{{number}}}"))
        elif name in _CASES:
            self._symbol(_CASES[name](read_text(cursor.argument(), self._context)), source, styles)
        elif name in _DROP_CAPS:
            _, first, rest = cursor.arguments("omm")
            self.add((*first, *rest), styles)
        elif name in symbols.QUANTITIES or name in symbols.ATOMS:
            self._quantity(node, cursor, styles)
        elif name in symbols.MATH_CHARACTERS or name in symbols.ARITIES:
            arguments = cursor.arguments("m" * symbols.ARITIES.get(name, 0))
            groups = (Node(GROUP, "", source, tuple(argument)) for argument in arguments)
            self._math(Node(MATH, "$", source, (node, *groups), "$"), styles)
        else:
            self._unknown(node, cursor, styles)

    def _unknown(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        """Most commands with arguments wrap text. One without, within a sentence, prints some."""
        before = self._run or self._words
        in_sentence = bool(before) and not _ENDS_SENTENCE.search(before[-1].text)
        pending = cursor.pending
        cursor.match(_STAR)
        groups = []
        while pending and (
            pending[-1].kind is GROUP or (pending[-1].text == "[" and not node.tail)
        ):
            if pending[-1].kind is GROUP:
                groups.append(pending.pop().children)
            elif cursor.optional() is None:
                break
        following = pending[-1] if pending else None
        has_text_after = following is not None and following.kind is TEXT
        if any(groups):
            longest = max(groups, key=lambda group: len(spelling(group)))
            is_prose = " " in spelling(longest) and not re.match(r"[\w ]+=", spelling(longest))
            if in_sentence or is_prose or has_text_after:
                self.add(longest, styles)
        elif following and following.text.lstrip().startswith("="):
            cursor.match(_LENGTH)
        elif node.text.isalpha() and (
            (in_sentence and has_text_after) or groups or _is_space(following)
        ):
            self._run.append(Piece(node.text, node.source, styles, f"\\{node.text}{{}}"))
            if node.tail:
                self._space()

    def _accent(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        argument = cursor.argument()
        base = argument[0].text if argument and argument[0].kind is TEXT else ""
        base = base or read_text(argument, self._context)
        source = node.source
        if argument and argument[-1].source[:2] == source[:2] and argument[-1].source > source:
            source = source._replace(end_column=argument[-1].source.end_column)
        marked = base[:1].replace("ı", "i") + symbols.ACCENTS[node.text] + base[1:]
        bare = node.text if node.text in "~^" else ""
        self._symbol(unicodedata.normalize("NFC", marked) if base.strip() else bare, source, styles)

    def _math(self, node: Node, styles: Styles) -> None:
        children = list(trimmed(node.children))
        stop = None
        if children and children[-1].kind is TEXT:
            text = children[-1].text.rstrip()
            if len(text) > 1 and text[-1] in ".,;" and text[-2] != ".":
                stop, children[-1] = text[-1], children[-1]._replace(text=text[:-1])
        markup = Markup(self._context)
        latex, text = markup.inline(children, math=True), math_text(children)
        source = extent(node)
        if text and not markup.broken:
            self._run.append(Piece(text, source, styles, f"${latex}$", WordKind.MATH))
        if stop:
            self._symbol(stop, source, styles)

    def _quantity(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        count = len(symbols.QUANTITIES.get(node.text, "")) or symbols.ARITIES.get(node.text, 1)
        cursor.log = log = [node]
        cursor.arguments("o" + "m" * count + ("g" if node.text in ("ion", "isotope") else ""))
        cursor.log = None
        latex = Markup(self._context).inline(log, math=False)
        text = math_text(log[1:] if node.text in ("ce", "ch", "chem", "isotope") else log)
        if text:
            latex = latex if node.text in ("ce", "ch", "ion", *symbols.QUANTITIES) else f"${latex}$"
            source = extent(node._replace(children=tuple(log[1:])))
            self._run.append(Piece(text, source, styles, latex, WordKind.MATH))

    def _code(self, text: str, source: Source, styles: Styles) -> None:
        if text := " ".join(text.split()):
            latex = f"\\texttt{{{escape(text).replace('--', '-{}-')}}}"
            self._run.append(Piece(text, source, styles, latex, WordKind.CODE))

    def _pointer(self, node: Node, cursor: Cursor, styles: Styles) -> None:
        name, context = node.text, self._context
        self._flush()
        self._has_pointers = True
        if name in vocabulary.REFERENCES:
            word = reference_word(name, reference_keys(name, cursor), node.source, context)
        else:
            before, after, keys = citation_arguments(node, cursor)
            notes = before and read_text(before, context), after and read_text(after, context)
            word = citation_word(
                name, (notes[0] or "", notes[1] or ""), names(keys), node.source, context
            )
            self._glued &= bool(self._words) and self._words[-1].text in "([“"
            if name.lower() in ("cite", "cites"):
                self._plain_cites.add(len(self._words))
        self._append(word._replace(styles=styles))

    def _display(self, node: Node) -> None:
        self._space()
        shown = node.children if node.kind is DISPLAY else (node,)
        text = math_text(shown) or "…"
        targets = (node.text,) if node.kind is DISPLAY else ()
        self._words.append(Word(text, "", node.source, WordKind.DISPLAY, targets=targets))

    def _environment(self, node: Node, styles: Styles) -> None:
        name = node.text.rstrip("*")
        if name == "math":
            self._math(node, styles)
        elif name in vocabulary.FORMULAS or name in vocabulary.PICTURES:
            self._display(node._replace(kind=DISPLAY, text="", children=(node,)))
        elif name not in vocabulary.FLOATS and name not in vocabulary.SKIPPED_ENVIRONMENTS:
            cursor = Cursor(node.children)
            cursor.arguments(environment_signature(node.text))
            self._space()
            self.add(list(cursor), styles)
            self._space()


def is_known_in_text(command: str) -> bool:
    return not command.isalpha() or any(command in names for names in _TABLES)


def environment_signature(name: str) -> str:
    default = "om" if name in vocabulary.TABULARS else "o"
    return vocabulary.ENVIRONMENT_ARGUMENTS.get(name, default)


_SEPARATORS = {
    **dict.fromkeys(vocabulary.SPACES, ""),
    "\\": "so",
    "hspace": "sm",
    "item": "o",
    "linebreak": "o",
    "newblock": "",
}
_SKIPPED = {
    **vocabulary.DROPPED,
    **vocabulary.LAYOUT,
    **dict.fromkeys(vocabulary.IMAGE_COMMANDS, "som"),
    **vocabulary.rows(m="label input", mm="setcounter addtocounter multicolumn", som="caption"),
    "tikz": "",
}


_TABLES = (
    *(_SEPARATORS, _SKIPPED, _QUOTES, _RAISED, _CASES, _ADDRESSES, _DROP_CAPS, ("ensuremath",)),
    *(vocabulary.STYLES, vocabulary.STYLE_SWITCHES, vocabulary.CITATIONS, vocabulary.REFERENCES),
    *(symbols.TEXT_SYMBOLS, symbols.ACCENTS, symbols.QUANTITIES, symbols.ATOMS),
)


def _opens_with_switch(group: Node) -> bool:
    """As in {\\codefont word}: an unknown command there changes the font, and prints nothing."""
    if len(group.children) < 2 or group.children[1].kind is not TEXT:
        return False
    first = group.children[0]
    is_known = is_known_in_text(first.text) or first.text in symbols.MATH_CHARACTERS
    return first.kind is COMMAND and bool(first.tail) and not is_known


def _is_space(node: Node | None) -> bool:
    return node is not None and node[:2] == (COMMAND, " ")


def _styled(styles: Styles, style: str) -> Styles:
    if not style:
        return ()
    return styles if style in styles else (*styles, style)
