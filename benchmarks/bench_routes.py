"""Routes, with the gap to the optimum."""

import json
import tempfile
from functools import partial

import numpy as np
from harness import OUTSIDE_DATA, Case, command

from neuralkit.routing import Problem, find_routes, read_problem

OPTIMA = {
    "tsplib/att48.tsp": 10628,
    "tsplib/berlin52.tsp": 7542,
    "tsplib/gr96.tsp": 55209,
    "tsplib/kroA100.tsp": 21282,
    "tsplib/a280.tsp": 2579,
    "tsplib/pr1002.tsp": 259045,
    "tsplib/pr2392.tsp": 378032,
    "cvrplib/P-n16-k8.vrp": 450,
    "cvrplib/A-n32-k5.vrp": 784,
    "cvrplib/M-n101-k10.vrp": 820,
}


def gaps(best, solution):
    return f"map {solution.map_length / best - 1:.1%}, polished {solution.length / best - 1:.1%}"


def lengths(solution):
    return f"map {solution.map_length:.1f}, polished {solution.length:.1f}"


def solving(problem):
    return partial(find_routes, problem, random_state=0)


def cases():
    for name, best in OPTIMA.items():
        if (path := OUTSIDE_DATA / name).exists():
            yield Case(path.stem, solving(read_problem(path)), quality=partial(gaps, best))
    rng = np.random.default_rng(0)
    yield Case("Tour of 10,000 random stops", solving(rng.random((10_000, 2))), quality=lengths)
    fleet = Problem(rng.random((1001, 2)), demands=[0, *rng.integers(1, 10, 1000)], capacity=100)
    yield Case("Vehicle routes to 1,000 random stops", solving(fleet), quality=lengths)
    for size in (1000, 2000, 5000):
        demands = [0, *rng.integers(30, 70, size)]
        fleet = Problem(rng.random((size + 1, 2)), demands=demands, capacity=100)
        yield Case(f"Vehicle routes to {size:,} stops, two each", solving(fleet), quality=lengths)
    towns = rng.random((12, 2))[rng.integers(0, 12, 5001)] + rng.normal(0, 0.008, (5001, 2))
    fleet = Problem(towns, demands=[0, *rng.integers(1, 20, 5000)], capacity=100)
    yield Case("Vehicle routes to 5,000 stops in twelve towns", solving(fleet), quality=lengths)
    if (path := OUTSIDE_DATA / "tsplib/pr1002.tsp").exists():
        yield Case(
            "neuralkit route pr1002.tsp --json",
            lambda: json.loads(command("route", path, "--json"))["length"],
            quality=lambda length: f"polished {length / OPTIMA['tsplib/pr1002.tsp'] - 1:.1%}",
        )
        with tempfile.TemporaryDirectory() as folder:
            yield Case("neuralkit route pr1002.tsp", lambda: command("route", path, cwd=folder))
