"""Jumps between a bullet and its sentence, and shows that sentence on hover."""

import re

from lsprotocol import types

from texdeck.lsp.surveyor import Query
from texdeck.paper import Sentence, Source

# On a command, a citation or a label, other LaTeX servers have the answer that is wanted.
_THEIRS = re.compile(r"\\[A-Za-z]*(?:[Cc]ite|[Rr]ef|label|gls)[^{}\\]*\{[^{}]*\}|\\[A-Za-z@]+")


def find_definition(query: Query, params: types.DefinitionParams) -> list[types.Location] | None:
    line = params.position.line + 1
    if query.in_deck:
        sentence = query.survey.sentence_at(line)
        return [query.locate(_extent(sentence))] if sentence else None
    paragraph = query.survey.paragraph_at(query.path, line)
    if paragraph is None or _on_command(query, params.position):
        return None
    return [query.locate_frame(frame) for frame in query.survey.frames_of(paragraph)] or None


def describe_bullet(query: Query, params: types.HoverParams) -> types.Hover | None:
    sentence = query.survey.sentence_at(params.position.line + 1) if query.in_deck else None
    if sentence is None:
        return None
    # Plain text, because the paper's asterisks and brackets are not Markdown.
    words = f"{sentence.text}\n\n{sentence.source.file}:{sentence.source.line}"
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, words))


def _extent(sentence: Sentence) -> Source:
    first = sentence.source
    last = [word.source for word in sentence.words if word.source.file == first.file][-1]
    return first._replace(end_line=last.end_line, end_column=last.end_column)


def _on_command(query: Query, position: types.Position) -> bool:
    text = query.text
    column = text.column(position)
    commands = _THEIRS.finditer(text.line(position.line))
    return any(command.start() <= column < command.end() for command in commands)
