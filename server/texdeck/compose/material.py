"""The selected text, with the look-ups that planning needs."""

from texdeck.compose.selection import Part, select
from texdeck.language.roles import Role
from texdeck.paper import Paper, Paragraph, Sentence, Visual


class Material:
    def __init__(self, paper: Paper) -> None:
        self.title = paper.title
        self.parts = select(paper)
        self.part_of: dict[Paragraph | Visual, Part] = {}
        self.paragraph_of: dict[Sentence, Paragraph] = {}
        self.position: dict[Sentence | Visual, float] = {}  # In the order of the talk.
        self.previous: dict[Sentence, Sentence] = {}
        for part in _in_talk_order(self.parts):
            self._index(part)
        self.selected = {paragraph for part in self.parts for paragraph in part.paragraphs}

    def paragraphs(self, *roles: Role) -> tuple[Paragraph, ...]:
        """The selected paragraphs with one of these roles, or all of them."""
        parts = (part for part in self.parts if not roles or part.role in roles)
        return tuple(paragraph for part in parts for paragraph in part.paragraphs)

    def role_of(self, sentence: Sentence) -> Role:
        return self.part_of[self.paragraph_of[sentence]].role

    def is_selected(self, sentence: Sentence) -> bool:
        return self.paragraph_of.get(sentence) in self.selected

    def _index(self, part: Part) -> None:
        starts = []
        before = None
        for paragraph in part.section.paragraphs:
            self.part_of[paragraph] = part
            starts.append(len(self.paragraph_of))
            for sentence in paragraph.sentences:
                self.position[sentence] = len(self.paragraph_of)
                self.paragraph_of[sentence] = paragraph
                if before:
                    self.previous[sentence] = before
                before = sentence
        starts.append(len(self.paragraph_of))
        for visual in part.section.visuals:
            self.part_of[visual] = part
            self.position[visual] = starts[min(visual.after, len(starts) - 1)] - 0.5


def _in_talk_order(parts: list[Part]) -> list[Part]:
    """Some journals print the methods last. A talk gives them before the results."""
    roles = [part.role for part in parts]
    if Role.RESULTS not in roles or Role.METHOD in roles[: roles.index(Role.RESULTS)]:
        return parts
    first_result = roles.index(Role.RESULTS)
    closing = (Role.DISCUSSION, Role.CONCLUSION)
    end = next((index for index, role in enumerate(roles) if role in closing), len(parts))
    late = [part for part in parts[max(end, first_result) :] if part.role is Role.METHOD]
    return [*parts[:first_result], *late, *(p for p in parts[first_result:] if p not in late)]
