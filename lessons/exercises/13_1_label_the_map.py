"""Putting names on a map

A semantic map is read by its labels. weights is (units, d), X is (n, d), and
names is a list with one name for each row of X.

Write label_units(weights, X, names). Return a list with one name for each
unit: that of the row nearest to the unit, by Euclidean distance. Every unit
gets a name, even one that wins no row. If rows tie, take the first.
"""

import numpy as np


def label_units(weights, X, names):
    # BEGIN SOLUTION
    squares = ((weights[:, None] - X) ** 2).sum(axis=2)
    return [names[row] for row in np.argmin(squares, axis=1)]
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import SOM
    from neuralkit.datasets import load_animals

    animals = load_animals(symbol=0.2)
    som = SOM(shape=(7, 7), lattice="rectangular", random_state=0).fit(animals.X)
    labels = list(label_units(som.weights_, animals.X, animals.row_names))
    print(_("Ritter and Kohonen's animals, with your labels. Find the birds:"))
    for first in range(0, 49, 7):
        print("".join(f"{name:8}" for name in labels[first : first + 7]))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

UNITS = [[0.0, 0.0], [1.0, 4.0], [6.0, 5.0], [7.0, 1.0]]
SOLID = [[unit * 3 % 7 / 2, unit * unit % 5 - 1.0, unit / 4] for unit in range(7)]
ROWS = [[2.9, 2.0, 1.0], [0.0, -1.0, 0.5], [1.0, 2.7, 0.0], [2.9, 2.0, 1.0], [2.0, 0.0, 1.5]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("label_units", UNITS, [[5.0, 0.0], [3.0, 3.0], [8.0, 6.0]], ["cat", "owl", "cow"]),
        Call("label_units", [[4.0], [1.0], [9.0]], [[8.0], [2.0]], ["hen", "fox"]),
        Call("label_units", SOLID, ROWS, list("abcde"), hidden=True),
        Call("label_units", ROWS, SOLID, list("tuvwxyz"), hidden=True),
    ],
    library=["neuralkit.som", "neuralkit.matrix.nearest", "neuralkit.competitive"],
    hints=[
        "This is the search for a winner turned round: each unit looks for its nearest row.",
        "For a unit w, ((X - w) ** 2).sum(axis=1) has one value per row, and np.argmin picks the "
        "first smallest.",
    ],
    mistakes=[
        Mistake(
            "[names[row] for row in np.argmin(squares, axis=1)]",
            "np.argmin(squares, axis=1)",
            "Those are the numbers of the rows. Look each one up in names.",
        ),
        Mistake(
            "((weights[:, None] - X) ** 2)",
            "np.abs(weights[:, None] - X)",
            "That is the city-block distance. Square the differences before you add them.",
        ),
        Mistake(
            "np.argmin(squares, axis=1)",
            "np.argmax(weights @ X.T, axis=1)",
            "The largest dot product favours long rows. Take the smallest distance.",
        ),
    ],
)
