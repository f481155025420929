"""The two baselines of speed.py that run on transformers. Each call is one process.

prepare FOLDER              quantises the models for the peer, as texdeck converts its own
peer FOLDER ARGUMENT...     runs texdeck's command line with torch in place of CTranslate2
reference ROOT.tex BLOCKS   times the thesis as written on a sample, and prints the estimate
"""

import json
import statistics
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from transformers import BartForConditionalGeneration

from texdeck.cli.main import main as run_texdeck
from texdeck.compose.gains import ExactGain
from texdeck.compose.segmentation import segment
from texdeck.models import pool
from texdeck.models.download import fetch
from texdeck.models.hardware import count_threads, tune_process
from texdeck.models.runner import Decoding, Search
from texdeck.models.sources import ModelSource, expander_source, summariser_source
from texdeck.models.store import StoredModel, prepare
from texdeck.models.tokens import TOKENIZER, Tokens
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.reader.read import read_paper

OPTIONS = Options(device="cpu")
SOURCES = (summariser_source(OPTIONS), expander_source(OPTIONS))
START, PAD, END = 0, 1, 2
# In tokens, with the padding.
DECODING_BATCH = 2400
SCORING_BATCH = 400


def main(job: str, first: str, *rest: str) -> None:
    torch.set_grad_enabled(False)
    torch.set_num_threads(count_threads(OPTIONS))
    if job == "prepare":
        for source in SOURCES:
            save_quantised(source, Path(first))
    elif job == "peer":
        tune_process()
        TorchRunner.folder = Path(first)
        pool.Runner = TorchRunner
        sys.exit(run_texdeck(rest))
    else:
        print(json.dumps(estimate_reference(Path(first), int(rest[0]))))


def load(source: ModelSource) -> Any:
    folder = fetch(source.base, source.base_name, Monitor())
    model = BartForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    if source.adapter:
        from peft import PeftModel

        model = PeftModel.from_pretrained(model, source.adapter).merge_and_unload()
    return model.eval()


def save_quantised(source: ModelSource, folder: Path) -> None:
    rules = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    model = torch.ao.quantization.quantize_dynamic(load(source), rules, inplace=True)
    torch.save(model, folder / source.key())


class Numbers:
    """Texts as padded token numbers."""

    def __init__(self, model: StoredModel) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(model.folder / TOKENIZER))

    def __call__(self, texts: Sequence[str]) -> Any:
        rows = [torch.tensor(self._tokenizer.encode(text).ids) for text in texts]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD)


class TorchRunner:
    """Our runner's work with dynamic int8. It pads as it likes, so its results may vary."""

    folder: Path

    def __init__(self, model: StoredModel, tokens: Tokens, *_: object) -> None:
        self._model = torch.load(self.folder / model.folder.name, weights_only=False, mmap=True)
        self._tokens = tokens
        self._numbers = Numbers(model)

    def generate(self, jobs: Sequence[tuple[str, Decoding]], _: Monitor) -> Iterator[dict]:
        for batch in self._batches([text for text, _ in jobs], DECODING_BATCH):
            yield dict(zip(batch, self._decode([jobs[index] for index in batch]), strict=True))

    def score(self, pairs: Sequence[tuple[str, str]], _: Monitor) -> Iterator[dict]:
        for batch in self._batches([summary + text for summary, text in pairs], SCORING_BATCH):
            sources, labels = map(self._numbers, zip(*(pairs[i] for i in batch), strict=True))
            inputs = self._model.prepare_decoder_input_ids_from_labels(labels)
            logits = self._model(sources, sources != PAD, inputs, use_cache=False).logits
            losses = logits.logsumexp(-1) - logits.gather(2, labels[..., None])[..., 0]
            yield dict(zip(batch, (losses * (labels > END)).sum(1).tolist(), strict=True))

    def _decode(self, jobs: list[tuple[str, Decoding]]) -> list[tuple[str, bool]]:
        """Unlike transformers' own search, this pads no encoder input and drops finished rows."""
        states = [self._model.model.encoder(self._numbers([text]))[0][0] for text, _ in jobs]
        memory = torch.nn.utils.rnn.pad_sequence(states, batch_first=True)
        mask = self._numbers([text for text, _ in jobs]) != PAD
        search = Search(jobs, self._tokens, threading.Event())
        rows, last, cache = list(range(len(jobs))), torch.tensor([[END, START]] * len(jobs)), None
        for ids in search.ids:
            ids.append(START)
        while rows:
            output = self._model.model.decoder(last, None, memory, mask, past_key_values=cache)
            logits, cache = self._model.lm_head(output[0][:, -1]), output.past_key_values
            for place, ids in enumerate(search.ids[row] for row in rows):
                repeats = (ids[i + 2] for i in range(len(ids) - 2) if ids[i : i + 2] == ids[-2:])
                logits[place, [START, *repeats]] = -torch.inf
            last = logits.argmax(-1, keepdim=True)
            alive = [
                place
                for place, (row, token) in enumerate(zip(rows, last[:, 0].tolist(), strict=True))
                if not search.step(SimpleNamespace(batch_id=row, token_id=token)) and token != END
            ]
            if len(alive) < len(rows):
                rows, keep = [rows[place] for place in alive], torch.tensor(alive, dtype=int)
                last, memory, mask = last[keep], memory[keep], mask[keep]
                cache.batch_select_indices(keep)
        return search.results()

    def _batches(self, texts: Sequence[str], budget: int) -> Iterator[list[int]]:
        sizes = [len(self._tokens.encode(text)) + 2 for text in texts]
        waiting = sorted(range(len(texts)), key=sizes.__getitem__, reverse=True)
        while waiting:
            count = max(1, budget // sizes[waiting[0]])
            yield waiting[:count]
            waiting = waiting[count:]


def estimate_reference(root: Path, samples: int) -> dict[str, float]:
    """float32, the summariser's published search (4 beams), and one block at a time."""
    blocks = sorted(list_blocks(root), key=len)
    start = time.perf_counter()
    summariser, expander = map(load, SOURCES)
    loading = time.perf_counter() - start
    numbers = Numbers(prepare(SOURCES[0], Monitor()))
    times = []
    for share in range(samples):  # The middle block of each equal share, by length.
        text = numbers([blocks[int(len(blocks) * (share + 0.5) / samples)]])
        start = time.perf_counter()
        expander(input_ids=summariser.generate(text)[:, 1:], labels=text)
        times.append(time.perf_counter() - start)
    return {"seconds": loading + len(blocks) * statistics.mean(times), "blocks": len(blocks)}


def list_blocks(root: Path) -> list[str]:
    """What exact scoring reads if the shortest blocks merge first, and only down to the maximum.

    The true order needs the models. This one keeps the blocks few and short.
    """
    blocks: list[str] = []

    def summarise(texts: Sequence[str], _: None) -> list[tuple[str]]:
        blocks.extend(texts)
        return [("",)] * len(texts)

    models = SimpleNamespace(
        count_tokens=pool.ModelPool().open(OPTIONS, Monitor()).count_tokens,
        summarise=summarise,
        losses=lambda pairs: [len(text) ** 2 for _, text in pairs],
    )
    # The thesis selects nothing: it reads the whole body.
    body = (each for each in read_paper(root).sections if not (each.abstract or each.appendix))
    runs = [section.paragraphs for section in body if section.paragraphs]
    segment(runs, ExactGain(models), *OPTIONS.slide_bounds)
    return blocks


if __name__ == "__main__":
    main(*sys.argv[1:])
