"""From steps to scenes. `KINDS` is the one place that says which picture a run gets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Step, Trace
from neuralkit.feedforward import ACTIVATIONS
from neuralkit.language import _
from neuralkit.matrix import Array, as_labels, as_matrix, check_choice, column_names
from neuralkit.scenes import diagrams, moments
from neuralkit.scenes.run import PASSES, RunSoFar, main_metric
from neuralkit.scenes.shapes import Scene
from neuralkit.som import Lattice

# Numbers in the dict of someone's own loop that get no curve.
NOT_METRICS = ("bias", "biases", "row", "shape", "unit", "width", "winner")

_grid = lru_cache(maxsize=1)(Lattice.grid)


@dataclass(frozen=True)
class Kind:
    """How one kind of run is drawn."""

    draw: Callable[[RunSoFar], Scene]
    needs: tuple[str, ...] = ()  # keys of the state
    data: str = ""  # "X" if it is drawn over the rows, and "Xy" if it needs their answers too
    settles: bool = False  # whether it usually stops well before its last epoch
    remember: Callable[[Step], Any] | None = None  # what each step adds to the trail
    counts: str = ""  # what it calls one pass, if not by the name of the event


def _curves(run: RunSoFar) -> Scene:
    names = [name for name in run.history if name not in PASSES]
    leading = [main_metric(names)] if names else []
    return Scene((run.curves(*dict.fromkeys([*leading, *names])),), (1,), run.figures(leading))


KINDS = {
    "perceptron": Kind(moments.network, ("weights", "biases"), "Xy", settles=True),
    "mlp": Kind(moments.network, ("weights", "biases"), "Xy"),
    "prototypes": Kind(moments.prototypes, ("weights", "prototype_labels"), "Xy"),
    "classifier": Kind(moments.classifier, ("predict",), "Xy"),
    "regression": Kind(moments.regression, ("weights",), "Xy"),
    "kmeans": Kind(moments.kmeans, ("centres",), "X", True, lambda s: s.state["centres"], "round"),
    "clusters": Kind(moments.clusters, ("labels",), "X"),
    "som": Kind(moments.som, ("weights",), "X"),
    "growing": Kind(moments.growing, ("weights", "lattice"), "X"),
    "axes": Kind(moments.axes, ("axes", "mean"), "X"),
    "unfolding": Kind(moments.unfolding, ("positions", "units"), "X"),
    "routes": Kind(moments.routes, (), "X"),
    "hopfield": Kind(moments.recall, ("state",)),
    "storing": Kind(moments.storing, ("weights", "patterns")),
    "templates": Kind(moments.templates, ("weights",), settles=True),
    "contest": Kind(moments.contest, ("activations",), settles=True),
    "weights": Kind(moments.storing, ("weights",), settles=True),
    "hebbian": Kind(moments.axes, ("axes", "mean"), "X"),
    "boltzmann": Kind(moments.boltzmann, ("weights",)),
    "patterns": Kind(moments.storing, ("patterns",), settles=True),
    "attention": Kind(moments.recall, ("state", "attention")),
    "rules": Kind(moments.rules, ("combinations", "weights", "classes"), settles=True),
    "gate": Kind(diagrams.gate, ("wiring",), "X", remember=lambda step: step),
    "curves": Kind(_curves),
}


class Storyboard(Iterator[Step]):
    """A run's steps, which can give the scene of the latest one at any time.

    A trace knows its own kind and rows. Any other iterable of steps, or of plain dicts, is told
    its `kind`, with the rows `X` and their answers `y` if that kind draws them.

    >>> board = Storyboard([{"centres": [[0.0], [3.0]], "error": 2}], kind="kmeans", X=[[0], [4]])
    >>> [board.scene().captions for step in board]
    [('error 2',)]
    """

    def __init__(
        self,
        steps: Iterable[Any],
        *,
        kind: str | None = None,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        title: str | None = None,
    ) -> None:
        if not isinstance(steps, Iterable):
            raise TypeError(_("Give the steps of a run, such as model.fit_steps(X) or train(X)."))
        trace = steps if isinstance(steps, Trace) else None
        self.name = kind or (trace.kind if trace else "curves")
        if self.name not in KINDS:
            problem = _("There is no kind {kind!r}. Choose from: {kinds}.")
            raise ValueError(problem.format(kind=self.name, kinds=", ".join(KINDS)))
        self.kind, self._steps = KINDS[self.name], iter(steps)
        self.model: Any = trace.model if trace else None
        if trace:
            self.run = RunSoFar(trace.start, trace.X, trace.y, trace.epochs)
            self.title = title or getattr(self.model, "name", type(self.model).__name__)
        else:
            self.run = self._own_run(X, y)
            self.run.is_own = True
            self.title = title or kind or _("Steps")
        self.given = self.run.step  # the latest step, just as it came
        self.counted = "epoch"  # what this run calls one pass
        if self.kind.remember and self._can_draw():
            self.run.trail.append(self.kind.remember(self.run.step))

    def _can_draw(self) -> bool:
        return self.run.state.keys() >= set(self.kind.needs)

    def _own_run(self, X: ArrayLike | None, y: ArrayLike | None) -> RunSoFar:
        for name, given in (("X", X), ("y", y)):
            if name in self.kind.data and given is None:
                problem = _('A "{kind}" picture needs the data too. Add {name}={name}.')
                raise ValueError(problem.format(kind=self.name, name=name))
        rows = as_matrix(X, allow_missing=True) if self.kind.data else np.empty((0, 0))  # type: ignore[arg-type]
        fixed: dict[str, Any] = {"column_names": column_names(X) if self.kind.data else None}
        if y is not None and self.kind.data == "Xy" and self.name != "regression":
            y = as_labels(y, len(rows))
            fixed["classes"] = np.unique(y)
        answers = None if y is None else np.asarray(y)
        return RunSoFar(Step(-1, "start", {}, fixed), rows, answers, None)

    def __next__(self) -> Step:
        run = self.run
        try:
            step = next(self._steps)
        except StopIteration:
            run.ending = run.ending or "done"
            raise
        self.given = step
        if run.is_own:
            self.given = _as_step(step, run.taken)
            step = self._checked(self.given)
        run.add(step, self.kind.remember)
        if step.event in PASSES:
            self.counted = self.kind.counts or step.event
        return self.given

    def _checked(self, step: Step) -> Step:
        """Return a step of someone's own loop as one of ours, or name the key that it lacks."""
        needs = self.kind.needs
        if self.name == "perceptron" and "biases" not in step.state:
            needs = "weights", "bias"
        elif self.name == "regression":
            needs = KINDS["mlp"].needs
        if lacking := [key for key in needs if key not in step.state]:
            problem = _('A "{kind}" step needs the key "{key}". Yours has: {keys}.')
            keys = ", ".join(f'"{key}"' for key in step.state) or "-"
            raise ValueError(problem.format(kind=self.name, key=lacking[0], keys=keys))
        ours = _in_our_terms(step.state, self.name, self.run.X.shape[1])
        return Step(self.run.taken, step.event, step.metrics, {**step.state, **ours})

    def scene(self) -> Scene:
        """Return the scene of the latest step; before the first, of the start."""
        run, draw = self.run, self.kind.draw
        if not run.taken and not self._can_draw():
            draw = moments.bare_rows if self.kind.data else _curves
        total = 0 if self.kind.settles or run.passes > (run.epochs or 0) else run.epochs
        if not run.passes:
            status = _("step {number:,}") if run.taken else _("start")
        else:
            status = _("{name} {number:,} of {total:,}") if total else "{name} {number:,}"
        status = status.format(name=_(self.counted), number=run.passes or run.taken, total=total)
        if run.ending:
            ending = _("{status}, done") if run.ending == "done" else _("{status}, stopped")
            status = ending.format(status=status)
        progress = run.passes / total if total and not run.ending else None
        drawn = draw(run)
        return replace(drawn, title=self.title, status=status, progress=progress, step=run.taken)

    def film(self, most: int = 50) -> list[Scene]:
        """Take all the steps, and return the scenes of at most `most` of them.

        The first and last are always kept. The rest are spread evenly over the square root of
        time, since models change fastest at the start.
        """
        kept: dict[float, Scene] = {}
        gap = moment = 0.0
        for index, _step in enumerate(self):
            moment = math.sqrt(index)
            if not kept or moment - next(reversed(kept)) >= gap:
                kept[moment] = self.scene()
            while len(kept) > most:
                gap = max(1.1 * gap, 0.25 / moment)
                firsts = {each // gap: each for each in reversed(kept)}  # one in each stretch
                kept = {each: kept[each] for each in sorted(firsts.values())}
        if not kept:
            return []
        kept.pop(moment, None)
        return [*list(kept.values())[: most - 1], self.scene()]


def _as_step(given: object, index: int) -> Step:
    """Return what someone's own loop yields as a step. Its plain numbers get curves."""
    if isinstance(given, Step):
        return given
    if not isinstance(given, Mapping):
        problem = _('Yield a dict, such as {{"weights": weights, "error": error}}; got {found}.')
        raise ValueError(problem.format(found=type(given).__name__))
    numbers = {name: x for name, x in given.items() if isinstance(x, Real)}
    metrics: dict[str, Any] = {name: x for name, x in numbers.items() if name not in NOT_METRICS}
    return Step(index, given.get("event", "step"), metrics, given)


def _in_our_terms(state: Mapping[str, Any], kind: str, width: int) -> dict[str, Any]:
    """Return the keys that our own models would give, for rows of so many columns."""
    if kind == "perceptron" and np.ndim(state["weights"]) < 3:  # one layer, not a list of them
        weights = np.asarray(state["weights"], dtype=float)
        layer = {"weights": [weights[:, None] if weights.ndim == 1 else weights]}
        biases = [state["bias"] if "bias" in state else state["biases"]]
        return _network({**layer, "biases": biases, "output": "threshold"}, width)
    if kind in ("perceptron", "mlp"):
        return _network(state, width)
    if kind == "som":
        return _map(state, width)
    if kind == "regression":
        return _network({"output": "linear", **state}, width)
    return {"centres": _like_rows(state, "centres", width)} if kind == "kmeans" else {}


def _like_rows(state: Mapping[str, Any], key: str, width: int) -> Array:
    values = np.asarray(state[key], dtype=float)
    if values.ndim < 2 or values.shape[-1] != width:
        problem = _('"{key}" must have {width} columns, as X has; its shape is {shape}.')
        raise ValueError(problem.format(key=key, width=width, shape=values.shape))
    return values


def _network(state: Mapping[str, Any], width: int) -> dict[str, Any]:
    weights = [np.asarray(layer, dtype=float) for layer in state["weights"]]
    biases = [np.ravel(layer).astype(float) for layer in state["biases"]]
    sizes = [width, *map(len, biases)]
    wanted, found = list(pairwise(sizes)), [layer.shape for layer in weights]
    if found != wanted and "centres" not in state:
        problem = _(
            'Each layer of "weights" needs a row for each input and a column for each bias: '
            "shapes {wanted}. Yours are {found}."
        )
        raise ValueError(problem.format(wanted=wanted, found=found))
    functions = {
        key: check_choice(f'"{key}"', state.get(key, "sigmoid"), ACTIVATIONS)
        for key in ("activation", "output")
    }
    return {"weights": weights, "biases": biases, **functions}


def _map(state: Mapping[str, Any], width: int) -> dict[str, Any]:
    weights = _like_rows(state, "weights", width)
    units = weights.reshape(-1, weights.shape[-1])
    if weights.ndim == 2 and not state.keys() & {"shape", "lattice"}:
        raise ValueError(_('A flat table of "weights" needs the key "shape" too, such as (4, 6).'))
    lattice = state.get("lattice") or _grid(tuple(np.ravel(state.get("shape", weights.shape[:-1]))))
    if lattice.n_units != len(units):
        problem = _('"shape" has {wanted} units, but "weights" has {found}.')
        raise ValueError(problem.format(wanted=lattice.n_units, found=len(units)))
    return {"weights": units, "lattice": lattice}
