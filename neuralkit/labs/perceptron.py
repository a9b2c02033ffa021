"""The perceptron lab: points of two classes, and a line that you or the rule can move."""

from dataclasses import replace
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.core import Step
from neuralkit.feedforward import Perceptron, threshold
from neuralkit.labs.plane import PlaneLab
from neuralkit.labs.record import Script, each_step
from neuralkit.labs.tables import OwnTable, Rows
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Matrix, Vector
from neuralkit.scenes import ALARM, INK, LIT, LegendEntry, Points, Scene, arrow, boundary
from neuralkit.scenes.arithmetic import perceptron_lines
from neuralkit.scenes.controls import Setting, Slider

WEIGHTS = ("w1", "w2", "bias")
STOPS = [tenths / 10 for tenths in range(-20, 21)]
BLOBS: dict[str, dict[str, Any]] = {
    "apart": {"centers": [[-1, -0.6], [1, 0.6]], "noise": 0.4},
    "overlapping": {"centers": [[-1, -0.6], [1, 0.6]], "noise": 1.0},
    "xor": {"centers": [[-1, -1], [1, -1], [1, 1], [-1, 1]], "noise": 0.3},
}
LOOP = each_step("""
    next(step for step in steps if step.event == "sample")
    line = np.append(model.weights_, model.biases_)
""")


def are_separable(X: Matrix, y: Indices) -> bool:
    """Say whether a line can part two classes.

    It can if all the arrows from one class to the other point into less than half a circle.
    """
    arrows = (X[y == 1, None] - X[y == 0]).reshape(-1, 2)
    angles = np.sort(np.arctan2(arrows[:, 1], arrows[:, 0]))
    gaps = np.diff(angles, append=angles[:1] + 2 * np.pi)
    return not len(arrows) or bool(arrows.any(axis=1).all() and gaps.max() > np.pi + 1e-9)


