"""Radial basis function networks: Gaussian units on fixed centres, then one linear layer.

The centres are found without looking at the targets. The layer above them is a least-squares
problem, so it is solved in one step.
"""

from __future__ import annotations

import copy
import os
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import KMeans
from neuralkit.core import Model, Training
from neuralkit.feedforward.mlp import respond
from neuralkit.feedforward.network import (
    Network,
    NetworkClassifier,
    NetworkRegressor,
    gaussian_units,
    loss,
)
from neuralkit.matrix import Matrix, Vector, distances_to, rank_nearest
from neuralkit.matrix.checks import as_matrix, check_count, check_number

MAX_CENTRES = 5_000
RIDGES = np.logspace(-8, 1, 19)  # those tried


def centre_spacing(centres: Matrix) -> float:
    """Return the mean distance from a centre to its nearest other, or 1 if they all coincide."""
    distinct = np.unique(centres, axis=0)
    if len(distinct) == 1:
        return 1.0
    return float(distances_to(distinct, distinct, rank_nearest(distinct, distinct, 2)[:, 1]).mean())


def output_layer(units: Matrix, targets: Matrix, ridges: ArrayLike) -> tuple[float, Matrix, Vector]:
    """Return the (error, weights, biases) that minimise |units·w + b - targets|² + ridge·|w|².

    Of the ridges given, it takes the one with the least error. That is the leave-one-out error:
    on each row, that of a fit without the row. A linear fit yields it without being repeated.
    """
    mean_unit, mean_target = units.mean(axis=0), targets.mean(axis=0)
    units, targets = units - mean_unit, targets - mean_target
    eigenvalues, axes = np.linalg.eigh(units.T @ units)
    turned = units @ axes  # its columns are uncorrelated, so each gets its weight separately
    pulls, squares = turned.T @ targets, np.square(turned, out=units)  # reuses the centred copy
    fits = []
    for ridge in np.atleast_1d(ridges):
        shrink = 1 / (eigenvalues.clip(min=0) + ridge)
        weights = pulls * shrink[:, None]
        leverage = squares @ shrink + 1 / len(units)  # a target's share in its own output
        misses = (targets - turned @ weights) / np.maximum(1 - leverage, 1e-12)[:, None]
        fits.append((float(np.mean(misses**2)), weights))
    error, weights = min(fits, key=lambda fit: fit[0])
    return error, axes @ weights, mean_target - mean_unit @ axes @ weights


