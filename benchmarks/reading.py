"""Measures the reader and the engines that need no model, as ratios within one run.

python benchmarks/reading.py ROOT.tex...

Each project is copied first, so nothing is written beside the paper.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from texdeck.reader.read import Reader

REPEATS = 3  # The median counts.
COPIES = 10
BODY = re.compile(
    r"(\\begin\{document\}.*?)(\\(?:section|chapter|input|include)\b.*?)"
    r"(\\(?:appendix|bibliography|printbibliography|begin\{thebib|end\{document\}).*)",
    re.DOTALL,
)
COLUMNS = (
    "Paper",
    "Pages",
    "`rules`",
    "÷ TeX pass",
    "Memory",
    "`classifier` ÷ `rules`",
    "10× text: time",
    "10× text: memory",
    "Keystroke ÷ cold read",
    "New line ÷ cold read",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("roots", nargs="+", type=Path, metavar="ROOT.tex")
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    arguments = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for root in arguments.roots:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(measure(root, Path(scratch), arguments.processor_time))} |")


def measure(original: Path, scratch: Path, processor_time: bool) -> list[str]:
    paper = Reader().read(original)
    loaded = (*paper.files, *(file for visual in paper.visuals() for file in visual.files))
    project = Path(os.path.commonpath([(paper.root.parent / f).resolve().parent for f in loaded]))
    shutil.copytree(project, scratch / "project", copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(scratch):
        os.chmod(folder, 0o700)
    root = scratch / "project" / paper.root.relative_to(project)
    longer = root.with_name("longer.tex")
    longer.write_text(BODY.sub(lambda m: m[1] + m[2] * COPIES + m[3], root.read_text(), count=1))

    def cost(command: list[object]) -> Cost:
        return run(command, root.parent, scratch, processor_time)

    def generate(source: Path, engine: str) -> Cost:
        return cost([sys.executable, "-m", "texdeck", "generate", source, "--engine", engine])

    typeset = [paper.preamble.engine, "-interaction=batchmode", "-no-shell-escape", root.name]
    # The first round fills the caches of Python and TeX. Turns keep a change of load fair.
    rounds = [
        (
            cost(typeset),
            generate(root, "rules"),
            generate(root, "classifier"),
            generate(longer, "rules"),
        )
        for _ in range(REPEATS + 1)
    ]
    tex, rules, classifier, tenfold = (
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds[1:], strict=True)
    )
    log = root.with_suffix(".log").read_text("latin-1").replace("\n", "")
    pages = re.search(r"\((\d+) pages?", log)
    return [
        paper.root.name,
        pages[1] if pages else "TeX failed",
        f"{rules.seconds:.2f} s",
        f"{rules.seconds / tex.seconds:.2f}",
        f"{rules.megabytes:.0f} MB",
        f"{classifier.seconds / rules.seconds:.1f}",
        f"{tenfold.seconds / rules.seconds:.1f}",
        f"{tenfold.megabytes / rules.megabytes:.1f}",
        f"{edit_share(root, 'x'):.2f}",
        f"{edit_share(root, chr(10)):.2f}",
    ]


def run(command: list[object], folder: Path, scratch: Path, processor_time: bool) -> Cost:
    """From the start of a process to its end, with no deck and no cached result."""
    (folder / "slides.tex").unlink(missing_ok=True)
    shutil.rmtree(scratch / "cache", ignore_errors=True)
    # An installed package has its bytecode, so the runs may keep theirs.
    settings = {"TEXDECK_CACHE": scratch / "cache", "PYTHONPYCACHEPREFIX": scratch / "bytecode"}
    environment = {**os.environ, **settings, "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if processor_time else time.perf_counter() - start
    if process.returncode and "generate" in command:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def edit_share(root: Path, typed: str) -> float:
    """A read after typing a third of the way through, against one by a new reader."""
    shares = []
    for _ in range(REPEATS):
        reader = Reader()
        start = time.process_time()
        paper = reader.read(root)
        cold = time.process_time() - start
        words = [word for sentence in paper.sentences() for word in sentence.words]
        place = next(w.source for w in words[len(words) // 3 :] if w.text == "the")
        file = root.parent / place.file
        lines = file.read_text().split("\n")
        line = lines[place.line - 1]
        lines[place.line - 1] = line[: place.column + 1] + typed + line[place.column + 1 :]
        buffers = {file: "\n".join(lines)}
        start = time.process_time()
        reader.read(root, buffers)
        shares.append((time.process_time() - start) / cold)
    return statistics.median(shares)


if __name__ == "__main__":
    main()
