"""Maps that find their own size: a chain or ring that clones and prunes its units, and a grid.

weights  (n_units, n_features), in their order along the chain
closed   whether the last unit is linked to the first
grid     (rows, columns, n_features), the weights laid out as the map is

The chain follows Angéniol et al. (1988) and Gomes et al. (2004). Von Zuben and Boccato's notes say
to clone the units that "win often" and prune those that "seldom win"; the definitions are our own.
The Growing Grid is Fritzke's (1995).
"""

from __future__ import annotations

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Loop, Moment, Share, Start, Training, geometric_path
from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector, group_sums
from neuralkit.matrix.checks import check_choice, check_count, check_ends, random_generator
from neuralkit.matrix.distances import distances_to, euclidean
from neuralkit.matrix.fast import rank_quickly
from neuralkit.som.base import Map
from neuralkit.som.kohonen import SOM, initial_weights, pca_weights
from neuralkit.som.lattice import MAX_UNITS, Lattice, gaussian
from neuralkit.som.phases import Phase

FIRST_UNITS = 8
UNITS_PER_ROW = 4  # more than this could only be idle
BLOCKS = 8  # per epoch; the rows of a block find their winners together
MAX_GRID_UNITS, GRID_RADIUS = 10_000, 1.0


def chain_update(
    weights: Array,
    samples: Matrix,
    winners: Indices,
    rate: float,
    radius: float,
    overshoot: float = 0.0,
    closed: bool = False,
) -> Array:
    """Return the weights after a block of samples: w + rate · Σ h·(aim - w) / max(1, Σ h).

    For one sample this is Kohonen's rule. The aim is x + overshoot·(x - winner's weights); aiming
    past the sample offsets the kernel's habit of cutting corners.
    Several chains of one length, (n_chains, n_units, n_features), can be moved at once.
    """
    units = weights.reshape(-1, weights.shape[-1])
    aims = samples + overshoot * (samples - units.take(winners, axis=0))
    pulled, pull = _pulls(aims, winners, weights.shape, radius, closed)
    moves: Array = (pulled - pull * weights) * (rate / np.maximum(pull, 1))
    return weights + moves


def units_to_clone(weights: Matrix, wins: Indices, count: int, closed: bool) -> Indices:
    """Return the `count` busiest units: those with most (1 + wins) × length of the next link.

    Wins alone would crowd the units into dense places and leave the chain slack elsewhere.
    """
    links = euclidean(weights, np.roll(weights, -1, axis=0))
    demand = ((1 + wins) * links)[: None if closed else -1]
    return np.sort(np.argsort(-demand, kind="stable")[: max(count, 0)])


def with_clones(weights: Matrix, parents: Indices) -> Matrix:
    """Return the chain with a new unit halfway from each parent to the unit after it."""
    halfway = (weights[parents] + weights[(parents + 1) % len(weights)]) / 2
    return np.insert(weights, parents + 1, halfway, axis=0)


def units_to_prune(idle_epochs: Indices, patience: int, epoch: int) -> Mask:
    """Return which units go: those that have won nothing for `patience` epochs.

    Odd and even units take turns, so that a long stretch thins out and does not vanish at once.
    """
    return np.asarray((idle_epochs >= patience) & (np.arange(len(idle_epochs)) % 2 == epoch % 2))


def order_along(rows: Matrix, weights: Matrix, winners: Indices, closed: bool) -> Indices:
    """Return the rows in the order of their winners; those that share one, in its direction."""
    ends: Literal["wrap", "clip"] = "wrap" if closed else "clip"
    heading = weights.take(winners + 1, 0, mode=ends) - weights.take(winners - 1, 0, mode=ends)
    return np.lexsort((np.vecdot(rows - weights[winners], heading), winners))


def _pulls(
    aims: Matrix, winners: Indices, shape: tuple[int, ...], radius: float, closed: bool
) -> tuple[Array, Array]:
    """Return each unit's Σ h·aim, in the weights' shape, and its Σ h."""
    counted = np.ones((len(aims), shape[-1] + 1))  # a column of ones adds up to Σ h
    counted[:, :-1] = aims
    totals = group_sums(counted, winners, math.prod(shape[:-1])).T.reshape(-1, *shape[:-1])
    spread = _spread(totals, radius, closed).transpose(*range(1, len(shape)), 0)
    return spread[..., :-1], spread[..., -1:]


