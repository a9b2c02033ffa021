"""A table's clusters, with the evidence for them; or, if it has none, its main gradients."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np

from neuralkit.clustering import silhouette
from neuralkit.language import N_, _
from neuralkit.mapping.scaling import COARSE
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Indices, Matrix, Vector, cross_counts, principal_axes
from neuralkit.som import REGION_METHODS, ClusterSearch, Map, find_regions

METHODS = ("gaps", *REGION_METHODS)
MOST_CLUSTERS, MOST_TRIED = 100, 10
SCORED_ROWS = 1500  # a silhouette compares every pair of rows, so it is taken on a sample
REDRAWN_ROWS = 1000

Method = TypeVar("Method", bound="Clustering")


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
    is_part: bool = False  # of another's rows, and so always told the count

    @cached_property
    def found(self) -> "Division":
        """The division into as many groups as this method finds."""
        if self.method != "gaps":
            return max(self.tried, key=lambda each: each.silhouette or -1)
        found = Division(self, self._search.divide()[0])
        return found if found.count <= MOST_CLUSTERS else self.divide(MOST_CLUSTERS)

    def divide(self, count: int) -> "Division":
        if count > self.most:
            problem = _(
                "The rows fall on {most} different units, too few for {count} clusters. Ask for "
                "fewer --clusters, or a larger --size."
            )
            raise ValueError(problem.format(most=self.most, count=count))
        if self.method == "gaps":
            return Division(self, self._search.divide(count)[0])
        groups = self._groups(count)
        by_size = np.argsort(-np.bincount(groups, self.hits), kind="stable")
        return Division(self, np.argsort(by_size)[groups])

    @cached_property
    def counts(self) -> list[Count]:
        """The count that was found, and its runners-up."""
        if self.method != "gaps":
            return [Count(each.count, each.silhouette) for each in self.tried]
        counts, best = [], self.found.count
        for count in range(max(best - 2, 1), min(best + 2, self.most) + 1):
            found = self._search.clusters(None if count == best < MOST_CLUSTERS else count)
            border = float(found.borders.min()) if count > 1 else None
            score = Division(self, found.units).silhouette
            counts.append(Count(count, score, border, float(found.splits.max())))
        return counts

    @cached_property
    def parts(self) -> list[Self]:
        """The same method, on each of some random parts of the rows."""
        rng, total = np.random.default_rng(0), len(self.rows)
        if self.method == "gaps":
            count, size = 3, min(round(0.8 * total), max(REDRAWN_ROWS, 50 * self.found.count))
        else:  # these always give an answer, and parts that share most rows would flatter them
            count, size = 5, min(math.ceil(total / 2), REDRAWN_ROWS)
        return [
            replace(self, rows=self.rows[part], winners=self.winners[part], is_part=True)
            for part in (rng.permutation(total)[:size] for _n in range(count))
        ]

    @cached_property
    def sample(self) -> tuple[Matrix, Indices]:
        """Some of the rows, with their units' weights for any blanks, and those units."""
        some = np.random.default_rng(0).permutation(len(self.rows))[:SCORED_ROWS]
        rows, seats = self.rows[some], self.winners[some]
        return np.where(np.isnan(rows), self.weights[seats], rows), seats

    @cached_property
    def hits(self) -> Indices:
        return np.bincount(self.winners, minlength=len(self.weights))

    @cached_property
    def most(self) -> int:
        if self.method == "gaps":
            return self._search.most
        return len(np.unique(self.weights[self.hits > 0], axis=0))

    @cached_property
    def _search(self) -> ClusterSearch:
        return ClusterSearch(self.rows, self.weights, self.winners, rejoin=not self.is_part)

    @cached_property
    def tried(self) -> list["Division"]:
        return [self.divide(n) for n in range(min(2, self.most), min(MOST_TRIED, self.most) + 1)]

    def _groups(self, count: int) -> Indices:
        return find_regions(self.weights, count, self.method, self.hits)


@dataclass(frozen=True, eq=False)
class Division:
    """A map's units in groups, numbered from 0 for the one with most rows."""

    clustering: Clustering
    units: Indices

    @property
    def count(self) -> int:
        return int(self.units.max()) + 1

    @property
    def shares(self) -> Vector:
        """Each group's share of the rows."""
        return np.bincount(self.units, self.clustering.hits) / len(self.clustering.rows)

    @cached_property
    def silhouette(self) -> float | None:
        rows, seats = self.clustering.sample
        return silhouette(rows, self.units[seats]) if np.ptp(self.units[seats]) else None

    @cached_property
    def stability(self) -> Vector:
        """For each group, its mean overlap with its best match among those of a part of the rows.

        Overlap is Jaccard's: the rows in both, over the rows in either (Hennig, 2007).
        """
        overlaps, winners = [], self.clustering.winners
        for part in self.clustering.parts:
            again = part.divide(min(self.count, part.most)).units
            both = cross_counts(self.units[winners], again[winners], (self.count,) * 2)
            either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
            overlaps.append((both / either.clip(1)).max(axis=1))
        return np.asarray(np.mean(overlaps, axis=0))


def cluster_table(variables: Variables, whole: Method) -> tuple[Method, list[str]]:
    """Return the clustering on the columns that have a say in it, and those that have none.

    Any category or code has gaps between its values, which would cut every cluster into as many
    parts. So it has a say only if another column agrees with it.
    """
    lone, rows = _lone_columns(variables, whole.rows), whole.rows
    if whole.method == "gaps":
        rows = _with_ties_spread(variables, rows)
    # The search closes the steps of each feature on its own, as it would any rounding. So a step
    # closes if it is one feature, and stays open if it is several. Either way its weight is kept.
    features, scales = [], []
    for name, numbers in variables.columns.items():
        if name in lone and (len(lone) < len(variables.columns) or whole.method == "gaps"):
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
    coarse = (values <= min(COARSE, len(rows) // 3)) & ~variables.is_taxon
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
    _mean, variances, axes = principal_axes(rows)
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
            side, share = _(_uphill(som, som.weights_ @ axis)), variance / variances.sum()
            sentence = _("Towards {side}: {traits} ({share:.0%} of the variance).")
            described.append(sentence.format(side=side, traits=", ".join(traits), share=share))
    return described


def _uphill(som: Map, heights: Vector) -> str:
    """Return the side of the map towards which some value per unit rises most."""
    places = np.pad(som.lattice_.positions, [(0, 0), (0, 1)])[:, :2]
    slopes = (heights - heights.mean()) @ places / places.std(axis=0).clip(1e-9)
    across, down = slopes
    if abs(across) > abs(down):
        return N_("the right") if across > 0 else N_("the left")
    return N_("the bottom") if down > 0 else N_("the top")
