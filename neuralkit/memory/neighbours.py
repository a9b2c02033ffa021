"""Learning by remembering (Cover and Hart, 1967): keep every example, and let the nearest vote.

examples    (m, d) the training rows
rows        (n, d) the rows to classify
neighbours  (n, k) example numbers, nearest first
"""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Classifier, Start, Training, runs_fast
from neuralkit.matrix import Indices, Labels, Matrix, check_count, pairwise_distances, rank_nearest


def nearest_examples(rows: Matrix, examples: Matrix, k: int) -> Indices:
    """Return each row's k nearest examples. Of two equally near, the earlier comes first."""
    distances = pairwise_distances(rows, examples, "sqeuclidean")
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


def vote(ballots: Indices, n_classes: int) -> Matrix:
    """Return each class's share of the votes, given the (n, k) classes of the neighbours."""
    return np.column_stack([np.mean(ballots == each, axis=1) for each in range(n_classes)])


@dataclass(eq=False, repr=False)
class KNeighbors(Classifier):
    """A classifier that gives a row the commonest class among its nearest training rows.

    Parameters
    ----------
    n_neighbors : int
        k, how many of the nearest rows vote.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    engine : "auto", "textbook" or "fast"
        "auto" runs this file's equations on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    classes_ : array
    examples_, example_classes_ : (m, d) and (m,) arrays
        The training rows after scaling, and the place of each one's class in `classes_`.

    Examples
    --------
    >>> from neuralkit import KNeighbors
    >>> KNeighbors(3).fit([[0], [1], [2], [9]], list("aabb")).predict([[1.9], [8]]).tolist()
    ['a', 'b']
    """

    n_neighbors: int = 5
    scaling: str | None = "none"
    engine: str = "auto"

    examples_: Matrix = field(init=False)
    example_classes_: Indices = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield a single step, since training is only remembering."""
        self.examples_, self.example_classes_ = X.copy(), self._learn_classes(y, len(X))
        self._neighbours(X[:1])  # refuses a bad setting now
        yield Start("classifier", 1, y=self.classes_[self.example_classes_])
        state = {"examples": self.examples_, "predict": copy(self)._classify}
        yield "epoch", {"epoch": 1, "units": len(self.examples_)}, state

    def neighbours(self, X: ArrayLike) -> Indices:
        """Return the numbers of each row's nearest training rows, nearest first."""
        return self._neighbours(self._rows(X))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the share of each row's neighbours in each class of `classes_`."""
        return vote(self.example_classes_[self.neighbours(X)], len(self.classes_))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class with most votes. A tie goes to the first in `classes_`."""
        return self._classify(self._rows(X))

    def _classify(self, rows: Matrix) -> Labels:
        shares = vote(self.example_classes_[self._neighbours(rows)], len(self.classes_))
        winners: Indices = shares.argmax(axis=1)
        return self.classes_[winners]

    def _neighbours(self, rows: Matrix) -> Indices:
        examples, k = self.examples_, check_count("n_neighbors", self.n_neighbors)
        if k > len(examples):
            raise ValueError(
                f"n_neighbors is {k}, above the rows kept (n_samples={len(examples)})."
            )
        if runs_fast(self.engine, large=len(rows) * (examples.size + 30 * len(examples)) > 2e7):
            return rank_nearest(rows, examples, k)
        return nearest_examples(rows, examples, k)
