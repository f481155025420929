"""Reads pytorch_model.bin without torch. Many BARTs, bart-large among them, have nothing newer.

The file is a pickle, which could name any function. Here it may only describe tensors.
"""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any, NamedTuple

import ml_dtypes
import numpy as np

_TYPES: dict[str, np.dtype[Any]] = {
    "FloatStorage": np.dtype(np.float32),
    "HalfStorage": np.dtype(np.float16),
    "BFloat16Storage": np.dtype(ml_dtypes.bfloat16),
    "LongStorage": np.dtype(np.int64),
}
_HEADER_PICKLES = 3  # In the format from before zip: a magic number, a version and a platform.
_COUNT_BYTES = 8


class _Storage(NamedTuple):
    key: str
    dtype: np.dtype[Any]
    size: int  # In bytes.


class _View(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class PickledTensor(NamedTuple):
    file: Path
    place: str | int  # Of the storage: its name in the zip archive, or its position in the file.
    view: _View

    @property
    def shape(self) -> tuple[int, ...]:
        return self.view.shape

    def read(self) -> np.typing.NDArray[Any]:
        (_, dtype, size), offset, shape, strides = self.view
        if isinstance(self.place, str):
            with zipfile.ZipFile(self.file) as archive:
                data = archive.read(self.place)
        else:
            with self.file.open("rb") as stream:
                stream.seek(self.place)
                data = stream.read(size)
        steps = [stride * dtype.itemsize for stride in strides]
        return np.ndarray(shape, dtype, data, offset * dtype.itemsize, steps)


def list_tensors(file: Path) -> dict[str, PickledTensor]:
    places: dict[str, str | int] = {}
    with file.open("rb") as stream:
        is_zip = stream.peek(2).startswith(b"PK")
        if is_zip:
            archive = zipfile.ZipFile(stream)
            root = archive.namelist()[0].partition("/")[0]
            views = _load(archive.open(f"{root}/data.pkl"))
            places = {v.storage.key: f"{root}/data/{v.storage.key}" for v in views.values()}
        else:
            *_, views, keys = (_load(stream) for _ in range(_HEADER_PICKLES + 2))
            sizes = {view.storage.key: view.storage.size for view in views.values()}
            position = stream.tell()
            for key in keys:
                places[key] = position + _COUNT_BYTES
                position += _COUNT_BYTES + sizes[key]
    return {name: PickledTensor(file, places[v.storage.key], v) for name, v in views.items()}


def _load(stream: IO[bytes]) -> Any:
    return _Unpickler(stream).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _TYPES:
            return name
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda *arguments: _View(*arguments[:4])
        raise pickle.UnpicklingError(f"it holds {module}.{name}, which is no plain tensor")

    def persistent_load(self, identity: Any) -> _Storage:
        _, kind, key, _, count, *_ = identity
        return _Storage(key, _TYPES[kind], count * _TYPES[kind].itemsize)
