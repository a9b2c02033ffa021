"""What sets each cluster or segment apart from the other rows, in the table's own units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuralkit.clustering import indicator_values
from neuralkit.language import _
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Indices, Matrix, Vector
from neuralkit.matrix.distances import distances_to
from neuralkit.matrix.statistics import Scaling, group_sums, row_proportions
from neuralkit.text import figure

NOTABLE = 0.5  # standard deviations from the other rows' mean that make a column a trait
INDICATOR = 0.25  # the least IndVal, as Dufrêne and Legendre (1997) take it
MOST_TRAITS = 3


@dataclass(frozen=True, eq=False)
class Cluster:
    """A cluster, or a segment."""

    number: int
    rows: int
    means: Vector  # of each feature, in the table's units; NaN where the cluster has no value
    traits: list[str]  # such as "high depth", the most marked first
    examples: list[str]  # labels of the rows nearest to its mean
    sentence: str
    other_means: Vector  # of the columns that the map did not learn from
    indicators: dict[str, float]  # its indicator species, and their IndVal

    @property
    def typical(self) -> str:
        return _("Typical: {rows}.").format(rows=", ".join(self.examples)) if self.rows else ""


class Profiles:
    """Sums of some columns over each unit's rows, from which any group's means follow quickly."""

    def __init__(
        self, variables: Variables, X: Matrix, scaled: Matrix, winners: Indices, n_units: int
    ) -> None:
        # Traits compare a group with this table's other rows, whatever scaling the map has.
        whole = Scaling.learn(np.where(np.isnan(scaled).all(axis=0), 0, scaled), "zscore")
        self.variables = variables
        self.present = group_sums(np.isfinite(X), winners, n_units)
        self.sums = group_sums(np.nan_to_num(X), winners, n_units)
        self.scores = group_sums(np.nan_to_num(whole.apply(scaled)), winners, n_units)
        self.whole = whole

    def means(self, sums: Matrix, groups: Indices) -> Matrix:
        """Return each group's mean of the cells that it has; NaN where it has none."""
        totals, present = (group_sums(x, groups, groups.max() + 1) for x in (sums, self.present))
        return np.divide(totals, present, out=np.full_like(totals, np.nan), where=present > 0)

    def traits(self, inside: Indices) -> Iterator[tuple[str, str]]:
        """Yield the most marked traits of the units where `inside` is 1, each with its figures."""
        if inside.all() or not inside.any():
            return
        rest, own = self.means(self.sums, inside)
        departure = np.nan_to_num(np.diff(self.means(self.scores, inside), axis=0)[0])
        # A category marks a group by the value that most of its rows have.
        departure[self.variables.is_level & ~((departure > 0) & (own > 0.5))] = 0
        departure[self.variables.is_taxon] = 0
        # Rounding lets columns that tie keep the table's order.
        for number in np.argsort(-np.abs(departure).round(6), kind="stable")[:MOST_TRAITS]:
            if abs(departure[number]) >= NOTABLE:
                feature, gap = self.variables.features[number], abs(own[number] - rest[number])
                ours, theirs = (self.variables.shown(number, x[number], gap) for x in (own, rest))
                figures = _("{ours} against {theirs}").format(ours=ours, theirs=theirs)
                yield feature.trait(departure[number] > 0), figures


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes any division of a map's units."""

    learned: Variables
    others: Variables  # columns that the map did not learn from
    scaled: Matrix
    winners: Indices
    labels: Sequence[str]
    n_units: int

    @cached_property
    def own_profiles(self) -> Profiles:
        rows = self.learned.known_rows
        return Profiles(self.learned, rows, self.scaled, self.winners, self.n_units)

    @cached_property
    def other_profiles(self) -> Profiles:
        rows = self.others.X[self.learned.known]
        return Profiles(self.others, rows, rows, self.winners, self.n_units)

    def describe(self, groups: Indices) -> list[Cluster]:
        own, other, members = self.own_profiles, self.other_profiles, groups[self.winners]
        means, other_means = own.means(own.sums, groups), other.means(other.sums, groups)
        centres = own.whole.invert(np.nan_to_num(own.means(own.scores, groups)))
        from_centre = distances_to(self.scaled, centres, members)
        from_centre[np.isnan(self.scaled).any(axis=1)] += from_centre.max()  # whole rows first
        described = []
        for number, indicators in enumerate(self._indicators(members, len(means))):
            rows, inside = np.flatnonzero(members == number), (groups == number).astype(np.intp)
            typical = rows[np.argsort(from_centre[rows], kind="stable")[:30]]
            examples = list(dict.fromkeys(self.labels[row] for row in typical))[:3]
            traits = dict(own.traits(inside))
            can_compare = 0 < len(rows) < len(members)
            sentence = _sentence(traits, indicators, dict(other.traits(inside))) * can_compare
            profile = means[number], [*indicators, *traits][:MOST_TRAITS], examples
            described.append(
                Cluster(number, len(rows), *profile, sentence, other_means[number], indicators)
            )
        return described

    def _indicators(self, members: Indices, count: int) -> list[dict[str, float]]:
        """Return the species that most mark each group: common in it, and scarce in the others."""
        taxa, found = self.learned.taxa, [dict[str, float]() for _group in range(count)]
        present, codes = np.unique(members, return_inverse=True)
        if taxa and len(present) > 1:
            amounts = np.nan_to_num(self.learned.known_rows[:, self.learned.is_taxon])
            values = indicator_values(row_proportions(amounts), codes)
            for taxon in np.argsort(-values.max(axis=0), kind="stable"):
                best, value = present[values[:, taxon].argmax()], float(values[:, taxon].max())
                if value >= INDICATOR and len(found[best]) < MOST_TRAITS:
                    found[best][taxa[taxon]] = value
        return found


def _sentence(traits: dict[str, str], indicators: dict[str, float], others: dict[str, str]) -> str:
    marked = [f"{taxon} (IndVal {figure(round(value, 2))})" for taxon, value in indicators.items()]
    marked += [f"{trait} ({figures})" for trait, figures in traits.items()]
    sentence = _("Marked by {traits}.") if marked else _("No column sets it far from the rest.")
    if others:
        sentence += " " + _("Not learned, but also {others}.")
    also = ", ".join(f"{trait} ({figures})" for trait, figures in list(others.items())[:2])
    return sentence.format(traits=", ".join(marked), others=also)
