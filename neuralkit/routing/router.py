"""From a problem to its routes: maps first, then the polish.

Effort is counted and never timed, so a slow machine finds the same routes as a fast one.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Model, Trace, runs_fast
from neuralkit.language import _
from neuralkit.matrix import Array, check_count, check_flag, random_generator
from neuralkit.routing.problem import Problem, Route, Solution
from neuralkit.routing.rings import FleetSearch
from neuralkit.routing.tour_polish import polish_tour
from neuralkit.som import GrowingSOM
from neuralkit.som.growing import UNITS_PER_ROW


def find_routes(
    problem: Problem | ArrayLike, *, polish: bool = True, random_state: int | None = None
) -> Solution:
    """Return short routes for a problem, or a closed tour of bare points.

    This is `Router(...).fit(problem).solution_`.
    """
    router = Router(polish=polish, random_state=random_state)
    router.fit_steps(problem).drain()
    return router.solution_


@dataclass(eq=False, repr=False)
class Router(Model):
    """Finds routes step by step, and leaves them in `solution_`.

    Parameters
    ----------
    tries : int, optional
        How many maps to train, of which the shortest is kept. A small problem gets several.
    polish : bool
        Whether to shorten the map's routes by 2-opt and Or-opt.
    random_state : int, optional
        The same seed gives the same routes.
    engine : {"auto", "textbook", "fast"}
        Whether vehicles compete by the plain equation or a quicker form of it. "auto" goes by size.
    epochs : int, optional
        How long each map trains: by default 200 for a tour, and 100 for a fleet.

    Attributes
    ----------
    solution_ : Solution
        The routes and their length, both as the map left them and after the polish.

    Examples
    --------
    >>> corners = [(0, 0), (4, 3), (4, 0), (0, 3)]
    >>> solution = Router(random_state=0).fit(corners).solution_
    >>> solution.routes, solution.length
    ([[0, 2, 1, 3]], 14.0)
    """

    tries: int | None = None
    polish: bool = True
    random_state: int | None = None
    engine: str = "auto"
    epochs: int | None = None

    solution_: Solution = field(init=False)

    def fit_steps(  # type: ignore[override]
        self, X: Problem | ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch"
    ) -> Trace:
        """Return the steps. The trace's X is `problem.picture`, and the rings are drawn likewise.

        "epoch"   metrics: try, epoch, units. state: rings, one (n_units, 2) array each
        "map"     a map is finished. metrics: length, map_length. state: routes, the best so far
        "polish"  metrics: length, map_length. state: routes
        """
        problem = X if isinstance(X, Problem) else Problem(X)
        with self._starting_afresh(problem.points, detail):
            rng, depot = random_generator(self.random_state), problem.depot
            check_flag("polish", self.polish)
            fast = runs_fast(self.engine, large=len(problem) > 40)
            search = (
                TourSearch(problem, rng)
                if depot is None
                else FleetSearch(problem, depot, rng, fast)
            )
            if self.epochs is not None:
                search.epochs = check_count("epochs", self.epochs)
            tries = search.usual_tries if self.tries is None else check_count("tries", self.tries)
            # Until a map is finished, the answer is the stops as given, or a vehicle for each.
            stops = [stop for stop in range(len(problem)) if stop != depot]
            self._record(problem, [stops] if depot is None else [[stop] for stop in stops])
            loop = self._train(problem, search, tries if stops else 0)
            start = {"depot": depot, "closed": problem.closed}
            epochs = tries * search.epochs
            return Trace(self, loop, problem.picture, epochs=epochs, kind="routes", start=start)

    def _train(self, problem: Problem, search: TourSearch | FleetSearch, tries: int) -> Loop:
        def extra_vehicles(routes: list[Route]) -> int:
            return max(0, len(routes) - problem.vehicles) if problem.vehicles else 0

        def badness(routes: list[Route]) -> tuple[int, float]:
            return extra_vehicles(routes), problem.length(routes)

        found = []
        for attempt in range(tries):
            for epoch, weights in enumerate(search.train_map(), attempt * search.epochs + 1):
                flat = problem.flatten(weights.reshape(-1, weights.shape[-1]))
                metrics = {"try": attempt + 1, "epoch": epoch, "units": float(len(flat))}
                yield "epoch", metrics, {"rings": list(flat.reshape(len(weights), -1, 2))}
            found.append(search.map_routes)
            self._record(problem, min(found, key=badness))
            yield "map", self._lengths(), {"routes": self.solution_.routes}
        mapped = self.solution_
        for routes in search.polish(mapped.routes) if self.polish and found else ():
            self._record(problem, min(self.solution_.routes, routes, key=badness), mapped)
            yield "polish", self._lengths(), {"routes": self.solution_.routes}
        if extra_vehicles(self.solution_.routes):
            cause = _(
                "Found no way to fit the demands into {0} vehicle(s); the best plan needs {1}. "
                "Allow more, or try another seed."
            )
            raise ValueError(cause.format(problem.vehicles, len(self.solution_.routes)))

    def _lengths(self) -> dict[str, float]:
        return {"length": self.solution_.length, "map_length": self.solution_.map_length}

    def _record(
        self, problem: Problem, routes: list[Route], mapped: Solution | None = None
    ) -> None:
        routes = sorted(_tidy(problem, route) for route in routes)
        length = problem.length(routes)
        before = (mapped.routes, mapped.length) if mapped else (routes, length)
        self.solution_ = Solution(problem, routes, length, *before)


class TourSearch:
    """Both stages of the search for a tour. They see each place once, however many share it."""

    epochs = 200
    map_routes: list[Route]

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        distinct, self.place_of = np.unique(problem.points, axis=0, return_inverse=True)
        self.places, self.rng = Problem(distinct, rule=problem.rule, closed=problem.closed), rng
        self.place_of = self.place_of.ravel()
        self.usual_tries = min(max(800 // len(distinct), 1), 3)

    def train_map(self) -> Iterator[Array]:
        """Yield the map's (1, n_units, n_features) weights each epoch, then set `map_routes`."""
        som = GrowingSOM(
            max_units=UNITS_PER_ROW * len(self.places),
            topology="ring" if self.places.closed else "chain",
            epochs=self.epochs,
            rate=(0.6, 0.3),
            radius=(2, 1),
            overshoot=1,
            random_state=int(self.rng.integers(1 << 62)),
        )
        for step in som.fit_steps(self.places.space):
            if step.event == "epoch":
                yield som.weights_[None]
        self.map_routes = self._stops_at(som.order(self.places.space).tolist())

    def polish(self, routes: list[Route]) -> Iterator[list[Route]]:
        """Yield ever shorter tours."""
        order = list(dict.fromkeys(self.place_of[routes[0]].tolist()))
        kicks = min(10 * len(order), 1200 + len(order) // 3)
        return map(self._stops_at, polish_tour(self.places, order, kicks, self.rng))

    def _stops_at(self, order: Route) -> list[Route]:
        """Return the tour of all the stops, given the order of their places."""
        return [np.argsort(np.argsort(order)[self.place_of], kind="stable").tolist()]


def _tidy(problem: Problem, route: Route) -> Route:
    """Return the same route in one standard form. A closed tour starts at the first stop."""
    if problem.depot is None and problem.closed:
        cut = route.index(0)
        rest = route[cut + 1 :] + route[:cut]
        return [0, *min(rest, rest[::-1])]
    return min(route, route[::-1])
