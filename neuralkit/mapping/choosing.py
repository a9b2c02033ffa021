"""Which columns of a table a map learns from, and which ones name and colour its rows.

Numbers are used, and so are categories: columns of 2 to 30 words that repeat. Left out are other
text, columns with one value, this command's own results, and columns without fractions whose name
(id, Fish No, zip, date, class, species) or whose values (see `whole_numbers`) measure nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from heapq import nsmallest

import numpy as np

from neuralkit.io import Table, name_key
from neuralkit.mapping.whole_numbers import what_it_counts
from neuralkit.matrix import Indices, Mask, Vector

MOST_GROUPS = 12  # more colours than this cannot be told apart
MOST_LEVELS = 30  # text with more values than this names rows, and does not sort them
ADDED = ["unit", "map_row", "map_column", "cluster", "distance", "outlier"]  # to rows.csv

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|code|c[oó]digo|key|nr|nº|#)|id[\W_].*|.+[\W_]no|no\.|index|row|unnamed: 0)"
    r"\.?|.*[a-z]I[Dd]"
)
_CODE = re.compile(
    r"(.*[\W_])?(zip|zipcode|postcode|cep|(tele)?phone|date|fecha|timestamp)", re.IGNORECASE
)
_CLASS = re.compile(
    r"class|classe|label|target|cluster|group|category|species|esp[eé]cie", re.IGNORECASE
)
_WITH_UNIT = re.compile(r"\d( [^\d\s\0][^\s\0]{0,7})")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")


def without_units(table: Table) -> Table:
    """Return the table with bare numbers where a column's every cell has one unit, as in 3.5 mm."""
    packed, notes = dict(table.packed), list(table.notes)
    for name in table.columns:
        found = _WITH_UNIT.search(packed[name][:2000])
        if not found or name in table.literal or table.is_numeric(name):
            continue
        bare = replace(table, packed=packed | {name: packed[name].replace(found[1], "")})
        if bare.is_numeric(name) and not bare.values(name).worded.any():
            packed = bare.packed
            notes.append(f"{name!r} was read without its unit, {found[1].strip()!r}.")
    return table if packed == table.packed else replace(table, packed=packed, notes=notes)


def choose_columns(
    table: Table, set_aside: dict[str, str], *, categories: bool = True, constants: bool = False
) -> tuple[list[str], dict[str, str]]:
    """Return the columns to learn from, and the reason for leaving out each of the others."""
    reasons = dict.fromkeys(table.label_columns, "label") | set_aside
    for added in ADDED, ADDED[:-1]:  # 0.1.0 wrote no outliers
        if table.columns[-len(added) :] == added:
            reasons = dict.fromkeys(added, "earlier result") | reasons
    for name in table.columns:
        if name not in reasons and (reason := _why_not(table, name, categories)):
            reasons[name] = reason
    names = [name for name in table.columns if name not in reasons]
    if not names:
        listed = ", ".join(f"{name!r} ({why})" for name, why in list(reasons.items())[:8])
        raise ValueError(
            f"{table.source} has no column of measurements to map. Left out: {listed}. "
            "Name any that hold numbers with --columns."
        )
    varied = [
        name for name in names if not table.is_numeric(name) or np.ptp(table.values(name).known)
    ]
    if varied and not constants:
        reasons |= dict.fromkeys(set(names) - set(varied), "the same in every row")
        names = varied
    return names, {name: reasons[name] for name in table.columns if name in reasons}


