"""What a workbook says about a sheet, beyond the values that calamine gives."""

import io
import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from neuralkit.io.layout import column_letter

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
    merged: list[tuple[int, int, int]] | None = None  # top, column, bottom; None if calamine knows


def read_markup(book: ZipFile | bytes, sheet: str) -> Markup:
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
    markup = Markup()
    for row, cells in enumerate(book.sheet_by_name(sheet).get_rows() if widths else ()):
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
        row = next_row
    markup.merged = merged
    return markup


def _plain(element: Element) -> dict[str, str]:
    """Return an element's attributes by their names without a namespace."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
