"""The multilayer perceptron: the forward pass, backpropagation, the update and the loop.

weights  one (inputs, units) matrix per layer
biases   one (units,) vector per layer
layers   the rows, then each layer's outputs for them, each (rows, units)
delta    the slope of a row's loss with respect to a unit's weighted sum
dW, db   the gradients: the slopes of the loss with respect to a layer's weights and biases
batch    a few rows and their targets, which together make one step

`forward`, `backward` and `descend` are the whole algorithm. The rest chooses and checks settings.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Amount, Count, Loop, Moment, Positive, Training
from neuralkit.feedforward.network import (
    ACTIVATIONS,
    Network,
    NetworkClassifier,
    NetworkRegressor,
    gaussian_units,
    loss,
    winning_class,
)
from neuralkit.matrix import Array, Indices, Matrix, Vector, chunks
from neuralkit.matrix.checks import check_choice, check_count, check_number, random_generator

Gradients: TypeAlias = tuple[list[Matrix], list[Vector]]

TOP_RATES = {"adam": 0.02, "momentum": 0.05, "sgd": 0.2}
MAX_WEIGHTS = 50_000_000
LONGEST_MOVE = 1e6  # far beyond what a weight moves in an epoch of a healthy run

# The slope of each hidden activation, written in terms of its output a.
SLOPES: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
    "relu": np.sign,  # 1 where the unit is on, and 0 where it is off
}


def forward(
    weights: Sequence[Matrix],
    biases: Sequence[Vector],
    rows: Matrix,
    activation: str = "tanh",
    output: str = "sigmoid",
) -> list[Matrix]:
    """Return the layers: the rows first, and the network's outputs last."""
    layers = [rows]
    for depth, (w, b) in enumerate(zip(weights, biases, strict=True), 1):
        squash = ACTIVATIONS[output if depth == len(weights) else activation]
        layers.append(squash(layers[-1] @ w + b))
    return layers


def layer_deltas(
    weights: Sequence[Matrix], layers: Sequence[Matrix], targets: Matrix, activation: str = "tanh"
) -> list[Matrix]:
    """Return each layer's deltas, (rows, units), by passing the error back through the weights."""
    # Each kind of output is paired with the loss that makes its delta this simple.
    deltas = [layers[-1] - targets]
    for depth in range(len(weights) - 1, 0, -1):
        deltas.insert(0, (deltas[0] @ weights[depth].T) * SLOPES[activation](layers[depth]))
    return deltas


def backward(
    weights: Sequence[Matrix], layers: Sequence[Matrix], targets: Matrix, activation: str = "tanh"
) -> Gradients:
    """Return the gradients of the mean loss: those of the weights, and those of the biases."""
    dWs, dbs = [], []
    for i, delta in enumerate(layer_deltas(weights, layers, targets, activation)):
        share = delta / len(targets)  # each row's part in the mean
        dWs.append(layers[i].T @ share)
        dbs.append(share.sum(axis=0))
    return dWs, dbs


def descend(
    weights: list[Matrix],
    biases: list[Vector],
    activation: str,
    output: str,
    batches: Iterable[tuple[Matrix, Matrix]],
    rate: float,
    penalty: float = 0.0,
    optimizer: Optimizer | None = None,
) -> Iterator[Matrix]:
    """Take one step of gradient descent for each batch, in place, and yield the batch's outputs."""
    for rows, targets in batches:
        layers = forward(weights, biases, rows, activation, output)
        dWs, dbs = backward(weights, layers, targets, activation)
        if penalty:
            dWs = [dW + penalty * w for dW, w in zip(dWs, weights, strict=True)]
        if optimizer:
            dWs, dbs = optimizer.steer(dWs, dbs)
        for i in range(len(weights)):
            weights[i] -= rate * dWs[i]
            biases[i] -= rate * dbs[i]
        yield layers[-1]


