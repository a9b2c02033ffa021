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

from neuralkit.matrix import Array, Indices, Matrix, Vector
from neuralkit.matrix.checks import as_matrix, check_count, check_number, random_generator
from neuralkit.matrix.statistics import cross_counts, group_sums
from neuralkit.trophic.survey import numbered

RESAMPLES = 999
ROUNDING = 1e-8  # a sum of squares below this is no more than rounding error
SIGNIFICANT = 0.05
CELLS = 1 << 18  # resamples are made in blocks of about this many numbers


def wilson_interval(share: float, n: float, confidence: float = 0.9) -> tuple[float, float]:
    """Return Wilson's interval for a share observed in n independent stomachs."""
    share, n = check_number("share", share, high=1), check_number("n", n, low=1)
    low, high = wilson_limits(share, n, confidence)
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
    a haul that holds several has them trade among themselves. The statistic is `PseudoF`'s
    score, which compares mean diets however unequal the periods' sizes and spreads are.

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
    if np.ptp(eaten / np.bincount(sample)[:, None], axis=0).max(initial=0) < 1e-9:
        return 1.0  # every sample has one diet, and scores would differ only by their sizes
    n_periods = int(labels.max()) + 1
    pseudo_f = PseudoF(eaten, np.bincount(sample), n_periods)
    # Sparse stomachs give many exact ties, and rounding must not break them.
    observed = pseudo_f.score(labels[None])[0] - 1e-6
    block = 1 + CELLS // (n_periods * max(eaten.shape))
    as_large = done = 0
    while done < permutations and (enough is None or as_large < enough):
        count = min(permutations - done, max(done, 100), block)
        scores = pseudo_f.score(_shuffled(labels, strata, count, rng))
        as_large += int((scores >= observed).sum())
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


class PseudoF:
    """PERMANOVA's statistic for unequal spreads, F2 of Anderson and others (2017).

        F2 = Σ n·|m - the mean of all|² / Σ (1 - n/N)·V

    A period has n of the N stomachs, and their mean diet is m. V is n times the variance of m,
    taken between the period's samples. For single stomachs and one food, F2 is Brown and
    Forsythe's F.

    eaten       (samples, foods) the summed proportions of each sample's stomachs
    sizes       (samples,) how many stomachs each has
    labellings  (count, samples) each sample's period, in any number of shuffles
    """

    def __init__(self, eaten: Matrix, sizes: Indices, n_periods: int) -> None:
        self.table = np.column_stack([sizes, np.square(eaten).sum(axis=1) / sizes, eaten])
        self.sized_table = sizes[:, None] * self.table
        self.mean_diet, self.periods = eaten.sum(axis=0) / sizes.sum(), np.arange(n_periods)

    def __call__(self, labellings: Indices) -> tuple[Vector, Vector, Vector]:
        """Return F2, and its degrees of freedom: Mehrotra's above and Satterthwaite's below."""
        is_in = (labellings[:, None] == self.periods[:, None]).astype(float)
        sums, sized = np.tensordot(is_in, self.table, 1), np.tensordot(is_in, self.sized_table, 1)
        n, n_squared = sums[..., 0], sized[..., 0]
        diets, share = sums[..., 2:] / n[..., None], n / n.sum(axis=1, keepdims=True)
        between = np.vecdot(n, np.square(diets - self.mean_diet).sum(axis=2))
        # This is Σ |eaten - size·m|² over a period's samples, multiplied out.
        within = sized[..., 1] + np.vecdot(diets, n_squared[..., None] * diets - 2 * sized[..., 2:])
        spread = np.maximum(within / n, ROUNDING) / np.maximum(1 - n_squared / n**2, 1 / n)
        parts, even_samples = (1 - share) * spread, n**2 / n_squared
        expected = parts.sum(axis=1)
        above = expected**2 / (np.vecdot(1 - 2 * share, spread**2) + np.vecdot(share, spread) ** 2)
        below = expected**2 / (parts**2 / np.maximum(even_samples - 1, 1)).sum(axis=1)
        return np.where(between > ROUNDING, between, 0) / expected, above, below

    def score(self, labellings: Indices) -> Vector:
        """Return F2 as a normal deviate, by Paulson's formula.

        A shuffle evens out the spreads, and so has more degrees of freedom than the data. Their
        F2 can be compared only on a common scale.
        """
        f, above, below = self(labellings)
        root, a, b = np.cbrt(f), 2 / (9 * above), 2 / (9 * below)
        return np.asarray(((1 - b) * root - (1 - a)) / np.sqrt(a + b * root**2))
