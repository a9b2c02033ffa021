"""Planes, curves and diagrams, drawn in the data's own coordinates."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from neuralkit.matrix import Array, Indices, Mask, Matrix
from neuralkit.scenes import shapes
from neuralkit.scenes.arithmetic import number
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Locator
from neuralkit.terminal.palette import BACKDROP, BLUE, DEFAULT, FAINT, GREY, ORANGE, ramp

LINE_SPACING = 7  # dots between a mesh's lines, at least, if it filled the plot
MOST_WEIGHTS = 24  # on a diagram
# For each look: its symbol, and the most of them that leave room for anything else.
SYMBOLS = {
    "stop": ("•", 100), "unit": ("•", 60), "centre": ("◆", math.inf), "sample": ("○", math.inf),
    "winner": ("●", math.inf), "wrong": ("!", math.inf), "born": ("+", math.inf),
    "pruned": ("×", math.inf), "depot": ("D", math.inf), "cloud": ("·", 0), "knot": ("•", 0),
}  # fmt: skip
_REGION_STAND_INS = np.array(list(" .'`,-:"))


class Plot:
    """A canvas whose area just holds the (n, 2) points of `extent`, with y pointing up.

    With `equal`, both axes share one scale, so that distances look as they are.
    """

    def __init__(self, canvas: Canvas, extent: ArrayLike, *, equal: bool = True) -> None:
        points = np.asarray(extent, dtype=float)
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        self.canvas, self._centre = canvas, (low + high) / 2
        self._last_dot = np.maximum([2 * canvas.width - 1, 4 * canvas.height - 1], 1)
        per_dot = (high - low) / self._last_dot
        widest = per_dot.max() or 1.0
        self._per_dot = np.where(equal | (per_dot == 0), widest, per_dot) * [1, -1]

    def place(self, points: ArrayLike) -> Array:
        """Return where points fall, in dots from the top left."""
        return np.asarray((np.asarray(points) - self._centre) / self._per_dot + self._last_dot / 2)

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

    def links(self, points: Matrix, pairs: Indices, colour: ArrayLike = BLUE) -> None:
        """Draw a line between each pair of points. Colours are one for all, or one per line."""
        start, end = np.nan_to_num(self.place(points))[np.reshape(pairs, (-1, 2)).T]
        # The cap keeps a line to a far-off point from costing more than one across the canvas.
        lengths = np.abs(end - start).max(axis=1).clip(1, 4 * self._last_dot.max())
        counts = np.ceil(lengths).astype(int) + 1
        line = np.repeat(np.arange(len(counts)), counts)
        along = (np.arange(len(line)) - (counts.cumsum() - counts)[line]) / (counts[line] - 1)
        x, y = (start[line] + along[:, None] * (end - start)[line]).T
        self.canvas.dots(x, y, np.broadcast_to(colour, counts.shape)[line])

    def path(self, points: Matrix, colour: ArrayLike = BLUE, *, closed: bool = False) -> None:
        """Join the points in order."""
        starts = np.arange(len(points) if closed else len(points) - 1)
        self.links(points, np.column_stack([starts, (starts + 1) % len(points)]), colour)

    def mark(self, points: Matrix, symbols: ArrayLike, colour: ArrayLike = DEFAULT) -> None:
        """Write a symbol on each point."""
        x, y = np.rint(np.nan_to_num(self.place(points), nan=-9).clip(-9, 1e6)).astype(int).T
        for row, column, symbol, ink in np.broadcast(y // 4, x // 2, symbols, colour):
            if 0 <= column < self.canvas.width:
                self.canvas.text(row, column, symbol, ink, bold=True, align=0.5)


def curve(canvas: Canvas, name: str, values: Sequence[float], colour: int = ORANGE) -> None:
    """Draw values from first to last, under their name and the latest of them."""
    latest = number(values[-1])
    room = max(canvas.width - len(latest) - 2, 2)
    name = name if len(name) <= room else name[: room - 1] + "."
    area = canvas.titled(f"{name.replace('_', ' ')}  {latest}")
    # However long the run, a column of dots shows no more than its lowest and highest value.
    series = np.asarray(values, dtype=float)
    firsts = np.unique(np.linspace(0, len(series) - 1, 2 * canvas.width + 2).astype(int))
    extremes = np.column_stack([pick.reduceat(series, firsts) for pick in (np.fmax, np.fmin)])
    points = np.column_stack([firsts.repeat(2), extremes.ravel()])
    points = points[np.isfinite(points[:, 1])]
    if not len(points):
        return
    for row, bound in ((0, points[:, 1].max()), (area.height - 1, points[:, 1].min())):
        area.text(row, 6, number(bound, 3), GREY, align=1)
    for row in range(area.height):
        area.text(row, 7, "│", FAINT)
    plot = Plot(area[:, 8:], points, equal=False)
    plot.path(points, colour)


def draw_plane(canvas: Canvas, plane: shapes.Plane) -> Locator:
    """Draw a plane's marks above its legend."""
    if keys := [key for key in plane.legend if key.look != "cloud"]:  # a cloud is all grey here
        _draw_legend(canvas[-1:], keys)
        canvas = canvas[:-1]
    plot = Plot(canvas, plane.box, equal=plane.equal)
    for mark in plane.marks:
        match mark:
            case shapes.Points():
                _draw_points(plot, mark)
            case shapes.Links():
                kept = _thinned(mark, 8 * canvas.width * canvas.height)
                inks = np.broadcast_to(palette.inks(mark.color), kept.shape)
                plot.links(mark.xy, mark.pairs[kept], inks[kept])
            case shapes.Field():
                _draw_field(plot, mark, plane.box)
            case shapes.Texts():
                plot.mark(mark.xy, mark.texts, palette.inks(mark.color))

    def locate(row: int, column: int) -> tuple[float, ...] | None:
        cell = canvas.own(row, column)
        return cell and tuple(plot.pixel_centres()[2 * cell[0] :, cell[1]][:2].mean(0).tolist())

    return locate


