"""A user's table, which a lab is given as a name and a content."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neuralkit.labs.controls import Choice
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, random_generator

if TYPE_CHECKING:
    from neuralkit.io import Table

MOST_BYTES = 5_000_000
MOST_ROWS = 2000  # of a longer table, a sample is used
MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Rows:
    """A lab's data, and the Python that makes its X and y."""

    X: Matrix
    y: Indices
    code: str
    classes: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()
    note: str = ""  # where the rows came from


@dataclass(frozen=True, eq=False)
class OwnTable:
    """A table, with the columns that can be measurements and those that can be classes."""

    name: str
    path: str  # as the user gave it
    table: "Table"
    code: str  # the Python that reads it

    @classmethod
    def read(cls, file_name: str, content: bytes | str, **reading: Any) -> Self:
        from neuralkit.io import read_table  # most visits to a lab never need it

        raw = content.encode() if isinstance(content, str) else bytes(content)
        name = PureWindowsPath(file_name).name or "table.csv"
        if len(raw) > MOST_BYTES:
            problem = _("{name} is larger than a lab's limit of {size:g} MB.")
            raise ValueError(problem.format(name=name, size=MOST_BYTES / 1e6))
        with TemporaryDirectory() as folder:
            path = Path(folder, "table" + Path(name).suffix[:10])
            path.write_bytes(raw)
            try:
                table = read_table(path, **reading)
            except ValueError as error:
                raise ValueError(str(error).replace(str(path), name)) from None
        options = "".join(f", {option}={value!r}" for option, value in reading.items())
        code = f"table = read_table({file_name!r}{options})"
        return cls(name, file_name, replace(table, source=name), code)

    @cached_property
    def _chosen(self) -> tuple[list[str], dict[str, str]]:
        """The columns that `neuralkit map` would measure, and why it would leave the others out."""
        from neuralkit.mapping.choosing import choose_columns

        return choose_columns(self.table, {}, categories=False)

    @cached_property
    def measures(self) -> list[str]:
        """The columns of numbers. One that may be the classes comes last."""
        measures = self._chosen[0]
        self.table.matrix(measures, blank=np.nan)  # stops at a stray word in any of them
        if len(measures) < 2:
            raise ValueError(_("{name} needs two columns of numbers.").format(name=self.name))
        return sorted(measures, key=lambda each: each in self.groupings[:1])

    @cached_property
    def groupings(self) -> list[str]:
        """The columns that can be classes: one that looks like it, and then from the last back."""
        from neuralkit.mapping.choosing import guess_color

        table = self.table
        few = [each for each in reversed(table.columns) if _has_few_kinds(table, each)]
        likeliest = guess_color(table, self._chosen[1], ())
        return sorted(few, key=lambda each: each != likeliest)

    @cached_property
    def coordinates(self) -> list[str]:
        """The columns whose names show them to be places, if any do."""
        from neuralkit.routing.coordinates import find_coordinates

        with suppress(ValueError):
            return find_coordinates(self.table, self.table.columns)
        return []

    def choice(self, name: str, label: str, columns: list[str], rank: int, shown: bool) -> Choice:
        """Return a setting that chooses among columns."""
        options = {column: column for column in columns}
        return Choice(name, label, columns[rank], options, restarts=True, shown=shown)

    def complete(self, columns: list[str]) -> Mask:
        """Return which rows have all these cells."""
        complete = ~np.any([self.table.missing(each) for each in columns], axis=0)
        if complete.sum() < 2:
            raise ValueError(_("{name} needs two rows with no gaps.").format(name=self.name))
        return np.asarray(complete)

    def rows(self, columns: list[str], label: str | None = None) -> Rows:
        """Return the rows that have all these cells, in the table's own units.

        They are shuffled. Classes often take turns in a file, and every second row, or the
        three in ten that are held back for a test, could otherwise miss one.
        """
        needed = [*columns, label] if label else columns
        kept = random_generator(0).permutation(np.flatnonzero(self.complete(needed)))[:MOST_ROWS]
        X = self.table.matrix(columns, blank=np.nan)[kept]
        code = [
            "import numpy as np",
            "from neuralkit.io import read_table",
            self.code,
            f"gaps = np.any([table.missing(column) for column in {needed!r}], axis=0)",
            f"kept = np.random.default_rng(0).permutation(np.flatnonzero(~gaps))[:{MOST_ROWS}]",
            f"X = table.matrix({columns!r}, blank=np.nan)[kept]",
        ]
        classes, y = np.array([]), np.zeros(len(kept), dtype=np.intp)
        if label:
            classes, y = np.unique(np.array(self.table.text(label))[kept], return_inverse=True)
            labels = f"np.array(table.text({label!r}))[kept]"
            code.append(f"classes, y = np.unique({labels}, return_inverse=True)")
        note = self.rows_note(len(kept))
        return Rows(X, y, "\n".join(code), tuple(classes.tolist()), tuple(columns), note)

    def rows_note(self, used: int) -> str:
        return _("{used:,} of {total:,} rows").format(used=used, total=len(self.table))


def _has_few_kinds(table: "Table", column: str) -> bool:
    kinds = set(compress(table.text(column), (~table.missing(column)).tolist()))
    return 2 <= len(kinds) <= MOST_CLASSES
