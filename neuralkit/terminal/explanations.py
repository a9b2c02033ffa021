"""Explain mode: each step's arithmetic with the numbers filled in, to be checked by hand.

The sums come from `scenes.arithmetic`. Here they get their headings and tables.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, islice
from typing import Any, TypeAlias

import numpy as np
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from neuralkit.clustering import KMeans
from neuralkit.core import Step, Trace
from neuralkit.datasets import load_worked_example
from neuralkit.feedforward import MLP, Circuit, MLPRegressor, Perceptron, ThresholdUnit
from neuralkit.language import _
from neuralkit.matrix import Matrix, check_count, differences, pairwise_distances
from neuralkit.memory import Hopfield, contribution_matrix
from neuralkit.scenes import arithmetic
from neuralkit.scenes.arithmetic import figure, gate_name, unit_name, vector
from neuralkit.som import SOM, Phase
from neuralkit.terminal.console import chosen_console, matrix_table, table

# One explained step: a heading, then lines and tables.
Working: TypeAlias = list[RenderableType]


def explain(steps: Trace, *, limit: int = 12, console: Console | None = None) -> Any:
    """Print the arithmetic of the first `limit` steps, finish the run, and return the model.

    Numbers are rounded to four decimals for print only. These models can be explained:

    - Gates and circuits.
    - `Perceptron`, with at most 10 columns.
    - `MLP` and `MLPRegressor`, with at most 60 weights and 8 rows in a batch. Only the steps of
      "sgd" are worked out in full.
    - `Hopfield`, with at most 16 units: storing by Hebb's rule, and recall.
    - `KMeans`, with at most 30 rows, 8 columns and 6 clusters.
    - `SOM`, online and Euclidean, with at most 25 units and 7 columns.

    The perceptron, the MLPs, the SOM and asynchronous recall need steps with `detail="sample"`.
    """
    if not isinstance(steps, Trace):
        raise TypeError("explain takes a model's steps, as in explain(model.fit_steps(X)).")
    check_count("limit", limit)
    known = [each for each in EXPLANATIONS if isinstance(steps.model, each)]
    if not known:
        problem = _("explain knows {models}; for {model}, try watch.")
        models = ", ".join(each.__name__ for each in EXPLANATIONS)
        raise ValueError(problem.format(models=models, model=type(steps.model).__name__))
    console, workings = chosen_console(console), EXPLANATIONS[known[0]](steps, steps.model)
    scaling = steps.model.scaling_
    if scaling.kind == "proportion" or scaling.offset.any() or (scaling.spread != 1).any():
        note = _("Rows are shown as the model sees them, after {kind} scaling.")
        console.print(note.format(kind=scaling.kind), end="\n\n")
    for working in islice(workings, limit):
        console.print(*working, "", sep="\n")
    if next(workings, None):
        note = _("The run goes on in the same way; limit={limit} ends the workings here.")
        console.print(note.format(limit=limit))
    steps.drain()
    return steps.model


def explain_worked_example(console: Console | None = None) -> Any:
    """Print Francisco's (2004) worked example, checked against its figures, and return the map."""
    example, console = load_worked_example(), chosen_console(console)
    patterns, epochs = example["patterns"], example["epochs"]
    som = SOM(
        shape=(3, 3),
        lattice="rectangular",
        neighborhood="square",
        init=example["initial_weights"],
        phases=[Phase(1, each["rate"], each["radius"], decay="constant") for each in epochs],
        shuffle=False,
    )
    source = _("Francisco (2004), Annex I. Units are numbered 0-8 row by row on a 3x3 grid.")
    console.print(source, end="\n\n")
    steps = som.fit_steps(patterns, detail="sample")
    explain(steps, limit=len(epochs) * len(patterns), console=console)
    gap = np.abs(som.weights_ - epochs[-1]["weights_printed"]).max()
    units = ", ".join(map(str, som.predict(patterns)))
    console.print(_("The patterns now fall on units {units}.").format(units=units))
    check = _("No final weight differs from the printed one by more than {gap}.")
    console.print(check.format(gap=figure(gap)))
    erratum = _(
        "Erratum, with patterns counted from 1: the annex's closing list puts pattern 5 on unit 4 "
        "(P22), but its own distances (0.0378 against 0.0801) put it on unit 5 (P23)."
    )
    console.print(erratum)
    return som


