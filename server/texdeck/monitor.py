"""How long work talks to whoever started it."""

import threading

from texdeck.errors import CancelledError
from texdeck.paper import Problem


class Monitor:
    """Collects warnings and carries the cancel signal. The edges override `report`."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.cancelled = threading.Event()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Shows progress. A total of 0 means that the amount of work is unknown."""

    def warn(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def check(self) -> None:
        """Long work calls this at least once a second."""
        if self.cancelled.is_set():
            raise CancelledError("Cancelled.")
