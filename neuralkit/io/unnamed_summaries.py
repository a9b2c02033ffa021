"""Subtotals and means whose names, such as North or Mittelwert, tell us nothing."""

import numpy as np

from neuralkit.io.sums import (
    LEAST_ADDENDS,
    SUM_BY_CHANCE,
    Summaries,
    chance_of_sum,
    is_sum,
    rounds_to,
    step_of,
)
from neuralkit.matrix import Indices, Mask, Matrix, Vector

MOST_COLUMNS = 20  # the first ones are evidence enough
SUSPICION, PROOF = 1e-4, 1e-6  # chances of a sample lying so close to the means


def find_subtotals(numbers: list[Vector], samples: Mask) -> Summaries:
    """Return the rows that divide the whole table into groups, each the sum of its own group."""
    found, rows = np.zeros_like(samples), np.flatnonzero(samples)
    amounts = np.array([column[rows] for column in numbers[:MOST_COLUMNS]]).T
    amounts[~np.isfinite(amounts)] = 0
    tops = np.abs(amounts).max(axis=0, initial=0)
    # They stand below their groups or above them, and a grand total may come first.
    for order in (np.s_[:], np.s_[1:], np.s_[::-1], np.s_[-2::-1]):
        if ends := _group_ends(amounts[order], tops):
            found[rows[order][ends]] = True
            break
    chance = np.prod(chance_of_sum(amounts[found[rows]], amounts[found[rows]]))
    return Summaries(found, found & (chance > SUM_BY_CHANCE))


def _group_ends(amounts: Matrix, tops: Vector) -> list[int]:
    """Return each row that sums those since the last such row, if they run to the table's end."""
    ends: list[int] = []
    start = n_long = n_addends = 0
    total = np.zeros_like(tops)
    for row, values in enumerate(amounts):
        sums, is_long = is_sum(total, values), row - start > 1
        # A year is merely repeated, and the subtotal of one row is its copy.
        repeated = is_long & (values * (row - start) == total)
        n_given = int(np.sum(((values != 0) | (total != 0)) & ~repeated))
        if sums.sum() > (n_given / 2 if is_long else max(n_given - 1, 0)):
            ends.append(row)
            addends = np.count_nonzero(amounts[start:row, sums], axis=0)
            n_long, n_addends = n_long + is_long, n_addends + int(addends[addends > 1].sum())
            start, total = row + 1, np.zeros_like(tops)
        else:
            total += values
        outgrown = 2 * np.sum(np.abs(total) > 1.01 * tops) >= np.count_nonzero(tops)
        if outgrown or len(ends) > 2 * n_long + 3:
            return []  # no row is large enough to end this group, or the rows are mere copies
    is_whole = start >= len(amounts) - 1  # but for a grand total
    return ends if is_whole and n_long > 1 and n_addends >= LEAST_ADDENDS else []


def find_means(numbers: list[Vector], labels: list[str], samples: Mask) -> Summaries:
    """Return the rows that hold the means of the rows above, back to the last such row.

    Such a row lacks the label that the others have, or else it ends the table.
    """
    found, proven = np.zeros((2, len(samples)), dtype=bool)
    rows, blank = np.flatnonzero(samples), np.array([not label for label in labels]) & samples
    suspects = np.flatnonzero(blank).tolist() if blank.sum() <= min(len(rows) / 3, 100) else []
    start = 0
    for row in sorted({*suspects, *rows[-2:].tolist()}):
        # A named row may be a depot at the centre of x and y, so it takes a third column.
        least, bound = (1, SUSPICION**0.5 / len(suspects)) if row in suspects else (3, SUSPICION)
        for first in {start, 0}:
            block = first + np.flatnonzero((samples & ~found)[first:row])
            chances, has_more_digits = _chances(numbers[:MOST_COLUMNS], row, block)
            if len(chances) >= least and np.prod(chances) < bound:
                found[row] = True
                proven[row] |= has_more_digits or np.prod(chances) < PROOF
        start = row + 1 if found[row] else start
    return Summaries(found, found & ~proven)


def _chances(numbers: list[Vector], row: int, block: Indices) -> tuple[list[float], bool]:
    """Return how often a sample would round to each mean as the row does; none if it misses one.

    Also return whether it has digits that no sample has, as 2.4 has among whole numbers.
    """
    chances, has_more_digits = [], False
    for column in numbers:
        value, rest = column[row], column[block][np.isfinite(column[block])]
        if not np.isfinite(value) or len(rest) < 3 or not np.ptp(rest):
            continue
        if not rounds_to(rest.mean(), value):
            return [], False
        step = float(step_of(value))
        chances.append(min(step / (np.sqrt(2 * np.pi) * rest.std()), 1))
        has_more_digits |= step < min(step_of(rest).min(), 1)
    return chances, has_more_digits
