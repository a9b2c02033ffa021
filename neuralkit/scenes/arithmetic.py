"""Numbers, and each model's step, written out as a student would write them.

`explain` prints these lines under its headings, and a lab shows them beneath its picture.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from neuralkit.clustering import fill_empty
from neuralkit.core import Step
from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector, squared_euclidean

DECIMALS = 4
ALL = 1000  # terms of a sum, where there is room to write it in full
State: TypeAlias = Mapping[str, Any]  # of a "sample" step

# The slope of each activation in terms of its output a, as in feedforward.SLOPES.
_SLOPES = {"sigmoid": "{a}×(1 − {a})", "tanh": "(1 − {a}²)", "relu": "{on}"}


def number(value: Any, digits: int = 4) -> str:
    """Return a number to a few significant digits; thousands are written out in full."""
    if isinstance(value, Integral) or 10**digits <= abs(value) + 0.5 < 1e9:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"  # adding zero turns -0 into 0


def round_ticks(low: float, high: float, count: float, whole: bool = False) -> list[float]:
    """Return about so many round numbers within a range."""
    rough = max((high - low) / max(count, 3), whole) or 1
    steps = 10.0 ** math.floor(math.log10(rough)) * np.array([1, 2, 5, 10])
    step = float(steps[np.argmax(1.3 * steps >= rough)])
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def figure(value: float) -> str:
    """Return a number to four decimals, without trailing zeros."""
    return f"{round(float(value), DECIMALS) + 0.0:.{DECIMALS}f}".rstrip("0").rstrip(".")


def term(value: float) -> str:
    """Return a number to put inside a formula: in brackets if negative."""
    text = figure(value)
    return f"({text})" if text.startswith("-") else text


def vector(values: Iterable[float]) -> str:
    """Return (a, b, c)."""
    return f"({', '.join(map(figure, values))})"


def added(terms: Iterable[str], most: int = ALL) -> str:
    """Return a + b + c, with … in place of all but the first `most`."""
    first = list(islice(terms, most + 1))
    return " + ".join(first[:most] + ["…"] * (len(first) > most))


def products(inputs: Iterable[float], weights: Iterable[float], most: int = ALL) -> str:
    """Return x₁×w₁ + x₂×w₂ + ..."""
    return added((f"{term(x)}×{term(w)}" for x, w in zip(inputs, weights, strict=True)), most)


def squares(x: Vector, w: Vector) -> str:
    """Return (x₁ − w₁)² + (x₂ − w₂)² + ..., less any cell that is missing."""
    known = ~np.isnan(x)
    return added(f"({figure(a)} − {term(b)})²" for a, b in zip(x[known], w[known], strict=True))


def unit_name(unit: int) -> str:
    """Return what a numbered unit is called."""
    return _("unit {number}").format(number=unit)


def gate_name(name: str) -> str:
    """Return what a unit of a circuit is called. Those of XOR are translated."""
    return {"both": _("both"), "either": _("either")}.get(name, name)


def firing(step: Step) -> str:
    """Return a threshold unit's sum, its comparison with the threshold, and its output."""
    total, threshold, output = (step.metrics[name] for name in ("sum", "threshold", "output"))
    return (
        f"{products(step.state['inputs'], step.state['weights'])} = {figure(total)} "
        f"{'>' if output else '≤'} {figure(threshold)} → {output:.0f}"
    )


def perceptron_lines(state: State, unit: int = 0) -> Iterator[str]:
    """Yield one unit's sum for a row, its error, and the correction if there is one."""
    x, output, target = state["inputs"], state["outputs"][unit], state["targets"][unit]
    w, new_w = (state[key][0][:, unit] for key in ("weights_before", "weights"))
    b, new_b = (state[key][0][unit] for key in ("biases_before", "biases"))
    total = f"{products(x, w)} + {term(b)} = {figure(state['sums'][unit])}"
    yield _("sum") + f" = x·w + b = {total} {'>' if output else '≤'} 0 → {output:.0f}"
    error = _("error = target − output") + f" = {target:.0f} − {output:.0f}"
    if target == output:
        yield f"{error} = 0" + _(", so nothing changes")
        return
    move = f"{figure(state['rate'])}×{term(target - output)}"
    yield f"{error} = {figure(target - output)}"
    yield _("w + rate×error×x") + f" = {vector(w)} + {move}×{vector(x)} = {vector(new_w)}"
    yield _("b + rate×error") + f" = {figure(b)} + {move} = {figure(new_b)}"


def _layer_names(state: State) -> list[list[str]]:
    """Return x1, x2 for the inputs, h1, h2 and on through the hidden layers, and y1, y2."""
    sizes = [layer.shape[1] for layer in state["layers"]]
    firsts = np.cumsum([1, *sizes[1:-1]])
    hidden = [[f"h{firsts[i] + j}" for j in range(size)] for i, size in enumerate(sizes[1:-1])]
    ends = [[f"{c}{j + 1}" for j in range(size)] for c, size in (("x", sizes[0]), ("y", sizes[-1]))]
    return [ends[0], *hidden, ends[1]]


