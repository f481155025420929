"""The three ways to pick content. An engine scores sentences, shortens them and forms blocks."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from texdeck.compose import baseline
from texdeck.compose.cues import Cue
from texdeck.compose.gains import ExactGain, OverlapGain, SeamGain
from texdeck.compose.segmentation import segment
from texdeck.compose.summaries import summarise_paragraphs
from texdeck.language.classifier import Classifier, load_classifier
from texdeck.language.clauses import split_clauses
from texdeck.language.grounding import ground
from texdeck.language.reduction import Reducer
from texdeck.language.roles import Role, section_roles
from texdeck.language.tags import has_finite_verb
from texdeck.language.tidying import tidy
from texdeck.language.weights import Weights
from texdeck.options import Options
from texdeck.paper import Paper, Paragraph, Phrase, Sentence

if TYPE_CHECKING:
    from texdeck.models.pool import Models

Block = tuple[Paragraph, ...]
Indices = tuple[int, ...]

# What a sentence gains, on the classifier's scale of 0 to 1, when BART's summary uses it.
_SUMMARY_BONUS = (0.2, 0.12)
_LONGEST_KEY_CLAIM = 24
# The kind of sentence that an audience wants from each kind of section.
_ROLE_CUES = {
    Role.BACKGROUND: Cue.DEFINITION,
    Role.METHOD: Cue.DEFINITION,
    Role.RESULTS: Cue.FINDING,
    Role.DISCUSSION: Cue.FINDING,
}


class RulesEngine:
    """One paragraph a slide, and its sentences almost as they stand."""

    longest_bullet = 40

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.wording: dict[Sentence, str] = {}  # What existing slides show of their sentences.

    def score(self, paragraphs: Sequence[Paragraph]) -> dict[Sentence, float]:
        """About 1 for the best sentences, and near 0 for the worst."""
        return {
            sentence: 0.3 + 0.7 * score
            for paragraph in paragraphs
            for sentence, score in baseline.score_sentences(paragraph, self.weights).items()
        }

    def shorten(self, sentence: Sentence) -> Indices:
        return tidy(sentence)

    def claim(self, sentence: Sentence) -> Indices:
        """A key sentence, which is cut less than others."""
        return tidy(sentence)

    def is_statement(self, words: Phrase) -> bool:
        return True  # The tagger knows only English.

    def split(self, sentence: Sentence, kept: Indices) -> list[tuple[int, Indices]]:
        """A long sentence as bullets, each with its depth. Empty if it must stay whole."""
        return []

    def blocks(self, runs: Sequence[Block], minimum: int, maximum: int) -> list[Block]:
        return [(paragraph,) for run in runs for paragraph in run]


class ClassifierEngine(RulesEngine):
    """The trained sentence and word classifiers."""

    longest_bullet = 20

    def __init__(self, weights: Weights, paper: Paper, options: Options) -> None:
        super().__init__(weights)
        self.paper = paper
        self.options = options

    def score(self, paragraphs: Sequence[Paragraph]) -> dict[Sentence, float]:
        return {s: self._ranks[s] for paragraph in paragraphs for s in paragraph.sentences}

    def shorten(self, sentence: Sentence) -> Indices:
        return self._as_before(sentence) or self._reducer.reduce(sentence)

    def claim(self, sentence: Sentence) -> Indices:
        before = self._as_before(sentence)
        return before or self._reducer.reduce(sentence, target=_LONGEST_KEY_CLAIM)

    def is_statement(self, words: Phrase) -> bool:
        return has_finite_verb(words)

    def split(self, sentence: Sentence, kept: Indices) -> list[tuple[int, Indices]]:
        return split_clauses(sentence, kept)

    def blocks(self, runs: Sequence[Block], minimum: int, maximum: int) -> list[Block]:
        return segment(runs, OverlapGain(self.weights), minimum, maximum)

    def _as_before(self, sentence: Sentence) -> Indices:
        """The part that a slide already shows, so that a small edit reaches its bullet."""
        shown = self.wording.get(sentence)
        found = ground(shown, [sentence]) if shown else None
        if not shown or not found:
            return ()
        return self._reducer.reduce(sentence, found[1], target=len(shown.split()) + 8)

    @cached_property
    def _classifier(self) -> Classifier:
        return load_classifier(self.options.classifier)

    @cached_property
    def _reducer(self) -> Reducer:
        return Reducer(self.weights, self._classifier)

    @cached_property
    def _ranks(self) -> dict[Sentence, float]:
        # Ranks mean the same for any trained model, which its probabilities do not.
        scores = self._classifier.score_sentences(self.paper, self.weights)
        ordered = sorted(scores, key=scores.__getitem__)
        ranks = {s: 0.35 + 0.65 * (rank + 1) / len(ordered) for rank, s in enumerate(ordered)}
        for section, role in section_roles(self.paper).items():
            if cue := _ROLE_CUES.get(role):
                for paragraph in section.paragraphs:
                    for sentence in filter(cue.marks, paragraph.sentences):
                        ranks[sentence] *= 1.2
        return ranks


class BartEngine(ClassifierEngine):
    """The thesis: BART's summaries pick the sentences, and the reconstruction loss the blocks."""

    def __init__(
        self, weights: Weights, paper: Paper, options: Options, open_models: Callable[[], "Models"]
    ) -> None:
        super().__init__(weights, paper, options)
        self._open_models = open_models
        self._spans: dict[Sentence, Indices] = {}

    def score(self, paragraphs: Sequence[Paragraph]) -> dict[Sentence, float]:
        scores = {sentence: 0.93 * rank for sentence, rank in super().score(paragraphs).items()}
        # The summary of a single sentence would say nothing about its worth.
        longer = [paragraph for paragraph in paragraphs if len(paragraph.sentences) > 1]
        summaries = summarise_paragraphs(longer, self._models) if longer else []
        for paragraph, summary in zip(longer, summaries, strict=True):
            bonuses: dict[Sentence, float] = {}
            for generated, bonus in zip(summary, _SUMMARY_BONUS, strict=False):
                grounded = ground(generated, paragraph.sentences)
                if grounded and grounded[0] not in bonuses:
                    bonuses[grounded[0]] = bonus
                    self._spans[grounded[0]] = grounded[1]
            for sentence, bonus in bonuses.items():
                scores[sentence] += bonus
        return scores

    def shorten(self, sentence: Sentence) -> Indices:
        before = self._as_before(sentence)
        return before or self._reducer.reduce(sentence, self._spans.get(sentence))

    def blocks(self, runs: Sequence[Block], minimum: int, maximum: int) -> list[Block]:
        gain = ExactGain if self.options.scoring == "exact" else SeamGain
        return segment(runs, gain(self._models), minimum, maximum)

    @cached_property
    def _models(self) -> "Models":
        return self._open_models()
