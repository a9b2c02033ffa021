"""Which prototype is nearest to each row: the question behind every competitive model.

rows        (n, d) data
prototypes  (m, d) units, centres or codebook vectors

Answers are those of the plain formulas, with ties going to the lowest index. A search works
in chunks, so it never holds an (n, m) array. Large jobs get the same answers from fast.py.
"""

from collections.abc import Callable

import numpy as np

from neuralkit.matrix import fast
from neuralkit.matrix.checks import Indices, Matrix, Vector, check_choice, check_count
from neuralkit.matrix.distances import (
    METRICS,
    check_same_width,
    distances_to,
    pairwise_distances,
    rank_plainly,
)

EUCLIDEAN = ("euclidean", "sqeuclidean")  # the metrics that fast.py serves
LARGE_JOB = 1 << 16  # differences
MOST_PREPARED = 1 << 24  # cells; preparing rows takes as much memory again as they do


def best_matching_unit(weights: Matrix, sample: Vector, metric: str = "euclidean") -> int:
    """Return the index of the row of `weights` nearest to one sample."""
    weights, sample = np.asarray(weights), np.asarray(sample)
    check_same_width(weights, sample)
    return int(METRICS[check_choice("metric", metric, METRICS)](sample, weights).argmin())


def nearest_rows(
    rows: Matrix, prototypes: Matrix, metric: str = "euclidean"
) -> tuple[Indices, Vector]:
    """Return each row's nearest prototype, (n,), and its distance to it, (n,)."""
    winners = rank_nearest(rows, prototypes, 1, metric)[:, 0]
    return winners, distances_to(rows, prototypes, winners, metric)


def rank_nearest(
    rows: Matrix, prototypes: Matrix, count: int, metric: str = "euclidean"
) -> Indices:
    """Return each row's `count` nearest prototypes, nearest first, as (n, count)."""
    check_count("count", count, high=len(prototypes))
    check_same_width(rows, prototypes)
    if len(rows) * prototypes.size <= LARGE_JOB or metric not in EUCLIDEAN:
        return rank_plainly(rows, prototypes, count, metric)
    return fast.rank_quickly(rows, prototypes, count)


def repeated_search(
    rows: Matrix, n_prototypes: int, metric: str = "euclidean"
) -> Callable[[Matrix], Indices]:
    """Return a function from prototypes to each row's nearest, for rows that are asked often."""
    is_large = rows.size * n_prototypes > LARGE_JOB and rows.size <= MOST_PREPARED
    if is_large and metric in EUCLIDEAN and not fast.pays_to_halve(rows, n_prototypes, 1):
        return fast.NearestSearch(rows).winners
    return lambda prototypes: rank_nearest(rows, prototypes, 1, metric)[:, 0]


def squared_distances(rows: Matrix, prototypes: Matrix) -> Matrix:
    """Return the whole (n, m) table for rows without gaps. A large one is right to ten digits."""
    if len(rows) * np.size(prototypes) <= LARGE_JOB:
        return pairwise_distances(np.asarray(rows), np.asarray(prototypes), "sqeuclidean")
    return fast.cross_squares(rows, prototypes)
