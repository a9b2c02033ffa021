"""Finding the stops in a plain table: their names, numbers and demands, and the depot."""

import re

import numpy as np

from neuralkit.io import Table, name_key
from neuralkit.matrix import Vector
from neuralkit.routing.coordinates import (
    find_coordinates,
    named,
    read_coordinates,
    refuse_unread_hemispheres,
)
from neuralkit.routing.problem import Problem, check_stops

# Headers are compared without case or a unit in brackets.
DEMAND = "demand demands demanda"
CAPACITY = "capacity capacidade capacidad"
NUMBER = "id node no nr number index stop city point customer"
NAME = "name nome nombre city cidade ciudad town place label"
_DEPOT = re.compile(r"\b(depot|dep[oó]sito|warehouse)\b")


def problem_from_table(
    table: Table,
    *,
    columns: str | None = None,
    label: str | None = None,
    demand: str | None = None,
    capacity: float | None = None,
    depot: str | None = None,
    vehicles: int | None = None,
    closed: bool = True,
) -> Problem:
    """Return the problem in a table. What was assumed is added to `table.notes`."""
    check_stops(len(table))
    demands = table.find(demand) if demand else named(DEMAND, table.columns)
    capacities = named(CAPACITY, table.columns)
    label = table.find(label) if label else None
    chosen = table.select(columns) if columns else []
    free = [name for name in table.columns if name not in (demands, capacities, *chosen)]
    numbering = _numbering(table, free, bool(chosen))
    free = [name for name in free if name not in (numbering, label)]
    chosen = chosen or find_coordinates(table, free)
    places = read_coordinates(table, chosen)
    if not columns:
        refuse_unread_hemispheres(table, chosen, places)
    unit = " (degrees; lengths in km)" if places.on_globe else ""
    table.notes.append(f"Coordinates: {', '.join(places.columns)}{unit}")

    texts = [name for name in free if name not in places.columns and not table.is_numeric(name)]
    texts = [name for name in texts if any(table.text(name))]
    label = label or named(NAME, texts) or next(iter(texts), None)
    numbers = table.numbers(numbering).astype(int).tolist() if numbering else None
    numbers = numbers or list(range(1, len(table) + 1))
    written = table.text(label) if label else [""] * len(table)
    names = [name or str(number) for name, number in zip(written, numbers, strict=True)]
    home = None if depot is None else _stop_called(table, depot, names, numbers)

    if capacity is None and capacities and demands:
        capacity = _one_value(table, capacities)
    amounts, order = None, list(range(len(table)))
    if capacity is not None and demands:
        amounts = table.numbers(demands, blank=np.nan)
        if home is None:
            home = _evident_depot(table, [label, *texts] if label else texts, amounts)
        amounts[home] = np.nan_to_num(amounts[home])
        for row in np.flatnonzero(np.isnan(amounts))[:1]:
            raise table.error(row, demands, "gives no demand. Write 0 if there is none.")
    elif capacity is not None:
        raise ValueError(f"{table.source} has no column 'demand'. Name one with --demand.")
    elif demand or vehicles:
        raise ValueError("Vehicle routes need the vehicles' --capacity.")
    elif home is not None and not closed:
        raise ValueError("An open route picks its own two ends. Leave out --open or --depot.")
    else:
        order.insert(0, order.pop(home or 0))  # a tour starts at its first stop
        if demands:
            table.notes.append(f"Column {demands!r} is unused. Add --capacity for vehicle routes.")
    return Problem(
        places.points[order],
        rule="great_circle" if places.on_globe else "euclidean",
        closed=closed,
        demands=amounts,
        capacity=capacity,
        depot=home or 0,
        vehicles=vehicles,
        numbers=[numbers[row] for row in order],
        names=[names[row] for row in order],
    )


def _numbering(table: Table, free: list[str], coordinates_given: bool) -> str | None:
    """Return the column that numbers the stops: by its header, or a first one that counts rows."""
    numeric = [name for name in free if table.is_numeric(name)]
    headed = named(NUMBER, numeric)
    for column in [headed] if headed else numeric[:1]:
        values = table.parse(column, blank=np.nan)[0]
        whole = (values % 1 == 0).all() and np.abs(values).max() < 1e15
        counts_rows = values[0] in (0, 1) and (np.diff(values) == 1).all()
        spare = coordinates_given or len(numeric) > 2
        unnamed = spare and counts_rows and not named("x y z lat latitude", [column])
        if whole and len(set(values)) == len(values) and (headed or unnamed):
            return column
    return None


def _one_value(table: Table, column: str) -> float | None:
    values = table.numbers(column, blank=np.nan)
    given = np.flatnonzero(~np.isnan(values))
    for row in given[values[given] != values[given[:1]]][:1]:
        raise table.error(row, column, "differs from the first. All vehicles have one capacity.")
    return float(values[given[0]]) if len(given) else None


def _stop_called(table: Table, wanted: str, names: list[str], numbers: list[int]) -> int:
    rows = [row for row, name in enumerate(names) if name_key(name) == name_key(wanted)]
    rows = rows or [row for row, number in enumerate(numbers) if str(number) == wanted.strip()]
    if len(rows) != 1:
        raise ValueError(
            f"{table.source} has {len(rows)} stops called {wanted!r}. Give --depot the name or "
            "the number of one stop."
        )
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
    raise ValueError(
        f"{table.source} does not show which stop is the depot. Give its name or its number "
        "with --depot."
    )
