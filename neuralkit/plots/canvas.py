"""Getting axes to draw on, and turning what was drawn into a file or an SVG element."""

import io
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from neuralkit.atomic import replacing
from neuralkit.matrix import Vector, check_choice
from neuralkit.scenes.outlines import Drawing

INCH = 96  # pixels of a drawing
DPI = 150
MOST_CELLS = 800  # more become one image
LEAST_WIDTH = 300  # pixels, for a panel's keys
MARGIN = 0.08  # inches of paper around everything drawn

# Text stays text, and element names do not change from run to run. In force only while saving.
_SVG_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "neuralkit",
    "svg.image_inline": True,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
}
_UNDATED: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
}


class _Offscreen(Figure):
    """A figure that pyplot knows nothing of, and whose size is left to what is drawn on it."""


def new_axes() -> Axes:
    """Return axes that need no display and are freed like any object. Pass them as `ax`."""
    figure = _Offscreen(figsize=(5, 3.6), dpi=100)
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure.add_axes((0, 0, 1, 1))


def prepare(ax: Axes | None, size: Sequence[float] = (5, 3.6), *, solid: bool = False) -> Axes:
    """Return the axes to draw on: the caller's, or a pyplot figure's if `ax` is None.

    `size` is the plot's best size in inches, without labels. A caller's figure keeps its own.
    """
    projection = "3d" if solid else None
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=(size[0] + 1.6, size[1] + 1.1), layout="compressed")
        ax = figure.add_subplot(projection=projection)
    elif _size_is_free(ax):
        figure = figure_of(ax)
        figure.set_size_inches(size[0], size[1])
        if solid and ax.name != "3d":
            ax.set_visible(False)
            ax = figure.add_axes((0, 0, 1, 1), projection=projection)
    if solid and ax.name != "3d":
        raise ValueError('This figure needs 3-D axes: make them with projection="3d".')
    return ax


def paper_for(ax: Axes | None, width: float, height: float) -> tuple[Drawing, float]:
    """Return a blank drawing and the height for its body: at most so large, or to fill the axes."""
    if ax is None or _size_is_free(ax):
        return Drawing(width, most_cells=MOST_CELLS, least=LEAST_WIDTH), height
    width, height = size_in_pixels(ax)
    return Drawing(width, most_cells=MOST_CELLS), max(height - 60, height / 2)  # less its keys


def _size_is_free(ax: Axes) -> bool:
    return isinstance(ax.figure, _Offscreen) and not ax.has_data()


def size_in_pixels(ax: Axes) -> Vector:
    """Return the width and height of the room that the axes have."""
    dots = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
    return np.asarray(dots * INCH / ax.figure.dpi)


def figure_of(drawing: Axes | Figure) -> Figure:
    """Return the whole figure that some axes belong to."""
    return drawing.figure.figure  # the axes may be in a subfigure


def save_figure(drawing: Axes | Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure, cropped to what is drawn, as .png, .svg or .pdf."""
    suffix = Path(path).suffix.lower()
    check_choice("A figure's file type", suffix, (".png", ".svg", ".pdf"))
    with replacing(path) as draft:
        if suffix == ".svg":
            draft.write_bytes(to_svg(drawing).encode("utf-8"))
        else:
            draft.write_bytes(_render(figure_of(drawing), suffix[1:]))


def to_svg(drawing: Axes | Figure) -> str:
    """Return a figure as one `<svg>` element, ready for a page. The same figure, the same text."""
    with mpl.rc_context(_SVG_SETTINGS), warnings.catch_warnings():
        # The reader's browser draws the letters, and has fonts that matplotlib lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        svg = _render(figure_of(drawing), "svg").decode("utf-8")
    # Text cannot hold a raw "<", so these patterns only ever match tags.
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    return re.sub(r'<path [^>]*?\bd="[^"]*"', _compact_path, svg)


def _compact_path(found: re.Match[str]) -> str:
    """Return a path with its numbers cut to a hundredth of a point."""
    return re.sub(r"(?<=\.\d\d)\d+", "", found[0]).replace(" \n", "")


def _render(figure: Figure, kind: str) -> bytes:
    # Measuring the figure ourselves spares the trial drawing that bbox_inches="tight" makes.
    crop = figure.get_tightbbox().padded(MARGIN) if isinstance(figure, _Offscreen) else "tight"
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format=kind, dpi=DPI, bbox_inches=crop, pad_inches=MARGIN, metadata=_UNDATED[kind]
    )
    return buffer.getvalue()