class Optimizer:
    """A better direction than the latest gradient, from running averages of all so far."""

    def direction(self, gradient: Vector) -> Vector:
        """Take in one more gradient, and return what to use in its place."""
        raise NotImplementedError

    def steer(self, dWs: list[Matrix], dbs: list[Vector]) -> Gradients:
        """Return the `direction` of every layer. It is quickest to work out all at once."""
        # Without this speck, an idle weight's averages would fade into subnormal numbers, over
        # which processors take a hundred times longer.
        direction = self.direction(flatten(dWs, dbs) + 1e-16)
        parts, end = [], 0
        for like in (*dWs, *dbs):
            start, end = end, end + like.size
            parts.append(direction[start:end].reshape(like.shape))
        return parts[: len(dWs)], parts[len(dWs) :]


@dataclass
class Momentum(Optimizer):
    """A ball that keeps rolling (Polyak, 1964): v ← momentum · v + gradient."""

    momentum: float
    velocity: Any = 0.0

    def direction(self, gradient: Vector) -> Vector:
        self.velocity = self.momentum * self.velocity + gradient
        return np.asarray(self.velocity)


@dataclass
class Adam(Optimizer):
    """The gradient's running mean over its running root mean square (Kingma and Ba, 2015)."""

    mean: Any = 0.0
    square: Any = 0.0
    steps: int = 0

    def direction(self, gradient: Vector) -> Vector:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        # Both averages start at 0, which makes them too small at first.
        correction = math.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        return np.asarray(correction * self.mean / (np.sqrt(self.square) + 1e-8))


