"""Where rows land on a map: how many, and with which labels."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array, Indices, cross_counts, group_sums
from neuralkit.plots.cells import Mosaic
from neuralkit.plots.keys import add_color_bar, add_legend, add_note
from neuralkit.plots.lettering import LINE_HEIGHT, literal, points_per_unit, text_width, write
from neuralkit.plots.panels import lay_out_panels
from neuralkit.plots.regions import draw_borders
from neuralkit.plots.style import BLUE, COUNT, PALE, Colors, categories, ink_on, shades, tint
from neuralkit.som.base import Map

LABEL_SIZE = 7  # points
SMALLEST_CELL = 1.8  # points; a single coloured cell smaller than this goes unseen


def plot_hits(
    som: Map, rows: ArrayLike, *, regions: ArrayLike | None = None, ax: Axes | None = None
) -> Axes:
    """Colour each unit by the rows it wins. `rows` is a table, or each row's winning unit."""
    cells = Mosaic.of(som.lattice_)
    hits = np.bincount(winners(som, rows), minlength=len(cells.centres))
    colors = _hit_colors(hits, hits.max())
    ax = cells.frame(ax)
    cells.fill(ax, colors, edge="white")
    em = min(0.42, 0.8 / text_width(str(hits.max())))
    if em * points_per_unit(ax) >= 5:
        for unit in np.flatnonzero(hits):
            x, y = cells.centres[unit]
            write(ax, x, y, str(hits[unit]), em, color=ink_on(colors[unit]))
    draw_borders(ax, cells, som.lattice_, regions)
    add_color_bar(ax, 0, int(hits.max()), COUNT, _("rows per unit"), whole=True)
    return ax


