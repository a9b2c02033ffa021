"""What a picture may know: the latest step, those before it, and what was fixed at the start."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from neuralkit.core import Step
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Matrix
from neuralkit.scenes.arithmetic import number
from neuralkit.scenes.planes import Paper
from neuralkit.scenes.shapes import Curve

MOST_ROWS = 2000  # more would only fill a picture in

# The events that are counted.
PASSES = {
    N_("epoch"), N_("sweep"), N_("round"), N_("merge"), N_("split"), N_("cut"), N_("component"),
    N_("trial"), N_("step"),
}  # fmt: skip
# A metric is not shown beside one that says the same.
SAME_AS = {
    "changed": {"changes"},
    "error": {"quantization_error", "accuracy", "loss", "stress"},
    "units": {"categories", "prototypes"},
}
# The metrics that show best how a run is going, and the rest that the models report.
MAIN_METRICS = (
    N_("loss"), N_("stress"), N_("quantization error"), N_("error"), N_("mistakes"), N_("energy"),
    N_("length"), N_("height"),
)  # fmt: skip
OTHER_METRICS = (
    N_("accuracy"), N_("active"), N_("categories"), N_("changes"), N_("clusters"), N_("explained"),
    N_("field"), N_("flips"), N_("held error"), N_("inconsistency"), N_("links"), N_("map length"),
    N_("mistake"), N_("patterns"), N_("phase"), N_("prototypes"), N_("radius"), N_("rate"),
    N_("size"), N_("start"), N_("topographic error"), N_("try"), N_("units"), N_("variance"),
    N_("weight change"), N_("log likelihood"),
)  # fmt: skip


def metric_name(name: str) -> str:
    """Return a metric's name as it is shown."""
    return _(name.replace("_", " ")) if name else ""


def main_metric(recorded: Sequence[str]) -> str:
    """Return the metric that best shows how a run is going."""
    ranked = [name for main in MAIN_METRICS for name in recorded if name.replace("_", " ") == main]
    others = [name for name in recorded if name not in ("epoch", "try", "phase", "sweep")]
    return [*ranked, *others, *recorded][0]


class RunSoFar:
    """The steps of a run, boiled down to what its pictures need. It never reads the model.

    first    the state at the start, filled out from the first step
    latest   for each event, its last step and the number of passes before it
    trail    what the kind of run chose to remember of each step
    history  for each metric, the numbers of the steps that reported it and its values there

    A run may start afresh. The trail, the history and `passes` are those of the attempt at hand.
    """

    def __init__(self, start: Step, X: Matrix, y: Labels | None, epochs: int | None) -> None:
        self.X, self.y, self.epochs, self.step = X, y, epochs, start
        self.first = dict(start.state)
        self.latest: dict[str, tuple[Step, int]] = {}
        self.trail: list[Any] = []
        self.history: dict[str, tuple[array[int], array[float]]] = {}
        self.taken = self.passes = self.passes_in_all = 0
        self._attempts: dict[float | None, tuple[Any, ...]] = {}  # by their metric "start"
        self.is_own = False  # whether the steps come from someone's own loop
        self.ending = ""  # "done" or "stopped", once the run is over
        self.resolution = 96  # of decision regions, along each side

    def add(self, step: Step, remember: Callable[[Step], Any] | None = None) -> None:
        """Take in a step. This runs for every step, drawn or not, so it does little."""
        event = step.event
        trial_is_over = self.step.event == "trial" != event
        if self.taken and (event in ("start", "best") or trial_is_over):
            self._attempts[self.step.metrics.get("start")] = self.trail, self.history, self.passes
            self.trail, self.history, self.passes = [], {}, 0
        self.step, self.taken = step, self.taken + 1
        if self.taken == 1:
            self.first = {**step.state, **self.first}
        self.latest[event] = step, self.passes
        if event == "best" and (best := self._attempts.get(step.metrics.get("start"))):
            self.trail, self.history, self.passes = best
            return
        if remember:
            self.trail.append(remember(step))
        if event in PASSES:
            self.passes, self.passes_in_all = self.passes + 1, self.passes_in_all + 1
        # One sample's error is noise, and there may be millions. Energy is worth every point.
        if event not in ("sample", "fire"):
            for name, value in step.metrics.items():
                self._record(name, value)
        elif "energy" in step.metrics:
            self._record("energy", step.metrics["energy"])

    def _record(self, name: str, value: float) -> None:
        steps, values = self.history.setdefault(name, (array("q"), array("d")))
        steps.append(self.taken)
        values.append(value)

    @property
    def state(self) -> dict[str, Any]:
        """The latest step's state, filled out from earlier events and from the start."""
        state = dict(self.first)
        for step, _passes in sorted(self.latest.values(), key=lambda pair: pair[0].index):
            state.update(step.state)
        return state

    @cached_property
    def shown(self) -> Indices:
        """Which rows are drawn: of a long table, only a sample."""
        count = min(len(self.X), MOST_ROWS)
        return np.sort(np.random.default_rng(0).choice(len(self.X), count, replace=False))

    @cached_property
    def paper(self) -> Paper:
        """The view of the data's space."""
        names, scaling = self.first.get("column_names"), self.first.get("scaling")
        return Paper.of(self.X[self.shown], names, scaling)

    @cached_property
    def points(self) -> Matrix:
        """Where the rows that are drawn lie on the paper."""
        return self.paper.place(self.X[self.shown])

    def curves(self, *names: str) -> tuple[Curve, ...]:
        """Return the curves of those metrics that have had more than one value.

        A loop that has other names for its metrics gets the curve of its main one.
        """
        reported = [name for name in self.history if name not in PASSES]
        if self.is_own and reported and not self.history.keys() & names:
            names = (main_metric(reported),)
        curves: list[Curve] = []
        for name in names:
            steps, values = self.history.get(name, ((), ()))
            if len(steps) > 1 and self._is_news(name, self.history):
                curves.append(Curve.thinned(metric_name(name), steps, values, 1 + len(curves) % 2))
        return tuple(curves)

    def figures(self, leading: Sequence[str] = (), **known: float) -> tuple[str, ...]:
        """Return the latest value of each metric in words, the `leading` ones first."""
        latest = {name: values[-1] for name, (_steps, values) in self.history.items()}
        latest |= {**self.step.metrics, **known}
        names = dict.fromkeys([*(name for name in leading if name in latest), *latest])
        return tuple(
            f"{metric_name(name)} {number(latest[name])}"
            for name in names
            if self._is_news(name, latest)
        )

    def _is_news(self, name: str, others: Iterable[str]) -> bool:
        """Return whether a metric says more than the heading and the other metrics do."""
        if self.is_own:
            return name != self.step.event
        return name not in PASSES and SAME_AS.get(name, set()).isdisjoint(others)
