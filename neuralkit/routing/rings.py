"""Competing rings, one per vehicle, each tied to the depot (after Gomes and Von Zuben, 2002).

rings  (n_rings, n_units, n_features); the first unit of each sits on the depot

A customer is won by the unit with the least squared distance plus its ring's handicap. A ring's
handicap rises while it is overloaded and falls while it has room. This rule is neuralkit's own.
"""

import math
from collections.abc import Iterator

import numpy as np

from neuralkit.core import geometric_path
from neuralkit.matrix import Array, Indices, Matrix, Vector, distances_to, principal_axes
from neuralkit.matrix.fast import rank_quickly
from neuralkit.routing.fleet_polish import Plan, polish_fleet
from neuralkit.routing.problem import Problem, Route
from neuralkit.som import chain_update, order_along

UNITS_PER_CUSTOMER = 3
RATE = 0.3
STEP = 4  # the most that a handicap changes in an epoch, in mean squared distances to a winner


def ring_winners(customers: Matrix, rings: Array, handicaps: Vector) -> Indices:
    """Return each customer's winning unit, counting through the rings one after another."""
    squared_distances = np.sum((customers[:, None, None] - rings) ** 2, axis=-1)
    scores = squared_distances + handicaps[:, None]  # (n_customers, n_rings, n_units)
    winners: Indices = scores.reshape(len(customers), -1).argmin(axis=1)
    return winners


def next_handicaps(handicaps: Vector, fullness: Vector, step: float) -> Vector:
    """Return the handicaps after an epoch in which each ring's load was `fullness` of capacity."""
    return np.clip(handicaps + step * np.clip(fullness - 1, -1, 1), 0, None)


class FleetSearch:
    """Both stages of the search for vehicle routes."""

    epochs = 100
    map_routes: list[Route]

    def __init__(
        self, problem: Problem, depot: int, rng: np.random.Generator, is_large: bool
    ) -> None:
        self.problem, self.depot, self.rng = problem, depot, rng
        self.stops = np.delete(np.arange(len(problem)), depot)
        self.customers, self.demands = problem.space[self.stops], problem.demands[self.stops]
        self.usual_tries = min(max(1200 // len(problem), 1), 8)
        self.compete = quick_ring_winners if is_large else ring_winners

    def train_map(self) -> Iterator[Array]:
        """Yield the rings after each epoch, then set `map_routes`."""
        customers, demands, room = self.customers, self.demands, self.problem.room
        home, n_rings = self.problem.space[self.depot], max(1, math.ceil(demands.sum() / room))
        n_units = max(8, UNITS_PER_CUSTOMER * len(customers) // n_rings)
        around = _sweep(customers - home, self.rng)
        rings = _petals(home, customers[around], demands[around].cumsum(), n_rings, n_units)
        handicaps, tied = np.zeros(n_rings), np.arange(n_rings) * n_units
        samples = np.vstack([customers, np.tile(home, (n_rings, 1))])  # the depot pulls every ring
        for radius in geometric_path(n_units / 8, 1, np.linspace(0, 1, self.epochs)):
            # Units much closer than the radius move as one, so a few of them can stand for all.
            winners = self._winners(rings, handicaps, every=max(int(radius / 8), 1))
            gaps = distances_to(customers, rings.reshape(-1, len(home)), winners)
            fullness = np.bincount(winners // n_units, demands, n_rings) / room
            handicaps = next_handicaps(handicaps, fullness, STEP * float(np.mean(gaps**2)))
            rings = chain_update(
                rings, samples, np.append(winners, tied), RATE, radius, closed=True
            )
            rings[:, 0] = home
            yield rings
        owners, units = np.divmod(self._winners(rings, handicaps), n_units)
        by_ring = np.split(owners.argsort(kind="stable"), np.bincount(owners).cumsum()[:-1])
        routes = []
        for ring, mine in zip(rings, by_ring, strict=False):
            order = order_along(customers[mine], ring, units[mine], closed=True)
            routes.append(self.stops[mine[order]].tolist())
        self.map_routes = within_capacity(self.problem, self.depot, routes)

    def polish(self, routes: list[Route]) -> Iterator[list[Route]]:
        """Yield ever shorter routes."""
        size, stops_per_route = len(self.stops), len(self.stops) / len(routes)
        # On long routes an attempt costs more, and polishing each route alone gains more.
        attempts: float = min(100 * size, 6000 + 3 * size + 3 * len(routes))
        attempts /= max(1, stops_per_route / 15)
        return polish_fleet(self.problem, self.depot, routes, int(attempts), self.rng)

    def _winners(self, rings: Array, handicaps: Vector, every: int = 1) -> Indices:
        entrants = rings[:, ::every]
        won = self.compete(self.customers, entrants, handicaps)
        ring, entrant = np.divmod(won, entrants.shape[1])
        return np.asarray(ring * rings.shape[1] + entrant * every)


def within_capacity(problem: Problem, depot: int, routes: list[Route]) -> list[Route]:
    """Return the routes after overloaded ones have handed stops to others, or to new vehicles."""
    plan, shed = Plan(problem, depot, routes), []
    for number in range(len(routes)):
        while plan.loads[number] > problem.room:
            # The stop nearest the depot is the cheapest for another vehicle to pick up in passing.
            loaded = (stop for stop in plan.paths[number] if plan.demands[stop] > 0)
            shed.append(min(loaded, key=plan.from_depot.__getitem__))
            plan.remove(shed[-1])
    waiting = problem.load(shed)
    for stop in sorted(shed, key=plan.demands.__getitem__, reverse=True):
        # A new vehicle would also take stops that are waiting, so this one pays only its share.
        demand = plan.demands[stop]
        plan.insert(stop, share=demand / max(min(waiting, problem.room), demand))
        waiting -= demand
    return plan.routes()


def _sweep(offsets: Matrix, rng: np.random.Generator) -> Indices:
    """Return the customers in their order around the depot, from a random one."""
    flat: Matrix = offsets @ principal_axes(offsets)[2][:2].T
    return np.roll(np.arctan2(flat[:, -1], flat[:, 0]).argsort(), rng.integers(len(offsets)))


def _petals(home: Vector, customers: Matrix, swept: Vector, n_rings: int, n_units: int) -> Array:
    """Return thin loops from the depot into wedges of equal demand.

    The customers go around the depot, and `swept` is their demand so far.
    """
    shares = (np.arange(n_rings)[:, None] + (0.25, 0.75)) / n_rings
    out, back = customers[swept.searchsorted(shares * swept[-1])].swapaxes(0, 1) - home
    turn = np.linspace(0, 1, n_units, endpoint=False)[:, None]
    petals: Array = home + np.sin(np.pi * turn) * ((1 - turn) * out[:, None] + turn * back[:, None])
    return petals


def quick_ring_winners(customers: Matrix, rings: Array, handicaps: Vector) -> Indices:
    """Return the same as `ring_winners`, without measuring the distance to every unit."""
    # As one more coordinate, √handicap adds the handicap to every squared distance.
    lift = np.repeat(np.sqrt(handicaps), rings.shape[1])
    units = np.column_stack([rings.reshape(len(lift), -1), lift])
    return rank_quickly(np.column_stack([customers, np.zeros(len(customers))]), units, 1)[:, 0]
