"""What the tests of the models share."""

import subprocess
import sys
import textwrap
from dataclasses import replace

from support.tiny_bart import tiny_bart
from texdeck.models.pool import ModelPool
from texdeck.models.store import prepare
from texdeck.models.tokens import END, START, Tokens
from texdeck.monitor import Monitor
from texdeck.options import Options

SUMMARY = "The pump moves water uphill."
TEXT = (
    "A ram pump lifts water with no motor. It lets a stream gather speed in a pipe and then shuts"
    " a valve, so that the shock drives a small share of the water uphill. We built twelve such"
    " pumps from scrap, and ran them for a year. Nine of them needed no repair at all."
)


class Recorder(Monitor):
    """Keeps every report, and cancels at the first one of which `cancel_at` is true."""

    def __init__(self, cancel_at=lambda stage, done: False):
        super().__init__()
        self.reports = []
        self._cancel_at = cancel_at

    def report(self, stage, done=0, total=0):
        self.reports.append((stage, done, total))
        if self._cancel_at(stage, done):
            self.cancelled.set()

    def computed(self):
        """How many results were not in the cache."""
        return sum(total for _, done, total in self.reports if done == 0)


def lively_bart(folder, **settings):
    """A tiny BART whose biases and norms are random too, so that each tensor matters."""
    import torch

    model = load(tiny_bart(folder, **settings))
    noise = torch.Generator().manual_seed(1)
    for tensor in (*model.parameters(), model.final_logits_bias):
        tensor.data += 0.15 * torch.randn(tensor.shape, generator=noise)
    model.save_pretrained(folder)
    return folder


def load(name):
    import torch
    from transformers import BartForConditionalGeneration

    return BartForConditionalGeneration.from_pretrained(name, dtype=torch.float32).eval()


def open_models(folder, monitor=None, pool=None, **options):
    options = Options(summariser=str(folder), expander=str(folder), **{"device": "cpu", **options})
    return (pool or ModelPool()).open(options, monitor or Monitor())


def log_probabilities(source, reference, precision="float32", pairs=((SUMMARY, TEXT),)):
    """Ours and those of a transformers model, for each token of the texts."""
    import ctranslate2
    import torch
    from tokenizers import Tokenizer

    folder = prepare(replace(source, precision=precision), Monitor()).folder
    tokens, translator = Tokens(folder), ctranslate2.Translator(str(folder), intra_threads=1)
    number = Tokenizer.from_file(str(folder / "tokenizer.json")).token_to_id
    ours, theirs = [], []
    for pair in pairs:
        summary, text = ([START, *tokens.encode(part), END] for part in pair)
        ours += translator.score_batch([summary], [text[:-1]])[0].log_probs[1:-1]
        inputs, labels = (torch.tensor([list(map(number, part))]) for part in (summary, text))
        with torch.no_grad():
            scores = reference(input_ids=inputs, labels=labels).logits.log_softmax(-1)
        theirs += scores.gather(2, labels[..., None]).flatten()[1:-1].tolist()
    return ours, theirs


def run_python(code, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
