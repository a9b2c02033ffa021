"""Skipping the rows that sum up other rows. A name such as Total is a hint: the numbers decide.

A row is skipped when it holds the sums, means, medians or extremes of the whole table, or of a run
of rows beside it. Without such a name it must match in more digits than chance would give, and
where chance is only unlikely the user is asked. Rows such as SD go with the summary beside them.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from neuralkit.io.cells import BETWEEN
from neuralkit.io.files import TableError
from neuralkit.io.table import Table, some_of
from neuralkit.language import _
from neuralkit.matrix import Array, Labels, Mask, Matrix, Vector

PROOF, DOUBT = 1e-3, 1e-2  # chances of a match, below which we skip the row, or ask
LEAST_ADDENDS = 8  # fewer can add up by design, as the points of a grid do
MOST_COLUMNS, MOST_ROWS = 20, 5000  # the first columns and the largest rows are searched

_SUM = r"(?:grand |sub-?)?(?:totals?|totais|totales|sum|soma|suma)"
_BARE_TOTAL = re.compile(rf"{_SUM}(?: geral| general)?\W*", re.IGNORECASE)
_BARE_MEAN = re.compile(r"(?:mean|average|média|promedio)\W*", re.IGNORECASE)
_NAME = re.compile(
    # Alone, or in a phrase such as "Cod total". Soma and Suma also begin the names of places.
    rf"(?P<total>(?:.*[ _(])?{_SUM}\W*|(?![a-z]+ma (?!d[aeo]s? )){_SUM}[ _:(].*)"
    r"|(?P<all>(?:all|overall|tod[oa]s|geral)(?: .*)?)"
    r"|(?P<mean>(?:.* )?(?:mean|average|avg|promedio)\b.*|m[eé]dia(?: .*)?|.* média)"
    r"|(?P<median>(?:.* )?mediana?\b.*)"
    r"|(?P<min>m[ií]n(?:imum|imo|\.)?)|(?P<max>m[aá]x(?:imum|imo|\.)?)"
    r"|(?P<sd>s\.?d\.?|d\.?p\.?|st\.? ?d(?:ev)?\.?|standard deviation|desvio.padrão)"
    r"|(?P<other>s\.?[ep]\.?|standard error|count|n|cv|(?:25|50|75)%)",
    re.IGNORECASE,
)
_STATISTICS: dict[str, Callable[[Vector], Any]] = {
    "total": np.sum,
    "all": np.mean,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "sd": lambda values: np.std(values, ddof=1),
}


def is_total(label: str) -> bool:
    """Return whether a name, such as "Mean" or "Total (ml)", says that it sums up the rest."""
    return _kind_of(label) == "total" or bool(_BARE_MEAN.fullmatch(label))


def without_totals(table: Table, in_doubt: str | None = None) -> Table:
    """Return the table without its summaries. `in_doubt` is "skip" or "keep", if the user said."""
    columns = table.columns[:100]
    numeric = [name for name in columns if table.is_numeric(name)]
    if not numeric or len(table) < 2:
        return table
    X = np.array([table.values(name).numbers for name in numeric[:MOST_COLUMNS]]).T
    X[np.isinf(X)] = np.nan
    texts = [columns[0], *(name for name in columns[1:] if name not in numeric)]
    labels = np.array([table.text(name) for name in texts[:4]], dtype=object).T
    kinds, names = _named_rows(table, columns)

    found = _named_summaries(X, kinds, names)
    chances = _chances_of_sums(X, labels, kinds, found)
    chances = np.minimum(chances, _chances_of_means(X, labels[:, 0], ~found & (chances >= DOUBT)))
    # Where most rows with one name sum up nothing, it is a category, as in Low, Average and High.
    rows_called = Counter(names.values())
    proved = Counter(name for row, name in names.items() if found[row] or chances[row] < PROOF)
    for row, name in names.items():
        if rows_called[name] > 2 and 2 * proved[name] <= rows_called[name]:
            found[row], chances[row], kinds[row] = False, 1, ""
    found |= (chances < PROOF) & ((kinds != "") | (in_doubt != "keep"))
    outgrown, suspects = _out_of_date(X, kinds, names, found)
    found |= outgrown
    doubtful = ~found & (suspects | (chances < DOUBT))
    if in_doubt is None and doubtful.any():
        cause = _("{source}, row {rows} may sum up other rows, or match them by chance.")
        raise TableError(
            cause.format(source=table.source, rows=some_of(table.row_numbers[doubtful].tolist())),
            _("Add --totals skip if it sums them up, or --totals keep if it is a sample."),
            totals=["skip", "keep"],
        )
    found |= doubtful & (in_doubt == "skip")
    # In a run of named rows, such as Mean, SE and n, the statistics go with a proved one.
    for start, stop in _runs(kinds != ""):
        if found[start:stop].any():
            found[start:stop] |= ~np.isin(kinds[start:stop], ("total", "all", "mean"))

    listed = {
        row: f"{table.row_numbers[row]} ({names.get(row, labels[row, 0])[:40]!r})"
        for row in {*names, *np.flatnonzero(found).tolist()}
    }
    kept = np.flatnonzero(np.isin(kinds, ("total", "mean", "median")) & ~found).tolist()
    if kept and not in_doubt:
        rows = some_of([listed[row] for row in kept])
        note = _("Row {0} sums up no other rows, so it was kept as data.")
        table.to_check.append(note.format(rows))
    if found.all() or not (skipped := np.flatnonzero(found).tolist()):
        return table
    rows = some_of([listed[row] for row in skipped])
    table.notes.append(_("Row {0} was skipped as a summary of other rows.").format(rows))
    totals = {int(table.row_numbers[row]): names.get(row, labels[row, 0]) for row in skipped}
    return table.without(found, totals)


def _kind_of(label: str) -> str:
    found = _NAME.fullmatch(label) if len(label) < 80 else None
    return str(found.lastgroup) if found else ""


def _named_rows(table: Table, columns: list[str]) -> tuple[Labels, dict[int, str]]:
    """Return the kind of summary that each row is named as, or "", and those rows' names."""
    kinds, names = np.full(len(table), "", dtype="U6"), {}
    for place, column in reversed(list(enumerate(columns))):
        if not table.values(column).worded.any():
            continue
        # Ids differ only in their digits, so without those a few cells stand for them all.
        shapes = table.packed[column].encode().translate(None, b"0123456789").decode()
        if not any(_kind_of(each) or each == "%" for each in set(shapes.split(BETWEEN))):
            continue
        cells = table.text(column)
        # A name stands before the row's numbers, unlike a remark such as "total length only".
        meant = {
            cell: _kind_of(cell) for cell in {*cells} if place < 4 or _BARE_TOTAL.fullmatch(cell)
        }
        for row, cell in enumerate(cells):
            if meant.get(cell) and not (place and cell.endswith("%")):
                kinds[row], names[row] = meant[cell], cell
    return kinds, names


