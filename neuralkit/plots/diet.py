"""The figures of the trophic report, drawn with matplotlib.

diets  (species, foods) mean proportions
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import get_font_names
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Matrix, as_matrix
from neuralkit.plots.canvas import figure_of, new_axes, prepare, size_in_points
from neuralkit.scenes.charts import Colors
from neuralkit.scenes.paper import column_titles
from neuralkit.trophic.colors import MOST_FOODS, distinct_colors
from neuralkit.trophic.figures import charts
from neuralkit.trophic.figures.drawing import (
    FONTS,
    SIZE,
    Area,
    Dot,
    Drawing,
    Inset,
    Line,
    Text,
    tiled,
)

PIXELS_PER_INCH, PRINT_DPI = 96, 300
_CIRCLE = np.array([[np.cos(turn), np.sin(turn)] for turn in np.linspace(0, 2 * np.pi, 24)])


def plot_diets(
    diets: ArrayLike,
    species: Sequence[object],
    foods: Sequence[object],
    *,
    guilds: Sequence[object] | None = None,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each species' diet as one bar. Species that follow one another in a guild are marked."""
    shares = as_matrix(diets, "diets")
    names, hues = _food_colors(shares, foods, colors)
    rows = [charts.Label(name) for name in _names(species, len(shares))]
    headings = [] if guilds is None else _names(guilds, len(shares))
    axis = _("Mean share of stomach contents (%)")
    return paint(charts.stacked_bars(shares, rows, names, hues, axis, headings), ax)


def plot_overlap(
    overlap: ArrayLike,
    species: Sequence[object],
    *,
    guilds: Sequence[object] | None = None,
    label: str = "diet overlap",
    ax: Axes | None = None,
) -> Axes:
    """Draw a (species, species) table of overlaps from 0 to 1."""
    values = as_matrix(overlap, "overlap")
    asides = [""] * len(values) if guilds is None else _names(guilds, len(values))
    rows = list(map(charts.Label, _names(species, len(values)), asides))
    return paint(charts.heat_map(values, rows, label), ax)


def plot_amundsen(
    occurrence: ArrayLike,
    abundance: ArrayLike,
    species: Sequence[object],
    foods: Sequence[object],
    *,
    colors: Colors | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a panel per species, with each food's prey-specific abundance against its occurrence.

    Both are (species, foods), from 0 to 1. The top right means a specialist species; the top
    left, specialist individuals; the lower half, a generalist (Amundsen et al., 1996).
    """
    often, much = as_matrix(occurrence, "occurrence"), as_matrix(abundance, "abundance")
    names, hues = _food_colors(often * much, foods, colors)
    rows = zip(_names(species, len(often)), often, much, strict=True)
    panels = [charts.amundsen(*row, names, hues) for row in rows]
    return paint(tiled(panels, max(3, round(len(panels) ** 0.5))), ax)


def paint(drawing: Drawing, ax: Axes | None = None) -> Axes:
    """Draw a trophic figure's shapes, as large as the axes allow."""
    ax = prepare(ax, (drawing.width / PIXELS_PER_INCH, drawing.height / PIXELS_PER_INCH))
    ax.set(xlim=(0, drawing.width), ylim=(drawing.height, 0), aspect="equal")
    ax.set_axis_off()
    scale = min(np.divide(size_in_points(ax), (drawing.width, drawing.height)))
    for order, (kind, run) in enumerate(groupby(_in_layers(drawing), type)):
        shapes: list[Any] = list(run)
        if kind is Text:
            for text in shapes:
                _write(ax, text, SIZE * scale, order)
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
    figure = figure_of(paint(drawing, new_axes()))
    with mpl.rc_context({"pdf.fonttype": 42}):
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {}
            figure.savefig(path, dpi=PRINT_DPI, metadata=undated)


def _in_layers(drawing: Drawing) -> list[Area | Line | Text]:
    """Return the areas, then the lines, then the texts, so that each kind is drawn at one go."""
    return sorted(_placed(drawing, 0, 0), key=lambda shape: (Area, Line, Text).index(type(shape)))


def _placed(drawing: Drawing, left: float, top: float) -> Iterator[Area | Line | Text]:
    for shape in drawing.shapes:
        match shape:
            case Inset(x, y, inside):
                yield from _placed(inside, left + x, top + y)
            case Dot(x, y, radius, fill):
                yield Area((radius * _CIRCLE + (left + x, top + y)).tolist(), fill)
            case Text(x, y):
                yield shape._replace(x=left + x, y=top + y)
            case Area(points) | Line(points):
                yield shape._replace(points=[(left + x, top + y) for x, y in points])


def _write(ax: Axes, text: Text, size: float, order: int) -> None:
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


def _names(names: Sequence[object], count: int) -> list[str]:
    return list(map(str, column_titles(names, count)))


def _food_colors(
    shares: Matrix, foods: Sequence[object], colors: Colors | None
) -> tuple[list[str], dict[str, str]]:
    """Return the foods' names, and the colours given or else one for each of the largest."""
    names = _names(foods, shares.shape[1])
    if colors is not None:
        return names, {str(food): color for food, color in colors.items()}
    largest = np.argsort(-shares.sum(axis=0), kind="stable")[:MOST_FOODS]
    return names, dict(zip([names[food] for food in largest], distinct_colors(), strict=False))
