"""How good is a clustering, and how many clusters? Labels may be numbers or text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering.agglomerative import LINKAGES, cut_tree, linkage
from neuralkit.clustering.kmeans import KMeans, move_centres, total_error
from neuralkit.matrix import Indices, Matrix, Vector, as_labels, as_training_matrix, group_sums
from neuralkit.matrix.checks import (
    check_choice,
    check_count,
    check_n_clusters,
    check_size,
    distinct_rows,
)
from neuralkit.matrix.distances import chunks, distances_to
from neuralkit.matrix.fast import PairDistances

MAX_ROWS = 200_000


def silhouette(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean of `silhouette_rows`: near 1 for tight clusters far apart."""
    return float(silhouette_rows(X, labels).mean())


def silhouette_rows(X: ArrayLike, labels: ArrayLike) -> Vector:
    """Return (b - a) / max(a, b) for each row, from -1 to 1 (Rousseeuw, 1987).

    a is the row's mean distance to the rest of its cluster, and b its mean distance to the rows
    of the nearest other cluster. A row alone in its cluster scores 0.
    """
    rows, clusters, sizes = _clustered(X, labels)
    check_size(rows, MAX_ROWS, "The silhouette")
    order, (a, b) = np.argsort(clusters, kind="stable"), np.empty((2, len(rows)))
    pairs, starts = PairDistances(rows[order]), np.cumsum(sizes) - sizes
    for part in chunks(len(rows), 1, 32):
        totals = np.add.reduceat(pairs.between(part), starts, axis=1)  # to each cluster's rows
        own = np.arange(len(totals)), clusters[order[part]]
        a[order[part]] = totals[own] / np.maximum(sizes[own[1]] - 1, 1)
        totals[own] = np.inf
        b[order[part]] = (totals / sizes).min(axis=1)
    defined = (sizes[clusters] > 1) & (a + b > 0)
    return np.divide(b - a, np.maximum(a, b), out=np.zeros(len(rows)), where=defined)


def davies_bouldin(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean over clusters i of max_j (s_i + s_j) / |c_i - c_j|. Lower is better.

    c is a cluster's centre and s its rows' mean distance to it (Davies and Bouldin, 1979).
    Two clusters with one centre are not separated at all, and make the index infinite.
    """
    rows, clusters, sizes = _clustered(X, labels)
    centres = group_sums(rows, clusters, len(sizes)) / sizes[:, None]
    spreads = np.bincount(clusters, distances_to(rows, centres, clusters)) / sizes
    pairs, worst = PairDistances(centres), []
    for cluster, spread in enumerate(spreads):
        gaps = np.sqrt(pairs.squared_from(cluster))
        worst.append(((spread + spreads) / gaps).max() if gaps.all() else np.inf)
    return float(np.mean(worst))


def adjusted_rand(labels: ArrayLike, others: ArrayLike) -> float:
    """Return how well two groupings of the same rows agree: 1 if fully, about 0 by chance.

    It counts the pairs of rows that both put together (Hubert and Arabie, 1985).
    """
    n_rows = len(np.atleast_1d(labels))
    first, second = _numbered(labels, n_rows), _numbered(others, n_rows)
    in_first, in_second = _pairs_together(first), _pairs_together(second)
    in_both, in_all = _pairs_together(first * n_rows + second), n_rows * (n_rows - 1) // 2
    if in_both == in_first == in_second:
        return 1.0
    by_chance = in_first * in_second / in_all
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def indicator_values(amounts: ArrayLike, labels: ArrayLike) -> Matrix:
    """Return the (clusters, columns) IndVal: 1 if all of a cluster's rows hold it, and no others.

    It is the cluster's share of the clusters' mean amounts, times the share of the cluster's rows
    in which the column is above 0 (Dufrêne and Legendre, 1997).
    """
    rows = as_training_matrix(amounts)
    return indval(rows, _numbered(labels, len(rows)))


def indval(amounts: Matrix, clusters: Indices) -> Matrix:
    """Return `indicator_values` for clusters that are numbered from 0, with no checks."""
    sizes = np.bincount(clusters)[:, None]
    averaging = (clusters == np.arange(len(sizes))[:, None]) / sizes
    means, fidelity = averaging @ amounts, averaging @ (amounts > 0)
    return np.asarray(means / np.maximum(means.sum(axis=0), 1e-300) * fidelity)


def _pairs_together(groups: Indices) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2


def _numbered(labels: ArrayLike, n_rows: int) -> Indices:
    return np.unique(as_labels(labels, n_rows, "labels"), return_inverse=True)[1]


def _clustered(X: ArrayLike, labels: ArrayLike) -> tuple[Matrix, Indices, Indices]:
    """Return the rows, their clusters counted from 0, and the clusters' sizes."""
    rows = as_training_matrix(X)
    clusters = _numbered(labels, len(rows))
    if clusters.max() == 0:
        raise ValueError("This index compares clusters, so labels must name at least two.")
    return rows, clusters, np.bincount(clusters)


@dataclass(frozen=True, eq=False)
class Validity:
    """One line of the table. Look for a bend in the error, a high silhouette, a low D-B index."""

    n_clusters: int
    error: float
    silhouette: float
    davies_bouldin: float
    labels: Indices = field(repr=False)


def validity_table(
    X: ArrayLike,
    counts: Iterable[int] | None = None,
    method: str = "kmeans",
    random_state: int | None = None,
) -> list[Validity]:
    """Cluster X into each number of `counts`, by "kmeans" or a linkage, and score the results.

    Without `counts` it tries 2 to 10, as far as X has distinct rows.
    """
    rows = as_training_matrix(X)
    check_choice("method", method, ("kmeans", *LINKAGES))
    check_size(rows, MAX_ROWS, "The silhouette")
    if counts is None:
        counts = range(2, max(2, len(distinct_rows(rows, 10))) + 1)
    counts = [check_n_clusters(check_count("Each count", count, 2), rows) for count in counts]
    if method == "kmeans":
        found = [KMeans(count, random_state=random_state).fit_predict(rows) for count in counts]
    else:
        merges = linkage(rows, method)
        found = [cut_tree(merges, count) for count in counts]
    table = []
    for count, labels in zip(counts, found, strict=True):
        error = total_error(rows, labels, move_centres(rows, labels, rows[:count]))
        indices = silhouette(rows, labels), davies_bouldin(rows, labels)
        table.append(Validity(count, error, *indices, labels))
    return table
