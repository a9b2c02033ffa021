"""Scenes laid out on paper, as outlines: planes and their marks, tables, diagrams and keys.

A panel is given a width, and a height that its body may take. Keys and small print go below it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, product, zip_longest
from typing import Any, Literal

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Indices, Matrix, Vector
from neuralkit.scenes import mosaics, shapes
from neuralkit.scenes.arithmetic import number, round_ticks
from neuralkit.scenes.charts import thinned
from neuralkit.scenes.colors import (
    BLUE,
    CLEAR,
    GREY,
    INK,
    ORANGE,
    PALE,
    RAMPS,
    RED,
    WARNING,
    WHITE,
    faded,
    hues,
    shades,
)
from neuralkit.scenes.outlines import (
    LINE,
    SIZE,
    Clip,
    Dots,
    Drawing,
    Inset,
    Line,
    Outline,
    Polygons,
    Raster,
    Text,
    boxes,
    shortened,
    strokes,
    text_width,
    wrapped,
)
from neuralkit.scenes.planes import room_for_names
from neuralkit.scenes.shapes import Heading, Name, Panel, Scene
from neuralkit.text import figure

WIDE, MEDIUM, NARROW = 440, 320, 146  # a panel's width, for a phone or a journal's column
HEIGHTS = {shapes.Curve: 0.45, shapes.TextTable: 0.3}  # in a column of a run, beside any other's
MOST_IN_LEGEND = 40
MOST_NUMBERED = 40  # wires
CROWD = 3000  # points
REGION_TINT = 0.28  # of a class's colour, behind its rows
RADIUS = 0.3  # of a neuron
# Where a neuron's name goes.
SIDES: Any = {"left": (-0.4, 0, "end"), "right": (0.4, 0, "start"), "above": (0, -0.45, "middle")}

Ticks = Mapping[float, str]


def drawing_of(scene: Scene, width: float = WIDE, height: float = 0, **paper: Any) -> Drawing:
    """Return a scene's outlines, with its columns so wide on average. `paper` goes to `Drawing`."""
    height, columns = height or max(0.88 * width, 160), []
    width /= np.mean([*compress(scene.widths, scene.columns)] or [1])
    for share, panels in zip(scene.widths, scene.columns, strict=True):
        talls = [HEIGHTS.get(type(panel), 1) for panel in panels]
        column = [Drawing(width * share, **paper) for _panel in panels]
        for drawing, panel, tall in zip(column, panels, talls, strict=True):
            # The panels of a run share a column's height, and need not line up in rows.
            part = tall / max(sum(talls), 1) if scene.status else 1
            draw_panel(drawing, panel, part * height)
        columns.append([tiled([column])] if scene.status else column)
    body = tiled(columns)
    drawing = Drawing(max(body.width, MEDIUM * bool(scene.status), 1), 0)
    if scene.title or scene.status:
        title = shortened(scene.title, 0.8 * (drawing.width - text_width(scene.status)) - 20)
        drawing.add(Text((4, 14), title, style="bold", size=1.25 * SIZE))
        drawing.add(Text((drawing.width - 6, 14), scene.status, "end"))
        drawing.height += 26
    drawing.add(Inset((0, drawing.height), body.outlines))
    drawing.height += body.height
    _write(drawing, " · ".join(scene.captions[:4]), most=1 if scene.status else 4, color=GREY)
    _write(drawing, scene.warning, style="bold", color=WARNING)
    return drawing


def tiled(columns: Sequence[Sequence[Drawing]]) -> Drawing:
    """Return columns of drawings side by side, lined up in rows."""
    lefts = np.cumsum([0, *(max((each.width for each in c), default=0) for c in columns)])
    sheet = Drawing(float(lefts[-1]), 0)
    for row in zip_longest(*columns, fillvalue=Drawing(0, 0)):
        sheet.add(*(Inset((lefts[n], sheet.height), each.outlines) for n, each in enumerate(row)))
        sheet.height += max(each.height for each in row)
    return sheet


