"""Panels made of cells, on paper: a map's tiles, small pictures, and grids of numbers.

Neighbours are 1 apart and row 0 is at the top. Many small panels share one pair of axes.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.patches import Rectangle
from matplotlib.path import Path

from neuralkit.language import _
from neuralkit.matrix import Array, Matrix, Vector, group_sums
from neuralkit.plots.canvas import bare_axes, prepare, size_in_points, size_is_free
from neuralkit.plots.planes import draw_marks, whole_ticks
from neuralkit.plots.style import (
    BLUE,
    INK,
    LINE_HEIGHT,
    ORANGE,
    PALE,
    add_color_bar,
    add_note,
    hue,
    ink_on,
    literal,
    numbers,
    points_per_unit,
    shades,
    style_chart,
    text_width,
    tint,
    write,
)
from neuralkit.scenes.charts import thinned
from neuralkit.scenes.shapes import FAINT, Grid, Pictures, Scale, Tiles, tile_centres, tile_corners
from neuralkit.som.lattice import ROW_HEIGHT, Lattice

MOST_POLYGONS = 800  # more cells than this are painted into one image, which is faster and smaller
MOST_DOTS = 1000  # on the units of an expanded U-matrix
MOST_NUMBERED = 12  # rows or columns of a grid
PIXEL_BUDGET = 1_000_000
SHEET_WIDTH, TITLE_SIZE = 9.0, 8 / 72  # inches
LABEL_SIZE = 7  # points
SMALLEST_CELL = 1.8  # points; a single coloured cell smaller than this goes unseen


@dataclass(frozen=True, eq=False)
class Mosaic:
    """Equal cells that tile the paper, repeated once per panel."""

    centres: Matrix  # (n_cells, 2) within a panel
    hexagonal: bool
    spacing: float = 1.0  # between neighbouring centres
    panels: Matrix = field(default_factory=lambda: np.zeros((1, 2)))  # each panel's shift

    @classmethod
    def of(cls, lattice: Lattice) -> Self:
        """Return one cell per unit."""
        return cls(tile_centres(lattice), lattice.kind == "hexagonal")

    @property
    def corners(self) -> Matrix:
        """The corners of a cell centred on the origin."""
        return self.spacing * tile_corners(self.hexagonal)

    @property
    def steps(self) -> Vector:
        """The distance between columns, and between rows."""
        return np.array([self.spacing, self.spacing * (ROW_HEIGHT if self.hexagonal else 1)])

    @property
    def box(self) -> Matrix:
        """The lowest and the highest (x, y) of one panel."""
        reach = self.corners.max(axis=0)
        return np.array([self.centres.min(axis=0) - reach, self.centres.max(axis=0) + reach])

    @property
    def size(self) -> Vector:
        """The width and height of one panel."""
        return np.asarray(self.box[1] - self.box[0])

    def tiled(self, count: int, columns: int, gaps: tuple[float, float]) -> Self:
        """Return `count` panels in rows, at least `gaps` apart."""
        pitch = np.ceil((self.size + gaps) / self.steps) * self.steps
        row, column = np.divmod(np.arange(count), columns)
        return replace(self, panels=np.column_stack([column, row]) * pitch)

    def frame(
        self, ax: Axes | None, inches: float | None = None, margins: tuple[float, float] = (0, 0)
    ) -> Axes:
        """Return bare axes around all the panels, with `margins` at their sides and above them.

        If the figure's size is free, one unit of the grid takes `inches`.
        """
        padding = 0.01 * self.size.max()
        low = self.box[0] - margins - padding
        high = self.box[1] + self.panels.max(axis=0) + (margins[0], 0) + padding
        longest = (high - low).max()
        inches = inches or min(0.6, np.clip(0.2 * longest, 4.8, 8) / longest)
        return bare_axes(ax, low, high, inches)

    def fill(self, ax: Axes, colors: Any, edge: str = "face") -> None:
        """Paint the cells: one colour for all, or one per cell, panel after panel."""
        count = len(self.panels) * len(self.centres)
        rgba = np.broadcast_to(to_rgba_array(colors), (count, 4))
        if count > MOST_POLYGONS:
            self._paint(ax, (rgba * 255).round().astype(np.uint8))
            return
        outlines = (self.panels[:, None] + self.centres).reshape(-1, 1, 2) + self.corners
        polygons = PolyCollection(list(outlines), facecolors=rgba, edgecolors=edge, linewidths=0.4)
        ax.add_collection(polygons, autolim=False)
        polygons.set_clip_on(False)

    def _paint(self, ax: Axes, rgba: Any) -> None:
        """Stamp each cell's shape into one image, on whose pixel grid all the centres lie."""
        sharp = 3 * self.spacing * points_per_unit(ax) + 2  # three pixels to a point
        across = max(1, int(min(sharp, math.sqrt(PIXEL_BUDGET / len(rgba)))) // 2 * 2)
        pixel = self.steps / across
        reach = np.arange(-across, across) + (0.5 if across > 1 else 0)
        near = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
        stamp = near[Path(self.corners * 1.001).contains_points(near * pixel)]
        origin = self.centres.min(axis=0) - self.steps
        spots = ((self.centres - origin) / pixel)[:, None] + stamp
        x, y = np.floor(spots + 0.25).astype(int).transpose(2, 0, 1)
        cell_at = np.full((y.max() + 1, x.max() + 1), -1)
        cell_at[y, x] = np.arange(len(self.centres))[:, None]
        height, width = cell_at.shape
        shifts = np.rint(self.panels / pixel).astype(int)
        image = np.zeros(shifts.max(axis=0)[::-1] + cell_at.shape, np.uint32)
        packed = rgba.view(np.uint32).reshape(len(shifts), -1)
        for (left, top), colors in zip(shifts, packed, strict=True):
            window = image[top : top + height, left : left + width]
            np.copyto(window, colors[cell_at], where=cell_at >= 0)
        start = origin - (pixel / 2 if across == 1 else 0)
        end = start + pixel * image.shape[::-1]
        extent = (start[0], end[0], end[1], start[1])
        pixels = image.view(np.uint8).reshape(*image.shape, 4)
        ax.imshow(pixels, extent=extent, origin="upper", interpolation="none")


def frame_tiles(ax: Axes | None, tiles: Tiles) -> Axes:
    """Return bare axes around a map, larger if its units bear labels."""
    cells = Mosaic.of(tiles.lattice)
    if not tiles.tallies:
        return cells.frame(ax)
    return cells.frame(ax, min(_label_ems(tiles) * LABEL_SIZE / 72 / 0.9, 12 / cells.size.max()))


def draw_tiles(ax: Axes, tiles: Tiles, hues: Sequence[str]) -> None:
    """Draw a map's tiles, with their borders, marks and texts."""
    cells, fills = Mosaic.of(tiles.lattice), _fills(tiles, hues)
    if tiles.finer and tiles.scale and not tiles.texts:
        places, values = tiles.finer
        finer = Mosaic(places, cells.hexagonal, 0.5)
        finer.fill(ax, shades(tiles.scale.levels(values), tiles.scale.ramp))
        if len(cells.centres) <= MOST_DOTS:
            ax.plot(*cells.centres.T, "o", color="0.45", markersize=1.8, markeredgewidth=0)
    else:
        cells.fill(ax, fills, "white" if tiles.texts or tiles.values is None else "face")
    draw_marks(ax, tiles.marks, hues)
    _draw_borders(ax, cells, tiles)
    if tiles.tallies:
        _write_labels(ax, cells, tiles)
    elif tiles.texts:
        _write_texts(ax, cells, tiles.texts, fills)


def tile_tint(tiles: Tiles) -> float:
    """Return how strong a map's colours are: paler under text, and full in pies."""
    if tiles.colors is None or (tiles.colors == FAINT).all():
        return 1
    return 0.5 if tiles.texts else 0.7


def draw_sheet(ax: Axes | None, maps: Sequence[Tiles], caption: str, columns: int | None) -> Axes:
    """Draw many small copies of one map on the same axes, over one colour bar.

    Unless they share a labelled scale, each has its note or its own range above it.
    """
    first, scale = maps[0], maps[0].scale or Scale("heat", 0, 1)
    captions = ["" if scale.label else each.note or _span(each.scale or scale) for each in maps]
    ax, cells = _lay_out_panels(ax, first.lattice, [each.title for each in maps], captions, columns)
    if scale.ramp == "heat" and points_per_unit(ax) < SMALLEST_CELL:
        _dot_units(ax, cells, maps)
    else:
        cells.fill(ax, np.vstack([_fills(each, ()) for each in maps]))
        ends = (_("none"), _("most")) if scale.ramp == "heat" else (_("low"), _("high"))
        add_color_bar(ax, scale if scale.label else Scale(scale.ramp, 0, 1, caption, ends))
    _draw_borders(ax, cells, first)
    return ax


def draw_pictures(ax: Axes | None, pictures: Pictures) -> Axes:
    """Draw small pictures under their captions, and return the axes that they needed."""
    levels, blank = pictures.levels, [""] * len(pictures.levels)
    names = [f"▶ {c}" if n == pictures.marked else c for n, c in enumerate(pictures.captions)]
    lattice = Lattice.grid(levels.shape[1:])
    ax, cells = _lay_out_panels(ax, lattice, names or blank, blank, pictures.across, widest=1.0)
    # The margin keeps a pixel that is off apart from the paper.
    ramp = (levels, pictures.scale.ramp) if pictures.scale else ((levels + 0.25) / 1.375, "Greys")
    cells.fill(ax, shades(*ramp).reshape(-1, 4), edge="white")
    return ax


def frame_grid(ax: Axes | None, grid: Grid) -> Axes:
    """Return axes that name a matrix's rows and columns, or number them from 0."""
    sides = np.array(grid.values.shape[::-1])
    axes = prepare(ax, tuple(np.maximum(sides * min(0.55, 4.4 / sides.max()), 0.55)))
    axes.set(xlim=(-0.5, sides[0] - 0.5), ylim=(sides[1] - 0.5, -0.5))
    axes.set_aspect("equal" if sides.max() <= max(8 * sides.min(), MOST_NUMBERED) else "auto")
    style_chart(axes, *grid.axes)
    axes.spines[:].set_visible(False)
    if not grid.title:  # which would need that place
        axes.xaxis.tick_top()
        axes.xaxis.set_label_position("top")
    for axis, names in ((axes.xaxis, grid.columns), (axes.yaxis, grid.rows)):
        axis.set_major_locator(whole_ticks())
        if names:
            axis.set_ticks(range(len(names)), [literal(name, 9) for name in names])
    if max(map(text_width, grid.columns), default=0) * 8 > points_per_unit(axes):
        axes.tick_params("x", labelrotation=90)
    return axes


def draw_grid(ax: Axes, grid: Grid) -> None:
    """Paint a matrix. A small one shows its numbers."""
    (rows, columns), scale = grid.values.shape, grid.scale or Scale.of(grid.values)
    colors = shades(scale.levels(thinned(grid.values)), scale.ramp)
    extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
    ax.imshow(colors, extent=extent, origin="upper", aspect=ax.get_aspect(), interpolation="none")
    for row, column in grid.lit:
        corner = column - 0.5, row - 0.5
        ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=ORANGE, lw=2.5, clip_on=False))
    if max(rows, columns) <= MOST_NUMBERED:
        texts = [[literal(text) for text in row] for row in grid.written]
        em = min(0.4, 0.9 / max(1, *(text_width(text) for row in texts for text in row)))
        for row, column in np.argwhere(~np.isnan(grid.values)).tolist():
            write(ax, column, row, texts[row][column], em, color=ink_on(colors[row, column]))


