"""Converts a BART checkpoint to CTranslate2's format, without torch."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import ByteLevelBPETokenizer, Tokenizer

from texdeck.errors import TexdeckError
from texdeck.models.adapter import Adapted
from texdeck.models.model_file import ModelFile, write_model_file
from texdeck.models.sources import (
    ModelSource,
    Precision,
    find_weights,
    has_tokenizer,
    read_bart_config,
)
from texdeck.models.tokens import END, START, TOKENIZER, UNKNOWN
from texdeck.models.weights import Checkpoint, Tensor, Weights
from texdeck.monitor import Monitor

# CTranslate2's codes for the activation functions of transformers.
_ACTIVATIONS = {"relu": 0, "gelu_new": 1, "silu": 2, "swish": 2, "gelu": 3}
# BART's table of positions starts with rows that it never uses.
_POSITION_OFFSET = 2
_ROWS_AT_ONCE = 2048


def convert(source: ModelSource, base: Path, target: Path, monitor: Monitor) -> int:
    """Fills `target` with all that the model needs to run, and says how many tokens it reads."""
    name = source.base_name
    config = read_bart_config(base, name)
    if not (files := find_weights(base)):
        raise TexdeckError(f"{name} lacks some or all of its weights; save the model again.")
    if not has_tokenizer(base):
        raise TexdeckError(f"{name} has no {TOKENIZER}; save the tokenizer beside the model.")
    checkpoint = Checkpoint(files)
    weights = Adapted(checkpoint, source.adapter) if source.adapter else checkpoint
    try:
        with write_model_file(target / "model.bin") as file:
            _Converter(weights, config, file, source.precision, monitor).write()
        _write_vocabulary(base, target, config["vocab_size"])
    except KeyError as error:
        raise TexdeckError(
            f"{name} is not a BART that texdeck can run, because of {error}; name another."
        ) from error
    tokens = {"bos_token": START, "eos_token": END, "unk_token": UNKNOWN}
    additions = {"decoder_start_token": END, "add_source_bos": False, "add_source_eos": False}
    (target / "config.json").write_text(json.dumps(tokens | additions))
    return checkpoint.shapes["encoder.embed_positions.weight"][0] - _POSITION_OFFSET


class _Converter:
    """Writes each tensor under the name that CTranslate2's Transformer gives it."""

    def __init__(
        self,
        weights: Weights,
        config: Mapping[str, Any],
        file: ModelFile,
        precision: Precision,
        monitor: Monitor,
    ) -> None:
        self._weights = weights
        self._config = config
        self._file = file
        self._precision = precision
        self._monitor = monitor
        self._written: dict[tuple[str, ...], str] = {}

    def write(self) -> None:
        self._matrix("encoder/embeddings_0", "encoder.embed_tokens.weight")
        self._matrix("decoder/embeddings", "decoder.embed_tokens.weight")
        self._matrix("decoder/projection", "lm_head.weight")
        if "final_logits_bias" in self._weights:
            bias = self._weights.read("final_logits_bias").ravel()
            if bias.any():
                self._file.add("decoder/projection/bias", bias)
        for stack in ("encoder", "decoder"):
            self._stack(stack)

    def _stack(self, stack: str) -> None:
        config = self._config
        scale = math.sqrt(config["d_model"]) if config.get("scale_embedding") else 1
        activation = _ACTIVATIONS[config.get("activation_function", "gelu")]
        positions = self._weights.read(f"{stack}.embed_positions.weight")[_POSITION_OFFSET:]
        self._file.add(f"{stack}/num_heads", np.int16(config[f"{stack}_attention_heads"]))
        self._file.add(f"{stack}/pre_norm", np.int8(False))
        self._file.add(f"{stack}/activation", np.int8(activation))
        self._file.add(f"{stack}/scale_embeddings", np.float32(scale))
        self._file.add(f"{stack}/position_encodings/encodings", positions)
        self._norm(f"{stack}/layernorm_embedding", f"{stack}.layernorm_embedding")
        for index in range(config[f"{stack}_layers"]):
            self._layer(f"{stack}/layer_{index}", f"{stack}.layers.{index}")

    def _layer(self, ours: str, theirs: str) -> None:
        query, key, value, out = (f"{part}_proj" for part in ("q", "k", "v", "out"))
        parts = [("self_attention", "self_attn", [(query, key, value), (out,)])]
        if ours.startswith("decoder"):
            parts.append(("attention", "encoder_attn", [(query,), (key, value), (out,)]))
        for our_part, their_part, fused in parts:
            for index, names in enumerate(fused):
                modules = (f"{theirs}.{their_part}.{name}" for name in names)
                self._linear(f"{ours}/{our_part}/linear_{index}", *modules)
            self._norm(f"{ours}/{our_part}/layer_norm", f"{theirs}.{their_part}_layer_norm")
        self._linear(f"{ours}/ffn/linear_0", f"{theirs}.fc1")
        self._linear(f"{ours}/ffn/linear_1", f"{theirs}.fc2")
        self._norm(f"{ours}/ffn/layer_norm", f"{theirs}.final_layer_norm")

    def _norm(self, ours: str, theirs: str) -> None:
        self._file.add(f"{ours}/gamma", self._weights.read(f"{theirs}.weight"))
        self._file.add(f"{ours}/beta", self._weights.read(f"{theirs}.bias"))

    def _linear(self, ours: str, *modules: str) -> None:
        self._matrix(ours, *(f"{module}.weight" for module in modules))
        biases = [self._weights.read(f"{module}.bias") for module in modules]
        self._file.add(f"{ours}/bias", np.concatenate(biases))

    def _matrix(self, ours: str, *names: str) -> None:
        """Stacks the named matrices, unless the same stack is in the file already."""
        self._monitor.check()
        origin = tuple(self._weights.origin(name) for name in names)
        first = self._written.setdefault(origin, ours)
        if first != ours:
            self._file.alias(f"{ours}/weight", f"{first}/weight")
            if self._precision == "int8":
                self._file.alias(f"{ours}/weight_scale", f"{first}/weight_scale")
        elif self._precision == "int8":
            pieces = [_quantise(rows) for rows in self._rows(names)]
            self._file.add(f"{ours}/weight", np.concatenate([rows for rows, _ in pieces]))
            self._file.add(f"{ours}/weight_scale", np.concatenate([scale for _, scale in pieces]))
        else:
            self._file.add(f"{ours}/weight", np.concatenate(list(self._rows(names))))

    def _rows(self, names: tuple[str, ...]) -> Iterator[Tensor]:
        for name in names:
            matrix = self._weights.read(name)
            for start in range(0, len(matrix), _ROWS_AT_ONCE):
                yield matrix[start : start + _ROWS_AT_ONCE]


def _quantise(rows: Tensor) -> tuple[np.typing.NDArray[np.int8], Tensor]:
    """Scales each row so that its largest value becomes 127."""
    largest = np.abs(rows).max(axis=1)
    scale = (127 / np.where(largest > 1e-30, largest, 127)).astype(np.float32)
    return np.rint(rows * scale[:, None]).astype(np.int8), scale


def _write_vocabulary(base: Path, target: Path, size: int) -> None:
    try:
        if (base / TOKENIZER).exists():
            tokenizer = Tokenizer.from_file(str(base / TOKENIZER))
        else:
            tokenizer = ByteLevelBPETokenizer(str(base / "vocab.json"), str(base / "merges.txt"))
    except Exception as error:  # The library raises nothing more specific.
        raise TexdeckError(
            f"Cannot read the tokenizer in {base} ({error}); get it again."
        ) from error
    # A tokenizer that was saved during training remembers how it cut and padded.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.save(str(target / TOKENIZER), pretty=False)
    vocabulary = [tokenizer.id_to_token(index) or f"<unused{index}>" for index in range(size)]
    (target / "shared_vocabulary.json").write_text(json.dumps(vocabulary))
