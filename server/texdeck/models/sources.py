"""What a model option names: a model on the hub or in a folder, perhaps with an adapter."""

import hashlib
import json
import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from texdeck.errors import TexdeckError
from texdeck.options import Options

STOCK_EXPANDER = "facebook/bart-base"
SHIPPED_ADAPTER = Path(__file__).resolve().parent / "expander"
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
# The forms that a model's weights and its tokenizer may take, the best first.
WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
TOKENIZER_FILES = (("tokenizer.json",), ("vocab.json", "merges.txt"))

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_MODEL_FILES = ("config.json", *chain(*TOKENIZER_FILES), "*.safetensors", "pytorch_model*.bin")

Precision = Literal["int8", "float32"]


@dataclass(frozen=True)
class ModelSource:
    base: str | Path  # A hub id or a folder.
    adapter: Path | None = None
    precision: Precision = "int8"  # float32 is for checks against transformers.

    def __str__(self) -> str:
        if self.adapter is None:
            return str(self.base)
        adapter = "texdeck's adapter" if self.adapter == SHIPPED_ADAPTER else self.adapter
        return f"{self.base} with {adapter}"

    @property
    def base_name(self) -> str:
        """For a message about the base, which the user may never have named."""
        if self.adapter in (None, SHIPPED_ADAPTER):
            return str(self.base)
        return f"{self.base} (the base model of the adapter {self.adapter})"

    def key(self) -> str:
        """Changes whenever the model must be converted again. Reads no large file."""
        digest = hashlib.blake2b(f"{self.base} {self.precision}".encode(), digest_size=8)
        try:
            if isinstance(self.base, Path):
                for file in sorted(file for name in _MODEL_FILES for file in self.base.glob(name)):
                    status = file.stat()
                    digest.update(f"{file.name} {status.st_size} {status.st_mtime_ns}".encode())
            if self.adapter:
                for name in (ADAPTER_CONFIG, ADAPTER_WEIGHTS):
                    digest.update((self.adapter / name).read_bytes())
        except OSError as error:
            raise TexdeckError(f"Cannot read {error.filename}: {error.strerror}.") from error
        return f"{Path(self.base).name}-{digest.hexdigest()}"


def summariser_source(options: Options) -> ModelSource:
    return _find_source(options.summariser)


def expander_source(options: Options) -> ModelSource:
    return _find_source(options.expander or str(SHIPPED_ADAPTER))


def find_weights(folder: Path) -> list[Path]:
    """The files that hold the weights, or none if any is missing."""
    for file in (folder / name for name in WEIGHT_FILES):
        if file.exists():
            names = read_shards(file) if file.suffix == ".json" else [file.name]
            files = [folder / name for name in names]
            return files if all(map(Path.exists, files)) else []
    return []


def has_tokenizer(folder: Path) -> bool:
    return any(all((folder / name).exists() for name in names) for names in TOKENIZER_FILES)


def read_shards(index: Path) -> list[str]:
    return sorted(set(read_json(index).get("weight_map", {}).values()))


def read_bart_config(folder: Path, name: str) -> dict[str, Any]:
    if not (folder / "config.json").exists():
        raise TexdeckError(f"{name} has no config.json; name the folder of a BART or an adapter.")
    config = read_json(folder / "config.json")
    if config.get("model_type") != "bart":
        kind = config.get("model_type", "unknown")
        raise TexdeckError(f"{name} is a model of the type {kind}; name a BART instead.")
    return config


def read_json(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except OSError as error:
        raise TexdeckError(f"Cannot read {file}: {error.strerror}.") from error
    except ValueError as error:
        raise TexdeckError(f"{file} is damaged ({error}); get it again.") from error
    if not isinstance(content, dict):
        raise TexdeckError(f"{file} is damaged (it holds no settings); get it again.")
    return content


def _find_source(name: str) -> ModelSource:
    place = _find_place(name)
    if place is None:
        raise TexdeckError(f"The model {name} is neither a folder nor a hub id; check its name.")
    if isinstance(place, str) or not (place / ADAPTER_CONFIG).exists():
        return ModelSource(place)
    base_name = str(read_json(place / ADAPTER_CONFIG).get("base_model_name_or_path") or "")
    base = _find_place(base_name) if base_name else None
    if base is None:
        raise TexdeckError(
            f"The adapter {place} was made for the base model '{base_name}', which is neither a"
            f" folder nor a hub id; correct base_model_name_or_path in its {ADAPTER_CONFIG}."
        )
    return ModelSource(base, place)


def _find_place(name: str) -> str | Path | None:
    if Path(name).is_dir():
        return Path(name).resolve()
    return name if _HUB_ID.fullmatch(name) else None