def _fills(tiles: Tiles, hues: Sequence[str]) -> Array:
    if tiles.values is not None and tiles.scale:
        fills = shades(tiles.scale.levels(tiles.values), tiles.scale.ramp)
        fills[np.isnan(tiles.values)] = to_rgba(PALE)
        return fills
    distinct, which = np.unique(np.asarray(tiles.colors), return_inverse=True)
    fills = tint([hue(color, hues) for color in distinct.tolist()], tile_tint(tiles))
    fills[distinct == FAINT] = to_rgba("#f4f4f4")
    return fills[which]


def _draw_borders(ax: Axes, cells: Mosaic, tiles: Tiles) -> None:
    """Draw the borders between regions on every panel, so that they show on its dark cells."""
    ramp = tiles.scale.ramp if tiles.scale else ""
    strokes = {"levels": [("white", 1.6)], "distance": [("white", 3), (INK, 1.4)]}
    # On small cells a full-width line would hide the units beside it.
    thinning = float(np.clip(points_per_unit(ax) / 18, 0.2, 1))
    sides = np.pad(tiles.borders, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)  # lifts the pen
    x, y = (cells.panels[:, None] + sides.reshape(-1, 2)).reshape(-1, 2).T
    style: dict[str, Any] = {"solid_capstyle": "round", "rasterized": len(x) > 30_000, "zorder": 3}
    for color, width in strokes.get(ramp, [(INK, 1.6)]) if len(x) else ():
        ax.plot(x, y, color=color, lw=width * thinning, clip_on=False, in_layout=False, **style)


