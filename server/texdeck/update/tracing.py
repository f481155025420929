"""Follows the paragraphs, visuals and sentences of the last run into the paper as it is now."""

from bisect import insort
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from texdeck.update.codes import likeness, probes_in, probes_of
from texdeck.update.ledger import Ledger, Quote, Seen
from texdeck.update.units import Part, Unit

# Evidence that a new text is an old one reworded. A shared sentence counts 1, and a sketch
# counts the share of its words that are found.
_ENOUGH = 0.5
_SAME_PLACE = 0.5  # It stands where the old one stood, one for one.
_SAME_GAP = 0.2  # It stands between the same unchanged neighbours.
_FAR_AWAY = -0.3  # A sentence in another paragraph.
_MOVED = 0.9  # The same sentence elsewhere, which may be a twin of one reworded in place.


class Found(NamedTuple):
    unit: Unit
    part: Part


class Trace:
    def __init__(self, ledger: Ledger, units: Sequence[Unit]) -> None:
        self.units = units
        present = [seen for section in ledger.sections for seen in section]
        self._old = [*present, *ledger.lost]
        self._named: defaultdict[str, list[int]] = defaultdict(list)
        for index, seen in enumerate(self._old):
            for name in seen.names:
                self._named[name].append(index)
        self._origins: defaultdict[Unit, list[int]] = defaultdict(list)
        self._now: defaultdict[int, list[Unit]] = defaultdict(list)
        self.new_items: set[Unit] = set()  # Added to a list that was there before.
        gaps = self._match_unchanged(len(present))
        self._changed = [unit for unit in units if unit not in self._origins]
        if self._changed:
            self._match_reworded(gaps)
            self._adopt_list_items()

    def origins(self, unit: Unit) -> list[Seen]:
        """What the unit was at the last run. Nothing, for new material."""
        return [self._old[index] for index in self._origins.get(unit, ())]

    def now(self, name: str) -> list[Unit]:
        """What a named unit has become: nothing, itself, or the pieces it was split into."""
        units = (unit for index in self._named.get(name, ()) for unit in self._now.get(index, ()))
        return list(dict.fromkeys(units))

    def lost(self) -> list[Seen]:
        return [seen for index, seen in enumerate(self._old) if index not in self._now]

    def is_new(self, part: Part) -> bool:
        return part.code not in self._old_codes

    def sentence(self, quote: Quote) -> Found | None:
        near = _sentences(self.now(quote.home))
        for found in near:
            if found.part.code == quote.code:
                return found
        scored = [*self._score_far(quote), *self._score_near(quote, near)]
        best, score = max(scored, key=lambda pair: pair[1], default=(None, 0.0))
        return best if score >= _ENOUGH else None

    @cached_property
    def _old_codes(self) -> set[str]:
        return {code for seen in self._old for code in seen.codes}

    def _link(self, index: int, unit: Unit) -> None:
        self._origins[unit].append(index)
        insort(self._now[index], unit, key=lambda other: other.position)

    def _match_unchanged(self, present: int) -> list[tuple[list[int], list[Unit]]]:
        """Links equal units, in place or moved. Returns the stretches that differ."""
        gaps = []
        before = [seen.codes for seen in self._old[:present]]
        for equal, old, new in _align(before, [unit.codes for unit in self.units]):
            if equal:
                for index, position in zip(old, new, strict=True):
                    self._link(index, self.units[position])
            else:
                gaps.append((old, self.units[new.start : new.stop]))
        waiting: defaultdict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for index, seen in enumerate(self._old):
            if index not in self._now:
                waiting[seen.codes].append(index)
        for unit in self.units:
            if unit not in self._origins and waiting[unit.codes]:
                self._link(waiting[unit.codes].popleft(), unit)
        return [
            (
                [index for index in old if index not in self._now],
                [unit for unit in new if unit not in self._origins],
            )
            for old, new in gaps
        ]

    def _match_reworded(self, gaps: list[tuple[list[int], list[Unit]]]) -> None:
        scores = self._score_contents()
        for old, new in gaps:
            self._score_places(old, new, scores)
        ranked = sorted(
            (-score, unit.position, index)
            for unit, row in scores.items()
            for index, score in row.items()
            if score >= _ENOUGH and self._old[index].is_visual == unit.is_visual
        )
        for _, position, index in ranked:
            if self.units[position] not in self._origins:
                self._link(index, self.units[position])
        # A paragraph that was merged into another shares it.
        for _, position, index in ranked:
            if index not in self._now:
                self._link(index, self.units[position])

    def _score_contents(self) -> dict[Unit, defaultdict[int, float]]:
        clues: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for index, seen in enumerate(self._old):
            if index not in self._now:
                probes = probes_in(seen.sketch)
                for probe in probes:
                    clues[probe].append((index, 1 / max(len(probes), 3)))
                for code in set(seen.codes):
                    clues[code].append((index, 1))
        scores: dict[Unit, defaultdict[int, float]] = {}
        for unit in self._changed:
            scores[unit] = defaultdict(float)
            for clue in sorted(probes_of(unit.text).union(unit.codes)):
                for index, weight in clues.get(clue, ()):
                    scores[unit][index] += weight + 1e-9  # Three sixths must reach a half.
        return scores

    def _score_places(
        self, old: list[int], new: list[Unit], scores: dict[Unit, defaultdict[int, float]]
    ) -> None:
        inside = set(old)
        for unit in new:
            for index in inside.intersection(scores[unit]):
                scores[unit][index] += _SAME_GAP
        # Place alone decides only between those that nothing else has explained.
        explained = Counter(
            index for unit in scores for index, score in scores[unit].items() if score >= _ENOUGH
        )
        for visual in (False, True):
            gone = [at for at in old if self._old[at].is_visual == visual and not explained[at]]
            come = [
                unit
                for unit in new
                if unit.is_visual == visual and max(scores[unit].values(), default=0) < _ENOUGH
            ]
            if len(gone) == len(come):
                for index, unit in zip(gone, come, strict=True):
                    scores[unit][index] += _SAME_PLACE

    def _adopt_list_items(self) -> None:
        """A new item belongs to the frame that shows its list."""
        for row in (self.units, self.units[::-1]):
            for neighbour, unit in pairwise(row):
                listed = unit.is_list_item and neighbour.is_list_item
                if listed and unit.section is neighbour.section and unit not in self._origins:
                    for index in self._origins.get(neighbour, ()):
                        if self._old[index].names:
                            self._link(index, unit)
                            self.new_items.add(unit)

    def _score_far(self, quote: Quote) -> Iterator[tuple[Found, float]]:
        for found in _sentences(self.units):
            if found.part.code == quote.code:
                yield found, likeness(quote.sketch, found.part.text) * _MOVED
            elif self.is_new(found.part):
                yield found, likeness(quote.sketch, found.part.text) + _FAR_AWAY

    def _score_near(self, quote: Quote, near: list[Found]) -> Iterator[tuple[Found, float]]:
        before = [code for at in self._named.get(quote.home, ()) for code in self._old[at].codes]
        if quote.code not in before:
            # The frame was already stale at the last run, so only the sketch is left.
            yield from ((found, likeness(quote.sketch, found.part.text)) for found in near)
            return
        place = before.index(quote.code)
        after = [Found(unit, part) for unit in self.now(quote.home) for part in unit.parts]
        for equal, old, new in _align(before, [found.part.code for found in after]):
            for offset, position in enumerate(() if equal else new):
                found = after[position]
                if found.part.sentence and found.part.code not in before:
                    score = likeness(quote.sketch, found.part.text) + _SAME_GAP * (place in old)
                    in_place = len(old) == len(new) and old[offset] == place
                    yield found, score + _SAME_PLACE * in_place


def _sentences(units: Sequence[Unit]) -> list[Found]:
    return [Found(unit, part) for unit in units for part in unit.parts if part.sentence]


def _align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[bool, range, range]]:
    """The stretches of two rows that correspond, and whether each is equal."""
    if list(old) == list(new):
        return [(True, range(len(old)), range(len(new)))]
    return [
        (tag == "equal", range(old_start, old_stop), range(new_start, new_stop))
        for tag, old_start, old_stop, new_start, new_stop in SequenceMatcher(
            None, old, new
        ).get_opcodes()
    ]