def _gate(trace: Trace, model: Circuit) -> Iterator[Working]:
    """Yield every unit's sum for each set of inputs."""
    for row, steps in groupby(trace, key=lambda step: step.state["row"]):
        lines = [f"{gate_name(step.state['unit'])}: {arithmetic.firing(step)}" for step in steps]
        yield [_heading(_("Inputs {x}"), x=vector(trace.X[row])), *_indented(*lines)]


def _perceptron(trace: Trace, model: Perceptron) -> Iterator[Working]:
    """Yield the sum, the error and the correction for each row."""
    _require_small(_("columns"), trace.X.shape[1], 10)
    for epoch, step in _samples(trace):
        state, lines = step.state, []
        for unit in range(n_units := len(state["outputs"])):
            lines += [unit_name(unit)] * (n_units > 1) + [*arithmetic.perceptron_lines(state, unit)]
        title, x = _("Epoch {epoch}, row {row}: x = {x}"), vector(state["inputs"])
        yield [_heading(title, epoch=epoch, row=state["row"], x=x), *_indented(*lines)]


def _backpropagation(trace: Trace, model: MLP) -> Iterator[Working]:
    """Yield the forward pass, the backward pass and the change of every weight, for each batch."""
    _require_small(_("weights"), sum(layer.size for layer in model.weights_), 60)
    _require_small(_("rows in a batch"), min(model.batch_size or len(trace.X), len(trace.X)), 8)
    rule = _("Update: the gradient g is input × δ; new weight = weight − rate × g")
    if model.optimizer != "sgd":
        rule = _("Update: the gradient g is input × δ; {optimizer} turns each g into a step")
    for epoch, step in _samples(trace):
        state, working = step.state, Working()
        for place, row in enumerate(state["rows"]):
            x, target = vector(state["layers"][0][place]), vector(state["targets"][place])
            title = _("Epoch {epoch}, row {row}: x = {x}, target {target}")
            working += [
                _heading(title, epoch=epoch, row=row, x=x, target=target),
                _("Forward: sum input × weight, add the bias, apply the unit's function"),
                *_indented(*arithmetic.forward_lines(state, place)),
                _("Backward: δ is how fast the loss grows with a unit's sum"),
                *_indented(*arithmetic.backward_lines(state, place)),
            ]
        updates = arithmetic.update_lines(state, model.optimizer)
        yield [*working, rule.format(optimizer=model.optimizer), *_indented(*updates)]


def _hopfield(trace: Trace, model: Hopfield) -> Iterator[Working]:
    """Yield the workings of storage or of recall, whichever the trace is of."""
    _require_small(_("units"), trace.X.shape[1], 16)
    return _storing(trace, model) if trace.epochs else _recalling(trace, model)


def _storing(trace: Trace, model: Hopfield) -> Iterator[Working]:
    if model.rule_ != "hebb":
        problem = _("explain shows storage by the 'hebb' rule; got {rule!r}.")
        raise ValueError(problem.format(rule=model.rule_))
    total = np.zeros(model.weights_.shape)
    for row, pattern in enumerate(trace.X):
        total += contribution_matrix(pattern)
        yield [
            _heading(_("Pattern {row}: {x}"), row=row, x=vector(pattern > 0)),
            _("1. Make it bipolar, with 0 as -1"),
            *_indented(f"x = {vector(pattern)}"),
            _("2. Multiply x, as a column, by x as a row: cell (i, j) is x[i] × x[j]"),
            *_indented(matrix_table(np.outer(pattern, pattern))),
            _("3. Subtract the identity, as no unit feeds itself: the contribution matrix"),
            *_indented(matrix_table(contribution_matrix(pattern))),
            *([_("Added to the weights so far"), *_indented(matrix_table(total))] if row else []),
        ]


