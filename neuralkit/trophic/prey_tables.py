"""What a diet paper prints for each species: its table of prey, and its cumulative prey curve."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neuralkit.matrix import Indices, Matrix, Vector, group_sums
from neuralkit.trophic import indices
from neuralkit.trophic.statistics import numbered
from neuralkit.trophic.survey import Survey

LEVELLED = 0.05  # new prey per further stomach, at which a curve has levelled off
MOST_POINTS = 40


class PreyRow(NamedTuple):
    """One prey, or one group's subtotal, in percentages. Some need counts, or single stomachs."""

    group: str
    prey: str  # "" in a subtotal
    number: float | None  # %N
    weight: float  # %W
    occurrence: float | None  # %FO
    iri: float | None
    psiri: float | None
    feeding_index: float | None


@dataclass(frozen=True, eq=False)
class PreyCurve:
    """The kinds of prey to be expected in a part of the sample, taken haul by haul."""

    stomachs: Vector
    prey: Vector
    slope: float | None  # new prey per further stomach at its end; one haul cannot give one

    @property
    def suffices(self) -> bool | None:
        return None if self.slope is None else self.slope <= LEVELLED


def prey_table(survey: Survey, rows: Indices) -> list[PreyRow]:
    """Return the table of some non-empty stomachs: each group's subtotal, and then its prey.

    A subtotal is worked out from the group's own amounts, since occurrences do not add up.
    """
    prey = survey.prey
    table = _rows(prey.groups, prey.names, prey.amounts, prey.counts, rows)
    if survey.ungrouped:
        unnamed = [""] * len(survey.foods)
        subtotals = _rows(survey.foods, unnamed, survey.amounts, survey.counts, rows)
        place = {row.group: at for at, row in enumerate(subtotals)}
        table = sorted(subtotals + table, key=lambda row: place[row.group])
    if survey.is_summarised:
        return [PreyRow(*row[:4], None, None, None, None) for row in table]
    return table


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
    slope = int(np.sum(holding == 1)) / len(amounts) if n > 1 else None
    return PreyCurve(shown * len(amounts) / n, (1 - unseen[shown - 1]) @ kinds, slope)


def _rows(
    groups: list[str], names: list[str], amounts: Matrix, counts: Matrix | None, rows: Indices
) -> list[PreyRow]:
    """Return a row for each column that the stomachs hold, the heaviest first."""
    weights = amounts[rows].sum(axis=0)
    eaten = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    held = amounts[np.ix_(rows, eaten)]
    numbers = None if counts is None else counts[np.ix_(rows, eaten)]

    def percent(shares: Vector) -> list[float | None]:
        return list((100 * shares).tolist())

    unknown: list[float | None] = [None] * len(eaten)
    number = iri = psiri = unknown
    if numbers is not None and numbers.any():
        number = percent(indices.pooled_amount(numbers))
        iri = percent(indices.iri_share(held, numbers))
        psiri = percent(indices.psiri(held, numbers))
    columns = zip(
        [groups[at] for at in eaten],
        [names[at] for at in eaten],
        number,
        percent(indices.pooled_amount(held)),
        percent(indices.occurrence(held)),
        iri,
        psiri,
        percent(indices.feeding_index(held)),
        strict=True,
    )
    return list(map(PreyRow._make, columns))
