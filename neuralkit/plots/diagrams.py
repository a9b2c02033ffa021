"""Figures with no axes, on paper: networks, tables of text, and the outlines of diets."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Circle

from neuralkit.plots.canvas import bare_axes, figure_of, new_axes, size_in_points
from neuralkit.plots.style import (
    BLUE,
    FONT_SIZE,
    GREY,
    INK,
    PALE,
    RED,
    literal,
    number,
    text_width,
    write,
)
from neuralkit.scenes.drawing import FONTS, SIZE, Area, Drawing, Line, Text
from neuralkit.scenes.shapes import FAINT, LIT, Diagram, Node, Spot, TextTable, Wire

PIXELS_PER_INCH, PRINT_DPI = 96, 300
RADIUS = 0.3
EM = 0.17  # the height of text
MOST_NUMBERED = 40  # links
PAPER = {"boxstyle": "round,pad=0.1", "fc": "white", "ec": "none"}  # behind text
FILLS = {None: "white", LIT: "#f7e96b", FAINT: PALE}


def frame_diagram(ax: Axes | None, diagram: Diagram) -> Axes:
    """Return bare axes with room for the diagram and its names."""
    nodes, links = diagram.nodes, diagram.wires
    places = np.array([node.place for node in nodes] + [p for link in links for p in link.places])
    left, right = (
        EM * max((text_width(_name(node)) for node in nodes if node.side == side), default=0)
        for side in ("left", "right")
    )
    low = places.min(axis=0) - (left + 0.5, 0.65)
    high = places.max(axis=0) + np.array([right + 0.5, 0.4 + EM * any(n.below for n in nodes)])
    return bare_axes(ax, low, high, min(0.75, 12 / (high - low).max()))


def draw_diagram(ax: Axes, diagram: Diagram) -> None:
    """Draw the links, blue if positive and red if negative, and the nodes over them."""
    nodes, links = diagram.nodes, diagram.wires
    weights = np.array([np.nan if link.weight is None else link.weight for link in links])
    strength = np.nan_to_num(np.abs(weights) / (np.nanmax(np.abs(weights), initial=0) or 1))
    spots = _number_spots(links)
    live = [link.places for link in links if link.live]
    lines = LineCollection(
        [link.places for link in links],
        colors=np.select([weights > 0, weights < 0], [BLUE, RED], GREY).tolist(),
        linewidths=(0.6 if spots else 0.2) + 1.5 * strength,
        alpha=1 if spots else 0.7,
    )
    ax.add_collection(lines, autolim=False)
    ax.add_collection(LineCollection(live, colors="#fbeeb8", lw=7, zorder=1), autolim=False)
    for node in nodes:
        ax.add_artist(Circle(node.place, RADIUS, fc=FILLS.get(node.color, PALE), ec=INK, zorder=3))
        _write_node(ax, node)
    for (x, y), link in zip(spots, links, strict=False):
        if link.text or link.weight is not None:
            write(ax, x, y, literal(link.text) or number(link.weight or 0), 0.9 * EM, bbox=PAPER)
    for (x, y), heading in diagram.headings:
        write(ax, x, y, heading, EM, color="0.35")


def draw_table(ax: Axes, table: TextTable) -> None:
    """Write as many of the last rows as there is room for, under the header."""
    (across, down), line = size_in_points(ax), 1.6 * FONT_SIZE
    rows = [pair for pair in zip(table.rows, table.lit, strict=True) if any(pair[0])]
    rows = [(table.header, (False,) * len(table.header)), *rows[1 - max(int(down / line), 2) :]]
    left = 0.0
    for column in range(max(len(cells) for cells, _lit in rows)):
        texts = {n: literal(cells[column], 45) for n, (cells, _lit) in enumerate(rows) if cells}
        for n, text in texts.items():
            color, weight = RED if rows[n][1][column] else INK, "normal" if n else "bold"
            place = left / across, 1 - n * line / down
            ax.text(*place, text, transform=ax.transAxes, size=FONT_SIZE, c=color, weight=weight)
        left += FONT_SIZE * (1.5 + max(map(text_width, texts.values())))


def paint_drawing(drawing: Drawing, ax: Axes | None = None) -> Axes:
    """Draw a figure's outlines, as large as the axes allow."""
    size, shapes = np.array([drawing.width, drawing.height]), list(drawing.flat())
    ax = bare_axes(ax, np.zeros(2), size, 1 / PIXELS_PER_INCH)
    scale = min(size_in_points(ax) / size)
    # The areas, then the lines, then the texts, so that each kind is drawn at one go.
    if areas := [shape for shape in shapes if isinstance(shape, Area)]:
        corners, fills, edges = zip(*areas, strict=True)
        ax.add_collection(PolyCollection(corners, fc=fills, ec=edges, lw=0.6 * scale), False)
    if lines := [shape for shape in shapes if isinstance(shape, Line)]:
        paths, colors, widths, dashed = zip(*lines, strict=True)
        style = {"lw": np.multiply(widths, scale), "ls": np.where(dashed, "--", "-").tolist()}
        ax.add_collection(LineCollection(paths, colors=colors, **style), False)
    for text in shapes:
        if isinstance(text, Text):
            _write_text(ax, text, SIZE * scale)
    return ax


