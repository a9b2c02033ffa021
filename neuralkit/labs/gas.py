"""The gas lab: draw a shape, and change it while a growing neural gas takes it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit.clustering import connected_components
from neuralkit.datasets import REGIONS
from neuralkit.labs.plane import PlaneLab
from neuralkit.labs.record import Script, bits_text, each_step, read_bits
from neuralkit.language import N_, _
from neuralkit.matrix import Mask, Vector, euclidean, nearest_rows, random_generator
from neuralkit.scenes import FAINT, LIT, Field, Links, Mark, Plane, Points, Scene, grid_over
from neuralkit.scenes.arithmetic import pull_line, vector
from neuralkit.scenes.controls import Action, Choice, Setting, Slider
from neuralkit.som.gas import GAS_SETTINGS, Gas

SIDE = 32  # a shape is the inked cells of a square grid
SQUARE = np.array([[-1.0, -1.0], [1.0, 1.0]])
CELLS = grid_over(SQUARE, SIDE)
LAND = 2  # the colour of the ink
BRUSH = 0.15
MEASURED_EVERY = 100
GRID = f"""
    from neuralkit.datasets import REGIONS
    from neuralkit.matrix import euclidean
    ticks = (np.arange({SIDE}) + 0.5) / {SIDE // 2} - 1
    cells = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
"""
LOOP = each_step("""
    X = cells[ink]
    sample = X[rng.integers(len(X))] + rng.uniform(-blur, blur, 2)
    for event, state in gas.learn([sample]):
        pass
""")


class GasLab(PlaneLab):
    name = "gas"
    title = N_("Neural gas lab")
    invitation = N_("Draw an island while the gas grows, or rub a gap in the ring.")
    guide = N_(
        "Each sample from the shape pulls its nearest unit, and links it to the second nearest. "
        "Links that no sample renews grow old and break, and new units appear where the error is "
        "largest. Change the shape, and some units are left behind with nothing to win: you can "
        "drop them, and the eraser rubs out those under it."
    )
    drawn_names = ("ink",)
    stroke_gap = BRUSH

    def settings(self) -> list[Setting]:
        shapes = {"ring": _("ring"), "cross": _("cross"), "ell": "L", "square": _("square")}
        return [
            Choice(_("pointer"), "draw", {"draw": _("draw"), "erase": _("erase")}, name="tool"),
            *self.data_settings("ring", shapes, restarts=False),
            Slider(_("most units"), 120, (2, 5, 10, 20, 40, 80, 120, 200, 300), name="max_units"),
            Slider(_("grow every"), 50, (10, 20, 50, 100, 200, 500), name="insert_every"),
            Slider(_("oldest link"), 30, (2, 5, 10, 30, 50, 100, 200), name="max_age"),
            Slider(_("winner's rate"), 0.1, (0, 0.02, 0.05, 0.1, 0.2, 0.5, 1), name="winner_rate"),
            Slider(
                _("neighbours'"), 0.006, (0, 0.001, 0.006, 0.02, 0.05, 0.2), name="neighbor_rate"
            ),
            Slider(_("samples/s"), 500, (2, 10, 50, 200, 500, 2000, 5000), name="speed"),
        ]

    def actions(self) -> list[Action]:
        return [
            Action("drop_idle", _("Drop the idle units"), "d"),
            Action("clear", _("Wipe the shape"), "x"),
        ]

    def remark(self) -> str:
        if self.finished:
            return _("Draw a shape for the gas to grow over.")
        if self.has_settled and (count := self.stranded()) >= 3:
            idle = _("{count} units lie outside the shape. No sample reaches them, so they stay.")
            return idle.format(count=count)
        return super().remark()

    def goals(self) -> dict[str, Any]:
        pieces = connected_components(len(self.gas.weights), self.gas.edges()).max() + 1
        return {
            "islands": self.has_settled and pieces >= 3,
            "strand": self.has_settled and self.stranded() >= 10,
            "shatter": pieces >= 4,
            "halve": self.has_settled and self.history[-1] < 0.13 and self.gas.max_units <= 40,
        }

    @property
    def has_settled(self) -> bool:
        """Whether the gas has had time to answer the last change of shape."""
        return self.t - self.redrawn >= 1500 and not self.finished

    def stranded(self) -> int:
        """Return how many units lie well clear of the shape."""
        return int((nearest_rows(self.gas.weights, self.cells[self.ink])[1] > BRUSH).sum())

    def start(self) -> None:
        values, self.rng, self.redrawn = self.values, random_generator(self.seed), 0
        if self.own_table:
            data = self.load_points() + "\ncells, ink, blur = X, np.ones(len(X), bool), 0"
            self.cells, self.ink, self.blur = self.X, np.ones(len(self.X), dtype=bool), 0.0
        else:
            self.cells, self.blur = CELLS, 1 / SIDE
            data = f"{GRID}    {self._choose_shape()}\n    blur = {self.blur}"
        settings = {name: values[name] for name in GAS_SETTINGS}
        self.gas = Gas(self.rng.uniform(-1, 1, (2, 2)), **settings)
        self.last: dict[str, Any] = {}  # the state of the last "sample"
        self.script = Script(
            data,
            f"from neuralkit.som import Gas\nrng = np.random.default_rng({self.seed})",
            f"settings = {settings}\ngas = Gas(rng.uniform(-1, 1, (2, 2)), **settings)",
            loop=LOOP,
            end="print(gas.weights, gas.edges())",
        )

    def _choose_shape(self) -> str:
        """Ink the shape that the settings name, and return the Python that does so."""
        self.redrawn = self.t
        if (name := self.values["data"]) != "drawn":
            self.ink = REGIONS[name](*CELLS.T)
            return f"ink = REGIONS[{name!r}](*cells.T)"
        self.ink = self.drawn_ink
        digits = f"bytes.fromhex({bits_text(self.ink)!r})"
        return f"ink = np.unpackbits(np.frombuffer({digits}, np.uint8)) > 0"

    def sample(self) -> Vector:
        """Return a place in the shape as it now is."""
        X = self.cells[self.ink]
        return np.asarray(X[self.rng.integers(len(X))] + self.rng.uniform(-self.blur, self.blur, 2))

    def learn(self) -> None:
        gas, start = self.gas, {"before": self.gas.weights.copy(), "rate": self.gas.winner_rate}
        for event, state in gas.learn([self.sample()]):
            if event == "sample":  # which comes before any unit is renumbered
                self.last = start | state | {"weights": gas.weights}
        if self.t % MEASURED_EVERY == 0:
            self.history.append(nearest_rows(self.cells[self.ink], gas.weights)[1].mean())

    @property
    def finished(self) -> bool:
        return not self.ink.any()

    def change(self, name: str, value: Any) -> None:
        """One shape takes another's place under the running gas. A table needs a new start."""
        if name == "data" and (value == "own" or self.cells is not CELLS):
            self.restart()
        elif name == "data":
            self.script.note(self.t, self._choose_shape())
        elif name in GAS_SETTINGS:
            setattr(self.gas, name, value)
            self.script.assign(self.t, f"gas.{name}", value)
        if name == "max_units":
            self._drop(np.arange(len(self.gas.weights)) >= value)

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if not self.may_edit(0):
            return
        under, inks = euclidean(CELLS, at) < BRUSH, tool == "draw"
        if (self.ink[under] != inks).any():
            self.ink = self.drawn_ink = np.where(under, inks, self.ink)
            self.values["data"], self.redrawn = "drawn", self.t
            brush = f"euclidean(cells, {at.tolist()}) < {BRUSH}"
            self.script.note(self.t, f"ink[{brush}] = {inks}")
        if not inks:
            self._drop(euclidean(self.gas.weights, at) < BRUSH)

    def drop_idle(self) -> None:
        if self.ink.any():
            winners = nearest_rows(self.cells[self.ink], self.gas.weights)[0]
            self._drop(np.bincount(winners, minlength=len(self.gas.weights)) == 0)

    def _drop(self, lost: Mask) -> None:
        """Remove some units, and those linked only to them. One link always stays."""
        edges = self.gas.edges()
        kept = edges[~lost[edges].any(axis=1)]
        units = np.setdiff1d(np.arange(len(lost)), kept if len(kept) else edges[0]).tolist()
        if units:
            self.gas.remove(units)
            self.script.note(self.t, f"gas.remove({units})")

    def clear(self) -> None:
        self.drawn_ink = np.zeros(len(CELLS), dtype=bool)
        self.values["data"] = "drawn"
        self.restart()

    def drawing(self) -> dict[str, str]:
        return {"ink": bits_text(self.drawn_ink)} if self.drawn_ink.any() else {}

    def restore(self, drawing: Mapping[str, str]) -> None:
        blank = "0" * (len(CELLS) // 4)
        self.drawn_ink = read_bits("ink", drawing.get("ink", blank), len(CELLS), 1, 1)[0]

    def draw(self) -> Scene:
        weights, edges = self.gas.weights, self.gas.edges()
        pieces = connected_components(len(weights), edges)
        colors = pieces + (pieces >= LAND)
        marks: list[Mark] = [Links(weights, edges, colors[edges[:, 0]])]
        marks.append(Points(weights, "unit", colors))
        if self.last and (self.paused or self.values["speed"] <= 10):
            marks.append(Points(self.last["sample"], "sample", LIT))
        if self.own_table:
            plane = self.plane([Points(self.X, "cloud"), *marks])
        else:
            land = Field(np.where(self.ink, LAND, FAINT).reshape(SIDE, SIDE))
            plane = Plane([land, *marks], SQUARE, title=_("shape"))
        captions = (
            _("units {count}").format(count=len(weights)),
            _("pieces {count}").format(count=pieces.max() + 1),
        )
        status = _("sample {number:,}").format(number=self.t)
        columns = (plane,), self.curve(_("error"), MEASURED_EVERY)
        return Scene(columns, (5, 2), captions, status=status)

    def arithmetic(self) -> list[str]:
        if not (last := self.last):
            return []
        nearest = _("x = {sample}: unit {winner} wins, and is linked afresh to unit {second}.")
        winner, x = last["winner"], last["sample"]
        column = int(np.abs(x - last["before"][winner]).argmax())
        move = pull_line(last, winner, column, last["rate"])
        return [nearest.format(sample=vector(x), winner=winner, second=last["second"]), move]
