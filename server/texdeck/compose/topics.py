"""Segment: groups the material into topics, each of which could become a slide."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from texdeck.compose.anchors import Anchor
from texdeck.compose.cues import Cue
from texdeck.compose.engines import Block, RulesEngine
from texdeck.compose.material import Material
from texdeck.compose.selection import Part, is_demanded
from texdeck.language.roles import Role
from texdeck.paper import Directives, Paragraph, plain_text

# About this many sentences give a slide its two to four bullets.
_SENTENCES_PER_BLOCK = (14, 6)


@dataclass(frozen=True, eq=False)
class Topic:
    part: Part
    paragraphs: Block  # Where its bullets come from.
    anchor: Anchor | None = None
    cue: Cue | None = None  # What the slide is for, in the opening and the summary.

    @property
    def is_list(self) -> bool:
        """Whether it is one of the author's lists, with the paragraph that opens it."""
        items = sum(paragraph.list_depth > 0 for paragraph in self.paragraphs)
        return self.anchor is None and items >= max(2, len(self.paragraphs) - 1)

    @property
    def directives(self) -> list[Directives]:
        owners = self.anchor.visuals if self.anchor else self.paragraphs
        return [owner.directives for owner in owners if is_demanded(owner.directives)]


def text_topics(
    material: Material, engine: RulesEngine, among: Collection[Paragraph], minimum: int
) -> list[Topic]:
    """One topic for each block of these paragraphs. A list is a block by itself."""
    runs = [
        run
        for part in material.parts
        for run in _runs([paragraph for paragraph in part.paragraphs if paragraph in among])
    ]
    lists = [run for run in runs if run[0].list_depth]
    prose = [run for run in runs if not run[0].list_depth]
    # A block may get no slide, so the bounds on blocks follow the amount of text.
    fewest, most = (
        sum(max(1, round(sum(len(p.sentences) for p in run) / size)) for run in prose)
        for size in _SENTENCES_PER_BLOCK
    )
    blocks = engine.blocks(prose, max(fewest, minimum), max(most, minimum)) if prose else []
    blocks += [_with_opening(material, items) for items in lists]
    blocks.sort(key=lambda block: material.position[block[-1].sentences[0]])
    return [Topic(material.part_of[block[0]], block) for block in blocks]


def visual_topics(anchors: Sequence[Anchor], blocks: Sequence[Topic]) -> list[Topic]:
    """One topic for each visual, with the blocks that discuss it."""
    block_of = {paragraph: topic.paragraphs for topic in blocks for paragraph in topic.paragraphs}
    return [
        Topic(
            anchor.part,
            tuple(dict.fromkeys(p for own in anchor.paragraphs for p in block_of.get(own, (own,)))),
            anchor,
        )
        for anchor in anchors
    ]


def opening_topics(material: Material, blocks: Sequence[Topic]) -> list[Topic]:
    """The contribution and the problem, drawn from the introduction and the abstract."""
    abstract = _free(material.paragraphs(Role.ABSTRACT))
    introduction = material.paragraphs(Role.INTRODUCTION)
    prose = _free(introduction)
    if not prose:
        return []
    claims = [p for p in prose if any(Cue.CONTRIBUTION.marks(s) for s in p.sentences)]
    # The first paragraph often mentions "this paper" in passing, before the problem is stated.
    first = next((p for p in claims if p is not prose[0]), claims[0] if claims else None)
    turn = prose.index(first) if first else len(prose)
    homes = [material.part_of[paragraph] for paragraph in prose]
    part = next((home for home in homes if home.section.title), homes[0])
    problem = Topic(part, abstract + prose[: turn + 1], cue=Cue.PROBLEM)
    for topic in blocks:
        if topic.is_list and topic.part.role is Role.INTRODUCTION and _lists_contributions(topic):
            return [Topic(topic.part, topic.paragraphs, cue=Cue.CONTRIBUTION), problem]
    if first is None:
        told = any(Cue.CONTRIBUTION.marks(s) for paragraph in abstract for s in paragraph.sentences)
        return [Topic(part, abstract, cue=Cue.CONTRIBUTION), problem] if told else [problem]
    own = Topic(material.part_of[first], abstract + prose[turn:], cue=Cue.CONTRIBUTION)
    return [own, problem]


def summary_topic(material: Material) -> Topic | None:
    """The takeaways, from wherever the paper says them: its conclusion and its abstract."""
    closing = material.paragraphs(Role.CONCLUSION) or material.paragraphs(Role.DISCUSSION)
    paragraphs = _free(material.paragraphs(Role.ABSTRACT)) + tuple(
        paragraph for paragraph in closing if not is_demanded(paragraph.directives)
    )
    if not paragraphs:
        return None
    home = paragraphs[-1] if not closing else closing[0]
    return Topic(material.part_of[home], paragraphs, cue=Cue.FINDING)


def _free(paragraphs: Block) -> Block:
    """Those that get no slide of their own as a list or on demand."""
    return tuple(p for p in paragraphs if not p.list_depth and not is_demanded(p.directives))


def _lists_contributions(topic: Topic) -> bool:
    items = [paragraph for paragraph in topic.paragraphs if paragraph.list_depth]
    claims = sum(Cue.CONTRIBUTION.marks(item.sentences[0]) for item in items)
    announced = f"{plain_text(topic.part.section.title)} {topic.paragraphs[0].sentences[-1].text}"
    return "contribut" in announced.lower() or 2 * claims >= len(items)


def _runs(paragraphs: Sequence[Paragraph]) -> Iterator[Block]:
    """Splits where no block may cross: at a list's edges, a run-in heading or a directive."""
    run: list[Paragraph] = []
    for paragraph in paragraphs:
        if run and (
            bool(paragraph.list_depth) != bool(run[-1].list_depth)
            or (paragraph.heading and not paragraph.list_depth)
            or is_demanded(paragraph.directives)
            or (run[-1].directives.keep and not paragraph.list_depth)
        ):
            yield tuple(run)
            run = []
        run.append(paragraph)
    if run:
        yield tuple(run)


def _with_opening(material: Material, items: Block) -> Block:
    before = material.previous.get(items[0].sentences[0])
    opening = material.paragraph_of[before] if before else None
    if opening and opening in material.selected and not opening.list_depth:
        return (opening, *items)
    return items
