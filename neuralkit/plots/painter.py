"""Panels on matplotlib's axes, whole scenes as figures, and whole runs as animated GIFs.

Points or curves on their own get matplotlib's axes and legend, so that you can go on as with any
plot. All else is painted as `scenes.drawing` lays it out.
"""

import os
import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike
from PIL import Image

from neuralkit.atomic import replacing
from neuralkit.language import _
from neuralkit.matrix import check_choice, check_count, check_number
from neuralkit.plots import canvas
from neuralkit.plots.canvas import INCH, figure_of, new_axes, paper_for, prepare, size_in_pixels
from neuralkit.plots.outlines import FONT, dot_style, paint_outlines, rgba
from neuralkit.scenes import Storyboard, shapes
from neuralkit.scenes.colors import GREY, RAMPS, WARNING
from neuralkit.scenes.drawing import draw_panel, drawing_of, legend_of, marks_of, room_for
from neuralkit.scenes.outlines import FONTS, Clip, Drawing, Inset, shortened, wrapped
from neuralkit.scenes.run import main_metric
from neuralkit.scenes.shapes import Curve, Panel, Pictures, Plane, Scene

FONT_SIZE = 9  # points
PRINT_DPI = 300
MOST_PICTURES = 24  # in a moment of a run
MOST_FRAMES = 300
LAST_PAUSE = 2000  # milliseconds before the film starts again
LONGEST_FRAME = 700  # milliseconds


def paint(panel: Panel, ax: Axes | None = None) -> Axes:
    """Draw a panel on some axes, or on a new figure of pyplot's, and return them."""
    if isinstance(panel, Plane) and not panel.y_ticks:
        return _paint_plane(panel, ax)
    drawing, height = paper_for(ax, *room_for(panel))
    draw_panel(drawing, panel, height)
    return paint_drawing(drawing, ax)


def paint_drawing(drawing: Drawing, ax: Axes | None = None, font: str = FONT) -> Axes:
    """Draw outlines on bare axes. Those of a map or a matrix count in its own units."""
    size = np.array([drawing.width, drawing.height])
    ax = prepare(ax, tuple(size / INCH))
    origin, _inside, scale = next((o for o in drawing.outlines if isinstance(o, Inset)), (0, [], 1))
    scale = np.ones(2) * scale
    x, y = ((np.array([(0, 0), size]) - origin) / scale).T
    ax.set(xlim=x, ylim=y[::-1], aspect=abs(scale[1] / scale[0]))
    ax.set_axis_off()
    paint_outlines(ax, Inset(-(origin / scale), drawing.outlines, 1 / scale).flat(), scale[0], font)
    return ax


def _paint_plane(plane: Plane, ax: Axes | None) -> Axes:
    spans, size = np.ptp(plane.box, axis=0), np.array([5, 3.3 if len(plane.axes) != 1 else 1])
    if plane.equal:
        has_field = any(isinstance(mark, shapes.Field) for mark in plane.marks)
        spans = spans if has_field else np.maximum(spans, 0.5 * spans.max())
        size = 4.6 * spans / spans.max()
    ax = prepare(ax, tuple(size))
    x, y = box = (plane.box.mean(axis=0) + np.outer([-0.5, 0.5], spans)).T
    ax.set(xlim=x, ylim=y, aspect="equal" if plane.equal else "auto")
    scales = size_in_pixels(ax) / spans
    scales = np.full(2, scales.min()) if plane.equal else scales
    paint_outlines(ax, Inset(0, [*marks_of(replace(plane, box=box.T), scales)]).flat())
    ax.axison = bool(plane.axes)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(rgba(GREY))
    ax.tick_params(labelsize=FONT_SIZE - 1, color=rgba(GREY))
    ax.yaxis.set_visible(len(plane.axes) > 1)
    if plane.counted:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for axis, name in zip((ax.xaxis, ax.yaxis), plane.axes, strict=False):
        axis.set_label_text(literal(name, 340), size=FONT_SIZE)
    if ticks := plane.x_ticks:
        ax.set_xticks(list(ticks), [literal(text, 220) for text in ticks.values()])
    _add_keys(ax, plane)
    return ax


def _add_keys(ax: Axes, plane: Plane) -> None:
    if keys := legend_of(plane):
        legend = ax.legend(
            [Line2D([], [], **dot_style(sample)) for _text, sample in keys],
            ["-"] * len(keys),  # given here, a name that starts with "_" would be dropped
            ncols=1 + (len(keys) > 20),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            fontsize=FONT_SIZE - 0.5,
            handletextpad=0.2,
        )
        for entry, (text, _sample) in zip(legend.get_texts(), keys, strict=True):
            entry.set_text(literal(text, 220))
    if scale := plane.scale:
        ramp = LinearSegmentedColormap.from_list("", rgba(RAMPS[scale.ramp]))
        beside = ax.inset_axes((1.03, 0.15, 0.025, 0.7))
        bar = ax.figure.colorbar(ScalarMappable(Normalize(scale.low, scale.high), ramp), beside)
        bar.set_label(literal(scale.label, 300), size=FONT_SIZE)
        beside.tick_params(labelsize=FONT_SIZE - 1)
    if plane.note:
        _add_note(ax, plane.note, color=rgba(GREY))


