"""Forecasting from memory

Write windows(series, width). It returns a table with every run of width
neighbouring values that is followed by another value, one run to a row, in
order. The value that follows each row is then series[width:].

Then write recall(rows, targets, query, k): the mean target of the k rows that
are nearest to the query, by ordinary distance.
"""

import numpy as np


def windows(series, width):
    # BEGIN SOLUTION
    count = len(series) - width
    return np.array([series[start : start + width] for start in range(count)])
    # END SOLUTION


def recall(rows, targets, query, k):
    # BEGIN SOLUTION
    distances = np.sum((rows - query) ** 2, axis=1)
    nearest = np.argsort(distances)[:k]
    return targets[nearest].mean()
    # END SOLUTION


if __name__ == "__main__":
    stock = [0.3]
    for _year in range(308):
        stock.append(3.9 * stock[-1] * (1 - stock[-1]))
    past = np.array(stock[:300])
    table = np.array(windows(past, 2))
    print(_("Your forecasts for a simulated pond, and what happened:"))
    for year in range(302, 309):
        guess = recall(table, past[2:], np.array(stock[year - 2 : year]), 3)
        print(f"{year:5}: {guess:.2f}  {stock[year]:.2f}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

ROWS = [[9.0, 1.0], [7.0, 0.0], [4.0, 5.0], [1.0, 8.0], [6.0, 2.0]]
TARGETS = [10.0, 20.0, 40.0, 80.0, 3.0]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("windows", [3.0, 1.0, 4.0, 1.5, 9.0], 2),
        Call("windows", [2.0, 7.0, 1.0, 8.0, 2.5, 6.0, 0.0], 3, hidden=True),
        Call("recall", ROWS, TARGETS, [5.0, 4.0], 3),
        Call("recall", ROWS, TARGETS, [2.0, 9.0], 2),
        Call("recall", [[1.0], [5.0], [2.5]], [4.0, -1.0, 7.0], [4.0], 1, hidden=True),
    ],
    library=["neuralkit.memory"],
    hints=[
        "Five values with a width of 2 make three rows: the last pair has nothing after it.",
        "np.argsort gives the places of the distances, from the smallest to the largest.",
    ],
    mistakes=[
        Mistake(
            "len(series) - width",
            "len(series) - width + 1",
            "There is one row too many. The last run has no value after it to learn from.",
        ),
        Mistake(
            "np.argsort(distances)[:k]",
            "np.argsort(distances)[-k:]",
            "These are the farthest rows. The nearest come first in np.argsort.",
        ),
        Mistake(
            "targets[nearest].mean()",
            "rows[nearest].mean()",
            "The nearest rows themselves were averaged. Average their targets.",
        ),
    ],
)
