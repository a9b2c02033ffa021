"""Guilds found in the data: clusters of species that live on the same foods.

owners  (stomachs,) the species that each stomach belongs to, or -1 for one that takes no part
diets   (owners, foods) each owner's mean diet
labels  (owners,) each owner's cluster, from 0, or UNASSIGNED

The diets are joined in a tree, which is cut where the mean silhouette is highest.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neuralkit.clustering import cut_tree
from neuralkit.clustering.agglomerative import merge_by_table, merges_from_pairs
from neuralkit.clustering.validity import indval
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector, cross_counts, group_sums, row_proportions
from neuralkit.trophic.analysis.statistics import RESAMPLES, SIGNIFICANT
from neuralkit.trophic.survey import UNRESOLVED, Survey, numbered

UNASSIGNED = -1
ALIKE, UNLIKE = 1 / 3, 2 / 3  # distances between diets that share two thirds, and one third
MOST_CLUSTERS = 30
MOST_LEAVES = 300  # of the tree. Owners with fewer stomachs join their clusters afterwards
BOOTSTRAPS = 100  # or fewer for a tree of over 100 leaves
STABLE = 0.75  # a mean Jaccard similarity (Hennig, 2007)

STAPLE = 0.1  # a food names a cluster only if it is this much of its diet
MAJOR = 1 / 3  # and from this much, even if the cluster is too small for its test
MOST_IN_A_NAME = 3


@dataclass(frozen=True)
class Indicator:
    food: str
    share: float  # of the cluster's diet
    value: float  # IndVal, from 0 to 1
    p: float | None  # None for a kind of meal, or if the food indicates another cluster better


@dataclass(frozen=True, eq=False)
class DietCluster:
    number: int  # from 1, the largest first
    name: str
    members: list[int]  # owners
    diet: Vector  # the mean of their mean diets
    indicators: list[Indicator]  # the foods that mark it out
    stability: float | None  # its mean Jaccard similarity to its best match in resampled surveys

    @property
    def heading(self) -> str:
        return f"{self.number}. {self.name}"


@dataclass(frozen=True, eq=False)
class DietClustering:
    clusters: list[DietCluster]
    labels: Indices
    stability: list[float | None]  # how often each owner stays with its cluster when resampled
    leaves: Indices  # the owners in the tree
    merges: Matrix  # the tree, as `clustering.linkage` gives one
    silhouette: float  # the mean, at the cut
    resamples: int
    cut: float  # the height at which the tree is cut
    overlaps: Matrix  # (owners, clusters) the mean part of its diet shared with each other member

    def of(self, owner: int) -> DietCluster | None:
        return None if self.labels[owner] == UNASSIGNED else self.clusters[int(self.labels[owner])]


def bray_curtis(diets: Matrix, others: Matrix) -> Matrix:
    """Return the distance from each diet to each other one: 1 less what they have in common."""
    return np.array([1 - np.minimum(diets, other).sum(axis=1) for other in others]).T.clip(min=0)


def diet_tree(diets: Matrix) -> Matrix:
    """Return the merges of average linkage on Bray-Curtis distances."""
    return merges_from_pairs(*merge_by_table(bray_curtis(diets, diets), "average"))


def silhouettes(distances: Matrix, labels: Indices) -> Vector:
    """Return (b - a) / max(a, b) for each owner, from -1 to 1 (Rousseeuw, 1987).

    a is its mean distance to the rest of its cluster, and b to the nearest other cluster. One
    that is alone usually scores 0, and then any two loners gain by joining, however unlike they
    are. Here it scores as if its company were UNLIKE it, and no less than 0.
    """
    is_member = np.equal.outer(labels, range(labels.max() + 1))
    sizes, totals = is_member.sum(axis=0), distances @ is_member
    if len(sizes) == 1:
        return np.zeros(len(labels))
    is_alone = sizes[labels] == 1
    a = np.where(is_alone, UNLIKE, totals[is_member] / np.maximum(sizes[labels] - 1, 1))
    b = np.where(is_member, np.inf, totals / sizes).min(axis=1)
    return np.asarray(np.where(is_alone & (b < a), 0, (b - a) / np.maximum(a, b)))


def find_clusters(survey: Survey, owners: Indices, seed: int = 0) -> DietClustering:
    """Return the owners' clusters. One whose silhouette is negative fits none, and gets none."""
    diets, rng = survey.mean_diets(owners), np.random.default_rng(seed)
    # Among owners with as many stomachs, chance chooses, and not the alphabet.
    sizes = np.bincount(owners[owners >= 0])
    leaves = np.sort(np.lexsort([rng.random(len(diets)), -sizes])[:MOST_LEAVES])
    merges, to_leaves = diet_tree(diets[leaves]), bray_curtis(diets, diets[leaves])
    # A silhouette knows no scale, and would part diets that are all but the same.
    most = min(1 + int(np.sum(merges[:, 2] > ALIKE)), MOST_CLUSTERS)
    counts = range(min(2, most), most + 1)
    fits = {k: silhouettes(to_leaves[leaves], cut_tree(merges, k)) for k in counts}
    count = max(fits, key=lambda k: fits[k].mean().round(9))

    def cut(diets: Matrix) -> Indices:
        branches = cut_tree(diet_tree(diets[leaves]), count)
        centres = row_proportions(group_sums(diets[leaves], branches, count))
        labels: Indices = bray_curtis(diets, centres).argmin(axis=1)
        labels[leaves] = branches
        return labels

    labels, fitting = cut(diets), np.ones(len(diets), dtype=bool)
    fitting[leaves] = fits[count] > -1e-9
    by_size = np.argsort(-np.bincount(labels[fitting], minlength=count), kind="stable")
    labels = np.where(fitting, np.argsort(by_size)[labels], UNASSIGNED)

    rounds = min(BOOTSTRAPS, BOOTSTRAPS**2 // len(leaves)) if count > 1 else 0
    again = [cut(drawn) for drawn in _resampled_diets(survey, owners, rounds, rng)]
    of_clusters, of_owners = stabilities(labels, again)
    # Resampling cannot move a diet that comes from one haul, and so proves nothing about it.
    is_sampled = _sampling_units(survey, owners) > 1
    clusters = [
        DietCluster(
            number=index + 1,
            name=_name(named_for, diets[labels == index], survey),
            members=np.flatnonzero(labels == index).tolist(),
            diet=diets[labels == index].mean(axis=0),
            indicators=named_for,
            stability=of_clusters[index] if is_sampled[labels == index].any() else None,
        )
        for index, named_for in enumerate(indicators(diets[fitting], labels[fitting], survey, rng))
    ]
    is_member = np.equal.outer(labels[leaves], range(count))
    is_other = np.not_equal.outer(range(len(diets)), leaves)
    company = np.where(is_other @ is_member, 1.0 * is_other @ is_member, np.nan)
    return DietClustering(
        clusters=clusters,
        labels=labels,
        stability=np.where(is_sampled, np.array(of_owners), np.array(None)).tolist(),
        leaves=leaves,
        merges=merges,
        silhouette=float(fits[count].mean()),
        resamples=len(again),
        cut=float(np.r_[0, merges[:, 2], 1][len(leaves) - count :][:2].mean()),
        overlaps=1 - to_leaves @ is_member / company,
    )


def _sampling_units(survey: Survey, owners: Indices) -> Indices | Vector:
    """Return the hauls behind each owner's diet or, if a row is a whole diet, the stomachs."""
    counted = owners >= 0
    if survey.is_summarised:
        return np.bincount(owners[counted], survey.sample_sizes[counted])
    return np.bincount(np.unique([owners[counted], survey.hauls[counted]], axis=1)[0])


def _name(named_for: list[Indicator], diets: Matrix, survey: Survey) -> str:
    """Name a cluster for its indicator foods, and then for any member's largest food."""
    if named_for[0].food in survey.non_foods:
        return f"{_(UNRESOLVED)} ({named_for[0].food})"
    largest = sorted(np.unique(diets.argmax(axis=1)), key=lambda at: -diets[:, at].sum())
    every = [each.food for each in named_for] + [survey.foods[at] for at in largest]
    foods = [food for food in dict.fromkeys(every) if food not in survey.non_foods]
    return " + ".join(foods[:MOST_IN_A_NAME] + [_("various prey")] * (len(foods) > MOST_IN_A_NAME))


def _resampled_diets(
    survey: Survey, owners: Indices, rounds: int, rng: np.random.Generator
) -> Iterator[Matrix]:
    """Yield the owners' diets as other surveys might find them, if there is a sample to draw on.

    Each haul gets a random weight (Rubin's Bayesian bootstrap). Unlike drawing hauls with
    replacement, that never loses a species.
    """
    cells = np.argwhere(survey.amounts)
    stomachs, foods = cells[owners[cells[:, 0]] >= 0].T
    shares = survey.amounts[stomachs, foods] / survey.totals[stomachs]
    hauls, width = numbered(survey.hauls, len(survey))[stomachs], len(survey.foods)
    is_sample = (survey.sample_sizes[stomachs] > 1).all() if survey.is_summarised else hauls.any()
    for _round in range(rounds if is_sample else 0):
        if survey.is_summarised:
            drawn = rng.gamma(shares * survey.sample_sizes[stomachs])
        else:
            drawn = shares * rng.exponential(size=hauls.max() + 1)[hauls]
        sums = np.bincount(owners[stomachs] * width + foods, drawn, (owners.max() + 1) * width)
        yield row_proportions(sums.reshape(-1, width))


def stabilities(
    labels: Indices, again: list[Indices]
) -> tuple[list[float | None], list[float | None]]:
    """Return how well each cluster, and each owner's place in it, outlast resampling."""
    if not again:
        return [None] * (labels.max() + 1), [None] * len(labels)
    similarities, stays, fitting = [], [], labels != UNASSIGNED
    for other in again:
        shared = cross_counts(labels[fitting], other[fitting], (labels.max() + 1, other.max() + 1))
        jaccard = shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared)
        similarities.append(jaccard.max(axis=1))
        stays.append(jaccard.argmax(axis=1)[labels] == other)
    of_owners = np.where(fitting, np.mean(stays, axis=0), np.array(None))
    return np.mean(similarities, axis=0).tolist(), of_owners.tolist()


