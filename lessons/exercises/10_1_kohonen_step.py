"""One step of Kohonen's rule

weights is (units, d). The units lie on a grid that is `columns` wide, numbered
row by row from 0. With 3 columns:

    0 1 2
    3 4 5

Write best_matching_unit(weights, sample): the number of the unit whose weights
are nearest to the sample, by Euclidean distance.

Then write kohonen_step(weights, sample, columns, radius, rate), which returns
the new weights. Every unit at most `radius` steps from the winner on the grid
moves by rate * (sample - w). A diagonal step counts as one.
"""

import numpy as np


def best_matching_unit(weights, sample):
    # BEGIN SOLUTION
    return np.argmin(((weights - sample) ** 2).sum(axis=1))
    # END SOLUTION


def kohonen_step(weights, sample, columns, radius, rate):
    # BEGIN SOLUTION
    winner = best_matching_unit(weights, sample)
    row, column = np.divmod(np.arange(len(weights)), columns)
    steps = np.maximum(abs(row - row[winner]), abs(column - column[winner]))
    near = steps <= radius
    return weights + rate * near[:, None] * (sample - weights)
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.datasets import load_worked_example

    example = load_worked_example()
    weights, epoch = example["initial_weights"], example["epochs"][0]
    winners = []
    for pattern in example["patterns"]:
        winners.append(int(best_matching_unit(weights, pattern)))
        weights = np.array(kohonen_step(weights, pattern, 3, epoch["radius"], epoch["rate"]))
    gap = np.abs(weights - epoch["weights_printed"]).max()
    print(_("The first epoch of Francisco's (2004) example, on your functions:"))
    print(weights.round(4))
    print(_(f"Your winners: {winners}. In print: {epoch['winners']}."))
    print(_(f"No weight is more than {gap:.4f} from the printed one."))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

SIX = [[0.0, 8.0], [6.0, 6.0], [2.0, 2.0], [8.0, 0.0], [4.0, 8.0], [0.0, 4.0]]
TWELVE = [[unit * 5 % 12 / 4, unit * 7 % 5 / 2, unit % 3 - 1.0] for unit in range(12)]

exercise = Exercise(
    kind="implement",
    in_place={"kohonen_step": "weights"},
    checks=[
        Call("best_matching_unit", SIX, [3.0, 1.0]),
        Call("best_matching_unit", [[5.0, 0.0], [3.0, 3.0]], [0.0, 0.0], hidden=True),
        Call("best_matching_unit", TWELVE, [2.6, 2.0, 0.1], hidden=True),
        Call("kohonen_step", SIX, [2.0, 1.0], 3, 1, 0.5),
        Call("kohonen_step", SIX, [7.0, 2.0], 3, 0, 0.25),
        Call("kohonen_step", TWELVE, [1.9, 0.2, -0.8], 4, 1, 0.3, hidden=True),
        Call("kohonen_step", TWELVE, [0.1, 0.2, -0.9], 3, 2, 0.8, hidden=True),
    ],
    library=["neuralkit.som", "neuralkit.matrix.nearest"],
    hints=[
        "The weights choose the winner. After that, only places on the grid decide who moves.",
        "Unit u is in row u // columns and column u % columns.",
        "With diagonals counting as one, the steps between two units are the larger of their row "
        "gap and their column gap.",
    ],
    mistakes=[
        Mistake(
            "np.maximum(abs(row - row[winner]), abs(column - column[winner]))",
            "np.linalg.norm(weights - weights[winner], axis=1)",
            "The neighbours were measured in data space, between weights. Measure on the grid.",
        ),
        Mistake(
            "np.maximum(abs(row - row[winner]), abs(column - column[winner]))",
            "abs(row - row[winner]) + abs(column - column[winner])",
            "The diagonal neighbours stayed behind. Here a diagonal step counts as one.",
        ),
        Mistake(
            "np.maximum(abs(row - row[winner]), abs(column - column[winner]))",
            "abs(np.arange(len(weights)) - winner)",
            "Units with close numbers need not be close on the grid. Use rows and columns.",
        ),
        Mistake(
            "(sample - weights)",
            "(sample - weights[winner])",
            "The neighbours copied the winner's move. Each has its own sample - w.",
        ),
        Mistake(
            "np.argmin(((weights - sample) ** 2).sum(axis=1))",
            "np.argmax(weights @ sample)",
            "The largest dot product favours long weight vectors. The winner is the nearest.",
        ),
    ],
)
