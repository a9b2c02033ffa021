"""What a map can tell of a row: whether it is an outlier, its blank cells, and its class."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from neuralkit.io import Table
from neuralkit.mapping.choosing import Variables
from neuralkit.mapping.scaling import ColumnScaling
from neuralkit.matrix import (
    Indices,
    Matrix,
    Vector,
    cross_counts,
    distances_to,
    group_sums,
    nearest_rows,
    rank_nearest,
)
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
    blanks = {
        name: int(np.isnan(variables.known_rows[:, numbers[0]]).sum())
        for name, numbers in variables.columns.items()
    }
    holed = X.copy()
    for name, numbers in variables.columns.items():
        known = np.flatnonzero(~np.isnan(X[:, numbers[0]]))
        if blanks[name] and len(known) > 1:
            holed[np.ix_(rng.permutation(known)[: int(np.ceil(HIDDEN * len(known)))], numbers)] = (
                np.nan
            )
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
            errors.append(FillError(name, blanks[name], int(hidden.sum()), *misses))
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
    def learn(
        cls, column: str, names: list[str], own: Indices, winners: Indices, n_units: int
    ) -> Self:
        """`own` is each row's class among `names`, or -1 if it has none."""
        return cls(
            column, names, cross_counts(winners[own >= 0], own[own >= 0], (n_units, len(names)))
        )

    def probabilities(
        self, lattice: Lattice, winners: Indices, own: Indices | None = None
    ) -> Matrix:
        """Return each row's chance of each class, from its unit's rows and its neighbours'.

        A row that the map was labelled with gives its `own` class, and then has no vote.
        """
        first, second = np.vstack([lattice.edges, lattice.edges[:, ::-1]]).T
        nearby = group_sums(self.counts[second].astype(float), first, lattice.n_units)
        # Half a row, shared as the classes are overall, keeps a few rows from giving certainty.
        votes = (self.counts + nearby / 4 + self.counts.sum(axis=0) / self.counts.sum() / 2)[
            winners
        ]
        if own is not None:
            votes[own >= 0, own[own >= 0]] -= 1
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def classes_in(table: Table, column: str) -> tuple[list[str], Indices]:
    """Return a column's classes and each row's number among them; none if it has too many."""
    cells, missing = np.array(table.text(column)), table.missing(column)
    names = np.unique(cells[~missing])
    if not 2 <= len(names) <= min(MOST_CLASSES, len(table) // 2):
        return [], np.full(len(table), -1)
    return names.tolist(), np.where(missing, -1, np.searchsorted(names, cells))
