"""Merges a peft adapter into its base model with numpy."""

import math
import re
from pathlib import Path
from typing import Any

from texdeck.errors import TexdeckError
from texdeck.models.sources import ADAPTER_CONFIG, ADAPTER_WEIGHTS, read_json
from texdeck.models.weights import Checkpoint, Tensor

_DOWN = ".lora_A.weight"
_UP = ".lora_B.weight"
# Other ways to start training, such as PiSSA, change the base model too.
_PLAIN_STARTS = (True, False, "gaussian", "eva", "orthogonal")


class Adapted:
    """The base model's weights, with fully trained tensors replaced and LoRA updates added."""

    def __init__(self, base: Checkpoint, folder: Path) -> None:
        self._base = base
        self._config = read_json(folder / ADAPTER_CONFIG)
        self._adapter = Checkpoint([folder / ADAPTER_WEIGHTS])
        # peft stores a layer that it wraps under `base_layer`.
        keys = {key.replace(".base_layer", ""): key for key in self._adapter.shapes}
        self._replaced = {name: key for name, key in keys.items() if ".lora_" not in name}
        self._updated = {
            name.removesuffix(_DOWN) + ".weight" for name in keys if name.endswith(_DOWN)
        }
        self._check(folder)

    def __contains__(self, name: str) -> bool:
        return name in self._base

    def origin(self, name: str) -> str:
        changed = name in self._replaced or name in self._updated
        return f"adapted {name}" if changed else self._base.origin(name)

    def read(self, name: str) -> Tensor:
        if name in self._replaced:
            tensor = self._adapter.read(self._replaced[name])
        else:
            tensor = self._base.read(name)
        if name in self._updated:
            module = name.removesuffix(".weight")
            down, up = self._adapter.read(module + _DOWN), self._adapter.read(module + _UP)
            tensor = tensor + (up * self._scale(module, rank=len(down))) @ down
        return tensor

    def _scale(self, module: str, rank: int) -> float:
        alpha: float = self._config.get("lora_alpha", rank)
        patterns: dict[str, Any] = self._config.get("alpha_pattern") or {}
        for pattern, value in patterns.items():
            if re.fullmatch(rf"(.*\.)?({pattern})", f"model.{module}"):
                alpha = value
                break
        return alpha / (math.sqrt(rank) if self._config.get("use_rslora") else rank)

    def _check(self, folder: Path) -> None:
        shapes = self._adapter.shapes
        expected = {name: shapes[key] for name, key in self._replaced.items()}
        understood = set(self._replaced.values())
        for name in self._updated:
            down, up = (name.removesuffix(".weight") + suffix for suffix in (_DOWN, _UP))
            if up in shapes:
                expected[name] = (shapes[up][0], shapes[down][1])
                understood |= {down, up}
        start = self._config.get("init_lora_weights", True)
        plain = self._config.get("peft_type") == "LORA" and start in _PLAIN_STARTS
        if not plain or understood != set(shapes):
            raise TexdeckError(
                f"The adapter {folder} is not plain LoRA; merge it into its base model with"
                " peft, and name the merged folder instead."
            )
        for name, shape in sorted(expected.items()):
            if self._base.shapes.get(self._base.origin(name)) != shape:
                raise TexdeckError(
                    f"The adapter {folder} was made for another base model than"
                    f" {self._config['base_model_name_or_path']}: {name} does not fit."
                    f" Name its true base in {ADAPTER_CONFIG}."
                )
