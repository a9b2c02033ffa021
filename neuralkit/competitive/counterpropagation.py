"""Forward counterpropagation: a look-up table that is learned (Hecht-Nielsen, 1987).

weights  (m, d) the Kohonen layer, in which the unit nearest to a row wins
outputs  (m, k) the Grossberg layer: the answer that each unit gives when it wins
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.competitive.prototypes import nearest_label, summarize
from neuralkit.core import Count, Model, Start, Training
from neuralkit.matrix import Array, Matrix, Vector, r_squared, rank_nearest
from neuralkit.matrix.checks import as_targets, column_names, in_known_order


def outstar_update(output: Vector, target: Vector, rate: float) -> Vector:
    """Return u + a (y - u): Grossberg's rule, which moves the winner's answer to the target."""
    return output + rate * (target - output)


@dataclass(eq=False, repr=False)
class Counterpropagation(Model):
    """A function in steps: units share out the inputs, then each learns its own rows' targets.

    The first layer is placed by k-means, the batch form of winner-takes-all learning. The second
    learns at a rate of 1/wins, so one pass brings each unit to the mean of its targets.

    Parameters
    ----------
    n_units : int or None
        By default 2√n for n rows; never more than there are distinct rows.
    scaling : {"range", "zscore", "proportion", "none"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    weights_, outputs_ : (m, d) and (m, k) arrays; the outputs are (m,) if y was flat
    target_names_ : the names of y's columns, if it was a data frame

    Examples
    --------
    >>> from neuralkit import Counterpropagation
    >>> Counterpropagation(2).fit([[0], [1], [8], [9]], [2, 4, 10, 20]).predict([[0], [9]])
    array([ 3., 15.])
    """

    _role: ClassVar[str | None] = "regressor"
    _scores_poorly: ClassVar[bool] = True  # its units spread even over columns unrelated to y

    n_units: Count | None = None
    scaling: str = "range"
    random_state: int | None = None

    weights_: Matrix = field(init=False)
    outputs_: Array = field(init=False)
    target_names_: list[str] | None = field(init=False, default=None)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield a step for each layer, and per "sample" if asked."""
        targets = as_targets(y, len(X)).reshape(np.asarray(y).shape)
        count = self.n_units or math.ceil(2 * len(X) ** 0.5)
        self.weights_ = summarize(X, count, self.random_state)
        self.outputs_ = outputs = np.repeat(targets.mean(axis=0)[None], len(self.weights_), axis=0)
        self.target_names_ = column_names(y)
        state = {"weights": self.weights_, "outputs": outputs}
        yield Start("regression", 2, state, targets)

        winners = rank_nearest(X, self.weights_, 1)[:, 0]
        yield "epoch", {"epoch": 1, "error": ((outputs[winners] - targets) ** 2).mean()}, state
        wins = [0] * len(outputs)
        for row, winner in enumerate(winners.tolist()):
            wins[winner] += 1
            rate = 1 / wins[winner]
            outputs[winner] = outstar_update(outputs[winner], targets[row], rate)
            if detail == "sample":
                seen = {"row": row, "sample": X[row], "winner": winner}
                yield "sample", {"rate": rate}, {**state, **seen}
        yield "epoch", {"epoch": 2, "error": ((outputs[winners] - targets) ** 2).mean()}, state

    def predict(self, X: ArrayLike) -> Array:
        """Return the answer of each row's winning unit, in the shape that y had."""
        return nearest_label(self._rows(X), self.weights_, self.outputs_)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return R², averaged over the outputs: 1 is perfect, and 0 no better than the mean."""
        predicted = self.predict(X)
        table = predicted.reshape(len(predicted), -1)
        targets = in_known_order(as_targets(y, len(table)), y, self.target_names_, "y")
        return r_squared(table, targets.reshape(table.shape))
