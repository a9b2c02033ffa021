"""What a figure on paper comes down to: polygons, lines, dots, texts and images.

Sizes are in pixels, 96 to an inch, from the top left corner. `scenes.drawing` lays the outlines
out, and matplotlib paints them. A trophic report has hundreds of figures, which would take
matplotlib several times as long as the analysis, so its SVG is written here.
"""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from neuralkit.matrix import Array, Indices, Matrix
from neuralkit.scenes.colors import INK
from neuralkit.scenes.shapes import Look
from neuralkit.text import printable

FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
SIZE, LINE = 12, 16  # lettering of 9 points, and the step from one line to the next


class Polygons(NamedTuple):
    points: Array  # (polygons, corners, 2)
    fills: Any  # one colour for all, or one each
    edge: int | None = None  # without one, each is edged in its own colour, to leave no seams
    width: float = 0.6


class Line(NamedTuple):
    points: Any  # NaN lifts the pen
    color: int = INK
    width: float = 1
    dashed: bool = False


class Dots(NamedTuple):
    points: Any
    fills: Any  # one colour for all, or one each
    size: float  # across a row's dot
    look: Look = "unit"
    category: int = -1  # which gives a row its shape


class Text(NamedTuple):
    points: Any  # one (x, y), level with the middle of its letters
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    style: Literal["normal", "italic", "bold"] = "normal"
    color: int = INK
    size: float = SIZE
    upright: bool = False  # read from the bottom up
    plate: int | None = None  # the colour of a badge behind it


class Raster(NamedTuple):
    points: Any  # the outer corners of the first pixel and of the last
    pixels: Indices
    smooth: bool = False


class Clip(NamedTuple):
    points: Any  # two corners of the box that holds the outlines after this one, or none


Outline: TypeAlias = Polygons | Line | Dots | Text | Raster | Clip


class Inset(NamedTuple):
    """Outlines in units of their own: a point lies at origin + scale × point."""

    origin: Any
    outlines: "list[Outline | Inset]"
    scale: Any = 1

    def flat(self) -> Iterator[Outline]:
        """Yield the outlines where they lie, from back to front."""
        origin, scale = np.asarray(self.origin), np.asarray(self.scale)
        for each in self.outlines:
            if isinstance(each, Inset):
                yield from Inset(origin + scale * each.origin, each[1], scale * each.scale).flat()
            else:
                yield each._replace(points=origin + scale * np.asarray(each.points))


@dataclass
class Drawing:
    """Outlines, from back to front. It grows downwards as things are added at its foot."""

    width: float
    height: float = 4
    outlines: list[Outline | Inset] = field(default_factory=list)
    most_cells: float = math.inf  # more than this become one image, which is faster and smaller
    least: float = math.inf  # the width to which it may narrow around its body

    def centred(self, width: float) -> float:
        """Return the left edge of a body so wide. The drawing narrows to it, if it may."""
        self.width = max(min(self.width, self.least), width + 8)
        return (self.width - width) / 2

    def add(self, *more: Outline | Inset) -> None:
        self.outlines += more

    def new_line(self) -> float:
        """Make room for a line of text at the foot, and return its middle."""
        self.height += LINE
        return self.height - LINE / 2

    def flat(self) -> Iterator[Outline]:
        return Inset((0, 0), self.outlines).flat()

    def svg(self, title: str = "") -> str:
        """Return an <svg> element. It leaves out what no report has: images, badges and clips."""
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        elements = "".join(element for each in self.flat() for element in _elements(each))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}" '
            f'aria-label="{escape(printable(title))}" font-size="{SIZE}" fill="#{INK:06x}" '
            f'font-family="{", ".join(FONTS)}, sans-serif">'
            f'<rect {size} fill="#fff"/>{elements}</svg>'
        )


def boxes(lows: Any, size: Any) -> Array:
    """Return the corners of rectangles, given the top left one of each."""
    unit_square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return np.asarray(np.reshape(lows, (-1, 1, 2)) + unit_square * size)


def strokes(ends: Array) -> Matrix:
    """Return the points of one line that draws all of some (n, 2, 2) separate pieces."""
    return np.hstack([ends, np.full((len(ends), 1, 2), np.nan)]).reshape(-1, 2)


def text_width(text: str) -> float:
    """Return about how wide a text's longest line is, in any of the fonts."""
    return SIZE * max(sum(map(_letter_width, line)) for line in text.split("\n"))


def wrapped(text: object, width: float, most: int = 30) -> list[str]:
    """Return a text as up to so many lines that fit a width."""
    lines: list[str] = []
    for word in printable(text).split():
        if lines and (len(lines) == most or text_width(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, width) for line in lines]


def shortened(text: object, width: float) -> str:
    """Return a text on one line, cut in the middle to fit, since names often differ at the end."""
    line = " ".join(printable(text).split())
    if text_width(line) <= width:
        return line
    for kept in range(min(len(line) - 1, int(width / 3)), 1, -1):
        tail = kept // 3
        short = line[: kept - tail].rstrip() + "…" + line[len(line) - tail :].lstrip()
        if text_width(short) <= width:
            return short
    return line[0] + "…" if len(line) > 1 else line


@cache
def _letter_width(letter: str) -> float:
    if letter in " .,:;'!|()[]/-fijlrtI":
        return 0.33
    if letter in "mwMW%…" or unicodedata.east_asian_width(letter) in "WF":
        return 0.85 if letter.isascii() else 1
    return 0.68 if letter.isupper() else 0.56


def _elements(outline: Outline) -> Iterator[str]:
    match outline:
        case Polygons(points, fills, edge, width):
            yield f'<g stroke-width="{width}">'
            for corners, fill in zip(points, np.broadcast_to(fills, len(points)), strict=True):
                paint = f'fill="#{fill:06x}" stroke="#{fill if edge is None else edge:06x}"'
                yield f'<path d="{_path(corners)}z" {paint}/>'
            yield "</g>"
        case Line(points, color, width, dashed):
            pen = f'stroke="#{color:06x}" stroke-width="{width:.1f}" stroke-linecap="round"'
            pen += ' stroke-dasharray="4 3"' * dashed
            yield f'<path d="{_path(points)}" fill="none" {pen}/>'
        case Dots(points, fills, size):
            for x, y, fill in np.broadcast(*points.T, fills):
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size / 2.8:.1f}" fill="#{fill:06x}"/>'
        case Text(points, text, anchor, style, color, size, upright) if text:
            x, y = points
            look = {"italic": ' font-style="italic"', "bold": ' font-weight="bold"'}.get(style, "")
            look += f' text-anchor="{anchor}"' * (anchor != "start")
            look += f' fill="#{color:06x}"' * bool(color != INK)
            look += f' font-size="{size:.1f}"' * bool(size != SIZE)
            look += f' transform="rotate(-90 {x:.1f} {y:.1f})"' * upright
            yield f'<text x="{x:.1f}" y="{y + size / 3:.1f}"{look}>{escape(text)}</text>'


def _path(points: Matrix) -> str:
    path = "M" + " ".join(["%.1f"] * points.size) % tuple(points.ravel().tolist())
    return path.replace(" nan nan ", "M").removesuffix(" nan nan")
