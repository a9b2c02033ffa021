"""Panels made of cells: a map's hexagons or squares, small pictures, matrices and bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from neuralkit.language import _
from neuralkit.matrix import Array, Indices, Labels, Mask, Matrix
from neuralkit.scenes.arithmetic import number
from neuralkit.scenes.shapes import Bars, Pictures
from neuralkit.som.lattice import Lattice
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Locator
from neuralkit.terminal.palette import DEFAULT, FAINT, GREY

# Each tile is the width of its rows of pixels, largest first. Points interlock with the next row.
HEXAGONS = (
    [2, 6, 8, 8, 8, 8, 6, 2],
    [2, 4, 6, 6, 6, 4, 2],
    [2, 4, 6, 6, 4, 2],
    [2, 4, 4, 4, 2],
    [2, 4, 4, 2],
    [2, 2],
    [2],
    [1],
)
SQUARES = ([8] * 8, [6] * 6, [4] * 4, [3] * 2, [2] * 2, [1])
LARGEST_PIXEL = 6


@dataclass(frozen=True)
class Tiling:
    """Where each unit's tile lies. The layers of a 3-D lattice stand side by side."""

    owners: Indices  # (pixel rows, pixel columns): the unit under each pixel, or -1
    faces: Mask  # the pixels that are written on without colour, which leaves gaps between tiles
    corners: Indices  # (n_units, 2): the cell, as row and column, where a tile's label starts
    tones: Indices  # (n_units,): 0, 1 or 2, and never the same for tiles that touch
    across: int  # a tile's width; 0 if the map had to be thinned out to fit

    @classmethod
    def fit(cls, lattice: Lattice, width: int, height: int) -> Self:
        """Return the largest tiling that fits in so many cells."""
        if lattice.kind == "graph":
            raise ValueError("A graph's units have no places on a grid to draw them at.")
        layers, rows, columns = (1, 1, *lattice.shape)[-3:]
        layer, row, column = np.unravel_index(lattice.cells, (layers, rows, columns))
        is_hexagonal = lattice.kind == "hexagonal" and rows > 1
        halves = 2 * (column + layer * (columns + 1)) + row % 2 * is_hexagonal  # of a tile's width
        n_halves = 2 * (layers * (columns + 1) - 1) + is_hexagonal
        for tile in HEXAGONS if is_hexagonal else SQUARES:
            across, points = max(tile), (len(tile) - tile.count(max(tile))) // 2
            down = len(tile) - points
            shape = rows * down + points, n_halves * across // 2
            if shape[0] <= 2 * height and shape[1] <= width:
                break
        owners, top, left = np.full(shape, -1), row * down, halves * across // 2
        faces = np.zeros(shape, dtype=bool)
        middle = (top + (len(tile) - 1) // 2) // 2
        for y, length in enumerate(tile):
            # Tiles of odd height straddle cells unevenly, so each gets just its middle cells.
            is_face = (top + y) // 2 == middle if down % 2 else length == across
            for x in range((across - length) // 2, (across + length) // 2):
                owners[top + y, left + x] = np.arange(lattice.n_units)
                faces[top + y, left + x] = is_face & (length == across and x < max(across - 1, 2))
        stride = math.ceil(max(shape[0] / max(2 * height, 1), shape[1] / max(width, 1)))
        corners = np.column_stack([middle, left])
        tones = halves % 3 if is_hexagonal else (row + column) % 2
        kept = np.s_[::stride, ::stride]
        return cls(owners[kept], faces[kept], corners, tones, across if stride == 1 else 0)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in cells."""
        return self.owners.shape[1], (len(self.owners) + 1) // 2

    def draw(self, canvas: Canvas, colours: Indices, stand_ins: Labels) -> None:
        """Paint each unit's tile."""
        image = np.where(self.owners < 0, DEFAULT, colours[self.owners])
        canvas.paint(image, np.where(self.faces, stand_ins[self.owners], ""))

    def locator(self, canvas: Canvas) -> Locator:
        """Return a function that finds the unit under a cell, once the tiles are on a canvas."""

        def locate(row: int, column: int) -> tuple[int] | None:
            cell = canvas[: self.size[1], : self.size[0]].own(row, column)
            unit = self.owners[2 * cell[0] :, cell[1]][:2].max() if cell else -1
            return (int(unit),) if unit >= 0 else None

        return locate

    def label(self, canvas: Canvas, labels: Sequence[object]) -> None:
        """Write on each tile as much of its label as fits. None leaves a tile bare."""
        room = self.across - (self.across > 2)
        for (row, left), label in zip(self.corners, labels, strict=True):
            if label is not None:
                window = canvas[:, left : left + room]
                window.text(row, (room - 1) // 2, label, bold=True, align=0.5)


def draw_values(canvas: Canvas, tiling: Tiling, values: ArrayLike) -> None:
    """Colour each unit by a number, above a colour bar. A unit whose value is NaN stays grey."""
    numbers = np.asarray(values, dtype=float)
    levels, known = palette.levels_of(numbers), np.isfinite(numbers)
    colours = np.where(known, palette.ramp(levels), FAINT)
    tiling.draw(canvas, colours, np.where(known, palette.shade(levels), "?"))
    if known.any():
        colour_bar(canvas[tiling.size[1] :], numbers[known].min(), numbers[known].max())


def colour_bar(
    canvas: Canvas, low: float, high: float, stops: tuple[int, ...] = palette.VIRIDIS
) -> None:
    """Draw one row: the lowest value, the colours, the highest value."""
    first, levels = number(low, 3), np.tile(np.linspace(0, 1, len(palette.SHADES)), (2, 1))
    canvas.text(0, 0, first, GREY)
    canvas[:, len(first) + 1 :].paint(palette.ramp(levels, stops), palette.shade(levels))
    canvas.text(0, len(first) + levels.shape[1] + 2, number(high, 3), GREY)


def _per_unit(lattice: Lattice, values: ArrayLike) -> Labels:
    """Return one value per unit, given those or a whole grid such as `u_matrix()` returns."""
    given = np.asarray(values)
    if given.shape == (lattice.n_units,):
        return given
    if given.shape != lattice.shape:
        raise ValueError(f"This map needs {lattice.n_units} values; got shape {given.shape}.")
    per_unit: Labels = given.ravel()[lattice.cells]
    return per_unit


def value_map(
    lattice: Lattice,
    values: ArrayLike,
    *,
    labels: Sequence[object] | None = None,
    width: int = 78,
    height: int = 20,
) -> Canvas:
    """Return a picture of one number per unit, at most so many cells in size."""
    tiling = Tiling.fit(lattice, width, height - 1)
    canvas = Canvas(width, tiling.size[1] + 1)
    draw_values(canvas, tiling, _per_unit(lattice, values))
    if labels is not None:
        tiling.label(canvas, labels)
    return canvas


def category_map(
    lattice: Lattice,
    categories: ArrayLike,
    names: Sequence[object],
    *,
    labels: Sequence[object] | None = None,
    width: int = 78,
    height: int = 20,
    colors: Sequence[int] = (),
) -> Canvas:
    """Return a picture of each unit's category, an index into `names` or -1, beside a legend.

    `colors` gives each category a colour of its own, as 0xRRGGBB.
    """
    inks = np.array(colors) if colors else palette.CATEGORIES
    indices = _per_unit(lattice, categories).astype(int)
    legend_width = min(max((cell_len(str(name)) for name in names), default=0) + 6, width // 2)
    tiling = Tiling.fit(lattice, width - legend_width, height)
    canvas = Canvas(width, max(tiling.size[1], len(names)))
    colours = np.where(indices < 0, FAINT, palette.pick(inks, indices))
    letters = np.where(indices < 0, ".", palette.pick(palette.LETTERS, indices))
    tiling.draw(canvas, palette.darken(colours, 1 - 0.1 * tiling.tones), letters)
    colours_repeat = len(names) > len(inks)
    if labels is None and colours_repeat:
        labels = letters.tolist()
    if labels is not None:
        tiling.label(canvas, labels)
    legend = canvas[:, tiling.size[0] + 2 :]
    for index, name in enumerate(names):
        swatch, letter = np.full((2, 3), index), palette.pick(palette.LETTERS, index)
        stand_ins = np.array([[" ", letter, " "]] * 2)
        legend[index:].paint(palette.pick(inks, swatch), stand_ins)
        if colours_repeat:
            legend.text(index, 1, letter)
        legend.text(index, 4, name)
    return canvas


def draw_picture(
    canvas: Canvas, levels: Array, stops: tuple[int, ...] = palette.LIGHT
) -> tuple[int, int]:
    """Draw a matrix of levels from 0 to 1 as large as fits. Return its size in pixels."""
    zoom = min(canvas.width / levels.shape[1], 2 * canvas.height / len(levels), LARGEST_PIXEL)
    if not zoom:
        return 0, 0
    if zoom >= 1:
        zoom = max(zoom // 2 * 2, 1)  # an even zoom fills whole cells, so it shows without colour
    down, across = (np.arange(0, side, 1 / zoom).astype(int) for side in levels.shape)
    shown = levels[np.ix_(down.clip(max=len(levels) - 1), across.clip(max=levels.shape[1] - 1))]
    colours = np.where(np.isnan(shown), palette.DEFAULT, palette.ramp(shown, stops))
    by_halves = zoom <= 1 and stops != palette.SIGNED
    canvas.paint(colours, _stand_ins(shown) if by_halves else palette.shade(shown))
    return len(across), len(down)


def _stand_ins(levels: Array) -> Array:
    """Return characters that show both of a cell's pixels, each as on or off."""
    lit = np.vstack([levels > 0.5, np.zeros((len(levels) % 2, levels.shape[1]), dtype=bool)])
    upper, lower = lit[::2], lit[1::2]
    pairs = np.array([" ", "▀", "▄", "█"])[upper + 2 * lower]
    return np.asarray(pairs.repeat(2, axis=0)[: len(levels)])


def draw_weights(canvas: Canvas, weights: Matrix) -> int:
    """Draw a matrix, blue where negative and orange where positive. Return the rows taken."""
    largest = float(np.abs(weights).max()) or 1.0
    height = (draw_picture(canvas[:-1], 0.5 + weights / (2 * largest), palette.SIGNED)[1] + 1) // 2
    colour_bar(canvas[height:], -largest, largest, palette.SIGNED)
    return height + 1


def draw_pictures(canvas: Canvas, pictures: Pictures) -> tuple[int, Locator]:
    """Draw as many pictures as fit, above their note. Return the rows taken, and a locator."""
    (count, tall, wide), head = pictures.levels.shape, int(bool(pictures.captions))
    room, note = canvas[:-1] if pictures.note else canvas, pictures.note
    for zoom in (4, 2, 1) if head else (6, 4, 2, 1):
        width, height = max(wide * zoom, 4) + 2, (tall * zoom + 1) // 2 + head
        columns, rows = (room.width + 2) // width, room.height // height
        columns = min(columns, pictures.across or columns)
        if columns == (pictures.across or columns) and columns * rows >= count:
            break
    else:
        room = canvas[:-1]
        columns, rows = max(columns, 1), max(room.height // height, 1)
    drawn, used = [], 0
    first = (pictures.marked or 0) // (columns * rows) * columns * rows  # of the marked one's page
    for index, levels in enumerate(pictures.levels[first : first + columns * rows]):
        top, left = index // columns * height, index % columns * width
        window = room[top : top + height, left : left + width - 2]
        if head:
            caption(window, pictures.captions[first + index], first + index == pictures.marked)
        across, down = draw_picture(window[head:, : wide * zoom], levels)
        drawn.append((window[head : head + (down + 1) // 2, :across], across, down))
        used = top + head + (down + 1) // 2
    if count > len(drawn) and not note:
        note = _("and {count:,} more").format(count=count - len(drawn))
    canvas.text(used if note else -1, 0, note, palette.GREY)

    def locate(row: int, column: int) -> tuple[int, int, int] | None:
        for index, (window, across, down) in enumerate(drawn, first):
            if cell := window.own(row, column):
                return index, 2 * cell[0] * tall // down, cell[1] * wide // across
        return None

    return used + bool(note), locate


def draw_bars(canvas: Canvas, bars: Bars) -> None:
    """Draw the bars, numbered and with their values if there is room."""
    now = bars.values
    across = max(min(canvas.width // len(now), 10), 1)
    # With more bars than columns, a column shows the highest of several.
    firsts = np.arange(0, len(now), -(-len(now) // canvas.width))
    tops, earlier = np.maximum.reduceat(now, firsts), np.maximum.reduceat(bars.behind, firsts)
    pixels = max(2 * canvas.height - 4, 1)
    heights = np.linspace(max(earlier.max(), tops.max()), 0, pixels, endpoint=False)[:, None]
    lit = tops >= heights
    lit[-1] = tops > 0
    cases = [lit & (tops == now.max()), lit, earlier >= heights]
    colours = np.select(cases, [palette.ORANGE, palette.BLUE, palette.FAINT], palette.DEFAULT)
    colours = colours.repeat(across, axis=1)
    if across > 1:
        colours[:, across - 1 :: across] = palette.DEFAULT
    canvas.paint(colours, np.where(lit, "#", ".").repeat(across, axis=1))
    for unit, value in enumerate(now if across > len(str(len(now))) else []):
        middle = unit * across + (across - 2) // 2
        canvas.text(canvas.height - 2, middle, unit, palette.GREY, align=0.5)
        if across > 5:
            canvas.text(canvas.height - 1, middle, f"{value:.3g}", align=0.5)


def caption(canvas: Canvas, text: object, marked: bool) -> None:
    """Write a picture's name on the first row, with a pointer if it is the one to look at."""
    if marked:
        canvas.text(0, 0, f"▶{text}", palette.ORANGE, bold=True)
    else:
        canvas.text(0, 0, text, palette.GREY)
