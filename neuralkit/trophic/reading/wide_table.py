"""Tables with a row for each stomach and a column for each food."""

import math
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuralkit.io import DASHES, Table, is_total, name_key
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector, row_proportions
from neuralkit.trophic.names import (
    EMPTY_WORDS,
    describes_the_fish,
    is_unnamed,
    listed,
    listing,
    row_ranges,
)
from neuralkit.trophic.reading.hauls import combinations_of
from neuralkit.trophic.reading.layout import Layout, columns_named, wildcard_matches
from neuralkit.trophic.reading.sheet import Sheet, header_factors, row_factors
from neuralkit.trophic.survey import Exclusion, Survey

MOST_JUDGED = 10_000  # rows, by which columns are told from foods
NOT_A_FOOD = N_("column that is not a food")

EVERYWHERE = 0.9  # a measurement is in this share of the rows or more
SPARSE = 0.875  # and a food, plainly, in no more than this
SWAMPING = 0.8  # of a stomach
FEWEST_ROWS = 6  # that can show either
# In three real surveys, no food of any species has a spread under 3.5, and most lengths do.
STEADY = 3

TOLERANCE = 0.02  # of a sum, for its rounding
MOSTLY = 0.6  # of the rows in which a summary is given
FEWEST_PROOFS = 5  # different rows that add up; fewer may do so by chance
MOST_SEARCHED, MOST_FITTED = 2000, 200  # rows of the table, and of one column
MOST_SUSPECTS, MOST_CHOICES = 100, 30  # the largest columns: as summaries, and as parts of one


def read_wide(sheet: Sheet, layout: Layout) -> Survey:
    """Return the survey held in the food columns."""
    table, columns = sheet.table, columns_named(sheet.table, layout.foods)
    names, counted = _names_and_counts(table, layout, columns)
    asked = {name_key(part) for text in listed(layout.keep) for part in [text, *text.split(",")]}
    keep = [column for column in columns if name_key(names[column]) in asked]
    foods = [
        column
        for column in columns
        if column in keep or not (is_total(column) or column.casefold() in EMPTY_WORDS)
    ]
    sheet.excluded += [Exclusion(column, NOT_A_FOOD) for column in columns if column not in foods]
    if not foods:
        raise ValueError(
            f"--foods names no food: {columns[0]!r} is a total or marks empty stomachs."
        )
    if twins := [food for food in foods if re.search(r"\(column [A-Z]+\)$", food)]:
        note = _("{foods} share a header, and count as different foods.")
        sheet.notes.append(note.format(foods=listing(twins)))
    amounts = sheet.amount_table(foods, blank=math.nan)
    written = spaced(amounts, MOST_JUDGED).copy()
    amounts[np.isnan(amounts)] = 0
    amounts *= header_factors(table, foods, sheet.notes)
    _refuse_mixed_percent_signs(sheet, amounts, foods)
    _refuse_what_is_no_food(sheet, written, foods, [names[food] for food in foods], keep)
    _note_unknown_amounts(sheet, foods)
    if sheet.ids:
        _refuse_repeated_ids(sheet, sheet.ids)
    else:
        _note_identical_rows(sheet, amounts, columns)
    fed = sheet.kept.copy()
    fed[sheet.kept] = amounts.any(axis=1)
    amounts *= row_factors(sheet.table, foods[-1], fed, sheet.notes)[sheet.kept, None]
    counts = None
    if counted:
        counts = sheet.amount_table([counted[food] for food in foods])
        amounts[(counts > 0) & (amounts == 0)] = math.nan  # counted, and not weighed
    return sheet.survey(amounts, [names[f] for f in foods], np.flatnonzero(sheet.kept), counts)


