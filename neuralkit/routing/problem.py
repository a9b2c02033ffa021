"""What is to be routed, and the answer. Stops are counted from 0, in the order of their rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Matrix, Vector, as_matrix, as_training_matrix, as_vector
from neuralkit.matrix.checks import check_choice, check_count, check_flag, check_number
from neuralkit.matrix.statistics import principal_axes

Route: TypeAlias = list[int]

MAX_STOPS = 50_000
MAX_FLEET_STOPS = 10_000

Point: TypeAlias = Sequence[float]

EARTH_RADIUS = 6371.0088  # km, the mean


def check_stops(count: int, for_vehicles: bool = False) -> None:
    if count > (MAX_FLEET_STOPS + 1 if for_vehicles else MAX_STOPS):  # the depot is one more
        cause = _(
            "There are {0:,} stops. The limit is {1:,} for a tour and {2:,} for vehicle routes."
        )
        raise ValueError(cause.format(count, MAX_STOPS, MAX_FLEET_STOPS))


@dataclass(init=False, eq=False, repr=False)
class Problem:
    """Stops to visit: in one tour or, given demands and a capacity, with vehicles from a depot.

    Parameters
    ----------
    points : array of shape (n_stops, n_columns)
        Where the stops are. On the globe, (latitude, longitude) in degrees.
    rule : str
        How distance is measured: "euclidean", "great_circle", or a TSPLIB name in `RULES`.
    closed : bool
        Whether a tour returns to its start. If not, it starts and ends where is best.
    demands : array of shape (n_stops,), optional
        What each stop is to receive.
    capacity : float, optional
        What one vehicle carries.
    depot : int
        The row where vehicles start and end.
    vehicles : int, optional
        The most routes allowed. By default, any number.
    numbers : sequence of int, optional
        What the file calls each stop. By default 1, 2, 3, ...
    names : sequence of str, optional
        The text to show for each stop. By default, its number.

    Examples
    --------
    >>> problem = Problem([(0, 0), (3, 4), (3, 0)], demands=[0, 2, 5], capacity=10)
    >>> problem.length([[1, 2]]), problem.load([1, 2])
    (12.0, 7.0)
    """

    # What a saved Router keeps. Loading passes the points to __init__, and sets the rest as saved.
    points: Matrix
    rule: str = field(init=False)
    closed: bool = field(init=False)
    demands: Vector = field(init=False)
    capacity: float = field(init=False)
    depot: int | None = field(init=False)  # None for a tour
    vehicles: int | None = field(init=False)
    numbers: list[int] = field(init=False)
    names: list[str] = field(init=False)
    notes: list[str] = field(init=False)  # what a reader assumed, for the user to see

    def __init__(
        self,
        points: ArrayLike,
        *,
        rule: str = "euclidean",
        closed: bool = True,
        demands: ArrayLike | None = None,
        capacity: float | None = None,
        depot: int = 0,
        vehicles: int | None = None,
        numbers: Sequence[int] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        self.points = as_training_matrix(as_matrix(points, "points")).copy()
        n_stops, width = self.points.shape
        check_stops(n_stops, for_vehicles=demands is not None)
        self.rule, self.closed = check_choice("rule", rule, RULES), check_flag("closed", closed)
        if width != 2 and (self.on_globe or rule == "ATT"):
            raise ValueError(f"The rule {rule} needs 2 columns; the points have {width}.")
        self.numbers = list(range(1, n_stops + 1) if numbers is None else map(int, numbers))
        self.names = [str(name) for name in (self.numbers if names is None else names)]
        if not len(self.numbers) == len(self.names) == n_stops:
            raise ValueError(f"numbers and names must have one entry for each of {n_stops} stops.")
        if rule == "great_circle":
            for stop in np.flatnonzero((np.abs(self.points) > (90, 360)).any(axis=1))[:1]:
                cause = _(
                    "Stop {0} is at {1}, which is not a latitude (-90 to 90) and a longitude "
                    "in degrees."
                )
                raise ValueError(cause.format(self.names[stop], self.points[stop].tolist()))
        if (demands is None) != (capacity is None) or (demands is None and vehicles is not None):
            raise ValueError("Vehicle routes need both demands and a capacity.")
        self.depot, self.notes = None, []
        self.demands, self.capacity, self.vehicles = np.zeros(n_stops), np.inf, vehicles
        if demands is not None:
            self.depot = check_count("depot", depot, 0, n_stops - 1)
            self.demands = as_vector(demands, "demands", n_stops).copy()
            self.capacity = check_number("capacity", capacity, above_low=True)
            self._check_fleet(self.depot)
        self._rows = [tuple(row) for row in self.points.tolist()]

    def __len__(self) -> int:
        return len(self.points)

    def distance(self, a: int, b: int) -> float:
        """Return the distance between two stops, by the problem's rule."""
        return RULES[self.rule](self._rows[a], self._rows[b]) if a != b else 0

    def path(self, route: Sequence[int]) -> Route:
        """Return every stop as driven: with the depot at both ends, or back to a tour's start."""
        if self.depot is not None:
            return [self.depot, *route, self.depot]
        return [*route, *route[:1]] if self.closed else [*route]

    def length(self, routes: Sequence[Sequence[int]]) -> float:
        """Return the total length of some routes. Under TSPLIB's rules it is an int."""
        legs = [self.distance(a, b) for route in routes for a, b in pairwise(self.path(route))]
        # fsum gives the same total whichever way round the legs are listed.
        return sum(legs) if self.rule.isupper() else math.fsum(legs)

    def load(self, route: Sequence[int]) -> float:
        """Return what a route carries."""
        return math.fsum(self.demands[list(route)])

    @property
    def room(self) -> float:
        """The capacity, with enough slack for rounding that 0.1 + 0.2 fits in 0.3."""
        return self.capacity * (1 + 1e-12)

    @property
    def on_globe(self) -> bool:
        return self.rule in ("great_circle", "GEO")

    @cached_property
    def space(self) -> Matrix:
        """The stops where a map sees them. A globe is a real sphere, with no seam at 180°."""
        if not self.on_globe:
            return self.points
        degrees = np.vectorize(decimal_degrees)(self.points) if self.rule == "GEO" else self.points
        north, east = np.radians(degrees).T
        ring = np.cos(north)
        return np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])

    @cached_property
    def picture(self) -> Matrix:
        """The stops as (n_stops, 2), for drawing."""
        return self.flatten(self.space)

    def flatten(self, places: Matrix) -> Matrix:
        """Return places in `space` as (x, y): (longitude, latitude), or two principal axes."""
        if self.on_globe:
            x, y, z = places.T
            middle = np.arctan2(*self.space.mean(axis=0)[1::-1])
            east = middle + (np.arctan2(y, x) - middle + np.pi) % (2 * np.pi) - np.pi
            return np.column_stack([np.degrees(east), np.degrees(np.arctan2(z, np.hypot(x, y)))])
        if places.shape[1] > 2:
            mean, _, axes = self._axes
            places = (places - mean) @ axes[:2].T
        return np.pad(places, [(0, 0), (0, 2 - places.shape[1])])

    @cached_property
    def _axes(self) -> tuple[Vector, Vector, Matrix]:
        return principal_axes(self.space)

    def _check_fleet(self, depot: int) -> None:
        if not self.closed:
            raise ValueError(_("Vehicles return to their depot, so their routes cannot be open."))
        if self.demands[depot]:
            cause = _(
                "The depot, stop {0}, has a demand of {1:g}. Make it 0, or choose another depot."
            )
            raise ValueError(cause.format(self.names[depot], self.demands[depot]))
        for stop in np.flatnonzero((self.demands < 0) | (self.demands > self.room))[:1]:
            cause = _("Stop {0} has a demand of {1:g}. Demands run from 0 to the capacity, {2:g}.")
            raise ValueError(cause.format(self.names[stop], self.demands[stop], self.capacity))
        total = self.demands.sum()
        if self.vehicles is not None and total > check_count("vehicles", self.vehicles) * self.room:
            cause = _(
                "The demands add up to {0:g}, too much for {1} vehicle(s) with a capacity of {2:g}."
            )
            raise ValueError(cause.format(total, self.vehicles, self.capacity))


