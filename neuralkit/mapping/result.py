"""A table on its map, and what can be said about it. Units and clusters count from 0."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from neuralkit.io import Table, some_of
from neuralkit.io.files import PathLike
from neuralkit.language import N_, _, ngettext, speaking
from neuralkit.mapping.choosing import MOST_GROUPS, columns_to_check, other_variables
from neuralkit.mapping.clusters import MOST_CLUSTERS, MOST_TRIED, Division, gradients
from neuralkit.mapping.describing import Cluster, Describer
from neuralkit.mapping.estimating import Classes, Fence, FillError, estimate, fill_errors
from neuralkit.mapping.kinds import find_places
from neuralkit.mapping.plan import Plan
from neuralkit.mapping.saved import SavedMap
from neuralkit.mapping.scaling import treatments, values_to_check
from neuralkit.mapping.segments import NEARLY_ALL, Cuts, Segmenter, is_arbitrary
from neuralkit.mapping.variables import Variables
from neuralkit.matrix import Indices, Labels, Matrix, Vector, distances_to
from neuralkit.som import Map
from neuralkit.som.clusters import content_order

SCALING_TEXT = {
    "zscore": N_("z-score (each column has mean 0 and standard deviation 1)"),
    "range": N_("range (each column runs from 0 to 1)"),
    "proportion": N_("proportion (each row sums to 1)"),
    "none": N_("none (columns with large values weigh more)"),
}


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
    unit_segments: Indices
    segmenter: Segmenter | None = None  # if the groups were drawn from these rows
    shown: Division | None = None  # the segments, likewise
    asked: int | None = None  # how many
    lone_columns: list[str] = field(default_factory=list)  # columns with no say in the clusters
    plan: Plan = field(default_factory=dict)  # of the columns that a new map learned from
    settled: list[str] = field(default_factory=list)  # columns whose role the user gave

    @property
    def som(self) -> Map:
        return self.saved.som

    @property
    def model_file(self) -> str:
        return self.saved.source

    @property
    def silhouette(self) -> float | None:
        if self.segmenter is None or self.shown is None:
            return None
        return (self.shown if self.asked else self.segmenter.clustering.found).silhouette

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
        numbers, name = self.row_numbers.tolist(), _("row {}")
        return [
            cells[row] or name.format(number) for row, number in zip(kept, numbers, strict=True)
        ]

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

    @property
    def treatments(self) -> dict[str, str]:
        """What was done to each column that was not simply scaled."""
        return treatments(self.variables, self.som.scaling_, self.plan)

    @cached_property
    def places(self) -> list[str]:
        """The two columns, across and up, that say where each row is. Or none."""
        spare = self.variables.left_out
        planned = [name for name in spare if spare[name] == "place" and self.table.is_numeric(name)]
        return find_places(self.table, planned or spare) or planned * (len(planned) == 2)

    @cached_property
    def gradients(self) -> list[str]:
        """How the rows vary, if they have no clusters."""
        if self.model_file or self.unit_clusters.any():
            return []
        return gradients(self.variables, self.som, self.scaled)

    @cached_property
    def can_fill(self) -> bool:
        """Whether there are blanks, but more cells to go by, and weights in the table's units."""
        are_shares = self.som.scaling_.kind == "proportion" or self.variables.taxa
        return not are_shares and bool(0 < np.isnan(self.scaled).mean() <= 0.5)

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
    def describer(self) -> Describer:
        others = other_variables(self.table, self.variables.left_out)
        rows = self.scaled, self.units, self.labels
        return Describer(self.variables, others, *rows, len(self.hits))

    @cached_property
    def clusters(self) -> list[Cluster]:
        return self.describer.describe(self.unit_clusters)

    @cached_property
    def segments(self) -> list[Cluster]:
        return self.clusters if self.are_clusters else self.describer.describe(self.unit_segments)

    @property
    def are_clusters(self) -> bool:
        """Whether the segments are the clusters."""
        return np.array_equal(self.unit_segments, self.unit_clusters)

    @cached_property
    def is_arbitrary(self) -> bool:
        """Whether the rows have no gaps, and their columns do not even vary together."""
        if not self.segmenter or self.segmenter.clustering.found.count > 1 or self.gradients:
            return False
        some = np.random.default_rng(0).permutation(content_order(self.scaled))[:1000]
        return is_arbitrary(np.nan_to_num(self.scaled[some]), [*self.variables.columns.values()])

    @cached_property
    def to_check(self) -> list[str]:
        """What was taken as typed, and may have been meant otherwise, each with its option."""
        table, variables = self.table, self.variables
        found = [*table.to_check, *values_to_check(table, variables, self.som.scaling_)]
        if self.model_file:
            return found
        if guessed := [x for x in self.places if variables.left_out[x] == "place"]:
            doubt = _(
                "{names} were taken for places, and not learned. If they are measurements, "
                "change their role in setup.toml."
            )
            found += [doubt.format(names=some_of(guessed))] * (guessed[0] not in self.settled)
        return [*columns_to_check(table, variables, self.settled), *found]

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know about how the file was read, and about the result."""
        return [*self.table.notes, *_notes(self)]

    @property
    def verdict(self) -> str:
        """A sentence on the number of clusters."""
        found = self.segmenter and self.segmenter.clustering.found
        count = found.count if found else len(self.clusters)
        counted = ngettext("{count} cluster", "{count} clusters", count).format(count=count)
        if not found:
            verdict = _("{clusters}, from the saved map. What follows describes the new rows.")
            return verdict.format(clusters=counted)
        if (method := found.clustering.method) != "gaps":
            verdict = _("{clusters} by {method}, the best silhouette from 2 to {most}.")
        elif count == 1:
            verdict = _("No clusters: nowhere do the rows thin out more than chance allows.")
        elif count == MOST_CLUSTERS:
            verdict = _("{clusters}, the most that are kept apart; there may be more.")
        elif found.shares[0] > NEARLY_ALL:
            verdict = _(
                "{clusters}, where the rows thin out, but one holds {share:.0%} of the rows."
            )
        else:
            verdict = _("{clusters}, found where the rows thin out.")
        return verdict.format(
            clusters=counted, method=method, most=MOST_TRIED, share=found.shares[0]
        )

    def basis(self, division: Division | None) -> str:
        """Return a sentence on what some segments rest on, unless they are the clusters."""
        if division is None or self.segmenter is None:
            basis = _("The {count} segments are cuts through a continuum.")
            return "" if self.are_clusters else basis.format(count=len(self.segments))
        if division.count == 1 or division is self.segmenter.clustering.found:
            return ""
        if division.clustering.method == "gaps":
            basis = _("These {count} segments join the closest clusters.")
        elif not isinstance(division.clustering, Cuts):
            basis = _("These are {count} by {method}.")
        elif division.clustering.clusters:
            basis = _("These {count} segments cut the clusters further, where there is no gap.")
        elif self.segmenter.has_clusters:
            basis = _("The clusters do not join well into {count}, so k-means made these segments.")
        elif self.is_arbitrary:
            basis = _(
                "These {count} segments are arbitrary: the columns do not vary together, so other "
                "cuts would do as well."
            )
        else:
            basis = _("These {count} segments are cuts through a continuum, made by k-means.")
        return basis.format(count=division.count, method=division.clustering.method)

    def noun(self, division: Division | None) -> str:
        """Return what one group of a division is called."""
        return _("segment") if self.basis(division) else _("cluster")

    def method(self) -> dict[str, str]:
        """Return how the map was made, as headed lines of text."""
        lattice, left_out = self.som.lattice_, self.variables.left_out
        kind = _("hexagonal") if lattice.kind == "hexagonal" else _("rectangular")
        scaling = _(SCALING_TEXT[self.som.scaling_.kind])
        score = self.shown and self.shown.silhouette
        lines = {
            _("Columns"): some_of(self.variables.names, 30),
            _("Treated"): _by_remark(self.treatments),
            _("Left out"): _by_remark({name: _(reason) for name, reason in left_out.items()}),
            _("Labels"): self.label or "",
            _("Colours"): self.color or "",
            _("Scaling"): "" if self.variables.is_taxon.all() else scaling,
            _("Map"): f"{'x'.join(map(str, lattice.shape))} {kind}",
            _("Saved map"): self.model_file,
            _("Silhouette"): f"{score:.2f}" if score else "",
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
        learned = replace(learned, unit_segments=self.unit_segments)
        replace(learned, unit_clusters=self.unit_clusters).save(path)

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints.

        rows, columns, left_out     the number of rows; the columns used; why each other is not
        scaling, treatments         the kind of scaling; what else was done to which column
        shape, lattice              of the map
        units, clusters, segments   of each row; null for a row with no number
        outliers                    rows, counted from 0
        quantization_error, topographic_error, silhouette
        gradients, notes            sentences
        """
        with speaking("en"):  # programs read these
            done = self.treatments
        doubts = [_("To check: {doubt}").format(doubt=each) for each in self.to_check]
        return {
            "rows": len(self.table),
            "columns": self.variables.names,
            "left_out": self.variables.left_out,
            "scaling": self.som.scaling_.kind,
            "shape": list(self.som.lattice_.shape),
            "lattice": self.som.lattice_.kind,
            "units": self.per_row(self.units).tolist(),
            "clusters": self.per_row(self.unit_clusters[self.units]).tolist(),
            "segments": self.per_row(self.unit_segments[self.units]).tolist(),
            "quantization_error": self.quantization_error,
            "topographic_error": self.topographic_error,
            "silhouette": self.silhouette,
            "treatments": done,
            "outliers": np.flatnonzero(self.variables.known)[self.outliers].tolist(),
            "gradients": self.gradients,
            "notes": [*doubts, *self.notes, *filter(None, [self.basis(self.shown)])],
        }


