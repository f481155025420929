"""Every option, once. The flags, texdeck.toml and the editor settings follow this class."""

from dataclasses import dataclass, field
from typing import Any

DEFAULT_MIN_SLIDES = 10
DEFAULT_MAX_SLIDES = 20


def _option(default: object, description: str, *choices: str) -> Any:
    return field(default=default, metadata={"description": description, "choices": choices})


@dataclass(frozen=True)
class Options:
    """Paths in here are absolute; whoever reads an option resolves it."""

    output: str | None = _option(None, "The file to write, instead of slides.tex by the paper.")
    engine: str = _option("bart", "How content is picked.", "bart", "classifier", "rules")
    scoring: str = _option("seam", "How the bart engine scores a merge.", "seam", "exact")
    min_slides: int | None = _option(None, "The fewest slides, the title included (10).")
    max_slides: int | None = _option(None, "The most slides, the title included (20).")
    minutes: int | None = _option(None, "The length of the talk: about one slide a minute.")
    sentences: str | None = _option(
        None, "How many sentences the classifier engine takes: a number, or a share such as 15%."
    )
    theme: str | None = _option(None, "A Beamer theme to use instead of texdeck's own look.")
    aspect_ratio: str = _option("16:9", "The shape of the slides.", "16:9", "16:10", "4:3")
    outline: bool = _option(False, "Add an outline frame.")
    show_notes: bool = _option(False, "Show the speaker notes in the PDF.")
    template: str | None = _option(None, "Your own template for the deck's preamble.")
    summariser: str = _option("facebook/bart-large-cnn", "The summariser: a hub id or a folder.")
    expander: str | None = _option(None, "An expander other than ours: a hub id or a folder.")
    classifier: str | None = _option(None, "A model file from `texdeck train classifier`.")
    threads: int | None = _option(None, "How many cores the models use (all).")
    device: str = _option("auto", "Where the models run.", "auto", "cpu", "cuda")
    cache_megabytes: int = _option(200, "The size limit of the result cache.")
    idle_seconds: int = _option(600, "How long an idle server keeps the models in memory.")
    pdf_seconds: int = _option(180, "The time limit for typesetting the PDF.")

    @property
    def slide_bounds(self) -> tuple[int, int]:
        """The fewest and most slides. A bound that is not set yields to one that is."""
        low, high = DEFAULT_MIN_SLIDES, DEFAULT_MAX_SLIDES
        if self.minutes is not None:
            slack = self.minutes // 10
            low, high = self.minutes - slack, self.minutes + slack
        if self.min_slides is not None:
            low, high = self.min_slides, max(high, self.min_slides)
        if self.max_slides is not None:
            low, high = min(low, self.max_slides), self.max_slides
        return low, high
