"""Two steps downhill, by hand

A neuron with one weight and no bias answers w × x. It has two examples, with
the INPUTS and TARGETS below, and its loss is the mean of ½ (w x - t)².

Start at w = START. On paper, work out the loss, and then take two steps of
gradient descent at the learning rate RATE.
"""

INPUTS = [2, 4]
TARGETS = [5, 7]
START = 3
RATE = 0.05

# BEGIN SOLUTION
import numpy as np

x, t, path, found = np.array(INPUTS), np.array(TARGETS), [START], []
for _step in range(2):
    errors = path[-1] * x - t
    found.append(np.mean(errors * x))
    path.append(path[-1] - RATE * found[-1])
# END SOLUTION

# The loss at START.
loss = np.mean((START * x - t) ** 2) / 2  # SOLUTION

# The slope before each of the two steps.
slopes = found  # SOLUTION

# The weight after each of the two steps.
weights = path[1:]  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import written
from neuralkit.scenes.arithmetic import products, term


def draw(random):
    inputs, rate = random.choice([([2, 4], 0.05), ([1, 3], 0.1)])
    targets = sorted(random.sample(range(2, 10), 2))
    return {"INPUTS": inputs, "TARGETS": targets, "START": random.randint(4, 7), "RATE": rate}


def working():
    first, second = START * x - t
    yield f"L = ({term(first)}² + {term(second)}²) / 2 / 2 = {written(loss)}"
    for w, slope, moved in zip(path, slopes, weights, strict=False):
        yield _("At w = {w}:").format(w=written(w))
        for given, target in zip(x, t, strict=True):
            yield f"  e = {term(w)}×{given} - {target} = {written(w * given - target)}"
        yield f"  dL/dw = ({products(w * x - t, x)}) / 2 = {written(slope)}"
        yield f"  w = {written(w)} - {RATE}×{term(slope)} = {written(moved)}"


def carried(slopes, weights):
    starts = np.array([START, weights[0]])
    errors = np.outer(starts, INPUTS) - TARGETS
    return {"slopes": (errors * INPUTS).mean(axis=1), "weights": starts - RATE * slopes}


exercise = Exercise(
    kind="by hand",
    checks=[Answer(name, tolerance=0.006) for name in ("loss", "slopes", "weights")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.feedforward"],
    hints=[
        "Start each step with the two errors, output minus target, at the newest weight.",
        "The slope is the mean of error × input. Multiply it by the rate, and subtract.",
    ],
    mistakes=[
        Mistake(
            "np.mean(errors * x)",
            "np.sum(errors * x)",
            "The slopes are added up over the rows. The loss is a mean, so its slope is one too.",
        ),
        Mistake(
            "np.mean(errors * x)",
            "np.mean(errors)",
            "That is the mean error. Each error must first be multiplied by its input.",
        ),
        Mistake("- RATE", "+ RATE", "The step goes uphill. To lower the loss, subtract the slope."),
        Mistake("** 2) / 2", "** 2)", "The ½ is missing from the loss."),
    ],
)