def plot_hits_by_label(
    som: Map,
    rows: ArrayLike,
    labels: ArrayLike,
    *,
    regions: ArrayLike | None = None,
    columns: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one small hit map per label, such as a species, each scaled to its busiest unit."""
    units = winners(som, rows)
    names, indices, _hues = categories(labels, len(units))
    sizes = [f"n = {size:,}" for size in np.bincount(indices)]
    ax, cells = lay_out_panels(ax, som.lattice_, names, sizes, columns)
    draw_borders(ax, cells, som.lattice_, regions)
    if points_per_unit(ax) < SMALLEST_CELL:
        _dot_hits(ax, cells, units, indices)
        return ax
    hits = cross_counts(indices, units, (len(names), som.lattice_.n_units))
    cells.fill(ax, _hit_colors(hits, hits.max(axis=1, keepdims=True)).reshape(-1, 4))
    add_color_bar(
        ax, 0, 1, COUNT, _("rows per unit, within each panel"), ends=(_("none"), _("most"))
    )
    return ax


def plot_labels(
    som: Map,
    rows: ArrayLike,
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    regions: ArrayLike | None = None,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Write in each unit the labels of its rows, commonest first; "+3" counts those with no room.

    A unit is tinted by the commonest of its rows' `groups`, or without them by its region.
    """
    cells, units = Mosaic.of(som.lattice_), winners(som, rows)
    names, indices, _hues = categories(labels, len(units))
    # A cell is as wide as the longest label, and as tall as a crowded unit needs, within reason.
    crowd = min(4, max(map(len, commonest_first(units, indices).values())))
    ems = float(np.clip(max(1.4 * crowd, *(text_width(str(n)) + 0.1 for n in names)), 3.6, 8))
    fills = np.tile(to_rgba("#f4f4f4"), (len(cells.centres), 1))
    key: list[object] = []
    if groups is not None:
        key, kinds, hues = categories(groups, len(units), "groups", colors)
        for unit, ranked in commonest_first(units, kinds).items():
            fills[unit] = tint(hues[ranked[0]], 0.55)[0]
    elif regions is not None:
        key, kinds, hues = categories(regions, len(fills), "regions", colors)
        fills = tint(hues, 0.45)[kinds]
    ax = cells.frame(ax, min(ems * LABEL_SIZE / 72 / 0.9, 12 / cells.size.max()))
    cells.fill(ax, fills, edge="white")
    draw_borders(ax, cells, som.lattice_, regions)
    _write_labels(ax, cells, units, indices, names, ems)
    if key:
        add_legend(ax, key, list(tint(hues, 0.55 if groups is not None else 0.45)))
    return ax


def winners(som: Map, rows: ArrayLike) -> Indices:
    """Return each row's unit, given either a table or the units themselves."""
    if np.ndim(rows) != 1:
        return som.winners(rows)
    units, last = np.asarray(rows), som.lattice_.n_units - 1
    if units.dtype.kind not in "iu" or not len(units) or units.min() < 0 or units.max() > last:
        raise ValueError(f"rows must be a table, or one unit from 0 to {last} for each row.")
    return units.astype(np.intp)


def commonest_first(places: Indices, kinds: Indices) -> dict[int, list[int]]:
    """Return, for each place, the kinds found there from the commonest to the rarest."""
    span = kinds.max() + 1
    pairs, counts = np.unique(places * span + kinds, return_counts=True)
    found: dict[int, list[int]] = {}
    for pair in pairs[np.argsort(-counts, kind="stable")].tolist():
        found.setdefault(pair // span, []).append(pair % span)
    return found


def _write_labels(
    ax: Axes, cells: Mosaic, units: Indices, indices: Indices, names: list[object], ems: float
) -> None:
    # Where one cell has no room for legible text, a square block of cells shares its labels.
    scale = points_per_unit(ax)
    fits = 0.92 * scale >= min(ems, 4.5) * (LABEL_SIZE - 2)
    side = 1 if fits else math.ceil(ems * LABEL_SIZE / 0.9 / scale)
    places = np.floor(cells.centres / cells.steps + 0.01).astype(np.intp)
    last = np.maximum((places.max(axis=0) + 1) // side - 1, 0)  # it takes what is left over
    column, row = np.minimum(places // side, last).T
    blocks = np.unique(row * (column.max() + 1) + column, return_inverse=True)[1]
    middles = group_sums(cells.centres, blocks, blocks.max() + 1) / np.bincount(blocks)[:, None]
    width = 0.92 * side
    em = float(np.clip(width / ems, (LABEL_SIZE - 2) / scale, (LABEL_SIZE + 2) / scale))
    lines = int(np.clip(0.92 * side * cells.steps[1] / (em * LINE_HEIGHT), 2, 5))
    for block, ranked in commonest_first(blocks[units], indices).items():
        shown = ranked if len(ranked) <= lines else ranked[: lines - 1]
        each = 2 if len(ranked) == 1 else 1  # among others, a wrapped name would read as two
        texts = [literal(names[index], width / em, each) for index in shown]
        texts += [f"+{len(ranked) - len(shown):,}"] * (len(shown) < len(ranked))
        write(ax, middles[block, 0], middles[block, 1], "\n".join(texts), em)
    if side > 1:
        add_note(ax, _("Labels are pooled over blocks of {side} × {side} units.").format(side=side))


def _dot_hits(ax: Axes, cells: Mosaic, units: Indices, panels: Indices) -> None:
    (left, top), (right, bottom) = cells.box
    outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    ax.add_collection(PolyCollection(list(cells.panels[:, None] + outline), facecolors=PALE))
    dots = np.unique(cells.panels[panels] + cells.centres[units], axis=0)
    ax.plot(*dots.T, "o", color=BLUE, markersize=2, markeredgewidth=0, zorder=4)
    add_note(ax, _("Each dot is a unit that wins rows."))


def _hit_colors(hits: Indices, most: ArrayLike) -> Array:
    colors = shades(hits, 0, most, COUNT)
    colors[hits == 0] = to_rgba(PALE)
    return colors
