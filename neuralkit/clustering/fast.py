"""The rounds of k-means and the merges of a linkage, for large tables. This is only for speed."""

from collections.abc import Callable, Iterator

import numpy as np

from neuralkit.matrix import Indices, Matrix, NearestSearch, Vector, chunks, group_sums
from neuralkit.matrix.distances import first_lowest
from neuralkit.matrix.fast import PairDistances
from neuralkit.matrix.statistics import typical_row

CANCELLED = 1e-3  # a running total that falls to this share has lost digits, and is counted anew
MOST = 0.6  # of the rows; it is quicker to measure them all than to gather more than these
CHUNK = 1 << 15  # cells tallied at once
FEW_SCORES = 200_000  # with fewer rows x centres, leads cost more than they save


def lloyd_near_borders(
    search: NearestSearch,
    fill_empty: Callable[[Matrix, Indices, Matrix, Vector | None], Indices],
    centres: Matrix,
    weights: Vector | None,
) -> Iterator[tuple[Matrix, Indices, float, int]]:
    """Yield what `kmeans.lloyd` does. The labels are one array, changed in place."""
    now, changes = BoundedPartition(search, centres, weights), len(search.rows)
    while True:
        yield now.centres, now.labels, now.error, changes
        if np.count_nonzero(now.sizes) < len(centres):
            now.relabel(fill_empty(search.rows, now.labels, now.centres, weights))
            changes = now.improve()
        elif changes:  # otherwise the centres are their rows' means already
            changes = now.improve()


class BoundedPartition:
    """The rounds of k-means, with work spent only on rows that change cluster.

    pulls  (k, d) Σ (x - centre) over each cluster. Its mean is centre + pull / size, and moving
           there lowers the error by size · |move|². Only rows that change cluster alter these.
    leads  (n,) at least how much nearer each row is to its own centre than to any other. A round
           cannot take more from a lead than the two longest moves (after Hamerly, 2010).
    """

    pulls: Matrix
    sizes: Vector
    error: float
    counted_error: float  # as it stood at the last count from nothing

    def __init__(self, search: NearestSearch, centres: Matrix, weights: Vector | None) -> None:
        self.search, self.X, self.centres, self.weights = search, search.rows, centres, weights
        self.cells = np.arange(centres.size).reshape(centres.shape)
        self.relabel(search.winners(centres))

    def relabel(self, labels: Indices) -> None:
        self.labels, self.leads = labels, np.zeros(len(labels))
        self._recount()

    def improve(self) -> int:
        """Move the centres, assign the rows again, and return how many then changed cluster."""
        before, search, labels = self.centres, self.search, self.labels
        self._move_centres()
        if len(self.X) * len(self.centres) > FEW_SCORES:
            search = search.subset(self._without_a_lead(self.centres - before))
            labels = labels[search.numbers]
        nearest = search.winners(self.centres)
        (changed,) = (nearest != labels).nonzero()
        self._transfer(search.numbers[changed], nearest[changed])
        return len(changed)

    def _without_a_lead(self, moves: Matrix) -> Indices:
        """Measure anew the leads that these moves use up, and return the rows left with none."""
        self.leads -= np.sort(np.sqrt(np.vecdot(moves, moves)))[-2:].sum()
        (spent,) = (self.leads <= 0).nonzero()
        search = self.search if len(spent) > MOST * len(self.X) else self.search.subset(spent)
        leads = search.leads(self.centres, self.labels.take(search.numbers))
        self.leads[search.numbers] = leads.astype(float)
        return search.numbers.compress(leads == 0)

    def _move_centres(self) -> None:
        before, pulls, sizes = self.centres, self.pulls, self.sizes[:, None]
        self.centres = before + pulls / np.maximum(sizes, 1e-300)  # no rows, no pull
        moves = self.centres - before
        self.pulls = pulls - sizes * moves  # 0, but for what rounding kept of the move
        self.error -= float(np.vdot(moves, pulls + self.pulls))
        if self.error < CANCELLED**2 * self.counted_error:  # a move from very far away
            sums = group_sums(self.X, self.labels, len(sizes), self.weights)
            np.divide(sums, sizes, out=self.centres, where=sizes > 0)
            self._recount()

    def _transfer(self, rows: Indices, joined: Indices) -> None:
        left, sizes = self.labels[rows], self.sizes
        self.labels[rows] = joined
        for part in chunks(len(rows), self.X.shape[1], CHUNK):
            x = self.X.take(rows[part], axis=0)
            weights = None if self.weights is None else self.weights[rows[part]]
            self._tally(x, joined[part], weights, +1)
            self._tally(x, left[part], weights, -1)
        shrunk = self.weights is not None and (self.sizes < CANCELLED * sizes).any()
        if shrunk or self.error < CANCELLED * self.counted_error:
            self._recount()

    def _recount(self) -> None:
        self.pulls, self.sizes = np.zeros(self.centres.shape), np.zeros(len(self.centres))
        self.error = 0.0
        for part in chunks(len(self.X), self.X.shape[1], CHUNK):
            weights = None if self.weights is None else self.weights[part]
            self._tally(self.X[part], self.labels[part], weights, +1)
        self.counted_error = self.error

    def _tally(self, x: Matrix, clusters: Indices, weights: Vector | None, sign: int) -> None:
        """Add rows to their clusters' totals, or with a sign of -1 take them away."""
        add = np.add if sign > 0 else np.subtract
        offsets = self.centres.take(clusters, axis=0)
        np.subtract(x, offsets, out=offsets)
        weighted = offsets if weights is None else offsets * weights[:, None]
        self.sizes = add(self.sizes, np.bincount(clusters, weights, len(self.sizes)))
        add.at(self.pulls.ravel(), self.cells.take(clusters, axis=0).ravel(), weighted.ravel())
        self.error += sign * float(np.vdot(weighted, offsets))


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
