"""Tables with a row for each stomach and a column for each food, and which columns are foods.

written  (stomachs, columns) the amounts, with NaN for a blank cell
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralkit.io import Table, TableError, is_total, is_unnamed, name_key
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector, row_proportions
from neuralkit.trophic.names import (
    WORDS,
    Names,
    can_name_a_guild,
    describes_the_fish,
    is_unidentified,
    listed,
    listing,
)
from neuralkit.trophic.reading.layout import Layout, columns_named, wildcard_matches
from neuralkit.trophic.reading.sheet import Sheet, header_factors, rough_calls, row_factors
from neuralkit.trophic.survey import TRACE, Exclusion, Survey

MOST_JUDGED = 5000  # rows, by which columns are told from foods
NOT_A_FOOD = N_("column that is not a food")

EVERYWHERE = 0.9  # a measurement is in this share of the rows or more
SPARSE = 0.875  # and a food, plainly, in no more than this
SWAMPING = 0.8  # of a stomach
FEWEST_ROWS = 6  # that can show either

TOLERANCE = 0.02  # of a sum, for its rounding
MOSTLY = 0.6  # of the rows in which a summary is given
FEWEST_PROOFS = 5  # different rows that add up; fewer may do so by chance
MOST_SEARCHED, MOST_FITTED = 2000, 200  # rows of the table, and of one column
MOST_SUSPECTS, MOST_CHOICES = 100, 30  # the largest columns: as summaries, and as parts of one


def read_wide(sheet: Sheet) -> Survey:
    table, layout = sheet.table, sheet.layout
    columns = columns_named(table, layout.foods)
    names, counted = _names_and_counts(table, layout, columns)
    keep = _among(names, layout.keep)
    foods = [c for c in columns if c in keep or not (is_total(c) or c.casefold() in WORDS["empty"])]
    if not foods:
        raise ValueError(
            f"--foods names no food: {columns[0]!r} is a total or marks empty stomachs."
        )
    amounts = sheet.amount_table(foods, blank=math.nan)
    _refuse_mixed_percent_signs(sheet, amounts, foods)
    if proved := _proved_no_foods(sheet, spaced(amounts, MOST_JUDGED), foods, keep):
        amounts, foods = amounts[:, ~np.isin(foods, proved)], [f for f in foods if f not in proved]
    sheet.excluded += [Exclusion(column, NOT_A_FOOD) for column in columns if column not in foods]
    amounts[:, _doubt_foods(sheet, spaced(amounts, MOST_JUDGED), foods, names)] = 0
    if twins := [food for food in foods if re.search(r"\(column [A-Z]+\)$", food)]:
        note = _("{foods} share a header, and count as different foods.")
        sheet.notes.append(note.format(foods=listing(twins)))

    unknown = _unknown_amounts(sheet, amounts, foods)
    counts = sheet.amount_table([counted[food] for food in foods]) if counted else None
    if counts is not None:
        unknown |= (counts > 0) & np.isnan(amounts)
    np.fmax(amounts, 0, out=amounts)
    if sheet.ids:
        problem = (
            "is also the stomach in row {row}, of the same species and period. Delete one row, or "
            "list in --stomach all the columns that tell stomachs apart."
        )
        sheet.refuse_repeats(sheet.stomachs(), sheet.ids[0], problem)
    fed = sheet.kept.copy()
    fed[sheet.kept] = amounts.any(axis=1)
    amounts *= header_factors(table, foods, sheet.notes)
    amounts *= row_factors(table, foods[-1], fed, sheet.notes)[sheet.kept, None]
    if counts is not None:
        amounts[(counts > 0) & (amounts == 0)] = TRACE  # counted, and too light for the scales
    amounts[unknown] = math.nan
    return sheet.survey(amounts, [names[f] for f in foods], np.flatnonzero(sheet.kept), counts)


def note_foods_left_out(sheet: Sheet) -> None:
    """Point out the columns that no option names, though they come and go as foods do."""
    table, layout = sheet.table, sheet.layout
    foods = columns_named(table, layout.foods)
    used = {*foods, *columns_named(table, layout.count), *sheet.ids, *sheet.haul_columns}
    before, after = table.columns.index(foods[0]) - 1, table.columns.index(foods[-1]) + 1
    left_out = [
        column
        for column in table.columns[max(before, 0) : before + 1] + table.columns[after:]
        if column not in used
        and table.is_numeric(column)
        and not (describes_the_fish(column) or is_total(column) or table.values(column).doubt)
        and is_sparse(table.parse(column, blank=math.nan)[0][sheet.kept, None])[0]
    ]
    if left_out:
        note = _("{columns} may be food too, but --foods leaves it out.")
        sheet.notes.append(note.format(columns=listing(left_out)))


def _among(names: dict[str, str], wanted: Names) -> list[str]:
    """Return the columns whose prey an option lists."""
    asked = {name_key(part) for text in listed(wanted) for part in [text, *text.split(",")]}
    return [column for column, name in names.items() if name_key(name) in asked]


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
    largest = np.fmax.reduce(amounts, initial=0)
    if (bare := ~signed & (largest > 1)).any() and largest[signed].any():
        raise ValueError(
            f"{sheet.table.source}: column {foods[signed.argmax()]!r} has % signs and "
            f"{foods[bare.argmax()]!r} has none. Write them all in one way."
        )


def _unknown_amounts(sheet: Sheet, written: Matrix, foods: list[str]) -> Mask:
    """Return the cells that say "not known", as NA or -999 do, unless that is how 0 is written."""
    table, marked = sheet.table, np.zeros(written.shape, dtype=bool)
    for at, food in enumerate(foods):
        # A column of bare numbers and blanks need not be looked through.
        if table.missing_words or re.search(r"[A-Za-z?]|-9", table.packed[food]):
            is_typed = (np.array(table.text(food)) != "")[sheet.kept]
            marked[:, at] = is_typed & np.isnan(written[:, at])
    n_nothing = written.size - sum(
        np.count_nonzero(part > 0) for part in np.array_split(written, 10)
    )
    if 2 * np.count_nonzero(marked) <= n_nothing:
        return marked
    note = _("The table writes NA or the like more than 0 or blanks, so that means nothing eaten.")
    sheet.notes.append(note)
    return np.zeros_like(marked)


def _proved_no_foods(sheet: Sheet, written: Matrix, foods: list[str], keep: list[str]) -> list[str]:
    """Return the columns that sum up others, or stand outside percentages that make a whole."""
    reasons = {}
    for column, parts in find_sums(written):
        named = listing([foods[part] for part in parts], 4)
        reasons[foods[column]] = _("it is the sum of {parts}").format(parts=named)
    if (percentages := _percentages(written)).any():
        outside = np.array(foods)[is_dense(written) & ~percentages].tolist()
        reasons |= dict.fromkeys(outside, _("the other columns add up to 100%"))
    note = _('{column!r} is no food: {reason}. If it is one, add --keep "{column}".')
    proved = [column for column in reasons if column not in keep]
    sheet.notes += [note.format(column=column, reason=reasons[column]) for column in proved]
    return proved


def _doubt_foods(sheet: Sheet, written: Matrix, foods: list[str], names: dict[str, str]) -> Mask:
    """Ask about columns that may be no foods. Return those that the user has said are none."""
    prey, values = np.array([names[food] for food in foods]), np.nan_to_num(written)
    kept = np.isin(foods, _among(names, sheet.layout.keep))
    ignored = np.isin(foods, _among(names, sheet.layout.ignore))
    if not kept.any() and not sheet.layout.count:
        _doubt_pairs(sheet, values, foods)
    species = spaced(sheet.species[sheet.kept], MOST_JUDGED)
    odd, matters = _measurements(written, prey.tolist(), species, kept)
    unnamed = np.array(list(map(is_unnamed, prey))) & values.any(axis=0) & ~kept
    no_header = _("{source}: column {columns} has no header.")
    no_food = _(
        "{source}: column {columns} may describe the fish or the water, and would change the calls."
    )
    for doubted, doubt in ((unnamed, no_header), (matters, no_food)):
        if asked := prey[doubted & ~ignored].tolist():
            cause = doubt.format(source=sheet.table.source, columns=listing(asked))
            both = ", ".join(asked)
            advice = f'If it is no food, add --ignore "{both}". If it is one, add --keep "{both}".'
            raise TableError(cause, advice, ignore=[both])
    if noted := prey[odd & ~matters & ~ignored].tolist():
        note = _("{columns} is in nearly every stomach. If it is no food, leave it out of --foods.")
        sheet.notes.append(note.format(columns=listing(noted)))
    return np.asarray((unnamed | matters) & ignored)


def _doubt_pairs(sheet: Sheet, values: Matrix, foods: list[str]) -> None:
    """Ask if each prey seems to have two columns, one for its count and one for its weight."""
    present, is_whole = values > 0, (values == values.round()).all(axis=0)
    if len(foods) % 2 or present.mean() >= 0.7 or len(np.unique(present, axis=0)) < 4:
        return
    first, second = present[:, 0::2], present[:, 1::2]
    if (first & second).sum() >= 0.8 * (first | second).sum():
        at = 0 if is_whole[0::2].all() else 1
        counts, weights = ", ".join(foods[at::2]), ", ".join(foods[1 - at :: 2])
        cause = _(
            "{source}: the food columns come in pairs, such as {pair}, that are filled in together."
        )
        raise TableError(
            cause.format(source=sheet.table.source, pair=listing(foods[:2])),
            "If they are counts and weights, name them apart, with --count and --foods. If all "
            "are foods, --keep any one.",
            foods=[weights],
            count=[counts],
        )


def _measurements(
    written: Matrix, names: list[str], species: Labels, kept: Mask
) -> tuple[Mask, Mask]:
    """Return the columns that may measure the fish, and those of them that would change a call.

    Food comes and goes, while a length or a depth is there in every row.
    """
    values, dense = np.nan_to_num(written), is_dense(written)
    named = np.array(list(map(describes_the_fish, names)))
    named &= 2 * named.sum() <= len(names)  # in most headers, it is a unit, as in "algae weight"
    never_lacks = dense & ~(written == 0).any(axis=0) & (len(values) >= FEWEST_ROWS)
    is_free = np.array([can_name_a_guild(name) and not is_unidentified(name) for name in names])
    is_free &= ~kept & ~_percentages(written)
    stands_out = never_lacks & (is_sparse(written).sum() > 1)
    odd = is_free & ((dense & named) | is_score(values) | stands_out)
    matters, calls = np.zeros_like(odd), rough_calls(values, species)
    owners = np.unique(species, return_inverse=True)[1]
    for column in np.flatnonzero(odd | (never_lacks & is_free)).tolist():
        is_column = np.arange(len(names)) == column
        rest = values * ~(odd | is_column)
        without, starved = rough_calls(rest, species), ~rest.any(axis=1)
        if not np.bincount(owners, ~starved).all() and not named[column]:
            odd[column] = False  # a whole species lives on it
        elif odd[column]:
            changed = rough_calls(values * (is_column | ~odd), species) != without
            matters[column] = changed.any() or values[starved, column].any()
        else:  # among foods that never lack either, it must hide how species differ, or dwarf all
            hides = len({*without[(abs(calls) == column + 1) & (without > 0)].tolist()}) > 1
            dwarfs = np.quantile(row_proportions(values)[:, column], 0.05) >= SWAMPING
            matters[column] = hides or (dwarfs and len(names) > 2)
    return odd, matters


def _percentages(written: Matrix) -> Mask:
    """Return the columns that add up to 100%, if any do."""
    values = np.nan_to_num(spaced(written[(written > 0).any(axis=1)], MOST_FITTED))
    parts = [part for whole in (100, 1) for part in parts_of(np.full(len(values), whole), values)]
    return np.isin(np.arange(written.shape[1]), parts)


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
    has_gaps_only = (zeros == 0) & (present >= 0.5) & (zeros.mean() > np.isnan(amounts).mean())
    return np.asarray((present >= EVERYWHERE) | has_gaps_only)


def is_sparse(amounts: Matrix) -> Mask:
    """Return which columns are in some rows, and lacking from many."""
    present = (amounts > 0).mean(axis=0)
    return np.asarray((present > 0) & (present <= SPARSE) & ~is_dense(amounts))


def find_sums(amounts: Matrix) -> Iterator[tuple[int, Indices]]:
    """Yield each column that is the sum of some others, and those others, the largest first."""
    some = spaced(amounts, MOST_SEARCHED)
    for column in np.argsort(-np.nansum(some, axis=0), kind="stable")[:MOST_SUSPECTS].tolist():
        rows = np.nan_to_num(spaced(some[some[:, column] > 0], MOST_FITTED))
        others = rows * (np.arange(rows.shape[1]) != column)
        if len(parts := parts_of(rows[:, column], others)):
            yield column, parts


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
