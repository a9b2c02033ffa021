"""Where a chain should grow

weights is (units, d), in order along an open chain, and wins says how many
samples each unit has won. Each unit but the last has a link to the next, and

    need = (1 + its wins) × the Euclidean length of that link

Write grow(weights, wins). Return the chain with one more unit, placed halfway
along the link of greatest need and between that link's two units in order.
"""

import numpy as np


def grow(weights, wins):
    # BEGIN SOLUTION
    lengths = np.linalg.norm(weights[1:] - weights[:-1], axis=1)
    parent = np.argmax((1 + wins[:-1]) * lengths)
    halfway = (weights[parent] + weights[parent + 1]) / 2
    return np.insert(weights, parent + 1, halfway, axis=0)
    # END SOLUTION


if __name__ == "__main__":
    samples = 70 * np.linspace(0, 1, 400) ** 3
    weights = np.array([[20.0], [50.0]])
    print(_("Your chain grows on a line of samples that are crowded on the left."))
    for _ in range(10):
        winners = np.abs(samples - weights).argmin(axis=0)
        for unit in np.unique(winners):
            weights[unit] = samples[winners == unit].mean()
        places = weights.round().ravel()
        print(f"{len(weights):2}  " + "".join("o" if x in places else " " for x in range(71)))
        weights = np.array(grow(weights, np.bincount(winners, minlength=len(weights))))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

BENT = [[0.0, 0.0], [1.0, 0.0], [1.0, 3.0], [7.0, 3.0]]
SOLID = [[0.0, 1.0, 2.0], [2.0, 3.0, 3.0], [2.0, -1.0, 3.0], [2.5, -1.0, 3.0], [9.0, 0.0, 0.0]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("grow", BENT, [6, 4, 1, 0]),
        Call("grow", [[9.0], [8.0], [2.0]], [3, 0, 7]),
        Call("grow", SOLID, [6, 4, 9, 1, 30], hidden=True),
        Call("grow", SOLID, [0, 2, 40, 0, 1], hidden=True),
    ],
    library=["neuralkit.som"],
    hints=[
        "weights[1:] - weights[:-1] holds every link. There is one link fewer than there are "
        "units.",
        "np.insert(weights, i, row, axis=0) puts the row before unit i.",
    ],
    mistakes=[
        Mistake(
            "weights, parent + 1, halfway",
            "weights, parent, halfway",
            "The new unit went in before its parent, which folds the chain. It belongs after it.",
        ),
        Mistake(
            "weights, parent + 1, halfway",
            "weights, len(weights), halfway",
            "The new unit was put at the end of the chain. Its neighbours must be the two it lies "
            "between.",
        ),
        Mistake(
            "(1 + wins[:-1]) * lengths",
            "wins[:-1]",
            "Wins alone chose the place. Weigh them by the length of the link.",
        ),
        Mistake(
            "(1 + wins[:-1]) * lengths",
            "wins[:-1] * lengths",
            "The 1 of 1 + wins is missing, so a long link from an idle unit is never split.",
        ),
    ],
)
