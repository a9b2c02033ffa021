"""What wide and long tables share: which rows count, and how amounts and lengths are read."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, filterfalse
from typing import Any

import numpy as np

from neuralkit.io import Table, TableError, is_total, name_key
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector, group_sums
from neuralkit.trophic.names import (
    HEADERS,
    MEASURE_CLUES,
    WORDS,
    chosen_names,
    header_words,
    in_order,
    listed,
    listing,
    one_spelling,
    plain,
    row_ranges,
    says_unexamined,
)
from neuralkit.trophic.reading.hauls import combinations, find_hauls, tells_when
from neuralkit.trophic.reading.layout import NOTHING, Layout, columns_named, not_an_amount
from neuralkit.trophic.survey import WHOLE, Exclusion, Survey

TOTALS = N_("row of totals")
NO_SPECIES, NO_PERIOD = N_("row with no species"), N_("row with no period")
SKIPPED, UNEXAMINED = N_("row left out on request"), N_("stomach that could not be examined")
NINES = (9, 99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 99999, 999999)  # common codes for "unknown"
AS_ABOVE = "seems to mean 'as above'. Unmerge any cells, and fill the name in on every row."

MASSES = {"kg": 1e3, "g": 1.0, "gr": 1.0, "mg": 1e-3, "μg": 1e-6, "ug": 1e-6, "gram": 1.0}
MASSES |= {"grams": 1.0, "milligram": 1e-3, "milligrams": 1e-3}
VOLUMES = {"l": 1e3, "ml": 1.0, "cm3": 1.0, "cc": 1.0, "mm3": 1e-3, "μl": 1e-3, "ul": 1e-3}
UNITS = MASSES | VOLUMES
_IN_A_HEADER = re.compile(r".*?[\s_(\[]+(\w+|%)[)\]]?")


class Sheet:
    """A table on its way to being a survey. Every array has one entry per row of the table.

    From the start it lacks the totals, and the rows with no species or period. It `is_linked` if
    a table of the fish vouches for its ids.
    """

    def __init__(self, table: Table, layout: Layout, *, is_linked: bool = False) -> None:
        self.table, self.layout, self.is_linked = table, layout, is_linked
        self.notes = [*table.notes, *table.to_check]
        self.species_column = table.find(layout.species or "")
        self.ids = columns_named(table, layout.stomach)  # the columns that tell stomachs apart
        self.species = labels(table, self.species_column, self.notes)
        periods = columns_named(table, layout.period)
        self.factors = {column: labels(table, column, self.notes) for column in periods}
        self.haul_columns, self.hauls = find_hauls(table, layout, self.notes)
        self.kept = np.ones(len(table), dtype=bool)
        self.excluded: list[Exclusion] = []
        for condition in listed(layout.skip):
            self.drop(_meeting(table, condition), SKIPPED, condition)
        if table.totals:
            self.excluded.append(Exclusion("", TOTALS, rows=tuple(table.totals)))
        self.drop_named_totals(self.species)
        self._drop_unnamed(self.species_column, self.species, NO_SPECIES)
        for column, levels in self.factors.items():
            self._drop_unnamed(column, levels, NO_PERIOD)
        self.length_column = table.find(layout.length) if layout.length else ""
        self.lengths: Vector | None
        self.lengths, self.length_unit = read_lengths(self) if layout.length else (None, "")
        sizes = layout.sample_size
        self.sample_sizes = self.amounts(table.find(sizes)) if sizes else np.ones(len(table))

    @cached_property
    def periods(self) -> Labels:
        """Each row's period, such as "2020 / wet"; "" if a part of it is lacking."""
        if not self.factors:
            return np.full(len(self.table), WHOLE)
        parts = zip(*(levels.tolist() for levels in self.factors.values()), strict=True)
        return np.array([" / ".join(each) if all(each) else "" for each in parts])

    def drop(self, rows: Mask, reason: str, name: str = "") -> None:
        """Leave some rows out, and list them."""
        if numbers := self.table.row_numbers[rows & self.kept].tolist():
            self.excluded.append(Exclusion(name, reason, rows=tuple(numbers)))
            self.kept &= ~rows
        if not self.kept.any():
            raise ValueError(f"{self.table.source} holds no stomach: each is a {reason}.")

    def drop_named_totals(self, names: Labels) -> None:
        """Leave out a species or a prey called Total, even if its numbers add up to nothing."""
        for name in filter(is_total, dict.fromkeys(names.tolist())):
            self.drop(names == name, TOTALS, name)

    def amounts(self, column: str, blank: float = 0.0) -> Vector:
        """Return a column's amounts. Rows that were left out give 0, whatever they hold."""
        values, unread = self.table.parse(column, blank=blank, words=NOTHING)
        for row in np.flatnonzero(unread & self.kept)[:1]:
            self.refuse(unread, column, not_an_amount(self.table, row, column))
        values[np.isin(-values, NINES)] = blank  # no amount is negative, so -99 is a code
        self.refuse(values < 0, column, "is negative. Amounts are 0 or more.")
        return np.where(self.kept, values, 0) + 0.0  # adding zero turns -0 into 0

    def amount_table(self, columns: list[str], blank: float = 0.0) -> Matrix:
        """Return the amounts of several columns, in the rows that count."""
        table = np.empty((self.kept.sum(), len(columns)))
        for at, column in enumerate(columns):
            table[:, at] = self.amounts(column, blank)[self.kept]
        return table

    def note_rows(self, chosen: Mask, note: str, **blanks: object) -> None:
        """Add a note about some rows, if there are any. Its blank {rows} gets their numbers."""
        if numbers := self.table.row_numbers[chosen & self.kept].tolist():
            self.notes.append(note.format(rows=row_ranges(numbers), **blanks))

    def refuse(self, wrong: Mask, column: str, problem: str) -> None:
        """Stop at the first wrong cell among the rows that count, naming the others' rows."""
        rows = np.flatnonzero(wrong & self.kept)
        if len(rows) > 1:
            problem += f" See also row {row_ranges(self.table.row_numbers[rows[1:]].tolist())}."
        if len(rows):
            raise self.table.error(rows[0], column, problem)

    def refuse_repeats(self, keys: Indices, column: str, problem: str) -> None:
        """Stop if two rows that count share a key. The blank {row} gets the first one's number."""
        rows, again = np.flatnonzero(self.kept), np.zeros_like(self.kept)
        earlier = rows[first_alike(keys)]
        again[rows] = earlier != rows
        number = self.table.row_numbers[earlier[again[rows].argmax()]]
        self.refuse(again, column, problem.format(row=number))

    def stomachs(self) -> Indices:
        """Return each kept row's stomach, from 0. An id may restart in each species and period."""
        ids: list[list[Any]] = [self.table.text(column) for column in self.ids]
        if self.layout.haul and self.haul_columns:  # and in each haul that the user names
            ids.append(self.hauls.tolist())
        if self.ids:
            blank = np.all([self.table.missing(column) for column in self.ids], axis=0)
            problem = "names no stomach. Write the stomach's id on every row."
            self.refuse(blank, self.ids[0], problem)
        columns = self.periods.tolist(), self.species.tolist(), *ids
        return combinations(*(compress(column, self.kept.tolist()) for column in columns))

    def survey(
        self, amounts: Matrix, foods: list[str], rows: Indices, counts: Matrix | None = None
    ) -> Survey:
        """Return the survey whose stomachs start at the given rows. NaN marks an unweighed prey."""
        unweighed = np.isnan(amounts.sum(axis=1))
        as_written = amounts[unweighed]  # `groups.pooled` settles these, knowing which prey count
        amounts[unweighed] = np.nan_to_num(as_written)
        if not self.is_linked:
            self._doubt_codes(amounts, foods, rows)
        unexamined = self._unexamined(rows[~amounts.any(axis=1)])
        self.drop(unexamined, UNEXAMINED)
        survey = Survey.from_arrays(
            amounts,
            self.species[rows],
            foods,
            periods=self.periods[rows],
            counts=counts,
            lengths=None if self.lengths is None else self.lengths[rows],
            hauls=self.hauls[rows] if self.haul_columns else None,
            copy=False,
        )
        amounts[unweighed], survey.empty[unweighed] = as_written, False
        if len(self.factors) > 1 and not all(map(tells_when, self.factors)):
            survey = replace(survey, period_names=self._crossed(rows), chronological=False)
        survey = replace(
            survey,
            rows=self.table.row_numbers[rows],
            sample_sizes=self.sample_sizes[rows],
            length_column=self.length_column,
            length_unit=self.length_unit,
            haul_columns=tuple(self.haul_columns),
            excluded=tuple(self.excluded),
            notes=tuple(self.notes),
        )
        return survey.take(~unexamined[rows]) if unexamined.any() else survey

    def _doubt_codes(self, amounts: Matrix, foods: list[str], rows: Indices) -> None:
        """Ask about the likes of 999, far above all other amounts, if a call depends on it."""
        top = amounts.max()
        code = f"{top:g}"
        if top not in NINES or code in listed(self.layout.keep):
            return
        is_top = amounts == top
        others = np.where(is_top, 0, amounts)
        if not 0 < 3 * others.max(where=~np.isin(others, NINES[1:]), initial=0) < top:
            return
        doubt = _(
            "{code} in {foods}, far above the other amounts, may mean “not known”: row {rows}."
        )
        doubt = doubt.format(
            code=code,
            foods=listing(np.array(foods)[is_top.any(axis=0)].tolist()),
            rows=row_ranges(self.table.row_numbers[rows[is_top.any(axis=1)]].tolist()),
        )
        species = self.species[rows]
        if (rough_calls(amounts, species) != rough_calls(others, species)).any():
            advice = f"If it does, add --missing {code}. If it is an amount, add --keep {code}."
            raise TableError(doubt, advice, missing=[code])
        self.notes.append(f"{doubt} " + _("If it does, add --missing {code}.").format(code=code))

    def _unexamined(self, bare: Indices) -> Mask:
        """Return the rows, among those with no contents, that a remark shows not to be empty."""
        table, (found, called_empty) = self.table, np.zeros((2, len(self.table)), dtype=bool)
        is_bare = np.isin(np.arange(len(table)), bare)
        note = _(
            "Some stomachs count as empty, though {column!r} is {cell!r}: row {rows}. To leave "
            'them out, add --skip "{column}={cell}".'
        )
        for column in table.columns if len(bare) else []:
            is_flag = says_unexamined(column)
            if not (is_flag or table.values(column).worded.any()):
                continue
            cells = np.array(table.text(column))
            remarks = set(cells[bare[~table.missing(column)[bare]]].tolist())
            empty = {cell for cell in remarks if name_key(cell) in WORDS["empty"]}
            called_empty |= np.isin(cells, list(empty))
            others = remarks - empty - set(cells[~is_bare].tolist()) if empty else set()
            for cell in sorted(remarks):
                if says_unexamined(cell):
                    found |= is_bare & (cells == cell)
                elif cell in others or (is_flag and plain(cell) in WORDS["yes"]):
                    self.note_rows(is_bare & (cells == cell), note, column=column, cell=cell)
        return found & ~called_empty

    def _crossed(self, rows: Indices) -> list[str]:
        """Return the periods in the order of the first column, then of the second, and so on."""
        ranks = []
        for levels in self.factors.values():
            order = in_order(list(dict.fromkeys(levels[rows].tolist())))[0]
            rank = {level: place for place, level in enumerate(order)}
            ranks.append([rank[level] for level in levels[rows].tolist()])
        return list(dict.fromkeys(self.periods[rows][np.lexsort(ranks[::-1])].tolist()))

    def _drop_unnamed(self, column: str, names: Labels, reason: str) -> None:
        """Leave out rows with no name, unless merged cells left it on the first of each block."""
        blank = (names == "") & self.kept
        if blank.sum() >= max(3, len(blank) / 5) and not blank[0]:
            repeated = (names[1:] == names[:-1]) & (names[1:] != "")
            if not repeated.any() or blank.mean() >= 0.5:
                self.refuse(blank, column, AS_ABOVE)
        self.drop(blank, reason)


