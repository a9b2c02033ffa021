"""Rows of any width as places on a plane.

One or two columns are drawn as they are, and more along their first two principal axes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Scaling, Vector, differences, principal_axes
from neuralkit.scenes.shapes import FAINT, Field, LegendEntry, Links, Mark, Plane, Texts, box_around

# Where the x, y and z axes of a box point on paper.
OBLIQUE = np.array([[0.91, -0.16], [0.42, 0.34], [0.0, 0.93]])
MOST_STRETCH = 6  # columns whose ranges differ more than this are not drawn to one scale


@dataclass(frozen=True, eq=False)
class Paper:
    """A flat view of the data's space: a row lies at (row − origin) @ directions."""

    origin: Vector  # (d,)
    directions: Matrix  # (d, 2)
    axes: tuple[str, ...]
    walls: tuple[Mark, ...] = ()  # of the box around three columns

    @classmethod
    def of(
        cls,
        X: Matrix,
        names: Sequence[object] | None = None,
        scaling: Scaling | None = None,
        *,
        boxed: bool = False,
    ) -> Self:
        """Return the view that suits a table. With `boxed`, three columns stand in a box.

        Axes that are columns undo a model's `scaling`. Principal axes do not, or the column with
        the largest unit would rule them.
        """
        width = X.shape[1]
        titles = tuple(map(str, column_titles(names, width)))
        spread = np.ones(width) * (scaling.spread if scaling else 1)
        if width <= 2:
            origin = -scaling.offset / spread if scaling else np.zeros(width)
            return cls(origin, np.eye(width, 2) * spread[:, None], titles)
        if width == 3 and boxed:
            bounds = np.array([np.nanmin(X, axis=0), np.nanmax(X, axis=0)])
            spans, middle = bounds[1] - bounds[0], bounds.mean(axis=0)
            scales = spread if _alike(spans * spread) else 1 / np.where(spans > 0, spans, 1)
            directions = OBLIQUE * scales[:, None]
            corners = (np.array(list(product(*bounds.T))) - middle) @ directions
            return cls(middle, directions, (), _walls(corners, titles))
        # A column may be missing from every row of a sample.
        X = np.where(np.isnan(X).all(axis=0), 0, X)
        mean, variances, axes = principal_axes(X if len(X) > 1 else np.vstack([X, X]))
        shares = variances[:2] / (variances.sum() or 1)
        title = _("principal axis {number} ({share:.0%})")
        titles = tuple(title.format(number=n, share=share) for n, share in enumerate(shares, 1))
        return cls(mean, axes[:2].T, titles)

    def place(self, rows: ArrayLike) -> Matrix:
        """Return each row's (x, y). A row of one or two columns needs all its cells."""
        table, width = np.asarray(rows, dtype=float), len(self.origin)
        if table.shape[-1] != width:
            mixed = _("Rows of {one} and {other} columns were mixed.")
            raise ValueError(mixed.format(one=table.shape[-1], other=width))
        table = np.where(np.isinf(table), np.nan, table)  # as when a student's loop blows up
        offsets = table - self.origin if width <= 2 else differences(table, self.origin)
        places: Matrix = offsets @ self.directions
        return places

    def lift(self, points: ArrayLike) -> Matrix:
        """Return the rows, as the model sees them, that lie at points of the plane."""
        return np.asarray(np.asarray(points) @ np.linalg.pinv(self.directions) + self.origin)

    def plane(
        self, title: str, around: Matrix, marks: Iterable[Mark], legend: Iterable[LegendEntry] = ()
    ) -> Plane:
        """Return a plane of marks, with room for the places `around` which it is drawn."""
        around = np.vstack([around, *(wall.xy for wall in self.walls if isinstance(wall, Links))])
        box = box_around(around)
        equal = len(self.origin) > 2 or (len(self.origin) == 2 and _alike(box[1] - box[0]))
        return Plane((*self.walls, *marks), box, equal, self.axes, title=title, legend=[*legend])

    def field(self, box: Matrix, classify: Callable[[Matrix], Indices], side: int) -> Field:
        """Return the class of each of side × side points that fill a box."""
        return Field(classify(self.lift(grid_over(box, side))).reshape(side, side))


def grid_over(box: Matrix, side: int) -> Matrix:
    """Return the centres of side × side cells that fill a box, row by row from the bottom."""
    x, y = (box[0] + (np.arange(side)[:, None] + 0.5) / side * (box[1] - box[0])).T
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def column_titles(names: Iterable[object] | None, width: int, what: str = "names") -> list[object]:
    """Return one name per column: those given, or else x1, x2, ..."""
    titles = [f"x{column + 1}" for column in range(width)] if names is None else list(names)
    if len(titles) != width or isinstance(names, str):
        raise ValueError(f"{what} must be a list of {width} names; got {len(titles)}.")
    return list(titles)


def _walls(corners: Matrix, titles: tuple[str, ...]) -> tuple[Mark, ...]:
    """Return the floor and the two far walls. Corner 4x + 2y + z is high where those are 1."""
    sides = np.array([(0, 4), (4, 6), (0, 1), (6, 2), (2, 0), (1, 3), (3, 2), (3, 7), (7, 6)])
    outside = np.array([(-0.03, -0.05), (0.08, -0.04), (-0.08, 0)]) * np.ptp(corners, axis=0)
    return Links(corners, sides, FAINT), Texts(corners[sides[:3]].mean(axis=1) + outside, titles)


def _alike(spans: Vector) -> bool:
    return bool(spans.max() <= MOST_STRETCH * spans.min())
