"""The MLP lab: hidden units share out a problem, and some points are held back to test them."""

from itertools import count
from typing import Any

import numpy as np

from neuralkit import datasets
from neuralkit.core import Step
from neuralkit.feedforward import MLP, decide, forward, loss, respond
from neuralkit.labs.lab import FINE
from neuralkit.labs.plane import BOX, PlaneLab
from neuralkit.labs.record import Script, each_step
from neuralkit.labs.tables import Rows
from neuralkit.language import N_, _
from neuralkit.matrix import Mask
from neuralkit.scenes import ALARM, INK, LegendEntry, Pictures, Plane, Scene, grid_over, line
from neuralkit.scenes.arithmetic import backward_lines, forward_lines, number, update_lines
from neuralkit.scenes.controls import Choice, Setting, Slider

BATCH = 20
FLAT = 0.2  # a unit whose output varies less than this is drawn dim
LOOP = each_step('next(step for step in steps if step.event == "epoch")')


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
    finished = False  # unless it lacks a class, or has overflowed

    def settings(self) -> list[Setting]:
        data = {"circles": _("circles"), "xor": "XOR", "moons": _("moons"), "spirals": _("spirals")}
        activations = {"tanh": "tanh", "relu": "ReLU", "sigmoid": _("sigmoid")}
        optimizers = {"adam": "Adam", "momentum": _("momentum"), "sgd": _("plain")}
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
        ]

    def what_to_try(self) -> str:
        if not self.history:
            return _("Add points of both colours.")
        if self.finished:
            return _("The weights have overflowed. Lower the rate and restart.")
        return super().what_to_try()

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
        """Add the loss on the training points, and that on the test points, to their curves."""
        outputs, classes = respond(self.model.network(), self.X), self.model.classes_
        targets = np.equal.outer(self.y, classes)[:, -outputs.shape[1] :].astype(float)
        for curve, rows in ((self.history, ~self.test), (self.test_history, self.test)):
            if rows.any():
                curve.append(loss(outputs[rows], targets[rows], self.model.output_))

    def change(self, name: str, value: Any) -> None:
        if name == "rate" and not self.finished:
            self.model.learning_rate = value
            self.script.assign(self.t, "model.learning_rate", value)

    def draw(self) -> Scene:
        status, points = _("epoch {number:,}").format(number=self.t), self.dots()
        if not self.history:
            return Scene(((self.plane([points]),), ()), (4, 3), status=status)
        network, classes = self.model.network(), self.model.classes_
        regions = self.regions(lambda rows: classes[decide(network, rows)])
        captions = [_("training loss {loss}").format(loss=number(self.history[-1], 2))]
        if self.test_history:
            captions.append(_("test {loss}").format(loss=number(self.test_history[-1], 2)))
        columns = (self.plane([regions, points]),), (*self._responses(), self._losses())
        return Scene(columns, (4, 3), tuple(captions), status=status)

    def _responses(self) -> list[Pictures]:
        """Return each hidden unit's output over the square, from its lowest to its highest."""
        model, total = self.model, self.values["layers"] * self.values["units"]
        if not total:
            return []
        side = 16 if self.resolution >= FINE else self.resolution // (12 if total <= 6 else 18) * 2
        hidden = forward(rows=grid_over(BOX, side), **model.network())[1:-1]
        outputs = np.hstack(hidden).T.reshape(total, side, side)[:, ::-1]
        outputs = outputs - outputs.min(axis=(1, 2), keepdims=True)
        outputs /= outputs.max(axis=(1, 2), keepdims=True).clip(FLAT)
        places = np.ndindex(self.values["layers"], self.values["units"])
        names = tuple(f"{layer + 1}.{unit + 1}" for layer, unit in places)
        in_layers = self.values["layers"] > 1 and self.resolution >= FINE
        across = self.values["units"] if in_layers else None
        return [Pictures(outputs.round(2), names, across=across, title=_("hidden units"))]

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
        return Plane(lines, box, False, (_("epoch"), _("loss")), title=_("loss"), legend=keys)

    def arithmetic(self) -> list[str]:
        """Follow one row of the last batch to the first output, and one weight on its way back."""
        if not self.last:
            return []
        state = self.last.state
        total, output, *_others = forward_lines(state, 0, from_layer=-1)
        update = next(update_lines(state, self.model.optimizer, from_layer=-1, most=1))
        return [total, output.strip(), next(backward_lines(state, 0)), update.strip()]
