"""Shortening a tour by 2-opt and Or-opt. No network is involved.

2-opt reverses a stretch of the tour. Or-opt moves one elsewhere, either way round; here it may be
of any length. When no move helps, a kick swaps two short stretches at random, the moves repair the
damage, and the result is kept unless it is longer.

A move breaks the link a-b, joins b-c, breaks c-d, and then either joins d-a, or joins d-e, breaks
e-f and joins f-a. Only near stops are tried as c and e, and only while the move is in profit.
"""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from neuralkit.matrix import Matrix
from neuralkit.matrix.fast import rank_quickly
from neuralkit.routing.problem import Problem, Route

NEIGHBORS = 7
LONGEST_KICK = 30
ROUNDS = 20


def polish_tour(
    problem: Problem, route: Route, kicks: int, rng: np.random.Generator
) -> Iterator[Route]:
    """Yield ever shorter tours: after the moves alone, and after each round of kicks."""
    tour = Tour(problem, route)
    while tour.improve(tour.stops):
        pass
    yield tour.route()
    longest = min(LONGEST_KICK, (len(tour.stops) - 2) // 2)
    for _ in range(ROUNDS if longest > 0 else 0):
        draws = rng.integers(
            (0, 1, 1), (len(route), longest + 1, longest + 1), (kicks // ROUNDS, 3)
        )
        for place, first, second in draws.tolist():
            tour.kick(place, first, second)
        yield tour.route()


class Tour:
    """A closed tour under repair. An open one is closed by an extra stop, at 0 from all others.

    stops  in the order of the tour, and `place` is its inverse: stops[place[a]] == a
    near   for each stop, its nearest others as (stop, distance)
    """

    def __init__(self, problem: Problem, route: Route) -> None:
        self.extra = extra = None if problem.closed else len(problem)
        nearest = nearest_stops(problem.space, NEIGHBORS)
        self.cost = cost = cache(lambda a, b: 0 if extra in (a, b) else problem.distance(a, b))
        if extra is not None:
            nearest = [[extra, *others] for others in nearest] + [[]]
        self.near = [[(b, cost(a, b)) for b in others] for a, others in enumerate(nearest)]
        self._stops = np.array(route if extra is None else [*route, extra])
        self._place = np.argsort(self._stops)
        # Views of the same memory, since reading one number from an array is slow.
        self.stops, self.place = self._stops.data, self._place.data
        self.tiny = 1e-13 * problem.length([route])  # smaller gains may be rounding errors
        self.done: list[tuple[int, int, int, int]] = []

    def route(self) -> Route:
        if self.extra is None:
            return list(self.stops)
        cut = self.place[self.extra]
        return [*self.stops[cut + 1 :], *self.stops[:cut]]

    def improve(self, stops: Iterable[int]) -> float:
        """Make moves from these stops, and from any that a move touches. Return the gain."""
        waiting, total = dict.fromkeys(stops), 0.0
        while waiting:
            stop, _ = waiting.popitem()
            if move := self._move(stop, 1) or self._move(stop, -1):
                total += move[0]
                waiting.update(dict.fromkeys(move[1]))
        return total

    def kick(self, place: int, first: int, second: int) -> None:
        """Swap the two stretches after a place, repair the tour, and undo it all if that lost."""
        offsets = (0, 1, first, first + 1, first + second, first + second + 1)
        a, b, e, f, c, d = (self.stops[(place + offset) % len(self.stops)] for offset in offsets)
        cost, self.done = self.cost, []
        loss = cost(a, f) + cost(c, b) + cost(e, d) - cost(a, b) - cost(e, f) - cost(c, d)
        self._swap_stretches(a, b, e, f, c, d)
        if self.improve((a, b, c, d, e, f)) < loss:
            for a, b, c, d in self.done[::-1]:
                self._exchange(a, c, b, d)

    def _move(self, b: int, way: int) -> tuple[float, tuple[int, ...]] | None:
        """Make the first gainful move that breaks the link into b. Return its gain and stops."""
        stops, place, cost, near, n = self.stops, self.place, self.cost, self.near, len(self.stops)
        start = place[b]
        a = stops[(start - way) % n]
        ab = cost(a, b)
        for c, bc in near[b]:
            if bc >= ab:
                return None
            reach = (place[c] - start) * way % n  # steps from b to c
            if reach == 1:
                continue
            for side in (-way, way):
                d = stops[(place[c] + side) % n]
                profit = ab - bc + cost(c, d)
                if side != way and (gain := profit - cost(a, d)) > self.tiny:
                    self._exchange(a, b, d, c)
                    return gain, (a, b, c, d)
                for e, de in near[d]:
                    if de >= profit:
                        break
                    along = (place[e] - start) * way % n
                    if e in (c, a) or (side == way and along > reach):
                        continue
                    # Only these choices of f leave one tour and not two loops.
                    forward = side == way or along < reach
                    turns = (way, -way) if side == way and e != b else (way if forward else -way,)
                    for turn in turns:
                        f = stops[(place[e] + turn) % n]
                        if (gain := profit - de + cost(e, f) - cost(a, f)) > self.tiny:
                            self._rejoin(a, b, c, d, e, f, side == way, turn == way)
                            return gain, (a, b, c, d, e, f)
        return None

    def _rejoin(
        self, a: int, b: int, c: int, d: int, e: int, f: int, d_follows: bool, f_follows: bool
    ) -> None:
        if not d_follows:
            self._exchange(a, b, d, c)
            self._exchange(a, d, f, e)
        elif f_follows:
            self._swap_stretches(a, b, e, f, c, d)
        else:
            self._exchange(a, b, f, e)
            self._exchange(b, e, c, d)

    def _swap_stretches(self, a: int, b: int, e: int, f: int, c: int, d: int) -> None:
        """Turn a b..e f..c d into a f..c b..e d."""
        self._exchange(a, b, c, d)
        self._exchange(a, c, f, e)
        self._exchange(c, e, b, d)

    def _exchange(self, a: int, b: int, c: int, d: int) -> None:
        """Turn a b..c d into a c..b d, whichever way the list runs."""
        self.done.append((a, b, c, d))
        stops, place, n = self.stops, self.place, len(self.stops)
        if stops[(place[a] + 1) % n] != b:
            a, b, c, d = d, c, b, a
        if 2 * ((place[c] - place[b]) % n) > n:  # reversing all the rest gives the same tour
            b, c = d, a
        span = np.arange(place[b] - n * (place[b] > place[c]), place[c] + 1)  # negatives wrap
        self._stops[span] = turned = self._stops[span[::-1]]
        self._place[turned] = span % n


def nearest_stops(places: Matrix, count: int) -> list[list[int]]:
    """Return up to `count` other stops for each stop, nearest first."""
    ranked = rank_quickly(places, places, min(count + 1, len(places))).tolist()
    return [[other for other in row if other != stop] for stop, row in enumerate(ranked)]
