"""The one reader of tables: CSV, TSV, workbooks and SOM_PAK data, as people save them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice
from pathlib import Path
from statistics import mode
from typing import TypedDict

from neuralkit.io.columns import check_size, gather, tidy, unique_names
from neuralkit.io.delimited import split_rows
from neuralkit.io.files import WORKBOOK_STARTS, PathLike, decode, read_bytes
from neuralkit.io.layout import (
    Row,
    filled,
    find_footers,
    find_header,
    is_comment,
    is_data,
    is_units,
)
from neuralkit.io.numerals import EXACT, is_number, unmarked
from neuralkit.io.table import Table, some_of
from neuralkit.io.totals import without_totals

LOOKAHEAD = 60  # rows searched for the header at the top, and for footers at the bottom
MARKS = {"point": ".", "dot": ".", ".": ".", "comma": ",", ",": ","}


class Reading(TypedDict, total=False):
    """The options of `read_table`, for a function that passes them on."""

    header: int | None
    sep: str | None
    decimal: str | None
    encoding: str | None
    missing: Sequence[str] | None
    totals: str | None


def read_table(
    path: PathLike,
    sheet: str | None = None,
    *,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str] | None = None,
    totals: str | None = None,
) -> Table:
    """Return the table in a text file or workbook, without its titles, totals and footers.

    The options settle what the file leaves in doubt.

    Parameters
    ----------
    sheet : the name of a workbook's sheet
    header : the row that names the columns, counted from 1; 0 if there is none
    sep : the character between cells, or "tab", "space", "comma" or "semicolon"
    decimal : "point" or "comma"
    encoding : such as "cp1250"; by default UTF-8, or else Windows-1252
    missing : further words and numbers that mean "not known"
    totals : "skip" or "keep", for rows that match a sum or a mean and are not called so
    """
    if totals not in (None, "skip", "keep"):
        raise ValueError(f"--totals is skip or keep, and not {totals!r}.")
    if decimal is not None and decimal not in MARKS:
        raise ValueError(f"--decimal is point or comma, and not {decimal!r}.")
    source, separator, rows = _open(path, sheet, sep, encoding)
    table = rows if isinstance(rows, Table) else _tabulate(rows, source, separator, header)
    words = [missing] if isinstance(missing, str) else missing or ()
    table = replace(table, decimal=MARKS.get(decimal or ""), missing_words=words)
    table = without_totals(table, totals)
    table.note_assumptions()
    return table


def read_rows(
    path: PathLike, sheet: str | None = None, *, sep: str | None = None, encoding: str | None = None
) -> list[Row]:
    """Return each row that is not blank, as (its number, its cells), with nothing else skipped."""
    source, _, rows = _open(path, sheet, sep, encoding)
    if isinstance(rows, Table):
        raise ValueError(f"{source} holds SOM_PAK vectors.")
    return [
        (number, [tidy(cell).replace(EXACT, "") for cell in cells])
        for number, cells in _not_blank(rows, source)
    ]


def _open(
    path: PathLike, sheet: str | None, sep: str | None, encoding: str | None
) -> tuple[str, str, Iterator[Row] | Table]:
    """Return a file's name for messages, its separator, and its rows. SOM_PAK gives a table."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not known. An example is cp1250.") from None
    raw, source = read_bytes(path), str(path)
    if raw.startswith(WORKBOOK_STARTS):
        from neuralkit.io.workbook import sheet_rows  # needs compiled code

        sheet, rows = sheet_rows(raw, source, sheet)
        return f"{source}, sheet {sheet!r}", "", rows
    text = unmarked(decode(raw, source, encoding))
    del raw
    if Path(path).suffix.lower() in (".dat", ".data", ".cod"):
        from neuralkit.io.som_pak import is_som_pak, parse_dat  # loads the maps

        if is_som_pak(text):
            return source, " ", parse_dat(text, source)
    return source, *split_rows(text, source, sep)


def _tabulate(rows: Iterator[Row], source: str, separator: str, header: int | None) -> Table:
    rows = dropwhile(lambda row: row[0] < (header or 0), rows)
    top = list(islice(_not_blank(rows, source), LOOKAHEAD))
    if header and (not top or top[0][0] != header):
        raise ValueError(f"{source} has nothing in row {header}. Give --header the row of names.")
    if not top:
        raise ValueError(f"{source} is empty.")
    notes: list[str] = []
    start = 0 if header else find_header(top)
    if start:
        notes.append(f"The table starts in row {top[start][0]}; the rows above it were skipped.")
    headless = _is_headless(top, start, source, notes) if header is None else header == 0
    units: list[str] = []
    if headless:
        names, body = [""] * mode(len(cells) for _, cells in top[start:]), top[start:]
    else:
        names, body = top[start][1], top[start + 1 :]
        if len(body) > 1 and is_units(body[0][1], body[1:]):
            number, units = body.pop(0)
            notes.append(f"Row {number} was skipped as a row of units.")
        one_longer = all(len(cells) == len(names) + 1 and cells[-1] for _, cells in body)
        if separator in ("\t", " ") and one_longer:  # R writes no heading above its row names
            names = ["", *names]
    packed, row_numbers = gather(names, _body(chain(body, rows), names, notes), source, separator)
    unit_of = {name: tidy(unit) for name, unit in zip(unique_names(names), units, strict=False)}
    return Table(source, packed, row_numbers, notes, separator, units=unit_of)


def _not_blank(rows: Iterable[Row], source: str) -> Iterator[Row]:
    for number, cells in rows:
        if filled(cells):
            check_size(source, columns=len(cells))
            yield number, cells


def _is_headless(rows: list[Row], start: int, source: str, notes: list[str]) -> bool:
    number, first = rows[start]
    headless = is_data(first, rows[start + 1 :])
    if (
        headless
        and start
        and len(filled(above := rows[start - 1][1])) > 2
        and not is_comment(above)
    ):
        raise ValueError(
            f"{source}, row {rows[start - 1][0]} names only some columns, or is a title. Add "
            f"--header {rows[start - 1][0]} if it holds names, or else --header none."
        )
    if headless is None:
        shown = ", ".join(filled(first)[:4]).replace(EXACT, "")[:60]
        raise ValueError(
            f"{source}, row {number} ({shown}) may hold the columns' names or data. Add "
            f"--header {number} if they are names, or --header none if they are data."
        )
    if headless:
        notes.append(f"Row {number} holds data, not names, so columns go by their letters.")
    elif len(names := filled(first)) > 1 and all(map(is_number, names[1:])):
        notes.append(f"The numbers in row {number} were taken for the columns' names.")
    return headless


def _body(rows: Iterator[Row], header: list[str], notes: list[str]) -> Iterator[Row]:
    """Yield the rows, but for blank ones, comments, repeated headers and closing remarks."""
    held: list[Row] = []
    skipped = []
    for row in rows:
        number, cells = row
        if not any(map(str.strip, cells)):
            continue
        if cells == header or (is_comment(cells) and len(filled(cells)) == 1):
            skipped.append(number)
            continue
        held.append(row)
        if len(held) == 2 * LOOKAHEAD:
            yield from held[:LOOKAHEAD]
            del held[:LOOKAHEAD]
    if skipped:
        notes.append(f"Skipped as a comment or a repeated header: row {some_of(skipped)}.")
    footers = find_footers(held)
    for number, cells in footers:
        notes.append(f"Row {number} ({filled(cells)[0][:40]!r}) was skipped as a footer.")
    yield from held[: len(held) - len(footers)]
