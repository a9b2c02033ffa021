"""The classic measures of a diet.

amounts  (stomachs, foods) volumes or weights, for one species. Empty stomachs are skipped
counts   (stomachs, foods) numbers of prey
diet     (foods,) proportions P, or percentages; the last axis of a larger array serves too
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Array, Indices, Matrix, Vector, as_matrix, group_sums, row_proportions
from neuralkit.trophic.survey import Survey, numbered

LEVELLED = 0.05  # new prey per further stomach, at which a curve has levelled off
MOST_POINTS = 40


def vacuity(amounts: ArrayLike) -> float:
    """Return the share of the examined stomachs that were empty."""
    return float(np.mean(~as_matrix(amounts, "amounts").any(axis=1)))


def mean_diet(amounts: ArrayLike) -> Vector:
    """Return each food's mean proportion. Every stomach counts the same, whatever its size."""
    return np.asarray(row_proportions(_with_food(amounts)).mean(axis=0))


def occurrence(amounts: ArrayLike) -> Vector:
    """Return F, the share of stomachs that hold each food."""
    return np.asarray((_with_food(amounts) > 0).mean(axis=0))


def pooled_amount(amounts: ArrayLike) -> Vector:
    """Return V, each food's share of all the contents put together."""
    return _shares(_with_food(amounts).sum(axis=0))


def feeding_index(amounts: ArrayLike) -> Vector:
    """Return Kawakami and Vazzoler's index, F·V / Σ F·V."""
    return _shares(occurrence(amounts) * pooled_amount(amounts))


def relative_importance(amounts: ArrayLike, counts: ArrayLike) -> Vector:
    """Return Pinkas's index, F·(N + V), from 0 to 2. In percentages it is 10,000 times this."""
    numbers = as_matrix(counts, "counts")
    if numbers.shape != np.shape(amounts):
        raise ValueError(f"counts has shape {numbers.shape}; amounts has {np.shape(amounts)}.")
    return occurrence(amounts) * (_shares(numbers.sum(axis=0)) + pooled_amount(amounts))


def iri_share(amounts: ArrayLike, counts: ArrayLike) -> Vector:
    """Return Cortés's %IRI, from 0 to 1: each food's share of the sum of Pinkas's indices."""
    return _shares(relative_importance(amounts, counts))


def psiri(amounts: ArrayLike, counts: ArrayLike) -> Vector:
    """Return Brown and others' %PSIRI, F·(PN + PW) / 2, from 0 to 1.

    PN and PW are a food's mean shares in the stomachs that hold it, so F·PW is its mean share.
    """
    return (mean_diet(counts) + mean_diet(amounts)) / 2


def prey_specific_abundance(amounts: ArrayLike) -> Vector:
    """Return Amundsen's measure: each food's share of the contents of the stomachs that hold it."""
    fed = _with_food(amounts)
    contents = fed.sum(axis=1) @ (fed > 0)
    return np.asarray(fed.sum(axis=0) / np.where(contents > 0, contents, 1))


def mixing(amounts: ArrayLike) -> float:
    """Return the part of a diet's variety, 1 - Σ P², that lies within single stomachs.

    It is 1 if every stomach holds the whole mixture, and 0 if each holds one food. This is
    Roughgarden's within-individual part of a niche, with Simpson's index.

    >>> mixing([[1, 1], [3, 3]]), mixing([[1, 0], [0, 3]])
    (1.0, 0.0)
    """
    stomachs = row_proportions(_with_food(amounts))
    within, whole = 1 - np.vecdot(stomachs, stomachs), 1 - np.square(stomachs.mean(axis=0)).sum()
    return float(within.mean() / whole) if whole > 1e-12 else 1.0


def levins_breadth(diet: ArrayLike) -> Array:
    """Return B = 1 / Σ P²: the number of foods that, eaten equally, would be as varied."""
    return np.asarray(1 / np.square(_shares(diet)).sum(axis=-1))


def standardised_breadth(diet: ArrayLike) -> Array:
    """Return (B - 1) / (m - 1): 0 for one food, 1 for all m foods in equal parts."""
    return (levins_breadth(diet) - 1) / max(np.shape(diet)[-1] - 1, 1)


def pianka_overlap(first: ArrayLike, second: ArrayLike) -> Array:
    """Return Σ P·Q / √(Σ P² · Σ Q²): 0 with no food in common, 1 for the same diet."""
    shared = (_shares(first) * _shares(second)).sum(axis=-1)
    return np.asarray(shared * np.sqrt(levins_breadth(first) * levins_breadth(second)))


