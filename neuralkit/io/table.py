"""A table that was read from a file: columns found by name, and given as text or numbers."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from neuralkit.io.columns import BETWEEN, tidy
from neuralkit.io.numerals import EXACT, LIMITS, is_number
from neuralkit.io.values import WORD, Values, proven_marks, read_values
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, Vector
from neuralkit.matrix.checks import LARGEST

_SECTIONS = re.compile(r"(?:[1-9]\d?\.[1-9]\d?(?:\0|$))++")
_WHOLE_OR_MONEY = re.compile(r"\0[-+]?[1-9]\d{0,2}(?![^\0])|[$€£¥₹]")
_LIMIT_SIGN = re.compile(rf"(?<![^\0])[{''.join(LIMITS)}][= ]*")
_COUNTS = re.compile(
    r"(?<![a-z])(counts?|n[uú]mero|number|individuals|indiv[ií]duos|(in)?habitante?s"
    r"|popula(tion|ção)|población)(?![a-z])",
    re.IGNORECASE,
)
_DEGREES = re.compile(r"(?<![a-z])(lat|lon|lng)(g|g?itude?)?(?![a-z])", re.IGNORECASE)


def some_of(items: Sequence[object], most: int = 5) -> str:
    """Return the first few items and how many more there are, for a message."""
    shown = ", ".join(map(str, items[:most]))
    if len(items) <= most:
        return shown
    return _("{names} and {count} more").format(names=shown, count=len(items) - most)


def name_key(name: str) -> str:
    """Return a form in which names that differ only in case, spacing or Unicode form are equal."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


