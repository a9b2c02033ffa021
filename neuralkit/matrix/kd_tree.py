"""Nearest prototypes among thousands in a few columns, by a k-d tree (Bentley, 1975).

This file is only for speed. The prototypes are halved again and again, and a row looks only into
the halves that come within its reach. All rows go down the tree together, a level at a time.
Nodes are counted from 0 on each level, so the halves of node i are 2i and 2i + 1.

Points are held with the column first, (d, ...), since NumPy is slow along lines of two or three.
"""

import numpy as np

from neuralkit.matrix.checks import Array, Indices, Matrix, Vector
from neuralkit.matrix.distances import chunks, squared_euclidean

LEAF = 12  # a leaf holds at least this many prototypes
FARTHEST = 1e300  # above every squared distance
ROWS_AT_ONCE, CELLS_AT_ONCE = 1024, 1 << 19


def pays(rows: Matrix, n_prototypes: int, count: int) -> bool:
    """Tell whether a tree would be quicker than a look at every pair."""
    enough = max(300 * 3 ** rows.shape[1], 64 * count)  # each column makes a box rule out less
    repays_sorting = len(rows) * (count + 1) >= 2500
    return repays_sorting and n_prototypes >= enough


def can_hold(points: Matrix) -> bool:
    """Tell whether the points have no gaps, and are nearer to each other than FARTHEST."""
    return float(np.vdot(points, points)) < FARTHEST / 10


def without_surplus(prototypes: Matrix, count: int) -> Indices:
    """Return the prototypes that can rank: all but those with `count` equal ones before them.

    Rounded measurements can repeat thousands of times, and no cut would part them.
    """
    numbers, firsts = np.arange(len(prototypes)), np.sort(prototypes[:, 0])
    if (firsts[count:] != firsts[:-count]).all():
        return numbers
    order = np.lexsort(prototypes.T)
    in_order = prototypes[order]
    return np.delete(numbers, order[count:][(in_order[count:] == in_order[:-count]).all(axis=1)])


class KDTree:
    """Prototypes without gaps, sorted into leaves of equal size to find the `count` nearest.

    cuts     for each level, the column and the value at which each of its nodes is halved
    boxes    for each level below those, the (d, nodes) lowest and highest values in each node
    members  (leaves, size) prototype numbers
    leaves   (d, leaves, size) the prototypes themselves
    """

    def __init__(self, prototypes: Matrix, count: int) -> None:
        self.prototypes, self.count, total = prototypes, count, len(prototypes)
        depth = max(total // max(LEAF, 2 * count), 1).bit_length() - 1
        # Some prototypes are entered twice, to fill the leaves. The copies go to infinity below.
        copies = prototypes[:: total // 2**depth][: -total % 2**depth]
        points = np.vstack([prototypes, copies]).T.astype(float, order="C")
        members = np.arange(points.shape[1])[None]
        self.cuts: list[tuple[Indices, Vector]] = []
        for _ in range(depth):
            half, nodes = members.shape[1] // 2, np.arange(len(members))
            some = points.take(members[:, :: half // 4].T, axis=1)
            widest = np.ptp(some, axis=1).argmax(axis=0)
            values = points.take(members + widest[:, None] * members.size)
            order = values.argpartition(half, axis=1)
            self.cuts.append((widest, values[nodes, order[:, half]]))
            members = members.take(order + 2 * half * nodes[:, None]).reshape(-1, half)

        by_place = points.take(members.T, axis=1)
        low, high = by_place.min(axis=1), by_place.max(axis=1)
        self.boxes: list[tuple[Matrix, Matrix]] = []
        for _ in range(depth):
            self.boxes.insert(0, (low, high))
            low = np.minimum(low[:, ::2], low[:, 1::2])
            high = np.maximum(high[:, ::2], high[:, 1::2])
        points[:, total:] = np.inf
        self.members, self.leaves = members, points.take(members, axis=1)

    def rank(self, rows: Matrix, at_once: int = ROWS_AT_ONCE) -> Indices:
        """Return each row's `count` nearest prototypes, nearest first, as (n, count)."""
        return np.vstack([self._rank(rows[part]) for part in chunks(len(rows), 1, at_once)])

    def _rank(self, rows: Matrix) -> Indices:
        points = rows.T.astype(float, order="C")
        reach = self._reach(points)
        # Every pair of a row and a node within its reach.
        row, node = np.arange(len(rows)), np.zeros(len(rows), np.intp)
        for low, high in self.boxes:
            row, node = np.concatenate([row, row]), np.concatenate([2 * node, 2 * node + 1])
            x = points.take(row, axis=1)
            in_box = x.clip(low.take(node, axis=1), high.take(node, axis=1))
            near = np.flatnonzero(_squares(in_box, x) <= reach[row])
            row, node = row[near], node[near]
            if len(row) * self.leaves[:, 0].size > CELLS_AT_ONCE and len(rows) > 1:
                return self.rank(rows, 1 + len(rows) // 4)
        squares = _squares(self.leaves.take(node, axis=1), points.take(row[:, None], axis=1))
        near = np.flatnonzero(squares <= reach[row, None])
        numbers = self.members.take(node, axis=0).take(near)
        return self._nearest(rows, row[near // squares.shape[1]], numbers)

    def _reach(self, points: Matrix) -> Vector:
        """Return a squared distance within which each row's own leaf has enough prototypes."""
        each = np.arange(points.shape[1])
        node = np.zeros_like(each)
        for columns, values in self.cuts:
            node = 2 * node + (points[columns[node], each] >= values[node])
        squares = np.sort(_squares(self.leaves.take(node, axis=1), points[:, :, None]))
        reach = squares[:, self.count - 1] * (1 + 1e-9) + 1e-300  # with room for rounding
        return np.minimum(reach, FARTHEST)  # short of the copies, even in a leaf full of them

    def _nearest(self, rows: Matrix, row: Indices, numbers: Indices) -> Indices:
        """Return the nearest of each row's candidates, by the plain formula."""
        squares = squared_euclidean(rows.take(row, axis=0), self.prototypes.take(numbers, axis=0))
        # One whole number sorts them by row, then by distance, then by prototype.
        places, total = np.unique(squares, return_inverse=True)[1], len(self.prototypes)
        keys = np.sort((row.astype(np.int64) * len(places) + places) * total + numbers)
        sizes = np.bincount(row)
        firsts = (sizes.cumsum() - sizes)[:, None] + np.arange(self.count)
        return np.asarray(keys[firsts] % total, np.intp)


def _squares(these: Array, those: Array) -> Array:
    """Return the squared distances between points that have the column first. `these` is spent."""
    these -= those
    squares: Array = np.einsum("i...,i...->...", these, these)
    return squares
