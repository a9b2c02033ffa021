"""What the learning networks share: activation functions, the loss, and reading targets.

Every step of their traces holds a whole network under these keys, so that a view can draw it:

weights, biases     one array per layer
activation, output  names in ACTIVATIONS, for the hidden layers and for the last one
centres, width      of an RBF network's Gaussian units, which come before its one layer of weights
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Classifier, Model, Start
from neuralkit.matrix import Array, Indices, Labels, Matrix, Vector, squared_distances
from neuralkit.matrix.checks import as_labels, as_targets, column_names, in_known_order
from neuralkit.matrix.statistics import Scaling, r_squared


def threshold(sums: Array) -> Array:
    """Return 1 above 0, and 0 elsewhere."""
    return np.greater(sums, 0).astype(float)


def sigmoid(sums: Array) -> Array:
    """Return 1 / (1 + e⁻ˣ), in an equal form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def relu(sums: Array) -> Array:
    """Return max(x, 0)."""
    return np.maximum(sums, 0)


def softmax(sums: Matrix) -> Matrix:
    """Return eˣ / Σ eˣ along each row: shares that add up to 1."""
    # Taking off the largest sum changes no share, and keeps eˣ from overflowing.
    powers = np.exp(sums - sums.max(axis=-1, keepdims=True))
    shares: Matrix = powers / powers.sum(axis=-1, keepdims=True)
    return shares


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": relu,
    "softmax": softmax,
    "threshold": threshold,
    "linear": lambda sums: sums,
}


def loss(outputs: Matrix, targets: Matrix, output: str) -> float:
    """Return the mean loss per row: half the squared error if linear, else the cross-entropy."""
    if output == "linear":
        return float(np.sum((outputs - targets) ** 2) / 2 / len(outputs))
    if output == "sigmoid":
        outputs, targets = np.hstack([outputs, 1 - outputs]), np.hstack([targets, 1 - targets])
    return float(-np.sum(targets * np.log(np.maximum(outputs, 1e-30))) / len(outputs)) + 0.0


def gaussian_units(rows: Matrix, centres: Matrix, width: float) -> Matrix:
    """Return exp(-|x - c|² / 2σ²) for each row x and centre c, as (rows, centres)."""
    return np.exp(squared_distances(rows, centres) / (-2 * width**2))


def winning_class(outputs: Matrix) -> Indices:
    """Return each row's class index. A single output stands for the second of two classes."""
    return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(np.intp)


@dataclass(eq=False, repr=False)
class Network(Model):
    """A model that is trained towards target outputs."""

    def network(self) -> dict[str, Any]:
        """Return the live arrays that `respond` needs, under the keys of a step's state."""
        raise NotImplementedError

    def _outputs(self, rows: Matrix) -> Matrix:
        """Return the (rows, outputs) that the network gives for rows that are already scaled."""
        raise NotImplementedError

    def _learn_targets(self, y: ArrayLike | None, n_rows: int) -> Labels:
        """Note what kind of answers to give, and return y as an array."""
        raise NotImplementedError

    def _targets(self, y: ArrayLike | None, n_rows: int) -> Matrix:
        """Return the (rows, outputs) that the network should give."""
        raise NotImplementedError

    def _quality(self, outputs: Matrix, targets: Matrix) -> dict[str, float]:
        """Return the score as a metric."""
        raise NotImplementedError

    def _start(self, y: Labels, epochs: int, kind: str = "mlp") -> Start:
        return Start("regression" if self._role == "regressor" else kind, epochs, self.network(), y)


