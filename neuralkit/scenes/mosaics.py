"""Panels made of cells, laid out on paper: a map's tiles, sheets of small maps, and pictures.

Neighbours are 1 apart, and row 0 is at the top.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, group_sums
from neuralkit.scenes.colors import (
    CLEAR,
    GREY,
    INK,
    PALE,
    RAMPS,
    WHITE,
    faded,
    hues,
    is_light,
    shades,
)
from neuralkit.scenes.outlines import (
    SIZE,
    Dots,
    Drawing,
    Inset,
    Line,
    Polygons,
    Raster,
    Text,
    shortened,
    strokes,
    text_width,
    wrapped,
)
from neuralkit.scenes.shapes import FAINT, Pictures, Tiles, tile_centres, tile_corners
from neuralkit.som.lattice import ROW_HEIGHT, Lattice

MOST_DOTS = 1000  # on the units of an expanded U-matrix
PIXEL_BUDGET = 1_000_000
SMALLEST_CELL = 2.4  # pixels; a single coloured cell smaller than this goes unseen
SMALLEST_TEXT, LABEL_SIZE = 7.7, 10.6
BLANK = 0xF4F4F4


def draw_tiles(drawing: Drawing, tiles: Tiles, height: float) -> Inset:
    """Add a map's tiles and their texts. Return the inset that holds them, in the map's units."""
    centres, fills = tile_centres(tiles.lattice), _fills(tiles)
    hexagonal, (low, size) = tiles.lattice.kind == "hexagonal", _extent(tiles.lattice)
    step = min(_best_step(tiles), (drawing.width - 18) / size[0], height / size[1])
    corner = drawing.centred(step * size[0]), drawing.height + 2
    drawing.add(window := Inset(corner - step * low, [], step))
    drawing.height += step * size[1] + 6
    if tiles.finer and tiles.scale and not tiles.texts:
        places, values = tiles.finer
        heights = shades(tiles.scale.levels(values), RAMPS[tiles.scale.ramp])
        cells = _cells(drawing, 2 * places, hexagonal, heights, step / 2)
        window.outlines.append(Inset((0, 0), [cells], 0.5))
        window.outlines.extend([Dots(centres, 0x737373, 3.4)] * (len(centres) <= MOST_DOTS))
    else:
        edge = WHITE if tiles.texts or tiles.values is None else None
        window.outlines.append(_cells(drawing, centres, hexagonal, fills, step, edge))
    if tiles.tallies:
        _write_labels(drawing, window, tiles)
    else:
        window.outlines.extend(cell_texts(centres, tiles.texts, fills, step))
    return window


def draw_sheet(drawing: Drawing, maps: Sequence[Tiles], height: float, columns: int | None) -> None:
    """Add many small copies of one map, each under its title and its note."""
    fills = np.array([_fills(each) for each in maps])
    titles, notes = [each.title for each in maps], [each.note for each in maps]
    window, shifts = _sheet(drawing, maps[0].lattice, fills, titles, notes, height, columns)
    if window.scale < SMALLEST_CELL and maps[0].scale and maps[0].scale.ramp == "heat":
        panels, units = np.nonzero(fills != PALE)
        spots = shifts[panels] + tile_centres(maps[0].lattice)[units]
        window.outlines.append(Dots(spots, fills[panels, units], 4))
    window.outlines.extend(borders_of(maps[0], window.scale, shifts))


def draw_pictures(drawing: Drawing, pictures: Pictures, height: float) -> None:
    """Add small pictures under their captions."""
    # Grey starts short of white, to keep a pixel that is off apart from the paper.
    stops = RAMPS[pictures.scale.ramp] if pictures.scale else (0xE6E6E6, 0x959595, 0x1A1A1A)
    fills = shades(pictures.levels, stops).reshape(len(pictures.levels), -1)
    names = [f"▶ {c}" if n == pictures.marked else c for n, c in enumerate(pictures.captions)]
    lattice, blank = Lattice.grid(pictures.levels.shape[1:]), [""] * len(fills)
    widest = 100 if drawing.least < drawing.width and len(fills) > 1 else 260
    _sheet(drawing, lattice, fills, names or blank, blank, height, pictures.across, widest, WHITE)


def _extent(lattice: Lattice) -> Matrix:
    """Return the top left corner of a map's tiles, and their width and height."""
    centres, reach = tile_centres(lattice), tile_corners(lattice.kind == "hexagonal").max(axis=0)
    return np.array([centres.min(axis=0) - reach, np.ptp(centres, axis=0) + 2 * reach])


def tint_of(tiles: Tiles) -> float:
    """Return how strong a map's colours are: paler under labels and badges, and full in pies."""
    if tiles.colors is None or (tiles.colors == FAINT).all():
        return 1
    return 0.5 if tiles.tallies else 0.7 if tiles.marks else 1


