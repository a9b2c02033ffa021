"""Two schedules, by hand

A unit has one weight, START, and wins the three SAMPLES in turn, at steps
t = 1, 2 and 3. Each moves it by rate * (sample - w). On paper, follow the
weight under a constant rate of 0.5, and again under a rate of 1/t. Compare
each end with the mean of the samples: one schedule keeps chasing the latest
sample, and the other never forgets the first.

The radius falls too: σ = RADIUS / √t. For a unit that is DISTANCE from the
winner on the grid, use a calculator to find, at t = 1 and at t = 4,

    h = exp(-DISTANCE² / (2σ²))
"""

START = 20
SAMPLES = [4, 12, 2]
RADIUS = 3
DISTANCE = 2

# BEGIN SOLUTION
from math import exp, sqrt


def follow(rates):
    path = [START]
    for sample, rate in zip(SAMPLES, rates, strict=True):
        path.append(path[-1] + rate * (sample - path[-1]))
    return path[1:]


radii = [RADIUS / sqrt(t) for t in (1, 4)]
# END SOLUTION

# The weight after each of the three steps: two lists of three.
with_constant_rate = follow([0.5, 0.5, 0.5])  # SOLUTION
with_falling_rate = follow([1, 1 / 2, 1 / 3])  # SOLUTION

# [h at t = 1, h at t = 4], to two decimals.
influences = [exp(-(DISTANCE**2) / (2 * radius**2)) for radius in radii]  # SOLUTION

# CHECKS
import numpy as np
from neuralkit.course.exercises import Answer, Exercise, Mistake
from neuralkit.course.exercises.arithmetic import moved, written


def draw(random):
    while True:
        start, *samples = random.sample(range(0, 41, 2), 4)
        radius, distance = random.randint(2, 8), random.randint(2, 6)
        if sum(samples) % 3 == 0 and 0.4 <= distance / radius <= 1.25:
            return {"START": start, "SAMPLES": samples, "RADIUS": radius, "DISTANCE": distance}


def working():
    for title, rates in [("0.5", [0.5] * 3), ("1/t", [1, 1 / 2, 1 / 3])]:
        yield _("With a rate of {rate}:").format(rate=title)
        for w, rate, sample in zip([START, *follow(rates)], rates, SAMPLES, strict=False):
            yield f"  {moved(w, rate, sample)}"
    for t, radius, h in zip((1, 4), radii, influences, strict=True):
        yield f"t = {t}: σ = {RADIUS} / √{t} = {written(radius)}"
        yield f"       h = exp(-{DISTANCE}² / (2×{written(radius)}²)) = {written(h)}"


def carried(with_constant_rate, with_falling_rate):
    constant, falling = (np.append(START, it[:2]) for it in (with_constant_rate, with_falling_rate))
    return {
        "with_constant_rate": constant + (SAMPLES - constant) / 2,
        "with_falling_rate": falling + (SAMPLES - falling) / [1, 2, 3],
    }


exercise = Exercise(
    kind="by hand",
    checks=[
        Answer("with_constant_rate"),
        Answer("with_falling_rate"),
        Answer("influences", tolerance=0.01),
    ],
    draw=draw,
    working=working,
    carried=carried,
    library=["neuralkit.som", "neuralkit.core.schedules"],
    hints=[
        "Each step starts from the weight that the last one left. A rate of 0.5 goes halfway to "
        "the sample.",
        "The falling rates are 1, 1/2 and 1/3. The first of them forgets START altogether.",
        "At t = 4 the radius is half of RADIUS. Square it before you double it.",
    ],
    mistakes=[
        Mistake(
            "path[-1] + rate * (sample - path[-1])",
            "START + rate * (sample - START)",
            "Every step began at START. Each begins where the last one ended.",
        ),
        Mistake(
            "(DISTANCE**2)",
            "DISTANCE",
            "The distance in the exponent was not squared.",
        ),
        Mistake(
            "RADIUS / sqrt(t)",
            "RADIUS / t",
            "The radius falls as 1/√t, not 1/t: at t = 4 it is halved.",
        ),
    ],
)
