"""Problems from TSPLIB files and tables of stops, and solutions as JSON and CSV."""

import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit.io import Table, TableError, name_key, read_table, some_of
from neuralkit.io.files import PathLike
from neuralkit.io.tsplib import read_tsplib
from neuralkit.language import _
from neuralkit.matrix import Mask, Vector, check_choice
from neuralkit.routing.coordinates import (
    Coordinates,
    ask_if_degrees,
    find_coordinates,
    named,
    read_coordinates,
    refuse_unread_parts,
)
from neuralkit.routing.problem import Problem, Solution, check_stops

_SIGNS_OF_TSPLIB = re.compile(rb"(?i)NODE_COORD_SECTION|EDGE_WEIGHT_TYPE|TOUR_SECTION")

# Headers are compared without case or a unit in brackets.
DEMAND = "demand demands demanda"
NUMBER = "id node no nr number index stop city point customer"
NAME = "name nome nombre city cidade ciudad town place label"
_CHOICES = ("columns", "label", "demand", "depot", "degrees", "zeros")  # the rest are for reading
_DEPOT = re.compile(r"\b(depot|dep[oó]sito|warehouse)\b")


def read_problem(
    path: PathLike,
    *,
    closed: bool = True,
    capacity: float | None = None,
    vehicles: int | None = None,
    **options: Any,
) -> Problem:
    """Return the problem in a TSPLIB file, a CVRPLIB file or a table.

    `options` are for tables, and are those of `neuralkit route`. Given a `depot` and no capacity,
    that stop comes first in the problem, so the tour starts there.
    """
    options = {name: value for name, value in options.items() if value is not None}
    if _is_tsplib(Path(path)):
        if options:
            cause = _("--{0} is for tables, and {1} is a TSPLIB file.")
            raise ValueError(cause.format(min(options), path))
        given = read_tsplib(path)
        given["capacity"] = given.get("capacity") if capacity is None else capacity
        given["vehicles"] = given.get("vehicles") if vehicles is None else vehicles
        return Problem(**given, closed=closed)
    choices = {name: options.pop(name) for name in _CHOICES if name in options}
    table = read_table(path, **options)
    problem = _from_table(table, closed, capacity, vehicles, **choices)
    table.to_check += _far_stops(problem)
    doubt = _("To check: {doubt}")
    problem.notes = [*table.notes, *(doubt.format(doubt=each) for each in table.to_check)]
    return problem


def _from_table(
    table: Table,
    closed: bool,
    capacity: float | None,
    vehicles: int | None,
    columns: str | None = None,
    label: str | None = None,
    demand: str | None = None,
    depot: str | None = None,
    degrees: bool = False,
    zeros: str | None = None,
) -> Problem:
    """Return the problem in a table. What was assumed is added to `table.notes`."""
    check_stops(len(table))
    demands = table.find(demand) if demand else named(DEMAND, table.columns)
    label = table.find(label) if label else None
    chosen = table.select(columns) if columns else []
    free = [name for name in table.columns if name not in (demands, *chosen)]
    numbering = _numbering(table, free, bool(chosen))
    free = [name for name in free if name not in (numbering, label)]
    places = read_coordinates(table, chosen or find_coordinates(table, free), degrees)
    if not columns:
        refuse_unread_parts(table, places)
        ask_if_degrees(table, places)
    if (unlocated := _unlocated(table, places, zeros)).any():
        table = table.without(unlocated, table.totals)
    rows = np.flatnonzero(~unlocated)
    unit = _(" (degrees; lengths in km)") if places.on_globe else ""
    table.notes.append(_("Coordinates: {}").format(", ".join(places.columns)) + unit)

    texts = [name for name in free if name not in places.columns and not table.is_numeric(name)]
    texts = [name for name in texts if any(table.text(name))]
    label = label or named(NAME, texts) or next(iter(texts), None)
    numbers = table.numbers(numbering).astype(int).tolist() if numbering else None
    numbers = numbers or (rows + 1).tolist()
    written = table.text(label) if label else [""] * len(table)
    names = [name or str(number) for name, number in zip(written, numbers, strict=True)]
    home = None if depot is None else _stop_called(table, depot, names, numbers)

    amounts, order = None, list(range(len(table)))
    if capacity is not None and demands:
        amounts = table.numbers(demands, blank=np.nan)
        if home is None:
            home = _evident_depot(table, [label, *texts] if label else texts, amounts)
        amounts[home] = np.nan_to_num(amounts[home])
        for row in np.flatnonzero(np.isnan(amounts))[:1]:
            raise table.error(row, demands, _("gives no demand. Write 0 if there is none."))
    elif capacity is not None:
        cause = _("{0} has no column 'demand'. Name one with --demand.")
        raise ValueError(cause.format(table.source))
    elif demand or vehicles:
        raise ValueError(_("Vehicle routes need the vehicles' --capacity."))
    elif home is not None and not closed:
        raise ValueError(_("An open route picks its own two ends. Leave out --open or --depot."))
    else:
        order.insert(0, order.pop(home or 0))  # a tour starts at its first stop
        if demands:
            note = _("Column {0!r} is unused. Add --capacity for vehicle routes.")
            table.notes.append(note.format(demands))
    return Problem(
        places.points[rows[order]],
        rule="great_circle" if places.on_globe else "euclidean",
        closed=closed,
        demands=amounts,
        capacity=capacity,
        depot=home or 0,
        vehicles=vehicles,
        numbers=[numbers[row] for row in order],
        names=[names[row] for row in order],
    )