def _runs(marked: Mask) -> list[list[int]]:
    """Return the start and stop of each run of marked rows."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())


def _rounds_to(exact: Array, value: Array) -> Mask:
    """Return where a value other than 0 is the exact one, however it was rounded."""
    close = np.abs(exact - value) <= 1e-6 * np.abs(value)
    for digits in range(7):
        close |= np.abs(exact.round(digits) - value) <= 1e-9 * np.abs(value)
    return np.asarray((value != 0) & close)


def _statistic(kind: str, block: Matrix) -> Vector:
    """Return it for each column, or NaN where there are too few numbers to tell."""
    known = (column[~np.isnan(column)] for column in block.T)
    return np.array([_STATISTICS[kind](each) if len(each) > 1 else np.nan for each in known])


def _named_summaries(X: Matrix, kinds: Labels, names: dict[int, str]) -> Mask:
    """Return the rows that hold what their names say, of the table or of the rows beside them."""
    found, runs = np.zeros(len(X), dtype=bool), _runs(kinds != "")
    wanted = {kinds[row] for row in names} & _STATISTICS.keys()
    of_all = {kind: _statistic(kind, X[kinds == ""]) for kind in wanted}
    edges = [0, *(edge for run in runs for edge in run), len(X)]
    for place in range(0, 2 * min(len(runs), MOST_ROWS), 2):
        above, start, stop, below = edges[place : place + 4]
        blocks = X[above:start], X[stop:below], np.nan_to_num(X[above:start])  # with blanks as 0
        for row in range(start, stop):
            n_given, kind = np.sum(np.abs(X[row]) > 0), kinds[row]
            if not n_given:
                found[row] = any(bare.fullmatch(names[row]) for bare in (_BARE_TOTAL, _BARE_MEAN))
            elif kind in of_all:
                options = np.array([of_all[kind], *(_statistic(kind, block) for block in blocks)])
                matches = _rounds_to(options, X[row]).sum(axis=1).max()
                # Beside one true sum, a row of totals often holds means or shares.
                found[row] = matches > 0 if kind == "total" else 2 * matches > max(n_given, 2)
    return found


def _steps(X: Matrix) -> Vector:
    """Return the step on which each column's numbers lie, such as 0.1, 1 or 25."""
    millionths = (
        (np.abs(np.nan_to_num(X[:MOST_ROWS])).clip(max=1e12) * 1e6).round().astype(np.int64)
    )
    return np.asarray(np.gcd.reduce(millionths).clip(1) / 1e6)