def _write_texts(ax: Axes, cells: Mosaic, texts: Sequence[str], fills: Array) -> None:
    """Write each unit's text, all at one size, unless that is too small to read."""
    shown = {text: "\n".join(map(literal, text.split("\n"))) for text in set(texts)}
    lines = 1 + max(text.count("\n") for text in shown)
    em = min(0.42, 0.8 / max(0.1, *map(text_width, shown.values())), 0.7 / lines)
    if em * points_per_unit(ax) >= 5:
        for (x, y), text, fill in zip(cells.centres, texts, fills, strict=True):
            if text:
                write(ax, x, y, shown[text], em, color=ink_on(fill))


def _label_ems(tiles: Tiles) -> float:
    """Return a cell's width: that of the longest label, or what a crowd needs, within reason."""
    crowd = min(4, max(map(len, tiles.tallies)))
    widest = max(map(text_width, set(tiles.texts)))
    return float(np.clip(max(1.4 * crowd, widest + 0.1), 3.6, 8))


def _write_labels(ax: Axes, cells: Mosaic, tiles: Tiles) -> None:
    # Where one cell has no room for legible text, a square block of cells shares its labels.
    scale, ems = points_per_unit(ax), _label_ems(tiles)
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
    pooled: dict[int, Counter[str]] = {}
    for block, text, tally in zip(blocks.tolist(), tiles.texts, tiles.tallies, strict=True):
        for name, count in zip(text.split("\n"), tally, strict=False):
            pooled.setdefault(block, Counter())[name] += count
    for block, counts in pooled.items():
        ranked = [name for name, _count in counts.most_common()]
        shown = ranked if len(ranked) <= lines else ranked[: lines - 1]
        each = 2 if len(ranked) == 1 else 1  # among others, a wrapped name would read as two
        texts = [literal(name, width / em, each) for name in shown]
        texts += [f"+{len(ranked) - len(shown):,}"] * (len(shown) < len(ranked))
        write(ax, middles[block, 0], middles[block, 1], "\n".join(texts), em)
    if side > 1:
        add_note(ax, _("Labels are pooled over blocks of {side} × {side} units.").format(side=side))


