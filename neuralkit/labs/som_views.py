"""The Kohonen lab's pictures of a map: what each unit has learned, its mesh, and its kernel."""

import math
from dataclasses import dataclass

import numpy as np

from neuralkit import scenes
from neuralkit.labs.tables import Rows
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix
from neuralkit.scenes import FAINT, LIT, MODEL, MUTED, Mark, Plane, Points, Texts, arrow, line
from neuralkit.som import Lattice, Neighborhood

MOST_SHOWN = 36  # units that get a picture each


@dataclass(frozen=True, eq=False)
class MapView:
    """A map at one moment, with each pattern's winner and the unit that is to stand out."""

    patterns: Rows
    weights: Matrix
    lattice: Lattice
    winners: Indices
    marked: int | None

    def letters(self) -> scenes.Pictures:
        """Return each unit's weights as a picture, under the letters that it wins."""
        levels, title = scenes.as_pictures(self.weights.clip(0, 1)), _("what each unit has learned")
        captions = [self._won(unit) for unit in range(len(levels))]
        return scenes.Pictures(levels, captions, self.marked, _across(self.lattice), title=title)

    def profiles(self) -> Plane:
        """Return each unit's weights as a curve or, if the columns have groups, coloured bars."""
        across, groups = _across(self.lattice), list(dict.fromkeys(self.patterns.groups))
        colors = np.array([groups.index(each) for each in self.patterns.groups], dtype=np.intp)
        x, up = np.linspace(0.1, 0.9, self.weights.shape[1]), (0, 0.7)
        marks: list[Mark] = []
        for unit, heights in enumerate(self.weights.clip(0, 1)):
            row, column = divmod(unit, across)
            feet = np.column_stack([column + x, np.full(len(x), -row - 0.95)])
            if groups:
                marks.append(arrow(feet, feet + np.outer(heights, up), colors, arrows=False))
            else:
                for pattern in self.patterns.X[self.winners == unit]:
                    marks.append(line(feet + np.outer(pattern, up), FAINT))
                marks.append(line(feet + np.outer(heights, up), MODEL))
            corner = np.array([column + 0.5, -row - 0.13])
            marks.append(Texts(corner, self._won(unit), LIT if unit == self.marked else MUTED))
        box = np.array([[0, -math.ceil(len(self.weights) / across)], [across, 0]], dtype=float)
        legend = [scenes.LegendEntry(name, index, "knot") for index, name in enumerate(groups)]
        return Plane(marks, box, equal=False, title=self.patterns.note, legend=legend)

    def mesh(self, paper: scenes.Paper, row: int | None) -> Plane:
        """Return the mesh among the patterns, of which `row` has just been shown."""
        points, units = paper.place(self.patterns.X), paper.place(self.weights)
        links = scenes.mesh_links(units, self.lattice)
        marks: list[Mark] = [Points(points, "cloud"), links, Points(units, "knot", MODEL)]
        if self.patterns.names:
            marks.append(Texts(points, self.patterns.names))
        elif row is not None:
            marks.append(Points(points[row], "sample", LIT))
        if self.marked is not None:
            marks.append(Points(units[self.marked], "winner", LIT))
        return paper.plane(self.patterns.note, points, marks)

    def _won(self, unit: int) -> str:
        """Return the names of the patterns that a unit wins, or else how many they are."""
        rows, names = np.flatnonzero(self.winners == unit), self.patterns.names
        return ("".join(names[row] for row in rows) if names else str(len(rows) or "")) or "·"


def unit_at(place: tuple[float, ...], lattice: Lattice) -> int:
    """Return the unit at a place in the letters or in the profiles."""
    if len(place) != 2:
        return int(place[0])
    column = min(max(int(place[0]), 0), _across(lattice) - 1)
    return int(-place[1]) * _across(lattice) + column


def pull(neighborhood: Neighborhood, radius: float) -> scenes.Bars:
    """Return the pull on each unit along a row, when the winner is the one in the middle."""
    length = neighborhood.lattice.shape[-1]
    pulls = neighborhood.influence(length // 2, radius)[:length]
    return scenes.Bars(pulls, color=MODEL, span=(0, 1), title=_("kernel"))


def _across(lattice: Lattice) -> int:
    """Return how many units go in a row. Layers go one below another, and a line wraps."""
    return lattice.shape[-1] if len(lattice.shape) > 1 else math.isqrt(lattice.n_units - 1) + 1
