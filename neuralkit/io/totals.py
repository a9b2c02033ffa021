"""Skipping rows that sum up other rows. A name such as Total is only a hint: the numbers decide.

A row is skipped when its numbers are the sums or the means of the whole table, or of the group of
rows next to it. Rows such as SD and Max below it go too. A row called Total, All or Mean may be out
of date: it goes if most of its numbers are near the sums or means, and a total must also outgrow
every other row. Under any other name, or none, sums must cover at least eight numbers, and means
must match in every column. Where so few digits match that it may be chance, the user is asked.
"""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from neuralkit.io.summary_names import BARE_MEAN, BARE_TOTAL, named_rows
from neuralkit.io.sums import Summaries, find_sums, rounds_to
from neuralkit.io.table import Table, some_of
from neuralkit.io.unnamed_summaries import find_means, find_subtotals
from neuralkit.matrix import Labels, Mask, Vector

MOST_COLUMNS = 100  # the first ones are evidence enough
_ENDS_IN_MEAN = re.compile(r"\bmean\W*$", re.IGNORECASE)


def without_totals(table: Table, unnamed: str | None = None) -> Table:
    """Return the table without its totals, subtotals and means, wherever they stand.

    `unnamed` is "skip" or "keep", if the user has said what to do with rows not called so.
    """
    columns = table.columns[:MOST_COLUMNS]
    numeric = [name for name in columns if table.is_numeric(name)]
    numbers = [table.values(name).numbers for name in numeric]
    texts = [columns[0], *(name for name in columns[1:] if name not in numeric)]
    labels = [table.text(name) for name in texts[:4]]
    kinds, names = named_rows(table, columns)
    rows_called: dict[str, list[int]] = {}
    for row, name in names.items():
        rows_called.setdefault(name, []).append(row)

    # Totals do not count in other totals, and nor do the statistics that follow a summary.
    samples = ~((kinds == "statistic") & np.append(False, kinds[:-1] != ""))
    for name, rows in rows_called.items():
        if BARE_TOTAL.fullmatch(name) or name == "count":
            samples[rows] = False

    found, doubtful = _by_numbers(numbers, labels, kinds, samples)
    if unnamed == "keep":
        found &= kinds != ""
    elif unnamed is None and (doubtful := doubtful & (kinds == "")).any():
        raise ValueError(
            f"{table.source}, row {some_of(table.row_numbers[doubtful].tolist())} matches the sum "
            "or the mean of other rows, which may be chance. Add --totals skip if it sums them "
            "up, or --totals keep if it is a sample."
        )
    for rows in rows_called.values():
        if len(rows) > 2 and found[rows].mean() <= 0.5:
            found[rows] = False  # a category, as in Low, Average and High
            kinds[rows] = "total" if kinds[rows[0]] == "total" else ""
    found |= _out_of_date(table, kinds, names, numbers, found)
    found |= _statistics(kinds == "statistic", found, names, numbers)
    if found.all() or not found.any():
        return table
    totals = {
        int(table.row_numbers[row]): names.get(row) or labels[0][row]
        for row in np.flatnonzero(found).tolist()
    }
    return table.without(found, totals)


def _by_numbers(
    numbers: list[Vector], labels: list[list[str]], kinds: Labels, samples: Mask
) -> Summaries:
    if not numbers:
        return Summaries(np.zeros_like(samples), np.zeros_like(samples))
    subtotals = find_subtotals(numbers, samples)
    means = find_means(numbers, labels[0], samples & ~subtotals.rows & (kinds == ""))
    sums = find_sums(numbers, labels, kinds, samples & ~subtotals.rows & ~means.rows)
    return Summaries(*np.any([subtotals, means, sums], axis=0))


def _out_of_date(
    table: Table, kinds: Labels, names: dict[int, str], numbers: list[Vector], found: Mask
) -> Mask:
    """Return the rows called Total or Mean that hold no numbers, or are nearly what they say."""
    stale, kept = np.zeros_like(found), []
    samples, counts = (kinds == "") & ~found, Counter(names.values())
    last_sample = np.flatnonzero(samples).max(initial=0)
    tops = [np.max(c, where=samples & np.isfinite(c), initial=0) for c in numbers] if names else []
    for before, row in pairwise([-1, *np.flatnonzero(~samples).tolist()]):
        is_last, name = row >= len(table) - 5, names.get(row, "")
        # Average and Média are also grades, which other samples may follow.
        is_plainly_mean = kinds[row] == "mean" and bool(
            _ENDS_IN_MEAN.search(name) or (BARE_MEAN.fullmatch(name) and row > last_sample)
        )
        is_mean = is_plainly_mean or (is_last and BARE_MEAN.fullmatch(name))
        if found[row] or not (is_mean or kinds[row] in ("total", "all")):
            continue
        # Only a subtotal is compared with its group alone.
        is_grand = kinds[row] == "all" or (counts[name] == 1 and BARE_TOTAL.fullmatch(name))
        block = samples if is_grand or row == before + 1 else slice(before + 1, row)
        given = [(column[row], column[block]) for column in numbers if np.isfinite(column[row])]
        pairs = [(value, rest[np.isfinite(rest)]) for value, rest in given if value]
        if not any(value for value, _ in given):
            stale[row] = bool(is_mean or (BARE_TOTAL.fullmatch(name) and (numbers or is_last)))
        elif is_mean:
            votes = [_like_a_mean(value, rest) for value, rest in pairs if len(rest) > 2]
            stale[row] = any(
                rounds_to(rest.mean(), value) for value, rest in pairs if len(rest) > 1
            )
            stale[row] |= bool(is_plainly_mean and 2 * sum(votes) > len(votes))
        else:
            votes = [_like_a_sum(value, rest) for value, rest in pairs if np.sum(rest > 0) > 2]
            fits = not any(column[row] > top for column, top in zip(numbers, tops, strict=True))
            stale[row] = 2 * sum(votes) > len(votes) and not fits
        if pairs and not stale[row] and kinds[row] != "all":
            kept.append(f"{table.row_numbers[row]} ({name[:40]!r})")
    if kept:
        table.notes.append(f"Row {some_of(kept)} was kept as data: it sums up no other rows.")
    return stale


def _like_a_sum(value: float, rest: Vector) -> bool:
    """Return whether a value is near the sum of the rest: nearer, by ratio, than their largest."""
    total = np.abs(rest).sum()
    return bool(np.sqrt(rest.max() * total) < value < 3 * total)


def _like_a_mean(value: float, rest: Vector) -> bool:
    return bool(abs(value - rest.mean()) <= rest.std())


def _statistics(named: Mask, found: Mask, names: dict[int, str], numbers: list[Vector]) -> Mask:
    """Return the rows such as SD and Min that follow a summary, or that go with a true Max."""
    statistics = np.zeros_like(named)
    edges = np.flatnonzero(np.diff(named, prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2).tolist():
        follows = start > 0 and found[start - 1]
        leads = names[start] == "count" and found[stop : stop + 1].any()  # as pandas writes it
        tops = [
            column[row] == np.max(column[:start], where=np.isfinite(column[:start]), initial=0)
            for row in range(start, stop)
            for column in numbers
            if stop - start > 1 and names[row][:3].casefold() in ("max", "máx")
        ]
        statistics[start:stop] = follows or leads or 2 * sum(tops) > len(tops)
    return statistics
