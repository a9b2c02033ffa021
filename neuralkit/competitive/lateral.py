"""Competition with fixed weights: MAXNET, the Mexican hat and the Hamming network (Fausett, 1994).

activations  (n,) one value per unit, or (rows, n) for many separate contests
inhibition   ε, the strength with which a unit holds its rivals down
exemplars    (m, n) the Hamming network's stored patterns, one per unit
probes       (rows, n) patterns to identify

The first two learn nothing, so `run` and `run_steps` need no `fit`. Fitting only fixes the number
of units, for `transform` in a pipeline.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Classifier, Loop, Start, Trace, Training, Transformer
from neuralkit.matrix import Array, Indices, Labels, Matrix, Vector, chunks, to_binary
from neuralkit.matrix.checks import as_vector, check_count, check_number


def maxnet_step(activations: Array, inhibition: float) -> Array:
    """Return max(0, a - ε · the sum of the other activations) for every unit."""
    others = activations.sum(axis=-1, keepdims=True) - activations
    remaining: Array = np.maximum(activations - inhibition * others, 0)
    return remaining


def hat_weights(
    n_units: int, inner_radius: int, outer_radius: int, excitation: float, inhibition: float
) -> Matrix:
    """Return the (n, n) links of units in a line: near ones excite, further ones inhibit."""
    apart = np.abs(np.subtract.outer(np.arange(n_units), np.arange(n_units)))
    return np.select([apart <= inner_radius, apart <= outer_radius], [excitation, -inhibition], 0.0)


def hat_step(activations: Array, weights: Matrix, ceiling: float | Array) -> Array:
    """Return each unit's weighted sum of the activations, held between 0 and the ceiling."""
    return np.clip(activations @ weights, 0, ceiling)


