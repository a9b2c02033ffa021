"""A drawing's outlines as matplotlib's artists."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.text import Text as TextArtist
from matplotlib.transforms import Bbox, TransformedBbox

from neuralkit.matrix import Array
from neuralkit.scenes.colors import CLEAR, INK, WHITE
from neuralkit.scenes.outlines import Clip, Dots, Line, Outline, Polygons, Raster, Text
from neuralkit.scenes.shapes import Look

POINT = 0.75  # in a pixel
FONT = "DejaVu Sans"  # matplotlib's own, which is wider than the others
MOST_AS_VECTORS = 3000  # more dots than this go into an SVG or a PDF as one image
CROWDED = 2.9  # the size of a dot among so many
MARKERS = "os^DvPX"  # 7 and 16 share no factor, so 112 categories differ in colour or shape

_RIMMED, _HOLLOW = {"mec": "white", "mew": 0.8}, {"mfc": "none", "mew": 0.8}
# For each look: its size beside a row's, its marker unless that follows the colour, and the rest.
LOOKS: dict[Look, tuple[float, str, dict[str, Any]]] = {
    "cloud": (1, "", {"alpha": 0.45}),
    "dot": (1, "", {}),
    "stop": (0.75, "", {}),
    "knot": (0.55, "o", {}),
    "unit": (0.7, "o", {}),
    "centre": (1.5, "X", _RIMMED),
    "sample": (1.3, "o", {**_HOLLOW, "mew": 1.6}),
    "winner": (1.1, "o", _RIMMED),
    "wrong": (1.3, "o", _HOLLOW),
    "test": (1.3, "o", _HOLLOW),
    "born": (1.2, "P", _RIMMED),
    "pruned": (1.2, "X", _RIMMED),
    "depot": (1.8, "*", _RIMMED),
    "handle": (2, "o", {**_HOLLOW, "mew": 2}),
    "cell": (1, "s", {}),
}


class FittedText(TextArtist):
    """Text that shrinks with its axes, if a figure's layout makes them smaller."""

    em: float  # its height in the data's units

    def draw(self, renderer: Any) -> None:
        (start, _), (end, _) = self.get_transform().transform([(0, 0), (self.em, 0)])
        points = round(abs(end - start) / renderer.points_to_pixels(1.0), 1)
        self.set_fontsize(max(1, min(points, float(self.get_fontsize()))))
        super().draw(renderer)


def paint_outlines(
    ax: Axes, outlines: Iterable[Outline], unit: float = 0, font: str = FONT
) -> None:
    """Add outlines that are in the axes' units. Where one is `unit` pixels, texts keep to that."""
    clip: Any = ax.bbox
    for outline in outlines:
        if isinstance(outline, Clip):
            box = Bbox(np.sort(outline.points, axis=0)) if len(outline.points) else None
            clip = TransformedBbox(box, ax.transData) if box else ax.bbox
        elif not isinstance(outline, Text):
            _add(ax, outline).set(zorder=2, in_layout=False, clip_box=clip)
        elif outline.text:
            _write(ax, outline, unit, font)


def _add(ax: Axes, outline: Polygons | Line | Dots | Raster) -> Artist:
    x, y, is_dense = (
        outline.points[..., 0],
        outline.points[..., 1],
        len(outline[0]) > MOST_AS_VECTORS,
    )
    match outline:
        case Polygons(points, fills, edge, width):
            edges = "face" if edge is None else rgba(edge)
            polygons = PolyCollection(list(points), fc=rgba(fills), ec=edges, lw=POINT * width)
            return ax.add_collection(polygons, autolim=False)
        case Line(_, color, width, dashed):
            pen: Any = {"lw": POINT * width, "ls": "--" if dashed else "-", "c": rgba(color)}
            return ax.plot(x, y, solid_capstyle="round", rasterized=is_dense and width < 1, **pen)[
                0
            ]
        case Dots(_, fills, size) if np.ndim(fills):
            return ax.scatter(x, y, (POINT * size) ** 2, rgba(fills), lw=0, rasterized=is_dense)
        case Dots(_, _, size):
            return ax.plot(x, y, rasterized=size < CROWDED, **dot_style(outline))[0]
        case Raster(_, pixels, smooth):
            image = AxesImage(ax, interpolation="bilinear" if smooth else "none", origin="lower")
            image.set(data=_bytes(pixels), extent=(*x, *y))
            return ax.add_image(image)


def dot_style(dots: Dots) -> dict[str, Any]:
    """Return the settings of a line that is only markers."""
    scale, marker, style = LOOKS[dots.look]
    if (
        dots.look == "centre" and dots.category >= 0
    ):  # among rows of its colour, it needs a dark rim
        style = {"mec": rgba(INK), "mew": 1.2}
    marker = marker or MARKERS[max(dots.category, 0) % len(MARKERS)]
    size = POINT * scale * dots.size
    return {"ls": "", "marker": marker, "ms": size, "c": rgba(dots.fills), "mew": 0, **style}


def rgba(colors: Any) -> Array:
    """Return a scene's colours as matplotlib takes them."""
    return _bytes(colors) / 255


def _bytes(colors: Any) -> Array:
    packed = np.where(np.equal(colors, CLEAR), 0, np.left_shift(colors, 8) | 255)
    return np.asarray(packed[..., None].astype(">u4").view(np.uint8))


def _write(ax: Axes, text: Text, unit: float, font: str) -> None:
    size = POINT * text.size * (0.88 if font == FONT else 1)
    style: Any = {"weight": "bold"} if text.style == "bold" else {"style": text.style}
    label = FittedText(
        text.points[0],
        text.points[1],
        text.text,
        color=f"#{text.color:06x}",
        ha={"start": "left", "middle": "center", "end": "right"}[text.anchor],
        va="center" if "\n" in text.text else "center_baseline",
        rotation=90 * text.upright,
        rotation_mode="anchor",
        fontproperties=FontProperties(family=[font], size=size, **style),
        parse_math=False,
        in_layout=not unit,  # a drawing lies within its axes
        zorder=3,
    )
    label.em = size / POINT / unit if unit else 1e9
    if text.plate is not None:
        shape = "round" if len(text.text) > 2 or text.plate == WHITE else "circle"
        pad = 0.1 if text.plate == WHITE else 0.25
        label.set_bbox({"boxstyle": f"{shape},pad={pad}", "fc": rgba(text.plate), "ec": "white"})
    ax.add_artist(label).set_clip_on(False)
