"""A user's table, and what a lab needs in order to learn from one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np

from neuralkit.datasets import Dataset
from neuralkit.io import TableError, read_table
from neuralkit.labs.lab import Lab
from neuralkit.language import _
from neuralkit.mapping.choosing import choose_columns, guess_color
from neuralkit.matrix import Indices, Mask, Matrix, random_generator, unit_range
from neuralkit.routing.coordinates import find_coordinates
from neuralkit.scenes import Plane
from neuralkit.scenes.arithmetic import number
from neuralkit.scenes.controls import Choice, Setting

MOST_BYTES = 5_000_000
MOST_ROWS = 2000  # of a longer table, a sample is used
MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Rows:
    """A lab's data, and the Python that makes its X and y."""

    X: Matrix
    y: Indices
    code: str
    note: str = ""  # where the rows came from
    classes: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # of the columns, which take a colour for each group
    names: tuple[str, ...] = ()  # of the rows, if they are few enough to deserve one each
    bounds: Matrix | None = None  # each column's lowest and highest value, before it was stretched

    def stretched(self) -> "Rows":
        """Return the rows with each column running from 0 to 1."""
        code = "\nfrom neuralkit.matrix import unit_range\nX = unit_range(X)"
        bounds = np.array([np.fmin.reduce(self.X), np.fmax.reduce(self.X)])
        return replace(self, X=unit_range(self.X), code=self.code + code, bounds=bounds)

    def amount(self, column: int, share: float) -> str:
        """Return a stretched value in its column's own units, or a proportion as a percentage."""
        if self.bounds is None:
            return f"{share:.0%}"
        low, high = self.bounds[:, column]
        return number(low + share * (high - low), 4)

    def in_own_units(self, plane: Plane, low: float) -> Plane:
        """Return a plane of two columns that run from `low` to 1, with their names and units."""
        shares = {low + share * (1 - low): share for share in (0, 0.25, 0.5, 0.75, 1)}
        x, y = ({at: self.amount(axis, share) for at, share in shares.items()} for axis in (0, 1))
        return replace(plane, axes=self.columns, x_ticks=x, y_ticks=y)


def generated(maker: Callable[..., Dataset], note: str, **settings: Any) -> Rows:
    """Return the rows that a function of `neuralkit.datasets` makes."""
    data, given = maker(**settings), ", ".join(f"{key}={x!r}" for key, x in settings.items())
    code = f"from neuralkit import datasets\ndata = datasets.{maker.__name__}({given})\nX = data.X"
    return Rows(data.X, data.labels, code, note)


