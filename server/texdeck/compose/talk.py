"""Decides which contents make the talk, for each engine and within the slide bounds."""

from collections.abc import Sequence
from dataclasses import replace

from texdeck.compose import baseline
from texdeck.compose.material import Material
from texdeck.compose.plan import LENIENT, Planner, Taste
from texdeck.compose.selection import is_demanded
from texdeck.compose.topics import Topic, opening_topics, summary_topic
from texdeck.language.roles import Role
from texdeck.language.weights import Weights
from texdeck.paper import Directives

# A talk shorter than this, the title aside, has no room to sum itself up.
_SHORTEST_WITH_SUMMARY = 3
# Every talk has an opening and a summary, so they make do with less where they must.
_EXPECTED = (Taste(floor=0.45), Taste(most=3, floor=0.25), Taste(most=2, floor=0.08, fewest=1))
_BASELINE = Taste(most=baseline.SENTENCES_PER_SLIDE, floor=0.1)
_EVERY_SENTENCE = Taste(most=6, floor=0.0, fewest=1, wordless=False)


def plan_demands(planner: Planner, topics: Sequence[Topic], most: int) -> list[Directives]:
    """Serves the author's directives first. Returns those that got no slide."""
    unmet = []
    for topic in topics:
        if topic.directives and not (len(planner.chosen) < most and planner.insist(topic)):
            unmet += topic.directives
    for part in dict.fromkeys(topic.part for topic in topics):
        for section in (*part.parents, part.section):
            inside = [t for t in topics if section in (*t.part.parents, t.part.section)]
            served = any(content.topic in inside for content in planner.chosen)
            if is_demanded(section.directives) and not served and section.directives not in unmet:
                before = len(planner.chosen)
                planner.add_best(inside, LENIENT, before + 1, min(most, before + 1))
                unmet += [section.directives] if len(planner.chosen) == before else []
    return unmet


def plan_by_role(
    planner: Planner, material: Material, topics: Sequence[Topic], fewest: int, most: int
) -> None:
    """The contribution, the takeaways and the problem; then the best of the rest."""
    opening = opening_topics(material, topics)
    _plan_expected(planner, opening[:1], _EXPECTED[:2], most)
    _plan_expected(planner, _summary(material, most), _EXPECTED, most)
    _plan_expected(planner, opening[1:], _EXPECTED[:2], most - most // 2)
    planner.add_best(topics, Taste(), fewest, most)
    for taste in (Taste(most=3, floor=0.3), LENIENT):
        planner.add_best(topics, taste, fewest, fewest)


def plan_every_sentence(planner: Planner, topics: Sequence[Topic], most: int) -> None:
    """For a fixed number of sentences: each gets a place, as long as there are slides."""
    planner.add_best(topics, _EVERY_SENTENCE, most, most)


def plan_baseline(
    planner: Planner,
    material: Material,
    weights: Weights,
    topics: Sequence[Topic],
    bounds: tuple[int, int],
) -> None:
    """The baseline knows only paragraphs, so half of the slides are reserved for visuals."""
    body = [part.paragraphs for part in material.parts if part.role is not Role.ABSTRACT]
    visual = [topic for topic in topics if topic.anchor]
    fewest, most = bounds
    total = max(fewest, min(most, sum(map(bool, body)) + len(visual)))
    _plan_expected(planner, _summary(material, most), [_BASELINE], most)
    reserved = min(total, len(planner.chosen) + total // 2)
    planner.add_best(visual, _BASELINE, reserved, reserved)
    topic_of = {p: topic for topic in topics if not topic.anchor for p in topic.paragraphs}
    ranked = (topic_of[p] for p in baseline.rank_paragraphs(body, weights) if p in topic_of)
    planner.add_in_order(dict.fromkeys(ranked), _BASELINE, total)
    planner.add_best(topics, replace(LENIENT, most=_BASELINE.most), fewest, fewest)


def _summary(material: Material, most: int) -> list[Topic]:
    topic = summary_topic(material)
    return [topic] if topic and most >= _SHORTEST_WITH_SUMMARY else []


def _plan_expected(
    planner: Planner, topics: Sequence[Topic], tastes: Sequence[Taste], total: int
) -> None:
    for topic in topics:
        for taste in tastes:
            if len(planner.chosen) >= total or planner.add(topic, taste):
                break
