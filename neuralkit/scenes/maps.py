"""Figures of a trained map. Row 0 is at the top. `regions`, a label for each unit, adds borders."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.clustering import connected_components
from neuralkit.language import N_, _, ngettext
from neuralkit.matrix import Indices, Matrix
from neuralkit.matrix.checks import as_vector, check_count
from neuralkit.matrix.nearest import best_matching_unit
from neuralkit.matrix.statistics import cross_counts
from neuralkit.scenes.charts import Colors, categories, check_panels, curves, palette_of
from neuralkit.scenes.planes import column_titles
from neuralkit.scenes.shapes import (
    FAINT,
    MUTED,
    LegendEntry,
    Pies,
    Plane,
    Scale,
    Scene,
    Texts,
    Tiles,
    scene,
    tile_centres,
)
from neuralkit.som.base import Map
from neuralkit.som.lattice import ROW_HEIGHT, Lattice

MOST_BADGES = 40  # more would hide the map
MOST_PIES = 1000  # beyond this, pies are too small to read
_WRAPPING = {
    "ring": N_("The two ends are neighbours."),
    "cylinder": N_("The left and right edges are neighbours."),
    "torus": N_("Opposite edges are neighbours."),
}


def u_matrix(som: Map, *, regions: ArrayLike | None = None, colors: Colors | None = None) -> Tiles:
    """Draw the expanded U-matrix: pale valleys are clusters, and dark ridges lie between them.

    Dotted cells are the units. A 3-D map is drawn layer by layer, without the cells in between.
    """
    lattice, finer = grid_of(som), None
    heights = spanned = som.u_matrix().ravel()[lattice.cells]
    notes = [_(_WRAPPING[lattice.topology])] if lattice.topology in _WRAPPING else []
    if len(lattice.shape) == 3:
        notes.insert(0, _("Layers run from left to right."))
    else:
        places, spanned = expanded_heights(som)
        finer = places[~np.isnan(spanned)], spanned[~np.isnan(spanned)]
    scale = Scale.of(spanned, "distance", _("distance between neighbouring units"))
    tiles = Tiles(lattice, heights, finer=finer, scale=scale, note=" ".join(notes))
    return tiles if regions is None else _with_badges(tiles, regions, colors)


def u_vector(som: Map, X: ArrayLike | None = None) -> Plane:
    """Draw each unit's distance to its neighbours along a line or a ring: peaks part clusters.

    Given the rows X, a second curve raises the units that win few of them.
    """
    shape = grid_of(som).shape
    if max(shape) != math.prod(shape):
        raise ValueError("A U-vector needs a line or a ring of units. Use plot_u_matrix.")
    heights = {_("distance"): som.u_matrix().ravel()}
    if X is not None:
        heights[_("weighted by hits")] = som.hit_weighted_u_matrix(X).ravel()
    plane = curves(heights, range(max(shape)), xlabel=_("unit"), ylabel=_("distance to neighbours"))
    plane.box[0, 1] = 0
    return plane


def regions(som: Map, regions: ArrayLike, *, colors: Colors | None = None) -> Tiles:
    """Colour each unit by its region, given one number or name per unit."""
    tiles = _with_badges(Tiles(grid_of(som)), regions, colors)
    return replace(tiles, colors=tiles.regions)


def unit_values(
    som: Map, values: ArrayLike, label: object = None, *, regions: ArrayLike | None = None
) -> Tiles:
    """Colour each unit by any number of yours. A unit whose value is NaN stays pale."""
    given = np.asarray(values, dtype=float)
    as_vector(np.where(np.isnan(given), 0, given), "values", grid_of(som).n_units)
    scale = Scale.of(given, "levels", _("value") if label is None else label)
    return _tiles(som, regions, values=given, scale=scale)


def component_planes(
    som: Map,
    names: Sequence[object] | None = None,
    *,
    shared_scale: bool = False,
    only: Sequence[object] | None = None,
    regions: ArrayLike | None = None,
    columns: int | None = None,
) -> Scene:
    """Draw one small map per column of the data, or per name in `only`, coloured by its weights.

    Each plane spans its own range, printed in the data's units. With `shared_scale`, one scale
    spans them all, in the units that the map was trained in.
    """
    titles = column_titles(som.column_names_ if names is None else names, som.n_features_in_)
    shown = list(range(len(titles))) if only is None else _find(only, titles)
    check_panels(len(shown), columns)
    planes = (som.weights_ if shared_scale else som.scaling_.invert(som.weights_)).T[shown]
    scaling = "" if som.scaling_.kind == "none" else f" ({som.scaling_.kind})"
    shared = Scale.of(planes, "levels", _("weight") + scaling) if shared_scale else None
    panels = [
        _tiles(som, regions, plane, title=str(titles[n]), scale=shared or Scale.of(plane, "levels"))
        for n, plane in zip(shown, planes, strict=True)
    ]
    return scene(*panels, across=columns, caption="" if shared else _("each plane's own range"))


def pie_plane(
    som: Map,
    names: Sequence[object] | None = None,
    *,
    shares: ArrayLike | None = None,
    most: int = 11,
    regions: ArrayLike | None = None,
    colors: Colors | None = None,
) -> Tiles:
    """Draw each unit's weights, or its row of `shares`, as a pie.

    The `most` largest columns get a colour each, and the rest share a grey slice. On a map of
    over 1,000 units, each unit takes the colour of its largest slice instead.
    """
    lattice, amounts = grid_of(som), _amounts(som, shares)
    known = som.column_names_ if names is None and shares is None else names
    titles = column_titles(known, amounts.shape[1])
    kept = np.sort(np.argsort(-amounts.sum(axis=0), kind="stable")[: check_count("most", most)])
    keys = [LegendEntry(str(titles[column]), n, "cell") for n, column in enumerate(kept)]
    slices = amounts[:, kept]
    if rest := len(titles) - len(kept):
        slices = np.column_stack([slices, np.delete(amounts, kept, axis=1).sum(axis=1)])
        others = ngettext("{count:,} other", "{count:,} others", rest).format(count=rest)
        keys.append(LegendEntry(others, FAINT if lattice.n_units <= MOST_PIES else MUTED, "cell"))
    palette = palette_of([titles[column] for column in kept], colors)
    tiles = _tiles(som, regions, legend=keys, palette=palette)
    if lattice.n_units <= MOST_PIES:
        return replace(tiles, marks=[unit_pies(lattice, slices, [key.color for key in keys])])
    color_of = np.full(len(titles), MUTED)
    color_of[kept] = np.arange(len(kept))
    largest = np.where(amounts.any(axis=1), color_of[amounts.argmax(axis=1)], FAINT)
    return replace(tiles, colors=largest, note=_("largest share"))


def unit_pies(lattice: Lattice, slices: Matrix, colors: ArrayLike) -> Pies:
    """Return a pie on each unit's tile."""
    return Pies(tile_centres(lattice), slices, np.full(len(slices), 0.44), np.asarray(colors))