def borders_of(tiles: Tiles, step: float, shifts: Any = ((0, 0),)) -> Iterator[Line]:
    """Yield the borders between regions, on each panel, so that they show on its dark cells."""
    pens = {"levels": [(WHITE, 2.1)], "distance": [(WHITE, 4), (INK, 1.9)]}
    points = (np.asarray(shifts)[:, None] + strokes(tiles.borders)).reshape(-1, 2)
    for color, width in pens.get(tiles.scale.ramp if tiles.scale else "", [(INK, 1.9)]):
        if len(points):  # on small cells a full-width line would hide the units beside it
            yield Line(points, color, width * np.clip(step / 36, 0.15, 1))


def cell_texts(centres: Any, texts: Sequence[str], fills: Indices, step: float) -> list[Text]:
    """Return each cell's text, all at one size, or none if that is too small to read."""
    shown = {text: [shortened(line, 280) for line in text.split("\n")] for text in {"", *texts}}
    widest = max(text_width(line) for lines in shown.values() for line in lines)
    size = min(SIZE, 0.7 * step / max(map(len, shown.values())), 0.88 * step * SIZE / (widest or 1))
    return [
        Text(place, "\n".join(shown[text]), "middle", color=ink_on(fill), size=size)
        for place, text, fill in zip(centres, texts, fills, strict=False)
        if text and size >= SMALLEST_TEXT
    ]


def ink_on(color: int) -> int:
    """Return the colour of text that reads best on a background."""
    return INK if is_light(color) else WHITE


def _best_step(tiles: Tiles) -> float:
    """Return how far apart a map's units would best be: farther if they bear labels."""
    if tiles.tallies:
        return max(_label_width(tiles) * LABEL_SIZE / 0.9, 50)
    longest = _extent(tiles.lattice)[1].max()
    return float(min(56, np.clip(19 * longest, 460, 770) / longest))


def _label_width(tiles: Tiles) -> float:
    """Return a cell's width in ems: that of the longest label, or a crowd's, within reason."""
    crowd = min(4, max(map(len, tiles.tallies)))
    widest = max(map(text_width, set(tiles.texts))) / SIZE
    return float(np.clip(max(1.3 * crowd, widest + 0.1), 3.3, 7.5))


def _fills(tiles: Tiles) -> Indices:
    if tiles.values is not None and tiles.scale:
        fills = shades(tiles.scale.levels(tiles.values), RAMPS[tiles.scale.ramp])
        return np.where(fills == CLEAR, PALE, fills)
    colors = np.asarray(tiles.colors)
    return np.where(colors == FAINT, BLANK, faded(hues(colors, tiles.palette), tint_of(tiles)))


