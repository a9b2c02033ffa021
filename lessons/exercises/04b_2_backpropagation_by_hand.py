"""The way back, by hand

A network has two inputs, two hidden neurons and two outputs, all sigmoids, and
its loss is the cross-entropy. The way forward has been done: the INPUTS gave
HIDDEN, and HIDDEN gave OUTPUTS. WEIGHTS[i][j] runs from hidden neuron i to
output j.

On paper, find the deltas of both layers. Then find the slopes along the two
weights that run from the inputs into hidden neuron 0. Give three decimals.
"""

INPUTS = [3, -2]
HIDDEN = [0.2, 0.6]
WEIGHTS = [[2, -1], [3, 4]]
OUTPUTS = [0.7, 0.4]
TARGETS = [0, 1]

# BEGIN SOLUTION
import numpy as np

h, links, a = np.array(HIDDEN), np.array(WEIGHTS), np.array(OUTPUTS)
last = a - TARGETS
blame = links @ last
before = blame * h * (1 - h)
# END SOLUTION

output_deltas = last  # SOLUTION
hidden_deltas = before  # SOLUTION

# The slopes along the weights from input 0 and from input 1.
slopes = before[0] * np.array(INPUTS)  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import dot, written
from neuralkit.scenes.arithmetic import term


def draw(random):
    sizes = random.sample([-3, -2, -1, 2, 3, 4], 4)
    return {
        "INPUTS": random.sample([-3, -2, 2, 3], 2),
        "HIDDEN": [random.choice([0.2, 0.8]), random.choice([0.4, 0.5, 0.6])],
        "WEIGHTS": [sizes[:2], sizes[2:]],
        "OUTPUTS": random.sample([0.1, 0.3, 0.4, 0.8], 2),
        "TARGETS": random.sample([0, 1], 2),
    }


def working():
    for j in range(2):
        yield _("Output {unit}:").format(unit=j)
        yield f"  δ = {OUTPUTS[j]} - {TARGETS[j]} = {written(last[j])}"
    for i in range(2):
        yield _("Hidden neuron {unit}:").format(unit=i)
        yield f"  {dot(links[i], last)}"
        yield f"  δ = {term(blame[i])}×{h[i]}×(1 - {h[i]}) = {written(before[i])}"
    yield _("Each slope is the input times the δ of hidden neuron 0:")
    for given, slope in zip(INPUTS, slopes, strict=True):
        yield f"  {term(given)}×{term(before[0])} = {written(slope)}"


def carried(output_deltas, hidden_deltas):
    h = np.array(HIDDEN)
    return {
        "hidden_deltas": (WEIGHTS @ output_deltas) * h * (1 - h),
        "slopes": hidden_deltas[0] * np.array(INPUTS),
    }


exercise = Exercise(
    kind="by hand",
    checks=[Answer(name, tolerance=0.002) for name in ("output_deltas", "hidden_deltas", "slopes")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.feedforward"],
    hints=[
        "With the cross-entropy, an output's delta is just output minus target.",
        "A hidden neuron feeds both outputs. Add weight × delta over its two paths.",
        "Multiply that sum by the neuron's own slope, h (1 - h).",
    ],
    mistakes=[
        Mistake(
            "a - TARGETS",
            "TARGETS - a",
            "The signs are reversed. A slope points uphill: use output minus target.",
        ),
        Mistake(
            "a - TARGETS",
            "(a - TARGETS) * a * (1 - a)",
            "Those are the deltas of the squared error. The cross-entropy cancels the output's "
            "own slope.",
        ),
        Mistake(
            "links @ last",
            "last @ links",
            "The weights were read by columns. Those that leave hidden neuron i are in row i.",
        ),
        Mistake("blame * h * (1 - h)", "blame", "The sigmoid's slope, h (1 - h), was left out."),
    ],
)
