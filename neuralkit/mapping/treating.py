"""What is done to each column before training, so that none takes over the map.

A repeated negative number, or one such as 999 or 8888, that stands apart from the rest is a code
for "missing". A column with no negative value goes on a log scale if its upper tail is four times
as long as the lower, over a twentyfold range. A few values that lie beyond the rest by twice their
range are pulled in. A category weighs as much as one column of numbers.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from neuralkit.mapping.scaling import ColumnScaling, log_scale
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Matrix, Scaling, Vector

FEWEST = 8  # values that can show how a column is distributed
ALIKE = 0.98  # a rank correlation at which two columns say the same
RAREST = 0.42  # a category's least spread, or a rare value would lie far from all else


def missing_codes(variables: Variables, as_is: Collection[str]) -> Vector:
    """Return each feature's code for "missing", such as -200 or 9999, or NaN if it has none."""
    codes = np.full(len(variables.features), np.nan)
    columns = {
        number: values[~np.isnan(values)]
        for number, (feature, values) in enumerate(
            zip(variables.features, variables.X.T, strict=True)
        )
        if feature.level is None and feature.column not in as_is
    }
    lows = Counter(values.min() for values in columns.values())
    for number, values in columns.items():
        codes[number] = _missing_code(values, is_shared=lows[values.min()] > 1)
    # A negative code that one column proves is a code wherever else it lies below all the rest.
    for number, values in columns.items():
        if np.isnan(codes[number]) and values.min() in codes[codes < -1]:
            rest = values[values > values.min()]
            codes[number] = values.min() if len(rest) and rest.min() > values.min() / 2 else np.nan
    return codes


def _missing_code(values: Vector, is_shared: bool) -> float:
    """Return a column's code, given whether another column has the same lowest value."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 6:
        return np.nan
    gaps = np.diff(distinct)
    low, high = float(distinct[0]), float(distinct[-1])
    if low < 0 and low.is_integer():
        is_repeated = is_shared or counts[0] > np.median(counts)
        far = gaps[0] > distinct[-1] - distinct[1] and is_repeated
        # Among amounts, which cannot be negative, it need not lie so far off.
        if far or (distinct[1] >= 0 and counts[0] >= 3 and gaps[0] > 5 * np.median(gaps)):
            return low
    digits = set(f"{high:.10g}") - {"."}
    is_code = high >= 99 and (digits == {"9"} or (len(digits) == 1 and counts[-1] >= 2))
    return high if is_code and gaps[-1] > distinct[-2] - distinct[0] else np.nan


def knee(values: Vector) -> float:
    """Return where a strongly skewed column's log scale begins, or 0 if it needs none."""
    if len(values) < FEWEST or values.min() < 0:
        return 0.0
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95], method="lower")
    small = np.quantile(values[values > 0], 0.05) if high else 0.0
    # The upper tail is four times as long as the lower, and values differ over twentyfold.
    return (
        float(small / 2)
        if high - middle > 4 * (middle - low) and values.max() > 20 * small and high > 10 * low
        else 0.0
    )


def limits(values: Vector) -> tuple[float, float]:
    """Return the limits to which a few wild values are pulled in; infinite where there are none."""
    few = max(1 + (len(values) >= 30), len(values) // 200)
    if len(values) < FEWEST:
        return -np.inf, np.inf
    low, high = np.partition(values, [few, -1 - few])[[few, -1 - few]]
    span = high - low
    return (
        low - span / 4 if span and values.min() < low - 2 * span else -np.inf,
        high + span / 4 if span and values.max() > high + 2 * span else np.inf,
    )


def learn_scaling(
    variables: Variables,
    kind: str,
    codes: Vector,
    weights: Mapping[str, float],
    as_is: Collection[str],
) -> ColumnScaling:
    """Return the logs, limits and spreads under which each column weighs as it is meant to."""
    X, count = variables.known_rows.copy(), len(variables.features)
    knees, lowest, highest = np.zeros(count), np.full(count, -np.inf), np.full(count, np.inf)
    for number, (column, level) in enumerate(variables.features):
        if kind in ("zscore", "range") and level is None and column not in as_is:
            values = X[:, number]
            knees[number] = knee(values[~np.isnan(values)])
            values = log_scale(values, knees[number]) if knees[number] else values
            lowest[number], highest[number] = limits(values[~np.isnan(values)])
            X[:, number] = values.clip(lowest[number], highest[number])

    plain = Scaling.learn(X, kind)
    spread = plain.spread.copy()
    for column, numbers in variables.columns.items():
        if variables.is_level[numbers[0]]:
            # Together, a category's features vary as much as one column of numbers does.
            together = max(float(np.linalg.norm(spread[numbers])), RAREST)
            spread[numbers] = together if kind == "zscore" else np.sqrt(2)
        spread[numbers] /= np.sqrt(weights.get(column, 1))
    return ColumnScaling(kind, plain.offset, spread, codes, knees, lowest, highest)


def describe(variables: Variables, scaling: Scaling) -> dict[str, str]:
    """Return what is done to each column that is not simply scaled."""
    done = {}
    for column, numbers in variables.columns.items():
        first, steps = numbers[0], []
        if variables.is_level[first]:
            steps.append(f"a category of {len(numbers)} values")
        elif isinstance(scaling, ColumnScaling):
            if not np.isnan(scaling.codes[first]):
                steps.append(f"{scaling.codes[first]:g} taken as missing")
            if bend := scaling.knees[first]:
                steps.append("skewed, so on a log scale")
            for side, limit in ("below", scaling.lowest[first]), ("above", scaling.highest[first]):
                if np.isfinite(limit):
                    shown = bend * np.sinh(limit) if bend else limit
                    steps.append(f"wild values {side} {shown:.6g} pulled in")
        if steps:
            done[column] = ", ".join(steps)
    return done


def correlations(scaled: Matrix) -> Matrix:
    """Return the correlation of each two features, on at most about 5,000 rows."""
    rows = scaled[:: 1 + len(scaled) // 5000]
    present = ~np.isnan(rows)
    centred = np.where(present, rows - np.nansum(rows, axis=0) / present.sum(axis=0).clip(1), 0)
    squares = (centred**2).T @ present  # of each feature, over the rows that the other has too
    return np.asarray(centred.T @ centred / np.sqrt(squares * squares.T).clip(1e-300))


def near_duplicates(variables: Variables, scaled: Matrix) -> list[tuple[str, str]]:
    """Return the pairs of columns of numbers that say nearly the same thing."""
    numbers = np.flatnonzero(~variables.is_level)[:300]
    if len(scaled) < 3 * FEWEST:
        return []
    ranks = scaled[:: 1 + len(scaled) // 5000, numbers]
    for column in ranks.T:
        known = ~np.isnan(column)
        column[known] = np.searchsorted(np.sort(column[known]), column[known])
    alike = np.abs(correlations(ranks)) > ALIKE
    names = [variables.features[number].column for number in numbers]
    return [(names[a], names[b]) for a, b in combinations(range(len(names)), 2) if alike[a, b]]
