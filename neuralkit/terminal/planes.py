"""Planes, curves and diagrams, drawn in the data's own coordinates."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from neuralkit.matrix import Array, Indices, Mask, Matrix
from neuralkit.scenes import shapes
from neuralkit.scenes.arithmetic import number, round_ticks
from neuralkit.scenes.planes import line, room_for_names
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Drawn
from neuralkit.terminal.palette import BACKDROP, BLUE, DEFAULT, FAINT, GREY, ORANGE, ramp

LINE_SPACING = 7  # dots between a mesh's lines, at least, if it filled the plot
MOST_WEIGHTS = 24  # on a diagram
AXES_SIZE = 30, 10  # the least in which a plane has room for its axes
# For each look: its symbol, and the most of them that leave room for anything else.
SYMBOLS = {
    "stop": ("•", 100), "unit": ("•", 60), "centre": ("◆", math.inf), "sample": ("○", math.inf),
    "winner": ("●", math.inf), "wrong": ("!", math.inf), "born": ("+", math.inf),
    "pruned": ("×", math.inf), "depot": ("D", math.inf), "cloud": ("·", 0), "knot": ("•", 0),
    "handle": ("(◉)", math.inf), "cell": ("■", math.inf), "test": ("t", 100),
}  # fmt: skip
_REGION_STAND_INS = np.array(list(" .'`,-:"))


class Plot:
    """A canvas whose area just holds the (n, 2) points of `extent`, with y up or `downward`.

    With `equal`, both axes share one scale, so that distances look as they are.
    """

    def __init__(
        self, canvas: Canvas, extent: ArrayLike, *, equal: bool = True, downward: bool = False
    ) -> None:
        points = np.asarray(extent, dtype=float)
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        self.canvas, self._centre = canvas, (low + high) / 2
        self._last_dot = np.maximum([2 * canvas.width - 1, 4 * canvas.height - 1], 1)
        per_dot = (high - low) / self._last_dot
        widest = per_dot.max() or 1.0
        self._per_dot = np.where(equal | (per_dot == 0), widest, per_dot) * [1, 2 * downward - 1]

    def place(self, points: ArrayLike) -> Array:
        """Return where points fall, in dots from the top left."""
        return np.asarray((np.asarray(points) - self._centre) / self._per_dot + self._last_dot / 2)

    def cells(self, points: ArrayLike) -> Indices:
        """Return the column and the row in which each point falls."""
        dots = np.rint(np.nan_to_num(self.place(points), nan=-9).clip(-9, 1e6)).astype(int)
        return np.asarray(dots // [2, 4])

    def pixel_centres(self) -> Array:
        """Return the point under each pixel, as (2·height, width, 2)."""
        across, down = np.meshgrid(range(self.canvas.width), range(2 * self.canvas.height))
        dots = 2 * np.stack([across, down], axis=-1) + 0.5
        return np.asarray((dots - self._last_dot / 2) * self._per_dot + self._centre)

    def scatter(self, points: Matrix, colour: ArrayLike = GREY, stand_in: ArrayLike = "") -> None:
        """Draw one dot per point."""
        x, y = self.place(points).T
        self.canvas.dots(x, y, colour, stand_in)

    def backdrop(self, points: Matrix) -> None:
        """Draw points as grey pixels, lighter where they crowd, that lines can pass over."""
        x, y = np.nan_to_num(self.place(points), nan=-9).T
        edges = (np.arange(0, side + 2, 2) - 0.5 for side in self._last_dot[::-1])
        counts = np.histogram2d(y, x, tuple(edges))[0]
        greys = ramp(np.log(counts.clip(1)) / np.log(max(counts.max(), 4)), BACKDROP)
        self.canvas.paint(np.where(counts > 0, greys, DEFAULT), np.full(counts.shape, "·"))

    def links(
        self,
        points: Matrix,
        pairs: Indices,
        colour: ArrayLike = BLUE,
        stand_in: ArrayLike = "",
        *,
        dashed: bool = False,
        arrows: bool = False,
    ) -> None:
        """Draw a line between each pair of points. Colours and stand-ins may be one per line."""
        ends = (self.place(points) @ [1, 1j])[np.reshape(pairs, (-1, 2))]  # as x + iy
        owners = np.flatnonzero(np.isfinite(ends).all(axis=1))
        start, end = ends[owners].T
        if arrows:  # a head is two short lines, turned either way from the shaft
            back = (start - end) * np.minimum(4.5 / np.abs(start - end).clip(1), 0.6)
            start = np.concatenate([start, end + back * np.exp(0.6j), end + back * np.exp(-0.6j)])
            end, owners = np.tile(end, 3), np.tile(owners, 3)
        # The cap keeps a line to a far-off point from costing more than one across the canvas.
        counts = np.ceil(np.abs(end - start).clip(1, 4 * self._last_dot.max())).astype(int) + 1
        link = np.repeat(np.arange(len(counts)), counts)
        along = (np.arange(len(link)) - (counts.cumsum() - counts)[link]) / (counts[link] - 1)
        kept = np.arange(len(link)) % 6 < (3 if dashed else 6)
        dots, whose = (start[link] + along * (end - start)[link])[kept], owners[link][kept]
        looks = (np.broadcast_to(each, len(ends))[whose] for each in (colour, stand_in))
        self.canvas.dots(dots.real, dots.imag, *looks)

    def path(self, points: Matrix, colour: ArrayLike = BLUE, *, closed: bool = False) -> None:
        """Join the points in order."""
        self.links(points, line(points, closed=closed).pairs, colour)

    def mark(self, points: Matrix, symbols: ArrayLike, colour: ArrayLike = DEFAULT) -> None:
        """Write a symbol on each point."""
        for column, row, symbol, ink in np.broadcast(*self.cells(points).T, symbols, colour):
            if 0 <= column < self.canvas.width:
                middle = min(column, self.canvas.width - 1 - cell_len(symbol) // 2)
                self.canvas.text(row, middle, symbol, ink, bold=True, align=0.5)


def curve(canvas: Canvas, name: str, values: Sequence[float], colour: int = ORANGE) -> None:
    """Draw values from first to last, under their name and the latest of them."""
    latest = number(values[-1])
    room = max(canvas.width - len(latest) - 2, 2)
    name = name if len(name) <= room else name[: room - 1] + "."
    area = canvas.titled(f"{name.replace('_', ' ')}  {latest}")
    points = np.column_stack([np.arange(len(values)), values])
    points = points[np.isfinite(points[:, 1])]
    if not len(points):
        return
    for row, bound in ((0, points[:, 1].max()), (area.height - 1, points[:, 1].min())):
        area.text(row, 6, number(bound, 3), GREY, align=1)
    for row in range(area.height):
        area.text(row, 7, "│", FAINT)
    Plot(area[:, 8:], points, equal=False).path(points, colour)


def draw_plane(canvas: Canvas, plane: shapes.Plane) -> Drawn:
    """Draw a plane's marks, between its axes if there is room for them."""
    area, size = canvas, (canvas.width, canvas.height)
    is_roomy = canvas.width >= AXES_SIZE[0] and canvas.height >= AXES_SIZE[1]
    if is_roomy and (plane.axes or plane.x_ticks or plane.y_ticks):
        area, size = _draw_axes(canvas, plane)
    plot = Plot(area, plane.box, equal=plane.equal)
    draw_marks(plot, plane)

    def locate(row: int, column: int) -> tuple[float, ...] | None:
        cell = area.own(row, column)
        return cell and tuple(plot.pixel_centres()[2 * cell[0] :, cell[1]][:2].mean(0).tolist())

    return Drawn(*size, locate)


