"""Measures the language server, each figure against its baseline from the same run.

python benchmarks/server.py ROOT.tex... [--engine bart] [--updates 100]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil

from texdeck.paper import Source
from texdeck.reader.read import read_paper

SERVER = [sys.executable, "-m", "texdeck", "serve"]
BARE = "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '0').start_io()"
COLD_READ = """import pathlib, sys, time
from texdeck.reader.read import read_paper
start = time.perf_counter()
read_paper(pathlib.Path(sys.argv[1]))
print(time.perf_counter() - start)"""
STARTS = 9
KEYSTROKES = 40
WARM_UPDATES = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path, help="root files; each folder is copied")
    parser.add_argument("--engine", default="bart", help="for the updates, on the first paper")
    parser.add_argument("--updates", type=int, default=100)
    arguments = parser.parse_args()

    print("| Measure | texdeck | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    measure_start()
    for index, paper in enumerate(arguments.papers):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TEXDECK_CACHE"] = os.path.join(scratch, "cache")
            folder = Path(scratch).resolve() / "paper"
            root = shutil.copytree(paper.parent, folder) / paper.name
            folder.chmod(0o755)
            measure_typing(root)
            if index == 0 and arguments.updates:
                measure_updates(root, arguments.engine, arguments.updates)


def measure_start() -> None:
    def answer_time(command: list[str]) -> float:
        start = time.perf_counter()
        with connect(command):
            return time.perf_counter() - start

    pairs = [
        (answer_time(SERVER), answer_time([sys.executable, "-c", BARE])) for _ in range(STARTS)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    row("Start to `initialize` answered, against bare pygls", ours * 1e3, bare * 1e3, "ms", "2")


def measure_typing(root: Path) -> None:
    """The paper and its deck are open, and each keystroke goes to another paragraph."""
    generate = [sys.executable, "-m", "texdeck", "generate", str(root), "--engine", "rules"]
    subprocess.run(generate, check=True, capture_output=True)
    cold_read = [sys.executable, "-c", COLD_READ, str(root)]
    reads, waits = [], []
    with connect(SERVER) as client:
        places = client.open_paper(root)
        client.open(root.with_name("slides.tex"))
        client.settle(root)
        print(f"| Idle memory, {root.name} open | {client.megabytes():.0f} MB | | | 120 MB |")
        for count in range(KEYSTROKES):
            if count % 10 == 0:
                reads.append(float(subprocess.check_output(cold_read)))
            start = time.perf_counter()
            client.await_diagnostics(client.type(root, next(places), "x"))
            waits.append(time.perf_counter() - start)
    wait, read = statistics.median(waits) * 1e3, statistics.median(reads) * 1e3
    row(f"Keystroke to diagnostics, against a cold read of {root.name}", wait, read, "ms", "0.2")


def measure_updates(root: Path, engine: str, updates: int) -> None:
    """A word is added before each update. The first few updates fill what is filled once."""
    call = {"uri": root.as_uri(), "engine": engine}
    command = {"command": "texdeck.generateSlides", "arguments": [call]}
    sizes = []
    with connect(SERVER) as client:
        places = client.open_paper(root)
        for _ in range(WARM_UPDATES + updates):
            client.type(root, next(places), " now")
            client.request("workspace/executeCommand", command)
            sizes.append(client.megabytes())
    title = f"Memory after {updates} updates with `{engine}`, against before them"
    row(title, sizes[-1], sizes[WARM_UPDATES - 1], "MB", "no growth")


def row(title: str, ours: float, baseline: float, unit: str, target: str) -> None:
    cells = (
        title,
        f"{ours:.0f} {unit}",
        f"{baseline:.0f} {unit}",
        f"{ours / baseline:.2f}",
        target,
    )
    print(f"| {' | '.join(cells)} |", flush=True)


@contextmanager
def connect(command: list[str]) -> Iterator["Client"]:
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = Client(process)
        client.request("initialize", {"processId": None, "capabilities": {}})
        yield client


class Client:
    """Blocks on each answer, so that the times hold nothing of a client library's."""

    def __init__(self, process: psutil.Popen) -> None:
        self._process = process
        self._count = 0

    def megabytes(self) -> float:
        return float(self._process.memory_info().rss / 1e6)

    def open_paper(self, root: Path) -> Iterator[Source]:
        """Opens the files that hold prose, and gives the paragraphs' first words, in a circle."""
        places = [paragraph.source for paragraph in read_paper(root).paragraphs()]
        for name in {root.name, *(place.file for place in places)}:
            self.open(root.parent / name)
        return cycle(places)

    def open(self, path: Path) -> None:
        text = path.read_text("utf-8")
        document = {"uri": path.as_uri(), "languageId": "latex", "version": 0, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def type(self, root: Path, word: Source, text: str) -> str:
        """Gives the URI of the file."""
        uri = (root.parent / word.file).as_uri()
        at = {"line": word.end_line - 1, "character": word.end_column}
        self._count += 1
        params = {
            "textDocument": {"uri": uri, "version": self._count},
            "contentChanges": [{"range": {"start": at, "end": at}, "text": text}],
        }
        self._send(method="textDocument/didChange", params=params)
        return uri

    def await_diagnostics(self, uri: str) -> None:
        self._read_until(lambda message: message.get("params", {}).get("uri") == uri)
        # An answer comes after the other files' diagnostics, so none is left for the next wait.
        self._count += 1
        self._send(id=self._count, method="workspace/executeCommand", params={"command": ""})
        self._read_until(lambda message: message.get("id") == self._count)

    def settle(self, root: Path) -> None:
        """Lenses queue behind the checks of the files that were just opened."""
        for _ in range(5):
            self.request("textDocument/codeLens", {"textDocument": {"uri": root.as_uri()}})

    def request(self, method: str, params: object) -> None:
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        answer = self._read_until(lambda message: message.get("id") == self._count)
        if "error" in answer:
            sys.exit(answer["error"]["message"])

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _read_until(self, wanted: Callable[[Any], bool]) -> Any:
        stream = self._process.stdout
        while True:
            length = int(stream.readline().partition(b":")[2])
            while stream.readline().strip():
                pass
            if wanted(message := json.loads(stream.read(length))):
                return message


if __name__ == "__main__":
    main()
