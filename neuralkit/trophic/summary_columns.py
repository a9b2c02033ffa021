"""Columns that sum up others, told by their numbers whatever they are called.

A summary need hold only in most rows: amounts get corrected after a total was typed, and a
formula is not always copied all the way down.

amounts  (stomachs, columns), with NaN for a blank cell
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuralkit.matrix import Indices, Matrix, Vector

TOLERANCE = 0.02  # of a sum, for its rounding
MOSTLY = 0.6  # of the rows in which a summary is given
FEWEST_PROOFS = 5  # different rows that add up; fewer may do so by chance
MOST_SEARCHED, MOST_FITTED = 2000, 200  # rows of the table, and of one column
MOST_SUSPECTS, MOST_CHOICES = 100, 30  # the largest columns: as summaries, and as parts of one


class Summary(NamedTuple):
    column: int
    parts: Indices
    is_mean: bool = False


def find_summaries(amounts: Matrix) -> Iterator[Summary]:
    """Yield each column that is the sum of some others or the mean of all, the largest first."""
    some = spaced(amounts, MOST_SEARCHED)
    for column in np.argsort(-np.nansum(some, axis=0), kind="stable")[:MOST_SUSPECTS].tolist():
        rows = spaced(some[some[:, column] > 0], MOST_FITTED)
        if len(rows) < FEWEST_PROOFS:
            continue
        wholes, rest = rows[:, column].copy(), rows
        rest[:, column] = np.nan
        if len(parts := parts_of(wholes, np.nan_to_num(rest))):
            yield Summary(column, parts)
        # A spreadsheet's mean skips blanks. Equal amounts are their own mean, and prove nothing.
        is_uneven = (np.abs(rest / wholes[:, None] - 1) > TOLERANCE).any(axis=1)
        sums = wholes * np.isfinite(rest).sum(axis=1)
        if _add_up(sums[is_uneven], np.nan_to_num(rest[is_uneven])):
            yield Summary(column, np.delete(np.arange(some.shape[1]), column), is_mean=True)


def parts_of(wholes: Vector, amounts: Matrix) -> Indices:
    """Return the columns that add up to the whole in most rows, if there are any."""
    shares = amounts / wholes[:, None]
    present = np.count_nonzero(shares, axis=0)
    too_large = np.count_nonzero(shares > 1 + TOLERANCE, axis=0)
    possible = np.flatnonzero(too_large < (1 - MOSTLY) * present)
    if len(possible) < 2:
        return possible[:0]
    if _add_up(wholes, amounts[:, possible]):
        return possible
    largest_first = np.argsort(-shares[:, possible].sum(axis=0), kind="stable")
    choices: Indices = np.sort(possible[largest_first[:MOST_CHOICES]])
    if len(choices) >= len(shares):  # with so many to choose from, some would fit by chance
        return choices[:0]
    parts = choices[_weights(shares[:, choices]) > 0.5]
    return parts if _add_up(wholes, amounts[:, parts]) else choices[:0]


def _add_up(wholes: Vector, parts: Matrix) -> bool:
    """Return whether most rows add up, and in too many ways for that to be chance."""
    matches = np.abs(parts.sum(axis=1) - wholes) <= TOLERANCE * wholes
    if matches.sum() < max(MOSTLY * len(wholes), FEWEST_PROOFS):
        return False
    ways = np.unique((parts[matches] / wholes[matches, None]).round(2), axis=0)
    if np.count_nonzero(np.count_nonzero(ways, axis=1) > 1) >= FEWEST_PROOFS:
        return True
    # Where each stomach holds one food, a total is a copy of it. So are equal traces, by chance.
    return len(ways) >= 3 and len(np.unique(wholes[matches])) >= 2 * FEWEST_PROOFS


def _weights(shares: Matrix) -> Vector:
    """Return the columns' weights in the sum that is nearest to 1, by least absolute errors.

    Each round is a least-squares fit that trusts a row less, the further off it was in the last.
    """
    trust = 1 / np.maximum(shares.sum(axis=1), 1)
    for _round in range(10):
        weights = np.linalg.lstsq(shares * trust[:, None], trust)[0]
        trust = np.maximum(np.abs(shares @ weights - 1), TOLERANCE / 10) ** -0.5
    return np.asarray(weights)


def spaced(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """Return at most so many rows, from all over the table."""
    return rows[:: len(rows) // most + 1]
