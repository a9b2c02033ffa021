"""Diagrams of gates, circuits and layered networks. Signals run from left to right."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Model, Step
from neuralkit.feedforward import Gate
from neuralkit.feedforward.gates import Wiring
from neuralkit.feedforward.network import Network
from neuralkit.language import _
from neuralkit.matrix import Vector, as_vector
from neuralkit.scenes.arithmetic import figure, firing, gate_name, number
from neuralkit.scenes.planes import column_titles
from neuralkit.scenes.run import RunSoFar
from neuralkit.scenes.shapes import FAINT, LIT, Diagram, Node, Scene, Spot, TextTable, Wire

COLUMN_GAP = 2.0
MOST_IN_LAYER = 10
MOST_ANSWERS = 40


def network(
    model: Model, inputs: ArrayLike | None = None, *, names: Sequence[object] | None = None
) -> Diagram:
    """Draw a gate, a circuit, a perceptron, an MLP or an RBF network, with its weights.

    Given one set of `inputs`, a gate or circuit shows its sums and lights the units that fire.
    Of a large layer, the first 10 units are drawn.
    """
    if isinstance(model, Gate):
        row = None if inputs is None else as_vector(inputs, "inputs", model.n_features_in_)
        fired = [] if row is None else list(model.fire_steps(row))
        diagram = circuit(model.wiring(), row, fired, names)
        note = _("A unit fires when its weighted sum is above its threshold.")
    elif not isinstance(model, Network):
        raise ValueError(
            f"plot_network draws gates, perceptrons, MLPs and RBF networks; got {model!r}."
        )
    elif inputs is not None:
        raise ValueError("Only gates and circuits light up. Leave inputs out.")
    else:
        columns = model.column_names_ if names is None else names
        diagram = _trained(model.network(), columns, getattr(model, "classes_", None))
        note = _("Blue weights are positive and red ones negative. Units hold their biases.")
    return replace(diagram, note=note)


def gate(run: RunSoFar) -> Scene:
    """A circuit lighting up, above its sums and beside the truth table so far."""
    wiring: Wiring = run.state["wiring"]
    size, row, steps = len(wiring.units), run.state.get("row"), run.trail[1:]  # after the start
    fired = [step for step in steps[-size:] if step.state["row"] == row]
    diagram = circuit(wiring, None if row is None else run.X[row], fired)
    waiting = size - len(fired)
    sums = [(gate_name(step.state["unit"]), firing(step)) for step in fired] + [("", "")] * waiting
    lit = [(bool(step.metrics["output"]),) * 2 for step in fired] + [(False, False)] * waiting
    answers = []
    for done in range(len(steps) // size)[-MOST_ANSWERS:]:
        signals = _signals(wiring, run.X[done], steps[done * size : (done + 1) * size])
        answers.append([signals[name] for name in (*wiring.inputs, *wiring.outputs.values())])
    truth = TextTable(
        tuple(tuple(map(figure, answer)) for answer in answers),
        (*wiring.inputs, *wiring.outputs),
        tuple(tuple(bool(x) and n >= len(wiring.inputs) for n, x in enumerate(a)) for a in answers),
    )
    rule = _("a unit gives 1 when the sum of input × weight is above its threshold")
    widths = (3, 1) if sum(max(len(name), 3) + 1 for name in truth.header) < 20 else (2, 1)
    return Scene(((diagram, TextTable(sums, lit=lit)), (truth,)), widths, (rule,))


def _signals(wiring: Wiring, row: Vector | None, fired: Sequence[Step]) -> dict[str, float]:
    given = {} if row is None else dict(zip(wiring.inputs, row.tolist(), strict=True))
    return given | {step.state["unit"]: step.metrics["output"] for step in fired}


def circuit(
    wiring: Wiring,
    row: Vector | None = None,
    fired: Sequence[Step] = (),
    names: Sequence[object] | None = None,
) -> Diagram:
    """Return a gate's diagram, after some of its units have answered one row of inputs."""
    inputs, units, outputs = wiring
    places, signals = _circuit_places(wiring), _signals(wiring, row, fired)
    sums = {step.state["unit"]: step.metrics["sum"] for step in fired}
    values = {name: figure(signals[name]) if name in signals else "?" for name in places}
    titles = column_titles(inputs if names is None else names, len(inputs))
    nodes, wires = [], []
    for name, title in zip(inputs, titles, strict=True):
        inside, color = values[name].strip("?"), LIT if signals.get(name) else FAINT
        nodes.append(Node(places[name][0], str(title), "left", inside, values[name], color))
    for name, unit, sources in units:
        place, inside, glow = places[name][0], f"> {number(unit.threshold, 3)}", None
        if name in sums:
            sign, glow = (">", LIT) if signals[name] else ("≤", FAINT)
            inside = f"{number(sums[name], 3)} {sign}\n{number(unit.threshold, 3)}"
        is_last = name in outputs.values() and all(name not in each[2] for each in units)
        side: Literal["right", "above"] = "right" if is_last else "above"
        nodes.append(Node(place, gate_name(name), side, inside, values[name], glow))
        for source, weight in zip(sources, np.ravel(unit.weights).tolist(), strict=True):
            through = [spot for spot in places[source] if spot[0] < place[0]]
            wires.append(Wire((*through, place), weight, name in sums and bool(signals[source])))
    return Diagram(nodes, wires)


