"""Kohonen's rule, by hand

Six units, with the WEIGHTS below, lie on this grid:

    0 1 2
    3 4 5

On paper, work out the squared distance from SAMPLE to each unit, and find the
winner. With a radius of 1, the winner moves and so do the units that touch it
on the grid, diagonals included. Each moves by RATE * (SAMPLE - w).
"""

WEIGHTS = [[7, 1], [1, 8], [4, 5], [2, 2], [9, 7], [8, 3]]
SAMPLE = [3, 4]
RATE = 0.5

# BEGIN SOLUTION
import numpy as np

weights = np.array(WEIGHTS)
squares = ((weights - SAMPLE) ** 2).sum(axis=1)
nearest = squares.argmin()
row, column = np.divmod(np.arange(6), 3)
near = np.maximum(abs(row - row[nearest]), abs(column - column[nearest])) <= 1
# END SOLUTION

# Six numbers, for units 0 to 5.
squared_distances = squares  # SOLUTION

winner = nearest  # SOLUTION

# The numbers of the units that move, the winner among them, in any order.
movers = np.flatnonzero(near)  # SOLUTION

# All six units after the step, moved or not: [[x, y], [x, y], ...]
new_weights = weights + RATE * near[:, None] * (SAMPLE - weights)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import moved, squared_distance


def draw(random):
    while True:
        sample, *units = (list(divmod(place, 10)) for place in random.sample(range(100), 7))
        apart = ((np.array(units) - sample) ** 2).sum(axis=1)
        # A winner in the middle column would take every unit along. And the four nearest in data
        # space must not be the four that touch on the grid.
        four = set(np.argsort(apart)[:4] % 3)
        if len(set(apart)) == 6 and apart.argmin() % 3 != 1 and {0, 2} <= four:
            return {"WEIGHTS": units, "SAMPLE": sample, "RATE": random.choice([0.1, 0.2, 0.5])}


def working():
    yield _("Squared distances from {sample}:").format(sample=SAMPLE)
    for unit, w in enumerate(WEIGHTS):
        yield f"  {unit}: {squared_distance(SAMPLE, w)}"
    yield _("Unit {winner} wins. It moves, and so do its neighbours:").format(winner=winner)
    for unit in movers:
        yield f"  {unit}: {moved(weights[unit], RATE, SAMPLE)}"


def carried(squared_distances, winner, movers):
    grid = np.column_stack(np.divmod(np.arange(6), 3))
    moves = np.isin(range(6), movers)[:, None]
    return {
        "winner": squared_distances.argmin(),
        "movers": np.flatnonzero(abs(grid - grid[int(winner)]).max(axis=1) <= 1),
        "new_weights": WEIGHTS + RATE * moves * np.subtract(SAMPLE, WEIGHTS),
    }


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("squared_distances"),
        Answer("winner"),
        Answer("movers", up_to="order"),
        Answer("new_weights"),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.som", "neuralkit.matrix.nearest"],
    hints=[
        "The squared distance from (a, b) to (x, y) is (x - a)² + (y - b)². The smallest wins.",
        "Find the neighbours in the drawing of the grid, without looking at the weights.",
        "At a rate of 0.2, a unit at (5, 0) shown (0, 5) goes a fifth of the way, to (4, 1).",
    ],
    mistakes=[
        Mistake(
            "squared_distances = squares",
            "squared_distances = np.sqrt(squares)",
            "Those are the distances. The question asks for their squares: take no root.",
        ),
        Mistake(
            "np.maximum(abs(row - row[nearest]), abs(column - column[nearest])) <= 1",
            "squares <= np.sort(squares)[3]",
            "Those units are near in data space. Neighbours are near on the grid.",
        ),
        Mistake(
            "np.maximum(abs(row - row[nearest]), abs(column - column[nearest]))",
            "abs(row - row[nearest]) + abs(column - column[nearest])",
            "The diagonal neighbour was left out. It touches the winner too.",
        ),
        Mistake(
            "(SAMPLE - weights)",
            "(weights - SAMPLE)",
            "The units moved away from the sample. The step is sample - w, not w - sample.",
        ),
    ],
)
