"""Bipolar values

Yes and no can be written as 1 and 0 (binary) or as +1 and -1 (bipolar). The
networks of this course often need the second form.

Write to_bipolar(bits), which turns an array of 0 and 1 into -1 and +1. Then
write agreement(first, second), which takes two arrays of bits and returns the
number of places where they agree minus the number where they differ. One dot
product does it.
"""

import numpy as np


def to_bipolar(bits):
    # BEGIN SOLUTION
    return 2 * bits - 1
    # END SOLUTION


def agreement(first, second):
    # BEGIN SOLUTION
    return to_bipolar(first) @ to_bipolar(second)
    # END SOLUTION


if __name__ == "__main__":
    pattern = np.array([1, 1, 0, 1, 0, 0])
    print(_("Agreement with"), pattern, _("as more of its bits are flipped:"))
    for flips in range(7):
        other = pattern ^ (np.arange(6) < flips)
        print(other, f"{agreement(pattern, other):+g}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("to_bipolar", [0, 1, 1, 0, 1]),
        Call("to_bipolar", [1, 0]),
        Call("to_bipolar", [0, 0, 0], hidden=True),
        Call("agreement", [1, 0, 0, 1], [1, 0, 1, 1]),
        Call("agreement", [0, 0, 0], [0, 0, 0]),
        Call("agreement", [1, 0, 1], [0, 1, 0], hidden=True),
        Call("agreement", [1, 1, 0, 0, 1, 0], [1, 0, 0, 1, 0, 1], hidden=True),
    ],
    library=["neuralkit.matrix.to_bipolar", "neuralkit.competitive.agreements"],
    hints=[
        "Arithmetic on an array acts on every value. Which line sends 0 to -1 and 1 to 1?",
        "Two bipolar values multiply to +1 if they agree and to -1 if they differ.",
        "a @ b adds up those products. Call your to_bipolar on both arrays first.",
    ],
    mistakes=[
        Mistake(
            "to_bipolar(first) @ to_bipolar(second)",
            "first @ second",
            "The bits were multiplied as 0 and 1, which counts only the shared ones.",
        ),
        Mistake(
            "to_bipolar(first) @ to_bipolar(second)",
            "to_bipolar(first) * to_bipolar(second)",
            "* multiplies place by place and leaves the products apart. @ also adds them.",
        ),
        Mistake(
            "2 * bits - 1",
            "1 - 2 * bits",
            "The signs are swapped: 1 stays +1, and 0 becomes -1.",
        ),
    ],
)