def _unlocated(table: Table, places: Coordinates, zeros: str | None) -> Mask:
    """Return the stops to leave out. Geocoders give 0, 0 for an address that they cannot find."""
    at_zero = ~places.points.any(axis=1) & places.on_globe
    rows = some_of(table.row_numbers[at_zero].tolist())
    if rows and zeros is None:
        raise TableError(
            _(
                "{0}, row {1} is at latitude 0 and longitude 0, in the open sea, which often "
                "means that its place is not known."
            ).format(table.source, rows),
            _("Correct it, or add --zeros skip to leave it out, or --zeros keep to go there."),
            zeros=["skip", "keep"],
        )
    skips = check_choice("--zeros", zeros or "keep", ("skip", "keep")) == "skip"
    if rows and skips:
        table.notes.append(_("Left out for lying at 0, 0: row {0}.").format(rows))
    return np.asarray(at_zero & skips)


def _far_stops(problem: Problem) -> list[str]:
    """Return a sentence on the few stops, if any, that lie beyond the rest by twice their width."""
    distances = np.linalg.norm(problem.space - np.median(problem.space, axis=0), axis=1)
    radius = np.quantile(distances, 0.9, method="lower")
    far = some_of([problem.names[stop] for stop in np.flatnonzero(distances > 5 * radius)])
    doubt = _("Far from the other stops: {}. Look for a lost minus sign, or swapped coordinates.")
    return [doubt.format(far)] if far and len(problem) > 4 else []


def _numbering(table: Table, free: list[str], coordinates_given: bool) -> str | None:
    """Return the column that numbers the stops: by its header, or a first one that counts rows."""
    numeric = [name for name in free if table.is_numeric(name)]
    if column := named(NUMBER, numeric):
        values = table.values(column).numbers
        are_whole = (np.abs(values) < 1e15).all() and not (values % 1).any()
        return column if are_whole and len(set(values)) == len(values) else None
    if len(numeric) < (1 if coordinates_given else 3) or named("x y z lat latitude", numeric[:1]):
        return None
    values = table.values(numeric[0]).numbers
    return numeric[0] if values[0] in (0, 1) and (np.diff(values) == 1).all() else None


def _stop_called(table: Table, wanted: str, names: list[str], numbers: list[int]) -> int:
    rows = [row for row, name in enumerate(names) if name_key(name) == name_key(wanted)]
    rows = rows or [row for row, number in enumerate(numbers) if str(number) == wanted.strip()]
    if len(rows) != 1:
        cause = _(
            "{0} has {1} stops called {2!r}. Give --depot the name or the number of one stop."
        )
        raise ValueError(cause.format(table.source, len(rows), wanted))
    return rows[0]


def _evident_depot(table: Table, texts: list[str], demands: Vector) -> int:
    """Return the stop with no demand that is called a depot, or is the first and only one."""
    idle = np.flatnonzero(np.nan_to_num(demands) == 0).tolist()
    cells = [table.text(column) for column in texts]
    rows = [row for row in idle if any(_DEPOT.search(each[row].casefold()) for each in cells)]
    if len(rows) == 1:
        return int(rows[0])
    if idle == [0]:
        return 0
    cause = _(
        "{0} does not show which stop is the depot. Give its name or its number with --depot."
    )
    raise ValueError(cause.format(table.source))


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
