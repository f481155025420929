"""Rebuilds server/texdeck/beamer/package_index.tsv by asking TeX what each package defines.

    python tools/index_packages.py [PACKAGE...]

The named packages get new rows. With no name, every row is measured again.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

INDEX = Path(__file__).parents[1] / "server/texdeck/beamer/package_index.tsv"
HEADER = "# Made by tools/index_packages.py: package, what it loads, commands, inner commands.\n"
BASE = "beamer"
BASE_PREAMBLE = r"\documentclass{beamer}\usepackage[T1]{fontenc}\usepackage{lmodern}"
EMPTY_BODY = r"\begin{document}\end{document}"
OPTIONS = {"xy": "all", "algorithm2e": "french", "tcolorbox": "most"}  # They add commands.
KERNEL_FILES = ("latex.ltx", "fontmath.ltx", "expl3-code.tex")
TEX_SUFFIXES = {".sty", ".cls", ".clo", ".tex", ".def", ".cfg", ".ltx"}

WORD = re.compile(r"(?<![A-Za-z@_])[A-Za-z]{1,32}(?![A-Za-z@_:])")
DEFINED = re.compile(
    r"\\(?:def|let|(?:re)?newcommand\*?|newenvironment|cs_set\w*:N[a-zN]*|\w+DocumentCommand)"
    r"\s*\{?\s*\\?([A-Za-z]{1,14})(?![A-Za-z@_])"
)


@dataclass
class Row:
    loads: set[str]
    commands: set[str]
    inner: set[str]  # Defined only inside the package's own environments, such as \draw.


def main(names: list[str]) -> None:
    rows = _read_index()
    names = names or [name for name in rows if name != BASE]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        base, base_files = _measure_base(folder)
        measured = {
            name: row for name in names if (row := _measure(name, base, base_files, folder))
        }
    rows[BASE] = base
    rows |= measured
    for name, row in measured.items():
        row.loads &= rows.keys() - {name}
    for name, row in measured.items():
        for other in (rows[other] for other in row.loads if name not in rows[other].loads):
            row.commands -= other.commands
            row.inner -= other.commands | other.inner
    lines = (_write_row(name, rows[name]) for name in sorted(rows))
    INDEX.write_text(HEADER + "".join(lines), encoding="utf-8")


def _measure_base(folder: Path) -> tuple[Row, set[Path]]:
    """Also dumps Beamer as a format, which makes each later run several times faster."""
    _run(folder, "base", BASE_PREAMBLE + r"\dump", "-ini", "&pdflatex")
    located = subprocess.run(["kpsewhich", *KERNEL_FILES], capture_output=True, text=True)
    _run(folder, "probe", EMPTY_BODY, "-fmt=base")
    files = _files_read(folder / "base.fls") | _files_read(folder / "probe.fls")
    files |= set(map(Path, located.stdout.split()))
    return Row(_packages(files), _defined(folder, "", _text(files)), set()), files


def _measure(name: str, base: Row, base_files: set[Path], folder: Path) -> Row | None:
    load = f"\\usepackage[{OPTIONS.get(name, '')}]{{{name}}}"
    output = _run(folder, "probe", load + EMPTY_BODY, "-fmt=base")
    if error := re.search(r"^! .*", output, re.MULTILINE):
        print(f"{name} does not load under Beamer: {error[0]}", file=sys.stderr)
        return None
    files = _files_read(folder / "probe.fls") - base_files
    text = _text(files)
    commands = _defined(folder, load, text) - base.commands
    commands -= {f"end{name}" for name in commands}
    inner = {word for word in DEFINED.findall(text) if not word.startswith(("end", "if"))}
    return Row(_packages(files) - base.loads, commands, inner - commands - base.commands)


def _defined(folder: Path, preamble: str, text: str) -> set[str]:
    """The words of the text that are commands once the document has begun."""
    questions = "".join(f"\\ask@{{{word}}}\n" for word in set(WORD.findall(text)))
    source = (
        preamble + r"\begin{document}\makeatletter"
        r"\def\ask@#1{\ifcsname#1\endcsname\expandafter\ifx\csname#1\endcsname\relax"
        r"\else\typeout{defined #1}\fi\fi}" + f"\n{questions}\\end{{document}}"
    )
    return set(re.findall(r"^defined (\w+)$", _run(folder, "probe", source, "-fmt=base"), re.M))


def _run(folder: Path, job: str, source: str, *options: str) -> str:
    (folder / f"{job}.tex").write_text(source, encoding="utf-8")
    (folder / f"{job}.aux").unlink(missing_ok=True)
    command = ["pdflatex", "-interaction=nonstopmode", "-recorder", f"-jobname={job}", *options]
    result = subprocess.run([*command, f"{job}.tex"], cwd=folder, capture_output=True)
    return result.stdout.decode(errors="replace")


def _files_read(record: Path) -> set[Path]:
    lines = record.read_text(encoding="utf-8").splitlines()
    paths = {Path(line.removeprefix("INPUT ")) for line in lines if line.startswith("INPUT /")}
    return {path for path in paths if path.suffix in TEX_SUFFIXES}


def _packages(files: set[Path]) -> set[str]:
    return {file.stem for file in files if file.suffix == ".sty"}


def _text(files: set[Path]) -> str:
    return "\n".join(file.read_text(encoding="latin-1") for file in files)


def _read_index() -> dict[str, Row]:
    lines = INDEX.read_text(encoding="utf-8").splitlines()[1:]
    cells = (line.split("\t") for line in lines)
    return {name: Row(*(set(cell.split()) for cell in rest)) for name, *rest in cells}


def _write_row(name: str, row: Row) -> str:
    cells = (" ".join(sorted(cell)) or "-" for cell in (row.loads, row.commands, row.inner))
    return "\t".join((name, *cells)) + "\n"


if __name__ == "__main__":
    main(sys.argv[1:])
