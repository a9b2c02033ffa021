"""Agglomerative clustering: start from single rows and keep merging the two nearest clusters.

pairs   (n - 1, 2) the clusters merged, each known by its first row
merges  (n - 1, 4), in SciPy's layout: two clusters, the height at which they join, and the size of
        the result. Clusters 0 to n - 1 are single rows; merge i makes cluster n + i.

Of pairs that are equally near, the one with the earliest row merges first, and of those, the one
whose other cluster starts earliest. Distances that differ only by rounding count as equal.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering.fast import merge_by_chains
from neuralkit.clustering.spanning import MAX_ROWS, connected_components, spanning_tree
from neuralkit.core import Amount, Clusterer, Start, Training, runs_fast
from neuralkit.matrix import Indices, Matrix, Vector, as_training_matrix, pairwise_distances
from neuralkit.matrix.checks import (
    check_choice,
    check_count,
    check_n_clusters,
    check_number,
    check_size,
)
from neuralkit.matrix.distances import TIE, first_lowest

LINKAGES = ("single", "complete", "average", "ward")
MAX_ROWS_FOR_A_TABLE = 20_000


def merged_distances(table: Matrix, sizes: Vector, a: int, b: int, method: str) -> Vector:
    """Return every cluster's distance to the union of a and b (Lance and Williams)."""
    to_a, to_b, both = table[a], table[b], sizes[a] + sizes[b]
    if method == "single":  # that of their nearest two rows
        distances = np.minimum(to_a, to_b)
    elif method == "complete":  # that of their farthest two rows
        distances = np.maximum(to_a, to_b)
    elif method == "average":  # the mean over all pairs of their rows
        distances = (sizes[a] * to_a + sizes[b] * to_b) / both
    else:  # Ward's: √(2 x the rise in total squared error that merging them would cause)
        squares = (sizes + sizes[a]) * to_a**2 + (sizes + sizes[b]) * to_b**2
        distances = np.sqrt((squares - sizes * table[a, b] ** 2) / (sizes + both))
    return np.asarray(distances)


def merge_by_table(table: Matrix, method: str, weights: ArrayLike = 1) -> tuple[Indices, Vector]:
    """Merge the two nearest clusters until one is left. Return the pairs and their distances.

    The (n, n) table can be of any distance, and is used up. A row may weigh as several.
    """
    sizes = np.full(len(table), weights, dtype=float)
    np.fill_diagonal(table, np.inf)
    pairs, heights = [], []
    for _ in range(len(table) - 1):
        a, b = divmod(first_lowest(table.ravel()), len(table))
        pairs.append((a, b))
        heights.append(table[a, b])
        table[a] = table[:, a] = merged_distances(table, sizes, a, b, method)
        table[b] = table[:, b] = table[a, a] = np.inf
        sizes[a] += sizes[b]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2), np.array(heights)


def linkage(X: ArrayLike, method: str = "ward", engine: str = "auto") -> Matrix:
    """Return the merges, lowest first, under one of the LINKAGES."""
    check_choice("method", method, LINKAGES)
    rows = as_training_matrix(X)
    is_fast = runs_fast(engine, large=len(rows) ** 2 * (len(rows) + 10 * rows.shape[1]) > 1e8)
    tableless = method == "single" or (is_fast and method == "ward")
    most = MAX_ROWS if tableless else MAX_ROWS_FOR_A_TABLE
    check_size(rows, most, f"{method.capitalize()} linkage")
    if method == "single":  # its merges are the edges of the minimum spanning tree
        return merges_from_pairs(*spanning_tree(rows))
    if is_fast:
        return merges_from_pairs(*merge_by_chains(rows, method))
    return merges_from_pairs(*merge_by_table(pairwise_distances(rows, rows), method))


def merges_from_pairs(pairs: Indices, heights: Vector) -> Matrix:
    """Return the merges that join the clusters of each pair of rows, lowest first."""
    levels = np.sort(heights)
    levels = levels[np.diff(levels, prepend=-np.inf) > TIE * levels]  # one for each run of ties
    heights = levels[levels.searchsorted(heights, "right") - 1]
    n_rows, order = len(pairs) + 1, np.lexsort((pairs.max(axis=1), pairs.min(axis=1), heights))
    parent, sizes = list(range(2 * n_rows - 1)), [1] * n_rows

    def top(cluster: int) -> int:
        while parent[cluster] != cluster:
            parent[cluster] = parent[parent[cluster]]  # a short cut for later searches
            cluster = parent[cluster]
        return cluster

    merges = []
    for (first, second), height in zip(pairs[order].tolist(), heights[order].tolist(), strict=True):
        a, b = sorted((top(first), top(second)))
        parent[a] = parent[b] = len(sizes)
        sizes.append(sizes[a] + sizes[b])
        merges.append((a, b, height, sizes[-1]))
    return np.array(merges, dtype=float).reshape(-1, 4)


