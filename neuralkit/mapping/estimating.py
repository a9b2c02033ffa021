"""What a map can tell of a row: whether it is an outlier, its blank cells, and its class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from neuralkit.mapping.scaling import ColumnScaling
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Indices, Labels, Matrix, Vector
from neuralkit.matrix.nearest import nearest_rows, rank_nearest
from neuralkit.matrix.statistics import cross_counts, group_sums
from neuralkit.som import SOM, Lattice, Map

CONSULTED = 5  # units whose weights are averaged for a blank
HIDDEN, TRIAL_ROWS = 0.15, 3000
MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Fence:
    """Tukey's fence around the units that a map's own rows won. A row beyond it is an outlier."""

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
        """Return a generous fence for a map that was saved without one: the width of the data."""
        variance = som.weights_.var(axis=0).sum()
        if som.scaling_.kind == "zscore":
            variance = max(variance, som.n_features_in_)
        return cls(np.arange(len(som.weights_)), float(2 * np.sqrt(variance)))

    def beyond(self, som: Map, X: Matrix) -> Indices:
        """Return the numbers of the rows that are outliers. Wild values count in full."""
        unlimited = {"limited": False} if isinstance(som.scaling_, ColumnScaling) else {}
        distances = nearest_rows(som.scaling_.apply(X, **unlimited), som.weights_[self.units])[1]
        return np.flatnonzero(distances > self.limit + 1e-9 * np.abs(som.weights_).max())


class FillError(NamedTuple):
    """The mean absolute error on hidden cells. For a category, the share that was wrong."""

    column: str
    blanks: int
    hidden: int
    by_map: float
    by_mean: float  # by the column's mean, or its commonest value


def estimate(rows: Matrix, weights: Matrix, winners: Indices) -> Matrix:
    """Return each scaled row as the map has it: the mean of its best units among the winners."""
    used = weights[np.unique(winners)]
    best = rank_nearest(rows, used, min(CONSULTED, 1 + len(used) // 8))
    return np.asarray(sum(used[units] for units in best.T) / best.shape[1])


def fill_errors(
    variables: Variables, som: Map, fence: Fence | None, retrain: bool
) -> list[FillError]:
    """Hide some known cells of the columns that have blanks, and see how well they are filled.

    With `retrain`, the estimates come from a new map that has never seen those cells.
    """
    rng = np.random.default_rng(0)
    X = rng.permutation(variables.known_rows)[:TRIAL_ROWS]
    blanks, holed = np.isnan(variables.known_rows).sum(axis=0).tolist(), X.copy()
    for numbers in variables.columns.values():
        known = np.flatnonzero(~np.isnan(X[:, numbers[0]]))
        if blanks[numbers[0]] and len(known) > 1:
            chosen = rng.permutation(known)[: int(np.ceil(HIDDEN * len(known)))]
            holed[np.ix_(chosen, numbers)] = np.nan
    emptied = np.isnan(holed).all(axis=1)
    holed[emptied] = X[emptied]

    rows, weights = som.scaling_.apply(holed), som.weights_
    if retrain and not np.isnan(rows).all(axis=0).any():
        weights = SOM(algorithm="batch", engine="fast", random_state=0).fit(rows).weights_
    units = fence.units if fence else rank_nearest(rows, weights, 1)[:, 0]
    guesses = som.scaling_.invert(estimate(rows, weights, units))

    errors = []
    for name, numbers in variables.columns.items():
        hidden = np.isnan(holed[:, numbers[0]]) & ~np.isnan(X[:, numbers[0]])
        if hidden.any():
            truth, mean = X[hidden][:, numbers], np.nanmean(holed[:, numbers], axis=0)
            misses = (_miss(truth, guess) for guess in (guesses[hidden][:, numbers], mean[None]))
            errors.append(FillError(name, blanks[numbers[0]], int(hidden.sum()), *misses))
    return errors


def _miss(truth: Matrix, guess: Matrix) -> float:
    if truth.shape[1] == 1:
        return float(np.abs(truth - guess).mean())
    return float(np.mean(truth.argmax(axis=1) != guess.argmax(axis=1)))


@dataclass(frozen=True, eq=False)
class Classes:
    """How many rows of each class every unit won."""

    column: str
    names: list[str]
    counts: Indices  # (units, classes)

    @classmethod
    def learn(cls, column: str, cells: Labels, winners: Indices, n_units: int) -> Self | None:
        """Return the classes in a column's cells, or None if they are too many. "" is no class."""
        names, own = np.unique(cells[cells != ""], return_inverse=True)
        if not 2 <= len(names) <= min(MOST_CLASSES, len(cells) // 2):
            return None
        counts = cross_counts(winners[cells != ""], own, (n_units, len(names)))
        return cls(column, names.tolist(), counts)

    def probabilities(self, lattice: Lattice, winners: Indices, own: Sequence[str] = ()) -> Matrix:
        """Return each row's chance of each class, from its unit's rows and its neighbours'.

        A row that the map was labelled with gives its `own` class, and then has no vote.
        """
        first, second = np.vstack([lattice.edges, lattice.edges[:, ::-1]]).T
        nearby = group_sums(self.counts[second].astype(float), first, lattice.n_units)
        # Half a row, shared as the classes are overall, keeps a few rows from giving certainty.
        overall = self.counts.sum(axis=0) / self.counts.sum()
        votes = (self.counts + nearby / 4 + overall / 2)[winners]
        if own:
            votes -= np.array(own)[:, None] == np.array(self.names)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))
