"""A network of bumps

rows is (n, d) and centres is (k, d). Write gaussian_units(rows, centres,
width), which returns an (n, k) table: for each row x and centre c,

    exp(-|x - c|² / (2 width²))

The network's output is that table times k weights, with no bias. Write
output_weights(rows, targets, centres, width), which returns the k weights
whose outputs come nearest to the n targets, by least squares.
"""

import numpy as np


def gaussian_units(rows, centres, width):
    # BEGIN SOLUTION
    squares = ((rows[:, None] - centres) ** 2).sum(axis=2)
    return np.exp(-squares / (2 * width**2))
    # END SOLUTION


def output_weights(rows, targets, centres, width):
    # BEGIN SOLUTION
    units = gaussian_units(rows, centres, width)
    return np.linalg.lstsq(units, targets)[0]
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.datasets import make_circles

    circles = make_circles(200)
    low, high = circles.X.min(axis=0), circles.X.max(axis=0)
    centres, width = circles.X[:24], (high - low).max() / 5
    weights = np.array(output_weights(circles.X, 2.0 * circles.labels - 1, centres, width))
    print(_("No line parts two simulated circles. Your 24 bumps do, in one solve:"))
    for y in np.linspace(high[1], low[1], 13):
        line = np.array([[x, y] for x in np.linspace(low[0], high[0], 30)])
        outputs = np.array(gaussian_units(line, centres, width)) @ weights
        print("".join("#" if output > 0 else "." for output in outputs))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

ROWS, CENTRES = [[0.0, 0.0], [1.0, 2.0], [3.0, 1.0]], [[0.0, 1.0], [3.0, 3.0]]
SOLID = [[row * 3 % 7 / 2, row * row % 5 / 3, row / 4] for row in range(7)]
TARGETS = [0.5, -1.0, 2.0, 0.0, 1.5, -0.5, 3.0]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("gaussian_units", ROWS, CENTRES, 2.0),
        Call("gaussian_units", [[1.0], [4.0]], [[0.0], [2.0]], 1.5, hidden=True),
        Call("gaussian_units", SOLID[:3], SOLID[2:], 0.8, hidden=True),
        Call("output_weights", ROWS, [1.0, 0.0, 2.0], CENTRES, 2.0, tolerance=1e-4),
        Call("output_weights", SOLID, TARGETS, SOLID[1:4], 0.8, hidden=True, tolerance=1e-4),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "Two loops will do. Or rows[:, None] - centres gives every difference at once, as (n, k, "
        "d).",
        "With the centres fixed, the output is linear in the weights, so no gradient descent is "
        "needed.",
        "np.linalg.lstsq(A, b) solves A @ w ≈ b. The first thing that it returns is w.",
    ],
    mistakes=[
        Mistake(
            "np.exp(-squares /",
            "np.exp(-np.sqrt(squares) /",
            "The exponent holds the distance. It needs the squared distance.",
        ),
        Mistake(
            "(2 * width**2)",
            "width**2",
            "The bumps are too narrow: the 2 of 2 width² is missing.",
        ),
        Mistake(
            "np.linalg.lstsq(units, targets)[0]",
            "units.T @ targets",
            "That weighs each bump as if it were alone. Bumps overlap, so solve for all the "
            "weights together.",
        ),
    ],
)
