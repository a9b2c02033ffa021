"""A user's file as bytes, as text, or split into rows of cells, within limits of size."""

import csv
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import contains
from pathlib import Path
from statistics import mode
from typing import TypeAlias

import numpy as np

from neuralkit.io.cells import BETWEEN, EXACT, is_number
from neuralkit.language import _

PathLike: TypeAlias = str | os.PathLike[str]
Row: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2_000_000, 20_000, 50_000_000
MAX_FILE_BYTES = 500_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
SEPARATORS = "\t;|,"  # a tie goes to the earlier one, since commas also occur inside numbers
NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_NAME_AFTER_TAB = re.compile(r'(?<=[\d.])\t([^\W\d][^\t"\r\n]*)(?![^\r\n])')
_QUOTED_START = re.compile(r'(".{,9999}")\r?\n(".{,9999})')
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


class TableError(ValueError):
    """A table that cannot be used as it stands. Its text is the cause, and then the advice.

    Attributes
    ----------
    cause : whole sentences in the current language, which name no option
    advice : which option of the command mends it, if any does
    choices : for a doubt, the option that settles it and its values, the likeliest first
    """

    def __init__(self, cause: str, advice: str = "", **choices: list[str | int]) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.advice, self.choices = cause, advice, choices


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the content of a file or pipe of at most `limit` bytes."""
    if Path(path).is_dir():
        raise ValueError(_("{0} is a folder. Name a file.").format(path))
    pieces, size = [], Path(path).stat().st_size
    with Path(path).open("rb") as file:
        # A pipe has no size to check beforehand, so it is measured as it comes.
        while size <= limit and (piece := file.read(max(size, 2**20))):
            pieces.append(piece)
            size = sum(map(len, pieces))
    if size > limit:
        problem = _("{0} is larger than the limit of {1:g} MB.")
        raise ValueError(problem.format(path, limit / 1000000.0))
    return b"".join(pieces)


def decode(raw: bytes, source: object, encoding: str | None = None) -> str:
    """Return bytes as text, without a byte-order mark. `source` names them in the error."""
    from bs4.dammit import UnicodeDammit  # slow to load

    encodings = [encoding] if encoding else ["utf-8", "windows-1252"]
    text = UnicodeDammit(raw, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        cause = _("{source} is not text in UTF-8 or Windows-1252. Save it as UTF-8.")
        raise TableError(cause.format(source=source), _("Or, for a table, name its --encoding."))
    return text


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    """Return a text file's content. Line ends are left as they are."""
    return decode(read_bytes(path, limit), path)


def is_workbook(path: PathLike) -> bool:
    with Path(path).open("rb") as file:
        return file.read(4) in WORKBOOK_STARTS


