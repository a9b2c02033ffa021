"""The MLP lab: hidden units share out a problem, and some points are held back to test them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.core import Step
from neuralkit.feedforward import MLP, decide, forward, loss, respond
from neuralkit.labs.controls import Action, Choice, Number, Setting
from neuralkit.labs.lab import FINE
from neuralkit.labs.own_table import Rows
from neuralkit.labs.plane import BOX, PlaneLab
from neuralkit.labs.script import Script
from neuralkit.language import N_, _
from neuralkit.matrix import Mask
from neuralkit.scenes.arithmetic import figure, number, products, term
from neuralkit.scenes.paper import grid_over
from neuralkit.scenes.shapes import (
    ALARM,
    INK,
    Curve,
    LegendEntry,
    Links,
    Panel,
    Pictures,
    Plane,
    Points,
    Scene,
)

BATCH = 20
FLAT = 0.2  # a unit whose output varies less than this is drawn dim
ENDLESS = 10**9  # epochs
MAKERS: dict[str, Callable[..., datasets.Dataset]] = {
    "circles": datasets.make_circles,
    "xor": datasets.make_blobs,
    "moons": datasets.make_moons,
    "spirals": datasets.make_spirals,
}
OPTIMIZERS = {"adam": "Adam", "momentum": N_("momentum"), "sgd": N_("plain")}
LOOP = """
    while next(steps).event != "epoch":
        pass  # a batch of rows has moved the weights
