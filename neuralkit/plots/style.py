"""Colours, and the look of a plain chart."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from neuralkit.matrix import Array, Indices, as_labels
from neuralkit.plots.lettering import FONT_SIZE, literal

Colors: TypeAlias = Mapping[Any, str]  # a colour for each category

INK, GREY, PALE = "#222222", "#8c8c8c", "#ececec"
SEQUENTIAL, DIVERGING, DISTANCE, COUNT = "viridis", "RdBu", "YlOrBr", "YlGnBu"

PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#773300",
    "#003388", "#bbddff", "#446644", "#664466", "#44ee99", "#9977ee", "#552244", "#bbaa66",
)  # fmt: skip
BLUE, ORANGE, RED = PALETTE[0], PALETTE[1], PALETTE[5]
# The roles of a scene, which count back from the end: ALARM, LIT, MODEL, FAINT, MUTED and INK.
ROLES = RED, ORANGE, INK, "#bbbbbb", GREY, INK
MARKERS = "os^DvPX"  # 7 and 16 share no factor, so 112 categories differ in colour or shape


def hue(color: int, hues: Sequence[str] = PALETTE) -> str:
    """Return what one of a scene's colours looks like on paper."""
    return hues[color % len(hues)] if color >= 0 else ROLES[color]


def palette(count: int) -> list[str]:
    """Return colours for `count` categories. After 16 they repeat, so add a number or a marker.

    Seven are Okabe and Ito's. Each of the other nine is the farthest from those before it in
    CAM02-UCS, under Machado and others' simulations of colour blindness.
    """
    return [PALETTE[index % len(PALETTE)] for index in range(count)]


def category_colors(names: Iterable[Hashable]) -> dict[Any, str]:
    """Return a colour for each name, in order. Pass it as `colors` to keep figures in step."""
    distinct = list(dict.fromkeys(names))
    return dict(zip(distinct, palette(len(distinct)), strict=True))


def categories(
    labels: ArrayLike, count: int, name: str = "labels", colors: Colors | None = None
) -> tuple[list[Any], Indices, list[str]]:
    """Return the sorted distinct labels, each label's index among them, and their colours."""
    distinct, indices = np.unique(as_labels(labels, count, name), return_inverse=True)
    names = distinct.tolist()
    if colors is None:
        return names, indices, palette(len(names))
    if lacking := [each for each in names if each not in colors]:
        raise ValueError(f"colors has no colour for {lacking[0]!r}.")
    return names, indices, [colors[each] for each in names]


def shades(values: ArrayLike, low: ArrayLike, high: ArrayLike, colormap: str) -> Array:
    """Return an RGBA colour per value: clear for NaN, and the middle one if low equals high."""
    values, low, high = (np.asarray(each, dtype=float) for each in (values, low, high))
    above, span = values - low, high - low
    # Differences at the level of rounding are not painted as structure.
    flat = span <= 1e-12 * np.abs(high)
    colors: Array = colormaps[colormap](np.where(flat, above * 0 + 0.5, above / (span + flat)))
    return colors


def tint(colors: Any, strength: float) -> Array:
    """Return the colours mixed with white: 1 leaves them as they are."""
    mixed: Array = 1 - strength * (1 - to_rgba_array(colors))
    return mixed


def ink_on(color: Any) -> str:
    """Return the text colour that reads best on a background."""
    return INK if to_rgba_array(color)[0, :3] @ (0.299, 0.587, 0.114) > 0.55 else "white"


def style_chart(ax: Axes, xlabel: object = "", ylabel: object = "") -> None:
    """Label the two axes and remove the box around them."""
    ax.set_xlabel(literal(xlabel, 30), fontsize=FONT_SIZE)
    ax.set_ylabel(literal(ylabel, 26), fontsize=FONT_SIZE)
    ax.tick_params(labelsize=FONT_SIZE - 1, color=GREY)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)


def set_title(ax: Axes, title: object) -> None:
    """Put a title, taken literally, above the axes."""
    # A given y spares matplotlib from measuring both axes to find one.
    ax.set_title(literal(title, 45), fontsize=FONT_SIZE + 2, y=1.0)
