"""Text to BART's tokens and back."""

from collections.abc import Sequence
from pathlib import Path

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
TOKENIZER = "tokenizer.json"


class Tokens:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        # A paper that mentions "</s>" or "<mask>" means those characters.
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[str]:
        tokens: list[str] = self._tokenizer.encode(text, add_special_tokens=False).tokens
        return tokens

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(ids, skip_special_tokens=True)
        return text.strip()
