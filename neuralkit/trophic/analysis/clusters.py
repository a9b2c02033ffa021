"""Guilds found in the data: clusters of species, or of a map's units, that live on the same foods.

owners    (stomachs,) the species, or the unit, that each stomach belongs to
profiles  (owners, foods) the share of an owner's stomachs in which each food is the largest
labels    (owners,) each owner's cluster, from 0

The profiles are joined in a tree. Each cut of the tree is mended by `settle`, and the cut with
the highest `modularity` is kept.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import cut_tree
from neuralkit.clustering.agglomerative import merge_by_table, merges_from_pairs
from neuralkit.language import _
from neuralkit.matrix import (
    Array,
    Indices,
    Labels,
    Matrix,
    Vector,
    as_matrix,
    chunks,
    cross_counts,
    nearest_rows,
    row_proportions,
)
from neuralkit.trophic.analysis.maps import DietMap
from neuralkit.trophic.analysis.statistics import CELLS, RESAMPLES, SIGNIFICANT
from neuralkit.trophic.survey import UNRESOLVED, Survey, numbered

MOST_CLUSTERS = 30
MOST_LEAVES = 300  # of the tree. Owners with fewer stomachs join their clusters afterwards
BOOTSTRAPS = 100  # or fewer for a tree of over 100 leaves
STABLE = 0.75  # a mean Jaccard similarity (Hennig, 2007)

STAPLE = 0.1  # a food names a cluster only if it is this much of its diet
MOST_IN_A_NAME = 3


@dataclass(frozen=True)
class Indicator:
    food: str
    share: float  # of the cluster's diet
    value: float  # IndVal, from 0 to 1
    p: float | None  # None if the food indicates another cluster better


@dataclass(frozen=True, eq=False)
class DietCluster:
    number: int  # from 1, the largest first
    name: str
    members: list[int]  # owners
    diet: Vector  # the mean of their mean diets
    indicators: list[Indicator]  # the foods that mark it out
    stability: float | None  # its mean Jaccard similarity to its best match in resampled surveys


@dataclass(frozen=True, eq=False)
class DietClustering:
    clusters: list[DietCluster]
    labels: Indices
    stability: list[float | None]  # how often each owner stays with its cluster when resampled
    leaves: Indices  # the owners in the tree
    merges: Matrix  # the tree, as `clustering.linkage` gives one
    modularity: float
    resamples: int

    def of(self, owner: int) -> DietCluster:
        return self.clusters[int(self.labels[owner])]


def bray_curtis(profiles: Matrix) -> Matrix:
    """Return the distance between every two rows of shares: 1 less what they have in common."""
    shared = np.zeros((len(profiles), len(profiles)))
    for food in profiles.T[profiles.any(axis=0)]:
        shared += np.minimum.outer(food, food)
    return np.asarray((1 - shared).clip(min=0))


def diet_tree(profiles: Matrix) -> Matrix:
    """Return the merges of average linkage on Bray-Curtis distances."""
    if len(profiles) == 1:
        return np.empty((0, 4))
    return merges_from_pairs(*merge_by_table(bray_curtis(profiles), "average"))


def food_homes(profiles: Matrix, labels: Indices) -> Matrix:
    """Return the (foods, clusters) table with a 1 for the cluster that lives most on each food."""
    clusters = np.eye(labels.max() + 1)
    means = row_proportions(clusters[labels].T @ profiles)
    return np.asarray(clusters[means.argmax(axis=0)])


def settle(profiles: Matrix, labels: Indices) -> Indices:
    """Move each owner to the cluster whose foods it lives on most, until none moves.

    A cluster that is no food's home loses its members, so the count can fall.
    """
    for _round in range(10):
        moved = (profiles @ food_homes(profiles, labels)).argmax(axis=1)
        if (moved == labels).all():
            break
        labels = np.unique(moved, return_inverse=True)[1]
    return labels


def modularity(profiles: Matrix, labels: Indices) -> float:
    """Return how much more of their own foods the clusters eat than average (Barber, 2007)."""
    excess = np.eye(labels.max() + 1)[labels].T @ (profiles - profiles.mean(axis=0))
    return float(excess.max(axis=0).sum() / len(profiles))


def find_clusters(
    survey: Survey, owners: Indices, seed: int = 0, non_foods: Container[str] = ()
) -> DietClustering:
    """Return the clusters of the owners of some non-empty stomachs. `non_foods` name none."""
    diets = survey.mean_diets(owners)
    rng, largest = np.random.default_rng(seed), _LargestFoods(survey, owners, diets)
    profiles = largest.profiles()
    # Among owners with as many stomachs, chance chooses, and not the alphabet.
    leaves = np.sort(np.lexsort([rng.random(len(profiles)), -np.bincount(owners)])[:MOST_LEAVES])

    def cut(profiles: Matrix, merges: Matrix, count: int) -> Indices:
        start = cut_tree(merges, count) if count > 1 else np.zeros(len(leaves), dtype=np.intp)
        joined = (profiles @ food_homes(profiles[leaves], start)).argmax(axis=1)
        return settle(profiles, np.unique(joined, return_inverse=True)[1])

    merges = diet_tree(profiles[leaves])
    counts = range(1, min(len(leaves), MOST_CLUSTERS) + 1)
    cuts = [cut(profiles, merges, count) for count in counts]
    scores = np.round([modularity(profiles, labels) for labels in cuts], 9)
    best = int(scores.argmax())
    by_size = np.argsort(-np.bincount(cuts[best]), kind="stable")
    labels = np.argsort(by_size)[cuts[best]]

    again = []
    for _round in range(min(BOOTSTRAPS, BOOTSTRAPS**2 // len(leaves)) * largest.can_be_resampled):
        drawn = largest.profiles(rng)
        again.append(cut(drawn, diet_tree(drawn[leaves]), counts[best]))
    of_clusters, of_owners = _stability(labels, again)

    named_for = indicators(diets, labels, survey.foods, rng)
    clusters = [
        DietCluster(
            number=index + 1,
            name=_name([each.food for each in named_for[index]], non_foods),
            members=np.flatnonzero(labels == index).tolist(),
            diet=diets[labels == index].mean(axis=0),
            indicators=named_for[index],
            stability=of_clusters[index],
        )
        for index in range(labels.max() + 1)
    ]
    return DietClustering(
        clusters, labels, of_owners, leaves, merges, float(scores[best]), len(again)
    )


def _name(foods: list[str], non_foods: Container[str]) -> str:
    name = " + ".join(food for food in foods if food not in non_foods)
    return name or f"{_(UNRESOLVED)} ({foods[0]})"


class _LargestFoods:
    """Each stomach's largest food, from which the profiles are counted."""

    def __init__(self, survey: Survey, owners: Indices, diets: Matrix) -> None:
        self.survey, self.shape = survey, (int(owners.max()) + 1, len(survey.foods))
        if survey.is_summarised:  # a whole species' diet is its own profile
            self.stomachs, foods = np.nonzero(survey.proportions)
            self.values = survey.proportions[self.stomachs, foods]
        else:  # a tie goes to the food that the owner eats more of, or else that all do
            leaning = 1e-7 * diets + 1e-11 * diets.mean(axis=0)
            blocks = (survey.proportions_of(at) + leaning[owners[at]] for at in survey.in_blocks())
            foods = np.concatenate([block.argmax(axis=1) for block in blocks])
            self.stomachs, self.values = np.arange(len(survey)), np.ones(len(survey))
        self.cells = owners[self.stomachs] * self.shape[1] + foods
        self.hauls = numbered(survey.hauls, len(survey))[self.stomachs]

    @property
    def can_be_resampled(self) -> bool:
        if self.survey.is_summarised:
            return bool((self.survey.sample_sizes > 1).all())
        return bool(self.hauls.max() > 0)

    def profiles(self, rng: np.random.Generator | None = None) -> Matrix:
        """Return the profiles, as they are or resampled.

        Resampling gives each haul a random weight (Rubin's Bayesian bootstrap). Unlike drawing
        hauls with replacement, it never loses a species.
        """
        values = self.values
        if rng and self.survey.is_summarised:
            values = rng.gamma(values * self.survey.sample_sizes[self.stomachs])
        elif rng:
            values = values * rng.exponential(size=self.hauls.max() + 1)[self.hauls]
        sums = np.bincount(self.cells, values, self.shape[0] * self.shape[1])
        return row_proportions(sums.reshape(self.shape))


