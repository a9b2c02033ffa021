"""The whole analysis: from a survey to each period's guilds, and the changes between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neuralkit.io import name_key
from neuralkit.language import N_, _
from neuralkit.matrix import Indices, Mask
from neuralkit.trophic.analysis.clusters import DietCluster, DietClustering, find_clusters
from neuralkit.trophic.analysis.comparisons import (
    Change,
    Difference,
    SizeChange,
    compare_periods,
    compare_species,
    size_changes,
)
from neuralkit.trophic.analysis.guilds import Period, Species, analyse_period
from neuralkit.trophic.analysis.indices import PreyCurve, PreyRow, prey_curve, prey_table
from neuralkit.trophic.analysis.maps import Watcher, epochs_for
from neuralkit.trophic.analysis.meals import Meals, find_meals
from neuralkit.trophic.analysis.settings import StudySettings
from neuralkit.trophic.names import chosen_names, listing, near_duplicates
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED, Exclusion, Survey

MOST_PERIODS, MOST_SPECIES, MOST_FOODS = 40, 2000, 2000
MOST_COMPARED = 60  # species, which make 1,770 pairs
EMPTY = N_("empty stomach")
UNWEIGHED = N_("stomach whose main prey may be one with no amount")
SET_ASIDE = N_("stomach that held only unidentified or left-out items")
TOO_FEW = N_("too few non-empty stomachs")


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The result of `analyse`. `study["river"]` gives a period."""

    survey: Survey
    settings: StudySettings
    epochs: int  # of each period's main map
    periods: list[Period]
    excluded: list[Exclusion]
    notes: list[str]

    def __getitem__(self, name: str) -> Period:
        return {period.name: period for period in self.periods}[name]

    def __repr__(self) -> str:
        return f"<{'Simulated study' if self.simulated else 'Study'}: {self.periods}>"

    @property
    def simulated(self) -> bool:
        return self.survey.simulated

    @property
    def has_guilds(self) -> bool:
        """Whether there are species to group. The survey of one predator has none."""
        return len(self.fed_rows) > 1

    @cached_property
    def changes(self) -> list[Change]:
        """What became of each species across the periods; empty if there is one period."""
        if len(self.survey.period_names) < 2:
            return []
        return compare_periods(self.survey, self.periods, self.settings.seed)

    @cached_property
    def calls(self) -> list[tuple[Period, Species]]:
        """Every species in every period where it was classified: the owners of `found`."""
        return [(period, each) for period in self.periods for each in period.species]

    @cached_property
    def found(self) -> DietClustering:
        """The guilds found in the data. One clustering serves all periods, so numbers compare."""
        return find_clusters(self.survey, self._owner_of_stomachs, self.settings.seed)

    @cached_property
    def _owner_of_stomachs(self) -> Indices:
        owners = np.full(len(self.survey), -1)
        for owner, (period, each) in enumerate(self.calls):
            owners[self.fed_in(period.name, each.name)] = owner
        return owners

    def cluster(self, period: str, species: str) -> tuple[DietCluster | None, float | None]:
        """Return a species' guild found in the data, if any, and how often resampling keeps it."""
        owner = self.owners[period, species]
        return self.found.of(owner), self.found.stability[owner]

    def examined(self, period: str, species: str) -> Indices:
        """Return a species' stomachs in one period, the empty ones too."""
        rows = self.survey.by_species[species]
        return np.asarray(rows[self.survey.periods[rows] == period])

    def fed_in(self, period: str, species: str) -> Indices:
        rows = self.examined(period, species)
        return np.asarray(rows[self.survey.fed[rows]])

    def by_guild(self, period: Period) -> list[Species]:
        """Return a period's species in the order of the guilds found, the unassigned last."""
        places = self.found.labels % len(self.calls)
        return sorted(period.species, key=lambda each: places[self.owners[period.name, each.name]])

    def species_in(self, cluster: DietCluster) -> list[str]:
        return sorted({self.calls[owner][1].name for owner in cluster.members})

    @cached_property
    def meals(self) -> Meals:
        """The kinds of meal among the stomachs that were analysed."""
        chosen = self._owner_of_stomachs >= 0
        return find_meals(self.survey, self.settings.meals, self.settings.shape, chosen=chosen)

    @cached_property
    def sizes(self) -> list[SizeChange]:
        """Each species' size classes; empty if the survey has no lengths."""
        return size_changes(self.survey, self.settings) if self.survey.length_column else []

    @cached_property
    def samples(self) -> dict[str, dict[str, dict[str, Indices]]]:
        """The stomachs by "size" and by "period": of each species, in each class that it has."""
        periods: dict[str, dict[str, Indices]] = {}
        for period, each in self.calls if len(self.periods) > 1 else []:
            periods.setdefault(each.name, {})[period.name] = self.fed_in(period.name, each.name)
        sizes = {each.name: each.rows for each in self.sizes if len(each.rows) > 1}
        return {"size": sizes, "period": dict(sorted(periods.items()))}

    @cached_property
    def shifted(self) -> dict[str, list[str]]:
        """The species whose diet changes with "size", and with "period"; the clearest first."""

        def ranked(tests: Sequence[Change | SizeChange]) -> list[str]:
            shifts = {each.name: each.shift or 0 for each in tests if each.shifted}
            names = [name for name in self.fed_rows if name in shifts]
            return sorted(names, key=lambda name: -shifts[name] * len(self.fed_rows[name]) ** 0.5)

        return {"size": ranked(self.sizes), "period": ranked(self.changes)}

    @cached_property
    def differences(self) -> list[Difference]:
        """The tests between the species in `settings.compare`."""
        names = _compared(self.survey, self.settings, list(self.fed_rows))
        return compare_species(self.survey, names, self.settings.seed)

    @cached_property
    def fed_rows(self) -> dict[str, Indices]:
        """The non-empty stomachs, from all periods, of each species that was ever classified."""
        names, survey = {each.name for _period, each in self.calls}, self.survey
        return {k: rows[survey.fed[rows]] for k, rows in survey.by_species.items() if k in names}

    @cached_property
    def prey_tables(self) -> dict[str, list[PreyRow]]:
        return {name: prey_table(self.survey, rows) for name, rows in self.fed_rows.items()}

    @cached_property
    def prey_curves(self) -> dict[str, PreyCurve]:
        """Each species' cumulative prey curve; none if the rows are whole diets."""
        amounts, hauls = self.survey.prey.amounts, self.survey.hauls
        if self.survey.is_summarised:
            return {}
        return {k: prey_curve(amounts[rows], hauls[rows]) for k, rows in self.fed_rows.items()}

    def work_out(self) -> None:
        """Do now the clustering and the tests, which otherwise wait until they are asked for."""
        for name in ("meals", "found", "changes", "sizes", "differences"):
            getattr(self, name)

    @cached_property
    def owners(self) -> dict[tuple[str, str], int]:
        """The index into `calls` of each period and species."""
        return {(period.name, each.name): at for at, (period, each) in enumerate(self.calls)}


