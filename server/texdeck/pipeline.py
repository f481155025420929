"""One run from paper to deck. The command line and the language server both call it."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from texdeck.beamer.preamble import preamble_problems
from texdeck.beamer.target import Target
from texdeck.errors import CancelledError, TexdeckError, UsageError
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import Paper, Problem
from texdeck.reader.project import find_root
from texdeck.reader.read import Reader
from texdeck.settings.layers import Choices
from texdeck.update import files
from texdeck.update.ledger import Ledger, read_ledger
from texdeck.update.merge import Merge
from texdeck.update.opening import empty_deck, open_deck, paper_of
from texdeck.update.revision import Changes, Revision
from texdeck.update.survey import Survey

if TYPE_CHECKING:
    from texdeck.compose.composer import Composer
    from texdeck.models.pool import ModelPool, Models

_ATTEMPTS = 5


@dataclass(frozen=True)
class Request:
    path: Path  # Any file of the paper, or its deck.
    arguments: Mapping[str, object] = field(default_factory=dict)  # Options, in camelCase.
    settings: Mapping[str, object] = field(default_factory=dict)  # The editor's.
    force: bool = False
    pdf: bool = False
    dry_run: bool = False
    stand_in: str | None = None  # An engine to use in place of the chosen one.
    keep_mine: bool = False  # Mark the edited frames as current.


@dataclass(frozen=True)
class Result:
    survey: Survey  # Of the deck as the run has left it.
    before: str | None  # None if there was no deck.
    after: str
    afresh: bool
    changes: Changes
    problems: list[Problem]
    backup: Path | None = None
    pdf: Path | None = None

    @property
    def output(self) -> Path:
        return self.survey.output

    @property
    def summary(self) -> str:
        name, frames, changes = self.output.name, self.survey.frames, self.changes
        if self.afresh:
            talk = sum(not frame.kind.in_appendix for frame in frames)
            rest = f", and {len(frames) - talk} in the appendix" if len(frames) > talk else ""
            backup = f" The old deck is in {self.backup.name}." if self.backup else ""
            return f"Wrote {name}: {talk} slide{'s' * (talk != 1)}{rest}.{backup}"
        counts = {
            "updated": len(changes.updated),
            "added": len(changes.added),
            "removed": len(changes.removed),
            "kept with your edits": sum(frame.edited for frame in frames),
            "stale": len(self.survey.stale),
        }
        details = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        opening = f"Updated {name}" if self.after != self.before else f"{name} is unchanged"
        return f"{opening}: {details}." if details else f"{opening}."


class Workspace:
    """What lasts from one run to the next. An editor overrides `buffers` and `replace`."""

    def __init__(self) -> None:
        self.reader = Reader()
        self._pool: ModelPool | None = None

    def buffers(self) -> Mapping[Path, str]:
        """The texts that stand in for files on disk."""
        return {}

    def replace(self, path: Path, old: str, new: str) -> bool:
        """Changes a deck that is among the buffers. False if it no longer reads `old`."""
        return False

    def open_models(self, options: Options, monitor: Monitor) -> "Models":
        from texdeck.models.pool import ModelPool

        self._pool = self._pool or ModelPool()
        return self._pool.open(options, monitor)

    def release(self) -> None:
        if self._pool:
            self._pool.release()


def generate(request: Request, monitor: Monitor, workspace: Workspace) -> Result:
    """Writes the deck, or updates the one that is there."""
    return _run(request, monitor, workspace, lambda merge: merge.update(request.keep_mine))


def regenerate_frame(
    request: Request, frame_id: str, monitor: Monitor, workspace: Workspace
) -> Result:
    return _run(request, monitor, workspace, lambda merge: merge.regenerate(frame_id))


def mark_current(request: Request, frame_id: str, monitor: Monitor, workspace: Workspace) -> Result:
    return _run(request, monitor, workspace, lambda merge: merge.keep(frame_id))


def survey(request: Request, workspace: Workspace) -> Survey:
    """Loads no model. Raises only if there is no paper; other faults are in its `failure`."""
    buffers = workspace.buffers()
    request, paper = _read_paper(request, workspace, buffers)
    try:
        job = _open_job(request, paper, buffers)
    except TexdeckError as error:
        output = paper.root.with_name("slides.tex")
        return Survey(paper, output, Options(), output.exists(), failure=error)
    return _survey(job.target, job.text)


class _Job(NamedTuple):
    target: Target
    remembered: Mapping[str, str]
    text: str | None
    in_editor: bool


def _run(
    request: Request, monitor: Monitor, workspace: Workspace, change: Callable[[Merge], None]
) -> Result:
    """Whoever changes the deck while we work wins: we merge again, on top of their text."""
    backups: dict[str, Path] = {}
    for _ in range(_ATTEMPTS):
        monitor.report("Reading the paper")
        buffers = workspace.buffers()
        request, paper = _read_paper(request, workspace, buffers)
        job = _open_job(request, paper, buffers)
        output, old = job.target.output, job.text or ""
        afresh = request.force or not old.strip()
        if afresh and not (request.dry_run or job.in_editor):
            files.check_writable(output)
        revision = _revise(request, job, afresh, monitor, workspace, change)
        text, pdf = revision.render() or old, None
        if request.pdf and not request.dry_run:
            text, pdf = _typeset(revision, text, monitor)
        monitor.check()
        if not request.dry_run:
            if afresh and old.strip() and old not in backups:
                backups[old] = files.back_up(output, old)
            if text != old and not _store(job, text, workspace):
                continue
        if isinstance(pdf, TexdeckError):
            raise pdf
        if pdf:
            files.write_file(output.with_suffix(".pdf"), pdf)
        now = _survey(job.target, text)
        _warn(revision, now, monitor)
        changes, made = revision.changes(), output.with_suffix(".pdf") if pdf else None
        return Result(
            now, job.text, text, afresh, changes, monitor.problems, backups.get(old), made
        )
    raise TexdeckError(f"{output.name} kept changing during the update, so it was left. Try again.")


def _read_paper(
    request: Request, workspace: Workspace, buffers: Mapping[Path, str]
) -> tuple[Request, Paper]:
    """A deck of ours names its paper, and is then the output too."""
    path = request.path.resolve()
    if path.suffix == ".tex" and (ledger := _ledger_in(_text_of(path, buffers))):
        output = request.arguments.get("output") or str(path)
        root = paper_of(path, ledger) or find_root(path, buffers)
        request = replace(request, path=root, arguments={**request.arguments, "output": output})
    return request, workspace.reader.read(request.path, buffers)


def _open_job(request: Request, paper: Paper, buffers: Mapping[Path, str]) -> _Job:
    folder = paper.root.parent
    choices = Choices(folder, request.arguments, request.settings, buffers)
    output = choices.output()
    if any((folder / name).resolve() == output for name in (paper.root.name, *paper.files)):
        raise UsageError(f"{output.name} is part of the paper. Pass -o to write another file.")
    if request.pdf and output.suffix.lower() == ".pdf":
        raise UsageError(f"-o names the deck's LaTeX file, not its PDF. Try {output.stem}.tex.")
    text = buffers[output] if output in buffers else files.read_deck(output)
    options, remembered = choices.settle((_ledger_in(text) or Ledger()).options)
    return _Job(Target(paper, options, output), remembered, text, output in buffers)


def _revise(
    request: Request,
    job: _Job,
    afresh: bool,
    monitor: Monitor,
    workspace: Workspace,
    change: Callable[[Merge], None],
) -> Revision:
    paper = job.target.paper
    for problem in paper.problems:
        monitor.warn(problem)

    def open_composer(options: Options) -> "Composer":
        # A run with nothing to do never pays for this import.
        from texdeck.compose.composer import Composer

        return Composer(paper, options, monitor, lambda: workspace.open_models(options, monitor))

    standing = empty_deck(paper) if afresh else open_deck(paper, job.target.output, job.text or "")
    revision = Revision(standing, job.target, job.remembered)
    change(Merge(revision, monitor, open_composer, request.stand_in or ""))
    return revision


def _typeset(revision: Revision, text: str, monitor: Monitor) -> tuple[str, bytes | TexdeckError]:
    """The deck with its repairs, and the PDF. If TeX fails, the deck is still worth writing."""
    from texdeck.beamer.typeset import typeset

    frames = [frame.text for frame in revision.ours()]

    def assemble(repaired: Sequence[str]) -> str:
        revision.repair(repaired)
        return revision.render() or text

    try:
        files.make_folder(revision.target.output)
        result = typeset(assemble, frames, revision.target, monitor)
    except CancelledError:
        raise
    except TexdeckError as error:
        return text, error
    return assemble(result.frames), result.pdf


def _store(job: _Job, text: str, workspace: Workspace) -> bool:
    if job.in_editor:
        return workspace.replace(job.target.output, job.text or "", text)
    return files.replace_deck(job.target.output, job.text, text)


def _survey(target: Target, text: str | None) -> Survey:
    paper, output = target.paper, target.output
    if not text or not text.strip():
        return Survey(paper, output, target.options, exists=False)
    try:
        return Survey(paper, output, target.options, True, open_deck(paper, output, text))
    except TexdeckError as error:
        return Survey(paper, output, target.options, True, failure=error)


def _warn(revision: Revision, now: Survey, monitor: Monitor) -> None:
    if revision.changes() != Changes():
        for problem in preamble_problems([f.text for f in revision.ours()], revision.target):
            monitor.warn(problem)
    for line, statement in revision.overruled:
        message = f"your version of this line is kept; the update had {' '.join(statement.split())}"
        monitor.warn(Problem(now.locate(line), message))
    if revision.standing.ledger.damaged:
        message = "some of texdeck's comments were damaged or missing; their frames are now yours"
        monitor.warn(Problem(now.locate(1), message))


def _text_of(path: Path, buffers: Mapping[Path, str]) -> str | None:
    with contextlib.suppress(TexdeckError):  # The reader says what is wrong with the file.
        return buffers[path] if path in buffers else files.read_deck(path)
    return None


def _ledger_in(text: str | None) -> Ledger | None:
    with contextlib.suppress(TexdeckError):  # Opening the deck says that its format is too new.
        return read_ledger(text or "")
    return None
