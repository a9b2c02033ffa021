"""The Kohonen lab: a map whose every setting can change while it trains.

After Álvarez Llorente et al. An iteration presents every pattern once, in an order that the seed
fixes. The rate and the radius each fall from the value last given, since the moment it was given.
A new radius or kernel also restarts a rate that has lost over half its value, so that the map can
move. The lab comes to rest when the rate is spent.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit.core import SCHEDULES
from neuralkit.labs import map_views
from neuralkit.labs.controls import Action, Setting
from neuralkit.labs.map_settings import HORIZON, USUAL_LATTICE, map_settings
from neuralkit.labs.patterns import (
    RUNAWAY,
    STARTS,
    built_in,
    from_table,
    misclassified,
    quality_grade,
    starting_weights,
)
from neuralkit.labs.script import Script
from neuralkit.labs.table_lab import TableLab
from neuralkit.language import N_, _, ngettext
from neuralkit.matrix import (
    Indices,
    Matrix,
    Vector,
    best_matching_unit,
    euclidean,
    random_generator,
    rank_nearest,
)
from neuralkit.scenes.arithmetic import figure, number, term
from neuralkit.scenes.paper import Paper
from neuralkit.scenes.shapes import Panel, Scene, Tiles
from neuralkit.som import Lattice, Neighborhood, kohonen_update, unit_heights

SPENT = 1e-6  # a rate that moves nothing any more
QUICK_SEARCH = 3e6  # patterns × units × columns that can be searched for every frame
START = f"""
    import numpy as np
    from neuralkit.core import SCHEDULES
    from neuralkit.som import Lattice, Neighborhood, best_matching_unit, kohonen_update
    from neuralkit.som import initial_weights
    def value(schedule, first, since, t):
        return max(SCHEDULES[schedule](first, t // len(X) - since, {HORIZON}, 1), 0)
"""
LOOP = """
    sample = X[order[t % len(X)]]
    winner = best_matching_unit(weights, sample)
    influence = neighborhood.influence(winner, value(*radius, t))
    weights = kohonen_update(weights, sample, influence, value(*rate, t))
"""


class SOMLab(TableLab):
    name = "som"
    title = N_("Kohonen lab")
    invitation = N_("Can you win each letter a unit of its own? Then try the points and the fish.")
    guide = N_(
        "The unit nearest to a pattern wins, and moves towards it with its neighbours on the "
        "lattice. The U-matrix shows the gaps between neighbours. Touch one of its tiles to read "
        "that unit, or drag a unit of the mesh. On the points, restart with a radius of 0.5 to "
        "twist the map. Then rescue it: raise the radius to 4, and let it fall."
    )
    source = "patterns"
    touchable = (0, 1)

    def __init__(self, setup: Mapping[str, Any] | None = None) -> None:
        self.lattice_is_chosen = "lattice" in (setup or {})  # if so, a table is mapped on it
        super().__init__(setup)

    def settings(self) -> list[Setting]:
        return map_settings(self)

    def actions(self) -> list[Action]:
        return [Action("finish_iteration", _("One iteration"), "i")]

    def what_to_try(self) -> str:
        if self.has_run_away:
            return _("The kernel has pushed a unit out of all reach. Restart.")
        return {
            "characters": _(self.invitation),
            "spectra": _(
                "Neighbours learn like peaks. Put the units in a line, and see the order."
            ),
            "points": _("Twist the map: restart with a radius of 0.5. Then raise it to rescue it."),
        }.get(self.values["patterns"], _("Touch a unit, to see what it has learned and won."))

    def start(self) -> None:
        values, table = self.values, self.own_table
        self.patterns = (
            from_table(table) if table else built_in(values["patterns"], values["region"])
        )
        self.X, self.paper = self.patterns.X, Paper.of(self.patterns.X)
        self.points = self.paper.place(self.X)
        self.lattice = Lattice.grid([int(side) for side in values["lattice"].split("x")])
        self.neighborhood = Neighborhood(self.lattice, values["kernel"])
        self.weights = starting_weights(self.X, self.lattice, values["start"], self.seed)
        self.order = random_generator(self.seed).permutation(len(self.X))
        # Each of these holds a schedule, its first value, and the iteration at which it began.
        self.falls = {
            name: (values[f"{name}_schedule"], values[name], 0) for name in ("rate", "radius")
        }
        self.last: tuple[int, int, Matrix, Vector, float] | None = None
        self.chosen: int | None = None  # the unit that was touched, until the next single step
        self._search()
        self.history.append(self.error())
        seeded = f"np.random.default_rng({self.seed})"
        self.script = Script(
            START,
            self.patterns.code,
            f"lattice = Lattice.grid({self.lattice.shape})",
            f"neighborhood = Neighborhood(lattice, {values['kernel']!r})",
            f"weights = initial_weights({STARTS[values['start']]!r}, X, lattice, {seeded})",
            f"order = {seeded}.permutation(len(X))",
            *(f"{name} = {fall}" for name, fall in self.falls.items()),
            loop=LOOP,
            changing="weights",
            end="print(weights)",
        )

    def learn(self) -> None:
        row, rate = int(self.order[self.t % len(self.X)]), self.falling("rate")
        winner = best_matching_unit(self.weights, self.X[row])
        influence = self.neighborhood.influence(winner, self.falling("radius"))
        self.last = row, winner, self.weights, influence, rate
        self.weights = kohonen_update(self.weights, self.X[row], influence, rate)
        if (self.t + 1) % len(self.X) == 0:
            self._search()
            self.history.append(self.error())

    def step(self) -> None:
        self.chosen = None
        super().step()

    def finish_iteration(self) -> None:
        for _step in range(len(self.X) - self.t % len(self.X)):
            self.step()

    def falling(self, name: str) -> float:
        """Return the present rate or radius."""
        schedule, first, since = self.falls[name]
        return max(float(SCHEDULES[schedule](first, self.iteration - since, HORIZON, 1)), 0)

    def nearest(self) -> Indices:
        """Return each pattern's two nearest units, as (patterns, 2).

        A large map that is running keeps those of its last iteration, or it would spend nearly all
        its time on this search and little on learning.
        """
        is_quick = self.X.size * len(self.weights) <= QUICK_SEARCH
        if self._searched is not self.weights and (is_quick or self.paused or self.finished):
            self._search()
        return self._nearest

    def _search(self) -> None:
        self._nearest = rank_nearest(self.X, self.weights, min(len(self.weights), 2))[:, [0, -1]]
        self._searched, self._searched_at = self.weights, self.t

    def error(self) -> float:
        return float(euclidean(self.X, self.weights[self.nearest()[:, 0]]).mean())

    def topographic_error(self) -> float:
        """Return the share of patterns whose two nearest units do not touch, even at a corner."""
        first, second = self.lattice.positions[self.nearest().T]
        return float(np.mean(np.abs(first - second).max(axis=1) > 1))

    @property
    def iteration(self) -> Any:
        return self.t // len(self.X)

    @property
    def stride(self) -> int:
        return len(self.X)

    @property
    def finished(self) -> bool:
        return self.has_run_away or self.falling("rate") < SPENT

    @property
    def has_run_away(self) -> bool:
        return bool(np.abs(self.weights).max() > RUNAWAY)

    def now(self, name: str) -> Any:
        # A ramp always starts from 1, and its setting is its slope.
        is_falling = name in self.falls and self.falls[name][0] != "ramp"
        return round(self.falling(name), 4) if is_falling else self.values[name]

    def change(self, name: str, value: Any) -> None:
        if name == "lattice":
            self.lattice_is_chosen = True
        elif name == "patterns" and not (value == "own" and self.lattice_is_chosen):
            self.values["lattice"], self.lattice_is_chosen = USUAL_LATTICE[value], False
        elif name == "kernel":
            self.neighborhood = Neighborhood(self.lattice, value)
            self.script.assign(self.t, "neighborhood", f"Neighborhood(lattice, {value!r})")
        elif (falling := name.removesuffix("_schedule")) in self.falls:
            self._begin_fall(falling)
        if name in ("kernel", "radius", "radius_schedule"):
            self._revive_rate()

    def _begin_fall(self, name: str) -> None:
        self.falls[name] = self.values[f"{name}_schedule"], self.values[name], self.iteration
        self.script.assign(self.t, name, str(self.falls[name]))

    def _revive_rate(self) -> None:
        """Start a spent rate again, since without one no other change could have any effect."""
        if self.falling("rate") < self.values["rate"] / 2:
            self._begin_fall("rate")
            self.notice = _("The rate starts again too, so that the map can move.")

    def touch(self, panel: int, place: tuple[float, ...], first: bool) -> None:
        if panel == 1 and len(place) == 1 and 0 <= place[0] < len(self.weights):
            self.chosen = int(place[0])
        elif panel == 0 and self.shows_units:
            unit = map_views.unit_at(place, self.lattice)
            self.chosen = unit if 0 <= unit < len(self.weights) else None
        elif panel == 0 and len(place) == 2:
            if first or self.chosen is None:
                self.chosen = best_matching_unit(self.paper.place(self.weights), np.array(place))
            moved = self.paper.lift(place).clip(-1, 2).round(3)
            self.weights = self.weights.copy()
            self.weights[self.chosen] = moved
            self.script.assign(self.t, f"weights[{self.chosen}]", str(moved.tolist()))

    @property
    def shows_units(self) -> bool:
        fits = len(self.weights) <= map_views.MOST_SHOWN and self.X.shape[1] > 2
        return fits and self.values["view"] == "units"

    def draw(self) -> Scene:
        patterns, weights, lattice = self.patterns, self.weights, self.lattice
        row, winner = self.last[:2] if self.last else (None, None)
        marked, winners = winner if self.chosen is None else self.chosen, self.nearest()[:, 0]
        if not self.shows_units:
            main: Panel = map_views.over_patterns(
                patterns, self.paper, self.points, weights, lattice, row, marked
            )
        elif self.values["patterns"] == "characters":
            main = map_views.letters(patterns, weights, lattice, winners, marked)
        else:
            main = map_views.profiles(patterns, weights, lattice, winners, marked)
        side: tuple[Panel, ...] = (
            Tiles(_("U-matrix"), lattice, unit_heights(weights, lattice)),
            map_views.pull(self.neighborhood, self.falling("radius")),
            *self.curve(_("error")),
        )
        if total := len(patterns.names):
            wrong = misclassified(winners)
            caption = _("{total} patterns on {units} units: grade {grade}").format(
                total=total, units=total - wrong, grade=quality_grade(wrong, total)
            )
        else:
            caption = _("topographic error {share:.0%}").format(share=self.topographic_error())
        if age := self.t - self._searched_at:
            ago = ngettext("{figure}, {count:,} step ago", "{figure}, {count:,} steps ago", age)
            caption = ago.format(figure=caption, count=age)
        status = _("iteration {number:,}").format(number=self.iteration)
        return Scene(((main,), side), (7, 3), (caption,), status=status)

    def arithmetic(self) -> list[str]:
        lines = (
            self._reading(self.chosen) if self.chosen is not None and self.patterns.columns else []
        )
        if not self.last:
            return lines
        row, winner, before, influence, rate = self.last
        sample, names = self.X[row], self.patterns.names
        won = _("Pattern {pattern} is nearest to unit {unit}, at a distance of {distance}.")
        distance = figure(float(euclidean(sample, before[winner])))
        lines.append(
            won.format(pattern=names[row] if names else row, unit=winner, distance=distance)
        )
        column = int(np.abs(sample - before[winner]).argmax())
        after = kohonen_update(before, sample, influence, rate)
        for unit in [winner, *self.lattice.neighbors(winner)[:1]]:
            w, x, h = before[unit, column], sample[column], influence[unit]
            move = f"{number(rate, 3)}×{term(h)}×({figure(x)} − {term(w)})"
            lines.append(
                f"w[{unit}, {column}] ← {figure(w)} + {move} = {figure(after[unit, column])}"
            )
        return lines

    def _reading(self, unit: int) -> list[str]:
        """Return a unit's largest weights by name, and what the rows that it wins are."""
        weights, patterns = self.weights[unit], self.patterns
        largest = [f"{patterns.columns[at]} {weights[at]:.0%}" for at in np.argsort(-weights)[:3]]
        won = np.flatnonzero(self.nearest()[:, 0] == unit)
        counts = Counter(patterns.labels[row] for row in won if patterns.labels).most_common(3)
        return [
            _("Unit {unit}: {weights}").format(unit=unit, weights=", ".join(largest)),
            ", ".join(
                [_("rows {count}").format(count=len(won)), *(f"{n} {name}" for name, n in counts)]
            ),
        ]
