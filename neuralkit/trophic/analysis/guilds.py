"""From where a species' stomachs fall on maps to its guild.

votes   (maps, stomachs) the guild that each stomach counts for, on each map
shares  (species, guilds) the part of each species' stomachs that counts for each guild
eaten   (species, guilds) the part of each species' mean diet that belongs to each guild
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neuralkit.io import name_key
from neuralkit.language import _
from neuralkit.matrix import Indices, Mask, Matrix, Vector, cross_counts, row_proportions
from neuralkit.trophic.analysis.indices import levins_breadth
from neuralkit.trophic.analysis.maps import FULL_SIZE, DietMap, Watcher, map_rows, training_split
from neuralkit.trophic.analysis.settings import StudySettings
from neuralkit.trophic.analysis.statistics import effective_stomachs, wilson_limits
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED, WHOLE, Survey

MINOR = 1 / 3  # a guild is a minor part of a stomach below this
HALF = 1 / 2  # a specialist takes this much of its diet from its guild
ANOTHER_STORY = 1 / 4  # a share by weight is pointed out when it differs by this much
IN_THE_MIX = 0.15  # a guild is named in a generalist's mix from this share of its diet
CONFIDENCE = 0.9
FEWEST_MAPS, MOST_MAPS = 12, 48
_GENERALIST, _UNRESOLVED = -1, -2  # as indices, they count from the end of `Judge.names`
SIDE_DISH = 0.15  # a food joins a sub-guild's name when its region holds this share of stomachs


@dataclass(frozen=True, eq=False)
class Species:
    """One species in one period."""

    name: str
    stomachs: int  # non-empty ones; 0 for a whole diet whose sample size is not given
    leading: int  # those in which one guild is the largest: its own, if it is a specialist
    hauls: int  # that caught them; as many as the stomachs if hauls are not known
    guild: str  # or "generalist"
    share: float  # D: the largest share of its stomachs in one region, averaged over the maps
    interval: tuple[float, float] | None  # the 90% interval of D, given two stomachs or more
    firm: bool  # whether the call holds throughout both intervals
    region: str  # the guild of the region that holds D
    runner_up: str | None  # the guild of the next region, if any stomach falls there
    runner_up_share: float
    agreement: float  # the part of the maps that, each alone, make the same call
    main: str  # the largest guild in its mean diet, generalist or not
    main_share: float
    main_interval: tuple[float, float] | None  # 90%
    main_by_weight: str  # the largest guild when all its stomachs' contents are put together
    weight_share: float  # of that guild
    mix: dict[str, float]  # the guilds that make up most of its diet, the largest first
    diet: dict[str, float]  # mean proportion of each food
    may_be_narrow: bool = False  # a generalist, but perhaps only for want of groups of prey

    @property
    def is_specialist(self) -> bool:
        return self.guild not in (GENERALIST, UNRESOLVED)

    @property
    def weight_differs(self) -> bool:
        """Whether the diet by weight tells another story, as when a few large meals outweigh."""
        gap = abs(self.weight_share - self.main_share)
        return self.main_by_weight != self.main or gap >= ANOTHER_STORY

    @property
    def breadth(self) -> float:
        """Levins's niche breadth: the number of foods that, eaten equally, would be as varied."""
        return float(levins_breadth(list(self.diet.values())))


def diet_table(species: Iterable[Species]) -> Matrix:
    """Return the mean diets as a (species, foods) table."""
    return np.array([list(each.diet.values()) for each in species])