@dataclass(eq=False, repr=False)
class MultilayerNetwork(Network):
    """The training that `MLP` and `MLPRegressor` share. `MLP` explains the settings."""

    hidden: int | Sequence[int] = (64,)
    activation: str = "tanh"
    optimizer: str = "adam"
    learning_rate: Positive | None = None
    batch_size: Count | None = 32
    epochs: Count | None = None
    random_state: int | None = None
    momentum: float = 0.9
    penalty: Amount = 0.0
    shuffle: bool = True
    scaling: str | None = "zscore"
    trial: float = 0.25
    precision: str = "auto"

    weights_: list[Matrix] = field(init=False)
    biases_: list[Vector] = field(init=False)
    activation_: str = field(init=False)
    output_: str = field(init=False)

    def _train(
        self, X: Matrix, targets: Matrix, epochs: int, rng: np.random.Generator, detail: str
    ) -> Loop:
        """Go through the rows again and again, a batch at a time."""
        optimizer = {"momentum": Momentum(self.momentum), "adam": Adam()}.get(self.optimizer)
        precision = self.weights_[0].dtype
        with np.errstate(over="ignore"):  # training then overflows, and says what to do
            X, targets = X.astype(precision, copy=False), targets.astype(precision, copy=False)
        parts = list(chunks(len(X), 1, int(self.batch_size or len(X))))
        for epoch in range(1, epochs + 1):
            rate = float(self.learning_rate or self._start_rate() * (1 - (epoch - 1) / epochs))
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            rows, wanted = X.take(order, axis=0), targets.take(order, axis=0)
            batches = [(rows[part], wanted[part]) for part in parts]
            network = self.weights_, self.biases_, self.activation_, self.output_
            steps = descend(*network, batches, rate, self.penalty, optimizer)
            outputs = yield from self._take(steps, batches, order, epoch, rate, detail)
            error = loss(outputs, wanted, self.output_)
            metrics = {"epoch": epoch, "error": error, "loss": error, "rate": rate}
            yield "epoch", metrics | self._quality(outputs, wanted), self.network()

    def _start_weights(self, n_inputs: int, n_outputs: int, rng: np.random.Generator) -> None:
        """Set small random weights, so that each sum starts with the variance of one input."""
        hidden = np.atleast_1d(np.array(self.hidden, dtype=object))
        sizes = [n_inputs, *(check_count("Each size in hidden", n) for n in hidden), n_outputs]
        shapes = list(pairwise(sizes))
        count = sum((inputs + 1) * units for inputs, units in shapes)
        if count > MAX_WEIGHTS:
            raise ValueError(f"These layers need {count:,} weights. The limit is {MAX_WEIGHTS:,}.")
        is_single = self.precision == "single" or (self.precision == "auto" and count > 5000)
        precision: Any = np.float32 if is_single else np.float64
        self.weights_ = [rng.uniform(-1, 1, shape).astype(precision) for shape in shapes]
        self.biases_ = [rng.uniform(-1, 1, units).astype(precision) for _, units in shapes]
        for i, (inputs, _) in enumerate(shapes):
            gain = 2 if self.activation == "relu" and i < len(hidden) else 1  # ReLU drops half
            self.weights_[i] *= math.sqrt(3 * gain / inputs)
            self.biases_[i] *= math.sqrt(3 * gain / inputs)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Yield any "trial" epochs, and then each "epoch".

        With detail="sample", each batch is a step too. Its state adds the batch's `rows`, `layers`,
        `sums`, `targets`, `deltas`, `weight_gradients`, `bias_gradients`, `rate`, `penalty`,
        `weights_before` and `biases_before`. An epoch's metrics are gathered batch by batch while
        the weights move, so they lag behind `score`.
        """
        check_choice("activation", self.activation, SLOPES)
        check_choice("optimizer", self.optimizer, TOP_RATES)
        check_choice("precision", self.precision, ("auto", "single", "double"))
        check_number("momentum", self.momentum, high=0.999)
        check_number("trial", self.trial, high=0.5)
        given = self._learn_targets(y, len(X))
        targets = self._targets(given, len(X))
        self.activation_, self.output_ = self.activation, self._output()
        rng = random_generator(self.random_state)
        epochs = int(self.epochs or self._usual_epochs(len(X)))
        # A trial needs rows to spare, and a run long enough to be worth cutting.
        has_trial = self.trial and self.epochs is None and len(X) >= 100 and epochs > 20
        order = rng.permutation(len(X)) if has_trial else None
        self._start_weights(X.shape[1], targets.shape[1], rng)
        yield self._start(given, epochs)

        if order is not None:  # hold some rows back, to see how many epochs are useful
            held, used = np.split(order, [max(1, int(self.trial * len(X)))])
            errors = []
            for _, metrics, network in self._train(X[used], targets[used], epochs, rng, "epoch"):
                errors.append(np.mean((self._outputs(X[held]) - targets[held]) ** 2))
                yield "trial", {**metrics, "held_error": float(errors[-1])}, network
            epochs = useful_epochs(np.array(errors), targets.var(axis=0).mean())
            self.history_.clear()
            self._start_weights(X.shape[1], targets.shape[1], rng)
        yield from self._train(X, targets, epochs, rng, detail)

    def network(self) -> dict[str, Any]:
        """Return the live arrays that `respond` needs."""
        layers = {"weights": self.weights_, "biases": self.biases_}
        return {**layers, "activation": self.activation_, "output": self.output_}

    def gradient_check(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the relative gap between backpropagated and numerical gradients on a few rows."""
        rows = self._rows(X)
        return gradient_check(rows=rows, targets=self._targets(y, len(rows)), **self.network())

    def _outputs(self, rows: Matrix) -> Matrix:
        return respond(self.network(), rows)

    def _usual_epochs(self, n_rows: int) -> int:
        """Return the epochs that make about 4,000 steps."""
        batches = math.ceil(n_rows / (self.batch_size or n_rows))
        return int(np.clip(4000 // batches, 20, 1000 if self.output_ == "linear" else 500))

    def _start_rate(self) -> float:
        """Return the automatic rate. A unit with many inputs feels all their steps added up."""
        widest = max(len(weights) for weights in self.weights_)
        # A classifier's gradients are bounded and fade as it learns, so descent can be bolder.
        boldness = 1 if self.optimizer == "adam" or self.output_ == "linear" else 8
        return min(TOP_RATES[self.optimizer], boldness / widest)

    def _take(
        self,
        steps: Iterator[Matrix],
        batches: list[tuple[Matrix, Matrix]],
        order: Indices,
        epoch: int,
        rate: float,
        detail: str,
    ) -> Generator[Moment, None, Matrix]:
        """Take an epoch's steps and return their outputs. If asked, yield each one's arithmetic."""
        if detail == "epoch":
            with self._stopping_overflow(epoch, rate):
                return np.concatenate(list(steps))
        outputs: list[Matrix] = []
        for number, (rows, targets) in enumerate(batches):
            with self._stopping_overflow(epoch, rate) as (weights, biases):
                outputs.append(next(steps))
            layers = forward(weights, biases, rows, self.activation_, self.output_)
            dWs, dbs = backward(weights, layers, targets, self.activation_)
            state = self.network() | {"weights_before": weights, "biases_before": biases}
            state |= {"rows": order[number * len(outputs[0]) :][: len(rows)], "targets": targets}
            state["sums"] = [a @ w + b for a, w, b in zip(layers, weights, biases, strict=False)]
            state["deltas"] = layer_deltas(weights, layers, targets, self.activation_)
            state |= {"layers": layers, "weight_gradients": dWs, "bias_gradients": dbs}
            state |= {"rate": rate, "penalty": self.penalty}
            yield "sample", {"epoch": epoch, "loss": loss(layers[-1], targets, self.output_)}, state
        return np.concatenate(outputs)

    @contextmanager
    def _stopping_overflow(self, epoch: int, rate: float) -> Iterator[Gradients]:
        """Yield copies of the weights and biases. On overflow, put them back and stop."""
        before = [w.copy() for w in self.weights_], [b.copy() for b in self.biases_]
        with np.errstate(all="ignore"):
            yield before
            moves = flatten(self.weights_, self.biases_) - flatten(*before)
        if not np.abs(moves).max() < LONGEST_MOVE:  # NaN fails too
            self.weights_, self.biases_ = before
            advice = f"Use a lower learning_rate than {rate:g}"
            if self.scaling_.kind != "zscore":
                advice += ", or scale the data with scaling='zscore'"
            raise ValueError(f"Training diverged in epoch {epoch}: the weights overflow. {advice}.")

    def _output(self) -> str:
        return "linear"


@dataclass(eq=False, repr=False)
class MLP(NetworkClassifier, MultilayerNetwork):
    """A multilayer perceptron that predicts classes.

    Parameters
    ----------
    hidden : int or tuple
        The units in each hidden layer, such as (64,) or (16, 8); () for none.
    activation : "tanh", "sigmoid" or "relu"
        The function that each hidden unit applies to its weighted sum.
    optimizer : "adam", "sgd" or "momentum"
        "sgd" steps straight down each gradient, and the others follow running averages of them.
    learning_rate : float or None
        A number is held constant. None starts at a rate that suits the network and falls to 0.
    batch_size : int or None
        Rows per step. None takes them all at once.
    epochs : int or None
        None takes about 4,000 steps, in 20 to 500 epochs (1,000 for regression), or fewer if a
        trial run shows them to overfit.
    random_state : int or None
        A seed, which makes a run repeatable.
    momentum : float
        The share of its velocity that the "momentum" optimizer keeps.
    penalty : float
        λ in the extra loss λ/2 Σ w², which keeps the weights small.
    shuffle : bool
        Whether each epoch takes the rows in a fresh order.
    scaling : "none", "zscore", "range" or "proportion"
        How the columns are put on one scale: see `Scaling`.
    trial : float
        The share of the rows that the trial run holds back; 0 makes no trial. There is one only
        with epochs=None, on 100 to about 6,000 rows.
    precision : "auto", "single" or "double"
        "auto" gives a network of more than 5,000 weights the faster single precision.

    Attributes
    ----------
    classes_ : array
    weights_, biases_ : lists of (inputs, units) and (units,) arrays, one per layer
    activation_, output_ : str
        The activations of the hidden layers and of the last: "sigmoid", "softmax" or "linear".

    Examples
    --------
    >>> from neuralkit import MLP
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MLP(hidden=8, random_state=0).fit(X, [0, 1, 1, 0]).predict(X).tolist()
    [0, 1, 1, 0]
    """

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each row's probability of each class in `classes_`."""
        outputs = self._outputs(self._rows(X))
        return np.hstack([1 - outputs, outputs]) if self.output_ == "sigmoid" else outputs

    def _output(self) -> str:
        return "sigmoid" if len(self.classes_) == 2 else "softmax"


@dataclass(eq=False, repr=False)
class MLPRegressor(NetworkRegressor, MultilayerNetwork):
    """A multilayer perceptron that predicts one quantity or several.

    Parameters
    ----------
    hidden, activation, optimizer, learning_rate, batch_size, epochs, random_state : as in `MLP`
    momentum, penalty, shuffle, scaling, trial, precision : as in `MLP`

    Attributes
    ----------
    weights_, biases_, activation_, output_ : as in `MLP`
    target_scaling_, target_shape_, target_names_ : y's z-scores, row shape and column names

    Examples
    --------
    >>> from neuralkit import MLPRegressor
    >>> MLPRegressor(random_state=0).fit([[1], [2], [3]], [10, 40, 90]).predict([[2]]).round()
    array([40.])
    """


def useful_epochs(held_errors: Vector, variance: float) -> int:
    """Return how long to train, from a trial's errors on held rows and the targets' variance."""
    near_best = held_errors <= 1.1 * held_errors.min() + 0.05 * variance
    if near_best[-1]:
        return len(held_errors)
    # The errors are noisy, and a late low is likely luck: go by the first good epoch. The rate
    # falls to 0 over a run, so getting that far takes twice as many.
    return int(np.clip(2 * (near_best.argmax() + 1), 5, len(held_errors)))


def respond(state: Mapping[str, Any], rows: Matrix) -> Matrix:
    """Return the (rows, outputs) of the network in a step's state. Scale rows like trace.X."""
    weights, biases = state["weights"], state["biases"]
    outputs = np.empty((len(rows), len(biases[-1])))
    for part in chunks(len(rows), max(max(w.shape) for w in weights), 1 << 18):
        inputs = rows[part]
        if "centres" in state:
            inputs = gaussian_units(inputs, state["centres"], state["width"])
        outputs[part] = forward(weights, biases, inputs, state["activation"], state["output"])[-1]
    return outputs


def decide(state: Mapping[str, Any], rows: Matrix) -> Indices:
    """Return the index of the class that the network in a step's state gives to each row."""
    if state["output"] == "threshold" and len(state["biases"][-1]) > 1:
        state = {**state, "output": "linear"}  # several units may fire, or none: compare their sums
    return winning_class(respond(state, rows))


def numerical_gradients(
    weights: Sequence[Matrix],
    biases: Sequence[Vector],
    rows: Matrix,
    targets: Matrix,
    activation: str = "tanh",
    output: str = "sigmoid",
    nudge: float = 1e-6,
) -> Gradients:
    """Return what `backward` should, found slowly by nudging each number up and down."""
    weights, biases = [np.array(w, float) for w in weights], [np.array(b, float) for b in biases]
    gradients = []
    for values in (*weights, *biases):
        gradients.append(np.zeros(values.shape))
        for place, value in np.ndenumerate(values.copy()):
            for sign in (1, -1):
                values[place] = value + sign * nudge
                outputs = forward(weights, biases, rows, activation, output)[-1]
                gradients[-1][place] += sign * loss(outputs, targets, output) / (2 * nudge)
            values[place] = value
    return gradients[: len(weights)], gradients[len(weights) :]


def gradient_check(
    weights: Sequence[Matrix],
    biases: Sequence[Vector],
    rows: Matrix,
    targets: Matrix,
    activation: str = "tanh",
    output: str = "sigmoid",
) -> float:
    """Return the relative gap between `backward` and the numerical gradients: tiny if right."""
    layers = forward(weights, biases, rows, activation, output)
    exact = flatten(*backward(weights, layers, targets, activation))
    nudged = flatten(*numerical_gradients(weights, biases, rows, targets, activation, output))
    # The floor keeps rounding from looking large where training has brought the gradient to 0.
    size = max(float(np.linalg.norm(exact) + np.linalg.norm(nudged)), 1e-3)
    return float(np.linalg.norm(exact - nudged)) / size


def flatten(weights: Sequence[Matrix], biases: Sequence[Vector]) -> Vector:
    """Return all the numbers in one vector, the weights first."""
    return np.concatenate([*weights, *biases], axis=None)
