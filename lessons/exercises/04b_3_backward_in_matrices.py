"""The way back, for many rows at once

A layer has m inputs and k neurons, and is given n rows. A, of shape (n, m), is
what went into it: the outputs of the sigmoids before. W is (m, k), and D, of
shape (n, k), holds the layer's deltas. The loss is a mean over the rows.

Write slopes_of_weights(A, D), slopes_of_biases(D), and deltas_before(A, W, D),
which gives the deltas of the layer before. Work out each result's shape first.
"""

import numpy as np


def slopes_of_weights(A, D):
    # BEGIN SOLUTION
    return A.T @ D / len(D)
    # END SOLUTION


def slopes_of_biases(D):
    # BEGIN SOLUTION
    return D.mean(axis=0)
    # END SOLUTION


def deltas_before(A, W, D):
    # BEGIN SOLUTION
    return (D @ W.T) * A * (1 - A)
    # END SOLUTION


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (200, 2))
    T = (np.hypot(*X.T) < 1.5)[:, None]
    W, b, V, c = rng.normal(size=(2, 8)), np.zeros(8), rng.normal(size=(8, 1)), np.zeros(1)
    print(_("Your network learns which simulated points lie inside a circle:"))
    for epoch in range(601):
        H = 1 / (1 + np.exp(-(X @ W + b)))
        outputs = 1 / (1 + np.exp(-(H @ V + c)))
        last = outputs - T
        first = np.array(deltas_before(H, V, last))
        V, c = V - slopes_of_weights(H, last), c - slopes_of_biases(last)
        W, b = W - slopes_of_weights(X, first), b - slopes_of_biases(first)
        if epoch % 100 == 0:
            print(f"{epoch:5}: {np.mean((outputs > 0.5) == T):.0%}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

INSIDE = [[0.5, 0.2, 0.9], [0.8, 0.4, 0.1]]
LINKS = [[1.0, -2.0], [0.5, 3.0], [-1.0, 0.0]]
DELTAS = [[0.4, -0.2], [-0.6, 0.1]]
TALL = [[0.1, 0.7], [0.6, 0.3], [0.9, 0.5], [0.2, 0.4]]
WIDE = [[0.3, -0.1, 0.5], [0.0, 0.2, -0.7], [-0.4, 0.6, 0.1], [0.8, -0.3, 0.2]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("slopes_of_weights", INSIDE, DELTAS),
        Call("slopes_of_weights", TALL, WIDE, hidden=True),
        Call("slopes_of_biases", DELTAS),
        Call("slopes_of_biases", WIDE, hidden=True),
        Call("deltas_before", INSIDE, LINKS, DELTAS),
        Call("deltas_before", TALL, [[2.0, 1.0, -1.0], [0.5, -3.0, 4.0]], WIDE, hidden=True),
    ],
    library=["neuralkit.feedforward"],
    hints=[
        "The three results have the shapes (m, k), (k,) and (n, m).",
        "Only one product of A and D has the shape (m, k), and only one of D and W has (n, m).",
        "Slopes are means over the rows. Deltas are not: each row keeps its own.",
    ],
    mistakes=[
        Mistake(
            "D / len(D)",
            "D",
            "The slopes are added up over the rows. The loss is a mean, so its slope is one too.",
        ),
        Mistake(
            "A.T @ D",
            "D.T @ A",
            "The result is transposed. It needs a row for each input, like W.",
        ),
        Mistake(
            "D.mean(axis=0)",
            "D.mean(axis=1)",
            "That is a mean for each row. Each neuron has a bias, so average down the columns.",
        ),
        Mistake(
            "D.mean(axis=0)",
            "D.mean()",
            "That is one number for the whole layer. Each neuron's bias has a slope of its own.",
        ),
        Mistake(" * A * (1 - A)", "", "The sigmoid's slope, h (1 - h), was left out."),
        Mistake(
            "D @ W.T",
            "D @ W",
            "The way forward goes through W, and the way back through its transpose.",
        ),
    ],
)
