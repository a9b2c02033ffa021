"""How far a share, a diet or a change of diet can be trusted.

Fish that were caught together ate together, so the haul is the sampling unit throughout.

stomachs  (n, foods) proportions, one row per non-empty stomach of one species
hauls     (n,) the haul that caught each; None if every stomach stands alone
"""

import math
from collections import Counter
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import (
    Array,
    Indices,
    Matrix,
    Vector,
    as_matrix,
    check_count,
    check_number,
    chunks,
    cross_counts,
    group_sums,
    random_generator,
)
from neuralkit.trophic.survey import numbered

RESAMPLES = 999
SIGNIFICANT = 0.05
CELLS = 1 << 18  # resamples are made in blocks of about this many numbers


def wilson_interval(share: float, n: float, confidence: float = 0.9) -> tuple[float, float]:
    """Return Wilson's interval for a share observed in n independent stomachs."""
    low, high = wilson_limits(
        check_number("share", share, high=1), check_number("n", n, low=1), confidence
    )
    return float(low), float(high)


def wilson_limits(share: Array | float, n: Array | float, confidence: float) -> Array:
    """Return the lower and the upper limits of Wilson's interval, for any number of shares."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    pull = z**2 / n
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.array([np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)])


def effective_stomachs(stomachs: Matrix, hauls: Indices | None = None) -> Vector:
    """Return, for each column, how many independent yes-or-no stomachs would tell as much.

    That is p(1 - p) over the variance of the mean p. Hauls that differ make it fall, as far as
    the number of hauls.
    """
    n, mean = len(stomachs), stomachs.mean(axis=0)
    # A sample with no spread proves none: this much of the worst case is always assumed.
    doubt = 0.25 / n
    spread = mean * (1 - mean) + doubt
    independent = n * spread / (stomachs.var(axis=0) + doubt)
    units = numbered(hauls, n)
    weights = np.bincount(units) / n
    if len(weights) == n:
        return np.asarray(independent)
    if len(weights) == 1:
        return np.ones(len(mean))
    even_hauls = 1 / np.square(weights).sum()  # as many hauls of equal size would weigh the same
    deviations = group_sums(stomachs - mean, units, len(weights)) / n
    variance = (1 / (1 - weights)) @ np.square(deviations)
    effective = np.minimum(spread / (variance + doubt / even_hauls), independent)
    # The variance is itself an estimate, and a poor one from few hauls.
    return np.asarray(np.maximum(effective * (1 - 1 / even_hauls), even_hauls))


def diet_interval(
    stomachs: ArrayLike, hauls: ArrayLike | None = None, confidence: float = 0.95
) -> Matrix:
    """Return the (2, foods) lower and upper limits of the mean diet."""
    rows = as_matrix(stomachs, "stomachs")
    effective = effective_stomachs(rows, numbered(hauls, len(rows)))
    return wilson_limits(rows.mean(axis=0).clip(0, 1), effective, confidence)


def bootstrap_diet(
    stomachs: ArrayLike,
    confidence: float = 0.95,
    random_state: int | None = 0,
    hauls: ArrayLike | None = None,
) -> Matrix:
    """Return the limits of the mean diet by resampling. With few hauls, use `diet_interval`."""
    rows, rng = as_matrix(stomachs, "stomachs"), random_generator(random_state)
    units = numbered(hauls, len(rows))
    sizes = np.bincount(units)
    eaten, means = group_sums(rows, units, len(sizes)), []
    for part in chunks(RESAMPLES, len(sizes), CELLS):
        shape = part.stop - part.start, len(sizes)
        resample = np.repeat(np.arange(shape[0]), shape[1])
        times_drawn = cross_counts(resample, rng.integers(shape[1], size=len(resample)), shape)
        means.append(times_drawn @ eaten / (times_drawn @ sizes)[:, None])
    return np.quantile(np.vstack(means), [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)


def shift_test(
    stomachs: ArrayLike,
    periods: ArrayLike,
    permutations: int = RESAMPLES,
    random_state: int | None = 0,
    hauls: ArrayLike | None = None,
    *,
    enough: int | None = None,
) -> float | None:
    """Return the p-value of "the diet is the same in every period", or None with too few hauls.

    The periods may as well be size classes or species. A haul's stomachs of one period are a
    sample, and always move together. Hauls that hold one sample trade periods with each other;
    a haul that holds several has them trade among themselves. The statistic is the sum of
    squares between the periods' mean diets, as in PERMANOVA.

    Shuffling stops early once `enough` shuffles have matched it (Besag and Clifford, 1991).
    """
    rows, rng = as_matrix(stomachs, "stomachs"), random_generator(random_state)
    check_count("permutations", permutations)
    levels, units = numbered(periods, len(rows), "periods"), numbered(hauls, len(rows))
    _, first, sample = np.unique(
        units * (levels.max() + 1) + levels, return_index=True, return_inverse=True
    )
    labels, haul = levels[first], units[first]
    strata = np.where(np.bincount(haul)[haul] > 1, haul + 1, 0)
    if not _can_be_tested(labels, strata):
        return None
    eaten = group_sums(rows[:, rows.any(axis=0)], sample, len(first))
    between = _BetweenPeriods(eaten, np.bincount(sample), int(labels.max()) + 1)
    # Sparse stomachs give many exact ties, and rounding must not break them.
    observed = between(labels[None])[0] * (1 - 1e-11)
    as_large = done = 0
    while done < permutations and (enough is None or as_large < enough):
        count = min(permutations - done, max(done, 100), 1 + CELLS // between.cost)
        as_large += int((between(_shuffled(labels, strata, count, rng)) >= observed).sum())
        done += count
    return (1 + as_large) / (1 + done)


def benjamini_hochberg(p_values: ArrayLike) -> Vector:
    """Return q-values: calling every q ≤ 0.05 a shift keeps false calls to 5% of the calls."""
    p = np.asarray(p_values, dtype=float)
    largest_first = np.argsort(-p, kind="stable")
    q = np.empty_like(p)
    q[largest_first] = np.minimum.accumulate(p[largest_first] * len(p) / np.arange(len(p), 0, -1))
    return q


def _can_be_tested(labels: Indices, strata: Indices) -> bool:
    """Return whether two periods have two hauls each, and any outcome could give p ≤ 0.05."""
    if np.count_nonzero(np.bincount(labels) > 1) < 2:
        return False
    counts = cross_counts(strata, labels, (strata.max() + 1, labels.max() + 1)).astype(int)

    def log_orders(sizes: ArrayLike) -> float:
        return sum(math.lgamma(size + 1) for size in np.ravel(sizes).tolist() if size > 1)

    shuffles = log_orders(counts.sum(axis=1)) - log_orders(counts)
    # Periods that were sampled alike can swap names, and the statistic does not change.
    ties = log_orders(list(Counter(column.tobytes() for column in counts.T).values()))
    return ties - shuffles <= math.log(SIGNIFICANT) + 1e-9


def _shuffled(labels: Indices, strata: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Return `count` copies of the labels, each shuffled within every stratum."""
    shuffled = np.empty((count, len(labels)), dtype=labels.dtype)
    free, bound = np.flatnonzero(strata == 0), np.flatnonzero(strata)  # bound ones are in order
    shuffled[:, free] = rng.permuted(np.tile(labels[free], (count, 1)), axis=1)
    within = np.argsort(strata[bound] + rng.random((count, len(bound))), axis=1)
    shuffled[:, bound] = labels[bound][within]
    return shuffled


class _BetweenPeriods:
    """Gives Σ n·|the period's mean diet|² for each row of labels.

    That is the sum of squares between periods, plus a constant. Stomachs are sparse, so only the
    amounts that are not 0 are added up.
    """

    def __init__(self, eaten: Matrix, sizes: Indices, n_periods: int) -> None:
        table = np.column_stack([sizes, eaten])
        self.samples, self.columns = np.nonzero(table)
        self.values = table[self.samples, self.columns]
        self.shape = n_periods, table.shape[1]
        self.cost = len(self.values) + math.prod(self.shape)

    def __call__(self, labellings: Indices) -> Vector:
        count, (n_periods, width) = len(labellings), self.shape
        starts = (labellings + n_periods * np.arange(count)[:, None]) * width
        cells = starts.take(self.samples, axis=1) + self.columns
        sums = np.bincount(cells.ravel(), np.tile(self.values, count), count * n_periods * width)
        sums = sums.reshape(count, n_periods, width)
        return np.asarray((np.square(sums[..., 1:]).sum(axis=2) / sums[..., 0]).sum(axis=1))