@dataclass(eq=False, repr=False)
class NetworkClassifier(Network, Classifier):
    """A network with one output per class, or a single output for two classes."""

    _for_quantities: ClassVar[str] = "MLPRegressor"

    def predict(self, X: ArrayLike) -> Labels:
        """Return one label per row."""
        return self.classes_.take(winning_class(self._outputs(self._rows(X))), mode="clip")

    def _learn_targets(self, y: ArrayLike | None, n_rows: int) -> Labels:
        labels = as_labels(y, n_rows)
        if _are_quantities(labels):
            raise ValueError(
                f"Unknown label type: y looks continuous, and {type(self).__name__} predicts "
                f"classes. To predict a quantity, use {self._for_quantities}. If these numbers do "
                "name classes, pass them as text."
            )
        self._learn_classes(labels, n_rows)
        return labels

    def _targets(self, y: ArrayLike | None, n_rows: int) -> Matrix:
        matches = as_labels(y, n_rows)[:, None] == self.classes_
        for row in np.flatnonzero(~matches.any(axis=1))[:1]:
            raise ValueError(f"Row {row} of y is none of the classes {self.classes_.tolist()}.")
        return np.array(matches[:, 1:] if len(self.classes_) == 2 else matches, dtype=float)

    def _quality(self, outputs: Matrix, targets: Matrix) -> dict[str, float]:
        return {"accuracy": float(np.mean(winning_class(outputs) == winning_class(targets)))}


@dataclass(eq=False, repr=False)
class LinearClassifier(NetworkClassifier):
    """One layer of threshold units, as the perceptron and the Adaline have."""

    weights_: Matrix = field(init=False)
    biases_: Vector = field(init=False)

    def network(self) -> dict[str, Any]:
        """Return the live arrays that `respond` needs."""
        layer = {"weights": [self.weights_], "biases": [self.biases_]}
        return {**layer, "activation": "threshold", "output": "threshold"}

    def _outputs(self, rows: Matrix) -> Matrix:
        sums = rows @ self.weights_ + self.biases_
        # Of several units, more than one may fire, or none: their sums tell which is keenest.
        return threshold(sums) if len(self.biases_) == 1 else sums


def _are_quantities(labels: Labels) -> bool:
    """Tell fractions, and whole numbers such as prices (many, scattered, rarely repeated)."""
    if labels.dtype.kind not in "iuf":
        return False
    values = np.unique(labels).astype(float)
    scattered = values[-1] - values[0] >= len(values) > max(30, len(labels) / 3)
    return bool(scattered or (values % 1).any())


@dataclass(eq=False, repr=False)
class NetworkRegressor(Network):
    """A network that predicts quantities. It learns them as z-scores, so any scale will do."""

    _role: ClassVar[str | None] = "regressor"

    target_scaling_: Scaling = field(init=False)
    target_shape_: tuple[int, ...] = field(init=False)  # () for a flat y
    target_names_: list[str] | None = field(init=False, default=None)

    def predict(self, X: ArrayLike) -> Array:
        """Return the predictions in the units of y: (n,), or (n, k) if y was a table."""
        rows = self._rows(X)
        outputs = self.target_scaling_.invert(self._outputs(rows))
        return outputs.reshape(len(rows), *self.target_shape_)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return R²: 1 for exact predictions, 0 for doing no better than the mean."""
        rows = self._rows(X)
        return r_squared(self._outputs(rows), self._targets(y, len(rows)))

    def _learn_targets(self, y: ArrayLike | None, n_rows: int) -> Labels:
        columns = as_targets(y, n_rows)
        self.target_shape_, self.target_names_ = np.asarray(y).shape[1:], column_names(y)
        # Dividing by the largest value first lets even the tiniest targets be squared.
        size = np.where(columns.any(axis=0), np.abs(columns).max(axis=0), 1)
        unit = Scaling.learn(columns / size, "zscore")
        self.target_scaling_ = Scaling("zscore", unit.offset * size, unit.spread * size)
        return columns.reshape(n_rows, *self.target_shape_)

    def _targets(self, y: ArrayLike | None, n_rows: int) -> Matrix:
        columns = in_known_order(as_targets(y, n_rows), y, self.target_names_, "y")
        return self.target_scaling_.apply(columns).round(12)  # a constant's noise becomes 0

    def _quality(self, outputs: Matrix, targets: Matrix) -> dict[str, float]:
        return {"r2": r_squared(outputs, targets)}
