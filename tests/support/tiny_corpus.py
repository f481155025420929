"""A made-up corpus in the SciDuet layout, in which each section has its own words."""

import json
import random

TOPICS = (
    ("model", "method", "training", "loss"),
    ("paper", "slide", "block", "section"),
    ("data", "experiments", "results", "sets"),
    ("pump", "valve", "boiler", "gasket"),
)
SECTION_SENTENCES = 15


def tiny_corpus(folder, papers=3):
    """Both `train.txt` and `val.txt` list all the papers, whose ids count from 0."""
    (folder / "papers").mkdir(parents=True)
    talks = {}
    for name in map(str, range(papers)):
        choose = random.Random(name).choice
        text, headers = [], []
        for number, topic in enumerate(TOPICS):
            span = {"start": len(text), "end": len(text) + SECTION_SENTENCES - 1}
            headers.append({"section": f"Part {number}", **span})
            text += [
                {"string": f"The {choose(topic)} makes each {choose(topic)} faster."}
                for _ in range(SECTION_SENTENCES)
            ]
        record = {"title": "Faster things", "headers": headers, "text": text}
        (folder / "papers" / f"{name}.json").write_text(json.dumps(record))
        slides = [{"title": words[0], "text": [f"The {words[1]} works well"]} for words in TOPICS]
        talks[name] = {"slides": dict(enumerate(slides))}
    (folder / "slides.json").write_text(json.dumps(talks))
    for split in ("train", "val"):
        (folder / f"{split}.txt").write_text("\n".join(talks))
    return folder
