"""The Kohonen lab: a map whose every setting can change while it trains.

After Álvarez Llorente et al. An iteration presents every pattern once, in an order that the seed
fixes. The rate and the radius each fall from the value last given, since the moment it was given.
A new radius or kernel also restarts a rate that has lost over half its value, so that the map can
move. The lab comes to rest when the rate is spent.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neuralkit import datasets, scenes
from neuralkit.core import SCHEDULES
from neuralkit.labs.record import Script
from neuralkit.labs.tables import OwnTable, Rows, TableLab, generated
from neuralkit.language import N_, _, ngettext
from neuralkit.matrix import Indices, Matrix, Vector, euclidean, random_generator, rank_nearest
from neuralkit.scenes import FAINT, LIT, MODEL, MUTED, Mark, Plane, Points, Texts, arrow, line
from neuralkit.scenes.arithmetic import figure, pull_line
from neuralkit.scenes.controls import Action, Choice, Setting, Slider, refusal
from neuralkit.som import Lattice, Neighborhood, initial_weights, train_online, unit_heights

HORIZON = 100  # the iterations over which the linear and exponential schedules run out
MOST_UNITS = 900
MOST_SHOWN = 36  # units that get a picture each
LATTICES = ("9", "3x3", "2x2x3", "4x4", "6x6", "50", "8x8", "3x4x4", "12x12")
USUAL_LATTICE = {"characters": "3x3", "spectra": "3x3", "points": "8x8"}  # or else 4x4
FALLING = ("rate", "radius")
STARTS = {"random": "random", "plane": "pca"}
SPENT = 1e-6  # a rate that moves nothing any more
RUNAWAY = 1e6  # patterns lie within 0 to 1, so a weight this large is not coming back
QUICK_SEARCH = 3e6  # patterns × units × columns that can be searched for every frame
START = f"""
    from neuralkit.core import SCHEDULES
    from neuralkit.som import Lattice, Neighborhood, initial_weights, train_online
    def falling(schedule, first, since, t):
        return np.maximum(SCHEDULES[schedule](first, t // len(X) - since, {HORIZON}, 1), 0)
"""
LOOP = """
    t = np.arange({first}, {last})
    plan = order[t % len(X)], falling(*rate, t), falling(*radius, t)
    for weights, winner, influence in train_online(weights, X, *plan, neighborhood):
        pass
"""


def built_in(kind: str, region: str) -> Rows:
    """Return the "characters", the "spectra", the "fish", or "points" that fill a region."""
    if kind == "characters":
        letters = generated(datasets.load_letters, _("letters"), which="ABCDEFGHI")
        return replace(letters, names=(*"ABCDEFGHI",))
    if kind == "spectra":
        spectra = generated(datasets.make_spectra, _("simulated spectra"), n=9, noise=0)
        return replace(spectra, names=(*"123456789",))
    if kind == "points":
        return generated(datasets.make_uniform, _("simulated points"), n=300, region=region)
    from neuralkit.trophic.corumba import real_stomachs  # slow to load

    fish = real_stomachs()
    code = "from neuralkit.trophic.corumba import real_stomachs\nX = real_stomachs().proportions"
    species, y = np.unique(fish.species, return_inverse=True)
    foods, guilds = tuple(map(_, fish.foods)), tuple(map(_, fish.food_guilds))
    return Rows(fish.proportions, y, code, _("53 real stomachs"), (*species,), foods, guilds)


def from_table(table: OwnTable) -> Rows:
    """Return all of a table's measurements, each stretched to run from 0 to 1, with their gaps."""
    label = next((each for each in table.groupings if each not in table.measures), None)
    rows = table.rows(sorted(table.measures, key=table.table.columns.index), label, gaps=True)
    return replace(rows.stretched(), groups=rows.columns)


def misclassified(winners: Indices) -> int:
    """Return how many patterns find their unit already taken by another."""
    return len(winners) - len(np.unique(winners))


class Sides(Choice):
    """A lattice: one of the options, or any other 1 to 3 sides."""

    def checked(self, value: object) -> str:
        text = re.sub("[X×,]", "x", str(value).replace(" ", ""))
        has_sides = re.fullmatch(r"[1-9][0-9]{0,2}(x[1-9][0-9]{0,2}){0,2}", text)
        if has_sides and math.prod(map(int, text.split("x"))) <= MOST_UNITS:
            return text
        allowed = _("1 to 3 sides, such as 9, 3x3 or 2x2x3, and at most {most} units")
        raise refusal(self.name, allowed.format(most=MOST_UNITS), value)


class SOMLab(TableLab):
    name = "som"
    title = N_("Kohonen lab")
    invitation = N_("Watch the net unfold. Then drag a unit away, or restart with a small radius.")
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
        kind = self.values.get("patterns", "points")
        usual, is_flat = USUAL_LATTICE.get(kind, "4x4"), kind == "points"
        kinds = {"points": _("points"), "characters": _("letters")}
        kinds |= {"spectra": _("spectra"), "fish": _("fish")}
        regions = {"cross": _("cross"), "square": _("square"), "ring": _("ring"), "ell": "L"}
        formulas = {
            "constant": _("constant"),
            "inverse": "1/t",
            "inverse_sqrt": "1/√t",
            "inverse_fourth_root": "1/t^(1/4)",
            "linear": f"1 − t/{HORIZON}",
            "exponential": f"exp(−t/{HORIZON // 4})",
            "ramp": _("1 − value×t"),
        }
        kernels = {
            "gaussian": _("Gaussian"),
            "bubble": _("bubble"),
            "cut_gaussian": _("cut Gaussian"),
            "epanechnikov": "Epanechnikov",
            "mexican_hat": _("Mexican hat"),
            "square": _("square"),
        }
        sides = (*LATTICES, self.values.get("lattice", LATTICES[0]))
        lattices = {each: each.replace("x", "×") for each in sides}
        starts = {"random": _("random"), "plane": _("on a plane")}
        views = {"units": _("each unit"), "mesh": _("the mesh")}
        radii = (0, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20)
        return [
            Slider(_("rate"), 0.3, (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1), name="rate"),
            Choice(_("rate falls"), "exponential", formulas, name="rate_schedule"),
            Slider(_("radius"), 2.0, radii, name="radius", most=1e6),
            Choice(_("radius falls"), "exponential", formulas, name="radius_schedule"),
            Choice(_("kernel"), "gaussian", kernels, name="kernel"),
            Slider(_("iterations/s"), 2.0, (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50), name="speed"),
            self.data_setting(_("patterns"), "points", kinds),
            Choice(_("region"), "cross", regions, name="region", restarts=True, shown=is_flat),
            Sides(_("lattice"), usual, lattices, name="lattice", restarts=True),
            Choice(_("start"), "random", starts, name="start", restarts=True),
            Choice(_("show"), "units", views, name="view", shown=not is_flat),
        ]

    def changed_settings(self) -> dict[str, Any]:
        """A link names its patterns, so that it does not depend on which the lab opens on."""
        changed = super().changed_settings()
        return changed if self.own_table or not changed else {"patterns": "points"} | changed

    def actions(self) -> list[Action]:
        return [Action("finish_iteration", _("One iteration"), "i")]

    def remark(self) -> str:
        if self.has_run_away:
            return _("The kernel has pushed a unit out of all reach. Restart.")
        if self.values["patterns"] == "spectra":
            return _("Neighbours learn like peaks. Put the units in a line, and see the order.")
        if self.values["patterns"] == "characters":
            return _("Each picture is a unit, under the letters that it wins. Can each win one?")
        if self.patterns.columns:
            return _("Touch a unit, to see what it has learned and won.")
        twist = _("The net is twisted, and so small a radius cannot undo that. Raise it.")
        return twist if self.is_twisted else ""

    def goals(self) -> dict[str, Any]:
        return {
            "twist": self.is_twisted,
            "rescue": self.topographic_error() < 0.03 and self.error() < 0.05,
            "crush": self.iteration >= 20 and np.ptp(self.weights, axis=0).max() < 0.25,
            "letters": not misclassified(self.nearest()[:, 0]),
        }

    @property
    def is_twisted(self) -> bool:
        is_set = self.iteration >= 10 and self.falling("radius", self.t) < 0.75
        return is_set and len(self.lattice.shape) == 2 and self.topographic_error() > 0.25

    def start(self) -> None:
        values, table, start = self.values, self.own_table, STARTS[self.values["start"]]
        kind = values["patterns"]
        self.patterns = from_table(table) if table else built_in(kind, values["region"])
        self.X, self.paper = self.patterns.X, scenes.Paper.of(self.patterns.X)
        self.stride = len(self.X)
        self.lattice = Lattice.grid([int(side) for side in values["lattice"].split("x")])
        self.neighborhood = Neighborhood(self.lattice, values["kernel"])
        self.weights = initial_weights(start, self.X, self.lattice, random_generator(self.seed))
        self.order = random_generator(self.seed).permutation(len(self.X))
        # Each of these holds a schedule, its first value, and the iteration at which it began.
        self.falls = {name: (values[f"{name}_schedule"], values[name], 0) for name in FALLING}
        self.last: tuple[int, int, Matrix, Vector, float] | None = None
        self.steps = self._train()
        self.chosen: int | None = None  # the unit that was touched, until the next single step
        self._search()
        self.history.append(self.error())
        seeded = f"np.random.default_rng({self.seed})"
        self.script = Script(
            START,
            self.patterns.code,
            f"lattice = Lattice.grid({self.lattice.shape})",
            f"neighborhood = Neighborhood(lattice, {values['kernel']!r})",
            f"weights = initial_weights({start!r}, X, lattice, {seeded})",
            f"order = {seeded}.permutation(len(X))",
            *(f"{name} = {fall}" for name, fall in self.falls.items()),
            loop=LOOP,
            end="print(weights)",
        )

    def _train(self) -> Iterator[tuple[Matrix, int, Vector]]:
        """Yield the map's own steps, from where the run stands. Any change calls this again."""
        while True:
            t = self.t + np.arange(len(self.X))
            plan = self.order[t % len(t)], self.falling("rate", t), self.falling("radius", t)
            yield from train_online(self.weights, self.X, *plan, self.neighborhood)

    def learn(self) -> None:
        before, (self.weights, winner, influence) = self.weights, next(self.steps)
        row, rate = int(self.order[self.t % len(self.X)]), self.falling("rate", self.t)
        self.last = row, winner, before, influence, rate
        if (self.t + 1) % len(self.X) == 0:
            self._search()
            self.history.append(self.error())

    def step(self) -> None:
        self.chosen = None
        super().step()

    def finish_iteration(self) -> None:
        for _step in range(len(self.X) - self.t % len(self.X)):
            self.step()

    def falling(self, name: str, t: Any) -> Any:
        """Return the rate or the radius at a step, or at each of many."""
        schedule, first, since = self.falls[name]
        return np.maximum(SCHEDULES[schedule](first, t // len(self.X) - since, HORIZON, 1), 0)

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
    def finished(self) -> bool:
        return self.has_run_away or bool(self.falling("rate", self.t) < SPENT)

    @property
    def has_run_away(self) -> bool:
        return bool(np.abs(self.weights).max() > RUNAWAY)

    def now(self, name: str) -> Any:
        # A ramp always starts from 1, and its setting is its slope.
        is_falling = name in self.falls and self.falls[name][0] != "ramp"
        return round(float(self.falling(name, self.t)), 4) if is_falling else self.values[name]

    def change(self, name: str, value: Any) -> None:
        if name == "lattice":
            self.lattice_is_chosen = True
        elif name == "patterns" and not (value == "own" and self.lattice_is_chosen):
            self.values["lattice"], self.lattice_is_chosen = USUAL_LATTICE.get(value, "4x4"), False
        elif name == "kernel":
            self.neighborhood = Neighborhood(self.lattice, value)
            self.script.assign(self.t, "neighborhood", f"Neighborhood(lattice, {value!r})")
        elif (falling := name.removesuffix("_schedule")) in self.falls:
            self._begin_fall(falling)
        is_spent = self.falling("rate", self.t) < self.values["rate"] / 2
        if is_spent and name in ("kernel", "radius", "radius_schedule"):
            self._begin_fall("rate")
            self.notice = _("The rate starts again too, so that the map can move.")
        self.steps = self._train()

    def _begin_fall(self, name: str) -> None:
        self.falls[name] = self.values[f"{name}_schedule"], self.values[name], self.iteration
        self.script.assign(self.t, name, self.falls[name])

    def touch(self, panel: int, place: tuple[float, ...], first: bool) -> None:
        if panel == 1 and len(place) == 1 and 0 <= place[0] < len(self.weights):
            self.chosen = int(place[0])
        elif panel == 0 and self.shows_units:
            unit = unit_at(place, self.lattice)
            self.chosen = unit if 0 <= unit < len(self.weights) else None
        elif panel == 0 and len(place) == 2:
            if first or self.chosen is None:
                gaps = euclidean(self.paper.place(self.weights), np.array(place))
                self.chosen = int(gaps.argmin())
            moved = self.paper.lift(place).clip(-1, 2).round(3)
            self.weights, self.steps, self.last = self.weights.copy(), self._train(), None
            self.weights[self.chosen] = moved
            self.script.assign(self.t, f"weights[{self.chosen}]", moved.tolist())

    @property
    def shows_units(self) -> bool:
        fits = len(self.weights) <= MOST_SHOWN and self.X.shape[1] > 2
        return fits and self.values["view"] == "units"

    def draw(self) -> scenes.Scene:
        patterns, weights, lattice = self.patterns, self.weights, self.lattice
        row, winner = self.last[:2] if self.last else (None, None)
        marked, winners = winner if self.chosen is None else self.chosen, self.nearest()[:, 0]
        view = MapView(patterns, weights, lattice, winners, marked)
        units = view.letters if self.values["patterns"] == "characters" else view.profiles
        main = units() if self.shows_units else view.mesh(self.paper, row)
        heights = scenes.Tiles(lattice, unit_heights(weights, lattice), title=_("U-matrix"))
        kernel = pull(self.neighborhood, self.falling("radius", self.t))
        if total := len(patterns.names):
            caption = _("{total} patterns on {units} units")
            caption = caption.format(total=total, units=len(set(winners)))
        else:
            caption = _("topographic error {share:.0%}").format(share=self.topographic_error())
        if self._searched is not weights and (age := self.t - self._searched_at):
            ago = ngettext("{figure}, {count:,} step ago", "{figure}, {count:,} steps ago", age)
            caption = ago.format(figure=caption, count=age)
        status = _("iteration {number:,}").format(number=self.iteration)
        columns = (main,), (heights, kernel, *self.curve(_("error")))
        return scenes.Scene(columns, (7, 3), (caption,), status=status)

    def arithmetic(self) -> list[str]:
        is_read = self.chosen is not None and self.patterns.columns
        return [*(self._reading(self.chosen or 0) if is_read else ()), *self._last_step()]

    def gist(self, count: int) -> list[str]:
        return self.arithmetic()[:count]

    def _last_step(self) -> Iterator[str]:
        """Yield who won, and how it and a neighbour moved in the column that was farthest off."""
        if self.last:
            row, winner, before, influence, rate = self.last
            x, name = self.X[row], self.patterns.names[row] if self.patterns.names else row
            won = _("Pattern {pattern} is nearest to unit {unit}, at a distance of {distance}.")
            distance = figure(float(euclidean(x, before[winner])))
            yield won.format(pattern=name, unit=winner, distance=distance)
            state = {"sample": x, "before": before, "weights": self.weights}
            column = int(np.nanargmax(np.abs(x - before[winner])))
            for unit in [winner, *self.lattice.neighbors(winner)[:1]]:
                yield pull_line(state, unit, column, rate, influence[unit])

    def _reading(self, unit: int) -> Iterator[str]:
        """Yield a unit's largest weights by name, and what the rows that it wins are."""
        weights, patterns = self.weights[unit], self.patterns
        first = np.argsort(-weights)[: 3 if patterns.bounds is None else 8]
        largest = [f"{patterns.columns[at]} {patterns.amount(at, weights[at])}" for at in first]
        yield _("Unit {unit}: {weights}").format(unit=unit, weights=", ".join(largest))
        won = np.flatnonzero(self.nearest()[:, 0] == unit)
        counts = Counter(patterns.classes[patterns.y[row]] for row in won if patterns.classes)
        kinds = [f"{count} {name}" for name, count in counts.most_common() if name]
        yield ", ".join([_("rows {count}").format(count=len(won)), *kinds[:3]])


@dataclass(frozen=True, eq=False)
class MapView:
    """A map at one moment, with each pattern's winner and the unit that is to stand out."""

    patterns: Rows
    weights: Matrix
    lattice: Lattice
    winners: Indices
    marked: int | None

    def letters(self) -> scenes.Pictures:
        """Return each unit's weights as a picture, under the letters that it wins."""
        levels, title = scenes.as_pictures(self.weights.clip(0, 1)), _("what each unit has learned")
        captions = [self._won(unit) for unit in range(len(levels))]
        return scenes.Pictures(levels, captions, self.marked, _across(self.lattice), title=title)

    def profiles(self) -> Plane:
        """Return each unit's weights as a curve or, if the columns have groups, coloured bars."""
        across, groups = _across(self.lattice), list(dict.fromkeys(self.patterns.groups))
        colors = np.array([groups.index(each) for each in self.patterns.groups], dtype=np.intp)
        x, up = np.linspace(0.1, 0.9, self.weights.shape[1]), (0, 0.7)
        marks: list[Mark] = []
        for unit, heights in enumerate(self.weights.clip(0, 1)):
            row, column = divmod(unit, across)
            feet = np.column_stack([column + x, np.full(len(x), -row - 0.95)])
            if groups:
                marks.append(arrow(feet, feet + np.outer(heights, up), colors, arrows=False))
            else:
                for pattern in self.patterns.X[self.winners == unit]:
                    marks.append(line(feet + np.outer(pattern, up), FAINT))
                marks.append(line(feet + np.outer(heights, up), MODEL))
            corner = np.array([column + 0.5, -row - 0.13])
            marks.append(Texts(corner, self._won(unit), LIT if unit == self.marked else MUTED))
        box = np.array([[0, -math.ceil(len(self.weights) / across)], [across, 0]], dtype=float)
        legend = [scenes.LegendEntry(name, index, "knot") for index, name in enumerate(groups)]
        return Plane(marks, box, equal=False, title=self.patterns.note, legend=legend)

    def mesh(self, paper: scenes.Paper, row: int | None) -> Plane:
        """Return the mesh among the patterns, of which `row` has just been shown."""
        points, units = paper.place(self.patterns.X), paper.place(self.weights)
        links = scenes.mesh_links(units, self.lattice)
        marks: list[Mark] = [Points(points, "cloud"), links, Points(units, "knot", MODEL)]
        if self.patterns.names:
            marks.append(Texts(points, self.patterns.names))
        elif row is not None:
            marks.append(Points(points[row], "sample", LIT))
        if self.marked is not None:
            marks.append(Points(units[self.marked], "winner", LIT))
        plane = paper.plane(self.patterns.note, points, marks)
        return self.patterns.in_own_units(plane, 0) if len(self.patterns.columns) == 2 else plane

    def _won(self, unit: int) -> str:
        """Return the names of the patterns that a unit wins, or else how many they are."""
        rows, names = np.flatnonzero(self.winners == unit), self.patterns.names
        return ("".join(names[row] for row in rows) if names else str(len(rows) or "")) or "·"


def unit_at(place: tuple[float, ...], lattice: Lattice) -> int:
    """Return the unit at a place in the letters or in the profiles."""
    if len(place) != 2:
        return int(place[0])
    column = min(max(int(place[0]), 0), _across(lattice) - 1)
    return int(-place[1]) * _across(lattice) + column


def pull(neighborhood: Neighborhood, radius: float) -> scenes.Bars:
    """Return the pull on each unit along a row, when the winner is the one in the middle."""
    length = neighborhood.lattice.shape[-1]
    pulls = neighborhood.influence(length // 2, radius)[:length]
    return scenes.Bars(pulls, color=MODEL, span=(0, 1), title=_("kernel"))


def _across(lattice: Lattice) -> int:
    """Return how many units go in a row. Layers go one below another, and a line wraps."""
    return lattice.shape[-1] if len(lattice.shape) > 1 else math.isqrt(lattice.n_units - 1) + 1
