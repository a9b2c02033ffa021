"""The tour lab's cities. Those of a table are read and measured as `neuralkit route` does it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from neuralkit.labs.own_table import OwnTable, Rows
from neuralkit.labs.script import literal
from neuralkit.language import _
from neuralkit.matrix import Matrix

if TYPE_CHECKING:
    from neuralkit.routing import Problem


@dataclass(frozen=True, eq=False)
class Cities:
    """Places to visit. By default they are measured and drawn just as they are."""

    places: Matrix  # as they were given
    space: Matrix  # as the ring sees them, which for latitudes and longitudes is on a sphere
    distance: Callable[..., float] = math.dist  # between two places
    drawn: Callable[[Matrix], Matrix] = np.asarray  # from the space to the picture
    length_form: str = "{:,.3f}"


def read_cities(own: OwnTable, columns: list[str]) -> tuple[Cities, Rows]:
    """Return the rows that have all these coordinates: as they are measured, and as drawn."""
    from neuralkit.routing import RULES, Problem  # most visits to a lab never need these
    from neuralkit.routing.coordinates import read_coordinates, refuse_unread_hemispheres

    table = own.table.without(~own.complete(columns), {})
    found = read_coordinates(table, columns)
    refuse_unread_hemispheres(table, columns, found)
    problem = Problem(found.points, rule="great_circle" if found.on_globe else "euclidean")
    cities = Cities(
        problem.points,
        problem.space,
        RULES[problem.rule],
        partial(_in_square, problem),
        "{:,.1f} km" if found.on_globe else Cities.length_form,
    )
    code = f"from neuralkit.routing import Problem\ncities = {literal(problem.points)}\n"
    code += f"X = Problem(cities, rule={problem.rule!r}).space"
    axes = (_("longitude"), _("latitude")) if found.on_globe else tuple(columns)
    X, y = cities.drawn(cities.space), np.zeros(len(problem), dtype=np.intp)
    return cities, Rows(X, y, code, axes=axes if len(axes) == 2 else (), note=own.rows_note(len(X)))


def _in_square(problem: "Problem", places: Matrix) -> Matrix:
    """Return places of the problem's space in a square that just holds its cities, to one scale."""
    low, high = problem.picture.min(axis=0), problem.picture.max(axis=0)
    middle, scales = (low + high) / 2, np.ones(2)
    if problem.on_globe:  # away from the equator, a degree of longitude is shorter
        scales[0] = np.cos(np.radians(middle[1]))
    half = ((high - low) * scales).max() / 2 or 1.0
    return np.asarray((problem.flatten(places) - middle) * scales / half)
