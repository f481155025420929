"""The summariser and the expander, as the rest of texdeck sees them."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from texdeck.models.cache import ResultCache
from texdeck.models.hardware import choose_device, count_threads, return_memory
from texdeck.models.runner import Decoding, DeviceError, Runner
from texdeck.models.sources import expander_source, summariser_source
from texdeck.models.store import StoredModel, prepare
from texdeck.models.summary_text import finish_summary, split_summary
from texdeck.models.tokens import Tokens
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import Problem, Source

# Part of every cache key. Raise it with any change to what the runner gives for the same job.
_RESULTS_VERSION = 4
_WHOLE_SUMMARY = Decoding(least_tokens=56, most_tokens=142)  # As bart-large-cnn is published.
_EXPANSION = Decoding(least_tokens=1, most_tokens=256)
# A batch lasts as long as its longest summary, so the rare long ones are finished by copying.
_SENTENCE_TOKENS = 12
_SPARE_TOKENS = 12

Job = TypeVar("Job")


class ModelPool:
    """Keeps models in memory from one run to the next."""

    def __init__(self) -> None:
        self._runners: dict[str, tuple[object, Runner]] = {}
        self._tokens: dict[str, Tokens] = {}
        self.failed_devices: set[str] = set()

    def open(self, options: Options, monitor: Monitor) -> "Models":
        """Nothing is fetched or loaded until a result is missing from the cache."""
        return Models(self, options, monitor)

    def release(self) -> None:
        """Frees the models. A run that is under way loads them again."""
        self._runners.clear()
        self._tokens.clear()
        self.failed_devices.clear()
        return_memory()

    def tokens(self, model: StoredModel) -> Tokens:
        tokens = self._tokens.get(model.tokenizer_digest) or Tokens(model.folder)
        self._tokens[model.tokenizer_digest] = tokens
        return tokens

    def runner(self, role: str, model: StoredModel, device: str, threads: int) -> Runner:
        """A role holds one model at a time, so that changing options does not pile them up."""
        settings = (model, device, threads)
        held = self._runners.get(role)
        if held is None or held[0] != settings:
            # A step of decoding is too small to share between threads, so batches run side by side.
            # More than two workers would leave each too little memory for a batch.
            workers = min(threads, 2)
            held = settings, Runner(model, self.tokens(model), device, workers, threads // workers)
            self._runners[role] = held
        return held[1]


class Models:
    """One run's access to both models. A result depends on its own input alone."""

    def __init__(self, pool: ModelPool, options: Options, monitor: Monitor) -> None:
        self._pool = pool
        self._options = options
        self._monitor = monitor
        self._cache = ResultCache(options.cache_megabytes, monitor)

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Without the start and end tokens. Where the tokenizers differ, the larger count."""
        tokenizers = {self._pool.tokens(model) for model in (self._summariser, self._expander)}
        counts = []
        for text in texts:
            self._monitor.check()
            counts.append(max(len(tokens.encode(text)) for tokens in tokenizers))
        return counts

    def summarise(
        self, texts: Sequence[str], sentences: int | Sequence[int] | None
    ) -> list[tuple[str, ...]]:
        """At most so many sentences of each text's summary; None gives the whole summary."""
        counts = sentences if isinstance(sentences, Sequence) else [sentences] * len(texts)
        jobs = [(text, summary_decoding(n)) for text, n in zip(texts, counts, strict=True)]
        results = self._results("Summarising", "summariser", Runner.generate, jobs)
        summaries = []
        for text, count, (summary, stopped) in zip(texts, counts, results, strict=True):
            found = split_summary(summary, text)
            summaries.append(tuple((finish_summary(found, text) if stopped else found)[:count]))
        return summaries

    def losses(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each summary and text, the text's negative log-likelihood, summed over tokens."""
        return self._results("Scoring", "expander", Runner.score, pairs)

    def expand(self, summaries: Sequence[str]) -> list[str]:
        jobs = [(summary, _EXPANSION) for summary in summaries]
        return [text for text, _ in self._results("Expanding", "expander", Runner.generate, jobs)]

    @cached_property
    def _summariser(self) -> StoredModel:
        return prepare(summariser_source(self._options), self._monitor)

    @cached_property
    def _expander(self) -> StoredModel:
        return prepare(expander_source(self._options), self._monitor)

    def _results(
        self,
        stage: str,
        role: str,
        method: Callable[[Runner, Sequence[Job], Monitor], Iterator[dict[int, Any]]],
        jobs: Sequence[Job],
    ) -> list[Any]:
        """Takes what it can from the cache, and stores each batch of the rest as it ends."""
        if not jobs:
            return []
        model = self._summariser if role == "summariser" else self._expander
        device = choose_device(self._options)
        automatic = self._options.device == "auto"
        if automatic and device in self._pool.failed_devices:
            device = "cpu"
        keys = [_cache_key(model.digest, device, job) for job in jobs]
        known = self._cache.get(keys)
        missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in known}
        if missing:
            self._monitor.check()
            self._monitor.report(stage, 0, len(missing))
            order, done = list(missing), 0
            runner = self._pool.runner(role, model, device, count_threads(self._options))
            try:
                for batch in method(runner, list(missing.values()), self._monitor):
                    fresh = {order[index]: result for index, result in batch.items()}
                    self._cache.put(fresh)
                    known |= fresh
                    done += len(fresh)
                    self._monitor.report(stage, done, len(missing))
            except DeviceError as error:
                self._pool.release()
                if not automatic or device == "cpu":
                    raise
                self._pool.failed_devices.add(device)
                message = f"{error} The processor stood in."
                self._monitor.warn(Problem(Source(str(model.folder), 1), message))
                return self._results(stage, role, method, jobs)
        return [known[key] for key in keys]


def summary_decoding(sentences: int | None) -> Decoding:
    if sentences is None:
        return _WHOLE_SUMMARY
    return Decoding(1, sentences * _SENTENCE_TOKENS + _SPARE_TOKENS, sentences)


def _cache_key(*parts: object) -> bytes:
    encoded = json.dumps([_RESULTS_VERSION, *parts]).encode()
    return hashlib.blake2b(encoded, digest_size=16).digest()
