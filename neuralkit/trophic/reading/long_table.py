"""Tables with a row for each prey item in each stomach."""

import math
import re

import numpy as np

from neuralkit.io import is_total, name_key
from neuralkit.language import _
from neuralkit.matrix import Indices, Labels, Matrix, Vector
from neuralkit.trophic.names import WORDS, header_words, says_unexamined
from neuralkit.trophic.reading.hauls import cell_codes, tells_when_or_where
from neuralkit.trophic.reading.sheet import Sheet, first_alike, labels, row_factors
from neuralkit.trophic.survey import TRACE, Survey

MAX_CELLS = 50_000_000  # stomachs times prey
NAMELESS = "unidentified"
RESTART = "If ids restart, list every column that identifies a stomach"


def read_long(sheet: Sheet, prey: str, amount: str, count: str | None) -> Survey:
    """Return the survey. If no column gives an id, the table holds one diet for each species."""
    if sheet.ids:
        _refuse_stomachs_cut_short(sheet, prey)
    items, values = _items(sheet, prey, amount)
    counts = _counts(sheet, count, values) if count else np.zeros(len(values))
    values[(values == 0) & (counts > 0)] = TRACE  # counted, and too light for the scales
    if not (values > 0).all():
        if _lists_every_prey(sheet, items):
            values[np.isnan(values) & (counts == 0)] = 0
        else:
            note = _(
                "A prey of amount 0 counts as not eaten, and a stomach with no other as empty. "
                "Give a trace a small amount: row {rows}."
            )
            sheet.note_rows((items != "") & (values == 0), note)
    rows, stomachs = np.flatnonzero(sheet.kept), sheet.stomachs()
    names, columns = np.unique(items[rows], return_inverse=True)
    shape = stomachs.max() + 1, len(names)
    if shape[0] * shape[1] > MAX_CELLS:
        raise ValueError(
            f"{shape[0]:,} stomachs by {shape[1]:,} prey is over the limit of {MAX_CELLS:,} cells. "
            "Give --prey a column of broader categories."
        )
    starts, cells = rows[np.unique(stomachs, return_index=True)[1]], stomachs * shape[1] + columns
    if sheet.ids and not sheet.is_linked:
        _refuse_two_fish_of_one_id(sheet, stomachs, [prey, amount, count or amount])
        _doubt_ids_that_come_back(sheet, stomachs, cells)
    elif not sheet.ids:
        problem = (
            "is listed twice for one species. If rows belong to stomachs, name their id with "
            "--stomach. If they are diets by place, name its column with --haul, and give "
            "--sample-size."
        )
        sheet.refuse_repeats(cells, prey, problem)
        if not sheet.layout.sample_size:
            sheet.sample_sizes = np.zeros(len(sheet.table))
    if not (foods := [name for name in names.tolist() if name]):
        raise ValueError(f"{sheet.table.source}: column {prey!r} names no prey.")
    eaten = items[rows] != ""  # the blank name of an empty stomach sorts first
    places = stomachs[eaten], columns[eaten] - (len(names) - len(foods))

    def spread(per_row: Vector) -> Matrix:
        table = np.zeros((shape[0], len(foods)))
        np.add.at(table, places, per_row[rows[eaten]])
        return table

    return sheet.survey(spread(values), foods, starts, spread(counts) if count else None)


def _items(sheet: Sheet, prey: str, amount: str) -> tuple[Labels, Vector]:
    """Return each row's prey and amount: "" and 0 for an empty stomach, NaN if not weighed."""
    items = labels(sheet.table, prey, sheet.notes)
    sheet.drop_named_totals(items)
    values = sheet.amounts(amount, blank=math.nan)
    values *= row_factors(sheet.table, amount, values > 0, sheet.notes)
    names = set(items.tolist())
    no_prey = [name for name in names if re.fullmatch(r"|0|-9+", name) or says_unexamined(name)]
    nameless = np.isin(items, no_prey) & (values > 0)
    sheet.note_rows(nameless, _("An amount with no prey counts as unidentified: row {rows}."))
    items = np.where(nameless, NAMELESS, items)
    nothing = np.isin(items, no_prey + [name for name in names if name_key(name) in WORDS["empty"]])
    items[nothing], values[nothing] = "", 0
    return items, values


