"""The k-means lab: centres that you place, and the two moves that take turns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.clustering import assign, kmeans_plus_plus, move_centres, total_error
from neuralkit.labs.address import numbers_text, read_numbers
from neuralkit.labs.controls import Action, Choice, Number, Setting
from neuralkit.labs.own_table import Rows
from neuralkit.labs.plane import PlaneLab
from neuralkit.labs.script import Script, literal
from neuralkit.language import N_, _
from neuralkit.matrix import (
    Indices,
    Matrix,
    Vector,
    best_matching_unit,
    random_generator,
    squared_euclidean,
)
from neuralkit.scenes.arithmetic import figure, number, vector
from neuralkit.scenes.shapes import MUTED, Mark, Points, Scene
from neuralkit.scenes.spaces import centre_marks

MOST_CENTRES = 10
DATA: dict[str, tuple[Any, dict[str, Any]]] = {
    "blobs": (datasets.make_blobs, {"centers": [[0, 0], [4, 1], [1, 4], [5, 5]], "noise": 0.55}),
    "moons": (datasets.make_moons, {}),
    "circles": (datasets.make_circles, {}),
    "even": (datasets.make_uniform, {}),
}
LOOP = """
    if labels is None:
        labels = assign(X, centres)
    else:
        centres, labels = move_centres(X, labels, centres), None
"""


class KMeansLab(PlaneLab):
    name = "kmeans"
    title = N_("k-means lab")
    invitation = N_("Drag the centres about. Can you find a start that traps them?")
    guide = N_(
        "Two moves take turns: each point is assigned to its nearest centre, and each centre moves "
        "to the mean of its points. Neither can raise the error, so the run comes to rest, though "
        "not always at the best answer. Pause, place the centres and step. Then try the moons."
    )
    drawn_names = ("points", "centres")
    waits_for_hand = True

    def settings(self) -> list[Setting]:
        tools = {"centre": _("move a centre"), "add": _("add points"), "erase": _("erase")}
        data = {
            "blobs": _("blobs"),
            "moons": _("moons"),
            "circles": _("circles"),
            "even": _("even"),
        }
        starts = {"random": _("random"), "spread": "k-means++"}
        return [
            Choice("tool", _("pointer"), "centre", tools),
            *self.data_settings("blobs", data),
            Number("k", _("centres"), 4, range(1, MOST_CENTRES + 1), restarts=True),
            Choice("start", _("start"), "random", starts, restarts=True),
            Number("speed", _("steps/s"), 1.5, (0.5, 1, 1.5, 3, 10, 30)),
        ]

    def actions(self) -> list[Action]:
        return [Action("clear", _("Clear the points"), "x")]

    def generate(self, name: str) -> Rows:
        # The points keep one seed, so that the errors of different starts can be compared.
        maker, settings = DATA[name]
        return self.simulated(maker, n=200, **settings)

    def start(self) -> None:
        data, k, rng = self.load_points(), self.values["k"], random_generator(self.seed)
        first = f"rng = np.random.default_rng({self.seed})\n"
        if len(self.placed) == k:
            self.centres, first = self.placed.copy(), f"centres = {literal(self.placed)}"
        elif self.values["start"] == "spread" and len(self.X) >= k:
            self.centres = kmeans_plus_plus(self.X, k, rng)
            first += "from neuralkit.clustering import kmeans_plus_plus\n"
            first += f"centres = kmeans_plus_plus(X, {k}, rng)"
        else:
            self.centres = rng.uniform(-1, 1, (k, 2))
            first += f"centres = rng.uniform(-1, 1, ({k}, 2))"
        self.labels: Indices | None = None  # None while it is the turn of `assign`
        self.trail: list[Matrix] = [self.centres]
        self._unsettle()
        self.script = Script(
            data,
            "from neuralkit.clustering import assign, move_centres",
            first,
            "labels = None",
            loop=LOOP,
            changing="centres, labels",
            end="print(centres)",
        )

    def learn(self) -> None:
        if self.labels is None:
            self.labels = assign(self.X, self.centres)
            self.is_settled = self.shown is not None and np.array_equal(self.labels, self.shown)
            self.shown: Indices | None = self.labels
        else:
            self.centres, self.labels = move_centres(self.X, self.labels, self.centres), None
            self.trail.append(self.centres)
        assert self.shown is not None
        self.history.append(total_error(self.X, self.shown, self.centres))

    @property
    def finished(self) -> bool:
        return self.is_settled or not len(self.X)

    def _unsettle(self) -> None:
        self.labels, self.shown, self.is_settled = None, None, False
        self.history = []

    def change(self, name: str, value: Any) -> None:
        if name in ("k", "start"):
            self.placed = np.zeros((0, 2))

    def new_seed(self) -> None:
        self.placed = np.zeros((0, 2))
        super().new_seed()

    def points_changed(self, line: str) -> None:
        self._unsettle()
        self.script.note(self.t, line + "\nlabels = None")

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if tool != "centre":
            super().use(tool, at, first)
            return
        if first:
            self.grabbed = best_matching_unit(self.centres, at)
        self.centres = self.centres.copy()
        self.centres[min(self.grabbed, len(self.centres) - 1)] = at
        self.centres = self.placed = self.centres.round(3) + 0.0
        self.trail = [self.centres]
        self._unsettle()
        self.script.assign(self.t, "labels, centres", f"None, {literal(self.centres)}")

    def drawing(self) -> dict[str, str]:
        placed = {"centres": numbers_text(self.placed)} if len(self.placed) else {}
        return super().drawing() | placed

    def restore(self, drawing: Mapping[str, str]) -> None:
        super().restore(drawing)
        self.placed = read_numbers("centres", drawing.get("centres", ""), 2, MOST_CENTRES, 1)

    def draw(self) -> Scene:
        marks: list[Mark] = [
            self.regions(lambda places: assign(places, self.centres)),
            Points(self.X, "dot", MUTED if self.shown is None else self.shown),
            *centre_marks(np.vstack(self.trail), len(self.centres)),
        ]
        captions = [_("next: assign") if self.labels is None else _("next: move")]
        if self.shown is not None:
            error = _("error {error}").format(error=number(self.history[-1]))
            captions = [error] if self.finished else [*captions, error]
        status = _("step {number:,}").format(number=self.t)
        columns = (self.plane(marks),), self.curve(_("error"))
        return Scene(columns, (5, 2), tuple(captions), status=status)

    def arithmetic(self) -> list[str]:
        if self.shown is None:
            return []
        if self.labels is not None:
            squares = ", ".join(map(figure, squared_euclidean(self.X[0], self.centres)))
            line = _("Assign: the point {point} goes to centre {centre}, the nearest.")
            return [
                line.format(point=vector(self.X[0]), centre=self.labels[0] + 1),
                _("Its squared distances: {squares}").format(squares=squares),
            ]
        lines = []
        for cluster, centre in enumerate(self.centres):
            members = self.X[self.shown == cluster]
            mean = f"{vector(members.sum(axis=0))} / {len(members)} = {vector(centre)}"
            moved = _("Move: centre {centre} ← {mean}")
            idle = _("Move: centre {centre} has no points, and stays.")
            lines.append((moved if len(members) else idle).format(centre=cluster + 1, mean=mean))
        return lines
