"""Putting values on a common scale or coding. NaN cells are skipped and stay NaN.

Yes and no have two codings: binary is 0 and 1, bipolar is -1 and +1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix.checks import Array, Mask, Matrix, Vector, as_matrix, check_choice
from neuralkit.matrix.distances import check_same_width
from neuralkit.matrix.statistics import column_moments

SCALINGS = ("none", "zscore", "range", "proportion")
ROUNDING = 1e-13  # values that agree to 13 digits differ only by rounding


def varies(X: Matrix) -> Mask:
    """Return which columns vary by more than rounding. Shares that add up to 1 ± 1e-16 do not."""
    lowest, highest = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    return np.asarray(highest - lowest > ROUNDING * np.maximum(-lowest, highest))


@dataclass(frozen=True, eq=False)
class Scaling:
    """A scaling learned from one table, to be applied unchanged to later ones.

    Parameters
    ----------
    kind : {"none", "zscore", "range", "proportion"}
        Columns get mean 0 and deviation 1, or run from 0 to 1; or each row sums to 1.
    offset, spread : (n_features,) arrays
        A value x becomes (x - offset) / spread. `Scaling.learn` finds them.

    Examples
    --------
    >>> import numpy as np
    >>> from neuralkit import Scaling
    >>> Scaling.learn(np.array([[10.0], [30.0]]), "range").apply(np.array([[15.0]]))
    array([[0.25]])
    """

    kind: str
    offset: Vector
    spread: Vector

    @classmethod
    def learn(cls, X: Matrix, kind: str) -> Self:
        """Return the scaling of X. A column that is constant, up to rounding, becomes zeros."""
        offset, spread = np.zeros(X.shape[1]), np.ones(X.shape[1])
        if check_choice("scaling", kind, SCALINGS) in ("zscore", "range"):
            lowest, varying = np.nanmin(X, axis=0), varies(X)
            width = np.nanmax(X, axis=0) - lowest
            centre, size = column_moments(X) if kind == "zscore" else (lowest, width)
            offset = np.where(varying, centre, lowest)
            # Even the rounding of a huge constant must come out as next to nothing.
            spread = np.where(varying, np.where(size > 0, size, 1), np.maximum(width / ROUNDING, 1))
        return cls(kind, offset, spread)

    def apply(self, X: Matrix) -> Matrix:
        """Return X on this scale."""
        check_same_width(X, self.offset)
        if self.kind == "none":
            return X
        if self.kind == "proportion":
            return row_proportions(X)
        scaled = X - self.offset
        scaled /= self.spread
        return scaled

    def invert(self, scaled: Matrix) -> Matrix:
        """Return scaled rows in the original units. Proportions stay proportions."""
        return scaled * self.spread + self.offset


def zscore(X: ArrayLike) -> Matrix:
    """Return X with mean 0 and standard deviation 1 in each column."""
    rows = as_matrix(X, allow_missing=True)
    return Scaling.learn(rows, "zscore").apply(rows)


def unit_range(X: ArrayLike) -> Matrix:
    """Return X with each column running from 0 to 1."""
    rows = as_matrix(X, allow_missing=True)
    return Scaling.learn(rows, "range").apply(rows)


def row_proportions(X: ArrayLike) -> Matrix:
    """Return X with each row summing to 1. A row of zeros stays zeros."""
    rows = as_matrix(X, allow_missing=True)
    for row, column in np.argwhere(rows < 0)[:1]:
        raise ValueError(
            f"Proportions need amounts of 0 or more; row {row}, column {column} holds "
            f"{rows[row, column]:g}."
        )
    totals = np.nansum(rows, axis=1, keepdims=True)
    proportions: Matrix = rows / np.where(totals > 0, totals, 1)
    return proportions


def to_bipolar(values: ArrayLike) -> Array:
    """Return -1.0 and +1.0 for booleans, for 0 and 1, or for values already bipolar."""
    return 2 * to_binary(values) - 1


def to_binary(values: ArrayLike) -> Array:
    """Return 0.0 and 1.0 for booleans, for -1 and +1, or for values already binary."""
    return _is_on(values).astype(float)


def _is_on(values: ArrayLike) -> Mask:
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError("A pattern must hold numbers or booleans, not text.")
    on: Mask = array == 1
    if (on | (array == 0)).all() or (on | (array == -1)).all():
        return on
    for place in np.argwhere(~(on | (array == 0) | (array == -1)))[:1]:
        raise ValueError(
            f"A pattern holds only 0 and 1, or only -1 and +1; found {array[*place]} at "
            f"position {place.tolist()}."
        )
    raise ValueError("The patterns mix 0 and -1. Write 'off' as one or the other.")
