"""A table that was read from a file: columns found by name, and given as text or numbers."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import compress, islice
from typing import Self

import numpy as np

from neuralkit.io.cells import (
    BETWEEN,
    EXACT,
    LIMITS,
    WORD,
    Values,
    is_beyond_limit,
    is_number,
    proved_codes,
    proven_marks,
    read_values,
    tidy,
)
from neuralkit.io.files import MAX_COLUMNS, Row, TableError, check_size
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, Vector
from neuralkit.matrix.checks import LARGEST

MOST_KEPT = 20_000_000  # cells

_WHOLE_OR_MONEY = re.compile(r"\0[-+]?[1-9]\d{0,2}(?![^\0])|[$€£¥₹]")
_LIMIT_SIGN = re.compile(rf"(?<![^\0])[{''.join(LIMITS)}][= ]*(?=[\d.,])")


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
    low_words: Sequence[str] = ()  # what else the user says is below a detection limit
    to_check: list[str] = field(default_factory=list)  # what was taken as typed, and looks odd
    totals: dict[int, str] = field(default_factory=dict)  # skipped rows' numbers, and their names
    units: dict[str, str] = field(default_factory=dict)  # from a row of units under the header
    literal: Sequence[str] = ()  # columns in which -9999 is a number, and <0.01 is 0.01
    letters: dict[str, str] = field(default_factory=dict)  # as a spreadsheet calls the columns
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
            advice = _("Did you mean {0}?").format(" or ".join(map(repr, guesses)))
        else:
            advice = _("Its columns are {0}.").format(some_of(list(map(repr, self.packed)), 20))
        cause = _("{source} has no column {name!r}.")
        raise TableError(cause.format(source=self.source, name=name), advice)

    def matches(self, name: str) -> list[str]:
        """Return the columns that `name` may mean: exactly, or but for case, spaces and accents."""
        if name in self.packed:
            return [name]
        return [column for column in self.packed if _loose_key(column) == _loose_key(name)]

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
            raise ValueError(_("{0!r} names no column of {1}.").format(names, self.source))
        return list(dict.fromkeys(chosen))

    def text(self, column: str) -> list[str]:
        """Return a column's cells; a blank one is ""."""
        return self.packed[self.find(column)].replace(EXACT, "").split(BETWEEN)

    def values(self, column: str) -> Values:
        """Return a column as it was read, which happens only once if there is room to keep it."""
        column = self.find(column)
        if column not in self._values:
            if len(self) * len(self.packed) > MOST_KEPT:
                self._values.clear()
            cells, is_literal = self.packed[column], column in self.literal
            self._values[column] = values = read_values(
                _LIMIT_SIGN.sub("", cells) if is_literal else cells,
                self.decimal,
                self.missing_words,
                self.low_words,
                lambda mark: self._presumed_decimal(mark, column),
            )
            if not is_literal and (codes := proved_codes(values.numbers)):
                values.codes, values.numbers[np.isin(values.numbers, codes)] = codes, np.nan
        return self._values[column]

    def missing(self, column: str) -> Mask:
        """Return which cells are blank, or say "not known" as NA, a dash or -9999 do."""
        return self.values(column).missing

    def is_numeric(self, column: str) -> bool:
        """Return whether a column has numbers, and no fewer of them than words."""
        values = self.values(column)
        return bool(np.isfinite(values.numbers).sum() >= max(int(values.worded.sum()), 1))

    def numbers(self, column: str, *, blank: float | None = None) -> Vector:
        """Return a column's numbers. Missing cells give `blank`."""
        values, unread = self.parse(column, blank=blank)
        if not unread.any():
            return values
        row, problem = unread.argmax(), _("is not a number.")
        if is_number(cell := self.text(column)[row]):
            problem = _("is not a number below {limit:g}.").format(limit=LARGEST)
        if (count := unread.sum()) > 1:
            problem += " " + _("The column has {count:,} such cells.").format(count=count)
        if blank is None:
            raise self.error(row, column, problem)
        advice = _("Correct it, or name it with --missing.")
        raise self.error(row, column, problem, advice, missing=[cell])

    def matrix(self, columns: Sequence[str], *, blank: float | None = None) -> Matrix:
        """Return `numbers` for several columns, as (rows, columns)."""
        values = np.array([self.numbers(name, blank=blank) for name in columns])
        return values.reshape(-1, len(self)).T.copy()

    def parse(
        self, column: str, *, blank: float | None = None, words: Mapping[str, float] | None = None
    ) -> tuple[Vector, Mask]:
        """Return a column's numbers or the values of its `words`, and which cells give neither."""
        read = self.values(column)
        if doubt := read.doubt:
            raise self.error(doubt.row, column, doubt.problem, doubt.advice, **doubt.choices)
        values = np.where(read.missing, WORD if blank is None else blank, read.numbers)
        if words and self.packed[self.find(column)].strip("0123456789.," + BETWEEN + EXACT):
            meanings = {name_key(word): value for word, value in words.items()}
            cells, rows = self.text(column), np.flatnonzero(~np.isfinite(read.numbers))
            for row in (row for row in rows.tolist() if cells[row]):
                values[row] = meanings.get(cells[row].casefold(), values[row])
        unread = np.isinf(values)
        values[unread] = np.nan
        return values, unread

    def error(
        self,
        row: int | np.integer,
        column: str,
        problem: str,
        advice: str = "",
        **choices: list[str | int],
    ) -> TableError:
        """Return an error that names the file, row, column and value, and then the problem."""
        cell = self.text(column)[row]
        shown = repr(cell if len(cell) <= 60 else cell[:57] + "...") if cell else _("a blank cell")
        place = _("{source}, row {row}, column {column!r}").format(
            source=self.source, row=self.row_numbers[row], column=self.find(column)
        )
        return TableError(f"{place}: {shown} {problem}", advice, **choices)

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
        outdated, table = self.notes_on_cells(), replace(self, literal=columns)
        table.notes = [note for note in self.notes if note not in outdated] + table.notes_on_cells()
        return table

    def notes_on_cells(self) -> list[str]:
        """Return notes on the cells that are not read as they stand."""
        coded, limited, marked = [], [], []
        # A mark is presumed where nothing proves it, or where other columns prove the other one.
        proven = "".join(self._proven_marks)
        presumed = {".": ",", ",": "."}.get(proven, "," * (self.separator == ";"))
        for column, cells in self.packed.items():
            if "-999" in cells:
                coded += [f"{code:g} in {column!r}" for code in self.values(column).codes]
            signs = [*LIMITS, "BDL", "bdl"] if column not in self.literal else []
            # One character is found many times sooner than three.
            has_sign = any(sign[0] in cells and sign in cells for sign in signs)
            if has_sign and not self.values(column).worded.any():
                beyond = filter(is_beyond_limit, self.text(column))
                limited += [f"{cell} in {column!r}" for cell in beyond][:1]
            if presumed and presumed in cells and not (self.decimal or proven_marks(cells)):
                is_read = self.is_numeric(column) and not self.values(column).doubt
                marked += [repr(column)] * is_read
        meant = _("thousands") if proven else _("fractions")
        read = _("The likes of 1{0}234 were read as {1} in {{}}. If they are not, give --decimal.")
        beyond_limits = _(
            "A value below a detection limit counts as half the limit, or as 0 if the limit is not "
            "given, and one above a limit as that limit: {}."
        )
        notes = {_("Taken as missing: {}."): coded, beyond_limits: limited}
        notes[read.format(presumed, meant)] = marked
        return [note.format(some_of(listed)) for note, listed in notes.items() if listed]

    def _presumed_decimal(self, mark: str, column: str) -> str | None:
        """Return the decimal mark of a column that holds 1.234, or 1,234, and does not show it.

        Other columns may prove it. Or else the file's usual mark makes fractions of them, unless
        money or the likes of 850 stand beside them. In any other case the user is asked.
        """
        if len(self._proven_marks) == 1:
            return min(self._proven_marks)
        is_usual = self.separator in (("", ",", " ") if mark == "." else (";",))
        is_mixed = _WHOLE_OR_MONEY.search(BETWEEN + self.packed[column])
        return mark if is_usual and not is_mixed else None

    @cached_property
    def _proven_marks(self) -> set[str]:
        proven = set[str]().union(*map(proven_marks, self.packed.values()))
        return proven - {"."} if self.separator == ";" else proven  # there, 1.2 may number a plot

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


