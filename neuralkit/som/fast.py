"""Fast forms of kohonen.py's and gas.py's rules, for large jobs. Tests hold them to those files.

The online map is trained exactly, but many samples per NumPy call.
The rule is sequential only through its winners. Suppose that a block's winners are known, and that
unit m steps a[t, m] of the way to sample t. With

    mass[t]  = Π_{s<t} 1 / (1 - a[s])        share[t] = mass[t + 1] - mass[t]

each unit is a weighted mean of its first weights and the samples so far:

    w(t) = total[t] / mass[t]                total[t] = w(0) + Σ_{s<t} share[s] · x[s]

The winner at t has the largest x[t]·w(t) - |w(t)|²/2, and both terms follow from the samples' dot
products with w(0) and with each other. So:

1. guess the winners from the weights at the block's start;
2. work out who would win at each step, had the guesses before it been right;
3. keep the steps before the first disagreement, and carry the new winners on as better guesses.

Every step kept has its true winner, so the weights are the plain rule's, to rounding.
At these sizes a call costs as much as its arithmetic, hence `.dot` for `@` and the work in place.
"""

from functools import cache, cached_property, lru_cache

import numpy as np

from neuralkit.matrix import Indices, Matrix, Vector, chunks, pairwise_distances
from neuralkit.matrix.statistics import typical_row
from neuralkit.som.kernels import KERNELS, NEGLIGIBLE, Neighborhood

MAX_RATE = 0.9  # at a rate of 1 the mass is infinite


def blocks_suit(X: Matrix, neighborhood: Neighborhood, metric: str) -> bool:
    """Return whether blocks can train this map.

    They need a known kernel, and dot products that tell the rows apart. Those fail with missing
    cells, and when clusters lie 100,000 times their own width apart.
    """
    if metric != "euclidean" or neighborhood.kernel not in KERNELS.values() or np.isnan(X.max()):
        return False
    some = X[:: -(-len(X) // 32)]
    gaps = pairwise_distances(some, some)
    nearest = np.sort(np.where(gaps > 0, gaps, np.inf).min(axis=1))
    return bool(gaps.max() <= 1e5 * nearest[len(some) // 2])


@np.errstate(over="ignore", invalid="ignore")  # the caller reports a map that flies apart
def train_in_blocks(
    weights: Matrix,
    X: Matrix,
    order: Indices,
    rates: Vector,
    radii: Vector,
    neighborhood: Neighborhood,
) -> Matrix:
    """Return the weights that `train_online` ends on."""
    np.setbufsize(256)  # spares broadcasting a copy; leaving `errstate` restores it
    centre = typical_row(X)  # a large offset would drown the dot products
    w = np.ascontiguousarray((weights - centre).T)  # (n_features, n_units)
    # Long blocks save calls, but cost their length squared. The last bound keeps the mass finite.
    longest = int(min(96, 4 + 440 / len(weights) ** 0.5 + len(w) / 24, 40 / (rates.max() + 0.01)))
    usual, n_levels = float(longest), len(neighborhood.levels)
    row_starts = np.arange(longest)[:, None] * n_levels + np.zeros(len(weights), np.intp)
    halves = np.full(len(w), 0.5)
    for part in chunks(len(X), max(min(n_levels, 100), len(w) // 32), 1 << 15):
        rest = X.take(order[part], axis=0) - centre
        growth = _log_growth(neighborhood, rates[part], radii[part])
        guesses = np.empty(0, dtype=np.intp)
        while len(rest):
            x = rest[: max(min(longest, int(1.5 * usual) + 4), len(guesses))]
            dots, half_norms = x.dot(w), halves.dot(w * w)
            fresh = (dots[len(guesses) :] - half_norms).argmax(axis=1)
            guesses = np.concatenate([guesses, fresh])

            cells = neighborhood.level_of(guesses) + row_starts[: len(x)]
            mass = _triangles(len(x))[0].dot(growth.take(cells))
            np.exp(mass, out=mass)
            share = mass[1:] - mass[:-1]
            winners = _winners(x, dots, half_norms, mass[:-1], share)

            wrong = winners != guesses
            wrong[0] = False  # the first guess rests on no other
            kept = int(wrong.argmax()) or len(x)
            w += x[:kept].T.dot(share[:kept])
            w /= mass[kept]
            rest, growth, guesses = rest[kept:], growth[kept:], winners[kept:]
            usual += (kept - usual) / 4
    return np.ascontiguousarray(w.T + centre)


def _log_growth(neighborhood: Neighborhood, rates: Vector, radii: Vector) -> Matrix:
    """Return log 1/(1 - a) for each step and each distance level."""
    levels, kernel = neighborhood.levels, neighborhood.kernel
    reached = np.flatnonzero(np.abs(kernel(levels, radii.max())) >= NEGLIGIBLE)[-1] + 1
    steps = kernel(levels[:reached, None], radii)
    steps[np.abs(steps) < NEGLIGIBLE] = 0  # arithmetic is slow on the tiniest numbers
    steps *= -rates
    growth = np.zeros((len(rates), len(levels)))
    np.negative(np.log1p(steps, out=steps).T, out=growth[:, :reached])
    return growth


def _winners(x: Matrix, dots: Matrix, half_norms: Vector, mass: Matrix, share: Matrix) -> Indices:
    """Return the winner of each x[t] under w(t), given x·w(0) and |w(0)|²/2. Overwrites `dots`."""
    earlier, half_way = _triangles(len(x))
    gram = x.dot(x.T.copy())
    gram *= half_way
    dots += gram.dot(share)  # x[t] · (total[t] + total[t + 1]) / 2
    lengths = earlier[:-1].dot(share * dots)
    lengths += half_norms  # |total[t]|² / 2
    dots -= share * gram.diagonal()[:, None]  # x[t] · total[t]
    lengths /= mass
    dots -= lengths
    dots /= mass  # x[t] · w(t) - |w(t)|² / 2
    return np.asarray(dots.argmax(axis=1))


@cache
def _triangles(size: int) -> tuple[Matrix, Matrix]:
    """Return ones where s < t, (size + 1, size), and the same with ½ where s = t, (size, size).

    A product with the first is a running sum, and several times faster than cumsum.
    """
    earlier = np.tri(size + 1, size, k=-1)
    return earlier, earlier[:-1] + np.eye(size) / 2


def update_in_bands(
    weights: Matrix, sums: Matrix, counts: Matrix, neighborhood: Neighborhood, radius: float
) -> Matrix:
    """Return what `batch_update` would, without a table of every pair of units."""
    totals = np.concatenate([sums, counts], axis=1)
    smoothed = np.zeros(totals.shape)
    winners = np.nonzero(counts.any(axis=1))[0]
    for part in chunks(len(winners), len(weights), 1 << 18):
        influence = neighborhood.influence(winners[part], radius)
        # On a large map, these winners reach only a band of the units.
        reached = np.nonzero(influence.any(axis=0))[0]
        band = slice(reached[0], reached[-1] + 1) if len(reached) else slice(0)
        smoothed[band] += influence[:, band].T @ totals[winners[part]]
    pulled, pull = smoothed[:, : weights.shape[1]], smoothed[:, weights.shape[1] :]
    return np.divide(pulled, pull, out=weights.copy(), where=pull > 0)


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
