"""The multilayer perceptron's training loop.

Each batch goes `forward` (network.py), then `backward` (backpropagation.py), and the gradient
becomes a step (optimizers.py).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Trace
from neuralkit.feedforward.backpropagation import (
    SLOPES,
    backward,
    flatten,
    gradient_check,
    layer_deltas,
)
from neuralkit.feedforward.network import (
    Network,
    NetworkClassifier,
    NetworkRegressor,
    forward,
    loss,
    respond,
)
from neuralkit.feedforward.optimizers import Adam, Momentum
from neuralkit.matrix import Indices, Matrix, Vector, chunks
from neuralkit.matrix.checks import (
    check_choice,
    check_count,
    check_flag,
    check_number,
    random_generator,
)

TOP_RATES = {"adam": 0.02, "momentum": 0.05, "sgd": 0.2}
MAX_WEIGHTS = 50_000_000
LONGEST_STEP = 1e6  # far beyond any step of a healthy run


@dataclass(eq=False, repr=False)
class MultilayerNetwork(Network):
    """The training that `MLP` and `MLPRegressor` share. `MLP` lists the settings."""

    hidden: int | Sequence[int] = (64,)
    activation: str = "tanh"
    optimizer: str = "adam"
    learning_rate: float | None = None
    batch_size: int | None = 32
    epochs: int | None = None
    random_state: int | None = None
    momentum: float = 0.9
    penalty: float = 0.0
    shuffle: bool = True
    scaling: str | None = "zscore"
    trial: float = 0.25
    precision: str = "auto"

    weights_: list[Matrix] = field(init=False)
    biases_: list[Vector] = field(init=False)
    activation_: str = field(init=False)
    output_: str = field(init=False)

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch"
    ) -> Trace:
        """Return the steps of training: any "trial" epochs, then each "epoch".

        With detail="sample", each batch is a step too. Its state adds the batch's `rows`, `layers`,
        `sums`, `targets`, `deltas`, `weight_gradients`, `bias_gradients`, `rate`, `penalty`,
        `weights_before` and `biases_before`. An epoch's metrics are gathered batch by batch while
        the weights move, so they lag behind `score`.
        """
        with self._starting_afresh(X, detail) as rows:
            self._check_settings()
            given = self._learn_targets(y, len(rows))
            targets = self._targets(given, len(rows))
            self.activation_, self.output_ = self.activation, self._output()
            rng = random_generator(self.random_state)
            epochs = int(self.epochs or self._usual_epochs(len(rows)))
            # A trial needs rows to spare, and a run long enough to be worth cutting.
            tries = self.trial and self.epochs is None and len(rows) >= 100 and epochs > 20
            order = rng.permutation(len(rows)) if tries else None
            values = self._start_weights(rows.shape[1], targets.shape[1], rng)
            if order is None:
                loop = self._train(values, rows, targets, epochs, rng, detail)
            else:
                loop = self._try_then_train(values, rows, targets, order, epochs, rng, detail)
            return self._trace(loop, rows, given, epochs)

    def gradient_check(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the relative gap between backpropagated and numerical gradients on a few rows."""
        rows = self._rows(X)
        return gradient_check(rows=rows, targets=self._targets(y, len(rows)), **self.network())

    def _check_settings(self) -> None:
        check_choice("activation", self.activation, SLOPES)
        check_choice("optimizer", self.optimizer, TOP_RATES)
        check_number("momentum", self.momentum, high=0.999)
        check_number("penalty", self.penalty)
        check_number("trial", self.trial, high=0.5)
        check_choice("precision", self.precision, ("auto", "single", "double"))
        check_flag("shuffle", self.shuffle)
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, above_low=True)
        for name in ("batch_size", "epochs"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))

    def _usual_epochs(self, n_rows: int) -> int:
        """Return the epochs that make about 4,000 steps."""
        batches = math.ceil(n_rows / (self.batch_size or n_rows))
        return int(np.clip(4000 // batches, 20, 1000 if self.output_ == "linear" else 500))

    def _start_weights(self, n_inputs: int, n_outputs: int, rng: np.random.Generator) -> Vector:
        """Set small random weights, and return the one vector of which they are all views."""
        hidden = np.atleast_1d(np.array(self.hidden, dtype=object))
        sizes = [n_inputs, *(check_count("Each size in hidden", n) for n in hidden), n_outputs]
        count = sum((inputs + 1) * units for inputs, units in pairwise(sizes))
        if count > MAX_WEIGHTS:
            raise ValueError(f"These layers need {count:,} weights. The limit is {MAX_WEIGHTS:,}.")
        is_single = self.precision == "single" or (self.precision == "auto" and count > 5000)
        precision: Any = np.float32 if is_single else np.float64
        values: Vector = rng.uniform(-1, 1, count).astype(precision)
        self.weights_, self.biases_ = unflatten(values, sizes)
        for depth, (weights, biases) in enumerate(zip(self.weights_, self.biases_, strict=True)):
            # Sums start with the variance of one input, or twice that where ReLU will drop half.
            variance = 2 if self.activation == "relu" and depth < len(hidden) else 1
            reach = math.sqrt(3 * variance / len(weights))
            weights *= reach
            biases *= reach
        return values

    def _start_rate(self) -> float:
        """Return the automatic rate. A unit with many inputs feels all their steps added up."""
        widest = max(len(weights) for weights in self.weights_)
        # A classifier's gradients are bounded and fade as it learns, so descent can be bolder.
        boldness = 1 if self.optimizer == "adam" or self.output_ == "linear" else 8
        return min(TOP_RATES[self.optimizer], boldness / widest)

    def _try_then_train(
        self,
        values: Vector,
        rows: Matrix,
        targets: Matrix,
        order: Indices,
        most: int,
        rng: np.random.Generator,
        detail: str,
    ) -> Loop:
        """Hold some rows back to see how many epochs are useful, then start afresh on them all."""
        held, used = np.split(order, [max(1, int(self.trial * len(rows)))])
        errors = []
        for _, metrics, network in self._train(
            values, rows[used], targets[used], most, rng, "epoch"
        ):
            errors.append(np.mean((respond(network, rows[held]) - targets[held]) ** 2))
            yield "trial", {**metrics, "held_error": float(errors[-1])}, network
        epochs = useful_epochs(np.array(errors), targets.var(axis=0).mean())
        self.history_.clear()
        values = self._start_weights(rows.shape[1], targets.shape[1], rng)
        yield from self._train(values, rows, targets, epochs, rng, detail)

    def _train(
        self,
        values: Vector,
        rows: Matrix,
        targets: Matrix,
        epochs: int,
        rng: np.random.Generator,
        detail: str,
    ) -> Loop:
        optimizer: Adam | Momentum = Adam(np.zeros_like(values), np.zeros_like(values))
        if self.optimizer != "adam":
            optimizer = Momentum(np.zeros_like(values), self.momentum * (self.optimizer != "sgd"))
        batches = list(chunks(len(rows), 1, int(self.batch_size or len(rows))))
        outputs = np.empty_like(targets)
        for epoch in range(1, epochs + 1):
            rate = float(self.learning_rate or self._start_rate() * (1 - (epoch - 1) / epochs))
            order = rng.permutation(len(rows)) if self.shuffle else np.arange(len(rows))
            wanted = targets[order].astype(values.dtype)
            for batch in batches:
                with np.errstate(all="ignore"):  # an overflow is caught below, with advice
                    inputs = rows.take(order[batch], axis=0).astype(values.dtype, copy=False)
                    layers, gradient = self._gradient(inputs, wanted[batch])
                    step = optimizer.step(gradient, rate)
                    if not (math.isfinite(gradient @ gradient) and step @ step < LONGEST_STEP**2):
                        raise self._overflow(epoch, rate)
                workings = self._workings(layers, wanted[batch]) if detail == "sample" else None
                values -= step
                outputs[batch] = layers[-1]
                if workings:
                    error = loss(layers[-1], wanted[batch], self.output_)
                    state = {**workings, "rows": order[batch], "rate": rate}
                    yield "sample", {"epoch": epoch, "loss": error}, state
            error = loss(outputs, wanted, self.output_)
            metrics = {"epoch": epoch, "error": error, "loss": error, "rate": rate}
            yield "epoch", metrics | self._quality(outputs, wanted), self.network()

    def _gradient(self, inputs: Matrix, targets: Matrix) -> tuple[list[Matrix], Vector]:
        """Return the layers for one batch, and the gradient of its loss as one vector."""
        layers = forward(self.weights_, self.biases_, inputs, self.activation_, self.output_)
        of_weights, of_biases = backward(self.weights_, layers, targets, self.activation_)
        if self.penalty:
            for gradient, weights in zip(of_weights, self.weights_, strict=True):
                gradient += self.penalty * weights
        return layers, flatten(of_weights, of_biases)

    def _workings(self, layers: list[Matrix], targets: Matrix) -> dict[str, Any]:
        """Return all the arithmetic of one batch. Call this before the weights move."""
        weights, biases = self.weights_, self.biases_
        weight_gradients, bias_gradients = backward(weights, layers, targets, self.activation_)
        return {
            **self.network(),
            "weights_before": [w.copy() for w in weights],
            "biases_before": [b.copy() for b in biases],
            "sums": [a @ w + b for a, w, b in zip(layers, weights, biases, strict=False)],
            "layers": layers,
            "targets": targets,
            "penalty": self.penalty,
            "deltas": layer_deltas(weights, layers, targets, self.activation_),
            "weight_gradients": weight_gradients,
            "bias_gradients": bias_gradients,
        }

    def _overflow(self, epoch: int, rate: float) -> ValueError:
        advice = f"Use a lower learning_rate than {rate:g}"
        if self.scaling_.kind != "zscore":
            advice += ", or scale the data with scaling='zscore'"
        return ValueError(f"Training diverged in epoch {epoch}: the weights overflow. {advice}.")

    def _output(self) -> str:
        return "linear"

    def network(self) -> dict[str, Any]:
        """Return the live arrays that `respond` needs."""
        layers = {"weights": self.weights_, "biases": self.biases_}
        return {**layers, "activation": self.activation_, "output": self.output_}


@dataclass(eq=False, repr=False)
class MLP(NetworkClassifier, MultilayerNetwork):
    """A multilayer perceptron that predicts classes.

    Parameters
    ----------
    hidden : int or tuple
        The units in each hidden layer, such as (64,) or (16, 8); () for none.
    activation : "tanh", "sigmoid" or "relu"
    optimizer : "adam", "sgd" or "momentum"
    learning_rate : float or None
        A number is held constant. None starts at a rate that suits the network and falls to 0.
    batch_size : int, or None for all the rows at once
    epochs : int or None
        None takes about 4,000 steps, in 20 to 500 epochs (1,000 for regression), or fewer if a
        trial run shows them to overfit.
    random_state : int or None
    momentum : float
        The share of its velocity that the "momentum" optimizer keeps.
    penalty : float
        λ in the extra loss λ/2 Σ w², which keeps the weights small.
    shuffle : bool
    scaling : "none", "zscore", "range" or "proportion"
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
        outputs = respond(self.network(), self._rows(X))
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


def unflatten(values: Vector, sizes: Sequence[int]) -> tuple[list[Matrix], list[Vector]]:
    """Return the weights and biases of layers of these sizes, as views of one vector."""
    shapes = list(pairwise(sizes))
    parts = np.split(values, np.cumsum([a * b for a, b in shapes] + list(sizes[1:-1])))
    return [parts[i].reshape(shape) for i, shape in enumerate(shapes)], parts[len(shapes) :]
