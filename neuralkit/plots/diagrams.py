"""Figures with no axes, on paper: networks, tables of text, and the outlines of diets."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.font_manager import get_font_names

from neuralkit.plots.canvas import figure_of, new_axes, prepare, size_in_points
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
    inches = min(0.75, 12 / (high - low).max())
    axes = prepare(ax, tuple(inches * (high - low)))
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal")
    axes.set_axis_off()
    return axes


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
    ax.add_collection(LineCollection(live, colors=FILLS[LIT], lw=6, zorder=1), autolim=False)
    circles = EllipseCollection(
        2 * RADIUS,
        2 * RADIUS,
        0,
        units="xy",
        offsets=[node.place for node in nodes],
        offset_transform=ax.transData,
        facecolors=[FILLS.get(node.color, PALE) for node in nodes],
        edgecolors=INK,
        zorder=3,
    )
    ax.add_collection(circles, autolim=False)
    for node in nodes:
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
    ax = prepare(ax, (drawing.width / PIXELS_PER_INCH, drawing.height / PIXELS_PER_INCH))
    ax.set(xlim=(0, drawing.width), ylim=(drawing.height, 0), aspect="equal")
    ax.set_axis_off()
    scale = min(np.divide(size_in_points(ax), (drawing.width, drawing.height)))
    # The areas, then the lines, then the texts, so that each kind is drawn at one go.
    layers = sorted(drawing.flat(), key=lambda shape: (Area, Line, Text).index(type(shape)))
    for order, (kind, run) in enumerate(groupby(layers, type)):
        shapes: list[Any] = list(run)
        if kind is Text:
            for text in shapes:
                _write_text(ax, text, SIZE * scale, order)
            continue
        corners = [shape.points for shape in shapes]
        collection: LineCollection | PolyCollection
        if kind is Area:
            fills, edges = [each.fill for each in shapes], [each.edge for each in shapes]
            collection = PolyCollection(
                corners, facecolors=fills, edgecolors=edges, linewidths=0.6 * scale
            )
        else:
            collection = LineCollection(
                corners,
                colors=[each.color for each in shapes],
                linewidths=[each.width * scale for each in shapes],
                linestyles=["--" if each.dashed else "-" for each in shapes],
            )
        collection.set_zorder(order)
        ax.add_collection(collection, autolim=False)
    return ax


def save_drawing(drawing: Drawing, paths: Sequence[Path]) -> None:
    """Write a figure for print: as .pdf with its fonts inside, or as .png at 300 dpi."""
    figure = figure_of(paint_drawing(drawing, new_axes()))
    with mpl.rc_context({"pdf.fonttype": 42}):
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            figure.savefig(path, dpi=PRINT_DPI, metadata=undated)


def _write_text(ax: Axes, text: Text, size: float, order: int) -> None:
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
        zorder=order,
    )


@cache
def _font() -> str:
    return next(font for font in FONTS if font in get_font_names())


def _number_spots(links: Sequence[Wire]) -> list[Spot]:
    """Return the spot on each link that is clearest of the others, or none if they are crowded."""
    if len(links) > MOST_NUMBERED:
        return []
    # Every stretch runs from one column to the next. Try the same few places along each.
    stretches = np.array(sorted({pair for link in links for pair in pairwise(link.places)}))
    along = np.array([0.5, 0.4, 0.6, 0.3, 0.7])[:, None]
    tried = stretches[:, :1] * (1 - along) + stretches[:, 1:] * along
    spots = []
    for link in links:
        start, end = last = np.array(link.places[-2:])
        own = start * (1 - along) + end * along
        beside = (stretches[:, 0, 0] == start[0]) & (stretches != last).any(axis=(1, 2))
        clearance = np.abs(tried[beside, :, 1] - own[:, 1]).min(axis=0, initial=2.5 * EM)
        if clearance.max() < 0.9 * EM:
            return []
        spots.append(tuple(own[clearance.argmax()]))
    return spots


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