def cut_tree(
    merges: ArrayLike, n_clusters: int | None = None, *, height: float | None = None
) -> Indices:
    """Return each row's cluster when `n_clusters` remain, or after the merges up to `height`."""
    tree = _as_merges(merges)
    n_rows = len(tree) + 1
    if (n_clusters is None) == (height is None):
        raise ValueError("Give either n_clusters or height, and leave the other as None.")
    if height is None:
        made = n_rows - check_count("n_clusters", n_clusters, high=n_rows)
    else:
        made = int(np.count_nonzero(tree[:, 2] <= check_number("height", height) * (1 + TIE)))
    children = tree[:made, :2].astype(np.intp).ravel()
    edges = np.column_stack([children, np.arange(n_rows, n_rows + made).repeat(2)])
    return connected_components(n_rows + made, edges)[:n_rows]


def _as_merges(merges: ArrayLike) -> Matrix:
    tree = np.asarray(merges, dtype=float)
    if tree.ndim != 2 or tree.shape[1] != 4:
        raise ValueError(f"merges must have the (n - 1, 4) shape of `linkage`; got {tree.shape}.")
    joined, made = tree[:, :2], len(tree) + 1 + np.arange(len(tree))
    once_each = np.array_equal(np.sort(joined, axis=None), np.arange(joined.size))
    if not once_each or (joined.max(axis=1) >= made).any() or not (np.diff(tree[:, 2]) >= 0).all():
        raise ValueError("merges must join each cluster once, after it is made, lowest first.")
    return tree


@dataclass(eq=False, repr=False)
class Agglomerative(Clusterer):
    """Clusters made by merging.

    Where two merges are equally near, the order of the rows decides, in the same way for both
    engines. SciPy may choose another tree that is equally right.

    Parameters
    ----------
    n_clusters, height : int, float
        Stop when this many remain, or before a merge above this height. With neither, stop at 2.
    method : "ward", "single", "complete" or "average"
        The distance between clusters a and b. Ward's is |c_a - c_b| · √(2 n_a n_b / (n_a + n_b)),
        for centres c and sizes n. The others are the least, the greatest and the mean distance
        between their rows. The last two keep about a quarter of the n x n distances in memory,
        and take up to 20,000 rows; the first two take 100,000.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    engine : "auto", "textbook" or "fast"
        "auto" runs this file's equations on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    labels_ : (n,) array
    merges_ : (n - 1, 4) array
        The whole tree, which `cut_tree` can cut anywhere else.

    Examples
    --------
    >>> from neuralkit import Agglomerative
    >>> Agglomerative(2).fit_predict([[0], [1], [8], [10]]).tolist()
    [0, 0, 1, 1]
    """

    n_clusters: int | None = None
    method: str = "ward"
    height: Amount | None = None
    scaling: str = "none"
    engine: str = "auto"

    merges_: Matrix = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one "merge" step for each merge below the cut, lowest first.

        Metrics: clusters, height and size. State: labels, and the pair of rows that stand for the
        two clusters.
        """
        count = self.n_clusters
        if self.height is None:
            count = check_n_clusters(2 if count is None else count, X)
        self.merges_ = linkage(X, self.method, self.engine)
        made = len(X) - 1 - int(cut_tree(self.merges_, count, height=self.height).max())
        self.labels_ = labels = np.arange(len(X))
        yield Start("clusters", made)

        first_rows = list(range(len(X)))
        for done, (a, b, height, size) in enumerate(self.merges_[:made].tolist(), 1):
            pair = sorted((first_rows[int(a)], first_rows[int(b)]))
            first_rows.append(pair[0])
            kept, dropped = labels[pair]
            labels[labels == dropped] = kept
            labels -= labels > dropped
            metrics = {"clusters": len(labels) - done, "height": height, "size": size}
            yield "merge", metrics, {"labels": labels, "pair": pair}
