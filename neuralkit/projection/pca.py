"""Principal component analysis (Pearson, 1901; Hotelling, 1933): the best flat view of the data.

axes  (p, d) unit directions at right angles, the one of most variance first
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Trace, Transformer
from neuralkit.matrix import Matrix, Vector, as_matrix, check_count, chunks, principal_axes


def project(X: Matrix, mean: Vector, axes: Matrix) -> Matrix:
    """Return the (n, p) coordinates of the rows along the axes."""
    coordinates: Matrix = (X - mean) @ axes.T
    return coordinates


def project_in_parts(X: Matrix, mean: Vector, axes: Matrix) -> Matrix:
    """Return the same without a centred copy of all the rows."""
    axes = np.asfortranarray(axes)  # their transpose is then the quicker to multiply by
    return np.vstack([project(X[part], mean, axes) for part in chunks(*X.shape)])


def reconstruct(coordinates: Matrix, mean: Vector, axes: Matrix) -> Matrix:
    """Return the (n, d) points at these coordinates. What lay off the axes is lost."""
    points: Matrix = mean + coordinates @ axes
    return points


@dataclass(eq=False, repr=False)
class PCA(Transformer):
    """The projection on the directions of most variance.

    Parameters
    ----------
    n_components : int, or None for all
    scaling : "none", "zscore", "range" or "proportion"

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

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch"
    ) -> Trace:
        """Find the axes now, and return one "component" step for each.

        Metrics: variance, and the share explained so far. State: mean and axes.
        """
        with self._starting_afresh(X, detail) as rows:
            count = min(rows.shape)
            if self.n_components is not None:
                count = check_count("n_components", self.n_components, high=count)
            self.mean_, variances, axes = principal_axes(rows)
            self.components_, self.explained_variance_ = axes[:count].copy(), variances[:count]
            self.explained_variance_ratio_ = variances[:count] / (variances.sum() or 1)
            start = {"variances": self.explained_variance_}
            return Trace(self, self._train(), rows, epochs=count, kind="axes", start=start)

    def _train(self) -> Loop:
        explained = self.explained_variance_ratio_.cumsum()
        for done, variance in enumerate(self.explained_variance_.tolist(), 1):
            metrics = {"variance": variance, "explained": explained[done - 1]}
            yield "component", metrics, {"mean": self.mean_, "axes": self.components_[:done]}

    def _transform(self, rows: Matrix) -> Matrix:
        return project_in_parts(rows, self.mean_, self.components_)

    def inverse_transform(self, coordinates: ArrayLike) -> Matrix:
        """Return the rows at these coordinates, in the data's own units."""
        given, count = as_matrix(coordinates, "coordinates"), len(self.components_)
        if given.shape[1] != count:
            raise ValueError(f"coordinates must have {count} columns; got {given.shape[1]}.")
        return self.scaling_.invert(reconstruct(given, self.mean_, self.components_))
