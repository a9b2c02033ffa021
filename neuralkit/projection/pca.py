"""Principal component analysis, the best flat view of the data: solved, and learned by neurons.

`PCA` takes the eigenvectors of the covariance matrix (Pearson, 1901; Hotelling, 1933).
`HebbianPCA` finds the same ones by the rules of Oja (1982) and Sanger (1989).

axes     (p, d) unit directions at right angles, the one of most variance first
rows     (n, d) inputs with their mean taken off; a single input is a table of one row
w        (d,) the weights of one neuron, whose output is y = w · x
weights  (p, d) those of p neurons
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Positive, Start, Training, Transformer
from neuralkit.matrix import Matrix, Vector, chunks, principal_axes, unit_rows
from neuralkit.matrix.checks import as_matrix, check_count, random_generator
from neuralkit.matrix.statistics import with_usual_signs


def project(X: Matrix, mean: Vector, axes: Matrix) -> Matrix:
    """Return the (n, p) coordinates of the rows along the axes."""
    coordinates: Matrix = (X - mean) @ axes.T
    return coordinates


def reconstruct(coordinates: Matrix, mean: Vector, axes: Matrix) -> Matrix:
    """Return the (n, d) points at these coordinates. What lay off the axes is lost."""
    points: Matrix = mean + coordinates @ axes
    return points


@dataclass(eq=False, repr=False)
class PCA(Transformer):
    """The projection on the directions of most variance.

    Parameters
    ----------
    n_components : int or None
        How many axes to keep. None keeps them all.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.

    Attributes
    ----------
    mean_, components_ : (d,) and (n_components, d) arrays
    explained_variance_, explained_variance_ratio_ : (n_components,) arrays
        The variance along each axis, and its share of all the variance.

    Examples
    --------
    >>> from neuralkit import PCA
    >>> PCA(1).fit([[0, 0], [3, 4], [6, 8]]).components_.round(2).tolist()
    [[0.6, 0.8]]
    """

    n_components: int | None = 2
    scaling: str = "none"

    mean_: Vector = field(init=False)
    components_: Matrix = field(init=False)
    explained_variance_: Vector = field(init=False)
    explained_variance_ratio_: Vector = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Find the axes, and yield one "component" step for each.

        Metrics: variance, and the share explained so far. State: mean and axes.
        """
        count = min(X.shape)
        if self.n_components is not None:
            count = check_count("n_components", self.n_components, high=count)
        self.mean_, variances, axes = principal_axes(X)
        self.components_, self.explained_variance_ = axes[:count].copy(), variances[:count]
        self.explained_variance_ratio_ = variances[:count] / (variances.sum() or 1)
        yield Start("axes", count, {"variances": self.explained_variance_})

        explained = self.explained_variance_ratio_.cumsum()
        for done, variance in enumerate(self.explained_variance_.tolist(), 1):
            metrics = {"variance": variance, "explained": explained[done - 1]}
            yield "component", metrics, {"mean": self.mean_, "axes": self.components_[:done]}

    def _transform(self, rows: Matrix) -> Matrix:
        axes = np.asfortranarray(self.components_)  # their transpose is the quicker to multiply by
        return np.vstack([project(rows[part], self.mean_, axes) for part in chunks(*rows.shape)])

    def inverse_transform(self, coordinates: ArrayLike) -> Matrix:
        """Return the rows at these coordinates, in the data's own units."""
        given, count = as_matrix(coordinates, "coordinates"), len(self.components_)
        if given.shape[1] != count:
            raise ValueError(f"coordinates must have {count} columns; got {given.shape[1]}.")
        return self.scaling_.invert(reconstruct(given, self.mean_, self.components_))


def hebb_rule(w: Vector, rows: Matrix, rate: float) -> Vector:
    """Return w + rate · y · x, averaged over the rows. By itself it grows without limit."""
    y = rows @ w
    change: Vector = rate * (y @ rows) / len(rows)
    return w + change


def oja_rule(w: Vector, rows: Matrix, rate: float) -> Vector:
    """Return Hebb's step less a forgetting term, rate · y² · w, which brings |w| to 1."""
    y = rows @ w
    forgetting: Vector = rate * (y @ y) / len(rows) * w
    return hebb_rule(w, rows, rate) - forgetting


def sanger_rule(weights: Matrix, rows: Matrix, rates: Vector) -> Matrix:
    """Return W + rate · (y xᵀ - LT[y yᵀ] W), averaged over the rows, with a rate for each neuron.

    LT keeps the lower triangle, so a neuron forgets what it and those before it account for.
    """
    y = rows @ weights.T  # every neuron sees the whole input
    hebb, forgetting = y.T @ rows, np.tril(y.T @ y) @ weights
    change: Matrix = np.reshape(rates, (-1, 1)) * (hebb - forgetting) / len(rows)
    return weights + change


