"""The U-matrix

grid is (rows, columns, d): the weights of a rectangular map, each unit in its
place. A unit's neighbours are the units above, below, left and right of it. A
corner has only two, and the map does not wrap around.

Write u_matrix(grid). Return (rows, columns) heights: for each unit, the mean
Euclidean distance from its weights to those of its neighbours.
"""

import numpy as np


def u_matrix(grid):
    # BEGIN SOLUTION
    rows, columns, _ = grid.shape
    heights = np.zeros((rows, columns))
    for r, c in np.ndindex(rows, columns):
        around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        inside = [(i, j) for i, j in around if 0 <= i < rows and 0 <= j < columns]
        gaps = [np.linalg.norm(grid[r, c] - grid[place]) for place in inside]
        heights[r, c] = np.mean(gaps)
    return heights
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import SOM
    from neuralkit.datasets import make_blobs

    som = SOM(shape=(12, 12), lattice="rectangular", random_state=0).fit(make_blobs().X)
    heights = np.array(u_matrix(som.weights_.reshape(12, 12, 2)))
    print(_("Your U-matrix of four simulated clusters: four valleys, with ridges (#)."))
    for row in (4 * heights / heights.max()).round().astype(int):
        print("".join(" .:*#"[level] * 3 for level in row))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

WIDE = [[[0.0, 0.0], [3.0, 4.0], [3.0, 5.0]], [[0.0, 2.0], [3.0, 2.0], [7.0, 5.0]]]
TALL = [[[r * c % 3 / 2, r * r - c, c / 4 + r % 2] for c in range(3)] for r in range(4)]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("u_matrix", [[[1.0], [2.0], [6.0], [8.0]]]),
        Call("u_matrix", WIDE),
        Call("u_matrix", TALL, hidden=True),
        Call("u_matrix", [[[0.0, 1.0]], [[2.0, -1.0]], [[2.5, 3.0]]], hidden=True),
    ],
    library=["neuralkit.som"],
    hints=[
        "Loop over the rows and the columns, and list the four places around each unit.",
        "Keep only the places inside the grid. Beware: Python takes index -1 without complaint.",
        "np.linalg.norm(a - b) is the distance. Divide by the neighbours that the unit really has.",
    ],
    mistakes=[
        Mistake(
            "np.mean(gaps)",
            "np.sum(gaps) / 4",
            "Every sum was divided by 4, which digs a false valley round the edge. Edge units have "
            "fewer neighbours.",
        ),
        Mistake(
            "np.linalg.norm(grid[r, c] - grid[place])",
            "np.sum((grid[r, c] - grid[place]) ** 2)",
            "Those are squared distances. Take each root before you average.",
        ),
        Mistake(
            "0 <= i < rows and 0 <= j < columns",
            "i < rows and j < columns",
            "Index -1 reached the far side of the map. The first row and column have nothing "
            "before them.",
        ),
    ],
)
