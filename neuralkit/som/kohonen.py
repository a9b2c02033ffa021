"""The self-organizing map (Kohonen, 1982): its equations, their loops, and the class.

weights    (n_units, n_features)
sample     x, (n_features,); a NaN cell is left out of the distance and the update
winner     the unit whose weights are nearest to the sample
influence  h, (n_units,): how strongly each unit follows the winner, by a kernel of kernels.py
rate       α, the share of the way to the sample that the winner moves
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Moment, Trace
from neuralkit.matrix import Indices, Matrix, Vector, best_matching_unit, group_sums
from neuralkit.matrix.checks import check_choice, random_generator
from neuralkit.matrix.distances import differences, unit_rows
from neuralkit.som import fast
from neuralkit.som.base import Map
from neuralkit.som.lattice import Kernel, Neighborhood
from neuralkit.som.phase import Phase
from neuralkit.som.start import Training, choose_lattice, choose_training, trains_in_batch

Epoch: TypeAlias = Generator[Moment, None, dict[str, float]]


def kohonen_update(weights: Matrix, sample: Vector, influence: Vector, rate: float) -> Matrix:
    """Return the weights after one sample: w + rate · influence · (x - w)."""
    return weights + rate * influence[:, None] * differences(sample, weights)


def train_online(
    weights: Matrix,
    X: Matrix,
    order: Indices,
    rates: Vector,
    radii: Vector,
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
    influence = neighborhood.influence(np.arange(len(weights)), radius)
    pulled, pull = influence.T @ sums, influence.T @ counts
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
    neighborhood : a name in KERNELS, or a function of (distances, radius)
    algorithm : {"auto", "online", "batch"}
        "auto" is online, but batch for weighted rows and, when no phases are given, above 2,000
        rows or 1,000 units.
    init : {"pca", "samples", "random"}, or (n_units, n_features) weights in the data's units
    phases : list of Phase
        By default, one that orders the map with a wide radius and one that tunes it.
    shuffle : bool
        Whether each online epoch takes the rows in a fresh order.
    metric : {"euclidean", "manhattan", "cosine", "dot"}
        It picks the winner. "dot" keeps the weights at length 1.
    scaling : {None, "zscore", "range", "proportion"}
    random_state : int or None
    epochs : int or None
        The length of the default phases, together.
    engine : {"auto", "textbook", "fast"}
        "auto" runs this file's loops on small jobs. The map is the same either way.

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
    epochs: int | None = None
    engine: str = "auto"

    algorithm_: str = field(init=False)
    phases_: list[Phase] = field(init=False)

    def _train(self, run: Training, first_phase: int) -> Loop:
        for number, phase in enumerate(run.phases, first_phase):
            for epoch in range(phase.epochs):
                before = self.weights_
                if run.batch:
                    reached = self._batch_epoch(run, phase, epoch)
                else:
                    reached = yield from self._online_epoch(run, phase, epoch)
                metrics = {"epoch": len(self.history_) + 1, "phase": number, **reached}
                metrics |= run.progress(before, self.weights_)
                yield "epoch", metrics, {"weights": self.weights_}
                if phase.tol is not None and metrics["weight_change"] <= phase.tol:
                    break

    def _online_epoch(self, run: Training, phase: Phase, epoch: int) -> Epoch:
        """Show every row once, and return the rate and the radius reached."""
        X, n = run.X, len(run.X)
        order = run.rng.permutation(n) if self.shuffle else np.arange(n)
        t = epoch * n + np.arange(n, dtype=float)
        rates, radii = phase.rates(t, n), phase.radii(t, n)
        if run.quick and rates.max() <= fast.MAX_RATE:
            self.weights_ = run.checked(run.blocks.train(self.weights_, order, rates, radii))
        else:
            job = self.weights_, X, order, rates, radii, run.neighborhood, self.metric
            for step, (weights, winner, influence) in enumerate(train_online(*job)):
                before, self.weights_ = self.weights_, run.checked(weights)
                if run.detail == "sample":
                    state = {"weights": weights, "before": before, "row": int(order[step])}
                    state |= {"sample": X[order[step]], "winner": winner, "influence": influence}
                    yield "sample", {"rate": rates[step], "radius": radii[step]}, state
        return {"rate": rates[-1], "radius": radii[-1]}

    def _batch_epoch(self, run: Training, phase: Phase, epoch: int) -> dict[str, float]:
        """Move every unit once, and return the radius used."""
        radius = phase.radii(np.array([float(epoch)]), 1)[0]
        winners = run.winners(self.weights_)
        sums, counts = winner_totals(run.X, winners, len(self.weights_), run.row_weights)
        update = fast.update_in_bands if run.quick else batch_update
        moved = update(self.weights_, sums, counts, run.neighborhood, radius)
        self.weights_ = unit_rows(moved) if self.metric == "dot" else run.checked(moved)
        return {"radius": radius}

    def fit_steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        detail: str = "epoch",
        sample_weight: ArrayLike | None = None,
    ) -> Trace:
        """Return the steps of training.

        "epoch"   metrics: epoch, phase, rate (online), radius, weight_change, and error, which
                  is also given as quantization_error. state: weights
        "sample"  online only. metrics: rate, radius
                  state: weights, before, row, sample, winner, influence
        """
        with self._starting_afresh(X, detail) as rows:
            rng = random_generator(self.random_state)
            self.lattice_ = choose_lattice(self, rows)
            self.weights_ = self._start_weights(self.init, rows, rng)
            if self.metric == "dot":
                self.weights_ = unit_rows(self.weights_)
            batch, phases = choose_training(self, len(rows), weighted=sample_weight is not None)
            self.phases_ = []
            return self._trace(Training(self, rows, batch, phases, sample_weight, rng, detail))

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
        batch = trains_in_batch(self.algorithm, suits=sample_weight is not None)
        return self._trace(Training(self, self._rows(X), batch, phases, sample_weight, rng, detail))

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

    @property
    def _metric(self) -> str:
        return self.metric

    def _trace(self, run: Training) -> Trace:
        loop, start = self._train(run, len(self.phases_) + 1), {"weights": self.weights_}
        self.algorithm_ = "batch" if run.batch else "online"
        self.phases_ = [*self.phases_, *run.phases]
        return Trace(self, loop, run.X, epochs=run.epochs, kind="som", start=start)