def _notes(result: TableMap) -> Iterator[str]:
    variables, X = result.variables, result.variables.known_rows
    firsts = [numbers[0] for numbers in variables.columns.values()]
    if gaps := int(np.isnan(X)[:, firsts].sum()):
        yield _("Missing cells: {:,}. Their rows are placed by the cells they have.").format(gaps)
    if (
        any(result.table.missing(name).any() for name in variables.taxa)
        and not np.isnan(X[:, variables.is_taxon]).any()
    ):
        yield _("Among the species, blanks outnumber zeros, so a blank counts as absent.")
    if len(unplaced := result.table.row_numbers[~variables.known]):
        note = _("With no number to go by, these rows have no unit: {rows}.")
        yield note.format(rows=some_of(unplaced.tolist()))
    for name in variables.categories:
        if len(new := np.flatnonzero(X[:, variables.columns[name]].sum(axis=1) == 0)):
            note = _("{name!r} has a value that the map has not seen, in these rows: {rows}.")
            yield note.format(name=name, rows=some_of(result.row_numbers[new].tolist()))
    if count := len(result.outliers):
        rows = some_of(result.row_numbers[result.outliers].tolist())
        yield _(
            "Outliers, unlike the rows that the map has learned: {count:,} of {total:,}. Their "
            "clusters mean little. See row {rows} of the file."
        ).format(count=count, total=len(X), rows=rows)
    if 2 * count > len(X):
        offsets = np.nan_to_num(result.scaled - result.som.weights_[result.units])
        worst = int(np.abs(offsets).mean(axis=0).argmax())
        learned = result.som.scaling_.invert(result.som.weights_)[:, worst]
        name, median = variables.feature_names[worst], np.nanmedian(X[:, worst])
        yield _(
            "Most rows do not fit the map. Check the units of {name!r}: its median is "
            "{median:.4g}, and the map's weights run from {low:.4g} to {high:.4g}."
        ).format(name=name, median=median, low=learned.min(), high=learned.max())
    if result.lone_columns:
        yield _(
            "These columns shape the map but not its clusters, since their few values would cut "
            "any table into parts: {names}."
        ).format(names=some_of(result.lone_columns, 12))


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
    names = sorted(
        (name for name, _count in kept), key=lambda name: (len(name) * name.isdigit(), name)
    )
    index = {name: number for number, name in enumerate(names)}
    groups = np.array([index.get(cell, len(names)) for cell in cells])
    others = [_("(others)")] * (len(counts) > len(names))
    return [name or _("(blank)") for name in names] + others, groups


def _quartiles(values: Vector) -> tuple[list[str], Indices]:
    known = ~np.isnan(values)
    quarters = np.searchsorted(np.quantile(values[known], [0.25, 0.5, 0.75]), values)
    present, groups = np.unique(np.where(known, quarters, 4), return_inverse=True)
    spans = (values[groups == group] for group in range(len(present)))
    names = [_("{:.7g} to {:.7g}").format(span.min(), span.max()) for span in spans]
    return [_("(blank)") if "nan" in name else name for name in names], groups