def _spread(totals: Array, radius: float, closed: bool) -> Array:
    """Return Σ_j h(i, j)·totals_j along the last axis, with a Gaussian h cut at three radii."""
    n_units = totals.shape[-1]
    reach = min(int(3 * radius), (n_units - 1) // 2 if closed else n_units - 1)
    kernel: Vector = gaussian(np.arange(-reach, reach + 1.0), radius)
    before, after = totals[..., n_units - reach :], totals[..., :reach]
    padded = np.concatenate([before * closed, totals, after * closed], axis=-1)
    # The padding keeps the lines apart, so one convolution serves them all.
    spread = np.convolve(padded.ravel(), kernel, "same").reshape(padded.shape)
    return spread[..., reach : reach + n_units]


@dataclass(eq=False, repr=False)
class GrowingSOM(Map):
    """A one-dimensional map that finds its own size. `order(X)` sorts rows along it.

    Parameters
    ----------
    max_units : int
        The size that it grows towards, by an equal ratio each epoch; at most 4 per row.
    topology : {"chain", "ring"}
        Whether the two ends are free or joined.
    epochs : int
        Passes over the rows.
    rate, radius : (first epoch, last epoch)
        A rate is at most 1. The radius counts units along the chain.
    overshoot : float from 0 to 1
        How far past a sample its winner's neighbourhood aims. Routes use 1.
    patience : int
        Epochs without a win before a unit is pruned.
    scaling : {None, "zscore", "range", "proportion"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    weights_ : (n_units, n_features) array, in their order along the chain
    lattice_ : Lattice

    Examples
    --------
    >>> from neuralkit import GrowingSOM
    >>> X = [[4, 0], [0, 0], [9, 1], [2, 1]]
    >>> GrowingSOM(random_state=0).fit(X).order(X).tolist()
    [1, 3, 0, 2]
    """

    max_units: int = 50
    topology: str = "chain"
    epochs: Count = 60
    rate: tuple[float, float] = (0.6, 0.2)
    radius: tuple[float, float] = (2.0, 0.5)
    overshoot: Share = 0.0
    patience: Count = 5
    scaling: str | None = None
    random_state: int | None = None

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Clone, train and prune in each epoch. Every state holds weights and lattice.

        "epoch"   metrics: epoch, units, rate, radius, error (or quantization_error)
        "grow"    state: added, the new units' numbers
        "prune"   state: removed, the lost units' weights
        "sample"  state: row, sample, winner. The weights move when the sample's block is complete
        """
        rng = random_generator(self.random_state)
        check_choice("topology", self.topology, ("chain", "ring"))
        progress = np.linspace(1, 0, self.epochs)[::-1]
        rates = geometric_path(*check_ends("rate", self.rate, high=1), progress)
        radii = geometric_path(*check_ends("radius", self.radius), progress)
        most = min(check_count("max_units", self.max_units, high=MAX_UNITS), UNITS_PER_ROW * len(X))
        first = min(FIRST_UNITS, most)
        sizes = geometric_path(first, most, progress).round().astype(int)
        self._set(pca_weights(X, self._lattice(first)))
        yield Start("growing", self.epochs, self._state())

        wins = idle = np.zeros(len(self.weights_), dtype=np.intp)
        for epoch, (size, rate, radius) in enumerate(zip(sizes, rates, radii, strict=True), 1):
            parents = units_to_clone(self.weights_, wins, size - len(wins), self._closed)
            if len(parents):
                self._set(with_clones(self.weights_, parents))
                idle = np.insert(idle, parents + 1, 0)
                yield "grow", {}, self._state(added=parents + 1 + np.arange(len(parents)))

            winners = yield from self._epoch(X, rate, radius, rng, detail)
            if epoch == len(sizes):  # the last pruning takes every unit that ends with no row
                winners = self._nearest(X)
            error = distances_to(X, self.weights_, winners).mean()
            wins = np.bincount(winners, minlength=len(idle))
            idle = np.where(wins > 0, 0, idle + 1)

            lost = wins == 0 if epoch == len(sizes) else units_to_prune(idle, self.patience, epoch)
            if lost.any():
                removed, wins, idle = self.weights_[lost], wins[~lost], idle[~lost]
                self._set(self.weights_[~lost])
                yield "prune", {}, self._state(removed=removed)
            metrics = {"epoch": epoch, "units": len(wins), "rate": rate, "radius": radius}
            yield "epoch", metrics | {"quantization_error": error, "error": error}, self._state()

    def order(self, X: ArrayLike) -> Indices:
        """Return the row numbers of X in the order in which the chain passes them."""
        rows = self._rows(X)
        return order_along(rows, self.weights_, self._nearest(rows), self._closed)

    @property
    def _closed(self) -> bool:
        return self.topology == "ring"

    def _epoch(
        self, rows: Matrix, rate: float, radius: float, rng: np.random.Generator, detail: str
    ) -> Generator[Moment, None, Indices]:
        """Show every row once, and return their winners."""
        winners = np.empty(len(rows), dtype=np.intp)
        for block in np.array_split(rng.permutation(len(rows)), min(BLOCKS, len(rows))):
            samples = rows.take(block, axis=0)
            winners[block] = won = self._nearest(samples)
            self.weights_ = chain_update(
                self.weights_, samples, won, rate, radius, self.overshoot, self._closed
            )
            for row in block.tolist() if detail == "sample" else ():
                yield "sample", {}, self._state(row=row, sample=rows[row], winner=int(winners[row]))
        return winners

    def _nearest(self, rows: Matrix) -> Indices:
        if len(self.weights_) > 100:  # a block of rows is small, but a route searches thousands
            return rank_quickly(rows, self.weights_, 1)[:, 0]
        return super()._nearest(rows)

    def _lattice(self, n_units: int) -> Lattice:
        return Lattice.grid(n_units, "line", "ring" if self._closed else "sheet")

    def _set(self, weights: Matrix) -> None:
        """Take on a chain of another length, which relinks every unit to those now beside it."""
        self.weights_, self.lattice_ = weights, self._lattice(len(weights))


def place_to_grow(grid: Array, hits: Indices) -> tuple[int, int]:
    """Return (axis, index) of a new line: between the busiest unit and its farthest neighbour."""
    busiest = np.array(np.unravel_index(hits.argmax(), grid.shape[:2]))
    gaps = {}
    for axis in (0, 1):
        for side in (-1, 1):
            other = busiest.copy()
            other[axis] += side
            if 0 <= other[axis] < grid.shape[axis]:
                index = int(max(busiest[axis], other[axis]))
                gaps[axis, index] = float(euclidean(grid[*busiest], grid[*other]))
    return max(gaps, key=lambda place: gaps[place])


def with_new_line(grid: Array, axis: int, index: int) -> Array:
    """Return the grid with a row (axis 0) or column (axis 1) halfway between two old ones."""
    return np.insert(grid, index, grid.take([index - 1, index], axis).mean(axis), axis)


@dataclass(eq=False, repr=False)
class GrowingGrid(Map):
    """A map that starts 2 x 2 and gains a row or a column at a time.

    Parameters
    ----------
    max_units : int
        Growth ends when the next row or column would exceed this.
    epochs, tuning_epochs : int
        Batch epochs at each size, and at the final size while the radius narrows.
    init : {"pca", "samples", "random"}
        How the first four units are placed, as in `SOM`.
    scaling : {None, "zscore", "range", "proportion"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    weights_ : (n_units, n_features) array, row by row
    lattice_ : Lattice

    Examples
    --------
    >>> from neuralkit import GrowingGrid
    >>> strip = [[x, y] for x in range(30) for y in range(3)]
    >>> GrowingGrid(max_units=12).fit(strip).lattice_.shape
    (2, 6)
    """

    max_units: int = 100
    epochs: Count = 3
    tuning_epochs: Count = 10
    init: str = "pca"
    scaling: str | None = None
    random_state: int | None = None

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Train and grow by turns. Every state holds weights and lattice.

        "epoch"  metrics: epoch, units, radius, error (or quantization_error)
        "grow"   state: added, the new units' numbers
        """
        check_count("max_units", self.max_units, 4, MAX_GRID_UNITS)
        self.lattice_ = Lattice.grid((2, 2))
        rng = random_generator(self.random_state)
        self.weights_ = initial_weights(self.init, X, self.lattice_, rng)
        if not isinstance(self.init, str):  # they are scaled and matched by name, as rows are
            self.weights_ = self._rows(self.init).copy()
        yield Start("growing", None, self._state())

        while True:
            yield from self._settle(X, Phase(self.epochs, radius=GRID_RADIUS))
            grid = self.weights_.reshape(*self.lattice_.shape, -1)
            winners = self._nearest(X)
            hits = np.bincount(winners, minlength=len(self.weights_))
            # The kernel pulls a short side's weights together, so they would understate its gaps.
            sums, counts = group_sums(X, winners, len(hits)), hits[:, None]
            means = np.divide(sums, counts, out=self.weights_.copy(), where=counts > 0)
            axis, index = place_to_grow(means.reshape(grid.shape), hits)
            if len(self.weights_) + grid.shape[1 - axis] > self.max_units:
                break
            grid = with_new_line(grid, axis, index)
            self.weights_ = grid.reshape(-1, X.shape[1])
            self.lattice_ = Lattice.grid(grid.shape[:2])
            added = self.lattice_.cells.reshape(grid.shape[:2]).take(index, axis)
            yield "grow", {}, self._state(added=added)
        yield from self._settle(X, Phase(self.tuning_epochs, radius=(GRID_RADIUS, 0.7)))

    def _settle(self, rows: Matrix, phase: Phase) -> Loop:
        """Train at the present size, as an ordinary batch map."""
        som = SOM(self.lattice_.shape, "rectangular", algorithm="batch", init=self.weights_)
        for step in som.set_params(phases=[phase]).fit_steps(rows):
            self.weights_ = som.weights_
            metrics = {"epoch": len(self.history_) + 1.0, "units": len(self.weights_)}
            for name in ("radius", "quantization_error", "error"):
                metrics[name] = step.metrics[name]
            yield "epoch", metrics, self._state()
