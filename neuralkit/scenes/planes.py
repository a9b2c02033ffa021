"""What goes on a plane: rows of any width as places, and marks made in one call.

One or two columns are drawn as they are, and more along their first two principal axes. A function
of the plane takes an (n, 2) table of points, and gives a number or a row for each.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Scaling, Vector, differences, principal_axes
from neuralkit.scenes.shapes import (
    FAINT,
    INK,
    MODEL,
    MUTED,
    Color,
    Field,
    LegendEntry,
    Links,
    Mark,
    OverBox,
    Plane,
    Points,
    Ramp,
    Scale,
    Texts,
    box_around,
)
from neuralkit.som.lattice import Lattice

MOST_NAMES = 400  # beside points
SIDE = 48  # cells along each side of a field: few enough to follow a slider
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
        return np.asarray(offsets @ self.directions)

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


def line(points: ArrayLike, color: Color = MODEL, *, closed: bool = False, **style: Any) -> Links:
    """Return a line through points, in order. It may be `dashed` or `bold`, or have `arrows`."""
    xy = np.asarray(points)
    starts = np.arange(len(xy) if closed else len(xy) - 1)
    return Links(xy, np.column_stack([starts, (starts + 1) % len(xy)]), color, **style)


def arrow(start: ArrayLike, end: ArrayLike, color: Color = INK, **style: Any) -> Links:
    """Return an arrow from one point to another, or one for each row of either.

    >>> arrow([0, 0], [[1, 2], [3, 4]]).pairs.tolist()
    [[0, 2], [1, 3]]
    """
    xy = np.vstack(np.broadcast_arrays(np.atleast_2d(start), np.atleast_2d(end)))
    return Links(xy, np.arange(len(xy)).reshape(2, -1).T, color, **{"arrows": True, **style})


def boundary(weights: ArrayLike, bias: float, color: int = MODEL, **style: Any) -> OverBox:
    """Return the straight line on which weights · (x, y) + bias is 0, right across the plane."""

    def across(box: Matrix) -> Links:
        corners = np.stack(np.meshgrid(*box.T), axis=-1)
        crossing = _crossings(corners, corners @ np.ravel(weights) + bias)
        return Links(crossing, np.arange(len(crossing)), color, **style)

    return across


def contours(
    function: Callable[[Matrix], ArrayLike],
    heights: int | ArrayLike = 8,
    color: int = MUTED,
    **style: Any,
) -> OverBox:
    """Return the lines on which a function has each of some heights, or so many spread evenly."""

    def across(box: Matrix) -> Links:
        points = np.stack(np.meshgrid(*np.linspace(box[0], box[1], SIDE).T), axis=-1)
        values = np.reshape(function(points.reshape(-1, 2)), (SIDE, SIDE))
        if isinstance(heights, int):  # equal areas between them suit a steep bowl as well
            wanted = np.nanquantile(values, np.linspace(0, 1, heights + 2)[1:-1] ** 2)
        else:
            wanted = np.ravel(heights)
        xy = np.vstack([_crossings(points, values - height) for height in wanted])
        return Links(xy, np.arange(len(xy)), color, **style)

    return across


def shading(
    function: Callable[[Matrix], ArrayLike],
    ramp: Ramp = "heat",
    span: tuple[float, float] | None = None,
) -> OverBox:
    """Return a field shaded by a function. A `span` fixes the values at the ramp's two ends."""

    def across(box: Matrix) -> Field:
        values = np.reshape(function(grid_over(box, SIDE)), (SIDE, SIDE))
        scale = Scale(ramp, *span) if span else Scale.of(values, ramp)
        return Field(levels=scale.levels(values).clip(0, 1), ramp=ramp)

    return across


def confidence(function: Callable[[Matrix], ArrayLike], opacity: float = Field.opacity) -> OverBox:
    """Return a field in the colour of the likeliest class, as strong as that class is sure.

    The function gives each class's probability, or only that of class 1, or True and False.
    """

    def across(box: Matrix) -> Field:
        chances = np.asarray(function(grid_over(box, SIDE)), dtype=float).reshape(SIDE, SIDE, -1)
        if chances.shape[-1] == 1:
            chances = np.concatenate([1 - chances, chances], axis=-1)
        even = 1 / chances.shape[-1]
        sureness = (chances.max(axis=-1) - even) / (1 - even)
        return Field(chances.argmax(axis=-1), sureness.clip(0, 1), opacity=opacity)

    return across


