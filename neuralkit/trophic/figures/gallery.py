"""Which figures a study has, and what their captions say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, row_proportions
from neuralkit.trophic import corumba
from neuralkit.trophic.clusters import DietCluster, DietClustering
from neuralkit.trophic.colors import StudyColors
from neuralkit.trophic.figures import charts, hexagons
from neuralkit.trophic.figures.charts import Label
from neuralkit.trophic.figures.drawing import Drawing, Text, tiled
from neuralkit.trophic.guilds import diet_table
from neuralkit.trophic.indices import occurrence, prey_specific_abundance, schoener_overlap
from neuralkit.trophic.names import plain
from neuralkit.trophic.period import Period
from neuralkit.trophic.study import Study
from neuralkit.trophic.wording import guild_name

ROWS_PER_PAGE = 60
PANELS_PER_PAGE = 12
MOST_PORTRAITS = 100  # species with figures of their own; the tables hold them all
MOST_DETAILED_PERIODS = 6
MOST_PLANES = 12


@dataclass(frozen=True)
class Figure:
    name: str  # of its file
    title: str
    caption: str
    drawing: Drawing

    @cached_property
    def svg(self) -> str:
        return self.drawing.svg(self.title)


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
            Label(each.name, period.name if len(study.periods) > 1 else "")
            for period, each in study.calls
        ]
        caption = _(
            "Average linkage of the species, by the share of their stomachs that each food "
            "dominates. Numbers and colours give the guild found."
        )
        if len(found.leaves) < len(rows):
            caption += " " + _("Only the {count} best sampled are drawn.").format(
                count=len(found.leaves)
            )
        yield self._tree(
            "guild-dendrogram",
            _("Dendrogram of the species"),
            caption,
            found,
            rows,
            self.colors.clusters,
        )
        order = found.leaves[np.argsort(found.labels[found.leaves], kind="stable")]
        diets = diet_table(study.calls[owner][1] for owner in order)
        headings = [_numbered(found.of(owner)) for owner in order]
        yield from self._diets(
            "guild-diets", _("Diets of the guilds found"), diets, [rows[k] for k in order], headings
        )

    def of_meals(self) -> Iterator[Figure]:
        meals, diet_map = self.study.meals, self.study.overall_map
        kinds = meals.clustering.clusters
        key = {_numbered(kind): self.colors.meals[kind.number] for kind in kinds}
        texts = [
            str(kind + 1) * bool(n) for kind, n in zip(meals.of_units, diet_map.hits, strict=True)
        ]
        yield self._figure(
            "meals",
            _("Kinds of meal"),
            _("Each unit bears the number of its kind. Units with no number hold no stomach."),
            hexagons.region_map(diet_map, meals.of_units, texts, key),
        )
        for name, title, rows, counts in self._eaters():
            bars = charts.stacked_bars(
                row_proportions(np.array(counts)), rows, list(key), key, _("Stomachs (%)")
            )
            yield self._figure(
                name, title, _("The share of the stomachs in each kind of meal."), bars
            )

    def of_overall_map(self) -> Iterator[Figure]:
        meals, diet_map = self.study.meals, self.study.overall_map
        largest = diet_map.unit_diets.argmax(axis=1)
        rows = [
            Label(diet_map.survey.foods[largest[unit]], str(unit), False) for unit in meals.used
        ]
        caption = _("The units that hold stomachs, each with its largest food and its number.")
        yield self._tree(
            "dendrogram",
            _("Dendrogram of the units"),
            caption,
            meals.clustering,
            rows,
            self.colors.meals,
        )
        planes = hexagons.component_planes(diet_map, MOST_PLANES)
        yield self._figure(
            "component-planes",
            _("Component planes"),
            _("The share of each main food across the map."),
            planes,
        )

    def of_period(self, period: Period) -> Iterator[Figure]:
        """Yield the diets and the maps of one period, unless there are too many periods."""
        if len(self.study.periods) > MOST_DETAILED_PERIODS:
            return
        prefix, diet_map, regions = self._prefix(period), period.map, period.map.unit_guilds
        species = [each for each in period.by_guild if each.name in self.portrayed]
        if species:
            diets = diet_table(species)
            rows, guilds = [Label(s.name) for s in species], [guild_name(s.guild) for s in species]
            yield from self._diets(f"{prefix}diets", _("Mean diets"), diets, rows, guilds)
            if 1 < len(species) <= ROWS_PER_PAGE:
                overlap = charts.heat_map(
                    schoener_overlap(diets[:, None], diets), rows, _("Schoener's overlap")
                )
                yield self._figure(
                    f"{prefix}overlap",
                    _("Diet overlap"),
                    _("The part of their diets that two species share."),
                    overlap,
                )
        yield self._figure(
            f"{prefix}labels",
            _("Label map"),
            _("The guilds' regions. Each species is listed at the unit with most of its stomachs."),
            hexagons.label_map(diet_map, self.colors.guilds),
        )
        pies = _("The diet that each unit stands for. Lines bound the regions.")
        yield self._figure(
            f"{prefix}pie-plane",
            _("Pie plane"),
            pies,
            hexagons.pie_plane(diet_map, regions, self.colors.foods),
        )
        yield self._figure(
            f"{prefix}u-matrix",
            _("U-matrix"),
            _("Dark cells lie between unlike diets."),
            hexagons.u_matrix(diet_map, regions),
        )
        if split := period.split:
            title = _("Sub-guilds of {guild}").format(guild=guild_name(split.guild))
            drawing = hexagons.pie_plane(split.map, split.map.unit_guilds, self.colors.foods)
            yield self._figure(f"{prefix}subguild-pie-plane", title, pies, drawing)

    def of_real_stomachs(self) -> Figure:
        diet_map = self.study.overall_map
        hits = np.bincount(diet_map.place(corumba.real_stomachs()), minlength=len(diet_map.hits))
        present, regions = np.unique(diet_map.guild_names, return_inverse=True)
        key = {guild: self.colors.guilds[guild] for guild in present.tolist()}
        drawing = hexagons.region_map(diet_map, regions, [str(n or "") for n in hits.tolist()], key)
        caption = _("How many of the 53 stomachs printed in the dissertation fall on each unit.")
        marked = drawing.marked(_("Real stomachs on a simulated map"))
        return Figure("real-stomachs", _("Real stomachs"), caption, marked)

    @cached_property
    def portraits(self) -> dict[str, dict[str, Figure]]:
        """Each portrayed species' own figures, by their kind."""
        return {name: dict(self._portrait(name)) for name in self.portrayed}

    def sheets(self) -> Iterator[Figure]:
        """Yield the species' own figures gathered by kind, a dozen to a page."""
        for kind in ("hits", "amundsen", "prey-curves", "lengths"):
            figures = [each[kind] for each in self.portraits.values() if kind in each]
            for suffix, page in _pages(len(figures), PANELS_PER_PAGE):
                sheet = tiled([figure.drawing for figure in figures[page]], 3)
                yield Figure(kind + suffix, figures[0].title, figures[0].caption, sheet)

    def _portrait(self, name: str) -> Iterator[tuple[str, Figure]]:
        study, survey, rows = self.study, self.study.survey, self.study.fed_rows[name]

        def figure(kind: str, title: str, caption: str, drawing: Drawing) -> tuple[str, Figure]:
            return kind, self._figure(f"{kind}-{_slug(name)}", title, caption, drawing)

        diet_map, heading = study.overall_map, Text(0, 12, name, style="italic")
        hits = hexagons.hit_map(
            diet_map, heading, diet_map.survey.by_species[name], study.meals.of_units
        )
        yield figure(
            "hits",
            _("Hit map"),
            _("Its stomachs on each unit. Lines bound the kinds of meal."),
            hits,
        )
        if survey.is_summarised:
            return
        prey, amounts = survey.prey, survey.prey.amounts[rows]
        colors = {
            k: self.colors.foods[g]
            for k, g in zip(prey.names, prey.groups, strict=True)
            if g in self.colors.foods
        }
        yield figure(
            "amundsen",
            _("Amundsen plot"),
            _("Top right: the species specialises. Top left: a few fish do. Low: a lesser food."),
            charts.amundsen(
                name, occurrence(amounts), prey_specific_abundance(amounts), prey.names, colors
            ),
        )
        curve = charts.cumulative_prey(name, study.prey_curves[name])
        yield figure(
            "prey-curves",
            _("Cumulative prey curve"),
            _("The mean over every order of sampling."),
            curve,
        )
        measured = rows[survey.lengths[rows] > 0]
        if len(measured) >= 2 * study.settings.min_stomachs:
            lengths, stomachs = survey.lengths[measured], survey.proportions_of(measured)
            steps = charts.diet_by_length(
                name, lengths, stomachs, survey.foods, self.colors.foods, survey.length_column
            )
            yield figure(
                "lengths", _("Diet against length"), _("Each step holds about as many fish."), steps
            )

    def _eaters(self) -> Iterator[tuple[str, str, list[Label], list[Indices]]]:
        """Yield the rows of each chart of who eats which kind of meal."""
        study, meals = self.study, self.study.meals
        counts = meals.by_species
        names = sorted(self.portrayed, key=lambda name: counts[name].argmax())
        yield (
            "meals-by-species",
            _("Meals by species"),
            list(map(Label, names)),
            [counts[k] for k in names],
        )
        if len(study.periods) > 1:
            counts, names = (
                meals.eaten_by(meals.map.survey.periods),
                [p.name for p in study.periods],
            )
            rows = [Label(name, italic=False) for name in names]
            yield "meals-by-period", _("Meals by period"), rows, [counts[name] for name in names]
        by_size = {k: n for k, n in study.meals_by_size.items() if k[0] in self.portrayed}
        if by_size:
            yield (
                "meals-by-size",
                _("Meals by size"),
                [Label(*k) for k in by_size],
                list(by_size.values()),
            )

    def _diets(
        self, name: str, title: str, diets: Matrix, rows: Sequence[Label], headings: Sequence[str]
    ) -> Iterator[Figure]:
        foods, axis = self.study.survey.foods, _("Mean share of stomach contents (%)")
        for suffix, page in _pages(len(rows), ROWS_PER_PAGE + 20):
            bars = charts.stacked_bars(
                diets[page], rows[page], foods, self.colors.foods, axis, headings[page]
            )
            yield self._figure(name + suffix, title, _("Every stomach counts equally."), bars)

    def _tree(
        self,
        name: str,
        title: str,
        caption: str,
        found: DietClustering,
        rows: list[Label],
        colors: dict[int, str],
    ) -> Figure:
        leaves, numbers = (
            [rows[leaf] for leaf in found.leaves],
            (found.labels[found.leaves] + 1).tolist(),
        )
        return self._figure(
            name, title, caption, charts.dendrogram(found.merges, leaves, numbers, colors)
        )

    def _figure(self, name: str, title: str, caption: str, drawing: Drawing) -> Figure:
        marked = drawing.marked(_("Simulated data")) if self.study.simulated else drawing
        return Figure(name, title, caption, marked)

    def _prefix(self, period: Period) -> str:
        if len(self.study.survey.period_names) == 1:
            return ""
        return f"{self.study.periods.index(period) + 1}-{_slug(period.name)}-"


def _numbered(cluster: DietCluster) -> str:
    return f"{cluster.number}. {cluster.name}"


def _slug(name: str) -> str:
    """Return a part of a file's name that is safe on every system."""
    return "-".join(re.findall(r"[a-z0-9]+", plain(name)[:40]))


def _pages(count: int, size: int) -> Iterator[tuple[str, slice]]:
    """Yield the end of a file's name and the items, for each page that they need."""
    for page, start in enumerate(range(0, count, size), 1):
        yield f"-{page}" * (count > size), slice(start, start + size)
