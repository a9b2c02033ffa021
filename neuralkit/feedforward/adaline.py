"""Widrow and Hoff's Adaline (1960): a linear unit that slides down the slope of its squared error.

rows     (n, d)
targets  (n, units): +1 for the unit's class and -1 for the others
sums     (n, units), rows · weights + biases. Unlike a perceptron it learns before the threshold.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Positive, Training
from neuralkit.feedforward.network import LinearClassifier, loss
from neuralkit.matrix import Matrix, Vector, chunks, random_generator


def delta_rule(
    weights: Matrix, biases: Vector, rows: Matrix, targets: Matrix, rate: float
) -> tuple[Matrix, Vector]:
    """Return the weights and biases after one step down the mean of ½ (target - sum)²."""
    errors = targets - (rows @ weights + biases)
    share = rate / len(rows)
    return weights + share * (rows.T @ errors), biases + share * errors.sum(axis=0)


@dataclass(eq=False, repr=False)
class Adaline(LinearClassifier):
    """A linear classifier that approaches the least-squares boundary, even where classes overlap.

    Parameters
    ----------
    learning_rate : float or None
        A number is held constant. None starts at a rate that cannot overshoot and falls to 0.
    epochs : int
        Passes over the rows.
    batch_size : int or None
        Rows per step. None takes 1 + n // 200, so a small table is learned row by row.
    shuffle : bool
        Whether each epoch takes the rows in a fresh order.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    classes_ : array
    weights_, biases_ : (features, units) and (units,) arrays

    Examples
    --------
    >>> from neuralkit import Adaline
    >>> Adaline(random_state=0).fit([[1], [2], [6], [7]], list("aabb")).predict([[3], [5]]).tolist()
    ['a', 'b']
    """

    learning_rate: Positive | None = None
    epochs: Count = 50
    batch_size: Count | None = None
    shuffle: bool = True
    scaling: str | None = "zscore"
    random_state: int | None = None

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one step for each "epoch".

        With detail="sample", each batch is a step too. Its state adds the batch's `rows`, `sums`,
        `targets`, `rate`, `weights_before` and `biases_before`.
        """
        rng, size = random_generator(self.random_state), self.batch_size or 1 + len(X) // 200
        if self.learning_rate is None:
            # A step overshoots when rate · |row|² passes 2. The bias's input adds 1.
            squares = np.vecdot(X, X) + 1
            falling = np.linspace(1, 0, self.epochs + 1)[:-1]
            rates = falling / (squares.mean() + squares.max() / size)
        else:
            rates = np.full(self.epochs, float(self.learning_rate))
        labels = self._learn_targets(y, len(X))
        targets = 2 * self._targets(labels, len(X)) - 1
        self.weights_ = np.zeros((X.shape[1], targets.shape[1]))
        self.biases_ = np.zeros(targets.shape[1])
        yield self._start(labels, self.epochs, "perceptron")

        for epoch, rate in enumerate(rates.tolist(), 1):
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            for part in chunks(len(X), 1, size):
                batch, weights, biases = order[part], self.weights_, self.biases_
                inputs, wanted = X.take(batch, axis=0), targets.take(batch, axis=0)
                moved, shifted = delta_rule(weights, biases, inputs, wanted, rate)
                if not np.abs(shifted).max() < 1e30:
                    raise ValueError(f"Training diverged. Use a lower learning_rate than {rate:g}.")
                self.weights_, self.biases_ = moved, shifted
                if detail == "sample":
                    sums = inputs @ weights + biases
                    state = {"rows": batch, "sums": sums, "targets": wanted, "rate": rate}
                    state |= {"weights_before": [weights], "biases_before": [biases]}
                    error = loss(sums, wanted, "linear")
                    yield "sample", {"epoch": epoch, "loss": error}, state | self.network()
            sums = X @ self.weights_ + self.biases_
            answers = (sums + 1) / 2  # from 0 to 1, as the other networks answer
            error = loss(sums, targets, "linear")
            metrics = {"epoch": epoch, "error": error, "loss": error, "rate": rate}
            yield "epoch", metrics | self._quality(answers, targets), self.network()
