"""What wide and long tables share: which rows count, and how an amount is read."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from neuralkit.io import DASHES, Table, is_total, name_key
from neuralkit.language import N_
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector
from neuralkit.trophic.hauls import combinations_of, haul_columns, tells_when
from neuralkit.trophic.layout import Layout, chosen_names, columns_named, listed
from neuralkit.trophic.names import EMPTY_WORDS, one_spelling, row_ranges
from neuralkit.trophic.order import in_order
from neuralkit.trophic.survey import WHOLE, Exclusion, Survey

TOTALS = N_("row of totals")
NO_SPECIES, NO_PERIOD = N_("row with no species"), N_("row with no period")
SKIPPED = N_("row left out on request")
NOTHING = dict.fromkeys([*EMPTY_WORDS, *DASHES], 0.0)
DITTO = ('"', "”", "''", "〃", "idem", "ditto")
AS_ABOVE = "seems to mean 'as above'. Unmerge any cells, and fill the name in on every row."
NOT_AN_AMOUNT = (
    "is not an amount. Write a number: a small one for a trace, and 0, a blank or Empty for "
    "nothing eaten."
)


@dataclass(eq=False)
class Sheet:
    """A table on its way to being a survey. Every array has one entry per row of the table."""

    table: Table
    species_column: str
    species: Labels
    ids: list[str]  # the columns that tell stomachs apart
    factors: dict[str, Labels]  # the columns that make the periods
    haul_columns: list[str]
    kept: Mask
    notes: list[str]
    excluded: list[Exclusion] = field(default_factory=list)
    is_linked: bool = False  # whether a table of the fish vouches for the ids
    length_column: str = ""
    lengths: Vector | None = None
    sample_sizes: Vector | None = None

    @classmethod
    def open(cls, table: Table, layout: Layout) -> Self:
        """Return the sheet, less its totals and its rows that lack a species or a period."""
        notes, species = list(table.notes), table.find(layout.species or "")
        stomach, period = columns_named(table, layout.stomach), columns_named(table, layout.period)
        names = labels(table, species, notes)
        factors = {column: labels(table, column, notes) for column in period}
        taken = [species, *columns_named(table, layout.foods)]
        hauls = haul_columns(table, layout.haul, period, taken) if stomach or layout.foods else []
        sheet = cls(
            table, species, names, stomach, factors, hauls, np.ones(len(table), bool), notes
        )
        for condition in listed(layout.skip):
            sheet.drop(_meeting(table, condition), SKIPPED, condition)
        if table.totals:
            sheet.excluded.append(Exclusion("", TOTALS, rows=tuple(table.totals)))
        sheet.drop_named_totals(names)
        sheet._refuse_names_written_once(species, names, stomach)
        sheet.drop(names == "", NO_SPECIES)
        for column, levels in factors.items():
            sheet._refuse_names_written_once(column, levels, stomach)
            sheet.drop(levels == "", NO_PERIOD)
        return sheet

    @cached_property
    def periods(self) -> Labels:
        """Each row's period, such as "2020 / wet"; "" if a part of it is lacking."""
        if not self.factors:
            return np.full(len(self.table), WHOLE)
        parts = zip(*(levels.tolist() for levels in self.factors.values()), strict=True)
        return np.array([" / ".join(each) if all(each) else "" for each in parts])

    @cached_property
    def hauls(self) -> Indices:
        return combinations_of(self.table, self.haul_columns)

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
        self.refuse(unread, column, NOT_AN_AMOUNT)
        self.refuse(values < 0, column, "is negative. Amounts are 0 or more.")
        return np.where(self.kept, values, 0) + 0.0  # adding zero turns -0 into 0

    def amount_table(self, columns: list[str], blank: float = 0.0) -> Matrix:
        """Return the amounts of several columns, in the rows that count."""
        table = np.empty((self.kept.sum(), len(columns)))
        for at, column in enumerate(columns):
            table[:, at] = self.amounts(column, blank)[self.kept]
        return table

    def note_rows(self, chosen: Mask, note: str) -> None:
        """Add a note about some rows, if there are any. Its blank {rows} gets their numbers."""
        if numbers := self.table.row_numbers[chosen & self.kept].tolist():
            self.notes.append(note.format(rows=row_ranges(numbers)))

    def refuse(self, wrong: Mask, column: str, problem: str) -> None:
        """Stop at the first wrong cell among the rows that count, naming the others' rows."""
        rows = np.flatnonzero(wrong & self.kept)
        if len(rows) > 1:
            problem += f" See also row {row_ranges(self.table.row_numbers[rows[1:]].tolist())}."
        if len(rows):
            raise self.table.error(rows[0], column, problem)

    def stomachs(self, columns: list[str]) -> Indices:
        """Return each kept row's stomach, from 0. An id may restart in each species and period."""
        ids = [self.table.text(column) for column in columns]
        if columns:
            blank = np.all([self.table.missing(column) for column in columns], axis=0)
            self.refuse(blank, columns[0], "names no stomach. Write the stomach's id on every row.")
        keys = zip(self.periods.tolist(), self.species.tolist(), *ids, strict=True)
        numbers: dict[tuple[str, ...], int] = {}
        found = [
            numbers.setdefault(key, len(numbers))
            for key, kept in zip(keys, self.kept.tolist(), strict=True)
            if kept
        ]
        return np.array(found)

    def survey(
        self, amounts: Matrix, foods: list[str], rows: Indices, counts: Matrix | None = None
    ) -> Survey:
        """Return the survey whose stomachs start at the given rows. NaN marks an unweighed prey."""
        unweighed = np.isnan(amounts)
        amounts[unweighed] = 0  # to pass the checks, until `groups.pooled` knows which prey count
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
        amounts[unweighed] = np.nan
        if len(self.factors) > 1 and not all(map(tells_when, self.factors)):
            survey = replace(survey, period_names=self._crossed(rows), chronological=False)
        return replace(
            survey,
            amounts=amounts,
            empty=survey.empty & ~unweighed.any(axis=1),
            rows=self.table.row_numbers[rows],
            sample_sizes=survey.sample_sizes
            if self.sample_sizes is None
            else self.sample_sizes[rows],
            length_column=self.length_column,
            haul_columns=tuple(self.haul_columns),
            excluded=tuple(self.excluded),
            notes=tuple(self.notes),
        )

    def _crossed(self, rows: Indices) -> list[str]:
        """Return the periods in the order of the first column, then of the second, and so on."""
        ranks = []
        for levels in self.factors.values():
            order = in_order(list(dict.fromkeys(levels[rows].tolist())))[0]
            rank = {level: place for place, level in enumerate(order)}
            ranks.append([rank[level] for level in levels[rows].tolist()])
        return list(dict.fromkeys(self.periods[rows][np.lexsort(ranks[::-1])].tolist()))

    def _refuse_names_written_once(self, column: str, names: Labels, stomach: list[str]) -> None:
        """Merged cells leave a name on the first row of each block, and blanks below it."""
        blank = (names == "") & self.kept
        if blank.sum() < max(3, len(blank) / 5) or blank[0]:
            return
        repeated = (names[1:] == names[:-1]) & (names[1:] != "")
        for ids in (np.array(self.table.text(each)) for each in stomach):
            # A name may also be written once for each stomach, on the first of its rows.
            if ((ids[1:] == ids[:-1]) | (ids[1:] == ""))[blank[1:]].all():
                repeated &= ids[1:] == ids[:-1]
        if not repeated.any() or blank.mean() >= 0.5:
            self.refuse(blank, column, AS_ABOVE)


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
    if dittos := [cell for cell in dict.fromkeys(cells) if name_key(cell) in DITTO]:
        raise table.error(cells.index(dittos[0]), column, AS_ABOVE)
    given = zip(cells, table.missing(column).tolist(), strict=True)
    names = one_spelling(["" if is_missing else cell for cell, is_missing in given], notes)
    if len(longest := max(names, key=len)) > 200:
        raise table.error(names.index(longest), column, "is too long for a name: over 200 letters.")
    return np.array(names)
