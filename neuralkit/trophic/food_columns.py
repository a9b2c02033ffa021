"""Telling the columns that hold food from measurements, by their numbers.

amounts  (stomachs, columns), with NaN for a blank cell
"""

import numpy as np

from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector, row_proportions
from neuralkit.trophic.names import describes_the_fish
from neuralkit.trophic.summary_columns import MOST_FITTED, TOLERANCE, parts_of, spaced

EVERYWHERE = 0.9  # a measurement is in this share of the rows or more
SPARSE = 0.875  # and a food, plainly, in no more than this
SWAMPING = 0.8  # of a stomach
FEWEST_ROWS = 6  # that can show either
# In three real surveys, no food of any species has a spread under 3.5, and most lengths do.
STEADY = 3


def measurements(amounts: Matrix, names: list[str], species: Labels) -> Mask:
    """Return which columns measure the fish or the water, and would swamp the food.

    A measurement is there in every row, even for an empty stomach; food is sparse.
    """
    dense, values = is_dense(amounts), np.nan_to_num(amounts)
    named = np.array([describes_the_fish(name) for name in names])
    # If most headers have such a word, it is a unit, as in "algae weight".
    found = dense & named & (2 * named.sum() <= len(names))
    if len(values) < FEWEST_ROWS or not dense.any():
        return np.asarray(found | is_score(values))
    sparse, shares = is_sparse(amounts), row_proportions(values)
    owners = np.unique(species, return_inverse=True)[1]
    found |= dense & _outside_the_percentages(values)
    steady = _is_steady_among_varied(values, dense, owners) & ~sparse.any()
    varied = np.array(
        [dense[at] and _varies_as_food(values, shares, at) for at in range(len(names))]
    )
    for column in np.flatnonzero(dense).tolist():
        others = (sparse | varied) & (np.arange(len(names)) != column)
        otherwise_empty = values[~values[:, others].any(axis=1), column]
        if not sparse.any():  # with no contrast, only a column that dwarfs all the rest stands out
            is_food = len(names) < 3 or np.quantile(shares[:, column], 0.05) < SWAMPING
        elif len(otherwise_empty) and np.mean(values[:, column] > 0) >= EVERYWHERE:
            is_food = np.mean(otherwise_empty > 0) < 0.5
        else:
            is_food = varied[column]
        is_doubted = not is_food or steady[column] or _alone_never_lacks(amounts, dense, column)
        found[column] |= is_doubted and not _is_needed(values, column, owners)
    return np.asarray(found | is_score(values))


def is_score(values: Matrix) -> Mask:
    """Return the one column, if any, that grades each stomach from 0 to 10, as fullness does."""
    is_whole = (values == values.round()).all(axis=0)
    graded = is_whole & (values.max(axis=0) <= 10) & values.any(axis=0)
    # Among fractions, a food is not always a whole number, nor as common as a grade is.
    stands_out = graded.sum() == 1 and (~is_whole).sum() >= 2 and len(values) >= 2 * FEWEST_ROWS
    if not stands_out:
        return np.zeros(len(graded), dtype=bool)
    fed = values[values[:, ~graded].any(axis=1)]
    return np.asarray(graded & ((fed > 0).mean(axis=0) >= 0.6) & (np.ptp(fed, axis=0) >= 2))


def is_dense(amounts: Matrix) -> Mask:
    """Return which columns have a value in nearly every row where one was taken."""
    present, zeros = (amounts > 0).mean(axis=0), (amounts == 0).mean(axis=0)
    # Where "none" is written as 0, a blank is a gap in the measuring.
    has_gaps_only = (zeros == 0) & (present >= 0.5) & (zeros.max() >= 1 - SPARSE)
    return np.asarray((present >= EVERYWHERE) | has_gaps_only)


def is_sparse(amounts: Matrix) -> Mask:
    """Return which columns are in some rows, and lacking from many."""
    present = (amounts > 0).mean(axis=0)
    return np.asarray((present > 0) & (present <= SPARSE) & ~is_dense(amounts))


def _outside_the_percentages(values: Matrix) -> Mask:
    """Return the columns without which the others add up to 100%."""
    fed = spaced(values[values.any(axis=1)], MOST_FITTED)
    for whole in (100, 1):
        if len(parts := parts_of(np.full(len(fed), whole), fed)):
            return ~np.isin(np.arange(values.shape[1]), parts)
    return np.zeros(values.shape[1], dtype=bool)


def _is_steady_among_varied(values: Matrix, dense: Mask, owners: Indices) -> Mask:
    """Return the columns that hardly vary within a species, though the size of its meals does.

    A staple is steady too, but only where the meals are.
    """
    steady = np.zeros_like(dense)
    steady[dense] = [_spread(column, owners) < STEADY for column in values.T[dense]]
    if len(values) < 2 * FEWEST_ROWS or np.count_nonzero(dense & ~steady) < 2:
        return np.zeros_like(dense)
    return steady & (_spread(values[:, ~steady].sum(axis=1), owners) >= 2 * STEADY)


def _spread(column: Vector, owners: Indices) -> float:
    """Return how many times the ninth decile is the first, with every species on one scale."""
    logs, owners = np.log(column[column > 0]), owners[column > 0]
    logs -= np.bincount(owners, logs)[owners] / np.bincount(owners)[owners]
    return float(np.exp(np.ptp(np.quantile(logs, [0.1, 0.9]))))


def _alone_never_lacks(amounts: Matrix, dense: Mask, column: int) -> bool:
    """Return whether a column is never 0, though every stomach is fed by foods that often are."""
    if (amounts[:, column] == 0).any() or len(amounts) < 2 * FEWEST_ROWS:
        return False
    return bool((amounts[:, ~dense] > 0).any(axis=1).all())


def _varies_as_food(values: Matrix, shares: Matrix, column: int) -> bool:
    """Return whether a column swamps no other, and comes down to traces or follows the meal."""
    own, rest = values[:, column], values.sum(axis=1) - values[:, column]
    low, middle = np.quantile(own[own > 0], [0.1, 0.5])
    if np.median(shares[:, column]) > SWAMPING or low >= middle / 2:
        return False
    return bool(low < middle / 3 or (np.ptp(rest) and abs(np.corrcoef(own, rest)[0, 1]) > 0.4))


def _is_needed(values: Matrix, column: int, owners: Indices) -> bool:
    """Return whether the diets make sense only with this column in them."""
    own, totals = values[:, column], values.sum(axis=1)
    mixed = np.count_nonzero(values, axis=1) > 1
    for whole in (100, 1):
        miss = np.abs(totals - whole)
        completes = (miss <= TOLERANCE * whole) & (miss <= np.abs(totals - own - whole))
        if mixed.any() and completes[mixed].mean() >= 0.9:
            return True  # it is one of the percentages, however they were rounded
    if np.ptp(own) == 0 and np.median(own / totals) <= 0.6:
        return True  # a fixed portion, which measures nothing
    eats_more = np.bincount(owners, totals > own) > 0
    return bool(np.mean(~eats_more[owners]) >= 0.2)  # or whole species would never have eaten


def come_in_pairs(amounts: Matrix) -> bool:
    """Return whether each prey seems to have two columns, as for its count and its weight."""
    present = amounts > 0
    if present.shape[1] % 2 or present.mean() >= 0.7:
        return False
    first, second = present[:, 0::2], present[:, 1::2]
    together = (first & second).sum() >= 0.8 * (first | second).sum()
    return bool(together and len(np.unique(present, axis=0)) >= 4)
