"""Which columns of a table a map learns from, and which of those choices are in doubt.

Numbers are used, and so are categories: columns of 2 to 30 words that repeat. A column is left out
only if its cells show that it measures nothing, alone or together with its name.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from neuralkit.io import BETWEEN, Table, TableError, is_total, is_unnamed, name_key
from neuralkit.language import N_, _
from neuralkit.mapping.kinds import rating_order
from neuralkit.mapping.variables import Feature, Variables, indicators, levels_of
from neuralkit.matrix import varies

FEWEST = 8  # values that can show how a column is distributed
MOST_GROUPS = 12  # more colours than this cannot be told apart
ADDED = ["unit", "map_row", "map_column", "cluster", "distance", "outlier", "segment"]  # by a map

_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|code|c[oó]digo|#)\.?|id[\W_].*)|.*[a-z](I[Dd]|Code)")
# These may also name a count or a measure, so the column must never repeat a number.
_SERIAL = re.compile(
    r"(.*[\W_])?(key|no|nr|nº)\.?|(?-i:.*[a-z]No)|index|row(names?)?|obs|case|sample|subject"
    r"|respondent|amostra|site|plot|station|ponto|parcela",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(.*[\W_])?(zip|zipcode|postcode|cep|(tele)?phone|date|fecha|timestamp)", re.IGNORECASE
)
_CLASS = re.compile(
    r"class|classe|label|target|cluster|group|category|species|esp[eé]cie", re.IGNORECASE
)
_WHEN = re.compile(r"day|month|year|dia|m[eê]s|ano", re.IGNORECASE)
_WITH_UNIT = re.compile(r"\d( ?(?:°|[^\W\d_])[^\s\0]{0,7})(?![^\0])")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")


def without_units(table: Table) -> Table:
    """Return the table with bare numbers where a column's every cell has one unit, as in 3.5 mm."""
    packed, notes = dict(table.packed), list(table.notes)
    for name in table.columns:
        found = _WITH_UNIT.search(packed[name], 0, 2000)
        if not found or name in table.literal or table.is_numeric(name):
            continue
        cells = (packed[name] + BETWEEN).replace(found[1] + BETWEEN, BETWEEN)
        bare = replace(table, packed=packed | {name: cells[:-1]})
        if bare.is_numeric(name) and not bare.values(name).worded.any():
            packed = bare.packed
            note = _("{name!r} was read without its unit, {unit!r}.")
            notes.append(note.format(name=name, unit=found[1].strip()))
    return table if packed == table.packed else replace(table, packed=packed, notes=notes)


def choose_columns(
    table: Table,
    set_aside: dict[str, str],
    wanted: Collection[str] = (),
    *,
    categories: bool = True,
    constants: bool = False,
) -> tuple[list[str], dict[str, str]]:
    """Return the columns to learn from, and the reason for leaving out each of the others."""
    reasons = dict.fromkeys(table.label_columns, N_("label")) | set_aside
    for added in ADDED, ADDED[:-1], ADDED[:-2]:  # earlier releases added fewer
        if table.columns[-len(added) :] == added:
            reasons = dict.fromkeys(added, N_("earlier result")) | reasons

    def left() -> list[str]:
        return [name for name in table.columns if name in wanted or name not in reasons]

    reasons |= {name: why for name in left() if (why := why_not(table, name, categories))}
    if not (names := left()):
        listed = ", ".join(f"{name!r} ({_(why)})" for name, why in list(reasons.items())[:8])
        cause = _("{source} has no column of measurements.").format(source=table.source)
        advice = _("Left out: {listed}. Name any that hold numbers with --columns.")
        raise TableError(cause, advice.format(listed=listed))
    same = [x for x in names if table.is_numeric(x) and not varies(table.values(x).known)]
    if len(same) < len(names) and not constants:
        reasons |= dict.fromkeys(same, N_("the same in every row"))
    reasons |= dict.fromkeys(_total_columns(table, left()), N_("the sum of other columns"))
    codes = _category_codes(table, left())
    reasons |= dict.fromkeys(codes, N_("numbers for another column's words"))
    kept = set(names := left())
    return names, {name: reasons[name] for name in table.columns if name not in kept}


