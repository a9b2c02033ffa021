"""How diets differ: between periods, between size classes and between species."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import TypeVar

import numpy as np

from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Labels, Vector
from neuralkit.trophic.analysis.guilds import Judge, Period, Species, allowing_for_names, diet_table
from neuralkit.trophic.analysis.indices import schoener_overlap
from neuralkit.trophic.analysis.settings import StudySettings
from neuralkit.trophic.analysis.statistics import (
    RESAMPLES,
    SIGNIFICANT,
    benjamini_hochberg,
    shift_test,
)
from neuralkit.trophic.survey import Survey

ABSENT, TOO_FEW = N_("absent"), N_("too few")
MOST_SHUFFLED = 50_000_000  # stomachs times permutations, in one species' longer test
ENOUGH = 50  # shuffles as extreme as the data, after which p is plainly not small
MOST_CLASSES = 4  # that are chosen from the data
EXPLAINED = 0.8  # foods are listed until they make this much of the difference
MOST_FOODS = 5

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Change:
    """One species across the periods. It is compared if it was classified in two or more."""

    name: str
    guilds: dict[str, str]  # by period: its guild, "too few" or "absent"
    stomachs: dict[str, int]  # by period, non-empty
    hauls: dict[str, int]  # by period, that caught those
    classified_in: list[str]  # periods
    changed: bool  # whether its guild differs between periods
    firm: bool  # whether two firm calls differ, and the hauls allow a test
    appeared: bool  # time orders the periods, and none was examined in the first
    vanished: bool  # likewise in the last
    only_in: list[str]  # where it was examined, if not everywhere and time gives no order
    shift: float | None  # 1 - Schoener's overlap, between its two most different periods
    p: float | None  # None if it cannot be tested
    q: float | None  # p, corrected for the number of species tested

    @property
    def shifted(self) -> bool:
        """Whether its diet differs between periods by more than chance would explain."""
        return self.q is not None and self.q <= SIGNIFICANT

    @property
    def is_notable(self) -> bool:
        """Whether anything happened to a species that has enough stomachs to tell."""
        came_or_went = self.appeared or self.vanished or bool(self.only_in)
        return self.changed or self.shifted or (came_or_went and bool(self.classified_in))

    @property
    def status(self) -> str:
        is_compared = len(self.classified_in) > 1
        events = {
            _("changed call"): self.changed and self.p is not None,
            _("cannot be tested"): is_compared and self.p is None,
            _("appeared"): self.appeared,
            _("vanished"): self.vanished,
            _("only in {periods}").format(periods=", ".join(self.only_in)): bool(self.only_in),
        }
        happened = ", ".join(event for event, is_so in events.items() if is_so)
        return happened or (_("same call") if is_compared else _("too few to compare"))


def compare_periods(survey: Survey, periods: list[Period], seed: int) -> list[Change]:
    """Return a Change for every species of the survey, classified or not."""
    order = survey.period_names
    calls = {
        name: {period.name: period[name] for period in periods if name in period}
        for name in survey.by_species
    }
    compared = {
        name: rows[survey.fed[rows] & np.isin(survey.periods[rows], list(calls[name]))]
        for name, rows in survey.by_species.items()
        if len(calls[name]) > 1
    }
    tests, changes = diet_tests(survey, compared, survey.periods, seed), []
    for name, rows in survey.by_species.items():
        seen, fed = set(survey.periods[rows].tolist()), rows[survey.fed[rows]]
        catches = list(zip(survey.periods[fed].tolist(), survey.hauls[fed].tolist(), strict=True))
        stomachs = Counter(period for period, _haul in catches)
        stomachs |= Counter({period: call.stomachs for period, call in calls[name].items()})
        hauls = Counter(period for period, _haul in set(catches))
        states = {period: TOO_FEW if period in seen else ABSENT for period in order}
        found, (p, q) = calls[name].values(), tests.get(name, (None, None))
        is_patchy = len(seen) < len(order) and not survey.chronological
        changes.append(
            Change(
                name=name,
                guilds=states | {period: call.guild for period, call in calls[name].items()},
                stomachs={period: stomachs[period] for period in order},
                hauls={period: hauls[period] for period in order},
                classified_in=list(calls[name]),
                changed=len({call.guild for call in found}) > 1,
                firm=p is not None and len({call.guild for call in found if call.firm}) > 1,
                appeared=survey.chronological and order[0] not in seen,
                vanished=survey.chronological and order[-1] not in seen,
                only_in=[period for period in order if is_patchy and period in seen],
                shift=largest_shift(found),
                p=p,
                q=q,
            )
        )
    return changes


def largest_shift(calls: Collection[Species]) -> float | None:
    """Return 1 - Schoener's overlap of the two diets that differ most, if there are two."""
    if len(calls) < 2:
        return None
    diets = diet_table(calls)
    return float(1 - schoener_overlap(diets[:, None], diets).min())