def literal(text: object, width: float) -> str:
    """Return a text that matplotlib draws as it is written, shortened to a width."""
    return shortened(text, width).replace("$", r"\$")


def set_title(ax: Axes, title: object) -> None:
    """Put a title, taken literally, above the axes."""
    # A given y spares matplotlib from measuring both axes to find one.
    ax.set_title(literal(title, 540), fontsize=FONT_SIZE + 2, y=1.0)


def mark_simulated(ax: Axes, text: str = "Simulated data") -> None:
    """Say under a finished figure that its data is not real."""
    _add_note(ax, text, color=rgba(WARNING), weight="bold")


def _add_note(ax: Axes, note: str, **style: Any) -> None:
    """Write small print below the axes, under any earlier notes."""
    earlier = [text.get_text().count("\n") + 1 for text in ax.texts if text.get_label() == "note"]
    below = 0, -6 - 30 * ax.axison - 12 * sum(earlier)
    style |= {"ha": "center", "va": "top", "size": FONT_SIZE - 1, "parse_math": False}
    text = "\n".join(wrapped(note, 560, 4))
    ax.annotate(text, (0.5, 0), below, "axes fraction", "offset points", label="note", **style)


def plot_scene(scene: Scene) -> Figure:
    """Return a scene as a figure that needs no display. Save it with `save_figure` or `to_svg`."""
    return figure_of(paint_drawing(_laid_out(scene), new_axes()))


def save_drawing(drawing: Drawing, paths: Sequence[Path]) -> None:
    """Write a figure for print: as .pdf with its fonts inside, or as .png at 300 dpi."""
    font = next(font for font in FONTS if font in get_font_names())
    figure = figure_of(paint_drawing(drawing, new_axes(), font))
    with mpl.rc_context({"pdf.fonttype": 42}):
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            figure.savefig(path, dpi=PRINT_DPI, metadata=undated)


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
    """Yield the frames. What never changes, and has nothing under it that does, is drawn once."""
    drawings = [_laid_out(_steadied(scene, scenes[-1])) for scene in scenes]
    ax = paint_drawing(Drawing(*np.max([(d.width, d.height) for d in drawings], 0)), new_axes())
    frames = [[(pickle.dumps(each), each) for each in drawing.flat()] for drawing in drawings]
    still = set.intersection(*({key for key, _outline in frame} for frame in frames))
    for frame in frames:
        moving: list[Bbox] = []
        for key, outline in frame:
            (box := Bbox.null()).update_from_data_xy(outline.points.reshape(-1, 2))
            if not isinstance(outline, Clip) and (key not in still or box.count_overlaps(moving)):
                still.discard(key)
                moving.append(box.padded(3))  # a level line has no height of its own
    ax.figure.set_dpi(INCH)
    paint_outlines(ax, (outline for key, outline in frames[0] if key in still))
    paper: Any = ax.figure.canvas
    paper.draw()
    backdrop, drawn = paper.copy_from_bbox(ax.bbox), set(ax.get_children())
    for frame in frames:
        paper.restore_region(backdrop)
        paint_outlines(ax, (o for key, o in frame if key not in still or isinstance(o, Clip)))
        added = [artist for artist in ax.get_children() if artist not in drawn]
        for artist in sorted(added, key=Artist.get_zorder):
            ax.draw_artist(artist)
            artist.remove()
        picture = Image.fromarray(np.asarray(paper.buffer_rgba())).convert("RGB")
        yield picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def _steadied(scene: Scene, last: Scene) -> Scene:
    """Return a moment of a film, with the whole run's curves, and words for the ends of scales."""
    columns, ends = [], (_("low"), _("high"))
    for now, at_last in zip(scene.columns, last.columns, strict=True):
        panels = [replace(p, scale=p.scale and replace(p.scale, ends=ends)) for p in now]
        curves = [replace(each, now=scene.step) for each in at_last if isinstance(each, Curve)]
        columns.append((*(each for each in panels if not isinstance(each, Curve)), *curves))
    return replace(scene, columns=tuple(columns))


def _laid_out(scene: Scene) -> Drawing:
    """Return a scene's outlines, at the size that suits a screen or a page."""
    if scene.status:
        columns = [tuple(map(_first_pictures, column)) for column in scene.columns]
        scene = replace(scene, columns=tuple(columns))
    across = max(sum(map(bool, scene.columns)), 1)
    if len(scene.panels) == 1 and not scene.status:
        room = room_for(scene.panels[0])
        return drawing_of(scene, *room, most_cells=canvas.MOST_CELLS, least=canvas.LEAST_WIDTH)
    height = 370 if scene.status else min(380, 850 / across)
    return drawing_of(scene, min(900 / across, 620), height, most_cells=canvas.MOST_CELLS)


def _first_pictures(panel: Panel) -> Panel:
    if not isinstance(panel, Pictures) or panel.across or len(panel.levels) <= MOST_PICTURES:
        return panel
    levels, captions = panel.levels[:MOST_PICTURES], panel.captions[:MOST_PICTURES]
    more = _("and {count:,} more").format(count=len(panel.levels) - MOST_PICTURES)
    return replace(panel, levels=levels, captions=captions, note=panel.note or more)
