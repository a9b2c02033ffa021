"""A table's clusters, with the evidence for them; or, if it has none, its main gradients."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuralkit.clustering import silhouette
from neuralkit.mapping.choosing import Variables
from neuralkit.mapping.scaling import COARSE
from neuralkit.matrix import Indices, Matrix, Vector, cross_counts, principal_axes
from neuralkit.som import REGION_METHODS, ClusterSearch, Map, find_regions

METHODS = ("gaps", *REGION_METHODS)
MOST_CLUSTERS, MOST_TRIED = 100, 10
SCORED_ROWS = 1500  # a silhouette compares every pair of rows, so it is taken on a sample
REDRAWS, REDRAWN_ROWS = 5, 1000


class Count(NamedTuple):
    """The case for one number of clusters. Only the method "gaps" has borders and splits."""

    n_clusters: int
    silhouette: float | None
    weakest_border: float | None = None
    strongest_split: float | None = None


@dataclass(frozen=True, eq=False)
class Clustering:
    """One way of dividing a map's units, given its scaled rows and their winners."""

    rows: Matrix
    weights: Matrix
    winners: Indices
    method: str = "gaps"
    asked: int | None = None

    @cached_property
    def units(self) -> Indices:
        """Each unit's cluster, from 0 for the one with most rows."""
        if self.asked is not None and self.asked > self._most:
            raise ValueError(
                f"The rows fall on {self._most} different units, too few for {self.asked} "
                "clusters. Ask for fewer --clusters, or a larger --size."
            )
        if self.asked is not None:
            return self._divide(self.asked)
        if self.method != "gaps":
            return self._divide(max(self.counts, key=lambda each: each.silhouette or -1).n_clusters)
        found = self._search.clusters()
        return found.units if found.count <= MOST_CLUSTERS else self._divide(MOST_CLUSTERS)

    @property
    def count(self) -> int:
        return int(self.units.max()) + 1

    @property
    def rule(self) -> str:
        """How the count came about."""
        method = "" if self.method == "gaps" else f", by {self.method}"
        if self.asked is not None:
            return f"as asked{method}"
        if method:
            return f"the best silhouette from 2 to {MOST_TRIED}{method}"
        if self.count == MOST_CLUSTERS:
            return "the most that are kept apart; there may be more"
        return "found where the rows thin out" if self.count > 1 else "as no gap parts the rows"

    @cached_property
    def counts(self) -> list[Count]:
        """The count and its runners-up."""
        if self.method != "gaps":
            tried = {*range(min(2, self._most), min(MOST_TRIED, self._most) + 1), self.asked or 0}
            return [Count(n, self._silhouette(self._divide(n))) for n in sorted(tried - {0})]
        counts = []
        for count in range(max(self.count - 2, 1), min(self.count + 2, self._most) + 1):
            chosen = self.asked is None and count == self.count < MOST_CLUSTERS
            found = self._search.clusters(None if chosen else count)
            border = float(found.borders.min()) if count > 1 else None
            counts.append(
                Count(count, self._silhouette(found.units), border, float(found.splits.max()))
            )
        return counts

    @cached_property
    def silhouette(self) -> float | None:
        return self._silhouette(self.units)

    @cached_property
    def stability(self) -> Vector:
        """For each cluster, its mean overlap with its best match among those of a part of the rows.

        Overlap is Jaccard's: the rows in both, over the rows in either (Hennig, 2007).
        """
        rng, overlaps = np.random.default_rng(0), []
        size = min(round(0.8 * len(self.rows)), max(REDRAWN_ROWS, 50 * self.count))
        # Parts of a long table share few rows, so each is a harder test, and fewer will do.
        for _ in range(REDRAWS if len(self.rows) < 10 * size else 3):
            part = rng.permutation(len(self.rows))[:size]
            again = Clustering(self.rows[part], self.weights, self.winners[part], self.method)
            units = again._divide(min(self.count, again._most))
            both = cross_counts(self.units[self.winners], units[self.winners], (self.count,) * 2)
            either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
            overlaps.append((both / either.clip(1)).max(axis=1))
        return np.asarray(np.mean(overlaps, axis=0))

    @cached_property
    def _search(self) -> ClusterSearch:
        return ClusterSearch(self.rows, self.weights, self.winners)

    @cached_property
    def _hits(self) -> Indices:
        return np.bincount(self.winners, minlength=len(self.weights))

    @cached_property
    def _most(self) -> int:
        if self.method == "gaps":
            return self._search.most
        return len(np.unique(self.weights[self._hits > 0], axis=0))

    def _divide(self, count: int) -> Indices:
        if self.method == "gaps":
            return self._search.clusters(count).units
        regions = find_regions(self.weights, count, self.method, self._hits)
        return np.argsort(np.argsort(-np.bincount(regions, self._hits), kind="stable"))[regions]

    def _silhouette(self, units: Indices) -> float | None:
        sample = np.random.default_rng(0).permutation(len(self.rows))[:SCORED_ROWS]
        rows, seats = self.rows[sample], self.winners[sample]
        complete = np.where(np.isnan(rows), self.weights[seats], rows)
        return silhouette(complete, units[seats]) if np.ptp(units[seats]) else None


