"""Gathering rows of cells into columns. A column is kept as one string, which is compact."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np

from neuralkit.io.layout import Row, column_letter, filled
from neuralkit.io.numerals import EXACT
from neuralkit.matrix import Indices

BETWEEN = "\0"  # separates the cells of a column; no text file or workbook holds it
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2_000_000, 20_000, 50_000_000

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


def check_size(source: str, *, rows: int = 1, columns: int = 1, cells: int = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or max(cells, rows * columns) > MAX_CELLS:
        raise ValueError(
            f"{source} is beyond the limits of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
            f"{MAX_CELLS:,} cells."
        )


def gather(
    header: list[str], rows: Iterator[Row], source: str, separator: str = ""
) -> tuple[dict[str, str], Indices]:
    """Return the columns by name, and the rows' numbers. Short rows end in blank cells.

    With a separator, a row whose cells may have slipped into other columns is refused.
    """
    numbers: list[int] = []
    batches: list[tuple[int, list[str]]] = []
    waiting: list[str] = []  # the cells of the latest rows, end to end
    width = len(header)
    for number, cells in rows:
        if len(cells) != width:
            if separator:
                _check_width(number, cells, header, source, separator)
            elif len(cells) > width:
                batches.append(_pack(waiting, width))
                width = len(cells)
                check_size(source, columns=width)
            cells = cells[:width] + [""] * (width - len(cells))
        numbers.append(number)
        waiting += cells
        # Small batches keep the cells, at some 60 bytes each, from ever existing all at once.
        if len(numbers) % 500 == 0:
            batches.append(_pack(waiting, width))
            check_size(source, rows=len(numbers), columns=width)
    check_size(source, rows=len(numbers), columns=width)
    batches = [batch for batch in [*batches, _pack(waiting, width)] if batch[0]]
    header = header + [""] * (width - len(header))
    if not numbers:
        raise ValueError(f"{source} has a header and no rows below it.")
    packed = {}
    for index, name in reversed(list(enumerate(unique_names(header)))):
        column = BETWEEN.join(
            pieces[index] if index < len(pieces) else BETWEEN * (count - 1)
            for count, pieces in batches
        )
        for _, pieces in batches:
            del pieces[index:]
        if tidy(header[index]) or column.strip(BETWEEN):
            packed[name] = column
    if not packed:
        raise ValueError(f"{source} is empty.")
    return dict(reversed(packed.items())), np.array(numbers)


def _pack(cells: list[str], width: int) -> tuple[int, list[str]]:
    """Empty a list of rows laid end to end. Return their count, and each column's part."""
    batch = len(cells) // width, [tidy(BETWEEN.join(cells[index::width])) for index in range(width)]
    cells.clear()
    return batch


def _check_width(
    number: int, cells: list[str], header: list[str], source: str, separator: str
) -> None:
    if extra := filled(cells[len(header) :]):
        raise ValueError(
            f"{source}, row {number}: {extra[0][:40]!r} lies beyond the table's {len(header)} "
            f"columns. Name its column or, if a cell holds {separator!r}, put that cell in "
            "quotation marks. If the table was misread, give --header or --sep."
        )
    if separator == " " and len(cells) < len(header):
        raise ValueError(
            f"{source}, row {number} has {len(cells)} cells for {len(header)} columns, and spaces "
            "cannot show which are blank. Write NA in those, or give another --sep."
        )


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
