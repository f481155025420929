"""Ties frames to the paper: records what a slide was made from, and follows a record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from texdeck.compose.selection import select
from texdeck.deck import SlideKind
from texdeck.paper import Paper, Paragraph, Phrase, Sentence, Visual, plain_text
from texdeck.update.codes import code, sketch, unused_code, words_of
from texdeck.update.ledger import Ledger, Quote, Record, Seen
from texdeck.update.tracing import Found, Trace
from texdeck.update.units import PART_CODE, Part, Unit, phrase_code, read_units

_BASIS_CODE = 6
_NAME = 3


@dataclass(frozen=True)
class Ties:
    """Where a frame's sources are in the paper as it is now."""

    units: tuple[Unit, ...] = ()  # The paragraphs and visuals that it stands for.
    bullets: tuple[Found | None, ...] = ()  # None where the sentence is gone.
    title: Found | None = None

    @property
    def said(self) -> list[Found]:
        return [found for found in (*self.bullets, self.title) if found]

    @property
    def all_units(self) -> list[Unit]:
        return list(dict.fromkeys([*self.units, *(found.unit for found in self.said)]))

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        return tuple(unit.item for unit in self.units if isinstance(unit.item, Paragraph))

    @property
    def visuals(self) -> tuple[Visual, ...]:
        return tuple(unit.item for unit in self.units if isinstance(unit.item, Visual))


