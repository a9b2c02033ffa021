"""A scene's planes on matplotlib's axes."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from neuralkit.language import _
from neuralkit.matrix import Matrix, as_labels
from neuralkit.plots.canvas import prepare, size_in_points
from neuralkit.plots.keys import add_legend, add_note
from neuralkit.plots.lettering import FONT_SIZE, literal, text_width
from neuralkit.plots.style import INK, MARKERS, PALETTE, SEQUENTIAL, hue, shades, style_chart, tint
from neuralkit.scenes.shapes import Field, Links, Look, Plane, Points, Texts

MOST_AS_VECTORS = 3000  # more marks than this go into an SVG or a PDF as one image
MOST_NAMES = 400
REGION_TINT = 0.28  # of a class's colour, behind its rows

_RIMMED, _HOLLOW = {"mec": "white", "mew": 0.8, "zorder": 4}, {"mfc": "none", "zorder": 4}
# For each look: its size beside a row's, its marker unless that follows the colour, and the rest.
LOOKS: dict[Look, tuple[float, str, dict[str, Any]]] = {
    "cloud": (1, "", {"alpha": 0.45}),
    "dot": (1, "", {}),
    "stop": (0.75, "", {}),
    "knot": (0.55, "o", {"zorder": 3}),
    "unit": (0.7, "o", {"zorder": 3}),
    "centre": (1.5, "X", _RIMMED),
    "sample": (1.3, "o", {**_HOLLOW, "mew": 1.6}),
    "winner": (1.1, "o", _RIMMED),
    "wrong": (1.3, "o", {**_HOLLOW, "mew": 0.8}),
    "born": (1.2, "P", _RIMMED),
    "pruned": (1.2, "X", _RIMMED),
    "depot": (1.8, "*", _RIMMED),
}


def frame_plane(ax: Axes | None, plane: Plane, hues: Sequence[str] = PALETTE) -> Axes:
    """Return axes around a plane, with its legend. `hues` are the colours of its categories."""
    spans = plane.box[1] - plane.box[0]
    size = np.array([4.8, 3.6 if len(plane.axes) != 1 else 1])
    if plane.equal:
        spans = np.maximum(spans, 0.5 * spans.max())
        size = 4.6 * spans / spans.max()
    ax = prepare(ax, (size[0], size[1]))
    has_field = any(isinstance(mark, Field) for mark in plane.marks)
    x, y = plane.box.T if has_field else (plane.box.mean(axis=0) + np.outer([-0.5, 0.5], spans)).T
    ax.set(xlim=x, ylim=y, aspect="equal" if plane.equal else "auto")
    if plane.axes:
        style_chart(ax, *plane.axes)
        ax.yaxis.set_visible(len(plane.axes) > 1)
    else:
        ax.set_axis_off()
    if keys := plane.legend:
        colors = [hue(key.color, hues) for key in keys]
        markers = [LOOKS[key.look][1] or _marker(key.color) for key in keys]
        add_legend(ax, [key.text for key in keys], colors, markers)
    return ax


def draw_plane(ax: Axes, plane: Plane, hues: Sequence[str] = PALETTE) -> Axes:
    """Draw a plane's marks on the axes that frame it, and return them."""
    for mark in plane.marks:
        match mark:
            case Points():
                _draw_points(ax, mark, hues)
            case Links():
                _draw_links(ax, mark, hues)
            case Field():
                image = (255 * tint(hues, REGION_TINT)).astype(np.uint8)[mark.colors % len(hues)]
                (left, bottom), (right, top) = plane.box
                extent, aspect = (left, right, bottom, top), ax.get_aspect()
                ax.imshow(image, extent=extent, origin="lower", aspect=aspect, interpolation="none")
            case Texts():
                style: dict[str, Any] = {"ha": "center", "va": "center", "size": FONT_SIZE}
                for (x, y), text in zip(mark.xy, mark.texts, strict=True):
                    ax.text(x, y, literal(text, 14), color=hue(mark.color, hues), **style)
    return ax