def diet_tests(
    survey: Survey, samples: Mapping[Key, Indices], labels: Labels, seed: int
) -> dict[Key, tuple[float, float]]:
    """Return p and q for "the label makes no difference", for each sample that can be tested."""
    rng = np.random.default_rng(seed)

    def test(rows: Indices, permutations: int) -> float | None:
        permutations = max(RESAMPLES, min(permutations, MOST_SHUFFLED // len(rows)))
        stomachs, hauls = survey.proportions_of(rows), survey.hauls[rows]
        state = int(rng.integers(1 << 32))
        return shift_test(stomachs, labels[rows], permutations, state, hauls, enough=ENOUGH)

    p_values = {key: p for key, rows in samples.items() if (p := test(rows, RESAMPLES))}
    # Among hundreds of species, p = 0.001 cannot survive the correction. Those that reach this
    # floor are tested afresh, with enough permutations to give them the chance.
    lowest = [key for key, p in p_values.items() if p <= 1 / (1 + RESAMPLES)]
    needed = int(2 * len(p_values) / (SIGNIFICANT * max(len(lowest), 1)))
    if needed > RESAMPLES:
        p_values |= {key: test(samples[key], needed) or 1.0 for key in lowest}
    q_values = benjamini_hochberg(list(p_values.values())).tolist()
    return {key: (p, q) for (key, p), q in zip(p_values.items(), q_values, strict=True)}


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


def class_names(limits: Sequence[float]) -> list[str]:
    """Return names such as "<15", "15–25" and "≥25". A fish at a limit is in the class above."""
    between = [f"{low:g}–{high:g}" for low, high in pairwise(limits)]
    return [f"<{limits[0]:g}", *between, f"≥{limits[-1]:g}"] if limits else ["≥0"]


def even_limits(lengths: Vector, min_stomachs: int) -> list[float]:
    """Return round limits that give a species classes of about as many fish each."""
    for count in range(min(MOST_CLASSES, len(lengths) // min_stomachs), 1, -1):
        exact = np.quantile(lengths, np.arange(1, count) / count).tolist()
        limits = sorted({round(limit, 1 - math.floor(math.log10(limit))) for limit in exact})
        sizes = np.bincount(np.digitize(lengths, limits), minlength=len(limits) + 1)
        if sizes.min() >= min_stomachs:
            return limits
    return []


def size_changes(survey: Survey, settings: StudySettings) -> list[SizeChange]:
    """Return the size classes of every species that has one with enough stomachs."""
    classes: dict[str, dict[str, Indices]] = {}
    for name, rows in survey.by_species.items():
        rows = rows[survey.fed[rows] & (survey.lengths[rows] > 0)]
        lengths = survey.lengths[rows]
        limits = list(settings.size_classes) or even_limits(lengths, settings.min_stomachs)
        places = np.digitize(lengths, limits)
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
    judge = Judge(replace(survey, species=numbers).part(numbers >= 0), settings)
    votes = judge.largest[None]
    calls = (allowing_for_names(each, survey, settings) for each in judge.species(votes))
    compared = {k: np.concatenate([*each.values()]) for k, each in classes.items() if len(each) > 1}
    tests, changes = diet_tests(survey, compared, numbers, settings.seed), []
    for name, rows_of in classes.items():
        judged = {size: replace(next(calls), name=name) for size in rows_of}
        shift = largest_shift(judged.values())
        changes.append(SizeChange(name, judged, rows_of, shift, *tests.get(name, (None, None))))
    return changes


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
    tests = diet_tests(survey, pairs, survey.species, seed)
    found = []
    for a, b in pairs:
        overlap = float(schoener_overlap(diets[a], diets[b]))
        p, q = tests.get((a, b), (None, None))
        found.append(Difference(a, b, overlap, p, q, contrasts(diets[a], diets[b], survey.foods)))
    return found