def _names_and_counts(
    table: Table, layout: Layout, foods: list[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the prey that each food column stands for and, if any are given, its counts."""
    stems: dict[str, str] = {}
    for pattern in listed(layout.foods) + listed(layout.count):
        stems |= wildcard_matches(table, pattern)
    counts = columns_named(table, layout.count)
    if not counts:
        return {food: food for food in foods}, {}
    if len(counts) != len(foods) or set(counts) & set(foods):
        raise ValueError(
            f"--foods names {len(foods)} columns, so --count must name as many others, as in "
            '--foods "*_weight" --count "*_n".'
        )
    by_stem = {name_key(stems.get(count, count)): count for count in counts}
    paired = dict(zip(foods, counts, strict=True))
    if all(name_key(stems.get(food, "")) in by_stem for food in foods):
        paired = {food: by_stem[name_key(stems[food])] for food in foods}
    # A prey's name may be written once, above the first of its two columns.
    return {f: paired[f] if is_unnamed(f) else stems.get(f) or f for f in foods}, paired


def _refuse_mixed_percent_signs(sheet: Sheet, amounts: Matrix, foods: list[str]) -> None:
    """10% is read as 0.1, so a bare 90 in the next column would outweigh it 900 times."""
    signed = np.array(["%" in sheet.table.packed[food] for food in foods])
    largest = amounts.max(axis=0)
    if (bare := ~signed & (largest > 1)).any() and largest[signed].any():
        raise ValueError(
            f"{sheet.table.source}: column {foods[signed.argmax()]!r} has % signs and "
            f"{foods[bare.argmax()]!r} has none. Write them all in one way."
        )


def _refuse_what_is_no_food(
    sheet: Sheet, written: Matrix, foods: list[str], names: list[str], keep: Collection[str]
) -> None:
    def refuse(columns: list[str], problem: str) -> None:
        if doubted := [column for column in columns if column not in keep]:
            vouched = ", ".join(names[foods.index(column)] for column in doubted)
            raise ValueError(
                f"{sheet.table.source}: column {listing(doubted)} {problem}. Leave it out of "
                f'--foods or, if it is a food, add --keep "{vouched}".'
            )

    if come_in_pairs(written) and not keep:
        raise ValueError(
            f"{sheet.table.source}: the food columns come in pairs, such as {foods[0]!r} and "
            f"{foods[1]!r}, that are filled in together. If they are counts and weights, name "
            'them apart, as in --foods "*_weight" --count "*_n". If all are foods, --keep any one.'
        )
    unnamed = [food for food, name in zip(foods, names, strict=True) if is_unnamed(name)]
    refuse([food for food in unnamed if sheet.amounts(food).any()], "has no header")
    for summary in find_summaries(written):
        parts = listing([foods[part] for part in summary.parts], 4)
        kind = "mean" if summary.is_mean else "sum"
        refuse([foods[summary.column]], f"is the {kind} of {parts}, in all or most of its rows")
    measured = measurements(written, names, spaced(sheet.species[sheet.kept], MOST_JUDGED))
    refuse(
        np.array(foods)[measured].tolist(),
        "seems to describe the fish or the water: it has a value in nearly every row, and does "
        "not come and go as the foods do",
    )


def _note_unknown_amounts(sheet: Sheet, foods: list[str]) -> None:
    table = sheet.table
    # A column of bare numbers and blanks has no NA, and need not be looked through.
    worded = [food for food in foods if re.search(r"[A-Za-z?]", table.packed[food])]
    unknown = np.zeros(len(table), dtype=bool)
    for food in worded:
        unknown |= table.missing(food) & ~np.isin(table.text(food), ["", *DASHES])
    sheet.note_rows(unknown, _("NA and its like were read as nothing eaten: row {rows}."))


def _refuse_repeated_ids(sheet: Sheet, stomach: list[str]) -> None:
    numbers, rows = sheet.stomachs(stomach), np.flatnonzero(sheet.kept)
    # Stomachs are numbered as they come, so the first repeat is the first to fall behind.
    if (behind := numbers != np.arange(len(numbers))).any():
        repeat = behind.argmax()
        earlier = sheet.table.row_numbers[rows[numbers[repeat]]]
        problem = (
            f"is also the stomach in row {earlier}, of the same species and period. Delete one "
            "row, or list in --stomach all the columns that tell stomachs apart."
        )
        raise sheet.table.error(rows[repeat], stomach[0], problem)


def _note_identical_rows(sheet: Sheet, amounts: Matrix, foods: list[str]) -> None:
    """Point out copies, where the other columns (ids, lengths, dates) tell most rows apart."""
    rows = np.flatnonzero(sheet.kept)
    others = [column for column in sheet.table.columns if column not in foods]
    described = combinations_of(sheet.table, others)[rows]
    alike = np.bincount(described)
    if np.count_nonzero(alike) < 0.5 * len(rows):
        return
    seen, copies = set(), []
    for at in np.flatnonzero((alike[described] > 1) & amounts.any(axis=1)).tolist():
        if (row := (described[at], amounts[at].tobytes())) in seen:
            copies.append(rows[at])
        seen.add(row)
    if copies:
        numbers = row_ranges(sheet.table.row_numbers[copies].tolist())
        note = _(
            "Some rows repeat an earlier row in every column, and count as further stomachs. "
            "Delete them if they are copies: {rows}."
        )
        sheet.notes.append(note.format(rows=numbers))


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
