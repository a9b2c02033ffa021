"""Distance rules, tours and open orderings."""

import doctest
import math
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from neuralkit.routing import RULES, Problem, Router, find_routes, read_problem
from neuralkit.routing.tour_polish import Tour, polish_tour


def quickly(problem, seed=0):
    return Router(tries=1, random_state=seed).fit(problem).solution_


@pytest.mark.parametrize(
    ("rule", "a", "b", "expected"),
    [
        ("EUC_2D", (0, 0), (1.5, 2), 3),
        ("EUC_2D", (0, 0), (1, 1), 1),
        ("CEIL_2D", (0, 0), (1, 1), 2),
        ("ATT", (0, 0), (9, 3), 3),
        ("ATT", (0, 0), (10, 0), 4),
        ("GEO", (0, 0), (0, 0.30), 56),  # half a degree of 111.3 km
        ("GEO", (-0.30, 5), (0.30, 5), 112),
        ("great_circle", (0, 179.5), (0, -179.5), pytest.approx(111.195, abs=1e-3)),
        ("great_circle", (60, 0), (60, 180), pytest.approx(60 * 111.195, abs=0.1)),
    ],
)
def test_distance_rules(rule, a, b, expected):
    assert RULES[rule](a, b) == RULES[rule](b, a) == expected


@pytest.mark.parametrize(
    ("points", "closed", "opened"),
    [
        ([(5, 5)], 0, 0),
        ([(0, 0), (1.5, 2)], 6, 3),
        ([(0, 0), (1, 1), (2, 0)], 4, 2),
        ([(0, 0), (3, 0), (0, 0), (3, 4), (3, 0)], 12, 7),
        ([(2, 2)] * 50, 0, 0),
        ([(3 * i, 4 * i) for i in np.random.default_rng(0).permutation(40)], 390, 195),
        (list(product(range(0, 60, 10), repeat=2)), 360, 350),
    ],
)
def test_awkward_layouts_get_their_shortest_tours(points, closed, opened):
    for is_closed, length in [(True, closed), (False, opened)]:
        solution = quickly(Problem(points, rule="EUC_2D", closed=is_closed))
        assert solution.length == length
        for (route,) in (solution.routes, solution.map_routes):
            assert sorted(route) == list(range(len(points)))


@pytest.mark.parametrize(("width", "closed"), [(2, True), (2, False), (5, True), (1, False)])
def test_small_tours_match_an_exhaustive_search(width, closed):
    X = np.random.default_rng(width).random((7, width))
    best = min(
        sum(math.dist(X[order[i - 1]], X[order[i]]) for i in range(not closed, 7))
        for order in permutations(range(7))
    )
    assert quickly(Problem(X, closed=closed)).length == pytest.approx(best)


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=25),
    st.booleans(),
    st.sampled_from(["EUC_2D", "ATT", "GEO", "euclidean"]),
)
def test_the_polish_keeps_a_permutation_and_never_lengthens_it(points, closed, rule):
    problem, route = Problem(points, rule=rule, closed=closed), list(range(len(points)))
    for shorter in polish_tour(problem, route, 40, np.random.default_rng(0)):
        assert sorted(shorter) == sorted(route)
        assert problem.length([shorter]) <= problem.length([route]) + 1e-9
        route = shorter


@pytest.mark.parametrize("closed", [True, False])
def test_the_moves_gain_exactly_what_they_claim(closed):
    points = np.random.default_rng(0).integers(0, 1000, (150, 2))
    problem, route = Problem(points, rule="EUC_2D", closed=closed), list(range(150))
    tour = Tour(problem, route)
    gain = tour.improve(route)
    assert gain == problem.length([route]) - problem.length([tour.route()]) > 50_000


def test_the_maps_length_is_that_of_the_unpolished_map():
    X = np.random.default_rng(0).random((150, 2))
    polished = quickly(X, seed=3)
    alone = Router(tries=1, polish=False, random_state=3).fit(X).solution_
    assert polished.map_routes == alone.routes
    assert polished.length < polished.map_length == alone.length


def test_a_route_crosses_the_date_line():
    places = [(0, 179), (0, -177), (0, 177), (0, -179)]
    problem = Problem(places, rule="great_circle", closed=False)
    assert quickly(problem).routes == [[1, 3, 0, 2]]
    assert np.ptp(problem.picture[:, 0]) == pytest.approx(6)


def test_every_step_leaves_a_whole_tour():
    trace = Router(tries=2, random_state=0).fit_steps(np.random.default_rng(0).random((12, 4)))
    events = []
    for step in trace:
        events.append(step.event)
        assert sorted(trace.model.solution_.routes[0]) == list(range(12))
        assert all(ring.shape[1] == 2 for ring in step.state.get("rings", ()))
    assert (events.count("epoch"), events.count("map"), events[-1]) == (trace.epochs, 2, "polish")


def test_too_many_stops_are_refused():
    with pytest.raises(ValueError, match="limit is 50,000"):
        Problem(np.zeros((50_001, 2)))


def test_gaps_to_published_optima(outside_data):
    optima = {"berlin52": 7542, "att48": 10628, "gr96": 55209, "a280": 2579, "pr1002": 259045}
    gaps = []
    for name, optimum in optima.items():
        problem = read_problem(outside_data / "tsplib" / f"{name}.tsp")
        solution = find_routes(problem, random_state=0)
        gaps.append([solution.map_length / optimum - 1, solution.length / optimum - 1])
    assert np.min(gaps) >= 0
    assert (np.mean(gaps, axis=0) <= [0.06, 0.03]).all()


@pytest.mark.parametrize("kind", [Router, Problem])
def test_the_example_in_the_docstring(kind):
    example = doctest.DocTestParser().get_doctest(kind.__doc__, {kind.__name__: kind}, "", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("fleet", [{}, {"demands": [0, 1, 1, 1], "capacity": 2, "depot": 0}])
def test_epochs_set_how_long_each_map_trains(fleet):
    problem = Problem([(0, 0), (4, 3), (4, 0), (0, 3)], **fleet)
    steps = Router(tries=2, epochs=7, random_state=0).fit_steps(problem)
    assert sum(step.event == "epoch" for step in steps) == steps.epochs == 14
    with pytest.raises(ValueError, match="epochs must be a whole number"):
        Router(epochs=0).fit_steps(problem)
