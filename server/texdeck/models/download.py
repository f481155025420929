"""Fetches a model into the Hugging Face cache.

The transfer runs in a child process, `downloader`, because a stalled connection cannot be
interrupted in any other way.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from texdeck.errors import ModelsMissingError
from texdeck.models.sources import STOCK_EXPANDER, find_weights, has_tokenizer
from texdeck.monitor import Monitor

# The size of a model is known only online. Any other is taken to be a large BART.
_MEGABYTES = {STOCK_EXPANDER: 560}
_LARGE_MEGABYTES = 1630


def fetch(repository: str, name: str, monitor: Monitor) -> Path:
    """The folder with the model's files. A model that is in the cache needs no network."""
    if folder := _cached_folder(repository):
        return folder
    monitor.report(f"Looking for {repository}")
    news = _run_downloader(repository, monitor)
    if "folder" in news:
        return Path(news["folder"])
    cause = news.get("error", "the download stopped. Try again")
    raise ModelsMissingError(
        f"Cannot fetch {name}: {cause}, or use --engine classifier, which needs no download."
    )


def missing_megabytes(repository: str) -> int:
    return 0 if _cached_folder(repository) else _MEGABYTES.get(repository, _LARGE_MEGABYTES)


def _cached_folder(repository: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json")
    except ValueError:  # The hub has no such name, which the downloader will say.
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if find_weights(folder) and has_tokenizer(folder) else None


def _run_downloader(repository: str, monitor: Monitor) -> dict[str, Any]:
    # -P keeps the working folder, which may be a paper's, out of the import path.
    command = [sys.executable, "-P", "-m", "texdeck.models.downloader", repository]
    environment = {"HF_HUB_DISABLE_TELEMETRY": "1", **os.environ}
    news: dict[str, Any] = {}
    done = 0
    with subprocess.Popen(
        command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, env=environment
    ) as child:
        listener = threading.Thread(target=_listen, args=(child.stdout, news))
        listener.start()
        try:
            while listener.is_alive():
                listener.join(0.2)
                monitor.check()
                if "total" in news:
                    total = round(news["total"] / 1e6)
                    done = min(max(done, round(news["done"] / 1e6)), total)
                    monitor.report(f"Downloading {repository} ({total:,} MB)", done, total)
        finally:
            _stop(child)
            listener.join()
    return news


def _listen(lines: Iterable[bytes], news: dict[str, Any]) -> None:
    for line in lines:
        news.update(json.loads(line))


def _stop(child: subprocess.Popen[bytes]) -> None:
    child.terminate()  # This lets it delete a half-written file.
    try:
        child.wait(1)
    except subprocess.TimeoutExpired:
        child.kill()
