"""Segments: a few groups of a useful size, whether or not a table has clusters.

Where gaps part the rows, the segments are the clusters. Most tables have no gaps, and then k-means
cuts the map's units into segments, none of them a sliver. It starts from Ward's groups, as is usual
in ecology, so that one segment more mostly means one segment split.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neuralkit.clustering import KMeans, cut_tree, linkage
from neuralkit.mapping.clusters import MOST_TRIED, Clustering, Division
from neuralkit.matrix import Indices, Matrix, group_sums, rank_nearest
from neuralkit.matrix.checks import distinct_rows

SLIVER, NEARLY_ALL = 0.05, 0.9  # shares of the rows
MOST_CHOSEN = 8  # segments, unless more are asked for
FEWEST_ROWS = 5  # in each of those
SHUFFLES = 12


def even_kmeans(points: Matrix, sizes: Indices, tree: Matrix, count: int, least: float) -> Matrix:
    """Return centres by k-means from a cut of the tree, each with the `least` share if it can.

    A few far points draw a centre to themselves. So a sliver's points lose their vote, and the
    centres are placed again.
    """
    voters, tries, cut = np.ones(len(points), bool), list[tuple[float, Matrix]](), count
    while len(distinct_rows(points[voters], count)) == count and len(tries) < 3 * MOST_TRIED:
        while len(np.unique(branches := cut_tree(tree, cut)[voters])) < count:
            cut += 1
        start = [points[voters][branches == each].mean(axis=0) for each in np.unique(branches)]
        model = KMeans(count, init=start).fit(points[voters], sample_weight=sizes[voters])
        groups = model.predict(points)
        shares = np.bincount(groups, sizes, count) / sizes.sum()
        tries.append((shares.min(), model.cluster_centers_))
        if shares.min() >= least:
            break
        voters &= groups != shares.argmin()
    return max(tries, key=lambda each: each[0])[1]


@dataclass(frozen=True, eq=False)
class Cuts(Clustering):
    """Cuts through a continuum. They join no two of the `clusters`, if any are given."""

    method: str = "cuts"
    clusters: Division | None = None

    @cached_property
    def found(self) -> Division:
        least = max(SLIVER, min(FEWEST_ROWS / len(self.rows), 1 / 3))
        usable = [each for each in self.tried[: MOST_CHOSEN - 1] if each.shares.min() >= least]
        return max(usable, key=lambda each: each.silhouette or -1, default=self.divide(1))

    @cached_property
    def most(self) -> int:
        return len(np.unique(self._points[self.hits > 0], axis=0))

    @cached_property
    def _points(self) -> Matrix:
        """The mean of each unit's rows. Its weights, which its neighbours pull on, count little."""
        sums = group_sums(np.nan_to_num(self.rows), self.winners, len(self.weights))
        present = group_sums(np.isfinite(self.rows), self.winners, len(self.weights))
        means: Matrix = np.divide(sums, present, out=self.weights.copy(), where=present > 0)
        if not self.clusters:
            return means
        # Further columns set the clusters so far apart that no centre can serve two.
        apart = 10 * np.linalg.norm(np.ptp(means, axis=0)) * np.eye(self.clusters.count)
        return np.hstack([means, apart[self.clusters.units]])

    @cached_property
    def _tree(self) -> Matrix:
        return linkage(self._points[self.hits > 0], "ward")

    def _groups(self, count: int) -> Indices:
        used, smallest = self.hits > 0, self.clusters.shares.min() if self.clusters else 1
        least = min(SLIVER, 0.5 / count, smallest)
        centres = even_kmeans(self._points[used], self.hits[used], self._tree, count, least)
        return rank_nearest(self._points, centres, 1)[:, 0]


@dataclass(frozen=True, eq=False)
class Segmenter:
    """Divides a map into any number of segments: by its clustering where that will do."""

    clustering: Clustering
    cuts: Cuts

    @cached_property
    def chosen(self) -> Division:
        """The segments, if no number is asked for."""
        if self.has_clusters or self.cuts.found.count == 1:
            return self.clustering.found
        return self.cuts.found

    def divide(self, count: int) -> Division:
        found = self.clustering.found
        if count == found.count:
            return found
        if self.clustering.method != "gaps":
            return self.clustering.divide(count)
        if count < found.count and (joined := self.clustering.divide(count)).shares.min() >= SLIVER:
            return joined
        are_kept = count > found.count and self.has_clusters
        return (self._inside if are_kept else self.cuts).divide(count)

    def offered(self, shown: Division) -> list[Division]:
        """Return the divisions into 2 to 10 segments, with the one that is shown among them."""
        counts = {*range(2, min(MOST_TRIED, self.cuts.most, self.clustering.most) + 1), shown.count}
        return [shown if count == shown.count else self.divide(count) for count in sorted(counts)]

    @property
    def has_clusters(self) -> bool:
        return self.clustering.method != "gaps" or self.clustering.found.shares[0] <= NEARLY_ALL

    @cached_property
    def _inside(self) -> Cuts:
        return replace(self.cuts, clusters=self.clustering.found)


def is_arbitrary(rows: Matrix, columns: Sequence[Indices]) -> bool:
    """Return whether the rows lie no closer together than they do once each column is shuffled.

    Shuffling keeps every column's values, and destroys whatever ties the columns together.
    """
    rng = np.random.default_rng(0)

    def spacing(table: Matrix) -> float:
        nearest = rank_nearest(table, table, min(4, len(table)))  # the first is the row itself
        return float(np.linalg.norm(table[nearest] - table[:, None], axis=2).mean())

    shuffled = [
        spacing(np.hstack([rng.permutation(rows[:, features]) for features in columns]))
        for _ in range(SHUFFLES)
    ]
    return bool(spacing(rows) >= np.mean(shuffled) - 4 * np.std(shuffled) - 1e-9)
