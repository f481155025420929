"""A training run as named stages, with a checkpoint from which it resumes."""

import os
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch

from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.training.bart import Bart

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_SECONDS = 120.0
_FORMAT = 1
_WARM_UP_SHARE = 0.03

Item = TypeVar("Item")


class Session:
    """Running the same stages with the same settings again goes on from the checkpoint."""

    def __init__(
        self, folder: Path, settings: Mapping[str, Any], models: Sequence[Bart], monitor: Monitor
    ) -> None:
        self._path = folder / CHECKPOINT
        self._settings = {**settings, "format": _FORMAT}
        self._models = models
        self._monitor = monitor
        self._results: dict[str, list[Any]] = {}  # Of each stage, one for each finished item.
        self._optimiser: Any = None
        self._optimiser_state: Any = None  # That of the stage that was interrupted.
        self._saved_at = time.monotonic()
        if self._path.exists():
            self._restore()

    def map(self, stage: str, work: Callable[[Item], Any], items: Sequence[Item]) -> list[Any]:
        """The result of `work` for each item. It must be made of plain values."""
        results = self._results.setdefault(stage, [])
        for step in range(len(results), len(items)):
            self._monitor.report(stage, step, len(items))
            # With a seed for each step, a resumed run ends as an unbroken one does.
            torch.manual_seed(self._settings["seed"] * len(items) + step)
            results.append(work(items[step]))
            if time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
                self._save()
        return results

    def fit(
        self, stage: str, model: Bart, batches: Sequence[Item], loss: Callable[[Item], Any]
    ) -> list[float]:
        """One AdamW step for each batch. Returns the loss at each."""
        if len(self._results.get(stage, ())) == len(batches):
            return self._results.get(stage, [])
        weights = list(model.weights.values())
        optimiser = self._optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), fused=True)
        if self._results.get(stage):
            optimiser.load_state_dict(self._optimiser_state)

        def learn(step: int) -> float:
            rate = self._settings["learning_rate"] * _rate_factor(step, len(batches))
            optimiser.param_groups[0]["lr"] = rate
            value = loss(batches[step])
            value.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            return float(value.detach())

        losses = self.map(stage, learn, range(len(batches)))
        self._optimiser = None
        return losses

    def finish(self) -> None:
        self._path.unlink(missing_ok=True)

    def _save(self) -> None:
        state = {
            "settings": self._settings,
            "results": self._results,
            "weights": [model.weights for model in self._models],
            "optimiser": self._optimiser and self._optimiser.state_dict(),
        }
        # The earlier checkpoint gives way only to a whole one.
        draft = self._path.with_suffix(".part")
        with draft.open("wb") as file:
            torch.save(state, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        self._saved_at = time.monotonic()

    def _restore(self) -> None:
        try:
            state = torch.load(self._path, map_location="cpu", weights_only=True)
        except (EOFError, OSError, RuntimeError, pickle.UnpicklingError) as error:
            raise TexdeckError(f"{self._path} is damaged; delete it to start again.") from error
        changed = [
            name for name, value in self._settings.items() if state["settings"].get(name) != value
        ]
        if changed:
            raise TexdeckError(
                f"{self._path} is from a run with another {changed[0].replace('_', ' ')};"
                " repeat that run's command to resume it, or delete the file to start again."
            )
        self._results, self._optimiser_state = state["results"], state["optimiser"]
        for model, saved in zip(self._models, state["weights"], strict=True):
            for name, weight in model.weights.items():
                weight.data.copy_(saved[name].data)


def _rate_factor(step: int, steps: int) -> float:
    """A short rise, then a straight fall."""
    return min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