def levels_of(table: Table, name: str) -> list[str]:
    """Return a category's values, the commonest first; none if the column is no category."""
    counts = Counter(np.array(table.text(name), dtype=object)[~no_level(table, name)].tolist())
    spellings: dict[str, str] = {}
    for cell in nsmallest(4 * MOST_LEVELS, counts, key=lambda cell: (-counts[cell], cell)):
        spellings.setdefault(level_key(cell), cell)
    few = 2 <= len(spellings) <= min(MOST_LEVELS, max(counts.total() // 2, 2))
    return list(spellings.values()) if few and len(spellings) < counts.total() else []


def level_key(cell: str) -> str:
    """Return a form in which spellings of one value, such as "Male" and "male.", are equal."""
    return name_key(cell).removesuffix(".") or cell


def no_level(table: Table, name: str) -> Mask:
    """Return a category's missing cells. "None" is one of its values, as for a smell or a dose."""
    missing = table.missing(name)
    rows, cells = np.flatnonzero(missing), table.text(name)
    missing[rows] = [cells[row].casefold() != "none" for row in rows.tolist()]
    return missing


def guess_label(table: Table, left_out: dict[str, str]) -> str | None:
    """Return the first spare column that tells the rows apart; words go before identifiers."""
    spare = [name for name, why in left_out.items() if why != "excluded"]
    declared = [name for name in spare if name in table.label_columns]
    worded = [name for name in spare if not table.is_numeric(name)]
    numbered = [
        name for name in spare if left_out[name] == "identifier" or _IDENTIFIER.fullmatch(name)
    ]
    distinct = (name for name in worded + numbered if len(set(table.text(name))) > 0.8 * len(table))
    return declared[0] if declared else next(distinct, None)


def guess_color(table: Table, left_out: dict[str, str], categories: Sequence[str]) -> str | None:
    """Return a column that sorts the rows into a few groups: a class, or else a category."""
    classes = [name for name, why in left_out.items() if why in ("class", "label")]
    worded = [
        name for name, why in left_out.items() if why != "excluded" and not table.is_numeric(name)
    ]
    most = min(MOST_GROUPS, len(table) // 2)
    for name in [*classes, *categories, *worded]:
        if 2 <= len(set(table.text(name))) <= most:
            return name
    return None


def color_groups(table: Table, column: str) -> tuple[list[str], Indices]:
    """Return a few groups' names, and each row's group. Many numbers are cut at their quartiles."""
    cells = table.text(column)
    counts = Counter(cells)
    if len(counts) > MOST_GROUPS and table.is_numeric(column):
        return _quartiles(table.parse(column, blank=np.nan)[0])
    kept = counts.most_common(MOST_GROUPS - (len(counts) > MOST_GROUPS))
    names = sorted((name for name, _ in kept), key=lambda name: (len(name) * name.isdigit(), name))
    index = {name: number for number, name in enumerate(names)}
    groups = np.array([index.get(cell, len(names)) for cell in cells])
    others = ["(others)"] * (len(counts) > len(names))
    return [name or "(blank)" for name in names] + others, groups


def _quartiles(values: Vector) -> tuple[list[str], Indices]:
    known = ~np.isnan(values)
    groups = np.where(
        known, np.searchsorted(np.quantile(values[known], [0.25, 0.5, 0.75]), values), 4
    )
    present, groups = np.unique(groups, return_inverse=True)
    spans = (values[groups == group] for group in range(len(present)))
    names = [f"{span.min():.7g} to {span.max():.7g}" for span in spans]
    return [name.replace("nan to nan", "(blank)") for name in names], groups


def _why_not(table: Table, name: str, categories: bool) -> str | None:
    """Return why a map should not learn from a column, or None if it should."""
    if table.missing(name).all():
        return "empty"
    numbers, is_numeric = table.values(name).known, table.is_numeric(name)
    if not is_numeric and not (categories and levels_of(table, name)):
        return "mostly text" if len(numbers) else "text"
    if is_numeric and (numbers % 1).any() and not name.endswith("#"):
        return None
    if _IDENTIFIER.fullmatch(name):
        return "identifier"
    if _CLASS.fullmatch(name):
        return "class"
    if _CODE.fullmatch(name) or (not is_numeric and _DATE.match(levels_of(table, name)[0])):
        return "code or date"
    return what_it_counts(table, name) if is_numeric else None
