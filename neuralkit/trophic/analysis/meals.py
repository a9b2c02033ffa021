"""Kinds of meal: a Kohonen map of single stomachs, whose units are joined in a tree and cut.

stomachs  (n, foods) the proportions in each non-empty stomach
diets     (used, foods) the mean of the stomachs on each unit that holds any
hits      (used,) how many stomachs that is
labels    (used,) each such unit's kind, from 0

The map sees only what was eaten: no species, no length and no guild.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import cut_tree, indicator_values
from neuralkit.clustering.agglomerative import merge_by_table, merges_from_pairs
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, Vector
from neuralkit.matrix.checks import check_count
from neuralkit.matrix.distances import pairwise_distances
from neuralkit.matrix.nearest import nearest_rows
from neuralkit.matrix.statistics import group_sums, row_proportions
from neuralkit.som import SOM, Phase
from neuralkit.trophic.analysis import clusters
from neuralkit.trophic.analysis.maps import MOST_BATCH_ROWS, map_rows
from neuralkit.trophic.analysis.settings import SHAPE
from neuralkit.trophic.survey import Survey, numbered

EMPTY = -1  # the unit, and the kind, of a stomach with no food or not chosen
MOST_KINDS, RAREST, ENOUGH = 12, 0.03, 30  # a kind that is found holds 3% of the stomachs, or 30
INDICATES = 0.25  # the IndVal from which a food marks a kind out (Dufrêne and Legendre, 1997)
AS_GOOD = 0.02  # a silhouette that is this near the best, with fewer kinds, is preferred
STEPS_PER_UNIT, MOST_EPOCHS = 500, 30  # Kohonen's rule of thumb; the limit of the first phase
BOOTSTRAPS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Meals:
    """The result of `find_meals`. `kinds[0]` has the number 1, and is the commonest."""

    survey: Survey
    som: SOM
    kinds: list[clusters.DietCluster]  # their members are units
    units: Indices  # (stomachs,) each one's unit, or EMPTY
    of_units: Indices  # (units,) each one's index into `kinds`
    merges: Matrix  # the tree of the units that hold stomachs

    @property
    def of_stomachs(self) -> Indices:
        """Each stomach's index into `kinds`, or EMPTY."""
        return np.where(self.units == EMPTY, EMPTY, self.of_units[self.units])

    def hits(self, chosen: Mask | Indices | slice = slice(None)) -> Indices:
        """Return how many of some stomachs lie on each unit."""
        units = self.units[chosen]
        return np.bincount(units[units != EMPTY], minlength=len(self.of_units))

    def among(self, chosen: Mask | Indices | slice = slice(None)) -> Indices:
        """Return how many of some stomachs are of each kind, as `among(survey.lengths > 30)`."""
        return np.bincount(self.of_units, self.hits(chosen)).astype(np.intp)


def find_meals(
    survey: Survey,
    count: int | None = None,
    shape: tuple[int, int] = SHAPE,
    *,
    som: SOM | None = None,
    chosen: Mask | bool = True,
) -> Meals:
    """Return `count` kinds of meal, or as many as fit best, on a new map or on a `som` of yours.

    A large survey is judged by a sample of its `chosen` stomachs, and then all are placed.

    >>> survey = Survey.from_arrays([[9, 1], [8, 0], [0, 3]], ["cod"] * 3, ["crabs", "fish"])
    >>> [kind.heading for kind in find_meals(survey).kinds]
    ['1. crabs', '2. fish']
    """
    fed, rng = np.flatnonzero(survey.fed & chosen), np.random.default_rng(0)
    sample = np.sort(rng.permutation(fed)[:MOST_BATCH_ROWS])
    stomachs = survey.proportions_of(sample)
    # The order of a file's rows and columns must not matter, so the map meets them in its own.
    order = np.lexsort(stomachs[:, np.argsort(survey.foods)].T.round(6))
    som = som or trained_map(stomachs[order], shape)
    units = np.full(len(survey), EMPTY)
    units[fed] = np.concatenate([som.predict(rows) for rows in map_rows(survey.part(fed))])

    used, owners, hits = np.unique(units[sample], return_inverse=True, return_counts=True)
    diets = row_proportions(group_sums(stomachs, owners, len(used)))
    merges = ward_tree(diets, hits)
    if count is None:
        count = best_count(stomachs, owners, merges)
    elif check_count("count", count) > len(used):
        raise ValueError(f"The stomachs lie on {len(used)} units: too few for {count} kinds.")
    labels = cut_tree(merges, count)

    # A unit with no stomach takes the kind of the most alike unit. Then kinds are ranked by size.
    of_units = labels[nearest_rows(som.weights_, som.weights_[used])[0]]
    of_units[used] = labels
    rank = np.argsort(np.argsort(-np.bincount(of_units[units[fed]]), kind="stable"))
    labels, of_units = rank[labels], rank[of_units]

    hauls = numbered(survey.hauls[sample], len(sample))
    weights = rng.exponential(size=(BOOTSTRAPS if hauls.any() else 0, hauls.max() + 1))
    again = [cut_tree(ward_tree(diets, np.bincount(owners, w[hauls])), count) for w in weights]
    stability = clusters.stabilities(labels[owners], [each[owners] for each in again])[0]

    means = row_proportions(group_sums(stomachs, labels[owners], count))
    values, kinds = indicator_values(stomachs, labels[owners]), []
    for at, mean in enumerate(means):
        name, foods = _named(survey.foods, mean, values[at])
        members = used[labels == at].tolist()
        kinds.append(clusters.DietCluster(at + 1, name, members, mean, foods, stability[at]))
    return Meals(survey, som, kinds, units, of_units, merges)


