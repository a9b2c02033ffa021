"""Niche breadth and overlap

A diet is an array of proportions, one per food, that add up to 1. Write these
three, for diets p and q:

    levins_breadth(p)       1 / Σ p²
    pianka_overlap(p, q)    Σ p·q / √(Σ p² · Σ q²)
    schoener_overlap(p, q)  1 - Σ |p - q| / 2

The breadth is the number of foods that, eaten equally, would be as varied.
Both overlaps run from 0, no food in common, to 1, the same diet.
"""

import numpy as np


def levins_breadth(p):
    # BEGIN SOLUTION
    return 1 / np.sum(p**2)
    # END SOLUTION


def pianka_overlap(p, q):
    # BEGIN SOLUTION
    return p @ q / np.sqrt((p @ p) * (q @ q))
    # END SOLUTION


def schoener_overlap(p, q):
    # BEGIN SOLUTION
    return 1 - np.abs(p - q).sum() / 2
    # END SOLUTION


if __name__ == "__main__":
    from neuralkit.trophic import simulate_corumba

    survey = simulate_corumba()
    found = []
    for name, rows in survey.by_species.items():
        parts = [rows[survey.periods[rows] == period] for period in ("river", "reservoir")]
        if min(map(len, parts)) >= 30:
            p, q = (survey.proportions[part].mean(axis=0) for part in parts)
            breadths = f"{levins_breadth(p):.1f} -> {levins_breadth(q):.1f}"
            found.append((schoener_overlap(p, q), pianka_overlap(p, q), breadths, name))
    found.sort()
    print(_("SIMULATED stomachs, river against reservoir: most and least changed diets"))
    print(f"{'Levins':>42}{'Pianka':>9}{'Schoener':>10}")
    for schoener, pianka, breadths, name in found[:3] + found[-3:]:
        print(f"{name:<32}{breadths:>10}{pianka:9.2f}{schoener:10.2f}")

# CHECKS
from neuralkit.course.exercises import Call, Exercise, Mistake

PICKY, VARIED = [0.8, 0.2, 0.0], [0.25, 0.25, 0.5]
FIRST, SECOND = [0.05, 0.4, 0.0, 0.25, 0.3], [0.6, 0.1, 0.15, 0.0, 0.15]

exercise = Exercise(
    kind="implement",
    in_place={},
    checks=[
        Call("levins_breadth", PICKY),
        Call("levins_breadth", FIRST, hidden=True),
        Call("pianka_overlap", PICKY, VARIED),
        Call("pianka_overlap", FIRST, SECOND, hidden=True),
        Call("schoener_overlap", PICKY, VARIED),
        Call("schoener_overlap", FIRST, SECOND, hidden=True),
    ],
    library=["neuralkit.trophic"],
    hints=[
        "Each is one line with no loop: p * q, p**2 and np.abs work food by food.",
        "Pianka's overlap is the cosine of the angle between the diets: a dot product over two "
        "lengths.",
    ],
    mistakes=[
        Mistake(
            "np.sum(p**2)",
            "np.sum(p) ** 2",
            "The sum was squared, and that is always 1. Square each proportion, then add.",
        ),
        Mistake(
            "np.sqrt((p @ p) * (q @ q))",
            "((p @ p) * (q @ q))",
            "The square root is missing, so a diet would not overlap itself by 1.",
        ),
        Mistake(
            "np.abs(p - q).sum()",
            "(p - q).sum()",
            "Without absolute values the differences cancel, and every overlap is 1.",
        ),
        Mistake(
            ".sum() / 2",
            ".sum()",
            "What one food loses another gains, so the sum counts each difference twice: halve it.",
        ),
    ],
)
