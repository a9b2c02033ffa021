"""Panels on matplotlib's axes, and whole scenes as figures, and whole runs as animated GIFs.

A panel is first framed and then drawn, since a film frames it only once.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from neuralkit.atomic import replacing
from neuralkit.language import _
from neuralkit.matrix import check_choice, check_count, check_number
from neuralkit.plots import cells, diagrams, planes
from neuralkit.plots.canvas import figure_of, new_axes, prepare
from neuralkit.plots.style import (
    FONT_SIZE,
    INK,
    PALETTE,
    WARNING,
    add_color_bar,
    add_note,
    literal,
    mark_simulated,
    set_title,
    text_width,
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
    Storyboard,
    TextTable,
    Tiles,
    line,
)
from neuralkit.scenes.run import main_metric

MOST_PICTURES = 24  # in a moment of a run
MOST_FRAMES = 300
LAST_PAUSE = 2000  # milliseconds before the film starts again
LONGEST_FRAME = 700  # milliseconds
HEIGHTS = {Curve: 0.5, TextTable: 0.3}  # beside any other panel's


def paint(panel: Panel, ax: Axes | None = None) -> Axes:
    """Draw a panel on some axes, or on a new figure of pyplot's, and return them."""
    ax = _draw(_frame(ax, panel), panel)
    if panel.title:
        set_title(ax, panel.title)
    return ax


def _frame(ax: Axes | None, panel: Panel) -> Axes | None:
    """Return axes with all that a film keeps still: their scales, and the panel's keys."""
    match panel:
        case Pictures():  # they are fitted to their axes as they are drawn
            return ax
        case Plane() | Bars():
            ax = planes.frame_plane(ax, panel.plane() if isinstance(panel, Bars) else panel)
        case Curve():
            path = line(np.column_stack([panel.steps, panel.values]), panel.color, bold=True)
            ax = paint(Plane([path], equal=False, axes=(_("step"), ""), counted=True), ax)
        case Grid():
            ax = cells.frame_grid(ax, panel)
        case Tiles():
            ax = cells.frame_tiles(ax, panel)
        case Diagram():
            ax = diagrams.frame_diagram(ax, panel)
        case _:
            ax = prepare(ax)
    if panel.legend:
        strength = cells.tile_tint(panel) if isinstance(panel, Tiles) else 1
        planes.add_legend(ax, panel.legend, panel.palette or PALETTE, strength)
    if panel.scale:
        add_color_bar(ax, panel.scale)
    return ax


def _draw(ax: Axes | None, panel: Panel) -> Axes:
    """Draw the part of a framed panel that changes from step to step."""
    if isinstance(panel, Pictures) and len(panel.levels):
        ax = cells.draw_pictures(ax, panel)
    ax, hues = ax or prepare(ax), panel.palette or PALETTE
    ax.axison &= not isinstance(panel, Pictures | TextTable)
    match panel:
        case Plane() | Bars():
            planes.draw_marks(ax, (panel.plane() if isinstance(panel, Bars) else panel).marks, hues)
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
    figure, columns = _lay_out(scene)
    _fill(figure, columns, scene)
    return figure


