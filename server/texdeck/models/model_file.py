"""Writes CTranslate2's model.bin as a stream.

CTranslate2's own writer holds the whole model in memory, imports torch where it finds it, and
cannot be interrupted. The format is versioned, and newer releases go on reading it.
"""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

_BINARY_VERSION = 6
_SPECIFICATION = "TransformerSpec"
_SPECIFICATION_REVISION = 7
_TYPE_CODES = {"float32": 0, "int8": 1, "int16": 2}


@contextmanager
def write_model_file(path: Path) -> Iterator["ModelFile"]:
    with path.open("wb") as stream:
        file = ModelFile(stream)
        yield file
        file.finish()


class ModelFile:
    """A header, the variables, and then the names that stand for other variables."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._count = 0
        self._aliases: list[bytes] = []
        stream.write(struct.pack("=I", _BINARY_VERSION) + _string(_SPECIFICATION))
        stream.write(struct.pack("=I", _SPECIFICATION_REVISION))
        self._count_position = stream.tell()
        stream.write(struct.pack("=I", self._count))

    def add(self, name: str, value: np.typing.NDArray[Any] | np.generic) -> None:
        layout = (value.ndim, *value.shape, _TYPE_CODES[value.dtype.name], value.nbytes)
        self._stream.write(_string(name) + struct.pack(f"=B{value.ndim}IBI", *layout))
        self._stream.write(value.tobytes())
        self._count += 1

    def alias(self, name: str, original: str) -> None:
        self._aliases.append(_string(name) + _string(original))

    def finish(self) -> None:
        self._stream.write(struct.pack("=I", len(self._aliases)) + b"".join(self._aliases))
        self._stream.seek(self._count_position)
        self._stream.write(struct.pack("=I", self._count))


def _string(text: str) -> bytes:
    return struct.pack("=H", len(text) + 1) + text.encode() + b"\0"
