"""The rows of a sheet in an .xlsx, .xls or .ods workbook, as text."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from neuralkit.io.columns import check_size
from neuralkit.io.layout import Row
from neuralkit.io.markup import Markup, read_markup
from neuralkit.io.numerals import EXACT
from neuralkit.io.table import name_key

MAX_UNPACKED_BYTES = 500_000_000


def sheet_rows(raw: bytes, source: str, wanted: str | None) -> tuple[str, Iterator[Row]]:
    """Return the name and the rows of the wanted sheet, or of the only one with a table."""
    with _opening(source):
        archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None
    if archive and sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"{source} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB. "
            "Save the table as CSV."
        )
    with _opening(source):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    else:
        names = [each.name for each in sheets if name_key(each.name) == name_key(wanted)]
    opened = {name: _open(book, archive or raw, name, source) for name in names}
    chosen = [name for name in names if _holds_table(opened[name][0])] or names[:1]
    if len(chosen) != 1:
        problem = "has several tables" if chosen else f"has no sheet {wanted or 'with a table'!r}"
        listed = ", ".join(map(repr, chosen or [each.name for each in sheets]))
        raise ValueError(f"{source} {problem}. Choose one of {listed} with --sheet.")
    sheet, markup = opened[chosen[0]]
    if markup.uncalculated:
        raise ValueError(
            f"{source}, sheet {sheet.name!r}: the formula in cell {markup.uncalculated} has never "
            "been calculated. Open the workbook in a spreadsheet, recalculate it and save it."
        )
    return sheet.name, _rows(sheet, markup, source)


def _open(
    book: CalamineWorkbook, file: zipfile.ZipFile | bytes, name: str, source: str
) -> tuple[CalamineSheet, Markup]:
    with _opening(source):
        markup = read_markup(file, name)
    # calamine makes room for every cell up to the farthest, so that is checked first.
    check_size(f"{source}, sheet {name!r}", rows=markup.n_rows, columns=markup.n_columns)
    with _opening(source):
        sheet = book.get_sheet_by_name(name, load_merged_cells=markup.merged is None)
        if markup.merged is None:
            merged = sheet.merged_cell_ranges
            markup.merged = [(top, left, bottom) for (top, left), (bottom, _) in merged]
    return sheet, markup


def _holds_table(sheet: CalamineSheet) -> bool:
    return sum(len(row) - row.count("") > 1 for row in sheet.to_python(nrows=100)) > 1


def _rows(sheet: CalamineSheet, markup: Markup, source: str) -> Iterator[Row]:
    """Yield the rows. A cell merged downwards gives its value to every row that it covers."""
    with _opening(source):
        grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for (row, column), zeros in markup.padded.items():
            if isinstance(value := grid[row][column], int | float) and value % 1 == 0:
                grid[row][column] = str(int(value)).zfill(zeros)
    used = [any(cell != "" for cell in cells) for cells in grid]
    for top, column, bottom in markup.merged or ():
        for row in range(top + 1, min(bottom + 1, len(grid))):
            if used[row] and column < len(grid[row]):
                grid[row][column] = grid[top][column]
    for number, values in enumerate(grid, 1):
        yield number, [_as_text(value) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value}{EXACT}"
    if isinstance(value, str):
        return value.replace("\0", "").replace(EXACT, "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value.value if isinstance(value, CellError) else str(value)


@contextmanager
def _opening(source: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # damage can surface as any kind of error, even a Rust panic
        raise ValueError(
            f"{source} is damaged, locked with a password, or not an .xlsx, .xls or .ods workbook "
            f"({error}). Save it again as .xlsx or CSV."
        ) from error