def save_gif(
    trace: Iterable[Any],
    path: str | os.PathLike[str],
    *,
    frames: int = 50,
    seconds: float = 6,
    kind: str | None = None,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> None:
    """Run a trace to its end and save a film of at most `frames` of its steps, over `seconds`.

    There can be up to 300 frames. They are spaced evenly in the square root of time, so the early
    steps get more. A loop of your own gives its `kind`, `X` and `y`, as it does to `watch`.
    """
    if not isinstance(trace, Iterable):
        raise ValueError("save_gif takes a trace, such as model.fit_steps(X).")
    check_choice("A film's file type", Path(path).suffix.lower(), [".gif"])
    check_count("frames", frames, 2, MOST_FRAMES)
    check_number("seconds", seconds, above_low=True)
    board = Storyboard(trace, kind=kind, X=X, y=y)
    board.run.resolution = 160
    with replacing(path) as draft:  # entered first, so that a bad path is found before training
        if not (scenes := board.film(frames)):
            raise ValueError("This trace has no steps left: it was used up, or had nothing to do.")
        if board.run.history and not any(isinstance(p, Curve) for p in scenes[-1].panels):
            chart = board.run.curves(main_metric(list(board.run.history)))
            widths = *scenes[-1].widths, sum(scenes[-1].widths) / 2
            scenes = [replace(s, columns=(*s.columns, chart), widths=widths) for s in scenes]
        pictures = list(_film(scenes))
        # Browsers slow down frames shorter than 20 ms.
        pause = int(np.clip(1000 * seconds / len(pictures), 20, LONGEST_FRAME))
        pauses = [pause] * (len(pictures) - 1) + [LAST_PAUSE]
        pictures[0].save(
            draft, "GIF", save_all=True, append_images=pictures[1:], duration=pauses, loop=0
        )


def _film(scenes: Sequence[Scene]) -> Iterator[Image.Image]:
    """Yield the frames. Axes, legends and whole curves come from the last scene, drawn once."""
    figure, columns = _lay_out(scenes[-1], is_film=True)
    canvas: Any = figure.canvas
    canvas.draw()
    backdrop, hosts = canvas.copy_from_bbox(figure.bbox), [figure, *figure.axes]
    still = {artist for host in hosts for artist in host.get_children()}
    for scene in scenes:
        canvas.restore_region(backdrop)
        _fill(figure, columns, scene)
        for ax, panel in zip(chain(*columns), scenes[-1].panels, strict=True):
            if isinstance(panel, Curve):
                ax.axvline(scene.step, color=INK, linewidth=1)
        added = [artist for host in hosts for artist in host.get_children() if artist not in still]
        for artist in sorted(added, key=lambda artist: artist.zorder):
            figure.draw_artist(artist)
            artist.remove()
        frame = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        yield frame.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def _lay_out(scene: Scene, *, is_film: bool = False) -> tuple[Figure, list[list[Axes]]]:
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
    columns: list[list[Axes]] = [[] for _panels in scene.columns]
    for n, (panels, tall) in enumerate(zip(scene.columns, talls, strict=True)):
        whole = max(float(tall.sum()), 1) if scene.status else rows
        summit = (whole + tall.sum()) / 2 if scene.status else rows  # a short column is centred
        levels = body * (summit - np.cumsum([0, *tall])) / whole
        for panel, top, bottom in zip(panels, levels, levels[1:], strict=False):
            left, foot, right = _margins(panel)
            box = np.array([[edges[n] + left, bottom + foot], [edges[n + 1] - right, top - 0.3]])
            sides = np.maximum(box[1] - box[0], 0.2)
            ax = figure.add_axes(tuple([*box[0], *sides] / np.tile(figure.get_size_inches(), 2)))
            columns[n].append(ax)
            if is_film and panel.scale:  # each frame has its own range
                panel = replace(panel, scale=replace(panel.scale, ends=(_("low"), _("high"))))
            _frame(ax, panel)
            ax.axison &= not isinstance(panel, Pictures | TextTable)
            if isinstance(panel, Curve) and scene.step:
                ax.set_xlim(0, 1.02 * scene.step)
    return figure, columns


def _fill(figure: Figure, columns: list[list[Axes]], scene: Scene) -> None:
    """Draw each panel under its title, and the scene's heading across the top."""
    style: dict[str, Any] = {"ha": "center", "va": "bottom", "size": FONT_SIZE + 0.5}
    for axes, panels in zip(columns, scene.columns, strict=True):
        for ax, panel in zip(axes, panels, strict=False):  # an early scene has no curves yet
            _draw(ax, _first_pictures(panel) if scene.status else panel).apply_aspect()
            ax.text(0.5, 1.02, literal(panel.title, 40), transform=ax.transAxes, **style)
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
