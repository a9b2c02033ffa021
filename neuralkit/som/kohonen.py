"""The self-organizing map (Kohonen, 1982): its two rules, their loops, its start, and the class.

weights    (n_units, n_features)
sample     x, (n_features,); a NaN cell is left out of the distance and the update
winner     the best matching unit: the one whose weights are nearest to the sample
influence  h, (n_units,): how strongly each unit follows the winner, by a kernel of lattice.py
rate       α, the share of the way to the sample that the winner moves
radius     σ, how far on the grid the influence reaches

`kohonen_update` and `train_online` are the whole of the classic algorithm.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Loop, Start, Trace, Training, runs_fast
from neuralkit.matrix import Indices, Matrix, Vector, best_matching_unit, repeated_search
from neuralkit.matrix.checks import as_matrix, as_row_weights, check_choice, random_generator
from neuralkit.matrix.distances import chunks, differences, mean_distance, unit_rows
from neuralkit.matrix.statistics import column_moments, group_sums, principal_axes
from neuralkit.som.base import Map
from neuralkit.som.fast import in_blocks
from neuralkit.som.lattice import Kernel, Lattice, Neighborhood, default_shape, mexican_hat
from neuralkit.som.phases import Phase, check_phases, default_phases, hat_phase

MAX_WEIGHTS = 100_000_000
STRAYED = 100  # a unit that moves this many times the width of the data has been thrown out of it
ERROR_ROWS = 256  # an epoch's error is measured on at most this many


def kohonen_update(weights: Matrix, sample: Vector, influence: Vector, rate: float) -> Matrix:
    """Return the weights after one sample: w + rate · influence · (x - w)."""
    return weights + rate * influence[:, None] * differences(sample, weights)


def train_online(
    weights: Matrix,
    X: Matrix,
    order: Iterable[int],
    rates: Iterable[float],
    radii: Iterable[float],
    neighborhood: Neighborhood,
    metric: str = "euclidean",
) -> Iterator[tuple[Matrix, int, Vector]]:
    """Yield the new weights, the winner and its influence after each row, in the given order."""
    for row, rate, radius in zip(order, rates, radii, strict=True):
        winner = best_matching_unit(weights, X[row], metric)
        influence = neighborhood.influence(winner, radius)
        weights = kohonen_update(weights, X[row], influence, rate)
        if metric == "dot":  # otherwise the longest unit would win everything
            weights = unit_rows(weights)
        yield weights, winner, influence


def batch_update(
    weights: Matrix, sums: Matrix, counts: Matrix, neighborhood: Neighborhood, radius: float
) -> Matrix:
    """Return the batch map's new weights: Σ h·x / Σ h, over all rows x and their winners' h.

    Rows with the same winner share their h, so they come as each unit's `sums` and `counts`.
    """
    pulled, pull = np.zeros(sums.shape), np.zeros(counts.shape)
    winners = np.flatnonzero(counts.any(axis=1))
    for part in chunks(len(winners), len(weights), 1 << 18):  # all pairs at once may not fit
        influence = neighborhood.influence(winners[part], radius)
        pulled += influence.T @ sums[winners[part]]
        pull += influence.T @ counts[winners[part]]
    reached = pull > 0  # a unit that nothing reaches keeps its weights
    return np.where(reached, pulled / np.where(reached, pull, 1), weights)


def winner_totals(
    X: Matrix, winners: Indices, n_units: int, row_weights: Vector | None
) -> tuple[Matrix, Matrix]:
    """Return the sum of each unit's rows and their count, by column if cells are missing."""
    sums = group_sums(X, winners, n_units, row_weights)
    if not np.isnan(sums.sum()):
        return sums, np.bincount(winners, row_weights, n_units)[:, None].astype(float)
    present = group_sums(np.isfinite(X), winners, n_units, row_weights)
    return group_sums(np.nan_to_num(X), winners, n_units, row_weights), present


def train_batch(
    weights: Matrix,
    X: Matrix,
    radii: Iterable[float],
    neighborhood: Neighborhood,
    metric: str = "euclidean",
    row_weights: Vector | None = None,
) -> Iterator[tuple[Matrix, Indices]]:
    """Yield the new weights and each row's winner after each epoch, which has one radius."""
    find_winners = repeated_search(X, len(weights), metric)
    winners = find_winners(weights)
    for radius in radii:
        sums, counts = winner_totals(X, winners, len(weights), row_weights)
        weights = batch_update(weights, sums, counts, neighborhood, radius)
        if metric == "dot":
            weights = unit_rows(weights)
        winners = find_winners(weights)
        yield weights, winners