class Sources:
    def __init__(self, paper: Paper, ledger: Ledger) -> None:
        self.paper = paper
        self.units = read_units(paper)
        self.trace = Trace(ledger, self.units)
        self.unit_of = {unit.item: unit for unit in self.units}
        self._ledger = ledger
        self._new_names: dict[Unit, str] = {}

    def follow(self, record: Record) -> Ties:
        units = dict.fromkeys(unit for name in record.units for unit in self.trace.now(name))
        title = self.trace.sentence(record.title) if record.title else None
        return Ties(tuple(units), tuple(map(self.trace.sentence, record.bullets)), title)

    def basis(self, record: Record, ties: Ties, cites: Iterable[str]) -> str:
        """A code that changes when the frame should. `cites` are those of the whole deck."""
        pieces = [part for unit in ties.units for part in unit.codes]
        pieces += [found.part.code if found else "" for found in (*ties.bullets, ties.title)]
        titles = (o.directives.title for u in ties.units for o in (u.item, u.section))
        pieces += sorted({phrase_code(title) for title in titles if title})
        pieces.append(record.heading if record.heading in self.headings else "")
        pieces += self._fixed_part(record.kind, cites)
        return code(" ".join(pieces), _BASIS_CODE)

    def changed_part(self, record: Record, ties: Ties) -> Part | None:
        """The first sentence or visual that is not as the frame has it."""
        quotes = (*record.bullets, record.title)
        for quote, found in zip(quotes, (*ties.bullets, ties.title), strict=True):
            if quote and found and found.part.code != quote.code:
                return found.part
        parts = [part for unit in ties.units for part in unit.parts]
        changed = (p for p in parts if p.code == record.changed or self.trace.is_new(p))
        return next(changed, None)

    def find(self, sentence: Sentence | None) -> Found | None:
        return self._found.get(sentence) if sentence else None

    def quote(self, found: Found, kept: Sequence[int] = ()) -> Quote:
        edges = set(kept).symmetric_difference(index + 1 for index in kept)
        sample = sketch(found.part.text, self.word_counts)
        return Quote(self.name(found.unit), found.part.code, sample, tuple(sorted(edges)))

    def name(self, unit: Unit) -> str:
        """A name that stands for this unit alone."""
        for seen in self.trace.origins(unit):
            for name in seen.names:
                if self.trace.now(name) == [unit]:
                    return name
        if unit not in self._new_names:
            self._new_names[unit] = unused_code("".join(unit.codes), _NAME, self._used_names)
            self._used_names.add(self._new_names[unit])
        return self._new_names[unit]

    def heading_in(self, title: Phrase) -> str:
        """The code of the heading that a title was made from, if any."""
        places = {(word.source, word.text.casefold()) for word in title}
        for heading in self._heading_phrases():
            if any((word.source, word.text.casefold()) in places for word in heading):
                return phrase_code(heading)
        return ""

    def remember(self, ledger: Ledger, unjudged: Iterable[Unit]) -> Ledger:
        """Adds the paper as it is now. What is `unjudged` stays new for the next run."""
        needed = {name for record in ledger.records for name in record.names}
        rows = {unit: self._seen(unit, needed) for unit in self.units}
        for unit in unjudged:
            rows[unit] = rows[unit]._replace(directed=False)
            if not self.trace.origins(unit) and not rows[unit].names:
                del rows[unit]
        sections = groupby(rows, key=lambda unit: unit.section)
        lost = (
            seen._replace(names=tuple(name for name in seen.names if name in needed))
            for seen in self.trace.lost()
        )
        return replace(
            ledger,
            sections=tuple(tuple(rows[unit] for unit in units) for _, units in sections),
            lost=tuple(seen for seen in lost if seen.names),
        )

    @cached_property
    def headings(self) -> set[str]:
        return set(map(phrase_code, self._heading_phrases()))

    @cached_property
    def cited_keys(self) -> dict[str, list[str]]:
        """The keys of the bibliography, by their codes."""
        keys = defaultdict(list)
        for key in self.paper.references:
            keys[cite_code(key)].append(key)
        return dict(keys)

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(
            word for unit in self.units for part in unit.parts for word in words_of(part.text)
        )

    @cached_property
    def _found(self) -> dict[Sentence, Found]:
        parts = ((unit, part) for unit in self.units for part in unit.parts)
        return {part.sentence: Found(unit, part) for unit, part in parts if part.sentence}

    @cached_property
    def _used_names(self) -> set[str]:
        rows = (*self._ledger.sections, self._ledger.lost)
        return {name for row in rows for seen in row for name in seen.names}

    def _heading_phrases(self) -> Iterator[Phrase]:
        yield from (section.title for section in self.paper.sections if section.title)
        yield from (p.heading for p in self.paper.paragraphs() if p.heading)

    def _fixed_part(self, kind: SlideKind, cites: Iterable[str]) -> list[str]:
        """What the frames that stand for no paragraph depend on."""
        paper = self.paper
        if kind is SlideKind.TITLE:
            return [plain_text(text) for text in (paper.title, *paper.authors, *paper.institutes)]
        if kind is SlideKind.OUTLINE:
            parts = (part for part in select(paper) if part.in_talk and not part.parents)
            return [phrase_code(part.section.title) for part in parts]
        if kind is SlideKind.REFERENCES:
            keys = sorted({key for cite in cites for key in self.cited_keys.get(cite, ())})
            entries = (paper.references[key] for key in keys)
            return [f"{e.label} {e.authors} {e.year} {e.title} {e.venue}" for e in entries]
        return []

    def _seen(self, unit: Unit, needed: set[str]) -> Seen:
        origins = self.trace.origins(unit)
        known = [*(name for seen in origins for name in seen.names), self._new_names.get(unit, "")]
        names = tuple(name for name in dict.fromkeys(known) if name in needed)
        sample = next((seen.sketch for seen in origins if seen.codes == unit.codes), "")
        if names and not sample:
            sample = sketch(unit.text, self.word_counts)
        return Seen(unit.codes, unit.is_visual, unit.directed, names, sample if names else "")


def cite_code(key: str) -> str:
    return code(key, PART_CODE + 1)


def kept_words(quote: Quote) -> tuple[int, ...]:
    stretches = zip(quote.cuts[::2], quote.cuts[1::2], strict=False)
    return tuple(index for start, stop in stretches for index in range(start, min(stop, 10_000)))