def guess_label(table: Table, left_out: dict[str, str]) -> str | None:
    """Return a spare column that tells the rows apart: names, or else codes, numbers or dates."""
    spare = [name for name, why in left_out.items() if why != "excluded"]
    declared = [name for name in spare if name in table.label_columns]
    worded = [name for name in spare if not table.is_numeric(name)]
    names = [name for name in worded if _are_names(table.text(name)[:100])]
    numbered = [
        name for name in spare if left_out[name] == "identifier" or _IDENTIFIER.fullmatch(name)
    ]
    ranked = sorted(names + worded + numbered, key=lambda x: bool(_DATE.match(table.text(x)[0])))
    distinct = (x for x in ranked if len(set(table.text(x))) > 0.8 * len(table))
    return declared[0] if declared else next(distinct, None)


def _are_names(cells: list[str]) -> bool:
    """Return whether most cells are like "Brazil", and not like BRA, s014 or a whole sentence."""
    words = sum(bool(re.search(r"[a-zà-ÿ]{2}", cell)) and len(cell) <= 50 for cell in cells)
    return 2 * words > len(cells)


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


def why_not(table: Table, name: str, categories: bool) -> str | None:
    """Return why a map should not learn from a column, or None if it should."""
    if table.missing(name).all():
        return N_("empty")
    numbers, is_numeric = table.values(name).known, table.is_numeric(name)
    if not is_numeric and not (categories and levels_of(table, name)):
        return N_("mostly text") if len(numbers) else N_("text")
    if is_numeric and (numbers % 1).any() and not name.endswith("#"):
        return None
    if _IDENTIFIER.fullmatch(name):
        return N_("identifier")
    if _CODE.fullmatch(name) or (not is_numeric and _DATE.match(levels_of(table, name)[0])):
        return N_("code or date")
    if not is_numeric:
        return N_("class") if _CLASS.fullmatch(name) else None
    if not (_CLASS.fullmatch(name) or _SERIAL.fullmatch(name) or is_unnamed(name)):
        return None
    distinct = np.unique(numbers)
    counts_up = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
    if _CLASS.fullmatch(name):  # numbers under "species" may say how many there are
        return "class" if counts_up and name_key(name)[:3] not in ("spe", "esp") else None
    if len(distinct) < len(table):
        return None
    if _SERIAL.fullmatch(name):
        return "identifier"
    # pandas and R write their index with no name, and with gaps if rows were filtered out.
    is_index = name == table.columns[0] and not all(map(is_unnamed, table.columns))
    return N_("row number") if is_index or counts_up else None


def _total_columns(table: Table, names: list[str]) -> Iterator[str]:
    """Yield the columns that are, in every row, the sum of a run of columns beside them."""
    names = [name for name in names if table.is_numeric(name)]
    if len(names) < 3:
        return
    X = np.array([table.values(name).numbers[:1000] for name in names])
    X[~np.isfinite(X)] = 0
    for order, columns in (names, X), (names[::-1], X[::-1]):
        running = np.vstack([0 * columns[:1], columns.cumsum(axis=0)])
        sizes = running.sum(axis=1)
        for place in range(2, len(order)):
            # The grand sums show where the run would have to start.
            start = np.abs(sizes[: place - 1] - (2 * sizes[place] - sizes[place + 1])).argmin()
            total, parts = columns[place], columns[start:place]
            is_sum = np.allclose(running[place] - running[start], total, rtol=1e-3, atol=0)
            # A copy of one column, or a column of nearly all zeros, adds up by chance.
            varied = parts.std(axis=1) > np.abs(total).mean() / 100
            if is_sum and varied.sum() > 1 and np.count_nonzero(total) >= FEWEST:
                yield order[place]


