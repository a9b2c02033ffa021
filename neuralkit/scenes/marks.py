"""Marks made in one call: lines, arrows, meshes, and what follows from a function of the plane.

Such a function takes an (n, 2) table of points, and gives a number or a row for each.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Indices, Matrix
from neuralkit.scenes.paper import grid_over
from neuralkit.scenes.shapes import (
    INK,
    MODEL,
    MUTED,
    Color,
    Field,
    Links,
    Mark,
    OverBox,
    Points,
    Ramp,
    Scale,
)
from neuralkit.som.lattice import Lattice

SIDE = 48  # cells along each side of a field: few enough to follow a slider


def line(points: ArrayLike, color: Color = MODEL, *, closed: bool = False, **style: Any) -> Links:
    """Return a line through points, in order. It may be `dashed` or `bold`, or have `arrows`."""
    return replace(Links.along(np.asarray(points), color, closed=closed), **style)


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


def confidence(function: Callable[[Matrix], ArrayLike]) -> OverBox:
    """Return a field in the colour of the likeliest class, as strong as that class is sure.

    The function gives each class's probability, or only that of class 1, or True and False.
    """

    def across(box: Matrix) -> Field:
        chances = np.asarray(function(grid_over(box, SIDE)), dtype=float).reshape(SIDE, SIDE, -1)
        if chances.shape[-1] == 1:
            chances = np.concatenate([1 - chances, chances], axis=-1)
        even = 1 / chances.shape[-1]
        sureness = (chances.max(axis=-1) - even) / (1 - even)
        return Field(chances.argmax(axis=-1), sureness.clip(0, 1))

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
        line = Links.along(stops[[*home, *route]], index, closed=closed or bool(home))
        marks += [line, Points(stops[list(route)], "stop", index)]
    return [*marks, Points(stops[home], "depot", INK)]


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
