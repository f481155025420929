"""The code actions on a frame and on a paragraph, and the lens that generates the deck."""

import re
from collections.abc import Iterator

from lsprotocol import types

from texdeck.errors import ForeignDeckError
from texdeck.lsp.command import make_command
from texdeck.lsp.surveyor import Query
from texdeck.paper import Paragraph

_SKIP_OR_KEEP = re.compile(r"\s*%+\s*texdeck:\s*(?:skip|keep)\s*")
# A directive above this would belong to the heading or the environment, not to the paragraph.
_OPENING = re.compile(r"\\(?:chapter|(?:sub)*section|begin)\*?\s*\{(?:[^{}]|\{[^{}]*\})*\}")


def list_actions(query: Query, params: types.CodeActionParams) -> list[types.CodeAction]:
    line = params.range.start.line + 1
    actions = _on_frame(query, line) if query.in_deck else _on_paragraph(query, line)
    kinds = tuple(params.context.only or ("",))
    return [action for action in actions if (action.kind or "").startswith(kinds)]


def list_lenses(query: Query, params: types.CodeLensParams) -> list[types.CodeLens]:
    if query.path not in query.files or (query.in_deck and not _has_deck(query)):
        return []
    top = types.Position(0, 0)
    return [types.CodeLens(types.Range(top, top), make_command(lens_title(query), query.uri))]


def lens_title(query: Query) -> str:
    if not _has_deck(query):
        return "Generate slides"
    stale = len(query.survey.stale)
    return f"Update slides ({stale} stale)" if stale else "Update slides"


def _has_deck(query: Query) -> bool:
    return query.survey.exists and not isinstance(query.survey.failure, ForeignDeckError)


def _on_frame(query: Query, line: int) -> Iterator[types.CodeAction]:
    frame = query.survey.frame_at(line)
    if frame is None:
        return
    # Editors show a light bulb for a quick fix, and offer a rewrite only when asked.
    kind = types.CodeActionKind.QuickFix if frame.stale else types.CodeActionKind.RefactorRewrite
    title = "Regenerate this frame"
    command = make_command(title, query.uri, regenerateFrame=frame.id)
    yield types.CodeAction(title, kind, command=command)
    if frame.stale:
        title = "Keep mine and mark it current"
        command = make_command(title, query.uri, keepFrame=frame.id)
        yield types.CodeAction(title, kind, command=command)


def _on_paragraph(query: Query, line: int) -> Iterator[types.CodeAction]:
    paragraph = query.survey.paragraph_at(query.path, line)
    if paragraph is None or query.file_named(paragraph.source.file) != query.path:
        return
    kind = types.CodeActionKind.RefactorRewrite
    if not paragraph.directives.skip:
        edit = _direct(query, paragraph, "skip")
        yield types.CodeAction("Skip this paragraph in the slides", kind, edit=edit)
    if not paragraph.directives.keep:
        title = "Give this paragraph a slide"
        edit = _direct(query, paragraph, "keep")
        yield types.CodeAction(title, kind, edit=edit, command=make_command(title, query.uri))


def _direct(query: Query, paragraph: Paragraph, directive: str) -> types.WorkspaceEdit:
    """Writes a directive above the paragraph, in place of the opposite one if that is there."""
    text = query.text
    first = paragraph.source.line - 1
    comment = f"% texdeck: {directive}{text.newline}"
    start = end = types.Position(first, 0)
    if openings := list(_OPENING.finditer(text.line(first), 0, paragraph.source.column)):
        start = end = text.position(first, openings[-1].end())
        comment = text.newline + comment
    elif first > 0 and _SKIP_OR_KEEP.fullmatch(text.line(first - 1)):
        start = types.Position(first - 1, 0)
    return query.editor.edit_of(query.path, [types.TextEdit(types.Range(start, end), comment)])