def analyse(survey: Survey, *, watch: Watcher | None = None, **choices: Any) -> Study:
    """Return the guilds of each period of a survey. The choices are the fields of `StudySettings`.

    `watch(title, trace)` is called for each map that trains online, so that it can be shown.
    """
    settings, survey = StudySettings(**choices), survey.identified()
    _check(survey, settings)
    usable, excluded = _usable(survey, settings.min_stomachs)
    epochs, periods = settings.epochs or epochs_for(int(usable.sum())), []
    for name in survey.period_names:
        if (chosen := usable & (survey.periods == name)).any():
            periods.append(analyse_period(survey, survey.part(chosen), settings, epochs, watch))
    notes = [*survey.notes, *_remarks(survey, periods, settings)]
    return Study(survey, settings, epochs, periods, [*survey.excluded, *excluded], notes)


def _check(survey: Survey, settings: StudySettings) -> None:
    for kind, count, most, advice in (
        ("periods", len(survey.period_names), MOST_PERIODS, "Use broader ones, such as seasons"),
        ("species", len(survey.by_species), MOST_SPECIES, "Check the species column"),
        ("foods", len(survey.foods), MOST_FOODS, "Pool them with --groups"),
    ):
        if count > most:
            raise ValueError(f"The survey has {count:,} {kind}; the limit is {most:,}. {advice}.")
    if not survey.fed.any():
        raise ValueError("Every stomach is empty. Check which columns hold the amounts.")
    if taken := {GENERALIST, UNRESOLVED} & set(survey.guilds):
        raise ValueError(
            f"{taken.pop()!r} is kept for species of no guild. Rename that food or guild."
        )
    if survey.length_column and not (survey.lengths > 0).any():
        raise ValueError(f"Column {survey.length_column!r} holds no lengths.")
    if settings.size_classes and not survey.length_column:
        raise ValueError("--size-classes needs --length: the column of the fish's length.")
    _compared(survey, settings, [])
    guilds = [*survey.guilds, GENERALIST]
    if settings.split and name_key(settings.split) not in map(name_key, guilds):
        raise ValueError(f"Cannot split {settings.split!r}: the guilds are {listing(guilds, 30)}.")