def _lack_the_usual(filled: Mask) -> Mask:
    """Return the rows with a blank in a column that most rows fill."""
    return np.asarray(~filled[:, filled.mean(axis=0) > 0.7].all(axis=1))


def _chances_of_sums(X: Matrix, labels: Labels, kinds: Labels, found: Mask) -> Vector:
    """Return, for each row that is the sum of others, about how often that happens by chance."""
    chances, steps = np.ones(len(X)), _steps(X)
    unlabelled = np.isin(kinds, ("total", "all")) | _lack_the_usual(labels != "")
    stands_out = unlabelled | _lack_the_usual(~np.isnan(X))
    # A group of rows ends with the table, with a run of one label, or at a row unlike the rest.
    changes, apart = labels[1:] != labels[:-1], stands_out | found
    inner = changes[:, changes.mean(axis=0) < 0.5].any(axis=1) | apart[1:] | apart[:-1]
    borders = np.r_[True, inner, True]

    # A row with no label, such as one of counts, may be no sample and so no addend.
    for pool in [~found, ~found & ~unlabelled] if unlabelled.any() else [~found]:
        for _round in range(3):  # once subtotals no longer count, a grand total may show
            counted = pool & (chances >= DOUBT)
            for row, start, stop, sums in _sums_beside(X, counted, stands_out):
                is_whole = stop - start == len(X)
                is_group = is_whole or borders[start if start < row else stop]
                addends = np.sum(np.abs(X[start:stop][counted[start:stop]]) > 0, axis=0)
                addends -= is_whole and counted[row]
                sums &= (addends[sums] > 1).any()  # or else it is a copy
                # In each column it must outgrow its addends, and then hit their sum to the digit.
                chance = np.prod(steps[sums] / np.abs(X[row, sums]) / (addends[sums] + 1))
                chance *= 1 if is_whole else stands_out.sum() if stands_out[row] else len(X)
                chance *= 1 if is_group else (stop - start) ** 2
                if kinds[row] == "total" and is_group and addends[sums].sum() > 2:
                    chance = 0
                elif addends[sums].sum() < LEAST_ADDENDS:
                    chance = max(chance, PROOF) if is_group and np.sum(addends[sums] > 1) > 1 else 1
                chances[row] = min(chances[row], chance)
                borders[row : row + 2] |= chance < DOUBT
            if not (counted & (chances < DOUBT)).any():
                break
    return chances


