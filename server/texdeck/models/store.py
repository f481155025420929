"""The converted models on disk. A model's folder is either whole or absent."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs

from texdeck.errors import TexdeckError
from texdeck.models import download
from texdeck.models.sources import ModelSource, expander_source, summariser_source
from texdeck.models.tokens import TOKENIZER
from texdeck.monitor import Monitor
from texdeck.options import Options

_MANIFEST = "texdeck-model-1.json"  # The number is the version of the folder's layout.
_FILES = ("model.bin", "config.json", "shared_vocabulary.json", TOKENIZER)


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    name: str
    size: int  # Of all its files, in bytes.
    digest: str  # Of the weights and the tokenizer.
    tokenizer_digest: str
    positions: int  # The most tokens that it reads or writes.


def prepare(source: ModelSource, monitor: Monitor) -> StoredModel:
    """Finds the converted model, after downloading and converting it if need be."""
    folder = models_folder() / source.key()
    if model := _read_manifest(folder):
        return model
    try:
        with _locked(folder, monitor):
            # Another process may have done the work while this one waited.
            return _read_manifest(folder) or _build(source, folder, monitor)
    except OSError as error:
        raise TexdeckError(
            f"Cannot store {source} in {folder.parent}: {error.strerror}."
            " Set TEXDECK_MODELS to a writable folder with room."
        ) from error


def missing_megabytes(options: Options) -> int:
    """About how much a run with these options would download first."""
    sources = (summariser_source(options), expander_source(options))
    bases = {source.base for source in sources if find_model(source) is None}
    return sum(download.missing_megabytes(base) for base in bases if isinstance(base, str))


def find_model(source: ModelSource) -> StoredModel | None:
    return _read_manifest(models_folder() / source.key())


def stored_models() -> list[StoredModel]:
    folders = sorted(models_folder().glob("*/"))
    return [model for folder in folders if (model := _read_manifest(folder))]


def remove_model(model: StoredModel, monitor: Monitor) -> None:
    try:
        with _locked(model.folder, monitor):
            shutil.rmtree(model.folder)
    except OSError as error:
        raise TexdeckError(f"Cannot remove {model.folder}: {error.strerror}.") from error


def models_folder() -> Path:
    default = platformdirs.user_cache_path("texdeck") / "models"
    return Path(os.environ.get("TEXDECK_MODELS") or default).expanduser()


def _build(source: ModelSource, folder: Path, monitor: Monitor) -> StoredModel:
    base = source.base
    if isinstance(base, str):
        base = download.fetch(base, source.base_name, monitor)
    monitor.report(f"Converting {source}")
    from texdeck.models.convert import convert

    partial = folder.with_name(f"{folder.name}.partial")
    for leftover in (partial, folder):
        shutil.rmtree(leftover, ignore_errors=True)
    partial.mkdir()
    try:
        positions = convert(source, base, partial, monitor)
        weights, tokenizer = partial / "model.bin", partial / TOKENIZER
        model = StoredModel(
            folder,
            name=str(source),
            size=_size(partial),
            digest=_digest([weights, tokenizer], monitor),
            tokenizer_digest=_digest([tokenizer], monitor),
            positions=positions,
        )
        manifest = {key: value for key, value in asdict(model).items() if key != "folder"}
        (partial / _MANIFEST).write_text(json.dumps(manifest))
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return model


def _read_manifest(folder: Path) -> StoredModel | None:
    """None also for a folder that was damaged since, so that it is built again."""
    try:
        model = StoredModel(folder, **json.loads((folder / _MANIFEST).read_bytes()))
        return model if _size(folder) == model.size else None
    except (OSError, TypeError, ValueError):
        return None


def _size(folder: Path) -> int:
    return sum((folder / name).stat().st_size for name in _FILES)


def _digest(files: list[Path], monitor: Monitor) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            while chunk := stream.read(1 << 22):
                monitor.check()
                digest.update(chunk)
    return digest.hexdigest()


@contextmanager
def _locked(folder: Path, monitor: Monitor) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    while not lock.is_locked:
        monitor.check()
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            monitor.report("Waiting for another texdeck to prepare a model")
    try:
        yield
    finally:
        lock.release()
