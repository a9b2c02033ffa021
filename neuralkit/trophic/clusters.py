"""Guilds found in the data: clusters of species, or of a map's units, that live on the same foods.

owners    (stomachs,) the species, or the unit, that each stomach belongs to
profiles  (owners, foods) the share of an owner's stomachs in which each food is the largest
labels    (owners,) each owner's cluster, from 0

The profiles are joined in a tree. Each cut of the tree is mended by `settle`, and the cut with
the highest `modularity` is kept.
"""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from neuralkit.clustering import cut_tree
from neuralkit.clustering.agglomerative import merge_by_table, merges_from_pairs
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector, cross_counts, row_proportions
from neuralkit.trophic.indicators import Indicator, indicators
from neuralkit.trophic.statistics import numbered
from neuralkit.trophic.survey import UNRESOLVED, Survey

MOST_CLUSTERS = 30
MOST_LEAVES = 300  # of the tree. Owners with fewer stomachs join their clusters afterwards
RESAMPLES = 100  # or fewer for a tree of over 100 leaves
STABLE = 0.75  # a mean Jaccard similarity (Hennig, 2007)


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
    rng, meals = np.random.default_rng(seed), _Meals(survey, owners, diets)
    profiles = meals.profiles()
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
    for _round in range(min(RESAMPLES, RESAMPLES**2 // len(leaves)) * meals.can_be_resampled):
        drawn = meals.profiles(rng)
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


class _Meals:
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
