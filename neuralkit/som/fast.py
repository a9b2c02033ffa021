"""A fast form of kohonen.py's online loop, for large jobs. Tests hold it to that file.

The online map is trained exactly, but many samples per NumPy call.
The rule is sequential only through its winners. Suppose that a block's winners are known, and that
a unit steps a[t] of the way to sample x[t]. With

    mass[t] = Π_{s<t} 1 / (1 - a[s])         share[t] = mass[t + 1] - mass[t]

the unit is a weighted mean of its first weights and the samples so far:

    w(t) = (w(0) + Σ_{s<t} share[s] · x[s]) / mass[t]

A squared distance to a mean is the mean squared distance to its points, less their variance:

    far[t]    = |x[t] - w(0)|² + Σ_{s<t} share[s] · |x[t] - x[s]|²
    spread[t] = Σ_{s<t} share[s] · far[s]
    |x[t] - w(t)|² = far[t] / mass[t] - spread[t] / mass[t]²

That needs no w(t), only the samples' distances to w(0) and to each other. So:

1. guess the winners from the weights at the block's start;
2. work out who would win at each step, had the guesses before it been right;
3. keep the steps before the first disagreement, and carry the new winners on as better guesses.

Every step kept has its true winner, so the weights are the plain rule's, to rounding.
At these sizes a call costs as much as its arithmetic, hence `.dot` for `@` and the work in place.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from neuralkit.matrix import Array, Indices, Matrix, Vector, pairwise_distances
from neuralkit.matrix.statistics import typical_row
from neuralkit.som.lattice import KERNELS, NEGLIGIBLE, Neighborhood

MAX_RATE = 0.9  # at a rate of 1 the mass is infinite


def in_blocks(
    train_online: Callable[..., Any], X: Matrix, neighborhood: Neighborhood
) -> Callable[..., Any]:
    """Return a stand-in for a Euclidean map's loop that skips to its last weights, if blocks can.

    They need a known kernel, and dot products that tell the rows apart. Those fail with missing
    cells, when clusters lie 100,000 times their own width apart, and near overflow.
    """
    some = X[:: -(-len(X) // 32)]
    gaps = pairwise_distances(some, some)
    nearest = np.sort(np.where(gaps > 0, gaps, np.inf).min(axis=1))
    are_told_apart = gaps.max() <= min(1e5 * nearest[len(some) // 2], 1e50)
    if neighborhood.kernel not in KERNELS.values() or np.isnan(X.max()) or not are_told_apart:
        return train_online
    blocks = BlockTrainer(X, neighborhood)

    def train(weights: Matrix, X: Matrix, order: Indices, rates: Vector, radii: Vector) -> Any:
        if rates.max() > MAX_RATE:
            return train_online(weights, X, order, rates, radii)
        return [(blocks.train(weights, order, rates, radii), None, None)]

    return train


class Running:
    """Running sums or products down the rows of `terms` (Hillis and Steele, 1986).

    Each pass combines every row with the one 1, 2, 4... above it. That is more arithmetic than
    `cumsum` does, but on whole arrays, and several times faster. `size` is a power of two, and
    `run` overwrites the terms.
    """

    def __init__(self, combine: np.ufunc, size: int, width: int) -> None:
        old, new = np.full((2, 2 * size, width), combine.identity, dtype=float)
        self.combine, self.terms = combine, old[size:]
        self._passes: list[tuple[Array, Array, Array]] = []
        if width >= 300:  # a single row is long enough to be worth a call
            self._passes = [(row, above, row) for above, row in pairwise(self.terms)]
        else:
            for step in range(size.bit_length() - 1):
                self._passes.append((old[size:], old[size - 2**step : -(2**step)], new[size:]))
                old, new = new, old
        self.before, self.after = old[size - 1 : -1], old[size:]  # without and with a row's term

    def run(self) -> None:
        for rows, above, result in self._passes:
            self.combine(rows, above, result)


class Block:
    """The quantities above for `size` samples, each (size, n_units), in memory that is reused."""

    def __init__(self, size: int, n_units: int, n_levels: int) -> None:
        self.mass = Running(np.multiply, size, n_units)
        self.spread = Running(np.add, size, n_units)
        self.far, self.share, self._spare = np.empty((3, size, n_units))
        self._earlier = np.tri(size, k=-1)
        self._steps = np.arange(size).repeat(n_units).reshape(size, n_units) * n_levels

    def weigh(self, growth: Matrix, levels: Indices) -> None:
        """Work out mass and share. Unit m's 1 / (1 - a[t]) is growth[t, levels[t, m]]."""
        growth.take(levels + self._steps, out=self.mass.terms, mode="wrap")  # the quickest mode
        self.mass.run()
        np.subtract(self.mass.after, self.mass.before, self.share)

    def winners(self, apart: Matrix) -> Indices:
        """Return each x[t]'s winner, given |x[t] - x[s]|², and with |x[t] - w(0)|² in `far`."""
        far, mass = self.far, self.mass.before
        apart *= self._earlier
        far += apart.dot(self.share, self._spare)
        np.multiply(self.share, far, self.spread.terms)
        self.spread.run()
        far -= np.divide(self.spread.before, mass, self._spare)
        far /= mass
        return np.asarray(far.argmin(axis=1))


