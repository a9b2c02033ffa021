"""The U-matrix three ways: as cells, as a curve along a line of units, and as a landscape."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from neuralkit.language import N_, _
from neuralkit.matrix import Matrix, Vector
from neuralkit.plots.canvas import prepare
from neuralkit.plots.cells import Mosaic, check_grid
from neuralkit.plots.keys import add_color_bar, add_note
from neuralkit.plots.lettering import FONT_SIZE
from neuralkit.plots.regions import draw_borders, name_regions
from neuralkit.plots.style import BLUE, DISTANCE, ORANGE, Colors, shades, style_chart
from neuralkit.som.base import Map
from neuralkit.som.lattice import ROW_HEIGHT

MOST_DOTS = 1000
_WRAPPING = {
    "ring": N_("The two ends are neighbours."),
    "cylinder": N_("The left and right edges are neighbours."),
    "torus": N_("Opposite edges are neighbours."),
}


def plot_u_matrix(
    som: Map,
    *,
    regions: ArrayLike | None = None,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the expanded U-matrix: pale valleys are clusters, and dark ridges lie between them.

    Dotted cells are the units. A 3-D map is drawn layer by layer, without the cells in between.
    """
    lattice = som.lattice_
    units, (cells, heights) = Mosaic.of(lattice), u_matrix_cells(som)
    low, high = heights.min(), heights.max()
    ax = units.frame(ax)
    cells.fill(ax, shades(heights, low, high, DISTANCE))
    if len(units.centres) <= MOST_DOTS and cells.spacing < 1:
        ax.plot(*units.centres.T, "o", color="0.45", markersize=1.8, markeredgewidth=0)
    if regions is not None:
        draw_borders(ax, units, lattice, regions, "white", 3)  # a rim, to show on dark ridges
        draw_borders(ax, units, lattice, regions, width=1.4)
        name_regions(ax, lattice, regions, colors)
    add_color_bar(ax, low, high, DISTANCE, _("distance between neighbouring units"))
    notes = [_("Layers run from left to right.")] * (len(lattice.shape) == 3)
    notes += [_(_WRAPPING[lattice.topology])] if lattice.topology in _WRAPPING else []
    if notes:
        add_note(ax, " ".join(notes))
    return ax


def plot_u_vector(som: Map, X: ArrayLike | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each unit's distance to its neighbours along a line or a ring: peaks part clusters.

    Given the rows X, a second curve raises the units that win few of them.
    """
    shape = som.lattice_.shape
    check_grid(som.lattice_)
    if max(shape) != np.prod(shape):
        raise ValueError("A U-vector needs a line or a ring of units. Use plot_u_matrix.")
    heights = som.u_matrix().ravel()
    units = np.arange(len(heights))
    ax = prepare(ax, (5.4, 2.4))
    ax.fill_between(units, heights, color=BLUE, alpha=0.15, linewidth=0)
    ax.plot(units, heights, color=BLUE, marker="o" * (len(units) <= 120), ms=3, label=_("distance"))
    if X is not None:
        weighted = som.hit_weighted_u_matrix(X).ravel()
        ax.plot(units, weighted, "--", color=ORANGE, label=_("weighted by hits"))
        ax.margins(y=0.2)  # room for the legend above the peaks
        ax.legend(loc="upper right", ncols=2, frameon=False, fontsize=8.5, borderaxespad=0)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    style_chart(ax, _("unit"), _("distance to neighbours"))
    return ax


def plot_relief(som: Map, *, ax: Axes | None = None) -> Axes:
    """Draw the U-matrix as a landscape. An `ax` of your own must have `projection="3d"`."""
    lattice = som.lattice_
    check_grid(lattice)
    if len(lattice.shape) != 2 or min(lattice.shape) < 2:
        raise ValueError("A relief needs a 2-D grid of at least 2 × 2 units. Use plot_u_matrix.")
    heights = som.u_matrix(expanded=True)
    x, y = _places(heights.shape, lattice.kind == "hexagonal").T.reshape(2, *heights.shape)
    solid: Any = prepare(ax, (5.4, 4.6), solid=True)
    # Every cell is drawn, up to 200 a side: skipping some could skip a ridge.
    solid.plot_surface(x, y, heights, cmap=DISTANCE, rcount=200, ccount=200, antialiased=False)
    solid.collections[-1].set_rasterized(heights.size > MOST_DOTS)
    solid.invert_yaxis()
    solid.view_init(elev=48, azim=-62)
    solid.set_box_aspect((np.ptp(x), np.ptp(y), 0.33 * max(np.ptp(x), np.ptp(y))), zoom=0.9)
    solid.set(xticks=[], yticks=[], zlim=(0, np.nanmax(heights) or 1))
    solid.zaxis.set_major_locator(MaxNLocator(3))
    solid.tick_params(labelsize=FONT_SIZE - 1)
    solid.set_xlabel(_("columns"), size=FONT_SIZE, labelpad=-10)
    solid.set_ylabel(_("rows"), size=FONT_SIZE, labelpad=-10)
    solid.set_zlabel(_("distance"), size=FONT_SIZE)
    relief: Axes = solid
    return relief


def u_matrix_cells(som: Map) -> tuple[Mosaic, Vector]:
    """Return the cells of the U-matrix, expanded unless the map is 3-D, and their heights."""
    lattice = som.lattice_
    if len(lattice.shape) == 3:
        return Mosaic.of(lattice), som.u_matrix().ravel()[lattice.cells]
    heights, hexagonal = np.atleast_2d(som.u_matrix(expanded=True)), lattice.kind == "hexagonal"
    present = ~np.isnan(heights.ravel())
    cells = Mosaic(_places(heights.shape, hexagonal)[present], hexagonal, 0.5)
    return cells, heights.ravel()[present]


def _places(shape: tuple[int, ...], hexagonal: bool) -> Matrix:
    """Return each cell's (x, y), such that a cell between two units lies at their midpoint."""
    row, column = np.indices(shape).reshape(2, -1)
    if not hexagonal:
        return np.column_stack([column, row]) / 2
    return np.column_stack([column + np.array([0, 0.5, 1, 0.5])[row % 4], row * ROW_HEIGHT]) / 2
