"""The two moves of k-means

X is (n, d), one point to a row, and centres is (k, d). Write:

assign(X, centres): for each row, the number of its nearest centre by Euclidean
distance, counting from 0.

move_centres(X, labels, centres): the (k, d) centres, each moved to the mean of
its rows. A centre that has no rows stays where it is.

total_error(X, labels, centres): the sum of the squared distances from each row
to the centre that its label names.
"""

import numpy as np


def assign(X, centres):
    # BEGIN SOLUTION
    return [np.argmin(((centres - row) ** 2).sum(axis=1)) for row in X]
    # END SOLUTION


def move_centres(X, labels, centres):
    # BEGIN SOLUTION
    moved = centres.copy()
    for cluster in np.unique(labels):
        moved[cluster] = X[labels == cluster].mean(axis=0)
    return moved
    # END SOLUTION


def total_error(X, labels, centres):
    # BEGIN SOLUTION
    return np.sum((X - centres[labels]) ** 2)
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.datasets import load_seven_points

    points = load_seven_points()
    names = np.array(points.row_names)
    print(_("The lesson's seven points. Where your k-means ends depends on its start:"))
    for start in ([0, 1, 2], [0, 3, 5]):
        centres = points.X[start]
        for _ in range(10):
            labels = np.array(assign(points.X, centres), dtype=int)
            centres = np.array(move_centres(points.X, labels, centres))
        clusters = " | ".join("".join(names[labels == cluster]) for cluster in range(3))
        error = total_error(points.X, labels, centres)
        print(f"  {', '.join(names[start])}  ->  {clusters}    E = {error:.3f}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

FLAT = [[0.0, 0.0], [4.0, 1.0], [1.0, 3.0], [6.0, 2.0], [7.0, 0.0]]
TWO = [[5.0, 0.0], [3.0, 3.0]]
SOLID = [[1.0, 0.0, 2.0], [-3.0, 1.0, 0.5], [2.0, 2.0, 2.0], [0.0, -4.0, 1.0], [-2.0, 0.0, 0.0]]
FOUR = [[9.0, 9.0, -9.0], [-2.0, 1.0, 1.0], [0.5, -3.0, 0.0], [1.0, 1.0, 3.0]]

exercise = Exercise(
    kind="implement",
    in_place={"move_centres": "centres"},
    checks=[
        Call("assign", FLAT, TWO),
        Call("assign", SOLID, FOUR, hidden=True),
        Call("assign", [[4.0], [-1.0], [9.0]], [[8.0], [3.0]], hidden=True),
        Call("move_centres", FLAT, [1, 0, 1, 0, 0], TWO),
        Call("move_centres", [[1.0, 2.0], [2.0, 6.0]], [1, 1], TWO),
        Call("move_centres", SOLID, [3, 1, 3, 2, 3], FOUR, hidden=True),
        Call("total_error", FLAT, [1, 0, 1, 0, 0], TWO),
        Call("total_error", SOLID, [3, 1, 3, 2, 3], FOUR, hidden=True),
    ],
    library=["neuralkit.clustering", "neuralkit.matrix.nearest"],
    hints=[
        "Take one row at a time: centres - row holds its difference from every centre.",
        "np.argmin gives the place of the smallest value. X[labels == j] holds the rows of cluster "
        "j.",
        "mean(axis=0) averages rows. centres[labels] lines up each row with its own centre.",
    ],
    mistakes=[
        Mistake(
            "((centres - row) ** 2)",
            "np.abs(centres - row)",
            "That is the city-block distance. Square the differences before you add them.",
        ),
        Mistake(
            ".mean(axis=0)",
            ".mean()",
            "All the coordinates were averaged into one number. Average each column: axis=0.",
        ),
        Mistake(
            "centres.copy()",
            "np.zeros_like(centres)",
            "A centre without rows went to the origin. It must stay where it is.",
        ),
        Mistake(
            "centres.copy()",
            "np.full_like(centres, np.nan)",
            "The mean of no rows is nan. A centre without rows must stay where it is.",
        ),
        Mistake(
            "np.sum((X - centres[labels]) ** 2)",
            "np.linalg.norm(X - centres[labels], axis=1).sum()",
            "The distances were added unsquared. k-means lowers the sum of their squares.",
        ),
    ],
)
