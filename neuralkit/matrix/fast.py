"""Distances by matrix products. This is only for speed: tests hold it to distances.py.

`NearestSearch` estimates them in single precision, and settles them exactly if they are close.
Rows that spread over less than about 1e-17, or more than 1e17, do not fit it and are slower.
`PairDistances` gives those between all pairs of rows, a block at a time.
"""

from collections.abc import Iterator
from copy import copy
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from neuralkit.matrix.checks import Indices, Mask, Matrix, Vector, check_count
from neuralkit.matrix.distances import (
    check_same_width,
    chunks,
    distances_to,
    pairwise_distances,
    rank_plainly,
    squared_euclidean,
)
from neuralkit.matrix.statistics import typical_row

Singles: TypeAlias = NDArray[np.float32]

LARGEST_SQUARE, SMALLEST_SQUARE = 1e36, 1e-36  # within single precision's range
FEW_PROTOTYPES = 200  # NumPy reduces short lines slowly, so few prototypes go down the columns
NUMBERS = np.arange(FEW_PROTOTYPES, dtype=np.uint8)[:, None]
SCORES_AT_ONCE = 1 << 18
SMALL_JOB = 1 << 13  # up to this many differences, the plain formula is also the quickest
TOO_CLOSE = 1e-5  # of |x|²: below this, five of a float's sixteen digits have cancelled


def rank_quickly(rows: Matrix, prototypes: Matrix, count: int) -> Indices:
    """Return what `rank_plainly` would for Euclidean distances."""
    if len(rows) * prototypes.size <= SMALL_JOB:
        return rank_plainly(rows, prototypes, count, "euclidean")
    if pays_to_halve(rows, len(prototypes), count) and not np.isnan(rows.sum() + prototypes.sum()):
        return rank_by_halves(rows, prototypes, count)
    ranked = np.empty((len(rows), count), dtype=np.intp)
    for part in chunks(len(rows), rows.shape[1], 10**6):
        ranked[part] = NearestSearch(rows[part]).rank(prototypes, count)
    return ranked


def pays_to_halve(rows: Matrix, n_prototypes: int, count: int) -> bool:
    """Tell whether `rank_by_halves` would be quicker than a look at every pair."""
    enough = max(150 * 3 ** rows.shape[1], 64 * count)  # each column leaves more rows near a cut
    return n_prototypes >= enough and len(rows) * (count + 1) >= 1000


