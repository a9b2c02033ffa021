"""One epoch of a perceptron, by hand

Start from the weights START and the bias BIAS, with a rate of 1. Take the four
ROWS in order. For each, the output is 1 if weights · row + bias is above 0 and
0 otherwise; add (target - output) × row to the weights and target - output to
the bias before going on to the next row.
"""

START = [1, -1]
BIAS = 0.5
ROWS = [[2, 1], [-1, 2], [1, 3], [-2, -1]]
TARGETS = [0, 1, 1, 0]

# BEGIN SOLUTION
import numpy as np

w, b, seen = np.array(START), BIAS, []
for row, target in zip(np.array(ROWS), TARGETS, strict=True):
    seen.append(int(w @ row + b > 0))
    error = target - seen[-1]
    w, b = w + error * row, b + error
# END SOLUTION

# The four outputs, each as it was before that row's update.
outputs = seen  # SOLUTION

# The two weights and the bias after the fourth row.
weights = w  # SOLUTION
bias = b  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import added, dot, written
from neuralkit.scenes.arithmetic import term


def draw(random):
    steps = [-3, -2, -1, 1, 2, 3]
    while True:
        start, offset = random.sample(steps, 2), random.choice([-1.5, -0.5, 0.5, 1.5])
        rows = [[x, random.choice(steps)] for x in random.sample(steps, 4)]
        targets = random.sample([0, 0, 1, 1], 4)
        first = line = np.array([*start, offset])
        misses = 0  # of rows that the starting line gets wrong too
        for x, wanted in zip(np.column_stack([rows, np.ones(4)]), targets, strict=True):
            miss = wanted - int(line @ x > 0)
            misses += bool(miss) and wanted != (first @ x > 0)
            line = line + miss * x
        # With fewer, copying out the targets and the start would pass for a single slip.
        if misses >= 2:
            return {"START": start, "BIAS": offset, "ROWS": rows, "TARGETS": targets}


def working():
    w, b = np.array(START), BIAS
    for row, target, output in zip(np.array(ROWS), TARGETS, outputs, strict=True):
        error = target - output
        yield f"{written(row)}: {dot(w, row)}; {added([w @ row, b])} → {output}"
        yield "  " + _("error") + f" = {target} - {output} = {error}"
        yield f"  w = {written(w)} + {term(error)}×{written(row)} = {written(w + error * row)}"
        yield f"  b = {added([b, error])}"
        w, b = w + error * row, b + error


def carried(outputs):
    rows = np.column_stack([ROWS, np.ones(4)])
    path = np.cumsum([[*START, BIAS], *((TARGETS - outputs)[:, None] * rows)], axis=0)
    fires = (path[:4] * rows).sum(axis=1) > 0
    return {"outputs": fires, "weights": path[4, :2], "bias": path[4, 2]}


exercise = Exercise(
    kind="by hand",
    checks=[Answer("outputs"), Answer("weights"), Answer("bias")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.feedforward"],
    hints=[
        "Keep a table with a line for each row: sum, output, error, weights, bias.",
        "A right output changes nothing. A missed 1 adds the row; a false 1 subtracts it.",
    ],
    mistakes=[
        Mistake(
            "w @ row + b > 0",
            "START @ row + BIAS > 0",
            "Every row met the starting weights. Each must meet those left by the row before.",
        ),
        Mistake(
            "target - seen[-1]",
            "seen[-1] - target",
            "The error's sign is reversed. It is the target minus the output.",
        ),
    ],
)
