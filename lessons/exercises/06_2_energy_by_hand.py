"""One sweep, by hand

A Hopfield network of four neurons has the WEIGHTS below and starts in STATE.
On paper, give each neuron one turn, in the ORDER given (neurons count from 0).
On its turn a neuron works out its sum, or field, which is its row of weights
times the state as it is by then, and becomes +1 if the field is positive or -1
if it is negative.

Work out the energy before and after the sweep. Over the six pairs i < j,

    E = -Σ w_ij s_i s_j
"""

WEIGHTS = [[0, 2, -1, 2], [2, 0, 3, -2], [-1, 3, 0, 1], [2, -2, 1, 0]]
STATE = [1, -1, 1, -1]
ORDER = [1, 3, 0, 2]

# BEGIN SOLUTION
import numpy as np

weights, start = np.array(WEIGHTS), np.array(STATE)
state, met = start.copy(), []
for unit in ORDER:
    met.append(weights[unit] @ state)
    state[unit] = 1 if met[-1] > 0 else -1
before, after = (-(each @ weights @ each) / 2 for each in (start, state))
# END SOLUTION

energy_before = before  # SOLUTION

# The four fields, in the order of the turns.
fields = met  # SOLUTION

# Neurons 0, 1, 2 and 3 after the sweep, each -1 or 1.
final_state = state  # SOLUTION

energy_after = after  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, dot, written


def draw(random):
    while True:
        # Three odd weights never add up to 0, so no turn is a tie.
        upper = np.triu([random.choices([-5, -3, -1, 1, 3, 5], k=4) for _ in range(4)], 1)
        links, first = upper + upper.T, np.array(random.choices([-1, 1], k=4))
        order, last = random.sample(range(4), 4), first.copy()
        for turn in order:
            last[turn] = np.sign(links[turn] @ last)
        if (last != first).sum() == 2 and first @ links @ first and last @ links @ last:
            return {"WEIGHTS": links, "STATE": first, "ORDER": order}


def working():
    def level(s):
        pairs = [(i, j) for i in range(4) for j in range(i + 1, 4)]
        yield _("The six products w_ij s_i s_j in the state {state}:").format(state=written(s))
        yield "  " + added(WEIGHTS[i][j] * s[i] * s[j] for i, j in pairs)
        yield f"  E = {written(-(s @ weights @ s) / 2)}"

    yield from level(start)
    now = start.copy()
    for unit in ORDER:
        told = _("Neuron {unit}:").format(unit=unit)
        yield f"{told} {dot(WEIGHTS[unit], now)} → {final_state[unit]:+}"
        now[unit] = final_state[unit]
    yield from level(now)


def carried(fields, final_state):
    now, met = np.array(STATE, dtype=float), []
    for unit in ORDER:
        met.append(WEIGHTS[unit] @ now)
        now[unit] = final_state[unit]
    signs = np.sign(fields)[np.argsort(ORDER)]
    return {"fields": met, "final_state": signs, "energy_after": -(now @ WEIGHTS @ now) / 2}


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("energy_before"),
        Answer("fields"),
        Answer("final_state"),
        Answer("energy_after"),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.memory"],
    hints=[
        "Write the state out again after every turn, and use the newest one.",
        "A pair adds -w to the energy if its neurons agree, and +w if they differ.",
        "To check yourself: each flip lowers the energy by twice the size of its field.",
    ],
    mistakes=[
        Mistake(
            "weights[unit] @ state",
            "weights[unit] @ start",
            "Every field came from the starting state. A neuron must see the flips made before its "
            "turn.",
        ),
        Mistake(
            "@ each) / 2",
            "@ each)",
            "Each pair was counted twice, as (i, j) and as (j, i).",
        ),
        Mistake(
            "-(each @",
            "(each @",
            "The energy lost its minus sign. A sweep can only lower it.",
        ),
    ],
)
