"""Passing the error back

A unit's delta is the slope of the loss with respect to its weighted sum. A
hidden unit gets its delta from the units that it feeds:

    delta of hidden j = h_j (1 - h_j) × Σ_k weights[j, k] × delta of output k

where h_j is its output, and h_j (1 - h_j) is the sigmoid's slope there.

Write hidden_deltas(hidden, weights, output_deltas) for one row. Then write
descend(weights, inputs, deltas, rate), which returns a layer's weights after
one step: each weights[j, k] falls by rate × inputs[j] × deltas[k].
"""

import numpy as np


def hidden_deltas(hidden, weights, output_deltas):
    # BEGIN SOLUTION
    return hidden * (1 - hidden) * (weights @ output_deltas)
    # END SOLUTION


def descend(weights, inputs, deltas, rate):
    # BEGIN SOLUTION
    return weights - rate * np.outer(inputs, deltas)
    # END SOLUTION


if __name__ == "__main__":
    # The inputs are bipolar. The third is always 1, so its weights are the biases.
    rows = np.array([[-1.0, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]])
    first, second = np.random.default_rng(0).normal(size=(3, 8)), np.zeros((8, 1))
    print(_("Your backpropagation learns XOR (0, 1, 1, 0):"))
    for epoch in range(201):
        outputs = []
        for row, target in zip(rows, [0, 1, 1, 0], strict=True):
            h = 1 / (1 + np.exp(-row @ first))
            output = 1 / (1 + np.exp(-h @ second))
            deltas = np.array(hidden_deltas(h, second, output - target))
            first = np.array(descend(first, row, deltas, 0.5))
            second = np.array(descend(second, h, output - target, 0.5))
            outputs.append(f"{output[0]:.2f}")
        if epoch % 40 == 0:
            print(f"{epoch:5}:", *outputs)

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={"descend": "weights"},
    checks=[
        Call("hidden_deltas", [0.5, 0.8], [[2.0], [-1.0]], [0.4]),
        Call("hidden_deltas", [0.2, 0.5], [[1.0, 2.0], [-3.0, 0.5]], [0.5, -1.0]),
        Call("hidden_deltas", [0.9, 0.1, 0.6], [[1.5], [-2.0], [0.5]], [-0.3], hidden=True),
        Call("hidden_deltas", [0.3], [[1.0, -2.0, 4.0]], [0.2, 0.1, 0.5], hidden=True),
        Call("descend", [[1.0], [2.0]], [0.5, 1.0], [0.4], 0.5),
        Call("descend", [[0.0, 1.0], [2.0, -1.0]], [1.0, 3.0], [0.2, -0.1], 1.0),
        Call("descend", [[0.5, 0.0, -1.0]], [2.0], [0.1, 0.2, -0.3], 0.25, hidden=True),
        Call("descend", np.ones((3, 2)), [0.0, 1.0, -2.0], [0.3, 0.7], 0.1, hidden=True),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "The sum over k, for every j at once, is a matrix times a vector.",
        "Use * for the slope, which goes unit by unit, and @ for the sum.",
        "np.outer(inputs, deltas) has inputs[j] × deltas[k] at [j, k].",
    ],
    mistakes=[
        Mistake(
            "hidden * (1 - hidden) * (weights",
            "(weights",
            "The sigmoid's slope, h (1 - h), was left out.",
        ),
        Mistake(
            "hidden * (1 - hidden) * (weights",
            "np.exp(-hidden) / (1 + np.exp(-hidden)) ** 2 * (weights",
            "The sigmoid was applied twice: `hidden` holds outputs already, not sums.",
        ),
        Mistake(
            "weights - rate",
            "weights + rate",
            "The step goes uphill. To lower the loss, subtract the slope.",
        ),
    ],
)
