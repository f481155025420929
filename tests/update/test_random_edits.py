"""An author who edits the paper and the deck at random, and updates now and then."""

import random
import re
import textwrap

import pytest

from support.drafts import FRAME, Draft, own_frame, paragraph, sections

STEPS = 40
_NOUN = re.compile(r"\b[a-z]{6}tor\b")


class Author:
    def __init__(self, draft, seed):
        self.draft = draft
        self.random = random.Random(seed)
        self.written = []  # Stretches of the deck that must stay, byte for byte.
        self.banned = set()  # Nouns of deleted frames, which no bullet may have again.
        self.count = 0

    def fresh(self):
        self.count += 1
        return f"mine{self.count}x"

    def pick_frame(self):
        frames = [f for f in FRAME.finditer(self.draft.deck) if "\\titlepage" not in f[0]]
        return self.random.choice(frames)

    def cut_frame(self):
        """Takes a frame out of the deck, with its marker or without."""
        found, deck = self.pick_frame(), self.draft.deck
        marker = re.search(r"^% texdeck frame \w+\n\Z", deck[: found.start()], re.M)
        start = marker.start() if marker and self.random.random() < 0.5 else found.start()
        self.draft.deck = deck[:start] + deck[found.end() :]
        return start, deck[start : found.end()], found[0]

    def paste(self, text):
        found = self.pick_frame()
        self.put(self.random.choice([found.start(), found.end()]), text)

    def put(self, place, text):
        self.draft.deck = self.draft.deck[:place] + text + self.draft.deck[place:]

    def pick_paragraph(self):
        blocks = self.draft.paper.split("\n\n")
        return self.random.choice([block for block in blocks if block.lstrip().startswith("The")])

    def forget(self, frame):
        if frame in self.written:
            self.written.remove(frame)

    def deck_edit(self):
        found = self.pick_frame()
        line = f"  {self.fresh()}\n"
        self.forget(found[0])
        self.put(found.start() + found[0].index("\n") + 1, line)
        self.written.append(found[0].replace("\n", f"\n{line}", 1))

    def deck_add(self):
        self.written.append(own_frame(self.fresh()))
        self.paste(self.written[-1])

    def deck_copy(self):
        copy = self.pick_frame()[0].replace("\n", f"\n  {self.fresh()}\n", 1)
        self.written.append(copy)
        self.paste(copy)

    def deck_move(self):
        self.paste(self.cut_frame()[1])

    def deck_delete(self):
        if len(self.draft.frames()) > 5:
            start, text, frame = self.cut_frame()
            self.forget(frame)
            self.banned |= set(_NOUN.findall(frame)) - self.nouns_in_bullets()
            if self.random.random() < 0.5:
                self.written.append(textwrap.indent(text, "% "))
                self.put(start, self.written[-1])

    def deck_damage_marker(self):
        markers = re.findall(r"(?m)^% texdeck frame \w{8}\n", self.draft.deck)
        if len(markers) > 4:
            marker = self.random.choice(markers)
            self.draft.polish(marker, self.random.choice(["", marker * 2, marker[:-4] + "\n"]))

    def deck_preamble(self):
        self.written.append(f"\\newcommand{{\\mine}}{{{self.fresh()}}}\n")
        self.draft.polish("\\begin{document}", self.written[-1] + "\\begin{document}")

    def paper_number(self):
        old = self.pick_paragraph()
        self.draft.revise(old, re.sub(r"\d+", str(self.random.randrange(999)), old, count=1))

    def paper_reword(self):
        old = self.pick_paragraph()
        self.draft.revise(old, re.sub(r"\d+\s+\w+", self.random.choice(["7 bits", "8 ends"]), old))

    def paper_rewrap(self):
        old = self.pick_paragraph()
        self.draft.revise(old, textwrap.fill(old, self.random.randrange(30, 90)))

    def paper_add(self):
        old = self.pick_paragraph()
        self.draft.revise(old, f"{old}\n\n{paragraph(self.fresh())}")

    def paper_remove(self):
        if self.draft.paper.count("\n\nThe") > 8:
            self.draft.revise(self.pick_paragraph(), "%")

    def paper_move(self):
        moved = self.pick_paragraph()
        self.draft.revise(moved, "%")
        old = self.pick_paragraph()
        self.draft.revise(old, f"{old}\n\n{moved}")

    def paper_split(self):
        old = self.pick_paragraph()
        self.draft.revise(old, re.sub(r"\.\s+The", ".\n\nThe", old, count=1))

    def paper_join(self):
        if joints := list(re.finditer(r"\.\n\nThe", self.draft.paper)):
            place = self.random.choice(joints).start() + 1
            self.draft.paper = self.draft.paper[:place] + self.draft.paper[place + 1 :]

    def paper_rename_section(self):
        old = self.random.choice(re.findall(r"\\section\{.*\}", self.draft.paper))
        self.draft.revise(old, f"\\section{{Barge {self.fresh()}}}")

    def options_change(self):
        most = self.random.randrange(8, 24)
        self.draft.options.update(minSlides=most - 2, maxSlides=most)

    def nouns_in_bullets(self):
        items = re.findall(r"\\item .*", "".join(self.draft.frames()))
        return set(_NOUN.findall(" ".join(items)))

    def update(self):
        draft = self.draft
        order = [frame for frame in draft.frames() if frame in self.written]
        result = draft.generate()
        deck = draft.deck
        assert [text for text in self.written if text not in deck] == []
        assert [frame for frame in draft.frames() if frame in self.written] == order
        assert self.banned & self.nouns_in_bullets() == set()
        assert all(frame.edited for frame in result.survey.stale)
        assert result.survey.uncovered() == []
        again = draft.generate()
        assert draft.deck == deck
        assert [f.id for f in again.survey.stale] == [f.id for f in result.survey.stale]


def run_session(folder, seed):
    engine = ("rules", "classifier")[seed % 2]
    author = Author(Draft(folder, sections(6), engine=engine, minSlides=12), seed)
    author.draft.generate()
    moves = sorted(name for name in vars(Author) if name.startswith(("deck", "paper", "options")))
    for _ in range(STEPS):
        move = author.random.choice(moves)
        print(move)  # Shown when the test fails.
        getattr(author, move)()
        if author.random.random() < 0.3:
            author.update()
    author.update()


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_lost_nothing_returns_and_a_second_run_changes_nothing(tmp_path, seed):
    run_session(tmp_path, seed)