def _compared(survey: Survey, settings: StudySettings, classified: list[str]) -> list[str]:
    names = classified
    if settings.compare not in ("all", ["all"]):
        names = chosen_names("--compare", settings.compare, survey.by_species)
    if len(names) == 1 or len(names) > MOST_COMPARED:
        raise ValueError(f"--compare takes from 2 to {MOST_COMPARED} species; got {len(names)}.")
    return names


def _usable(survey: Survey, min_stomachs: int) -> tuple[Mask, list[Exclusion]]:
    """Return which stomachs are analysed, and the reasons why the others are not."""
    usable, excluded, most = survey.fed.copy(), [], 0
    lost = {EMPTY: survey.empty, UNWEIGHED: survey.unweighed}
    lost[SET_ASIDE] = ~(survey.fed | survey.empty | survey.unweighed)
    for period in survey.period_names:
        here = survey.periods == period
        for reason, chosen in lost.items():
            if numbers := survey.rows[here & chosen].tolist():
                excluded.append(Exclusion("", reason, period, len(numbers), tuple(numbers)))
        for name, rows in survey.by_species.items():
            if not here[rows].any():
                continue
            fed = rows[here[rows] & survey.fed[rows]]
            count = round(survey.sample_sizes[fed].sum())
            most, is_unstated = max(most, count), len(fed) > 0 and count == 0
            if count < min_stomachs and not is_unstated:
                numbers = survey.rows[fed].tolist()
                excluded.append(Exclusion(name, TOO_FEW, period, count, tuple(numbers)))
                usable[fed] = False
    if not usable.any():
        where = " in any one period" * (len(survey.period_names) > 1)
        pool = "Leave --period out to pool them, or lower" if where else "Lower"
        raise ValueError(
            f"No species has {min_stomachs} non-empty stomachs{where}; the most is {most}. "
            f"{pool} --min-stomachs: use 1 for a table with one row per species. If the species' "
            "names are ids, such as COD_12, give that column as --species-from-id."
        )
    return usable, excluded


def _remarks(survey: Survey, periods: list[Period], settings: StudySettings) -> Iterator[str]:
    alike = _(
        "{first!r} and {second!r} look alike, and were kept apart. If they are the same, add "
        '--rename "{second}={first}".'
    )
    counts = Counter([*survey.species.tolist(), *survey.periods.tolist()])
    counts.update(dict(zip(survey.foods, np.count_nonzero(survey.amounts, axis=0), strict=True)))
    for names in (survey.by_species, survey.foods, survey.period_names):
        for pair in near_duplicates(names):
            commoner, rarer = sorted(pair, key=lambda name: -counts[name])
            yield alike.format(first=commoner, second=rarer)
    analysed = [period.name for period in periods]
    if lost := [name for name in survey.period_names if name not in analysed]:
        note = _("No species has enough stomachs in {periods}, so it has no map.")
        yield note.format(periods=listing(lost))
    if settings.split and (whole := [period.name for period in periods if not period.split]):
        note = _("No species has the call {guild!r} in {periods}, so none was split.")
        yield note.format(guild=settings.split, periods=listing(whole))
    if np.count_nonzero(survey.eaten @ survey.pooling) == 1:
        yield _("All the food eaten is of one kind, so every species is its specialist.")
    named = {each.main for period in periods for each in period.species}
    if doubtful := sorted(named & survey.non_foods):
        note = _(
            "Some species hold mainly {foods}, which is no food. Leave it out with --ignore, "
            "give it a group, or take it for a food with --keep."
        )
        yield note.format(foods=listing(doubtful))
    if survey.is_summarised and (survey.sample_sizes <= 1).all():
        yield _("Each row is a species' diet. Without --sample-size, no call can be firm.")
    lengths = survey.lengths[survey.lengths > 0]
    if settings.size_classes and np.ptp(np.digitize(lengths, settings.size_classes)) == 0:
        yield _("All the fish are in one size class. Check the unit of --size-classes.")
