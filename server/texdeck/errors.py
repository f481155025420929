"""Failures that stop a run. Each message is one line that names the cause and the remedy."""

from collections.abc import Sequence
from pathlib import Path


class TexdeckError(Exception):
    exit_status = 1
    reason = "failed"  # Lets an editor offer the right button without reading the message.


class UsageError(TexdeckError):
    """The call or an option is wrong."""

    exit_status = 2
    reason = "usage"


class SeveralRootsError(TexdeckError):
    reason = "several-roots"

    def __init__(self, message: str, roots: Sequence[Path]) -> None:
        super().__init__(message)
        self.roots = tuple(roots)


class ForeignDeckError(TexdeckError):
    """The output file exists and is not a deck of ours."""

    reason = "foreign-deck"


class ModelsMissingError(TexdeckError):
    """The models are not on disk and could not be fetched."""

    reason = "models-missing"


class CancelledError(TexdeckError):
    reason = "cancelled"
