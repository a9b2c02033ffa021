"""What the colours mean: legends to the right of a plot, colour bars and notes below it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from neuralkit.language import _
from neuralkit.plots.canvas import size_in_points
from neuralkit.plots.lettering import FONT_SIZE, literal, number, numbers
from neuralkit.plots.style import GREY

MOST_IN_LEGEND = 40


def add_legend(
    ax: Axes,
    names: Sequence[object],
    colors: Sequence[Any],
    markers: Sequence[str] = "s",
    title: object = "",
) -> None:
    """List the categories beside the axes. Past 40, the last line counts those left out."""
    texts = [literal(name, 18) for name in names[:MOST_IN_LEGEND]]
    handles = [
        Line2D([], [], linestyle="", marker=markers[index % len(markers)], color=colors[index])
        for index in range(len(texts))
    ]
    if len(names) > len(texts):
        texts[-1] = _("and {count:,} more").format(count=len(names) - len(texts) + 1)
        handles[-1].set_marker("")
    legend = ax.legend(
        handles,
        ["-"] * len(texts),
        title=literal(title, 18),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=math.ceil(len(texts) / 20),
        frameon=False,
        fontsize=FONT_SIZE - 0.5,
        title_fontsize=FONT_SIZE,
        alignment="left",
        handletextpad=0.2,
        columnspacing=0.8,
    )
    # Given directly, a name that starts with "_" would be dropped.
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set_text(text)


def add_color_bar(
    ax: Axes,
    low: float,
    high: float,
    colormap: str,
    label: object,
    *,
    ends: tuple[str, str] | None = None,
    whole: bool = False,
) -> Axes:
    """Draw a scale below the axes. `ends` replace its numbers; `whole` allows only integers."""
    inches = ax.figure.dpi_scale_trans
    whole_axes: Any = ax.transAxes
    from_foot = inches + ScaledTranslation(0.5, 0, whole_axes)
    width = min(2.6, max(1.2, 0.8 * size_in_points(ax)[0] / 72))
    bar = ax.inset_axes((-width / 2, -0.22 - _foot(ax), width, 0.1), transform=from_foot)
    if high - low <= 1e-12 * abs(high):
        ends, ramp = ends or (number(low), number(low)), np.full((1, 2), 0.5)
    else:
        ramp = np.linspace(0, 1, 128)[None]
    bar.imshow(ramp, colormap, vmin=0, vmax=1, extent=(0, 1, 0, 1), aspect="auto")
    bar.images[0].set_interpolation("none")
    if ends:
        bar.set_xticks([0, 1], ends)
    else:
        ticks = np.asarray(
            MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]).tick_values(low, high)
        )
        ticks = ticks[(low <= ticks) & (ticks <= high)]
        texts = numbers(ticks.tolist())
        if sum(map(len, texts)) > 12 * width:  # no room for them all
            ticks, texts = ticks[[0, -1]], [texts[0], texts[-1]]
        bar.set_xticks((ticks - low) / (high - low), texts)
    bar.yaxis.set_visible(False)
    bar.spines[:].set_visible(False)
    bar.tick_params(labelsize=FONT_SIZE - 1, length=2, pad=2, color=GREY)
    bar.set_xlabel(literal(label, 40), fontsize=FONT_SIZE - 0.5, labelpad=2)
    return bar


def add_note(ax: Axes, note: str) -> None:
    """Write a line of small print below the axes, under any colour bar and earlier notes."""
    drop = _foot(ax) + 0.54 * len(ax.child_axes) + 0.08
    drop += 0.16 * sum(text.get_label() == "note" for text in ax.texts)
    below = ax.transAxes + ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
    ax.text(
        0.5,
        0,
        note,
        transform=below,
        ha="center",
        va="top",
        size=FONT_SIZE - 1,
        color="0.35",
        label="note",
    )


def mark_simulated(ax: Axes, text: str = "Simulated data") -> None:
    """Say under a finished figure that its data is not real."""
    add_note(ax, text)
    note = ax.texts[-1]
    lower = ScaledTranslation(0, -0.16, ax.figure.dpi_scale_trans)
    note.set(color="#b3400a", weight="bold", transform=note.get_transform() + lower)


def add_level(ax: Axes, x: float, text: str) -> None:
    """Draw a dashed line up through x, and say above it what it marks."""
    ax.axvline(x, color="0.4", linestyle="--", linewidth=1)
    top = ax.get_xaxis_transform()
    ax.text(x, 1.01, text, transform=top, ha="center", va="bottom", size=FONT_SIZE - 1)


def _foot(ax: Axes) -> float:
    """Return the inches that the x axis and its label take below the axes."""
    return 0.42 if ax.axison and ax.xaxis.get_label_position() == "bottom" else 0.0
