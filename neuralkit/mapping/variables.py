"""A table's columns as the numbers that a map learns from.

A column of numbers is one feature. A category is one feature for each of its values, named as in
"sex = male", which holds 1 or 0. So a saved map's names are enough to read new rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from neuralkit.io import Table
from neuralkit.mapping.choosing import level_key, levels_of, no_level
from neuralkit.matrix import Indices, Mask, Matrix, Vector

IS = " = "
MAX_VALUES = 100_000_000  # rows times features; the analysis takes some 40 bytes for each


class Feature(NamedTuple):
    column: str
    level: str | None = None  # one value of a category

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}{IS}{self.level}"

    def trait(self, high: bool) -> str:
        """Return words such as "low depth", or "sex = male"."""
        if self.level is None:
            return f"{'high' if high else 'low'} {self.column}"
        return self.name if high else f"{self.column} not {self.level}"


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns that a map learns from."""

    features: list[Feature]
    X: Matrix  # (rows, len(features)), in the table's units; NaN where a cell is missing
    left_out: dict[str, str]  # every other column, with the reason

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
        return np.array([feature.level is not None for feature in self.features])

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


def features_of(table: Table, names: Sequence[str]) -> list[Feature]:
    """Return the features of some columns."""
    features = []
    for name in names:
        levels = [] if table.is_numeric(name) else levels_of(table, name)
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


def read_variables(table: Table, features: list[Feature], left_out: dict[str, str]) -> Variables:
    """Return the features' values in every row."""
    if len(features) * len(table) > MAX_VALUES:
        raise ValueError(
            f"{table.source} has {len(table):,} rows and, with a column for each value of a "
            f"category, {len(features):,} columns. The limit is {MAX_VALUES:,} cells. Leave out "
            "the categories with most values, with --exclude."
        )
    values = np.empty((len(features), len(table)))
    for column, group in groupby(enumerate(features), lambda each: each[1].column):
        levels = {number: feature.level for number, feature in group}
        if None in levels.values():
            values[list(levels)] = _numbers(table, column)
        else:
            values[list(levels)] = _indicators(table, column, list(map(str, levels.values())))
    return Variables(features, np.ascontiguousarray(values.T), left_out)


def _indicators(table: Table, column: str, levels: list[str]) -> Matrix:
    """Return (levels, rows): 1 where a row has the level, 0 where it has another, or else NaN."""
    cells, numbers = table.text(column), {level_key(level): n for n, level in enumerate(levels)}
    number_of = {cell: numbers.get(level_key(cell), -1) for cell in set(cells)}
    has = np.arange(len(levels))[:, None] == np.array([number_of[cell] for cell in cells])
    return np.where(no_level(table, column), np.nan, has)


def _numbers(table: Table, column: str) -> Vector:
    values, unread = table.parse(column, blank=np.nan)
    if unread.any():
        raise table.error(
            unread.argmax(),
            column,
            "is not a number, in a column of numbers. Correct it, name it with --missing, or "
            "leave the column out with --exclude.",
        )
    return values