def _cells(
    drawing: Drawing,
    centres: Matrix,
    hexagonal: bool,
    fills: Indices,
    step: float,
    edge: int | None = None,
    shifts: Any = ((0, 0),),
) -> Polygons | Raster:
    """Return equal cells, repeated at each shift. Very many are stamped into one image."""
    corners, shifts = tile_corners(hexagonal), np.asarray(shifts)
    if fills.size <= drawing.most_cells:
        return Polygons(
            (shifts[:, None] + centres).reshape(-1, 1, 2) + corners, fills.ravel(), edge
        )
    # An even number of pixels to a cell puts all the centres on the image's grid.
    across = max(1, int(min(2.25 * step + 2, math.sqrt(PIXEL_BUDGET / fills.size))) // 2 * 2)
    pixel = np.array([1, ROW_HEIGHT if hexagonal else 1]) / across
    reach = np.arange(-across, across) + (0.5 if across > 1 else 0)
    near = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
    neighbours = corners + np.roll(corners, 1, axis=0)
    stamp = near[(near * pixel @ neighbours.T).max(axis=1) <= 0.5005]
    origin = centres.min(axis=0) - pixel * across
    x, y = np.floor(((centres - origin) / pixel)[:, None] + stamp + 0.25).astype(int).T
    cell_at = np.full((y.max() + 1, x.max() + 1), -1)
    cell_at[y, x] = np.arange(len(centres))
    (height, width), offsets = cell_at.shape, np.rint(shifts / pixel).astype(int)
    image = np.full(offsets.max(axis=0)[::-1] + cell_at.shape, CLEAR, np.int32)
    for (left, top), colors in zip(offsets, fills.reshape(len(shifts), -1), strict=True):
        window = image[top : top + height, left : left + width]
        np.copyto(window, colors[cell_at], where=cell_at >= 0)
    start = origin - (pixel / 2 if across == 1 else 0)
    return Raster([start, start + pixel * image.shape[::-1]], image)


def _sheet(
    drawing: Drawing,
    lattice: Lattice,
    fills: Indices,
    titles: Sequence[str],
    notes: Sequence[str],
    room: float,
    columns: int | None,
    widest: float = 190,
    edge: int | None = None,
) -> tuple[Inset, Matrix]:
    """Add panels in as many columns as make them largest. Return their inset, and their shifts."""
    hexagonal, count = lattice.kind == "hexagonal", len(fills)
    low, (width, height) = _extent(lattice)
    slot = max(width, 0.75 * height)  # a tall, thin map still needs room for its title
    options = np.array([min(count, columns)]) if columns else np.arange(1, count + 1)
    tall = (height + slot / 4 * any(titles)) * np.ceil(count / options)
    steps = np.minimum((drawing.width - 12) / (1.15 * slot * options), room / tall)
    steps = steps.clip(max=widest / min(slot, 2 * height))
    best = np.argmax(steps / tall**0.3)  # of two much alike, the one with fewer rows
    columns, step = int(options[best]), float(steps[best])
    size = min(0.9 * SIZE, slot * step / 5)
    heads = [
        [*wrapped(title, 1.08 * slot * step * SIZE / size, 2), *filter(None, [note])]
        for title, note in zip(titles, notes, strict=True)
    ]
    line, unit = 1.25 * size / step, np.array([1, ROW_HEIGHT if hexagonal else 1])
    headroom = line * (max(map(len, heads)) + 0.6)
    pitch = np.array([1.15 * slot, height + max(headroom, 0.15 * slot * (count > columns))])
    if fills.size > drawing.most_cells:  # an image needs every panel on one grid
        pitch = np.ceil(pitch / unit) * unit
        step = min(step, (drawing.width - 12) / (columns * pitch[0]))
    shifts = np.column_stack(np.divmod(np.arange(count), columns)[::-1]) * pitch
    span = step * (shifts.max(axis=0) + np.array([width, height]))
    spare = (1.08 * slot - width) * step / 2  # on each side, for a title
    corner = drawing.centred(span[0] + 2 * spare) + spare, drawing.height + step * headroom
    cells = _cells(drawing, tile_centres(lattice), hexagonal, fills, step, edge, shifts)
    drawing.add(window := Inset(corner - step * low, [cells], step))
    for (x, y), head in zip(shifts + low, heads, strict=True):
        place = x + width / 2, y - line * (len(head) / 2 + 0.1)
        window.outlines.append(Text(place, "\n".join(head), "middle", size=size))
    drawing.height = corner[1] + span[1] + 6
    return window, shifts


def _write_labels(drawing: Drawing, window: Inset, tiles: Tiles) -> None:
    """Write each unit's labels. Where a cell has no room for them, a square block shares them."""
    centres, step, ems = tile_centres(tiles.lattice), window.scale, _label_width(tiles)
    fits = 0.92 * step >= min(ems, 4) * SMALLEST_TEXT
    side = 1 if fits else math.ceil(ems * LABEL_SIZE / 0.9 / step)
    row_height = ROW_HEIGHT if tiles.lattice.kind == "hexagonal" else 1
    places = np.floor(centres / (1, row_height) + 0.01).astype(np.intp)
    last = np.maximum((places.max(axis=0) + 1) // side - 1, 0)  # it takes what is left over
    column, row = np.minimum(places // side, last).T
    blocks = np.unique(row * (column.max() + 1) + column, return_inverse=True)[1]
    middles = group_sums(centres, blocks, blocks.max() + 1) / np.bincount(blocks)[:, None]
    width = 0.92 * side * step
    size = float(np.clip(width / ems, SMALLEST_TEXT, SIZE))
    lines = int(np.clip(width * row_height / (1.1 * size), 2, 5))
    pooled: dict[int, Counter[str]] = {}
    for block, text, tally in zip(blocks.tolist(), tiles.texts, tiles.tallies, strict=True):
        for name, count in zip(text.split("\n"), tally, strict=False):
            pooled.setdefault(block, Counter())[name] += count
    for block, counts in pooled.items():
        ranked = [name for name, _count in counts.most_common()]
        shown = ranked if len(ranked) <= lines else ranked[: lines - 1]
        each = 2 if len(ranked) == 1 else 1  # among others, a wrapped name would read as two
        texts = [line for name in shown for line in wrapped(name, width * SIZE / size, each)]
        texts += [f"+{len(ranked) - len(shown):,}"] * (len(shown) < len(ranked))
        window.outlines.append(Text(middles[block], "\n".join(texts), "middle", size=size))
    if side > 1:
        note = _("Labels are pooled over blocks of {side} × {side} units.").format(side=side)
        drawing.add(Text((drawing.width / 2, drawing.new_line()), note, "middle", color=GREY))
