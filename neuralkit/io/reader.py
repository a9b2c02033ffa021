"""The one reader of tables, as people save them: the header below any titles, and then the rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice, pairwise
from pathlib import Path
from statistics import median_low, mode

from neuralkit.io.cells import EXACT, WORD, is_number, meaning, readings, tidy
from neuralkit.io.files import (
    WORKBOOK_STARTS,
    PathLike,
    Row,
    TableError,
    TextRows,
    check_size,
    decode,
    read_bytes,
    split_rows,
)
from neuralkit.io.table import Table, column_letter, filled, gather, some_of, unique_names
from neuralkit.io.totals import without_totals
from neuralkit.language import _

LOOKAHEAD = 60  # rows searched for the header at the top, and for footers at the bottom
MARKS = {"point": ".", "dot": ".", ".": ".", "comma": ",", ",": ","}

_YEARS = range(1800, 2200)
_UNITS = re.compile(r"units?|unidades?|-|[(\[].*[)\]]", re.IGNORECASE)
_CREDIT = re.compile(
    r"(sources?|notes?|fontes?|fuentes?|notas?|obs\.?|total\b.*) ?:.*|[©*†#`].*"
    r"|\(?\d+ (rows|records)\b.*|(generated|exported|downloaded|end of|gerado|exportado) .*",
    re.IGNORECASE,
)
# These could also name a row of data, so they count only after a blank row or as a sentence.
_SENTENCE = re.compile(r".*: .*|\(.*\)|(sources?|notes?|notas?)|\S+( \S+){4,}", re.IGNORECASE)


def read_table(
    path: PathLike,
    sheet: str | None = None,
    *,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str] | None = None,
    low: Sequence[str] | None = None,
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
    low : further words that mean "below the detection limit"
    totals : "skip" or "keep", for rows that may sum up others
    """
    if totals not in (None, "skip", "keep"):
        raise ValueError(_("--totals is skip or keep, and not {0!r}.").format(totals))
    if decimal is not None and decimal not in MARKS:
        raise ValueError(_("--decimal is point or comma, and not {0!r}.").format(decimal))
    notes: list[str] = []
    source, rows = _open(path, sheet, sep, encoding, notes)
    table = rows if isinstance(rows, Table) else _tabulate(rows, source, header, notes)
    missing, low = ([each] if isinstance(each, str) else each or () for each in (missing, low))
    table = replace(table, decimal=MARKS.get(decimal or ""), missing_words=missing, low_words=low)
    table = without_totals(table, totals)
    table.notes += table.notes_on_cells()
    return table


def read_rows(
    path: PathLike, sheet: str | None = None, *, sep: str | None = None, encoding: str | None = None
) -> list[Row]:
    """Return each row that is not blank, as (its number, its cells), with nothing else skipped."""
    source, rows = _open(path, sheet, sep, encoding, [])
    if isinstance(rows, Table):
        raise ValueError(f"{source} holds SOM_PAK vectors.")
    return [
        (number, [tidy(cell).replace(EXACT, "") for cell in cells])
        for number, cells in _not_blank(rows, source)
    ]


