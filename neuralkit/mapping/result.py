"""A table on its map, and what can be said about it. Units and clusters count from 0."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from neuralkit.io import Table, some_of
from neuralkit.io.files import PathLike
from neuralkit.mapping.choosing import MOST_GROUPS, Variables, columns_to_check
from neuralkit.mapping.clusters import Clustering, gradients
from neuralkit.mapping.estimating import Classes, Fence, FillError, estimate, fill_errors
from neuralkit.mapping.saved import SavedMap
from neuralkit.mapping.scaling import treatments, values_to_check
from neuralkit.matrix import Indices, Labels, Matrix, Scaling, Vector, distances_to, group_sums
from neuralkit.som import Map

NOTABLE = 0.5  # standard deviations from the other rows' mean that make a column a cluster's trait
SCALING_TEXT = {
    "zscore": "z-score (each column has mean 0 and standard deviation 1)",
    "range": "range (each column runs from 0 to 1)",
    "proportion": "proportion (each row sums to 1)",
    "none": "none (columns with large values weigh more)",
}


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
    lone_columns: list[str] = field(default_factory=list)  # columns with no say in the clusters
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
        names, groups = _color_groups(self.table, self.color)
        return names, groups[self.variables.known]

    @cached_property
    def hits(self) -> Indices:
        return np.bincount(self.units, minlength=len(self.unit_clusters))

    @cached_property
    def fence(self) -> Fence:
        if self.model_file:
            return self.saved.fence or Fence.guess(self.som)
        return Fence.learn(self.som, self.units, self.distances)

    @cached_property
    def outliers(self) -> Indices:
        """The placed rows that are unlike all that the map has learned."""
        return self.fence.beyond(self.som, self.variables.known_rows)

    def worst_column(self, row: int) -> str:
        """Return the column in which a placed row is farthest from its unit."""
        offsets = np.nan_to_num(self.scaled[row] - self.som.weights_[self.units[row]])
        return self.variables.features[int(np.abs(offsets).argmax())].column

    @cached_property
    def treatments(self) -> dict[str, str]:
        """What was done to each column that was not simply scaled."""
        done = treatments(self.variables, self.som.scaling_)
        for name, weight in self.column_weights.items():
            done[name] = f"{done.get(name, '')}, weight {weight:g}".removeprefix(", ")
        return done

    @cached_property
    def gradients(self) -> list[str]:
        """How the rows vary, if they have no clusters."""
        if self.model_file or self.unit_clusters.any():
            return []
        return gradients(self.variables, self.som, self.scaled)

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
            guesses = estimate(self.scaled[holed], self.som.weights_, self.fence.units)
            X[holed] = np.where(np.isnan(X[holed]), self.som.scaling_.invert(guesses), X[holed])
        return X

    @cached_property
    def fill_errors(self) -> list[FillError]:
        if not self.can_fill:
            return []
        return fill_errors(self.variables, self.som, self.saved.fence, not self.model_file)

    @cached_property
    def classes(self) -> Classes | None:
        """The classes that the map is labelled with: those of its own rows' colour column."""
        if self.model_file or self.color is None or self.color in self.variables.columns:
            return self.saved.classes
        cells = np.where(self.table.missing(self.color), "", self.table.text(self.color))
        return Classes.learn(self.color, cells[self.variables.known], self.units, len(self.hits))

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
    def to_check(self) -> list[str]:
        """What was taken as typed, and may have been meant otherwise, each with its option."""
        table, variables = self.table, self.variables
        found = [*table.to_check, *values_to_check(table, variables, self.som.scaling_)]
        return found if self.model_file else [*columns_to_check(table, variables), *found]

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know about how the file was read, and about the result."""
        return [*self.table.notes, *_notes(self)]

    @property
    def verdict(self) -> str:
        """A sentence on the number of clusters."""
        count, clustering = len(self.clusters), self.clustering
        if count == 1 and clustering and clustering.asked is None:
            rest = (
                "They vary by degrees." if self.gradients else "--clusters N divides them anyway."
            )
            return f"No clusters: nowhere do the rows thin out more than chance allows. {rest}"
        return f"{count} {'cluster' if count == 1 else 'clusters'}, {self.cluster_rule}."

    def method(self) -> dict[str, str]:
        """Return how the map was made, as headed lines of text."""
        lattice = self.som.lattice_
        origin = f", from {self.model_file}" if self.model_file else ""
        score = "" if self.silhouette is None else f"; silhouette {self.silhouette:.2f}"
        undo = ". --as-is takes columns as they stand" * bool(self.treatments and not origin)
        lines = {
            "Columns": some_of(self.variables.names, 30),
            "Treated": _by_remark(self.treatments) + undo,
            "Left out": _by_remark(self.variables.left_out),
            "Labels": self.label or "",
            "Colours": self.color or "",
            "Scaling": SCALING_TEXT[self.som.scaling_.kind] + ", as saved" * bool(origin),
            "Map": f"{'x'.join(map(str, lattice.shape))} {lattice.kind}{origin}",
            "Clusters": f"{len(self.clusters)}, {self.cluster_rule}{score}",
        }
        return {heading: text for heading, text in lines.items() if text}

    def per_row(self, values: Labels) -> Labels:
        """Return one value for every row of the table: None for rows that have no unit."""
        if self.variables.known.all():
            return values
        spread = np.full(len(self.table), None)
        spread[self.variables.known] = values
        return spread

    def save(self, path: PathLike) -> None:
        """Write the map with its clusters, fence and classes, for `apply_map` to use later."""
        learned = replace(self.saved, fence=self.fence, classes=self.classes)
        replace(learned, unit_clusters=self.unit_clusters).save(path)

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
            "notes": [*(f"To check: {each}" for each in self.to_check), *self.notes],
        }


def _group_means(X: Matrix, groups: Indices, count: int) -> Matrix:
    """Return each group's mean of the cells that it has; NaN where it has none."""
    sums = group_sums(np.nan_to_num(X), groups, count)
    present = group_sums(np.isfinite(X), groups, count)
    return np.asarray(np.divide(sums, present, out=np.full_like(sums, np.nan), where=present > 0))


