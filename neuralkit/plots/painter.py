"""Panels on matplotlib's axes, and whole scenes as figures.

A panel is first framed and then drawn, since a film frames it only once.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from neuralkit.language import _
from neuralkit.plots import cells, diagrams, planes
from neuralkit.plots.canvas import figure_of, new_axes, prepare
from neuralkit.plots.style import (
    FONT_SIZE,
    PALETTE,
    WARNING,
    add_color_bar,
    add_legend,
    add_note,
    hue,
    literal,
    mark_simulated,
    set_title,
    text_width,
    tint,
)
from neuralkit.scenes import (
    Bars,
    Curve,
    Diagram,
    Grid,
    Panel,
    Pictures,
    Plane,
    Scene,
    TextTable,
    Tiles,
    line,
)

MOST_PICTURES = 24  # in a moment of a run
HEIGHTS = {Curve: 0.5, TextTable: 0.3}  # beside any other panel's


def paint(panel: Panel, ax: Axes | None = None) -> Axes:
    """Draw a panel on some axes, or on a new figure of pyplot's, and return them."""
    ax = draw_panel(frame_panel(ax, panel), panel)
    if panel.title:
        set_title(ax, panel.title)
    return ax


def frame_panel(ax: Axes | None, panel: Panel) -> Axes | None:
    """Return axes with all that a film keeps still: their scales, and the panel's keys."""
    strength = 1.0
    match panel:
        case Pictures():  # they are fitted to their axes as they are drawn
            return ax
        case Plane():
            ax = planes.frame_plane(ax, panel)
        case Curve():
            path = line(np.column_stack([panel.steps, panel.values]), panel.color, bold=True)
            chart = Plane([path], equal=False, axes=(_("step"), ""), counted=True)
            ax = planes.frame_plane(ax, chart)
            planes.draw_marks(ax, chart.marks, PALETTE)
        case Bars():
            ax = planes.frame_bars(ax, panel)
        case Grid():
            ax = cells.frame_grid(ax, panel)
        case Tiles():
            ax, strength = cells.frame_tiles(ax, panel), cells.tile_tint(panel)
        case Diagram():
            ax = diagrams.frame_diagram(ax, panel)
        case _:
            ax = prepare(ax)
            ax.set_axis_off()
    if keys := panel.legend:
        hues = [hue(key.color, panel.palette or PALETTE) for key in keys]
        colors = tint(hues, [strength if key.look == "cell" else 1 for key in keys]).tolist()
        markers = [planes.marker_of(key.look, key.color) for key in keys]
        add_legend(ax, [key.text for key in keys], colors, markers)
    if panel.scale:
        add_color_bar(ax, panel.scale)
    return ax


def draw_panel(ax: Axes | None, panel: Panel) -> Axes:
    """Draw the part of a framed panel that changes from step to step."""
    hues = panel.palette or PALETTE
    if isinstance(panel, Pictures) and len(panel.levels):
        ax = cells.draw_pictures(ax, panel)
    ax = ax or prepare(ax)
    match panel:
        case Pictures():
            ax.set_axis_off()
        case Plane():
            planes.draw_marks(ax, panel.marks, hues)
        case Bars():
            planes.draw_bars(ax, panel, hues)
        case Grid():
            cells.draw_grid(ax, panel)
        case Tiles():
            cells.draw_tiles(ax, panel, hues)
        case Diagram():
            diagrams.draw_diagram(ax, panel)
        case TextTable():
            diagrams.draw_table(ax, panel)
    if panel.note:
        add_note(ax, panel.note)
    return ax


def plot_scene(scene: Scene) -> Figure:
    """Return a scene as a figure that needs no display. Save it with `save_figure` or `to_svg`."""
    if len(scene.panels) == 1 and not scene.status:  # then it has the size that suits it
        (panel,) = scene.panels
        ax = paint(panel.titled(panel.title or scene.title), new_axes())
        for caption in scene.captions:
            add_note(ax, caption)
        if scene.warning:
            mark_simulated(ax, scene.warning)
        return figure_of(ax)
    figure, columns = lay_out(scene)
    for ax, panel in paired(columns, scene):
        draw_under_title(ax, panel)
    write_heading(figure, scene)
    return figure


def paired(columns: list[list[Axes]], scene: Scene) -> Iterator[tuple[Axes, Panel]]:
    """Yield each panel of a scene with the axes that `lay_out` made for it."""
    for axes, panels in zip(columns, scene.columns, strict=True):
        for ax, panel in zip(axes, panels, strict=False):  # an early scene has no curves yet
            yield ax, _first_pictures(panel) if scene.status else panel