class OwnTable:
    """A table, with the columns that can be measurements and those that can be classes."""

    def __init__(self, path: str, content: bytes | str, **reading: Any) -> None:
        raw = content.encode() if isinstance(content, str) else bytes(content)
        self.path, self.name = path, PureWindowsPath(path).name or "table.csv"
        if len(raw) > MOST_BYTES:
            problem = _("{name} is larger than a lab's limit of {size:g} MB.")
            raise ValueError(problem.format(name=self.name, size=MOST_BYTES / 1e6))
        with TemporaryDirectory() as folder:
            copy = Path(folder, "table" + Path(self.name).suffix[:10])
            copy.write_bytes(raw)
            try:
                self.table = replace(read_table(copy, **reading), source=self.name)
            except ValueError as error:
                cause = getattr(error, "cause", str(error)).replace(str(copy), self.name)
                advice, choices = getattr(error, "advice", ""), getattr(error, "choices", {})
                raise TableError(cause, advice, **choices) from None
        options = "".join(f", {option}={value!r}" for option, value in reading.items())
        self.code = f"from neuralkit.io import read_table\ntable = read_table({path!r}{options})"

    @cached_property
    def _chosen(self) -> tuple[list[str], dict[str, str]]:
        """The columns that `neuralkit map` would measure, and why it would leave the others out."""
        return choose_columns(self.table, {}, categories=False)

    @cached_property
    def measures(self) -> list[str]:
        """The columns of numbers, the fullest first. One that may be the classes comes last."""
        if len(self._chosen[0]) < 2:
            raise ValueError(_("{name} needs two columns of numbers.").format(name=self.name))
        classes = self.groupings[:1]
        return sorted(self._chosen[0], key=lambda each: (self._gaps(each), each in classes))

    @cached_property
    def groupings(self) -> list[str]:
        """The columns that can be classes: the fullest, the likeliest, then from the last back."""
        few = [each for each in reversed(self.table.columns) if self._has_few_kinds(each)]
        likeliest = guess_color(self.table, self._chosen[1], ())
        return sorted(few, key=lambda each: (self._gaps(each), each != likeliest))

    @cached_property
    def coordinates(self) -> list[str]:
        """The columns whose names show them to be places, if any do."""
        with suppress(ValueError):
            return find_coordinates(self.table, self.table.columns)
        return []

    def _gaps(self, column: str) -> float:
        """Return the share of a column that is blank, roughly: the odd gap changes no choice."""
        return round(float(self.table.missing(column).mean()), 1)

    def _has_few_kinds(self, column: str) -> bool:
        cells = compress(self.table.text(column), (~self.table.missing(column)).tolist())
        return 2 <= len(set(cells)) <= MOST_CLASSES

    def filled(self, columns: list[str], least: int) -> Mask:
        """Return which rows have at least so many of these cells."""
        filled: Mask = np.sum([~self.table.missing(each) for each in columns], axis=0) >= least
        if filled.sum() < 2:
            raise ValueError(_("{name} needs two rows with no gaps.").format(name=self.name))
        return filled

    def rows(self, columns: list[str], label: str | None = None, *, gaps: bool = False) -> Rows:
        """Return the rows that have all these cells or, with `gaps`, any of the measurements.

        They are shuffled. Classes often take turns in a file, and every second row, or the
        three in ten that are held back for a test, could otherwise miss one.
        """
        needed = [*columns, label] if label and not gaps else columns
        least = 1 if gaps else len(needed)
        kept = random_generator(0).permutation(np.flatnonzero(self.filled(needed, least)))
        X = self.table.matrix(columns, blank=np.nan)[kept := kept[:MOST_ROWS]]
        code = f"""{self.code}
cells = np.sum([~table.missing(column) for column in {needed!r}], axis=0)
kept = np.random.default_rng(0).permutation(np.flatnonzero(cells >= {least}))[:{MOST_ROWS}]
X = table.matrix({columns!r}, blank=np.nan)[kept]"""
        classes, y = np.array([]), np.zeros(len(kept), dtype=np.intp)
        if label:
            labels = np.where(self.table.missing(label), "", self.table.text(label))[kept]
            classes, y = np.unique(labels, return_inverse=True)
            cells = f"np.array(table.text({label!r}))[kept]"
            code += f"\ny = np.unique({cells}, return_inverse=True)[1]"
        return Rows(X, y, code, self.rows_note(len(X)), tuple(classes.tolist()), tuple(columns))

    def rows_note(self, used: int) -> str:
        return _("{used:,} of {total:,} rows").format(used=used, total=len(self.table))


class TableLab(Lab):
    """A lab whose choice of data gains the option "own" once a table is loaded."""

    takes_table = True
    source: ClassVar[str]  # the name of that choice
    table: OwnTable | None = None

    @property
    def own_table(self) -> OwnTable | None:
        """The user's table, while it is the data."""
        return self.table if self.values.get(self.source) == "own" else None

    def load_table(self, file_name: str, content: bytes | str, **reading: Any) -> None:
        with self._undone_on_error():
            self.table = OwnTable(file_name, content, **reading)
            self.values |= {each.name: each.default for each in self.column_settings()}
            self.set(self.source, "own")
            self.notice = self.table_notice(self.table)

    def set(self, name: str, value: object) -> None:
        with self._undone_on_error():
            super().set(name, value)

    def link(self) -> str:
        """Nobody else can repeat a run on the user's table, so its link holds only the set-up."""
        return self.address() if self.own_table else super().link()

    def changed_settings(self) -> dict[str, Any]:
        """Leave out all that comes from the table, and say that there was one."""
        private = [each.name for each in self.column_settings()]
        changed = super().changed_settings().items()
        kept = {name: value for name, value in changed if name not in private and value != "own"}
        return kept | ({"table": 1, "paused": 1} if self.own_table else {})

    def data_setting(self, label: str, default: str, options: Mapping[str, str]) -> Choice:
        """Return the choice of data."""
        own = {"own": self.table.name} if self.table else {}
        return Choice(label, default, {**options, **own}, name=self.source, restarts=True)

    def column_settings(self) -> list[Setting]:
        """Return the settings that choose columns of the table."""
        return []

    def table_notice(self, table: OwnTable) -> str:
        """Return what to say of how a table was taken."""
        left_out = ", ".join(each for each in table.table.columns if each not in table.measures)
        return left_out and _("Not taken as measurements: {columns}").format(columns=left_out)

    @contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        """Keep the old run if a new one cannot start, as when a table's columns will not do."""
        before = {**vars(self), "values": dict(self.values)}
        try:
            yield
        except ValueError as error:
            self.__dict__ = before
            # A TableError's advice names options. Each display offers what it can of that.
            error.args = (getattr(error, "cause", str(error)),)
            raise