def initial_weights(
    init: str | ArrayLike, X: Matrix, lattice: Lattice, rng: np.random.Generator
) -> Matrix:
    """Return (n_units, n_features) starting weights: by name, or a copy of those given."""
    shape = (lattice.n_units, X.shape[1])
    if math.prod(shape) > MAX_WEIGHTS:
        raise ValueError(f"A map holds at most {MAX_WEIGHTS:,} weights; this needs {shape}.")
    if not isinstance(init, str):
        weights = as_matrix(init, "init").copy()
        if weights.shape != shape:
            raise ValueError(f"init must have one row per unit, {shape}; got {weights.shape}.")
        return weights
    if check_choice("init", init, ("pca", "samples", "random")) == "pca":
        return pca_weights(X, lattice)
    if init == "random":
        return rng.uniform(np.nanmin(X, axis=0), np.nanmax(X, axis=0), shape)
    rows = X[rng.choice(len(X), lattice.n_units, replace=len(X) < lattice.n_units)]
    return np.where(np.isnan(rows), column_moments(X)[0], rows) if np.isnan(rows).any() else rows


def pca_weights(X: Matrix, lattice: Lattice) -> Matrix:
    """Return mean + u·√λ₁·e₁ + v·√λ₂·e₂, with u and v from -1 to 1 and u along the longest side.

    λ and e are the largest eigenvalues of the data's covariance matrix, and their eigenvectors.
    """
    mean, variances, axes = principal_axes(X)
    sides = np.ptp(lattice.positions, axis=0)
    directions = []
    for side in np.argsort(-sides, kind="stable")[: np.count_nonzero(sides)]:
        along, period = lattice.positions[:, side], lattice.periods[side]
        if period < np.inf:  # a wrapped side starts as a circle, so that its ends meet
            angle = 2 * np.pi * along / period
            directions += [np.cos(angle), np.sin(angle)]
        else:
            directions.append(2 * (along - along.mean()) / sides[side])
    weights = np.tile(mean, (lattice.n_units, 1))
    for u, variance, axis in zip(directions, variances, axes, strict=False):
        weights += np.outer(u, np.sqrt(variance) * axis)
    return weights


