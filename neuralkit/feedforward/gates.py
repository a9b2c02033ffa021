"""Threshold units, whose weights are set by hand, and circuits wired from them.

The weights and thresholds of AND, OR and XOR are those of Jeff Heaton's introductory examples.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Model, Trace
from neuralkit.matrix import Array, Indices, Labels, Matrix, Scaling, as_vector, check_number

MAX_TABLE_INPUTS = 16


def fires(inputs: ArrayLike, weights: ArrayLike, threshold: float) -> Labels:
    """Return 1 where the weighted sum of the inputs is above the threshold, and 0 elsewhere."""
    above: Labels = np.greater(np.dot(inputs, weights), threshold)
    return above.astype(int)


class TruthTable(NamedTuple):
    """Every combination of inputs, with its outputs. Printing it gives aligned columns."""

    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    inputs: Indices
    outputs: Indices

    def __str__(self) -> str:
        names = (*self.input_names, "|", *self.output_names)
        rows = [(*x, "|", *y) for x, y in zip(self.inputs, self.outputs, strict=True)]
        return "\n".join(
            " ".join(f"{cell:>{len(name)}}" for cell, name in zip(row, names, strict=True))
            for row in [names, *rows]
        )


class Wiring(NamedTuple):
    """A gate taken apart: named signals in, units in firing order, named signals out."""

    inputs: tuple[str, ...]
    units: list[tuple[str, ThresholdUnit, tuple[str, ...]]]
    outputs: dict[str, str]  # each output's name, and the signal that it carries


@dataclass(eq=False, repr=False)
class Gate(Model):
    """What a single unit and a circuit share. A gate is ready as soon as it is built."""

    def wiring(self) -> Wiring:
        """Check the gate and return its units, with those of inner circuits laid out flat."""
        raise NotImplementedError

    def __post_init__(self) -> None:
        width = len(self.wiring().inputs)
        self.n_features_in_, self.column_names_, self.history_ = width, None, []
        self.scaling_ = Scaling.learn(np.zeros((1, width)), "none")

    def set_params(self, **settings: Any) -> Self:
        """Change settings and return the gate."""
        super().set_params(**settings).__post_init__()
        return self

    def __call__(self, *inputs: float) -> int | tuple[int, ...]:
        """Return the output for one set of inputs, or a tuple if there are several outputs."""
        outputs = self.predict([as_vector(np.ravel(inputs), "The inputs", self.n_features_in_)])[0]
        return tuple(outputs.tolist()) if outputs.ndim else int(outputs)

    def predict(self, X: ArrayLike) -> Indices:
        """Return 0 or 1 for each row: (n,), or (n, outputs) if there are several outputs."""
        signals = self._signals(self._rows(X))
        outputs = np.column_stack([signals[name] for name in self.wiring().outputs.values()])
        return (outputs[:, 0] if outputs.shape[1] == 1 else outputs).astype(np.intp)

    def truth_table(self) -> TruthTable:
        """Return the outputs for every combination of 0 and 1, counting up in binary."""
        inputs, _, outputs = self.wiring()
        if len(inputs) > MAX_TABLE_INPUTS:
            raise ValueError(f"A truth table takes at most {MAX_TABLE_INPUTS} inputs.")
        rows = np.array(list(itertools.product((0, 1), repeat=len(inputs))))
        return TruthTable(inputs, tuple(outputs), rows, self.predict(rows).reshape(len(rows), -1))

    def fire_steps(self, X: ArrayLike | None = None) -> Trace:
        """Return one step per unit for one set of inputs, for many, or for the truth table.

        The event is "fire". Its state holds the `row`, `unit`, `sources`, `inputs` and `weights`,
        and its metrics are the `sum`, `threshold` and `output`.
        """
        given = self.truth_table().inputs if X is None else X
        rows = self._rows(np.atleast_2d(given))
        start = {"wiring": self.wiring()}
        return Trace(self, self._fire(rows), rows, learning=False, kind="gate", start=start)

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch", **options: Any
    ) -> Trace:
        """Return `fire_steps(X)`, since a gate has nothing to learn."""
        return self.fire_steps(X)

    def _signals(self, rows: Matrix) -> dict[str, Array]:
        inputs, units, _ = self.wiring()
        signals = dict(zip(inputs, rows.T, strict=True))
        for name, unit, sources in units:
            incoming = np.column_stack([signals[source] for source in sources])
            signals[name] = fires(incoming, unit.weights, unit.threshold)
        return signals

    def _fire(self, rows: Matrix) -> Loop:
        signals = self._signals(rows)
        for row, (name, unit, sources) in itertools.product(range(len(rows)), self.wiring().units):
            inputs = np.array([signals[source][row] for source in sources], dtype=float)
            weights = np.array(unit.weights, dtype=float)
            metrics = {
                "sum": inputs @ weights,
                "threshold": unit.threshold,
                "output": signals[name][row],
            }
            state = {"row": row, "unit": name, "sources": sources, "inputs": inputs}
            yield "fire", metrics, {**state, "weights": weights}


@dataclass(eq=False, repr=False)
class ThresholdUnit(Gate):
    """A neuron that gives 1 when the weighted sum of its inputs is above its threshold.

    Parameters
    ----------
    weights : list of floats
        What each input is multiplied by.
    threshold : float
        What the weighted sum must exceed.
    name : str
        What truth tables and diagrams call its output.

    Examples
    --------
    >>> from neuralkit import ThresholdUnit
    >>> ThresholdUnit((1, 1), 1.5)(1, 0)
    0
    """

    weights: ArrayLike = (1, 1)
    threshold: float = 0.5
    name: str = "out"

    def wiring(self) -> Wiring:
        """Check the unit and return it as a circuit of one, with inputs x1, x2, ..."""
        check_number("threshold", self.threshold, low=-np.inf)
        inputs = tuple(f"x{i + 1}" for i in range(len(as_vector(self.weights, "weights"))))
        return Wiring(inputs, [(self.name, self, inputs)], {self.name: self.name})


@dataclass(eq=False, repr=False)
class Circuit(Gate):
    """Gates joined by named signals. A circuit can itself be a gate in a larger one.

    Parameters
    ----------
    inputs, outputs : lists of str
        The signals that come in and go out. By default those of the last gate go out.
    gates : dict
        {name: (gate, the signals that it reads)}, each after those that it reads. A gate "g" with
        several outputs gives signals such as "g.sum" and "g.carry".
    name : str
        What diagrams call it.

    Examples
    --------
    >>> from neuralkit.feedforward import AND, NOT, Circuit
    >>> Circuit(["a", "b"], {"off": (NOT, ["b"]), "only a": (AND, ["a", "off"])})(1, 0)
    1
    """

    inputs: Sequence[str]
    gates: dict[str, tuple[Gate, Sequence[str]]]
    outputs: Sequence[str] | None = None
    name: str = "circuit"

    def wiring(self) -> Wiring:
        """Check the circuit and return its units, with those of inner circuits laid out flat."""
        inputs = _names(self.inputs)
        if not (inputs and isinstance(self.gates, dict) and self.gates):
            raise ValueError("A circuit needs inputs, and gates as {name: (gate, signals)}.")
        names = [*inputs, *self.gates]
        for name in names:
            if not isinstance(name, str) or "." in name or names.count(name) > 1:
                raise ValueError(
                    f"Each input and gate needs its own name, without a dot: {name!r}."
                )
        known, units = {name: name for name in inputs}, []
        for name, part in self.gates.items():
            match part:
                case (Gate() as gate, [*_] | str() as reads):
                    placed = _place(gate, name, _look_up(reads, known, f"Gate {name!r}"))
                case _:
                    raise ValueError(f"Write gate {name!r} as a pair, such as (AND, ['a', 'b']).")
            units += placed.units
            known |= placed.outputs
        outputs = _names(self.outputs or list(placed.outputs))
        signals = _look_up(outputs, known, "The list of outputs")
        return Wiring(inputs, units, dict(zip(outputs, signals, strict=True)))


def _place(gate: Gate, name: str, sources: tuple[str, ...]) -> Wiring:
    """Return a gate's wiring, with its signals renamed for a circuit that calls it `name`."""
    inputs, units, outputs = gate.wiring()
    if len(sources) != len(inputs):
        raise ValueError(f"Gate {name!r} takes {len(inputs)} inputs; got {len(sources)}.")
    outer, renamed = dict(zip(inputs, sources, strict=True)), []
    for label, unit, reads in units:
        path = name if [label] == list(outputs.values()) else f"{name}.{label}"
        renamed.append((path, unit, tuple(outer[read] for read in reads)))
        outer[label] = path
    made = {
        name if len(outputs) == 1 else f"{name}.{key}": outer[signal]
        for key, signal in outputs.items()
    }
    return Wiring(sources, renamed, made)


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _look_up(names: Sequence[str], known: dict[str, str], reader: str) -> tuple[str, ...]:
    for name in _names(names):
        if name not in known:
            raise ValueError(f"{reader} reads {name!r}, but the signals so far are {list(known)}.")
    return tuple(known[name] for name in _names(names))


AND = ThresholdUnit((1, 1), 1.5, "AND")
OR = ThresholdUnit((1, 1), 0.9, "OR")
NOT = ThresholdUnit((-1,), -0.5, "NOT")
NAND = ThresholdUnit((-1, -1), -1.5, "NAND")
NOR = ThresholdUnit((-1, -1), -0.9, "NOR")
XOR = Circuit(
    ("x1", "x2"),
    {
        "both": (ThresholdUnit((1, 1), 1.5), ("x1", "x2")),
        "either": (ThresholdUnit((1, 1), 0.5), ("x1", "x2")),
        "XOR": (ThresholdUnit((-1, 1), 0.5), ("both", "either")),
    },
    name="XOR",
)
HALF_ADDER = Circuit(
    ("a", "b"),
    {"sum": (XOR, ("a", "b")), "carry": (AND, ("a", "b"))},
    ("sum", "carry"),
    name="half adder",
)
GATES: dict[str, Gate] = {gate.name: gate for gate in (AND, OR, NOT, NAND, NOR)} | {"XOR": XOR}