def _stability(
    labels: Indices, again: list[Indices]
) -> tuple[list[float | None], list[float | None]]:
    """Return how well each cluster, and each owner's place in it, outlast resampling."""
    if not again:
        return [None] * (labels.max() + 1), [None] * len(labels)
    similarities, stays = [], []
    for other in again:
        shared = cross_counts(labels, other, (labels.max() + 1, other.max() + 1))
        jaccard = shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared)
        similarities.append(jaccard.max(axis=1))
        stays.append(jaccard.argmax(axis=1)[labels] == other)
    return np.mean(similarities, axis=0).tolist(), np.mean(stays, axis=0).tolist()


def indicator_values(diets: ArrayLike, labels: ArrayLike) -> Matrix:
    """Return each (cluster, food)'s IndVal: 1 if all its members eat the food, and no others do."""
    table = as_matrix(diets, "diets")
    return np.asarray(_indval(table, numbered(labels, len(table), "labels")[None])[0])


def indicator_test(diets: Matrix, labels: Indices, rng: np.random.Generator) -> Vector:
    """Return how often shuffled labels give each food as high a value in any cluster."""
    observed = _indval(diets, labels[None])[0].max(axis=0) - 1e-12
    as_high = np.zeros(diets.shape[1])
    for part in chunks(RESAMPLES, int(labels.max() + 1) * max(diets.shape), CELLS):
        shuffled = rng.permuted(np.tile(labels, (part.stop - part.start, 1)), axis=1)
        as_high += (_indval(diets, shuffled).max(axis=1) >= observed).sum(axis=0)
    return (1 + as_high) / (1 + RESAMPLES)


