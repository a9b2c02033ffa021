"""A threshold unit

A threshold unit adds up its inputs, each times its weight, and fires if the
sum is above its threshold. A sum equal to the threshold is not above it.

Write fires(inputs, weights, threshold) for one array of inputs, returning 1 or
0. Then write truth_table(weights, threshold) for a unit of two inputs: the
list of its outputs for (0, 0), (0, 1), (1, 0) and (1, 1), in that order.
"""

import numpy as np


def fires(inputs, weights, threshold):
    # BEGIN SOLUTION
    return int(np.dot(inputs, weights) > threshold)
    # END SOLUTION


def truth_table(weights, threshold):
    # BEGIN SOLUTION
    return [fires([a, b], weights, threshold) for a in (0, 1) for b in (0, 1)]
    # END SOLUTION


if __name__ == "__main__":
    print(_("With weights (1, 1), the threshold alone picks the gate:"))
    for threshold in (-0.5, 0.9, 1.5, 2.5):
        outputs = [int(bit) for bit in truth_table(np.array([1, 1]), threshold)]
        name = {(0, 1, 1, 1): "OR", (0, 0, 0, 1): "AND"}.get(tuple(outputs), "")
        print(f"{threshold:4}", outputs, name)

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("fires", [1, 1], [1, 1], 1.5),
        Call("fires", [1, 0], [2, 1], 2),
        Call("fires", [1, 0, 1], [0.5, 3, -1], 0, hidden=True),
        Call("fires", [0, 0, 0], [1, 1, 1], -0.5, hidden=True),
        Call("truth_table", [1, 1], 0.9),
        Call("truth_table", [2, -1], 0.5),
        Call("truth_table", [-1, -1], -1.5, hidden=True),
        Call("truth_table", [-1, 1], 0, hidden=True),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "The weighted sum is np.dot(inputs, weights).",
        "A comparison gives True or False, and int() turns those into 1 and 0.",
        "For the table, loop over the four rows and call your fires on each.",
    ],
    mistakes=[
        Mistake(
            "> threshold",
            ">= threshold",
            "The unit fires when the sum equals the threshold. It must be above it.",
        ),
        Mistake(
            "np.dot(inputs, weights)",
            "np.sum(inputs)",
            "The inputs were added up without their weights.",
        ),
        Mistake(
            "fires([a, b]",
            "fires([b, a]",
            "The middle rows are swapped: (0, 1) comes before (1, 0).",
        ),
    ],
)