@dataclass(eq=False, repr=False)
class SOM(Map):
    """A Kohonen map. `SOM().fit(X)` picks the size and the phases from the data.

    Parameters
    ----------
    shape : (units,), (rows, columns) or (layers, rows, columns)
        By default about 5√n units, with sides in the ratio of the data's two widest spreads.
    lattice : {"auto", "hexagonal", "rectangular", "line"}
        "auto" is hexagonal in 2-D only. Odd hexagonal rows sit half a unit to the right.
    topology : {"sheet", "ring", "cylinder", "torus"}
        Which edges of the grid are joined: none, a line's ends, the left and right, or all.
    neighborhood : a name in KERNELS, or a function of (distances, radius)
        How a winner's influence fades with distance on the grid.
    algorithm : {"auto", "online", "batch"}
        Learn from one row at a time, or from all at once. "auto" is online, but batch for weighted
        rows and, when no phases are given, above 2,000 rows or 1,000 units.
    init : {"pca", "samples", "random"}, or (n_units, n_features) weights in the data's units
        Start on the plane of the first principal components, on random rows, or anywhere in range.
    phases : list of Phase
        By default, one that orders the map with a wide radius and one that tunes it.
    shuffle : bool
        Whether each online epoch takes the rows in a fresh order.
    metric : {"euclidean", "manhattan", "cosine", "dot"}
        It picks the winner. "dot" keeps the weights at length 1.
    scaling : {None, "zscore", "range", "proportion"}
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.
    epochs : int or None
        The length of the default phases, together.
    engine : {"auto", "textbook", "fast"}
        "auto" runs `train_online` on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    weights_ : (n_units, n_features) array, in scaled units
    lattice_ : Lattice
    algorithm_ : "online" or "batch"
    phases_ : list of the phases that it was trained for

    Examples
    --------
    >>> from neuralkit import SOM
    >>> som = SOM(shape=3, random_state=0).fit([[0], [1], [5], [6], [10], [11]])
    >>> som.predict([[0.5], [5.5], [10.5]]).tolist()
    [0, 1, 2]
    """

    _allows_missing: ClassVar[bool] = True

    shape: int | tuple[int, ...] | None = None
    lattice: str = "auto"
    topology: str = "sheet"
    neighborhood: str | Kernel = "gaussian"
    algorithm: str = "auto"
    init: str | ArrayLike = "pca"
    phases: Sequence[Phase] | None = None
    shuffle: bool = True
    metric: str = "euclidean"
    scaling: str | None = None
    random_state: int | None = None
    epochs: Count | None = None
    engine: str = "auto"

    algorithm_: str = field(init=False)
    phases_: list[Phase] = field(init=False)

    def _train(self, epochs: Callable[[Phase], Loop], phases: Sequence[Phase]) -> Training:
        """Go through the phases, each to its last epoch or until the weights have settled."""
        first, self.phases_ = len(self.phases_) + 1, [*self.phases_, *phases]
        yield Start("som", sum(phase.epochs for phase in phases), {"weights": self.weights_})

        for number, phase in enumerate(phases, first):
            before = self.weights_
            for event, metrics, state in epochs(phase):
                if event == "sample":
                    yield event, metrics, state
                    continue
                change, before = np.abs(self.weights_ - before).max(), self.weights_
                metrics |= {"quantization_error": metrics["error"], "weight_change": change}
                yield event, {"epoch": len(self.history_) + 1, "phase": number} | metrics, state
                if phase.tol is not None and change <= phase.tol:
                    break

    def _online(
        self,
        loop: Callable[..., Any],
        X: Matrix,
        rng: np.random.Generator,
        detail: str,
        phase: Phase,
    ) -> Loop:
        """Yield the epochs of one phase, each of which shows every row once."""
        n = len(X)
        some = X[:: math.ceil(n / ERROR_ROWS)]
        find_winners = repeated_search(some, len(self.weights_), self.metric)
        for epoch in range(phase.epochs):
            order = rng.permutation(n) if self.shuffle else np.arange(n)
            t = epoch * n + np.arange(n, dtype=float)  # the steps, counted through the phase
            rates, radii = phase.rates(t, n), phase.radii(t, n)
            steps = loop(self.weights_, X, order, rates, radii)
            for step, (weights, winner, influence) in enumerate(steps):
                before, self.weights_ = self.weights_, weights
                if detail == "sample":
                    state = {"weights": weights, "before": before, "row": int(order[step])}
                    state |= {"sample": X[order[step]], "winner": winner, "influence": influence}
                    yield "sample", {"rate": rates[step], "radius": radii[step]}, state
            error = mean_distance(some, self.weights_, find_winners(self.weights_), self.metric)
            metrics = {"rate": rates[-1], "radius": radii[-1], "error": error}
            yield "epoch", metrics, {"weights": self.weights_}

    def _batch(self, loop: Callable[..., Any], X: Matrix, phase: Phase) -> Loop:
        """Yield the epochs of one phase, each of which moves every unit once."""
        radii = phase.radii(np.arange(phase.epochs, dtype=float), 1)
        some = slice(None, None, math.ceil(len(X) / ERROR_ROWS))
        for radius, (weights, winners) in zip(radii, loop(self.weights_, X, radii), strict=True):
            self.weights_ = weights
            error = mean_distance(X[some], weights, winners[some], self.metric)
            yield "epoch", {"radius": radius, "error": error}, {"weights": weights}

    def training_loop(
        self, X: Matrix, y: ArrayLike | None, detail: str, sample_weight: ArrayLike | None = None
    ) -> Training:
        """Lay out the map, and yield the steps of its phases.

        "epoch"   metrics: epoch, phase, rate (online), radius, weight_change, and error, which
                  is also given as quantization_error. state: weights
        "sample"  online only. metrics: rate, radius
                  state: weights, before, row, sample, winner, influence
        """
        rng = random_generator(self.random_state)
        self.lattice_ = self._choose_lattice(X)
        self.weights_ = initial_weights(self.init, X, self.lattice_, rng)
        if not isinstance(self.init, str):  # they are scaled and matched by name, as rows are
            self.weights_ = self._rows(self.init).copy()
        if self.metric == "dot":
            self.weights_ = unit_rows(self.weights_)
        batch, phases = self._choose_phases(len(X), weighted=sample_weight is not None)
        self.phases_ = []
        yield from self._train(self._epochs(X, phases, batch, sample_weight, rng, detail), phases)

    def resume_steps(
        self,
        X: ArrayLike,
        phases: Sequence[Phase],
        *,
        detail: str = "epoch",
        sample_weight: ArrayLike | None = None,
    ) -> Trace:
        """Return the steps of further phases, from the present weights, on the same or new rows."""
        check_choice("detail", detail, ("epoch", "sample"))
        # Each resumption gets a stream of its own, which the seed still fixes.
        rng = random_generator(self.random_state).spawn(len(self.phases_) + 1)[-1]
        # Batch ignores the rate and forgets the earlier rows, so "auto" takes it only if it must.
        rows, batch = self._rows(X), self._is_batch(suits=sample_weight is not None)
        epochs = self._epochs(rows, phases, batch, sample_weight, rng, detail)
        return self._traced(self._train(epochs, phases), rows)

    def resume(
        self, X: ArrayLike, phases: Sequence[Phase], *, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train for further phases and return the map."""
        self.resume_steps(X, phases, sample_weight=sample_weight).drain()
        return self

    @classmethod
    def from_weights(
        cls, weights: ArrayLike, shape: int | tuple[int, ...], **settings: object
    ) -> Self:
        """Return a map that holds the given (n_units, n_features) weights, untrained."""
        model = cls(shape, init=weights, phases=[]).set_params(**settings)
        return model.fit(weights)

    def _choose_lattice(self, X: Matrix) -> Lattice:
        kind, shape = self.lattice, self.shape
        if isinstance(kind, int) and isinstance(shape, int):
            raise ValueError(f"Give the map's sides as one pair: SOM(shape=({shape}, {kind})).")
        if shape is None and not isinstance(self.init, str):
            raise ValueError("Give the map's shape along with its initial weights.")
        if shape is None:
            shape = default_shape(X, kind, self.topology)
        if kind == "auto":
            kind = "hexagonal" if np.size(shape) == 2 else "rectangular"
        return Lattice.grid(shape, kind, self.topology)

    def _choose_phases(self, n_rows: int, weighted: bool) -> tuple[bool, Sequence[Phase]]:
        """Return whether to train in batch, and for which phases."""
        if self.phases is not None:
            if self.epochs is not None:
                raise ValueError("Give epochs or phases, not both: each Phase has its own epochs.")
            return self._is_batch(weighted), self.phases
        n_units = self.lattice_.n_units
        if self.neighborhood == "mexican_hat":
            return self._is_batch(weighted), [hat_phase(n_rows, n_units, self.epochs)]
        batch = self._is_batch(weighted or n_rows > 2000 or n_units > 1000)
        ordered = isinstance(self.init, str) and self.init == "pca"
        return batch, default_phases(n_rows, self.lattice_, batch, ordered, self.epochs)

    def _is_batch(self, suits: bool) -> bool:
        check_choice("algorithm", self.algorithm, ("auto", "online", "batch"))
        return self.algorithm == "batch" or (self.algorithm == "auto" and suits)

    def _epochs(
        self,
        X: Matrix,
        phases: Sequence[Phase],
        batch: bool,
        sample_weight: ArrayLike | None,
        rng: np.random.Generator,
        detail: str,
    ) -> Callable[[Phase], Loop]:
        """Check the remaining settings, choose the engine, and return what trains a phase."""
        check_choice("metric", self.metric, ("euclidean", "manhattan", "cosine", "dot"))
        neighborhood = Neighborhood(self.lattice_, self.neighborhood)
        check_phases(phases, neighborhood, len(X))
        if batch and neighborhood.kernel is mexican_hat:
            raise ValueError(
                "The batch map is a weighted mean, so it cannot take the negative weights of "
                "neighborhood='mexican_hat'. Use algorithm='online'."
            )
        if sample_weight is not None and not batch:
            raise ValueError("sample_weight needs algorithm='batch'.")

        loop: Callable[..., Any] = train_batch if batch else train_online
        loop = partial(loop, neighborhood=neighborhood, metric=self.metric)
        if sample_weight is not None:
            loop = partial(loop, row_weights=as_row_weights(sample_weight, len(X)))
        n_steps = sum(phase.epochs for phase in phases) * len(X)
        microseconds_each = 11 + self.weights_.size / 150
        is_large = n_steps * microseconds_each > 100_000
        suits_blocks = not batch and detail == "epoch" and self.metric == "euclidean"
        if runs_fast(self.engine, large=is_large) and suits_blocks:
            loop = in_blocks(loop, X, neighborhood)
        may_push = self.neighborhood == "mexican_hat" or callable(self.neighborhood)
        if may_push and self.metric != "dot":
            loop = _kept_near_the_data(loop, X, self.weights_)
        self.algorithm_ = "batch" if batch else "online"
        if batch:
            return partial(self._batch, loop, X)
        return partial(self._online, loop, X, rng, detail)


def _kept_near_the_data(loop: Callable[..., Any], X: Matrix, start: Matrix) -> Callable[..., Any]:
    """Return the loop, made to stop if a kernel that pushes throws a unit out of the data."""
    corners = np.vstack([np.fmin.reduce(X), np.fmax.reduce(X), start])
    limit = STRAYED * np.nanmax(np.ptp(corners, axis=0)) + 1e-9 * np.nanmax(np.abs(corners))

    def guarded(*arguments: Any) -> Iterator[Any]:
        for weights, *rest in loop(*arguments):
            if not np.abs(weights - start).max() <= limit:
                raise ValueError(
                    "The weights flew apart: this neighbourhood pushes more than it pulls. "
                    "Use a lower rate, a wider radius or the Gaussian kernel."
                )
            yield weights, *rest

    return guarded
