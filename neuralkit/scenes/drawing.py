"""Scenes of diets as flat outlines, in pixels from the top left corner, and as SVG.

A trophic report holds hundreds of figures, and matplotlib would make it several times slower. This
painter knows only what those figures use. Each is narrow enough for a phone or a journal's column.
"""

import math
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from neuralkit.matrix import Array
from neuralkit.scenes import shapes
from neuralkit.scenes.shapes import Name, Panel, Scene, Spot
from neuralkit.text import printable

INK, GREY, FAINT, WHITE, WARNING = "#222222", "#6b6b6b", "#d9d9d9", "#ffffff", "#b3400a"
ROLES = {shapes.MUTED: "#8c8c8c", shapes.FAINT: FAINT}
RAMP = np.array([[255, 237, 160], [254, 178, 76], [227, 74, 51], [103, 0, 31]])
FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
SIZE, LINE = 12, 16  # lettering of 9 points on paper, and the step from one line to the next
WIDE, MEDIUM, NARROW = 440, 320, 146  # a panel's width


class Area(NamedTuple):
    points: Sequence[Spot]
    fill: str
    edge: str = "none"


class Line(NamedTuple):
    points: Sequence[Spot]
    color: str = INK
    width: float = 1
    dashed: bool = False


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str


class Text(NamedTuple):
    x: float
    y: float  # of the middle of its letters
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    style: Literal["normal", "italic", "bold"] = "normal"
    color: str = INK
    upright: bool = False  # read from the bottom up


class Inset(NamedTuple):
    x: float
    y: float
    drawing: "Drawing"


Shape: TypeAlias = Area | Line | Dot | Text | Inset


@dataclass
class Drawing:
    """Outlines, from back to front. It grows downwards as things are added at its foot."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)

    def add(self, *more: Shape) -> None:
        self.shapes += more

    def new_line(self) -> float:
        """Make room for a line of text at the foot, and return its middle."""
        self.height += LINE
        return self.height - LINE / 2

    def flat(self, left: float = 0, top: float = 0) -> Iterator[Area | Line | Text]:
        """Yield the outlines where they lie on the paper, with dots as polygons."""
        for shape in self.shapes:
            match shape:
                case Inset(x, y, inside):
                    yield from inside.flat(left + x, top + y)
                case Dot(x, y, radius, fill):
                    yield Area(_wedge((left + x, top + y), radius, 0, 1)[1:], fill)
                case Text(x, y):
                    yield shape._replace(x=left + x, y=top + y)
                case Area(points) | Line(points):
                    yield shape._replace(points=[(left + x, top + y) for x, y in points])

    def svg(self, title: str = "") -> str:
        label = escape(printable(title))
        size = f'width="{self.width:.0f}" height="{self.height:.0f}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}" aria-label="{label}" '
            f'font-family="{", ".join(FONTS)}, sans-serif" font-size="{SIZE}" fill="{INK}">'
            f'<rect {size} fill="{WHITE}"/>{"".join(map(_element, self.shapes))}</svg>'
        )


def drawing_of(scene: Scene, width: float = WIDE) -> Drawing:
    """Return a scene's outlines, with each of its panels so wide."""
    panels = [_panel(panel, width) for panel in scene.in_reading_order]
    drawing = panels[0] if len(panels) == 1 else tiled(panels, len(scene.columns))
    if scene.warning:
        drawing.add(Text(4, drawing.new_line(), scene.warning, style="bold", color=WARNING))
    return drawing


def tiled(panels: Sequence[Drawing], columns: int) -> Drawing:
    """Return the panels side by side, row after row."""
    widths = [max((each.width for each in panels[at::columns]), default=0) for at in range(columns)]
    sheet = Drawing(sum(widths), 0)
    for start in range(0, len(panels), columns):
        row = panels[start : start + columns]
        sheet.add(*(Inset(sum(widths[:at]), sheet.height, panel) for at, panel in enumerate(row)))
        sheet.height += max(panel.height for panel in row)
    return sheet


def _panel(panel: Panel, width: float) -> Drawing:
    drawing = Drawing(width, 4)
    for part in _wrapped(panel.title, width - 10):
        drawing.add(Text(width / 2, drawing.new_line(), part, "middle", _style(panel.title)))
    match panel:
        case shapes.Plane():
            _plane(drawing, panel)
        case shapes.Tiles():
            _tiles(drawing, panel)
        case shapes.Bars():
            _bars(drawing, panel)
        case shapes.Grid():
            _grid(drawing, panel)
        case shapes.TextTable():
            for letter, words in panel.rows:
                drawing.add(Text(4, drawing.height + LINE / 2, letter, style="bold"))
                for part in _wrapped(words, width - 26):
                    drawing.add(Text(26, drawing.new_line(), part, style=_style(words)))
    _keys(drawing, panel)
    return drawing


