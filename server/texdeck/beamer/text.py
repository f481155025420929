"""Words and bullets as LaTeX. All escaping happens here."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from texdeck.deck import Bullet
from texdeck.paper import Word, WordKind

INDENT = "  "

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\textquotedbl{}",
    }
)
_LINE_BREAKS_AND_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")
_COMMENT_OR_ESCAPE = re.compile(r"(\\.)|%[^\n]*\n[ \t]*", re.DOTALL)
_SPECIAL_OR_ESCAPE = re.compile(r"(\\.)|([%#])", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_NUMBER = re.compile(r"[\d'`\"]")  # As in \char'134.
_URL = re.compile(r"(?:https?|ftp)://[\w./~%#?&=+:,;@!*()-]+", re.ASCII)
_LONGEST_UNBROKEN = 22  # Characters that fit the narrowest column of bullets.
_BREAKABLE = re.compile(r"(?<=[A-Za-z\d]{2})(?:[/.:]|\\_)(?=[A-Za-z])")


def write_words(words: Iterable[Word]) -> str:
    """One line of balanced LaTeX, safe inside any argument."""
    shown = [word for word in words if word.kind is not WordKind.DISPLAY and word.latex]
    return _write_styled(shown, 0).lstrip(" ")


def write_bullets(bullets: Sequence[Bullet]) -> str:
    """An unindented itemize environment with no final newline, or nothing for no bullets."""
    items: list[tuple[str, list[str]]] = []
    for bullet in bullets:
        if bullet.depth and items:
            items[-1][1].append(_write_bullet(bullet))
        else:
            items.append((_write_bullet(bullet), []))
    return write_list(
        f"{text}\n{indent(write_list(below))}" if below else text for text, below in items
    )


def write_list(items: Iterable[str]) -> str:
    # Beamer reads a leading < as an overlay and a leading [ as the item's label.
    lines = [f"\\item {{}}{item}" if item[:1] in ("<", "[") else f"\\item {item}" for item in items]
    if not lines:
        return ""
    return "\n".join([r"\begin{itemize}", *map(indent, lines), r"\end{itemize}"])


def escape(text: str) -> str:
    """LaTeX that prints plain text as it is."""
    return one_line(text).translate(_ESCAPES)


def one_line(text: str) -> str:
    return _LINE_BREAKS_AND_CONTROLS.sub(" ", text)


def indent(text: str) -> str:
    return "\n".join(INDENT + line if line else line for line in text.split("\n"))


def _write_bullet(bullet: Bullet) -> str:
    words = [
        _highlight(word) if index in bullet.highlighted else word
        for index, word in zip(bullet.kept, bullet.words, strict=True)
    ]
    text = write_words(words)
    label = write_words(bullet.label)
    if not label:
        return text
    colon = "" if bullet.label[-1].text[-1:] in ".:?!)" else ":"
    return f"\\textbf{{{label}{colon}}} {text}"


def _highlight(word: Word) -> Word:
    # The accent colour takes the place of the paper's own emphasis.
    others = (style for style in word.styles if style not in ("emph", "textit"))
    return word._replace(styles=("alert", *others))


def _write_styled(words: Sequence[Word], depth: int) -> str:
    """Neighbours that share a style share its braces. Starts with a space unless glued."""
    pieces: list[str] = []
    for style, group in groupby(words, key=lambda word: word.styles[depth : depth + 1]):
        run = list(group)
        if style:
            inner = _write_styled(run, depth + 1).lstrip(" ")
            pieces.append(f"{'' if run[0].glued else ' '}\\{style[0]}{{{inner}}}")
        else:
            pieces.extend(_write_word(word) for word in run)
    # TeX would swallow the space after a command, or run its name into the next word.
    return "".join(
        f"{piece}{{}}" if _ENDS_IN_COMMAND.search(piece) and not _NUMBER.match(after) else piece
        for piece, after in pairwise([*pieces, ""])
    )


def _write_word(word: Word) -> str:
    latex = one_line(_COMMENT_OR_ESCAPE.sub(lambda match: match[1] or "", word.latex))
    if _URL.fullmatch(word.text):
        latex = f"\\url{{{word.text}}}"
    elif len(word.text) > _LONGEST_UNBROKEN and word.kind in (WordKind.TEXT, WordKind.CODE):
        latex = _BREAKABLE.sub(r"\g<0>\\allowbreak ", latex)
    # A URL may hold these raw, but a frame's body is read before the URL is.
    latex = _SPECIAL_OR_ESCAPE.sub(lambda match: match[1] or f"\\{match[2]}", latex)
    return latex if word.glued else f" {latex}"
