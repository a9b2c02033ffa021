"""Curvilinear component analysis (Demartines and Hérault, 1997): a map without a lattice.

Units summarise the data. Each also has a free position on the map, moved until the units near it
there are as far from it as in the data. Far pairs stop counting, so the map can unroll and tear.
`trustworthiness` and `continuity` measure how much it, or any other map, folds and tears.

positions  (m, p) the units on the map
targets    the distances between units in the data
radius     λ, the map distance beyond which a pair does not count
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import KMeans
from neuralkit.core import Count, Start, Training, Transformer, geometric_path
from neuralkit.matrix import Matrix, Vector, as_training_matrix, random_generator
from neuralkit.matrix.checks import check_count, check_number, check_size, distinct_rows
from neuralkit.matrix.distances import chunks, euclidean, squared_euclidean
from neuralkit.matrix.fast import PairDistances
from neuralkit.matrix.nearest import rank_nearest
from neuralkit.matrix.statistics import principal_axes
from neuralkit.projection.pca import project

MAX_UNITS, MAX_ROWS = 5_000, 30_000
ANCHORS, PLACING_STEPS = 8, 20  # a new row is fitted to this many units, in this many steps


def curvilinear_update(
    positions: Matrix, pinned: int, targets: Vector, rate: float, radius: float
) -> Matrix:
    """Return the positions after those within the radius move toward their distance from one.

    Δy_j = rate · (X_ij - Y_ij) · (y_j - y_i) / Y_ij, for data distance X and map distance Y.
    """
    away = positions - positions[pinned]
    apart = np.sqrt(np.einsum("ij,ij->i", away, away))
    apart[apart == 0] = np.inf  # with no direction there is no move
    stretch = np.where(apart <= radius, rate * (targets / apart - 1), 0)
    moved: Matrix = positions + stretch[:, None] * away
    return moved


def stress(positions: Matrix, targets: Matrix, radius: float) -> float:
    """Return Σ (X - Y)² / Σ X² over the pairs within the radius on the map. 0 is perfect."""
    apart = PairDistances(positions).between()
    counted = targets * (near := apart <= radius)
    misfit = counted - apart * near
    return float(np.vdot(misfit, misfit) / (np.vdot(counted, counted) or 1))


def place(X: Matrix, units: Matrix, positions: Matrix, radius: float) -> Matrix:
    """Return the map positions at which rows best keep their distances to the nearest units."""
    anchors = rank_nearest(X, units, min(ANCHORS, len(units)))
    targets, fixed = euclidean(X[:, None], units[anchors]), positions[anchors]
    # Nearer units count for more, so a row on a unit lands on it. Those across a tear do not count.
    weights = np.divide(targets[:, :1], targets, out=np.ones_like(targets), where=targets > 0) ** 2
    weights *= euclidean(fixed, fixed[:, :1]) <= np.maximum(radius, 2 * targets)
    weights /= weights.sum(axis=1, keepdims=True)
    placed: Matrix = np.einsum("ra,rap->rp", weights, fixed)
    mean, pulls = placed, weights * targets
    for _ in range(PLACING_STEPS):
        # Each anchor proposes the point at the right distance from it, and they are averaged.
        away = placed[:, None] - fixed
        apart = np.sqrt(np.einsum("rap,rap->ra", away, away))
        placed = mean + np.einsum("ra,rap->rp", pulls / np.where(apart > 0, apart, 1), away)
    return placed


@dataclass(eq=False, repr=False)
class CurvilinearComponents(Transformer):
    """A projection that keeps short distances and gives up long ones.

    The rate falls from 0.5 to 0.05. `transform` puts a row where it best keeps its distances to
    its 8 nearest units.

    Parameters
    ----------
    n_components, epochs : int
        The dimensions of the map, and how many times each unit is pinned.
    max_units : int
        Up to this many distinct rows are units themselves; more are summarised by k-means.
    radius : float
        The last λ, as a share of the largest distance between units, which is the first.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    units_, positions_ : arrays
        The units in the data, (m, d), and on the map, (m, n_components).
    radius_ : float
        The λ reached, in the data's units.

    Examples
    --------
    >>> from neuralkit import CurvilinearComponents
    >>> places = CurvilinearComponents(1, random_state=0).fit_transform([[0, 0], [3, 4], [6, 8]])
    >>> (places[1:, 0] - places[0, 0]).round(2).tolist()
    [5.0, 10.0]
    """

    n_components: int = 2
    max_units: int = 400
    epochs: Count = 40
    radius: float = 0.2
    scaling: str = "none"
    random_state: int | None = None

    units_: Matrix = field(init=False)
    positions_: Matrix = field(init=False)
    radius_: float = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Start from the principal components. In an epoch each unit is pinned once.

        Metrics: epoch, rate, radius and error (also as stress). State: positions, and in a
        "sample" step the unit that is pinned.
        """
        count = check_count("n_components", self.n_components, high=X.shape[1])
        most = check_count("max_units", self.max_units, 2, MAX_UNITS)
        last = check_number("radius", self.radius, high=1, above_low=True)
        generator = random_generator(self.random_state)
        self.units_ = distinct_rows(X, most + 1)
        if len(self.units_) > most:
            seed = int(generator.integers(1 << 32))
            summary = KMeans(most, n_init=1, max_iter=10, random_state=seed)
            self.units_ = summary.fit(X).cluster_centers_
        mean, _, axes = principal_axes(self.units_)
        # Column by column in memory, since NumPy is slow along rows of two or three.
        self.positions_ = np.zeros((len(self.units_), count), order="F")
        self.positions_[:, : len(axes)] = project(self.units_, mean, axes[:count])
        targets = PairDistances(self.units_).between()
        self.radius_ = float(targets.max())
        progress = np.linspace(0, 1, self.epochs)
        rates, radii = geometric_path(0.5, 0.05, progress), self.radius_ * last**progress
        yield Start("unfolding", self.epochs, {"units": self.units_, "positions": self.positions_})

        for epoch, (rate, radius) in enumerate(zip(rates.tolist(), radii.tolist(), strict=True), 1):
            self.radius_, metrics = radius, {"epoch": epoch, "rate": rate, "radius": radius}
            for pinned in generator.permutation(len(targets)).tolist():
                moved = curvilinear_update(self.positions_, pinned, targets[pinned], rate, radius)
                self.positions_ = moved
                if detail == "sample":
                    yield "sample", metrics, {"positions": moved, "pinned": pinned}
            error = stress(self.positions_, targets, radius)
            metrics = {**metrics, "error": error, "stress": error}
            yield "epoch", metrics, {"positions": self.positions_}

    def _transform(self, rows: Matrix) -> Matrix:
        learned = self.units_, self.positions_, self.radius_
        parts = chunks(len(rows), ANCHORS * rows.shape[1], 1 << 18)
        return np.vstack([place(rows[part], *learned) for part in parts])