def _notes(result: TableMap) -> Iterator[str]:
    variables, X = result.variables, result.variables.known_rows
    firsts = [numbers[0] for numbers in variables.columns.values()]
    if gaps := int(np.isnan(X)[:, firsts].sum()):
        yield f"Missing cells: {gaps:,}. Their rows are placed by the cells they have."
    if len(unplaced := result.table.row_numbers[~variables.known]):
        rows = some_of(unplaced.tolist())
        yield f"With no number to go by, these rows have no unit: {rows}."
    for name in variables.categories:
        if len(new := np.flatnonzero(X[:, variables.columns[name]].sum(axis=1) == 0)):
            rows = some_of(result.row_numbers[new].tolist())
            yield f"{name!r} has a value that the map has not seen, in these rows: {rows}."
    if count := len(result.outliers):
        rows = some_of(result.row_numbers[result.outliers].tolist())
        yield (
            f"Outliers, unlike the rows that the map has learned: {count:,} of {len(X):,}. Their "
            f"clusters mean little. See row {rows} of the file."
        )
    if 2 * count > len(X):
        offsets = np.nan_to_num(result.scaled - result.som.weights_[result.units])
        worst = int(np.abs(offsets).mean(axis=0).argmax())
        learned = result.som.scaling_.invert(result.som.weights_)[:, worst]
        yield (
            f"Most rows do not fit the map. Check the units of {variables.feature_names[worst]!r}: "
            f"its median is {np.nanmedian(X[:, worst]):.4g}, and the map's weights run from "
            f"{learned.min():.4g} to {learned.max():.4g}."
        )
    if result.lone_columns:
        yield (
            "These columns shape the map but not its clusters, since their few values would cut "
            f"any table into parts: {some_of(result.lone_columns, 12)}."
        )


def _by_remark(remarks: Mapping[str, str]) -> str:
    """Return text such as "a, b (text); c (empty)"."""
    grouped: dict[str, list[str]] = {}
    for name, remark in remarks.items():
        grouped.setdefault(remark, []).append(name)
    return "; ".join(f"{some_of(names, 12)} ({remark})" for remark, names in grouped.items())


def _color_groups(table: Table, column: str) -> tuple[list[str], Indices]:
    """Return a few groups' names, and each row's group. Many numbers are cut at their quartiles."""
    cells = table.text(column)
    counts = Counter(cells)
    if len(counts) > MOST_GROUPS and table.is_numeric(column):
        return _quartiles(table.parse(column, blank=np.nan)[0])
    kept = counts.most_common(MOST_GROUPS - (len(counts) > MOST_GROUPS))
    names = sorted((name for name, _ in kept), key=lambda name: (len(name) * name.isdigit(), name))
    index = {name: number for number, name in enumerate(names)}
    groups = np.array([index.get(cell, len(names)) for cell in cells])
    others = ["(others)"] * (len(counts) > len(names))
    return [name or "(blank)" for name in names] + others, groups


def _quartiles(values: Vector) -> tuple[list[str], Indices]:
    known = ~np.isnan(values)
    quarters = np.searchsorted(np.quantile(values[known], [0.25, 0.5, 0.75]), values)
    present, groups = np.unique(np.where(known, quarters, 4), return_inverse=True)
    spans = (values[groups == group] for group in range(len(present)))
    names = [f"{span.min():.7g} to {span.max():.7g}" for span in spans]
    return [name.replace("nan to nan", "(blank)") for name in names], groups
