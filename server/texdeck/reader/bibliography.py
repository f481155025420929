"""Author, year and title of what the paper cites, from .bib, .bbl or `thebibliography`."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping

from texdeck.paper import Problem, Source
from texdeck.reader import limits
from texdeck.reader.lexer import parse
from texdeck.reader.memory import Memory
from texdeck.reader.nesting import nest
from texdeck.reader.nodes import (
    COMMAND,
    ENVIRONMENT,
    Cursor,
    Node,
    Nodes,
    key_values,
    spelling,
    split,
    walk,
)
from texdeck.reader.pointers import Context, Entry
from texdeck.reader.state import State
from texdeck.reader.words import read_text

_BLOCK_START = re.compile(r"^[ \t]*(?=@\w+\s*[{(])", re.MULTILINE)
_BLOCK_HEAD = re.compile(r"@(\w+)\s*[{(]\s*([^,\s]*)")
_CROSS_REFERENCE = re.compile(r"crossref\s*=\s*[{\"]([^{}\"]+)", re.IGNORECASE)
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")
_YEAR = re.compile(r"(?<![\d.:/–-])(?:1[6-9]|20)\d\d(?![\d–-]|\.\d)")
_INITIALS = re.compile(r"(?<![\w'’])(?:[A-ZÀ-Þ]\.?-?){1,3}(?![\w'’])\.?")
_NAMES_END = re.compile(
    r"[“:(]|\d|(?<=\w\w)\.(?: |$)|(?<=\.) (?=[A-Z][a-z]+ (?!and|et|und)[a-z]+ )"
)
_UNPRINTED = re.compile(r"\b(?:doi|URL|ISBN|ISSN)\b.*|https?://\S*", re.IGNORECASE)


def find_entries(
    job: str, state: State, environments: Nodes, context: Context, memory: Memory
) -> tuple[dict[str, Entry], bool]:
    """The cited entries, and whether a key that is not among them deserves its own warning."""
    files, cited = context.files, frozenset(state.cited)
    entries: dict[str, Entry] = {}
    missing = []
    for name, source in reversed(state.declared.bibliographies):
        file = files.find(name, ("", posixpath.dirname(source.file)), (".bib", ""))
        if file and (file.endswith(".bib") or files.may_include(file)):
            text = files.text(file, limits.MOST_BIB_MEGABYTES)
            entries |= memory.call(file, context, _read_bib, file, text, cited)
        else:
            missing.append(Problem(source, f"cannot find the bibliography {name}"))
    for environment in environments:
        read = _read_amsrefs if environment.text in ("bibdiv", "biblist") else _read_items
        entries |= memory.call(environment.source, context, read, environment.children, cited)
    if (rest := cited.difference(entries)) and (file := files.find(job, ("",), (".bbl",))):
        entries |= memory.call(file, context, _read_bbl, file, files.text(file), rest)
    if cited.difference(entries):
        context.problems += missing
    found = {key: entries[key] for key in state.cited if key in entries and entries[key].label}
    return found, bool(found) or not missing


def _read_bib(file: str, text: str, cited: Collection[str], context: Context) -> dict[str, Entry]:
    wanted = {key.lower() for key in (*cited, *_CROSS_REFERENCE.findall(text))}
    blocks = [
        block if _matters(block, wanted) else "\n" * block.count("\n")
        for block in _BLOCK_START.split(text)
    ]
    if not any(map(str.strip, blocks)):
        return {}
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.library import Library
    from bibtexparser.middlewares import RemoveEnclosingMiddleware
    from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock

    library = parse_string("".join(blocks))
    entries = list(library.entries)
    for block in library.failed_blocks:
        if isinstance(block, DuplicateFieldKeyBlock) and block.ignore_error_block:
            entries += (
                RemoveEnclosingMiddleware().transform(Library([block.ignore_error_block])).entries
            )
        elif not isinstance(block, DuplicateBlockKeyBlock):
            source = Source(file, (block.start_line or 0) + 1)
            context.warn(source, "cannot read this entry; check its braces and commas")
    fields = {e.key.lower(): {f.key.lower(): str(f.value) for f in e.fields} for e in entries}
    lines = {entry.key.lower(): (entry.start_line or 0) + 1 for entry in entries}
    found = {}
    for key in cited:
        if own := fields.get(key.lower()):
            inherited = fields.get(own.get("crossref", "").lower(), {})
            found[key] = _from_fields(
                {**inherited, **own}, Source(file, lines[key.lower()]), context
            )
    return found


def _read_bbl(file: str, text: str, cited: Collection[str], context: Context) -> dict[str, Entry]:
    """What BibTeX or Biber wrote."""
    found: dict[str, Entry] = {}
    for block in re.split(r"(?=\\bibitem\b|\\entry\{)", text.partition("\\end{thebib")[0])[1:]:
        source = Source(file, 1)
        if block.startswith("\\bibitem"):
            found |= _read_items(nest(parse(block, source), []), cited, context)
        elif (key := block[len("\\entry{") :].partition("}")[0]) in cited:
            fields = dict(re.findall(r"\\field\{(\w+)\}\{(.*)\}", block))
            people = re.split(r"\\name\{", block)[1:2]
            surnames = re.findall(r"family=\{(.*)\},", "".join(people))
            fields["author"] = " and ".join(f"{{{name}}}" for name in surnames)
            found[key] = _from_fields(fields, source, context)
    return found


def _read_items(nodes: Nodes, cited: Collection[str], context: Context) -> dict[str, Entry]:
    """The content of a `thebibliography` environment."""
    starts = [index for index, node in enumerate(nodes) if node[:2] == (COMMAND, "bibitem")]
    found = {}
    for start, end in zip(starts, [*starts[1:], len(nodes)], strict=False):
        cursor = Cursor(nodes[start + 1 : end])
        label, key = cursor.arguments("om")
        if spelling(key) in cited:
            found[spelling(key)] = _from_item(label, list(cursor), context)
    return found


def _read_amsrefs(nodes: Nodes, cited: Collection[str], context: Context) -> dict[str, Entry]:
    """Entries written \\bib{key}{article}{author={…}, …}."""
    found = {}
    cursor = Cursor(nodes)
    for node in cursor:
        if node.kind is ENVIRONMENT:
            cursor.push(node.children)
        elif node[:2] == (COMMAND, "bib"):
            key, _, body = cursor.arguments("smmm")
            pairs = [pair for part in split(body, ",") for pair in key_values(part).items()]
            fields = {name: spelling(value) for name, value in pairs}
            fields["author"] = " and ".join(
                spelling(value) for name, value in pairs if name == "author"
            )
            if spelling(key) in cited:
                found[spelling(key)] = _from_fields(fields, node.source, context)
    return found


def _matters(block: str, wanted: set[str]) -> bool:
    """Most of a shared .bib file is never cited, and parsing it would take most of a run."""
    head = _BLOCK_HEAD.match(block)
    if head is None:
        return False
    is_unbalanced = block.count("{") > block.count("}")
    return head[2].lower() in wanted or head[1].lower() == "string" or is_unbalanced


def _from_fields(fields: Mapping[str, str], source: Source, context: Context) -> Entry:
    from bibtexparser.middlewares.names import (
        parse_single_name_into_parts,
        split_multiple_persons_names,
    )

    def plain(latex: str) -> str:
        latex = " ".join(latex.split())
        if not re.search(r"[\\$~`]|--", latex):
            return latex.replace("{", "").replace("}", "")
        return read_text(nest(parse(re.sub(r"(?<!\\)%", r"\\%", latex), source), []), context)

    surnames = []
    for person in split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))[
        :4
    ]:
        parts = parse_single_name_into_parts(person, strict=False)
        surnames.append(plain(" ".join((*parts.von, *parts.last))))
    year = re.search(r"\d{4}", fields.get("year") or fields.get("date", ""))
    venue = next((fields[name] for name in _VENUES if name in fields), "")
    title = plain(fields.get("title", "")).rstrip(".")
    return Entry(tuple(filter(None, surnames)), year[0] if year else "", title, plain(venue))


def _from_item(label: Nodes, body: Nodes, context: Context) -> Entry:
    blocks = [_UNPRINTED.sub("", read_text(block, context)).strip() for block in _blocks(body)]
    blocks = [block for block in blocks if block] or [""]
    whole = " ".join(blocks)
    marked = dict(_marked_fields(body, context))
    short = _short_label(label, context)
    years = re.findall(r"\d{4}", short) or _YEAR.findall(marked.get("year", whole))
    bracketed = re.search(r"\((\d{4})[a-z]?\)", whole)
    year = bracketed[1] if bracketed and not short else years[-1] if years else ""
    if names := re.match(r"(\D+?)[ ,]*\(?\d{4}", short):
        listed = re.split(r",? (?:and|&) |, ", re.sub(r",? et\.? ?al\.?", " and others", names[1]))
        surnames = tuple(filter(None, listed))
    else:
        surnames = _guess_surnames(blocks[0])
    quoted = re.search(r"“(.+?)[,.]?”", whole)
    title = marked.get("title") or (blocks[1] if len(blocks) > 1 else quoted and quoted[1])
    if not title:
        text = _without_opening(whole, year) if year and surnames else whole
        return Entry(surnames, year, text[:300].strip(" ,."))
    venue = marked.get("journal") or marked.get("booktitle") or "".join(blocks[2:3]).split(",")[0]
    return Entry(surnames, year, title.strip(" ,."), venue.removeprefix("In ").strip(" ."))


def _without_opening(item: str, year: str) -> str:
    """In "Ng, A. 2010, Nature, 5, 65", the authors and the year would be printed twice."""
    before, _, rest = item.partition(year)
    rest = re.sub(r"^[a-z]?\W+", "", rest)
    return rest if re.search("[A-Za-z]", rest) and not re.search(r"\d", before) else item


def _short_label(label: Nodes, context: Context) -> str:
    """From natbib's [Ng et al.(2020)Ng, Li and Wu], or harvard's \\citeauthoryear."""
    for index, node in enumerate(nodes := list(walk(label))):
        if node.text in ("citeauthoryear", "astroncite"):
            siblings = next((n.children for n in nodes[:index] if node in n.children), label)
            groups = [read_text(n.children, context) for n in siblings if n.children]
            return f"{groups[-2]}({groups[-1]})" if len(groups) > 1 else ""
    text = read_text(label, context)
    return text.partition(")")[0] if re.search(r"[a-z].*\d{4}", text) else ""


def _guess_surnames(text: str) -> tuple[str, ...]:
    text = re.sub(r",? et\.? al\.?", ", others,", text)
    end = _NAMES_END.search(text)
    surnames: list[str] = []
    for part in re.split(
        r"[,;] *(?:and |& )?| (?:and|&|et) ", text[: end.start() if end else None]
    ):
        words = _INITIALS.sub(" ", part).replace(".", " ").split()
        if not words:
            continue
        has_initials = _INITIALS.search(part) is not None
        if words != ["others"] and (len(words) > 3 or not words[-1][0].isupper()):
            break
        if surnames and not has_initials and _INITIALS.match(text) and words != ["others"]:
            break  # The title has begun.
        surnames.append(" ".join(words) if has_initials or words[0].islower() else words[-1])
        if words == ["others"]:
            break
    return tuple(surnames)


def _blocks(nodes: Nodes) -> list[list[Node]]:
    blocks: list[list[Node]] = [[]]
    for node in nodes:
        if node[:2] == (COMMAND, "newblock"):
            blocks.append([])
        else:
            blocks[-1].append(node)
    return blocks


def _marked_fields(nodes: Nodes, context: Context) -> Iterator[tuple[str, str]]:
    """REVTeX and ACM write \\bibinfo{title}{…}."""
    for index, node in enumerate(nodes):
        if node.text in ("bibinfo", "showarticletitle") and node.kind is COMMAND:
            cursor = Cursor(nodes[index + 1 : index + 6])
            name = cursor.name() if node.text == "bibinfo" else "title"
            if name in ("title", "year", "journal", "booktitle"):
                yield name, read_text(cursor.argument(), context)
        elif node.children:
            yield from _marked_fields(node.children, context)