def trustworthiness(X: ArrayLike, Y: ArrayLike, n_neighbors: int = 5) -> float:
    """Return how far neighbours on any map, Y, are neighbours in the data, X. Folds lower it.

    1 is perfect, and 0.5 about chance (Venna and Kaski, 2001).
    """
    return _kept(as_training_matrix(Y), as_training_matrix(X), n_neighbors)


def continuity(X: ArrayLike, Y: ArrayLike, n_neighbors: int = 5) -> float:
    """Return how far neighbours in the data are neighbours on the map. Tears lower it."""
    return _kept(as_training_matrix(X), as_training_matrix(Y), n_neighbors)


def _kept(here: Matrix, there: Matrix, n_neighbors: int) -> float:
    """Return 1 minus the scaled sum of how far past k each neighbour here is ranked there."""
    n = len(here)
    if len(there) != n or n < 3:
        raise ValueError("X and Y must hold the same rows, and at least 3 of them.")
    check_size(here, MAX_ROWS, "This measure")
    k, excess = check_count("n_neighbors", n_neighbors, high=(n - 1) // 2), 0.0
    here, there = np.asfortranarray(here), np.asfortranarray(there)  # faster for narrow rows
    for row in range(n):
        near, far = squared_euclidean(here, here[row]), squared_euclidean(there, there[row])
        near[row] = far[row] = np.inf
        edge = np.partition(near, k - 1)[k - 1]
        neighbours = np.flatnonzero(near <= edge)
        past = np.maximum(np.sort(far).searchsorted(far[neighbours]) + 1 - k, 0)
        # Rows tied for the last places, as on one unit of a SOM, share those places equally.
        tied = near[neighbours] == edge
        excess += past[~tied].sum() + past[tied].mean() * (k - np.count_nonzero(~tied))
    return float(1 - 2 * excess / (n * k * (2 * n - 3 * k - 1)))
