"""What cells hold: numbers as people write them, missing values, and words.

Numbers may be 1.5, 1,5, 1,234.5, 1.234,5, 1 234, −2, (2), 12%, $3 or <0.01. Only the likes of
1,234 and 1.234 can be read in two ways, and other cells must settle those. A column is kept as one
string, which is compact and quick to search.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Vector
from neuralkit.matrix.checks import LARGEST

BETWEEN = "\0"  # separates the cells of a column; no text file or workbook holds it
# Ends a cell that a workbook stores as a number: its point is a decimal point in every country.
EXACT = "\x01"
WORD = math.inf  # stands for a cell that is neither a number nor missing

# The usual ways of saying "not known".
DASHES = ("-", "--", "---", "–", "—", "−")
_UNKNOWN = "na n/a n.a. nan null none nd n.d. n/d missing #n/a #n/d <na> . .. ... ?"
MISSING = dict.fromkeys([*_UNKNOWN.split(), *DASHES], math.nan)
CODES = [-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999]  # as instruments say it
_ERROR = re.compile(r"#[^\s#]+[!?]|Err:\d+")  # a formula's, such as #DIV/0!, in any language

# A value beyond what an instrument can measure: <0.01 counts as half its limit, >100 as its limit.
LIMITS = {"<": 0.5, "≤": 0.5, ">": 1.0, "≥": 1.0}
# Where the limit is not given, as in <LOD, the value counts as 0.
BELOW_LIMIT = ("bdl", "b.d.l.", "b.d.", "bld", "blq", "bql", "not detected", "não detectado")
_BELOW = re.compile(r"[<≤][= ]*[^\W\d][\w. ]*")

_SIMPLE = re.compile(r"-?[0-9]{1,20}([.,][0-9]{1,20})?")  # most numbers, recognised quickly
_CURRENCY = r"(?:(?:R|US)?\$|[€£¥₹])"
_DRESSED = re.compile(rf"([-+]?) ?{_CURRENCY}? ?([-+]?)([\d.,][\d.,' eE+-]*?) ?(?:%|{_CURRENCY})?")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}([{other}' ])(?:\d{{2,3}}\1)*\d{{3}})(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("−–－’．，", "---'.,")
# A cell with a point or comma in it, other than the likes of 1,234.
_TELLING = re.compile(r"\0(?![-+]?[1-9]\d{0,2}[.,]\d{3}(?![^\0]))([^\0.,]*+[.,][^\0]*)")
_NO_WORD = re.compile(r"\0[^\0A-Za-zÀ-ž]")  # a cell that begins with no letter
_PLAIN = str.maketrans("", "", "0123456789eE+-.," + BETWEEN + EXACT)
_AS_LINE = str.maketrans("," + BETWEEN + EXACT, ".  ")
_INVISIBLE = re.compile("[\u200b\ufeff\u200e\u200f]")


def tidy(text: str) -> str:
    """Return cells with plain single spaces, no padding, and one Unicode form for each accent."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    words = text.split()
    if len(words) == 1:
        return words[0]
    text = " ".join(words)
    return text.replace(" " + BETWEEN, BETWEEN).replace(BETWEEN + " ", BETWEEN)


