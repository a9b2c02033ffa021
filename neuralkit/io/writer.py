"""Writing tables, as CSV files and as a workbook, that a spreadsheet opens as they were meant."""

import datetime
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice, repeat
from numbers import Real
from pathlib import Path
from typing import TypeAlias

import numpy as np

from neuralkit.atomic import replacing
from neuralkit.io.files import PathLike
from neuralkit.language import _
from neuralkit.matrix import Matrix, chunks
from neuralkit.text import printable

Tables: TypeAlias = Mapping[str, tuple[Iterable[object], Iterable[Iterable[object]]]]

WORKBOOK = "results.xlsx"
WORKBOOK_CELLS = 500_000  # a sheet is ten times slower to write than a CSV file
SHEET_COLUMNS = 16_384  # Excel's limit

_NATIVE = {float, int}
_QUOTED = re.compile('[,"\r\n]')
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# Where a spreadsheet could start a formula. One that splits at semicolons starts cells there too.
_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-=+@＝＋－＠])")


def write_tables(folder: Path, tables: Tables, sheet_cells: int = WORKBOOK_CELLS) -> None:
    """Write each named (header, rows) as NAME.csv, and all of them as one workbook.

    The workbook takes the smallest tables first, up to `sheet_cells` in all. The sheet of any
    other table points to its CSV file. Rows may come from a generator, and are never all held.
    """
    sheets, sizes = {}, {}
    for name, (titles, rows) in tables.items():
        header, rest = list(titles), iter(rows)
        first = list(map(list, islice(rest, sheet_cells // len(header) + 1)))
        write_csv(folder / f"{name}.csv", header, chain(first, rest))
        sheets[name], sizes[name] = (header, first), len(first) * len(header)
    for name in sorted(sizes, key=sizes.__getitem__):
        if sizes[name] <= sheet_cells and len(sheets[name][0]) <= SHEET_COLUMNS:
            sheet_cells -= sizes[name]
        else:
            sheets[name] = (
                [_("This table is large, and is in {name}.csv alone.").format(name=name)],
                [],
            )
    write_workbook(folder / WORKBOOK, sheets)


def write_workbook(path: PathLike, tables: Tables) -> None:
    """Write each named (header, rows) as a sheet, atomically. Text never becomes a formula."""
    from xlsxwriter import Workbook  # slow to load

    book = Workbook(content := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # equal tables, equal files
    bold = book.add_format({"bold": True})
    for name, (header, rows) in tables.items():
        sheet = book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, title in enumerate(map(printable, header)):
            sheet.write_string(0, column, title, bold)
            sheet.set_column(column, column, min(max(len(title) + 2, 12), 40))
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, Real) and not isinstance(cell, bool) and math.isfinite(cell):
                    sheet.write_number(row, column, float(cell))
                elif cell is not None and cell == cell and cell != "":
                    sheet.write_string(row, column, printable(cell))
    book.close()
    with replacing(path) as draft:
        draft.write_bytes(content.getvalue())


def write_csv(
    path: PathLike,
    header: Iterable[object],
    rows: Iterable[Iterable[object]],
    amounts: Matrix | None = None,
) -> None:
    """Write a table atomically. None and NaN become blank cells.

    `amounts` are further columns, after each row's own. Their zeros cost almost no time.
    """
    endings = repeat("") if amounts is None else chain([""], _sparse_lines(amounts))
    # The byte-order mark is what makes Excel read accents correctly.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        for row, ending in zip(chain([header], rows), endings, strict=False):
            cells = [
                repr(cell) if type(cell) in _NATIVE and cell == cell else _as_cell(cell)
                for cell in row
            ]
            file.write((",".join(cells) + ending or '""') + "\r\n")


def _sparse_lines(amounts: Matrix) -> Iterator[str]:
    for part in chunks(len(amounts), amounts.shape[1]):
        block = amounts[part]
        cells = np.empty(block.shape, dtype=object)
        cells.fill(",0")
        cells[block != 0] = [f",{value:.12g}" for value in block[block != 0].tolist()]
        yield from map("".join, cells.tolist())


def _as_cell(value: object) -> str:
    if isinstance(value, str) or not (value is None or isinstance(value, Real)):
        return _as_text(str(value))
    return "" if value is None or value != value else str(value)


@lru_cache(maxsize=4096)  # names repeat
def _as_text(text: str) -> str:
    if text.replace(" ", "").isalnum() or text == "-":
        return text
    if not _NUMBER.fullmatch(text):
        text = _FORMULA.sub(r"\1'", printable(text))
    return '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text
