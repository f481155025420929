"""The shape of `texdeck.generateSlides`: its argument, and its failures with their remedies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from texdeck.errors import (
    ForeignDeckError,
    ModelsMissingError,
    SeveralRootsError,
    TexdeckError,
    UsageError,
)
from texdeck.lsp.documents import Documents

GENERATE_SLIDES = "texdeck.generateSlides"
STAND_IN = "classifier"
IF_MODELS_MISSING = ("download", "ask", STAND_IN)

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Call:
    path: Path
    force: bool
    pdf: bool
    regenerate_frame: str
    keep_frame: str
    if_models_missing: str
    options: Mapping[str, Any]  # The pipeline checks these.


class DownloadNeededError(ModelsMissingError):
    """The caller wanted to be asked before the models are fetched."""

    def __init__(self, megabytes: int) -> None:
        super().__init__(
            f"The bart engine needs a one-time download of {megabytes:,} MB. "
            f"The {STAND_IN} engine needs none, and can stand in meanwhile."
        )


def make_command(title: str, uri: str, **arguments: object) -> types.Command:
    return types.Command(title, GENERATE_SLIDES, arguments=[{"uri": uri, **arguments}])


def read_call(arguments: Sequence[Any] | None, documents: Documents) -> Call:
    if not arguments or len(arguments) > 1 or not isinstance(arguments[0], dict):
        raise UsageError(f'{GENERATE_SLIDES} takes one argument: {{"uri": "file:///…"}}.')
    rest = {name: value for name, value in arguments[0].items() if value is not None}
    uri = _take(rest, "uri", "")
    if not uri:
        raise UsageError(f"{GENERATE_SLIDES} needs the uri of one of the paper's files.")
    path = documents.path_of(uri)
    if path is None:
        raise UsageError(f"{uri} is not a file: URI. Save the paper first, then try again.")
    if_models_missing = _take(rest, "ifModelsMissing", IF_MODELS_MISSING[0])
    if if_models_missing not in IF_MODELS_MISSING:
        raise UsageError(f"ifModelsMissing must be one of {', '.join(IF_MODELS_MISSING)}.")
    return Call(
        path,
        force=_take(rest, "force", False),
        pdf=_take(rest, "pdf", False),
        regenerate_frame=_take(rest, "regenerateFrame", ""),
        keep_frame=_take(rest, "keepFrame", ""),
        if_models_missing=if_models_missing,
        options=rest,
    )


def describe_failure(error: TexdeckError, documents: Documents) -> JsonRpcException:
    """Each remedy holds the arguments to add to the same call, so a client needs no logic."""
    remedies = [
        {"title": title, "arguments": arguments}
        for title, arguments in _remedies(error, documents).items()
    ]
    wrong_call = isinstance(error, UsageError)
    code = types.ErrorCodes.InvalidParams if wrong_call else types.LSPErrorCodes.RequestFailed
    return JsonRpcException(str(error), code, {"reason": error.reason, "remedies": remedies})


def _take(arguments: dict[str, Any], name: str, default: _Value) -> _Value:
    value = arguments.pop(name, default)
    if not isinstance(value, type(default)):
        kind = "true or false" if isinstance(default, bool) else "a string"
        raise UsageError(f"{name} must be {kind}.")
    return value


def _remedies(error: TexdeckError, documents: Documents) -> dict[str, dict[str, object]]:
    stand_in: dict[str, dict[str, object]] = {
        f"Use {STAND_IN} for now": {"ifModelsMissing": STAND_IN}
    }
    match error:
        case SeveralRootsError(roots=roots):
            unique = len({root.name for root in roots}) == len(roots)
            return {
                root.name if unique else str(root): {"uri": documents.uri_of(root)}
                for root in roots
            }
        case ForeignDeckError():
            return {"Replace it and keep a backup": {"force": True}}
        case DownloadNeededError():
            return {"Download": {"ifModelsMissing": "download"}, **stand_in}
        case ModelsMissingError():
            return stand_in
    return {}
