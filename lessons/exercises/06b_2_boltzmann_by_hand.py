"""A Boltzmann machine, by hand

Two neurons, each 0 or 1, have the energy E = -w v0 v1 - b0 v0 - b1 v1, and the
temperature is 1. To spare you a calculator, EXP_W is exp(w), and EXP_B holds
exp(b0) and exp(b1).

On paper, find the probability of each state. Then find the slope of the mean
log-likelihood of DATA along w. Give three decimals.
"""

EXP_W = 2
EXP_B = [4, 3]
DATA = [[1, 1], [0, 1], [1, 1], [1, 0], [0, 0]]

# BEGIN SOLUTION
import numpy as np

first, second = EXP_B
odds = np.array([1, second, first, first * second * EXP_W])
chances = odds / odds.sum()
awake = np.mean([v0 * v1 for v0, v1 in DATA])
# END SOLUTION

# For the states (v0, v1) = (0, 0), (0, 1), (1, 0) and (1, 1), in that order.
probabilities = chances  # SOLUTION

slope = awake - chances[3]  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, written


def draw(random):
    rows = [[1, 1]] + [random.choices([0, 1], k=2) for _row in range(4)]
    return {"EXP_W": random.randint(2, 4), "EXP_B": random.sample(range(2, 7), 2), "DATA": rows}


def working():
    yield _("exp(-E) is the product of the factors of whatever is on:")
    yield f"  00 → 1,  01 → {second},  10 → {first},  11: {first}×{second}×{EXP_W} = {odds[3]}"
    yield f"  Z = {added(odds)}"
    for state, each, chance in zip(["00", "01", "10", "11"], odds, chances, strict=True):
        yield f"  P({state}) = {each} / {odds.sum()} = {written(chance)}"
    yield _("How often both are on in the data, less how often in dreams:")
    yield f"  {round(awake * len(DATA))} / {len(DATA)} - {written(chances[3])} = {written(slope)}"


def carried(probabilities):
    return {"slope": np.mean([v0 * v1 for v0, v1 in DATA]) - probabilities[3]}


exercise = Exercise(
    kind="by hand",
    checks=[Answer("probabilities", tolerance=0.002), Answer("slope", tolerance=0.002)],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.memory"],
    hints=[
        "exp turns a sum into a product. The state (0, 0) has the energy 0, and exp(0) is 1.",
        "The slope compares how often both neurons are on: in the data, and in the machine.",
    ],
    mistakes=[
        Mistake(
            "[1, second,",
            "[0, second,",
            "The state (0, 0) was given no chance. Its energy is 0, and exp(0) is 1.",
        ),
        Mistake(
            "first * second * EXP_W",
            "first + second + EXP_W",
            "The factors were added. Energies add, so their exponentials multiply.",
        ),
        Mistake(
            "awake - chances[3]",
            "chances[3] - awake",
            "The sign is reversed. The slope is the data's share minus the dreams'.",
        ),
    ],
)
