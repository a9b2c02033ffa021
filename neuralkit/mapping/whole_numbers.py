"""Whole numbers that show by themselves that they measure nothing, whatever their heading."""

import numpy as np

from neuralkit.io import Table, is_unnamed
from neuralkit.matrix import Vector

MOST_CLASSES = 12
COMPARED = 50  # other columns
TICKETS = 20  # fewer numbers than this cannot show that they were drawn at random
ODDS = 100  # for an even spread and against a bell curve, before a column is left out


def what_it_counts(table: Table, name: str) -> str | None:
    """Return "row number", "identifier" or "class" if a column of whole numbers is one."""
    numbers = table.values(name).known
    if len(numbers) < max(len(table), 2):
        return None
    distinct, unnamed = np.unique(numbers), is_unnamed(name)
    is_first = name == table.columns[0]
    if len(distinct) == len(table):
        # pandas and R write their index with no name, and with gaps if rows were filtered out.
        is_index = name == "column A" and "column B" not in table.packed and len(table.packed) > 1
        # A short run such as 1, 2, 3 may well be measurements, unless it has no name.
        counts = (np.diff(distinct) == 1).all() and (len(table) >= 10 or name == "column A")
        if is_index or counts:
            return "row number"
        if _look_like_tickets(distinct, is_first) and _stands_alone(table, name):
            return "identifier"

    # Other identifiers, and classes, stand at the edge of a table and are unlike its other columns.
    if len(table) < 10 or not (is_first or name == table.columns[-1]):
        return None
    if not (others := [other[np.isfinite(other)] for other in _others(table, name)]):
        return None
    in_order = (np.diff(numbers) > 0).all()
    if is_first and (unnamed or in_order) and len(distinct) > 0.8 * len(table):
        alone = all((other % 1).any() or np.abs(other).max() < distinct[0] / 10 for other in others)
        return "identifier" if distinct[0] >= 1000 * (1 if unnamed else 10) and alone else None
    if unnamed and 2 <= len(distinct) <= MOST_CLASSES:
        usual = np.median([len(np.unique(other)) for other in others])
        return "class" if 3 * len(distinct) <= usual else None
    return None


def _look_like_tickets(distinct: Vector, is_first: bool) -> bool:
    """Return whether sorted numbers, none of them repeated, seem drawn from a hat.

    They lie evenly, with no peak or tail. That could be a measurement too, so they must also be
    too close together for none to repeat by chance, or open the table with four digits or more,
    as many in each, or fill the range of their five digits or more.
    """
    count, low, high = len(distinct), distinct[0], distinct[-1]
    if count < TICKETS or low < 0 or not _is_even(distinct) or _may_be_a_bell(distinct):
        return False
    expected_repeats = count**2 / (2 * (high - low))
    ceiling = 10 ** len(f"{high:.0f}")
    fills_its_digits = high > 10_000 and high - low > ceiling * 0.9 * (1 - 8 / count)
    is_one_length = high > 2000 and low >= ceiling / 10
    return bool(expected_repeats > 7 or (is_first and is_one_length) or fills_its_digits)


def _is_even(ordered: Vector) -> bool:
    """Return whether sorted numbers lie evenly between their ends, by Kolmogorov's test at 1%."""
    shares = (ordered - ordered[0]) / (ordered[-1] - ordered[0])
    departure = np.abs(shares - np.linspace(0, 1, len(ordered))).max()
    return bool(departure < 1.63 / np.sqrt(len(ordered)))


def _may_be_a_bell(numbers: Vector) -> bool:
    """Return whether a bell curve fits too. A few dozen prices or weights also pass for even."""
    count = len(numbers)
    width = np.ptp(numbers) * (count + 1) / (count - 1)  # of the range that they were drawn from
    log_odds = count * np.log(np.sqrt(2 * np.pi * np.e) * numbers.std() / width)
    return bool(log_odds < np.log(ODDS))


def _stands_alone(table: Table, name: str) -> bool:
    """Return whether no other column follows this one, or is of its kind, as y is of x's."""
    numbers, others = table.values(name).numbers, _others(table, name)
    for other in others:
        known = np.isfinite(other)
        values, ranks = np.unique(other[known], return_inverse=True)
        if len(values) < 2:
            continue
        is_as_wide = 0.2 < np.ptp(values) / np.ptp(numbers) < 5
        if is_as_wide and len(values) > 0.9 * len(table) and _is_even(values):
            return False
        if abs(np.corrcoef(numbers[known], ranks)[0, 1]) > 3.3 / np.sqrt(len(ranks) + 10):
            return False
    return bool(others)


def _others(table: Table, name: str) -> list[Vector]:
    """Return the other columns that hold any number."""
    columns = [table.values(other).numbers for other in table.columns[:COMPARED] if other != name]
    return [column for column in columns if np.isfinite(column).any()]
