"""A fast form of gas.py's first step, for large jobs. A test holds it to that file."""

from functools import cached_property, lru_cache

import numpy as np

from neuralkit.matrix import Indices, Matrix, Vector


class FastMoves:
    """A `Gas.adapt` that takes few NumPy calls.

    A unit is stored as (w, |w|², 1) and a sample as the probe (x, -1/2, -|x|²/2). Their dot product
    is -|x - w|²/2, so one call compares the sample with every unit. Centre the data first.
    """

    weights: Matrix
    links: list[dict[int, int]]
    winner_rate: float
    neighbor_rate: float
    errors: Vector
    decay: float
    _worth = 1.0
    _held: Matrix | None = None

    @cached_property
    def _plans(self) -> dict[tuple[int, ...], tuple[Matrix, Indices, Indices, Indices]]:
        return {}

    @staticmethod
    def probes(samples: Matrix) -> Matrix:
        """Return the samples in the form that `adapt` takes."""
        halves = np.full(len(samples), -0.5)
        return np.column_stack([samples, halves, halves * np.vecdot(samples, samples)])

    def _lay_out(self) -> None:
        """Copy the weights into a new table, and make them a view of it."""
        n_units, width = self.weights.shape
        table = np.ones((n_units + 1, width + 2))
        self._spare_row, self._units, self._cells = table[0], table[1:], table.ravel()
        self._units[:, :-2] = self.weights
        self._units[:, -2] = np.vecdot(self.weights, self.weights)
        self.weights = self._held = self._units[:, :-2]
        self._ones = np.ones(width)

    def adapt(self, sample: Vector) -> tuple[int, int]:
        """Do as `Gas.adapt` does, given the sample's probe."""
        if self.weights is not self._held:  # units have come or gone
            self._lay_out()
        scores = self._units.dot(sample)
        winner = int(scores.argmax())
        # Making each new error count for more is the same as fading all the old ones.
        self.errors[winner] -= self._worth * scores.item(winner)
        self._worth /= self.decay
        if self._worth > 1e50:
            self.errors, self._worth = self.errors / self._worth, 1.0
        scores[winner] = -np.inf
        movers = winner, *self.links[winner]
        blend, read, written, squares = self._plans.get(movers) or self._plan(movers)
        self._spare_row[...] = sample
        cells = self._cells
        cells[written] = moved = blend.dot(cells.take(read))
        cells[squares] = (moved * moved).dot(self._ones)
        return winner, int(scores.argmax())

    def _plan(self, movers: tuple[int, ...]) -> tuple[Matrix, Indices, Indices, Indices]:
        """Return a win's blend, and the table's cells that it reads, writes, and puts |w|² in."""
        if len(self._plans) > 4 * len(self.weights):  # most are for links that have changed since
            self._plans.clear()
        width = len(self._ones)
        starts = (np.array([*movers, -1]) + 1) * (width + 2)
        read = starts[:, None] + np.arange(width)
        blend = _blend(len(movers) - 1, self.winner_rate, self.neighbor_rate)
        self._plans[movers] = blend, read, read[:-1], starts[:-1] + width
        return self._plans[movers]


@lru_cache
def _blend(n_neighbors: int, winner_rate: float, neighbor_rate: float) -> Matrix:
    """Return w ← (1 - rate)·w + rate·x as a matrix, for the rows (winner, neighbours..., x)."""
    rates = np.array([winner_rate] + [neighbor_rate] * n_neighbors)
    return np.column_stack([np.diag(1 - rates), rates])
