"""A tiny BART with random weights and its own tokenizer, for tests that need no download."""

import json
from pathlib import Path

SPECIAL_TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
TRAINING_TEXT = (
    "We propose a new method that makes the model faster. The results show that it works well. "
    "Each block of the paper becomes a slide, and the loss falls with training. "
    "Our experiments use three data sets. This section describes related work on the problem."
)


def tiny_bart(folder: Path, seed: int = 0, **settings) -> Path:
    """Writes a folder that both transformers and texdeck load. `settings` go to BartConfig."""
    import torch
    from transformers import BartConfig, BartForConditionalGeneration

    folder.mkdir(parents=True, exist_ok=True)
    sizes = {
        "vocab_size": _write_tokenizer(folder),
        "d_model": 32,
        "encoder_layers": 2,
        "decoder_layers": 2,
        "encoder_attention_heads": 4,
        "decoder_attention_heads": 4,
        "encoder_ffn_dim": 64,
        "decoder_ffn_dim": 64,
    }
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        BartForConditionalGeneration(BartConfig(**sizes | settings)).save_pretrained(folder)
    return folder


def _write_tokenizer(folder: Path) -> int:
    from tokenizers import ByteLevelBPETokenizer, processors

    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(
        [TRAINING_TEXT], 500, min_frequency=1, show_progress=False, special_tokens=SPECIAL_TOKENS
    )
    tokenizer.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 1024}))
    return tokenizer.get_vocab_size()