@dataclass(frozen=True, eq=False)
class Solution:
    """Routes, with the depot left out. A tour is a single route.

    Attributes
    ----------
    problem : Problem
        What was solved.
    routes, length : list of list of int, float
        The answer, polished unless that was turned off.
    map_routes, map_length : list of list of int, float
        The answer as the map alone left it.
    """

    problem: Problem
    routes: list[Route]
    length: float
    map_routes: list[Route]
    map_length: float


# How far apart two stops are. The names in capitals are the rules of Reinelt's TSPLIB.


def great_circle(a: Point, b: Point) -> float:
    """Return the kilometres between two (latitude, longitude) pairs in degrees."""
    north_a, east_a, north_b, east_b = map(math.radians, (*a, *b))
    haversine = math.sin((north_a - north_b) / 2) ** 2
    haversine += math.cos(north_a) * math.cos(north_b) * math.sin((east_a - east_b) / 2) ** 2
    return 2 * EARTH_RADIUS * math.asin(min(1, math.sqrt(haversine)))


def rounded(a: Point, b: Point) -> int:
    """Return the nearest whole distance. A half goes up, which Python's `round` does not do."""
    return int(math.dist(a, b) + 0.5)


def rounded_up(a: Point, b: Point) -> int:
    """Return the distance, rounded up."""
    return math.ceil(math.dist(a, b))


def pseudo_euclidean(a: Point, b: Point) -> int:
    """Return √((dx² + dy²) / 10), rounded up."""
    return math.ceil(math.sqrt(((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) / 10))


def geographical(a: Point, b: Point) -> int:
    """Return TSPLIB's whole kilometres, with its own π and its own radius of the Earth."""
    north_a, east_a, north_b, east_b = (3.141592 * decimal_degrees(x) / 180 for x in (*a, *b))
    across = math.cos(east_a - east_b)
    cosine = (1 + across) * math.cos(north_a - north_b) - (1 - across) * math.cos(north_a + north_b)
    return int(6378.388 * math.acos(max(-1, min(1, cosine / 2))) + 1)


def decimal_degrees(angle: float) -> float:
    """Return an angle written as degrees.minutes, such as 14.30, in degrees: 14.5."""
    return int(angle) + 5 * (angle - int(angle)) / 3


RULES: dict[str, Callable[[Point, Point], float]] = {
    "euclidean": math.dist,
    "great_circle": great_circle,
    "EUC_2D": rounded,
    "EUC_3D": rounded,
    "CEIL_2D": rounded_up,
    "ATT": pseudo_euclidean,
    "GEO": geographical,
}
