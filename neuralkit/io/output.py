"""A command's results: their folder, and tables that a spreadsheet opens as they were meant.

A hidden record in the folder lists the files that the command wrote. No other file is ever
replaced or removed, and neither is one of those that has been edited since.
"""

import datetime
import io
import json
import math
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count, islice
from numbers import Real
from pathlib import Path
from typing import TypeAlias

import numpy as np

from neuralkit.atomic import naming, new_draft, replacing
from neuralkit.io.files import PathLike
from neuralkit.language import _
from neuralkit.text import printable

Tables: TypeAlias = Mapping[str, tuple[Iterable[object], Iterable[Iterable[object]]]]

WORKBOOK = "results.xlsx"
WORKBOOK_CELLS = 500_000  # a sheet is ten times slower to write than a CSV file
SHEET_COLUMNS = 16_384  # Excel's limit

_HARMLESS = re.compile(r"\w[\w ./()-]*")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# Where a spreadsheet could start a formula. One that splits at semicolons starts cells there too.
_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]*[-=+@＝＋－＠])")


@dataclass
class OutputFolder:
    """A destination for results. Making one checks it, so do that before the work starts."""

    command: str  # "map" gives the folders map-results, map-results-2, ...
    out: Path | None = None
    files: Sequence[str] = ()  # the names that will be written, as far as they are known
    overwrite: bool = False
    json: bool = False  # with --json and no --out, nothing is written
    merged: Sequence[str] = ()  # files whose edits the command carries over, and so may replace
    option: str = "--out"  # what the command calls the folder

    def __post_init__(self) -> None:
        if self.wanted:
            self._check(self.files)

    @property
    def wanted(self) -> bool:
        """Whether the user wants files at all."""
        return self.out is not None or not self.json

    @property
    def path(self) -> Path:
        """The folder: the one asked for, or else the first default name that is free."""
        numbered = (Path(f"{self.command}-results{f'-{n}' * (n > 1)}") for n in count(1))
        return self.out or next(path for path in numbered if not os.path.lexists(path))

    def edited(self) -> list[str]:
        """Return the earlier results that have changed since they were written."""
        earlier = self._earlier()
        return [name for name in earlier if _checksum(self.path / name) != earlier[name]]

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield an empty folder to write in. Its files move to `path` if the block succeeds."""
        is_new = not self.path.exists()
        folder = self._claim()
        work = new_draft(folder)
        draft = work / "new"
        try:
            with naming(draft, folder):
                draft.mkdir(parents=True)
                yield draft
                self._move_in(draft, backup=work / "old")
        finally:
            shutil.rmtree(work, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()  # succeeds only if nothing was written

    def _move_in(self, draft: Path, backup: Path) -> None:
        written = {
            file.relative_to(draft).as_posix(): _checksum(file)
            for file in sorted(draft.rglob("*"))
            if file.is_file()
        }
        self._check(written)
        # Earlier results that this run does not replace would mislead, unless they were edited.
        earlier, edited = self._earlier(), self.edited()
        stale = [name for name in earlier if name not in written and name not in edited]
        record = {name: earlier[name] for name in earlier.keys() - stale} | written
        (draft / self._record.name).write_text(json.dumps(record, sort_keys=True), encoding="utf-8")
        _swap([*stale, *written, self._record.name], draft, self.path, backup)

    @property
    def _record(self) -> Path:
        return self.path / f".neuralkit-{self.command}.json"

    def _claim(self) -> Path:
        while self.out is None:
            with suppress(FileExistsError):  # another run may take the same name first
                (fresh := self.path).mkdir()
                self.out = fresh
        self.out.mkdir(parents=True, exist_ok=True)
        return self.out

    def _earlier(self) -> dict[str, int]:
        """Return the files of an earlier run that are still there, with their checksums."""
        try:
            listed = dict(json.loads(self._record.read_text(encoding="utf-8")))
            inside = self.path.resolve()
            return {
                name: checksum
                for name, checksum in listed.items()
                if (inside / name).is_file() and (inside / name).resolve().is_relative_to(inside)
            }
        except (OSError, ValueError, TypeError):
            return {}

    def _check(self, names: Iterable[str]) -> None:
        folder, advice = self.path, f"Choose another {self.option}."
        existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not existing.is_dir():
            raise NotADirectoryError(f"{existing} is not a folder. {advice}")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise PermissionError(f"Cannot write in {existing.resolve()}. {advice}")
        earlier = self._earlier()
        if earlier and not self.overwrite:
            problem = _(
                "{0} holds earlier results. Add --overwrite to replace them, or choose another {1}."
            )
            raise FileExistsError(problem.format(folder, self.option))
        edited = set(self.edited()) - set(self.merged)
        for name in names:
            if name in edited:
                problem = _(
                    "{0} has been edited since it was written, and --overwrite never discards "
                    "edits. Rename it or delete it, or choose another {1}."
                )
                raise FileExistsError(problem.format(folder / name, self.option))
            if name not in earlier and os.path.lexists(folder / name):
                problem = _(
                    "{0} is in the way, and `neuralkit {1}` did not write it. Move it, or "
                    "choose another {2}."
                )
                raise FileExistsError(problem.format(folder / name, self.command, self.option))


def _swap(names: list[str], draft: Path, folder: Path, backup: Path) -> None:
    """Move the folder's files out and the draft's in. On any failure, move them all back."""
    moves = [(folder / name, backup / name) for name in names if (folder / name).exists()]
    moves += [(draft / name, folder / name) for name in names if (draft / name).exists()]
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while piece := content.read(2**20):
            checksum = zlib.crc32(piece, checksum)
    return checksum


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
            pointer = _("This table is large, and is in {name}.csv alone.").format(name=name)
            sheets[name] = [pointer], []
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


def write_csv(path: PathLike, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Write a table atomically. None and NaN become blank cells, and a vector fills several."""
    # The byte-order mark is what makes Excel read accents correctly.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        for row in chain([header], rows):  # csv.writer takes over half as long again
            cells = [repr(c) if type(c) in (float, int) and c == c else _as_cell(c) for c in row]
            file.write((",".join(cells) or '""') + "\r\n")


def _as_cell(value: object) -> str:
    if value is None or (isinstance(value, str) and _HARMLESS.fullmatch(value)):
        return value or ""
    if isinstance(value, np.ndarray):  # such as a stomach's amounts, which are mostly 0
        cells, given = ["0"] * len(value), value.nonzero()[0]
        for at, amount in zip(given.tolist(), value[given].tolist(), strict=True):
            cells[at] = f"{amount:.12g}"
        return ",".join(cells)
    if isinstance(value, (float, int, np.number)):
        return str(value) if value == value else ""
    text = str(value)
    if not (text == "-" or _NUMBER.fullmatch(text)):
        text = _FORMULA.sub(r"\1'", printable(text))
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,"\n]', text) else text
