"""What a deck remembers, in the `%|` lines at its end. docs/format.md is the specification."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, unquote

from texdeck.deck import SlideKind
from texdeck.errors import TexdeckError
from texdeck.update.codes import chunks, code
from texdeck.update.units import PART_CODE

FORMAT = 1
_PREFIX = "%|"
_WIDTH = 78  # Formatters break longer lines.
_OPENING = f"texdeck format {FORMAT}. Updates need the lines below; please leave them."
_VERSION = re.compile(r"^[ \t]*%\|[ \t]*texdeck format (\d{1,9})", re.MULTILINE)
_LINE = re.compile(r"^[ \t]*%\|(.*)", re.MULTILINE)
_SEEN = re.compile(r"(?:([\w,]+)=)?(\*?)((?:[A-Za-z]{3})+)(?:\.(\w*))?(!?)", re.ASCII)
_CODES_IN_A_FIELD = 15


class Seen(NamedTuple):
    """A paragraph or visual as it was at the last run."""

    codes: tuple[str, ...]
    is_visual: bool = False
    directed: bool = False
    # Only those that a frame depends on have a name and a sketch. The pieces of a paragraph
    # that was split share its name, and merged paragraphs keep all of theirs.
    names: tuple[str, ...] = ()
    sketch: str = ""


class Quote(NamedTuple):
    """The sentence that a bullet or a title came from."""

    home: str  # The name of its paragraph or visual.
    code: str
    sketch: str
    cuts: tuple[int, ...] = ()  # The words at which the kept stretches start and stop.


@dataclass(frozen=True)
class Record:
    """What one generated frame was made from. It stays when the author deletes the frame."""

    id: str
    kind: SlideKind
    text: str  # The code of the frame as we wrote it.
    sketch: str
    basis: str  # The code of all that it depends on.
    units: tuple[str, ...] = ()
    bullets: tuple[Quote, ...] = ()
    title: Quote | None = None
    heading: str = ""  # The code of the heading that gave its title.
    name: str = ""  # Its title as plain text, where the LaTeX does not read the same.
    cites: tuple[str, ...] = ()
    cut: bool = False
    part: int = 0  # Counts the references frames, or the backup frames of one visual.
    changed: str = ""  # In a stale frame, the code of the first sentence that differed.

    @property
    def names(self) -> tuple[str, ...]:
        """Those of every paragraph and visual that it draws on."""
        quotes = (*self.bullets, self.title) if self.title else self.bullets
        return (*self.units, *(source.home for source in quotes))


@dataclass(frozen=True)
class Ledger:
    paper: str = ""  # The root file, relative to the deck.
    options: Mapping[str, str] = field(default_factory=dict)
    stand_in: str = ""  # The engine that planned the deck in place of the chosen one.
    setup: str = ""  # The code of all that the preamble depends on, other than the frames.
    preamble: tuple[str, ...] = ()  # The codes of the statements that we wrote.
    records: tuple[Record, ...] = ()
    sections: tuple[tuple[Seen, ...], ...] = ()
    lost: tuple[Seen, ...] = ()  # Gone from the paper, but a kept or deleted frame names them.
    damaged: bool = False


def is_ledger_line(line: str) -> bool:
    return _LINE.match(line) is not None


def write_ledger(ledger: Ledger) -> str:
    options = [f"{name}={_escape(value)}" for name, value in ledger.options.items()]
    lines = [_OPENING, *_wrap("paper:", chunks(_escape(ledger.paper), 60))]
    lines += _wrap("options:", options)
    if ledger.stand_in:
        lines.append(f"standin: {ledger.stand_in}")
    lines += _wrap("preamble:", [ledger.setup, *ledger.preamble])
    for record in ledger.records:
        # A line that never changes lets git merge changes to the frames on either side of it.
        lines.append(f"frame: {record.id} {record.kind}")
        fields = list(_write_fields(record))
        lines += _wrap(" ", [*fields, _checksum([record.id, record.kind, *fields])])
    for section in ledger.sections:
        lines += _wrap("text:", [_write_seen(seen) for seen in section])
    if ledger.lost:
        lines += _wrap("lost:", [_write_seen(seen) for seen in ledger.lost])
    return "".join(f"{_PREFIX} {line}\n" for line in [*lines, "end:"])


@lru_cache(maxsize=4)  # The server reads the same deck after each keystroke in the paper.
def read_ledger(text: str) -> Ledger | None:
    """None if the text has none. Leaves out whatever is damaged, and says so."""
    openings = list(_VERSION.finditer(text))
    version = max((int(found[1]) for found in openings), default=0)
    if version > FORMAT:
        raise TexdeckError(
            f"The deck is in format {version}, newer than this texdeck's format {FORMAT}. "
            "Upgrade texdeck to update it."
        )
    entries = _entries(text[openings[-1].start() :] if openings else text)
    if not version and "frame:" not in entries:
        return None
    first = {keyword: found[0] for keyword, found in entries.items()}
    damaged = not {"options:", "preamble:", "text:", "end:"} <= entries.keys()
    rows: dict[str, list[tuple[Seen, ...]]] = {"text:": [], "lost:": []}
    for keyword, found in rows.items():
        for tokens in entries.get(keyword, ()):
            found.append(tuple(seen for seen in map(_read_seen, tokens) if seen))
            damaged |= len(found[-1]) < len(tokens)
    known = {n for found in rows.values() for row in found for seen in row for n in seen.names}
    records = [_read_record(tokens, known) for tokens in entries.get("frame:", ())]
    options = (token.partition("=") for token in first.get("options:", ()))
    setup, *statements = first.get("preamble:") or [""]
    return Ledger(
        paper=unquote("".join(first.get("paper:", ()))),
        options={option: unquote(value) for option, _, value in options if value},
        stand_in="".join(first.get("standin:", ())),
        setup=setup,
        preamble=tuple(statements),
        records=tuple({record.id: record for record in records if record}.values()),
        sections=tuple(rows["text:"]),
        lost=tuple(seen for row in rows["lost:"] for seen in row),
        damaged=damaged or None in records,
    )


def _entries(text: str) -> dict[str, list[list[str]]]:
    tokens = [token for line in _LINE.findall(text) for token in line.split()]
    starts = [index for index, token in enumerate(tokens) if re.fullmatch("[a-z]+:", token)]
    entries: dict[str, list[list[str]]] = {}
    for start, stop in pairwise([*starts, len(tokens)]):
        entries.setdefault(tokens[start], []).append(tokens[start + 1 : stop])
    return entries


def _wrap(keyword: str, tokens: Sequence[str]) -> list[str]:
    return textwrap.wrap(
        " ".join([keyword, *tokens]),
        _WIDTH - len(_PREFIX),
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _escape(text: str) -> str:
    return quote(text, errors="replace")


def _checksum(tokens: Sequence[str]) -> str:
    return code(" ".join(tokens), 3)


def _write_seen(seen: Seen) -> str:
    token = "*" * seen.is_visual + "".join(seen.codes)
    if seen.names:
        token = f"{','.join(seen.names)}={token}.{seen.sketch}"
    return token + "!" * seen.directed


def _read_seen(token: str) -> Seen | None:
    if not (found := _SEEN.fullmatch(token)):
        return None
    names, visual, codes, sketch, directed = found.groups("")
    named = tuple(filter(None, names.split(",")))
    return Seen(chunks(codes, PART_CODE), bool(visual), bool(directed), named, sketch)


def _write_fields(record: Record) -> Iterator[str]:
    yield f"made={record.text}.{record.sketch}.{record.basis}"
    for key, codes in (("from", record.units), ("cites", record.cites)):
        for at in range(0, len(codes), _CODES_IN_A_FIELD):
            yield f"{key}={','.join(codes[at : at + _CODES_IN_A_FIELD])}"
    if record.title:
        yield f"title={_write_quote(record.title)}"
    yield from (f"item={_write_quote(bullet)}" for bullet in record.bullets)
    yield from (f"name={piece}" for piece in chunks(_escape(record.name), 60))
    for key in ("heading", "cut", "part", "changed"):
        if value := getattr(record, key):
            yield f"{key}={int(value) if isinstance(value, bool) else value}"


def _read_record(tokens: list[str], known: set[str]) -> Record | None:
    if len(tokens) < 4 or _checksum(tokens[:-1]) != tokens[-1]:
        return None
    fields: dict[str, list[str]] = {}
    for token in tokens[2:-1]:
        key, _, value = token.partition("=")
        fields.setdefault(key, []).extend(value.split(","))
    single = {key: values[0] for key, values in fields.items()}
    try:
        text, sketch, basis = single.get("made", "").split(".")
        record = Record(
            tokens[0],
            SlideKind(tokens[1]),
            text,
            sketch,
            basis,
            units=tuple(fields.get("from", ())),
            bullets=tuple(map(_read_quote, fields.get("item", ()))),
            title=_read_quote(single["title"]) if "title" in single else None,
            heading=single.get("heading", ""),
            name=unquote("".join(fields.get("name", ()))),
            cites=tuple(fields.get("cites", ())),
            cut="cut" in single,
            part=int(single.get("part", 0)),
            changed=single.get("changed", ""),
        )
    except ValueError:
        return None
    return record if known.issuperset(record.names) else None


def _write_quote(source: Quote) -> str:
    return f"{source.home}.{source.code}.{source.sketch}" + "".join(f"-{at}" for at in source.cuts)


def _read_quote(token: str) -> Quote:
    codes, *cuts = token.split("-")
    home, sentence, sketch = codes.split(".")
    return Quote(home, sentence, sketch, tuple(map(int, cuts)))