def cluster_table(variables: Variables, whole: Clustering) -> tuple[Clustering, list[str]]:
    """Return the clustering on the columns that have a say in it, and those that have none.

    Any category or code has gaps between its values, which would cut every cluster into as many
    parts. So it has a say only if another column agrees with it.
    """
    lone, rows = _lone_columns(variables, whole.rows), whole.rows
    if whole.method == "gaps" and whole.asked is None:
        rows = _with_ties_spread(variables, rows)
    # The search closes the steps of each feature on its own, as it would any rounding. So a step
    # closes if it is one feature, and stays open if it is several. Either way its weight is kept.
    features, scales = [], []
    for name, numbers in variables.columns.items():
        if name in lone and (len(lone) < len(variables.columns) or whole.asked is None):
            continue
        heard = numbers.tolist()
        if len(numbers) > 1 and (len(rows) <= 50 or len(variables.columns) == 1):
            heard *= 3
        elif len(numbers) == 2:
            heard = heard[:1]
        features += heard
        scales += [np.sqrt(len(numbers) / len(heard))] * len(heard)
    rows, weights = (each[:, features or [0]] * (scales or 0) for each in (rows, whole.weights))
    return replace(whole, rows=rows, weights=weights), lone


def _with_ties_spread(variables: Variables, rows: Matrix) -> Matrix:
    """Return the rows with ties at a column's floor or ceiling, such as many zeros, spread out.

    Zero inflation leaves a gap in any table. It stays only if the other columns predict which rows
    are tied, by explaining most of the variance. Otherwise the ties join the near half of the rest.
    """
    some, ties = rows[:: 1 + len(rows) // 5000], []
    for number in np.flatnonzero(~variables.is_level).tolist():
        values, counts = np.unique(some[~np.isnan(some[:, number]), number], return_counts=True)
        is_spike = len(values) > 2 and counts.max() > 2 * np.sort(counts)[-2]
        if is_spike and counts.argmax() in (0, len(values) - 1):
            ties.append((number, values[counts.argmax()]))
    if not ties or 2 * (width := rows.shape[1] + len(ties)) > len(some):
        return rows
    both = np.column_stack([np.nan_to_num(some), *(some[:, at] == value for at, value in ties)])
    precision = np.linalg.inv(correlations(both) + 1e-6 * np.eye(width))
    rows, rng = rows.copy(), np.random.default_rng(0)
    for place, (number, value) in enumerate(ties, rows.shape[1]):
        own = np.ix_([place, number], [place, number])
        unexplained = np.linalg.inv(precision[own])[0, 0] * len(some) / (len(some) - width)
        tied, column = rows[:, number] == value, rows[:, number].copy()
        middle, spread = np.nanmedian(column[~tied]), np.nanstd(column[~tied])
        column[tied] = middle + np.copysign(rng.normal(0, spread, tied.sum()), value - middle)
        # If that widens the column, there was no gap to close, and it would only add noise.
        if unexplained > 0.5 and np.nanvar(column) < np.nanvar(rows[:, number]):
            rows[:, number] = column
    return rows


def _lone_columns(variables: Variables, rows: Matrix) -> list[str]:
    """Return the categories and codes that no other column agrees with."""
    some = rows[:: 1 + len(rows) // 5000]
    values = np.array([len(np.unique(column[~np.isnan(column)])) for column in some.T])
    coarse = values <= min(COARSE, len(rows) // 3)
    suspects = {name: each for name, each in variables.columns.items() if coarse[each[0]]}
    if not suspects or len(variables.columns) == 1 or rows.shape[1] > 2000:
        return []
    # Where such columns are most of the table, any agreement beyond chance will do.
    are_few = 2 * len(suspects) <= len(variables.columns)
    agreement, by_chance = np.abs(correlations(some)), min(3.5 / np.sqrt(len(some)), 0.9)
    lone = []
    for name, numbers in suspects.items():
        # Steps on a scale may follow a measurement. Either-or values need another of their kind.
        is_scale = values[numbers[0]] > 2
        others = coarse | is_scale | (not are_few)
        others[numbers] = False
        enough = max(by_chance, (0.3 if is_scale else 0.5) * are_few)
        is_judged = are_few or variables.is_level[numbers[0]]
        if is_judged and agreement[numbers][:, others].max(initial=0) < enough:
            lone.append(name)
    return lone


def correlations(scaled: Matrix) -> Matrix:
    """Return the correlation of each two features, on at most about 5,000 rows."""
    rows = scaled[:: 1 + len(scaled) // 5000]
    present = ~np.isnan(rows)
    centred = np.where(present, rows - np.nansum(rows, axis=0) / present.sum(axis=0).clip(1), 0)
    squares = (centred**2).T @ present  # of each feature, over the rows that the other has too
    return np.asarray(centred.T @ centred / np.sqrt(squares * squares.T).clip(1e-300))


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