def _named(names: list[str], mean: Vector, values: Vector) -> tuple[str, list[clusters.Indicator]]:
    """Name a kind for its indicator foods or, if they are not most of it, for all its staples."""
    ranked = np.argsort(-mean, kind="stable")[: clusters.MOST_IN_A_NAME].tolist()
    foods = [clusters.Indicator(names[k], mean[k], values[k], None) for k in ranked]
    staples = [each for each in foods if each.share >= clusters.STAPLE]
    told = [each for each in staples if each.value >= INDICATES]
    if sum(each.share for each in told) < 1 - clusters.ALIKE:
        told = staples
    rest = [_("various prey")] if sum(each.share for each in told) < 1 / 2 else []
    return " + ".join([*(each.food for each in told), *rest]), told or foods


def trained_map(stomachs: Matrix, shape: tuple[int, int]) -> SOM:
    """Return a map that starts from the principal components, and is then ordered and tuned.

    It learns online. By the batch rule, two foods that once share a unit may never part.
    """
    epochs = min(-(-STEPS_PER_UNIT * shape[0] * shape[1] // (3 * len(stomachs))), MOST_EPOCHS)
    ordering = Phase(epochs, rate=0.5, radius=(max(shape) / 3 + 1, 1))
    phases = [ordering, Phase(2 * epochs, rate=0.1, radius=(1, 0))]
    som = SOM(shape, "hexagonal", algorithm="online", engine="fast", phases=phases, random_state=0)
    return som.fit(stomachs)


def ward_tree(diets: Matrix, hits: ArrayLike) -> Matrix:
    """Return Ward's tree, in which a unit weighs as much as its stomachs."""
    sizes = np.array(hits, dtype=float)
    pairs = 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    table = pairwise_distances(diets, diets) * np.sqrt(pairs)
    return merges_from_pairs(*merge_by_table(table, "ward", sizes))


def best_count(stomachs: Matrix, owners: Indices, merges: Matrix) -> int:
    """Return the cut with the best silhouette, before a kind gets rare or two get alike.

    A stomach's silhouette is (b - a) / max(a, b). Here a is its distance to the mean of its own
    kind, and b to the nearest other mean.
    """
    scores = {1: -1.0}
    for count in range(2, min(MOST_KINDS, len(merges) + 1) + 1):
        kinds = cut_tree(merges, count)[owners]
        means = row_proportions(group_sums(stomachs, kinds, count))
        closest = clusters.bray_curtis(means, means)[np.triu_indices(count, 1)].min()
        if closest < clusters.ALIKE or np.bincount(kinds).min() < min(RAREST * len(kinds), ENOUGH):
            break
        distances, is_own = pairwise_distances(stomachs, means), np.eye(count, dtype=bool)[kinds]
        a, b = distances[is_own], np.where(is_own, np.inf, distances).min(axis=1)
        scores[count] = np.mean((b - a) / np.maximum(a, b))
    return min(count for count in scores if scores[count] >= max(scores.values()) - AS_GOOD)
