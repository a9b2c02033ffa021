"""The Kohonen lab's pictures of a map: what each unit has learned, its mesh, and its kernel."""

import math

import numpy as np

from neuralkit.labs.patterns import Patterns
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix
from neuralkit.scenes.paper import Paper
from neuralkit.scenes.patterns import as_pictures
from neuralkit.scenes.shapes import (
    FAINT,
    LIT,
    MODEL,
    MUTED,
    LegendEntry,
    Links,
    Mark,
    Pictures,
    Plane,
    Points,
    Texts,
)
from neuralkit.scenes.spaces import mesh
from neuralkit.som import Lattice, Neighborhood

MOST_SHOWN = 36  # units that get a picture each


def letters(
    patterns: Patterns, weights: Matrix, lattice: Lattice, winners: Indices, marked: int | None
) -> Pictures:
    """Return each unit's weights as a picture, under the letters that it wins."""
    captions = tuple(_won(patterns, winners, unit) for unit in range(len(weights)))
    levels = as_pictures(weights.clip(0, 1))
    return Pictures(_("what each unit has learned"), levels, captions, marked, "", _across(lattice))


def profiles(
    patterns: Patterns, weights: Matrix, lattice: Lattice, winners: Indices, marked: int | None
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
            marks.append(_stems(feet, 0.7 * heights, colors))
        else:
            for pattern in patterns.X[winners == unit]:
                marks.append(Links.along(feet + np.outer(pattern, [0, 0.7]), FAINT))
            marks.append(Links.along(feet + np.outer(heights, [0, 0.7]), MODEL))
        corner, color = np.array([[column + 0.5, -row - 0.13]]), LIT if unit == marked else MUTED
        marks.append(Texts(corner, (_won(patterns, winners, unit),), color))
    box = np.array([[0, -math.ceil(len(weights) / across)], [across, 0]], dtype=float)
    legend = tuple(LegendEntry(name, index, "knot") for index, name in enumerate(groups))
    return Plane(patterns.title, box, tuple(marks), equal=False, legend=legend)


def unit_at(place: tuple[float, ...], lattice: Lattice) -> int:
    """Return the unit at a place in `letters` or in `profiles`."""
    if len(place) != 2:
        return int(place[0])
    column = min(max(int(place[0]), 0), _across(lattice) - 1)
    return int(-place[1]) * _across(lattice) + column


def over_patterns(
    patterns: Patterns,
    paper: Paper,
    points: Matrix,
    weights: Matrix,
    lattice: Lattice,
    row: int | None,
    marked: int | None,
) -> Plane:
    """Return the mesh among the patterns, which lie at `points` of the paper."""
    units = paper.place(weights)
    marks: list[Mark] = [
        Points(points, "cloud"),
        mesh(units, lattice),
        Points(units, "knot", MODEL),
    ]
    if patterns.names:
        marks.append(Texts(points, patterns.names))
    elif row is not None:
        marks.append(Points(points[[row]], "sample", LIT))
    if marked is not None:
        marks.append(Points(units[[marked]], "winner", LIT))
    return paper.plane(patterns.title, points, marks)


def pull(neighborhood: Neighborhood, radius: float) -> Plane:
    """Return the pull on each unit along a row, when the winner is the one in the middle."""
    length = neighborhood.lattice.shape[-1]
    pulls = neighborhood.influence(length // 2, radius)[:length]
    feet = np.outer(np.arange(float(length)), [1, 0])
    box = np.array([[-0.5, min(pulls.min(), 0)], [length - 0.5, 1]])
    return Plane(_("kernel"), box, (_stems(feet, pulls, MODEL),), equal=False)


def _stems(feet: Matrix, heights: Matrix, color: int | Indices) -> Links:
    pairs = np.arange(2 * len(feet)).reshape(2, -1).T
    return Links(np.vstack([feet, feet + np.outer(heights, [0, 1])]), pairs, color)


def _across(lattice: Lattice) -> int:
    """Return how many units go in a row. Layers go one below another, and a line wraps."""
    return lattice.shape[-1] if len(lattice.shape) > 1 else math.isqrt(lattice.n_units - 1) + 1


def _won(patterns: Patterns, winners: Indices, unit: int) -> str:
    """Return the names of the patterns that a unit wins, or else how many they are."""
    rows = np.flatnonzero(winners == unit)
    if not len(rows):
        return "·"
    return "".join(patterns.names[row] for row in rows) if patterns.names else str(len(rows))
