"""Panels with axes, on paper: planes and their marks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from neuralkit.language import _
from neuralkit.matrix import Matrix
from neuralkit.plots.canvas import prepare, size_in_points
from neuralkit.plots.style import (
    FONT_SIZE,
    INK,
    MARKERS,
    add_note,
    hue,
    ink_on,
    literal,
    shades,
    style_chart,
    text_width,
    tint,
)
from neuralkit.scenes.planes import room_for_names
from neuralkit.scenes.shapes import (
    Areas,
    Field,
    LegendEntry,
    Links,
    Look,
    Pies,
    Plane,
    Points,
    Texts,
)

MOST_AS_VECTORS = 3000  # more marks than this go into an SVG or a PDF as one image
MOST_IN_LEGEND = 40
REGION_TINT = 0.28  # of a class's colour, behind its rows

_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
_BESIDE |= {"fontsize": FONT_SIZE - 0.5, "handletextpad": 0.2, "columnspacing": 0.8}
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
    "test": (1.3, "o", {**_HOLLOW, "mew": 0.8}),
    "born": (1.2, "P", _RIMMED),
    "pruned": (1.2, "X", _RIMMED),
    "depot": (1.8, "*", _RIMMED),
    "handle": (2, "o", {**_HOLLOW, "mew": 2}),
    "cell": (1, "s", {}),
}


def frame_plane(ax: Axes | None, plane: Plane) -> Axes:
    """Return axes around a plane."""
    spans, has_rows = plane.box[1] - plane.box[0], len(plane.axes) < 2 and bool(plane.y_ticks)
    has_field = any(isinstance(mark, Field) for mark in plane.marks)
    has_curves = any(isinstance(mark, Links) and mark.bold for mark in plane.marks)
    size = np.array([5, 3.1] if has_curves else [4.8, 3.6 if len(plane.axes) != 1 else 1])
    if plane.equal:
        spans = spans if has_field else np.maximum(spans, 0.5 * spans.max())
        size = 4.6 * spans / spans.max()
    elif has_rows:
        size[1] = max(1.6, 0.135 * len(plane.y_ticks))
    ax = prepare(ax, (size[0], size[1]))
    x, y = (plane.box.mean(axis=0) + np.outer([-0.5, 0.5], spans)).T
    ax.set(xlim=x, ylim=y, aspect="equal" if plane.equal else "auto")
    if not plane.axes and not has_rows:
        ax.set_axis_off()
        return ax
    style_chart(ax, *plane.axes)
    ax.xaxis.set_visible(bool(plane.axes))
    ax.yaxis.set_visible(len(plane.axes) > 1)
    if plane.counted:
        ax.xaxis.set_major_locator(whole_ticks())
    for axis, ticks in ((ax.xaxis, plane.x_ticks), (ax.yaxis, plane.y_ticks)):
        if ticks and axis.get_visible():
            axis.set_ticks(list(ticks), [literal(text, 18) for text in ticks.values()])
    if has_rows:
        _name_rows(ax, plane.y_ticks)
    elif has_curves and not plane.equal:
        ax.grid(axis="y", color="0.92")
    return ax


def whole_ticks() -> MaxNLocator:
    """Return a locator for an axis that counts."""
    return MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])


def draw_marks(ax: Axes, marks: Iterable[object], hues: Sequence[str]) -> None:
    """Draw marks on the axes that frame them. `hues` are the colours of the categories."""
    for mark in marks:
        match mark:
            case Points():
                _draw_points(ax, mark, hues)
            case Links():
                _draw_links(ax, mark, hues)
            case Field():
                _draw_field(ax, mark, hues)
            case Texts():
                _draw_texts(ax, mark, hues)
            case Areas():
                fills = _each(mark.color, len(mark.corners), hues)
                polygons = PolyCollection(list(mark.corners), facecolors=fills, ec="face", lw=0.3)
                ax.add_collection(polygons, autolim=False)
            case Pies():
                fills = _each(mark.colors, len(mark.colors), hues)
                pies = PathCollection(_slices(mark), facecolors=fills, linewidths=0)
                ax.add_collection(pies, autolim=False)


def add_legend(ax: Axes, keys: Sequence[LegendEntry], hues: Sequence[str], strength: float) -> None:
    """List the keys beside the axes, with cells so strong. Past 40, the last counts the rest."""
    texts, handles = [literal(key.text, 18) for key in keys[:MOST_IN_LEGEND]], []
    for key in keys[:MOST_IN_LEGEND]:
        (color,) = tint(hue(key.color, hues), strength if key.look == "cell" else 1).tolist()
        handles.append(Line2D([], [], ls="", marker=_marker_of(key.look, key.color), c=color))
    if len(keys) > len(texts):
        texts[-1] = _("and {count:,} more").format(count=len(keys) - len(texts) + 1)
        handles[-1].set_marker("")
    legend = ax.legend(handles, ["-"] * len(texts), ncols=1 + (len(texts) > 20), **_BESIDE)
    # Given directly, a name that starts with "_" would be dropped.
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set_text(text)


def _marker_of(look: Look, color: int) -> str:
    """Return the shape of a point. That of a row follows its colour."""
    return LOOKS[look][1] or MARKERS[max(color, 0) % len(MARKERS)]


def _name_rows(ax: Axes, names: Mapping[float, str]) -> None:
    """Write names in place of the y axis, whose ticks would take three times as long."""
    ax.yaxis.set_visible(False)
    ax.spines["left"].set_visible(False)
    size = min(FONT_SIZE - 1, 0.8 * size_in_points(ax)[1] / len(names))
    texts = {y: literal(name, 18) for y, name in names.items()}
    side, widest = ax.get_yaxis_transform(), max(texts, key=lambda y: text_width(texts[y]))
    for y, text in texts.items():
        label = ax.text(-0.01, y, text, transform=side, ha="right", va="center", size=size)
        label.set_in_layout(y == widest)  # measuring the rest would change nothing


def _each(color: Any, count: int, hues: Sequence[str]) -> list[str]:
    return [hue(each, hues) for each in np.broadcast_to(color, count).tolist()]


def _draw_points(ax: Axes, points: Points, hues: Sequence[str]) -> None:
    count, (scale, _marker, style) = len(points.xy), LOOKS[points.look]
    size, is_dense = scale * _mark_size(count), count > MOST_AS_VECTORS
    if points.names:
        _draw_names(ax, points.xy, points.names, max(scale, 1))
    if points.levels is not None:
        faces = shades(points.levels, "levels")
        x, y = points.xy.T
        ax.scatter(x, y, size**2, facecolor=faces, linewidths=0, rasterized=is_dense)
        return
    colors = np.broadcast_to(points.color, count)
    members = {color: points.xy[colors == color] for color in np.unique(colors).tolist()}
    style = {"linestyle": "", "ms": size, "mew": 0, "rasterized": is_dense, **style}
    # In a dense cloud the colours take turns, or the last would hide all the others.
    turns = max(1, min(count // MOST_AS_VECTORS, 300 // len(members))) if len(members) > 1 else 1
    for turn, (color, xy) in product(range(turns), members.items()):
        if points.look == "centre" and color >= 0:  # among rows of its colour, it needs a dark rim
            style |= {"mec": INK, "mew": 1.2}
        marker = _marker_of(points.look, color)
        ax.plot(*xy[turn::turns].T, marker=marker, color=hue(color, hues), **style)


def _draw_links(ax: Axes, links: Links, hues: Sequence[str]) -> None:
    """Draw the links of each colour as one line, which lifts the pen where they do not join."""
    count, colors = len(links.pairs), np.broadcast_to(links.color, len(links.pairs))
    style: dict[str, Any] = {
        "linewidth": 1.5 if links.bold else np.clip(12 / np.sqrt(count + 1), 0.3, 1.3),
        "linestyle": "--" if links.dashed else "-",
        "rasterized": count > MOST_AS_VECTORS and not links.bold,
    }
    if links.arrows:
        style |= {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 0}
        for ends, color in zip(links.xy[links.pairs], _each(colors, count, hues), strict=True):
            ax.add_artist(FancyArrowPatch(*ends, color=color, zorder=3, **style))
        return
    for color in np.unique(colors).tolist():
        pairs = links.pairs[colors == color]
        strokes = np.full((len(pairs), 3, 2), np.nan)
        strokes[:, 1:] = links.xy[pairs]
        kept = np.ones((len(pairs), 3), dtype=bool)
        kept[1:, :2] = (pairs[1:, 0] != pairs[:-1, 1])[:, None]
        ax.plot(*strokes[kept][1:].T, color=hue(color, hues), solid_capstyle="round", **style)


def _draw_field(ax: Axes, field: Field, hues: Sequence[str]) -> None:
    if field.colors is None:
        image = 1 - 0.75 * (1 - shades(np.asarray(field.levels), field.ramp))
    else:
        distinct, which = np.unique(field.colors, return_inverse=True)
        fills = tint(_each(distinct, len(distinct), hues), 1)[which.reshape(np.shape(field.colors))]
        strength = REGION_TINT if field.levels is None else 1.6 * REGION_TINT * field.levels
        image = 1 - np.asarray(strength)[..., None] * (1 - fills)
    ax.imshow(
        (255 * image).astype(np.uint8),
        extent=(*ax.get_xlim(), *ax.get_ylim()),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="none" if field.levels is None else "bilinear",
    )


def _draw_texts(ax: Axes, texts: Texts, hues: Sequence[str]) -> None:
    colors = _each(texts.color, len(texts.xy), hues)
    for (x, y), text, color in zip(texts.xy, texts.texts, colors, strict=True):
        style: dict[str, Any] = {"size": FONT_SIZE, "color": color}
        if texts.plated:
            shape = "circle" if len(text) < 3 else "round"
            disc = {"boxstyle": f"{shape},pad=0.25", "fc": color, "ec": "white", "lw": 0.8}
            style = {"size": FONT_SIZE - 1, "weight": "bold", "color": ink_on(color), "bbox": disc}
        ax.text(x, y, literal(text, 22), ha="center", va="center_baseline", zorder=6, **style)


def _slices(pies: Pies) -> list[Path]:
    """Return one path per column: its slice of every pie, clockwise from the top."""
    amounts, radii = np.asarray(pies.counts), np.asarray(pies.radii)
    totals = amounts.sum(axis=1, keepdims=True)
    sweeps = 2 * np.pi * amounts / np.where(totals > 0, totals, 1)
    starts = np.cumsum(sweeps, axis=1) - sweeps
    paths = []
    for start, sweep in zip(starts.T, sweeps.T, strict=True):
        # An arc gets a corner every 12 degrees; a slice of under a degree cannot be seen.
        corners = np.where(sweep > np.radians(1), np.ceil(sweep / np.radians(12)) + 2, 0)
        pie = np.repeat(np.arange(len(amounts)), corners.astype(int))
        place = np.arange(len(pie)) - np.searchsorted(pie, pie)  # 0 is the pie's centre
        angles = start[pie] + sweep[pie] * (place - 1) / (corners[pie] - 2)
        rim = radii[pie, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
        codes = np.where(place == 0, Path.MOVETO, Path.LINETO)
        paths.append(Path(pies.xy[pie] + rim * (place > 0)[:, None], codes))
    return paths


def _mark_size(count: int) -> float:
    """Return a marker's width in points: smaller when there are many."""
    return float(np.clip(24 / max(count, 1) ** 0.3, 1.2, 8))


def _draw_names(ax: Axes, points: Matrix, names: Sequence[str], reach: float) -> None:
    """Write each name beside its point, leaving out those that would cover a point or a name."""
    size, view = FONT_SIZE - 1.5, ax.viewLim
    scales = size_in_points(ax) / np.abs(view.size)
    scales = scales if ax.get_aspect() == "auto" else np.full(2, scales.min())
    spots, texts = (points - view.min) * scales, [literal(name, 14) for name in names]
    sizes = np.array([(size * text_width(text) + 2, 1.15 * size) for text in texts])
    gap, room = np.full(2, _mark_size(len(points)) / 2 + 1), np.abs(view.size) * scales + size
    corners = room_for_names(spots[: len(texts)], sizes, gap * reach, room)
    for row, corner in corners.items():
        shift = corner - spots[row] + (1, 2)
        ax.annotate(texts[row], points[row], tuple(shift), textcoords="offset points", size=size)
    if len(corners) < len(texts):
        note = _("{count:,} of {total:,} names have room.")
        add_note(ax, note.format(count=len(corners), total=len(texts)))
