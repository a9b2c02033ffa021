"""The merges of agglomerative.py for large tables. This file is only for speed."""

from __future__ import annotations

import numpy as np

from neuralkit.matrix import Indices, Matrix, Vector
from neuralkit.matrix.distances import first_lowest
from neuralkit.matrix.pairs import PairDistances
from neuralkit.matrix.statistics import typical_row


def merge_by_chains(rows: Matrix, method: str) -> tuple[Indices, Vector]:
    """Return the pairs and distances of `merge_by_table`, in another order.

    Walk from a cluster to its nearest, then to that one's nearest, until two are each other's
    nearest. No merge elsewhere can bring anything nearer to them, or give it an earlier place in a
    tie, so they may merge now (Murtagh, 1983). A cluster is infinitely far once merged away.
    """
    clusters = Centroids(rows) if method == "ward" else DistanceTable(rows, method)
    chain, pairs, gaps = [0], list[tuple[int, int]](), []
    while len(pairs) < len(rows) - 1:
        distances = clusters.distances_from(chain[-1])
        if (nearest := first_lowest(distances)) not in chain:
            chain.append(nearest)
        else:  # it is the link before, unless rounding has led back to a still earlier one
            gaps.append(distances[chain[-2]])
            first, second = sorted((chain.pop(), chain.pop()))
            pairs.append((first, second))
            clusters.merge(second, first)
            chain = chain or [first]
    heights = np.sqrt(2 * np.array(gaps)) if method == "ward" else np.array(gaps)
    return np.array(pairs, dtype=np.intp).reshape(-1, 2), heights


class Centroids:
    """Ward's clusters. Their distance is the rise in total error if they merge.

    That is |c_a - c_b|² / (1/n_a + 1/n_b), so centres and sizes are all that need be kept.
    """

    def __init__(self, rows: Matrix) -> None:
        self.centres = PairDistances(rows - typical_row(rows))
        self.sizes, self.inverses = np.ones((2, len(rows)))
        self.gone = np.zeros(len(rows))

    def distances_from(self, cluster: int) -> Vector:
        """Return the distance to every cluster."""
        rises = self.centres.squared_from(cluster)
        rises /= self.inverses + self.inverses[cluster]
        rises += self.gone
        return rises

    def merge(self, a: int, b: int) -> None:
        """Make b the union of a and b."""
        sizes, centres = self.sizes, self.centres.rows
        sizes[b] += sizes[a]
        self.centres.move(b, centres[b] + (centres[a] - centres[b]) * (sizes[a] / sizes[b]))
        self.inverses[b], self.gone[a] = 1 / sizes[b], np.inf


class DistanceTable:
    """The clusters of complete or average linkage.

    Only the clusters that a chain has reached hold a line of the (n, n) table, and a merge gives
    one line back. That is usually about a quarter of the table.
    """

    def __init__(self, rows: Matrix, method: str) -> None:
        self.pairs, self.method = PairDistances(rows), method
        self.sizes, self.gone = np.ones(len(rows)), np.zeros(len(rows))
        self.lines: Matrix = np.empty((32, len(rows)))
        self.owners, self.line_of = np.empty(len(rows), dtype=np.intp), dict[int, int]()

    def distances_from(self, cluster: int) -> Vector:
        """Return the distance to every cluster, as a view that lasts until the next call."""
        if cluster not in self.line_of:
            used = len(self.line_of)
            if used == len(self.lines):  # in place, since a copy would double the memory
                self.lines.resize((used + used // 8, len(self.sizes)), refcheck=False)
            self.lines[used] = np.sqrt(self.pairs.squared_from(cluster)) + self.gone
            self.lines[used][self.owners[:used]] = self.lines[:used, cluster]
            self.owners[used], self.line_of[cluster] = cluster, used
        line: Vector = self.lines[self.line_of[cluster]]
        return line

    def merge(self, a: int, b: int) -> None:
        """Make b the union of a and b. Its distances follow from theirs (Lance and Williams)."""
        lines, sizes, used = self.lines, self.sizes, len(self.line_of)
        to_a, to_b = lines[self.line_of[a]], lines[self.line_of[b]]
        if self.method == "complete":
            np.maximum(to_a, to_b, out=to_b)
        else:
            np.divide(sizes[a] * to_a + sizes[b] * to_b, sizes[a] + sizes[b], out=to_b)
        lines[:used, b] = to_b[self.owners[:used]]
        lines[:used, a] = self.gone[a] = np.inf
        sizes[b] += sizes[a]
        # The last line moves into a's, so that the lines in use stay together.
        freed, moved = self.line_of[a], int(self.owners[used - 1])
        lines[freed], self.owners[freed], self.line_of[moved] = lines[used - 1], moved, freed
        del self.line_of[a]