class PerceptronLab(PlaneLab):
    name = "perceptron"
    title = N_("Perceptron lab")
    invitation = N_("Add a point on the wrong side, and watch the line come for it.")
    guide = N_(
        "The rule picks a point. If the point is on the wrong side, the line turns towards it. "
        "Pause, and try to part the colours yourself: set the weights, or choose the pointer "
        "that draws the line and drag. Then try XOR, which no line can part."
    )
    has_classes = True
    waits_for_hand = True

    line: Vector  # the two weights and the bias
    anchor = np.zeros(2)  # where the line that is being drawn begins

    def settings(self) -> list[Setting]:
        data = {"apart": _("apart"), "overlapping": _("overlapping"), "xor": "XOR"}
        return [
            self.class_tool(line=_("draw the line")) if self.allows("bias") else self.class_tool(),
            *self.data_settings("apart", data),
            Slider(_("weight 1"), -0.8, STOPS, name="w1"),
            Slider(_("weight 2"), 0.6, STOPS, name="w2"),
            Slider(_("bias"), 0.3, STOPS, name="bias"),
            Slider(_("rate"), 0.1, (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1), name="rate"),
            Slider(_("steps/s"), 5, (1, 2, 5, 10, 20, 50, 200), name="speed"),
        ]

    def remark(self) -> str:
        if len(np.unique(self.y)) < 2:
            return _("Add points of both colours.")
        if not self.is_separable:
            return _(
                "No straight line can part these colours, so the rule will never rest: "
                "to mend one point, it must spoil another."
            )
        if self.finished:
            return _("Solved: every point is on its own side, so the rule has nothing to correct.")
        return super().remark()

    def goals(self) -> dict[str, Any]:
        return {
            "part": self.t == 0 and self.finished,
            "corners": self.t == 0 and self.mistakes() <= len(self.X) / 4,
            "defeat": len(self.X) <= 4 and not self.is_separable,
            "squeeze": self.finished and self.corrections >= 40,
        }

    def generate(self, name: str) -> Rows:
        return self.simulated(datasets.make_blobs, n=32, **BLOBS[name], random_state=self.seed)

    def table_rows(self, table: OwnTable) -> Rows:
        """One unit knows two classes, so it learns to tell the first from the rest."""
        rows = super().table_rows(table)
        first, *rest = rows.classes
        classes = first, rest[0] if len(rest) == 1 else _("the rest")
        code = rows.code + "\ny = y.clip(max=1)"
        return replace(rows, y=rows.y.clip(max=1), code=code, classes=classes)

    def start(self) -> None:
        data, rate = self.load_points(), self.values["rate"]
        self.model = Perceptron(rate, epochs=10**9, scaling="none", random_state=self.seed)
        model = f"from neuralkit import Perceptron\nmodel = {self.model!r}"
        self.script = Script(data, model, loop=LOOP, end="print(line)")
        self.last: Step | None = None
        self.is_separable = are_separable(self.X, self.y)
        self._fit_from([self.values[name] for name in WEIGHTS])
        self.history.append(self.mistakes())

    def _fit_from(self, start: list[float]) -> None:
        """Give the model the present points, and a line to start from."""
        self.line, code = np.array(start), str(start)
        self.corrections = 0
        if len(self.X):
            self.model.init = start
            self.steps = self.model.fit_steps(self.X, self.y, detail="sample", classes=[0, 1])
            code += '\nsteps = model.fit_steps(X, y, detail="sample", classes=[0, 1])'
        self.script.assign(self.t, "line = model.init", code)

    def learn(self) -> None:
        self.last = next(step for step in self.steps if step.event == "sample")
        before, self.line = self.line, np.append(self.model.weights_, self.model.biases_)
        self.corrections += not np.array_equal(before, self.line)
        self.history.append(self.mistakes())

    def classify(self, points: Matrix) -> Indices:
        return threshold(points @ self.line[:2] + self.line[2]).astype(np.intp)

    def mistakes(self) -> int:
        return int(np.count_nonzero(self.classify(self.X) != self.y))

    @property
    def finished(self) -> bool:
        return not self.mistakes()

    def now(self, name: str) -> Any:
        live = dict(zip(WEIGHTS, self.line.round(9).tolist(), strict=True))
        return live.get(name, self.values[name])

    def change(self, name: str, value: Any) -> None:
        if name == "rate":
            self.model.learning_rate = value
            self.script.assign(self.t, "model.learning_rate", value)
        elif name in WEIGHTS:
            self.paused = True  # or the rule would undo the change at once
            self._fit_from([value if each == name else self.now(each) for each in WEIGHTS])

    def points_changed(self, line: str) -> None:
        self.script.note(self.t, line)
        self.is_separable = are_separable(self.X, self.y)
        self._fit_from(self.line.tolist())

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if tool != "line":
            super().use(tool, at, first)
        elif first:
            self.anchor = at
        elif length := float(np.hypot(*(along := at - self.anchor))):
            normal = np.array([-along[1], along[0]]) / length
            drawn = np.append(normal, -normal @ self.anchor).round(3).tolist()
            self.values |= dict(zip(WEIGHTS, drawn, strict=True))
            self.paused = True
            self._fit_from(drawn)

    def draw(self) -> Scene:
        weights, bias = self.line[:2], self.line[2]
        keys = LegendEntry(_("wrong"), ALARM, "wrong"), LegendEntry(_("this step"), LIT, "sample")
        plane = self.plane([self.regions(self.classify)], *keys)
        if size := weights @ weights:
            foot = -bias / size * weights
            plane = plane.plus(boundary(weights, bias, INK), arrow(foot, foot + 0.3 * weights))
        misses = self.X[self.classify(self.X) != self.y]
        plane = plane.plus(Points(self.X, "dot", self.y), Points(misses, "wrong", ALARM))
        if self.last and not self.finished:
            plane = plane.plus(Points(self.last.state["inputs"], "sample", LIT))
        wrong = _("{wrong} of {total} wrong").format(wrong=self.mistakes(), total=len(self.X))
        status = _("step {number:,}").format(number=self.t)
        corrections = _("corrections {count:,}").format(count=self.corrections)
        captions = (wrong, corrections) if self.corrections else (wrong,)
        return Scene(((plane,), self.curve(_("mistakes"))), (5, 2), captions, status=status)

    def arithmetic(self) -> list[str]:
        return list(perceptron_lines(self.last.state)) if self.last else []
