"""The columns that a map learns from, as numbers.

A column of numbers is one feature, and so is a column of ordered answers, by their ranks.
A category is one feature for each of its values, named as in "sex = male", which holds 1 or 0.
So a saved map's names are enough to read new rows.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nsmallest
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from neuralkit.io import Table, name_key
from neuralkit.language import _
from neuralkit.mapping.kinds import are_blanks_absences, rank_of
from neuralkit.matrix import Indices, Mask, Matrix, Vector
from neuralkit.text import figure

MOST_LEVELS = 30  # text with more values than this names rows, and does not sort them
IS = " = "
MAX_VALUES = 100_000_000  # rows times features; the analysis takes some 40 bytes for each
_ND = re.compile(r"(?<![^\0])n\.?d\.?(?![^\0])", re.IGNORECASE)  # "not detected", or "no data"


class Feature(NamedTuple):
    column: str
    level: str | None = None  # one value of a category

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}{IS}{self.level}"

    @staticmethod
    def from_names(names: Sequence[str]) -> "list[Feature]":
        """Return the features that a saved map's names stand for."""
        # A category has two values or more, so a lone "a = b" is a column's own name.
        starts = [name.partition(IS)[0] if IS in name else None for name in names]
        return [
            Feature(start, name.partition(IS)[2])
            if start and starts.count(start) > 1
            else Feature(name)
            for name, start in zip(names, starts, strict=True)
        ]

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


def features_of(table: Table, names: Sequence[str], categories: Collection[str]) -> list[Feature]:
    """Return the features of some columns, of which some are categories."""
    features = []
    for name in names:
        levels = levels_of(table, name) if name in categories else []
        features += [Feature(name, level) for level in levels] or [Feature(name)]
    return features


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
            values[list(levels)] = indicators(table, column, list(map(str, levels.values())))
    variables = Variables(features, np.ascontiguousarray(values.T), left_out, orders, taxa)
    X, are_taxa = variables.X, variables.is_taxon
    if are_blanks_absences(X[:, are_taxa]):
        X[:, are_taxa] = np.nan_to_num(X[:, are_taxa])
    return variables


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


def indicators(table: Table, column: str, levels: list[str]) -> Matrix:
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