def centre_marks(path: Matrix, count: int) -> list[Mark]:
    """Return so many centres and their trails. `path` has their places, round after round."""
    earlier = np.arange(len(path) - count)
    trails = Links(path, np.column_stack([earlier, earlier + count]), INK)
    return [trails, Points(path[-count:], "centre", INK)]


def mesh_links(units: Matrix, lattice: Lattice, pieces: Indices | None = None) -> Links:
    """Return the links between units. Each piece, or each layer of a grid, has its own colour."""
    edges, shape = lattice.edges, (1, 1, *lattice.shape)[-3:]
    if 1 in shape[1:] or lattice.n_units < math.prod(shape):
        return Links(units, edges, MODEL if pieces is None else pieces[edges[:, 0]])
    layer, row, column = np.unravel_index(lattice.cells, shape)
    start, end = layer[edges].T
    color: Color = MODEL if shape[0] == 1 else np.where(start == end, start, MUTED)
    return Links(units, edges, color, grid=np.column_stack([row, column]))


def route_marks(
    stops: Matrix, routes: Iterable[Sequence[int]], depot: int | None, closed: bool
) -> list[Mark]:
    """Return each route in its own colour, with its stops."""
    marks: list[Mark] = []
    home = [] if depot is None else [depot]
    for index, route in enumerate(routes):
        path = line(stops[[*home, *route]], index, closed=closed or bool(home))
        marks += [path, Points(stops[list(route)], "stop", index)]
    return [*marks, Points(stops[home], "depot", INK)]


def room_for_names(
    spots: Matrix, sizes: Matrix, gap: Vector, room: Vector, farthest: int = 0
) -> dict[int, Vector]:
    """Return the low corner of each name that fits beside its spot, clear of spots and names.

    Names have (width, height) `sizes`. All is in a painter's own units, from 0 to `room`. A name
    may stand up to `farthest` lines above or below its spot.
    """
    taken, corners = np.hstack([spots - 0.7 * gap, spots + 0.7 * gap]), {}
    # Outliers go first: they are the points that readers ask about.
    for row in np.argsort(-np.square(spots - spots.mean(axis=0)).sum(axis=1))[:MOST_NAMES]:
        for lines, up, right in product(range(farthest + 1), (0, 1, -1), (1, -1)):
            side = np.array([right, up])
            low = spots[row] + side * gap + ((side - 1) / 2 + (0, up * lines)) * sizes[row]
            high = low + sizes[row]
            clashes = ((low < taken[:, 2:]) & (taken[:, :2] < high)).all(axis=1)
            if (low >= 0).all() and (high <= room).all() and not clashes.any():
                taken, corners[row] = np.vstack([taken, [*low, *high]]), low
                break
    return corners


def _crossings(points: Matrix, values: Matrix) -> Matrix:
    """Return the two ends of each piece of the line where a grid's values pass 0.

    This is marching squares. Going round a cell, the sign changes on none, two or all four of its
    sides, so the crossings pair up in the order in which they are met.
    """
    table = np.dstack([points, values])
    corners = np.stack([table[:-1, :-1], table[:-1, 1:], table[1:, 1:], table[1:, :-1]], axis=2)
    following = np.roll(corners, -1, axis=2)
    crossed = (corners[..., 2] > 0) != (following[..., 2] > 0)
    start, end = corners[crossed], following[crossed]
    share = start[:, 2:] / (start[:, 2:] - end[:, 2:])
    return np.asarray(start + share * (end - start))[:, :2]


def _walls(corners: Matrix, titles: tuple[str, ...]) -> tuple[Mark, ...]:
    """Return the floor and the two far walls. Corner 4x + 2y + z is high where those are 1."""
    sides = np.array([(0, 4), (4, 6), (0, 1), (6, 2), (2, 0), (1, 3), (3, 2), (3, 7), (7, 6)])
    outside = np.array([(-0.03, -0.05), (0.08, -0.04), (-0.08, 0)]) * np.ptp(corners, axis=0)
    return Links(corners, sides, FAINT), Texts(corners[sides[:3]].mean(axis=1) + outside, titles)


def _alike(spans: Vector) -> bool:
    return bool(spans.max() <= MOST_STRETCH * spans.min())