@dataclass(eq=False, repr=False)
class LateralNetwork(Transformer):
    """Units that act on each other through fixed links. A subclass writes the two rules below."""

    weights_: Matrix = field(init=False)

    def _links(self, n_units: int) -> Matrix:
        """Return the (n, n) weights between the units."""
        raise NotImplementedError

    def _compete(self, signals: Matrix) -> Iterator[Matrix]:
        """Check the settings, and yield the activations at the start and after each round."""
        raise NotImplementedError

    def run(self, signal: ArrayLike) -> Vector:
        """Return the final activations for one signal."""
        return np.asarray(self._transform(as_vector(signal, "signal")[None])[0])

    def run_steps(self, signal: ArrayLike) -> Trace:
        """Return the contest for one signal: a "start" step, then a "round" for each update."""
        signals = as_vector(signal, "signal")[None]
        next(self._compete(signals))  # refuses bad settings and signals now
        loop, start = report_rounds(self._compete(signals)), {"activations": signals[0]}
        return Trace(self, loop, signals, learning=False, kind="contest", start=start)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Wire one unit per column of X, in a single step."""
        next(self._compete(X))  # refuses bad settings and signals
        self.weights_ = self._links(X.shape[1])
        yield Start("weights", 1)
        yield "epoch", {"epoch": 1, "units": len(self.weights_)}, {"weights": self.weights_}

    def _transform(self, rows: Matrix) -> Matrix:
        """Return the final activations for each row."""
        return deque(self._compete(rows), maxlen=1)[0].copy()


def report_rounds(rounds: Iterator[Matrix]) -> Loop:
    """Yield the steps of a single contest."""
    for number, (activations,) in enumerate(rounds):
        state = {"activations": activations, "winner": int(activations.argmax())}
        yield "round" if number else "start", {"active": int(np.count_nonzero(activations))}, state


@dataclass(eq=False, repr=False)
class Maxnet(LateralNetwork):
    """Winner takes all: the units inhibit each other until only the strongest is left.

    Units that tie for the lead all stay on, and the first of them is called the winner.

    Parameters
    ----------
    inhibition : float or None
        At most 1/n, which is the default; with more, the winner could be silenced too.
    max_rounds : int
        A contest that needs more is refused.

    Attributes
    ----------
    weights_ : (n, n) the links between the units

    Examples
    --------
    >>> from neuralkit import Maxnet
    >>> Maxnet(inhibition=0.2).run([0.2, 0.4, 0.6, 0.8]).round(3).tolist()
    [0.0, 0.0, 0.0, 0.421]
    """

    _allows_negative: ClassVar[bool] = False

    inhibition: float | None = None
    max_rounds: int = 100_000

    def predict(self, X: ArrayLike) -> Indices:
        """Return the winning unit of each row."""
        return np.asarray(self._transform(self._rows(X)).argmax(axis=1))

    def _strength(self, n_units: int) -> float:
        most = 1 / n_units
        given = most if self.inhibition is None else self.inhibition
        return check_number(f"inhibition, for {n_units} units,", given, 0, most, above_low=True)

    def _links(self, n_units: int) -> Matrix:
        return np.where(np.eye(n_units) == 1, 1.0, -self._strength(n_units))

    def _compete(self, signals: Matrix) -> Iterator[Matrix]:
        if (lowest := signals.min()) < 0:
            raise ValueError(
                f"Negative values in data, down to {lowest:g}: a MAXNET's activations are 0 or "
                f"more. Add {-lowest:g} to them all, which leaves the winner the same."
            )
        limit = check_count("max_rounds", self.max_rounds)
        activations, inhibition = signals.copy(), self._strength(signals.shape[1])
        undecided, current = np.arange(len(activations)), activations
        for _ in range(limit + 1):  # until no unit is both on and behind its row's leader
            yield activations
            rivals = ((current > 0) & (current < current.max(axis=1, keepdims=True))).any(axis=1)
            if not rivals.any():
                return
            undecided = undecided[rivals]
            activations[undecided] = current = maxnet_step(current[rivals], inhibition)
        raise ValueError(f"No winner after {limit:,} rounds. Raise inhibition or max_rounds.")


@dataclass(eq=False, repr=False)
class MexicanHat(LateralNetwork):
    """Contrast enhancement: a bubble of activity forms where the signal is strongest.

    Parameters
    ----------
    inner_radius, excitation : int, float
        Units this near, and the unit itself, add `excitation` times their activation.
    outer_radius, inhibition : int, float
        The other units this near take away `inhibition` times theirs.
    ceiling : float or None
        The highest activation; by default, twice the signal's peak.
    rounds : int
        How many times the units act on each other.

    Attributes
    ----------
    weights_ : (n, n) the links between the units

    Examples
    --------
    >>> from neuralkit import MexicanHat
    >>> MexicanHat().run([0, 0.5, 0.8, 1, 0.8, 0.5, 0]).round(2).tolist()
    [0.0, 0.4, 1.14, 1.66, 1.14, 0.4, 0.0]
    """

    inner_radius: int = 1
    outer_radius: int = 2
    excitation: float = 0.6
    inhibition: float = 0.4
    ceiling: float | None = None
    rounds: int = 2

    def _links(self, n_units: int) -> Matrix:
        inner = check_count("inner_radius", self.inner_radius, low=0)
        outer = check_count("outer_radius", self.outer_radius, low=inner)
        excitation = check_number("excitation", self.excitation)
        inhibition = check_number("inhibition", self.inhibition)
        return hat_weights(n_units, inner, outer, excitation, inhibition)

    def _compete(self, signals: Matrix) -> Iterator[Matrix]:
        weights = self._links(signals.shape[1])
        ceiling: float | Array = 2 * signals.max(axis=1, keepdims=True).clip(min=0)
        if self.ceiling is not None:
            ceiling = check_number("ceiling", self.ceiling, above_low=True)
        activations, rounds = signals, check_count("rounds", self.rounds)
        yield activations
        for _ in range(rounds):
            activations = hat_step(activations, weights, ceiling)
            yield activations


def agreements(exemplars: Matrix, probes: Array) -> Array:
    """Return x·e/2 + n/2 for bipolar patterns: the number of places in which they agree."""
    counts: Array = probes @ exemplars.T / 2 + exemplars.shape[1] / 2
    return counts


def as_patterns(rows: Matrix, threshold: float | None) -> Matrix:
    """Return the rows as 0 and 1. With a threshold, a value above it is on."""
    if threshold is not None:
        return (rows > check_number("threshold", threshold, low=-math.inf)).astype(float)
    try:
        return to_binary(rows)
    except ValueError as error:
        raise ValueError(f"{error} For measurements, set the model's threshold.") from None


@dataclass(eq=False, repr=False)
class HammingNetwork(Classifier):
    """One layer counts agreements with each exemplar, and a MAXNET picks the highest count.

    Without labels, the exemplars are numbered from 0. A tie goes to the first exemplar.

    Parameters
    ----------
    threshold : float or None
        Values above it are on. Without it, patterns are 0/1, -1/+1 or booleans.
    scaling : {"none", "range", "zscore", "proportion"}
        It comes before the threshold, so that one threshold can suit every column.

    Attributes
    ----------
    exemplars_, exemplar_labels_ : (m, n) the patterns before any threshold, and their m labels
    classes_ : the distinct labels, in order

    Examples
    --------
    >>> from neuralkit import HammingNetwork
    >>> HammingNetwork().fit([[1, 1, 0, 0], [0, 0, 1, 1]]).recall([[0, 0, 0, 1]])
    array([[0., 0., 1., 1.]])
    """

    _scores_poorly: ClassVar[bool] = True  # a threshold keeps little of a measurement

    threshold: float | None = None
    scaling: str = "none"

    exemplars_: Matrix = field(init=False)
    exemplar_labels_: Labels = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Store every row as an exemplar, in a single step."""
        classes = self._learn_classes(np.arange(len(X)) if y is None else y, len(X))
        labels = self.classes_[classes]
        self.exemplars_, self.exemplar_labels_ = X.copy(), labels
        yield Start("templates", 1, {"names": labels}, labels, self._bipolar(X))
        yield "epoch", {"epoch": 1, "units": len(self.exemplars_)}, {"weights": self.weights_}

    @property
    def weights_(self) -> Matrix:
        """The (m, n) first layer: half of each bipolar exemplar. Every unit's bias is n/2."""
        return self._bipolar(self.exemplars_) / 2

    def agreements(self, X: ArrayLike) -> Matrix:
        """Return (rows, m): in how many places each row agrees with each exemplar."""
        return agreements(self._bipolar(self.exemplars_), self._bipolar(self._rows(X)))

    def predict(self, X: ArrayLike) -> Labels:
        """Return the label of each row's closest exemplar."""
        return self.exemplar_labels_[self._winners(X)]

    def recall(self, X: ArrayLike) -> Matrix:
        """Return each row's closest exemplar, in the data's own units."""
        return self.scaling_.invert(self.exemplars_[self._winners(X)])

    def recall_steps(self, probe: ArrayLike) -> Trace:
        """Return the MAXNET's contest over one probe's agreements."""
        return Maxnet().run_steps(self.agreements(as_vector(probe, "probe")[None])[0])

    def _winners(self, X: ArrayLike) -> Indices:
        # The MAXNET always ends on the highest count, so it need not be played out.
        probes = self._bipolar(self._rows(X))
        exemplars = self._bipolar(self.exemplars_)
        parts = chunks(len(probes), max(exemplars.shape))
        winners = [agreements(exemplars, probes[part]).argmax(axis=1) for part in parts]
        return np.concatenate(winners)

    def _bipolar(self, rows: Matrix) -> Matrix:
        return 2 * as_patterns(rows, self.threshold) - 1

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags
