"""Two memories, by hand

On paper, store the two patterns below in one Hopfield network: make each one
bipolar, write its contribution matrix, and add the two matrices.

Then make PROBE bipolar too, and work out each neuron's activation (its row of
weights times the probe) and the energy, E = -1/2 Σ probe_i activation_i.
"""

FIRST = [0, 1, 0, 1, 1]
SECOND = [1, 0, 0, 1, 0]
PROBE = [0, 1, 1, 1, 1]

# BEGIN SOLUTION
import numpy as np

patterns = 2 * np.array([FIRST, SECOND]) - 1
probe = 2 * np.array(PROBE) - 1
# END SOLUTION

# Five rows of five numbers: [[0, ...], [...], ...]
weights = patterns.T @ patterns - 2 * np.eye(5)  # SOLUTION

# A list of five numbers.
activations = weights @ probe  # SOLUTION

energy = -probe @ activations / 2  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import dot, written
from neuralkit.scenes.arithmetic import term


def draw(random):
    first, second, probe = ([int(bit) for bit in f"{n:05b}"] for n in random.sample(range(32), 3))
    return {"FIRST": first, "SECOND": second, "PROBE": probe}


def working():
    for bits, bipolar in zip([FIRST, SECOND, PROBE], [*patterns, probe], strict=True):
        yield _("Made bipolar, {bits} is {bipolar}.").format(bits=bits, bipolar=written(bipolar))
    yield _("Each weight adds one product from each pattern. The diagonal is 0, and w_ji = w_ij.")
    for i in range(5):
        for j in range(i + 1, 5):
            yield f"  w_{i}{j} = {dot(patterns[:, i], patterns[:, j])}"
    yield _("Each activation is a row of weights times the probe:")
    for row in weights:
        yield f"  {dot(row, probe)}"
    yield f"Σ = {dot(probe, activations)}"
    yield f"E = -1/2 × {term(probe @ activations)} = {written(energy)}"


def carried(weights, activations):
    probe = 2 * np.array(PROBE) - 1
    return {"activations": weights @ probe, "energy": -probe @ activations / 2}


exercise = Exercise(
    kind="by hand",
    checks=[Answer("weights"), Answer("activations"), Answer("energy")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.memory"],
    hints=[
        "Each pattern adds +1 to a pair that agrees in it, and -1 to a pair that differs.",
        "So every weight is -2, 0 or 2, the matrix is symmetric, and its diagonal is 0.",
    ],
    mistakes=[
        Mistake(
            " - 2 * np.eye(5)",
            "",
            "The diagonal was kept. No neuron feeds itself, so it must be zero.",
        ),
        Mistake(
            "2 * np.array(PROBE) - 1",
            "np.array(PROBE)",
            "The probe was used as 0 and 1. Write each 0 as -1.",
        ),
        Mistake(
            "activations / 2",
            "activations",
            "The sum counts each pair twice: halve it.",
        ),
    ],
)
