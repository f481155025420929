"""Makes the PDF, and repairs what keeps our own frames from compiling clean."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from texdeck.beamer.anatomy import Anatomy
from texdeck.beamer.draft import Draft
from texdeck.beamer.locate import locate, locate_line
from texdeck.beamer.log import Fault, Kind, Report, mark_lines, read_log
from texdeck.beamer.preamble import Statement, bar, needed_statements, title_statements
from texdeck.beamer.repairs import is_failure, mend_errors, mend_overflows
from texdeck.beamer.target import Target
from texdeck.beamer.tex import Tex, open_tex
from texdeck.errors import TexdeckError
from texdeck.monitor import Monitor
from texdeck.paper import Problem

Assemble = Callable[[Sequence[str]], str]


class Typeset(NamedTuple):
    frames: list[str]
    text: str
    pdf: bytes


def typeset(assemble: Assemble, frames: Sequence[str], target: Target, monitor: Monitor) -> Typeset:
    """Only `frames` may be changed. `assemble` gives the whole deck with them in place."""
    with open_tex(target, monitor) as tex:
        return _Job(assemble, frames, target, monitor, tex).run()


class _Job:
    def __init__(
        self, assemble: Assemble, frames: Sequence[str], target: Target, monitor: Monitor, tex: Tex
    ) -> None:
        self._assemble = assemble
        self._frames = list(frames)
        self._unrepaired = assemble(frames)
        self._target = target
        self._monitor = monitor
        self._tex = tex
        self._refitted: set[int] = set()  # Frames that have had their one try at fitting.
        self._warnings: list[Problem] = []  # They hold only if the repairs are kept.

    def run(self) -> Typeset:
        passes = 0
        while passes < 2:
            self._monitor.report("Typesetting", passes, 2)
            text = self._assemble(self._frames)
            draft = self._draft(text, self._frames)
            report = self._pass(draft.text, draft.marks)
            passes += 1
            before = list(self._frames)
            self._mend(draft, report.faults)
            if self._frames != before:
                self._tex.forget()
                passes = 0
            elif errors := [fault for fault in report.faults if fault.kind is Kind.ERROR]:
                raise self._give_up(errors[0])
        if not self._tex.pdf.exists():
            raise TexdeckError(f"TeX wrote no PDF. Run it on {self._target.output} to see why.")
        for problem in (*self._warnings, *self._remaining(report.faults)):
            self._monitor.warn(problem)
        return Typeset(self._frames, text, self._tex.pdf.read_bytes())

    def _draft(self, text: str, frames: Sequence[str]) -> Draft:
        needed = needed_statements(frames, self._target)
        return Draft(text, frames, needed + title_statements(frames, self._target))

    def _pass(self, text: str, marks: set[int]) -> Report:
        return read_log(self._tex.run(mark_lines(text, marks)), self._tex.labels())

    def _mend(self, draft: Draft, faults: Sequence[Fault]) -> None:
        """Takes one step: the preamble first, then errors in frames, then overflows."""
        first = next((fault for fault in faults if fault.kind is Kind.ERROR), None)
        if first and first.mark in draft.statements:
            self._leave_out(draft.statements[first.mark], first)
        elif first and first.mark == draft.body_line:
            self._search_preamble(draft, first)
        elif first and first.mark not in draft.frames:
            raise self._give_up(first)
        else:
            ours = [fault for fault in reversed(faults) if fault.mark in draft.frames]
            failed = {draft.frames[f.mark]: f for f in ours if is_failure(f)}
            overflowing = {draft.frames[f.mark]: f for f in ours if f.kind is Kind.OVERFLOW}
            for index in (*failed, *self._refitted):
                overflowing.pop(index, None)
            self._mend_frames(draft, failed, overflowing)

    def _mend_frames(
        self, draft: Draft, failed: dict[int, Fault], overflowing: Mapping[int, Fault]
    ) -> None:
        for index in [index for index in failed if "\\titlepage" in self._frames[index]]:
            fault = failed.pop(index)
            for statement in title_statements(self._frames, self._target):
                if "\\" in statement.latex[1:].replace("\\and", "") or "$" in statement.latex:
                    self._leave_out(statement, fault)
        self._refitted |= set(overflowing)
        for faults, mend, verb in (
            (failed, mend_errors, "fails"),
            (overflowing, mend_overflows, "overflows"),
        ):
            chosen = {index: self._frames[index] for index in sorted(faults)}
            for index, repair in mend(chosen, lambda frames: self._try(draft.head, frames)):
                title = Anatomy(chosen[index]).plain_title() or "Title"
                message = (
                    f'the frame "{title}" {verb} ({faults[index].message}), so {repair.action}'
                )
                self._warnings.append(Problem(locate(repair.subject, self._target.paper), message))
                self._frames[index] = repair.frame

    def _try(self, head: str, frames: Sequence[str]) -> list[list[Fault]]:
        """Many frames share a run. Where one derails TeX, the next run starts after it."""
        results: list[list[Fault]] = []
        while rest := frames[len(results) :]:
            self._monitor.report("Repairing frames")
            self._tex.forget()
            text = "\n".join([f"{head}\\begin{{document}}", *rest, "\\end{document}\n"])
            draft = Draft(text, rest, ())
            report = self._pass(text, draft.marks)
            reached = [line for line in draft.frames if line in report.reached]
            results += [[f for f in report.faults if f.mark == line] for line in reached]
            if not reached:
                results.append(report.faults)
        return results

    def _search_preamble(self, draft: Draft, fault: Fault) -> None:
        """Packages run some of their code at \\begin{document}, where TeX cannot name them."""
        for statement in draft.statements.values():
            frames = bar(statement, self._frames)
            head = self._draft(self._assemble(frames), frames).head
            self._tex.forget()
            report = self._pass(f"{head}\\begin{{document}}\n\\end{{document}}\n", set())
            if not any(map(is_failure, report.faults)):
                self._leave_out(statement, fault)
                return

    def _leave_out(self, statement: Statement, fault: Fault) -> None:
        self._frames = bar(statement, self._frames)
        source = statement.source or locate(statement.latex, self._target.paper)
        message = f"the deck does without `{statement.label}`, which fails ({fault.message})"
        self._warnings.append(Problem(source, message))

    def _remaining(self, faults: Sequence[Fault]) -> Iterator[Problem]:
        """One warning for each frame that could not be mended or is the author's."""
        around = [fault for fault in faults if fault.kind is Kind.PAGE_OVERFLOW]
        within = {fault.mark: fault for fault in faults if fault.kind is not Kind.PAGE_OVERFLOW}
        for fault in within.values():
            message = (
                fault.message if is_failure(fault) else f"this frame overflows ({fault.message})"
            )
            yield Problem(locate_line(fault.mark, self._target), message)
        for fault in around[:1]:
            message = f"the theme's header or footer overflows ({fault.message})"
            yield Problem(locate_line(fault.mark, self._target), message)

    def _give_up(self, fault: Fault) -> TexdeckError:
        """The deck stays without the repairs so far, so the line is counted without them."""
        texts = (self._assemble(self._frames).split("\n"), self._unrepaired.split("\n"))
        line = fault.line or fault.mark or 1
        blocks = SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks()
        now, then, _ = next((block for block in blocks if line <= block.a + block.size), blocks[-1])
        return TexdeckError(f"{self._target.output.name}:{line - now + then}: {fault.message}.")
