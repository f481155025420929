"""Reads a BART checkpoint one tensor at a time, so that converting needs little memory."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import ml_dtypes  # noqa: F401 (It teaches numpy bfloat16, in which many checkpoints are saved.)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from texdeck.errors import TexdeckError
from texdeck.models import pickled

Tensor = NDArray[np.float32]

# BART ties these to one matrix, and a checkpoint may store it under any of the names.
_TIED = (
    "shared.weight",
    "decoder.embed_tokens.weight",
    "encoder.embed_tokens.weight",
    "lm_head.weight",
)


class Weights(Protocol):
    def __contains__(self, name: str) -> bool: ...

    def origin(self, name: str) -> str:
        """Two tensors with the same origin are equal."""

    def read(self, name: str) -> Tensor: ...


class Checkpoint:
    """The tensors of some files, named without the prefixes of their wrappers."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._tensors: dict[str, _SafeTensor | pickled.PickledTensor] = {}
        for file in files:
            with _reading(file):
                for key, tensor in _list_tensors(file).items():
                    name = key.removeprefix("base_model.model.").removeprefix("model.")
                    self._tensors[name] = tensor
        self.shapes = {name: tensor.shape for name, tensor in self._tensors.items()}

    def __contains__(self, name: str) -> bool:
        return self.origin(name) in self._tensors

    def origin(self, name: str) -> str:
        if name not in _TIED:
            return name
        own = self._tensors.get(name)
        stored = (other for other in _TIED if other in self._tensors)
        return next((other for other in stored if own in (None, self._tensors[other])), name)

    def read(self, name: str) -> Tensor:
        tensor = self._tensors[self.origin(name)]
        with _reading(tensor.file):
            return np.asarray(tensor.read(), dtype=np.float32)


class _SafeTensor(NamedTuple):
    file: Path
    key: str
    shape: tuple[int, ...]

    def read(self) -> Any:
        # The file is mapped into memory while it is open, so keep it open for one tensor only.
        with safe_open(self.file, "numpy") as tensors:
            return tensors.get_tensor(self.key)


def _list_tensors(file: Path) -> Mapping[str, _SafeTensor | pickled.PickledTensor]:
    if file.suffix == ".bin":
        return pickled.list_tensors(file)
    with safe_open(file, "numpy") as tensors:
        keys = tensors.keys()
        return {k: _SafeTensor(file, k, tuple(tensors.get_slice(k).get_shape())) for k in keys}


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged pickle can raise almost anything.
        cause = str(error).partition("\n")[0]
        raise TexdeckError(f"Cannot read {file} ({cause}); get it again.") from error
