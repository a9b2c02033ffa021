"""Clusters left by cutting the inconsistent edges of a minimum spanning tree (Zahn, 1971).

edges    (m, 2) row numbers
lengths  (m,)
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Clusterer, Count, Start, Training
from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector
from neuralkit.matrix.checks import as_training_matrix, check_n_clusters, check_number, check_size
from neuralkit.matrix.fast import PairDistances

MAX_ROWS, FEW_PILES = 100_000, 10
SWEEP_EVERY = 512  # rows; those in the tree are then dropped, which halves the work


def spanning_tree(X: ArrayLike) -> tuple[Indices, Vector]:
    """Return the n - 1 edges that connect all rows at least total length, and their lengths.

    The tree grows from row 0 by its nearest outside row (Prim, 1957). Edges come in that order,
    each as (the row inside, the row it brought in).
    """
    rows = as_training_matrix(X)
    check_size(rows, MAX_ROWS, "A spanning tree")
    pairs, outside = PairDistances(rows), np.ones(len(rows), dtype=bool)
    # For each row outside the tree: its nearest row inside, and the squared gap between them.
    anchors, gaps = np.zeros(len(rows), dtype=np.intp), np.full(len(rows), np.inf)
    edges, squares, newest, numbers = [], [], 0, np.arange(len(rows))
    for size in range(1, len(rows)):
        if size % SWEEP_EVERY == 0:
            newest, anchors, gaps = int(outside[:newest].sum()), anchors[outside], gaps[outside]
            numbers, outside = numbers[outside], outside[outside]
            pairs = PairDistances(rows[numbers])
        outside[newest], gaps[newest] = False, np.inf
        to_newest = pairs.squared_from(newest)
        (closer,) = (outside & (to_newest < gaps)).nonzero()
        anchors[closer], gaps[closer] = numbers[newest], to_newest[closer]
        newest = int(gaps.argmin())
        edges.append((anchors[newest], numbers[newest]))
        squares.append(gaps[newest])
    return np.array(edges, dtype=np.intp).reshape(-1, 2), np.sqrt(squares)


def connected_components(n_nodes: int, edges: ArrayLike) -> Indices:
    """Return each node's piece of the graph. Pieces count from 0 in order of their first nodes."""
    ends = np.asarray(edges, dtype=np.intp).reshape(-1, 2).T
    if ends.size and not 0 <= ends.min() <= ends.max() < n_nodes:
        raise ValueError(f"edges must join nodes numbered from 0 to {n_nodes - 1}.")
    leaders = np.arange(n_nodes)  # the lowest node known to be in the same piece
    while not np.array_equal(first := leaders[ends[0]], second := leaders[ends[1]]):
        np.minimum.at(leaders, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(leaders, theirs := leaders[leaders]):
            leaders = theirs
    return np.unique(leaders, return_inverse=True)[1]


def inconsistency(edges: Indices, lengths: Vector, depth: int) -> Vector:
    """Return each edge's length over the mean length of the edges within `depth` steps of it.

    The mean is taken beyond each of its two ends, and the larger is used: an inconsistent edge
    is long as seen from both sides. Edges between equal rows are left out of the means.
    """
    totals = _sum_beyond(edges, lengths, depth)
    counts = _sum_beyond(edges, np.sign(lengths), depth)
    usual = (totals / np.maximum(counts, 1)).max(axis=1)
    return np.asarray(np.divide(lengths, usual, out=np.sign(lengths), where=usual > 0))


def _sum_beyond(edges: Indices, values: Vector, depth: int) -> Array:
    """Return, for both ends of each edge, the sum of the values up to `depth` edges beyond it."""
    beyond = np.zeros(edges.shape)
    for _ in range(depth):
        through = values[:, None] + beyond[:, ::-1]  # seen from each end: the edge, and past it
        beyond = np.bincount(edges.ravel(), through.ravel())[edges] - through
    return beyond


@dataclass(eq=False, repr=False)
class SpanningTreeClustering(Clusterer):
    """Clusters of any shape, parted where the tree has an edge much longer than its neighbours.

    A gap in a thin, dense curve can be more inconsistent than the wider one between two clusters;
    single linkage suits such data. By default, rows that only repeat up to ten points, each at
    least `min_size` times, make one cluster for each point.

    Parameters
    ----------
    n_clusters : int or None
        None cuts every edge whose inconsistency is above `factor`.
    factor : float or None
        None means 1 + log₁₀ n, since more rows leave longer gaps by chance.
    depth : int
        How many steps away an edge still counts as a neighbour.
    min_size : int or None
        No cut leaves fewer rows than this. None means ln n, or as near as `n_clusters` allows.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.

    Attributes
    ----------
    labels_ : (n,) array
    edges_, lengths_, inconsistency_, cut_ : arrays with one entry for each edge of the tree

    Examples
    --------
    >>> from neuralkit import SpanningTreeClustering
    >>> SpanningTreeClustering().fit_predict([[0], [1], [2], [20], [21], [22]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    n_clusters: int | None = None
    factor: float | None = None
    depth: Count = 5
    min_size: Count | None = None
    scaling: str = "none"

    edges_: Indices = field(init=False)
    lengths_: Vector = field(init=False)
    inconsistency_: Vector = field(init=False)
    cut_: Mask = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one "cut" step for each edge cut, the most inconsistent first.

        Metrics: clusters, length and inconsistency. State: labels, edges and cut.
        """
        factor = 1 + math.log10(len(X))
        if self.factor is not None:
            factor = check_number("factor", self.factor, 1)
        sizes = [self.min_size] if self.min_size else list(range(int(math.log(len(X))) + 1, 0, -1))
        count = None if self.n_clusters is None else check_n_clusters(self.n_clusters, X)
        self.edges_, self.lengths_ = spanning_tree(X)
        self.inconsistency_ = inconsistency(self.edges_, self.lengths_, min(self.depth, len(X)))
        if self.factor is None and _is_a_few_piles(self.edges_, self.lengths_, sizes[0]):
            factor = 0
        if count is None:
            cuts = list(_cuts(self.edges_, self.inconsistency_, factor, sizes[0]))
        else:
            cuts = self._enough_cuts(count, sizes)
        self.cut_ = np.zeros(len(X) - 1, dtype=bool)
        self.labels_ = np.zeros(len(X), dtype=np.intp)
        yield Start("clusters", len(cuts))

        for count, edge in enumerate(cuts, 2):
            self.cut_[edge] = True
            self.labels_ = connected_components(len(X), self.edges_[~self.cut_])
            metrics = {
                "clusters": count,
                "length": self.lengths_[edge],
                "inconsistency": self.inconsistency_[edge],
            }
            yield "cut", metrics, {"labels": self.labels_, "edges": self.edges_, "cut": self.cut_}

    def _enough_cuts(self, count: int, sizes: list[int]) -> list[int]:
        for size in sizes:
            cuts = list(islice(_cuts(self.edges_, self.inconsistency_, 0, size), count - 1))
            if len(cuts) == count - 1:
                return cuts
        raise ValueError(
            f"The cuts leave fewer than {count} clusters of that size. Lower min_size."
        )


def _is_a_few_piles(edges: Indices, lengths: Vector, smallest: int) -> bool:
    """Tell whether the rows only repeat a few points, each often enough to be a cluster.

    There is then no scatter to compare an edge with. Many such points are more likely rounding.
    """
    piles = np.bincount(connected_components(len(edges) + 1, edges[lengths == 0]))
    return len(piles) <= FEW_PILES and bool(piles.min() >= max(smallest, 2))


def _cuts(edges: Indices, ratios: Vector, factor: float, smallest: int) -> Iterator[int]:
    """Yield the edges with ratios above `factor`, highest first, that leave no piece too small."""
    parent = {child: above for above, child in edges.tolist()}
    sizes = [1] * (len(edges) + 1)  # of the branch that hangs from each row
    for child in reversed(parent):
        sizes[parent[child]] += sizes[child]
    for edge in np.argsort(-ratios, kind="stable")[: np.count_nonzero(ratios > factor)].tolist():
        child = int(edges[edge, 1])
        if sizes[child] >= smallest:
            path = [parent[child]]
            while path[-1] in parent:
                path.append(parent[path[-1]])
            if sizes[path[-1]] - sizes[child] >= smallest:
                yield edge
                del parent[child]
                for row in path:
                    sizes[row] -= sizes[child]
