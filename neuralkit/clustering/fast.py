"""The rounds of kmeans.py for large tables. This file is only for speed."""

from collections.abc import Iterator

import numpy as np

from neuralkit.clustering.kmeans import Round, fill_empty, move_centres
from neuralkit.matrix import Indices, Matrix, NearestSearch, Vector, chunks
from neuralkit.matrix.fast import Numbers

CANCELLED = 1e-3  # a running total that falls to this share has lost digits, and is counted anew
LIFETIMES = np.array([2, 3, 5, 8, 15, 30, 60])  # how many rounds a survey might be made to last
CHUNK = 1 << 15  # cells tallied at once
FEW_SCORES = 400_000  # with fewer rows x centres, surveys cost more than they save


def lloyd(search: NearestSearch, centres: Matrix, weights: Vector | None) -> Iterator[Round]:
    """Yield what `kmeans.lloyd` does. The labels are one array, changed in place."""
    now, changes = BoundedPartition(search, centres, weights), len(search.rows)
    while True:
        yield Round(now.centres, now.labels, now.error, changes)
        if changes or not now.sizes.all():  # otherwise the centres are their rows' means already
            changes = now.improve()


class BoundedPartition:
    """The rounds of k-means, with work spent only on rows that change cluster.

    pulls  (k, d) Σ (x - centre) over each cluster. Its mean is centre + pull / size, and moving
           there lowers the error by size · |move|². Only rows that change cluster alter these.
    """

    pulls: Matrix
    sizes: Vector
    error: float
    counted_error: float  # as it stood at the last count from nothing

    def __init__(self, search: NearestSearch, centres: Matrix, weights: Vector | None) -> None:
        self.X, self.weights = search.rows, weights
        self.centres, self.labels = centres, search.winners(centres)
        self.watch = Watch(search, self.labels)
        self.cells = np.arange(centres.size).reshape(centres.shape)
        self._recount()

    def improve(self) -> int:
        """Move the centres, assign the rows again, and return how many then changed cluster."""
        if np.count_nonzero(self.sizes) < len(self.sizes):
            self.labels = fill_empty(self.X, self.labels, self.centres, self.weights)
            self.watch = Watch(self.watch.whole, self.labels)
            self._recount()
        moves = self._move_centres()
        changed, joined = self.watch.changes(self.centres, self.labels, moves)
        self._transfer(changed, joined)
        return len(changed)

    def _move_centres(self) -> Matrix:
        """Move each centre to its mean, and return the moves."""
        before, pulls, sizes = self.centres, self.pulls, self.sizes[:, None]
        self.centres = before + pulls / np.maximum(sizes, 1e-300)  # no rows, no pull
        moves: Matrix = self.centres - before
        self.pulls = pulls - sizes * moves  # 0, but for what rounding kept of the move
        self.error -= float(np.vdot(moves, pulls + self.pulls))
        if self.error < CANCELLED**2 * self.counted_error:  # a move from very far away
            self.centres = move_centres(self.X, self.labels, self.centres, self.weights)
            self._recount()
        return moves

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


def largest_loss(moves: Matrix) -> float:
    """Return the most that these moves of the centres can take from any row's lead."""
    return 2 * float(np.sqrt(np.vecdot(moves, moves).max()))


class Watch:
    """The rows whose leads would be within `reach` if the centres stood at `outlook`.

    A row's lead is how much nearer it is to its own centre than to any other. It cannot lose more
    than twice the farthest that a centre drifts (after Hamerly, 2010). So one survey of the leads
    picks the rows near a border, and no other can change while the centres stay near the outlook.
    Centres tend to keep their course, so a survey lasts twice as long if it is made ahead of them.
    """

    outlook: Matrix
    reach: float

    def __init__(self, search: NearestSearch, labels: Indices) -> None:
        self.whole = self.part = search
        self.watched: Indices | None = None  # the rows in `part`; None for all
        self.labels: Numbers = labels  # those rows' labels

    def changes(self, centres: Matrix, labels: Indices, moves: Matrix) -> tuple[Indices, Indices]:
        """Return the rows whose nearest centre these moves have changed, and their new ones."""
        if self.watched is not None and largest_loss(centres - self.outlook) > self.reach:
            self.part, self.watched, self.labels = self.whole, None, labels
        if self.watched is None and len(labels) * len(centres) > FEW_SCORES:
            self._survey(centres, labels, moves)
        before, self.labels = self.labels, self.part.compact_winners(centres)
        places = (self.labels != before).nonzero()[0]
        rows = places if self.watched is None else self.watched[places]
        return rows, self.labels[places].astype(np.intp)

    def _survey(self, centres: Matrix, labels: Indices, moves: Matrix) -> None:
        """Watch many rows for long, few briefly, or all: whichever a sample says is least work."""
        reaches = largest_loss(moves) * LIFETIMES / 2
        sample = np.arange(0, len(labels), 1 + len(labels) // 256)
        leads = self.whole.subset(sample).leads(centres, labels[sample])
        shares = np.sort(leads).searchsorted(reaches, "right") / len(sample)
        costs = shares + (1 + shares) / LIFETIMES  # per round, in searches of all rows
        if costs[best := costs.argmin()] < 0.9:  # a smaller saving is seldom real
            self.outlook = centres + moves * (LIFETIMES[best] / 2)
            self.reach = max(reaches[best], largest_loss(centres - self.outlook))
            self.watched = np.flatnonzero(self.whole.leads(self.outlook, labels) <= self.reach)
            self.part = self.whole.subset(self.watched)
            self.labels = labels[self.watched]
