"""How common a word is in general text, from the word lists that come with wordfreq."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

# Babel's name for a language, and the code of its word list and stemmer.
LANGUAGE_CODES = {
    **dict.fromkeys(("english", "american", "british"), "en"),
    **dict.fromkeys(("french", "francais", "frenchb"), "fr"),
    **dict.fromkeys(("german", "ngerman", "austrian", "naustrian", "nswissgerman"), "de"),
    **dict.fromkeys(("portuguese", "portuges", "brazil", "brazilian"), "pt"),
    "catalan": "ca",
    "danish": "da",
    "dutch": "nl",
    "finnish": "fi",
    "greek": "el",
    "italian": "it",
    "romanian": "ro",
    "russian": "ru",
    "spanish": "es",
    "swedish": "sv",
    "turkish": "tr",
}
# The lists end at one use in a million words. What they lack counts as ten times rarer.
UNLISTED_RARITY = 7.0


@cache
def word_rarities(code: str) -> dict[str, float]:
    """About 30,000 lower-case words, each with the negative decimal log of its frequency."""
    packed = gzip.decompress(package_file("wordfreq", f"data/small_{code}.msgpack.gz").read_bytes())
    # After a header, list n holds the words whose frequency is -n centibels.
    _header, *bands = msgpack.unpackb(packed)
    return {word: centibels / 100 for centibels, band in enumerate(bands) for word in band}


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, found without the cost of importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent / name
