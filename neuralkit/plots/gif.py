"""Whole runs as animated GIFs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from neuralkit.atomic import replacing
from neuralkit.language import _
from neuralkit.matrix import check_choice, check_count, check_number
from neuralkit.plots.painter import draw_under_title, lay_out, paired, write_heading
from neuralkit.plots.style import INK
from neuralkit.scenes import Scene, Storyboard
from neuralkit.scenes.run import main_metric
from neuralkit.scenes.shapes import Curve, Panel

MOST_FRAMES = 300
LAST_PAUSE = 2000  # milliseconds before the film starts again
LONGEST_FRAME = 700  # milliseconds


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
    still = tuple(tuple(map(_without_numbers, panels)) for panels in scenes[-1].columns)
    figure, columns = lay_out(replace(scenes[-1], columns=still))
    canvas: Any = figure.canvas
    canvas.draw()
    backdrop = canvas.copy_from_bbox(figure.bbox)
    charts = [ax for ax, panel in paired(columns, scenes[-1]) if isinstance(panel, Curve)]
    for scene in scenes:
        canvas.restore_region(backdrop)
        _overlay(figure, partial(write_heading, figure, scene))
        for ax, panel in paired(columns, scene):
            _overlay(ax, partial(draw_under_title, ax, panel))
        for ax in charts:
            _overlay(ax, partial(ax.axvline, scene.step, color=INK, linewidth=1))
        frame = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        yield frame.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def _without_numbers(panel: Panel) -> Panel:
    """Return a panel whose colour bar suits every frame, though each has its own range."""
    if panel.scale is None:
        return panel
    return replace(panel, scale=replace(panel.scale, ends=(_("low"), _("high"))))


def _overlay(host: Axes | Figure, draw: Callable[[], object]) -> None:
    """Put what `draw` adds onto the finished canvas, and take it off its host again."""
    before = set(host.get_children())
    draw()
    added = [artist for artist in host.get_children() if artist not in before]
    for artist in sorted(added, key=lambda artist: artist.zorder):
        host.draw_artist(artist)
        artist.remove()