def _undress(cell: str) -> str:
    """Return a number's sign, digits and marks, without currency or percent; "" for other text."""
    if len(cell) > 100 or (cell[:1].isalpha() and "$" not in cell):
        return ""
    cell = cell.translate(_TYPOGRAPHY).removeprefix("'")
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = "-" + cell[1:-1]
    found = _DRESSED.fullmatch(cell)
    return "".join(found.groups()) if found else ""


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value under each decimal mark that makes it a number."""
    if share := LIMITS.get(cell[:1]):
        limit = cell[1:101].lstrip("= ")
        return {mark: share * value for mark, value in readings(limit).items() if value > 0}
    bare = _undress(cell.removesuffix(EXACT))
    if not bare:
        return {}
    values = {}
    for mark, form in _FORMS.items():
        if found := form.fullmatch(bare):
            value = float(bare.replace(found[1] or " ", "").replace(mark, "."))
            if math.isfinite(value):
                values[mark] = value / 100 if cell.endswith("%") else value
    if cell.endswith(EXACT):
        return dict.fromkeys(_FORMS, values["."]) if "." in values else {}
    return values


def is_number(cell: str) -> bool:
    return bool(_SIMPLE.fullmatch(cell) or readings(cell))


class Doubt(NamedTuple):
    """A row whose number cannot be trusted, with the parts of the `TableError` that says so."""

    row: int
    problem: str
    advice: str
    choices: dict[str, list[str | int]]


@dataclass(eq=False)
class Values:
    """One column, read. `numbers` is NaN where a cell is missing, and WORD where it is a word."""

    numbers: Vector
    doubt: Doubt | None = None
    codes: Collection[float] = ()  # numbers such as -9999 that were taken for "missing"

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
    packed: str,
    decimal: str | None,
    missing: Collection[str],
    low: Collection[str],
    presumed: Callable[[str], str | None],
) -> Values:
    """Return a column's values.

    `decimal`, `missing` and `low` are what the user said. `presumed` takes the mark in the likes of
    1.234, and returns the decimal mark to assume, if any, where the column does not show it.
    """
    named = [word.strip().casefold() for word in missing]
    meanings = MISSING | dict.fromkeys([*BELOW_LIMIT, *(word.casefold() for word in low)], 0.0)
    meanings |= dict.fromkeys(["", *named], math.nan)
    if not _NO_WORD.search(BETWEEN + packed) and "$" not in packed:
        cells = packed.casefold().split(BETWEEN)
        return Values(np.fromiter(map(meanings.get, cells, repeat(WORD)), float))
    numbers = _bare_numbers(packed)
    if numbers is None:
        cells = packed.split(BETWEEN)
        gone = {cell for cell in set(cells) if math.isnan(meanings.get(cell.casefold(), 0))}
        numbers = _bare_numbers(BETWEEN.join(["" if cell in gone else cell for cell in cells]))
    # The quick way takes either mark for the decimal one, so that must be beyond doubt.
    is_settled = (
        mark == (decimal or presumed(mark)) or (not decimal and proven_marks(packed) == {mark})
        for mark in ".,"
        if mark in packed
    )
    if numbers is not None and not ("." in packed and "," in packed) and all(is_settled):
        values = Values(numbers)
    else:
        values = _read_each(packed, decimal, meanings, presumed)
    for code in (code for word in named for code in readings(word).values()):
        values.numbers[values.numbers == code] = np.nan
    values.numbers[np.abs(values.numbers) > LARGEST] = WORD
    return values


def meaning(cell: str) -> float:
    """Return what a cell that is no number says: NaN for not known, 0 for too low, or else WORD."""
    if cell.casefold() in MISSING or _ERROR.fullmatch(cell):
        return math.nan
    return 0 if cell.casefold() in BELOW_LIMIT or _BELOW.fullmatch(cell) else WORD


def is_beyond_limit(cell: str) -> bool:
    """Return whether a cell, such as <0.01 or BDL, says only that it could not be measured."""
    return cell[:1] in LIMITS or cell.casefold() in BELOW_LIMIT


def proved_codes(numbers: Vector) -> list[float]:
    """Return the likes of -9999 that cannot be values of this column.

    They lie farther from the rest than twice its range, or repeat where nothing else is negative.
    """
    if not (numbers <= max(CODES)).any():
        return []
    is_code = np.isin(numbers, CODES)
    if not len(rest := numbers[np.isfinite(numbers) & ~is_code]):
        return []
    bound = 0 if rest.min() >= 0 and is_code.sum() > 1 else rest.min() - 2 * np.ptp(rest)
    return [code for code in CODES if code < min(bound, 2 * rest.min()) and code in numbers]


def proven_marks(packed: str) -> set[str]:
    """Return the decimal marks that a column's first cells prove: 0,5 and 1.234.567 a comma."""
    if "." not in packed and "," not in packed:
        return set()
    cells = [found[1] for found in islice(_TELLING.finditer(BETWEEN + packed), 20)]
    options = [readings(cell) for cell in set(cells) if cell.casefold() not in MISSING]
    return _proven(options) if all(options) else set()


