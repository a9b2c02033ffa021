"""Finding the rows whose numbers are the sums, or the means, of the rows next to them."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from neuralkit.matrix import Array, Indices, Labels, Mask, Matrix, Vector

LEAST_ADDENDS = 8  # with fewer, a row that is not named as a total may be a sum by chance
SUM_BY_CHANCE = 1e-3  # a match that is likelier than this proves no sum
STEPS = 10.0 ** np.arange(-6, 7)  # to which a number may have been rounded


class Summaries(NamedTuple):
    """The rows whose numbers match a summary, and those among them that may do so by chance."""

    rows: Mask
    doubtful: Mask


@dataclass(eq=False)
class Guesses:
    """Each of `rows` may sum up the block of rows from its start to before its stop."""

    rows: Indices
    starts: Indices
    stops: Indices

    def only(self, kept: Mask) -> Self:
        return type(self)(self.rows[kept], self.starts[kept], self.stops[kept])

    def sums(self, column: NDArray[Any]) -> Vector:
        """Return the sum of each block, less the guessed row itself."""
        running = np.concatenate([[0], np.cumsum(column)])
        inside = (self.starts <= self.rows) & (self.rows < self.stops)
        return np.asarray(running[self.stops] - running[self.starts] - inside * column[self.rows])


def find_sums(
    numbers: list[Vector], labels: list[list[str]], kinds: Labels, samples: Mask
) -> Summaries:
    """Return the rows that their numbers show to be sums or means of `samples`.

    `labels` are the columns that may group the rows, and `kinds` what each row is named as.
    """
    found, proven = np.zeros((2, len(kinds)), dtype=bool)
    groups = [np.array(cells, dtype=object) for cells in labels]
    amounts = [np.where(np.isfinite(column), column, 0) for column in numbers]
    filled = [np.isfinite(column) for column in numbers] + [cells != "" for cells in groups]
    # A row that lacks the label which most rows have, such as one of counts, may be no sample.
    labelled = np.all([samples, *(has for has in filled[len(numbers) :] if has.mean() > 0.7)], 0)
    largest = [int(column.argmax()) for column in amounts]
    guesses = _guesses(kinds != "", samples & ~labelled, largest, groups)
    for pool in [samples] if (labelled == samples).all() else [samples, labelled]:
        # Once a mean or a subtotal is found it no longer counts, which may reveal a grand total.
        for _ in range(3):
            counted = pool & ~found
            likely = guesses.only((kinds[guesses.rows] != "") | _any_sum(guesses, amounts, counted))
            matching, doubtful = _judged(likely, amounts, filled, kinds[likely.rows], counted)
            proven[likely.rows[matching & ~doubtful]] = True
            if found[likely.rows[matching]].all():
                break
            found[likely.rows[matching]] = True
    return Summaries(found, found & ~proven)


def _guesses(named: Mask, unlabelled: Mask, largest: list[int], groups: list[Labels]) -> Guesses:
    """Return the places where a summary may stand, each with the rows that it would cover."""
    n_rows, rows = len(named), np.flatnonzero(named | unlabelled)
    ends = np.r_[0:3, n_rows - 3 : n_rows].clip(0, n_rows - 1)
    anywhere = np.unique(np.r_[rows, ends, largest])
    places = [(anywhere, 0 * anywhere, 0 * anywhere + n_rows)]

    above = np.append(0, rows + 1)[:-1]
    above = np.maximum.accumulate(np.where(above < rows, above, 0))  # Mean and SD share a block
    below = np.append(rows, n_rows)[1:]
    places += [(rows, above, rows), (rows, 0 * rows, rows), (rows, rows + 1, below)]

    for cells in groups:
        starts, stops = _runs(cells, np.flatnonzero((cells != "") & ~named))
        for edge in (starts - 1, starts, stops - 1, stops):
            places.append((edge.clip(0, n_rows - 1), starts, stops))
    return Guesses(*map(np.concatenate, zip(*places, strict=True)))


def _runs(cells: Labels, rows: Indices) -> tuple[Indices, Indices]:
    """Return the starts and stops of the runs, three rows or longer, of one label among `rows`."""
    changes = cells[rows[1:]] != cells[rows[:-1]]
    starts = np.append(rows[:1], rows[1:][changes])
    stops = np.append(rows[:-1][changes], rows[-1:]) + 1
    return starts[stops - starts > 2], stops[stops - starts > 2]


def _any_sum(guesses: Guesses, amounts: list[Vector], counted: Mask) -> Mask:
    """Return the guesses that hold in at least one column. It rules out most of them quickly."""
    holds = np.zeros(len(guesses.rows), dtype=bool)
    for column in amounts:
        if len(places := np.flatnonzero(column[guesses.rows])):
            value, total = column[guesses.rows[places]], guesses.sums(column * counted)[places]
            holds[places] |= is_sum(total, value) | (total.round() == value)
    return holds


def _judged(
    guesses: Guesses, amounts: list[Vector], filled: list[Mask], kinds: Labels, counted: Mask
) -> Summaries:
    """Return which guesses the numbers bear out. The arrays here are (columns, guesses)."""
    if not len(guesses.rows):
        return Summaries(*np.zeros((2, 0), dtype=bool))
    n_rows = np.maximum(guesses.sums(counted), 1)
    whole = guesses.stops - guesses.starts == len(counted)
    value = np.array([column[guesses.rows] for column in amounts])
    total = np.array([guesses.sums(column * counted) for column in amounts])
    addends = np.array([guesses.sums((column != 0) & counted) for column in amounts])
    known = np.array([guesses.sums(column & counted) for column in filled])
    blank = ~np.array([column[guesses.rows] for column in filled])

    # A year or a site's number is merely repeated from the rows around.
    repeated = (addends > 1) & (value * addends == total) & (kinds != "mean")
    n_given = ((value != 0) & (addends > 0) & ~repeated).sum(axis=0)
    exact = is_sum(total, value)
    sums = exact | (rounds_to(total, value) & ((kinds == "total") | (whole & (value >= 20))))
    unsigned = np.array([[column.min() >= 0] for column in amounts])  # signs add up to anything
    long_sums = (exact | (sums & whole)) & (addends > 1) & unsigned
    n_sums, n_long, n_addends = (
        each.sum(axis=0) for each in (sums, long_sums, long_sums * addends)
    )
    means = rounds_to(total / np.maximum(known[: len(amounts)], 1), value)
    means |= rounds_to(total / n_rows, value)  # with blanks as 0

    mostly_sums = (2 * n_sums > n_given) & (n_given > 0)
    mostly_means = (2 * means.sum(axis=0) > np.maximum(n_given, 1)) & (n_rows > 1)
    # Beside one true sum, a row of totals often holds means or shares.
    as_total = (kinds == "total") & (mostly_sums | (n_addends >= 3))
    as_mean = (kinds == "mean") & mostly_means
    as_all = (kinds == "all") & (
        mostly_means | (mostly_sums & (n_long > 0)) | (n_addends >= LEAST_ADDENDS)
    )

    # Among small counts, a row that looks like any other matches most columns by chance. So it
    # must match them all, unless it covers the whole table or lacks what all of its block has.
    lacks = (blank & (known == n_rows)).any(axis=0) & (n_rows > 2)
    stands_out = whole | lacks
    n_summable = n_given + ((value == 0) & (addends > 0) & (addends < n_rows)).sum(axis=0)
    enough = np.where(stands_out, 2 * n_sums > n_summable, n_sums >= n_summable)
    unnamed = enough & (n_long + stands_out > 1) & (n_addends >= LEAST_ADDENDS) & (n_rows > 2)
    named = as_total | as_mean | as_all

    # A few digits prove nothing. Only where totals usually stand are they a reason to ask.
    chance = np.prod(chance_of_sum(total, value), axis=0, where=long_sums)
    doubtful = ~named & ~lacks & (chance > SUM_BY_CHANCE)
    at_edge = (guesses.rows == 0) | (guesses.rows == len(counted) - 1)
    return Summaries(named | (unnamed & (at_edge | ~doubtful)), doubtful)


def chance_of_sum(total: Matrix, value: Matrix) -> Matrix:
    """Return about how often a sample as large as the value would come this close to the total."""
    miss = np.maximum(np.abs(total - value), np.minimum(step_of(value), 1))
    return np.asarray(miss / np.maximum(np.abs(value), miss))


def step_of(values: Matrix) -> Matrix:
    """Return the place of each number's last digit: 0.1 for 2.5, and 10 for 30."""
    steps = np.full(np.shape(values), STEPS[0])
    for step in STEPS:
        steps[np.abs(np.round(values / step) * step - values) <= 1e-9 * np.abs(values)] = step
    return steps


def is_sum(total: Array, value: Array) -> Mask:
    return np.asarray((value != 0) & (np.abs(total - value) <= np.abs(value) / 1000))


def rounds_to(exact: Array | np.float64, value: Array | np.float64) -> Mask:
    """Return where a value other than 0 is the exact one, however it was rounded."""
    close = np.abs(exact - value) <= 1e-6 * np.abs(value)
    for digits in range(7):
        close |= np.abs(exact.round(digits) - value) <= 1e-9 * np.abs(value)
    return np.asarray((value != 0) & close)
