"""How each species' diet changes as it grows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from neuralkit.matrix import Indices, Vector
from neuralkit.trophic.comparison import diet_tests, largest_shift
from neuralkit.trophic.guilds import Judge, Species
from neuralkit.trophic.settings import StudySettings
from neuralkit.trophic.statistics import SIGNIFICANT
from neuralkit.trophic.survey import Survey

MOST_CLASSES = 4  # that are chosen from the data


@dataclass(frozen=True, eq=False)
class SizeChange:
    """One species across its size classes, with all periods taken together."""

    name: str
    classes: dict[str, Species]  # those with enough stomachs, the smallest first
    rows: dict[str, Indices]  # each class's stomachs in the survey
    shift: float | None  # 1 - Schoener's overlap, between its two most different classes
    p: float | None  # None if it cannot be tested
    q: float | None

    @property
    def shifted(self) -> bool:
        return self.q is not None and self.q <= SIGNIFICANT

    @property
    def switched(self) -> bool:
        """Whether its diet shifts, and its main guild with it."""
        return self.shifted and len({each.main for each in self.classes.values()}) > 1


def class_names(limits: Sequence[float]) -> list[str]:
    """Return names such as "<15", "15–25" and "≥25". A fish at a limit is in the class above."""
    if not limits:
        return ["≥0"]
    between = [f"{low:g}–{high:g}" for low, high in pairwise(limits)]
    return [f"<{limits[0]:g}", *between, f"≥{limits[-1]:g}"]


def even_limits(lengths: Vector, min_stomachs: int) -> list[float]:
    """Return round limits that give a species classes of about as many fish each."""
    count = min(MOST_CLASSES, len(lengths) // min_stomachs)
    while count > 1:
        exact = np.quantile(lengths, np.arange(1, count) / count).tolist()
        limits = sorted({round(limit, 1 - math.floor(math.log10(limit))) for limit in exact})
        sizes = np.bincount(np.digitize(lengths, limits), minlength=len(limits) + 1)
        if sizes.min() >= min_stomachs:
            return limits
        count -= 1
    return []


def size_changes(survey: Survey, settings: StudySettings) -> list[SizeChange]:
    """Return the size classes of every species that has one with enough stomachs."""
    classes: dict[str, dict[str, Indices]] = {}
    for name, rows in survey.by_species.items():
        rows = rows[survey.fed[rows] & (survey.lengths[rows] > 0)]
        limits = list(settings.size_classes) or even_limits(
            survey.lengths[rows], settings.min_stomachs
        )
        places = np.digitize(survey.lengths[rows], limits)
        found = {size: rows[places == at] for at, size in enumerate(class_names(limits))}
        if enough := {k: each for k, each in found.items() if len(each) >= settings.min_stomachs}:
            classes[name] = enough
    samples = [rows for each in classes.values() for rows in each.values()]
    if not samples:
        return []

    # Each class is judged as a species would be, with every stomach in its own largest guild.
    numbers = np.full(len(survey), -1)
    for number, rows in enumerate(samples):
        numbers[rows] = number
    judge = Judge(replace(survey.bare(), species=numbers).take(numbers >= 0), settings)
    calls = judge.species(judge.largest[None])
    compared = {k: np.concatenate([*each.values()]) for k, each in classes.items() if len(each) > 1}
    tests, changes = diet_tests(survey, compared, numbers, settings.seed), []
    for name, rows_of in classes.items():
        judged = {size: replace(next(calls), name=name) for size in rows_of}
        shift = largest_shift(judged.values())
        changes.append(SizeChange(name, judged, rows_of, shift, *tests.get(name, (None, None))))
    return changes
