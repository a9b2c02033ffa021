"""Whether two species eat differently, and which foods make the difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from neuralkit.matrix import Vector
from neuralkit.trophic.comparison import diet_tests
from neuralkit.trophic.indices import schoener_overlap
from neuralkit.trophic.survey import Survey

EXPLAINED = 0.8  # foods are listed until they make this much of the difference
MOST_FOODS = 5


@dataclass(frozen=True)
class Contrast:
    """One food in two diets."""

    food: str
    first: float  # its share of the first diet
    second: float
    part: float  # of the squared distance between the diets, which is what the test measures


@dataclass(frozen=True)
class Difference:
    """Two species, with all periods taken together."""

    first: str
    second: str
    overlap: float  # Schoener's
    p: float | None  # None if it cannot be tested
    q: float | None  # p, corrected for the number of pairs
    foods: list[Contrast]


def contrasts(first: Vector, second: Vector, foods: Sequence[str]) -> list[Contrast]:
    """Return the foods in which two diets differ most."""
    squares = np.square(first - second)
    found: list[Contrast] = []
    for at in np.argsort(-squares, kind="stable")[:MOST_FOODS].tolist():
        if squares[at] > 1e-18 and sum(each.part for each in found) < EXPLAINED:
            part = float(squares[at] / squares.sum())
            found.append(Contrast(foods[at], float(first[at]), float(second[at]), part))
    return found


def compare_species(survey: Survey, names: Sequence[str], seed: int = 0) -> list[Difference]:
    """Return the difference between every two of the named species, tested by `shift_test`."""
    fed = {name: survey.by_species[name][survey.fed[survey.by_species[name]]] for name in names}
    if starved := [name for name, rows in fed.items() if not len(rows)]:
        raise ValueError(f"{starved[0]!r} cannot be compared: none of its stomachs holds food.")
    diets = {name: survey.proportions_of(rows).mean(axis=0) for name, rows in fed.items()}
    pairs = {(a, b): np.concatenate([fed[a], fed[b]]) for a, b in combinations(names, 2)}
    tests = dict.fromkeys(pairs, (None, None)) | diet_tests(survey, pairs, survey.species, seed)
    return [
        Difference(
            first,
            second,
            float(schoener_overlap(diets[first], diets[second])),
            tests[first, second][0],
            tests[first, second][1],
            contrasts(diets[first], diets[second], survey.foods),
        )
        for first, second in pairs
    ]