def hits(som: Map, rows: ArrayLike, *, regions: ArrayLike | None = None) -> Tiles:
    """Colour each unit by the rows it wins. `rows` is a table, or each row's winning unit."""
    counts = np.bincount(_winners(som, rows), minlength=grid_of(som).n_units)
    scale = Scale("heat", 0, int(counts.max()), _("rows per unit"))
    texts = [str(count or "") for count in counts.tolist()]
    return _tiles(som, regions, values=np.where(counts, counts, np.nan), texts=texts, scale=scale)


def hits_by_label(
    som: Map,
    rows: ArrayLike,
    labels: ArrayLike,
    *,
    regions: ArrayLike | None = None,
    columns: int | None = None,
) -> Scene:
    """Draw one small hit map per label, such as a species, each scaled to its busiest unit."""
    units, panels = _winners(som, rows), []
    names, indices = categories(labels, len(units))
    check_panels(len(names), columns)
    table = cross_counts(indices, units, (len(names), grid_of(som).n_units))
    for name, counts in zip(names, table, strict=True):
        keys = {"scale": Scale("heat", 0, int(counts.max())), "note": f"n = {counts.sum():,}"}
        values = np.where(counts, counts, np.nan)
        panels.append(_tiles(som, regions, values, title=str(name), **keys))
    return scene(*panels, across=columns, caption=_("rows per unit, within each panel"))


def labels(
    som: Map,
    rows: ArrayLike,
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    regions: ArrayLike | None = None,
    colors: Colors | None = None,
) -> Tiles:
    """Write in each unit the labels of its rows, commonest first; "+3" counts those with no room.

    A unit is tinted by the commonest of its rows' `groups`, or without them by its region.
    """
    count, units = grid_of(som).n_units, _winners(som, rows)
    names, indices = categories(labels, len(units))
    names = [" ".join(str(name).split()) for name in names]  # each on one line
    found = _commonest_first(units, indices, count)
    key: list[object] = []
    tints = np.full(count, FAINT)
    if groups is not None:
        key, kinds = categories(groups, len(units), "groups")
        tints = np.array([next(iter(k), FAINT) for k in _commonest_first(units, kinds, count)])
    elif regions is not None:
        key, tints = categories(regions, count, "regions")
    return _tiles(
        som,
        regions,
        colors=tints,
        texts=["\n".join(names[index] for index in tally) for tally in found],
        tallies=[tuple(tally.values()) for tally in found],
        legend=[LegendEntry(str(name), n, "cell") for n, name in enumerate(key)],
        palette=palette_of(key, colors),
    )


