"""Distances between rows, by their plain formulas. NaN cells are left out of every sum."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from neuralkit.matrix.checks import Array, Indices, Matrix, Vector, check_choice

CHUNK_CELLS = 1 << 16  # a working array of this many numbers stays in the processor's cache
TIE = 1e-9  # distances that differ by less than this share are equal but for rounding


def chunks(n_rows: int, row_cells: int, cells: int = CHUNK_CELLS) -> Iterator[slice]:
    """Yield slices that cover `n_rows`, each holding about `cells` numbers."""
    size = max(1, cells // max(1, row_cells))
    for start in range(0, n_rows, size):
        yield slice(start, min(start + size, n_rows))


def differences(a: Array, b: Array) -> Array:
    """Return a - b, with 0 where a cell is missing."""
    difference = np.subtract(a, b, dtype=np.float64)
    cells = difference.ravel("K")  # in the order of memory, so that nothing is copied
    if math.isnan(cells.dot(cells)):  # quicker than testing each cell
        difference[np.isnan(difference)] = 0
    return difference


def squared_euclidean(a: Array, b: Array) -> Array:
    """Return Σ (a - b)² along the last axis."""
    difference = differences(a, b)
    squares: Array = np.einsum("...i,...i->...", difference, difference)
    return squares


def euclidean(a: Array, b: Array) -> Array:
    """Return √Σ (a - b)² along the last axis."""
    return np.sqrt(squared_euclidean(a, b))


def manhattan(a: Array, b: Array) -> Array:
    """Return Σ |a - b| along the last axis."""
    return np.asarray(np.abs(differences(a, b)).sum(axis=-1))


def cosine(a: Array, b: Array) -> Array:
    """Return 1 - cos(angle). A zero vector is at 0 from another and at 1 from all else."""
    present = ~(np.isnan(a) | np.isnan(b))
    a, b = unit_rows(np.where(present, a, 0)), unit_rows(np.where(present, b, 0))
    one_is_zero = a.any(axis=-1) != b.any(axis=-1)
    return np.where(one_is_zero, 1.0, squared_euclidean(a, b) / 2)


def negative_dot(a: Array, b: Array) -> Array:
    """Return -a·b along the last axis, so that the largest dot product is the nearest."""
    return np.asarray(-np.nansum(np.multiply(a, b, dtype=np.float64), axis=-1))


def unit_rows(rows: Array) -> Array:
    """Return the rows scaled to length 1. A zero row stays zero."""
    lengths = euclidean(rows, np.zeros(1))[..., None]
    return rows / np.where(lengths > 0, lengths, 1)


METRICS: dict[str, Callable[[Array, Array], Array]] = {
    "euclidean": euclidean,
    "sqeuclidean": squared_euclidean,
    "manhattan": manhattan,
    "cosine": cosine,
    "dot": negative_dot,
}


def pairwise_distances(A: Matrix, B: Matrix, metric: str = "euclidean") -> Matrix:
    """Return the (len(A), len(B)) distances from each row of A to each row of B."""
    distance = METRICS[check_choice("metric", metric, METRICS)]
    check_same_width(A, B)
    result = np.empty((len(A), len(B)))
    for part in chunks(len(A), B.size):
        result[part] = distance(A[part, None], B)
    return result


def distances_to(
    rows: Matrix, prototypes: Matrix, chosen: Indices, metric: str = "euclidean"
) -> Vector:
    """Return the (n,) distances from each row to the prototype chosen for it."""
    distances = np.empty(len(rows))
    for part in chunks(len(rows), rows.shape[1]):
        distances[part] = METRICS[metric](rows[part], prototypes.take(chosen[part], axis=0))
    return distances


def mean_distance(X: Matrix, weights: Matrix, winners: Indices, metric: str = "euclidean") -> float:
    """Return the mean distance to the winners. A dot product picks winners but is no distance."""
    return float(distances_to(X, weights, winners, metric.replace("dot", "euclidean")).mean())


def rank_plainly(rows: Matrix, prototypes: Matrix, count: int, metric: str) -> Indices:
    """Return each row's `count` nearest prototypes, (n, count), from all of its distances."""
    metric = "sqeuclidean" if metric == "euclidean" else metric  # a root could round two to one
    ranked = np.empty((len(rows), count), dtype=np.intp)
    for part in chunks(len(rows), len(prototypes)):
        distances = pairwise_distances(rows[part], prototypes, metric)
        if count == 1:
            ranked[part, 0] = distances.argmin(axis=1)
        else:  # a tie goes to the first here too
            ranked[part] = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return ranked


def first_lowest(distances: Vector) -> int:
    """Return the place of the lowest distance. Of those equal up to rounding, the first wins."""
    return int((distances <= distances.min() * (1 + TIE)).argmax())


def check_same_width(A: Array, B: Array) -> None:
    """Refuse rows of different lengths, which NumPy might otherwise broadcast."""
    if A.shape[-1] != B.shape[-1]:
        raise ValueError(f"Cannot compare rows of {A.shape[-1]} and of {B.shape[-1]} columns.")
