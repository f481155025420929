"""The child process of `download`. It reports on standard output, in lines of JSON."""

import json
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.utils.tqdm import tqdm

from texdeck.errors import TexdeckError
from texdeck.models.sources import TOKENIZER_FILES, WEIGHT_FILES, read_bart_config, read_shards

_ABSENT = errors.RemoteEntryNotFoundError
_ANSWER_SECONDS = 15


def main(repository: str) -> None:
    # Exiting, unlike dying, lets the hub client delete a half-written file.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        _say(folder=str(_download(repository)))
    except Exception as error:  # The hub client lets the errors of several libraries through.
        _say(error=_explain(error))


def _download(repository: str) -> Path:
    _knock(repository)
    folder = Path(hf_hub_download(repository, "config.json")).parent
    read_bart_config(folder, "it")

    def get(name: str, **settings: Any) -> Any:
        # The folder is named after a commit, so that all files come from the same one.
        return hf_hub_download(repository, name, revision=folder.name, **settings)

    def sizes(names: list[str]) -> dict[str, int]:
        return {name: get(name, dry_run=True).file_size for name in names}

    def weights() -> dict[str, int]:
        for name in WEIGHT_FILES:
            with suppress(_ABSENT):
                return sizes(read_shards(Path(get(name))) if name.endswith(".json") else [name])
        raise TexdeckError("it has no weights for PyTorch. Name another model")

    def tokenizer() -> dict[str, int]:
        for names in TOKENIZER_FILES:
            with suppress(_ABSENT):
                return sizes(list(names))
        raise TexdeckError("it has no tokenizer. Name another model")

    files = tokenizer() | weights()
    _say(done=0, total=sum(files.values()))
    for name, size in files.items():
        get(name, tqdm_class=_Progress)
        _Progress.finished += size
    return folder


def _knock(repository: str) -> None:
    """Without a network this fails at once, where a download would retry for half a minute."""
    try:
        get_hf_file_metadata(hf_hub_url(repository, "config.json"), timeout=_ANSWER_SECONDS)
    except (errors.HfHubHTTPError, errors.HFValidationError):
        raise
    except Exception as error:
        raise errors.LocalEntryNotFoundError(str(error)) from error


def _explain(error: Exception) -> str:
    """The cause and the remedy, as a clause and a sentence without its full stop."""
    if isinstance(error, TexdeckError):
        return str(error).rstrip(".")
    if isinstance(error, _ABSENT):
        return "it has no config.json. Name a whole BART, or the folder of an adapter"
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "there is no such folder, and no such public model on the hub. Check the name"
    if isinstance(error, errors.LocalEntryNotFoundError):
        return "the Hugging Face hub cannot be reached. Connect to the network once"
    if isinstance(error, errors.HfHubHTTPError):
        return f"the hub answered {error.response.status_code}. Check the name and try again"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. Set HF_HOME to a writable folder with room"
    cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return f"the download broke off ({cause}). Try again"


class _Progress(tqdm):
    """Stands in for the hub client's progress bars, of which one file may have two."""

    finished = 0  # The bytes of the files before this one.

    def __init__(self, *, total: int | None = None, **_: Any) -> None:
        super().__init__(total=total, disable=True)  # type: ignore[no-untyped-call]

    def update(self, n: float | None = 1) -> None:
        self.n += n or 0
        _say(done=self.finished + self.n)


def _say(**news: object) -> None:
    # One write a line, because several threads may report at once.
    sys.stdout.write(json.dumps(news) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1])
