"""A table on its map, and what can be said about it. Units and clusters count from 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from neuralkit.io import Table
from neuralkit.mapping import checking, estimating, summary, treating
from neuralkit.mapping.checking import Reach
from neuralkit.mapping.choosing import color_groups
from neuralkit.mapping.clusters import Clustering
from neuralkit.mapping.estimating import Classes, FillError
from neuralkit.mapping.saved import SavedMap
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Indices, Labels, Matrix, Scaling, Vector, distances_to, group_sums
from neuralkit.som.base import Map

NOTABLE = 0.5  # standard deviations from the other rows' mean that make a column a cluster's trait


@dataclass(frozen=True, eq=False)
class Cluster:
    number: int
    rows: int
    means: Vector  # of each feature, in the table's units; NaN where the cluster has no value
    traits: list[str]  # such as "high depth", the most marked first
    examples: list[str]  # labels of the rows nearest to its mean


@dataclass(frozen=True, eq=False)
class TableMap:
    """The result of mapping a table. Arrays hold the rows that have at least one number."""

    table: Table
    variables: Variables
    saved: SavedMap  # its source is "" if the map was trained on this table
    label: str | None
    color: str | None
    units: Indices  # of each row
    unit_clusters: Indices
    cluster_rule: str = ""
    clustering: Clustering | None = None  # if the clusters were drawn from these rows
    unheard: list[str] = field(default_factory=list)  # columns with no say in the clusters
    column_weights: dict[str, float] = field(default_factory=dict)

    @property
    def som(self) -> Map:
        return self.saved.som

    @property
    def model_file(self) -> str:
        return self.saved.source

    @property
    def silhouette(self) -> float | None:
        return self.clustering.silhouette if self.clustering else None

    @cached_property
    def scaled(self) -> Matrix:
        return self.som.scaling_.apply(self.variables.known_rows)

    @cached_property
    def distances(self) -> Vector:
        """From each row to its unit, in scaled units."""
        return distances_to(self.scaled, self.som.weights_, self.units)

    @cached_property
    def quantization_error(self) -> float:
        return float(self.distances.mean())

    @cached_property
    def topographic_error(self) -> float:
        return self.som.topographic_error(self.variables.known_rows)

    @cached_property
    def row_numbers(self) -> Indices:
        return self.table.row_numbers[self.variables.known]

    @cached_property
    def labels(self) -> list[str]:
        """Each row's label, or else its number in the file."""
        cells = self.table.text(self.label) if self.label else [""] * len(self.table)
        kept = np.flatnonzero(self.variables.known).tolist()
        numbers = self.row_numbers.tolist()
        return [cells[row] or f"row {number}" for row, number in zip(kept, numbers, strict=True)]

    @cached_property
    def groups(self) -> tuple[list[str], Indices]:
        """The names of the colour column's groups, and each row's index among them."""
        if self.color is None:
            return [], np.zeros(len(self.units), dtype=np.intp)
        names, groups = color_groups(self.table, self.color)
        return names, groups[self.variables.known]

    @cached_property
    def hits(self) -> Indices:
        return np.bincount(self.units, minlength=len(self.unit_clusters))

    @cached_property
    def reach(self) -> Reach:
        if self.model_file:
            return self.saved.reach or Reach.guess(self.som)
        return Reach.learn(self.som, self.units, self.distances)

    @cached_property
    def outliers(self) -> Indices:
        """The placed rows that are unlike all that the map has learned."""
        return self.reach.beyond(self.som, self.variables.known_rows, self.units)

    def worst_column(self, row: int) -> str:
        """Return the column in which a placed row is farthest from its unit."""
        offsets = np.nan_to_num(self.scaled[row] - self.som.weights_[self.units[row]])
        return self.variables.features[int(np.abs(offsets).argmax())].column

    @cached_property
    def treatments(self) -> dict[str, str]:
        """What was done to each column that was not simply scaled."""
        done = treating.describe(self.variables, self.som.scaling_)
        for name, weight in self.column_weights.items():
            done[name] = f"{done.get(name, '')}, weight {weight:g}".removeprefix(", ")
        return done

    @cached_property
    def gradients(self) -> list[str]:
        """How the rows vary, if they have no clusters."""
        if self.model_file or self.unit_clusters.any():
            return []
        return checking.gradients(self.variables, self.som, self.scaled)

    @cached_property
    def can_fill(self) -> bool:
        """Whether there are blanks, but more cells to go by, and weights in the table's units."""
        return self.som.scaling_.kind != "proportion" and bool(
            0 < np.isnan(self.scaled).mean() <= 0.5
        )

    @cached_property
    def filled(self) -> Matrix:
        """The placed rows' features in the table's units, with each blank estimated."""
        X, holed = self.variables.known_rows.copy(), np.isnan(self.scaled).any(axis=1)
        if self.can_fill:
            guesses = estimating.estimate(self.scaled[holed], self.som.weights_, self.reach.units)
            X[holed] = np.where(np.isnan(X[holed]), self.som.scaling_.invert(guesses), X[holed])
        return X

    @cached_property
    def fill_errors(self) -> list[FillError]:
        if not self.can_fill:
            return []
        return estimating.fill_errors(
            self.variables, self.som, self.saved.reach, not self.model_file
        )

    @cached_property
    def classes(self) -> Classes | None:
        """The classes that the map is labelled with: those of its own rows' colour column."""
        if self.model_file or self.color is None or self.color in self.variables.columns:
            return self.saved.classes
        names, own = estimating.classes_in(self.table, self.color)
        own, n_units = own[self.variables.known], len(self.hits)
        return (
            Classes.learn(self.color, names, own, self.units, n_units) if own.max() >= 0 else None
        )

    @cached_property
    def probabilities(self) -> Matrix:
        """Each placed row's chance of each class. A row's own label plays no part."""
        if self.classes is None:
            return np.empty((len(self.units), 0))
        own = None
        if not self.model_file:
            own = estimating.classes_in(self.table, self.classes.column)[1][self.variables.known]
        return self.classes.probabilities(self.som.lattice_, self.units, own)

    @cached_property
    def clusters(self) -> list[Cluster]:
        members, count = self.unit_clusters[self.units], int(self.unit_clusters.max()) + 1
        means = _group_means(self.variables.known_rows, members, count)
        centres = _group_means(self.scaled, members, count)
        # Traits compare a cluster with this table's other rows, whatever scaling the map has.
        standard = Scaling.learn(np.where(np.isnan(centres).all(axis=0), 0, self.scaled), "zscore")
        others = np.maximum(len(members) - np.bincount(members, minlength=count), 1)
        departures = np.nan_to_num(standard.apply(centres)) * (len(members) / others)[:, None]
        # A category marks a cluster by the value that most of its rows have.
        departures[self.variables.is_level & ~((departures > 0) & (means > 0.5))] = 0
        from_centre = distances_to(self.scaled, np.nan_to_num(centres), members)
        from_centre[np.isnan(self.scaled).any(axis=1)] += from_centre.max()  # whole rows first
        described = []
        for number, departure in enumerate(departures):
            rows = np.flatnonzero(members == number)
            # Rounding lets columns that tie keep the table's order.
            marked = np.argsort(-np.abs(departure).round(6), kind="stable")[:3]
            traits = [
                self.variables.features[feature].trait(departure[feature] > 0)
                for feature in marked
                if abs(departure[feature]) >= NOTABLE
            ]
            typical = rows[np.argsort(from_centre[rows], kind="stable")[:30]]
            examples = list(dict.fromkeys(self.labels[row] for row in typical))[:3]
            described.append(Cluster(number, len(rows), means[number], traits, examples))
        return described

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know about how the file was read, and about the result."""
        return [*self.table.notes, *summary.notes(self)]

    def method(self) -> dict[str, str]:
        """Return how the map was made, as headed lines of text."""
        return summary.method(self)

    def per_row(self, values: Labels) -> Labels:
        """Return one value for every row of the table: None for rows that have no unit."""
        if self.variables.known.all():
            return values
        spread = np.full(len(self.table), None)
        spread[self.variables.known] = values
        return spread

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints.

        rows, columns, left_out     the number of rows; the columns used; why each other is not
        scaling, treatments         the kind of scaling; what else was done to which column
        shape, lattice              of the map
        units, clusters             of each row; null for a row with no number
        outliers                    rows, counted from 0
        quantization_error, topographic_error, silhouette
        gradients, notes            sentences
        """
        return {
            "rows": len(self.table),
            "columns": self.variables.names,
            "left_out": self.variables.left_out,
            "scaling": self.som.scaling_.kind,
            "shape": list(self.som.lattice_.shape),
            "lattice": self.som.lattice_.kind,
            "units": self.per_row(self.units).tolist(),
            "clusters": self.per_row(self.unit_clusters[self.units]).tolist(),
            "quantization_error": self.quantization_error,
            "topographic_error": self.topographic_error,
            "silhouette": self.silhouette,
            "treatments": self.treatments,
            "outliers": np.flatnonzero(self.variables.known)[self.outliers].tolist(),
            "gradients": self.gradients,
            "notes": self.notes,
        }


def _group_means(X: Matrix, groups: Indices, count: int) -> Matrix:
    """Return each group's mean of the cells that it has; NaN where it has none."""
    sums = group_sums(np.nan_to_num(X), groups, count)
    present = group_sums(np.isfinite(X), groups, count)
    return np.asarray(np.divide(sums, present, out=np.full_like(sums, np.nan), where=present > 0))
