"""The tour lab: place cities, and try to find a shorter way round them than the ring does."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.core import Step
from neuralkit.labs.address import numbers_text, read_numbers
from neuralkit.labs.cities import Cities, read_cities
from neuralkit.labs.controls import Action, Choice, Number, Setting
from neuralkit.labs.own_table import OwnTable, Rows
from neuralkit.labs.plane import REACH, PlaneLab
from neuralkit.labs.script import Script
from neuralkit.language import N_, _
from neuralkit.matrix import Matrix, Vector, euclidean
from neuralkit.scenes.arithmetic import figure, vector
from neuralkit.scenes.shapes import FAINT, INK, LIT, MODEL, Links, Mark, Points, Scene
from neuralkit.som import GrowingSOM

FEWEST_CITIES = 3
UNITS_PER_CITY = 3
LOOP = """
    while next(steps).event != "epoch":
        pass  # the cities pull on the ring, and it gains and loses units
"""


class TourLab(PlaneLab):
    name = "tour"
    title = N_("Tour lab")
    invitation = N_("Beat the ring: touch the cities in the order in which you would visit them.")
    guide = N_(
        "A ring of units is pulled towards the cities, and its neighbours hold it short. The order "
        "in which it passes them is its tour. Make your own by touching the cities or dragging "
        "through them, and touch a city that you have visited to go back to it. The ring is "
        "seldom the best there is: look for places where it doubles back."
    )
    drawn_names = ("points", "route")
    most_points = 300

    cities: Cities  # X has them as they are drawn
    route: list[int]  # the cities that the user has visited
    route_among: Matrix | None = None  # where the cities then were

    def settings(self) -> list[Setting]:
        tools = {"visit": _("visit cities"), "add": _("add cities"), "erase": _("erase")}
        counts, is_random = (5, 10, 15, 20, 30, 50, 100, 200), self.values.get("data") == "random"
        return [
            Choice("tool", _("pointer"), "visit", tools),
            *self.data_settings("random", {"random": _("random")}),
            Number("cities", _("cities"), 30, counts, restarts=True, shown=is_random),
            Number("epochs", _("epochs"), 60, (5, 10, 20, 60, 200), restarts=True),
            Number("speed", _("epochs/s"), 10, (1, 2, 5, 10, 20, 50)),
        ]

    def actions(self) -> list[Action]:
        return [
            Action("undo", _("Go back a city"), "u"),
            Action("give_up", _("Wipe your tour"), "e"),
            Action("clear", _("Clear the cities"), "x"),
        ]

    def what_to_try(self) -> str:
        return _(self.invitation) if self.order else _("Add three cities or more.")

    def column_settings(self) -> list[Setting]:
        return [] if self.table and self.table.coordinates else super().column_settings()

    def table_notice(self, table: OwnTable) -> str:
        if not table.coordinates:
            return super().table_notice(table)
        return _("Coordinates: {columns}").format(columns=", ".join(table.coordinates))

    def generate(self, name: str) -> Rows:
        rows = self.simulated(
            datasets.make_uniform, n=self.values["cities"], random_state=self.seed
        )
        return replace(rows, note=_("simulated cities"))

    def table_rows(self, table: OwnTable) -> Rows:
        columns = table.coordinates or [self.values["across"], self.values["up"]]
        if table.complete(columns).sum() > self.most_points:
            raise ValueError(
                _("This lab holds at most {most} points.").format(most=self.most_points)
            )
        self.cities, rows = read_cities(table, columns)
        return rows

    def start(self) -> None:
        data = self.load_points()
        if not self.own_table:
            self.cities = Cities(self.X, self.X)
        if self.route_among is not None and not np.array_equal(self.X, self.route_among):
            self.route = []
        self.route_among = self.X
        self.route = [city for city in self.route if city < len(self.X)]
        self.last: tuple[Step, Step] | None = None  # the last city shown, and the epoch's end
        self.order: list[int] = []
        if len(self.X) < FEWEST_CITIES:
            self.script = Script(data, loop="pass")
            return
        settings: dict[str, Any] = {
            "max_units": UNITS_PER_CITY * len(self.X),
            "topology": "ring",
            "epochs": self.values["epochs"],
            "random_state": self.seed,
        }
        self.ring = GrowingSOM(**settings)
        self.steps = self.ring.fit_steps(self.cities.space, detail="sample")
        self._measure()
        arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        self.script = Script(
            data,
            f"from neuralkit import GrowingSOM\nring = GrowingSOM({arguments})",
            'steps = ring.fit_steps(X, detail="sample")',
            loop=LOOP,
            end="print(ring.order(X))",
        )

    def learn(self) -> None:
        while (step := next(self.steps)).event != "epoch":
            if step.event == "sample":
                shown = step
        self.last = shown, step
        self._measure()

    def _measure(self) -> None:
        self.order = self.ring.order(self.cities.space).tolist()
        self.history.append(self.length(self.order))

    def length(self, route: list[int]) -> float:
        return math.fsum(self.legs(route))  # the same to the last digit, whichever way round

    def legs(self, route: list[int]) -> list[float]:
        """Return the distances along a route, and back to its start once it is complete."""
        stops = self.cities.places[route + route[:1] * (len(route) == len(self.X))].tolist()
        return [self.cities.distance(a, b) for a, b in pairwise(stops)]

    @property
    def finished(self) -> bool:
        return not self.order or self.t == self.values["epochs"]

    def points_changed(self, line: str) -> None:
        self.restart()

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if tool != "visit":
            super().use(tool, at, first)
            return
        gaps = euclidean(self.X, at)
        near = [city for city in gaps.argsort().tolist() if gaps[city] < REACH]
        # New cities come first, or one that lies close to a visited one could not be reached.
        if new := [city for city in near if city not in self.route]:
            self.route.append(new[0])
        elif near and first:
            del self.route[self.route.index(near[0]) + 1 :]

    def undo(self) -> None:
        del self.route[-1:]

    def give_up(self) -> None:
        self.route = []

    def clear(self) -> None:
        self.values["tool"] = "add"
        super().clear()

    def drawing(self) -> dict[str, str]:
        shared = self.route and not self.own_table
        return super().drawing() | (
            {"route": numbers_text(np.array(self.route, float))} if shared else {}
        )

    def restore(self, drawing: Mapping[str, str]) -> None:
        super().restore(drawing)
        most = self.most_points
        cities = read_numbers("route", drawing.get("route", ""), 1, most, most)
        self.route = list(dict.fromkeys(np.abs(cities[:, 0]).astype(int).tolist()))

    def draw(self) -> Scene:
        marks: list[Mark] = []
        captions = []
        if self.order:
            ring = self.X[self.order] if self.finished else self.cities.drawn(self.ring.weights_)
            marks.append(Links.along(ring, FAINT if self.route else MODEL, closed=True))
            captions.append(_("ring {length}").format(length=self._written_length(self.order)))
        marks.append(Points(self.X, "stop", INK))
        if self.route:
            stops, is_whole = self.X[self.route], len(self.route) == len(self.X)
            marks += [Links.along(stops, LIT, closed=is_whole), Points(stops, "stop", LIT)]
            marks.append(Points(stops[-1:], "winner", LIT))
            captions.append(_("you {length}").format(length=self._written_length(self.route)))
        status = _("epoch {number:,}").format(number=self.t)
        plane = replace(self.plane(marks), **self._verdict())
        return Scene(((plane,), self.curve(_("ring"))), (5, 2), tuple(captions), status=status)

    def _written_length(self, route: list[int]) -> str:
        return self.cities.length_form.format(self.length(route))

    def _verdict(self) -> dict[str, Any]:
        """Return the plane's title, once there is a race to report."""
        if not (self.route and self.order):
            return {}
        if left := len(self.X) - len(self.route):
            return {"title": _("cities left: {count}").format(count=left)}
        if not self.finished:
            return {"title": _("The ring has yet to finish.")}
        gain = 1 - self.length(self.route) / (self.history[-1] or 1)
        title = _("You win, by {gain:.1%}!") if gain > 0 else _("The ring wins, by {gain:.1%}.")
        return {"title": title.format(gain=abs(gain)) if abs(gain) > 1e-9 else _("A draw!")}

    def arithmetic(self) -> list[str]:
        if not self.last:
            return []
        (shown, epoch), legs = self.last, self.legs(self.order)
        pull = _("City {city} pulled unit {unit}, at rate {rate:.2f} and radius {radius:.2f}.")
        total = f"{' + '.join(map(figure, legs[:3]))}{' + …' * (len(legs) > 3)}"
        city = vector(self.cities.places[shown.state["row"]])
        return [
            pull.format(city=city, unit=shown.state["winner"], **epoch.metrics),
            _("The ring's tour: {legs} = {length}").format(legs=total, length=figure(sum(legs))),
        ]
