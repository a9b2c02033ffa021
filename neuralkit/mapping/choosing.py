"""Which columns of a table a map learns from, and those columns as numbers.

Numbers are used, and so are categories: columns of 2 to 30 words that repeat. A column is left out
only if its cells show that it measures nothing, alone or together with its name.

A column of numbers is one feature, and so is a column of ordered answers, by their ranks.
A category is one feature for each of its values, named as in
"sex = male", which holds 1 or 0. So a saved map's names are enough to read new rows.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import nsmallest
from itertools import combinations, compress, groupby, pairwise
from typing import NamedTuple

import numpy as np

from neuralkit.io import BETWEEN, Table, TableError, is_total, is_unnamed, name_key
from neuralkit.language import N_, _
from neuralkit.mapping.kinds import are_blanks_absences, rank_of, rating_order
from neuralkit.matrix import Indices, Mask, Matrix, Vector, varies
from neuralkit.text import figure

FEWEST = 8  # values that can show how a column is distributed
MOST_GROUPS = 12  # more colours than this cannot be told apart
MOST_LEVELS = 30  # text with more values than this names rows, and does not sort them
ADDED = ["unit", "map_row", "map_column", "cluster", "distance", "outlier", "segment"]  # by a map
IS = " = "
MAX_VALUES = 100_000_000  # rows times features; the analysis takes some 40 bytes for each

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
_ND = re.compile(r"(?<![^\0])n\.?d\.?(?![^\0])", re.IGNORECASE)  # "not detected", or "no data"


class Feature(NamedTuple):
    column: str
    level: str | None = None  # one value of a category

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}{IS}{self.level}"

    def trait(self, high: bool) -> str:
        """Return words such as "low depth", or "sex = male"."""
        if self.level is None:
            return (_("high {column}") if high else _("low {column}")).format(column=self.column)
        return self.name if high else _("{column} not {level}").format(**self._asdict())


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns that a map learns from."""

    features: list[Feature]
    X: Matrix  # (rows, len(features)), in the table's units; NaN where a cell is missing
    left_out: dict[str, str]  # every other column, with the reason
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # answers, lowest first
    taxa: Sequence[str] = ()  # the columns that hold the abundances of species

    @cached_property
    def columns(self) -> dict[str, Indices]:
        """The numbers of each column's features."""
        numbers: dict[str, list[int]] = {}
        for number, feature in enumerate(self.features):
            numbers.setdefault(feature.column, []).append(number)
        return {name: np.array(found) for name, found in numbers.items()}

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @cached_property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def is_level(self) -> Mask:
        """Which features belong to categories."""
        return np.array([feature.level is not None for feature in self.features], dtype=bool)

    @cached_property
    def is_taxon(self) -> Mask:
        return np.isin([feature.column for feature in self.features], self.taxa)

    def shown(self, number: int, mean: float, spread: float = 0) -> str:
        """Return a feature's mean as a reader wants it: a share, the nearest answer or a number."""
        column, level = self.features[number]
        if np.isnan(mean) or (level is None and column not in self.orders):
            return figure(mean, spread)
        if level:
            return f"{mean:.0%}"
        return f"{mean:.1f} “{np.take(self.orders[column], round(mean) - 1, mode='clip')}”"

    @property
    def categories(self) -> list[str]:
        return [name for name, numbers in self.columns.items() if self.is_level[numbers[0]]]

    @cached_property
    def known(self) -> Mask:
        """Which rows have at least one value. Only those can be placed."""
        return np.asarray(~np.isnan(self.X).all(axis=1))

    @cached_property
    def known_rows(self) -> Matrix:
        return self.X if self.known.all() else self.X[self.known]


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