def _sums_beside(
    X: Matrix, counted: Mask, stands_out: Mask
) -> Iterator[tuple[int, int, int, Mask]]:
    """Yield each row that sums a block of counted rows, its start and stop, and in which columns.

    The block is the whole table, or a run just above or below the row.
    """
    amounts = np.where(np.isnan(X), 0, X)
    sizes = amounts @ (1 / np.abs(amounts).sum(axis=0).clip(1e-100))
    rows = np.sort(np.argpartition(-sizes, min(MOST_ROWS, len(X) - 1))[:MOST_ROWS])
    running = np.zeros((amounts.shape[1], len(amounts) + 1))
    np.cumsum(amounts.T * counted, axis=1, out=running[:, 1:])
    blocks = [np.array([rows, 0 * rows, 0 * rows + len(amounts)])]
    for sums, value in zip(running, amounts[rows].T, strict=True):
        slack = 1e-9 * np.abs(value) + 1e-13 * abs(sums[-1])
        starts = (np.searchsorted(sums, sums[rows] - value + slack) - 1).clip(0, rows)
        stops = np.searchsorted(sums, sums[rows + 1] + value - slack).clip(rows + 1, len(amounts))
        for start, stop in (starts, rows), (rows + 1, stops):
            adds_up = (np.abs(sums[stop] - sums[start] - value) <= slack) & (stop - start > 1)
            blocks.append(np.array([rows, start, stop])[:, adds_up])
    row, start, stop = np.unique(np.hstack(blocks), axis=1)
    own, n_before = (start <= row) & (row < stop) & counted[row], np.r_[0, np.cumsum(counted)]
    total = (running[:, stop] - running[:, start]).T - own[:, None] * amounts[row]
    value, n_rows = X[row], (n_before[stop] - n_before[start] - own)[:, None]
    whole = stop - start == len(X)
    matches = (value != 0) & np.isclose(total, value, rtol=1e-9, atol=0)
    matches |= whole[:, None] & (value >= 20) & _rounds_to(total, value)
    # A year is merely repeated. A row that stands out may hold means or shares beside its sums.
    n_given = np.sum(~np.isnan(value) & (value * n_rows != total), axis=1)
    least = np.where(whole | stands_out[row], n_given // 2 + 1, n_given.clip(2))
    for each in np.flatnonzero(matches.sum(axis=1) >= least):
        yield row[each], start[each], stop[each], matches[each]


def _chances_of_means(X: Matrix, labels: Labels, samples: Mask) -> Vector:
    """Return, for each unnamed row of the means above it, how often a sample would be so close."""
    chances, start = np.ones(len(X)), 0
    blank = np.flatnonzero((labels == "") & samples).tolist()
    suspects = blank if len(blank) <= min(len(X) / 3, 100) else []
    for row in sorted({*suspects, *np.flatnonzero(samples)[-1:].tolist()}):
        for first in {start, 0}:
            block = X[first:row][(samples & (chances >= DOUBT))[first:row]]
            matches = _rounds_to(_statistic("mean", block), X[row])
            if not matches.any():
                continue
            spreads = _statistic("sd", block)
            given = ~np.isnan(X[row]) & (spreads > 0)
            # A labelled row may be a depot at the centre of x and y, so it takes a third column.
            if len(block) < 3 or given.sum() < (1 if row in suspects else 3):
                continue
            if matches[given].all():
                each = _steps(np.vstack([X[row], block[:99]]))[given] / (2.5 * spreads[given])
                chance = np.prod(each.clip(max=1)) * max(len(suspects), 1)
                if chance < PROOF or row in suspects:
                    chances[row], start = chance, row + 1
    return chances


def _out_of_date(X: Matrix, kinds: Labels, names: dict[int, str], found: Mask) -> tuple[Mask, Mask]:
    """Return the totals that no longer add up but outgrow every sample, and the doubtful means."""
    outgrown, suspects = np.zeros((2, len(X)), dtype=bool)
    if not names:
        return outgrown, suspects
    samples, counts = (kinds == "") & ~found, Counter(names.values())
    tops, last = _statistic("max", X[samples]), np.flatnonzero(samples).max(initial=0)
    for before, row in pairwise([-1, *np.flatnonzero(~samples)[:MOST_ROWS].tolist()]):
        if not found[row] and kinds[row] in ("total", "all") and (X[row] > tops).any():
            is_grand = counts[names[row]] == 1 and _BARE_TOTAL.fullmatch(names[row])
            for block in [X[samples]] if is_grand else [X[samples], X[before + 1 : row]]:
                largest, total = _statistic("max", block), _statistic("total", np.abs(block))
                # It is nearer, by ratio, to the sum of the rows than to the largest of them.
                near = (X[row] ** 2 > largest * total) & (X[row] < 3 * total)
                outgrown[row] |= 2 * near.sum() > np.sum((X[row] > 0) & (total > largest))
        # Average and Média are also grades, which other samples may follow.
        name = names.get(row, "").casefold()
        is_last = row > last and bool(_BARE_MEAN.fullmatch(name))
        suspects[row] = is_last or name.rpartition(" ")[2] in ("mean", "median")
    return outgrown, suspects & (kinds != "")
