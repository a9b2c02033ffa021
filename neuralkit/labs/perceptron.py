"""The perceptron lab: points of two classes, and a line that you or the rule can move."""

from dataclasses import replace
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.feedforward import perceptron_rule, threshold
from neuralkit.labs.controls import Action, Number, Setting
from neuralkit.labs.own_table import OwnTable, Rows
from neuralkit.labs.plane import PlaneLab
from neuralkit.labs.script import Script, literal
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Mask, Matrix, Vector, random_generator
from neuralkit.scenes.arithmetic import figure, products, term, vector
from neuralkit.scenes.shapes import INK, LIT, LegendEntry, Links, Mark, Points, Scene

WEIGHTS = ("w1", "w2", "bias")
RUNGS = [tenths / 10 for tenths in range(-20, 21)]
BLOBS: dict[str, dict[str, Any]] = {
    "apart": {"centers": [[-1, -0.6], [1, 0.6]], "noise": 0.4},
    "overlapping": {"centers": [[-1, -0.6], [1, 0.6]], "noise": 1.0},
    "xor": {"centers": [[-1, -1], [1, -1], [1, 1], [-1, 1]], "noise": 0.3},
}
LOOP = """
    row = rng.integers(len(X))
    error = y[row] - threshold(X[row] @ weights + bias)
    weights, bias = perceptron_rule(weights, bias, X[row], error, rate)
"""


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

    def settings(self) -> list[Setting]:
        data = {"apart": _("apart"), "overlapping": _("overlapping"), "xor": "XOR"}
        return [
            self.class_tool(line=_("draw the line")),
            *self.data_settings("apart", data),
            Number("w1", _("weight 1"), -0.8, RUNGS),
            Number("w2", _("weight 2"), 0.6, RUNGS),
            Number("bias", _("bias"), 0.3, RUNGS),
            Number("rate", _("rate"), 0.1, (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)),
            Number("speed", _("steps/s"), 5, (1, 2, 5, 10, 20, 50, 200)),
        ]

    def actions(self) -> list[Action]:
        return [Action("clear", _("Clear the points"), "x")]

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
        data, self.rng = self.load_points(), random_generator(self.seed)
        self.weights = np.array([self.values["w1"], self.values["w2"]])
        self.bias = np.array(self.values["bias"])
        self.last: tuple[Vector, int, Vector, float, float] | None = None
        self.history.append(int(self.wrong().sum()))
        self.script = Script(
            data,
            f"""
            from neuralkit.feedforward import perceptron_rule, threshold
            weights, bias = {self._weights_code()}
            rate = {self.values["rate"]}
            rng = np.random.default_rng({self.seed})
            """,
            loop=LOOP,
            changing="weights, bias",
            end="print(weights, bias)",
        )

    def learn(self) -> None:
        row, rate = self.rng.integers(len(self.X)), self.values["rate"]
        point, target = self.X[row], self.y[row]
        self.last = point, target, self.weights, float(self.bias), rate
        error = target - threshold(point @ self.weights + self.bias)
        self.weights, self.bias = perceptron_rule(self.weights, self.bias, point, error, rate)
        self.history.append(int(self.wrong().sum()))

    def classify(self, points: Matrix) -> Indices:
        return threshold(points @ self.weights + self.bias).astype(np.intp)

    def wrong(self) -> Mask:
        return np.not_equal(self.classify(self.X), self.y)

    @property
    def finished(self) -> bool:
        return not self.wrong().any()

    def now(self, name: str) -> Any:
        live = dict(zip(WEIGHTS, [*self.weights.tolist(), float(self.bias)], strict=True))
        return round(live[name], 9) if name in live else self.values[name]

    def change(self, name: str, value: Any) -> None:
        if name == "rate":
            self.script.assign(self.t, "rate", str(value))
        elif name in WEIGHTS:
            self._set_line(*(value if each == name else self.now(each) for each in WEIGHTS))

    def use(self, tool: str, at: Vector, first: bool) -> None:
        if tool != "line":
            super().use(tool, at, first)
        elif first:
            self.anchor = at
        elif length := float(np.hypot(*(along := at - self.anchor))):
            normal = np.array([-along[1], along[0]]) / length
            line = np.append(normal, -normal @ self.anchor).round(3).tolist()
            self.values |= dict(zip(WEIGHTS, line, strict=True))
            self._set_line(*line)

    def _set_line(self, w1: float, w2: float, bias: float) -> None:
        """Take the line in hand. The rule waits, or it would undo the change at once."""
        self.weights, self.bias, self.paused = np.array([w1, w2]), np.array(bias), True
        self.script.assign(self.t, "weights, bias", self._weights_code())

    def _weights_code(self) -> str:
        return f"{literal(self.weights)}, {float(self.bias)}"

    def draw(self) -> Scene:
        marks: list[Mark] = [self.regions(self.classify)]
        if size := float(np.hypot(*self.weights)):
            normal = self.weights / size
            foot, along = -self.bias / size * normal, np.array([-normal[1], normal[0]])
            marks.append(Links.along(np.array([foot - 2 * along, foot + 2 * along]), INK))
            marks.append(Links.along(np.array([foot, foot + 0.3 * self.weights]), LIT))
        marks.append(Points(self.X, "dot", self.y))
        if self.last and not self.finished:
            marks.append(Points(self.last[0][None], "sample", LIT))
        legend = [LegendEntry(name, index) for index, name in enumerate(self.rows.classes)]
        wrong = _("{wrong} of {total} wrong").format(wrong=self.wrong().sum(), total=len(self.X))
        status = _("step {number:,}").format(number=self.t)
        columns = (self.plane(marks, legend),), self.curve(_("mistakes"))
        return Scene(columns, (5, 2), (wrong,), status=status)

    def arithmetic(self) -> list[str]:
        if not self.last:
            return []
        point, target, weights, bias, rate = self.last
        total = point @ weights + bias
        output = int(threshold(total))
        error = target - output
        verdict = _("→ {output}, wanted {target}").format(output=output, target=target)
        lines = [f"{products(point, weights)} + {term(bias)} = {figure(float(total))} {verdict}"]
        if not error:
            return [*lines, _("Right, so nothing changes.")]
        moved, shifted = perceptron_rule(
            weights, np.array(bias), point, np.array(error, float), rate
        )
        return [
            *lines,
            f"w ← {vector(weights)} + {rate:g}×{term(error)}×{vector(point)} = {vector(moved)}",
            f"b ← {figure(bias)} + {rate:g}×{term(error)} = {figure(float(shifted))}",
        ]
