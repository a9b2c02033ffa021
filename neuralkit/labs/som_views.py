"""The Kohonen lab's pictures of a map: what each unit has learned, its mesh, and its kernel."""

import math

import numpy as np

from neuralkit.labs.tables import Rows
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix
from neuralkit.scenes import (
    FAINT,
    LIT,
    MODEL,
    MUTED,
    Bars,
    LegendEntry,
    Mark,
    Paper,
    Pictures,
    Plane,
    Points,
    Texts,
    arrow,
    as_pictures,
    line,
    mesh_links,
)
from neuralkit.som import Lattice, Neighborhood

MOST_SHOWN = 36  # units that get a picture each


def letters(
    patterns: Rows, weights: Matrix, lattice: Lattice, winners: Indices, marked: int | None
) -> Pictures:
    """Return each unit's weights as a picture, under the letters that it wins."""
    captions = tuple(_won(patterns, winners, unit) for unit in range(len(weights)))
    levels = as_pictures(weights.clip(0, 1))
    return Pictures(
        levels, captions, marked, _across(lattice), title=_("what each unit has learned")
    )


def profiles(
    patterns: Rows, weights: Matrix, lattice: Lattice, winners: Indices, marked: int | None
) -> Plane:
    """Return each unit's weights as a curve or, if the columns have groups, as coloured bars."""
    across, groups = _across(lattice), list(dict.fromkeys(patterns.groups))
    colors = np.array([groups.index(each) for each in patterns.groups], dtype=np.intp)
    x = np.linspace(0.1, 0.9, weights.shape[1])
    marks: list[Mark] = []
    for unit, heights in enumerate(weights.clip(0, 1)):
        row, column = divmod(unit, across)
        feet = np.column_stack([column + x, np.full(len(x), -row - 0.95)])
        if groups:
            marks.append(arrow(feet, feet + np.outer(heights, [0, 0.7]), colors, arrows=False))
        else:
            for pattern in patterns.X[winners == unit]:
                marks.append(line(feet + np.outer(pattern, [0, 0.7]), FAINT))
            marks.append(line(feet + np.outer(heights, [0, 0.7]), MODEL))
        corner, color = np.array([[column + 0.5, -row - 0.13]]), LIT if unit == marked else MUTED
        marks.append(Texts(corner, (_won(patterns, winners, unit),), color))
    box = np.array([[0, -math.ceil(len(weights) / across)], [across, 0]], dtype=float)
    legend = tuple(LegendEntry(name, index, "knot") for index, name in enumerate(groups))
    return Plane(marks, box, equal=False, title=patterns.note, legend=legend)


def unit_at(place: tuple[float, ...], lattice: Lattice) -> int:
    """Return the unit at a place in `letters` or in `profiles`."""
    if len(place) != 2:
        return int(place[0])
    column = min(max(int(place[0]), 0), _across(lattice) - 1)
    return int(-place[1]) * _across(lattice) + column


def mesh(
    patterns: Rows,
    paper: Paper,
    weights: Matrix,
    lattice: Lattice,
    row: int | None,
    marked: int | None,
) -> Plane:
    """Return the mesh among the patterns."""
    points, units = paper.place(patterns.X), paper.place(weights)
    marks: list[Mark] = [Points(points, "cloud"), mesh_links(units, lattice)]
    marks.append(Points(units, "knot", MODEL))
    if patterns.names:
        marks.append(Texts(points, patterns.names))
    elif row is not None:
        marks.append(Points(points[[row]], "sample", LIT))
    if marked is not None:
        marks.append(Points(units[[marked]], "winner", LIT))
    return paper.plane(patterns.note, points, marks)


def pull(neighborhood: Neighborhood, radius: float) -> Bars:
    """Return the pull on each unit along a row, when the winner is the one in the middle."""
    length = neighborhood.lattice.shape[-1]
    pulls = neighborhood.influence(length // 2, radius)[:length]
    return Bars(pulls, color=MODEL, span=(0, 1), title=_("kernel"))


def _across(lattice: Lattice) -> int:
    """Return how many units go in a row. Layers go one below another, and a line wraps."""
    return lattice.shape[-1] if len(lattice.shape) > 1 else math.isqrt(lattice.n_units - 1) + 1


def _won(patterns: Rows, winners: Indices, unit: int) -> str:
    """Return the names of the patterns that a unit wins, or else how many they are."""
    rows = np.flatnonzero(winners == unit)
    if not len(rows):
        return "·"
    return "".join(patterns.names[row] for row in rows) if patterns.names else str(len(rows))
