"""A BART on torch: loaded for training, scored, decoded and saved."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from texdeck.errors import TexdeckError
from texdeck.training.corpus import Example

TUNINGS = ("lora", "head", "all")
# The encoder stays as it is, so that no gradient has to pass through it.
_LORA = {"r": 8, "lora_alpha": 32, "target_modules": r".*decoder\.layers\..*(_proj|fc2)"}
# A token that makes up this share of the corpus is always in the sampled vocabulary.
_COMMON_SHARE = 1 / 20_000
_RAREST_CHANCE = 0.01
# With fewer rare tokens than this in the sample, the loss would be too noisy to follow.
_FEWEST_DRAWS = 500


class Bart:
    """`tuning` says what learns: a LoRA adapter, the output head alone, or all weights."""

    def __init__(self, name: str, tuning: str, device: str) -> None:
        self.device = _pick_device(device)
        self._half = _has_fast_bfloat16(self.device)
        self.tokenizer, model = _load(name)
        self._model = _choose_weights(model, tuning).to(self.device).eval()
        self._bart = self._model.get_base_model() if tuning == "lora" else self._model
        self._chances: Any = None
        if tuning == "lora" and self._half:
            _halve_frozen_weights(self._model)

    @property
    def weights(self) -> dict[str, Any]:
        """Those that learn, by name."""
        return {name: each for name, each in self._model.named_parameters() if each.requires_grad}

    def count_tokens(self, texts: Iterable[str]) -> list[int]:
        return [len(self._token_ids(text)) for text in texts]

    def sample_vocabulary(self, texts: Iterable[str]) -> None:
        """From now on the softmax runs over a sample of tokens, likelier the commoner in `texts`.

        The full head is nearly half of the decoder's work.
        """
        tokens = torch.tensor([token for text in texts for token in self._token_ids(text)])
        shares = tokens.bincount(minlength=len(self._bart.lm_head.weight)) / len(tokens)
        least = max(_RAREST_CHANCE, _FEWEST_DRAWS / len(shares))
        self._chances = (shares / _COMMON_SHARE + least).clamp(max=1).to(self.device)

    def mean_loss(self, examples: Sequence[Example]) -> Any:
        """The loss per token of whole texts, the marks of their start and end included."""
        [(labels, losses)] = self._token_losses([examples])
        return losses.sum() / (labels != self.tokenizer.pad_token_id).sum()

    def text_losses(self, *groups: Sequence[Example]) -> list[Any]:
        """For each group, each target's loss as generation scores it: the sum over its text.

        Each group is padded by itself, and all share one sample of the vocabulary.
        """
        start, end = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id
        return [
            losses.masked_fill((labels == start) | (labels == end), 0).sum(dim=1)
            for labels, losses in self._token_losses(groups)
        ]

    def write(self, sources: Sequence[str], fewest: int, most: int) -> list[str]:
        """Greedy decoding, between these numbers of tokens."""
        settings = {"num_beams": 1, "no_repeat_ngram_size": 3, "early_stopping": False}
        with torch.no_grad(), self._autocast():
            tokens = self._bart.generate(
                **self._encode(sources), **settings, min_length=fewest, max_length=most
            )
        texts = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [" ".join(text.split()) for text in texts]

    def save(self, folder: Path) -> None:
        """Writes what the model options accept. Each file appears whole or not at all."""
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            if self._bart is self._model:
                self._model.save_pretrained(draft)
                self.tokenizer.save_pretrained(draft)
            else:
                # Left to decide this, peft asks the hub about the base model.
                self._model.save_pretrained(draft, save_embedding_layers=False)
            for path in Path(draft).iterdir():
                # peft's README is an empty form, which must not replace a real model card.
                if path.name != "README.md":
                    os.replace(path, folder / path.name)
        if self._bart is self._model:
            # An earlier run's adapter would hide the new model.
            (folder / peft.utils.CONFIG_NAME).unlink(missing_ok=True)

    def _token_losses(self, groups: Sequence[Sequence[Example]]) -> Iterator[tuple[Any, Any]]:
        sources = [self._encode([source for source, _ in group]) for group in groups]
        targets = [self._encode([target for _, target in group]) for group in groups]
        vocabulary, head, bias = self._draw_head([batch.input_ids for batch in sources + targets])
        for source, target in zip(sources, targets, strict=True):
            labels, real = target.input_ids, target.attention_mask.bool()
            with self._autocast():
                logits = torch.nn.functional.linear(self._decode(source, labels)[real], head)
            answers = torch.searchsorted(vocabulary, labels[real])
            losses = torch.nn.functional.cross_entropy(
                logits.float() + bias, answers, reduction="none"
            )
            yield labels, losses.new_zeros(labels.shape).masked_scatter(real, losses)

    def _token_ids(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False, verbose=False).input_ids)

    def _encode(self, texts: Sequence[str]) -> Any:
        limit = self._bart.config.max_position_embeddings
        batch = self.tokenizer(
            list(texts), padding=True, truncation=True, max_length=limit, return_tensors="pt"
        )
        return batch.to(self.device)

    def _decode(self, source: Any, labels: Any) -> Any:
        inputs = self._bart.prepare_decoder_input_ids_from_labels(labels)
        return self._bart.model(**source, decoder_input_ids=inputs, use_cache=False)[0]

    def _draw_head(self, batches: Sequence[Any]) -> tuple[Any, Any, Any]:
        head, bias = self._bart.lm_head.weight, self._bart.final_logits_bias[0]
        if self._chances is None:
            return torch.arange(len(head), device=self.device), head, bias
        chances = self._chances.index_fill(0, torch.cat([ids.flatten() for ids in batches]), 1)
        vocabulary = chances.bernoulli().nonzero().flatten()
        # A token drawn with chance p stands for 1/p tokens, which keeps the softmax's sum fair.
        return vocabulary, head[vocabulary], bias[vocabulary] - chances[vocabulary].log()

    def _autocast(self) -> Any:
        return torch.autocast(self.device, torch.bfloat16, enabled=self._half)


def _pick_device(device: str) -> str:
    if device == "cuda" and not torch.cuda.is_available():
        raise TexdeckError("torch finds no CUDA device; leave --device out, or make it cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def _has_fast_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _load(name: str) -> tuple[Any, Any]:
    transformers.logging.disable_progress_bar()
    is_adapter = Path(name, peft.utils.CONFIG_NAME).exists()
    try:
        base = peft.PeftConfig.from_pretrained(name).base_model_name_or_path if is_adapter else name
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, split_special_tokens=True)
        # On a processor, the fused attention kernel is several times slower in bfloat16.
        model = transformers.BartForConditionalGeneration.from_pretrained(
            base, attn_implementation="eager", dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise TexdeckError(f"Cannot load {name} ({cause}); name a BART or an adapter.") from error
    if not is_adapter:
        return tokenizer, model
    try:
        return tokenizer, peft.PeftModel.from_pretrained(model, name, is_trainable=True)
    except (RuntimeError, ValueError) as error:
        raise TexdeckError(
            f"The adapter {name} was made for another base model than {base};"
            f" name its true base in {peft.utils.CONFIG_NAME}."
        ) from error


def _choose_weights(model: Any, tuning: str) -> Any:
    if isinstance(model, peft.PeftModel):
        if tuning == "lora":
            return model
        model = model.merge_and_unload()
    if tuning == "lora":
        return peft.get_peft_model(model, peft.LoraConfig(**_LORA))
    model.requires_grad_(tuning == "all")
    if tuning == "head":
        # BART's head is its embedding table. A copy lets the head learn alone, and transformers
        # then expects the encoder and the decoder to have their own too.
        for layer in (
            model.lm_head,
            model.model.encoder.embed_tokens,
            model.model.decoder.embed_tokens,
        ):
            layer.weight = torch.nn.Parameter(layer.weight.detach().clone(), layer is model.lm_head)
        model.config.tie_word_embeddings = False
    return model


def _halve_frozen_weights(model: Any) -> None:
    """Spares autocast from converting the same weights, and LoRA its inputs, at every step."""
    for weight in model.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.to(torch.bfloat16)
    for module in model.modules():
        if isinstance(module, peft.tuners.lora.LoraLayer):
            module.cast_input_dtype_enabled = False
