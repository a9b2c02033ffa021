"""The slopes of the squared error

A linear neuron answers rows @ weights + bias, one output for each row. Its loss
is the mean, over the rows, of ½ (output - target)².

Write squared_loss(rows, targets, weights, bias), which returns that number.
Then write weight_slopes and bias_slope, with the same arguments. The first
returns the slope of the loss along each weight, and the second along the bias.
"""

import numpy as np


def squared_loss(rows, targets, weights, bias):
    # BEGIN SOLUTION
    errors = rows @ weights + bias - targets
    return np.mean(errors**2) / 2
    # END SOLUTION


def weight_slopes(rows, targets, weights, bias):
    # BEGIN SOLUTION
    errors = rows @ weights + bias - targets
    return rows.T @ errors / len(rows)
    # END SOLUTION


def bias_slope(rows, targets, weights, bias):
    # BEGIN SOLUTION
    return np.mean(rows @ weights + bias - targets)
    # END SOLUTION


if __name__ == "__main__":
    rows = np.array([[1.0, 2], [3, 0], [2, -1], [0, 1]])
    targets = rows @ [2, -1] + 3
    w, b = np.zeros(2), 0.0
    print(_("Your slopes look for the hidden rule 2 x0 - x1 + 3:"))
    for step in range(501):
        now = (rows, targets, w, b)
        if step % 100 == 0:
            print(f"{step:5}: w = {w.round(2)}  b = {b:.2f}  L = {squared_loss(*now):.5f}")
        w, b = w - 0.3 * np.array(weight_slopes(*now)), b - 0.3 * bias_slope(*now)

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

SHOWN = ([[1.0, 2.0], [0.0, -1.0], [3.0, 1.0]], [2.0, 4.0, -1.0], [0.5, 1.0], 2.0)
HIDDEN = ([[2.0, 0.0, -1.0], [1.0, 3.0, 4.0]], [1.0, -2.0], [1.0, -1.0, 0.5], -3.0)
NAMES = ("squared_loss", "weight_slopes", "bias_slope")

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        *(Call(name, *SHOWN) for name in NAMES),
        *(Call(name, *HIDDEN, hidden=True) for name in NAMES),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "All three start from the errors: one output minus one target for each row.",
        "A weight's slope is the mean of error × its own input. The bias has the input 1.",
        "rows.T @ errors adds up error × input for every weight at once.",
    ],
    mistakes=[
        Mistake("**2) / 2", "**2)", "The ½ is missing from the loss."),
        Mistake(
            "errors / len(rows)",
            "errors",
            "The slopes are added up over the rows. The loss is a mean, so its slope is one too.",
        ),
        Mistake(
            "rows.T @ errors",
            "-rows.T @ errors",
            "The signs are reversed. A slope points uphill: use output minus target.",
        ),
        Mistake(
            "rows.T @ errors",
            "rows @ errors",
            "Each weight needs its column of inputs, so the table must be transposed.",
        ),
    ],
)