def _plane(drawing: Drawing, plane: shapes.Plane) -> None:
    """Draw a chart with two axes, or one whose y ticks name its rows."""
    has_rows, top = len(plane.axes) < 2, drawing.height + 8
    left = 10 + _room(drawing, plane.y_ticks.values()) if has_rows else 48
    right, bottom = drawing.width - 14, top + (LINE * np.ptp(plane.box[:, 1]) if has_rows else 172)
    scales = (right - left, top - bottom) / np.ptp(plane.box, axis=0)

    def place(xy: Any) -> Any:
        return ((xy - plane.box[0]) * scales + (left, bottom)).tolist()

    for value, text in plane.y_ticks.items():
        y = place((0, value))[1]
        if has_rows:
            _name(drawing, text, y, left - 10)
        else:
            drawing.add(Line([(left - 4, y), (left, y)], GREY), Text(left - 7, y, text, "end"))
    if not has_rows:
        drawing.add(Text(10, (top + bottom) / 2, plane.axes[1], "middle", upright=True))
        drawing.add(Line([(left, top), (left, bottom)], GREY))
    drawing.height = bottom
    ticks = {place((value, 0))[0]: text for value, text in plane.x_ticks.items()}
    _axis(drawing, min(ticks) if has_rows else left, right, ticks, plane.axes[0])
    for mark in plane.marks:
        _mark(drawing, plane, mark, place)
        if isinstance(mark, shapes.Points) and mark.names:
            _name_points(drawing, mark.names, place(mark.xy), (left, top, bottom))


def _mark(drawing: Drawing, panel: Panel, mark: object, place: Callable[[Array], Any]) -> None:
    match mark:
        case shapes.Points():
            colors = _hues(panel, mark.color, len(mark.xy))
            for (x, y), color in reversed([*zip(place(mark.xy), colors, strict=True)]):
                drawing.add(Dot(x, y, 2.5 if color in ROLES.values() else 4, color))
        case shapes.Links():
            inks, width = np.array(_hues(panel, mark.color, len(mark.pairs))), 1.2 + mark.bold
            breaks = (mark.pairs[1:, 0] != mark.pairs[:-1, 1]) | (inks[1:] != inks[:-1])
            runs = np.split(np.arange(len(inks)), np.flatnonzero(breaks) + 1)
            for run in filter(len, runs):
                path = place(mark.xy[[mark.pairs[run[0], 0], *mark.pairs[run, 1]]])
                drawing.add(Line(path, inks[run[0]], width, mark.dashed))
                if mark.arrows:
                    x, y = np.subtract(path[-2], path[-1])
                    head = _wedge(path[-1], 10, math.atan2(x, -y) / math.tau - 0.07, 0.14)
                    drawing.add(Area(head, inks[run[0]]))
        case shapes.Texts():
            for (x, y), text in zip(place(mark.xy), mark.texts, strict=True):
                drawing.add(Text(x, y, text, "middle", "bold"))
        case shapes.Areas():
            fills = _hues(panel, mark.color, len(mark.corners))
            drawing.add(*map(Area, place(mark.corners), fills, [WHITE] * len(fills)))
        case shapes.Pies():
            fills = _hues(panel, mark.colors, len(mark.colors))
            sides = place(mark.xy + np.outer(mark.radii, (1, 0)))
            centres = place(mark.xy)
            for centre, side, shares in zip(centres, sides, mark.counts.tolist(), strict=True):
                start = 0.0
                for share, fill in zip(shares, fills, strict=True):
                    if share > 0.005:
                        drawing.add(Area(_wedge(centre, side[0] - centre[0], start, share), fill))
                    start += share


def _tiles(drawing: Drawing, tiles: shapes.Tiles) -> None:
    centres, corners = shapes.tile_centres(tiles.lattice), shapes.tile_corners(hexagonal=True)
    size = centres.max(axis=0) + 2 * corners.max(axis=0)
    step = min(max(drawing.width / 8.2, 21), (drawing.width - 8) / size[0])
    origin = (4, drawing.height + 2) + step * corners.max(axis=0)
    origin[0] += (drawing.width - 8 - step * size[0]) / 2 if tiles.title else 0
    drawing.height += step * size[1] + 6

    def place(xy: Array) -> Any:
        return (origin + step * xy).tolist()

    values = tiles.values
    if tiles.finer:
        (centres, values), corners = tiles.finer, corners / 2
    if values is not None and tiles.scale:
        fills = _shades(tiles.scale.levels(values))
    else:
        fills = [WHITE if f == FAINT else f for f in _hues(tiles, tiles.colors, len(centres))]
    edges = fills if tiles.finer else [FAINT] * len(fills)
    drawing.add(*map(Area, place(centres[:, None] + corners), fills, edges))
    for mark in tiles.marks:
        _mark(drawing, tiles, mark, place)
    drawing.add(*(Line(ends, INK, round(step / 28, 1)) for ends in place(tiles.borders)))
    for (x, y), text, fill in zip(place(centres), tiles.texts, fills, strict=False):
        if text:
            is_dark = np.dot(list(bytes.fromhex(fill[1:])), [0.3, 0.59, 0.11]) < 125
            drawing.add(Text(x, y, text, "middle", color=WHITE if is_dark else INK))


