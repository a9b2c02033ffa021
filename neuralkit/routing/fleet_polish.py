"""Shortening vehicle routes. No network is involved.

Or-opt between routes: short stretches are taken out of a few neighbouring routes, and their stops
go back one by one where they cost least (after Christiaens and Vanden Berghe). Early on, a
slightly longer plan is accepted too, to escape dead ends. Last, each route is polished alone.
"""

import math
import random
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from neuralkit.core import geometric_path
from neuralkit.routing.problem import Problem, Route
from neuralkit.routing.tour_polish import nearest_stops, polish_tour

LONGEST_STRETCH = 10
MOST_STRETCHES = 3
ROUNDS = 20
TOLERANCE = (0.3, 0.01)  # of the mean leg's length, in the first round and in the last

NEIGHBORS = 30
PASSERS = 200  # the most vehicles that are asked to make a detour


class Plan:
    """Routes with their loads and total length. Edits can be undone back to the last `keep`."""

    def __init__(self, problem: Problem, depot: int, routes: list[Route]) -> None:
        self.problem, self.depot, self.room = problem, depot, problem.room
        self.demands: list[float] = problem.demands.tolist()
        self.cost = cache(problem.distance)
        self.from_depot = [problem.distance(depot, stop) for stop in range(len(problem))]
        self.near = nearest_stops(problem.space, NEIGHBORS)
        self.paths = [problem.path(route) for route in routes]  # the depot is at both ends
        self.loads = [problem.load(route) for route in routes]
        self.vehicle = [-1] * len(problem)  # -1 for the depot, and for a stop that is out
        for number, route in enumerate(routes):
            for stop in route:
                self.vehicle[stop] = number
        self.length = problem.length(routes)
        # With thousands of vehicles, these spare a loop over all of them.
        self._idle: set[int] = set()
        self._busy_loads = np.full(len(problem) + len(routes), np.inf)
        self._ends = np.zeros((len(self._busy_loads), 2), dtype=np.intp)  # first and last stops
        self._beelines = np.linalg.norm(problem.space - problem.space[depot], axis=1)
        for number, load in enumerate(self.loads):
            self._set_load(number, load)
        self.keep()

    def routes(self, paths: list[Route] | None = None) -> list[Route]:
        """Return the present routes, or those in a copy of `paths` that was made after `keep`."""
        return [path[1:-1] for path in paths or self.paths if len(path) > 2]

    def overflow(self) -> float:
        """Return the load on vehicles that the fleet does not have: the emptiest ones."""
        if (extra := -self._spare_vehicles()) <= 0:
            return 0
        return math.fsum(np.partition(self._busy_loads[: len(self.paths)], extra - 1)[:extra])

    def keep(self) -> None:
        self._before: dict[int, tuple[Route, float]] = {}
        self._length_before = self.length

    def undo(self) -> None:
        for number, (path, load) in self._before.items():
            self.paths[number] = path
            self._set_load(number, load)
            for stop in path[1:-1]:
                self.vehicle[stop] = number
        self.length = self._length_before
        self.keep()

    def remove(self, stop: int) -> None:
        number, cost = self.vehicle[stop], self.cost
        place = self.paths[number].index(stop)
        before, _, after = self.paths[number][place - 1 : place + 2]
        self.length -= cost(stop, before) + cost(stop, after) - cost(before, after)
        self._edit(number).remove(stop)
        self._set_load(number, self.loads[number] - self.demands[stop])
        self.vehicle[stop] = -1

    def insert(self, stop: int, share: float = 1) -> None:
        """Put a stop where it adds least, in a vehicle with room, or else in one of its own.

        `share` is its part of the cost of a new vehicle, if other stops will follow it there.
        """
        free = self.room - self.demands[stop]
        vehicle, loads, paths = self.vehicle, self.loads, self.paths
        beside = (
            (number, paths[number].index(other))
            for other in self.near[stop]
            if (number := vehicle[other]) >= 0 and loads[number] <= free
        )
        best = self._cheapest(stop, beside)
        alone = 2 * self.from_depot[stop]
        if best is None:  # every neighbour is full, but a route may pass by on its way out or home
            best = self._cheapest(stop, self._passing(stop, free))
        if best is None or (share * alone < best[0] and self._spare_vehicles() > 0):
            best = alone, self._idle_vehicle(), 1
        extra, number, place = best
        self._edit(number).insert(place, stop)
        self.length += extra
        self._set_load(number, loads[number] + self.demands[stop])
        vehicle[stop] = number

    def _passing(self, stop: int, free: float) -> list[tuple[int, int]]:
        """Return the (vehicle, place) whose way out or home passes nearest, of those with room."""
        roomy = (self._busy_loads[: len(self.paths)] <= free).nonzero()[0]
        if not len(roomy):
            return []
        roomy = roomy[:: 1 + len(roomy) // PASSERS]
        ends = self._ends.take(roomy, axis=0).ravel()
        offsets = self.problem.space.take(ends, axis=0) - self.problem.space[stop]
        detours = np.sqrt(np.einsum("ij,ij->i", offsets, offsets)) - self._beelines[ends]
        which, is_homeward = divmod(int(detours.argmin()), 2)
        number = int(roomy[which])
        return [(number, len(self.paths[number]) - 2 if is_homeward else 1)]

    def _cheapest(
        self, stop: int, beside: Iterable[tuple[int, int]]
    ) -> tuple[float, int, int] | None:
        """Return (extra length, vehicle, place), trying both sides of each (vehicle, place)."""
        best, least, cost = None, float("inf"), self.cost
        for number, place in beside:
            before, other, after = self.paths[number][place - 1 : place + 2]
            here = cost(stop, other)
            if (extra := here + cost(stop, before) - cost(other, before)) < least:
                best, least = (extra, number, place), extra
            if (extra := here + cost(stop, after) - cost(other, after)) < least:
                best, least = (extra, number, place + 1), extra
        return best

    def _spare_vehicles(self) -> int:
        """Return how many more may set out. It is negative if too many have."""
        fleet = self.problem.vehicles or len(self.problem)
        return fleet - (len(self.paths) - len(self._idle))

    def _idle_vehicle(self) -> int:
        if self._idle:
            return self._idle.pop()
        self.paths.append([self.depot, self.depot])
        self.loads.append(0)
        return len(self.paths) - 1

    def _set_load(self, number: int, load: float) -> None:
        self.loads[number] = load
        if len(path := self.paths[number]) > 2:
            self._busy_loads[number] = load
            self._ends[number, 0], self._ends[number, 1] = path[1], path[-2]
            self._idle.discard(number)
        else:
            self._busy_loads[number] = np.inf
            self._idle.add(number)

    def _edit(self, number: int) -> Route:
        """Return a path to change. It is a copy, so the one that was kept stays as it was."""
        if number not in self._before:
            self._before[number] = self.paths[number], self.loads[number]
            self.paths[number] = list(self.paths[number])
        return self.paths[number]


def polish_fleet(
    problem: Problem, depot: int, routes: list[Route], attempts: int, rng: np.random.Generator
) -> Iterator[list[Route]]:
    """Yield the best routes so far, after each round of attempts."""
    plan, draw = Plan(problem, depot, routes), random.Random(int(rng.integers(1 << 62)))
    customers = [stop for route in routes for stop in route]
    best = present = (plan.overflow(), plan.length)
    best_paths = list(plan.paths)
    leg = plan.length / (len(customers) + len(routes))
    for tolerance in leg * geometric_path(*TOLERANCE, np.linspace(0, 1, ROUNDS)):
        for _ in range(attempts // ROUNDS):
            _rearrange(plan, draw.choice(customers), draw)
            found = (plan.overflow(), plan.length)
            if found <= (present[0], present[1] - tolerance * math.log(1 - draw.random())):
                plan.keep()
                present = found
                if found < best:
                    best, best_paths = found, list(plan.paths)
            else:
                plan.undo()
        yield (routes := plan.routes(best_paths))
    yield [_as_tour(problem, depot, route, rng) for route in routes]


def _rearrange(plan: Plan, centre: int, draw: random.Random) -> None:
    """Take a stretch out of each of a few routes near `centre`, and put the stops back."""
    opened: set[int] = set()
    wanted, out = draw.randint(1, MOST_STRETCHES), []
    for stop in [centre, *plan.near[centre]]:
        if len(opened) < wanted and (number := plan.vehicle[stop]) >= 0 and number not in opened:
            opened.add(number)
            route = plan.paths[number][1:-1]
            size = draw.randint(1, min(LONGEST_STRETCH, len(route)))
            first = max(0, min(route.index(stop) - draw.randrange(size), len(route) - size))
            out += route[first : first + size]
    for stop in out:
        plan.remove(stop)
    draw.shuffle(out)
    # Bulky and distant stops are the hard ones to place, so they often go first.
    if hardness := draw.choice([None, plan.demands, plan.from_depot]):
        out.sort(key=hardness.__getitem__, reverse=True)
    for stop in out:
        plan.insert(stop)


def _as_tour(problem: Problem, depot: int, route: Route, rng: np.random.Generator) -> Route:
    if len(route) < 3:
        return route
    stops = [depot, *route]
    alone = Problem(problem.points[stops], rule=problem.rule)
    *_, tour = polish_tour(alone, list(range(len(stops))), len(stops), rng)
    cut = tour.index(0)
    return [stops[stop] for stop in tour[cut + 1 :] + tour[:cut]]
