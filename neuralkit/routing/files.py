"""Problems from files, and solutions as JSON and CSV."""

import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Unpack

from neuralkit.io import Reading, read_table
from neuralkit.io.files import PathLike
from neuralkit.io.tsplib import read_tsplib
from neuralkit.routing.problem import Problem, Solution
from neuralkit.routing.tables import problem_from_table

_SIGNS_OF_TSPLIB = re.compile(rb"(?i)NODE_COORD_SECTION|EDGE_WEIGHT_TYPE|TOUR_SECTION")


def read_problem(
    path: PathLike,
    *,
    closed: bool = True,
    capacity: float | None = None,
    vehicles: int | None = None,
    sheet: str | None = None,
    columns: str | None = None,
    label: str | None = None,
    demand: str | None = None,
    depot: str | None = None,
    **reading: Unpack[Reading],
) -> Problem:
    """Return the problem in a TSPLIB file, a CVRPLIB file or a table.

    The options from `sheet` on are for tables, and are those of `neuralkit route`. Given a
    `depot` and no capacity, that stop comes first in the problem, so the tour starts there.
    """
    choices = {"columns": columns, "label": label, "demand": demand, "depot": depot}
    if not _is_tsplib(Path(path)):
        table = read_table(path, sheet, **reading)
        problem = problem_from_table(
            table, closed=closed, capacity=capacity, vehicles=vehicles, **choices
        )
        problem.notes = table.notes
        return problem
    for name, value in {"sheet": sheet, **choices, **reading}.items():
        if value is not None:
            raise ValueError(f"--{name} is for tables, and {path} is a TSPLIB file.")
    given = read_tsplib(path)
    return Problem(
        given.points,
        rule=given.rule,
        closed=closed,
        demands=given.demands,
        capacity=given.capacity if capacity is None else capacity,
        depot=given.depot,
        vehicles=given.vehicles if vehicles is None else vehicles,
        numbers=given.numbers,
    )


def to_json(solution: Solution) -> dict[str, Any]:
    """Return what `--json` prints. Stops are numbered as in their file, and the depot is left out.

    length, routes, names     the answer: each route's stops by number, and by name
    map_length, map_routes    the answer before the polish
    rule, closed              how distance is measured, and whether routes return
    depot, capacity, loads    for vehicles only
    """
    problem = solution.problem
    result = {
        "length": solution.length,
        "routes": [[problem.numbers[stop] for stop in route] for route in solution.routes],
        "map_length": solution.map_length,
        "map_routes": [[problem.numbers[stop] for stop in route] for route in solution.map_routes],
        "names": [[problem.names[stop] for stop in route] for route in solution.routes],
        "rule": problem.rule,
        "closed": problem.closed,
    }
    if problem.depot is not None:
        result["depot"], result["capacity"] = problem.numbers[problem.depot], problem.capacity
        result["loads"] = [problem.load(route) for route in solution.routes]
    return result


def itinerary(solution: Solution) -> tuple[list[str], list[list[Any]]]:
    """Return a header, and a row for each stop as driven, with the depot and the return."""
    problem, rows = solution.problem, []
    for number, route in enumerate(solution.routes, 1):
        stops = problem.path(route)
        legs = [0, *(problem.distance(a, b) for a, b in pairwise(stops))]
        for place, (stop, leg, total) in enumerate(zip(stops, legs, accumulate(legs), strict=True)):
            lengths = [float(f"{value:.12g}") for value in (leg, total)]
            demand = [problem.demands[stop]] * (problem.depot is not None)
            rows.append([number, place + 1, problem.numbers[stop], problem.names[stop]])
            rows[-1] += lengths + demand
    header = ["route", "order", "stop", "name", "leg", "distance so far"]
    return header + ["demand"] * (problem.depot is not None), rows


def _is_tsplib(path: Path) -> bool:
    if path.suffix.lower() in (".tsp", ".vrp"):
        return True
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return bool(_SIGNS_OF_TSPLIB.search(file.read(8192).replace(b"\0", b"")))