def first_alike(keys: Indices) -> Indices:
    """Return, for each row, the first one that has the same key."""
    _keys, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def rough_calls(amounts: Matrix, species: Labels) -> Indices:
    """Return each species' main food, counted from 1, and negative if it is no specialist.

    A doubt that would change these is worth a question.
    """
    names, owners = np.unique(species, return_inverse=True)
    totals = amounts.sum(axis=1)
    fed = totals > 0
    main = group_sums(amounts, owners, len(names), 1 / np.where(fed, totals, 1)).argmax(axis=1)
    leads = np.bincount(owners, fed & (amounts.argmax(axis=1) == main[owners]))
    is_specialist = 3 * leads >= 2 * np.bincount(owners, fed)
    return np.asarray(np.where(is_specialist, main + 1, -main - 1))


def measure_of(headers: list[str], amounts: Matrix, has_counts: bool) -> str:
    """Return what some amounts are, as far as all their headers or their numbers show it."""
    for measure, clue in MEASURE_CLUES.items():
        if all(re.search(clue, " ".join(header_words(each))) for each in headers):
            return measure
    if has_counts:
        return "weight"
    fed = np.nan_to_num(amounts[:: len(amounts) // 1000 + 1])
    fed = fed[fed.any(axis=1)]
    are_shares = any(np.allclose(fed.sum(axis=1), whole, rtol=0.02) for whole in (1, 100))
    return "amount" if are_shares or np.allclose(fed, fed.round()) else "weight"


def _meeting(table: Table, condition: str) -> Mask:
    """Return the rows that meet a condition such as "status=damaged, lost"."""
    column, sign, values = condition.partition("=")
    if not sign:
        raise ValueError(f"--skip takes COLUMN=VALUE, and not {condition!r}.")
    cells = table.text(column.strip())
    wanted = set(map(name_key, chosen_names("--skip", values, set(cells))))
    return np.isin(cells, [cell for cell in set(cells) if name_key(cell) in wanted])


def labels(table: Table, column: str, notes: list[str]) -> Labels:
    """Return a column of names, one spelling for each; "" where a cell gives none."""
    cells = table.text(column)
    if dittos := [cell for cell in dict.fromkeys(cells) if name_key(cell) in WORDS["ditto"]]:
        raise table.error(cells.index(dittos[0]), column, AS_ABOVE)
    given = zip(cells, table.missing(column).tolist(), strict=True)
    names = one_spelling(["" if is_missing else cell for cell, is_missing in given], notes)
    if len(longest := max(names, key=len)) > 200:
        raise table.error(names.index(longest), column, "is too long for a name: over 200 letters.")
    return np.array(names)


def _factors(units: Sequence[str], where: str, notes: list[str]) -> Vector:
    """Return what converts each unit to grams or to millilitres, unless all are the same."""
    distinct = sorted(set(units))
    if len(set(units) - {""}) < 2:
        return np.ones(len(units))
    for scale, base in ((MASSES, "g"), (VOLUMES, "ml")):
        if scale.keys() >= set(distinct):
            note = _("Amounts in {units} were converted to {base}, as {where} shows them.")
            notes.append(note.format(units=listing(distinct), base=base, where=where))
            return np.array([scale[unit] for unit in units])
    raise ValueError(
        f"The amounts are in {listing([unit or 'no unit' for unit in distinct])}, as {where} "
        "shows, and these cannot be converted to one another. Give every amount in units of "
        "weight, or every one in units of volume."
    )


def header_factors(table: Table, foods: Sequence[str], notes: list[str]) -> Vector:
    """Return what converts each column, if "krill (mg)" or a row of units names different ones."""
    foods = [f"{f} ({table.units[f].strip('()[]')})" if table.units.get(f) else f for f in foods]
    endings = [found[1] if (found := _IN_A_HEADER.fullmatch(name_key(f))) else "" for f in foods]
    # A lone "l" or "g" may as well be a label, as in "Diptera L".
    units = [
        unit if unit in (*UNITS, "%", "n") and (len(unit) > 1 or unit == "g" or ")" in food) else ""
        for food, unit in zip(foods, endings, strict=True)
    ]
    return _factors(units, _("the header"), notes)


def row_factors(table: Table, amount: str, measured: Mask, notes: list[str]) -> Vector:
    """Return what converts each row's amount, by the nearest column of units if there is one."""
    factors = np.ones(len(table))
    # A unit usually follows its number, so the next column comes before the previous one.
    place = table.columns.index(amount) + 0.1
    nearest = sorted(table.columns, key=lambda column: abs(table.columns.index(column) - place))
    for column in filterfalse(table.is_numeric, nearest):
        cells = np.where(table.missing(column), "", table.text(column))
        keys = {cell: name_key(cell) for cell in set(cells.tolist())}
        written = set(keys.values()) - {""}
        is_named = re.match("unit|unid", " ".join(header_words(column)))
        has_only_units = written <= UNITS.keys() and written != {"l", "g"}
        if written & UNITS.keys() and (is_named or has_only_units):
            units = [keys[cell] for cell in cells[measured].tolist()]
            factors[measured] = _factors(units, repr(column), notes)
            break
    return factors


def read_lengths(sheet: Sheet) -> tuple[Vector, str]:
    """Return the lengths, or NaN, and the unit. Millimetres among centimetres are converted."""
    column = sheet.length_column
    lengths = _positive(sheet, column)
    if not sheet.table.is_numeric(column):
        problem = "is not a length. For classes that are already named, use --period."
        sheet.refuse(np.isnan(lengths), column, problem)
    sheet.note_rows(np.isnan(lengths), _("Fish with no length are in no size class: row {rows}."))
    tenfold = _ten_times_too_long(sheet, lengths)
    note = _(
        "Some lengths were divided by 10: beside the fish's weights and the rest of their "
        "species, they are millimetres among centimetres. Check row {rows}."
    )
    sheet.note_rows(tenfold, note)
    told = ["cm"] if tenfold.any() else [*header_words(column), sheet.table.units.get(column, "")]
    unit = next((word for word in told if word in ("mm", "cm")), "")
    return np.where(tenfold, lengths / 10, lengths), sheet.layout.length_unit or unit


def _positive(sheet: Sheet, column: str) -> Vector:
    values = sheet.table.parse(column, blank=math.nan)[0]
    return np.where(sheet.kept & (values > 0), values, math.nan)


def _ten_times_too_long(sheet: Sheet, lengths: Vector) -> Mask:
    """Return the fish that weigh a thousandth of what their length implies, and are too long.

    Weights in kilograms look as light, so a haul must also have a fish that is far longer than
    any of its species with a fitting weight.
    """
    table, too_long = sheet.table, np.zeros(len(lengths), dtype=bool)
    words = {each: " ".join(header_words(each)) for each in table.columns}
    named = (each for each in words if re.match(HEADERS["body_weight"], words[each]))
    weight = next(filter(table.is_numeric, named), None)
    if weight is None or not sheet.haul_columns:
        return too_long
    plumpness = np.log10(_positive(sheet, weight) / lengths**3)
    if np.isnan(plumpness).all():
        return too_long
    below = np.nanquantile(plumpness, 0.9) - plumpness
    fitting, light = np.abs(below) < 1, np.abs(below - 3) < 1
    for name in np.unique(sheet.species[fitting]):
        own = sheet.species == name
        if (own & fitting).sum() >= 20:
            too_long |= own & light & (lengths > 2 * lengths[own & fitting].max())
    return np.asarray(light & np.isin(sheet.hauls, sheet.hauls[too_long]))