@dataclass(frozen=True, eq=False)
class Judge:
    """Makes the calls for one survey of non-empty stomachs, from any number of its maps."""

    survey: Survey
    settings: StudySettings

    @cached_property
    def names(self) -> list[str]:
        return [*self.survey.guilds, UNRESOLVED, GENERALIST]

    @cached_property
    def owners(self) -> Indices:
        """Each stomach's species, as a number."""
        return np.unique(self.survey.species, return_inverse=True)[1]

    @cached_property
    def diets(self) -> Matrix:
        return self.survey.mean_diets(self.owners)

    @cached_property
    def eaten(self) -> Matrix:
        return np.asarray(self.diets @ self.survey.pooling)

    @cached_property
    def contents(self) -> Survey:
        """The stomachs, with their amounts by guild."""
        survey = self.survey
        return survey if survey.guilds == survey.foods else survey.grouped(survey.guild_of)

    @cached_property
    def largest(self) -> Indices:
        """Each stomach's largest guild: its vote when there is no map."""
        return np.concatenate([amounts.argmax(axis=1) for _some, amounts in self.contents.blocks()])

    @cached_property
    def is_food(self) -> Mask:
        """Which guilds a species can be a specialist of."""
        return np.array([name not in self.survey.non_foods for name in self.survey.guilds])

    def votes(self, diet_map: DietMap) -> Indices:
        """Return the votes on one map: the guild of each stomach's unit.

        With 48 units and many foods, a rare food gets no unit, and its eaters land anywhere. So
        where its unit's guild is a minor part of it, a stomach counts for its own largest.
        """
        guilds = diet_map.unit_guilds[diet_map.units]
        if self.settings.regions != "dominant":
            return guilds
        stomachs = np.arange(len(self.survey))
        held, most = (self.contents.amounts_of(stomachs, each) for each in (guilds, self.largest))
        is_misplaced = (held / self.survey.totals < MINOR - 1e-9) & (held < most)
        return np.where(is_misplaced, self.largest, guilds)

    def votes_on_many(self, main: DietMap, rng: np.random.Generator) -> Indices:
        """Return the votes on the main map and on further batch maps."""
        found = [self.votes(main)]
        most = MOST_MAPS if len(self.survey) <= FULL_SIZE else FEWEST_MAPS
        while len(found) < (self.settings.maps or most):
            found.append(self.votes(DietMap.batch(self.survey, self.settings, rng)))
            is_checked = self.settings.maps is None and len(found) % FEWEST_MAPS == 0
            if is_checked and self._is_settled(np.array(found)):
                break
        return np.array(found)

    def shares(self, votes: Indices) -> Matrix:
        """Return the shares on one map, or their mean over several."""
        if self.survey.is_summarised:  # with no stomachs to count, the diet stands in for them
            return self.eaten
        owners = np.broadcast_to(self.owners, votes.shape)
        return row_proportions(cross_counts(owners.ravel(), votes.ravel(), self.eaten.shape))

    def calls(self, shares: Matrix) -> Indices:
        """Return each species' index into `names`."""
        home, threshold = shares.argmax(axis=1), self.settings.threshold - 1e-9
        gathered = shares.max(axis=1) >= threshold
        fits = self.eaten[np.arange(len(home)), home] >= HALF - 1e-9
        is_narrow = gathered & (fits | (self.eaten.max(axis=1) >= threshold))
        if self.settings.regions != "dominant" and not self.survey.is_summarised:
            # Regions drawn by a linkage may split up the stomachs of a species that eats one food.
            is_narrow |= self.shares(self.largest).max(axis=1) >= threshold
        is_named = gathered & fits & self.is_food[home]
        return np.select([is_named, is_narrow], [home, _UNRESOLVED], _GENERALIST)

    def species(self, votes: Indices) -> Iterator[Species]:
        """Yield every species' call, from the votes on one or more maps."""
        survey, shares = self.survey, self.shares(votes)
        calls = self.calls(shares)
        agreement = np.mean([self.calls(self.shares(each)) == calls for each in votes], axis=0)
        by_weight = self.contents.mean_diets(self.owners, pooled=True)
        for index, (name, rows) in enumerate(survey.by_species.items()):
            home, *others = np.argsort(-shares[index], kind="stable")[:2]
            second = float(shares[index, others[0]]) if others else 0.0
            main = calls[index] if calls[index] >= 0 else self.eaten[index].argmax()
            at_home = (votes[:, rows] == home).mean(axis=0)
            stomachs = round(survey.sample_sizes[rows].sum())
            leading = np.bincount(self.largest[rows], minlength=len(survey.guilds))
            if survey.is_summarised:
                parts = self.eaten[index, [home, main]]
                lows, highs = wilson_limits(parts, stomachs or 1, CONFIDENCE)
            else:
                main_part = self.contents.amounts_of(rows, main) / survey.totals[rows]
                lows, highs = self._intervals(rows, at_home, main_part)
            limits = np.array([self.settings.threshold, HALF])
            is_firm = (lows > limits).all() if calls[index] >= 0 else (highs < limits).any()
            yield Species(
                name=name,
                stomachs=stomachs,
                leading=int(leading[main] if calls[index] >= 0 else leading.max()),
                hauls=len(np.unique(survey.hauls[rows])),
                guild=self.names[calls[index]],
                share=float(shares[index, home]),
                interval=(float(lows[0]), float(highs[0])) if stomachs > 1 else None,
                firm=bool(is_firm and calls[index] != _UNRESOLVED and stomachs > 1),
                region=self.names[home],
                runner_up=self.names[others[0]] if second else None,
                runner_up_share=second,
                agreement=float(agreement[index]),
                main=self.names[main],
                main_share=float(self.eaten[index, main]),
                main_interval=(float(lows[1]), float(highs[1])) if stomachs > 1 else None,
                main_by_weight=self.names[by_weight[index].argmax()],
                weight_share=float(by_weight[index].max()),
                mix=self._mix(self.eaten[index]),
                diet=dict(zip(survey.foods, self.diets[index].tolist(), strict=True)),
            )

    def _mix(self, eaten: Vector) -> dict[str, float]:
        count = np.clip(np.count_nonzero(eaten >= IN_THE_MIX), 2, 3)
        largest = np.argsort(-eaten, kind="stable")[:count]
        return {self.names[guild]: float(eaten[guild]) for guild in largest if eaten[guild]}

    def _intervals(self, rows: Indices, at_home: Vector, main_part: Vector) -> Matrix:
        """Return the lower limits of D and of the main guild's share, and their upper limits."""
        values = np.column_stack([at_home, main_part])
        effective = effective_stomachs(values, self.survey.hauls[rows])
        effective[0] = min(effective[0], len(rows))  # maps that disagree add no evidence
        return wilson_limits(values.mean(axis=0).clip(0, 1), effective, CONFIDENCE)

    def _is_settled(self, votes: Indices) -> bool:
        """Return whether every share is three standard errors or more from the threshold."""
        home = self.shares(votes).argmax(axis=1)
        largest = np.array([self.shares(each)[np.arange(len(home)), home] for each in votes])
        error = largest.std(axis=0, ddof=1) / np.sqrt(len(largest))
        margin = np.abs(largest.mean(axis=0) - self.settings.threshold)
        return bool((margin >= 3 * error - 1e-9).all())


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
    training: Errors
    validation: Errors | None  # None if no species had a stomach to spare
    n_maps: int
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
    def guilds(self) -> dict[str, list[Species]]:
        """The species of each guild: the largest guild first, and generalists last."""
        sizes = Counter(each.guild for each in self.species)
        order = sorted(sizes, key=lambda k: (k in (GENERALIST, UNRESOLVED), -sizes[k], k))
        return {guild: [each for each in self.species if each.guild == guild] for guild in order}

    @cached_property
    def baseline(self) -> dict[str, str]:
        """Each species' call with no map: every stomach counts for its own largest guild."""
        judge = Judge(self.map.survey, self.map.settings)
        calls = judge.calls(judge.shares(judge.largest))
        return {each.name: judge.names[calls[at]] for at, each in enumerate(self.species)}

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
    species = [allowing_for_names(each, source, settings) for each in judge.species(votes)]
    species = [_allowing_for_losses(each, source, name, settings) for each in species]
    home = judge.calls(judge.shares(votes))[judge.owners]
    astray = (home >= 0) & (main.unit_guilds[main.units] != home)
    split = None
    if guild := _guild_to_split(species, settings):
        is_member = np.isin(survey.species, [each.name for each in species if each.guild == guild])
        members = replace(survey.part(is_member), food_guilds=survey.foods)
        maps = settings.maps or FEWEST_MAPS
        by_food = replace(settings, regions="dominant", n_regions=None, maps=maps)
        title = label + _("map of {guild}").format(guild=guild)
        second = DietMap.online(members, by_food, rng, title, epochs / 10, watch)
        split = Split(guild, second, _subguilds(second, rng))
    return Period(
        name=name,
        species=species,
        map=main,
        training=_errors(main, training, astray),
        validation=None if training.all() else _errors(main, ~training, astray),
        n_maps=len(votes),
        split=split,
    )


