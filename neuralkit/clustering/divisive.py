"""Divisive clustering: start from one cluster and keep splitting the widest.

The split is that of Macnaughton-Smith et al. (1964), as in Kaufman and Rousseeuw's DIANA (1990).
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Clusterer, Start, Training
from neuralkit.matrix import Mask, Matrix, Vector
from neuralkit.matrix.checks import check_n_clusters, check_size
from neuralkit.matrix.fast import PairDistances

MAX_ROWS = 50_000


def diameter(X: Matrix) -> float:
    """Return the largest distance between two rows."""
    return max(float(block.max()) for block in PairDistances(X).blocks())


def splinter_group(X: Matrix) -> Mask:
    """Return which of two or more rows break away from the rest.

    The row farthest from the others on average leaves first. Then rows follow, the keenest first,
    while any is on average nearer to the splinter group than to the rest.
    """
    pairs, gone = PairDistances(X), np.zeros(len(X), dtype=bool)
    to_rest = np.concatenate([block.sum(axis=1) for block in pairs.blocks()])  # sums of distances
    to_splinter = np.zeros(len(X))
    for size in range(len(X) - 1):
        keenness = to_rest / (len(X) - size - 1) - to_splinter / max(size, 1)
        row = int(keenness.argmax())
        if keenness[row] <= 0:
            break
        distances = np.sqrt(pairs.squared_from(row))  # its infinity keeps it from leaving twice
        to_rest -= distances
        to_splinter += distances
        gone[row] = True
    return gone


@dataclass(eq=False, repr=False)
class Divisive(Clusterer):
    """Clusters made by splitting. Split i makes cluster i out of its splinter group.

    Parameters
    ----------
    n_clusters : int
        Stop when there are this many.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.

    Attributes
    ----------
    labels_ : (n,) array
    diameters_ : (n_clusters,) array
        The largest distance within each cluster.

    Examples
    --------
    >>> from neuralkit import Divisive
    >>> Divisive(2).fit_predict([[0], [1], [8], [10]]).tolist()
    [0, 0, 1, 1]
    """

    n_clusters: int = 2
    scaling: str = "none"

    diameters_: Vector = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one "split" step for each split.

        Metrics: clusters, and as height the diameter that was split. State: labels and parent.
        """
        check_size(X, MAX_ROWS, "Divisive clustering")
        count = check_n_clusters(self.n_clusters, X)
        self.labels_ = labels = np.zeros(len(X), dtype=np.intp)
        self.diameters_ = np.array([diameter(X)])
        yield Start("clusters", count - 1)

        for new in range(1, count):
            widest = int(self.diameters_.argmax())
            members, height = np.flatnonzero(labels == widest), self.diameters_[widest]
            labels[members[splinter_group(X[members])]] = new
            self.diameters_ = np.append(self.diameters_, diameter(X[labels == new]))
            self.diameters_[widest] = diameter(X[labels == widest])
            metrics = {"clusters": new + 1, "height": height}
            yield "split", metrics, {"labels": labels, "parent": widest}