def _bars(drawing: Drawing, bars: shapes.Bars) -> None:
    """Draw bars of percentages. A heading is written wherever it changes."""
    room = _room(drawing, bars.names)
    left, right = room + 12, drawing.width - 14
    widths = (bars.values * (right - left) / 100).tolist()
    for row, name in enumerate(bars.names):
        if bars.headings and (row == 0 or bars.headings[row] != bars.headings[row - 1]):
            drawing.height += 4
            for part in _wrapped(bars.headings[row], drawing.width - 40):
                drawing.add(Text(4, drawing.new_line(), part, style="bold"))
        x, y = left, drawing.new_line()
        _name(drawing, name, y, room)
        for width, color in zip(widths[row], bars.palette, strict=True):
            if width > 0.2:
                drawing.add(Area(_box(x, y - 6.5, width, 13), color))
            x += width
    drawing.height += 2
    ticks = {left + (right - left) * share / 100: str(share) for share in range(0, 101, 25)}
    _axis(drawing, left, right, ticks, bars.axis)


def _grid(drawing: Drawing, grid: shapes.Grid) -> None:
    """Draw a square table, whose columns' numbers stand beside its rows too."""
    count, cell, room = len(grid.rows), LINE - 2, _room(drawing, grid.rows)
    left, top = room + 30, drawing.height
    drawing.width, drawing.height = max(left + cell * count + 8, MEDIUM), top + cell * count + 20
    for row, (name, number) in enumerate(zip(grid.rows, grid.columns, strict=True)):
        x, y = left + cell * (row + 0.5), top + cell * row
        _name(drawing, name, y + cell / 2, room)
        drawing.add(Text(left - 4, y + cell / 2, number, "end", color=GREY))
        drawing.add(Text(x, top + cell * count + 4, number, "end", color=GREY, upright=True))
        for column, fill in enumerate(_shades(grid.values[row, : row + 1])):
            drawing.add(Area(_box(left + cell * column, y, cell - 1, cell - 1), fill))


def _axis(drawing: Drawing, left: float, right: float, ticks: dict[float, str], name: str) -> None:
    y = drawing.height
    drawing.add(Line([(left, y), (right, y)], GREY))
    for x, text in ticks.items():
        drawing.add(Line([(x, y), (x, y + 4)], GREY), Text(x, y + 13, text, "middle"))
    name = _shortened(name, right)
    drawing.add(Text(min((left + right) / 2, right - _width(name) / 2), y + 29, name, "middle"))
    drawing.height += 40


def _keys(drawing: Drawing, panel: Panel) -> None:
    """Add the legend, and then the colour bar, in as many lines as they need."""
    x, y = math.inf, 0.0
    for key in panel.legend:
        text, *more = _wrapped(key.text, drawing.width - 24) or [""]
        if more or x + 14 + _width(text) > drawing.width:
            x, y = 4, drawing.new_line()
        fill = WHITE if key.color == shapes.FAINT else _hues(panel, key.color, 1)[0]
        drawing.add(Area(_box(x, y - 5, 10, 10), fill, GREY), Text(x + 14, y, text))
        drawing.add(*(Text(x + 14, drawing.new_line(), part) for part in more))
        x += _width(key.text) + 24
    if scale := panel.scale:
        low, high = f"{scale.label}: " * bool(scale.label) + scale.ends[0], scale.ends[1]
        if x + _width(low + high) + 68 > drawing.width:
            x, y = 4, drawing.new_line()
        x += _width(low) + 4
        drawing.add(Text(x - 4, y, low, "end"), Text(x + 64, y, high))
        fills = _shades(scale.levels(np.linspace(scale.low, scale.high, 10)))
        drawing.add(*(Area(_box(x + 6 * n, y - 5, 6, 10), f, f) for n, f in enumerate(fills)))
    drawing.height += 4


