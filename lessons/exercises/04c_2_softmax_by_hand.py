"""Softmax and ReLU, by hand

Two hidden ReLUs have the sums HIDDEN_SUMS. They feed three softmax outputs, and
WEIGHTS[i][j] runs from hidden neuron i to output j. To spare you a calculator,
POWERS gives exp of each output's sum. The right answer is LABEL, counting from
0, and the loss is the cross-entropy.

On paper, find the three outputs and the deltas of both layers.
"""

HIDDEN_SUMS = [2, -3]
WEIGHTS = [[1, -2, 3], [2, 4, -1]]
POWERS = [5, 2, 13]
LABEL = 0

# BEGIN SOLUTION
import numpy as np

sums, links, target = np.array(HIDDEN_SUMS), np.array(WEIGHTS), np.eye(3)[LABEL]
shares = np.array(POWERS) / sum(POWERS)
last = shares - target
gates = (sums > 0) * 1
# END SOLUTION

outputs = shares  # SOLUTION
output_deltas = last  # SOLUTION
hidden_deltas = (links @ last) * gates  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, dot, written
from neuralkit.scenes.arithmetic import term


def draw(random):
    first, second = random.sample(range(1, 9), 2)
    return {
        "HIDDEN_SUMS": random.sample([random.randint(2, 4), -random.randint(1, 4)], 2),
        "WEIGHTS": [random.sample([-3, -2, -1, 1, 2, 3, 4], 3) for _row in range(2)],
        "POWERS": [first, second, 20 - first - second],
        "LABEL": random.randrange(3),
    }


def working():
    yield f"S = {added(POWERS)}"
    for j in range(3):
        yield _("Output {unit}:").format(unit=j)
        yield f"  a = {POWERS[j]} / {sum(POWERS)} = {written(shares[j])}"
        yield f"  δ = {written(shares[j])} - {written(target[j])} = {written(last[j])}"
    for i in range(2):
        told = _("Hidden neuron {unit} has the sum {total}, so its slope is {slope}:")
        yield told.format(unit=i, total=sums[i], slope=gates[i])
        yield f"  {dot(links[i], last)}"
        yield f"  δ = {term(links[i] @ last)}×{gates[i]} = {written(hidden_deltas[i])}"


def carried(outputs, output_deltas):
    return {
        "output_deltas": outputs - np.eye(3)[LABEL],
        "hidden_deltas": (WEIGHTS @ output_deltas) * (np.array(HIDDEN_SUMS) > 0),
    }


exercise = Exercise(
    kind="by hand",
    checks=[Answer("outputs"), Answer("output_deltas"), Answer("hidden_deltas")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.feedforward"],
    hints=[
        "Each output is its power over the total. The target is 1 at LABEL, and 0 elsewhere.",
        "A ReLU that fired takes its blame whole. One that was silent takes none.",
    ],
    mistakes=[
        Mistake(
            "shares - target",
            "(shares - target) * target",
            "Only the right answer got a delta. The others are blamed too, each for its share.",
        ),
        Mistake(
            "(sums > 0) * 1",
            "np.ones(2)",
            "The silent ReLU was blamed. Below 0, its slope is 0.",
        ),
        Mistake(
            "(sums > 0) * 1",
            "np.maximum(sums, 0)",
            "The blame was multiplied by the ReLU's output. Its slope is 1, however high it fires.",
        ),
    ],
)
