"""Scenes on a canvas of terminal cells."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len

from neuralkit.matrix import Labels
from neuralkit.scenes import Scene, shapes
from neuralkit.scenes.arithmetic import number
from neuralkit.som.lattice import Lattice
from neuralkit.terminal import palette, planes, tiles
from neuralkit.terminal.canvas import Canvas, Drawn, Locator

SMALLEST = 40, 10  # below this many cells, only the captions are shown
CURVE_SIZE = 18, 5  # the least that a curve needs


@dataclass(frozen=True)
class Painted:
    """The panels on a canvas, each with a function that says what lies under a cell."""

    panels: list[tuple[shapes.Panel, Locator]]

    def at(self, row: int, column: int) -> tuple[shapes.Panel, tuple[float, ...]] | None:
        """Return the panel under a cell of the whole canvas, and the place in it.

        That is (x, y) in a plane, (unit,) among tiles, (row, column) in a grid, and
        (picture, row, column) among pictures.
        """
        found = ((panel, locate(row, column)) for panel, locate in self.panels)
        return next(((panel, place) for panel, place in found if place is not None), None)


def paint(scene: Scene, canvas: Canvas) -> Canvas:
    """Draw a scene on a blank canvas and return the rows that it took."""
    bar = 0 if scene.progress is None else canvas.width // 5
    end = canvas.width - 1 - (bar + 2 if bar else 0)
    status = "  ".join(filter(None, [scene.warning, scene.status]))
    canvas[:, : max(end - cell_len(status), 0)].text(0, 0, scene.title, bold=True)
    canvas.text(0, end, status, align=1)
    done = int(bar * (scene.progress or 0))
    canvas.text(0, end + 3, "━" * done, palette.BLUE)
    canvas.text(0, end + 3 + done, "·" * (bar - done), palette.FAINT)
    top = int(bool(scene.title or status))
    canvas.text(top, 0, one_line(scene.captions, canvas.width), palette.GREY)
    if canvas.width >= SMALLEST[0] and canvas.height >= SMALLEST[1]:
        paint_panels(scene, canvas[top + 2 * bool(scene.captions or scene.status) : -1])
    # The blank last row takes the "^C" that a terminal echoes.
    return canvas[: canvas.rows_used() + 1]


def one_line(captions: Sequence[str], width: int) -> str:
    """Return as many of the captions as fit."""
    while len(captions) > 1 and len("   ".join(captions)) > width:
        captions = captions[:-1]
    return "   ".join(captions)


def paint_panels(scene: Scene, canvas: Canvas) -> Painted:
    """Draw the panels alone. In each column, curves share the room that the others leave."""
    painted = Painted([])
    for panels, window in zip(scene.columns, canvas.columns(*scene.widths), strict=True):
        curves = [panel for panel in panels if isinstance(panel, shapes.Curve)]
        others = [panel for panel in panels if not isinstance(panel, shapes.Curve)]
        for index, panel in enumerate(others):
            below = [*others[index + 1 :], *curves[:1]]
            room = window[: _share(panel, below, window.height)]
            area = room.titled(panel.title) if panel.title else room
            width, height, locate = _draw(area, panel)
            painted.panels.append((panel, locate))
            beside, window = area[:, width + 2 :], window[height + bool(panel.title) + 1 :]
            if window.height < CURVE_SIZE[1] and isinstance(panel, shapes.Tiles):
                window = beside[: 2 * CURVE_SIZE[1] if beside.width >= CURVE_SIZE[0] else 0]
        curves = curves[: window.height // 4]
        for index, each in enumerate(curves):
            rows = min(window.height // len(curves), max(window.width // 2, 8))
            area = window[index * rows : (index + 1) * rows - (index + 1 < len(curves))]
            planes.curve(area, each.title, each.values.tolist(), int(palette.inks(each.color)))
    return painted


def _share(panel: shapes.Panel, below: Sequence[shapes.Panel], height: int) -> int:
    """Return the most rows that a panel may take, so that those below it have theirs."""
    if isinstance(panel, shapes.Tiles) or not below:
        return height  # tiles come in few sizes, and the next size down is much smaller
    left = 0
    for each in below:
        if isinstance(each, shapes.TextTable):
            left += 1 + min(len(each.rows) + 2 * bool(each.header) + bool(each.title), height // 3)
        elif isinstance(each, shapes.Curve):
            left += 1 + CURVE_SIZE[1]
        else:
            left += 1 + height // (len(below) + 1)
    return max(height - left, height // (len(below) + 1))


def _draw(area: Canvas, panel: shapes.Panel) -> Drawn:
    """Draw a panel above its colour bar, legend and note."""
    keys = [key for key in panel.legend if key.look != "cloud"]  # a cloud is all grey here
    legend = _legend_lines(keys, area.width, max(area.height // 5, 1))
    notes = textwrap.wrap(panel.note, max(area.width, 1))[: max(area.height // 8, 1)]
    foot = bool(panel.scale) + len(legend) + len(notes)
    body = area[: max(area.height - foot, 0)]
    drawn = BODIES[type(panel)](body, panel) if body.width and body.height else Drawn(body.width, 0)
    below = area[drawn.height :]
    if panel.scale:
        _draw_scale(below, panel.scale)
    for row, line in enumerate(legend, bool(panel.scale)):
        for column, key in line:
            _draw_key(below[row:, column:], key, panel.palette)
    for row, note in enumerate(notes, foot - len(notes)):
        below.text(row, 0, note, palette.GREY)
    return drawn._replace(height=drawn.height + foot)


def _legend_lines(
    keys: list[shapes.LegendEntry], width: int, most: int
) -> list[list[tuple[int, shapes.LegendEntry]]]:
    """Return up to so many lines of keys, each with its column. An ellipsis stands for the rest."""
    lines: list[list[tuple[int, shapes.LegendEntry]]] = []
    column = width
    for key in keys:
        size = cell_len(key.text) + (4 if key.look == "cell" else 2)
        if column + size > width:
            if len(lines) == most:
                lines[-1].append((min(column, width - 1), shapes.LegendEntry("", shapes.MUTED)))
                break
            lines.append([])
            column = 0
        lines[-1].append((column, key))
        column += size + 2
    return lines


def _draw_key(canvas: Canvas, key: shapes.LegendEntry, own: Sequence[str]) -> None:
    ink, symbol = int(palette.inks(key.color, own)), planes.symbol_of(key)
    if key.look == "cell":
        canvas.paint(np.full((2, 3), ink), np.array([[" ", symbol, " "]] * 2))
        canvas.text(0, 4, key.text)
    else:
        canvas.text(0, 0, f"{symbol} {key.text}" if key.text else "…", ink)


def _draw_scale(canvas: Canvas, scale: shapes.Scale) -> None:
    """Draw one row: the lowest value, the colours, the highest value, and what they measure."""
    low, high = scale.ends or (number(scale.low, 3), number(scale.high, 3))
    size = min(max(canvas.width - len(low + high) - 2, 2), len(palette.SHADES))
    levels = np.tile(np.linspace(0, 1, size), (2, 1))
    colours = palette.ramp(levels, palette.stops_of(scale.ramp))
    canvas.text(0, 0, low, palette.GREY)
    canvas[:, len(low) + 1 :].paint(colours, palette.shade(levels))
    canvas.text(0, len(low) + size + 2, f"{high}  {scale.label}".rstrip(), palette.GREY)


def _draw_table(canvas: Canvas, table: shapes.TextTable) -> Drawn:
    """Draw the latest rows that fit."""
    top = 2 if table.header else 0
    filled = [index for index, row in enumerate(table.rows) if any(row)]
    shown = filled[max(len(filled) - (canvas.height - top), 0) :]
    left = 0
    for column, cells in enumerate(zip(*filter(None, [table.header, *table.rows]), strict=True)):
        width = max(3, *map(cell_len, cells))
        at, align = (left + width, 1) if table.header else (left, 0)
        if table.header:
            canvas.text(0, at, cells[0], bold=True, align=1)
        for line, row in enumerate(shown, top):
            ink = palette.ORANGE if table.lit[row][column] else palette.DEFAULT
            canvas.text(line, at, table.rows[row][column], ink, bold=not at, align=align)
        left += width + (1 if table.header else 2)
    if table.header:
        canvas.text(1, 1, "─" * (left - 1), palette.FAINT)
    return Drawn(canvas.width, top + len(table.rows))


BODIES: dict[type, Callable[[Canvas, Any], Drawn]] = {
    shapes.Plane: planes.draw_plane,
    shapes.Diagram: planes.draw_diagram,
    shapes.Tiles: tiles.draw_tiles,
    shapes.Pictures: tiles.draw_pictures,
    shapes.Grid: tiles.draw_grid,
    shapes.Bars: tiles.draw_bars,
    shapes.TextTable: _draw_table,
}


def value_map(
    lattice: Lattice,
    values: ArrayLike,
    *,
    labels: Sequence[object] | None = None,
    width: int = 78,
    height: int = 20,
) -> Canvas:
    """Return a picture of one number per unit, at most so many cells in size."""
    canvas = Canvas(width, height)
    panel = shapes.Tiles(lattice, _per_unit(lattice, values), texts=_written(labels))
    canvas.scene = shapes.scene(panel)
    return canvas[: _draw(canvas, panel).height]


def category_map(
    lattice: Lattice,
    categories: ArrayLike,
    names: Sequence[object],
    *,
    labels: Sequence[object] | None = None,
    width: int = 78,
    height: int = 20,
    colors: Sequence[int] = (),
) -> Canvas:
    """Return a picture of each unit's category, an index into `names` or -1, beside a legend.

    `colors` gives each category a colour of its own, as 0xRRGGBB.
    """
    indices, own = _per_unit(lattice, categories).astype(int), [f"#{c:06x}" for c in colors]
    colours_repeat = len(names) > len(own or palette.CATEGORIES)
    if labels is None and colours_repeat:
        labels = palette.pick(palette.LETTERS, indices).tolist()
    indices[indices < 0] = shapes.FAINT
    keys = [shapes.LegendEntry(str(name), index, "cell") for index, name in enumerate(names)]
    panel = shapes.Tiles(lattice, colors=indices, texts=_written(labels), palette=own, legend=keys)
    legend_width = min(max((cell_len(str(name)) for name in names), default=0) + 6, width // 2)
    canvas = Canvas(width, max(height, len(names)))
    drawn = tiles.draw_tiles(canvas[:height, : width - legend_width], panel)
    canvas.scene = shapes.scene(panel)
    for index, key in enumerate(keys):
        _draw_key(line := canvas[index:, drawn.width + 2 :], key, own)
        line.text(0, 1, palette.pick(palette.LETTERS, index) if colours_repeat else "")
    return canvas[: max(drawn.height, len(names))]


def _written(labels: Sequence[object] | None) -> list[str]:
    return [] if labels is None else ["" if label is None else str(label) for label in labels]


def _per_unit(lattice: Lattice, values: ArrayLike) -> Labels:
    """Return one value per unit, given those or a whole grid such as `u_matrix()` returns."""
    given = np.asarray(values)
    if given.shape == (lattice.n_units,):
        return given
    if given.shape != lattice.shape:
        raise ValueError(f"This map needs {lattice.n_units} values; got shape {given.shape}.")
    return np.asarray(given.take(lattice.cells))
