"""The child process of `download`. It reports on standard output, in lines of JSON."""

import json
import signal
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import errors, hf_hub_download
from huggingface_hub.utils import tqdm

from texdeck.errors import TexdeckError
from texdeck.models.sources import read_bart_config, read_json

_ABSENT = errors.RemoteEntryNotFoundError


def main(repository: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        _say(folder=str(_download(repository)))
    except Exception as error:  # The hub client lets the errors of several libraries through.
        _say(error=_explain(error))


def _download(repository: str) -> Path:
    def get(name: str, **settings: Any) -> Path:
        return Path(hf_hub_download(repository, name, **settings))

    folder = get("config.json").parent
    read_bart_config(folder, "it")
    try:
        get("tokenizer.json")
    except _ABSENT:
        get("vocab.json")
        get("merges.txt")
    try:
        get("model.safetensors", tqdm_class=_Progress)
    except _ABSENT:
        for shard in sorted(
            set(read_json(get("model.safetensors.index.json"))["weight_map"].values())
        ):
            get(shard, tqdm_class=_Progress)
    return folder


def _explain(error: Exception) -> str:
    """The cause and the remedy, as a clause and a sentence without its full stop."""
    if isinstance(error, TexdeckError):
        return str(error).rstrip(".")
    if isinstance(error, _ABSENT):
        return "it has no safetensors weights or no tokenizer. Name another model"
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "there is no such folder, and no such public model on the hub. Check the name"
    if isinstance(error, errors.LocalEntryNotFoundError):
        return "the Hugging Face hub cannot be reached. Connect to the network once"
    cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return f"{cause}. Try again"


class _Progress(tqdm):
    """Stands in for the hub client's progress bar."""

    def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
        super().__init__(total=total, initial=initial, disable=True)
        self.update(0)

    def update(self, n: float | None = 1) -> None:
        self.n += n or 0
        _say(done=self.n, total=self.total or 0)


def _say(**news: object) -> None:
    # One write a line, because several threads may report at once.
    sys.stdout.write(json.dumps(news) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1])
