"""Measures the bart engine against its baselines, all in one run, and prints docs/speed.md's table.

python benchmarks/speed.py ROOT.tex... [--blocks 2] [--copies 10]
"""

import argparse
import json
import os
import platform
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from server import SERVER, connect

from texdeck.compose.material import Material
from texdeck.models.cache import cache_file
from texdeck.models.hardware import count_threads
from texdeck.options import Options
from texdeck.paper import Source
from texdeck.reader.read import read_paper

TEXDECK = [sys.executable, "-m", "texdeck"]
FLOOR = [sys.executable, Path(__file__).with_name("speed_floor.py")]
TORCH = [sys.executable, Path(__file__).with_name("speed_torch.py")]
EXAMPLE = Path(__file__).parents[1] / "examples/two-choices/paper.tex"
REPEATS = 3  # Of the short measures, whose median counts.
# Each copy of a paper turns these words one step further, so that the cache cannot help it.
SMALL_WORDS = (
    ("the", "a", "this", "that", "our", "each", "one", "any", "some", "every"),
    ("of", "in", "for", "on", "with", "by", "from", "at", "over", "under"),
)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Figures(NamedTuple):
    name: str
    tokens: int
    floor: float
    floor_setting: str
    reference: float
    blocks: int
    peer: Run
    cold: Run
    edit: float
    addition: float
    unchanged: float


