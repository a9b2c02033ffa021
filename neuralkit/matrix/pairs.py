"""Distances between all pairs of rows, a block at a time. Tests hold them to the plain formula."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from neuralkit.matrix.checks import Matrix, Vector
from neuralkit.matrix.distances import chunks, squared_euclidean
from neuralkit.matrix.statistics import typical_row

TOO_CLOSE = 1e-5  # of |x|²: below this, five of a float's sixteen digits have cancelled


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

    def between(self, these: slice, those: slice = slice(None)) -> Matrix:
        """Return the distances from each of these rows to each of those."""
        block = self.squared(these, those)
        np.sqrt(block, out=block)
        return block

    def squared_from(self, row: int, count: int | None = None) -> Vector:
        """Return the squared distances from one row to the first `count`; infinity to itself."""
        squares: Vector = self.left[row] @ self.right[:, :count]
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

    def overwrite(self, row: int, source: int) -> None:
        """Put one row in the place of another that is no longer needed."""
        for array in (self.rows, self.left, self.right.T, self.too_close):
            array[row] = array[source]

    def largest(self) -> float:
        """Return the largest distance between two rows."""
        return max(float(block.max()) for _, _, block in self._tiles())

    def totals(self) -> Vector:
        """Return the sum of each row's distances to all the others."""
        totals = np.zeros(len(self.rows))
        for these, those, block in self._tiles():
            totals[these] += block.sum(axis=1)
            if these != those:  # the block stands for its mirror image too
                totals[those] += block.sum(axis=0)
        return totals

    def _tiles(self) -> Iterator[tuple[slice, slice, Matrix]]:
        """Yield (rows, columns, distances) for the diagonal and upper half of the (n, n) table."""
        parts = chunks(len(self.rows), 1, 256)
        for these, those in combinations_with_replacement(parts, 2):
            yield these, those, self.between(these, those)


def cross_squares(A: Matrix, B: Matrix) -> Matrix:
    """Return the squared `pairwise_distances` of rows without gaps, faster but to ten digits."""
    result = np.empty((len(A), len(B)))
    for part in chunks(len(A), 1, max(1024, len(B))):
        both = PairDistances(np.vstack([B, A[part]], dtype=float))
        result[part] = both.squared(slice(len(B), None), slice(len(B)))
    return result
