"""A hidden layer

No single unit computes XOR, but one that listens to other units can.

Write layer(inputs, weights, thresholds). weights has a row for each input and
a column for each unit; return each unit's output, 1 if its sum is above its
threshold and 0 otherwise. Then write network(inputs, layers), where layers is
a list of (weights, thresholds) pairs and each layer's outputs are the next
one's inputs. Return the last layer's outputs.
"""

import numpy as np


def layer(inputs, weights, thresholds):
    # BEGIN SOLUTION
    return (inputs @ weights > thresholds).astype(int)
    # END SOLUTION


def network(inputs, layers):
    # BEGIN SOLUTION
    signal = inputs
    for weights, thresholds in layers:
        signal = layer(signal, weights, thresholds)
    return signal
    # END SOLUTION


if __name__ == "__main__":
    hidden = np.array([[1, 1], [1, 1]]), np.array([1.5, 0.5])
    output = np.array([[-1], [1]]), np.array([0.5])
    print(_("inputs   AND, OR   OR but not AND: XOR"))
    for row in np.array([[0, 0], [0, 1], [1, 0], [1, 1]]):
        middle, last = layer(row, *hidden), network(row, [hidden, output])
        print(row, "  ", np.array(middle, dtype=int), "   ", np.array(last, dtype=int))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

HIDDEN = np.array([[1, 1], [1, 1]]), np.array([1.5, 0.5])
XOR = [HIDDEN, (np.array([[-1], [1]]), np.array([0.5]))]
ADDER = [HIDDEN, (np.array([[1, -1], [0, 1]]), np.array([0.5, 0.5]))]
SWAP = np.array([[0, 1], [1, 0]]), np.array([0.5, 0.5])

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("layer", [1, 0], [[1, 2], [-1, 3]], [1.5, 0.5]),
        Call("layer", [1, 1], [[1, 2], [-1, 3]], [-1, 5]),
        Call("layer", [0, 1, 1], [[5, 5], [2, -1], [-1, 3]], [0.5, 1.5], hidden=True),
        Call("layer", [1, 1], [[1, 0, -2], [1, 1, 1]], [2, 0.5, -1.5], hidden=True),
        Call("network", [1, 0], XOR),
        Call("network", [1, 1], XOR),
        Call("network", [0, 1], ADDER, hidden=True),
        Call("network", [0, 1], [*ADDER, SWAP], hidden=True),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "inputs @ weights gives every unit's sum at once.",
        "Comparing two arrays compares them place by place; .astype(int) gives 0 and 1.",
        "In network, keep one variable for the signal and replace it at each layer.",
    ],
    mistakes=[
        Mistake(
            "> thresholds",
            ">= thresholds",
            "A unit fires when its sum equals its threshold. It must be above it.",
        ),
        Mistake(
            "layer(signal, weights",
            "layer(inputs, weights",
            "Every layer was given the network's inputs, not the outputs of the one before.",
        ),
    ],
)