@dataclass(eq=False)
class Table:
    """Rows and named columns. Methods count rows from 0; messages use the file's own numbers."""

    source: str  # the file, and the sheet if it has sheets
    packed: dict[str, str] = field(repr=False)  # each column's cells, joined by BETWEEN
    row_numbers: Indices = field(repr=False)
    notes: list[str]  # what the reader skipped or assumed, for the user to see
    separator: str  # "" for a workbook
    label_columns: list[str] = field(default_factory=list)  # if the format sets them apart
    decimal: str | None = None  # the decimal mark, if the user named it
    missing_words: Sequence[str] = ()  # what else the user says is missing
    totals: dict[int, str] = field(default_factory=dict)  # skipped rows' numbers, and their names
    units: dict[str, str] = field(default_factory=dict)  # from a row of units under the header
    literal: Sequence[str] = ()  # columns in which -9999 is a number, and <0.01 is 0.01
    _values: dict[str, Values] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def columns(self) -> list[str]:
        return list(self.packed)

    def find(self, name: str) -> str:
        """Return the column that a user means by `name`."""
        matches = self.matches(name)
        if len(matches) == 1:
            return matches[0]
        keys = {name_key(column): column for column in self.packed}
        close = [key for key in keys if name_key(name) in key][:3]
        close = close or difflib.get_close_matches(name_key(name), keys)
        if guesses := matches or [keys[key] for key in close]:
            advice = f"Did you mean {' or '.join(map(repr, guesses))}?"
        else:
            more = ", ..." * (len(self.packed) > 20)
            advice = f"Its columns are {', '.join(map(repr, self.columns[:20]))}{more}."
        raise ValueError(f"{self.source} has no column {name!r}. {advice}")

    def matches(self, name: str) -> list[str]:
        """Return the columns that `name` may mean: exactly, or but for case, spaces and accents."""
        return [name] if name in self.packed else self._by_loose_key.get(_loose_key(name), [])

    def select(self, names: str) -> list[str]:
        """Return the columns in a list such as "mass, depth:width", where a colon gives a range."""
        parts, chosen = names.split(","), []
        reach = 1 + 2 * max(column.count(",") for column in self.packed)
        while parts:
            # Names may hold commas, so the longest run of parts that means something is taken.
            for count in range(min(reach, len(parts)), 0, -1):
                if found := self._span(",".join(parts[:count])):
                    break
            if not found and parts[0].strip():
                for name in parts[0].split(":", 1):
                    self.find(name.strip())  # raises, with a suggestion
            chosen += found
            parts = parts[count:]
        if not chosen:
            raise ValueError(f"{names!r} names no column of {self.source}.")
        return list(dict.fromkeys(chosen))

    def text(self, column: str) -> list[str]:
        """Return a column's cells; a blank one is ""."""
        return self.packed[self.find(column)].replace(EXACT, "").split(BETWEEN)

    def values(self, column: str) -> Values:
        """Return a column as it was read, which happens only once."""
        column = self.find(column)
        if column not in self._values:
            cells, missing = self.packed[column], self.missing_words
            if column in self.literal:  # once anything is named as missing, no code is guessed
                cells, missing = _LIMIT_SIGN.sub("", cells), missing or ["NA"]
            self._values[column] = read_values(
                cells,
                self.decimal,
                missing,
                lambda mark: self._is_decimal(mark, column),
            )
        return self._values[column]

    def missing(self, column: str) -> Mask:
        """Return which cells are blank, or say "not known" as NA, a dash or -9999 do."""
        return self.values(column).missing

    def is_numeric(self, column: str) -> bool:
        """Return whether a column has numbers, and no fewer of them than words."""
        values = self.values(column)
        return bool(np.isfinite(values.numbers).sum() >= max(int(values.worded.sum()), 1))

    def numbers(
        self, column: str, *, blank: float | None = None, words: Mapping[str, float] | None = None
    ) -> Vector:
        """Return a column's numbers. Missing cells give `blank`, and `words` their values."""
        values, unread = self.parse(column, blank=blank, words=words)
        for row in np.flatnonzero(unread)[:1]:
            others = f" ({unread.sum():,} such cells in this column)" * int(unread.sum() > 1)
            fix = "Write a number there" + ", or name it with --missing" * (blank is not None)
            limit = f" below {LARGEST:g}" * is_number(self.text(column)[row])
            raise self.error(row, column, f"is not a number{limit}{others}. {fix}.")
        return values

    def matrix(
        self,
        columns: Sequence[str],
        *,
        blank: float | None = None,
        words: Mapping[str, float] | None = None,
    ) -> Matrix:
        """Return `numbers` for several columns, as (rows, columns)."""
        values = np.empty((len(self), len(columns)))
        for start in range(0, len(columns), 16):  # one at a time, they would thrash the cache
            some = [
                self.numbers(name, blank=blank, words=words) for name in columns[start : start + 16]
            ]
            values[:, start : start + 16] = np.transpose(some)
        return values

    def parse(
        self, column: str, *, blank: float | None = None, words: Mapping[str, float] | None = None
    ) -> tuple[Vector, Mask]:
        """Return a column's numbers, and which cells are not numbers. Those cells give NaN."""
        read = self.values(column)
        if read.doubt:
            raise self.error(read.doubt[0], column, read.doubt[1])
        values = np.where(read.missing, WORD if blank is None else blank, read.numbers)
        if words and self.packed[self.find(column)].strip("0123456789.," + BETWEEN + EXACT):
            meanings = {name_key(word): value for word, value in words.items()}
            cells, rows = self.text(column), np.flatnonzero(~np.isfinite(read.numbers))
            for row in (row for row in rows.tolist() if cells[row]):
                values[row] = meanings.get(cells[row].casefold(), values[row])
        unread = np.isinf(values)
        values[unread] = np.nan
        return values, unread

    def error(self, row: int | np.integer, column: str, problem: str) -> ValueError:
        """Return an error that names the file, row, column and value, and then the problem."""
        cell = self.text(column)[row]
        shown = repr(cell if len(cell) <= 60 else cell[:57] + "...") if cell else "a blank cell"
        place = f"{self.source}, row {self.row_numbers[row]}, column {self.find(column)!r}"
        return ValueError(f"{place}: {shown} {problem}")

    def without(self, rows: Mask, totals: dict[int, str]) -> Self:
        """Return the table less the marked rows, which are totals with these numbers and names."""
        kept = (~rows).tolist()
        packed = {
            name: BETWEEN.join(compress(cells.split(BETWEEN), kept))
            for name, cells in self.packed.items()
        }
        return replace(self, packed=packed, row_numbers=self.row_numbers[~rows], totals=totals)

    def with_literal(self, columns: Sequence[str]) -> Self:
        """Return the table with the numbers in these columns read as they are written."""
        if not columns:
            return self
        outdated, table = self._notes_on_cells(), replace(self, literal=columns)
        table.notes = [note for note in self.notes if note not in outdated]
        table.notes += table._notes_on_cells()
        return table

    def note_assumptions(self) -> None:
        """Add to `notes` the totals that were skipped, and the cells not read as they stand."""
        if listed := [f"{row} ({name[:40]!r})" for row, name in self.totals.items()]:
            self.notes.append(f"Row {some_of(listed)} was skipped as a summary of other rows.")
        if self.separator == ";" and not (self.decimal or self._proven_marks):
            marked = [name for name, cells in self.packed.items() if "," in cells]
            if any(self.is_numeric(name) and not self.values(name).doubt for name in marked):
                self.notes.append(
                    "The likes of 1,234 were read as fractions. Add --decimal point for thousands."
                )
        self.notes += self._notes_on_cells()

    def _notes_on_cells(self) -> list[str]:
        coded, limited, notes = [], [], []
        for column, cells in self.packed.items():
            if column in self.literal:
                continue
            if (column in self._values or "-99" in cells) and (code := self.values(column).code):
                coded.append(f"{code:g} in {column!r}")
            if any(sign in cells for sign in LIMITS) and not self.values(column).worded.any():
                beyond = (cell for cell in self.text(column) if cell[:1] in LIMITS)
                limited += [f"{cell} in {column!r}" for cell in filter(is_number, beyond)][:1]
        if coded:
            notes.append(
                f"Taken as missing: {some_of(coded)}. Add --missing NA to keep such numbers."
            )
        if limited:
            notes.append(
                "A value below a detection limit counts as half the limit, and one above a limit "
                f"as that limit: {some_of(limited)}."
            )
        return notes

    def _is_decimal(self, mark: str, column: str) -> bool:
        """Return whether 1.234, or 1,234, is a fraction though its own column does not show it.

        It is if the other columns prove that mark. Where none proves one, 1.234 is a fraction in a
        workbook or between commas or spaces, and 1,234 between semicolons, unless its column is
        named as a count, or holds money or the likes of 850. In any other case the user is asked:
        other columns never turn it into a thousand.
        """
        if _DEGREES.search(column):
            return True
        if len(self._proven_marks) == 1:
            return mark in self._proven_marks
        if mark == ".":
            return self.separator in ("", ",", " ")
        is_whole = _COUNTS.search(column) or _WHOLE_OR_MONEY.search(BETWEEN + self.packed[column])
        return self.separator == ";" and not is_whole

    @cached_property
    def _proven_marks(self) -> set[str]:
        measured = [cells for cells in self.packed.values() if not _is_outline(cells)]
        return set().union(*map(proven_marks, measured))

    @cached_property
    def _by_loose_key(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for column in self.packed:
            columns.setdefault(_loose_key(column), []).append(column)
        return columns

    def _span(self, names: str) -> list[str]:
        """Return the columns that one name or one FIRST:LAST range means, or none."""
        if self.matches(names.strip()):
            return [self.find(names.strip())]
        for colon in re.finditer(":", names):
            ends = names[: colon.start()].strip(), names[colon.end() :].strip()
            if all(map(self.matches, ends)):
                first, last = sorted(self.columns.index(self.find(end)) for end in ends)
                return self.columns[first : last + 1]
        return []


def _is_outline(packed: str) -> bool:
    """Return whether a column numbers plots or sections, as 1.1, 1.2, 2.1, and measures nothing."""
    if not _SECTIONS.fullmatch(packed):
        return False
    labels = {tuple(map(int, cell.split("."))) for cell in set(packed.split(BETWEEN)) if cell}
    in_turn = sum(part == 1 or (section, part - 1) in labels for section, part in labels)
    return in_turn > 0.75 * len(labels)


def _loose_key(name: str) -> str:
    return re.sub(r"[\s_\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(name)))