def indicators(
    diets: Matrix, labels: Indices, foods: list[str], rng: np.random.Generator
) -> list[list[Indicator]]:
    """Return each cluster's most eaten indicator food, and any others that are significant."""
    means = np.array([diets[labels == index].mean(axis=0) for index in range(labels.max() + 1)])
    is_staple = means >= np.minimum(STAPLE, means.max(axis=1, keepdims=True))
    staples = np.flatnonzero(is_staple.any(axis=0))
    values = indicator_values(diets[:, staples], labels)
    p_values = indicator_test(diets[:, staples], labels, rng)
    found = []
    for index, mean in enumerate(means[:, staples]):
        is_own = values[index] >= values.max(axis=0)
        ranked = [at for at in np.argsort(-mean, kind="stable") if is_staple[index, staples[at]]]
        own = [at for at in ranked if is_own[at]] or ranked[:1]
        chosen = [own[0], *(at for at in own[1:] if p_values[at] <= SIGNIFICANT)][:MOST_IN_A_NAME]
        found.append(
            [
                Indicator(
                    food=foods[staples[at]],
                    share=float(mean[at]),
                    value=float(values[index, at]),
                    p=float(p_values[at]) if is_own[at] else None,
                )
                for at in chosen
            ]
        )
    return found


def _indval(diets: Matrix, labellings: Indices) -> Array:
    """Return the (labellings, clusters, foods) products of specificity and fidelity."""
    sizes = np.bincount(labellings[0])
    averaging = (labellings[:, None, :] == np.arange(len(sizes))[:, None]) / sizes[:, None]
    means, fidelity = averaging @ diets, averaging @ (diets > 0).astype(float)
    specificity = means / np.maximum(means.sum(axis=1, keepdims=True), 1e-300)
    return np.asarray(specificity * fidelity)


@dataclass(frozen=True, eq=False)
class Meals:
    """The clusters of the units that hold stomachs, found as those of species are."""

    map: DietMap

    @cached_property
    def used(self) -> Indices:
        """The units that hold stomachs. They are the clustering's owners."""
        return np.flatnonzero(self.map.hits)

    @cached_property
    def clustering(self) -> DietClustering:
        owners = np.searchsorted(self.used, self.map.units)
        return find_clusters(self.map.survey, owners, self.map.settings.seed)

    @cached_property
    def of_units(self) -> Indices:
        """Each unit's kind, from 0. One with no stomach takes that of the most alike unit."""
        weights = self.map.som.weights_
        return self.clustering.labels[nearest_rows(weights, weights[self.used])[0]]

    @cached_property
    def of_stomachs(self) -> Indices:
        return self.clustering.labels[np.searchsorted(self.used, self.map.units)]

    def eaten_by(self, labels: Labels) -> dict[str, Indices]:
        """Return how many meals of each kind there are among the stomachs of each label."""
        names, rows = np.unique(labels, return_inverse=True)
        counts = cross_counts(rows, self.of_stomachs, (len(names), len(self.clustering.clusters)))
        return dict(zip(names.tolist(), counts, strict=True))

    def keenest(self, number: int) -> dict[str, float]:
        """Return the three species that eat a kind of meal most often, and how often."""
        shares = {
            k: float(n[number - 1] / n.sum()) for k, n in self.by_species.items() if n[number - 1]
        }
        return {name: shares[name] for name in sorted(shares, key=lambda name: -shares[name])[:3]}

    @cached_property
    def by_species(self) -> dict[str, Indices]:
        return self.eaten_by(self.map.survey.species)

    def among(self, survey: Survey) -> Indices:
        """Return how many meals of each kind there are among any non-empty stomachs."""
        kinds = self.of_units[self.map.place(survey)]
        return np.bincount(kinds, minlength=len(self.clustering.clusters))

    @property
    def foretold(self) -> float:
        """The share of stomachs whose kind is the commonest one for their largest food."""
        largest = self.map.survey.amounts.argmax(axis=1)
        return sum(int(counts.max()) for counts in self.eaten_by(largest).values()) / len(largest)