def leftovers(weights: Matrix, rows: Matrix) -> Matrix:
    """Return the (p + 1, n) squared lengths of what the first 0, 1, ... p neurons miss."""
    squares = [np.vecdot(rows, rows)]
    for w, y in zip(weights, weights @ rows.T, strict=True):
        rows = rows - np.outer(y, w)
        squares.append(np.vecdot(rows, rows))
    return np.array(squares)


@dataclass(eq=False, repr=False)
class HebbianPCA(Transformer):
    """The directions of most variance, found without ever forming the covariance matrix.

    Parameters
    ----------
    n_components : int
        How many neurons there are. Each finds one axis.
    learning_rate : float or None
        A number is held constant. None suits each neuron's rate to its inputs, and lowers it to 0.
    epochs : int or None
        None takes about 3,000 steps, and at least 4 epochs.
    batch_size : int or None
        Rows per step. None takes 1 + n // 50, up to 256.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    mean_, weights_ : (d,) and (n_components, d) arrays
    components_ : (n_components, d) array
        The weights at length 1 and at right angles, signed as `PCA` signs its own.

    Examples
    --------
    >>> from neuralkit import HebbianPCA
    >>> HebbianPCA(1, random_state=0).fit([[0, 0], [3, 4], [6, 8]]).components_.round(2).tolist()
    [[0.6, 0.8]]
    """

    n_components: int = 2
    learning_rate: Positive | None = None
    epochs: Count | None = None
    batch_size: Count | None = None
    scaling: str = "none"
    random_state: int | None = None

    mean_: Vector = field(init=False)
    weights_: Matrix = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one step per epoch, and with "sample" one per batch too.

        Metrics: epoch, error and rate. State: axes, and in a sample step the batch's rows.
        """
        count = check_count("n_components", self.n_components, high=X.shape[1])
        size = min(self.batch_size or min(1 + len(X) // 50, 256), len(X))
        epochs = self.epochs or max(4, math.ceil(3000 / math.ceil(len(X) / size)))
        rng = random_generator(self.random_state)
        self.mean_ = X.mean(axis=0)
        self.weights_ = unit_rows(rng.normal(size=(count, X.shape[1])))
        rows = X - self.mean_
        yield Start("hebbian", epochs, {"mean": self.mean_, "axes": self.weights_})

        strengths = np.zeros(len(self.weights_))
        for epoch in range(1, epochs + 1):
            order = rng.permutation(len(rows))
            for part in chunks(len(rows), 1, size):
                batch = rows.take(order[part], axis=0)
                # A rate that followed every batch would favour the weak ones, so peaks fade slowly.
                strengths = np.maximum(0.99 * strengths, self._strengths(batch) / size)
                rates = self._rates(strengths, 1 - (epoch - 1) / epochs)
                moved = sanger_rule(self.weights_, batch, rates * (len(batch) / size))
                if not np.vdot(moved, moved) < 1e6:
                    raise ValueError("Training diverged. Use a lower learning_rate, or None.")
                self.weights_ = moved
                if detail == "sample":
                    yield "sample", {"epoch": epoch}, {"axes": moved, "rows": order[part]}
            missed = sum(leftovers(moved, rows[part])[-1].sum() for part in chunks(*rows.shape))
            metrics = {"epoch": epoch, "error": missed / len(rows), "rate": rates[0]}
            yield "epoch", metrics, {"axes": self.weights_}

    def _strengths(self, batch: Matrix) -> Vector:
        """Return the sum of squares of what is left to each neuron, and of its outputs."""
        squares = leftovers(self.weights_[:-1], batch) + (self.weights_ @ batch.T) ** 2
        return np.asarray(squares.sum(axis=1))

    def _rates(self, strengths: Vector, remaining: float) -> Vector:
        """Return each neuron's rate. The weaker its signals, the bolder it can be."""
        if self.learning_rate is not None:
            return np.full(len(strengths), self.learning_rate)
        return remaining**2 / (strengths + 1e-12 * (strengths[0] or 1))

    @property
    def components_(self) -> Matrix:
        """The weights, with the last of their error in length and in angle taken out."""
        return with_usual_signs(np.linalg.qr(self.weights_.T)[0].T)

    def _transform(self, rows: Matrix) -> Matrix:
        return project(rows, self.mean_, self.components_)
