"""The figures of a trophic study: which it has, their colours, and what their captions say."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from string import ascii_uppercase
from typing import Any

import numpy as np

from neuralkit.io import some_of
from neuralkit.language import _
from neuralkit.matrix import Indices, row_proportions
from neuralkit.scenes.arithmetic import round_ticks
from neuralkit.scenes.charts import tree_branches
from neuralkit.scenes.drawing import MEDIUM, NARROW, WIDE, drawing_of, tiled
from neuralkit.scenes.maps import u_matrix, unit_pies
from neuralkit.scenes.outlines import Drawing
from neuralkit.scenes.planes import line
from neuralkit.scenes.shapes import (
    MUTED,
    Areas,
    LegendEntry,
    Mark,
    Name,
    Panel,
    Plane,
    Scale,
    Scene,
    TextTable,
    Tiles,
    scene,
)
from neuralkit.scenes.stomachs import (
    MOST_FOODS,
    OTHER,
    Groups,
    amundsen,
    colored_parts,
    crossing,
    diets,
    distinct_colors,
    keyed,
    meal_bars,
    meal_map,
    meal_tree,
    overlap,
)
from neuralkit.som import SOM
from neuralkit.trophic import DietMap, Meals, Period, Study
from neuralkit.trophic.analysis import indices
from neuralkit.trophic.analysis.clusters import DietCluster, DietClustering
from neuralkit.trophic.analysis.guilds import diet_table
from neuralkit.trophic.names import plain
from neuralkit.trophic.reporting.wording import call_name, length_name, number, percent, size_name
from neuralkit.trophic.survey import GENERALIST, UNRESOLVED

ROWS_PER_PAGE = 60
PANELS_PER_PAGE = 12
MOST_PORTRAITS = 100  # species with figures of their own; the tables hold them all
MOST_DETAILED_PERIODS = 6
MOST_PLANES = 8
MOST_CROSSINGS = 4  # species that are followed across the map, by size and by period
SMALL = 210  # the width of one of several maps


@dataclass(frozen=True)
class Figure:
    name: str  # of its file
    title: str
    caption: str
    drawing: Drawing
    stacked: Drawing | None = None  # the same panels in fewer columns, for a phone

    @cached_property
    def svg(self) -> str:
        return self.drawing.svg(self.title)


class StudyColors:
    """The colours of one study. A guild's main food, and a cluster's, share its colour."""

    def __init__(self, study: Study) -> None:
        survey, self._spare = study.survey, distinct_colors()
        table = diet_table(each for _period, each in study.calls)
        weight, leading = table.sum(axis=0), table.argmax(axis=1)
        by_weight = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)].tolist()
        naming = [each.food for cluster in study.found.clusters for each in cluster.indicators]
        naming += [survey.foods[at] for at in by_weight[: 2 * MOST_FOODS] if at in leading]
        shown = dict.fromkeys([*(survey.foods[at] for at in by_weight[:MOST_FOODS]), *naming])
        ranked = [survey.guild_of[food] for food in shown]
        ranked += [each.main for _period, each in study.calls]
        ranked += [guild for period in study.periods for guild in period.map.guild_names]

        self.guilds = dict(zip(dict.fromkeys(ranked), self._spare, strict=False))
        self.foods: dict[str, str] = {}
        for food in shown:
            self.foods[food] = self._unless_taken(self.guilds[survey.guild_of[food]], self.foods)
        rest = [guild for guild in survey.guilds if guild not in self.guilds]
        self.clusters = self._of_clusters(study.found.clusters)
        self.meals = self._of_clusters(study.meals.kinds)
        self.guilds |= dict(zip(rest, self._spare, strict=False))
        self.guilds |= {GENERALIST: "#8c8c8c", UNRESOLVED: OTHER}

    def _of_clusters(self, clusters: list[DietCluster]) -> dict[int, str]:
        colors: dict[int, str] = {}
        for cluster in clusters:
            wanted = self.foods.get(cluster.indicators[0].food)
            colors[cluster.number] = self._unless_taken(wanted, colors)
        return colors

    def _unless_taken(self, color: str | None, taken: Mapping[Any, str]) -> str:
        return color if color and color not in taken.values() else next(self._spare)


class Gallery:
    """Draws a study's figures, topic by topic."""

    def __init__(self, study: Study) -> None:
        self.study, self.colors = study, StudyColors(study)

    @cached_property
    def portrayed(self) -> list[str]:
        """The species that have figures of their own: those with the most stomachs."""
        rows = self.study.fed_rows
        return sorted(sorted(rows, key=lambda name: -len(rows[name]))[:MOST_PORTRAITS])

    def of_clusters(self) -> Iterator[Figure]:
        study, found = self.study, self.study.found
        rows = [
            Name(each.name, period.name if len(study.periods) > 1 else "")
            for period, each in study.calls
        ]
        caption = _(
            "Average linkage of the species' mean diets, cut at the dashed line. Numbers and "
            "colours give the guild."
        )
        if len(found.leaves) < len(rows):
            only = _("Only the {count} best sampled are drawn.")
            caption += " " + only.format(count=len(found.leaves))
        if len(rows) > 1:
            tree = _tree(found, rows, self.colors.clusters)
            yield self._figure("guild-dendrogram", _("Dendrogram of the species"), caption, tree)
        order = found.leaves[np.argsort(found.labels[found.leaves] % len(rows), kind="stable")]
        table = diet_table(study.calls[owner][1] for owner in order)
        headings = [each.heading if each else _("unassigned") for each in map(found.of, order)]
        names, foods, hues = [rows[k] for k in order], study.survey.foods, self.colors.foods
        title, caption = _("Diets of the guilds"), _("Every stomach counts equally.")
        for suffix, page in _pages(len(names), ROWS_PER_PAGE + 20):
            bars = diets(table[page], names[page], foods, guilds=headings[page], colors=hues)
            yield self._figure(f"guild-diets{suffix}", title, caption, bars)

    def opening(self) -> Figure:
        """Return the map of meals beside its tree."""
        meals = self.study.meals
        tree = meal_tree(meals)
        tree.x_ticks = _ticks(*tree.box[:, 0])
        caption = _(
            "A Kohonen map of single stomachs, on which alike meals lie near each other. A unit "
            "that holds stomachs bears the number of its kind. The dashed line cuts the tree of "
            "the units into the kinds."
        )
        shown = self._of_meals(replace(meal_map(meals), legend=()), tree)
        return self._figure("meals", _("Kinds of meal"), caption, shown, MEDIUM)

    def of_meals(self) -> Iterator[Figure]:
        """Yield who eats each kind of meal."""
        study, meals = self.study, self.study.meals
        names = sorted(self.portrayed, key=lambda name: meals.among(study.fed_rows[name]).argmax())
        periods = {each.name: study.survey.periods == each.name for each in study.periods}
        growing = [name for name in names if name in study.shifted["size"]] or names
        groups: dict[str, list[tuple[str, str, Any]]] = {
            "species": [(name, "", study.fed_rows[name]) for name in names],
            "period": [("", *each) for each in periods.items() if len(periods) > 1],
            "size": [(k, *each) for k in growing for each in self._classes("size", k).items()],
        }
        titles = _("Meals by species"), _("Meals by period"), _("Meals by size")
        caption = _("The share of the stomachs in each kind of meal. Their number is in brackets.")
        for (by, rows), title in zip(groups.items(), titles, strict=True):
            named: Groups = {Name(k, f"{of} ({meals.among(at).sum()})"): at for k, of, at in rows}
            if named:
                bars = self._of_meals(meal_bars(meals, named))
                yield self._figure(f"meals-by-{by}", title, caption, bars)

    def _classes(self, by: str, name: str) -> dict[str, Indices]:
        found, survey = self.study.samples[by].get(name, {}), self.study.survey
        return {size_name(survey, k) if by == "size" else k: rows for k, rows in found.items()}

    def crossings(self) -> Iterator[Figure]:
        """Yield the species whose diets change most clearly, on a small map for each class."""
        study = self.study
        caption = _(
            "A disc's area is the share of the class's stomachs on that unit. An arrow leads from "
            "the middle of the first class to that of this one. Colours are the kinds of meal."
        )
        titles = {"size": _("{species} by size"), "period": _("{species} by period")}
        for by, title in titles.items():
            for name in study.shifted[by][:MOST_CROSSINGS]:
                maps = self._of_meals(crossing(study.meals, self._classes(by, name)), across=4)
                file = f"crossing-by-{by}-{_slug(name)}"
                yield self._figure(file, title.format(species=name), caption, maps, SMALL)

    def planes(self) -> Iterator[Figure]:
        meals, caption = self.study.meals, _("The share of each main food across the map.")
        planes = _component_planes(meals)
        yield self._figure("component-planes", _("Component planes"), caption, planes, NARROW)
        yield self._u_matrix("meals-u-matrix", meals.som, meals.of_units)

    def _u_matrix(self, name: str, som: SOM, regions: Indices) -> Figure:
        tiles, caption = u_matrix(som), _("Dark cells lie between unlike diets.")
        most = tiles.scale.high if tiles.scale else 0
        scale = Scale("distance", 0, most, _("distance"), ("0", number(most, 2)))
        tiles = replace(tiles, regions=regions, scale=scale)
        return self._figure(name, _("U-matrix"), caption, tiles, MEDIUM)

    def _of_meals(self, *parts: Panel | Scene, across: int | None = None) -> Scene:
        """Return a scene in which each kind of meal has this study's colour for it."""
        shown = scene(*parts, across=across)
        for panel in shown.panels:
            panel.palette = list(self.colors.meals.values())
        return shown

    def of_period(self, period: Period) -> Iterator[Figure]:
        """Yield the overlap and the maps of one period, unless there are too many periods."""
        if len(self.study.periods) > MOST_DETAILED_PERIODS:
            return
        prefix = f"{self.study.periods.index(period) + 1}-{_slug(period.name)}-"
        prefix *= len(self.study.survey.period_names) > 1
        diet_map, species = period.map, self.study.by_guild(period)
        if 1 < len(species) <= ROWS_PER_PAGE:
            table, rows = diet_table(species), [Name(each.name) for each in species]
            shared = indices.schoener_overlap(table[:, None], table)
            grid = overlap(shared, rows, label=_("Schoener's overlap"))
            caption = _("The part of their diets that two species share.")
            yield self._figure(f"{prefix}overlap", _("Diet overlap"), caption, grid)
        labels = _label_map(diet_map, self.colors.guilds)
        caption = _(
            "Each food's region. Each species is listed at the unit with most of its stomachs."
        )
        yield self._figure(f"{prefix}labels", _("Label map"), caption, labels)
        pies = _("The diet that each unit stands for. Lines bound the regions.")
        yield self._figure(f"{prefix}pie-plane", _("Pie plane"), pies, self._pies(diet_map))
        yield self._u_matrix(f"{prefix}u-matrix", diet_map.som, diet_map.unit_guilds)
        if split := period.split:
            title = _("Finer diets: {guild}").format(guild=call_name(split.guild))
            yield self._figure(f"{prefix}subguild-pie-plane", title, pies, self._pies(split.map))

    @cached_property
    def portraits(self) -> dict[str, dict[str, Figure]]:
        """Each portrayed species' own figures, by their kind."""
        return {name: dict(self._portrait(name)) for name in self.portrayed}

    def sheets(self) -> Iterator[Figure]:
        """Yield the species' own figures gathered by kind, a dozen to a page."""
        for kind in ("hits", "amundsen", "prey-curves", "lengths"):
            figures = [each[kind] for each in self.portraits.values() if kind in each]
            for suffix, page in _pages(len(figures), PANELS_PER_PAGE):
                drawings = [figure.drawing for figure in figures[page]]
                sheet = tiled([drawings[column::3] for column in range(3)])
                yield Figure(kind + suffix, figures[0].title, figures[0].caption, sheet)

    def _portrait(self, name: str) -> Iterator[tuple[str, Figure]]:
        study, survey, rows = self.study, self.study.survey, self.study.fed_rows[name]

        def figure(kind: str, title: str, caption: str, panel: Panel | Scene) -> tuple[str, Figure]:
            return kind, self._figure(f"{kind}-{_slug(name)}", title, caption, panel, MEDIUM)

        caption = _("A disc's area is its share of stomachs. The key has kinds of meal, not foods.")
        (hits,) = crossing(study.meals, {name: rows}).panels
        yield figure("hits", _("Hit map"), caption, self._of_meals(hits.titled(Name(hits.title))))
        if survey.is_summarised:
            return
        prey, amounts = survey.prey, survey.prey.amounts[rows]
        hues = self.colors.foods
        colors = {name: hues[group] for name, group in prey.guild_of.items() if group in hues}
        often, much = indices.occurrence(amounts), indices.prey_specific_abundance(amounts)
        (plot,) = amundsen([often], [much], [name], prey.foods, colors=colors).panels
        eaten = {prey.food_guilds[at] for at in np.flatnonzero(often)}
        key = {food: hue for food, hue in hues.items() if food in eaten}
        first = len(plot.palette)
        plot.legend = [LegendEntry(food, first + at, "unit") for at, food in enumerate(key)]
        plot.legend += [LegendEntry(_("(other foods)"), MUTED, "unit")] * (len(key) < len(eaten))
        plot.palette = [*plot.palette, *key.values()]
        caption = _(
            "Top right: the species specialises. Top left: a few fish do. Low: a lesser food."
        )
        yield figure("amundsen", _("Amundsen plot"), caption, plot)
        curve = study.prey_curves[name]
        caption = _("The mean over every order of sampling, in its 95% band.")
        yield figure("prey-curves", _("Cumulative prey curve"), caption, _prey_curve(name, curve))
        measured = rows[survey.lengths[rows] > 0]
        if len(measured) >= 2 * study.settings.min_stomachs:
            steps = self._diet_by_length(measured).titled(Name(name, f"(n = {len(measured)})"))
            caption = _("Each step holds about as many fish.")
            yield figure("lengths", _("Diet against length"), caption, steps)

    def _diet_by_length(self, rows: Indices) -> Plane:
        """Return the mean diet in steps along the length, each step holding about as many fish."""
        survey = self.study.survey
        lengths, stomachs = survey.lengths[rows], survey.proportions_of(rows)
        count = int(np.clip(math.sqrt(len(lengths)) / 2, 2, 12))
        edges = np.unique(np.quantile(lengths, np.linspace(0, 1, count + 1), method="nearest"))
        edges = edges if len(edges) > 1 else edges[0] * np.array([0.9, 1.1])
        steps = np.digitize(lengths, edges[1:-1])
        sums = np.array([stomachs[steps == step].sum(0) for step in range(len(edges) - 1)])
        parts, key = colored_parts(row_proportions(sums), survey.foods, self.colors.foods)
        step, food = np.nonzero(parts > 0.001)
        top = 100 * parts.cumsum(axis=1)[step, food]
        bottom, left, right = top - 100 * parts[step, food], edges[step], edges[step + 1]
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        axes, box = (length_name(survey), _("Mean diet (%)")), [[edges[0], 0], [edges[-1], 100]]
        marks = [Areas(corners.transpose(2, 0, 1), food)]
        return Plane(marks, np.array(box), False, axes, _ticks(*edges[[0, -1]]), **keyed(key))

    def _pies(self, diet_map: DietMap) -> Tiles:
        parts, key = colored_parts(diet_map.unit_diets, diet_map.survey.foods, self.colors.foods)
        lattice = diet_map.som.lattice_
        pies = unit_pies(lattice, parts, range(len(key)))
        return Tiles(lattice, marks=[pies], regions=diet_map.unit_guilds, **keyed(key))

    def _figure(
        self, name: str, title: str, caption: str, shown: Panel | Scene, width: float = WIDE
    ) -> Figure:
        marked = scene(shown, simulated=self.study.simulated)
        across = int(WIDE // width)
        narrow = scene(*marked.in_reading_order, across=across, simulated=self.study.simulated)
        stacked = drawing_of(narrow, width) if len(marked.columns) > across else None
        return Figure(name, title, caption, drawing_of(marked, width), stacked)


def _tree(found: DietClustering, rows: Sequence[Name], colors: Mapping[int, str]) -> Plane:
    """Return a dendrogram with a line for each leaf, beside the number of its cluster."""
    clusters = found.labels[found.leaves]
    tips, branches = tree_branches(found.merges, clusters, len(clusters))
    leaves = ((rows[found.leaves[tip]], clusters[tip] + 1 or "–") for tip in tips)
    names = (Name(row.name, f"{row.aside} {cluster}") for row, cluster in leaves)
    cut = line([(found.cut, 0.5), (found.cut, 0.5 - len(tips))], MUTED, dashed=True)
    return Plane(
        [branches, cut],
        np.array([[0, 0.5 - len(tips)], [1, 0.5]]),
        equal=False,
        axes=[_("Bray–Curtis distance")],
        x_ticks={tick: number(tick, 1) for tick in (0, 0.5, 1)},
        y_ticks={-place: name for place, name in enumerate(names)},
        palette=list(colors.values()),
    )


def _label_map(diet_map: DietMap, colors: Mapping[str, str]) -> Scene:
    """Return the guilds' regions, with a letter on the unit where each species is commonest."""
    homes: dict[int, list[str]] = {}
    for name, rows in diet_map.survey.by_species.items():
        homes.setdefault(int(np.bincount(diet_map.units[rows]).argmax()), []).append(name)
    spare = [*ascii_uppercase, *map("".join, product("AB", ascii_uppercase))]
    letters = dict(zip(sorted(homes), spare, strict=False))
    texts = [letters.get(unit, "") for unit in range(len(diet_map.hits))]
    key = TextTable([(letter, Name(some_of(homes[unit], 30))) for unit, letter in letters.items()])
    present, regions = np.unique(diet_map.guild_names, return_inverse=True)
    legend = keyed({name: colors[name] for name in present.tolist()})
    tiles = Tiles(diet_map.som.lattice_, colors=regions, regions=regions, texts=texts, **legend)
    return scene(tiles, key, across=1)


def _component_planes(meals: Meals) -> Scene:
    """Return the share of each of the largest foods across the map."""
    table, panels = meals.som.weights_, []
    for food in np.argsort(-table.sum(axis=0), kind="stable")[:MOST_PLANES]:
        shares, title = table[:, food], meals.survey.foods[food]
        if shares.max() >= min(0.01, table.max()):
            scale = Scale("heat", 0, shares.max(), ends=("0", percent(shares.max())))
            panels.append(Tiles(meals.som.lattice_, shares, title=title, scale=scale))
    return scene(*panels, across=4)


def _prey_curve(species: str, curve: indices.PreyCurve) -> Plane:
    x, y, margin = (np.r_[0, each] for each in (curve.stomachs, curve.prey, 1.96 * curve.error))
    band = np.column_stack([np.r_[x, x[::-1]], np.r_[y + margin, (y - margin)[::-1]].clip(min=0)])
    marks: list[Mark] = [Areas(band), line(np.column_stack([x, y]), 0, bold=True)]
    box = np.array([[0, 0], np.maximum(band.max(axis=0) * (1, 1.05), 4)])
    axes = _("Stomachs"), _("Kinds of prey")
    return Plane(marks, box, False, axes, counted=True, title=Name(species))


def _ticks(low: float, high: float) -> dict[float, str]:
    """Return a few round values, written with the language's own marks."""
    ticks = round_ticks(low, high, 4)
    digits = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    return {tick: number(tick, digits) for tick in ticks}


def _slug(name: str) -> str:
    """Return a part of a file's name that is safe on every system."""
    return "-".join(re.findall(r"[a-z0-9]+", plain(name)[:40]))


def _pages(count: int, size: int) -> Iterator[tuple[str, slice]]:
    """Yield the end of a file's name and the items, for each page that they need."""
    for page, start in enumerate(range(0, count, size), 1):
        yield f"-{page}" * (count > size), slice(start, start + size)
