"""Last one standing

In a MAXNET every neuron holds down all the others, and all change at once.

Write maxnet_step(activations, inhibition), which returns the activations after
one round. Each neuron loses `inhibition` times the sum of the other neurons'
activations, and stops at 0 if that would take it below.
"""

import numpy as np


def maxnet_step(activations, inhibition):
    # BEGIN SOLUTION
    others = activations.sum() - activations
    return np.maximum(activations - inhibition * others, 0)
    # END SOLUTION


if __name__ == "__main__":
    activations = np.array([0.6, 0.8, 0.4, 1.0, 0.7])
    print(_("Five neurons compete by your rule. None of them looks for a maximum:"))
    for turn in range(12):
        bars = ["#" * int(np.ceil(10 * value)) or "." for value in activations]
        print(f"{turn:2}  " + "".join(f"{bar:12}" for bar in bars))
        if np.count_nonzero(activations) == 1:
            break
        activations = np.array(maxnet_step(activations, 0.15))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    in_place={"maxnet_step": "activations"},
    checks=[
        Call("maxnet_step", [0.5, 0.9, 0.6], 0.2),
        Call("maxnet_step", [0.8, 0.1, 0.4, 0.7], 0.25),
        Call("maxnet_step", [0.0, 3.0], 0.4, hidden=True),
        Call("maxnet_step", [2.0, 7.5, 0.0, 6.0, 0.5, 4.0], 0.1, hidden=True),
    ],
    library=["neuralkit.competitive"],
    hints=[
        "The sum of the others is the sum of all, less the neuron's own activation.",
        "np.maximum(values, 0) raises every negative value to 0. np.max is another function.",
    ],
    mistakes=[
        Mistake(
            "activations.sum() - activations",
            "activations.sum()",
            "Each neuron inhibited itself too. Leave its own activation out of the sum.",
        ),
        Mistake(
            "np.maximum(activations - inhibition * others, 0)",
            "activations - inhibition * others",
            "A neuron went below 0, and from there it would excite its rivals. Stop it at 0.",
        ),
        Mistake(
            "others = activations.sum() - activations",
            "a, others = activations, 0\n"
            "    for i in range(len(a)):\n"
            "        a[i] = max(0, a[i] - inhibition * (a.sum() - a[i]))",
            "Later neurons saw the new values of earlier ones. Compute them all from the old "
            "activations.",
        ),
    ],
)