def save_drawing(drawing: Drawing, paths: Sequence[Path]) -> None:
    """Write a figure for print: as .pdf with its fonts inside, or as .png at 300 dpi."""
    figure = figure_of(paint_drawing(drawing, new_axes()))
    with mpl.rc_context({"pdf.fonttype": 42}):
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            figure.savefig(path, dpi=PRINT_DPI, metadata=undated)


def _write_text(ax: Axes, text: Text, size: float) -> None:
    ax.text(
        text.x,
        text.y,
        text.text,
        ha={"start": "left", "middle": "center", "end": "right"}[text.anchor],
        va="center_baseline",
        rotation=90 * text.upright,
        rotation_mode="anchor",
        family=_font(),
        size=size * (0.88 if _font() == "DejaVu Sans" else 1),  # it is wider than the others
        style="italic" if text.style == "italic" else "normal",
        weight="bold" if text.style == "bold" else "normal",
        color=text.color,
        parse_math=False,
    )


@cache
def _font() -> str:
    return next(font for font in FONTS if font in get_font_names())


def _number_spots(links: Sequence[Wire]) -> list[Spot]:
    """Return a spot on each link that is clear of the others, or none if they are crowded."""
    spots = np.empty((0, 2))
    for link in links if len(links) <= MOST_NUMBERED else ():
        start, end = np.array(link.places[-2:])
        # Links cross halfway, so a number stands to one side of that if it can.
        tried = start + np.outer([0.33, 0.67, 0.5, 0.23, 0.77], end - start)
        is_free = (np.abs(tried[:, None] - spots) > (2.8 * EM, EM)).any(axis=2).all(axis=1)
        if not is_free.any():
            return []
        spots = np.vstack([spots, tried[is_free.argmax()]])
    return [(x, y) for x, y in spots]


def _write_node(ax: Axes, node: Node) -> None:
    x, y = node.place
    if node.inside:
        em = min(EM, 1.8 * RADIUS / text_width(node.inside))
        write(ax, x, y, node.inside.replace("-", "−"), em)
    gap = RADIUS + 0.08
    dx, dy, ha = {
        "left": (-gap, 0, "right"),
        "right": (gap, 0, "left"),
        "above": (0, -gap - EM / 3, "center"),
    }[node.side]
    if node.below:
        write(ax, x, y + gap + EM / 2, literal(node.below, 12), EM, color=RED, bbox=PAPER)
    if name := _name(node):
        write(ax, x + dx, y + dy, name, EM, ha=ha, bbox=PAPER)


def _name(node: Node) -> str:
    return literal(node.name, 10 if node.side == "above" else 14)
