"""The floor of speed.py: one int8 encoder pass of the summariser over the selected paragraphs.

python benchmarks/speed_floor.py ROOT.tex
"""

import json
import shutil
import struct
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from texdeck.compose.material import Material
from texdeck.models.hardware import count_threads, tune_process
from texdeck.models.sources import summariser_source
from texdeck.models.store import prepare
from texdeck.models.tokens import END, START, Tokens
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.reader.read import read_paper

BATCH_SIZES = (1, 2, 4)
TRIAL_PARAGRAPHS = 8


def main(root: Path) -> None:
    model = prepare(summariser_source(Options()), Monitor())
    tokens = Tokens(model.folder)
    texts = [tokens.encode(each.prose) for each in Material(read_paper(root)).paragraphs()]
    piece = model.positions - 2
    sources = [[START, *t[i : i + piece], END] for t in texts for i in range(0, len(t), piece)]
    sources.sort(key=len, reverse=True)
    with tempfile.TemporaryDirectory() as scratch:
        copy_as_encoder(model.folder, Path(scratch))
        _, size, encoder = min(try_settings(scratch, sources), key=lambda trial: trial[0])
    figures = {
        "seconds": encode(encoder, sources, size),
        "tokens": sum(map(len, texts)),
        "setting": f"{size} × {encoder.num_encoders}",
    }
    print(json.dumps(figures))


def copy_as_encoder(folder: Path, target: Path) -> None:
    """The same weights under another header. A translator would also run a decoding step."""
    name = b"TransformerEncoderSpec\0"
    with (folder / "model.bin").open("rb") as whole, (target / "model.bin").open("wb") as copy:
        version, length = struct.unpack("=IH", whole.read(6))
        whole.read(length + 4)  # The specification's name and revision.
        copy.write(struct.pack(f"=IH{len(name)}sI", version, len(name), name, 1))
        shutil.copyfileobj(whole, copy)
    shutil.copy(folder / "config.json", target)
    shutil.copy(folder / "shared_vocabulary.json", target / "vocabulary.json")


def try_settings(folder: str, sources: list[list[str]]) -> Iterator[tuple[float, int, Any]]:
    """Times paragraphs of middling length with each batch size and split of the cores."""
    tune_process()
    import ctranslate2

    cores = count_threads(Options())
    trial = sources[max(0, len(sources) - TRIAL_PARAGRAPHS) // 2 :][:TRIAL_PARAGRAPHS]
    for workers in (count for count in range(1, cores + 1) if cores % count == 0):
        encoder = ctranslate2.Encoder(folder, inter_threads=workers, intra_threads=cores // workers)
        encode(encoder, [[START, END]] * workers, 1)  # The first call sets the kernels up.
        for size in BATCH_SIZES:
            yield encode(encoder, trial, size), size, encoder


def encode(encoder: Any, sources: list[list[str]], size: int) -> float:
    batches = [sources[start : start + size] for start in range(0, len(sources), size)]
    start = time.perf_counter()
    with ThreadPoolExecutor(encoder.num_encoders) as workers:
        list(workers.map(encoder.forward_batch, batches))
    return time.perf_counter() - start


if __name__ == "__main__":
    main(Path(sys.argv[1]))
