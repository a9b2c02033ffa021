"""Backpropagation, and a slow way to check it. `forward` and `loss` are in network.py.

weights  one (inputs, units) matrix per layer
biases   one (units,) vector per layer
layers   the rows, then each layer's outputs for them, each (rows, units)
delta    the slope of a row's loss with respect to a unit's weighted sum
"""

from collections.abc import Callable, Sequence

import numpy as np

from neuralkit.feedforward.network import forward, loss
from neuralkit.matrix import Array, Matrix, Vector

# The slope of each hidden activation, written in terms of its output a.
SLOPES: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
    "relu": lambda a: (a > 0).astype(a.dtype),
}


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
) -> tuple[list[Matrix], list[Vector]]:
    """Return the gradients of the mean loss: those of the weights, and those of the biases."""
    deltas = layer_deltas(weights, layers, targets, activation)
    return (
        [inputs.T @ delta / len(targets) for inputs, delta in zip(layers, deltas, strict=False)],
        [delta.sum(axis=0) / len(targets) for delta in deltas],
    )


def numerical_gradients(
    weights: Sequence[Matrix],
    biases: Sequence[Vector],
    rows: Matrix,
    targets: Matrix,
    activation: str = "tanh",
    output: str = "sigmoid",
    nudge: float = 1e-6,
) -> tuple[list[Matrix], list[Vector]]:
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
