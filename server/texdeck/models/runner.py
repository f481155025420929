"""Runs one converted model on CTranslate2, in batches that can be cancelled."""

import threading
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

# Decoding pays for reading the weights once a step, whatever the batch, so its batches are as
# large as memory allows: a large BART keeps 100 kB for each token. Scoring gains nothing from size.
GENERATING_TOKENS = 3200
SCORING_TOKENS = 320
_THREADS_PER_WORKER = 4
_MOST_WORKERS = 2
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

    def __init__(self, model: StoredModel, tokens: Tokens, device: str, threads: int) -> None:
        self._model = model
        self._tokens = tokens
        self._device = device
        self._workers = min(-(-threads // _THREADS_PER_WORKER), _MOST_WORKERS)
        self._threads = threads // self._workers
        self._executor = ThreadPoolExecutor(self._workers)
        self._translator = self._executor.submit(self._load)

    def generate(
        self, jobs: Sequence[tuple[str, Decoding]], monitor: Monitor
    ) -> Iterator[dict[int, tuple[str, bool]]]:
        """The text that the model writes, and whether the token limit stopped it."""
        sources = [self._encode(text) for text, _ in jobs]

        def work(batch: list[int], stop: threading.Event) -> list[tuple[str, bool]]:
            search = _Search([jobs[index] for index in batch], self._tokens, stop)
            decoding = jobs[batch[0]][1]
            self._translator.result().translate_batch(
                [[*sources[index], END] for index in batch],
                target_prefix=[[START]] * len(batch),
                beam_size=1,
                no_repeat_ngram_size=3,
                min_decoding_length=min(decoding.least_tokens, self._model.positions - 1),
                max_decoding_length=self._model.positions - 1,
                max_input_length=0,
                callback=search.step,
            )
            return search.results()

        # The items of a batch share their least length, and had best end at about the same step.
        batches = []
        for least in sorted({decoding.least_tokens for _, decoding in jobs}):
            indices = [index for index, job in enumerate(jobs) if job[1].least_tokens == least]
            sizes = {index: len(sources[index]) + jobs[index][1].most_tokens for index in indices}
            batches += _fill_batches(sizes, GENERATING_TOKENS // self._workers)
        return self._run(work, batches, monitor)

    def score(
        self, pairs: Sequence[tuple[str, str]], monitor: Monitor
    ) -> Iterator[dict[int, float]]:
        """The negative log-likelihood of each second text, without START and END, given the first."""
        sources = [self._encode(source) for source, _ in pairs]
        targets = [self._encode(target) for _, target in pairs]

        def work(batch: list[int], _: threading.Event) -> list[float]:
            results = self._translator.result().score_batch(
                [[*sources[index], END] for index in batch],
                [targets[index] for index in batch],  # CTranslate2 adds their END.
                max_input_length=0,
            )
            return [-sum(result.log_probs[1:-1]) for result in results]

        sizes = {index: len(target) for index, target in enumerate(targets)}
        return self._run(work, _fill_batches(sizes, SCORING_TOKENS), monitor)

    def _load(self) -> Any:
        tune_process()
        import ctranslate2

        return ctranslate2.Translator(
            str(self._model.folder),
            self._device,
            inter_threads=self._workers,
            intra_threads=self._threads,
        )

    def _encode(self, text: str) -> list[str]:
        tokens = [START, *self._tokens.encode(text)]
        if len(tokens) >= self._model.positions:
            raise TexdeckError(
                f"A text of {len(tokens) + 1} tokens is too long for {self._model.name},"
                f" which reads {self._model.positions}; name a model that reads 1,024."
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
class _Search:
    """Collects the tokens of a batch, and ends each item as soon as it has what is wanted."""

    jobs: list[tuple[str, Decoding]]
    tokens: Tokens
    stop: threading.Event

    def __post_init__(self) -> None:
        self.ids: list[list[int]] = [[] for _ in self.jobs]

    def step(self, step: Any) -> bool:
        ids, (source, decoding) = self.ids[step.batch_id], self.jobs[step.batch_id]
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


def _fill_batches(sizes: dict[int, int], budget: int) -> list[list[int]]:
    """Groups items of like size, the largest first, so that each padded batch fits the budget."""
    batches: list[list[int]] = []
    for index in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if batches and sizes[batches[-1][0]] * (len(batches[-1]) + 1) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches
