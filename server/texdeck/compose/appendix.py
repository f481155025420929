"""The frames after the talk: the references, and visuals in full."""

from collections.abc import Iterator, Sequence

from texdeck.compose.anchors import Anchor
from texdeck.compose.titles import Titler, heading
from texdeck.deck import Slide, SlideKind
from texdeck.paper import Paper, Phrase, Visual, VisualKind, WordKind, fingerprint, plain_text
from texdeck.visuals.captions import caption_title, short_caption
from texdeck.visuals.fit import Fitter

_REFERENCES_PER_FRAME = 7
_MOST_UNFIT_VISUALS = 2
_IMPORTANT = 0.75
_CITATIONS = (WordKind.CITATION, WordKind.NAMED_CITATION)


def reference_slides(paper: Paper, slides: Sequence[Slide], titler: Titler) -> Iterator[Slide]:
    keys = {key for slide in slides for key in cited_keys(slide) if key in paper.references}
    cited = sorted((paper.references[key] for key in keys), key=lambda r: (r.label, r.key))
    for start in range(0, len(cited), _REFERENCES_PER_FRAME):
        entries = tuple(cited[start : start + _REFERENCES_PER_FRAME])
        title = titler.label("references")
        if len(cited) > _REFERENCES_PER_FRAME:
            title += titler.words(f"{start + 1}–{start + len(entries)}")
        identity = fingerprint(SlideKind.REFERENCES, str(start))[:8]
        yield Slide(identity, SlideKind.REFERENCES, title, references=entries)


def backup_visuals(
    slides: Sequence[Slide], anchors: Sequence[Anchor], fitter: Fitter
) -> list[Visual]:
    """Those that the talk cut, and a few important ones too large for it."""
    cut = [v for slide in slides if slide.exhibit and slide.exhibit.cut for v in slide.visuals]
    shown = {visual for slide in slides for visual in slide.visuals}
    important = sorted(
        (a for a in anchors if a.weight >= _IMPORTANT and a.visuals[0] not in shown),
        key=lambda anchor: -anchor.weight,
    )
    unfit = [
        anchor.visuals[0]
        for anchor in important
        if anchor.visuals[0].kind in (VisualKind.TABLE, VisualKind.ALGORITHM)
        and fitter.fit(anchor.visuals, short_caption(anchor.visuals[0]), ()) is None
    ]
    return cut + unfit[:_MOST_UNFIT_VISUALS]


def backup_slides(visual: Visual, section: Phrase, fitter: Fitter, titler: Titler) -> list[Slide]:
    exhibits = fitter.fit_whole(visual, short_caption(visual))
    numbered = titler.words(f"{visual.name} {visual.number}")
    names = (heading(caption_title(visual)), heading(visual.title), heading(section))
    slides = []
    for index, exhibit in enumerate(exhibits):
        whole = plain_text(titler.label("whole"))
        extent = titler.words(
            f"({whole})" if len(exhibits) == 1 else f"({index + 1}/{len(exhibits)})"
        )
        titles = [name + extent for name in names if name and fitter.title_fits(name + extent)]
        title = next(filter(titler.claim, titles), numbered + extent)
        identity = fingerprint(SlideKind.BACKUP, visual.id, str(index))[:8]
        slides.append(Slide(identity, SlideKind.BACKUP, title, exhibit=exhibit))
    return slides


def cited_keys(slide: Slide) -> Iterator[str]:
    phrases = [slide.title, *(bullet.label + bullet.words for bullet in slide.bullets)]
    if slide.exhibit:
        phrases.append(slide.exhibit.caption)
        phrases += [panel.caption for row in slide.exhibit.rows for panel in row]
    for phrase in phrases:
        yield from (key for word in phrase if word.kind in _CITATIONS for key in word.targets)
    for visual in slide.visuals:
        yield from visual.cites
