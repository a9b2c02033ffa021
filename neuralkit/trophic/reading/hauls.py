"""Which fish were caught together, from the columns that say when and where."""

import re
from collections.abc import Sequence

import numpy as np

from neuralkit.io import Table
from neuralkit.matrix import Indices
from neuralkit.trophic.names import Names, header_words, listed, plain
from neuralkit.trophic.reading.layout import columns_named

_TAG = r"(id|no|nr|n|num|number|numero|code|codigo|cod|name|nome|tbl|of|de|do|da|the)"
_OF_SAMPLING = r"(sampl\w+|collect\w+|capture|catch|fishing|captura|coleta|amostragem|muestreo)"
# What a header says, less the words above. In English, Portuguese and Spanish.
_HAUL = r"haul|tow|trawl|set|net|gillnet|seine|trap|lance|arrasto|arrastre|rede|red|event|coleta"
_DATE = r"date|date time|datetime|day|data|dia|fecha"
_SITE = r"site|station|stn|location|locality|local|localidade?|ponto|punto|sitio"
# These tell hauls apart, but are too broad to make one.
_BROADER = (
    r"year|month|season|period|phase|quarter|cruise|trip|campaign|ship|vessel|boat|area|region|"
    r"habitat|river|lake|ano|mes|estacao|estacion|periodo|fase|epoca|campanha|regiao|rio|barco"
)


def tells_when_or_where(header: str) -> bool:
    """Return whether a column, by its name, is one that fish of the same haul must agree on."""
    return _says(header, "|".join([_HAUL, _DATE, _SITE, _BROADER]))


def tells_when(header: str) -> bool:
    """Return whether a column, by its name, holds a date or a part of one."""
    return _says(header, f"{_DATE}|year|quarter|month|ano|mes")


def haul_columns(table: Table, haul: Names, period: list[str], taken: list[str]) -> list[str]:
    """Return the columns that tell hauls apart: those named, or else the file's own."""
    if list(map(plain, listed(haul))) == ["none"]:
        return []
    columns = columns_named(table, haul) or _own_columns(table, taken)
    # Hauls may be numbered afresh in each season, and none can span two.
    for season in filter(tells_when_or_where, period if columns else []):
        if combinations_of(table, [*columns, season]).max() > combinations_of(table, columns).max():
            columns.append(season)
    return columns


def _own_columns(table: Table, taken: Sequence[str]) -> list[str]:
    """Return the file's haul, date and site columns, less those that tell no more hauls apart."""
    free = [column for column in table.columns if column not in taken]
    hauls, dates, sites, broader = (
        [column for column in free if _says(column, pattern) and not table.missing(column).all()]
        for pattern in (_HAUL, _DATE, _SITE, _BROADER)
    )
    # "data" is a date in Portuguese alone.
    dates = [column for column in dates if any(map(str.isdigit, "".join(table.text(column)[:50])))]
    if not hauls + dates + sites:
        return []
    chosen: list[str] = []
    count = 0
    for column in hauls + dates + sites + broader:
        if (finer := int(combinations_of(table, [*chosen, column]).max()) + 1) > count:
            chosen, count = [*chosen, column], finer
    return chosen


def combinations_of(table: Table, columns: Sequence[str]) -> Indices:
    """Return a number for each row, the same for rows that agree in all these columns."""
    numbers = np.zeros(len(table), dtype=np.intp)
    for column in columns:
        cells = cell_codes(table.text(column))
        numbers = np.unique(numbers * (cells.max() + 1) + cells, return_inverse=True)[1]
    return numbers


def cell_codes(cells: list[str]) -> Indices:
    """Return a number for each cell, the same for the same name, and 0 for a blank."""
    numbers = {"": 0}
    codes = {cell: numbers.setdefault(plain(cell), len(numbers)) for cell in dict.fromkeys(cells)}
    return np.array([codes[cell] for cell in cells])


def _says(header: str, pattern: str) -> bool:
    words = [word for word in header_words(header) if not re.fullmatch(_TAG, word)]
    telling = [word for word in words if not re.fullmatch(_OF_SAMPLING, word)] or words
    return bool(re.fullmatch(rf"({pattern})(id|no)?", " ".join(telling)))