@lru_cache(maxsize=2 * MAX_COLUMNS)
def _loose_key(name: str) -> str:
    return re.sub(r"[\s_\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(name)))


def gather(
    header: list[str], rows: Iterator[Row], source: str, separator: str = ""
) -> tuple[dict[str, str], Indices]:
    """Return the columns by name, and the rows' numbers. Short rows end in blank cells.

    A row whose cells may have slipped into other columns is refused.
    """
    numbers: list[int] = []
    pieces: list[list[str]] = [[] for _name in header]
    # Small batches keep the cells, at some 60 bytes each, from ever existing all at once.
    while batch := list(islice(rows, 100)):
        for number, cells in batch:  # one of them may be a block of rows
            numbers += range(number, number + 1 + cells[0].count(BETWEEN))
        check_size(source, rows=len(numbers), columns=len(header))
        whole = (_fitted(row, len(header), source, separator) for row in batch)
        for column, below in zip(pieces, zip(*whole, strict=True), strict=True):
            column.append(tidy(BETWEEN.join(below)))
    if not numbers:
        raise TableError(_("{source} has a header and no rows below it.").format(source=source))
    packed = {
        name: BETWEEN.join(column)
        for name, heading, column in zip(unique_names(header), header, pieces, strict=True)
        if tidy(heading) or any(piece.strip(BETWEEN) for piece in column)
    }
    if not packed:
        raise TableError(_("{source} is empty.").format(source=source))
    return packed, np.array(numbers)


def _fitted(row: Row, width: int, source: str, separator: str) -> list[str]:
    """Return a row's cells, one for each column."""
    number, cells = row
    if len(cells) == width:
        return cells
    if extra := filled(cells[width:]):
        cause = _(
            "{source}, row {row}: {cell!r} lies beyond the table's {count} columns. Name its "
            "column or, if a cell holds {separator!r}, put that cell in quotation marks."
        ).format(source=source, row=number, cell=extra[0][:40], count=width, separator=separator)
        raise TableError(cause, _("If the table was misread, give --header or --sep."))
    if separator == " " and len(cells) < width:
        cause = _(
            "{source}, row {row} has {cells} cells for {count} columns, and spaces cannot show "
            "which are blank. Write NA in those."
        ).format(source=source, row=number, cells=len(cells), count=width)
        raise TableError(cause, _("If the table was misread, give --sep."))
    return cells[:width] + [""] * (width - len(cells))


def is_unnamed(column: str) -> bool:
    """Return whether a column's name is one that `unique_names` made up, such as "column C"."""
    return bool(re.fullmatch(r"column [A-Z]+|Unnamed: \d+", column))


def unique_names(header: list[str]) -> list[str]:
    """Return a name for each column, even where the file's is blank or repeated."""
    given = [tidy(name).replace(EXACT, "") for name in header]
    taken, names = Counter(given), []
    for index, name in enumerate(given):
        unique, place = name, f"column {column_letter(index)}"
        if not name or taken[name] > 1:
            unique = f"{name} ({place})" if name else place
            while unique in taken:
                unique += "'"
        names.append(unique)
    return names


def column_letter(index: int) -> str:
    """Return a spreadsheet's name for a column: A for 0, AA for 26."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def filled(cells: list[str]) -> list[str]:
    """Return the cells that are not blank, without their padding."""
    return [text for cell in cells if (text := cell.strip())]
