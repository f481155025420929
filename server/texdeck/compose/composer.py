"""Composes a whole deck, or single slides of one that exists."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from texdeck.compose import talk
from texdeck.compose.anchors import Anchor, find_anchors
from texdeck.compose.appendix import backup_slides, backup_visuals, reference_slides
from texdeck.compose.bullets import BulletWriter
from texdeck.compose.cues import Cue
from texdeck.compose.engines import BartEngine, ClassifierEngine, RulesEngine
from texdeck.compose.finishing import Finisher
from texdeck.compose.glossary import Glossary
from texdeck.compose.material import Material
from texdeck.compose.plan import Planner, Taste
from texdeck.compose.points import Picker, best_sentences
from texdeck.compose.slides import Content, Filler
from texdeck.compose.titles import Titler, heading
from texdeck.compose.topics import Topic, summary_topic, text_topics, visual_topics
from texdeck.deck import Deck, Recipe, Slide, SlideKind
from texdeck.errors import TexdeckError
from texdeck.language.roles import Role
from texdeck.language.weights import Weights
from texdeck.monitor import Monitor
from texdeck.options import Options
from texdeck.paper import Paper, Paragraph, Problem, Sentence, Source, Visual, plain_text
from texdeck.visuals.fit import Fitter

if TYPE_CHECKING:
    from texdeck.models.pool import Models

_MOST_OUTLINE_ENTRIES = 9


class Composer:
    def __init__(
        self, paper: Paper, options: Options, monitor: Monitor, open_models: Callable[[], "Models"]
    ) -> None:
        self._paper = paper
        self._options = options
        self._monitor = monitor
        self._open_models = open_models
        # Both the models and the classifiers know only English.
        self.engine = options.engine if paper.language == "english" else "rules"
        if self.engine != options.engine:
            self._warn(
                f"the paper is in {paper.language.title()} and the {options.engine} engine reads"
                " only English, so the rules engine stands in"
            )

    def deck(self) -> Deck:
        if not any(self._paper.paragraphs()):
            raise TexdeckError(f"{self._paper.root.name} has no prose to make slides from.")
        low, high = self._options.slide_bounds
        has_outline = self._options.outline and high >= 4
        fixed = 1 + has_outline
        contents = self._plan(low - fixed, high - fixed)
        body = self._finisher(()).finish_all(contents)
        if not body and high > fixed:
            raise TexdeckError(
                f"{self._paper.root.name} has no sentence that a slide can show. Write more prose,"
                " or mark a paragraph with `% texdeck: keep`."
            )
        slides = [self._title_slide(), *([self._outline_slide()] if has_outline else []), *body]
        if len(slides) < low:
            self._warn(
                f"the paper has material for only {len(slides)} slides, fewer than the minimum"
                f" of {low}"
            )
        return Deck((*slides, *self.appendix(slides)))

    def rebuild(self, recipe: Recipe, taken: Collection[str] = ()) -> Slide | None:
        """The slide as the paper now has it, or None if nothing is left of it."""
        if recipe.kind is SlideKind.TITLE:
            slide: Slide | None = self._title_slide()
        elif recipe.kind is SlideKind.OUTLINE:
            slide = self._outline_slide()
        elif recipe.kind.in_appendix:
            backups = self._backups(recipe.visuals, self._titler(taken))
            slide = next((b for b in backups if b.id == recipe.id), next(iter(backups), None))
        else:
            content = self._refill(recipe)
            slide = self._finisher(taken).finish(content, recipe.paragraphs) if content else None
        return replace(slide, id=recipe.id) if slide else None

    def extend(
        self,
        paragraphs: Collection[Paragraph],
        visuals: Collection[Visual],
        room: int,
        taken: Collection[str] = (),
    ) -> list[Slide]:
        """At most `room` slides for new material, if it deserves any."""
        new = self._material.selected.intersection(paragraphs)
        anchors = [anchor for anchor in self._anchors if anchor.visuals[0] in visuals]
        planner = self._planner(self._engine.score(self._in_order(new)))
        blocks = text_topics(self._material, self._engine, new, 0) if room > 0 else []
        topics = [*blocks, *visual_topics(anchors, blocks)]
        self._serve_demands(planner, topics, room)
        # The author has just written this, so plain sentences are good enough.
        planner.add_best(topics, Taste(floor=0.15, repeats=False), room, room)
        slides = self._finisher(taken).finish_all(planner.chosen)
        return [replace(s, paragraphs=tuple(p for p in s.paragraphs if p in new)) for s in slides]

    def appendix(self, slides: Sequence[Slide]) -> list[Slide]:
        titler = self._titler([plain_text(slide.title) for slide in slides])
        backups = self._backups(backup_visuals(slides, self._anchors, self._fitter), titler)
        return [*reference_slides(self._paper, [*slides, *backups], titler), *backups]

    def _plan(self, fewest: int, most: int) -> list[Content]:
        material = self._material
        scores = self._engine.score(material.paragraphs())
        count = self._options.sentences if self.engine == "classifier" else None
        planner = self._planner(best_sentences(scores, self._writer, count) if count else scores)
        blocks = text_topics(material, self._engine, material.selected, fewest)
        topics = [*blocks, *visual_topics(self._anchors, blocks)]
        self._monitor.report("Planning the talk")
        self._serve_demands(planner, topics, most)
        if count:
            talk.plan_every_sentence(planner, topics, most)
        elif self.engine == "rules":
            talk.plan_baseline(planner, material, self._weights, topics, (fewest, most))
        else:
            talk.plan_by_role(planner, material, topics, fewest, most)
        return planner.chosen

    def _serve_demands(self, planner: Planner, topics: Sequence[Topic], most: int) -> None:
        for directives in talk.plan_demands(planner, topics, most):
            if len(planner.chosen) >= most:
                cause = f"max-slides ({self._options.slide_bounds[1]}) wins; raise it to make room"
            else:
                cause = "nothing here can be shown at a readable size"
            self._warn(f"this directive gets no slide: {cause}", directives.source)

    def _refill(self, recipe: Recipe) -> Content | None:
        material = self._material
        sentences = [s for s in recipe.sentences if material.is_selected(s)]
        claimed = recipe.title_sentence
        said = [*sentences, *([claimed] if claimed and material.is_selected(claimed) else [])]
        sources = {material.paragraph_of[sentence] for sentence in said}
        own = material.selected.intersection(recipe.paragraphs)
        topic = self._topic_of(recipe, self._in_order(own | sources))
        if topic is None:
            return None
        if not said and not topic.anchor:
            planner = self._planner(self._engine.score(self._in_order(own or topic.paragraphs)))
            return planner.chosen[0] if planner.insist(topic) else None
        self._engine.wording.update(recipe.wording)
        # BART's summaries shape the bullets that have no wording to follow.
        unsaid = {material.paragraph_of[s] for s in said if not recipe.wording.get(s)}
        if unsaid:
            self._engine.score(self._in_order(unsaid))
        return self._filler.refill(topic, said, claimed)

    def _topic_of(self, recipe: Recipe, paragraphs: tuple[Paragraph, ...]) -> Topic | None:
        if recipe.kind is SlideKind.SUMMARY:
            return summary_topic(self._material)
        anchor = next((a for a in self._anchors if set(a.visuals) & set(recipe.visuals)), None)
        if anchor:
            return Topic(anchor.part, paragraphs, anchor)
        if not paragraphs:
            return None
        cue = next((cue for cue in Cue if recipe.id == Finisher.identity_for(cue)), None)
        return Topic(self._material.part_of[paragraphs[-1]], paragraphs, cue=cue)

    def _backups(self, visuals: Sequence[Visual], titler: Titler) -> list[Slide]:
        return [
            slide
            for visual in visuals
            for slide in backup_slides(
                visual, self._material.part_of[visual].section.title, self._fitter, titler
            )
        ]

    def _title_slide(self) -> Slide:
        return Slide(SlideKind.TITLE.value, SlideKind.TITLE, self._paper.title)

    def _outline_slide(self) -> Slide:
        parts = (p for p in self._material.parts if p.in_talk and not p.section.abstract)
        names = [heading(part.section.title) for part in parts if not part.parents]
        topics = tuple(name for name in names if name)[:_MOST_OUTLINE_ENTRIES]
        title = self._titler(()).label("outline")
        return Slide(SlideKind.OUTLINE.value, SlideKind.OUTLINE, title, topics=topics)

    def _in_order(self, paragraphs: Collection[Paragraph]) -> tuple[Paragraph, ...]:
        return tuple(sorted(paragraphs, key=lambda p: self._material.position[p.sentences[0]]))

    def _planner(self, scores: Mapping[Sentence, float]) -> Planner:
        picker = Picker(self._material, self._weights, self._writer, scores)
        return Planner(picker, self._filler, self._monitor.check)

    def _titler(self, taken: Collection[str]) -> Titler:
        return Titler(self._paper, self._weights, self._fitter, taken)

    def _finisher(self, taken: Collection[str]) -> Finisher:
        return Finisher(self._material, self._titler(taken), self._glossary)

    def _warn(self, message: str, source: Source | None = None) -> None:
        self._monitor.warn(Problem(source or Source(self._paper.root.name, 1), message))

    # The parts are made on first use, so that an update with nothing to do costs nothing.

    @cached_property
    def _engine(self) -> RulesEngine:
        if self.engine == "bart":
            return BartEngine(self._weights, self._paper, self._options, self._open_models)
        if self.engine == "classifier":
            return ClassifierEngine(self._weights, self._paper, self._options)
        return RulesEngine(self._weights)

    @cached_property
    def _material(self) -> Material:
        return Material(self._paper)

    @cached_property
    def _anchors(self) -> list[Anchor]:
        return find_anchors(self._material)

    @cached_property
    def _weights(self) -> Weights:
        return Weights(self._paper)

    @cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self._paper, self._options)

    @cached_property
    def _writer(self) -> BulletWriter:
        abstract = self._material.paragraphs(Role.ABSTRACT)
        return BulletWriter(self._engine, {s for p in abstract for s in p.sentences})

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self._material, self._writer, self._fitter)

    @cached_property
    def _glossary(self) -> Glossary:
        return Glossary(self._paper, self._material)
