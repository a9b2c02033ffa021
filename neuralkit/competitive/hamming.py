"""The Hamming network: which stored pattern agrees with a probe in most places (Fausett, 1994).

exemplars  (m, n) the stored patterns, one per unit
probes     (rows, n) patterns to identify
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.competitive.lateral import Maxnet
from neuralkit.core import Classifier, Loop, Trace
from neuralkit.matrix import Array, Indices, Labels, Matrix, chunks, to_binary
from neuralkit.matrix.checks import as_vector, check_number


def agreements(exemplars: Matrix, probes: Array) -> Array:
    """Return x·e/2 + n/2 for bipolar patterns: the number of places in which they agree."""
    counts: Array = probes @ exemplars.T / 2 + exemplars.shape[1] / 2
    return counts


def as_patterns(rows: Matrix, threshold: float | None) -> Matrix:
    """Return the rows as 0 and 1. With a threshold, a value above it is on."""
    if threshold is not None:
        return (rows > check_number("threshold", threshold, low=-math.inf)).astype(float)
    try:
        return to_binary(rows)
    except ValueError as error:
        raise ValueError(f"{error} For measurements, set the model's threshold.") from None


@dataclass(eq=False, repr=False)
class HammingNetwork(Classifier):
    """One layer counts agreements with each exemplar, and a MAXNET picks the highest count.

    Without labels, the exemplars are numbered from 0. A tie goes to the first exemplar.

    Parameters
    ----------
    threshold : float or None
        Values above it are on. Without it, patterns are 0/1, -1/+1 or booleans.
    scaling : {"none", "range", "zscore", "proportion"}
        It comes before the threshold, so that one threshold can suit every column.

    Attributes
    ----------
    exemplars_, exemplar_labels_ : (m, n) the patterns before any threshold, and their m labels
    classes_ : the distinct labels, in order

    Examples
    --------
    >>> from neuralkit import HammingNetwork
    >>> HammingNetwork().fit([[1, 1, 0, 0], [0, 0, 1, 1]]).recall([[0, 0, 0, 1]])
    array([[0., 0., 1., 1.]])
    """

    threshold: float | None = None
    scaling: str = "none"

    exemplars_: Matrix = field(init=False)
    exemplar_labels_: Labels = field(init=False)

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch"
    ) -> Trace:
        """Store every row as an exemplar, in a single step."""
        with self._starting_afresh(X, detail) as rows:
            bipolar = self._bipolar(rows)
            classes = self._learn_classes(np.arange(len(rows)) if y is None else y, len(rows))
            self.exemplars_, self.exemplar_labels_ = rows.copy(), self.classes_[classes]
            labels, start = self.exemplar_labels_, {"names": self.exemplar_labels_}
            loop = self._train()
            return Trace(self, loop, bipolar, labels, epochs=1, kind="templates", start=start)

    def _train(self) -> Loop:
        yield "epoch", {"epoch": 1, "units": len(self.exemplars_)}, {"weights": self.weights_}

    @property
    def weights_(self) -> Matrix:
        """The (m, n) first layer: half of each bipolar exemplar. Every unit's bias is n/2."""
        return self._bipolar(self.exemplars_) / 2

    def agreements(self, X: ArrayLike) -> Matrix:
        """Return (rows, m): in how many places each row agrees with each exemplar."""
        return agreements(self._bipolar(self.exemplars_), self._bipolar(self._rows(X)))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the label of each row's closest exemplar."""
        return self.exemplar_labels_[self._winners(X)]

    def recall(self, X: ArrayLike) -> Matrix:
        """Return each row's closest exemplar, in the data's own units."""
        return self.scaling_.invert(self.exemplars_[self._winners(X)])

    def recall_steps(self, probe: ArrayLike) -> Trace:
        """Return the MAXNET's contest over one probe's agreements."""
        return Maxnet().run_steps(self.agreements(as_vector(probe, "probe")[None])[0])

    def _winners(self, X: ArrayLike) -> Indices:
        # The MAXNET always ends on the highest count, so it need not be played out.
        probes = as_patterns(self._rows(X), self.threshold)
        exemplars = self._bipolar(self.exemplars_)
        parts = chunks(len(probes), max(exemplars.shape))
        return np.concatenate(
            [agreements(exemplars, 2 * probes[part] - 1).argmax(axis=1) for part in parts]
        )

    def _bipolar(self, rows: Matrix) -> Matrix:
        return 2 * as_patterns(rows, self.threshold) - 1

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        tags.classifier_tags.poor_score = True  # a threshold keeps little of a measurement
        return tags
