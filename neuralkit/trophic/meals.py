"""Kinds of meal: the regions of a map as the data draws them, and who eats each kind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuralkit.matrix import Indices, Labels, cross_counts, nearest_rows
from neuralkit.trophic.clusters import DietClustering, find_clusters
from neuralkit.trophic.maps import DietMap
from neuralkit.trophic.survey import Survey


@dataclass(frozen=True, eq=False)
class Meals:
    """The clusters of the units that hold stomachs, found as those of species are."""

    map: DietMap

    @cached_property
    def used(self) -> Indices:
        """The units that hold stomachs. They are the clustering's owners."""
        return np.flatnonzero(self.map.hits)

    @cached_property
    def clustering(self) -> DietClustering:
        owners = np.searchsorted(self.used, self.map.units)
        return find_clusters(self.map.survey, owners, self.map.settings.seed)

    @cached_property
    def of_units(self) -> Indices:
        """Each unit's kind, from 0. One with no stomach takes that of the most alike unit."""
        weights = self.map.som.weights_
        return self.clustering.labels[nearest_rows(weights, weights[self.used])[0]]

    @cached_property
    def of_stomachs(self) -> Indices:
        return self.clustering.labels[np.searchsorted(self.used, self.map.units)]

    def eaten_by(self, labels: Labels) -> dict[str, Indices]:
        """Return how many meals of each kind there are among the stomachs of each label."""
        names, rows = np.unique(labels, return_inverse=True)
        counts = cross_counts(rows, self.of_stomachs, (len(names), len(self.clustering.clusters)))
        return dict(zip(names.tolist(), counts, strict=True))

    def keenest(self, number: int) -> dict[str, float]:
        """Return the three species that eat a kind of meal most often, and how often."""
        shares = {
            k: float(n[number - 1] / n.sum()) for k, n in self.by_species.items() if n[number - 1]
        }
        return {name: shares[name] for name in sorted(shares, key=lambda name: -shares[name])[:3]}

    @cached_property
    def by_species(self) -> dict[str, Indices]:
        return self.eaten_by(self.map.survey.species)

    def among(self, survey: Survey) -> Indices:
        """Return how many meals of each kind there are among any non-empty stomachs."""
        kinds = self.of_units[self.map.place(survey)]
        return np.bincount(kinds, minlength=len(self.clustering.clusters))

    @property
    def foretold(self) -> float:
        """The share of stomachs whose kind is the commonest one for their largest food."""
        largest = self.map.survey.amounts.argmax(axis=1)
        return sum(int(counts.max()) for counts in self.eaten_by(largest).values()) / len(largest)