def _circuit_places(wiring: Wiring) -> dict[str, list[Spot]]:
    """Return each signal's place, then a free place in each column that its links must cross."""
    depth, needed = dict.fromkeys(wiring.inputs, 0), dict.fromkeys(wiring.inputs, 0)
    reads = {name: sources for name, _unit, sources in wiring.units}
    for name, sources in reads.items():
        depth[name] = needed[name] = 1 + max(depth[source] for source in sources)
        for source in sources:
            needed[source] = max(needed[source], depth[name] - 1)
    places: dict[str, list[Spot]] = {name: [] for name in depth}
    wishes = {name: float(order) for order, name in enumerate(wiring.inputs)}
    for column in range(max(depth.values()) + 1):
        if column:
            # Each signal would like to lie level with those that it comes from.
            wishes = {
                name: float(np.mean([places[each][-1][1] for each in sources]))
                for name in depth
                if depth[name] <= column <= needed[name]
                for sources in [reads[name] if depth[name] == column else [name]]
            }
        for order, name in enumerate(sorted(wishes, key=wishes.__getitem__)):
            places[name].append((COLUMN_GAP * column, 1.2 * (order - (len(wishes) - 1) / 2)))
    return places


def layered(
    weights: Sequence[ArrayLike],
    inside: Sequence[Iterable[Any] | None] = (),
    below: Sequence[Iterable[Any] | None] = (),
    *,
    inputs: Sequence[object] | None = None,
    outputs: Sequence[object] | None = None,
    live: int | None = None,
) -> Diagram:
    """Draw layers of units, joined by (inputs, units) matrices of weights. NaN is no weight.

    `inside` and `below` hold numbers or texts for each layer's units, from the inputs on, or None
    to leave a layer bare. The links of the matrix numbered `live` carry a signal.

    >>> [node.inside for node in layered([[[0.5], [-1]]], [[1, 0], [0.6225]]).nodes]
    ['1', '0', '0.62']
    """
    matrices = [np.array(np.transpose(matrix), dtype=float, ndmin=2).T for matrix in weights]
    sizes = [len(matrices[0]), *(matrix.shape[1] for matrix in matrices)]
    shown = [min(size, MOST_IN_LAYER) for size in sizes]
    gap = max(1.2 * COLUMN_GAP, 0.45 * max(shown))
    places = [[(gap * k, unit - (n - 1) / 2) for unit in range(n)] for k, n in enumerate(shown)]
    amounts = ["y"] if sizes[-1] == 1 else [f"y{unit + 1}" for unit in range(sizes[-1])]
    hidden = [None] * (len(sizes) - 2)
    names = [column_titles(inputs, sizes[0]), *hidden, amounts if outputs is None else outputs]
    nodes = []
    for layer, column in enumerate(places):
        texts = (_unit_texts(each, layer, sizes[layer]) for each in (names, inside, below))
        for place, name, value, under in zip(column, *texts, strict=False):
            color = None if layer else FAINT
            side: Literal["left", "right"] = "right" if layer else "left"
            nodes.append(Node(place, name, side, value, value, color, under))
    wires = [
        Wire(
            (places[layer][source], places[layer + 1][unit]),
            None if np.isnan(matrix[source, unit]) else matrix[source, unit],
            layer == live,
        )
        for layer, matrix in enumerate(matrices)
        for source, unit in product(range(shown[layer]), range(shown[layer + 1]))
    ]
    return Diagram(nodes, wires)


def _unit_texts(layers: Sequence[Iterable[Any] | None], layer: int, size: int) -> list[str]:
    given = layers[layer] if layer < len(layers) else None
    items = [""] * size if given is None else np.ravel(np.array(given, dtype=object)).tolist()
    if len(items) != size:
        raise ValueError(f"Layer {layer} has {size} units, but was given {len(items)} values.")
    return [number(x, 2 + (abs(x) >= 1)) if isinstance(x, float) else str(x) for x in items]


def _trained(state: Mapping[str, Any], inputs: Sequence[object] | None, classes: Any) -> Diagram:
    """Return the diagram of a model's network. Its units hold their biases."""
    weights, biases = list(state["weights"]), [None, *(b.round(2) for b in state["biases"])]
    if "centres" in state:  # Gaussian units measure distances: their links have no weights
        weights.insert(0, np.full(state["centres"].T.shape, np.nan))
        biases.insert(0, None)
    sizes = [len(weights[0]), *(layer.shape[1] for layer in weights)]
    # A single output stands for the last class.
    outputs = None if classes is None else list(map(str, classes[-sizes[-1] :]))
    diagram = layered(weights, biases, inputs=inputs, outputs=outputs)
    hidden = _("Gaussian") if "centres" in state else state["activation"]
    kinds = [_("input"), *[hidden] * (len(sizes) - 2), state["output"]]
    lefts, headings = sorted({node.place[0] for node in diagram.nodes}), []
    for x, size, kind in zip(lefts, sizes, kinds, strict=True):
        shown = min(size, MOST_IN_LAYER)
        text = _("{kind}: {shown} of {size:,}") if shown < size else "{kind}: {size:,}"
        headings.append(((x, -shown / 2), text.format(kind=kind, shown=shown, size=size)))
    return replace(diagram, headings=headings)