def levels_of(table: Table, name: str) -> list[str]:
    """Return a category's values, the commonest first; none if the column is no category."""
    counts = Counter(np.array(table.text(name), dtype=object)[~_no_level(table, name)].tolist())
    spellings: dict[str, str] = {}
    for cell in nsmallest(4 * MOST_LEVELS, counts, key=lambda cell: (-counts[cell], cell)):
        spellings.setdefault(_level_key(cell), cell)
    few = 2 <= len(spellings) <= min(MOST_LEVELS, max(counts.total() // 2, 2))
    return list(spellings.values()) if few and len(spellings) < counts.total() else []


def _level_key(cell: str) -> str:
    """Return a form in which spellings of one value, such as "Male" and "male.", are equal."""
    return name_key(cell).removesuffix(".") or cell


def _no_level(table: Table, name: str) -> Mask:
    """Return a category's missing cells. "None" is one of its values, as for a smell or a dose."""
    missing = table.missing(name)
    rows, cells = np.flatnonzero(missing), table.text(name)
    missing[rows] = [cells[row].casefold() != "none" for row in rows.tolist()]
    return missing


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


def features_of(table: Table, names: Sequence[str], categories: Collection[str]) -> list[Feature]:
    """Return the features of some columns, of which some are categories."""
    features = []
    for name in names:
        levels = levels_of(table, name) if name in categories else []
        features += [Feature(name, level) for level in levels] or [Feature(name)]
    return features


def saved_features(names: Sequence[str]) -> list[Feature]:
    """Return the features that a saved map's names stand for."""
    # A category has two values or more, so a lone "a = b" is a column's own name.
    starts = [name.partition(IS)[0] if IS in name else None for name in names]
    return [
        Feature(start, name.partition(IS)[2])
        if start and starts.count(start) > 1
        else Feature(name)
        for name, start in zip(names, starts, strict=True)
    ]


def read_variables(
    table: Table,
    features: list[Feature],
    left_out: dict[str, str],
    orders: Mapping[str, Sequence[str]],
    taxa: Sequence[str],
) -> Variables:
    """Return the features' values in every row."""
    if len(features) * len(table) > MAX_VALUES:
        problem = _(
            "{source} has {rows:,} rows and, with a column for each value of a category, "
            "{columns:,} columns. The limit is {limit:,} cells. Leave out the categories with most "
            "values, with --exclude."
        )
        sizes = {"rows": len(table), "columns": len(features), "limit": MAX_VALUES}
        raise ValueError(problem.format(source=table.source, **sizes))
    values = np.empty((len(features), len(table)))
    for column, group in groupby(enumerate(features), lambda each: each[1].column):
        levels = {number: feature.level for number, feature in group}
        if column in orders:
            values[list(levels)] = _ranks(table, column, orders[column])
        elif None in levels.values():
            values[list(levels)] = _numbers(table, column)
        else:
            values[list(levels)] = _indicators(table, column, list(map(str, levels.values())))
    variables = Variables(features, np.ascontiguousarray(values.T), left_out, orders, taxa)
    X, are_taxa = variables.X, variables.is_taxon
    if are_blanks_absences(X[:, are_taxa]):
        X[:, are_taxa] = np.nan_to_num(X[:, are_taxa])
    return variables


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
            _indicators(table, name, levels) if levels else table.values(name).numbers[None]
        )
    X = np.vstack(values).T
    return Variables(features, np.where(np.isfinite(X), X, np.nan), {})


def _ranks(table: Table, column: str, order: Sequence[str]) -> Vector:
    """Return each answer's place in the order, from 1. NaN is for no answer."""
    cells = table.text(column)
    ranks = {cell: rank_of(cell, order) for cell in set(cells)}
    values = np.array([ranks[cell] for cell in cells], dtype=float)
    values[(values == 0) & _no_level(table, column)] = np.nan
    if (unknown := values == 0).any():
        problem = _("is not among the ordered answers: {order}.").format(order=", ".join(order))
        advice = _("Correct it, add it to the column's order, or name it with --missing.")
        raise table.error(unknown.argmax(), column, problem, advice)
    return values


def _indicators(table: Table, column: str, levels: list[str]) -> Matrix:
    """Return (levels, rows): 1 where a row has the level, 0 where it has another, or else NaN."""
    cells, numbers = table.text(column), {_level_key(level): n for n, level in enumerate(levels)}
    number_of = {cell: numbers.get(_level_key(cell), -1) for cell in set(cells)}
    has = np.arange(len(levels))[:, None] == np.array([number_of[cell] for cell in cells])
    return np.where(_no_level(table, column), np.nan, has)


def _numbers(table: Table, column: str) -> Vector:
    values, unread = table.parse(column, blank=np.nan)
    if unread.any():
        words = list(dict.fromkeys(compress(table.text(column), unread)))
        advice = _("Correct it, name it with --missing or --low, or --exclude the column.")
        problem = _("is not a number, in a column of numbers.")
        if len(words) > 5:  # too many to be words for "not known"
            raise table.error(unread.argmax(), column, problem, advice, exclude=[column])
        raise table.error(unread.argmax(), column, problem, advice, missing=[words[0]])
    if np.isnan(values).any() and not (values < 0).any():
        named = {word.casefold() for word in (*table.missing_words, *table.low_words)}
        for word in _ND.findall(table.packed[column]):
            if word.casefold() not in named:
                advice = _("Add --low {0} if it was too low to detect, or else --missing {0}.")
                problem = _("may mean not detected, or not known.")
                row = table.text(column).index(word)
                raise table.error(row, column, problem, advice.format(word), low=[word])
    return values