def allowing_for_names(call: Species, source: Survey, settings: StudySettings) -> Species:
    """Return a call that is firm only if grouping the prey could not make it a specialist."""
    most = (diet_table([call]) @ source.kinship).max()
    if call.guild == GENERALIST and most >= max(settings.threshold, call.main_share + 1e-9):
        return replace(call, firm=False, may_be_narrow=True)
    return call


def _allowing_for_losses(
    call: Species, source: Survey, period: str, settings: StudySettings
) -> Species:
    """Return a call that is firm only if the stomachs lost for want of an amount cannot undo it."""
    rows = source.by_species[call.name]
    lost = np.count_nonzero(source.unweighed[rows] & (source.periods[rows] == period))
    at_home, threshold = call.share * call.stomachs, settings.threshold * (call.stomachs + lost)
    could_turn = lost and at_home < threshold <= at_home + lost
    return replace(call, firm=False) if could_turn else call


def _errors(main: DietMap, chosen: Mask, astray: Mask) -> Errors:
    som, sums = main.som, np.zeros(2)
    for rows in map_rows(main.survey.part(chosen), main.settings.hellinger):
        sums += len(rows) * np.array([som.quantization_error(rows), som.topographic_error(rows)])
    quantization, topographic = (sums / chosen.sum()).tolist()
    return Errors(int(chosen.sum()), quantization, topographic, float(astray[chosen].mean()))


def _guild_to_split(species: list[Species], settings: StudySettings) -> str | None:
    """Return the chosen guild if it has species, or else the largest if it has two or more."""
    if settings.split:
        wanted = name_key(settings.split)
        return next((each.guild for each in species if name_key(each.guild) == wanted), None)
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
