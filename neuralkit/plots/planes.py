"""What a map's units have learned, column by column."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from numpy.typing import ArrayLike

from neuralkit.language import _, ngettext
from neuralkit.matrix import Matrix, Vector, as_vector, check_count
from neuralkit.plots.cells import Mosaic
from neuralkit.plots.keys import add_color_bar, add_legend
from neuralkit.plots.lettering import numbers
from neuralkit.plots.panels import lay_out_panels
from neuralkit.plots.regions import draw_borders
from neuralkit.plots.style import PALE, SEQUENTIAL, Colors, categories, palette, shades
from neuralkit.scenes.paper import column_titles
from neuralkit.som.base import Map

MOST_PIES = 1000  # beyond this, pies are too small to read
OTHER = "#c4c4c4"


def plot_component_planes(
    som: Map,
    names: Sequence[object] | None = None,
    *,
    shared_scale: bool = False,
    only: Sequence[object] | None = None,
    regions: ArrayLike | None = None,
    columns: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one small map per column of the data, or per name in `only`, coloured by its weights.

    Each plane spans its own range, printed in the data's units. With `shared_scale`, one scale
    spans them all, in the units that the map was trained in.
    """
    titles = column_titles(som.column_names_ if names is None else names, som.n_features_in_)
    shown = list(range(len(titles))) if only is None else _find(only, titles)
    planes = (som.weights_ if shared_scale else som.scaling_.invert(som.weights_)).T[shown]
    low, high = planes.min(axis=1, keepdims=True), planes.max(axis=1, keepdims=True)
    ranges = ["" if shared_scale else _span(plane) for plane in planes]
    ax, cells = lay_out_panels(ax, som.lattice_, [titles[each] for each in shown], ranges, columns)
    if shared_scale:
        low, high = np.asarray(low.min()), np.asarray(high.max())
        scaling = "" if som.scaling_.kind == "none" else f" ({som.scaling_.kind})"
        add_color_bar(ax, float(low), float(high), SEQUENTIAL, _("weight") + scaling)
    else:
        add_color_bar(ax, 0, 1, SEQUENTIAL, _("each plane's own range"), ends=(_("low"), _("high")))
    cells.fill(ax, shades(planes, low, high, SEQUENTIAL).reshape(-1, 4))
    draw_borders(ax, cells, som.lattice_, regions, "white")
    return ax


def plot_unit_values(
    som: Map,
    values: ArrayLike,
    label: object = None,
    *,
    regions: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Colour each unit by any number of yours. A unit whose value is NaN stays pale."""
    cells, given = Mosaic.of(som.lattice_), np.asarray(values, dtype=float)
    known = ~np.isnan(given)
    as_vector(np.where(known, given, 0), "values", len(cells.centres))
    low, high = (given[known].min(), given[known].max()) if known.any() else (0, 0)
    ax = cells.frame(ax)
    cells.fill(ax, np.where(known[:, None], shades(given, low, high, SEQUENTIAL), (0.9,) * 4))
    draw_borders(ax, cells, som.lattice_, regions, "white")
    add_color_bar(ax, low, high, SEQUENTIAL, _("value") if label is None else label)
    return ax


def plot_pie_plane(
    som: Map,
    names: Sequence[object] | None = None,
    *,
    shares: ArrayLike | None = None,
    most: int = 11,
    regions: ArrayLike | None = None,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each unit's weights, or its row of `shares`, as a pie.

    The `most` largest columns get a colour each, and the rest share a grey slice. On a map of
    over 1,000 units, each unit takes the colour of its largest slice instead.
    """
    cells = Mosaic.of(som.lattice_)
    amounts = _amounts(som, shares)
    known = som.column_names_ if names is None and shares is None else names
    titles = column_titles(known, amounts.shape[1])
    kept = np.sort(np.argsort(-amounts.sum(axis=0), kind="stable")[: check_count("most", most)])
    legend = [titles[each] for each in kept]
    hues = palette(len(kept))
    if colors is not None:
        hues = [categories([title], 1, colors=colors)[2][0] for title in legend]
    slices = amounts[:, kept]
    if rest := len(titles) - len(kept):
        slices = np.column_stack([slices, np.delete(amounts, kept, axis=1).sum(axis=1)])
        others = ngettext("{count:,} other", "{count:,} others", rest).format(count=rest)
        legend, hues = [*legend, others], [*hues, OTHER]
    ax = cells.frame(ax)
    if len(slices) > MOST_PIES:
        slot = np.full(len(titles), len(kept))
        slot[kept] = np.arange(len(kept))
        largest = np.where(amounts.any(axis=1), slot[amounts.argmax(axis=1)], -1)
        cells.fill(ax, np.array([*hues, PALE])[largest])
    else:
        cells.fill(ax, "#f6f6f6", edge="white")
        pies = PathCollection(pie_slices(cells.centres, slices), facecolors=hues, linewidths=0)
        ax.add_collection(pies, autolim=False)
    draw_borders(ax, cells, som.lattice_, regions)
    add_legend(ax, legend, hues, title=_("largest share") if len(slices) > MOST_PIES else "")
    return ax


def pie_slices(centres: Matrix, amounts: Matrix, radius: float = 0.44) -> list[Path]:
    """Return one path per column: its slice of every pie, clockwise from the top."""
    totals = amounts.sum(axis=1, keepdims=True)
    sweeps = 2 * np.pi * amounts / np.where(totals > 0, totals, 1)
    starts = np.cumsum(sweeps, axis=1) - sweeps
    paths = []
    for start, sweep in zip(starts.T, sweeps.T, strict=True):
        # An arc gets a corner every 12 degrees; a slice of under a degree cannot be seen.
        corners = np.where(sweep > np.radians(1), np.ceil(sweep / np.radians(12)) + 2, 0)
        pie = np.repeat(np.arange(len(centres)), corners.astype(int))
        place = np.arange(len(pie)) - np.searchsorted(pie, pie)  # 0 is the pie's centre
        angles = start[pie] + sweep[pie] * (place - 1) / (corners[pie] - 2)
        rim = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
        codes = np.where(place == 0, Path.MOVETO, Path.LINETO)
        paths.append(Path(centres[pie] + rim * (place > 0)[:, None], codes))
    return paths


def _find(wanted: Sequence[object], titles: list[object]) -> list[int]:
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    if not wanted or any(name not in titles for name in wanted):
        raise ValueError(f"only must name some of the columns {titles}; got {wanted}.")
    return [titles.index(name) for name in wanted]


def _span(plane: Vector) -> str:
    low, high = float(plane.min()), float(plane.max())
    # Beside a large end, a tiny one reads better as 0.
    low, high = (end if abs(end) > 1e-3 * (high - low) else 0 for end in (low, high))
    first, last = numbers([low, high])
    return _("{low} to {high}").format(low=first, high=last)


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
