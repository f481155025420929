"""Fits the sentence and word classifiers with scikit-learn, and turns them into plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from texdeck.corpora.labels import SELECTION_CUTOFF, echoes, taken_words
from texdeck.corpora.pairs import Pair
from texdeck.errors import TexdeckError
from texdeck.language.classifier import FORMAT, VERSION
from texdeck.language.features import (
    PUBLISHED_FEATURES,
    Features,
    sentence_features,
    word_features,
)
from texdeck.language.predictors import feature_matrix
from texdeck.language.weights import Weights
from texdeck.monitor import Monitor
from texdeck.paper import WordKind

# Decomposition alone favours long sentences, which reach its cutoff by chance. So this share of
# our sentence label is the echo of the sentence on the slides.
_ECHO_SHARE = 0.7


@dataclass
class Examples:
    rows: list[Features] = field(default_factory=list)
    labels: list[float] = field(default_factory=list)  # From 0 to 1.

    def add(self, row: Features, label: float) -> None:
        self.rows.append(row)
        self.labels.append(label)


def train_classifier(pairs: Sequence[Pair], learner: str, monitor: Monitor) -> dict[str, Any]:
    """The content of a model file. The same pairs always give the same model."""
    sentences, words = Examples(), Examples()
    for done, pair in enumerate(pairs):
        monitor.report("Decomposing talks", done, len(pairs))
        _add_examples(pair, 0.0 if learner == "tree" else _ECHO_SHARE, sentences, words)
    if len(set(sentences.labels)) < 2 or len(set(words.labels)) < 2:
        raise TexdeckError(
            "The talks take too little from their papers, or all of it, to learn from;"
            " add more pairs of papers and talks."
        )
    monitor.report("Fitting")
    fit = fit_tree if learner == "tree" else fit_logistic
    return {
        "format": FORMAT,
        "version": VERSION,
        "pairs": len(pairs),
        "sentences": fit(sentences)[0],
        "words": fit_logistic(words)[0],
    }


def fit_logistic(examples: Examples) -> tuple[dict[str, Any], Any]:
    """A logistic regression over every feature: as plain data, and as scikit-learn's object."""
    features = sorted({name for row in examples.rows for name in row})
    model = LogisticRegression(C=0.3, solver="newton-cholesky")
    # A label of 0.3 is a positive example of weight 0.3, and a negative one of weight 0.7.
    labels = np.array(examples.labels)
    shares = np.stack((1 - labels, labels))
    classes, rows = shares.nonzero()
    model.fit(feature_matrix(examples.rows, features)[rows], classes, shares[classes, rows])
    weights, bias = model.coef_[0].round(8).tolist(), round(float(model.intercept_[0]), 8)
    return {"kind": "logistic", "features": features, "weights": weights, "bias": bias}, model


def fit_tree(examples: Examples) -> tuple[dict[str, Any], Any]:
    """The published sentence classifier: a tree, split by entropy, over four features."""
    model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=20, random_state=0)
    model.fit(feature_matrix(examples.rows, PUBLISHED_FEATURES), examples.labels)
    tree = model.tree_
    data = {
        "kind": "tree",
        "features": list(PUBLISHED_FEATURES),
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "feature": tree.feature.tolist(),
        "threshold": tree.threshold.tolist(),
        "chance": np.asarray(tree.value)[:, 0, 1].tolist(),
    }
    return data, model


def _add_examples(pair: Pair, echo_share: float, sentences: Examples, words: Examples) -> None:
    weights = Weights(pair.paper)
    taken, echo = taken_words(pair), echoes(pair)
    for sentence, row in sentence_features(pair.paper, weights).items():
        selected = len(taken.get(sentence, ())) > SELECTION_CUTOFF
        sentences.add(row, (1 - echo_share) * selected + echo_share * echo[sentence])
        if selected:
            for index, word_row in enumerate(word_features(sentence, weights)):
                if sentence.words[index].kind is not WordKind.PUNCTUATION:
                    words.add(word_row, float(index in taken[sentence]))
