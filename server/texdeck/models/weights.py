"""Reads a BART checkpoint one tensor at a time, so that converting needs little memory."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import ml_dtypes  # noqa: F401 (It teaches numpy bfloat16, in which many checkpoints are saved.)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from texdeck.errors import TexdeckError

Tensor = NDArray[np.float32]

# BART ties these to one matrix, and a checkpoint may store it under any of the names.
TIED = (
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
    """The tensors of some safetensors files, named without the prefixes of their wrappers."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._places: dict[str, tuple[Path, str]] = {}
        for file in files:
            try:
                with safe_open(file, "numpy") as tensors:
                    for key in tensors.keys():  # noqa: SIM118 (It is not iterable.)
                        name = key.removeprefix("base_model.model.").removeprefix("model.")
                        self.shapes[name] = tuple(tensors.get_slice(key).get_shape())
                        self._places[name] = (file, key)
            except (OSError, SafetensorError) as error:
                raise TexdeckError(f"Cannot read {file} ({error}); get it again.") from error

    def __contains__(self, name: str) -> bool:
        return self.origin(name) in self._places

    def origin(self, name: str) -> str:
        if name in TIED and name not in self._places:
            return next((other for other in TIED if other in self._places), name)
        return name

    def read(self, name: str) -> Tensor:
        file, key = self._places[self.origin(name)]
        # The file is mapped into memory while it is open, so keep it open for one tensor only.
        with safe_open(file, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(key), dtype=np.float32)
