"""Signal and crosstalk

patterns holds one bipolar pattern in each row, all stored by Hebb's rule.

Write overlaps(patterns, state), which returns each pattern's overlap with the
state, from -1 to 1.

Then write crosstalk(patterns). The network is in the state patterns[0]. Return,
for each neuron, the part of its sum that comes from all the other patterns.
Remember that no neuron is linked to itself.
"""

import numpy as np


def overlaps(patterns, state):
    # BEGIN SOLUTION
    return patterns @ state / len(state)
    # END SOLUTION


def crosstalk(patterns):
    # BEGIN SOLUTION
    others = patterns[1:]
    weights = others.T @ others
    np.fill_diagonal(weights, 0)
    return weights @ patterns[0]
    # END SOLUTION


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print(_("The load, the spread of your crosstalk, and the square root of the load:"))
    for count in (20, 40, 80, 160):
        networks = rng.choice([-1.0, 1.0], (10, count, 500))
        spread = np.std([crosstalk(stored) for stored in networks]) / 500
        print(f"{count / 500:6.2f}  {spread:.2f}  {np.sqrt(count / 500):.2f}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

THREE = [[1, 1, 1, -1, -1], [1, 1, -1, -1, -1], [1, -1, -1, -1, -1]]
FOUR = [[1, -1, 1], [-1, -1, 1], [1, 1, 1], [-1, 1, -1]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("overlaps", THREE, [1, -1, 1, 1, -1]),
        Call("overlaps", FOUR, [1, 1, -1], hidden=True),
        Call("crosstalk", THREE),
        Call("crosstalk", FOUR, hidden=True),
    ],
    library=["neuralkit.memory"],
    hints=[
        "An overlap is a dot product, divided by the number of neurons.",
        "The crosstalk is the sum that a neuron would have if only patterns[1:] had been stored.",
    ],
    mistakes=[
        Mistake(
            " / len(state)",
            "",
            "These are dot products. Divide by the number of neurons.",
        ),
        Mistake(
            "len(state)",
            "len(patterns)",
            "The division is by the number of patterns. It should be by the number of neurons.",
        ),
        Mistake(
            "others = patterns[1:]",
            "others = patterns",
            "The first pattern voted too. Its vote is the signal, and not crosstalk.",
        ),
        Mistake(
            "np.fill_diagonal(weights, 0)",
            "pass",
            "Each neuron heard itself. Leave it out when you match a pattern with the state.",
        ),
    ],
)
