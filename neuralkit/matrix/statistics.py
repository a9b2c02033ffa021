"""Statistics of a table, and the scalings and codings made from them. NaN cells are skipped.

Yes and no have two codings: binary is 0 and 1, bipolar is -1 and +1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix.checks import Array, Indices, Mask, Matrix, Vector, as_matrix, check_choice
from neuralkit.matrix.distances import CHUNK_CELLS, check_same_width, chunks, differences

SCALINGS = ("none", "zscore", "range", "proportion")
ROUNDING = 1e-13  # values that agree to 13 digits differ only by rounding


def column_means(X: Matrix) -> Vector:
    """Return each column's mean, without a copy of X."""
    means: Vector = np.ones(len(X)) @ X / len(X)
    for column in np.flatnonzero(np.isnan(means)):
        means[column] = np.nanmean(X[:, column])
    return means


def centred_parts(X: Matrix, mean: Vector, least: int = 1) -> Iterator[Matrix]:
    """Yield X - mean, at `least` so many rows at a time. A missing cell becomes 0."""
    for part in chunks(len(X), 1, max(least, CHUNK_CELLS // max(X.shape[1], 1))):
        yield differences(X[part], mean)


def column_moments(X: Matrix) -> tuple[Vector, Vector]:
    """Return each column's mean and standard deviation, without a copy of X."""
    mean, squares = column_means(X), np.zeros(X.shape[1])
    for centred in centred_parts(X, mean):
        squares += np.einsum("ij,ij->j", centred, centred)
    return mean, np.sqrt(squares / (len(X) - np.isnan(X).sum(axis=0)))


def typical_row(rows: Matrix) -> Vector:
    """Return each column's median in a small sample. It is a value from the column, or 0."""
    some = np.sort(rows[:: 1 + len(rows) // 64], axis=0)  # NaN sorts last
    middle = some[(some == some).sum(axis=0) // 2, np.arange(some.shape[1])]
    return np.where(middle == middle, middle, 0).astype(np.float64)


def group_sums(
    X: Matrix | Mask, groups: Indices, n_groups: int | np.intp, weights: Vector | None = None
) -> Matrix:
    """Return the (n_groups, d) sums of the rows in each group, each row times its weight."""
    sums = np.zeros((n_groups, X.shape[1]))
    cells = np.arange(sums.size).reshape(sums.shape)
    for part in chunks(*X.shape):
        values = X[part] if weights is None else X[part] * weights[part, None]
        # Only flat arrays of one type take NumPy's quick way.
        places = cells.take(groups[part], axis=0).ravel()
        np.add.at(sums.ravel(), places, values.astype(float, copy=False).ravel())
    return sums


def cross_counts(
    first: Indices, second: Indices, shape: tuple[int | np.intp, int | np.intp]
) -> Indices:
    """Return how many rows have each pair of values, as a table of the given shape."""
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def principal_axes(X: Matrix) -> tuple[Vector, Vector, Matrix]:
    """Return the mean, the k = min(n, d) largest variances, and their (k, d) unit directions.

    They are the eigenvalues and eigenvectors of the covariance matrix. A missing cell counts as
    its column's mean.
    """
    n_rows, width = X.shape
    mean = column_means(X)
    if n_rows < width:
        _, singular, axes = np.linalg.svd(differences(X, mean), full_matrices=False)
        scatter = singular**2
    else:
        products = np.zeros((width, width))
        for centred in centred_parts(X, mean, 4 * width):
            products += centred.T @ centred
        values, vectors = np.linalg.eigh(products)
        scatter, axes = values[::-1].clip(min=0), vectors.T[::-1]
    return mean, scatter / max(n_rows - 1, 1), with_usual_signs(axes)


def with_usual_signs(axes: Matrix) -> Matrix:
    """Return the axes, each turned so that its largest part is positive, on every machine."""
    largest = np.abs(axes).round(9).argmax(axis=1)
    return np.asarray(axes * np.sign(axes[np.arange(len(axes)), largest])[:, None])


def r_squared(outputs: Matrix, targets: Matrix) -> float:
    """Return 1 - squared error / variance, averaged over columns: 1 is exact, 0 is the mean's."""
    error, variance = np.mean((outputs - targets) ** 2, axis=0), targets.var(axis=0)
    varied = varies(targets) & (variance > 0)
    return float(np.mean(1 - np.divide(error, variance, out=np.sign(error), where=varied)))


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
            lowest, highest = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
            width, varying = highest - lowest, varies(np.array([lowest, highest]))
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
    return rows / np.where(totals > 0, totals, 1)


def to_bipolar(values: ArrayLike) -> Array:
    """Return -1.0 and +1.0 for booleans, for 0 and 1, or for values already bipolar."""
    return 2 * to_binary(values) - 1


def to_binary(values: ArrayLike) -> Array:
    """Return 0.0 and 1.0 for booleans, for -1 and +1, or for values already binary."""
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError("A pattern must hold numbers or booleans, not text.")
    on: Mask = array == 1
    if (on | (array == 0)).all() or (on | (array == -1)).all():
        return on.astype(float)
    for place in np.argwhere(~(on | (array == 0) | (array == -1)))[:1]:
        raise ValueError(
            f"A pattern holds only 0 and 1, or only -1 and +1; found {array[*place]} at "
            f"position {place.tolist()}."
        )
    raise ValueError("The patterns mix 0 and -1. Write 'off' as one or the other.")
