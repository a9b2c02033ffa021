"""Rosenblatt's perceptron: a threshold unit that learns from its mistakes.

It finds a flat boundary between two classes whenever one exists, given enough epochs. With more
classes, one unit per class learns to tell it from the rest.
"""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Moment, Training, runs_fast
from neuralkit.feedforward.fast import BlockEpochs
from neuralkit.feedforward.network import LinearClassifier, threshold, winning_class
from neuralkit.language import _, ngettext
from neuralkit.matrix import Array, Indices, Matrix, Vector
from neuralkit.matrix.checks import as_vector, check_number, random_generator


def perceptron_rule(
    weights: Array, bias: Array, row: Vector, error: Array, rate: float = 1.0
) -> tuple[Array, Array]:
    """Return the weights and bias after one row, whose error is target - output: -1, 0 or 1."""
    return weights + rate * np.multiply.outer(row, error), bias + rate * error


@dataclass(eq=False, repr=False)
class Perceptron(LinearClassifier):
    """A linear classifier. It stops after an epoch without a mistake.

    Parameters
    ----------
    learning_rate : float
        How much of a mistaken row is added to the weights, or taken from them.
    epochs : int
        The most passes over the rows.
    shuffle : bool
        Whether each epoch takes the rows in a fresh order.
    scaling : "none", "zscore", "range" or "proportion"
        The default, "range", leaves columns of 0 and 1 as they are.
    random_state : int or None
        A seed, which makes a run repeatable.
    init : (features + 1,) or (features + 1, units) array, or None for zeros
        The first weights, for the scaled columns, and then the bias.
    engine : "auto", "textbook" or "fast"
        "auto" runs this file's equations on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    classes_ : array
    weights_, biases_ : (features, units) and (units,) arrays
        A bias is minus a threshold.
    converged_, n_epochs_ : bool, int
        If no epoch is free of mistakes, the weights of the best are kept.

    Examples
    --------
    >>> from neuralkit import Perceptron
    >>> Perceptron(random_state=0).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]).converged_
    True
    """

    learning_rate: float = 1.0
    epochs: Count = 100
    shuffle: bool = True
    scaling: str | None = "range"
    random_state: int | None = None
    init: ArrayLike | None = None
    engine: str = "auto"

    converged_: bool = field(init=False)
    n_epochs_: int = field(init=False)

    def training_loop(
        self, X: Matrix, y: ArrayLike | None, detail: str, classes: ArrayLike | None = None
    ) -> Training:
        """Yield each "epoch", and then an "end" with `converged` and `verdict`.

        With detail="sample", each row is a step too. Its state adds the `row`, `inputs`, `sums`,
        `outputs`, `targets`, `rate`, `weights_before` and `biases_before`. List the `classes` if y
        does not show them all.
        """
        check_number("learning_rate", self.learning_rate, high=1e6, above_low=True)
        rng = random_generator(self.random_state)
        labels = self._learn_targets(y, len(X))
        if classes is not None:
            self._learn_classes(classes, np.size(classes))
        targets = self._targets(labels, len(X))
        start = np.zeros((X.shape[1] + 1, targets.shape[1]))
        if self.init is not None:
            start += as_vector(np.ravel(self.init), "init", start.size).reshape(start.shape)
        self.weights_, self.biases_ = start[:-1], start[-1]
        self.converged_, self.n_epochs_ = False, 0
        gains = len(X) * int(self.epochs) > 20_000 and targets.shape[1] <= 50
        is_fast = runs_fast(self.engine, large=gains) and detail == "epoch"
        blocks = BlockEpochs(X, targets, self.learning_rate) if is_fast else None
        yield self._start(labels, self.epochs, "perceptron")

        best_accuracy, best = -1.0, (self.weights_, self.biases_)
        wanted = winning_class(targets)
        for epoch in range(1, self.epochs + 1):
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            if blocks:
                learned = blocks.train(self.weights_, self.biases_, order)
                self.weights_, self.biases_, mistakes = learned
            else:
                mistakes = yield from self._epoch(X, targets, order, epoch, detail)
            self.n_epochs_, self.converged_ = epoch, mistakes == 0
            accuracy = float(np.mean(winning_class(self._outputs(X)) == wanted))
            if accuracy >= best_accuracy:
                best_accuracy, best = accuracy, (self.weights_, self.biases_)
            metrics = {"epoch": epoch, "mistakes": mistakes, "accuracy": accuracy}
            yield "epoch", {**metrics, "error": mistakes / len(X)}, self.network()
            if self.converged_:
                break
        self.weights_, self.biases_ = best
        ending = {"converged": self.converged_, "verdict": self.verdict()}
        yield "end", {}, self.network() | ending

    def _epoch(
        self, X: Matrix, targets: Matrix, order: Indices, epoch: int, detail: str
    ) -> Generator[Moment, None, int]:
        """Show each row in turn, learn from those that come out wrong, and return how many did."""
        mistakes = 0
        for row in order.tolist():
            before = self.weights_, self.biases_
            sums = X[row].dot(self.weights_) + self.biases_
            outputs = threshold(sums)
            error = targets[row] - outputs
            wrong = bool(np.count_nonzero(error))
            if wrong:
                mistakes += 1
                moved = perceptron_rule(*before, X[row], error, self.learning_rate)
                self.weights_, self.biases_ = moved
            if detail == "sample":
                state = {"row": row, "inputs": X[row], "sums": sums, "outputs": outputs}
                state |= {"weights_before": [before[0]], "biases_before": [before[1]]}
                state |= {"targets": targets[row], "rate": self.learning_rate}
                yield "sample", {"epoch": epoch, "mistake": wrong}, state | self.network()
        return mistakes

    def verdict(self) -> str:
        """Return a sentence that says whether training converged."""
        if self.converged_:
            return ngettext(
                "Converged after {count} epoch: every training row is classified correctly.",
                "Converged after {count} epochs: every training row is classified correctly.",
                self.n_epochs_,
            ).format(count=self.n_epochs_)
        failure = ngettext(
            "Did not converge in {count} epoch: the classes may not be linearly separable.",
            "Did not converge in {count} epochs: the classes may not be linearly separable.",
            self.n_epochs_,
        )
        return failure.format(count=self.n_epochs_) + " " + _("Try more epochs, or an MLP.")