def _name_points(
    drawing: Drawing, names: Sequence[str], spots: list[Spot], limits: tuple[float, float, float]
) -> None:
    """Write each name at the nearest free place, with a thread to its point."""
    (left, top, bottom), taken = limits, [(x - 5, x + 5, y) for x, y in spots]
    for name, (x, y) in zip(names, spots, strict=True):
        width = _width(name)
        sides = [side for side in (x + 8, x - 8 - width) if left < side < drawing.width - width]
        places = ((side, y + rise) for rise in (0, -13, 13, -26, 26, -39) for side in sides)
        for start, height in places:
            is_free = all(
                b < start or a > start + width or abs(height - c) > 11 for a, b, c in taken
            )
            if is_free and top - 4 < height < bottom - 6:
                taken.append((start, start + width, height))
                near = start if start > x else start + width
                drawing.add(Text(near, height, name, "start" if start > x else "end"))
                drawing.add(Line([(x, y), (near, height)], GREY, 0.5))
                break


def _name(drawing: Drawing, text: str, y: float, room: float) -> None:
    """Write a row's name at the left, and any aside at the other end of its room."""
    name, aside = (text.name, text.aside) if isinstance(text, Name) else (text, "")
    if aside := _shortened(aside, room - min(_width(name), WIDE / 2)):
        drawing.add(Text(4 + room, y, aside, "end", color=GREY))
    drawing.add(Text(4, y, _shortened(name, room - _width(aside)), style=_style(text)))


def _room(drawing: Drawing, names: Iterable[str]) -> float:
    """Return the room that the rows' names need, and widen the drawing if they would crowd it."""
    room = min(max(map(_width, names)), WIDE)
    drawing.width = max(drawing.width, room + MEDIUM * 0.7)
    return room


def _style(text: str) -> Literal["normal", "italic"]:
    return "italic" if isinstance(text, Name) and text.italic else "normal"


def _hues(panel: Panel, color: Any, count: int) -> list[str]:
    colors = np.broadcast_to(color, count).tolist()
    return [panel.palette[each] if each >= 0 else ROLES.get(each, INK) for each in colors]


def _shades(levels: Array) -> list[str]:
    """Return a colour for each level, from pale yellow at 0 to dark red at 1. NaN is white."""
    stops = np.linspace(0, 1, len(RAMP))
    rgb = np.nan_to_num([np.interp(levels, stops, part) for part in RAMP.T], nan=255)
    return [f"#{color:06x}" for color in ([1 << 16, 1 << 8, 1] @ rgb.round().astype(int)).tolist()]


def _box(left: float, top: float, width: float, height: float) -> list[Spot]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def _wedge(centre: Spot, radius: float, start: float, share: float) -> list[Spot]:
    """Return the corners of a slice that begins `start` of a turn from the top."""
    count = math.ceil(24 * share)
    angles = [2 * math.pi * (start + share * step / count) for step in range(count + 1)]
    rim = [(centre[0] + radius * math.sin(a), centre[1] - radius * math.cos(a)) for a in angles]
    return [centre, *rim]


def _width(text: str) -> float:
    """Return about how wide a text is in any of the fonts."""
    if text.isascii():
        return 0.54 * SIZE * len(text)
    return SIZE * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.54 for c in text)


def _wrapped(text: str, width: float) -> list[str]:
    letter = _width(text) / len(text) if text else 1
    return textwrap.wrap(printable(text), int(width / letter), max_lines=30)


def _shortened(text: str, width: float) -> str:
    """Return the text on one line, cut to fit."""
    text = " ".join(printable(text).split())
    if _width(text) <= width:
        return text
    return text[: max(1, int(len(text) * width / _width(text)) - 1)].rstrip() + "…"


def _element(shape: Shape) -> str:
    match shape:
        case Area(points, fill, edge):
            stroke = "" if edge == "none" else f' stroke="{edge}" stroke-width=".6"'
            return f'<path d="M{_path(points)}z" fill="{fill}"{stroke}/>'
        case Line(points, color, width, dashed):
            pen = f'stroke="{color}" stroke-width="{width}"' + ' stroke-dasharray="4 3"' * dashed
            return f'<path d="M{_path(points)}" fill="none" {pen}/>'
        case Dot(x, y, radius, fill):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}"/>'
        case Inset(x, y, drawing):
            inside = "".join(map(_element, drawing.shapes))
            return f'<g transform="translate({x:.1f} {y:.1f})">{inside}</g>'
        case Text(x, y, text, anchor, style, color, upright):
            look = {"italic": ' font-style="italic"', "bold": ' font-weight="bold"'}.get(style, "")
            look += f' text-anchor="{anchor}"' * (anchor != "start")
            look += f' fill="{color}"' * (color != INK)
            look += f' transform="rotate(-90 {x:.1f} {y:.1f})"' * upright
            return f'<text x="{x:.1f}" y="{y + SIZE / 3:.1f}"{look}>{escape(text)}</text>'


def _path(points: Iterable[Spot]) -> str:
    return " ".join([f"{x:.1f} {y:.1f}" for x, y in points])
