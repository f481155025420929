"""The trained classifiers: which sentences people put on slides, and which of their words."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from texdeck.errors import TexdeckError
from texdeck.language.features import sentence_features, word_features
from texdeck.language.weights import Weights
from texdeck.paper import Paper, Sentence

FORMAT = "texdeck-classifier"
VERSION = 1
SHIPPED = Path(__file__).with_name("classifier.json")
_REMEDY = "make a new one with `texdeck train classifier`, or unset the classifier option"


class Classifier:
    def __init__(self, data: Mapping[str, Any]) -> None:
        # The rules engine imports this module too, and must not pay for numpy.
        from texdeck.language.predictors import Predictor

        self._sentences = Predictor(data["sentences"])
        self._words = Predictor(data["words"])

    def score_sentences(self, paper: Paper, weights: Weights) -> dict[Sentence, float]:
        """How likely each sentence is to be on a slide, from 0 to 1."""
        features = sentence_features(paper, weights)
        return dict(zip(features, self._sentences.predict(list(features.values())), strict=True))

    def score_words(self, sentence: Sentence, weights: Weights) -> list[float]:
        """How likely each word is to stay when its sentence is on a slide."""
        return self._words.predict(word_features(sentence, weights))


def load_classifier(path: str | Path | None = None) -> Classifier:
    """The model file at `path`, or the one that comes with texdeck."""
    file = Path(path) if path else SHIPPED
    try:
        data = json.loads(file.read_bytes())
        if data["format"] != FORMAT:
            raise ValueError("another format")
        if data["version"] != VERSION:
            raise TexdeckError(
                f"The classifier {file} has version {data['version']!r}, and this texdeck reads"
                f" version {VERSION}; upgrade texdeck or {_REMEDY}."
            )
        return Classifier(data)
    except OSError as error:
        message = f"Cannot read the classifier {file} ({error.strerror}); {_REMEDY}."
        raise TexdeckError(message) from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise TexdeckError(f"{file} is damaged or is no classifier; {_REMEDY}.") from error