"""


class MLPLab(PlaneLab):
    name = "mlp"
    title = N_("MLP lab")
    invitation = N_("How few units can ring the circle? Then find a network for the spirals.")
    guide = N_(
        "Each small picture shows where one hidden unit is active, and the next layer mixes them. "
        "Three points in ten are held back as a test. Raise the noise, add layers and units, and "
        "the test loss climbs while the training loss falls: the network is learning the noise. "
        "The rate changes in mid-run; a new network or new points start the run again."
    )
    has_classes = True
    waits_for_hand = True

    def settings(self) -> list[Setting]:
        data = {"circles": _("circles"), "xor": "XOR", "moons": _("moons"), "spirals": _("spirals")}
        activations = {"tanh": "tanh", "relu": "ReLU", "sigmoid": _("sigmoid")}
        optimizers = {name: _(label) for name, label in OPTIMIZERS.items()}
        noises, is_simulated = (0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3), self.values.get("data") in data
        return [
            self.class_tool(),
            *self.data_settings("circles", data),
            Number("noise", _("noise"), 0.06, noises, restarts=True, shown=is_simulated),
            Number("layers", _("layers"), 1, range(4), restarts=True),
            Number("units", _("units"), 4, range(1, 9), restarts=True),
            Choice("activation", _("activation"), "tanh", activations, restarts=True),
            Choice("optimizer", _("descent"), "adam", optimizers, restarts=True),
            Number("rate", _("rate"), 0.03, (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)),
            Number("speed", _("epochs/s"), 20, (1, 2, 5, 10, 20, 50, 200)),
        ]

    def actions(self) -> list[Action]:
        return [Action("clear", _("Clear the points"), "x")]

    def what_to_try(self) -> str:
        if not self.history:
            return _("Add points of both colours.")
        if self.is_stuck:
            return _("The weights have overflowed. Lower the rate and restart.")
        return super().what_to_try()

    def generate(self, name: str) -> Rows:
        noise = self.values["noise"]
        if name == "xor":  # its blobs are far apart, and are nothing but noise
            noise = round(0.5 + 4 * noise, 6)
        return self.simulated(MAKERS[name], n=200, noise=noise, random_state=self.seed)

    def start(self) -> None:
        data, values = self.load_points(), self.values
        self.test: Mask = np.arange(len(self.X)) % 10 >= 7
        self.test_history: list[float] = []
        self.last: Step | None = None  # the last batch
        self.is_stuck = len(np.unique(self.y[~self.test])) < 2
        if self.is_stuck:
            self.script = Script(data, loop="pass")
            return
        settings: dict[str, Any] = {
            "hidden": (values["units"],) * values["layers"],
            "activation": values["activation"],
            "optimizer": values["optimizer"],
            "learning_rate": values["rate"],
            "batch_size": BATCH,
            "epochs": ENDLESS,
            "scaling": "none",
            "random_state": self.seed,
        }
        self.model = MLP(**settings)
        self.steps = self.model.fit_steps(self.X[~self.test], self.y[~self.test], detail="sample")
        self._measure()
        arguments = "".join(f"    {name}={value!r},\n" for name, value in settings.items())
        self.script = Script(
            data,
            "from neuralkit import MLP\ntest = np.arange(len(X)) % 10 >= 7",
            f"model = MLP(\n{arguments})",
            'steps = model.fit_steps(X[~test], y[~test], detail="sample")',
            loop=LOOP,
            end="print(np.mean(model.predict(X) == y))",
        )

    def learn(self) -> None:
        try:
            while (step := next(self.steps)).event != "epoch":
                self.last = step
        except ValueError:
            self.is_stuck = True
        else:
            self._measure()

    def _measure(self) -> None:
        """Add the loss on the training points, and that on the test points, to their curves."""
        outputs, classes = respond(self.model.network(), self.X), self.model.classes_
        targets = np.equal.outer(self.y, classes)[:, -outputs.shape[1] :].astype(float)
        for curve, rows in ((self.history, ~self.test), (self.test_history, self.test)):
            if rows.any():
                curve.append(loss(outputs[rows], targets[rows], self.model.output_))

    @property
    def finished(self) -> bool:
        return self.is_stuck

    def change(self, name: str, value: Any) -> None:
        if name == "rate" and not self.is_stuck:
            self.model.learning_rate = value
            self.script.assign(self.t, "model.learning_rate", str(value))

    def points_changed(self, line: str) -> None:
        self.restart()

    def draw(self) -> Scene:
        status, points = _("epoch {number:,}").format(number=self.t), Points(self.X, "dot", self.y)
        if not self.history:
            return Scene(((self.plane([points]),), ()), (4, 3), status=status)
        network, classes = self.model.network(), self.model.classes_
        regions = self.regions(lambda rows: classes[decide(network, rows)])
        legend = [LegendEntry(name, index) for index, name in enumerate(self.rows.classes)]
        captions = [_("training loss {loss}").format(loss=number(self.history[-1], 2))]
        if self.test_history:
            captions.append(_("test {loss}").format(loss=number(self.test_history[-1], 2)))
        side: tuple[Panel, ...] = *self._responses(), self._losses()
        plane = self.plane([regions, points], legend)
        return Scene(((plane,), side), (4, 3), tuple(captions), status=status)

    def _responses(self) -> list[Pictures]:
        """Return each hidden unit's output over the square, from its lowest to its highest."""
        model, count = self.model, self.values["layers"] * self.values["units"]
        if not count:
            return []
        side = 16 if self.resolution >= FINE else self.resolution // (12 if count <= 6 else 18) * 2
        hidden = forward(rows=grid_over(BOX, side), **model.network())[1:-1]
        outputs = np.hstack(hidden).T.reshape(count, side, side)[:, ::-1]
        outputs = outputs - outputs.min(axis=(1, 2), keepdims=True)
        outputs /= outputs.max(axis=(1, 2), keepdims=True).clip(FLAT)
        places = np.ndindex(self.values["layers"], self.values["units"])
        names = tuple(f"{layer + 1}.{unit + 1}" for layer, unit in places)
        across = (
            self.values["units"] if self.values["layers"] > 1 and self.resolution >= FINE else None
        )
        return [Pictures(_("hidden units"), outputs.round(2), names, across=across)]

    def _losses(self) -> Plane:
        lines, top = [], 1e-9
        for losses, color in ((self.test_history, ALARM), (self.history, INK)):
            if losses:
                curve = Curve.thinned("", range(len(losses)), losses)
                lines.append(Links.along(np.column_stack([curve.steps, curve.values]), color))
                top = max(top, curve.values.max())
        keys = LegendEntry(_("training"), INK, "knot"), LegendEntry(_("test"), ALARM, "knot")
        box = np.array([[0, 0], [max(self.t, 10), 1.05 * top]])
        return Plane(_("loss"), box, tuple(lines), False, (_("epoch"), _("loss")), keys)

    def arithmetic(self) -> list[str]:
        """Follow one row of the last batch to the first output, and one weight on its way back."""
        if not self.last:
            return []
        state = self.last.state
        inputs, weights = state["layers"][-2][0], state["weights_before"][-1][:, 0]
        output, target = state["layers"][-1][0, 0], state["targets"][0, 0]
        total, gradient = state["sums"][-1][0, 0], state["weight_gradients"][-1][0, 0]
        bias, before, after = state["biases_before"][-1][0], weights[0], state["weights"][-1][0, 0]
        step = f"{state['rate']:g}×{term(gradient)}"
        if self.model.optimizer != "sgd":
            step = term(before - after)
        return [
            _("output {squash}({total}) = {output}, so δ = {output} − {target} = {delta}").format(
                squash=state["output"],
                total=figure(total),
                output=figure(output),
                target=figure(target),
                delta=figure(output - target),
            ),
            _("mean of δ×input = {slope}; {rule}: w ← {before} − {step} = {after}").format(
                slope=figure(gradient),
                rule=_(OPTIMIZERS[self.model.optimizer]),
                before=figure(before),
                step=step,
                after=figure(after),
            ),
            f"{figure(total)} = {products(inputs, weights)} + {term(bias)}",
        ]
