"""A neighbourhood that fades

positions is (units, 2) for a sheet, or (units, 1) for a chain: where each unit
sits on the grid. weights is (units, d): where it sits in the data.

Write influence(positions, winner, radius), which returns for every unit

    h = exp(-d² / (2 radius²))

where d is its Euclidean distance from unit number `winner` on the grid.

Then write soft_step(weights, positions, sample, radius, rate). It finds the
winner and returns the weights, each moved by rate * h * (sample - w).
"""

import numpy as np


def influence(positions, winner, radius):
    # BEGIN SOLUTION
    squares = ((positions - positions[winner]) ** 2).sum(axis=1)
    return np.exp(-squares / (2 * radius**2))
    # END SOLUTION


def soft_step(weights, positions, sample, radius, rate):
    # BEGIN SOLUTION
    winner = np.argmin(((weights - sample) ** 2).sum(axis=1))
    pull = influence(positions, winner, radius)
    return weights + rate * pull[:, None] * (sample - weights)
    # END SOLUTION


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    chain, start = np.arange(10.0)[:, None], rng.uniform(0, 100, (10, 1))
    samples = rng.uniform(0, 100, (600, 1))
    print(_("A chain of ten units learns numbers from 0 to 100, by your rule."))
    print(f"{'t = 0':>14}", start.ravel().round().astype(int))
    for widest in (0.2, 4.0):
        weights = start.copy()
        for sample, radius in zip(samples, np.linspace(widest, 0.2, 600), strict=True):
            weights = np.array(soft_step(weights, chain, sample, radius, 0.1))
        print(f"σ = {widest} -> 0.2", weights.ravel().round().astype(int))
    print(_("Both cover the range. Only the wide start puts the units in order."))

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

CHAIN = [[0.0], [1.0], [2.0], [3.0]]
SHEET = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0]]
SOLID = [[unit * 5 % 6 / 2, unit * unit % 5 - 1.0, unit / 4] for unit in range(6)]

exercise = Exercise(
    kind="implement",
    in_place={"soft_step": "weights"},
    checks=[
        Call("influence", CHAIN, 1, 2.0),
        Call("influence", SHEET, 3, 1.5, hidden=True),
        Call("influence", SHEET, 2, 0.7, hidden=True),
        Call("soft_step", [[4.0], [1.0], [9.0], [2.0]], CHAIN, [0.0], 1.5, 0.5),
        Call("soft_step", SOLID, SHEET, [1.6, 2.5, 1.0], 0.8, 0.3, hidden=True),
        Call("soft_step", SOLID, SHEET, [0.2, -0.8, 0.1], 2.0, 0.9, hidden=True),
    ],
    library=["neuralkit.som"],
    hints=[
        "positions - positions[winner] holds every unit's offset from the winner.",
        "The formula wants d², so add the squared offsets along axis=1 and take no root.",
        "h has one number per unit. h[:, None] makes it a column, which multiplies each row.",
    ],
    mistakes=[
        Mistake(
            "pull = influence(positions,",
            "pull = influence(weights,",
            "The distance was measured in data space, between weights. Measure it on the grid, "
            "between positions.",
        ),
        Mistake(
            "np.exp(-squares /",
            "np.exp(-np.sqrt(squares) /",
            "The exponent holds d. It needs the squared distance, d².",
        ),
        Mistake(
            "(2 * radius**2)",
            "2 * radius**2",
            "Without brackets, / 2 * radius**2 multiplies by the radius instead of dividing.",
        ),
        Mistake(
            "(2 * radius**2)",
            "radius**2",
            "The bell is too narrow: the 2 of 2 radius² is missing.",
        ),
    ],
)
