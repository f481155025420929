"""Runs one converted model on CTranslate2, in batches that can be cancelled.

A result must not depend on the rest of its batch, or a deck would depend on what the cache held.
The number of items changes nothing, but their padding does: it reorders sums in attention, and
int8 rounding magnifies that last bit into other words. So a text is scored alone, and is always
padded to the same width for decoding.
"""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from texdeck.errors import TexdeckError
from texdeck.models.hardware import return_memory, tune_process
from texdeck.models.store import StoredModel
from texdeck.models.summary_text import split_summary
from texdeck.models.tokens import END, START, Tokens
from texdeck.monitor import Monitor

# Each step of decoding reads all weights once, whatever the batch, so batches are as large as
# memory allows: a large BART keeps 100 kB for each token. The workers share this many.
BATCH_TOKENS = 4400
# More widths mean less padding but more batches. A longer text is not padded at all.
_WIDTHS = (128, 256)
_POLL_SECONDS = 0.1

Result = TypeVar("Result")


class Decoding(NamedTuple):
    """When a greedy search stops."""

    least_tokens: int
    most_tokens: int
    sentences: int | None = None


class DeviceError(TexdeckError):
    """The device is absent, lacks a library or ran out of memory."""


class Runner:
    """Both methods yield results by index, a batch at a time, in no particular order."""

    def __init__(
        self, model: StoredModel, tokens: Tokens, device: str, workers: int, threads: int
    ) -> None:
        self._model = model
        self._tokens = tokens
        self._device = device
        self._workers = workers
        self._threads = threads
        tune_process()
        self._executor = ThreadPoolExecutor(self._workers)
        self._loaded: list[Any] = []
        self._loading = self._executor.submit(self._load)
        # This runs at exit too: a thread of CTranslate2 that outlives Python aborts the process.
        weakref.finalize(self, _unload, self._loaded)

    def generate(
        self, jobs: Sequence[tuple[str, Decoding]], monitor: Monitor
    ) -> Iterator[dict[int, tuple[str, bool]]]:
        """The text that the model writes, and whether the token limit stopped it."""
        sources = [[*self._encode(text), END] for text, _ in jobs]
        decodings = [decoding for _, decoding in jobs]
        widths = [self._width(source) for source in sources]

        def work(batch: list[int], stop: threading.Event) -> list[tuple[str, bool]]:
            search = Search([jobs[index] for index in batch], self._tokens, stop)
            items, width = [sources[index] for index in batch], widths[batch[0]]
            if width > max(map(len, items)):
                items.append([END] * width)  # CTranslate2 pads only to the longest item.
            longest = self._model.positions - 1
            self._translator().translate_batch(
                items,
                target_prefix=[[START]] * len(items),
                beam_size=1,
                no_repeat_ngram_size=3,
                suppress_sequences=[[START]],  # Or bart-large-cnn spends steps on repeating it.
                min_decoding_length=min(decodings[batch[0]].least_tokens, longest),
                max_decoding_length=longest,
                max_input_length=0,
                callback=search.step,
            )
            return search.results()

        batches = _fill_batches(widths, decodings, BATCH_TOKENS // self._workers)
        return self._run(work, batches, monitor)

    def score(
        self, pairs: Sequence[tuple[str, str]], monitor: Monitor
    ) -> Iterator[dict[int, float]]:
        """The negative log-likelihood of each text given its summary, START and END left out."""
        sources = [[*self._encode(summary), END] for summary, _ in pairs]
        targets = [self._encode(text) for _, text in pairs]  # CTranslate2 adds their END.

        def work(batch: list[int], _: threading.Event) -> list[float]:
            [index] = batch
            [result] = self._translator().score_batch(
                [sources[index]], [targets[index]], max_input_length=0
            )
            return [-sum(result.log_probs[1:-1])]

        return self._run(work, [[index] for index in range(len(pairs))], monitor)

    def _width(self, source: list[str]) -> int:
        width = next((width for width in _WIDTHS if width >= len(source)), len(source))
        return min(width, self._model.positions)

    def _translator(self) -> Any:
        self._loading.result()
        return self._loaded[0]

    def _load(self) -> None:
        import ctranslate2

        translator = ctranslate2.Translator(
            str(self._model.folder),
            self._device,
            inter_threads=self._workers,
            intra_threads=self._threads,
        )
        self._loaded.append(translator)

    def _encode(self, text: str) -> list[str]:
        tokens = [START, *self._tokens.encode(text)]
        if len(tokens) >= self._model.positions:
            raise TexdeckError(
                f"A text of {len(tokens) + 1} tokens is too long for {self._model.name},"
                f" which reads {self._model.positions}; name a model that reads more."
            )
        return tokens

    def _run(
        self,
        work: Callable[[list[int], threading.Event], list[Result]],
        batches: list[list[int]],
        monitor: Monitor,
    ) -> Iterator[dict[int, Result]]:
        """Waits here while other threads compute, so that a cancel is seen at once."""
        stop = threading.Event()
        pending = {self._executor.submit(work, batch, stop): batch for batch in batches}
        try:
            while pending:
                for future in wait(pending, _POLL_SECONDS, FIRST_COMPLETED).done:
                    yield dict(zip(pending.pop(future), self._outcome(future), strict=True))
                monitor.check()
        finally:
            stop.set()
            for future in pending:
                future.cancel()
            return_memory()

    def _outcome(self, future: Future[list[Result]]) -> list[Result]:
        try:
            return future.result()
        except (MemoryError, RuntimeError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0] or "out of memory"
            if self._device != "cpu":
                remedy = "use --device cpu"
            elif isinstance(error, MemoryError) or "alloc" in cause:
                remedy = "close other programs, or use --engine classifier"
            else:
                remedy = "run `texdeck models remove`, and it will be converted again"
            raise DeviceError(
                f"{self._model.name} cannot run with --device {self._device} ({cause}); {remedy}."
            ) from error


@dataclass
class Search:
    """Collects the tokens of a batch, and ends each item as soon as it has what is wanted."""

    jobs: list[tuple[str, Decoding]]
    tokens: Tokens
    stop: threading.Event

    def __post_init__(self) -> None:
        self.ids: list[list[int]] = [[] for _ in self.jobs]

    def step(self, step: Any) -> bool:
        if step.batch_id == len(self.jobs):
            return True  # It only sets the width.
        row: int = step.batch_id
        ids, (source, decoding) = self.ids[row], self.jobs[row]
        ids.append(step.token_id)
        if self.stop.is_set() or len(ids) >= decoding.most_tokens:
            return True
        if decoding.sentences is None:
            return False
        # A sentence is known to have ended once the next has begun.
        return len(split_summary(self.tokens.decode(ids), source)) > decoding.sentences

    def results(self) -> list[tuple[str, bool]]:
        return [
            (self.tokens.decode(ids), len(ids) >= decoding.most_tokens)
            for ids, (_, decoding) in zip(self.ids, self.jobs, strict=True)
        ]


def _unload(translators: list[Any]) -> None:
    translators.clear()
    return_memory()


def _fill_batches(widths: list[int], decodings: list[Decoding], budget: int) -> list[list[int]]:
    """The items of a batch share a width and a least length, and end at about the same step."""
    kinds: dict[tuple[int, int], list[int]] = {}
    for index in sorted(range(len(widths)), key=lambda index: -decodings[index].most_tokens):
        kinds.setdefault((widths[index], decodings[index].least_tokens), []).append(index)
    batches = []
    for (width, _), waiting in sorted(kinds.items(), reverse=True):
        while waiting:
            size = max(1, (budget - width) // (width + decodings[waiting[0]].most_tokens))
            batches.append(waiting[:size])
            waiting = waiting[size:]
    return batches
