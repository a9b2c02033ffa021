"""The tour lab: place cities, and try to find a shorter way round them than the ring does."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.core import Step
from neuralkit.labs.plane import REACH, PlaneLab
from neuralkit.labs.record import Script, each_step, literal, numbers_text, read_numbers
from neuralkit.labs.tables import OwnTable, Rows
from neuralkit.language import N_, _
from neuralkit.matrix import Matrix, Vector, euclidean
from neuralkit.routing import Problem, coordinates
from neuralkit.scenes import FAINT, INK, LIT, MODEL, Mark, Points, Scene, line
from neuralkit.scenes.arithmetic import added, figure, vector
from neuralkit.scenes.controls import Action, Choice, Setting, Slider
from neuralkit.som import GrowingSOM

FEWEST_CITIES = 3
UNITS_PER_CITY = 3
LOOP = each_step('next(step for step in steps if step.event == "epoch")')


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

    cities: Problem  # as `neuralkit route` measures them; X has them as they are drawn
    route: list[int]  # the cities that the user has visited
    route_among: Matrix | None = None  # where the cities then were

    def settings(self) -> list[Setting]:
        tools = {"visit": _("visit cities"), "add": _("add cities"), "erase": _("erase")}
        counts, is_random = (5, 10, 15, 20, 30, 50, 100, 200), self.values.get("data") == "random"
        return [
            Choice(_("pointer"), "visit", tools, name="tool"),
            *self.data_settings("random", {"random": _("random")}),
            Slider(_("cities"), 30, counts, name="cities", restarts=True, shown=is_random),
            Slider(_("epochs"), 60, (5, 10, 20, 60, 200), name="epochs", restarts=True),
            Slider(_("epochs/s"), 10, (1, 2, 5, 10, 20, 50), name="speed"),
        ]

    def actions(self) -> list[Action]:
        return [
            Action("undo", _("Go back a city"), "u"),
            Action("give_up", _("Wipe your tour"), "e"),
            Action("clear", _("Clear the cities"), "x"),
        ]

    def remark(self) -> str:
        return "" if self.order else _("Add three cities or more.")

    def goals(self) -> dict[str, Any]:
        is_over = self.finished and len(self.route) == len(self.X)
        ratio, stops = self.length(self.route) / self.history[-1], self.X[self.route]
        ahead = [euclidean(stops[n + 1 :], stop) for n, stop in enumerate(stops[:-1])]
        return {
            "longest": is_over and ratio >= 2.5,
            "nearest": is_over and all(gaps[0] <= 1.25 * gaps.min() for gaps in ahead),  # by eye
            "beat": is_over and ratio < 1 - 1e-9,
        }

    def column_settings(self) -> list[Setting]:
        return [] if self.table and self.table.coordinates else super().column_settings()

    def table_notice(self, table: OwnTable) -> str:
        if not table.coordinates:
            return super().table_notice(table)
        return _("Coordinates: {columns}").format(columns=", ".join(table.coordinates))

    def generate(self, name: str) -> Rows:
        count = self.values["cities"]
        rows = self.simulated(datasets.make_uniform, n=count, random_state=self.seed)
        return replace(rows, note=_("simulated cities"))

    def table_rows(self, table: OwnTable) -> Rows:
        columns = table.coordinates or [self.values["across"], self.values["up"]]
        placed = table.table.without(~table.filled(columns, len(columns)), {})
        if len(placed) > (most := self.most_points):
            raise ValueError(_("This lab holds at most {most} points.").format(most=most))
        found = coordinates.read_coordinates(placed, columns)
        coordinates.refuse_unread_parts(placed, found)
        self.cities = Problem(found.points, rule="great_circle" if found.on_globe else "euclidean")
        code = f"from neuralkit.routing import Problem\ncities = {literal(found.points)}\n"
        code += f"X = Problem(cities, rule={self.cities.rule!r}).space"
        axes = (_("longitude"), _("latitude")) if found.on_globe else tuple(columns)
        X, y = self._drawn(self.cities.space), np.zeros(len(placed), dtype=np.intp)
        return Rows(X, y, code, table.rows_note(len(X)), columns=axes if len(axes) == 2 else ())

    def _drawn(self, places: Matrix) -> Matrix:
        """Return the ring's places as they are drawn. A table's just fill the square."""
        if not self.own_table:
            return places
        low, high = self.cities.picture.min(axis=0), self.cities.picture.max(axis=0)
        middle, scales = (low + high) / 2, np.ones(2)
        if self.cities.on_globe:  # away from the equator, a degree of longitude is shorter
            scales[0] = np.cos(np.radians(middle[1]))
        half = ((high - low) * scales).max() / 2 or 1.0
        return np.asarray((self.cities.flatten(places) - middle) * scales / half)

    def start(self) -> None:
        data = self.load_points()
        if self.route_among is not None and not np.array_equal(self.X, self.route_among):
            self.route = []
        self.route_among = self.X
        self.route = [city for city in self.route if city < len(self.X)]
        self.last: tuple[Step, Step] | None = None  # the last city shown, and the epoch's end
        self.order: list[int] = []
        if len(self.X) < FEWEST_CITIES:
            self.script = Script(data)
            return
        if not self.own_table:
            self.cities = Problem(self.X)
        units, epochs = UNITS_PER_CITY * len(self.X), self.values["epochs"]
        self.ring = GrowingSOM(units, "ring", epochs, random_state=self.seed)
        self.steps = self.ring.fit_steps(self.cities.space, detail="sample")
        self._measure()
        self.script = Script(
            data,
            f"from neuralkit import GrowingSOM\nring = {self.ring!r}",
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
        stops = route + route[:1] * (len(route) == len(self.X))
        return [self.cities.distance(a, b) for a, b in pairwise(stops)]

    @property
    def finished(self) -> bool:
        return not self.order or self.t == self.values["epochs"]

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
        route = "" if self.own_table else numbers_text(np.array(self.route, float))
        return super().drawing() | ({"route": route} if route else {})

    def restore(self, drawing: Mapping[str, str]) -> None:
        super().restore(drawing)
        most = self.most_points
        cities = read_numbers("route", drawing.get("route", ""), 1, most, most)
        self.route = list(dict.fromkeys(np.abs(cities[:, 0]).astype(int).tolist()))

    def draw(self) -> Scene:
        marks: list[Mark] = []
        captions = []
        if self.order:
            ring = self.X[self.order] if self.finished else self._drawn(self.ring.weights_)
            marks.append(line(ring, FAINT if self.route else MODEL, closed=True))
            captions.append(_("ring {length}").format(length=self._written_length(self.order)))
        marks.append(Points(self.X, "stop", INK))
        if self.route:
            stops, is_whole = self.X[self.route], len(self.route) == len(self.X)
            marks += [line(stops, LIT, closed=is_whole), Points(stops, "stop", LIT)]
            marks.append(Points(stops[-1:], "winner", LIT))
        if self.route and self.order:
            captions.append(_("you {length}").format(length=self._written_length(self.route)))
        status = _("epoch {number:,}").format(number=self.t)
        plane = self.plane(marks)
        plane = plane.titled(self._verdict()) if self.route and self.order else plane
        return Scene(((plane,), self.curve(_("ring"))), (5, 2), tuple(captions), status=status)

    def _written_length(self, route: list[int]) -> str:
        return ("{:,.1f} km" if self.cities.on_globe else "{:,.3f}").format(self.length(route))

    def _verdict(self) -> str:
        """Return how the race stands."""
        if left := len(self.X) - len(self.route):
            return _("cities left: {count}").format(count=left)
        if not self.finished:
            return _("The ring has yet to finish.")
        gain = 1 - self.length(self.route) / (self.history[-1] or 1)
        title = _("You win, by {gain:.1%}!") if gain > 0 else _("The ring wins, by {gain:.1%}.")
        return title.format(gain=abs(gain)) if abs(gain) > 1e-9 else _("A draw!")

    def arithmetic(self) -> list[str]:
        if not self.last:
            return []
        (shown, epoch), legs = self.last, self.legs(self.order)
        pull = _("City {city} pulled unit {unit}, at rate {rate:.2f} and radius {radius:.2f}.")
        total = added(map(figure, legs), most=3)
        city = vector(self.cities.points[shown.state["row"]])
        return [
            pull.format(city=city, unit=shown.state["winner"], **epoch.metrics),
            _("The ring's tour: {legs} = {length}").format(legs=total, length=figure(sum(legs))),
        ]
