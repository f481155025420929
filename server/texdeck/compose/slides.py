"""Fills one frame: a topic's bullets and its visual, as many as fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from texdeck.compose.anchors import Anchor, displays_in
from texdeck.compose.bullets import BulletWriter
from texdeck.compose.claims import claim_title
from texdeck.compose.cues import Cue
from texdeck.compose.material import Material
from texdeck.compose.standalone import Reliance, count_words, has_pointer
from texdeck.compose.topics import Topic
from texdeck.deck import Bullet, Exhibit, Layout
from texdeck.language.roles import Role
from texdeck.paper import Paragraph, Phrase, Sentence, Visual, VisualKind
from texdeck.visuals.captions import short_caption
from texdeck.visuals.fit import Fitter

_MOST_BULLETS = 6
_MOST_BESIDE_VISUAL = 4
_LONGEST_SUB_ITEM = 20
_EVIDENCE = (VisualKind.FIGURE, VisualKind.TABLE)


@dataclass(frozen=True, eq=False)
class Content:
    """A slide that has no title, notes or identity yet."""

    topic: Topic
    bullets: tuple[Bullet, ...]
    exhibit: Exhibit | None = None
    claim: Bullet | None = None  # The statement that will be its title.

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        said = (*self.bullets, self.claim) if self.claim else self.bullets
        return tuple(dict.fromkeys(bullet.sentence for bullet in said))


class Filler:
    def __init__(self, material: Material, writer: BulletWriter, fitter: Fitter) -> None:
        self._material = material
        self._writer = writer
        self._fitter = fitter

    def fill(self, topic: Topic, sentences: Sequence[Sentence]) -> Content | None:
        """Takes the sentences, best first, as far as the frame holds them."""
        return self._fill_under(topic, sentences, self._claim(topic, sentences))

    def refill(
        self, topic: Topic, sentences: Sequence[Sentence], claimed: Sentence | None
    ) -> Content | None:
        """Says the same sentences as before, in their new wording."""
        claim = self._claim_from(claimed) if claimed in sentences and claimed else None
        return self._fill_under(topic, list(dict.fromkeys(sentences)), claim)

    def _fill_under(
        self, topic: Topic, sentences: Sequence[Sentence], claim: Bullet | None
    ) -> Content | None:
        if claim:
            rest = [sentence for sentence in sentences if sentence is not claim.sentence]
            if content := self._fill(topic, rest, self._fitter.under(claim.words)):
                return replace(content, claim=claim)
        return self._fill(topic, sentences, self._fitter)

    def _fill(self, topic: Topic, sentences: Sequence[Sentence], fitter: Fitter) -> Content | None:
        content = self._arrange(topic, sentences, fitter)
        if content is None:
            taken: list[Sentence] = []
            for sentence in sentences:
                before = self._material.previous.get(sentence)
                leans = self._writer.draft(sentence).reliance >= Reliance.PREVIOUS
                if leans and before in sentences and before not in taken:
                    continue
                if fuller := self._arrange(topic, [*taken, sentence], fitter):
                    content = fuller
                    taken.append(sentence)
                elif topic.is_list:
                    break  # A list may stop early, but has no gaps.
        return content or self._arrange(topic, [], fitter)

    def _arrange(
        self, topic: Topic, sentences: Sequence[Sentence], fitter: Fitter
    ) -> Content | None:
        ordered = sorted(sentences, key=self._material.position.__getitem__)
        if topic.anchor:
            return self._with_visual(topic, topic.anchor, ordered, fitter)
        if topic.cue is Cue.FINDING:
            ordered.sort(key=lambda sentence: self._place_in_summary(sentence, sentences))
        bullets = self._bullets(ordered)
        fits = bullets and len(bullets) <= _MOST_BULLETS and fitter.text_fits(bullets)
        return Content(topic, bullets) if fits else None

    def _place_in_summary(self, sentence: Sentence, said: Sequence[Sentence]) -> int:
        """What was done, then what was found, then what is left to do."""
        before = self._material.previous.get(sentence)
        if before and before in said and self._writer.draft(sentence).reliance:
            return self._place_in_summary(before, said)
        if Cue.FUTURE.marks(sentence):
            return 3
        if Cue.SETTING.marks(sentence):
            return 2  # The findings after it would seem to share its setting.
        return 0 if Cue.CONTRIBUTION.marks(sentence) and not Cue.FINDING.marks(sentence) else 1

    def list_sentences(self, topic: Topic) -> list[Sentence]:
        """Each item's first sentence, in order, and last the sentence that opens the list."""
        items = [paragraph for paragraph in topic.paragraphs if paragraph.list_depth]
        if len(items) > _MOST_BULLETS:
            items = [item for item in items if item.list_depth == items[0].list_depth]
        firsts = [item.sentences[0] for item in items if self.can_say(item.sentences[0])]
        opening = topic.paragraphs[0]
        if len(firsts) < 2 or opening.list_depth or topic.cue:
            return firsts
        return [*firsts[: _MOST_BULLETS - 1], opening.sentences[-1], *firsts[_MOST_BULLETS - 1 :]]

    def _claim_from(self, sentence: Sentence) -> Bullet | None:
        claim = claim_title(self._writer.draft(sentence))
        return claim if claim and self._fitter.title_fits(claim.words, lines=2) else None

    def _claim(self, topic: Topic, sentences: Sequence[Sentence]) -> Bullet | None:
        reports = topic.part.role in (Role.RESULTS, Role.DISCUSSION)
        reports = reports or bool(topic.anchor and topic.anchor.visuals[0].kind in _EVIDENCE)
        spare = topic.anchor is not None or len(sentences) >= 3
        if topic.cue or topic.is_list or not reports or not spare:
            return None
        if any(directives.title for directives in topic.directives):
            return None
        # A bullet that starts with "This" needs the sentence before it to stay a bullet.
        needed = {
            self._material.previous.get(sentence)
            for sentence in sentences
            if self._writer.draft(sentence).reliance >= Reliance.PREVIOUS
        }
        fits = self._fitter.title_fits
        free = (s for s in sentences[:3] if s not in needed and not self._is_confined(s))
        claims = map(self._claim_from, free)
        # Only a visual is worth a title of two lines, which leaves it the room of a bullet.
        return next((c for c in claims if c and (topic.anchor or fits(c.words))), None)

    def _is_confined(self, sentence: Sentence) -> bool:
        """After "in this case", a claim holds only there. As a title it would seem general."""
        before = self._material.previous.get(sentence)
        return before is not None and Cue.CONFINEMENT.marks(before)

    def _with_visual(
        self, topic: Topic, anchor: Anchor, sentences: Sequence[Sentence], fitter: Fitter
    ) -> Content | None:
        holder = next((s for s in anchor.mentions if anchor.visuals[0].id in displays_in(s)), None)
        bullets, lead = self._bullets([s for s in sentences if s is not holder]), 0
        if holder:
            position = self._material.position
            opening, closing = self._writer.around_formula(holder)
            before = [b for b in bullets if position[b.sentence] < position[holder]]
            after = bullets[len(before) :]
            before += opening
            bullets = (*before, *closing, *after)
            lead = len(before) if len(before) < len(bullets) else 0
        if len(bullets) > _MOST_BESIDE_VISUAL - _is_figure(anchor):
            return None
        context = [sentence for paragraph in anchor.paragraphs for sentence in paragraph.sentences]
        exhibit = fitter.fit(anchor.visuals, _caption(anchor.visuals[0]), bullets, context)
        # The text may speak of a panel that was left out.
        if exhibit is None or (exhibit.cut and bullets and _is_figure(anchor)):
            return None
        if exhibit.layout is Layout.BELOW:
            if holder and not before:
                exhibit = replace(exhibit, layout=Layout.ABOVE)
            exhibit = replace(exhibit, lead=lead)
        return Content(topic, bullets, exhibit)

    def _bullets(self, sentences: Sequence[Sentence]) -> tuple[Bullet, ...]:
        paragraphs = [self._material.paragraph_of[sentence] for sentence in sentences]
        bullets: list[Bullet] = []
        indent = 0
        top = min((p.list_depth for p in paragraphs if p.list_depth), default=0)
        for index, (sentence, paragraph) in enumerate(zip(sentences, paragraphs, strict=True)):
            if _is_item(sentence, paragraph):
                depth = min(1, indent + paragraph.list_depth - top) if bullets else 0
                draft = self._writer.draft(sentence)
                # There are only two levels, so a sub-item cannot have sub-bullets.
                pieces = (draft.brief,) if depth and draft.brief else draft.bullets
                for place, piece in enumerate(pieces):
                    label = () if place else paragraph.heading
                    bullets.append(replace(piece, depth=max(depth, piece.depth), label=label))
            elif self._opens_list(sentence, sentences[index + 1 : index + 2]):
                # Long items need the second level for their own sub-bullets.
                long = any(self._is_long(item) for item in sentences[index + 1 :])
                heading = None if long else self._writer.list_heading(sentence)
                bullets += [heading] if heading else []
                indent = 1 if heading else 0
            else:
                bullets += self._writer.draft(sentence).bullets
        return tuple(bullets)

    def _is_long(self, sentence: Sentence) -> bool:
        draft = self._writer.draft(sentence)
        return len(draft.bullets) > 1 and count_words(sentence.words) > _LONGEST_SUB_ITEM

    def _opens_list(self, sentence: Sentence, following: Sequence[Sentence]) -> bool:
        return any(
            self._material.previous.get(item) is sentence
            and _is_item(item, self._material.paragraph_of[item])
            for item in following
        )

    def can_say(self, sentence: Sentence) -> bool:
        draft = self._writer.draft(sentence)
        return bool(draft.bullets) and not any(has_pointer(b.words) for b in draft.bullets)


def _is_figure(anchor: Anchor) -> bool:
    return anchor.visuals[0].kind is VisualKind.FIGURE


def _is_item(sentence: Sentence, paragraph: Paragraph) -> bool:
    return paragraph.list_depth > 0 and sentence is paragraph.sentences[0]


def _caption(visual: Visual) -> Phrase:
    return () if visual.kind is VisualKind.FORMULA else short_caption(visual)
