"""The rows of a sheet in an .xlsx, .xls or .ods workbook, as text.

calamine gives the values. The rest, such as leading zeros and hidden rows, is in the markup.
"""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from neuralkit.io.cells import EXACT
from neuralkit.io.files import Row, TableError, check_size
from neuralkit.io.table import column_letter, name_key
from neuralkit.language import _

MAX_UNPACKED_BYTES = 500_000_000

_HIDDEN = re.compile(
    rb'<(?:\w+:)?row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="(\d+)"[^<>]*(?<!/)>(?!</)'
)
_FILLED = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!/)>(?!</)')
_ZEROS = re.compile("0{2,30}")  # a format that shows leading zeros
_STYLED = re.compile(rb'<c r="([A-Z]+)(\d+)" s="(\d+)"[^<>]*><v>[^<]')
_FORMULA = re.compile(
    rb'<c r="(\w+)"([^<>]*)><f\b[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v>([^<]*)</v>)?</c>'
)


@dataclass
class Markup:
    """Rows and columns are counted from 0."""

    n_rows: int = 1
    n_columns: int = 1
    uncalculated: str = ""  # the first cell whose formula has no true result
    padded: dict[tuple[int, int], int] = field(default_factory=dict)  # digits shown, as in 000012
    hidden: list[int] = field(default_factory=list)  # rows, as the sheet numbers them
    merged: list[tuple[int, int, int]] | None = None  # top, column, bottom; None if calamine knows


def sheet_rows(raw: bytes, source: str, wanted: str | None) -> tuple[str, Iterator[Row], list[int]]:
    """Return the name, rows and hidden rows of the wanted sheet, or the only one with a table."""
    with _opening(source):
        archive = ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None
    if archive and sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        cause = _("{source} unpacks to more than the limit of {size:g} MB. Save the table as CSV.")
        raise TableError(cause.format(source=source, size=MAX_UNPACKED_BYTES / 1e6))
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
        cause = (
            _("{source} has several tables.") if chosen else _("{source} has no sheet {name!r}.")
        )
        options: list[str | int] = [*(chosen or [each.name for each in sheets])]
        raise TableError(
            cause.format(source=source, name=wanted or ""),
            _("Choose one of {0} with --sheet.").format(", ".join(map(repr, options))),
            sheet=options * bool(chosen),
        )
    sheet, markup = opened[chosen[0]]
    if markup.uncalculated:
        cause = _(
            "{source}, sheet {sheet!r}: the formula in cell {cell} has never been calculated. Open "
            "the workbook in a spreadsheet, recalculate it and save it."
        )
        raise TableError(cause.format(source=source, sheet=sheet.name, cell=markup.uncalculated))
    return sheet.name, _rows(sheet, markup, source), markup.hidden


def _open(
    book: CalamineWorkbook, file: ZipFile | bytes, name: str, source: str
) -> tuple[CalamineSheet, Markup]:
    with _opening(source):
        markup = _read_markup(file, name)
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
        cause = _(
            "{source} is damaged, locked with a password, or not an .xlsx, .xls or .ods workbook "
            "({error}). Save it again as .xlsx or CSV."
        )
        raise TableError(cause.format(source=source, error=error)) from error


def _read_markup(book: ZipFile | bytes, sheet: str) -> Markup:
    """Return a sheet's markup, given an archive or the bytes of an .xls file."""
    if isinstance(book, bytes):
        return _read_xls(book, sheet)
    if "xl/workbook.xml" in book.namelist():
        return _read_xlsx(book, sheet)
    return _read_ods(book, sheet) if "content.xml" in book.namelist() else Markup()


def _read_xls(raw: bytes, sheet: str) -> Markup:
    import xlrd  # only this old format needs it

    book = xlrd.open_workbook(
        file_contents=raw,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    widths = {style: len(code) for style, code in enumerate(codes) if _ZEROS.fullmatch(code)}
    opened = book.sheet_by_name(sheet)
    markup = Markup(hidden=[row + 1 for row, info in opened.rowinfo_map.items() if info.hidden])
    for row, cells in enumerate(opened.get_rows() if widths else ()):
        for column, cell in enumerate(cells):
            if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in widths:
                markup.padded[row, column] = widths[cell.xf_index]
    return markup


def _read_xlsx(archive: ZipFile, sheet: str) -> Markup:
    book = fromstring(archive.read("xl/workbook.xml"))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    part = next(link.attrib["Target"] for link in links if link.get("Id") == _plain(entry)["id"])
    cells = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")

    places = _FILLED.findall(cells)
    markup = Markup(
        n_rows=max(map(int, {row for _, row in places}), default=1),
        n_columns=max(map(_column_index, {letters for letters, _ in places}), default=0) + 1,
        hidden=[*map(int, _HIDDEN.findall(cells))] if b"hidden=" in cells else [],
    )
    # Programs other than spreadsheets store no result, or store 0 and ask for a recalculation.
    formulas = _FORMULA.findall(cells) if b"<f" in cells else []
    blank = [cell for cell, kind, result in formulas if not result and b't="str"' not in kind]
    asks = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    zeros = [cell for cell, _, result in formulas if result == b"0"]
    suspects = blank or (zeros if asks and len(zeros) == len(formulas) else [])
    markup.uncalculated = suspects[0].decode() if suspects else ""
    if widths := _padding_styles(archive):
        markup.padded = {
            (int(row) - 1, _column_index(letters)): widths[int(style)]
            for letters, row, style in _STYLED.findall(cells)
            if int(style) in widths
        }
    return markup


def _padding_styles(archive: ZipFile) -> dict[int, int]:
    """Return the styles that show leading zeros, each with its number of digits."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    widths = {
        each.get("numFmtId"): len(code)
        for each in styles.iterfind("{*}numFmts/*")
        if _ZEROS.fullmatch(code := each.get("formatCode", ""))
    }
    formats = [each.get("numFmtId") for each in styles.iterfind("{*}cellXfs/*")]
    return {style: widths[each] for style, each in enumerate(formats) if each in widths}


def _read_ods(archive: ZipFile, sheet: str) -> Markup:
    tables = fromstring(archive.read("content.xml")).iterfind(".//{*}spreadsheet/{*}table")
    table = next(each for each in tables if _plain(each).get("name") == sheet)
    markup, merged, row = Markup(), [], 0
    for line in table.iterfind(".//{*}table-row"):
        column, next_row = 0, row + int(_plain(line).get("number-rows-repeated", 1))
        for cell in line:
            said, shown = _plain(cell), "".join(cell.itertext()).strip()
            next_column = column + int(said.get("number-columns-repeated", 1))
            if "value-type" in said:
                markup.n_rows, markup.n_columns = next_row, max(markup.n_columns, next_column)
            elif "formula" in said and not len(cell) and not markup.uncalculated:
                markup.uncalculated = f"{column_letter(column)}{row + 1}"
            if "value" in said and re.fullmatch(r"0\d+", shown):
                markup.padded[row, column] = len(shown)
            if "number-rows-spanned" in said:
                merged.append((row, column, row + int(said["number-rows-spanned"]) - 1))
            column = next_column
        if _plain(line).get("visibility") in ("collapse", "filter") and markup.n_rows == next_row:
            markup.hidden.append(row + 1)
        row = next_row
    markup.merged = merged
    return markup


def _plain(element: Element) -> dict[str, str]:
    """Return an element's attributes by their names without a namespace."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
