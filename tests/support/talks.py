"""The same made-up papers and talks in each layout. A slide shows how a paragraph ends."""

import json
import random

_NAMES = ("Introduction", "Hull", "Engine", "Rigging", "Cargo", "Galley", "Results", "Conclusion")
_COMMENT = "which keeps ships afloat in the stormy northern seas"
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "ta", "vo")


def make_papers(seed):
    """Three papers. Each maps a heading to its five sentences."""
    chance = random.Random(seed)

    def sentence():
        a, b, c, d = ("".join(chance.choices(_SYLLABLES, k=3)) + "n" for _ in range(4))
        return f"The {a} {b} protects the {c} {d}, {_COMMENT}."

    return [{name: [sentence() for _ in range(5)] for name in _NAMES} for _ in range(3)]


def shown(sentences):
    return sentences[-1].partition(",")[0]


def write_sciduet(folder, seed=0):
    (folder / "papers").mkdir(parents=True)
    talks = {}
    for number, paper in enumerate(make_papers(seed)):
        # The data set glues a heading to its first sentence.
        text = [t for name, (first, *rest) in paper.items() for t in (f"{name} {first}", *rest)]
        headers = [{"section": n, "start": 5 * k, "end": 5 * k + 4} for k, n in enumerate(paper)]
        record = {"title": "Ships", "headers": headers, "text": [{"string": t} for t in text]}
        (folder / "papers" / f"{number}.json").write_text(json.dumps(record))
        slides = [{"title": name, "text": [shown(sentences)]} for name, sentences in paper.items()]
        talks[number] = {"slides": dict(enumerate(slides))}
    (folder / "slides.json").write_text(json.dumps(talks))
    for split in ("train", "val"):
        (folder / f"{split}.txt").write_text("0\n1\n2\n")
    return folder


def write_slideseer(folder):
    folder.mkdir()
    for number, paper in enumerate(make_papers(0)):
        blocks = ["Ships"]
        for count, (name, sentences) in enumerate(paper.items(), 1):
            blocks += [f"{count}. {name}", " ".join(sentences)]
        tables = {
            "para": enumerate(blocks),
            "slide": enumerate(f"{name} {shown(sentences)}" for name, sentences in paper.items()),
            "key": [("Slide", "Para\tSection"), *((k + 1, f"{2 * k + 2}\t-") for k in range(8))],
        }
        for kind, rows in tables.items():
            (folder / f"{number}.{kind}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows))
    return folder


def write_projects(folder):
    for number, paper in enumerate(make_papers(0)):
        sections = (f"\\section{{{name}}}\n{' '.join(text)}\n" for name, text in paper.items())
        frames = (
            f"\\begin{{frame}}[t]{{{name}}}\\begin{{itemize}}\\item<2-> {shown(text)}"
            "\\end{itemize}\\end{frame}\n"
            for name, text in paper.items()
        )
        (folder / str(number)).mkdir(parents=True)
        for name, kind, body in (("paper", "article", sections), ("talk", "beamer", frames)):
            (folder / str(number) / f"{name}.tex").write_text(
                f"\\documentclass{{{kind}}}\n\\begin{{document}}\n{''.join(body)}\\end{{document}}\n"
            )
    return folder


LAYOUTS = (write_sciduet, write_slideseer, write_projects)
