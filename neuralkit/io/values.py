"""The values in one column: which cells are numbers, which are missing, and which are words."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from neuralkit.io.columns import BETWEEN
from neuralkit.io.numerals import EXACT, MISSING, readings
from neuralkit.matrix import Mask, Vector
from neuralkit.matrix.checks import LARGEST

WORD = math.inf  # stands for a cell that is neither a number nor missing
# What instruments and archives write for "not known".
CODES = [-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999]

# A cell with a point or comma in it, other than the likes of 1,234.
_TELLING = re.compile(r"\0(?![-+]?[1-9]\d{0,2}[.,]\d{3}(?![^\0]))([^\0.,]*+[.,][^\0]*)")
_NO_WORD = re.compile(r"\0[^\0A-Za-zÀ-ž]")  # a cell that begins with no letter
_PLAIN = str.maketrans("", "", "0123456789eE+-" + BETWEEN + EXACT)
_AS_LINE = str.maketrans("," + BETWEEN + EXACT, ".  ")


@dataclass(eq=False)
class Values:
    """One column, read. `numbers` is NaN where a cell is missing, and WORD where it is a word."""

    numbers: Vector
    doubt: tuple[int, str] | None = None  # a row whose number cannot be trusted, and why
    code: float | None = None  # a number such as -9999 that was taken for "missing"

    @property
    def missing(self) -> Mask:
        return np.isnan(self.numbers)

    @property
    def known(self) -> Vector:
        """The numbers alone."""
        return self.numbers[np.isfinite(self.numbers)]

    @property
    def worded(self) -> Mask:
        return np.isinf(self.numbers)


def read_values(
    packed: str, decimal: str | None, missing: Collection[str], is_decimal: Callable[[str], bool]
) -> Values:
    """Return a column's values.

    `decimal` and `missing` are what the user said. `is_decimal` tells whether the point in 1.234,
    or the comma in 1,234, may be read as a decimal mark when the column itself does not show it.
    """
    absent = {"", *MISSING, *(word.strip().casefold() for word in missing)}
    if not _NO_WORD.search(BETWEEN + packed) and "$" not in packed:
        cells = packed.casefold().split(BETWEEN)
        return Values(np.where(np.fromiter(map(absent.__contains__, cells), bool), np.nan, WORD))
    values = _read_plain(packed, decimal, absent, is_decimal)
    values = values or _read_each(packed, decimal, absent, is_decimal)
    numbers = values.numbers
    numbers[np.abs(numbers) > LARGEST] = WORD
    if missing:
        codes = [code for word in missing for code in readings(word).values()]
    else:
        codes = _far_codes(numbers)
        values.code = min(codes, default=None)
    for code in codes:
        numbers[numbers == code] = np.nan
    return values


def proven_marks(packed: str) -> set[str]:
    """Return the decimal marks that a column's first cells prove: 0,5 and 1.234.567 a comma."""
    if "." not in packed and "," not in packed:
        return set()
    cells = [found[1] for found in islice(_TELLING.finditer(BETWEEN + packed), 20)]
    options = [readings(cell) for cell in set(cells) if cell.casefold() not in MISSING]
    return _proven(options) if all(options) else set()


def _proven(options: Collection[dict[str, float]]) -> set[str]:
    return {mark for found in options if len(found) == 1 for mark in found}


def _far_codes(numbers: Vector) -> list[float]:
    """Return the likes of -9999 that lie over three times as far below 0 as the other values."""
    if not (numbers <= max(CODES)).any():
        return []
    others = numbers[np.isfinite(numbers) & ~np.isin(numbers, CODES)]
    bound = 3 * others.min(initial=0) if len(others) else -np.inf
    return [code for code in CODES if code < bound and code in numbers]


def _read_plain(
    packed: str, decimal: str | None, absent: set[str], is_decimal: Callable[[str], bool]
) -> Values | None:
    """Read a column of bare numbers and missing cells, quickly. Return None for any other."""
    marks = set(packed.translate(_PLAIN))
    if marks - {".", ","} or f"-{BETWEEN}" in packed or packed.endswith("-"):
        cells = packed.split(BETWEEN)
        gone = {cell for cell in set(cells) if cell.casefold() in absent}
        packed = BETWEEN.join(["" if cell in gone else cell for cell in cells])
        marks = set(packed.translate(_PLAIN))
    if marks not in (set(), {"."}, {","}):
        return None
    for mark in marks:
        if not (mark == decimal if decimal else is_decimal(mark) or proven_marks(packed) == marks):
            return None
    # Blank cells are found by position, so a mostly blank column costs almost nothing.
    gaps = np.frombuffer(f"{BETWEEN}{packed}{BETWEEN}".encode(), np.uint8) == ord(BETWEEN)
    written = np.diff(np.flatnonzero(gaps)) > 1
    numbers = np.full(len(written), np.nan)
    try:
        if written.any():  # as one line, the cells are read without making a string of each
            numbers[written] = np.loadtxt([packed.translate(_AS_LINE)], comments=None)
    except ValueError:
        return None
    return Values(numbers)


def _read_each(
    packed: str, decimal: str | None, absent: set[str], is_decimal: Callable[[str], bool]
) -> Values:
    cells = packed.split(BETWEEN)
    options = {cell: readings(cell) for cell in dict.fromkeys(cells)}
    marks = {decimal} if decimal else _proven(options.values())
    number, doubt = {}, None
    for cell, found in options.items():
        if not found:
            number[cell] = math.nan if cell.casefold() in absent else WORD
        elif len(marks) == 1 and (mark := min(marks)) in found:
            number[cell] = found[mark]
        else:
            number[cell], larger = min(found.values(), key=abs), max(found.values(), key=abs)
            mark = "." if "." in cell else ","
            if larger != number[cell] and not doubt and (marks or not is_decimal(mark)):
                doubt = cells.index(cell), _ask_for_the_mark(mark, larger)
    amounts = [cell for cell, found in options.items() if any(found.values())]
    bare = [cell for cell in amounts if not cell.endswith(("%", EXACT))]
    if bare and any(cell.endswith("%") for cell in amounts):
        problem = "has no % sign, unlike others in its column. Write them all in one way."
        doubt = cells.index(bare[0]), problem
    return Values(np.array([number[cell] for cell in cells]), doubt)


def _ask_for_the_mark(mark: str, larger: float) -> str:
    own, other = ("point", "comma") if mark == "." else ("comma", "point")
    return (
        f"may be a fraction or {larger:g}, and its column does not show which. Add "
        f"--decimal {own} for a fraction, or --decimal {other} for {larger:g}."
    )