def schoener_overlap(first: ArrayLike, second: ArrayLike) -> Array:
    """Return 1 - Σ |P - Q| / 2: the part of their diets that two species share."""
    return np.asarray(1 - np.abs(_shares(first) - _shares(second)).sum(axis=-1) / 2).clip(0, 1)


def _with_food(amounts: ArrayLike) -> Matrix:
    table = as_matrix(amounts, "amounts")
    if table.min() < 0 or table.max() == 0:
        raise ValueError("amounts must hold no negative value, and some stomach must hold food.")
    return table[table.any(axis=1)]


def _shares(values: ArrayLike) -> Array:
    amounts = np.asarray(values, dtype=float)
    totals = amounts.sum(axis=-1, keepdims=True)
    return np.asarray(amounts / np.where(totals > 0, totals, 1))


class PreyRow(NamedTuple):
    """One prey, or one group's subtotal, in percentages. Some need counts, or single stomachs."""

    group: str
    prey: str  # "" in a subtotal
    number: float | None = None  # %N
    weight: float | None = None  # %W
    occurrence: float | None = None  # %FO
    iri: float | None = None
    psiri: float | None = None
    feeding_index: float | None = None


@dataclass(frozen=True, eq=False)
class PreyCurve:
    """The kinds of prey to be expected in a part of the sample, taken haul by haul."""

    stomachs: Vector
    prey: Vector
    error: Vector  # the standard error of `prey`, were the survey made again (Colwell et al., 2004)
    slope: float | None  # new prey per further stomach at its end; one haul cannot give one

    @property
    def suffices(self) -> bool | None:
        return None if self.slope is None else self.slope <= LEVELLED


def prey_table(survey: Survey, rows: Indices) -> list[PreyRow]:
    """Return the table of some non-empty stomachs: each group's subtotal, and then its prey.

    A subtotal is worked out from the group's own amounts, since occurrences do not add up.
    """
    table = _rows(survey.prey, rows)
    if not survey.ungrouped:
        return table
    subtotals = [PreyRow(row.prey, "", *row[2:]) for row in _rows(survey, rows)]
    place = {row.group: at for at, row in enumerate(subtotals)}
    return sorted(subtotals + table, key=lambda row: place[row.group])


def prey_curve(amounts: Matrix, hauls: Indices | None = None) -> PreyCurve:
    """Return the mean of the curves that every order of the hauls would give."""
    units = numbered(hauls, len(amounts))
    n = int(units.max()) + 1
    holding = np.count_nonzero(group_sums(amounts[:, amounts.any(axis=0)], units, n), axis=0)
    frequencies, kinds = np.unique(holding, return_counts=True)
    # The chance that a prey is still unseen falls with each haul that is drawn.
    left = n - np.arange(n)[:, None]
    unseen = np.cumprod((1 - frequencies / left).clip(min=0), axis=0)
    shown = np.unique(np.geomspace(1, n, MOST_POINTS).round().astype(int))
    once, twice = int(np.sum(holding == 1)), int(np.sum(holding == 2))
    all_prey = len(holding) + (1 - 1 / n) * once * (once - 1) / (2 * twice + 2)  # Chao's estimate
    seen = 1 - unseen[shown - 1]
    prey, slope = seen @ kinds, once / len(amounts) if n > 1 else None
    error = np.sqrt((seen**2 @ kinds - prey**2 / all_prey).clip(min=0))
    return PreyCurve(shown * len(amounts) / n, prey, error, slope)


def _rows(survey: Survey, rows: Indices) -> list[PreyRow]:
    """Return a row for each food that the stomachs hold, the heaviest first."""
    weights = survey.amounts[rows].sum(axis=0)
    eaten = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    held, columns = survey.amounts[np.ix_(rows, eaten)], {"weight": _shares(weights[eaten])}
    if not survey.is_summarised:
        columns |= {"occurrence": occurrence(held), "feeding_index": feeding_index(held)}
    if survey.counts is not None and (counts := survey.counts[np.ix_(rows, eaten)]).any():
        columns["number"] = pooled_amount(counts)
        if not survey.is_summarised:
            columns |= {"iri": iri_share(held, counts), "psiri": psiri(held, counts)}
    percentages = (100 * np.column_stack(list(columns.values()))).tolist()
    return [
        PreyRow(survey.food_guilds[at], survey.foods[at], **dict(zip(columns, row, strict=True)))
        for at, row in zip(eaten, percentages, strict=True)
    ]
