"""Tables with a row for each stomach and a column for each food."""

import math
import re
from collections.abc import Collection

import numpy as np

from neuralkit.io import DASHES, Table, is_total, name_key
from neuralkit.language import N_, _
from neuralkit.matrix import Matrix
from neuralkit.trophic import food_columns
from neuralkit.trophic.hauls import combinations_of
from neuralkit.trophic.layout import Layout, columns_named, listed, wildcard_matches
from neuralkit.trophic.names import EMPTY_WORDS, is_unnamed, listing, row_ranges
from neuralkit.trophic.sheet import Sheet
from neuralkit.trophic.summary_columns import find_summaries, spaced
from neuralkit.trophic.survey import Exclusion, Survey
from neuralkit.trophic.units import header_factors, row_factors

MOST_JUDGED = 10_000  # rows, by which columns are told from foods
NOT_A_FOOD = N_("column that is not a food")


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

    if food_columns.come_in_pairs(written) and not keep:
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
    measured = food_columns.measurements(
        written, names, spaced(sheet.species[sheet.kept], MOST_JUDGED)
    )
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