def _draw_points(ax: Axes, points: Points, hues: Sequence[str]) -> None:
    count, (scale, marker, style) = len(points.xy), LOOKS[points.look]
    size, is_dense = scale * mark_size(count), count > MOST_AS_VECTORS
    if points.levels is not None:
        faces = shades(points.levels, 0, 1, SEQUENTIAL)
        x, y = points.xy.T
        ax.scatter(x, y, size**2, facecolor=faces, linewidths=0, rasterized=is_dense)
        return
    colors = np.broadcast_to(points.color, count)
    members = {color: points.xy[colors == color] for color in np.unique(colors).tolist()}
    style = {"linestyle": "", "ms": size, "mew": 0, "rasterized": is_dense, **style}
    # In a dense cloud the colours take turns, or the last would hide all the others.
    turns = max(1, min(count // MOST_AS_VECTORS, 300 // len(members))) if len(members) > 1 else 1
    for turn, (color, xy) in product(range(turns), members.items()):
        shape = marker or _marker(color)
        if points.look == "centre" and color >= 0:  # among rows of its colour, it needs a dark rim
            style |= {"mec": INK, "mew": 1.2}
        ax.plot(*xy[turn::turns].T, marker=shape, color=hue(color, hues), **style)


def _draw_links(ax: Axes, links: Links, hues: Sequence[str]) -> None:
    """Draw the links of each colour as one line, which lifts the pen between pairs."""
    count, colors = len(links.pairs), np.broadcast_to(links.color, len(links.pairs))
    strokes = np.full((count, 3, 2), np.nan)
    strokes[:, :2] = links.xy[links.pairs]
    style: dict[str, Any] = {
        "linewidth": np.clip(12 / np.sqrt(count + 1), 0.3, 1.3),
        "linestyle": "--" if links.dashed else "-",
        "solid_capstyle": "round",
        "rasterized": count > MOST_AS_VECTORS,
    }
    for color in np.unique(colors).tolist():
        ax.plot(*strokes[colors == color].reshape(-1, 2).T, color=hue(color, hues), **style)


def _marker(color: int) -> str:
    return MARKERS[max(color, 0) % len(MARKERS)]


def mark_size(count: int) -> float:
    """Return a marker's width in points: smaller when there are many."""
    return float(np.clip(24 / max(count, 1) ** 0.3, 1.2, 8))


def draw_names(ax: Axes, points: Matrix, names: ArrayLike) -> None:
    """Write each name beside its point, leaving out those that would cover a point or a name."""
    size, view = FONT_SIZE - 1.5, ax.viewLim
    scales = size_in_points(ax) / np.abs(view.size)
    scales = scales if ax.get_aspect() == "auto" else np.full(2, scales.min())
    spots, (right_edge, top_edge) = (points - view.min) * scales, np.abs(view.size) * scales
    texts, gap = as_labels(names, len(points), "row_names"), mark_size(len(points)) / 2 + 1
    taken = np.hstack([spots - 0.7 * gap, spots + 0.7 * gap])  # boxes: left, bottom, right, top
    # Outliers go first: they are the points that readers ask about.
    for row in np.argsort(-np.square(spots - spots.mean(axis=0)).sum(axis=1))[:MOST_NAMES]:
        text = literal(texts[row], 14)
        width = size * text_width(text)
        for dy, dx in product((gap - 1, 1 - gap - size), (gap, -gap - width - 2)):
            corner = spots[row] + (dx, dy)
            box = np.concatenate([corner, corner + np.array([width + 2, 1.15 * size])])
            clashes = ((box[:2] < taken[:, 2:]) & (taken[:, :2] < box[2:])).all(axis=1)
            is_inside = box[0] >= 0 and box[2] <= right_edge + size and box[3] <= top_edge
            if is_inside and not clashes.any():
                taken = np.vstack([taken, box])
                ax.annotate(text, points[row], (dx, dy + 1), textcoords="offset points", size=size)
                break
    if (written := len(taken) - len(points)) < len(points):
        note = _("{count:,} of {total:,} names have room.")
        add_note(ax, note.format(count=written, total=len(points)))