def _dot_units(ax: Axes, cells: Mosaic, maps: Sequence[Tiles]) -> None:
    (left, top), (right, bottom) = cells.box
    outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    ax.add_collection(PolyCollection(list(cells.panels[:, None] + outline), facecolors=PALE))
    panels, units = np.nonzero([~np.isnan(np.asarray(each.values)) for each in maps])
    dots = cells.panels[panels] + cells.centres[units]
    ax.plot(*dots.T, "o", color=BLUE, markersize=2, markeredgewidth=0, zorder=4)
    add_note(ax, _("Each dot is a unit that wins rows."))


def _span(scale: Scale) -> str:
    tiny = 1e-3 * (scale.high - scale.low)  # beside a large end, such a one reads better as 0
    low, high = numbers([end if abs(end) > tiny else 0 for end in (scale.low, scale.high)])
    return _("{low} to {high}").format(low=low, high=high)


def _lay_out_panels(
    ax: Axes | None,
    lattice: Lattice,
    titles: Sequence[object],
    captions: Sequence[str],
    columns: int | None,
    widest: float = 2.0,
) -> tuple[Axes, Mosaic]:
    """Return axes with a title and a caption above each panel, and the panels' cells to fill.

    A panel takes at most `widest` inches, unless its map is long and thin.
    """
    cells, count = Mosaic.of(lattice), len(titles)
    width, height = cells.size
    slot = float(max(width, 0.75 * height))  # a tall, thin map still needs room for its title
    options = np.array([min(count, columns)]) if columns else np.arange(1, count + 1)
    if ax is None or size_is_free(ax):
        # Up to 8 columns give a sheet a little wider than tall, with a full last row.
        aspect = slot / height
        best = math.ceil(min(max(math.sqrt(1.8 * count / aspect), 6 / aspect), 8, 20 / aspect))
        columns = int(options[0]) if columns else math.ceil(count / math.ceil(count / best))
        most = min(6, widest * max(1, width / height / 2))
        inches = float(np.clip(SHEET_WIDTH / columns / 1.15, 0.9, most)) / slot
    else:  # as many as make the panels largest on the axes given
        rows = np.ceil(count / options)
        needed = np.column_stack([1.15 * slot * options, (height + slot / 3) * rows])
        sizes = np.min(np.divide(size_in_points(ax), 72) / needed, axis=1)
        columns, inches = int(options[sizes.argmax()]), float(sizes.max())
    em = min(TITLE_SIZE / inches, slot / 8)
    texts = [
        f"{literal(title, 1.08 * slot / em, lines=2)}\n{caption}".strip()
        for title, caption in zip(titles, captions, strict=True)
    ]
    headroom = em * (LINE_HEIGHT * max(text.count("\n") + 1 for text in texts) + 0.4)
    cells = cells.tiled(count, columns, (1.15 * slot - width, headroom + 0.6 * em))
    ax = cells.frame(ax, inches, margins=((1.08 * slot - width) / 2, headroom))
    tops = cells.panels + np.array([cells.box[:, 0].mean(), cells.box[0, 1] - 0.2 * em])
    for (x, y), text in zip(tops, texts, strict=True):
        if text:
            write(ax, x, y, text, em, va="bottom")
    return ax, cells
