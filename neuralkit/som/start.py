"""What is settled before a map trains: its first weights, its defaults, and the checks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralkit.core import runs_fast
from neuralkit.matrix import Indices, Matrix, column_moments, principal_axes, repeated_search
from neuralkit.matrix.checks import as_matrix, as_row_weights, check_choice, check_count, check_flag
from neuralkit.matrix.distances import distances_to
from neuralkit.som.fast import BlockTrainer, blocks_suit
from neuralkit.som.lattice import Lattice, Neighborhood, mexican_hat
from neuralkit.som.phase import Phase

if TYPE_CHECKING:
    from neuralkit.som.kohonen import SOM

MAX_WEIGHTS = 100_000_000
LEASH = 100  # a unit that strays this many times the width of the data has been thrown out of it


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
    """Return mean + u·√λ₁·e₁ + v·√λ₂·e₂, with u and v from -1 to 1 and u along the longest side."""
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


def choose_lattice(som: SOM, X: Matrix) -> Lattice:
    """Return the lattice that the settings ask for."""
    kind, shape = som.lattice, som.shape
    if isinstance(kind, int) and isinstance(shape, int):
        raise ValueError(f"Give the map's sides as one pair: SOM(shape=({shape}, {kind})).")
    if shape is None and not isinstance(som.init, str):
        raise ValueError("Give the map's shape along with its initial weights.")
    if shape is None:
        shape = default_shape(X, kind, som.topology)
    if kind == "auto":
        kind = "hexagonal" if np.size(shape) == 2 else "rectangular"
    return Lattice.grid(shape, kind, som.topology)


def default_shape(X: Matrix, lattice: str, topology: str) -> tuple[int, ...]:
    """Return about 5√n units, with sides in the ratio of the data's two widest spreads."""
    n_units = 5 * math.sqrt(len(X))
    if lattice == "line" or topology == "ring":
        return (round(n_units),)
    first, second = np.append(principal_axes(X)[1], 0)[:2]
    # Past 4 to 1 a map is a strip, whatever the data's later directions hold.
    ratio = math.sqrt(first / second) if first < 16 * second else 4
    columns = max(2, round(math.sqrt(n_units / ratio)))
    rows = max(columns, round(n_units / columns))
    return (rows + rows % 2 if topology == "torus" else rows), columns


def trains_in_batch(algorithm: str, suits: bool) -> bool:
    """Return whether the `algorithm` setting means batch, given whether that suits the job."""
    check_choice("algorithm", algorithm, ("auto", "online", "batch"))
    return algorithm == "batch" or (algorithm == "auto" and suits)


def choose_training(som: SOM, n_rows: int, weighted: bool) -> tuple[bool, Sequence[Phase]]:
    """Return whether to train in batch, and for which phases."""
    if som.phases is not None:
        if som.epochs is not None:
            raise ValueError("Give epochs or phases, not both: each Phase has its own epochs.")
        return trains_in_batch(som.algorithm, weighted), som.phases
    epochs = None if som.epochs is None else check_count("epochs", som.epochs)
    n_units = som.lattice_.n_units
    if som.neighborhood == "mexican_hat":
        return trains_in_batch(som.algorithm, weighted), [hat_phase(n_rows, n_units, epochs)]
    batch = trains_in_batch(som.algorithm, weighted or n_rows > 2000 or n_units > 1000)
    ordered = isinstance(som.init, str) and som.init == "pca"
    return batch, default_phases(n_rows, som.lattice_, batch, ordered, epochs)


def default_phases(
    n_rows: int, lattice: Lattice, batch: bool, ordered: bool, epochs: int | None = None
) -> list[Phase]:
    """Return an ordering phase with a wide radius, then a tuning phase with a narrow one."""
    wide, narrow = max(1.5, max(lattice.shape) / (4 if ordered else 2)), 0.7 if batch else 0.5
    # Online, about 60 steps per unit in all: more buys little on the tables that we measured.
    online = 4 * min(100, max(2, math.ceil(max(1000, 15 * lattice.n_units) / n_rows)))
    total = epochs or (30 if batch else online)
    if total == 1:
        return [Phase(1, 0.3, (1.5 if batch else wide, narrow), "linear")]
    ordering = math.ceil(total * 2 / 5 if batch else total / 4)
    if batch:
        return [Phase(ordering, radius=(wide, 1.5)), Phase(total - ordering, radius=(1.5, narrow))]
    return [
        Phase(ordering, rate=0.3, radius=(wide, 1.5), decay="constant"),
        Phase(total - ordering, rate=0.3, radius=(1.5, narrow), decay="linear"),
    ]


