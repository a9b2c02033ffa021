"""The report of `neuralkit map`: a map to point at, figures, and its segments."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from neuralkit import plots
from neuralkit.language import _
from neuralkit.mapping import TableMap
from neuralkit.matrix import Indices, cross_counts
from neuralkit.scenes.maps import region_hearts
from neuralkit.scenes.shapes import as_plain, box_around, region_borders
from neuralkit.som import Lattice, unit_heights
from neuralkit.web.page import write_page

# What keeps the page quick to open. The CSV files have everything.
MOST_ROWS, MOST_COLUMNS, MOST_PLANES, MOST_LABELLED_UNITS = 150_000, 100, 36, 900
MOST_TEXT_COLUMNS, MOST_OUTLIERS, LONGEST_LABEL, MOST_PLACES = 12, 50, 80, 10_000
# Pale, and unlike the strong colours of the rows, so that neither is taken for the other.
CLUSTER_COLORS = (
    "#cdbcec", "#e3dfd3", "#f6b9c4", "#dcea9e", "#b4bfc4", "#f3cdf0",
    "#d1b79f", "#c2ecea", "#fbe9b7", "#a9c7a4", "#e0a9a0", "#d5dcfa",
)  # fmt: skip


def offers(result: TableMap) -> Iterator[dict[str, Any]]:
    """Yield each division that the page's slider stops at. A saved map has only its own."""
    segmenter, shown = result.segmenter, result.shown
    for each in segmenter.offered(shown) if segmenter and shown else [None]:
        units = each.units if each else result.unit_segments
        yield {
            "segments": result.describer.describe(units),
            "stability": each and each.stability,
            "basis": result.basis(each),
            "drawn": _drawn(result.som.lattice_, units, result.noun(each)),
        }


def write_report(result: TableMap, folder: Path) -> None:
    """Write report.html, and figures to print."""
    for name, svg in _figures(result).items():
        (folder / f"{name}.svg").write_text(svg, encoding="utf-8")
    offered, data = list(offers(result)), page_data(result)
    data["divisions"] = [each["drawn"] for each in offered]
    data["chosen"] = [len(each["segments"]) for each in offered].index(len(result.segments))
    write_page(
        folder / "report.html",
        "table_map.html",
        title=_("Map of {table}").format(table=Path(result.table.source).name),
        result=result,
        offers=offered,
        data=data,
        spreads=[max(weights) - min(weights) for weights in data["weights"]],
        other_spreads=np.ptp(np.nan_to_num(result.describer.others.X), axis=0),
        most_columns=MOST_COLUMNS,
        outliers=result.outliers[:MOST_OUTLIERS],
    )


def _drawn(lattice: Lattice, units: Indices, noun: str) -> dict[str, Any]:
    return {
        "noun": noun,
        "units": units.tolist(),
        "colors": np.resize(CLUSTER_COLORS, units.max() + 1).tolist(),
        "borders": region_borders(lattice, units).round(3).reshape(-1, 2).tolist(),
        "hearts": region_hearts(lattice, units),
    }


def _figures(result: TableMap) -> dict[str, str]:
    som, regions, names = result.som, result.unit_segments, result.variables.feature_names
    drawn = {
        "u-matrix": plots.plot_u_matrix(som, regions=regions, ax=plots.new_axes()),
        "components": plots.plot_component_planes(
            som, names, only=names[:MOST_PLANES], regions=regions, ax=plots.new_axes()
        ),
    }
    if result.label and len(regions) <= MOST_LABELLED_UNITS:
        group_names, groups = result.groups
        drawn["labels"] = plots.plot_labels(
            som,
            result.units,
            [label[:LONGEST_LABEL] for label in result.labels],
            groups=np.array(group_names, dtype=object)[groups] if group_names else None,
            colors=plots.category_colors(group_names) if group_names else None,
            regions=regions,
            ax=plots.new_axes(),
        )
    return {name: plots.to_svg(ax) for name, ax in drawn.items()}


def page_data(result: TableMap) -> dict[str, Any]:
    """Return what the page's script draws from. Rows go unit by unit, the nearest first."""
    som, lattice, hits = result.som, result.som.lattice_, result.hits
    group_names, groups = result.groups
    order = np.lexsort((result.distances, result.units))
    listed = hits if len(order) <= MOST_ROWS else np.minimum(hits, MOST_ROWS // len(hits))
    rank = np.arange(len(order)) - np.repeat(np.cumsum(hits) - hits, hits)
    order = order[rank < np.repeat(listed, hits)]
    others, profiles = result.describer.others, result.describer.other_profiles
    other_means = profiles.means(profiles.sums, np.arange(len(hits))).T[:MOST_COLUMNS]
    return {
        "lattice": as_plain(lattice),
        "places": np.column_stack(np.divmod(lattice.cells, lattice.shape[-1])).tolist(),
        "columns": result.variables.feature_names[:MOST_COLUMNS],
        "areLevels": result.variables.is_level[:MOST_COLUMNS].tolist(),
        "planes": MOST_PLANES,
        "weights": [as_plain(each) for each in som.scaling_.invert(som.weights_).T[:MOST_COLUMNS]],
        "heights": as_plain(np.nan_to_num(unit_heights(som.weights_, lattice))),
        "others": list(zip(others.feature_names, map(as_plain, other_means), strict=False)),
        "sites": _sites(result),
        # For the download, which has every row, even if the page does not list them all.
        "file": {
            "label": result.label,
            "rows": result.row_numbers.tolist(),
            "units": result.units.tolist(),
        },
        "hits": hits.tolist(),
        "groupNames": group_names,
        "groupCounts": cross_counts(
            result.units, groups, (len(hits), len(group_names) or 1)
        ).tolist(),
        "starts": [0, *np.cumsum(listed).tolist()],
        "labels": [result.labels[row][:LONGEST_LABEL] for row in order] if result.label else None,
        "texts": _texts(result, np.flatnonzero(result.variables.known)[order]),
        "rowNumbers": result.row_numbers[order].tolist(),
        "groups": groups[order].tolist(),
        "distances": [float(f"{gap:.3g}") for gap in result.distances[order].tolist()],
        "outliers": np.flatnonzero(np.isin(order, result.outliers)).tolist(),
    }


def _sites(result: TableMap) -> dict[str, Any] | None:
    """Return where some of the rows are, and their units."""
    if not result.places:
        return None
    xy = np.column_stack([result.table.values(name).numbers for name in result.places])
    xy = xy[result.variables.known]
    rows = np.flatnonzero(np.isfinite(xy).all(axis=1))
    rows = rows[:: 1 + len(rows) // MOST_PLACES]
    box, units = box_around(xy[rows]).tolist(), result.units[rows].tolist()
    return {"axes": result.places, "box": box, "xy": xy[rows].tolist(), "units": units}


def _texts(result: TableMap, rows: Indices) -> list[dict[str, Any]]:
    """Return the other columns to search: each one's distinct cells, and which one each row has."""
    table, reasons = result.table, result.variables.left_out
    names = [
        name
        for name in table.columns
        if name != result.label
        and (not table.is_numeric(name) or reasons.get(name) in ("identifier", "class"))
    ]
    texts = []
    for name in names[:MOST_TEXT_COLUMNS]:
        cells, numbers = table.text(name), dict[str, int]()
        which = [numbers.setdefault(cells[row][:LONGEST_LABEL], len(numbers)) for row in rows]
        texts.append({"values": list(numbers), "which": which})
    return texts
