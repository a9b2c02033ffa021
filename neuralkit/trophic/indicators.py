"""The foods that mark a cluster out, by Dufrêne and Legendre's indicator value (IndVal).

diets   (members, foods)
labels  (members,) each one's cluster, from 0
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Array, Indices, Matrix, Vector, as_matrix, chunks
from neuralkit.trophic.statistics import CELLS, RESAMPLES, SIGNIFICANT, numbered

STAPLE = 0.1  # a food names a cluster only if it is this much of its diet
MOST_IN_A_NAME = 3


@dataclass(frozen=True)
class Indicator:
    food: str
    share: float  # of the cluster's diet
    value: float  # IndVal, from 0 to 1
    p: float | None  # None if the food indicates another cluster better


def indicator_values(diets: ArrayLike, labels: ArrayLike) -> Matrix:
    """Return each (cluster, food)'s IndVal: 1 if all its members eat the food, and no others do."""
    table = as_matrix(diets, "diets")
    return np.asarray(_values(table, numbered(labels, len(table), "labels")[None])[0])


def indicator_test(diets: Matrix, labels: Indices, rng: np.random.Generator) -> Vector:
    """Return how often shuffled labels give each food as high a value in any cluster."""
    observed = _values(diets, labels[None])[0].max(axis=0) - 1e-12
    as_high = np.zeros(diets.shape[1])
    for part in chunks(RESAMPLES, int(labels.max() + 1) * max(diets.shape), CELLS):
        shuffled = rng.permuted(np.tile(labels, (part.stop - part.start, 1)), axis=1)
        as_high += (_values(diets, shuffled).max(axis=1) >= observed).sum(axis=0)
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


def _values(diets: Matrix, labellings: Indices) -> Array:
    """Return the (labellings, clusters, foods) products of specificity and fidelity."""
    sizes = np.bincount(labellings[0])
    averaging = (labellings[:, None, :] == np.arange(len(sizes))[:, None]) / sizes[:, None]
    means, fidelity = averaging @ diets, averaging @ (diets > 0).astype(float)
    specificity = means / np.maximum(means.sum(axis=1, keepdims=True), 1e-300)
    return np.asarray(specificity * fidelity)
