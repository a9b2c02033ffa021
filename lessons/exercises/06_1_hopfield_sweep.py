"""Running downhill to a memory

A state is an array of n values, each -1 or +1, and weights is (n, n).

Write sweep(weights, state). Neurons 0, 1, 2, ... take one turn each. On its
turn a neuron works out its sum, or field (its row of weights times the state
as it is by then), and takes the field's sign. On a field of 0 it stays as it
is. Return the state after the last turn.

Then write energy(weights, state), the number that no turn can raise:

    E = -1/2 Σ_i Σ_j w_ij s_i s_j
"""

import numpy as np


def sweep(weights, state):
    # BEGIN SOLUTION
    updated = state.copy()
    for unit in range(len(state)):
        field = weights[unit] @ updated
        if field != 0:
            updated[unit] = 1 if field > 0 else -1
    return updated
    # END SOLUTION


def energy(weights, state):
    # BEGIN SOLUTION
    return -(state @ weights @ state) / 2
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.datasets import load_letters
    from neuralkit.memory import hebb_weights

    letters = load_letters("TXL", bipolar=True).X
    weights = hebb_weights(letters)
    states = [letters[0].copy()]
    states[0][[0, 3, 6, 12, 19, 20]] *= -1
    for _ in range(2):
        states.append(np.array(sweep(weights, states[-1].copy())))
    print(_("A T with six wrong pixels, then two of your sweeps:"))
    for rows in zip(*(state.reshape(5, 5) for state in states), strict=True):
        print("    ".join("".join("##" if pixel > 0 else " ." for pixel in row) for row in rows))
    print("".join(f"E = {energy(weights, state):<10.0f}" for state in states))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

THREE = [[0, 1, -2], [1, 0, 3], [-2, 3, 0]]
FOUR = [[0, 2, 2, 0], [2, 0, -1, 3], [2, -1, 0, -2], [0, 3, -2, 0]]
FIVE = [[0, -1, 2, 0, 1], [-1, 0, 1, 3, -2], [2, 1, 0, -3, 0], [0, 3, -3, 0, 1], [1, -2, 0, 1, 0]]

exercise = Exercise(
    kind="implement",
    in_place={"sweep": "state"},
    checks=[
        Call("sweep", THREE, [1, -1, 1]),
        Call("sweep", FOUR, [-1, 1, -1, -1]),
        Call("sweep", FOUR, [1, -1, 1, 1], hidden=True),
        Call("sweep", FIVE, [1, 1, 1, 1, -1], hidden=True),
        Call("sweep", FIVE, [-1, 1, -1, -1, 1], hidden=True),
        Call("energy", THREE, [1, -1, 1]),
        Call("energy", FOUR, [1, 1, -1, 1], hidden=True),
        Call("energy", FIVE, [1, 1, 1, 1, -1], hidden=True),
    ],
    library=["neuralkit.memory"],
    hints=[
        "A sweep needs a loop: neuron 1 must see what neuron 0 has just done.",
        "Work on state.copy(). The field of neuron i is weights[i] @ that copy.",
        "weights @ state holds all the fields. The double sum is their dot product with the state.",
    ],
    mistakes=[
        Mistake(
            "return updated",
            "return np.sign(weights @ state)",
            "weights @ state gives every field from the old state, as if all neurons changed at "
            "once. Loop over them, so that each sees the turns before its own.",
        ),
        Mistake(
            "weights[unit] @ updated",
            "weights[unit] @ state",
            "Every neuron saw the old state, as if all changed at once. Each must see the turns "
            "before its own.",
        ),
        Mistake(
            "if field != 0:",
            "if True:",
            "A field of 0 turned a neuron off. On a tie the neuron keeps its value.",
        ),
        Mistake(
            "if field != 0:\n            updated[unit] = 1 if field > 0 else -1",
            "updated[unit] = 1 if field >= 0 else -1",
            "A field of 0 turned a neuron on. On a tie the neuron keeps its value.",
        ),
        Mistake(
            "if field != 0:\n            updated[unit] = 1 if field > 0 else -1",
            "updated[unit] = np.sign(field)",
            "np.sign(0) is 0, which is not a bipolar value. On a tie the neuron keeps its value.",
        ),
        Mistake(
            "@ state) / 2",
            "@ state)",
            "The double sum counts each pair twice: halve it.",
        ),
    ],
)
