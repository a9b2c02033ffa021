"""What every figure has in common: its colours, its lettering, and the keys around it.

Users' text is taken literally, and cut or shrunk to the room there is. Widths are in ems:
multiples of the font size. Legends go to the right of a plot, colour bars and notes below it.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, cast

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from neuralkit.matrix import Array
from neuralkit.plots.canvas import size_in_points
from neuralkit.scenes import Scale, arithmetic
from neuralkit.text import printable

INK, GREY, PALE, WARNING = "#222222", "#8c8c8c", "#ececec", "#b3400a"
RAMPS = {"levels": "viridis", "heat": "YlGnBu", "distance": "YlOrBr", "signed": "RdBu"}
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#773300",
    "#003388", "#bbddff", "#446644", "#664466", "#44ee99", "#9977ee", "#552244", "#bbaa66",
)  # fmt: skip
BLUE, ORANGE, RED = PALETTE[0], PALETTE[1], PALETTE[5]
# The roles of a scene, which count back from the end: ALARM, LIT, MODEL, FAINT, MUTED and INK.
ROLES = RED, ORANGE, INK, "#bbbbbb", GREY, INK
MARKERS = "os^DvPX"  # 7 and 16 share no factor, so 112 categories differ in colour or shape

FONT_SIZE = 9  # points
LINE_HEIGHT = 1.2  # ems


def hue(color: int, hues: Sequence[str]) -> str:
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


def shades(levels: ArrayLike, ramp: str) -> Array:
    """Return an RGBA colour for each level from 0 to 1: clear for NaN."""
    return np.asarray(colormaps[RAMPS.get(ramp, ramp)](np.asarray(levels, dtype=float)))


def tint(colors: Any, strength: ArrayLike) -> Array:
    """Return the colours mixed with white: 1 leaves them as they are."""
    return np.asarray(1 - np.asarray(strength)[..., None] * (1 - to_rgba_array(colors)))


def ink_on(color: Any) -> str:
    """Return the text colour that reads best on a background."""
    return INK if to_rgba_array(color)[0, :3] @ (0.299, 0.587, 0.114) > 0.55 else "white"


def literal(text: object, ems: float = 24, lines: int = 1) -> str:
    """Return text that matplotlib draws as written, wrapped and shortened to fit `ems`."""
    words = printable(text).split()
    wrapped: list[str] = []
    while words and len(wrapped) < lines - 1:
        taken = 1
        while taken < len(words) and text_width(" ".join(words[: taken + 1])) <= ems:
            taken += 1
        wrapped.append(" ".join(words[:taken]))
        words = words[taken:]
    wrapped += [" ".join(words)] if words else []
    return "\n".join(_shorten(line, ems) for line in wrapped).replace("$", r"\$")


def text_width(text: str) -> float:
    """Return the width of the longest line, in ems."""
    return max(sum(map(_letter_width, line)) for line in text.split("\n"))


def number(value: float) -> str:
    """Return a number in about three digits, with no exponent for everyday sizes."""
    return arithmetic.number(value, 3).replace("-", "−")


def numbers(values: Sequence[float]) -> list[str]:
    """Return each `number`, or more digits of them all if that would make some look alike."""
    texts = [number(value) for value in values]
    if len(set(texts)) < len(set(values)):
        digits = math.ceil(math.log10(max(map(abs, values)) / (max(values) - min(values)))) + 2
        texts = [f"{value:,.{min(digits, 15)}g}".replace("-", "−") for value in values]
    return texts


def points_per_unit(ax: Axes) -> float:
    """Return how many points one unit of data takes, on axes with equal scales."""
    return float(np.min(size_in_points(ax) / np.abs(ax.viewLim.size)))


class FittedText(Text):
    """Text `em` data units tall, up to the usual size, so that it still fits if the axes shrink."""

    em: float

    def draw(self, renderer: Any) -> None:
        (start, _), (end, _) = self.get_transform().transform([(0, 0), (self.em, 0)])
        points = abs(end - start) / renderer.points_to_pixels(1.0)
        self.set_fontsize(max(1, min(round(points, 1), FONT_SIZE)))
        super().draw(renderer)


def write(ax: Axes, x: float, y: float, text: str, em: float, **style: Any) -> None:
    """Centre some text, already made `literal`, on a point of axes with equal scales."""
    label = FittedText(x, y, text, **{"ha": "center", "va": "center", "zorder": 5, **style})
    label.em = em
    label.set_in_layout(False)
    ax.add_artist(label)
    label.set_clip_on(False)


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


def add_color_bar(ax: Axes, scale: Scale) -> None:
    """Draw a scale below the axes. One that runs between integers has whole ticks."""
    low, high, whole_axes = scale.low, scale.high, cast(Any, ax.transAxes)
    from_foot = ax.figure.dpi_scale_trans + ScaledTranslation(0.5, 0, whole_axes)
    width = min(2.6, max(1.2, 0.8 * size_in_points(ax)[0] / 72))
    bar = ax.inset_axes((-width / 2, -0.22 - _foot(ax), width, 0.1), transform=from_foot)
    ramp = scale.levels(np.linspace(low, high, 128))
    bar.imshow(shades([ramp], scale.ramp), extent=(0, 1, 0, 1), aspect="auto", interpolation="none")
    if scale.ends or ramp[0] == ramp[-1]:
        bar.set_xticks([0, 1], scale.ends or [number(low)] * 2)
    else:
        locator = MaxNLocator(5, integer=isinstance(high, int), steps=[1, 2, 5, 10])
        ticks = [tick for tick in locator.tick_values(low, high) if low <= tick <= high]
        if sum(map(len, numbers(ticks))) > 12 * width:  # no room for them all
            ticks = [ticks[0], ticks[-1]]
        bar.set_xticks(scale.levels(ticks), numbers(ticks))
    bar.set(yticks=[], frame_on=False)
    bar.tick_params(labelsize=FONT_SIZE - 1, length=2, pad=2, color=GREY)
    bar.set_xlabel(literal(scale.label, 40), fontsize=FONT_SIZE - 0.5, labelpad=2)


def add_note(ax: Axes, note: str) -> None:
    """Write small print below the axes, under any colour bar and earlier notes."""
    drop = _foot(ax) + 0.54 * len(ax.child_axes) + 0.08
    drop += 0.16 * sum(t.get_text().count("\n") + 1 for t in ax.texts if t.get_label() == "note")
    below = ax.transAxes + ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
    style: dict[str, Any] = {"ha": "center", "va": "top", "size": FONT_SIZE - 1, "color": "0.35"}
    ax.text(0.5, 0, literal(note, 50, lines=4), transform=below, label="note", **style)


def mark_simulated(ax: Axes, text: str = "Simulated data") -> None:
    """Say under a finished figure that its data is not real."""
    add_note(ax, text)
    note = ax.texts[-1]
    lower = ScaledTranslation(0, -0.16, ax.figure.dpi_scale_trans)
    note.set(color=WARNING, weight="bold", transform=note.get_transform() + lower)


def _foot(ax: Axes) -> float:
    """Return the inches that the x axis and its label take below the axes."""
    return 0.42 if ax.axison and ax.xaxis.get_label_position() == "bottom" else 0.0


def _shorten(line: str, ems: float) -> str:
    """Cut from the middle, since names often differ only at the end."""
    if text_width(line) <= ems:
        return line
    for kept in range(min(len(line) - 1, int(4 * ems)), 1, -1):
        tail = kept // 3
        short = line[: kept - tail].rstrip() + "…" + line[len(line) - tail :].lstrip()
        if text_width(short) <= ems:
            return short
    return line[0] + "…" if len(line) > 1 else line


@cache
def _letter_width(letter: str) -> float:
    font = get_font(findfont("DejaVu Sans"))
    if not font.get_char_index(ord(letter)):
        return 1.0
    font.set_size(10, 72)
    return float(font.load_char(ord(letter)).linearHoriAdvance) / 65536 / 10