def _draw_points(plot: Plot, points: shapes.Points) -> None:
    inks, count = palette.inks(points.color), len(points.xy)
    if points.levels is not None:  # without the ramp's darkest end, in which dots would be lost
        inks = palette.ramp(points.levels, palette.VIRIDIS[2:])
        plot.scatter(points.xy, inks, palette.shade(points.levels))
    elif points.look == "dot":
        markers = np.where(
            np.less(points.color, 0), ".", palette.pick(palette.MARKERS, points.color)
        )
        if count <= 60:  # a few single dots would be hard to see
            plot.mark(points.xy, markers, inks)
        else:
            plot.scatter(points.xy, inks, markers)
    elif count <= SYMBOLS[points.look][1]:
        plot.mark(points.xy, SYMBOLS[points.look][0], inks)
    elif points.look in ("cloud", "stop"):
        plot.backdrop(points.xy)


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
    across, up = np.moveaxis((shares.clip(0, 0.9999) * field.colors.shape[::-1]).astype(int), -1, 0)
    regions, inside = field.colors[up, across], ((shares >= 0) & (shares <= 1)).all(axis=-1)
    inside &= regions != shapes.FAINT
    colours = np.where(inside, palette.darken(palette.inks(regions), 0.33), palette.DEFAULT)
    plot.canvas.paint(colours, palette.pick(_REGION_STAND_INS, regions))


def _draw_legend(canvas: Canvas, keys: list[shapes.LegendEntry]) -> None:
    column = 0
    for index, key in enumerate(keys):
        symbol = (
            SYMBOLS[key.look][0] if key.look != "dot" else palette.pick(palette.MARKERS, key.color)
        )
        text = f"{symbol} {key.text}"
        if column + cell_len(text) + 2 * (index + 1 < len(keys)) > canvas.width:
            canvas.text(0, column, "…", palette.GREY)
            return
        canvas.text(0, column, text, int(palette.inks(key.color)))
        column += cell_len(text) + 2


def draw_diagram(canvas: Canvas, diagram: shapes.Diagram) -> None:
    """Draw neurons as lamps, joined by wires that glow while they carry a signal."""
    flip = np.array([1, -1])
    spots = [node.place for node in diagram.nodes] + [s for w in diagram.wires for s in w.places]
    places, margin = np.array(spots) * flip, np.array([0.4, 0.6])
    plot = Plot(canvas, [places.min(axis=0) - margin, places.max(axis=0) + margin], equal=False)
    lamps = {n.place: f"[{f'{n.name} {n.value}'.strip() or ' '}]" for n in diagram.nodes}
    for wire in diagram.wires:
        line = np.array(wire.places) * flip
        plot.path(line, palette.ORANGE if wire.live else palette.FAINT)
        if wire.weight is not None and len(diagram.wires) <= MOST_WEIGHTS:
            # The weight goes near the end of its wire, but clear of the lamp if they share a row.
            text, back = f"×{number(wire.weight, 3)}", 0.3
            across, down = np.abs(plot.place(line[-1]) - plot.place(line[-2])) / [2, 4]
            if back * down < 1:
                clearance = (cell_len(lamps[wire.places[-1]]) + len(text) + 2) / 2
                back = np.clip(clearance / max(across, 1), back, 0.6)
            plot.mark(line[-1:] + back * (line[-2] - line[-1]), text, palette.GREY)
    for node in diagram.nodes:
        (x, y), text = plot.place(node.place * flip), lamps[node.place]
        left = max(min(round(x / 2 - cell_len(text) / 2), canvas.width - cell_len(text)), 0)
        lamp, is_lit = canvas[round(y) // 4 :, left:], node.color == shapes.LIT
        glow = np.full((2, cell_len(text)), palette.LIGHT[is_lit])
        lamp.paint(glow, np.full(glow.shape, ""))
        lamp.text(0, 0, text, bold=is_lit)
    for spot, heading in diagram.headings:
        canvas.text(0, int(plot.place(spot * flip)[0] / 2), heading, palette.GREY, align=0.5)