def _recalling(trace: Trace, model: Hopfield) -> Iterator[Working]:
    state, by_turns = trace.X[0], model.update == "asynchronous"
    for step in trace:
        before, state = state, step.state["state"]
        blanks = {"x": vector(state), "energy": figure(step.metrics["energy"])}
        if step.event == "start":
            title = _heading(_("Probe {x}, energy {energy}. Weights"), **blanks)
            yield [title, *_indented(matrix_table(model.weights_))]
        elif step.event == "end":
            yield [_heading(str(step.state["outcome"]))]
        elif step.event == "sample" or not by_turns:
            units = [step.state["unit"]] if by_turns else range(len(state))
            lines = [arithmetic.turn_line(model.weights_, before, state, unit) for unit in units]
            title = _heading(_("Sweep {number:.0f}"), number=step.metrics["sweep"])
            yield [title, *_indented(*lines, _("state {x}, energy {energy}").format(**blanks))]
        elif step.index == 1:
            problem = _('explain needs each turn: use recall_steps(probe, detail="sample").')
            raise ValueError(problem)


def _kmeans(trace: Trace, model: KMeans) -> Iterator[Working]:
    """Yield the distances, the assignment and the new means of each round."""
    X, centres = trace.X, trace.start.state["centres"]
    _require_small(_("rows"), len(X), 30)
    _require_small(_("columns"), X.shape[1], 8)
    _require_small(_("clusters"), len(centres), 6)
    names = [f"c{index}" for index in range(len(centres))]
    for step in trace:
        before, centres = centres, step.state["centres"]
        if step.event != "epoch":
            news = _("Start {number:.0f}, from new centres")
            if step.event == "best":
                news = _("Start {number:.0f} ended with the least error, and is kept")
            yield [_heading(news, number=step.metrics["start"])]
            continue
        squares = pairwise_distances(X, before, "sqeuclidean")
        labels, epoch = squares.argmin(axis=1), step.metrics["epoch"]
        rows = [
            [row, vector(X[row]), *map(figure, squares[row]), names[labels[row]]]
            for row in range(len(X))
        ]
        places = ", ".join(f"{name} = {vector(c)}" for name, c in zip(names, before, strict=True))
        after = pairwise_distances(X, centres, "sqeuclidean").min(axis=1)
        yield [
            _heading(_("Round {number:.0f}: {places}"), number=epoch, places=places),
            _("1. Each row joins the centre at the least squared distance"),
            *_indented(
                arithmetic.distance_line(X[0], before, 0),
                table([_("row"), "x", *names, _("joins")], rows, right=range(2, 2 + len(names))),
            ),
            _("2. Each centre moves to the mean of its rows"),
            *_indented(*arithmetic.mean_lines(X, labels, before, centres)),
            _("3. The error adds up each row's squared distance to its nearest centre, now"),
            *_indented(
                f"{arithmetic.added(map(figure, after))} = {figure(after.sum())}",
                _("rows that change centre: {count:.0f}").format(count=step.metrics["changes"]),
            ),
        ]