def indicator_test(diets: Matrix, labels: Indices, rng: np.random.Generator) -> Vector:
    """Return how often shuffled labels give each food as high a value in any cluster."""
    observed = indval(diets, labels).max(axis=0) - 1e-12
    shuffled = [indval(diets, rng.permutation(labels)).max(axis=0) for _ in range(RESAMPLES)]
    return np.asarray((1 + np.sum(shuffled >= observed, axis=0)) / (1 + RESAMPLES))


def indicators(
    diets: Matrix, labels: Indices, survey: Survey, rng: np.random.Generator
) -> Iterator[list[Indicator]]:
    """Yield each cluster's most eaten indicator food, and any others that are significant.

    A cluster of mixed feeders may have no food of its own, and gets those that it eats most.
    """
    means = row_proportions(group_sums(diets, labels, labels.max() + 1))
    is_staple = means >= np.minimum(STAPLE, means.max(axis=1, keepdims=True))
    values, staples = indval(diets, labels), is_staple.any(axis=0)
    p_values = np.ones(len(staples))
    p_values[staples] = indicator_test(diets[:, staples], labels, rng)
    for mean, value, eaten in zip(means, values, is_staple, strict=True):
        ranked = np.argsort(-mean, kind="stable")[: eaten.sum()].tolist()
        own = {at: float(p_values[at]) for at in ranked if value[at] >= values[:, at].max()}
        chosen = [*own][:1] + [k for k in [*own][1:] if own[k] <= SIGNIFICANT or mean[k] >= MAJOR]
        yield [
            Indicator(survey.foods[at], float(mean[at]), float(value[at]), own.get(at))
            for at in (chosen or ranked)[:MOST_IN_A_NAME]
        ]
