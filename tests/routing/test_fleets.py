"""Vehicle routes."""

import numpy as np
import pytest

from neuralkit.routing import Problem, Router, find_routes, read_problem, rings
from neuralkit.routing.fleet_polish import Plan
from neuralkit.routing.rings import next_handicaps, ring_winners

# Pairing near stops needs three vehicles; two are enough only if each crosses the map.
AWKWARD = {"points": [(0, 0), (10, 0), (11, 0), (-10, 0), (-11, 0)], "demands": [0, 6, 6, 4, 4]}


def quickly(problem):
    return Router(tries=1, random_state=0).fit(problem).solution_


def test_a_handicap_can_cost_the_nearer_ring_a_customer():
    units, customer = np.array([[[9.0], [1]], [[8], [-2]]]), np.zeros((1, 1))
    assert ring_winners(customer, units, np.array([2.9, 0])).tolist() == [1]
    assert ring_winners(customer, units, np.array([3.1, 0])).tolist() == [3]
    handicaps = next_handicaps(np.array([1.0, 1, 1]), np.array([1.5, 0.75, 0]), step=2)
    assert handicaps.tolist() == [2, 0.5, 0]


@pytest.mark.parametrize(
    ("size", "width", "most", "capacity"),
    [(1, 2, 1, 1), (2, 2, 5, 5), (12, 1, 5, 5), (15, 2, 0, 1), (25, 3, 9, 14), (30, 2, 3, 500)],
)
def test_every_customer_is_served_once_within_capacity(size, width, most, capacity):
    rng, depot = np.random.default_rng(size), size // 2
    points, demands = rng.integers(0, 6, (size, width)), rng.integers(0, most + 1, size)
    demands[depot] = 0
    solution = quickly(Problem(points, demands=demands, capacity=capacity, depot=depot))
    for routes, length in [
        (solution.routes, solution.length),
        (solution.map_routes, solution.map_length),
    ]:
        assert sorted([depot, *(stop for route in routes for stop in route)]) == list(range(size))
        assert all(route and demands[route].sum() <= capacity for route in routes)
        legs = [np.diff(points[[depot, *route, depot]], axis=0) for route in routes]
        assert length == pytest.approx(sum(np.linalg.norm(leg, axis=1).sum() for leg in legs))
    assert solution.length <= solution.map_length


def test_fractions_that_fill_a_vehicle_fit_in_it():
    problem = Problem([(0, 0), (9, 0), (9, 1)], demands=[0, 0.1, 0.2], capacity=0.3)
    assert quickly(problem).routes == [[1, 2]]


def test_a_limit_on_vehicles_is_met_or_reported():
    assert quickly(Problem(**AWKWARD, capacity=10)).length == 20 + 22 + 22
    limited = quickly(Problem(**AWKWARD, capacity=10, vehicles=2))
    assert (len(limited.routes), limited.length) == (2, 84)
    with pytest.raises(ValueError, match="the best plan needs 3"):
        quickly(Problem([[0], [1], [2], [3]], demands=[0, 6, 6, 6], capacity=10, vehicles=2))


def test_a_plan_keeps_count_of_its_length_and_can_be_undone():
    problem = Problem(**AWKWARD, capacity=10)
    plan = Plan(problem, 0, [[1, 3], [2, 4]])
    for stop in (3, 4):
        plan.remove(stop)
    assert plan.length == problem.length(plan.routes()) == 42
    plan.undo()
    assert (plan.routes(), plan.length, plan.loads) == ([[1, 3], [2, 4]], 84, [10, 10])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"capacity": 5}, "Stop 2 has a demand of 6"),
        ({"capacity": 0}, "capacity must be"),
        ({}, "both demands and a capacity"),
        ({"capacity": 10, "depot": 1}, "The depot, stop 2"),
        ({"capacity": 10, "closed": False}, "cannot be open"),
        ({"capacity": 10, "vehicles": 1}, "add up to 20"),
    ],
)
def test_impossible_problems_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Problem(**AWKWARD, **settings)


@pytest.mark.parametrize("name", ["A-n32-k5", "P-n16-k8", "M-n101-k10"])
def test_published_solutions_have_their_cost_and_ours_come_close(outside_data, name):
    problem = read_problem(outside_data / "cvrplib" / f"{name}.vrp")
    *lines, cost = (outside_data / "cvrplib" / f"{name}.sol").read_text("ascii").splitlines()
    best = problem.length([[int(stop) for stop in line.split()[2:]] for line in lines])
    assert best == int(cost.split()[1])
    assert best <= find_routes(problem, random_state=0).length <= 1.08 * best


def scattered(size, capacity):
    points = np.random.default_rng(size).random((size + 1, 2))
    points[0] = 0.5
    return Problem(points, demands=[0] + [1] * size, capacity=capacity)


def test_both_engines_find_the_same_routes():
    routers = [Router(1, False, 0, engine).fit(scattered(60, 7)) for engine in ("textbook", "fast")]
    assert routers[0].solution_.routes == routers[1].solution_.routes


def test_a_small_problem_runs_the_textbook_rule(monkeypatch):
    monkeypatch.setattr(rings, "ring_winners", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        quickly(scattered(20, 7))


def test_a_large_fleet_comes_close_to_the_lower_bound():
    problem = scattered(400, 2)
    solution = quickly(problem)
    assert sorted(stop for route in solution.routes for stop in route) == list(range(1, 401))
    assert max(map(len, solution.routes)) == 2
    # A route is at least twice as long as the way to its farther stop.
    farther = np.sort(np.linalg.norm(problem.points[1:] - 0.5, axis=1))[1::2]
    assert solution.length < 1.1 * 2 * farther.sum()


def test_stops_that_overflow_together_share_a_new_vehicle():
    # Four small stops do not fit in the east. A detour by the other vehicle would take two of them.
    points = [(0, 0), *[(10, 0)] * 5, (6, 6)]
    problem = Problem(points, demands=[0, 1, 1, 1, 1, 10, 8], capacity=10)
    routes = rings.within_capacity(problem, 0, [[1, 2, 3, 4, 5], [6]])
    assert sorted(map(sorted, routes)) == [[1, 2, 3, 4], [5], [6]]


def test_one_roomy_vehicle_comes_close_to_a_tour():
    problem = scattered(200, 1000)
    mapped, toured = quickly(problem), quickly(Problem(problem.points))
    assert len(mapped.routes) == 1 and mapped.map_length < 1.2 * toured.length