def _kohonen(trace: Trace, model: SOM) -> Iterator[Working]:
    """Yield the distances, the winner, its neighbours and the new weights for each pattern."""
    _require_small(_("columns"), trace.X.shape[1], 7)
    _require_small(_("units"), len(model.weights_), 25)
    if model.metric != "euclidean":
        problem = _("explain shows the 'euclidean' metric; got {metric!r}.")
        raise ValueError(problem.format(metric=model.metric))
    title = _("Epoch {epoch}, pattern {row}: x = {x}")
    pulling = _("3. The pull h on its neighbours at radius {radius}, as the units lie")
    moving = _("4. New weights w + rate × h × (x − w), at rate {rate}; * has moved")
    for epoch, step in _samples(trace):
        x, before, winner = (step.state[key] for key in ("sample", "before", "winner"))
        rate, pulls = step.metrics["rate"], step.state["influence"]
        start = [_heading(_("Weights at the start")), *_indented(_weights(before, [])), ""]
        yield [
            *(start if step.index == 0 else []),
            _heading(title, epoch=epoch, row=step.state["row"], x=vector(x)),
            _("1. Squared distance from x to each unit"),
            *_indented(*_distances(x, before, winner)),
            _("2. The winner is the nearest: unit {winner}").format(winner=winner),
            pulling.format(radius=figure(step.metrics["radius"])),
            *_indented(*_grid(model.lattice_.to_grid(pulls), winner)),
            moving.format(rate=figure(rate)),
            *_indented(
                arithmetic.pull_line(step.state, winner, np.isnan(x).argmin(), rate, pulls[winner]),
                _weights(step.state["weights"], np.flatnonzero(pulls).tolist()),
            ),
        ]


def _distances(x: Matrix, weights: Matrix, winner: int) -> Iterator[str]:
    yield _("unit 0: {sum}, and likewise the rest").format(sum=arithmetic.squares(x, weights[0]))
    for unit, parts in enumerate(differences(x, weights) ** 2):
        total = " + ".join(f"{part:.4f}" for part in parts) + f" = {parts.sum():.4f}"
        yield f"{unit_name(unit)}: {total}" + " ←" * (unit == winner)


def _grid(pulls: Matrix, winner: int) -> list[str]:
    cells = [
        ("[{}]" if n == winner else " {} ").format(figure(h)) for n, h in enumerate(pulls.flat)
    ]
    width, rows = max(map(len, cells)), np.reshape(cells, (-1, pulls.shape[-1]))
    return [" ".join(cell.ljust(width) for cell in row) for row in rows]


def _weights(weights: Matrix, moved: list[int]) -> RenderableType:
    names = [unit_name(unit) + " *" * (unit in moved) for unit in range(len(weights))]
    columns = [f"w{column}" for column in range(weights.shape[1])]
    return matrix_table(weights, rows=names, columns=columns, marked=moved)


def _heading(text: str, **blanks: object) -> Text:
    """Return the line that opens a step, with any blanks filled."""
    return Text(text.format(**blanks) if blanks else text, style="bold")


def _indented(*lines: RenderableType) -> Working:
    """Return the lines set in, so that a long one wraps under itself."""
    return [Padding(line, (0, 0, 0, 3), expand=False) for line in lines]


def _require_small(what: str, count: int, most: int) -> None:
    """Refuse what nobody could check by hand."""
    if count > most:
        problem = _("explain is for small inputs: at most {most} {what}; got {count:,}. Try watch.")
        raise ValueError(problem.format(most=most, what=what, count=count))


def _samples(trace: Trace) -> Iterator[tuple[int, Step]]:
    """Yield each "sample" step with the number of its epoch."""
    epoch, has_samples = 1, False
    for step in trace:
        if step.event == "sample":
            has_samples = True
            yield epoch, step
        elif step.event == "epoch" and not has_samples:
            problem = _(
                'explain needs a step for each row: use fit_steps(..., detail="sample"), '
                "and for a map the online algorithm."
            )
            raise ValueError(problem)
        epoch += step.event == "epoch"


# Models that share a picture may differ in their arithmetic, so these go by class and not by kind.
EXPLANATIONS: dict[type, Callable[[Trace, Any], Iterator[Working]]] = {
    ThresholdUnit: _gate,
    Circuit: _gate,
    Perceptron: _perceptron,
    MLP: _backpropagation,
    MLPRegressor: _backpropagation,
    Hopfield: _hopfield,
    KMeans: _kmeans,
    SOM: _kohonen,
}
