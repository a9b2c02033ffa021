"""Whether a map and its rows suit each other: outliers, a map's order, and plain gradients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neuralkit.mapping.scaling import ColumnScaling
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import (
    Indices,
    Matrix,
    Vector,
    distances_to,
    nearest_rows,
    principal_axes,
    rank_nearest,
)
from neuralkit.som import Map

MOST_TORN = 0.25  # of rows, on a map that has ordered


@dataclass(frozen=True, eq=False)
class Reach:
    """Where a map's own rows lay. A row beyond it is an outlier."""

    units: Indices  # those that won rows; the others may lie in empty space
    limit: float  # the distance from them, in scaled units

    @classmethod
    def learn(cls, som: Map, winners: Indices, distances: Vector) -> Self:
        """Return Tukey's far fence for the rows' distances from their units.

        It is no less than twice their upper quartile, or twice the map's spread along a column.
        """
        low, high = np.quantile(distances, [0.25, 0.75])
        spread = np.sqrt(som.weights_.var(axis=0).mean())
        return cls(np.unique(winners), float(max(high + 3 * (high - low), 2 * high, 2 * spread)))

    @classmethod
    def guess(cls, som: Map) -> Self:
        """Return a generous reach for a map that was saved without one: the width of the data."""
        variance = som.weights_.var(axis=0).sum()
        if som.scaling_.kind == "zscore":
            variance = max(variance, som.n_features_in_)
        return cls(np.arange(len(som.weights_)), float(2 * np.sqrt(variance)))

    def beyond(self, som: Map, X: Matrix, winners: Indices) -> Indices:
        """Return the numbers of the rows that are outliers. Wild values count in full."""
        scaling = som.scaling_
        rows = (
            scaling.apply(X, limited=False)
            if isinstance(scaling, ColumnScaling)
            else scaling.apply(X)
        )
        limit = self.limit + 1e-9 * np.abs(som.weights_).max()
        # A row that its own winner reaches needs no search.
        reached = np.isin(winners, self.units) & (
            distances_to(rows, som.weights_, winners) <= limit
        )
        if not len(rest := np.flatnonzero(~reached)):
            return rest
        return np.compress(nearest_rows(rows[rest], som.weights_[self.units])[1] > limit, rest)


def torn_share(som: Map, rows: Matrix) -> float:
    """Return the share of scaled rows whose two best units lie far apart on the grid."""
    if som.lattice_.n_units < 2:
        return 0.0
    best, second = rank_nearest(rows[:: 1 + len(rows) // 2000], som.weights_, 2).T
    places = som.lattice_.positions
    far = max(2, np.ptp(places, axis=0).max() / 4)
    return float(np.mean(som.lattice_.length((places[best] - places[second]).T) > far))


def gradients(variables: Variables, som: Map, rows: Matrix) -> list[str]:
    """Return the main ways in which columns rise and fall together, more than by chance."""
    _, variances, axes = principal_axes(rows)
    if len(rows) < 10 or not variances.any():
        return []
    # Among unrelated columns, the widest axis is this wide (Marchenko and Pastur, 1967).
    spreads = np.nanvar(rows, axis=0)
    widest = max(spreads[numbers].sum() for numbers in variables.columns.values())
    by_chance = widest * (1 + np.sqrt(len(variables.columns) / len(rows))) ** 2
    described = []
    for variance, axis in zip(variances[:2], axes, strict=False):
        if variance > 1.1 * by_chance:
            main = np.argsort(-np.abs(axis).round(6), kind="stable")[:4]
            traits = [
                variables.features[number].trait(axis[number] > 0)
                for number in main
                if abs(axis[number]) > np.abs(axis).max() / 2
            ]
            described.append(
                f"Towards the {_uphill(som, som.weights_ @ axis)}: {', '.join(traits)} "
                f"({variance / variances.sum():.0%} of the variance)."
            )
    return described


def _uphill(som: Map, heights: Vector) -> str:
    """Return the side of the map towards which some value per unit rises most."""
    places = np.pad(som.lattice_.positions, [(0, 0), (0, 1)])[:, :2]
    slopes = (heights - heights.mean()) @ places / places.std(axis=0).clip(1e-9)
    across, down = slopes
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "bottom" if down > 0 else "top"
