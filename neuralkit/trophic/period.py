"""One period's map, guilds and sub-guilds."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neuralkit.io import name_key
from neuralkit.language import _
from neuralkit.matrix import Mask
from neuralkit.trophic.guilds import FEWEST_MAPS, Judge, Species
from neuralkit.trophic.maps import DietMap, Watcher, map_rows, training_split
from neuralkit.trophic.profiles import Profile
from neuralkit.trophic.settings import StudySettings
from neuralkit.trophic.survey import WHOLE, Survey

SIDE_DISH = 0.15  # a food joins a sub-guild's name when its region holds this share of stomachs


@dataclass(frozen=True)
class Errors:
    """How well a map fits the training or the validation stomachs."""

    stomachs: int
    quantization: float
    topographic: float
    general: float  # specialists' stomachs outside their region, as a share of all stomachs


@dataclass(frozen=True, eq=False)
class Split:
    """A second map, of one guild's species alone, whose regions are single foods."""

    guild: str
    map: DietMap
    subguilds: dict[str, tuple[str, ...]]  # each species' foods, the main one first


@dataclass(frozen=True, eq=False, repr=False)
class Period:
    """The result for one period. `period["Hoplias malabaricus"]` gives a species."""

    name: str
    species: list[Species]
    map: DietMap  # the main map, with the non-empty stomachs of the classified species
    source: Survey  # the whole survey, with its other periods and its empty stomachs
    training: Errors
    validation: Errors | None  # None if no species had a stomach to spare
    n_maps: int
    misplaced: int  # stomachs that the main map has no fitting unit for
    split: Split | None

    def __getitem__(self, name: str) -> Species:
        return self._by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __repr__(self) -> str:
        return f"<Period {self.name!r}: {len(self.species)} species, {self.stomachs:,} stomachs>"

    @property
    def stomachs(self) -> int:
        return len(self.map.survey)

    @property
    def hauls(self) -> int:
        return len(np.unique(self.map.survey.hauls))

    @property
    def examined(self) -> int:
        """The number of stomachs opened in this period, of all species."""
        return int(np.sum(self.source.periods == self.name))

    @property
    def empty(self) -> int:
        return int(np.sum(self.source.periods[self.source.empty] == self.name))

    @property
    def guilds(self) -> dict[str, list[Species]]:
        """The species of each guild: the largest guild first, and generalists last."""
        sizes = Counter(each.guild for each in self.species)
        found: dict[str, list[Species]] = {}
        for each in sorted(
            self.species, key=lambda s: (not s.is_specialist, -sizes[s.guild], s.guild)
        ):
            found.setdefault(each.guild, []).append(each)
        return found

    @property
    def by_guild(self) -> list[Species]:
        """The species, guild after guild. Generalists with the same main region are together."""
        blocks = (sorted(members, key=lambda each: each.region) for members in self.guilds.values())
        return [each for block in blocks for each in block]

    @cached_property
    def baseline(self) -> dict[str, str]:
        """Each species' call with no map: every stomach counts for its own largest guild."""
        judge = Judge(self.map.survey, self.map.settings)
        calls = judge.calls(judge.shares(judge.largest))
        return {
            each.name: judge.names[call] for each, call in zip(self.species, calls, strict=True)
        }

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        """Each species' diet indices."""
        return {name: Profile.of(self.source, name, self.name) for name in self._by_name}

    def subguild(self, name: str) -> str | None:
        """Return a species' sub-guild, such as "aquatic insects + detritus", if it has one."""
        return " + ".join(self.split.subguilds.get(name, ()) if self.split else ()) or None

    @cached_property
    def _by_name(self) -> dict[str, Species]:
        return {each.name: each for each in self.species}


def analyse_period(
    source: Survey, survey: Survey, settings: StudySettings, epochs: int, watch: Watcher | None
) -> Period:
    """Return the guilds of `survey`, the stomachs of one period that can be classified."""
    name, rng = survey.period_names[0], np.random.default_rng(settings.seed)
    label = "" if name == WHOLE else f"{name}: "
    training = training_split(survey, rng)
    main = DietMap.online(survey, settings, rng, label + _("main map"), epochs, watch, training)
    judge = Judge(survey, settings)
    votes = judge.votes_on_many(main, rng)
    species = list(judge.species(votes))
    home = judge.calls(judge.shares(votes))[judge.owners]
    astray = (home >= 0) & (main.unit_guilds[main.units] != home)
    split = None
    if guild := _guild_to_split(species, settings):
        members = survey.take(
            np.isin(survey.species, [s.name for s in species if s.guild == guild])
        )
        members = replace(members, food_guilds=members.foods)
        by_food = replace(
            settings, regions="dominant", n_regions=None, maps=settings.maps or FEWEST_MAPS
        )
        title = label + _("map of {guild}").format(guild=guild)
        second = DietMap.online(members, by_food, rng, title, epochs / 10, watch)
        split = Split(guild, second, _subguilds(second, rng))
    return Period(
        name=name,
        species=species,
        map=main,
        source=source,
        training=_errors(main, training, astray),
        validation=None if training.all() else _errors(main, ~training, astray),
        n_maps=len(votes),
        misplaced=int(judge.misplaced(main).sum()),
        split=split,
    )


def _errors(main: DietMap, chosen: Mask, astray: Mask) -> Errors:
    som, stomachs, sums = main.som, int(chosen.sum()), np.zeros(2)
    for block in main.survey.in_blocks(chosen):
        rows = map_rows(main.survey, main.settings, block)
        sums += len(rows) * np.array([som.quantization_error(rows), som.topographic_error(rows)])
    quantization, topographic = (sums / stomachs).tolist()
    return Errors(stomachs, quantization, topographic, float(astray[chosen].mean()))


def _guild_to_split(species: list[Species], settings: StudySettings) -> str | None:
    """Return the chosen guild if it has species, or else the largest if it has two or more."""
    if settings.split:
        return next(
            (s.guild for s in species if name_key(s.guild) == name_key(settings.split)), None
        )
    # Among guilds of equal size, the one with the species of most stomachs comes first.
    ranked = sorted(species, key=lambda each: -each.stomachs)
    sizes = Counter(each.guild for each in ranked if each.is_specialist)
    return next((guild for guild, size in sizes.most_common(1) if size > 1), None)


def _subguilds(second: DietMap, rng: np.random.Generator) -> dict[str, tuple[str, ...]]:
    """Name each species for the foods whose regions hold a fair share of its stomachs."""
    survey, names = second.survey, {}
    judge = Judge(survey, second.settings)
    shares = judge.shares(judge.votes_on_many(second, rng)) * judge.is_food
    for name, row in zip(survey.by_species, shares, strict=True):
        if not row.any():  # all of its stomachs lie in regions of sand or the like
            continue
        ranked = np.argsort(-row, kind="stable")[: max(1, np.count_nonzero(row >= SIDE_DISH))]
        names[name] = tuple(survey.foods[food] for food in [ranked[0], *sorted(ranked[1:])])
    return names
