"""Learning vector quantization: prototypes that move to classify better (Kohonen, 1990, 1995).

sample   x, one row
weights  (m, d) the prototypes
own      (m,) whether each prototype is of the sample's class
rate     α, the share of the gap between a prototype and the sample that one step covers
window   the width of the band along a border in which LVQ2.1 learns
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.competitive.prototypes import NearestPrototype, summarize
from neuralkit.core import SCHEDULES, Count, Training
from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector, random_generator
from neuralkit.matrix.checks import as_labels, as_matrix, check_choice, check_number

STEPS_PER_PROTOTYPE, START_RATE = 100, 0.2
STEPS_BETWEEN_CHECKS = 64
ESCAPED = 1e120  # beyond any data, and short of overflow when squared


def lvq_update(prototype: Vector, sample: Vector, rate: float, same_class: bool) -> Vector:
    """Return w ± α (x - w): towards a sample of its own class, and away from any other."""
    return prototype + (rate if same_class else -rate) * (sample - prototype)


def in_window(nearest: Array, second: Array, window: float) -> Mask:
    """Return whether two distances are so alike that the sample lies near the border."""
    return nearest > second * (1 - window) / (1 + window)


def lvq_step(
    weights: Matrix, sample: Vector, own: Mask, rate: float, rule: str, window: float
) -> tuple[int, list[int]]:
    """Learn from one sample, in place. Return the nearest prototype, and those that moved.

    LVQ1 moves the nearest. LVQ2.1 moves the nearest two, if just one is of the sample's class and
    the sample lies in their window.
    """
    gaps = sample - weights
    squares = np.vecdot(gaps, gaps)
    winner = int(squares.argmin())
    moved = [winner]
    if rule == "lvq2.1":
        nearest, squares[winner] = squares[winner], np.inf
        second = int(squares.argmin())
        on_border = own[winner] != own[second]
        learns = on_border and in_window(nearest**0.5, squares[second] ** 0.5, window)
        moved = sorted([winner, second]) if learns else []
    for unit in moved:
        weights[unit] = lvq_update(weights[unit], sample, rate, own[unit])
    return winner, moved


@dataclass(eq=False, repr=False)
class LVQ(NearestPrototype):
    """Prototypes that are drawn to rows of their own class and pushed away by the others.

    Parameters
    ----------
    rule : {"lvq1", "lvq2.1"}
        The second works on the borders between classes alone.
    per_class : int
        The average: prototypes are shared out by class size, and start on k-means centres.
    epochs : int or None
        By default, enough for about 100 steps per prototype.
    learning_rate : float or None
        By default 0.2, and less if there are more steps than that.
    decay : a name in SCHEDULES
        How the rate falls.
    window : float from 0 to 1
        It applies to distances. R's `class` applies it to their squares: its 0.6 is 1/3 here.
    keep_best : bool
        End on the prototypes that had the best training accuracy. Where classes overlap, both
        rules can go on to drive prototypes out of the data.
    init, init_labels : (m, d) and (m,) arrays
        Starting prototypes in the data's units, and their labels.
    shuffle : bool
        Whether each epoch takes the rows in a fresh order.
    scaling : {"range", "zscore", "proportion", "none"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    prototypes_, weights_ : (m, d) the prototypes, in the data's units and in scaled units
    prototype_labels_, owners_ : (m,) the label of each, and that label's index in `classes_`
    classes_ : the distinct labels, in order

    Examples
    --------
    >>> from neuralkit import LVQ
    >>> LVQ(per_class=1).fit([[0], [1], [8], [9]], list("aabb")).predict([[2], [7]]).tolist()
    ['a', 'b']
    """

    rule: str = "lvq1"
    per_class: Count = 5
    epochs: Count | None = None
    learning_rate: float | None = None
    decay: str = "linear"
    window: float = 0.3
    keep_best: bool = True
    init: ArrayLike | None = None
    init_labels: ArrayLike | None = None
    shuffle: bool = True
    scaling: str = "range"
    random_state: int | None = None

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield each "epoch", and if asked each "sample" with the prototypes that it moved."""
        check_choice("rule", self.rule, ("lvq1", "lvq2.1"))
        check_choice("decay", self.decay, SCHEDULES)
        check_number("window", self.window, high=1, above_low=True)
        n, rng = len(X), random_generator(self.random_state)
        classes = self._learn_classes(y, n)
        self.weights_, self.owners_ = self._first_prototypes(X, classes)
        wanted = STEPS_PER_PROTOTYPE * len(self.weights_)
        epochs = self.epochs or math.ceil(wanted / n)
        # A longer run takes smaller steps, so that a prototype travels no further in all.
        start_rate = START_RATE * min(1, wanted / (epochs * n))
        if self.learning_rate is not None:
            start_rate = check_number("learning_rate", self.learning_rate, high=1, above_low=True)
        yield self._start(classes, epochs)

        best, best_accuracy = self.weights_.copy(), self._accuracy(X, classes)
        for epoch in range(epochs):
            order = rng.permutation(n) if self.shuffle else np.arange(n)
            t = epoch * n + np.arange(n, dtype=float)
            rates = SCHEDULES[self.decay](start_rate, t, epochs * n, n)
            for step, (row, rate) in enumerate(zip(order.tolist(), rates.tolist(), strict=True)):
                own = self.owners_ == classes[row]
                winner, moved = lvq_step(self.weights_, X[row], own, rate, self.rule, self.window)
                if detail == "sample":
                    state = self._state(row=row, sample=X[row], winner=winner, moved=moved)
                    yield "sample", {"rate": rate}, state
                if step % STEPS_BETWEEN_CHECKS == 0 and np.abs(self.weights_).max() > ESCAPED:
                    self.weights_ = best
                    raise ValueError("The prototypes flew out of the data. Lower learning_rate.")
            accuracy = self._accuracy(X, classes)
            if accuracy >= best_accuracy:
                best, best_accuracy = self.weights_.copy(), accuracy
            elif self.keep_best and epoch == epochs - 1:
                self.weights_, accuracy = best, best_accuracy
            yield self._epoch(accuracy, rate=rates[0])

    def _first_prototypes(self, X: Matrix, classes: Indices) -> tuple[Matrix, Indices]:
        """Return the first prototypes and their classes."""
        if self.init is None and self.init_labels is None:
            sizes = np.bincount(classes)
            total = self.per_class * len(sizes)
            # With equal numbers, a rare class would claim much of a common one's ground.
            centres = []
            for owner, size in enumerate(sizes.tolist()):
                count = max(1, round(total * size / len(X)))
                centres.append(summarize(X[classes == owner], count, self.random_state))
            return np.vstack(centres), np.repeat(np.arange(len(sizes)), list(map(len, centres)))
        if self.init is None or self.init_labels is None:
            raise ValueError("Give both init, the starting prototypes, and their init_labels.")
        given = as_matrix(self.init, "init")
        if given.shape[1] != X.shape[1]:
            raise ValueError(f"init has {given.shape[1]} columns, and X has {X.shape[1]}.")
        weights = self._rows(self.init).copy()
        labels = as_labels(self.init_labels, len(weights), "init_labels")
        known = self.classes_.tolist()
        if set(labels.tolist()) != set(known):
            raise ValueError(f"init_labels must hold each of {known}, and no other.")
        return weights, np.searchsorted(self.classes_, labels)