class BlockTrainer:
    """Trains a map on the rows of X, a block of them at a time.

    A row is held as (x, 1, |x|²) and a unit as (-2w, |w|², 1), so their product is |x - w|².
    """

    def __init__(self, X: Matrix, neighborhood: Neighborhood) -> None:
        n_units, width = neighborhood.lattice.n_units, X.shape[1]
        self.neighborhood = neighborhood
        self.centre = typical_row(X)  # a large offset would drown the products
        self.rows = np.ones((len(X), width + 2))
        centred = np.subtract(X, self.centre, self.rows[:, :-2])
        self.rows[:, -1] = np.vecdot(centred, centred)
        # Long blocks save calls, but cost their length squared.
        self.longest = min(64, 2 ** round(math.log2(4 + 440 / n_units**0.5 + width / 24)))
        self.usual = float(self.longest)  # how many steps a block has lately kept
        # 1 / (1 - a) is worked out for each distance level and each step of a stretch.
        n_levels = len(neighborhood.levels)
        self.block = cache(partial(Block, n_units=n_units, n_levels=n_levels))
        stretch = 8 * self.longest + min(len(X), 40_000 // max(n_levels, width))
        self.growth = np.empty((stretch, n_levels))

    @np.errstate(over="ignore", invalid="ignore")  # the caller reports a map that flies apart
    def train(self, weights: Matrix, order: Indices, rates: Vector, radii: Vector) -> Matrix:
        """Return the weights that `train_online` ends on."""
        np.setbufsize(256)  # spares broadcasting a copy; leaving `errstate` restores it
        units = np.ones((self.rows.shape[1], len(weights)))
        units[:-2] = -2 * (weights - self.centre).T
        # Steps at a rate of 0 fill up the last block.
        done, idle = 0, np.zeros(self.longest, dtype=np.intp)
        order = np.concatenate([order, idle])
        rates, radii = np.concatenate([rates, idle]), np.concatenate([radii, idle])
        while done < len(order) - len(idle):
            part = slice(done, done + len(self.growth))
            self._fill_growth(rates[part], radii[part])
            done += self._train_stretch(units, self.rows.take(order[part], axis=0))
        return np.ascontiguousarray(self.centre - units[:-2].T / 2)

    def _fill_growth(self, rates: Vector, radii: Vector) -> None:
        levels, kernel = self.neighborhood.levels, self.neighborhood.kernel
        reached = np.flatnonzero(np.abs(kernel(levels, radii.max())) >= NEGLIGIBLE)[-1] + 1
        steps = kernel(levels[:reached], radii[:, None])
        steps *= rates[:, None]
        np.divide(1, np.subtract(1, steps, steps), self.growth[: len(rates), :reached])
        self.growth[:, reached:] = 1

    def _train_stretch(self, units: Matrix, rows: Matrix) -> int:
        """Move the units until only a block's worth of rows is left. Return the steps taken."""
        as_units = np.empty(rows.shape[::-1])
        np.multiply(rows[:, :-2].T, -2, as_units[:-2])
        as_units[-2], as_units[-1] = rows[:, -1], 1
        w, quarters = units[:-2], np.full(len(units) - 2, 0.25)
        t, carried = 0, np.empty(0, dtype=np.intp)
        while t < len(rows) - self.longest:
            size = min(self.longest, 1 << int(1.5 * self.usual + 3).bit_length())
            block = self.block(size)
            x, y = rows[t : t + size], as_units[:, t : t + size].copy()
            quarters.dot(w * w, units[-2])  # |w|², from -2w
            guesses = x.dot(units, block.far).argmin(axis=1)
            if len(carried):
                guesses[: len(carried)] = carried[:size]

            block.weigh(self.growth[t:], self.neighborhood.level_of(guesses))
            winners = block.winners(x.dot(y))

            wrong = winners != guesses
            wrong[0] = False  # the first guess rests on no other
            kept = int(wrong.argmax()) or size
            w += y[:-2, :kept].dot(block.share[:kept])
            w /= block.mass.after[kept - 1]
            t, carried = t + kept, winners[kept:]
            self.usual += (kept - self.usual) / 4
        return t
