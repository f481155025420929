"""What a deck is written for."""

import os
from dataclasses import dataclass
from pathlib import Path

from texdeck.options import Options
from texdeck.paper import Paper


@dataclass(frozen=True, eq=False)
class Target:
    paper: Paper
    options: Options
    output: Path  # The deck's file, absolute.

    @property
    def paper_prefix(self) -> str:
        return self.path_to(self.paper.root.parent)

    @property
    def template_prefix(self) -> str:
        return self.path_to(Path(self.options.template).parent) if self.options.template else ""

    def path_to(self, folder: Path) -> str:
        """The prefix that leads from the deck to a folder: empty, or ending in a slash."""
        there, here = folder.resolve(), self.output.parent.resolve()
        if there == here:
            return ""
        if there.drive != here.drive:
            return f"{there.as_posix()}/"
        return f"{Path(os.path.relpath(there, here)).as_posix()}/"