def _proven(options: Collection[dict[str, float]]) -> set[str]:
    return {mark for found in options if len(found) == 1 for mark in found}


def _bare_numbers(packed: str) -> Vector | None:
    """Read a column of bare numbers and blanks, making no string of a cell. None for any other."""
    codes = np.frombuffer(f"{BETWEEN}{packed}{BETWEEN}".encode(), np.uint8)
    # Only the written cells are looked for, so a mostly blank column costs almost nothing.
    starts, stops = np.flatnonzero(np.diff(codes == ord(BETWEEN))).reshape(-1, 2).T + 1
    lengths = stops - starts
    numbers = np.full(len(codes) - lengths.sum() - 1, np.nan)
    if not len(starts):
        return numbers
    written = _short_decimals(codes, starts, stops) if lengths.max() <= 15 else None
    if written is None and not packed.translate(_PLAIN):
        with suppress(ValueError):
            written = np.loadtxt([packed.translate(_AS_LINE)], comments=None)
    if written is None:
        return None
    numbers[stops - lengths.cumsum() - 1] = written
    return numbers


def _short_decimals(codes: NDArray[np.uint8], starts: Indices, stops: Indices) -> Vector | None:
    """Read the likes of -12.5 as -125 / 10, a character at a time in all the cells at once.

    Up to 15 digits both parts are exact, so this gives what `float` does, several times sooner.
    """
    is_negative = codes[starts] == ord("-")
    at, whole = starts + is_negative, np.zeros(len(starts))
    n_marks, n_decimals = np.zeros((2, len(starts)), np.uint8)
    for _place in range((stops - at).max()):
        code = codes.take(at)
        digit, is_mark = code - ord("0"), (code == ord(".")) | (code == ord(","))
        is_digit = digit < 10
        whole *= 1 + np.uint8(9) * is_digit
        whole += digit * is_digit
        n_marks += is_mark
        n_decimals += n_marks * is_digit
        at += is_digit | is_mark
    if ((at < stops) | (n_marks > 1) | (stops - starts == is_negative + n_marks)).any():
        return None
    whole /= (10.0 ** np.arange(15)).take(n_decimals)
    return np.asarray(np.copysign(whole, 0.5 - is_negative))


def _read_each(
    packed: str,
    decimal: str | None,
    meanings: dict[str, float],
    presumed: Callable[[str], str | None],
) -> Values:
    cells = packed.split(BETWEEN)
    options = {cell: readings(cell) for cell in dict.fromkeys(cells)}
    marks = {decimal} if decimal else _proven(options.values())
    twofold = [cell for cell, found in options.items() if len(set(found.values())) > 1]
    doubt = None
    if twofold and len(marks) != 1:
        mark = "." if "." in twofold[0] else ","
        if not marks and (assumed := presumed(mark)):
            marks = {assumed}
        else:
            own, other = ("point", "comma") if mark == "." else ("comma", "point")
            larger = max(options[twofold[0]].values(), key=abs)
            problem = _("may be a fraction or {larger:g}, and the table does not show which.")
            advice = _("Add --decimal {0} for a fraction, or --decimal {1} for {2:g}.")
            problem, advice = problem.format(larger=larger), advice.format(own, other, larger)
            doubt = Doubt(cells.index(twofold[0]), problem, advice, {"decimal": [other, own]})
    number = {}
    for cell, found in options.items():
        if found:
            number[cell] = found.get("".join(marks), min(found.values(), key=abs))
        else:
            number[cell] = meanings.get(cell.casefold(), meaning(cell))
    amounts = [cell for cell, found in options.items() if any(found.values())]
    bare = [cell for cell in amounts if not cell.endswith(("%", EXACT))]
    if bare and any(cell.endswith("%") for cell in amounts):
        problem = _("has no % sign, unlike others in its column. Write them all in one way.")
        doubt = Doubt(cells.index(bare[0]), problem, "", {})
    return Values(np.array([number[cell] for cell in cells], dtype=float), doubt)
