"""The restricted Boltzmann machine, trained by contrastive divergence (Hinton, 2002).

Every visible unit is joined to every hidden one, and to nothing else. A state of all the units has
energy E = -v·a - h·b - v·W·h, and is visited with odds e^-E. Learning makes the data likely.

visible  (n, d) values of 0 or 1, or probabilities
hidden   (n, k)
weights  W, (d, k); the visible biases a are (d,), and the hidden biases b are (k,)
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Count, Start, Training, Transformer
from neuralkit.feedforward import sigmoid
from neuralkit.matrix import Matrix, Vector, chunks, to_binary
from neuralkit.matrix.checks import check_count, check_number, random_generator

MAX_ENUMERATED, MAX_WEIGHTS = 20, 50_000_000


class Machine(NamedTuple):
    """All that a Boltzmann machine learns."""

    weights: Matrix
    visible_biases: Vector
    hidden_biases: Vector


def hidden_probabilities(machine: Machine, visible: Matrix) -> Matrix:
    """Return the chance that each hidden unit turns on."""
    return sigmoid(visible @ machine.weights + machine.hidden_biases)


def visible_probabilities(machine: Machine, hidden: Matrix) -> Matrix:
    """Return the chance that each visible unit turns on."""
    return sigmoid(hidden @ machine.weights.T + machine.visible_biases)


def toss(probabilities: Matrix, rng: np.random.Generator) -> Matrix:
    """Return 1 with each of these probabilities, and otherwise 0."""
    return (rng.random(probabilities.shape) < probabilities).astype(float)


def dream(machine: Machine, visible: Matrix, steps: int, rng: np.random.Generator) -> Matrix:
    """Return the visible units after Gibbs sampling: the machine runs freely, up and down."""
    for _ in range(steps):
        hidden = toss(hidden_probabilities(machine, visible), rng)
        visible = toss(visible_probabilities(machine, hidden), rng)
    return visible


def boltzmann_rule(machine: Machine, data: Matrix, dreams: Matrix, rate: float) -> Machine:
    """Return the machine after Hebb's rule on the data, and its opposite on the dreams."""
    awake, asleep = hidden_probabilities(machine, data), hidden_probabilities(machine, dreams)
    share = rate / len(data)
    return Machine(
        machine.weights + share * (data.T @ awake - dreams.T @ asleep),
        machine.visible_biases + share * (data - dreams).sum(axis=0),
        machine.hidden_biases + share * (awake - asleep).sum(axis=0),
    )


def free_energy(machine: Machine, visible: Matrix) -> Vector:
    """Return F = -ln Σ e^-E over all hidden states, so that a row's odds are e^-F."""
    sums = visible @ machine.weights + machine.hidden_biases
    energies: Vector = -(visible @ machine.visible_biases) - np.logaddexp(0, sums).sum(axis=1)
    return energies


def log_partition(machine: Machine) -> float:
    """Return ln Σ e^-E over every state, by listing the states of the smaller layer."""
    weights, a, b = machine
    if len(b) < len(a):  # the two layers play the same part in E
        machine = Machine(weights.T, b, a)
    n_units, total = min(weights.shape), -np.inf
    if n_units > MAX_ENUMERATED:
        raise ValueError(f"The exact likelihood needs a layer of at most {MAX_ENUMERATED} units.")
    for part in chunks(2**n_units, max(weights.shape)):
        states = np.arange(part.start, part.stop)[:, None] // 2 ** np.arange(n_units) % 2
        energies = free_energy(machine, states.astype(float))
        total = float(np.logaddexp.reduce(-energies, initial=total))
    return total