def _draw_axes(canvas: Canvas, plane: shapes.Plane) -> tuple[Canvas, tuple[int, int]]:
    """Draw ticks and names. Return the window between them, and the size of the whole."""
    (across, up), low = plane.box[1] - plane.box[0], plane.box[0]
    names = "   ".join(f"{way} {name}" for way, name in zip("→↑", plane.axes, strict=False) if name)
    y_ticks = plane.y_ticks or (_ticks(plane.box[:, 1], 4) if len(plane.axes) > 1 else {})
    left = min(max(map(cell_len, y_ticks.values()), default=0), canvas.width // 3) + 1
    width, height = canvas.width - left, canvas.height - 2 - bool(names)
    if plane.equal:
        width = min(width, max(round(2 * height * across / up), 4))
        height = min(height, max(round(width * up / across / 2), 2))
    area = canvas[:height, left : left + width]
    plot = Plot(area, plane.box, equal=plane.equal)
    sides = {int(plot.cells([low[0], y])[1]): text for y, text in y_ticks.items()}
    for row in range(height):
        canvas[:, : left - 1].text(row, left - 2, sides.get(row, ""), GREY, align=1)
        canvas.text(row, left - 1, "┤" if row in sides else "│", FAINT)
    canvas.text(height, left - 1, "└" + "─" * width, FAINT)
    free = 0  # the first column that no tick's text has taken
    for x, text in (plane.x_ticks or _ticks(plane.box[:, 0], width // 8, plane.counted)).items():
        column = left + int(plot.cells([x, low[1]])[0])
        start = min(column - (cell_len(text) - 1) // 2, canvas.width - cell_len(text))
        if start >= free and left <= column < left + width:
            canvas.text(height, column, "┬", FAINT)
            canvas.text(height + 1, start, text, GREY)
            free = start + cell_len(text) + 1
    canvas.text(height + 2, min(left, canvas.width - cell_len(names)), names, GREY)
    return area, (left + width, height + 2 + bool(names))


def _ticks(ends: Array, count: int, whole: bool = False) -> dict[float, str]:
    """Return about so many round numbers within a range, each with its text."""
    return {at: number(at, 6) for at in round_ticks(ends[0], ends[1], max(count, 4), whole)}


def draw_marks(plot: Plot, panel: shapes.Plane | shapes.Tiles) -> None:
    """Draw a panel's marks, from back to front."""
    for mark in panel.marks:
        match mark:
            case shapes.Points():
                _draw_points(plot, mark)
            case shapes.Links():
                _draw_links(plot, mark, panel.legend)
            case shapes.Texts():
                plot.mark(mark.xy, mark.texts, DEFAULT if mark.plated else palette.inks(mark.color))
            case shapes.Areas():
                _draw_areas(plot, mark)
            case shapes.Pies():
                _draw_pies(plot, mark, panel.palette)
            case shapes.Field() if isinstance(panel, shapes.Plane):
                _draw_field(plot, mark, panel.box)


def symbol_of(key: shapes.LegendEntry) -> str:
    """Return the character by which a legend's entry is known without colour."""
    if key.look not in ("dot", "cell"):
        return SYMBOLS[key.look][0]
    return str(palette.pick(palette.MARKERS if key.look == "dot" else palette.LETTERS, key.color))


def _draw_links(plot: Plot, links: shapes.Links, keys: Sequence[shapes.LegendEntry]) -> None:
    """Draw lines. Without colour, those that a legend tells apart are made of its markers."""
    kept = _thinned(links, 8 * plot.canvas.width * plot.canvas.height)
    colors = np.broadcast_to(links.color, kept.shape)[kept]
    markers = np.full(len(colors), "")
    for key in keys:
        markers[colors == key.color] = symbol_of(key) if key.color >= 0 else ""
    style = {"dashed": links.dashed, "arrows": links.arrows}
    plot.links(links.xy, links.pairs[kept], palette.inks(colors), markers, **style)


def _draw_points(plot: Plot, points: shapes.Points) -> None:
    inks, count = palette.inks(points.color), len(points.xy)
    if points.levels is not None:  # without the ramp's darkest end, in which dots would be lost
        inks = palette.ramp(points.levels, palette.VIRIDIS[2:])
        plot.scatter(points.xy, inks, palette.shade(points.levels))
    elif points.look == "dot":
        markers = palette.pick(palette.MARKERS, points.color)
        if count <= 60:  # a few single dots would be hard to see
            plot.mark(points.xy, markers, inks)
        else:
            plot.scatter(points.xy, inks, markers)
    elif count <= SYMBOLS[points.look][1]:
        plot.mark(points.xy, SYMBOLS[points.look][0], inks)
    elif points.look in ("cloud", "stop"):
        plot.backdrop(points.xy)
    if points.names:
        spots = plot.cells(points.xy[: len(points.names)]).astype(float) + 0.5
        sizes = np.array([(cell_len(name), 1) for name in points.names])
        gap = np.array([1.5 if points.look == "handle" else 0.5, 0.5])
        room = np.array([plot.canvas.width, plot.canvas.height], dtype=float)
        for row, corner in room_for_names(spots, sizes, gap, room).items():
            plot.canvas.text(int(corner[1]), int(corner[0]), points.names[row])


def _thinned(links: shapes.Links, dots: int) -> Mask:
    """Keep only a mesh's rows and columns, and of a fine one only some, or it would be a patch."""
    if links.grid is None:
        return np.ones(len(links.pairs), dtype=bool)
    sides, kept = links.grid.max(axis=0) + 1, np.zeros(len(links.pairs), dtype=bool)
    every = math.ceil(LINE_SPACING * math.sqrt(sides.prod() / max(dots, 1)))
    for (start, end), count in zip(links.grid[links.pairs].T, sides, strict=True):
        chosen = np.linspace(0, count - 1, max(math.ceil(count / every), 2)).round()
        kept |= (start == end) & np.isin(start, chosen)
    return kept


def _draw_field(plot: Plot, field: shapes.Field, box: Matrix) -> None:
    shares = (plot.pixel_centres() - box[0]) / (box[1] - box[0])
    inside = ((shares >= 0) & (shares <= 1)).all(axis=-1)

    def under_pixels(table: ArrayLike) -> Array:
        across, up = (shares.clip(0, 0.9999) * np.shape(table)[::-1]).astype(int).T
        return np.asarray(np.asarray(table)[up, across].T)

    levels = under_pixels([[1]] if field.levels is None else field.levels)
    inside &= np.isfinite(levels)
    if field.colors is None:
        colours = palette.darken(ramp(levels, palette.stops_of(field.ramp)), 0.55)
        stand_ins = palette.shade(0.3 * levels)  # light enough for lines to show on
    else:
        regions, strengths = under_pixels(field.colors), np.nan_to_num(levels).round(1)
        inside &= regions != shapes.FAINT
        colours = palette.darken(palette.inks(regions), 0.12 + 0.21 * strengths)
        stand_ins = palette.pick(_REGION_STAND_INS, regions)
    plot.canvas.paint(np.where(inside, colours, DEFAULT), stand_ins)


def _draw_areas(plot: Plot, areas: shapes.Areas) -> None:
    """Fill polygons. A pixel is inside one if a ray from it crosses an odd number of sides."""
    x, y = plot.pixel_centres()[..., None, :].transpose(3, 0, 1, 2)
    inks = np.broadcast_to(palette.inks(areas.color), len(areas.corners))
    for corners, ink in zip(areas.corners, palette.darken(inks, 0.4), strict=True):
        (x0, y0), (x1, y1) = corners.T, np.roll(corners, -1, axis=0).T
        is_left = ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
        inside = np.sum(((y0 > y) != (y1 > y)) & is_left, axis=-1) % 2 == 1
        plot.canvas.paint(np.where(inside, ink, DEFAULT), np.full(inside.shape, "."))


def _draw_pies(plot: Plot, pies: shapes.Pies, own: Sequence[str]) -> None:
    """Draw each pie unrolled, as a strip of cells that its parts share out."""
    for centre, counts, radius in zip(pies.xy, pies.counts, pies.radii, strict=True):
        (column, row), (start, end) = plot.cells(centre), plot.place([[0, 0], [radius, 0]])[:, 0]
        size = max(int(end - start), 1)
        if np.sum(counts) and min(column, row) >= 0:
            middles = (np.arange(size) + 0.5) / size * np.sum(counts)
            parts = np.tile(np.take(pies.colors, np.cumsum(counts).searchsorted(middles)), (2, 1))
            strip = plot.canvas[row:, max(column - size // 2, 0) :]
            strip.paint(palette.inks(parts, own), palette.pick(palette.LETTERS, parts))


def draw_diagram(canvas: Canvas, diagram: shapes.Diagram) -> Drawn:
    """Draw neurons as lamps, joined by wires that glow while they carry a signal."""
    spots = [node.place for node in diagram.nodes] + [s for w in diagram.wires for s in w.places]
    places, margin = np.array(spots), np.array([0.4, 0.6])
    extent = [places.min(axis=0) - margin, places.max(axis=0) + margin]
    canvas = canvas[: math.ceil(6 * (extent[1] - extent[0])[1])]
    plot = Plot(canvas, extent, equal=False, downward=True)
    lamps = {
        n.place: f"[{': '.join(filter(None, [n.name, n.value])) or ' '}]" for n in diagram.nodes
    }
    has_room = canvas.height >= 3 * (extent[1] - extent[0])[1]
    for wire in diagram.wires:
        path, sign = np.array(wire.places), np.sign(wire.weight or 0)
        resting = palette.darken(palette.SIGNED[int(sign) + 1], 0.7) if sign else FAINT
        plot.path(path, ORANGE if wire.live else resting)
        text = wire.text or ("" if wire.weight is None else f"×{number(wire.weight, 3)}")
        if text and len(diagram.wires) <= MOST_WEIGHTS:
            # The weight goes near the end of its wire, but clear of the lamp if they share a row.
            back = 0.3
            across, down = np.abs(plot.place(path[-1]) - plot.place(path[-2])) / [2, 4]
            if back * down < 1:
                clearance = (cell_len(lamps.get(wire.places[-1], "")) + len(text) + 2) / 2
                back = np.clip(clearance / max(across, 1), back, 0.6)
            plot.mark(path[-1:] + back * (path[-2] - path[-1]), text, GREY)
    for node in diagram.nodes:
        (column, row), text = plot.cells(node.place), lamps[node.place]
        left = max(min(column - cell_len(text) // 2, canvas.width - cell_len(text)), 0)
        lamp, is_lit = canvas[row:, left:], node.color == shapes.LIT
        glow = np.full((2, cell_len(text)), palette.LIGHT[is_lit])
        lamp.paint(glow, np.full(glow.shape, ""))
        lamp.text(0, 0, text, bold=is_lit)
        working = node.inside if has_room and node.inside != node.value else ""
        canvas.text(row + 1, column, node.below or working, GREY, align=0.5)
    for spot, heading in diagram.headings:
        canvas.text(0, plot.cells(spot)[0], heading, GREY, align=0.5)
    return Drawn(canvas.width, canvas.height)
