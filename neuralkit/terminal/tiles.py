"""Panels made of cells: a map's hexagons or squares, small pictures, matrices and bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from rich.cells import cell_len

from neuralkit.language import _
from neuralkit.matrix import Array, Indices, Labels, Mask
from neuralkit.scenes import shapes
from neuralkit.scenes.arithmetic import number
from neuralkit.som.lattice import Lattice
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Drawn
from neuralkit.terminal.palette import DEFAULT, FAINT, GREY
from neuralkit.terminal.planes import Plot, draw_marks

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
    lines: int  # of text on a tile

    @classmethod
    def fit(cls, lattice: Lattice, width: int, height: int, letters: int = 0) -> Self:
        """Return the largest tiling that fits in so many cells, stretched to hold some letters."""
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
        wide = max(min(letters // 2 + 1, width // n_halves) * 2 * (letters > 3), across)
        corners = np.column_stack([middle, left * wide // across])
        tones = halves % 3 if is_hexagonal else (row + column) % 2
        kept = np.s_[::stride, np.arange(0, shape[1] * wide // across, stride) * across // wide]
        room = wide if stride == 1 else 0, max(tile.count(across) // 2, 1)
        return cls(owners[kept], faces[kept], corners, tones, *room)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in cells."""
        return self.owners.shape[1], (len(self.owners) + 1) // 2

    def label(self, canvas: Canvas, texts: Sequence[str], shaded: bool) -> None:
        """Write on each tile as much of its text as fits, and count the lines left over."""
        room = self.across - (self.across > 2)
        for (row, left), text in zip(self.corners, texts, strict=False):
            lines, window = text.splitlines(), canvas[:, left : left + room]
            if len(lines) > self.lines > 1:
                lines[self.lines - 1] = f"+{len(lines) - self.lines + 1}"
            is_cramped = shaded and text.isdigit() and len(text) >= self.across  # 10 4 reads as 104
            lines = [] if is_cramped else lines[: self.lines]
            for at, line in enumerate(lines, row - (len(lines) - 1) // 2):
                # Blanks part a word from the tile's letters, and a number from its shades.
                shown = line.center(room) if len(text) > 2 or shaded else line
                window.text(at, (room - 1) // 2, shown, bold=True, align=0.5)


def draw_tiles(canvas: Canvas, tiles: shapes.Tiles) -> Drawn:
    """Colour each unit by its number or its category, under any borders, texts and marks."""
    letters = max((cell_len(line) for text in tiles.texts for line in text.split("\n")), default=0)
    has_pies = any(isinstance(mark, shapes.Pies) for mark in tiles.marks)
    tiling = Tiling.fit(tiles.lattice, canvas.width, canvas.height, 8 if has_pies else letters)
    if tiles.values is not None and tiles.scale:
        levels = tiles.scale.levels(tiles.values)
        colours = palette.ramp(levels, palette.stops_of(tiles.scale.ramp))
        colours[~np.isfinite(levels)] = FAINT
        stand_ins = np.where(np.isfinite(levels), palette.shade(levels), " ")
    else:
        colors = np.asarray(tiles.colors)
        brightness = (1 - 0.1 * tiling.tones) * (0.4 if has_pies else 1)
        colours = palette.darken(palette.inks(colors, tiles.palette), brightness)
        stand_ins = palette.pick(palette.LETTERS, colors)
    canvas, owners = canvas[: tiling.size[1], : tiling.size[0]], tiling.owners
    image = np.where(owners < 0, DEFAULT, colours[owners])
    canvas.paint(image, np.where(tiling.faces & (not has_pies), stand_ins[owners], ""))

    centres, borders = shapes.tile_centres(tiles.lattice), tiles.borders.reshape(-1, 2)
    low, high = centres.min(axis=0) - 0.5, centres.max(axis=0) + 0.5
    high[1] += (high - low)[1] * (len(owners) % 2) / len(owners)  # the last cells' empty halves
    plot = Plot(canvas, [low, high], equal=False, downward=True)
    plot.links(borders, np.arange(len(borders)), palette.WHITE)
    tiling.label(canvas, tiles.texts, tiles.values is not None)
    draw_marks(plot, tiles)

    def locate(row: int, column: int) -> tuple[int] | None:
        cell = canvas.own(row, column)
        unit = owners[2 * cell[0] :, cell[1]][:2].max() if cell else -1
        return (int(unit),) if unit >= 0 else None

    return Drawn(*tiling.size, locate)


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
    colours = palette.ramp(shown, stops)
    by_halves = zoom <= 1 and stops != palette.SIGNED
    canvas.paint(colours, _stand_ins(shown) if by_halves else palette.shade(shown))
    return len(across), len(down)


def _stand_ins(levels: Array) -> Array:
    """Return characters that show both of a cell's pixels, each as on or off."""
    lit = np.vstack([levels > 0.5, np.zeros((len(levels) % 2, levels.shape[1]), dtype=bool)])
    upper, lower = lit[::2], lit[1::2]
    pairs = np.array([" ", "▀", "▄", "█"])[upper + 2 * lower]
    return np.asarray(pairs.repeat(2, axis=0)[: len(levels)])


def draw_grid(canvas: Canvas, grid: shapes.Grid) -> Drawn:
    """Draw a matrix with its names and numbers, or as a bare picture if it is too large."""
    scale, (tall, wide) = grid.scale or shapes.Scale.of(grid.values), grid.values.shape
    levels, stops = scale.levels(grid.values), palette.stops_of(scale.ramp)
    rows, columns = grid.rows or [*map(str, range(tall))], grid.columns or [*map(str, range(wide))]
    left, top = min(max(map(cell_len, rows)), canvas.width // 3) + 1, 1 + any(grid.axes)
    most = (canvas.width - left) // wide
    if tall + top > canvas.height or most < (1 if any(grid.rows) else 2):
        across, down = draw_picture(canvas, levels, stops)
        return Drawn(across, (down + 1) // 2)
    texts = [[text.replace("−", "-") for text in row] for row in grid.written]
    needed = max((cell_len(text) for row in texts for text in row), default=most) + 1
    size = min(max(needed + 1, *(cell_len(name) + 1 for name in columns), 5), most)
    body = canvas[top : top + tall, left : left + size * wide]
    pixels = levels.repeat(2, axis=0).repeat(size, axis=1)
    body.paint(palette.ramp(pixels, stops), palette.shade(pixels))
    axes = zip("→↓", grid.axes, strict=False)
    canvas.text(0, 0, "   ".join(f"{way} {name}" for way, name in axes if name), GREY)
    for column, name in enumerate(columns if size > 1 else ()):
        head = canvas[:, left + size * column : left + size * (column + 1) - (size > 2)]
        head.text(top - 1, size - 2, name, GREY, align=1)
    for row, name in enumerate(rows):
        canvas[:, : left - 1].text(top + row, left - 2, name, GREY, align=1)
        for column, text in enumerate(texts[row] if size >= needed else ()):
            body.text(row, size * column, f"{text:>{size - 1}} ")
    for row, column in grid.lit:
        body.text(row, size * column, "▶", palette.ORANGE, bold=True)

    def locate(row: int, column: int) -> tuple[int, int] | None:
        cell = body.own(row, column)
        return cell and (cell[0], cell[1] // size)

    return Drawn(left + size * wide, top + tall, locate)


def draw_pictures(canvas: Canvas, pictures: shapes.Pictures) -> Drawn:
    """Draw as many pictures as fit, and count the rest."""
    (count, tall, wide), head = pictures.levels.shape, int(bool(pictures.captions))
    room, stops = canvas, palette.stops_of(pictures.scale.ramp) if pictures.scale else palette.LIGHT
    for zoom in (4, 2, 1) if head else (6, 4, 2, 1):
        width, height = max(wide * zoom, 4) + 2, (tall * zoom + 1) // 2 + head
        columns, rows = (room.width + 2) // width, room.height // height
        columns = min(columns, pictures.across or columns)
        wanted = pictures.across or (count if zoom > 2 and count <= 4 else columns)
        if columns >= wanted and columns * rows >= max(count, 1):
            break
    else:
        room = canvas if pictures.note else canvas[:-1]
        columns, rows = max(columns, 1), max(room.height // height, 1)
    drawn, used = [], 0
    first = (pictures.marked or 0) // (columns * rows) * columns * rows  # of the marked one's page
    for index, levels in enumerate(pictures.levels[first : first + columns * rows]):
        top, left = index // columns * height, index % columns * width
        window = room[top : top + height, left : left + width - 2]
        if head and first + index == pictures.marked:
            window.text(0, 0, f"▶{pictures.captions[first + index]}", palette.ORANGE, bold=True)
        elif head:
            window.text(0, 0, pictures.captions[first + index], GREY)
        across, down = draw_picture(window[head:, : wide * zoom], levels, stops)
        drawn.append((window[head : head + (down + 1) // 2, :across], across, down))
        used = top + head + (down + 1) // 2
    if count > len(drawn) and not pictures.note:
        canvas.text(used, 0, _("and {count:,} more").format(count=count - len(drawn)), GREY)
        used += 1

    def locate(row: int, column: int) -> tuple[int, int, int] | None:
        for index, (window, across, down) in enumerate(drawn, first):
            if cell := window.own(row, column):
                return index, 2 * cell[0] * tall // down, cell[1] * wide // across
        return None

    return Drawn(canvas.width, used, locate)


def draw_bars(canvas: Canvas, bars: shapes.Bars) -> Drawn:
    """Draw bars that lie beside their names or, with no names, stand in a row."""
    totals = bars.values.reshape(len(bars.values), -1).sum(axis=1)
    if bars.names:
        return _lay_bars(canvas, bars, [number(total, 3) for total in totals])
    canvas.text(0, 0, bars.axis and f"↑ {bars.axis}", GREY)
    across = max(min(canvas.width // len(totals), 10), 1)
    body, ends = canvas[bool(bars.axis) : -2], [f"{total:.3g}" for total in totals]
    # With more bars than columns, a column shows the highest of several.
    groups = np.array_split(np.arange(len(totals)), min(len(totals), canvas.width))
    shown = [group[totals[group].argmax()] for group in groups]
    pixels = _bar_pixels(bars, max(2 * body.height, 1))
    colours, stand_ins = (each[shown].T[::-1].repeat(across, axis=1) for each in pixels)
    if across > 1:
        colours[:, across - 1 :: across] = DEFAULT
    body.paint(colours, stand_ins)
    for unit, end in enumerate(ends if across > len(str(len(ends))) else []):
        middle = unit * across + (across - 2) // 2
        canvas.text(canvas.height - 2, middle, unit, GREY, align=0.5)
        canvas.text(canvas.height - 1, middle, end if across > 5 else "", align=0.5)
    return Drawn(canvas.width, canvas.height)


def _lay_bars(canvas: Canvas, bars: shapes.Bars, ends: list[str]) -> Drawn:
    left = min(max(map(cell_len, bars.names)), canvas.width // 3) + 1
    start, bar = left + max(6 * any(bars.span), *map(len, ends)) + 1, 0
    colours, stand_ins = _bar_pixels(bars, max(canvas.width - start, 1))
    for row, name in enumerate(rows := bars.rows):
        if isinstance(name, shapes.Heading):
            canvas.text(row, 0, name, bold=True)
            continue
        canvas[:, : left - 1].text(row, 0, name)
        canvas.text(row, start - 2, ends[bar], GREY, align=1)
        canvas[row:, start:].paint(colours[[bar, bar]], stand_ins[[bar, bar]])
        bar += 1
    canvas.text(len(rows), start, bars.axis and f"→ {bars.axis}", GREY)
    return Drawn(canvas.width, min(len(rows) + bool(bars.axis), canvas.height))


def _bar_pixels(bars: shapes.Bars, count: int) -> tuple[Indices, Labels]:
    """Return the colours and stand-ins of so many pixels along each bar, from the lowest up."""
    plane, along = bars.plane(), int(not bars.names)
    edges = np.linspace(plane.box[0, along], plane.box[1, along], count + 1)
    # A pixel counts from just inside its edge nearer to 0, so that the shortest bar still shows.
    nearer = np.clip(0, edges[:-1], edges[1:]) + 1e-9 * (edges[:-1] + edges[1:])
    colours, stand_ins = np.full((len(bars.values), count), DEFAULT), np.array(".")
    for areas in cast("Sequence[shapes.Areas]", plane.marks):
        low, high = np.sort(areas.corners[:, :2, along]).T[..., None]
        covered = (low < nearer) & (nearer < high)
        color = np.reshape(areas.color, (-1, 1))
        fill = palette.pick(palette.LETTERS, color) if bars.values.ndim > 1 else "#"
        colours = np.where(covered, palette.inks(color, bars.palette), colours)
        stand_ins = np.where(covered & (color != shapes.FAINT), fill, stand_ins)
    return colours, stand_ins