def _lists_every_prey(sheet: Sheet, items: Labels) -> bool:
    """Return whether this is a wide table made long, in which a blank or 0 means not eaten."""
    listed = np.bincount(sheet.stomachs())
    return bool(listed.min() >= max(2, len(set(items[sheet.kept].tolist()))))


def _counts(sheet: Sheet, column: str, amounts: Vector) -> Vector:
    """Return each row's number of prey. Some foods, such as detritus, cannot be counted."""
    counts = sheet.amounts(column)
    note = _("A prey with no count adds nothing to the shares by number: row {rows}.")
    sheet.note_rows((amounts > 0) & (counts == 0), note)
    return counts


def _refuse_stomachs_cut_short(sheet: Sheet, prey: str) -> None:
    """Stop if a row with no species or period holds part of the meal of the fish above it."""
    unnamed = np.flatnonzero((sheet.species == "") | (sheet.periods == ""))
    if not len(unnamed):
        return
    ids, items = list(zip(*map(sheet.table.text, sheet.ids), strict=True)), sheet.table.text(prey)
    for row in unnamed[unnamed > 0].tolist():
        continues = sheet.kept[row - 1] and (ids[row] == ids[row - 1] or not any(ids[row]))
        if continues and items[row] and not is_total(items[row]):
            lacking = "species" if sheet.species[row] == "" else "period"
            problem = (
                f"seems to belong to the stomach above, but its row has no {lacking}. Fill in the "
                f"id and the {lacking} on every row."
            )
            raise sheet.table.error(row, prey, problem)


def _refuse_two_fish_of_one_id(sheet: Sheet, stomachs: Indices, measured: list[str]) -> None:
    """Stop if a stomach's rows differ in the haul, sex or length. Two meals would be added up."""
    table, rows = sheet.table, np.flatnonzero(sheet.kept)
    first = first_alike(stomachs)
    for column in table.columns:
        is_of_one_fish = {*header_words(column)[:1]} & {*WORDS["of_one_fish"]}
        if column in measured or not (tells_when_or_where(column) or is_of_one_fish):
            continue
        cells = cell_codes(table.text(column))[rows]
        for at in np.flatnonzero((cells != cells[first]) & (cells != 0) & (cells[first] != 0)):
            earlier, ids = table.row_numbers[rows[first[at]]], ", ".join([*sheet.ids, column])
            problem = f"differs from row {earlier}, which has the same stomach id and species."
            mend = f'{RESTART}: --stomach "{ids}". If it is one fish, make the cells agree.'
            raise table.error(rows[at], column, problem, mend, stomach=[ids])


def _doubt_ids_that_come_back(sheet: Sheet, stomachs: Indices, cells: Indices) -> None:
    """Point out an id that comes back further down, and stop if many do with the same prey."""
    follows = np.r_[False, stomachs[1:] == stomachs[:-1]]
    if follows.mean() < 0.2:  # as in a table sorted by prey, where all stomachs are scattered
        return
    block, (comes_back, repeats) = np.cumsum(~follows), np.zeros((2, len(sheet.kept)), dtype=bool)
    for marked, keys in ((comes_back, stomachs), (repeats, cells)):
        marked[sheet.kept] = block != block[first_alike(keys)]
    if len(np.unique(stomachs[repeats[sheet.kept]])) >= max(2, stomachs.max() / 20):
        problem = (
            f"is also the id in an earlier row, with the same species and prey. {RESTART} in "
            "--stomach; if the rows are copies, delete them."
        )
        sheet.refuse(repeats, sheet.ids[0], problem)
    note = _(
        "Some ids come back further down, and were taken for the same fish. If ids restart, "
        "list in --stomach every column that tells fish apart: row {rows}."
    )
    sheet.note_rows(comes_back, note)
