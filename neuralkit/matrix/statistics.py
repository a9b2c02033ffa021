"""Summaries of a table: by column, by group of rows, and along its widest directions."""

from collections.abc import Iterator

import numpy as np

from neuralkit.matrix.checks import Indices, Mask, Matrix, Vector
from neuralkit.matrix.distances import CHUNK_CELLS, chunks, differences


def column_means(X: Matrix) -> Vector:
    """Return each column's mean, without a copy of X."""
    means: Vector = np.ones(len(X)) @ X / len(X)
    for column in np.flatnonzero(np.isnan(means)):
        means[column] = np.nanmean(X[:, column])
    return means


def centred_parts(X: Matrix, mean: Vector, least: int = 1) -> Iterator[Matrix]:
    """Yield X - mean, at `least` so many rows at a time. A missing cell becomes 0."""
    size = min(len(X), max(least, CHUNK_CELLS // X.shape[1]))
    means = np.tile(mean, (size, 1))  # NumPy is slower to broadcast along short rows
    for part in chunks(len(X), 1, size):
        yield differences(X[part], means[: part.stop - part.start])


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

    A missing cell counts as its column's mean.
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
    signed: Matrix = axes * np.sign(axes[np.arange(len(axes)), largest])[:, None]
    return signed


def r_squared(outputs: Matrix, targets: Matrix) -> float:
    """Return 1 - squared error / variance, averaged over columns: 1 is exact, 0 is the mean's."""
    error, variance = np.mean((outputs - targets) ** 2, axis=0), targets.var(axis=0)
    return float(np.mean(1 - np.divide(error, variance, out=np.sign(error), where=variance > 0)))
