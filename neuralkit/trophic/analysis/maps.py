"""Training maps of stomachs, and dividing them into regions that stand for guilds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from neuralkit.clustering import validity_table
from neuralkit.core import Trace
from neuralkit.matrix import Indices, Labels, Mask, Matrix, Vector, group_sums, row_proportions
from neuralkit.som import SOM, Phase, find_regions
from neuralkit.trophic.analysis.settings import FULL_EPOCHS, SHAPE, TRAINING_SHARE, StudySettings
from neuralkit.trophic.survey import Survey

FULL_SIZE = 8000  # stomachs, up to which the published protocol runs; Corumbá has 7,337
LARGE_STEPS = 400_000  # for all the main maps of a larger survey
MOST_BATCH_ROWS = 4000
MOST_CELLS = 3_500_000  # stomachs times foods, that an online map meets
BATCH_PHASES = [Phase(6, radius=(2, 1)), Phase(10, radius=(1, 0))]

# Called with a title and a map's trace, to show the training. It may take the steps or leave them.
Watcher: TypeAlias = Callable[[str, Trace], object]


def protocol(epochs: int = FULL_EPOCHS) -> list[Phase]:
    """Return Francisco's two phases: a seventh of the epochs to order the map, the rest to tune."""
    ordering = max(1, round(epochs / 7))
    return [
        Phase(ordering, rate=0.5, radius=(2, 1), decay="reciprocal"),
        Phase(max(1, epochs - ordering), rate=0.05, radius=(1, 0), decay="reciprocal"),
    ]


def epochs_for(n_stomachs: int) -> int:
    """Return 350, or fewer when there are so many stomachs that fewer passes teach as much."""
    if n_stomachs <= FULL_SIZE:
        return FULL_EPOCHS
    return max(2, int(LARGE_STEPS / (TRAINING_SHARE * n_stomachs)))


def training_split(survey: Survey, rng: np.random.Generator) -> Mask:
    """Return which stomachs train the map: 70% of each species', and at least one."""
    chosen = np.zeros(len(survey), dtype=bool)
    for rows in survey.by_species.values():
        chosen[rng.permutation(rows)[: max(1, round(TRAINING_SHARE * len(rows)))]] = True
    return chosen


def map_rows(survey: Survey, hellinger: bool = False) -> Iterator[Matrix]:
    """Yield the stomachs as a map sees them, in blocks."""
    for some, amounts in survey.blocks():
        shares = amounts / survey.totals[some, None]
        yield np.sqrt(shares) if hellinger else shares


def stomach_weights(species: Labels, settings: StudySettings) -> Vector:
    """Return how much each stomach counts in training, given its species."""
    if not settings.equal_weight:
        return np.ones(len(species))
    _, owners, sizes = np.unique(species, return_inverse=True, return_counts=True)
    return np.asarray(1 / sizes[owners])


@dataclass(frozen=True, eq=False, repr=False)
class DietMap:
    """A trained map, with the stomachs that lie on it."""

    som: SOM
    survey: Survey  # non-empty stomachs only
    settings: StudySettings

    @classmethod
    def online(
        cls,
        survey: Survey,
        settings: StudySettings,
        rng: np.random.Generator,
        title: str,
        epochs: float,
        watch: Watcher | None = None,
        training: Mask | slice = slice(None),
    ) -> "DietMap":
        """Return a map trained by the dissertation's protocol, on all stomachs or on some."""
        chosen = np.arange(len(survey))[training]
        if settings.equal_weight:
            weights = stomach_weights(survey.species[chosen], settings)
            chosen = chosen[_draw(weights, len(chosen), rng)]
        # Each phase takes an epoch at least, and memory is limited. Fewer rows get as many steps.
        most = max(FULL_SIZE, min(int(len(chosen) * epochs / 2), MOST_CELLS // len(survey.foods)))
        if len(chosen) > most:
            chosen, epochs = rng.permutation(chosen)[:most], epochs * len(chosen) / most
        som = _new_map(rng, protocol(int(epochs)), algorithm="online", init="random", engine="fast")
        trace = som.fit_steps(np.vstack([*map_rows(survey.part(chosen), settings.hellinger)]))
        if watch:
            watch(title, trace)
        trace.drain()
        return cls(som, survey, settings)

    @classmethod
    def batch(cls, survey: Survey, settings: StudySettings, rng: np.random.Generator) -> "DietMap":
        """Return a map of the same shape, trained in a few milliseconds by the batch rule."""
        chosen, weights = np.arange(len(survey)), stomach_weights(survey.species, settings)
        if len(survey) > MOST_BATCH_ROWS:
            chosen, weights = _draw(weights, MOST_BATCH_ROWS, rng), np.ones(MOST_BATCH_ROWS)
        som = _new_map(rng, BATCH_PHASES, algorithm="batch", init="samples")
        rows = np.vstack([*map_rows(survey.part(chosen), settings.hellinger)])
        som.fit(rows, sample_weight=weights)
        return cls(som, survey, settings)

    @cached_property
    def units(self) -> Indices:
        """Each stomach's unit."""
        blocks = map_rows(self.survey, self.settings.hellinger)
        return np.concatenate([self.som.predict(rows) for rows in blocks])

    @cached_property
    def hits(self) -> Indices:
        return np.bincount(self.units, minlength=len(self.som.weights_))

    @cached_property
    def unit_diets(self) -> Matrix:
        """The (units, foods) proportions that the weights stand for."""
        weights = self.som.weights_.clip(min=0)
        return row_proportions(np.square(weights) if self.settings.hellinger else weights)

    @cached_property
    def regions(self) -> Indices:
        """Each unit's region. Under the dominant-food rule, a region is a guild."""
        if self.settings.regions == "dominant":
            return np.asarray((self.unit_diets @ self.survey.pooling).argmax(axis=1))
        used, rule = self.som.weights_[self.hits > 0], self.settings.regions
        count, counts = self.settings.n_regions, range(2, min(11, len(used)))
        if count is None and counts:
            tried = validity_table(used, counts, rule, random_state=0)
            count = max(tried, key=lambda each: each.silhouette).n_clusters
        return find_regions(self.som.weights_, min(count or len(used), len(used)), rule, self.hits)

    @cached_property
    def unit_guilds(self) -> Indices:
        """Each unit's index into `survey.guilds`: the largest guild in its region's diet."""
        if self.settings.regions == "dominant":
            return self.regions
        held = self.hits[:, None] * self.unit_diets
        eaten = group_sums(held, self.regions, self.regions.max() + 1)
        return np.asarray((eaten @ self.survey.pooling).argmax(axis=1)[self.regions])

    @cached_property
    def guild_names(self) -> list[str]:
        """Each unit's guild by name, as the figures take it."""
        return [self.survey.guilds[guild] for guild in self.unit_guilds]


def _new_map(rng: np.random.Generator, phases: list[Phase], **how: Any) -> SOM:
    return SOM(SHAPE, "hexagonal", phases=phases, random_state=int(rng.integers(1 << 32)), **how)


def _draw(weights: Vector, count: int, rng: np.random.Generator) -> Indices:
    """Return `count` rows, each as often as its weight deserves, to within one."""
    order = rng.permutation(len(weights))
    ends = np.cumsum(weights[order])
    marks = (np.arange(count) + rng.random()) * ends[-1] / count
    return np.asarray(order[np.searchsorted(ends[:-1], marks)])