def _open(
    path: PathLike, sheet: str | None, sep: str | None, encoding: str | None, notes: list[str]
) -> tuple[str, Iterable[Row] | Table]:
    """Return a file's name for messages, and its rows. SOM_PAK gives a table."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        problem = _("--encoding {0} is not known. An example is cp1250.")
        raise ValueError(problem.format(encoding)) from None
    raw, source = read_bytes(path), str(path)
    if raw.startswith(WORKBOOK_STARTS):
        from neuralkit.io.workbook import sheet_rows  # needs compiled code

        sheet, rows, hidden = sheet_rows(raw, source, sheet)
        if hidden:
            note = _("Hidden rows were read like any other: row {0}.")
            notes.append(note.format(some_of(hidden)))
        return _("{0}, sheet {1!r}").format(source, sheet), rows
    text = decode(raw, source, encoding)
    del raw
    if Path(path).suffix.lower() in (".dat", ".data", ".cod"):
        from neuralkit.io.som_pak import is_som_pak, parse_dat  # loads the maps

        if is_som_pak(text):
            return source, parse_dat(text, source)
    return source, split_rows(text, source, sep)


def _tabulate(rows: Iterable[Row], source: str, header: int | None, notes: list[str]) -> Table:
    separator = rows.separator if isinstance(rows, TextRows) else ""
    from_header = dropwhile(lambda row: row[0] < (header or 0), rows)
    top = list(islice(_not_blank(from_header, source), LOOKAHEAD))
    if header and (not top or top[0][0] != header):
        cause = _("{source} has nothing in row {row}.").format(source=source, row=header)
        raise TableError(cause, _("Give --header the row of names."))
    if not top:
        raise TableError(_("{source} is empty.").format(source=source))
    start = 0 if header else _find_header(top)
    if start:
        note = _("The table starts in row {0}; the rows above it were skipped.")
        notes.append(note.format(top[start][0]))
    headless = _is_headless(top, start, source, notes) if header is None else header == 0
    units: list[str] = []
    if headless:
        names, body = [""] * mode(len(cells) for _row, cells in top[start:]), top[start:]
    else:
        names, body = top[start][1], top[start + 1 :]
        if len(body) > 1 and _is_units(body[0][1], body[1:]):
            number, units = body.pop(0)
            notes.append(_("Row {0} was skipped as a row of units.").format(number))
        one_longer = all(len(cells) == len(names) + 1 and cells[-1] for _row, cells in body)
        if separator not in ("", ",") and one_longer:  # R writes no heading above its row names
            names = ["", *names]
    blocks = rows.blocks(names, 2 * LOOKAHEAD) if isinstance(rows, TextRows) else ()
    samples = _body(chain(body, blocks, rows), names, notes)
    packed, row_numbers = gather(names, samples, source, separator)
    unit_of = {name: tidy(unit) for name, unit in zip(unique_names(names), units, strict=False)}
    letters = {name: column_letter(at) for at, name in enumerate(unique_names(names))}
    return Table(source, packed, row_numbers, notes, separator, units=unit_of, letters=letters)


def _not_blank(rows: Iterable[Row], source: str) -> Iterator[Row]:
    for number, cells in rows:
        if filled(cells):
            check_size(source, columns=len(cells))
            yield number, cells


def _is_headless(rows: list[Row], start: int, source: str, notes: list[str]) -> bool:
    number, first = rows[start]
    headless = _is_data(first, rows[start + 1 :])
    above, names = rows[start - 1]
    if headless and start and len(filled(names)) > 2 and not _is_comment(names):
        cause = _("{source}, row {row} names only some columns, or is a title.")
        advice = _("Add --header {0} if it holds names, or else --header none.").format(above)
        raise TableError(cause.format(source=source, row=above), advice, header=[above, 0])
    if headless is None:
        cause = _("{source}, row {row} ({cells}) may hold the columns' names or data.")
        shown = ", ".join(filled(first)[:4]).replace(EXACT, "")[:60]
        cause = cause.format(source=source, row=number, cells=shown)
        advice = _("Add --header {0} if they are names, or --header none if they are data.")
        raise TableError(cause, advice.format(number), header=[number, 0])
    if headless:
        note = _("Row {0} holds data, not names, so columns go by their letters.")
        notes.append(note.format(number))
    elif len(names := filled(first)) > 1 and all(map(is_number, names[1:])):
        notes.append(_("The numbers in row {0} were taken for the columns' names.").format(number))
    return headless


def _body(rows: Iterator[Row], header: list[str], notes: list[str]) -> Iterator[Row]:
    """Yield the rows, but for blank ones, comments, repeated headers and closing remarks."""
    held: deque[Row] = deque()
    skipped = []
    for row in rows:
        number, cells = row
        if not any(map(str.strip, cells)):
            continue
        if cells == header or (_is_comment(cells) and len(filled(cells)) == 1):
            skipped.append(number)
            continue
        held.append(row)
        if len(held) == 2 * LOOKAHEAD:
            yield held.popleft()
    if skipped:
        note = _("Skipped as a comment or a repeated header: row {0}.")
        notes.append(note.format(some_of(skipped)))
    footers = _find_footers(list(held))
    for number, cells in footers:
        note = _("Row {0} ({1!r}) was skipped as a footer.")
        notes.append(note.format(number, filled(cells)[0][:40]))
    yield from islice(held, len(held) - len(footers))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ")


def _find_header(rows: list[Row]) -> int:
    """Return the index of the row that starts the table, among a sheet's first non-blank rows."""
    contents = [filled(cells) for _, cells in rows]
    counts = [len(cells) for cells in contents]
    worded = [not any(map(is_number, cells)) for cells in contents]
    below = slice(len(rows) // 2, None)
    usual_count, usual_width = median_low(counts[below]), mode(len(row[1]) for row in rows[below])
    least = max(usual_count // 2 + 1, min(2, max(counts)) if usual_width > 1 else 1)
    header = next(index for index, count in enumerate(counts) if count >= least)
    # NumPy writes the header as a comment, so only a comment above more words is passed over.
    while (
        header + 2 < len(rows)
        and _is_comment(rows[header][1])
        and (worded[header + 1] or _is_comment(rows[header + 1][1]))
    ):
        header += 1
    # A long title can pass for a header. The true one is then a later row of words above numbers.
    for index in range(header + 1, len(rows) - 1):
        if rows[index][1] == rows[header][1] or not worded[index] or worded[index + 1]:
            continue
        numbered = [rows[at] for at in range(index + 1, len(rows)) if not worded[at]]
        if any(_is_value(cell, column, numbered) for column, cell in enumerate(rows[index][1])):
            continue
        wider = len(set(contents[index])) > max(counts[:index])
        before, number, after = (row[0] for row in rows[index - 1 : index + 2])
        set_apart = number - before > after - number
        fits_better = len(rows[header][1]) != usual_width == counts[index]
        if wider or ((set_apart or fits_better) and index <= header + 3 and _heads(rows[index:])):
            header = index
    return header


def _is_data(first: list[str], body: list[Row]) -> bool | None:
    """Return whether a table's first row is data and not names, or None if it could be either."""
    cells = [cell.strip() for cell in first]
    numbers = {index: _value(cell) for index, cell in enumerate(cells) if is_number(cell)}
    if not numbers:
        return False
    words = [index for index, cell in enumerate(cells) if cell and index not in numbers]
    body = [row for row in body if row[1] != first or not words]  # a header may be repeated
    for index in words:
        if cells[index] in _column(body, index):
            return True
        if meaning(cells[index]) == WORD and _is_numeric(body, index):
            return False
    below = [[_value(c) for c in _column(body[:20], index) if is_number(c)] for index in numbers]
    return _are_data(list(numbers.values()), below, has_corner=0 not in numbers)


def _are_data(numbers: list[float], below: list[list[float]], has_corner: bool) -> bool | None:
    """Numbers can name columns too: years, a count, wavelengths or doses."""
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    values = [value for column in below for value in column]
    fractions = sum(value % 1 > 0 for value in values)
    if len(numbers) >= 5 and len(steps) == 1 and 0 not in steps:
        return False
    if all(number in _YEARS for number in numbers) and 0 not in steps:
        return None if 2 * sum(value in _YEARS for value in values) > len(values) else False
    if steps == {1} and numbers[0] in (0, int(has_corner)):
        return False if fractions else None
    rising, whole = min(steps, default=0) > 0, not any(number % 1 for number in numbers)
    series = rising and len(numbers) >= 5 and max(steps) <= 2 * min(steps)
    doses = rising and whole and has_corner and 2 * fractions > len(values)
    if not (series or doses):
        return True
    alike = sum(
        2 * min(column) - max(column) <= number <= 2 * max(column) - min(column)
        for number, column in zip(numbers, below, strict=True)
        if column
    )
    return None if 2 * alike > len(numbers) else False


def _is_units(second: list[str], body: list[Row]) -> bool:
    """Return whether the row under the header gives units: short words, only above numbers."""
    cells = {index: cell.strip() for index, cell in enumerate(second) if cell.strip()}
    if len(second) < 2 or not any(cell == "-" or meaning(cell) == WORD for cell in cells.values()):
        return False
    if any(map(is_number, cells.values())):
        return False
    measured = [index for index in cells if _is_numeric(body, index)]
    others = [cell for index, cell in cells.items() if index not in measured]
    return (
        bool(measured)
        and not any(cells[index] in _column(body, index) for index in measured)
        and all(map(_UNITS.fullmatch, others))
    )


def _find_footers(rows: list[Row]) -> list[Row]:
    """Return a table's closing remarks. A row that could be a sample is never one of them."""
    start = len(rows)
    width = max((len(filled(cells)) for _, cells in rows), default=0)
    for index in range(len(rows) - 1, 0, -1):
        cells = filled(rows[index][1])
        is_credit = bool(_CREDIT.fullmatch(cells[0]))
        if len(cells) > max(1, width // 2) or (any(map(is_number, cells)) and not is_credit):
            break
        set_apart = rows[index][0] > rows[index - 1][0] + 1 and width > 1
        has_full_stop = cells[0].endswith(".") and len(cells[0].split()) > 5
        if is_credit or has_full_stop or (set_apart and _SENTENCE.fullmatch(cells[0])):
            start = index
    # Where the samples themselves have such names, the name shows nothing.
    names = [filled(cells)[0] for _, cells in rows[:start]]
    if start < len(rows):
        name = filled(rows[start][1])[0]
        if name in names or _CREDIT.fullmatch(names[0]):
            return []
    return rows[start:]


def _is_value(cell: str, column: int, below: list[Row]) -> bool:
    """Return whether a cell says "not known", or comes again below it, which a name would not."""
    text = cell.strip()  # Na and Nd are also the names of elements
    return (meaning(text) != WORD and text not in ("Na", "Nd")) or text in _column(below, column)


def _value(cell: str) -> float:
    return min(readings(cell).values())


def _heads(rows: list[Row]) -> bool:
    """Return whether the first row names every column of the rest, each with a word of its own."""
    names = filled(rows[0][1])
    below = {cell for _, cells in rows[1:] for cell in filled(cells)}
    own = {name for name in names if name not in below and meaning(name) == WORD}
    widest = max(len(filled(cells)) for _, cells in rows)
    return len(own) == widest and not _is_units(rows[0][1], rows[1:])


def _column(rows: list[Row], index: int) -> list[str]:
    return filled([cells[index] for _, cells in rows if index < len(cells)])


def _is_numeric(rows: list[Row], index: int) -> bool:
    cells = _column(rows, index)
    return 2 * sum(map(is_number, cells)) > len(cells)
