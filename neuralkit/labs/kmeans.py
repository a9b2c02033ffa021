"""The k-means lab: centres that you place, and the two moves that take turns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.clustering import KMeans, assign, kmeans_plus_plus, total_error
from neuralkit.labs.plane import PlaneLab
from neuralkit.labs.record import Script, each_step, literal, numbers_text, read_numbers
from neuralkit.labs.tables import Rows
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Matrix, Vector, best_matching_unit, random_generator
from neuralkit.scenes import MUTED, Mark, Points, Scene, centre_marks
from neuralkit.scenes.arithmetic import distance_line, mean_lines, number, vector
from neuralkit.scenes.controls import Choice, Setting, Slider

MOST_CENTRES = 10
DATA: dict[str, tuple[Any, dict[str, Any]]] = {
    "blobs": (datasets.make_blobs, {"centers": [[0, 0], [4, 1], [1, 4], [5, 5]], "noise": 0.55}),
    "moons": (datasets.make_moons, {}),
    "circles": (datasets.make_circles, {}),
    "even": (datasets.make_uniform, {}),
}
LOOP = each_step("""
    if (t - began) % 2:  # a round is shown as two steps: it assigns, and then it moves
        centres = next(steps).state["centres"]
""")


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

    labels: Indices | None  # as they were last assigned
    grabbed = 0  # the centre that is being dragged

    def settings(self) -> list[Setting]:
        tools = {"centre": _("move a centre"), "add": _("add points"), "erase": _("erase")}
        labels = _("blobs"), _("moons"), _("circles"), _("even")
        starts = {"random": _("random"), "spread": "k-means++"}
        return [
            Choice(_("pointer"), "centre", tools, name="tool"),
            *self.data_settings("blobs", dict(zip(DATA, labels, strict=True))),
            Slider(_("centres"), 4, range(1, MOST_CENTRES + 1), name="k", restarts=True),
            Choice(_("start"), "random", starts, name="start", restarts=True),
            Slider(_("steps/s"), 1.5, (0.5, 1, 1.5, 3, 10, 30), name="speed"),
        ]

    def remark(self) -> str:
        if not self.has_points:
            return _("Add a point for each centre.")
        if self.is_trapped:
            return _(
                "Trapped: neither move can help, yet another start ends on an error of {best}."
            ).format(best=number(self.best))
        if self.finished and self.values["data"] in ("moons", "circles"):
            straight = _("Points grouped with the other shape: {count}. Every border is straight.")
            return straight.format(count=self.strays())
        return super().remark()

    def goals(self) -> dict[str, Any]:
        return {
            "trap": self.is_trapped,
            "lower": self.finished and self.history[-1] < 6,
            "moons": self.finished and self.strays() <= 5,
        }

    def strays(self) -> int:
        """Return how many points lie in a cluster that is mostly of the other class."""
        members = np.equal.outer(assign(self.X, self.centres), range(len(self.centres)))
        return int(np.minimum(members[self.y == 0].sum(0), members[self.y == 1].sum(0)).sum())

    @property
    def is_trapped(self) -> bool:
        return self.finished and self.history[-1] > 1.2 * self.best + 1e-9

    def generate(self, name: str) -> Rows:
        # The points keep one seed, so that the errors of different starts can be compared.
        maker, settings = DATA[name]
        return self.simulated(maker, n=200, **settings)

    def start(self) -> None:
        data, k, rng = self.load_points(), self.values["k"], random_generator(self.seed)
        if len(self.placed) == k:
            centres = self.placed
        elif self.values["start"] == "spread" and len(self.X) >= k:
            centres = kmeans_plus_plus(self.X, k, rng)
        else:
            centres = rng.uniform(-1, 1, (k, 2)).round(3)
        self.script = Script(data, "from neuralkit import KMeans", loop=LOOP, end="print(centres)")
        self.trail: list[Matrix] = [centres]
        self._fit()

    def _fit(self) -> None:
        """Give the model the present points, and the centres to start from."""
        self.began, self.labels, self.history = self.t, None, []
        k, code = len(self.centres), f"{self.t}, {literal(self.centres)}"
        self.has_points = len(np.unique(self.X, axis=0)) >= k
        if self.has_points:
            self.steps = KMeans(k, self.centres, max_iter=10**6).fit_steps(self.X)
            self.round = self.steps.start
            code += f"\nsteps = KMeans({k}, init=centres, max_iter=10**6).fit_steps(X)"
        self.script.assign(self.t, "began, centres", code)

    def learn(self) -> None:
        if self.moves_next:
            self.round = next(self.steps)
            self.trail.append(self.round.state["centres"])
        else:
            self.labels = self.round.state["labels"]
        assert self.labels is not None
        self.history.append(total_error(self.X, self.labels, self.centres))
        if self.round.metrics.get("changes") == 0:  # the run is coming to rest
            self.best = KMeans(len(self.centres), random_state=0).fit(self.X).inertia_

    @property
    def centres(self) -> Matrix:
        return self.trail[-1]

    @property
    def moves_next(self) -> bool:
        """Whether the points have been assigned, and it is the centres' turn."""
        return (self.t - self.began) % 2 == 1

    @property
    def finished(self) -> bool:
        return not self.has_points or (self.moves_next and self.round.metrics.get("changes") == 0)

    def change(self, name: str, value: Any) -> None:
        if name in ("k", "start"):
            self.placed = np.zeros((0, 2))

    def new_seed(self) -> None:
        self.placed = np.zeros((0, 2))
        super().new_seed()

    def points_changed(self, line: str) -> None:
        self.script.note(self.t, line)
        self._fit()

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if tool != "centre":
            super().use(tool, at, first)
            return
        if first:
            self.grabbed = best_matching_unit(self.centres, at)
        self.placed = self.centres.round(3) + 0.0
        self.placed[min(self.grabbed, len(self.placed) - 1)] = at
        self.trail = [self.placed]
        self._fit()

    def drawing(self) -> dict[str, str]:
        placed = "" if self.own_table else numbers_text(self.placed)  # they tell of its rows
        return super().drawing() | ({"centres": placed} if placed else {})

    def restore(self, drawing: Mapping[str, str]) -> None:
        super().restore(drawing)
        self.placed = read_numbers("centres", drawing.get("centres", ""), 2, MOST_CENTRES, 1)

    def draw(self) -> Scene:
        marks: list[Mark] = [
            self.regions(lambda places: assign(places, self.centres)),
            Points(self.X, "dot", MUTED if self.labels is None else self.labels),
            *centre_marks(np.vstack(self.trail), len(self.centres)),
        ]
        captions = [_("next: move") if self.moves_next else _("next: assign")]
        if self.history:
            error = _("error {error}").format(error=number(self.history[-1]))
            captions = [error] if self.finished else [*captions, error]
        status = _("step {number:,}").format(number=self.t)
        columns = (self.plane(marks),), self.curve(_("error"))
        return Scene(columns, (5, 2), tuple(captions), status=status)

    def arithmetic(self) -> list[str]:
        if self.labels is None:
            return []
        if not self.moves_next:
            return list(mean_lines(self.X, self.labels, self.trail[-2], self.centres, most=2))
        x, centres = self.X[0], self.centres
        joins = _("Row 0, at {point}, joins c{centre}, the nearest.")
        distances = [distance_line(x, centres, centre) for centre in range(len(centres))]
        return [*distances, joins.format(point=vector(x), centre=self.labels[0])]