def hat_phase(n_rows: int, n_units: int, epochs: int | None = None) -> Phase:
    """Return a phase for the Mexican hat, which drives a map apart if it trains for long."""
    epochs = epochs or math.ceil(max(2000, 20 * n_units) / n_rows)
    # The rates add up to 0.2 per unit. At 1, units left the tables that we measured.
    return Phase(
        epochs, min(0.4 * n_units / (epochs * n_rows), 0.02), radius=(3, 1), decay="linear"
    )


class Training:
    """One stretch of a SOM's training: its checked settings, and the watch kept on it.

    quick  whether fast.py may stand in for kohonen.py's equations
    """

    def __init__(
        self,
        som: SOM,
        X: Matrix,
        batch: bool,
        phases: Sequence[Phase],
        sample_weight: ArrayLike | None,
        rng: np.random.Generator,
        detail: str,
    ) -> None:
        self.X, self.batch, self.phases, self.rng, self.detail = X, batch, phases, rng, detail
        self.metric = check_choice(
            "metric", som.metric, ("euclidean", "manhattan", "cosine", "dot")
        )
        check_flag("shuffle", som.shuffle)
        self.neighborhood = Neighborhood(som.lattice_, som.neighborhood)
        _try_phases(phases, self.neighborhood, len(X))
        if batch and self.neighborhood.kernel is mexican_hat:
            raise ValueError(
                "The batch map is a weighted mean, so it cannot take the negative weights of "
                "neighborhood='mexican_hat'. Use algorithm='online'."
            )
        if sample_weight is not None and not batch:
            raise ValueError("sample_weight needs algorithm='batch'.")
        self.row_weights = None if sample_weight is None else as_row_weights(sample_weight, len(X))

        self.epochs, self._start = sum(phase.epochs for phase in phases), som.weights_
        # Rough microseconds for an epoch of the textbook's form.
        cost = len(self._start) ** 2 / 100 if batch else len(X) * (11 + self._start.size / 150)
        self.quick = runs_fast(som.engine, large=self.epochs * cost > 100_000) and (
            batch or (detail == "epoch" and blocks_suit(X, self.neighborhood, self.metric))
        )
        may_push = som.neighborhood == "mexican_hat" or callable(som.neighborhood)
        self._leash = _leash(X, self._start) if may_push and self.metric != "dot" else None
        self._watched = X if batch else _some(X)
        self._search = repeated_search(self._watched, len(self._start), self.metric)
        self._searched: Matrix | None = None

    @cached_property
    def blocks(self) -> BlockTrainer:
        return BlockTrainer(self.X, self.neighborhood)

    def winners(self, weights: Matrix) -> Indices:
        """Return the watched rows' winners. In batch, the search for the error serves twice."""
        if weights is not self._searched:
            self._searched, self._found = weights, self._search(weights)
        return self._found

    def progress(self, before: Matrix, after: Matrix) -> dict[str, float]:
        """Return an epoch's largest change of a weight, and its error on at most 256 rows."""
        error = mean_distance(_some(self._watched), after, _some(self.winners(after)), self.metric)
        change = np.abs(after - before).max()
        return {"weight_change": change, "quantization_error": error, "error": error}

    def checked(self, weights: Matrix) -> Matrix:
        """Return the weights, unless a kernel that pushes has thrown a unit out of the data."""
        if self._leash is not None and not np.abs(weights - self._start).max() <= self._leash:
            raise ValueError(
                "The weights flew apart: this neighbourhood pushes more than it pulls. "
                "Use a lower rate, a wider radius or the Gaussian kernel."
            )
        return weights


def mean_distance(X: Matrix, weights: Matrix, winners: Indices, metric: str = "euclidean") -> float:
    """Return the mean distance to the winners. A dot product picks winners but is no distance."""
    return float(distances_to(X, weights, winners, metric.replace("dot", "euclidean")).mean())


def _some(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:: math.ceil(len(rows) / 256)]


def _try_phases(phases: Sequence[Phase], neighborhood: Neighborhood, n_rows: int) -> None:
    """Try the user's own functions now, so that a failure cannot cost an earlier training."""
    if not isinstance(phases, list | tuple) or not all(isinstance(p, Phase) for p in phases):
        raise ValueError(f"phases must be a list such as [Phase(epochs=10)]; got {phases!r}.")
    for phase in phases:
        phase.rates(np.zeros(1), n_rows)
        pulls = neighborhood.kernel(neighborhood.levels, phase.radii(np.zeros(1), n_rows)[0])
        if np.shape(pulls) != neighborhood.levels.shape or not np.isfinite(pulls).all():
            raise ValueError("neighborhood must return one finite number for each distance.")


def _leash(X: Matrix, weights: Matrix) -> float:
    """Return how far a weight may move from its start, under a kernel that can push."""
    corners = np.vstack([np.fmin.reduce(X), np.fmax.reduce(X), weights])
    rounding = 1e-9 * np.nanmax(np.abs(corners))
    return float(LEASH * np.nanmax(np.ptp(corners, axis=0)) + rounding)