def lay_out(scene: Scene) -> tuple[Figure, list[list[Axes]]]:
    """Return a figure with axes for each panel, on which is drawn all that a film keeps still."""
    shares = np.array([w * bool(c) for w, c in zip(scene.widths, scene.columns, strict=True)])
    talls = [np.array([HEIGHTS.get(type(p), 1) for p in panels]) for panels in scene.columns]
    across = int(np.count_nonzero(shares))
    rows = max([1.0, *(float(tall.sum()) for tall in talls)])
    width = 10.0 if across > 1 else 7.0  # inches
    body = 4.9 if scene.status else rows * min(4.2, 0.5 + width / max(across, 1))
    figure = Figure(figsize=(width, body + 0.7), dpi=90, facecolor="white")
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    edges = np.cumsum([0, *shares]) / (shares.sum() or 1) * width
    columns: list[list[Axes]] = []
    for panels, tall, start, end in zip(scene.columns, talls, edges, edges[1:], strict=False):
        whole = max(float(tall.sum()), 1) if scene.status else rows
        summit = (whole + tall.sum()) / 2 if scene.status else rows  # a short column is centred
        levels = body * (summit - np.cumsum([0, *tall])) / whole
        columns.append([])
        for panel, top, bottom in zip(panels, levels, levels[1:], strict=False):
            left, foot, right = _margins(panel)
            box = np.array([[start + left, bottom + foot], [end - right, top - 0.3]])
            sides = np.maximum(box[1] - box[0], 0.2)
            ax = figure.add_axes(tuple([*box[0], *sides] / np.tile(figure.get_size_inches(), 2)))
            columns[-1].append(ax)
            frame_panel(ax, panel)
            ax.axison &= not isinstance(panel, Pictures)
            if isinstance(panel, Curve) and scene.step:
                ax.set_xlim(0, 1.02 * scene.step)
    return figure, columns


def draw_under_title(ax: Axes, panel: Panel) -> None:
    """Draw one panel among others."""
    draw_panel(ax, panel).apply_aspect()
    style: dict[str, Any] = {"ha": "center", "va": "bottom", "size": FONT_SIZE + 0.5}
    ax.text(0.5, 1.02, literal(panel.title, 40), transform=ax.transAxes, **style)


def write_heading(figure: Figure, scene: Scene) -> None:
    """Write the title, the status, the first captions and any warning across the top."""
    ems, inch = figure.get_figwidth() * 72 / FONT_SIZE - 6, 1 / figure.get_figheight()
    first, second = 1 - 0.28 * inch, 1 - 0.5 * inch
    captions = literal(" · ".join(scene.captions[:4]), ems - text_width(scene.warning))
    figure.text(0.03, first, literal(scene.title, ems / 2), size=FONT_SIZE + 3, weight="bold")
    figure.text(0.97, first, literal(scene.status), size=FONT_SIZE + 1, ha="right")
    figure.text(0.03, second, captions, size=FONT_SIZE, c="0.35")
    figure.text(0.97, second, literal(scene.warning), size=FONT_SIZE - 1, c=WARNING, ha="right")


def _margins(panel: Panel) -> tuple[float, float, float]:
    """Return the inches that a panel's labels and keys need at its left, foot and right."""
    names = list(panel.y_ticks.values()) if isinstance(panel, Plane) else []
    names += panel.names if isinstance(panel, Bars) else []
    names += panel.rows if isinstance(panel, Grid) else []
    has_axes = isinstance(panel, Curve | Bars | Grid) or bool(getattr(panel, "axes", ()))
    left = max(0.75, 0.35 + _widest(names)) if has_axes else 0.2
    keys = [key.text for key in panel.legend]
    right = (0.5 + _widest(keys)) * (1 + (len(keys) > 20)) if keys else 0.2
    foot = 0.55 * has_axes + 0.6 * bool(panel.scale)
    return left, foot + 0.3 * bool(panel.note or isinstance(panel, Pictures)), right


def _widest(texts: list[str]) -> float:
    return max((text_width(literal(text, 18)) for text in texts), default=0) * FONT_SIZE / 72


def _first_pictures(panel: Panel) -> Panel:
    if not isinstance(panel, Pictures) or panel.across or len(panel.levels) <= MOST_PICTURES:
        return panel
    levels, captions = panel.levels[:MOST_PICTURES], panel.captions[:MOST_PICTURES]
    more = _("and {count:,} more").format(count=len(panel.levels) - MOST_PICTURES)
    return replace(panel, levels=levels, captions=captions, note=panel.note or more)
