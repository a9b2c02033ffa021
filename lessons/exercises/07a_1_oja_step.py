"""Hebb's rule with forgetting

A linear neuron has the weights w, and its output for the input x is y = w · x.

Write oja(w, x, rate), which returns the weights after one step of Oja's rule.
Then write leftover(w, x): the part of x that this neuron does not account for,
and from which a second neuron can learn.
"""

import numpy as np


def oja(w, x, rate):
    # BEGIN SOLUTION
    y = w @ x
    return w + rate * (y * x - y**2 * w)
    # END SOLUTION


def leftover(w, x):
    # BEGIN SOLUTION
    return x - (w @ x) * w
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import datasets

    flowers = datasets.load_iris().X
    flowers = flowers - flowers.mean(axis=0)
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 0.3, (2, 4))
    for flower in rng.choice(flowers, 10_000):
        second = np.array(oja(second, np.array(leftover(first, flower)), 0.01))
        first = np.array(oja(first, flower, 0.001))
    print(_("Your two neurons on the irises, and the exact components (signs may differ):"))
    for yours, exact in zip((first, second), np.linalg.svd(flowers)[2], strict=False):
        print(yours.round(2), exact.round(2))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={"oja": "w"},
    checks=[
        Call("oja", [0.6, 0.8], [-2.0, 4.0], 0.05),
        Call("oja", [1.0, -0.5, 0.2], [-2.0, 1.0, 3.0], 0.1, hidden=True),
        Call("leftover", [0.6, 0.8], [-2.0, 4.0]),
        Call("leftover", [0.0, -0.6, 0.8], [1.0, 2.0, -3.0], hidden=True),
    ],
    library=["neuralkit.projection"],
    hints=[
        "Work out y first. Hebb's term lies along x, and the forgetting along w.",
        "The neuron's account of x is its shadow: y times w.",
    ],
    mistakes=[
        Mistake(
            " - y**2 * w",
            "",
            "This is Hebb's rule alone. The forgetting term is missing.",
        ),
        Mistake(
            "y**2 * w",
            "y * w",
            "The forgetting has y where it needs y².",
        ),
        Mistake(
            "rate * (y * x - y**2 * w)",
            "rate * y * x - y**2 * w",
            "The rate must multiply the forgetting too.",
        ),
        Mistake(
            "x - (w @ x) * w",
            "x - w",
            "The shadow is y times w, and not w itself.",
        ),
        Mistake(
            "x - (w @ x) * w",
            "x - w @ x",
            "y is one number. The shadow is a vector: y times w.",
        ),
    ],
)
