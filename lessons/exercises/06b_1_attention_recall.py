"""Recall by attention

keys and values have one row for each memory, and query is one vector.

Write attend(query, keys, values, beta). Each key's score is beta times its dot
product with the query. The softmax of the scores gives each memory a share, and
the answer is the blend of the values in those shares. It must work when beta is
very large, too.
"""

import numpy as np


def attend(query, keys, values, beta):
    # BEGIN SOLUTION
    scores = beta * (keys @ query)
    powers = np.exp(scores - scores.max())
    shares = powers / powers.sum()
    return shares @ values
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit import datasets

    letters = datasets.load_letters(bipolar=True).X
    recited = [letters[0]]
    for _turn in range(5):
        recited.append(np.array(attend(recited[-1], letters[:-1], letters[1:], 4)))
    print(_("Shown an A, your memory recites the alphabet:"))
    for line in np.hstack([each.reshape(5, 5) for each in recited]):
        print(*map("".join, np.where(line > 0, "##", "  ").reshape(-1, 5)), sep="  ")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

KEYS = [[1.0, 1.0], [1.0, -1.0], [-1.0, 0.5]]
VALUES = [[2.0, 0.0], [0.0, 4.0], [-1.0, 1.0]]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("attend", [1.0, 0.5], KEYS, VALUES, 0.7),
        Call("attend", [1.0, -2.0], KEYS, VALUES, 1000.0),
        Call("attend", [0.5, -1.0, 2.0], np.eye(3)[1:], [[3.0], [-2.0]], 0.4, hidden=True),
        Call("attend", [-1.0, 0.2], KEYS, np.eye(3), 2.0, hidden=True),
    ],
    library=["neuralkit.memory"],
    hints=[
        "There are three steps: the scores, their softmax, and the blend.",
        "Take the largest score off them all before exp, as in lesson 4c.",
    ],
    mistakes=[
        Mistake("beta * (keys @ query)", "keys @ query", "beta was left out of the scores."),
        Mistake(
            "scores - scores.max()",
            "scores",
            "exp overflows on large scores. Take the largest off first.",
        ),
        Mistake(
            "powers / powers.sum()",
            "powers",
            "The shares do not add up to 1. Divide the powers by their total.",
        ),
        Mistake(
            "shares @ values",
            "shares @ keys",
            "The keys were blended. They are only for matching: the answer blends the values.",
        ),
    ],
)
