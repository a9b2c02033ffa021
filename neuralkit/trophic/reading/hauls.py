"""Which fish were caught together, from the columns that say when and where."""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from neuralkit.io import Table
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask
from neuralkit.trophic.names import HEADERS, WORDS, header_words, listed, plain, row_ranges
from neuralkit.trophic.reading.layout import Layout, columns_named

# The time in a date: as a clock gives it, as a spreadsheet's fraction of a day, or run together.
_TIME = re.compile(
    r"[ t,]*\d\d?[:h]\d\d[:.\d]* ?([ap]\.?m\.?)?|(?<=^\d{5})[.,]\d+$|(?<=^\d{8})[ t]?\d{4,6}$"
)


def tells_when_or_where(header: str) -> bool:
    """Return whether a column, by its name, is one that fish of the same haul must agree on."""
    return _says(header, "haul", "gear", "date", "site", "broader")


def tells_when(header: str) -> bool:
    """Return whether a column, by its name, holds a date or a part of one."""
    return _says(header, "date", "part_of_date")


def find_hauls(table: Table, layout: Layout, notes: list[str]) -> tuple[list[str], Indices]:
    """Return the columns of the hauls, as named or else as found, and each row's."""
    species = table.find(layout.species or "")
    ids, foods = columns_named(table, layout.stomach), columns_named(table, layout.foods)
    if list(map(plain, listed(layout.haul))) == ["none"] or not (ids or foods):
        return [], np.arange(len(table))
    named = columns_named(table, layout.haul)

    def read(column: str) -> tuple[Indices, list[str]]:
        said: list[str] = []
        cells = _filled_down(table, column, ~table.missing(species), said)
        days = {cell: _TIME.sub("", plain(cell)) for cell in set(cells)}
        codes, by_day = cell_codes(cells), cell_codes([days[cell] for cell in cells])
        if by_day.max() == codes.max():
            return codes, said
        # Fish may share the minute at which they were opened, so a time proves no haul.
        if column in named:
            fish = combinations(*map(table.text, [species, *ids])) if ids else range(len(table))
            if np.median(np.bincount(codes[np.unique(fish, return_index=True)[1]])[1:]) > 1:
                return codes, said
        note = _(
            "The times in {column!r} may be each fish's own, so only the day counts. If a haul's "
            "fish share one time, name that column with --haul."
        )
        return by_day, [*said, note.format(column=column)]

    columns: list[str] = []
    numbers = np.zeros(len(table), dtype=np.intp)
    chosen = named or _own_columns(table, [species, *foods])
    # Hauls may be numbered afresh in each season, and none can span two.
    seasons = filter(tells_when_or_where, columns_named(table, layout.period) if chosen else [])
    for column in dict.fromkeys([*chosen, *seasons]):
        codes, said = read(column)
        finer = combinations(numbers.tolist(), codes.tolist())
        if finer.max() > numbers.max() or column in named or not columns:
            columns, numbers = [*columns, column], finer
            notes += said
    return columns, numbers


def _own_columns(table: Table, taken: Sequence[str]) -> list[str]:
    """Return the file's haul, date and site columns, and the broader ones if it has any such."""
    free = [column for column in table.columns if column not in taken]

    def cells_of(kind: str) -> dict[str, set[str]]:
        named = (column for column in free if _says(column, kind))
        found = {each: set(np.array(table.text(each))[~_unwritten(table, each)]) for each in named}
        return {column: cells for column, cells in found.items() if cells}

    # "Net 3" is a haul, and "gill" a kind of net. "data" is a date in Portuguese alone.
    numbered = [
        column
        for column, cells in (cells_of("gear") | cells_of("date")).items()
        if any(re.search(r"\d|^.$", cell) for cell in cells)
    ]
    sites = [column for column, cells in cells_of("site").items() if len({*map(plain, cells)}) > 1]
    columns = [*cells_of("haul"), *numbered, *sites]
    return columns and [*columns, *cells_of("broader")]


def _unwritten(table: Table, column: str) -> Mask:
    return np.asarray(table.missing(column) | np.isin(table.text(column), WORDS["ditto"]))


def _filled_down(table: Table, column: str, is_fish: Mask, notes: list[str]) -> list[str]:
    """Return a column's cells, with each blank taken from above.

    That is what people mean who write a haul once. Where a blank means "not known", it errs
    towards fewer hauls, which can claim no false certainty.
    """
    cells, blank = table.text(column), _unwritten(table, column)
    if rows := table.row_numbers[blank & is_fish].tolist():
        note = _("Where {column!r} is blank, a fish was put in the haul above: row {rows}.")
        notes.append(note.format(column=column, rows=row_ranges(rows)))
    return [cells[row] for row in np.maximum.accumulate(np.arange(len(cells)) * ~blank).tolist()]


def combinations(*columns: Iterable[Hashable]) -> Indices:
    """Return a number for each row, in order of coming: the same for rows that agree throughout."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(row, len(numbers)) for row in zip(*columns, strict=True)])


def cell_codes(cells: list[str]) -> Indices:
    """Return a number for each cell, the same for the same name, and 0 for a blank."""
    keys = {cell: plain(cell) for cell in set(cells)}
    return combinations(["", *map(keys.__getitem__, cells)])[1:]


def _says(header: str, *kinds: str) -> bool:
    words = [word for word in header_words(header) if not re.fullmatch(HEADERS["tag"], word)]
    telling = [word for word in words if not re.fullmatch(HEADERS["sampling"], word)] or words
    return any(re.fullmatch(f"{HEADERS[kind]}(id|no)?", " ".join(telling)) for kind in kinds)
