"""The MLP lab: hidden units share out a problem, and some points are held back to test them."""

from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from neuralkit import datasets, scenes
from neuralkit.core import Step
from neuralkit.feedforward import MLP, forward, loss
from neuralkit.labs.lab import FINE
from neuralkit.labs.plane import BOX, PlaneLab
from neuralkit.labs.record import Script, each_step
from neuralkit.labs.tables import Rows
from neuralkit.language import N_, _
from neuralkit.matrix import Mask, Matrix
from neuralkit.scenes import ALARM, INK, LegendEntry, Plane, Points, Scene, grid_over, line
from neuralkit.scenes.arithmetic import backward_lines, forward_lines, number, update_lines
from neuralkit.scenes.controls import Choice, Setting, Slider
from neuralkit.scenes.shapes import Mark, OverBox

BATCH = 20
FLAT = 0.2  # a unit whose output varies less than this is drawn dim
DEAD = 1e-4  # and one that varies less than this passes nothing on
FEW = 12  # wrong points that are worth marking
LOOP = each_step('next(step for step in steps if step.event == "epoch")')


class MLPLab(PlaneLab):
    name = "mlp"
    title = N_("MLP lab")
    invitation = N_("How few units can ring the circle? Then find a network for the spirals.")
    guide = N_(
        "Each small picture shows where one unit is active, and the next layer mixes them. The "
        "plane is pale where the network is unsure. Points in dark rings are held back as a test, "
        "and never trained on. The rate changes in mid-run; a new network or new points start "
        "the run again."
    )
    has_classes = True
    waits_for_hand = True
    finished = False  # unless it lacks a class, or has overflowed

    def settings(self) -> list[Setting]:
        data = {"circles": _("circles"), "xor": "XOR", "moons": _("moons"), "spirals": _("spirals")}
        activations = {"tanh": "tanh", "relu": "ReLU", "sigmoid": _("sigmoid")}
        optimizers = {"adam": "Adam", "momentum": _("momentum"), "sgd": _("plain")}
        views = {"units": _("each unit"), "weights": _("the weights")}
        noises, is_simulated = (0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3), self.values.get("data") in data
        return [
            self.class_tool(),
            *self.data_settings("circles", data),
            Slider(_("noise"), 0.06, noises, name="noise", restarts=True, shown=is_simulated),
            Slider(_("layers"), 1, range(4), name="layers", restarts=True),
            Slider(_("units"), 4, range(1, 9), name="units", restarts=True),
            Choice(_("activation"), "tanh", activations, name="activation", restarts=True),
            Choice(_("descent"), "adam", optimizers, name="optimizer", restarts=True),
            Slider(_("rate"), 0.03, (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3), name="rate"),
            Slider(_("epochs/s"), 20, (1, 2, 5, 10, 20, 50, 200), name="speed"),
            Choice(_("show"), "units", views, name="view", shown=self.resolution < FINE),
        ]

    def remark(self) -> str:
        if not self.history:
            return _("Add points of both colours.")
        if self.finished:
            return _("The weights have overflowed. Lower the rate and restart.")
        if self.overfits:
            return _("The test loss has climbed far above its best: the network is learning noise.")
        if self.is_solved:
            solved = _("Solved: every training point is right, and {right} of {total} test points.")
            return solved.format(right=np.sum(~self.wrong[self.test]), total=self.test.sum())
        if self.dead.any():
            return _(
                "Dead units (×): {dead} of {total}. Each gives one output for every point, and "
                "has stopped learning. High rates kill units: try a lower one, and restart."
            ).format(dead=self.dead.sum(), total=len(self.dead))
        if self.t >= 20 and np.diff(self.history[-20:]).max() > 0.1:
            return _("The loss jumps about, because the steps overshoot. Lower the rate.")
        if self.t >= 200 and min(self.history[-100:]) > 0.97 * min(self.history[:-100]):
            return _("The loss has stopped falling. Try a new seed, another rate or more units.")
        return super().remark()

    def goals(self) -> dict[str, Any]:
        return {
            "ring": self.is_solved and self.values["units"] <= 3,
            "kill": self.dead.all(),
            "noise": self.overfits and self.history[-1] < 0.15,
            "spirals": self.is_solved and self.t <= 100,
        }

    @property
    def is_solved(self) -> bool:
        return not self.wrong[~self.test].any()

    @property
    def overfits(self) -> bool:
        tests = self.test_history or [0]
        return tests[-1] > 2 * max(min(tests), self.history[-1], 0.1)

    def generate(self, name: str) -> Rows:
        noise = self.values["noise"]
        if name == "xor":  # its blobs are far apart, and are nothing but noise
            name, noise = "blobs", round(0.5 + 4 * noise, 6)
        maker = getattr(datasets, f"make_{name}")
        return self.simulated(maker, n=200, noise=noise, random_state=self.seed)

    def start(self) -> None:
        data, values = self.load_points(), self.values
        self.test: Mask = np.arange(len(self.X)) % 10 >= 7
        self.test_history: list[float] = []
        self.last: Step | None = None  # the last batch
        self.finished = len(np.unique(self.y[~self.test])) < 2
        if self.finished:
            self.script = Script(data)
            return
        hidden, rate = (values["units"],) * values["layers"], values["rate"]
        self.model = MLP(hidden, values["activation"], values["optimizer"], rate, BATCH)
        self.model.set_params(epochs=10**9, scaling="none", random_state=self.seed)
        self.steps = self.model.fit_steps(self.X[~self.test], self.y[~self.test], detail="sample")
        self._measure()
        self.script = Script(
            data,
            "from neuralkit import MLP\ntest = np.arange(len(X)) % 10 >= 7",
            f"model = {self.model!r}",
            'steps = model.fit_steps(X[~test], y[~test], detail="sample")',
            loop=LOOP,
            end="print(np.mean(model.predict(X) == y))",
        )

    def learn(self) -> None:
        try:
            while (step := next(self.steps)).event != "epoch":
                self.last = step
        except ValueError:
            self.finished = True
        else:
            self._measure()

    def _measure(self) -> None:
        """Find the wrong points and the dead units, and add the two losses to their curves."""
        _inputs, *hidden, outputs = forward(rows=self.X, **self.model.network())
        self.dead = np.ravel([np.ptp(layer, axis=0) < DEAD for layer in hidden])
        self.wrong, classes = self.model.predict(self.X) != self.y, self.model.classes_
        targets = np.equal.outer(self.y, classes)[:, -outputs.shape[1] :].astype(float)
        for curve, rows in ((self.history, ~self.test), (self.test_history, self.test)):
            if rows.any():
                curve.append(loss(outputs[rows], targets[rows], self.model.output_))

    def change(self, name: str, value: Any) -> None:
        if name == "rate" and not self.finished:
            self.model.learning_rate = value
            self.script.assign(self.t, "model.learning_rate", value)

    def draw(self) -> Scene:
        status, points = _("epoch {number:,}").format(number=self.t), Points(self.X, "dot", self.y)
        if not self.history:
            return Scene(((self.plane([points]),), ()), (4, 3), status=status)
        # A page rings a test point. In a terminal the mark takes its place, and so its colour.
        ink = INK if self.resolution >= FINE else self.y[self.test]
        marks: list[Mark | OverBox] = [scenes.confidence(self._chances, opacity=0.62), points]
        marks.append(Points(self.X[self.test], "test", ink))
        if len(misses := self.X[self.wrong & ~self.test]) <= FEW:
            marks.append(Points(misses, "wrong", ALARM))
        keys = LegendEntry(_("test"), INK, "test"), LegendEntry(_("last errors"), ALARM, "wrong")
        captions = [_("training loss {loss}").format(loss=number(self.history[-1], 2))]
        if self.test_history:
            captions.append(_("test {loss}").format(loss=number(self.test_history[-1], 2)))
        plane, beside = self.plane(marks, *keys), (self._network(), self._losses())
        if self.values["view"] == "weights" and self.resolution < FINE:  # they need all the room
            return Scene(((plane,), beside[:1]), (1, 2), tuple(captions), status=status)
        return Scene(((plane,), beside), (4, 3), tuple(captions), status=status)

    def _chances(self, rows: Matrix) -> Matrix:
        """Return each class's probability. One that no training point has gets none."""
        return self.model.predict_proba(rows) @ np.eye(self.y.max() + 1)[self.model.classes_]

    def _network(self) -> scenes.Diagram | scenes.Pictures:
        """Return the network, with each unit's output over the square drawn in it.

        A coarse display has room for either the hidden units' pictures or the weights.
        """
        units, total = self.values["units"], len(self.dead)
        is_whole = self.resolution >= FINE or self.values["view"] == "weights" or not total
        side = 16 if is_whole else self.resolution // (12 if total <= 6 else 18) * 2
        layers = forward(rows=grid_over(BOX, side), **self.model.network())
        outputs = np.hstack(layers).T.reshape(-1, side, side)[:, ::-1]
        centred = outputs - (outputs.min((1, 2)) + outputs.max((1, 2)))[:, None, None] / 2
        levels = (0.5 + centred / np.ptp(outputs, axis=(1, 2), keepdims=True).clip(FLAT)).round(2)
        levels[2 + total :] = outputs[2 + total :].round(2)  # chances, as the plane shows them
        crosses = ["×" * int(dead) for dead in self.dead]
        if not is_whole:
            places = zip(np.ndindex(self.values["layers"], units), crosses, strict=True)
            names = [f"{layer + 1}.{unit + 1}{cross}" for (layer, unit), cross in places]
            return scenes.Pictures(levels[2 : 2 + total], names, title=_("hidden units"))
        weights = [layer.round(3) for layer in self.model.weights_]
        diagram = scenes.layered(weights, [None, *np.reshape(crosses, (-1, units))])
        nodes = [replace(node, picture=x) for node, x in zip(diagram.nodes, levels, strict=True)]
        signs = LegendEntry(_("positive"), 1, "cell"), LegendEntry(_("negative"), 0, "cell")
        keys = signs if self.resolution >= FINE else ()
        return replace(diagram, nodes=nodes, title=_("units and weights"), legend=keys)

    def _losses(self) -> Plane:
        every = 1 + self.t // 500  # no more points than can be seen
        lines = [
            line(list(zip(count(0, every), losses[::every])), color)
            for losses, color in ((self.test_history, ALARM), (self.history, INK))
            if losses
        ]
        top = max(each.xy[:, 1].max() for each in lines)
        box = np.array([[0, 0], [max(self.t, 10), 1.05 * top + 1e-9]])
        keys = LegendEntry(_("training"), INK, "knot"), LegendEntry(_("test"), ALARM, "knot")
        return Plane(lines, box, False, (_("epoch"), ""), title=_("loss"), legend=keys)

    def arithmetic(self) -> list[str]:
        """Follow one row of the last batch to the first output, and one weight on its way back."""
        if not self.last:
            return []
        state = self.last.state
        total, output, *_others = forward_lines(state, 0, from_layer=-1)
        update = next(update_lines(state, self.model.optimizer, from_layer=-1, most=1))
        return [total, output.strip(), next(backward_lines(state, 0)), update.strip()]
