"""A mapped table in words: how it was made, and what its reader should know."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from neuralkit.io import some_of
from neuralkit.mapping.checking import MOST_TORN, torn_share
from neuralkit.mapping.treating import near_duplicates

if TYPE_CHECKING:
    from neuralkit.mapping.result import TableMap

SCALING_TEXT = {
    "zscore": "z-score (each column has mean 0 and standard deviation 1)",
    "range": "range (each column runs from 0 to 1)",
    "proportion": "proportion (each row sums to 1)",
    "none": "none (columns with large values weigh more)",
}


def verdict(result: TableMap) -> str:
    """Return a sentence on the number of clusters."""
    count, clustering = len(result.clusters), result.clustering
    if count == 1 and clustering and clustering.asked is None:
        rest = "They vary by degrees." if result.gradients else "--clusters N divides them anyway."
        return f"No clusters: nowhere do the rows thin out more than chance allows. {rest}"
    return f"{count} {'cluster' if count == 1 else 'clusters'}, {result.cluster_rule}."


def method(result: TableMap) -> dict[str, str]:
    """Return how the map was made, as headed lines of text."""
    lattice = result.som.lattice_
    origin = f", from {result.model_file}" if result.model_file else ""
    score = "" if result.silhouette is None else f"; silhouette {result.silhouette:.2f}"
    undo = ". --as-is takes columns as they stand" * bool(result.treatments and not origin)
    lines = {
        "Columns": some_of(result.variables.names, 30),
        "Treated": _by_remark(result.treatments) + undo,
        "Left out": _by_remark(result.variables.left_out),
        "Labels": result.label or "",
        "Colours": result.color or "",
        "Scaling": SCALING_TEXT[result.som.scaling_.kind] + ", as saved" * bool(origin),
        "Map": f"{'x'.join(map(str, lattice.shape))} {lattice.kind}{origin}",
        "Clusters": f"{len(result.clusters)}, {result.cluster_rule}{score}",
    }
    return {heading: text for heading, text in lines.items() if text}


def notes(result: TableMap) -> Iterator[str]:
    """Yield what the reader should know about the rows, the columns and the map."""
    yield from _on_rows(result)
    if not result.model_file:
        yield from _on_columns(result)
    fits = 2 * len(result.outliers) < len(result.units) >= 20
    if fits and (torn := torn_share(result.som, result.scaled)) > MOST_TORN:
        yield (
            f"The map has not ordered: for {torn:.0%} of rows the two best units lie far apart, so "
            "nearness on the map means little. Train one with fewer columns or a smaller --size."
        )


def _on_rows(result: TableMap) -> Iterator[str]:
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


def _on_columns(result: TableMap) -> Iterator[str]:
    variables, first = result.variables, result.variables.X[:, 0]
    if len(first) >= 20 and (np.diff(first) > 0).all() and not (first % 1).any():
        yield f"{variables.names[0]!r} rises in every row. If it only numbers them, --exclude it."
    if pairs := [f"{a!r} and {b!r}" for a, b in near_duplicates(variables, result.scaled)]:
        yield (
            "These columns are near duplicates, so what they measure counts twice: "
            f"{some_of(pairs)}. --exclude one of each pair, or lower their --weight."
        )
    if result.unheard:
        yield (
            "These columns shape the map but not its clusters, since their few values would cut "
            f"any table into parts: {some_of(result.unheard, 12)}."
        )


def _by_remark(remarks: Mapping[str, str]) -> str:
    """Return text such as "a, b (text); c (empty)"."""
    grouped: dict[str, list[str]] = {}
    for name, remark in remarks.items():
        grouped.setdefault(remark, []).append(name)
    return "; ".join(f"{some_of(names, 12)} ({remark})" for remark, names in grouped.items())
