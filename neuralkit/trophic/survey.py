"""A stomach-content survey: who ate how much of what, and when."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.language import N_
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector
from neuralkit.matrix.checks import as_labels, as_matrix, column_names
from neuralkit.matrix.distances import chunks
from neuralkit.matrix.statistics import group_sums, row_proportions
from neuralkit.trophic.names import (
    are_sizes,
    can_name_a_guild,
    in_order,
    is_unidentified,
    is_vague,
    listing,
    suggested_group,
)

# The fields of a survey that hold one value for each stomach.
BY_STOMACH = (
    "species", "periods", "rows", "hauls", "empty", "unweighed", "unidentified", "lengths",
    "sample_sizes",
)  # fmt: skip
WHOLE = "all"  # the one period of a survey that has no periods
TRACE = 1e-12  # the amount of a prey that was there, and was too light to weigh or not weighed
# What amounts can be, and the symbol for a prey's share of them. "amount" is for the unknown.
MEASURES = {"weight": "%W", "volume": "%W", "number": "%N", "occurrence": "%O", "amount": "%A"}
GENERALIST, UNRESOLVED = N_("generalist"), N_("unresolved")
IGNORED, UNIDENTIFIED = N_("item left out on request"), N_("unidentified matter")


@dataclass(frozen=True)
class Exclusion:
    """Something that takes no part in the guilds, and why."""

    name: str  # of a species or a food, where there is one
    reason: str
    period: str = ""
    stomachs: int = 0
    rows: tuple[int, ...] = ()  # as the file numbers them


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """One row per stomach, empty ones included. `read_survey` and `Survey.from_arrays` make one."""

    table: Matrix  # see `amounts`
    species: Labels  # (stomachs,)
    periods: Labels  # (stomachs,)
    rows: Indices  # (stomachs,) where each starts in the file
    hauls: Indices  # (stomachs,) the same number for fish that were caught together
    empty: Mask  # (stomachs,) as they were opened, whatever was left out since
    unweighed: Mask  # (stomachs,) its make-up is not known, since a main prey has no amount
    unidentified: Vector  # (stomachs,) the amount that was set aside as unidentified
    lengths: Vector  # (stomachs,) of the fish; NaN if not known
    sample_sizes: Vector  # (stomachs,) how many a row sums up: 1, or 0 if the file does not say
    foods: list[str]
    food_guilds: list[str]  # the guild that each food stands for
    period_names: list[str]  # in order, where they have one
    places: Indices | None = None  # (stomachs,) their rows of a larger survey's table, in a `part`
    chronological: bool = False  # whether that order is known to be time's
    haul_columns: tuple[str, ...] = ()  # where the hauls came from; none if stomachs stand alone
    counts: Matrix | None = None  # (stomachs, foods) numbers of prey
    ungrouped: "Survey | None" = None  # see `prey`
    length_column: str = ""
    length_unit: str = ""  # if the file or the user tells it
    measure: str = "weight"  # what the amounts are: one of MEASURES
    vouched: tuple[str, ...] = ()  # foods, whatever their names suggest
    name: str = "survey"
    simulated: bool = False
    excluded: tuple[Exclusion, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def from_arrays(
        cls,
        amounts: ArrayLike,
        species: ArrayLike,
        foods: Sequence[str] | None = None,
        *,
        periods: ArrayLike | None = None,
        guilds: Mapping[str, str] | None = None,
        counts: ArrayLike | None = None,
        name: str = "survey",
        simulated: bool = False,
        hauls: ArrayLike | None = None,
        order: Sequence[str] = (),
        keep: Sequence[str] = (),
        lengths: ArrayLike | None = None,
        copy: bool = True,
    ) -> Self:
        """Return the survey of a (stomachs, foods) table, with a species for each row.

        `guilds` pools foods, as in {"algae": "herbivore"}; any other food is a guild of its own.
        `hauls` gives the same label to fish that were caught together. `order` lists the periods,
        earliest first, if their names do not show it. `keep` lists real foods whose names
        suggest unidentified matter or sand. With `copy=False`, the survey keeps the tables given.
        """
        table = _as_amounts(amounts, "amounts", copy)
        n_stomachs, n_foods = table.shape
        given = column_names(amounts) if foods is None else [str(food) for food in foods]
        names = [f"food {column + 1}" for column in range(n_foods)] if given is None else given
        if not len(names) == len(set(names)) == n_foods:
            raise ValueError(f"foods must be {n_foods} different names, one for each column.")
        guilds = guilds or {}
        if unknown := [food for food in guilds if food not in names]:
            raise ValueError(f"guilds names {unknown[0]!r}, which is not one of the foods.")
        numbers = None if counts is None else _as_amounts(counts, "counts", copy)
        if numbers is not None and numbers.shape != table.shape:
            raise ValueError(f"counts has shape {numbers.shape}; amounts has {table.shape}.")
        sizes = np.full(n_stomachs, np.nan) if lengths is None else np.array(lengths, dtype=float)
        if sizes.shape != (n_stomachs,):
            raise ValueError(f"lengths must hold a number for each of {n_stomachs} stomachs.")
        when = [WHOLE] * n_stomachs if periods is None else periods
        labels = as_labels(when, n_stomachs, "periods").astype(str)
        period_names, chronological = in_order(list(dict.fromkeys(labels.tolist())))
        survey = cls(
            table=table,
            species=as_labels(species, n_stomachs, "species").astype(str),
            periods=labels,
            rows=np.arange(n_stomachs),
            hauls=numbered(hauls, n_stomachs),
            empty=np.asarray(~table.any(axis=1)),
            unweighed=np.zeros(n_stomachs, dtype=bool),
            unidentified=np.zeros(n_stomachs),
            lengths=sizes,
            sample_sizes=np.ones(n_stomachs),
            length_column="" if lengths is None else "length",
            foods=names,
            food_guilds=[guilds.get(food, food) for food in names],
            period_names=period_names,
            chronological=chronological,
            haul_columns=() if hauls is None else ("haul",),
            vouched=tuple(keep),
            counts=numbers,
            name=name,
            simulated=simulated,
        )
        return survey.ordered(order) if order else survey

    def __len__(self) -> int:
        return len(self.species)

    def __repr__(self) -> str:
        return (
            f"<{'Simulated survey' if self.simulated else 'Survey'}: {len(self):,} stomachs, "
            f"{len(self.by_species)} species, {len(self.foods)} foods, periods {self.period_names}>"
        )

    @cached_property
    def amounts(self) -> Matrix:
        """The (stomachs, foods) table of what was eaten."""
        return self.amounts_of(slice(None))

    def amounts_of(self, chosen: Any, foods: Any = slice(None)) -> Matrix:
        """Return `amounts[chosen, foods]`. A large survey has no room for a table for each part."""
        return np.asarray(self.table[chosen if self.places is None else self.places[chosen], foods])

    def blocks(self) -> Iterator[tuple[slice, Matrix]]:
        """Yield the stomachs a few thousand at a time, with their amounts."""
        for some in chunks(len(self), len(self.foods), 1 << 20):
            yield some, self.amounts_of(some)

    @cached_property
    def proportions(self) -> Matrix:
        """Each stomach's amounts as shares of its contents; zeros if it is empty."""
        return self.proportions_of(np.arange(len(self)))

    def proportions_of(self, chosen: Mask | Indices) -> Matrix:
        """Return some stomachs' proportions."""
        shares = self.amounts_of(chosen)
        shares /= self.totals[chosen, None]
        return shares

    def mean_diets(self, owners: Indices, *, pooled: bool = False) -> Matrix:
        """Return each owner's mean diet, given each stomach's owner, or -1 for none.

        In a `pooled` diet, every stomach counts by its amount.
        """
        weights = np.ones(len(self)) if pooled else 1 / self.totals
        sums = np.zeros((owners.max() + 2, len(self.foods)))
        for some, amounts in self.blocks():
            sums += group_sums(amounts, owners[some], len(sums), weights[some])
        return row_proportions(sums[:-1])

    @cached_property
    def totals(self) -> Vector:
        """What each stomach's amounts are shares of: their sum, or 1 if it is empty."""
        sums = np.concatenate([amounts.sum(axis=1) for _some, amounts in self.blocks()])
        return np.where(sums > 0, sums, 1)

    @cached_property
    def fed(self) -> Mask:
        """Which stomachs hold food that counts in a diet."""
        return np.asarray(self.amounts.any(axis=1))

    @cached_property
    def eaten(self) -> Mask:
        """Which foods are in any stomach."""
        return np.asarray(self.amounts.any(axis=0))

    @cached_property
    def guilds(self) -> list[str]:
        return list(dict.fromkeys(self.food_guilds))

    @cached_property
    def guild_of(self) -> dict[str, str]:
        return dict(zip(self.foods, self.food_guilds, strict=True))

    @cached_property
    def non_foods(self) -> set[str]:
        """The foods and guilds, such as sand, that count among the contents but name no guild."""
        names = {*self.foods, *self.guilds}.difference(self.vouched)
        return {name for name in names if not can_name_a_guild(name)}

    @cached_property
    def prey(self) -> "Survey":
        """The survey as recorded, before prey were summed. There, a prey's guild is its group."""
        return self.ungrouped or replace(self, food_guilds=self.foods)

    @property
    def is_grouped(self) -> bool:
        """Whether the user has said which prey belong together."""
        return self.ungrouped is not None or self.guilds != self.foods

    @cached_property
    def is_summarised(self) -> bool:
        """Whether each row is a whole species' diet in a period, and not one stomach."""
        if len(self) > len(self.by_species) * len(self.period_names):
            return False
        return len(set(zip(self.species.tolist(), self.periods.tolist(), strict=True))) == len(self)

    @cached_property
    def pooling(self) -> Matrix:
        """The (foods, guilds) table of ones and zeros that sums foods into their guilds."""
        return np.asarray(np.equal.outer(self.food_guilds, self.guilds), dtype=float)

    @cached_property
    def kinship(self) -> Mask:
        """The (foods, guilds) table of which foods may be of one kind with a guild.

        A prey that the user has put in no group may belong with any that its name does not rule
        out. Five copepods are one kind of food, though no file says so.
        """
        grouped = {group for prey, group in self.prey.guild_of.items() if prey != group}
        grouped |= {food for food, guild in self.guild_of.items() if food != guild}
        foods, guilds = (
            np.array([suggested_group(name) or "" for name in names])
            for names in (self.foods, self.guilds)
        )
        may_join = np.equal.outer(foods, guilds) | (foods == "")[:, None]
        is_loose = np.array([food not in grouped and not is_vague(food) for food in self.foods])
        return np.asarray((self.pooling > 0) | (may_join & is_loose[:, None]))

    @cached_property
    def by_species(self) -> dict[str, Indices]:
        """Each species' stomachs, in the order of the names."""
        order = np.argsort(self.species, kind="stable")
        names, starts = np.unique(self.species[order], return_index=True)
        return dict(zip(names.tolist(), np.split(order, starts)[1:], strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """The SHA-256 of the names and amounts, whatever form the file had."""
        names = [self.foods, self.food_guilds, self.species.tolist(), self.periods.tolist()]
        digest = hashlib.sha256(json.dumps(names).encode())
        digest.update(np.ascontiguousarray(self.amounts, dtype="<f8").data)
        return digest.hexdigest()

    def unidentified_share(self, rows: Indices) -> float:
        """Return the mean share of unidentified matter in some stomachs, less the empty ones."""
        unknown = self.unidentified[rows]
        if not unknown.any():
            return 0.0
        contents = self.amounts[rows].sum(axis=1) + unknown
        fed: Mask = contents > 0
        return float(np.mean(unknown[fed] / contents[fed]))

    def take(self, chosen: Mask | Indices) -> Self:
        """Return the survey of some stomachs, as in `survey.take(survey.periods == "river")`."""
        return replace(
            self.part(chosen),
            table=self.amounts_of(chosen),
            places=None,
            ungrouped=self.ungrouped and self.ungrouped.take(chosen),
            counts=None if self.counts is None else self.counts[chosen],
        )

    def part(self, chosen: Mask | Indices) -> Self:
        """Return some stomachs as maps and calls read them: with no copy, counts or single prey."""
        taken = {name: getattr(self, name)[chosen] for name in BY_STOMACH}
        taken["places"] = (np.arange(len(self)) if self.places is None else self.places)[chosen]
        present = set(taken["periods"].tolist())
        period_names = [name for name in self.period_names if name in present]
        return replace(self, **taken, period_names=period_names, counts=None, ungrouped=None)

    def ordered(self, periods: Sequence[str]) -> Self:
        """Return the survey with its periods in the given order, earliest first."""
        if sorted(periods) != sorted(self.period_names):
            raise ValueError(f"--order must list every period once: {listing(self.period_names)}.")
        return replace(self, period_names=list(periods), chronological=not are_sizes(periods))

    def renamed(self, names: Sequence[str], foods: Sequence[str] = ()) -> Self:
        """Return the survey with new names for its foods, and those that share one added up.

        `foods` gives the columns of the result, if it is to have more than these.
        """
        place = {food: at for at, food in enumerate(dict.fromkeys(foods or names))}
        columns = np.array([place[name] for name in names])

        def summed(table: Matrix) -> Matrix:
            return group_sums(table.T, columns, len(place)).T.copy()

        return replace(
            self,
            table=summed(self.amounts),
            places=None,
            counts=None if self.counts is None else summed(self.counts),
            foods=list(place),
            food_guilds=list(place),
        )

    def grouped(self, groups: Mapping[str, str], guilds: Mapping[str, str] | None = None) -> Self:
        """Return the survey with each food summed into its group, and groups pooled in guilds."""
        summed = self.renamed([groups.get(food, food) for food in self.foods])
        prey = replace(self.prey, food_guilds=[groups.get(f, f) for f in self.prey.food_guilds])
        food_guilds = [(guilds or {}).get(name, name) for name in summed.foods]
        return replace(summed, ungrouped=prey, food_guilds=food_guilds)

    def without(self, foods: Iterable[str], reason: str = IGNORED) -> Self:
        """Return the survey with some foods, such as sand, left out and listed as excluded."""
        unwanted = list(dict.fromkeys([foods] if isinstance(foods, str) else foods))
        if unknown := [food for food in unwanted if food not in self.foods]:
            raise ValueError(f"Cannot leave out {unknown[0]!r}: it is not one of the foods.")
        if not unwanted:
            return self
        kept = [column for column, food in enumerate(self.foods) if food not in unwanted]
        if not kept:
            raise ValueError(f"Every food is left out ({reason}), so nothing remains to analyse.")
        their_prey = [name for name, group in self.prey.guild_of.items() if group in unwanted]
        gone = self.amounts[:, list(map(self.foods.index, unwanted))]
        listed = [
            Exclusion(food, reason, stomachs=count)
            for food, count in zip(unwanted, np.count_nonzero(gone, axis=0).tolist(), strict=True)
        ]
        return replace(
            self,
            table=self.amounts.take(kept, axis=1),
            places=None,
            counts=None if self.counts is None else self.counts.take(kept, axis=1),
            unidentified=self.unidentified + (reason == UNIDENTIFIED) * np.nansum(gone, axis=1),
            ungrouped=self.ungrouped and self.ungrouped.without(their_prey),
            foods=[self.foods[column] for column in kept],
            food_guilds=[self.food_guilds[column] for column in kept],
            excluded=(*self.excluded, *listed),
        )

    def identified(self) -> Self:
        """Return the survey with unidentified matter set aside, since it can name no guild."""
        unknown = [food for food, guild in self.guild_of.items() if is_unidentified(guild)]
        return self.without([food for food in unknown if food not in self.vouched], UNIDENTIFIED)


def numbered(labels: ArrayLike | None, n: int, name: str = "hauls") -> Indices:
    """Return each label as a number from 0. Without labels, every row has its own."""
    if labels is None:
        return np.arange(n)
    return np.unique(as_labels(labels, n, name), return_inverse=True)[1]


def _as_amounts(values: ArrayLike, name: str, copy: bool) -> Matrix:
    table = as_matrix(values, name)
    if table.min() < 0:
        row, column = np.argwhere(table < 0)[0]
        raise ValueError(
            f"{name} holds {table[row, column]:g} in row {row}, column {column}. "
            "Amounts are 0 or more."
        )
    return table.copy() if copy else table