@dataclass(eq=False, repr=False)
class BoltzmannMachine(Transformer):
    """A network that learns the odds of patterns. `transform` gives its hidden units' chances.

    Parameters
    ----------
    n_hidden : int
        How many hidden units there are.
    learning_rate : float
        That of the first epoch. It falls evenly towards 0.
    epochs : int or None
        None takes about 3,000 steps, and at least 5 epochs.
    batch_size : int
        Rows per step.
    gibbs_steps : int
        How long each dream runs. Longer dreams follow the likelihood's slope more closely.
    scaling : "none" or "range"
        Use "range" for values that are not from 0 to 1.
    random_state : int or None
        A seed, which makes a run repeatable.

    Attributes
    ----------
    weights_, visible_biases_, hidden_biases_ : (d, k), (d,) and (k,) arrays
    machine_ : Machine
        The three together.

    Examples
    --------
    >>> from neuralkit import BoltzmannMachine
    >>> model = BoltzmannMachine(2, random_state=0).fit([[1, 1, 0, 0], [0, 0, 1, 1]])
    >>> model.score([[1, 1, 0, 0]]) > model.score([[1, 0, 1, 0]]) + 3
    True
    """

    n_hidden: int = 16
    learning_rate: float = 0.3
    epochs: Count | None = None
    batch_size: Count = 16
    gibbs_steps: Count = 1
    scaling: str = "none"
    random_state: int | None = None

    weights_: Matrix = field(init=False)
    visible_biases_: Vector = field(init=False)
    hidden_biases_: Vector = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield one step per epoch, and with "sample" one per batch too.

        An epoch's metrics include the exact `log_likelihood` if a layer has at most 10 units.
        """
        data, width = self._visible(X), X.shape[1]
        count = check_count("n_hidden", self.n_hidden, high=MAX_WEIGHTS // width)
        check_number("learning_rate", self.learning_rate, high=1e6, above_low=True)
        batches = list(chunks(len(data), 1, self.batch_size))
        epochs = self.epochs or max(5, 3000 // len(batches))
        rng = random_generator(self.random_state)
        self.weights_ = rng.normal(0, 0.1, (width, count))
        self.visible_biases_, self.hidden_biases_ = np.zeros(width), np.zeros(count)
        yield Start("boltzmann", epochs, self.machine_._asdict(), X=data)

        for epoch in range(1, epochs + 1):
            rate = self.learning_rate * (1 - (epoch - 1) / epochs)
            order, misses = rng.permutation(len(data)), 0.0
            for batch in batches:
                seen = data[order[batch]]
                dreams = dream(self.machine_, seen, self.gibbs_steps, rng)
                machine = boltzmann_rule(self.machine_, seen, dreams, rate)
                self.weights_, self.visible_biases_, self.hidden_biases_ = machine
                misses += np.abs(seen - dreams).sum()
                state: dict[str, Any] = {**machine._asdict(), "data": seen, "dreams": dreams}
                if detail == "sample":
                    yield "sample", {"epoch": epoch}, state
            metrics = {"epoch": epoch, "error": misses / data.size, "rate": rate}
            if min(self.weights_.shape) <= 10:  # few enough states to list after every epoch
                metrics["log_likelihood"] = self._log_likelihoods(data).mean()
            yield "epoch", metrics, state

    @property
    def machine_(self) -> Machine:
        """The weights and biases together, as the functions of this file take them."""
        return Machine(self.weights_, self.visible_biases_, self.hidden_biases_)

    def score_samples(self, X: ArrayLike) -> Vector:
        """Return the exact ln p of each row. One of the layers must have at most 20 units."""
        return self._log_likelihoods(self._visible(self._rows(X)))

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """Return the exact mean ln p of the rows. One of the layers must have at most 20 units."""
        return float(self.score_samples(X).mean())

    def reconstruct(self, X: ArrayLike) -> Matrix:
        """Return each visible unit's chance of being on, after one pass up and down."""
        return visible_probabilities(self.machine_, self._transform(self._rows(X)))

    def sample(self, count: int = 1, steps: int = 1000, random_state: int | None = None) -> Matrix:
        """Return rows of 0 and 1 that the machine dreams, starting from noise."""
        rng = random_generator(random_state)
        noise = toss(np.full((check_count("count", count), self.n_features_in_), 0.5), rng)
        return dream(self.machine_, noise, check_count("steps", steps), rng)

    def _transform(self, rows: Matrix) -> Matrix:
        return hidden_probabilities(self.machine_, self._visible(rows))

    def _log_likelihoods(self, visible: Matrix) -> Vector:
        return -free_energy(self.machine_, visible) - log_partition(self.machine_)

    def _visible(self, rows: Matrix) -> Matrix:
        if self.scaling_.kind == "range":
            return rows.clip(0, 1)  # a new row may lie beyond those of training
        if rows.min() >= 0 and rows.max() <= 1:
            return rows
        if (np.abs(rows) == 1).all():
            return to_binary(rows)
        raise ValueError("X must hold values from 0 to 1, or -1 and +1. Try scaling='range'.")