ROWS: list[tuple[str, str, Callable[[Figures], str]]] = [
    ("Tokens that selection keeps", "", lambda f: f"{f.tokens:,}"),
    ("Reference, extrapolated", "", lambda f: f"{f.reference:,.0f} s ({f.blocks} blocks)"),
    ("Peer", "", lambda f: f"{f.peer.seconds:.1f} s, {f.peer.megabytes:,.0f} MB"),
    ("Floor (batch × workers)", "", lambda f: f"{f.floor:.1f} s ({f.floor_setting})"),
    ("**Cold**", "", lambda f: f"**{f.cold.seconds:.1f} s**"),
    ("**One paragraph edited**", "", lambda f: f"**{f.edit:.2f} s**"),
    ("One paragraph added", "", lambda f: f"{f.addition:.1f} s"),
    ("**Nothing changed**", "", lambda f: f"**{f.unchanged:.2f} s**"),
    ("Reference / cold", "at least 60", lambda f: f"{f.reference / f.cold.seconds:.0f}"),
    ("Peer / cold", "at least 1.5", lambda f: f"{f.peer.seconds / f.cold.seconds:.2f}"),
    ("Cold / floor", "at most 4", lambda f: f"{f.cold.seconds / f.floor:.2f}"),
    ("Edited / floor", "at most 0.5", lambda f: f"{f.edit / f.floor:.2f}"),
    ("Added / floor", "at most 0.5", lambda f: f"{f.addition / f.floor:.2f}"),
    ("Unchanged / floor", "at most 0.2", lambda f: f"{f.unchanged / f.floor:.2f}"),
    ("Peak memory, cold", "at most 1,500 MB", lambda f: f"{f.cold.megabytes:,.0f} MB"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path, help="root files; each folder is copied")
    parser.add_argument("--blocks", type=int, default=2, help="that the reference times per paper")
    parser.add_argument("--copies", type=int, default=10, help="of the first paper, in one")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        run("models", [*TEXDECK, "models", "fetch"])
        run("the peer's models", [*TORCH, "prepare", scratch])
        figures = [measure(paper, scratch, arguments.blocks) for paper in arguments.papers]
        print_row("Measure", "Target", *(each.name for each in figures))
        print("|---" * (2 + len(figures)) + "|")
        for title, target, cell in ROWS:
            print_row(title, target, *map(cell, figures))

        copies = arguments.copies
        root = fresh_copy(arguments.papers[0], scratch)
        multiply(root, copies)
        growth = count_words(root) / count_words(arguments.papers[0])
        long = run(f"{copies} copies", generate(root))
        ratio = long.seconds / figures[0].cold.seconds
        cell = f"{ratio:.1f} times the time, {long.megabytes:,.0f} MB"
        target = f"at most {1.1 * growth:.1f}, and 2,000 MB"
        print_row(f"{growth:.1f} times the text", target, cell, *[""] * (len(figures) - 1))
    print(f"\n{describe_machine()}")


def measure(paper: Path, scratch: Path, blocks: int) -> Figures:
    name = next(part for part in paper.resolve().parent.parts[::-1] if part != "paper")
    root = fresh_copy(paper, scratch)
    reference = json.loads(run(f"{name}: reference", [*TORCH, "reference", root, blocks]).output)
    peer = run(f"{name}: peer", [*TORCH, "peer", scratch, *generate(root)[len(TEXDECK) :]])
    root = fresh_copy(paper, scratch)
    floor = json.loads(run(f"{name}: floor", [*FLOOR, root]).output)
    cold = run(f"{name}: cold", generate(root))
    unchanged = [run(f"{name}: unchanged", generate(root)).seconds for _ in range(REPEATS)]
    return Figures(
        name,
        floor["tokens"],
        floor["seconds"],
        floor["setting"],
        reference["seconds"],
        reference["blocks"],
        peer,
        cold,
        *time_edits(root, json.loads(cold.output)),
        statistics.median(unchanged),
    )


def time_edits(root: Path, deck: dict) -> tuple[float, float]:
    """The median update after a new word in a paragraph, and after a new paragraph."""
    bullets = (bullet for slide in deck["slides"] for bullet in slide["bullets"])
    shown = {(bullet["source"]["file"], bullet["source"]["line"]) for bullet in bullets}
    places = [
        paragraph.source
        for paragraph in Material(read_paper(root)).paragraphs()
        if any(word.source[:2] in shown for each in paragraph.sentences for word in each.words)
    ]
    foreign = (p.prose for p in read_paper(EXAMPLE).paragraphs() if len(p.sentences) > 2)
    # With room for more slides, new text must go through the models.
    call = {"uri": root.as_uri(), "device": "cpu", "maxSlides": 40}
    command = {"command": "texdeck.generateSlides", "arguments": [call]}
    with connect(SERVER) as client:
        client.open_paper(root)

        def update(place: Source, text: str) -> float:
            start = time.perf_counter()
            client.type(root, place, text)
            client.request("workspace/executeCommand", command)
            return time.perf_counter() - start

        edited = [update(place, " now") for place in places]
        added = []
        # From the end, so that the places before it stay where they are.
        for place, prose in zip(reversed(places), foreign, strict=False):
            results = count_results()
            start = place._replace(end_line=place.line, end_column=place.column)
            seconds = update(start, re.sub(r"[^\w .,]", "", prose) + "\n\n")
            if count_results() > results:
                added.append(seconds)
            if len(added) > REPEATS:  # The first one loaded the models.
                return statistics.median(edited), statistics.median(added[1:])
    sys.exit(f"Too few new paragraphs of {root.name} reach a model.")


def count_results() -> int:
    with closing(sqlite3.connect(cache_file())) as database:
        return database.execute("SELECT count(*) FROM results").fetchone()[0]


def multiply(root: Path, copies: int) -> None:
    """Repeats the sections of the paper, figures and all."""

    def flatten(file: Path) -> str:
        def include(match: re.Match[str]) -> str:
            return flatten(root.parent / f"{match[1].removesuffix('.tex')}.tex")

        text = re.sub(r"(?<!\\)%.*", "%", file.read_text("utf-8"))
        return re.sub(r"\\(?:input|include)\{(.*?)\}", include, text)

    def vary(text: str, step: int) -> str:
        turned = {
            word: ring[(place + step) % len(ring)]
            for ring in SMALL_WORDS
            for place, word in enumerate(ring)
        }
        return re.sub(r"(?<=[a-z,] )[a-z]+(?= [a-z])", lambda m: turned.get(m[0], m[0]), text)

    ending = r"\\(?:appendix|bibliography|printbibliography|end\{document\})"
    pattern = rf"(.*?\\begin\{{document\}}.*?)(\\section.*?)({ending}.*)"
    head, body, tail = re.fullmatch(pattern, flatten(root), re.DOTALL).groups()
    root.write_text(head + "\n\n".join(vary(body, step) for step in range(copies)) + tail, "utf-8")


def count_words(root: Path) -> int:
    texts = {paragraph.prose for paragraph in Material(read_paper(root)).paragraphs()}
    return sum(len(text.split()) for text in texts)


def fresh_copy(paper: Path, scratch: Path) -> Path:
    """The paper without a deck. From now on, the result cache is an empty one."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    os.environ["TEXDECK_CACHE"] = str(folder / "cache")
    copy = shutil.copytree(paper.parent, folder / "paper", copy_function=shutil.copyfile)
    copy.chmod(0o755)
    (copy / "slides.tex").unlink(missing_ok=True)
    return copy / paper.name


def generate(root: Path) -> list[object]:
    return [*TEXDECK, "generate", root, "--device", "cpu", "--json"]


def run(title: str, command: list[object]) -> Run:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{title} failed:\n{errors.read()}")
        busy = usage.ru_utime + usage.ru_stime
        print(f"{title}: {seconds:.1f} s, {busy:.1f} s of processor time", file=sys.stderr)
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * unit / 1e6, output.read())


def describe_machine() -> str:
    processors = Path("/proc/cpuinfo")
    text = processors.read_text() if processors.exists() else ""
    processor = (
        match[1] if (match := re.search(r"model name\s*: (.*)", text)) else platform.machine()
    )
    libraries = (f"{name} {version(name)}" for name in ("ctranslate2", "torch", "transformers"))
    cores = count_threads(Options())
    return (
        f"{processor}, {cores} cores; Python {platform.python_version()}, {', '.join(libraries)}."
    )


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