def check_size(source: str, *, rows: int = 1, columns: int = 1, cells: int = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or max(cells, rows * columns) > MAX_CELLS:
        cause = _("{} is beyond the limits of {:,} rows, {:,} columns and {:,} cells.")
        raise TableError(cause.format(source, MAX_ROWS, MAX_COLUMNS, MAX_CELLS))


@dataclass
class TextRows:
    """The rows of a text file, numbered as a spreadsheet does. Each loop goes on from the last."""

    lines: io.BytesIO  # as bytes, the text takes a quarter of the memory of a StringIO
    separator: str
    source: str
    number: int = 0  # of the last row that was read

    def __iter__(self) -> Iterator[Row]:
        lines, last_line = map(bytes.decode, self.lines), 0
        # Without `strict`, one stray quote would silently swallow the rows after it.
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if reader.line_num > last_line + 1 and _swallows_a_row(cells, self.separator):
                    raise csv.Error
                self.number, last_line = self.number + 1, reader.line_num
                yield self.number, cells
        except csv.Error:
            cause = _(
                "{source}, row {row}: a cell opens with a quotation mark and runs on into the next "
                "row, or is too long. Remove the mark or close it."
            )
            raise TableError(cause.format(source=self.source, row=self.number + 1)) from None

    def blocks(self, header: list[str], spare: int) -> Iterator[Row]:
        """Yield many rows as one, whose cells are joined by BETWEEN, for as long as they are clean.

        At least `spare` clean rows are left unread, in which to look for footers.
        """
        while self.separator.isascii() and self.separator != " ":
            start = self.lines.tell()
            lines = list(islice(self.lines, 4 * spare + 50_000 // len(header)))
            self.lines.seek(start)
            count = len(lines) - spare
            columns = _clean_columns(lines, count, self.separator, len(header)) if count > 0 else []
            if not columns or (any(header) and all(map(contains, columns, header))):
                return
            self.lines.seek(start + sum(map(len, lines[:count])))
            self.number += count
            yield self.number - count + 1, columns


def _clean_columns(lines: list[bytes], count: int, separator: str, width: int) -> list[str]:
    """Return the columns of the first lines, if every line has `width` simple cells and a digit."""
    block = b"".join(lines)
    codes = np.frombuffer(block, np.uint8)
    stops = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n"))) + 1
    sizes, line_stops = np.diff(stops, prepend=0), stops[width - 1 :: width]
    n_quoted = b'"' in block and np.sum(
        (codes[stops - sizes] == ord('"')) & (codes[stops - 2] == ord('"')) & (sizes > 2)
    )
    if (
        not np.array_equal(line_stops, np.cumsum(list(map(len, lines))))
        or not np.logical_or.reduceat(codes - ord("0") < 10, np.r_[0, line_stops[:-1]]).all()
        or np.count_nonzero(codes == ord('"')) != 2 * n_quoted
        or sizes.max() > csv.field_size_limit()
        or b"#" in block
    ):
        return []
    # Each cell's bytes, with the separator that ends it, move to their place in column order.
    stops, sizes = (each.reshape(-1, width)[:count].T.ravel() for each in (stops, sizes))
    new_stops = sizes.cumsum()
    moved = codes.take(np.repeat(stops - new_stops, sizes) + np.arange(new_stops[-1]))
    moved[new_stops - 1] = ord(BETWEEN)
    moved[new_stops[count - 1 :: count] - 1] = ord("\n")
    return bytes(moved[:-1]).replace(b'"', b"").decode().split("\n")


def split_rows(text: str, source: str, sep: str | None = None) -> TextRows:
    """Return the rows, split at `sep` or else at the separator that the text shows."""
    text = text.rstrip("\x1a").replace(EXACT, "\ufffd")  # left by DOS; the workbooks' own code
    if "\r" in text:  # two before a line feed come from a double conversion
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (declared := _DECLARED.match(text)) and declared[1] != '"':
        sep, text = sep or declared[1], text[declared.end() :]
    separator = NAMES.get(sep, sep) if sep else find_separator(text, source)
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(_("--sep is one character, tab or space, and not {0!r}.").format(sep))
    # Counting is quick, so a file far beyond the limits is refused before it is split.
    check_size(source, rows=text.count("\n") // 2)
    if separator == " ":  # split at its spaces, a comment would pass for a row
        text = _without_comments(_spaced(text))
    else:
        check_size(source, cells=text.count(separator) if len(text) > MAX_CELLS else 0)
        # Spaces after a closing quote are harmless, but the strict reader would stop at them.
        text = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|$)', '"', text)
    if separator == "," and (found := _QUOTED_START.match(text)):
        # R writes no heading above its row names. Unquoted, the extra cell may be half of 1,5.
        names, cells = _split([found[1], found[2]], ",")
        text = "," * (len(cells) == len(names) + 1) + text
    return TextRows(io.BytesIO(text.encode()), separator, source)


def _spaced(text: str) -> str:
    """Return the text with spaces for tabs. A name after the numbers and a tab stays one cell."""
    return _NAME_AFTER_TAB.sub(r' "\1"', text).replace("\t", " ")


def _without_comments(text: str) -> str:
    """Return the lines trimmed and comments blanked, except one that names the columns below it."""
    lines = [line.rstrip() for line in text.split("\n")]
    first = next((index for index, line in enumerate(lines) if not line.startswith("#")), 0)
    kept = ["" if line.startswith("#") else line for line in lines]
    names, cells = lines[first - 1][1:].split(), lines[first].split()
    if first and len(names) == len(cells) and any(map(is_number, cells)):
        kept[first - 1] = " ".join(names)
    return "\n".join(kept)


def find_separator(text: str, source: str) -> str:
    """Return the separator that splits the first lines most regularly."""
    lines = list(filter(str.strip, re.split("\n+", text[:120_000], maxsplit=200)[:200]))
    if len(lines) > 1 and all(map(is_number, lines[1:])) and "," not in lines[0]:
        return "\t"  # a single column, whose commas belong to its numbers
    scores = {each: _regularity(_split(lines, each)) for each in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if _is_spaced([line for line in lines if not line.startswith("#")], best):
        return " "
    if not scores[best]:  # a rarer separator shows by splitting the names and every row alike
        counts = {each: {line.count(each) for line in lines} for each in "/:~^\\"}
        return next((each for each, n in counts.items() if len(n) == 1 and 0 not in n), best)
    for other in SEPARATORS[:-1] if best == "," else "":
        # Commas in a title, a name and decimals can be more regular than the true separator.
        rows = _usual_rows(_split(lines, other))
        numbered = [any(map(is_number, cells)) for cells in rows]
        if 2 * len(rows) < len(lines) or 2 * sum(numbered) < len(rows):
            continue
        if not numbered[0]:  # it splits a header too
            return other
        if all(is_number(cell) for cells in rows[1:] for cell in cells if "," in cell):
            cause = _("{source} may be separated by {other!r} or by commas.")
            cause = cause.format(source=source, other=other)
            raise TableError(
                cause, _("Say which with --sep."), sep=[other.strip() or "tab", "comma"]
            )
    return best


def _is_spaced(lines: list[str], rival: str) -> bool:
    """Return whether runs of spaces and tabs split the lines better than the rival separator."""
    spaced = _split([_spaced(line).strip() for line in lines], " ")
    if sum(is_number(cell) for cells in spaced[-5:] for cell in cells[:20]) <= len(spaced[-5:]):
        return False
    rows = _split(lines, rival)
    if rival == "\t" and _usual_rows(rows):
        # Between tabs, a space belongs to a name, unless it parts several numbers.
        firsts = [cells[0].split() for cells in rows[1:] if not is_number(cells[0])]
        if phrases := [words for words in firsts if len(words) > 1]:
            return all(sum(map(is_number, words)) > 1 for words in phrases) and (
                _regularity(spaced) >= _regularity(rows)
            )
    return _regularity(spaced) > max(_regularity(rows), len(spaced))


def _usual_rows(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows of the commonest width, among those that are split at all."""
    widths = [len(cells) for cells in rows if len(cells) > 1]
    usual = mode(widths or [2])
    return [cells for cells in rows if len(cells) == usual]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _regularity(rows: list[list[str]]) -> int:
    """Return the longest run of rows that are split at all, plus the rows of the usual width."""
    runs = [len(list(run)) for split, run in groupby(len(cells) > 1 for cells in rows) if split]
    return max(runs, default=0) + len(_usual_rows(rows))


def _swallows_a_row(cells: list[str], separator: str) -> bool:
    """Return whether a cell with a line break holds the rest of a row, as between ditto marks."""
    index = next((index for index, cell in enumerate(cells) if "\n" in cell), 0)
    rest = cells[index].partition("\n")[0].split(separator)[1:]
    return index + 1 + len(rest) == len(cells) and any(map(is_number, rest))
