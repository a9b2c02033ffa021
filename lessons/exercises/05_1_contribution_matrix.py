"""The contribution matrix

A Hopfield network stores a pattern by linking each pair of neurons with +1 if
they agree in it and -1 if they differ. No neuron is linked to itself.

Write contribution_matrix(pattern). The pattern is an array of n values, each
0 or 1. Return the (n, n) weights that store it.
"""

import numpy as np


def contribution_matrix(pattern):
    # BEGIN SOLUTION
    bipolar = 2 * pattern - 1
    return np.outer(bipolar, bipolar) - np.eye(len(pattern))
    # END SOLUTION


if __name__ == "__main__":
    weights = np.array(contribution_matrix(np.array([0, 1, 0, 1])))
    print(_("Your weights for 0101:"))
    print(weights)
    print(_("They repair any one wrong bit:"))
    for probe in np.array([[1, 1, 0, 1], [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 0, 0]]):
        print(probe, "->", (weights @ (2 * probe - 1) > 0).astype(int))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("contribution_matrix", [0, 1, 0, 1]),
        Call("contribution_matrix", [1, 1, 0]),
        Call("contribution_matrix", [0, 0], hidden=True),
        Call("contribution_matrix", [1, 1, 1], hidden=True),
        Call("contribution_matrix", [1, 0, 0, 1, 1, 1, 0], hidden=True),
    ],
    library=["neuralkit.memory"],
    hints=[
        "With -1 and +1, a product is +1 for equal values and -1 for unequal ones.",
        "2 * pattern - 1 is bipolar, and np.outer multiplies every pair.",
        "That leaves ones on the diagonal. np.eye(n) has ones in just those places.",
    ],
    mistakes=[
        Mistake(
            " - np.eye(len(pattern))",
            "",
            "The diagonal is not zero: each neuron is linked to itself.",
        ),
        Mistake(
            "bipolar = 2 * pattern - 1",
            "bipolar = pattern",
            "The pattern was used as 0 and 1. Make it bipolar, -1 and +1, first.",
        ),
        Mistake(
            "np.outer(bipolar, bipolar) - np.eye(len(pattern))",
            "np.outer(pattern, pattern) * (1 - np.eye(len(pattern)))",
            "With 0 and 1, neurons that differ get 0 instead of -1. Use bipolar values.",
        ),
    ],
)