@dataclass(eq=False, repr=False)
class RadialNetwork(Network):
    """The training that `RBFNetwork` and `RBFRegressor` share. `RBFNetwork` lists the settings."""

    centres: int | ArrayLike | Model | None = None
    width: float | None = None
    ridge: float | None = None
    scaling: str | None = "zscore"
    random_state: int | None = None

    centres_: Matrix = field(init=False)
    width_: float = field(init=False)
    weights_: Matrix = field(init=False)
    biases_: Vector = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield two steps: "centres", once they are placed, and "epoch", once all is solved."""
        for name in ("width", "ridge"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), 1e-100, 1e100)
        given = self._learn_targets(y, len(X))
        targets = self._targets(given, len(X))
        self.centres_ = self._place_centres(X)
        check_count("The number of centres", len(self.centres_), high=MAX_CENTRES)
        self.width_ = self.width or centre_spacing(self.centres_)
        self.weights_ = np.zeros((len(self.centres_), targets.shape[1]))
        self.biases_ = targets.mean(axis=0)
        yield self._start(given, epochs=1)

        yield "centres", {}, self.network()
        # A handful of rows, such as a truth table, say nothing about each other: fit them closely.
        few = len(X) < 20
        ridges = self.ridge or (1e-5 if few else RIDGES)
        factors = [1] if few or self.width else [4, 2, 1, 0.5]
        start, least = self.width_, np.inf
        units = gaussian_units(X, self.centres_, start * factors[0])
        for factor in factors:
            error, weights, biases = output_layer(units, targets, ridges)
            if error < least:
                least, outputs = error, units @ weights + biases
                self.width_, self.weights_, self.biases_ = start * factor, weights, biases
            units = np.square(np.square(units))  # the same Gaussians at half the width
        error = loss(outputs, targets, "linear")
        metrics = {"epoch": 1, "error": error, "loss": error}
        yield "epoch", metrics | self._quality(outputs, targets), self.network()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the trained network. A model given as `centres` is saved as the centres it gave."""
        saved = copy.copy(self)
        if isinstance(self.centres, Model):
            saved.centres = self.scaling_.invert(self.centres_)
        Model.save(saved, path)

    def _place_centres(self, rows: Matrix) -> Matrix:
        source: Any = self.centres
        if source is None:
            source = min(len(np.unique(rows, axis=0)), int(np.clip(4 * len(rows) ** 0.5, 16, 300)))
        if np.isscalar(source):
            count = check_count("centres", source, high=MAX_CENTRES)
            kmeans = KMeans(count, n_init=1, max_iter=30, random_state=self.random_state)
            return kmeans.fit(rows).cluster_centers_
        if isinstance(source, Model):
            if not hasattr(source, "scaling_"):  # it has yet to be trained
                source = copy.copy(source).fit(self.scaling_.invert(rows))
            source = self._prototypes(source)
        if as_matrix(source, "centres").shape[1] != rows.shape[1]:
            raise ValueError(f"Each centre needs {rows.shape[1]} values, one per column of X.")
        return self._rows(source).copy()

    def _prototypes(self, model: Any) -> Matrix:
        """Return a trained map's units or a clustering's centres, in the data's own units."""
        name = "weights_" if hasattr(model, "lattice_") else "cluster_centers_"
        if not hasattr(model, name):
            raise ValueError(f"centres must be a map or KMeans; got {type(model).__name__}.")
        ours, theirs = self.column_names_, model.column_names_
        if ours and theirs and ours != theirs:
            raise ValueError(f"The centres have columns {theirs}; X has {ours}.")
        if model.scaling_.kind == "proportion" != self.scaling:
            raise ValueError("These centres are proportions, so set scaling='proportion' here too.")
        return np.asarray(model.scaling_.invert(getattr(model, name)))

    def _outputs(self, rows: Matrix) -> Matrix:
        return respond(self.network(), rows)

    def network(self) -> dict[str, Any]:
        """Return the live arrays that `respond` needs."""
        layer = {"weights": [self.weights_], "biases": [self.biases_]}
        units = {"centres": self.centres_, "width": self.width_}
        return {**units, **layer, "activation": "linear", "output": "linear"}


@dataclass(eq=False, repr=False)
class RBFNetwork(NetworkClassifier, RadialNetwork):
    """A radial basis function network that predicts classes.

    Training holds about 24 bytes for each pair of a row and a centre.

    Parameters
    ----------
    centres : int, array, map, KMeans or None
        How many k-means should place, the centres in the data's units, or a model whose prototypes
        they are; an untrained one is copied and trained. None places 4√n, from 16 to 300.
    width : float or None
        σ on the scaled columns. None tries ½, 1, 2 and 4 spacings, by leave-one-out error.
    ridge : float or None
        The penalty on squared weights. None chooses likewise, but fits under 20 rows closely.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    classes_ : array
    centres_, width_ : array and float, scaled as the rows are
    weights_, biases_ : (centres, outputs) and (outputs,) arrays

    Examples
    --------
    >>> from neuralkit import RBFNetwork
    >>> RBFNetwork().fit([[0], [1], [2]], ["out", "in", "out"]).predict([[0.9]]).tolist()
    ['in']
    """

    _for_quantities: ClassVar[str] = "RBFRegressor"


@dataclass(eq=False, repr=False)
class RBFRegressor(NetworkRegressor, RadialNetwork):
    """A radial basis function network that predicts quantities.

    Parameters
    ----------
    centres, width, ridge, scaling, random_state : as in `RBFNetwork`

    Attributes
    ----------
    centres_, width_, weights_, biases_ : as in `RBFNetwork`
    target_scaling_, target_shape_, target_names_ : y's z-scores, row shape and column names

    Examples
    --------
    >>> from neuralkit import RBFRegressor
    >>> RBFRegressor().fit([[1], [2], [3]], [10, 40, 90]).predict([[2]]).round()
    array([40.])
    """