def grid_of(som: Map) -> Lattice:
    """Return a map's lattice, unless its units have no places of their own."""
    if som.lattice_.kind == "graph":
        raise ValueError(
            "This figure needs units on a grid, and these form a graph. "
            "Draw them over the data with plot_mesh."
        )
    return som.lattice_


def expanded_heights(som: Map) -> tuple[Matrix, Matrix]:
    """Return the (x, y) of each cell of the expanded U-matrix, and its height.

    A cell between two units lies at their midpoint.
    """
    heights = np.atleast_2d(som.u_matrix(expanded=True))
    row, column = np.indices(heights.shape, dtype=float)
    if som.lattice_.kind == "hexagonal":
        column, row = column + np.array([0, 0.5, 1, 0.5])[row.astype(int) % 4], row * ROW_HEIGHT
    return np.stack([column, row], axis=-1) / 2, heights


def region_hearts(lattice: Lattice, regions: Indices) -> list[int]:
    """Return the middle unit of each region's largest patch, and of other large patches."""
    inner = lattice.edges[regions[lattice.edges[:, 0]] == regions[lattice.edges[:, 1]]]
    patches, centres = connected_components(lattice.n_units, inner), tile_centres(lattice)
    sizes, hearts = np.bincount(patches), list[int]()
    for patch in np.argsort(-sizes, kind="stable"):
        members = np.flatnonzero(patches == patch)
        is_large = len(hearts) < MOST_BADGES and len(members) * 300 >= lattice.n_units
        if is_large or regions[members[0]] not in regions[hearts]:
            # The median, unlike the mean, stays within the bulk of a patch that has a long arm.
            middle = np.median(centres[members], axis=0)
            hearts.append(int(members[best_matching_unit(centres[members], middle)]))
    return hearts


def _tiles(som: Map, regions: ArrayLike | None, values: Any = None, **parts: Any) -> Tiles:
    lattice = grid_of(som)
    numbers = None if regions is None else categories(regions, lattice.n_units, "regions")[1]
    return Tiles(lattice, values, regions=numbers, **parts)


def _with_badges(tiles: Tiles, regions: ArrayLike, colors: Colors | None) -> Tiles:
    """Put a numbered badge in each region. Regions that are not small numbers get a legend too."""
    names, indices = categories(regions, tiles.lattice.n_units, "regions")
    tiles = replace(tiles, regions=indices, palette=palette_of(names, colors))
    if len(names) > MOST_BADGES:
        return tiles
    numbered = all(type(name) is int and 0 <= name < 100 for name in names)
    hearts = region_hearts(tiles.lattice, indices)
    texts = [str(names[index] if numbered else index + 1) for index in indices[hearts]]
    badges = Texts(tile_centres(tiles.lattice)[hearts], texts, indices[hearts], plated=True)
    keys = [LegendEntry(f"{n + 1}. {name}", n, "unit") for n, name in enumerate(names)]
    return replace(tiles, marks=[badges], legend=() if numbered else keys)


def _winners(som: Map, rows: ArrayLike) -> Indices:
    """Return each row's unit, given either a table or the units themselves."""
    if np.ndim(rows) != 1:
        return som.winners(rows)
    units, last = np.asarray(rows), som.lattice_.n_units - 1
    if units.dtype.kind not in "iu" or not len(units) or units.min() < 0 or units.max() > last:
        raise ValueError(f"rows must be a table, or one unit from 0 to {last} for each row.")
    return units.astype(np.intp)


def _commonest_first(units: Indices, kinds: Indices, count: int) -> list[dict[int, int]]:
    """Return, for each of so many units, how many rows of each kind it wins."""
    span = int(kinds.max()) + 1
    pairs, sizes = np.unique(units * span + kinds, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    found: list[dict[int, int]] = [{} for _unit in range(count)]
    for pair, size in zip(pairs[order].tolist(), sizes[order].tolist(), strict=True):
        found[pair // span][pair % span] = size
    return found


def _find(wanted: Sequence[object], titles: list[object]) -> list[int]:
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    if not wanted or any(name not in titles for name in wanted):
        raise ValueError(f"only must name some of the columns {titles}; got {wanted}.")
    return [titles.index(name) for name in wanted]


def _amounts(som: Map, shares: ArrayLike | None) -> Matrix:
    amounts = som.scaling_.invert(som.weights_) if shares is None else np.asarray(shares, float)
    if amounts.ndim != 2 or len(amounts) != som.lattice_.n_units or not np.isfinite(amounts).all():
        raise ValueError(
            f"shares must hold a row of numbers for each of {len(som.weights_)} units."
        )
    # A map of proportions may overshoot a little below zero; real negative values have no slice.
    if amounts.min() < -0.1 * amounts.max():
        raise ValueError(
            "A pie needs amounts of 0 or more, such as proportions, and some here are negative. "
            "Use plot_component_planes."
        )
    return amounts.clip(min=0)
