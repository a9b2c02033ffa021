"""The perceptron's rule

A perceptron outputs 1 if weights · row + bias is above 0, and 0 otherwise. It
then learns from error = target - output:

    new weights = weights + rate × error × row
    new bias    = bias + rate × error

Write learn(weights, bias, row, target, rate), which works out the output for
one row and returns the pair (new weights, new bias).
"""

import numpy as np


def learn(weights, bias, row, target, rate):
    # BEGIN SOLUTION
    output = int(weights @ row + bias > 0)
    error = target - output
    return weights + rate * error * row, bias + rate * error
    # END SOLUTION


if __name__ == "__main__":
    rows = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    print(_("Rows that your rule gets wrong, epoch after epoch:"))
    for name, targets in [("OR ", [0, 1, 1, 1]), ("AND", [0, 0, 0, 1]), ("XOR", [0, 1, 1, 0])]:
        weights, bias, mistakes = np.zeros(2), 0.0, [0] * 10
        for epoch in range(10):
            for row, target in zip(rows, targets, strict=True):
                mistakes[epoch] += int(int(np.dot(weights, row) + bias > 0) != target)
                weights, bias = learn(np.array(weights), bias, row, target, 1.0)
        print(name, mistakes)

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={"learn": "weights"},
    checks=[
        Call("learn", [0.5, -1.0], 0.0, [1.0, 2.0], 1, 0.5),
        Call("learn", [1.0, 1.0], -0.5, [0.0, 1.0], 0, 1.0),
        Call("learn", [0.0, 0.0], 0.0, [1.0, 0.0], 1, 1.0),
        Call("learn", [2.0, -1.0], 0.5, [1.0, 1.0], 1, 0.25, hidden=True),
        Call("learn", [1.0, 0.5, -1.0], -3.0, [2.0, 1.0, 0.5], 1, 0.1, hidden=True),
        Call("learn", [-1.0, 0.5, 0.25], 2.0, [1.0, -1.0, 2.0], 0, 0.2, hidden=True),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "Three steps: the output (0 or 1), the error (-1, 0 or 1), then the two updates.",
        "weights @ row is the dot product. `return a, b` gives back a pair.",
    ],
    mistakes=[
        Mistake(
            "target - output",
            "output - target",
            "The error's sign is reversed, so the line moves away from the target.",
        ),
        Mistake(
            ", bias + rate * error",
            ", bias",
            "The bias never changes. It is a weight too, on an input that is always 1.",
        ),
        Mistake(
            "int(weights @ row + bias > 0)",
            "weights @ row + bias",
            "The error was taken from the sum. It comes from the output, 0 or 1.",
        ),
        Mistake(
            "@ row + bias > 0",
            "@ row + bias >= 0",
            "A sum of exactly 0 gave the output 1. It must be above 0.",
        ),
    ],
)
