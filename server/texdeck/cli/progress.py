"""Shows progress on standard error."""

import shutil
import sys

from texdeck.monitor import Monitor

_BAR = 20


class TerminalMonitor(Monitor):
    """One line that redraws itself on a terminal, and a line for each stage in a log."""

    def __init__(self) -> None:
        super().__init__()
        self._logged: set[tuple[str, int]] = set()
        self._drawn = 0

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if sys.stderr.isatty():
            filled = _BAR * done // total if total else 0
            bar = f" [{'#' * filled:{_BAR}}] {done}/{total}" if total else "..."
            self._draw(stage + bar)
        # A quick run leaves no lines in a log, so that an error stands alone there.
        elif total and (step := (stage, 4 * done // total)) not in self._logged:
            self._logged.add(step)
            print(f"{stage}: {done}/{total}", file=sys.stderr, flush=True)

    def __enter__(self) -> "TerminalMonitor":
        return self

    def __exit__(self, *error: object) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        line = line[-(shutil.get_terminal_size().columns - 1) :]
        print(f"\r{line:{self._drawn}}", end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
