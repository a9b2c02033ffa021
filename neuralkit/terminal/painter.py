"""Scenes on a canvas of terminal cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from neuralkit.scenes import Scene, shapes
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Locator
from neuralkit.terminal.planes import curve, draw_diagram, draw_plane
from neuralkit.terminal.tiles import Tiling, draw_bars, draw_pictures, draw_values, draw_weights

SMALLEST = 40, 10  # below this many cells, only the captions are shown
CURVE_SIZE = 18, 5  # the least that a curve needs


@dataclass(frozen=True)
class Painted:
    """The panels on a canvas, each with a function that says what lies under a cell."""

    panels: list[tuple[shapes.Panel, Locator]]

    def at(self, row: int, column: int) -> tuple[shapes.Panel, tuple[float, ...]] | None:
        """Return the panel under a cell of the whole canvas, and the place in it.

        That is (x, y) in a plane, (unit,) among tiles, and (picture, row, column) among pictures.
        """
        found = ((panel, locate(row, column)) for panel, locate in self.panels)
        return next(((panel, place) for panel, place in found if place is not None), None)


def paint(scene: Scene, canvas: Canvas) -> Canvas:
    """Draw a scene on a blank canvas and return the rows that it took."""
    bar = 0 if scene.progress is None else canvas.width // 5
    end = canvas.width - 1 - (bar + 2 if bar else 0)
    canvas[:, : max(end - cell_len(scene.status), 0)].text(0, 0, scene.title, bold=True)
    canvas.text(0, end, scene.status, align=1)
    done = int(bar * (scene.progress or 0))
    canvas.text(0, end + 3, "━" * done, palette.BLUE)
    canvas.text(0, end + 3 + done, "·" * (bar - done), palette.FAINT)
    canvas.text(1, 0, one_line(scene.captions, canvas.width), palette.GREY)
    if canvas.width >= SMALLEST[0] and canvas.height >= SMALLEST[1]:
        paint_panels(scene, canvas[3:-1])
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
            curve(area, each.title, each.values.tolist(), int(palette.inks(each.color)))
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


def _draw(area: Canvas, panel: shapes.Panel) -> tuple[int, int, Locator]:
    """Draw a panel, and return the width and height that it took, and its locator."""
    width, height = area.width, area.height
    locate: Locator = lambda row, column: None  # noqa: E731
    match panel:
        case _ if not (width and height):
            pass
        case shapes.Plane():
            locate = draw_plane(area, panel)
        case shapes.Tiles():
            tiling = Tiling.fit(panel.lattice, width, height - 1)
            draw_values(area, tiling, panel.values)
            width, height, locate = tiling.size[0], tiling.size[1] + 1, tiling.locator(area)
        case shapes.Pictures():
            height, locate = draw_pictures(area, panel)
        case shapes.Weights():
            height = draw_weights(area, panel.values)
        case shapes.Bars():
            draw_bars(area, panel)
        case shapes.Diagram():
            draw_diagram(area, panel)
        case shapes.TextTable():
            height = _draw_table(area, panel)
    return width, height, locate


def _draw_table(canvas: Canvas, table: shapes.TextTable) -> int:
    """Draw the latest rows that fit, and return how many lines they took."""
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
    return top + len(table.rows)