def _category_codes(table: Table, names: list[str]) -> Iterator[str]:
    """Yield the columns of whole numbers that match a neighbouring category, value for value."""
    for pair in pairwise(names):
        words, numbers = sorted(pair, key=table.is_numeric)
        if table.is_numeric(words) or not table.is_numeric(numbers):
            continue
        cells = table.text(words), table.text(numbers)
        pairs = len(set(zip(*cells, strict=True)))
        is_match = 2 < pairs == len(set(cells[0])) == len(set(cells[1])) <= len(table) / 3
        if is_match and np.ptp(table.values(numbers).known) < pairs:
            yield numbers


def columns_to_check(table: Table, variables: Variables, settled: Collection[str]) -> Iterator[str]:
    """Yield a sentence on each column that may be meant otherwise, unless it is `settled`."""
    for name in table.columns:
        reason = variables.left_out.get(name)
        if name in settled or name in variables.taxa:
            continue
        if reason == "mostly text" or (reason == "text" and _has_units(table, name)):
            doubt = _(
                "{name!r} was left out, as it mixes numbers and words. To use it, correct those."
            )
            yield doubt.format(name=name)
        elif reason is None and not table.is_numeric(name):
            levels = levels_of(table, name)
            is_rating = any(rating_order([*each]) for each in combinations(levels[:8], 3))
            if is_rating and not rating_order(levels):
                yield _(
                    "{name!r} was used as a category. Correct any slip, as {rarest!r} may be. If "
                    "its answers have an order, give it in setup.toml."
                ).format(name=name, rarest=levels[-1])
        elif reason is None and (sentence := _doubt(table, name)):
            yield sentence.format(name=name)
    if taxa := [name for name in variables.taxa if name not in settled]:
        yield _(
            "The {count} columns from {first!r} to {last!r} were taken for amounts of species, so "
            "rows are compared by their make-up, and not by their totals. If some are "
            "measurements, change their treatment in setup.toml."
        ).format(count=len(taxa), first=taxa[0], last=taxa[-1])


def _doubt(table: Table, name: str) -> str | None:
    numbers = table.values(name).known
    if is_total(name) and name.isalpha():
        return _("{name!r} was used. If it sums up other columns, --exclude it.")
    if _WHEN.fullmatch(name):
        return _("{name!r} was used as a measurement. If it only dates the rows, --exclude it.")
    if len(numbers) < max(len(table), 10) or (numbers % 1).any():
        return None
    distinct, counts = np.unique(numbers, return_counts=True)
    is_run = np.ptp(distinct) == len(distinct) - 1
    is_serial = len(distinct) == len(numbers) and (is_run or name == table.columns[0])
    if _SERIAL.fullmatch(name) or is_serial:
        return _("{name!r} was used as a measurement. If it only names the rows, --exclude it.")
    if _CLASS.fullmatch(name):
        return _("{name!r} was used as a measurement. If it is a class, --color by it.")
    if is_run and len(distinct) > 1 and np.ptp(counts) == 0:
        return _(
            "{name!r} was used as a measurement, but has each value equally often. If it numbers "
            "blocks or replicates, --exclude it."
        )
    return None


def _has_units(table: Table, name: str) -> bool:
    cells = table.text(name)[:100]
    return 2 * sum(bool(re.fullmatch(r"[\d.,]+ ?[^\W\d]+", cell)) for cell in cells) > len(cells)


def other_variables(table: Table, left_out: dict[str, str]) -> Variables:
    """Return the columns that were not learned, but can describe rows: numbers and categories."""
    names = [name for name in left_out if why_not(table, name, True) in (None, "class")]
    words = [name for name in names if not table.is_numeric(name)]
    features, values = [], [np.empty((0, len(table)))]
    for name in names[:MOST_GROUPS]:
        is_class = name in words or left_out[name] in ("class", "colour")
        levels = levels_of(table, name) if is_class else []
        features += [Feature(name, level) for level in levels] or [Feature(name)]
        values.append(
            indicators(table, name, levels) if levels else table.values(name).numbers[None]
        )
    X = np.vstack(values).T
    return Variables(features, np.where(np.isfinite(X), X, np.nan), {})