def rank_by_halves(rows: Matrix, prototypes: Matrix, count: int) -> Indices:
    """Cut the prototypes in two, as a k-d tree does (Bentley, 1975), and rank each row in its half.

    Only a row that is nearer to the cut than to the last of those needs a look at the other half.
    """
    if len(np.unique(rows[:, 0])) < len(rows) / 10:  # rounded rows repeat, and ties are slow
        distinct, copies = np.unique(rows, axis=0, return_inverse=True)
        if len(distinct) < len(rows):
            return rank_quickly(distinct, prototypes, count)[copies.ravel()]
    column = np.ptp(prototypes[:: 1 + len(prototypes) // 64], axis=0).argmax()
    along, places = prototypes[:, column].astype(float), rows[:, column].astype(float)
    order = along.argpartition(middle := len(along) // 2)
    cut, ranked = float(along[order[middle]]), np.empty((len(rows), count), dtype=np.intp)

    def rank_among(these: Mask, numbers: Indices) -> None:
        found = rank_quickly(rows.compress(these, axis=0), prototypes.take(numbers, axis=0), count)
        ranked[these] = numbers[found]

    rank_among(places < cut, np.sort(order[:middle]))  # in order, so that a tie goes to the first
    rank_among(places >= cut, np.sort(order[middle:]))
    reach = distances_to(rows, prototypes, ranked[:, -1], "sqeuclidean")
    if (unsure := (places - cut) ** 2 <= reach).any():
        gaps = along - along.clip(places[unsure].min(), places[unsure].max())
        near = np.flatnonzero(gaps**2 <= reach[unsure].max())
        ranked[unsure] = near[NearestSearch(rows[unsure]).rank(prototypes[near], count)]
    return ranked


class NearestSearch:
    """Rows prepared once, to be matched against prototypes that keep moving.

    They are centred, so that a large offset cannot drown their differences in single precision.
    Estimates that are too close to call within their rounding are settled by direct differences.

    |x - w|² = |x|² + score, where score = -2 x·w + |w|² is the product of (x, 1) and (-2 w, |w|²).
    For K terms, rounding moves a score by at most ρ (|x|² + 2 |w|²), with ρ = (K + 4) 2⁻²⁴.
    Each |w|² is entered 2ρ short, so that no prototype, however far, scores more than ρ |x|² too
    high. For the lowest score s, |w|² ≤ 2 |x|² + 2 |x - w|² = 4 |x|² + 2 s bounds the rest. So a
    prototype that scores above (1 + 9ρ) s + 20ρ |x|² is certainly farther than the one at s.

    numbers  (n,) which of `rows` are searched
    table    (K, n) their side of the product
    squares  (n,) |x|²
    """

    def __init__(self, rows: Matrix) -> None:
        n_rows, width = rows.shape
        self.rows, self.numbers = rows, np.arange(n_rows)
        self.centre, self.has_gaps = typical_row(rows), bool(np.isnan(rows.max()))
        # With gaps, each cell that is present picks up its own w² instead of the whole |w|².
        self.table = np.empty((2 * width if self.has_gaps else width + 1, n_rows), np.float32)
        self.squares = np.empty(n_rows, np.float32)
        with np.errstate(over="ignore"):  # `in_range` tells
            for part in chunks(n_rows, width):
                x = self.table[:width, part]
                np.subtract(rows[part].T, self.centre[:, None], out=x)
                self.table[width:, part] = x == x if self.has_gaps else 1
                if self.has_gaps:
                    np.copyto(x, 0, where=x != x)
                np.einsum("ij,ij->j", x, x, out=self.squares[part])
        self.rounding = (len(self.table) + 4) * 2.0**-24
        self.in_range = self.rounding < 0.01 and self.squares.max() < LARGEST_SQUARE
        self.blur = 20 * self.rounding * self.squares + SMALLEST_SQUARE

    def subset(self, rows: Indices) -> Self:
        """Return the search of some of the rows."""
        some = copy(self)
        some.numbers, some.table = self.numbers.take(rows), self.table.take(rows, axis=1)
        some.squares, some.blur = self.squares.take(rows), self.blur.take(rows)
        return some

    def winners(self, prototypes: Matrix) -> Indices:
        """Return each row's nearest prototype, (n,)."""
        return self.rank(prototypes, 1).ravel()

    def rank(self, prototypes: Matrix, count: int) -> Indices:
        """Return each row's `count` nearest prototypes, nearest first, as (n, count)."""
        check_count("count", count, high=len(prototypes))
        if (side := self._other_side(prototypes)) is None:
            return rank_plainly(self.rows[self.numbers], prototypes, count, "euclidean")
        order = np.empty((count, len(self.numbers)), np.intp)
        last, is_close = np.empty_like(self.squares), np.zeros(len(self.numbers), bool)
        find = self._down_columns if len(side) <= FEW_PROTOTYPES else self._along_lines
        find(side, order, last, is_close)
        (close,) = is_close.nonzero()
        for part in chunks(len(close), prototypes.size, 1 << 21):
            rows = close[part]
            rough, limits = self.table[:, rows].T @ side.T, self._limits(last[rows], rows)
            row, rival = np.divmod(np.flatnonzero(rough <= limits[:, None]), len(prototypes))
            x = self.rows[self.numbers[rows[row]]]
            exact = distances_to(x, prototypes, rival, "sqeuclidean")
            places = row.searchsorted(np.arange(len(rows))) + np.arange(count)[:, None]
            order[:, rows] = rival[np.lexsort((exact, row))[places]]
        return order.T

    def leads(self, prototypes: Matrix, chosen: Indices) -> Singles:
        """Return at least how much nearer each row is to its chosen prototype than to any other.

        0 means that it may not be the nearest.
        """
        if (side := self._other_side(prototypes)) is None:
            return np.zeros(len(chosen), np.float32)
        own, others = np.empty((2, len(chosen)), np.float32)
        for part, scores in self._scores(side):
            n, flat = scores.shape[1], scores.ravel()  # a flat index is the quickest
            cells = chosen[part] * n + np.arange(n)
            own[part], flat[cells] = flat.take(cells), np.inf
            scores.min(axis=0, out=others[part])
        at_most = self._limits(own, slice(None)) + self.squares
        others += (1 - 2 * self.rounding) * self.squares
        return np.asarray(np.sqrt(np.maximum(others, at_most)) - np.sqrt(at_most))

    def rough_squares(self, prototypes: Matrix) -> Matrix:
        """Return the (m, n) squared distances from a few prototypes: about right, and 0 exactly."""
        if (side := self._other_side(prototypes)) is None:
            return pairwise_distances(self.rows[self.numbers], prototypes, "sqeuclidean").T
        rough = side @ self.table + self.squares
        prototype, row = np.divmod(np.flatnonzero(rough < 100 * self.blur), len(self.numbers))
        squares: Matrix = rough.astype(np.float64)
        for part in chunks(len(row), prototypes.shape[1]):
            x, w = self.rows[self.numbers[row[part]]], prototypes[prototype[part]]
            squares[prototype[part], row[part]] = squared_euclidean(x, w)
        return squares

    def _other_side(self, prototypes: Matrix) -> Singles | None:
        """Return the prototypes' (m, K) side of the product, or None if it cannot be trusted."""
        check_same_width(self.centre, prototypes)
        w = prototypes - self.centre
        if not (self.in_range and np.vdot(w, w) < LARGEST_SQUARE):  # NaN fails too
            return None
        squares = w * w if self.has_gaps else np.vecdot(w, w)[:, None]
        return np.concatenate([-2 * w, (1 - 2 * self.rounding) * squares], 1, dtype=np.float32)

    def _limits(self, scores: Singles, rows: slice | Indices) -> Singles:
        """Return the highest score of a prototype that may be nearer than the one scored."""
        limits: Singles = scores * (1 + 9 * self.rounding)
        limits += self.blur[rows]
        return limits

    def _along_lines(self, side: Singles, order: Indices, last: Singles, close: Mask) -> None:
        """Fill in each row's lowest scorers, the score of the last, and whether it is a close call.

        The scores are (n, m), and each lowest one is struck out in turn.
        """
        # Enough rows for a fast product, even if their scores overflow the cache.
        size = max((1 << 17) // len(side), min(256, 1 + (1 << 20) // len(side)))
        across, room = side.T.copy(), np.empty((min(size, len(last)), len(side)), np.float32)
        for part in chunks(len(last), 1, size):
            scores = np.matmul(self.table[:, part].T, across, out=room[: part.stop - part.start])
            flat, starts = scores.ravel(), np.arange(0, scores.size, len(side))
            lowest = scores.argmin(axis=1)
            for place in order:
                place[part], last[part] = lowest, flat[starts + lowest]
                flat[starts + lowest] = np.inf
                lowest = scores.argmin(axis=1)
                close[part] |= flat[starts + lowest] <= self._limits(last[part], part)

    def _down_columns(self, side: Singles, order: Indices, last: Singles, close: Mask) -> None:
        """Do the same from (m, n) scores. Bytes stand in for argmin, which is slow down columns."""
        for part, scores in self._scores(side):
            for place in range(len(order)):
                if place:
                    scores[order[place - 1, part], np.arange(scores.shape[1])] = np.inf
                limits = self._limits(scores.min(axis=0, out=last[part]), part)
                rivals = (scores <= limits).view(np.uint8)
                close[part] |= rivals.sum(axis=0, dtype=np.uint8) > 1
                rivals *= NUMBERS[: len(side)]
                order[place, part] = rivals.max(axis=0)

    def _scores(self, side: Singles) -> Iterator[tuple[slice, Singles]]:
        """Yield as many rows as suit the cache, and their (m, n) scores."""
        # An odd number of cache lines, since lines that lie a power of two apart evict each other.
        size = 16 * (SCORES_AT_ONCE // 16 // len(side) | 1)
        for part in chunks(len(self.squares), 1, size):
            yield part, side @ self.table[:, part]


class PairDistances:
    """Rows prepared so that one matrix product gives |x - y|² = |x|² - 2 x·y + |y|².

    That sum cancels when x and y are close, so those pairs are redone by direct differences.
    Every distance is right to about ten digits, and equal rows are at exactly 0.
    """

    def __init__(self, rows: Matrix) -> None:
        # Centring on values that occur in the data keeps whole numbers, and so their ties, exact.
        self.rows, self.centre = rows.copy(), typical_row(rows)
        x = rows - self.centre
        squares, ones = np.einsum("ij,ij->i", x, x), np.ones(len(x))
        self.left = np.column_stack([x, squares, ones])
        self.right = np.vstack([-2 * x.T, ones, squares])
        self.too_close = TOO_CLOSE * squares

    def squared(self, these: slice, those: slice = slice(None)) -> Matrix:
        """Return the squared distances from each of these rows to each of those."""
        block: Matrix = self.left[these] @ self.right[:, those]
        cells = np.flatnonzero(block < self.too_close[these, None])
        for part in chunks(len(cells), self.rows.shape[1]):
            i, j = np.divmod(cells[part], block.shape[1])
            block[i, j] = squared_euclidean(self.rows[these][i], self.rows[those][j])
        return block

    def between(self, these: slice = slice(None)) -> Matrix:
        """Return the distances from each of these rows to every row."""
        block = self.squared(these)
        np.sqrt(block, out=block)
        return block

    def squared_from(self, row: int) -> Vector:
        """Return the squared distances from one row to every row; infinity to itself."""
        squares: Vector = self.left[row] @ self.right
        squares[row] = np.inf
        if squares[squares.argmin()] < self.too_close[row]:
            close = np.flatnonzero(squares < self.too_close[row])
            squares[close] = squared_euclidean(self.rows[close], self.rows[row])
        return squares

    def move(self, row: int, values: Vector) -> None:
        """Give one row new values."""
        self.rows[row], x = values, values - self.centre
        self.left[row, :-2], self.right[:-2, row] = x, -2 * x
        self.left[row, -2] = self.right[-1, row] = square = x @ x
        self.too_close[row] = TOO_CLOSE * square

    def blocks(self) -> Iterator[Matrix]:
        """Yield the (n, n) table of distances, a few lines at a time."""
        return (self.between(part) for part in chunks(len(self.rows), 1, 32))


def cross_squares(A: Matrix, B: Matrix) -> Matrix:
    """Return the squared `pairwise_distances` of rows without gaps, faster but to ten digits."""
    result = np.empty((len(A), len(B)))
    for part in chunks(len(A), 1, max(1024, len(B))):
        both = PairDistances(np.vstack([B, A[part]], dtype=float))
        result[part] = both.squared(slice(len(B), None), slice(len(B)))
    return result
