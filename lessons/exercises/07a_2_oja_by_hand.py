"""Hebb and Oja, by hand

A linear neuron has the WEIGHTS below, of length 1, and is shown INPUT. On
paper, find its output. Then find its weights after one step of Hebb's rule at
the rate RATE, and what they would be after one step of Oja's rule instead.
Give three decimals.
"""

WEIGHTS = [0.8, -0.6]
INPUT = [3, -1]
RATE = 0.02

# BEGIN SOLUTION
import numpy as np

w, x = np.array(WEIGHTS), np.array(INPUT)
y = w @ x
grown = w + RATE * y * x
forgotten = RATE * y**2 * w
# END SOLUTION

output = y  # SOLUTION
after_hebb = grown  # SOLUTION
after_oja = grown - forgotten  # SOLUTION

# CHECKS
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import dot, written
from neuralkit.scenes.arithmetic import term


def draw(random):
    a, b = (size * random.choice([-1, 1]) for size in random.sample([3, 4], 2))
    pairs = [
        [i, j] for i in range(-5, 6) for j in range(-5, 6) if abs(a * i + b * j) in (10, 15, 20)
    ]
    rate = random.choice([0.01, 0.02, 0.03, 0.05])
    return {"WEIGHTS": [a / 5, b / 5], "INPUT": random.choice(pairs), "RATE": rate}


def working():
    yield f"y = {dot(w, x)}"
    yield _("Hebb adds rate × y × input:")
    for i in range(2):
        yield f"  {term(w[i])} + {RATE}×{term(y)}×{term(x[i])} = {written(grown[i])}"
    yield _("Oja also takes off rate × y² × the old weight:")
    for i in range(2):
        yield f"  {term(grown[i])} - {RATE}×{term(y)}²×{term(w[i])} = {written(after_oja[i])}"


def carried(output, after_hebb):
    return {
        "after_hebb": WEIGHTS + RATE * output * np.array(INPUT),
        "after_oja": after_hebb - RATE * output**2 * np.array(WEIGHTS),
    }


exercise = Exercise(
    kind="by hand",
    checks=[Answer(name, tolerance=0.002) for name in ("output", "after_hebb", "after_oja")],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.projection"],
    hints=[
        "Both rules start from WEIGHTS, and use the same output.",
        "To check yourself: Oja's weights should have a length nearer to 1 than Hebb's.",
    ],
    mistakes=[
        Mistake(
            "RATE * y * x",
            "RATE * x",
            "Hebb's step is multiplied by the output too.",
        ),
        Mistake("y**2 * w", "y * w", "The forgetting has y where it needs y²."),
        Mistake(
            "y**2 * w",
            "y**2 * grown",
            "The forgetting used the weights after Hebb's step. It uses the old ones.",
        ),
    ],
)