def room_for(panel: Panel) -> tuple[float, float]:
    """Return the most width and height that a panel on its own should take."""
    if isinstance(panel, shapes.Pictures):
        count = len(panel.levels)
        return 860, max(260, 14 * count, 130 * count // (panel.across or count + 1))
    return (1150, 1150) if isinstance(panel, shapes.Tiles | shapes.Diagram) else (520, 400)


def draw_sheet(drawing: Drawing, scene: Scene, height: float, columns: int | None) -> None:
    """Add a scene of small copies of one map, over one colour bar.

    Unless they share a labelled scale, each has its note or its own range above it.
    """
    maps = [panel for panel in scene.in_reading_order if isinstance(panel, shapes.Tiles)]
    scale = maps[0].scale or shapes.Scale.of(0)
    if not scale.label:
        maps = [replace(each, note=each.note or _span(each.scale or scale)) for each in maps]
        ends = (_("none"), _("most")) if scale.ramp == "heat" else (_("low"), _("high"))
        scale = shapes.Scale(scale.ramp, 0, 1, "".join(scene.captions), ends)
    mosaics.draw_sheet(drawing, maps, height, columns)
    _color_bar(drawing, scale)


def draw_panel(drawing: Drawing, panel: Panel, height: float) -> None:
    """Add a panel between its title and its keys."""
    title = [(drawing.new_line(), line) for line in wrapped(panel.title, drawing.width - 8)]
    drawing.least = max(drawing.least, text_width(panel.title) + 8)
    match panel:
        case shapes.Plane():
            _plane(drawing, panel, height)
        case shapes.Bars() | shapes.Curve():
            _plane(drawing, panel.plane(), height - 40)  # less its axis
        case shapes.Tiles():
            window = mosaics.draw_tiles(drawing, panel, height)
            window.outlines.extend(marks_of(panel, np.full(2, window.scale)))
            window.outlines.extend(mosaics.borders_of(panel, window.scale))
        case shapes.Pictures() if len(panel.levels):
            mosaics.draw_pictures(drawing, panel, height)
        case shapes.Grid():
            _grid(drawing, panel, height)
        case shapes.TextTable():
            _table(drawing, panel)
        case shapes.Diagram():
            _diagram(drawing, panel, height)
    drawing.add(*(Text((drawing.width / 2, y), t, "middle", _style(panel.title)) for y, t in title))
    _legend(drawing, panel)
    if panel.scale:
        _color_bar(drawing, panel.scale)
    _write(drawing, panel.note, centred=True, color=GREY)
    drawing.height += 4


def _plane(drawing: Drawing, plane: shapes.Plane, height: float) -> None:
    """Draw a plane between its axes. With no y axis, its y ticks name its rows."""
    (low, high), spans, has_y = plane.box, np.ptp(plane.box, axis=0), len(plane.axes) > 1
    y_ticks = plane.y_ticks or _ticks(low[1], high[1], np.clip(height / 45, 4, 6) * has_y)
    margin = _margin(drawing, y_ticks, plane.axes)
    size = np.array([drawing.width - margin - 14, min(height, (drawing.width - 62) * 2 / 3)])
    if plane.equal:
        size = spans * min(size[0] / spans[0], height / spans[1])
    elif y_ticks and not has_y:
        closest = np.diff(sorted(y_ticks)).min(initial=spans[1])
        size[1] = max(LINE * spans[1] / closest, min(2.5 * len(y_ticks), 15) * LINE)
    elif len(plane.axes) == 1:
        size[1] = min(size[1], 6 * LINE)
    count = min(size[0] / 50, 7) * bool(plane.axes)
    ticks = plane.x_ticks or _ticks(low[0], high[0], count, plane.counted), y_ticks
    corners = np.array([(low[0], high[1]), (high[0], low[1])])
    window = _frame(drawing, corners, size, margin, ticks, plane.axes)
    rules = [Line([(low[0], y), (high[0], y)], PALE) for y in y_ticks if has_y and plane.counted]
    marks = marks_of(plane, window.scale)
    bounds = plane.box + np.outer([-4, 4], spans / size)  # a dot on the edge stays whole
    window.outlines.extend([Clip(bounds), *rules, *marks, Clip(bounds[:0])])
    if has_y:
        nicks = [[(low[0], y), (low[0] - 4 / window.scale[0], y)] for y in y_ticks]
        window.outlines.append(Line(strokes(np.array([[low, corners[0]], *nicks])), GREY))


def _margin(drawing: Drawing, y_ticks: Ticks, axes: Sequence[str]) -> float:
    """Return the room that the y ticks need, and widen the drawing if they would crowd it."""
    widths = [text_width(text) for text in y_ticks.values() if not isinstance(text, Heading)]
    margin = 12 + min(max(widths, default=0), WIDE) + 18 * any(axes[1:])
    drawing.width = max(drawing.width, margin + 0.7 * min(MEDIUM, drawing.width))
    return margin


def _frame(
    drawing: Drawing,
    corners: Matrix,
    size: Vector,
    margin: float,
    ticks: Sequence[Ticks],
    axes: Sequence[str],
) -> Inset:
    """Add ticks and names around a window, given its top left and bottom right, and return it."""
    left, top = drawing.centred(margin + size[0] + 6) + margin - 4, drawing.height + 6
    scales, (across, up, *_unnamed) = size / (corners[1] - corners[0]), (*axes, "", "")
    drawing.add(window := Inset((left, top) - scales * corners[0], [], scales))
    drawing.height = top + size[1]
    for value, text in ticks[1].items():
        y = window.origin[1] + scales[1] * value
        _name(drawing, text, y, left - margin + 4 + 18 * bool(up), left - 7)
    place = left - margin + 10, top + size[1] / 2
    drawing.add(Text(place, shortened(up, size[1] + 40), "middle", upright=True))
    if places := {window.origin[0] + scales[0] * at: text for at, text in ticks[0].items()}:
        _axis(drawing, left, left + size[0], places, across)
    return window


def marks_of(panel: shapes.Plane | shapes.Tiles, scales: Vector) -> Iterator[Outline]:
    """Yield the outlines of a panel's marks, in its own units, each of which is so many pixels."""
    for mark in panel.marks:
        match mark:
            case shapes.Points():
                yield from _dots(mark, panel.palette)
                if mark.names and isinstance(panel, shapes.Plane):
                    yield from _names(mark, panel.box, scales)
            case shapes.Links():
                yield from _lines(mark, panel.palette, scales)
            case shapes.Texts():
                inks = hues(mark.color, panel.palette)
                for at, ink in enumerate(np.broadcast_to(inks, len(mark.xy)).tolist()):
                    text = Text(mark.xy[at], shortened(mark.texts[at], 260), "middle", color=ink)
                    badge = text._replace(style="bold", color=mosaics.ink_on(ink), plate=ink)
                    yield badge if mark.plated else text
            case shapes.Areas():
                fills = np.broadcast_to(hues(mark.color, panel.palette), len(mark.corners))
                seen = (np.ptp(mark.corners, axis=1) * np.abs(scales) > 0.2).all(axis=1)
                yield Polygons(mark.corners[seen], fills[seen], width=0.3)
            case shapes.Pies():
                yield from _slices(mark, panel.palette)
            case shapes.Field() if isinstance(panel, shapes.Plane):
                yield Raster(panel.box, _tints(mark, panel.palette), smooth=mark.levels is not None)


def _tints(field: shapes.Field, palette: Sequence[str]) -> Indices:
    if field.colors is None:
        return faded(shades(np.asarray(field.levels), RAMPS[field.ramp]), 0.75)
    sureness = 1 if field.levels is None else 1.6 * np.nan_to_num(field.levels)
    return faded(hues(field.colors, palette), REGION_TINT * sureness)


def _dots(points: shapes.Points, palette: Sequence[str]) -> Iterator[Dots]:
    count, size = len(points.xy), _dot_size(points)
    if points.levels is not None:
        yield Dots(points.xy, shades(points.levels, RAMPS["levels"]), size, points.look)
        return
    colors = np.broadcast_to(points.color, count)
    members = {color: points.xy[colors == color] for color in np.unique(colors).tolist()}
    # In a dense cloud the colours take turns, or the last would hide all the others.
    turns = max(1, min(count // CROWD, 300 // len(members))) if len(members) > 1 else 1
    for turn, (color, xy) in product(range(turns), members.items()):
        yield Dots(xy[turn::turns], int(hues(color, palette)), size, points.look, color)


def _dot_size(points: shapes.Points) -> float:
    return float(np.clip(32 / max(len(points.xy), 1) ** 0.3, 1.6, 10.7))


def _names(points: shapes.Points, box: Matrix, scales: Vector) -> Iterator[Text | Line]:
    """Write each name where it covers no point or name, with a thread if that is far off."""
    texts, scales = [shortened(name, 170) for name in points.names], np.abs(scales)
    spots = (points.xy[: len(texts)] - box[0]) * scales
    sizes = np.array([(0.9 * text_width(text) + 2, SIZE) for text in texts])
    gap = np.full(2, _dot_size(points) * (1.3 if points.look == "handle" else 0.5) + 1.5)
    room = np.ptp(box, axis=0) * scales + SIZE
    corners = room_for_names(spots, sizes, gap, room, farthest=5 if len(texts) < 12 else 0)
    for row, corner in corners.items():
        is_right = corner[0] > spots[row, 0]
        near = box[0] + (corner + sizes[row] * (not is_right, 0.5)) / scales
        yield Text(near, texts[row], "start" if is_right else "end", size=0.9 * SIZE)
        if abs(near - points.xy[row])[1] * scales[1] > SIZE:
            yield Line([points.xy[row], near], GREY, 0.5)
    if len(corners) < len(texts) >= 12:
        note = _("{count:,} of {total:,} names have room.")
        note = note.format(count=len(corners), total=len(texts))
        yield Text(box[1] + (0, 1.5 * SIZE) / scales, note, "end", color=GREY)


def _lines(links: shapes.Links, palette: Sequence[str], scales: Vector) -> Iterator[Outline]:
    """Yield the links of each colour as one line, which lifts the pen where they do not join."""
    colors = np.broadcast_to(links.color, len(links.pairs))
    width = 2 if links.bold else np.clip(16 / math.sqrt(len(colors) + 1), 0.4, 1.5)
    for color in np.unique(colors).tolist():
        pairs, ink = links.pairs[colors == color], int(hues(color, palette))
        ends, kept = links.xy[pairs], np.ones((len(pairs), 3), dtype=bool)
        kept[:-1, 1:] = (pairs[1:, 0] != pairs[:-1, 1])[:, None]
        yield Line(strokes(ends)[kept.ravel()][:-1], ink, width, links.dashed)
        if links.arrows:  # a head is the end of the shaft, turned either way as x + iy
            back = (ends[:, 0] - ends[:, 1]) * scales @ [1, 1j]
            heads = np.outer(back / np.abs(back).clip(10), [0, 10 + 3.5j, 10 - 3.5j])
            yield Polygons(ends[:, 1:] + np.dstack([heads.real, heads.imag]) / scales, ink)


def _slices(pies: shapes.Pies, palette: Sequence[str]) -> Iterator[Polygons]:
    """Yield the slices, clockwise from the top, with a corner every 15 degrees or less."""
    totals = np.sum(pies.counts, axis=1, keepdims=True)
    shares = pies.counts / np.where(totals > 0, totals, 1)
    sides = np.ceil(24 * shares).astype(int) * (shares > 0.004)  # a thinner one cannot be seen
    for count in np.unique(sides[sides > 0]).tolist():
        pie, part = np.nonzero(sides == count)
        ends = shares.cumsum(axis=1)[pie, part]
        angles = math.tau * np.linspace(ends - shares[pie, part], ends, count + 1).T
        rim = np.take(pies.radii, pie)[:, None, None] * np.dstack([np.sin(angles), -np.cos(angles)])
        corners = pies.xy[pie, None] + np.hstack([np.zeros((len(pie), 1, 2)), rim])
        yield Polygons(corners, hues(pies.colors, palette)[part], width=0)


def _grid(drawing: Drawing, grid: shapes.Grid, height: float) -> None:
    """Draw a matrix, with its rows and columns named or counted, and its numbers if they fit."""
    sides, scale = np.array(grid.values.shape[::-1]), grid.scale or shapes.Scale.of(grid.values)
    names = zip((grid.columns, grid.rows), sides, strict=True)
    ticks: list[Any] = [dict(enumerate(each)) or _ticks(0, n - 1, 8, True) for each, n in names]
    margin, corners = _margin(drawing, ticks[1], grid.axes), np.array([(0, 0), sides]) - 0.5
    cell = min(53, (drawing.width - margin - 14) / sides[0], height / sides[1])
    size = np.maximum(max(cell, (LINE - 2) * bool(grid.rows)) * sides, LINE)
    inside = _frame(drawing, corners, size, margin, ticks, grid.axes).outlines
    if (written := grid.written) or grid.rows:
        cells = np.argwhere(~np.isnan(grid.values))
        fills = shades(scale.levels(grid.values[*cells.T]), RAMPS[scale.ramp])
        texts = [written[row][column] for row, column in cells.tolist()] if written else []
        inside.append(Polygons(boxes(cells[:, ::-1] - 0.5, 1), fills, WHITE))
        inside += mosaics.cell_texts(cells[:, ::-1], texts, fills, min(size / sides))
    else:
        levels = scale.levels(thinned(grid.values))
        inside.append(Raster(corners, shades(levels, RAMPS[scale.ramp])))
    inside += (Polygons(boxes((x - 0.5, y - 0.5), 1), CLEAR, ORANGE, 3) for y, x in grid.lit)


def _table(drawing: Drawing, table: shapes.TextTable) -> None:
    """Write rows of text under their header. The first of several columns is bold without one."""
    rows = [(table.header, (False,) * len(table.header)), *zip(table.rows, table.lit, strict=True)]
    columns = zip(*(cells for cells, _lit in rows if cells), strict=True)
    lefts = np.cumsum([4, *(12 + max(map(text_width, column)) for column in columns)])
    for row, (cells, lit) in enumerate(rows):
        top = drawing.height
        for column, text in enumerate(cells):
            is_bold = row == 0 or (not table.header and column == 0 < len(cells) - 1)
            style, color = "bold" if is_bold else _style(text), RED if lit[column] else INK
            for at, line in enumerate(wrapped(text, max(drawing.width - lefts[column], 60))):
                y = top + LINE * (at + 0.5)
                drawing.add(Text((lefts[column], y), line, "start", style, color))
                drawing.height = max(drawing.height, y + LINE / 2)


def _diagram(drawing: Drawing, diagram: shapes.Diagram, height: float) -> None:
    """Draw the wires, blue if positive and red if negative, and the neurons over them."""
    nodes, wires, em = diagram.nodes, diagram.wires, 0.18  # the height of text
    names = [shortened(node.name, 120 if node.side == "above" else 170) for node in nodes]
    reach = {"left": 0.0, "right": 0.0, "above": 0.0}
    for node, name in zip(nodes, names, strict=True):
        reach[node.side] = max(reach[node.side], em * text_width(name) / SIZE)
    places = np.array([node.place for node in nodes] + [p for wire in wires for p in wire.places])
    low = places.min(axis=0) - (reach["left"] + 0.6, 0.65)
    high = places.max(axis=0) + np.array([reach["right"] + 0.6, 0.4 + 1.2 * em])
    step = min(76, *((drawing.width - 8, height) / (high - low)))
    lettering: dict[str, Any] = {"size": min(em * step, SIZE), "plate": WHITE}
    weights, spots = np.array([wire.weight or 0 for wire in wires]), _number_spots(wires, em)
    widths = (0.8 if len(spots) else 0.3) + 2 * abs(weights) / (abs(weights).max(initial=0) or 1)
    inks = np.select([weights > 0, weights < 0], [BLUE, RED], 0x8C8C8C).tolist()
    inside: list[Outline | Inset] = [Line(wire.places, 0xFBEEB8, 9) for wire in wires if wire.live]
    inside += map(Line, (wire.places for wire in wires), inks, widths)
    for spot, wire in zip(spots, wires, strict=False):
        text = wire.text or ("" if wire.weight is None else _minus(number(wire.weight, 3)))
        inside.append(Text(spot, shortened(text, 260), "middle", **lettering))
    angles = np.linspace(0, math.tau, 40)
    circle = RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
    for node, name in zip(nodes, names, strict=True):
        (x, y), (right, down, anchor) = node.place, SIDES[node.side]
        fill = {None: WHITE, shapes.LIT: 0xF7E96B}.get(node.color, PALE)
        size = min(lettering["size"], 1.8 * RADIUS * step * SIZE / (text_width(node.inside) or 1))
        inside += [
            Polygons(circle[None] + node.place, fill, INK, 1.2),
            Text(node.place, _minus(node.inside), "middle", size=size),
            Text((x + right, y + down), name, anchor, **lettering),
            Text((x, y + 0.47), shortened(node.below, 140), "middle", color=RED, **lettering),
        ]
    inside += (Text(*heading, "middle", color=GREY, **lettering) for heading in diagram.headings)
    corner = drawing.centred(step * (high - low)[0]), drawing.height
    drawing.add(Inset(corner - step * low, inside, step))
    drawing.height += step * (high - low)[1]


def _number_spots(wires: Sequence[shapes.Wire], em: float) -> Matrix:
    """Return a spot on each wire that is clear of the others, or none if they are crowded."""
    spots = np.empty((0, 2))
    for wire in wires if len(wires) <= MOST_NUMBERED else ():
        start, end = np.array(wire.places[-2:])
        # Wires cross halfway, so a number stands to one side of that if it can.
        tried = start + np.outer([0.33, 0.67, 0.5, 0.23, 0.77], end - start)
        is_free = (np.abs(tried[:, None] - spots) > (2.6 * em, 0.95 * em)).any(axis=2).all(axis=1)
        if not is_free.any():
            return spots[:0]
        spots = np.vstack([spots, tried[is_free.argmax()]])
    return spots


def _axis(drawing: Drawing, left: float, right: float, ticks: Ticks, name: str) -> None:
    """Add an axis at the foot. Its texts stand upright if they would run into each other."""
    y, texts = drawing.height, {x: shortened(text, 110) for x, text in sorted(ticks.items())}
    ends = [[(left, y), (right, y)], *([(x, y), (x, y + 4)] for x in ticks)]
    drawing.add(Line(strokes(np.array(ends)), GREY))
    widths = np.array([*map(text_width, texts.values())])
    if is_crowded := any(np.diff(list(texts)) < (widths[1:] + widths[:-1]) / 2 + 3):
        drawing.add(*(Text((x, y + 6), text, "end", upright=True) for x, text in texts.items()))
    else:
        drawing.add(*(Text((x, y + 13), text, "middle") for x, text in texts.items()))
    drawing.height += 9 + (widths.max() if is_crowded else SIZE)
    if name := shortened(name, drawing.width - 14):
        middle = min((left + right) / 2, drawing.width - 7 - text_width(name) / 2)
        drawing.add(Text((middle, drawing.new_line()), name, "middle"))


def _ticks(low: float, high: float, count: float, whole: bool = False) -> Ticks:
    places = round_ticks(low, high, count, whole) if count else []
    return {at: _minus(figure(at, high - low)) for at in places}


def legend_of(panel: Panel) -> list[tuple[str, Dots]]:
    """Return each key's text and its sample. Past 40, the last counts the rest."""
    strength, keys = mosaics.tint_of(panel) if isinstance(panel, shapes.Tiles) else 1, []
    for key in panel.legend[:MOST_IN_LEGEND]:
        fill = faded(hues(key.color, panel.palette), strength if key.look == "cell" else 1)
        keys.append((key.text, Dots([], int(fill), 10, key.look, key.color)))
    if (rest := len(panel.legend) - len(keys)) > 0:
        keys[-1] = _("and {count:,} more").format(count=rest + 1), Dots([], WHITE, 0)
    return keys


def _legend(drawing: Drawing, panel: Panel) -> None:
    x, y = math.inf, 0.0
    for text, sample in legend_of(panel):
        first, *more = wrapped(text, drawing.width - 24) or [""]
        if more or x + 14 + text_width(first) > drawing.width:
            x, y = 4, drawing.new_line()
        patch = Polygons(boxes((x, y - 5), 10), sample.fills, GREY)
        drawing.add(patch if sample.look == "cell" else sample._replace(points=[(x + 5, y)]))
        drawing.add(Text((x + 14, y), first))
        drawing.add(*(Text((x + 14, drawing.new_line()), line) for line in more))
        x += text_width(text) + 26


def _color_bar(drawing: Drawing, scale: shapes.Scale) -> None:
    """Add a ramp, its numbers and its name. One that runs between integers has whole ticks."""
    width, top = np.clip(0.55 * drawing.width, 70, 250), drawing.height + 6
    left, levels = (drawing.width - width) / 2, scale.levels(np.linspace(scale.low, scale.high, 64))
    strips = boxes([(left + width * n / 64, top) for n in range(64)], (width / 64, 9))
    drawing.add(Polygons(strips, shades(levels, RAMPS[scale.ramp])))
    if scale.ends or levels[0] == levels[-1]:
        places, texts = np.asarray([0, 1], dtype=float), scale.ends or [figure(scale.low)] * 2
    else:
        ticks = _ticks(scale.low, scale.high, width / 55, isinstance(scale.high, int))
        places, texts = scale.levels(list(ticks)), list(ticks.values())
        if sum(map(text_width, texts)) > 0.7 * width:  # no room for them all
            places, texts = places[[0, -1]], [texts[0], texts[-1]]
    drawing.height = top + 9
    xs = left + width * places
    _axis(drawing, left, left + width, dict(zip(xs, texts, strict=True)), scale.label)


def _span(scale: shapes.Scale) -> str:
    spread = scale.high - scale.low
    digits = 2 - math.floor(math.log10(spread)) if spread else 3
    low, high = (_minus(figure(round(end, digits) + 0, spread)) for end in (scale.low, scale.high))
    return _("{low} to {high}").format(low=low, high=high)


def _write(drawing: Drawing, text: str, centred: bool = False, most: int = 30, **look: Any) -> None:
    """Add a text at the foot, in as many lines as it needs."""
    for line in wrapped(text, drawing.width - 8, most):
        place = drawing.width / 2 if centred else 4, drawing.new_line()
        drawing.add(Text(place, line, "middle" if centred else "start", **look))


def _name(drawing: Drawing, text: str, y: float, left: float, right: float) -> None:
    """Write a row's name. That of a species starts at the left, and its aside ends at the right."""
    room = right - left
    if isinstance(text, Heading):
        drawing.add(Text((left, y), shortened(text, drawing.width - 8), style="bold"))
    elif isinstance(text, Name):
        aside = shortened(text.aside, room - min(text_width(text.name), WIDE / 2))
        drawing.add(Text((left, y), shortened(text.name, room - text_width(aside)), style="italic"))
        drawing.add(Text((right, y), aside, "end", color=GREY))
    else:
        drawing.add(Text((right, y), shortened(text, room), "end"))


def _style(text: str) -> Literal["normal", "italic"]:
    return "italic" if isinstance(text, Name) else "normal"


def _minus(text: str) -> str:
    return text.replace("-", "−")
