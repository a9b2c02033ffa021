"""Weight matrices, patterns of pixels, and how many of them a Hopfield network holds."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Array, Matrix, as_matrix
from neuralkit.memory import HEBBIAN_CAPACITY, Capacity, Hopfield
from neuralkit.plots.canvas import prepare
from neuralkit.plots.keys import add_color_bar, add_legend, add_level
from neuralkit.plots.lettering import number, text_width, write
from neuralkit.plots.panels import lay_out_panels
from neuralkit.plots.style import DIVERGING, MARKERS, ink_on, palette, shades, style_chart
from neuralkit.scenes.charts import thinned
from neuralkit.scenes.paper import column_titles
from neuralkit.som.lattice import Lattice

MOST_NUMBERED = 12  # rows or columns


def plot_weights(weights: Hopfield | ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw a Hopfield network's weights, or any matrix. A small one shows its numbers.

    Past 600 rows or columns, only evenly spaced ones are drawn.
    """
    matrix = as_matrix(weights.weights_ if isinstance(weights, Hopfield) else weights, "weights")
    ax = frame_matrix(ax, matrix.shape)
    reach = draw_matrix(ax, thinned(matrix), matrix.shape)
    add_color_bar(ax, -reach, reach, DIVERGING, _("weight"))
    return ax


def plot_patterns(
    patterns: ArrayLike,
    titles: Sequence[object] | None = None,
    *,
    shape: tuple[int, int] | None = None,
    columns: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw patterns as small pictures, darkest where highest.

    Give one flat pattern, a table with one per row, or a stack of pictures. Flat patterns are
    folded to `shape`, or else into a square if they fill one.
    """
    given = np.atleast_2d(patterns)
    rows = as_matrix(given.reshape(len(given), math.prod(given.shape[1:])), "patterns")
    shape = picture_shape(given.shape[1:]) if shape is None else shape
    if np.shape(shape) != (2,) or math.prod(shape) != rows.shape[1]:
        raise ValueError(f"shape must be (rows, columns) with {rows.shape[1]} cells; got {shape}.")
    blank = [""] * len(rows)
    names = blank if titles is None else column_titles(list(titles), len(rows), "titles")
    ax, cells = lay_out_panels(ax, Lattice.grid(shape), names, blank, columns, widest=1.0)
    cells.fill(ax, pixel_colors(rows).reshape(-1, 4), edge="white")
    return ax


def plot_capacity(results: Capacity | Sequence[Capacity], *, ax: Axes | None = None) -> Axes:
    """Draw the share of patterns recalled against the load, for one experiment or several."""
    runs = [results] if isinstance(results, Capacity) else list(results)
    ax, hues = prepare(ax, (5, 3.1)), palette(len(runs))
    for index, run in enumerate(runs):
        order, marker = np.argsort(run.loads), MARKERS[index % len(MARKERS)]
        ax.plot(run.loads[order], run.recalled[order], color=hues[index], marker=marker, ms=4)
    theory = _("Hebb's rule, in theory: {load}").format(load=HEBBIAN_CAPACITY)
    add_level(ax, HEBBIAN_CAPACITY, theory)
    ax.set_ylim(-0.04, 1.04)
    style_chart(ax, _("patterns stored per unit"), _("share of patterns recalled"))
    key = _("{rule}, {count:,} units")
    add_legend(ax, [key.format(rule=run.rule, count=run.n_units) for run in runs], hues, MARKERS)
    return ax


def picture_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return the rows and columns in which to draw a pattern of the given shape."""
    if len(shape) == 2:
        return shape[0], shape[1]
    size = math.prod(shape)
    side = math.isqrt(size)
    # Four units are usually a row of bits in a worked example, and not a picture.
    return (side, side) if side * side == size > 4 else (1, size)


def pixel_colors(values: Array) -> Array:
    """Return greys from pale, for 0 or the lowest value, to dark, for 1 or the highest."""
    known = values[~np.isnan(values)]
    low, high = min(0, known.min()), 1 if np.isin(known, (-1, 0, 1)).all() else known.max()
    margin = 0.25 * (high - low)  # keeps "off" apart from the paper
    return shades(values, low - margin, high + margin / 2, "Greys")


def frame_matrix(ax: Axes | None, shape: tuple[int, ...]) -> Axes:
    """Return axes that number a matrix's rows and columns from 0."""
    sides = np.array(shape[::-1])
    axes = prepare(ax, tuple(np.maximum(sides * min(0.55, 4.4 / sides.max()), 0.55)))
    axes.set(xlim=(-0.5, sides[0] - 0.5), ylim=(sides[1] - 0.5, -0.5))
    axes.set_aspect("equal" if sides.max() <= max(8 * sides.min(), MOST_NUMBERED) else "auto")
    style_chart(axes, _("column"), _("row"))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.spines[:].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5]))
    return axes


def draw_matrix(ax: Axes, matrix: Matrix, shape: tuple[int, ...]) -> float:
    """Paint a matrix over cells of the given shape, white at 0, and return its largest size."""
    reach = float(np.abs(matrix).max()) or 1.0
    colors = shades(matrix, -reach, reach, DIVERGING)
    extent = (-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5)
    ax.imshow(colors, extent=extent, origin="upper", aspect=ax.get_aspect(), interpolation="none")
    if max(shape) <= MOST_NUMBERED:
        texts = {place: number(value) for place, value in np.ndenumerate(matrix)}
        em = min(0.4, 0.9 / max(map(text_width, texts.values())))
        for (row, column), text in texts.items():
            write(ax, column, row, text, em, color=ink_on(colors[row, column]))
    return reach