def forward_lines(state: State, row: int, from_layer: int = 0) -> Iterator[str]:
    """Yield the sum and then the output of each unit of an MLP, for one row of a batch."""
    names = _layer_names(state)
    for depth, weights in list(enumerate(state["weights_before"]))[from_layer:]:
        function = state["output" if depth + 2 == len(names) else "activation"]
        inputs, outputs = state["layers"][depth][row], state["layers"][depth + 1][row]
        for unit, name in enumerate(names[depth + 1]):
            total, bias = state["sums"][depth][row, unit], state["biases_before"][depth][unit]
            weighted = products(inputs, weights[:, unit])
            yield f"{_('sum'):<4} {name} = {weighted} + {term(bias)} = {figure(total)}"
            applied = f"{function}({figure(total)})"
            if function == "softmax":
                applied = f"exp({figure(total)}) / Σ exp({_('sum')})"
            yield f"     {name} = {applied} = {figure(outputs[unit])}"


def backward_lines(state: State, row: int) -> Iterator[str]:
    """Yield each unit's δ for one row of a batch, from the outputs back."""
    names, deltas = _layer_names(state), [delta[row] for delta in state["deltas"]]
    ends = zip(names[-1], state["layers"][-1][row], state["targets"][row], deltas[-1], strict=True)
    for name, output, target, delta in ends:
        rule = _("output − target")
        yield f"δ {name} = {rule} = {figure(output)} − {term(target)} = {figure(delta)}"
    for depth in range(len(deltas) - 1, 0, -1):
        for unit, a in enumerate(state["layers"][depth][row]):
            blame = products(deltas[depth], state["weights_before"][depth][unit])
            slope = _SLOPES[state["activation"]].format(a=term(a), on=int(a > 0))
            delta = figure(deltas[depth - 1][unit])
            rule = _("Σ δ×w × slope")
            yield f"δ {names[depth][unit]} = {rule} = [{blame}] × {slope} = {delta}"


def update_lines(
    state: State, optimizer: str, from_layer: int = 0, most: int = ALL
) -> Iterator[str]:
    """Yield each weight's gradient over a batch, and its change. Only "sgd" is worked in full."""
    names, count, penalty = _layer_names(state), len(state["rows"]), state["penalty"]
    for depth, deltas in list(enumerate(state["deltas"]))[from_layer:]:
        # A bias is the weight of one more input, which is always 1.
        inputs = np.column_stack([state["layers"][depth], np.ones(count)])
        before = np.vstack([state["weights_before"][depth], state["biases_before"][depth]])
        after = np.vstack([state["weights"][depth], state["biases"][depth]])
        gradients = np.vstack([state["weight_gradients"][depth], state["bias_gradients"][depth]])
        for (source, unit), gradient in np.ndenumerate(gradients):
            origin, old = [*names[depth], _("bias")][source], before.item(source, unit)
            formula = products(inputs[:, source], deltas[:, unit], most)
            formula = f"[{formula}] / {count}" if count > 1 else formula
            if penalty and source < len(names[depth]):
                formula += " + " + _("penalty") + f" {figure(penalty)}×{term(old)}"
                gradient += penalty * old
            move = f"− {figure(state['rate'])}×{term(gradient)} =" if optimizer == "sgd" else "→"
            yield (
                f"{origin:>4}→{names[depth + 1][unit]}  g = {formula} = {figure(gradient)};  "
                f"{figure(old)} {move} {figure(after.item(source, unit))}"
            )


def turn_line(weights: Matrix, before: Vector, after: Vector, unit: int, most: int = ALL) -> str:
    """Return what a unit of a Hopfield network receives, and what it then does."""
    turn = _("unit {unit} receives: {field}, so it flips to {value:+.0f}")
    if after[unit] == before[unit]:
        turn = _("unit {unit} receives: {field}, so it stays {value:+.0f}")
    field = f"{products(before, weights[unit], most)} = {figure(weights[unit] @ before)}"
    return turn.format(unit=unit, field=field, value=after[unit])


def distance_line(x: Vector, centres: Matrix, centre: int) -> str:
    """Return the squared distance from the first row, x, to one centre of k-means."""
    total = figure(float(squared_euclidean(x, centres[centre])))
    heading = _("row 0 to c{centre}").format(centre=centre)
    return f"{heading}: {squares(x, centres[centre])} = {total}"


def mean_lines(
    X: Matrix, labels: Indices, before: Matrix, after: Matrix, most: int = ALL
) -> Iterator[str]:
    """Yield how each centre of k-means moves. One that has no rows takes another's farthest."""
    filled = fill_empty(X, labels, before)
    for cluster, centre in enumerate(after):
        name, members = f"c{cluster}", X[filled == cluster]
        if cluster not in labels or not len(members):
            idle = _("{name} has no rows, and is put at {place}")
            yield idle.format(name=name, place=vector(centre))
        elif np.allclose(members.mean(axis=0), centre):
            total = added(map(vector, members), most)
            yield f"{name} = [{total}] / {len(members)} = {vector(centre)}"
        else:
            mean = _("the weighted mean of {rows}").format(rows=", ".join(map(vector, members)))
            yield f"{name} = {mean} = {vector(centre)}"


def pull_line(state: State, unit: int, column: int, *factors: float) -> str:
    """Return one weight's move towards a sample, by a rate and, in a map, the kernel's pull."""
    x, old = state["sample"][column], state["before"][unit, column]
    move = " × ".join([*map(term, factors), f"({figure(x)} − {term(old)})"])
    new = figure(state["weights"][unit, column])
    return f"{unit_name(unit)}, w{column}: {figure(old)} + {move} = {new}"
