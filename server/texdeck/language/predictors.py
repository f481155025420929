"""Runs trained models with numpy alone. Each is built from the plain data of a model file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
_LEAF = -1


class Predictor:
    """A logistic regression or a decision tree. Malformed data raises ValueError or KeyError."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._features = [str(name) for name in data["features"]]
        kinds: dict[str, type[_Logistic | _Tree]] = {"logistic": _Logistic, "tree": _Tree}
        self._model = kinds[data["kind"]](data)

    def predict(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        """The probability of the positive class for each row."""
        return [float(chance) for chance in self._model(feature_matrix(rows, self._features))]


def feature_matrix(rows: Sequence[Mapping[str, float]], features: Sequence[str]) -> Matrix:
    columns = {name: column for column, name in enumerate(features)}
    matrix = np.zeros((len(rows), len(features)))
    for number, row in enumerate(rows):
        for name, value in row.items():
            if name in columns:
                matrix[number, columns[name]] = value
    return matrix


class _Logistic:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._weights = _numbers(data["weights"], len(data["features"]))
        self._bias = _numbers([data["bias"]], 1)

    def __call__(self, matrix: Matrix) -> Matrix:
        return 0.5 + 0.5 * np.tanh((matrix @ self._weights + self._bias) / 2)


class _Tree:
    """Node 0 is the root. A row goes left where its feature is at most the node's threshold."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        size = len(data["chance"])
        self._chance, self._threshold = (_numbers(data[k], size) for k in ("chance", "threshold"))
        self._left, self._right, self._feature = (
            _numbers(data[key], size).astype(np.intp) for key in ("left", "right", "feature")
        )
        inner = np.flatnonzero(self._left != _LEAF)
        children = np.stack((self._left[inner], self._right[inner]))
        # Children come after their parents, so every walk ends.
        sound = size and np.all((inner < children) & (children < size))
        if not sound or not np.isin(self._feature[inner], range(len(data["features"]))).all():
            raise ValueError("the nodes do not form a tree")

    def __call__(self, matrix: Matrix) -> Matrix:
        nodes = np.zeros(len(matrix), dtype=np.intp)
        while (rows := np.flatnonzero(self._left[nodes] != _LEAF)).size:
            at = nodes[rows]
            goes_left = matrix[rows, self._feature[at]] <= self._threshold[at]
            nodes[rows] = np.where(goes_left, self._left[at], self._right[at])
        return self._chance[nodes]


def _numbers(values: Sequence[float], size: int) -> Matrix:
    array = np.array(values, dtype=np.float64)
    if array.shape != (size,) or not np.isfinite(array).all():
        raise ValueError(f"expected {size} numbers")
    return array
