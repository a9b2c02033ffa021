"""Patterns, weight matrices and bars, in half blocks."""

import numpy as np

from neuralkit.language import _
from neuralkit.matrix import Array, Matrix
from neuralkit.scenes.shapes import Bars, Pictures
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import Canvas, Locator
from neuralkit.terminal.tiles import colour_bar

LARGEST_PIXEL = 6


def draw_picture(
    canvas: Canvas, levels: Array, stops: tuple[int, ...] = palette.LIGHT
) -> tuple[int, int]:
    """Draw a matrix of levels from 0 to 1 as large as fits. Return its size in pixels."""
    zoom = min(canvas.width / levels.shape[1], 2 * canvas.height / len(levels), LARGEST_PIXEL)
    if not zoom:
        return 0, 0
    if zoom >= 1:
        zoom = max(zoom // 2 * 2, 1)  # an even zoom fills whole cells, so it shows without colour
    down, across = (np.arange(0, side, 1 / zoom).astype(int) for side in levels.shape)
    shown = levels[np.ix_(down.clip(max=len(levels) - 1), across.clip(max=levels.shape[1] - 1))]
    colours = np.where(np.isnan(shown), palette.DEFAULT, palette.ramp(shown, stops))
    by_halves = zoom <= 1 and stops != palette.SIGNED
    canvas.paint(colours, _stand_ins(shown) if by_halves else palette.shade(shown))
    return len(across), len(down)


def _stand_ins(levels: Array) -> Array:
    """Return characters that show both of a cell's pixels, each as on or off."""
    lit = np.vstack([levels > 0.5, np.zeros((len(levels) % 2, levels.shape[1]), dtype=bool)])
    upper, lower = lit[::2], lit[1::2]
    pairs = np.array([" ", "▀", "▄", "█"])[upper + 2 * lower]
    return np.asarray(pairs.repeat(2, axis=0)[: len(levels)])


def draw_weights(canvas: Canvas, weights: Matrix) -> int:
    """Draw a matrix, blue where negative and orange where positive. Return the rows taken."""
    largest = float(np.abs(weights).max()) or 1.0
    height = (draw_picture(canvas[:-1], 0.5 + weights / (2 * largest), palette.SIGNED)[1] + 1) // 2
    colour_bar(canvas[height:], -largest, largest, palette.SIGNED)
    return height + 1


def draw_pictures(canvas: Canvas, pictures: Pictures) -> tuple[int, Locator]:
    """Draw as many pictures as fit, above their note. Return the rows taken, and a locator."""
    (count, tall, wide), head = pictures.levels.shape, int(bool(pictures.captions))
    room, note = canvas[:-1] if pictures.note else canvas, pictures.note
    for zoom in (4, 2, 1) if head else (6, 4, 2, 1):
        width, height = max(wide * zoom, 4) + 2, (tall * zoom + 1) // 2 + head
        columns, rows = (room.width + 2) // width, room.height // height
        columns = min(columns, pictures.across or columns)
        if columns == (pictures.across or columns) and columns * rows >= count:
            break
    else:
        room = canvas[:-1]
        columns, rows = max(columns, 1), max(room.height // height, 1)
    drawn, used = [], 0
    first = (pictures.marked or 0) // (columns * rows) * columns * rows  # of the marked one's page
    for index, levels in enumerate(pictures.levels[first : first + columns * rows]):
        top, left = index // columns * height, index % columns * width
        window = room[top : top + height, left : left + width - 2]
        if head:
            caption(window, pictures.captions[first + index], first + index == pictures.marked)
        across, down = draw_picture(window[head:, : wide * zoom], levels)
        drawn.append((window[head : head + (down + 1) // 2, :across], across, down))
        used = top + head + (down + 1) // 2
    if count > len(drawn) and not note:
        note = _("and {count:,} more").format(count=count - len(drawn))
    canvas.text(used if note else -1, 0, note, palette.GREY)

    def locate(row: int, column: int) -> tuple[int, int, int] | None:
        for index, (window, across, down) in enumerate(drawn, first):
            if cell := window.own(row, column):
                return index, 2 * cell[0] * tall // down, cell[1] * wide // across
        return None

    return used + bool(note), locate


def draw_bars(canvas: Canvas, bars: Bars) -> None:
    """Draw the bars, numbered and with their values if there is room."""
    now = bars.values
    across = max(min(canvas.width // len(now), 10), 1)
    # With more bars than columns, a column shows the highest of several.
    firsts = np.arange(0, len(now), -(-len(now) // canvas.width))
    tops, earlier = np.maximum.reduceat(now, firsts), np.maximum.reduceat(bars.behind, firsts)
    pixels = max(2 * canvas.height - 4, 1)
    heights = np.linspace(max(earlier.max(), tops.max()), 0, pixels, endpoint=False)[:, None]
    lit = tops >= heights
    lit[-1] = tops > 0
    cases = [lit & (tops == now.max()), lit, earlier >= heights]
    colours = np.select(cases, [palette.ORANGE, palette.BLUE, palette.FAINT], palette.DEFAULT)
    colours = colours.repeat(across, axis=1)
    if across > 1:
        colours[:, across - 1 :: across] = palette.DEFAULT
    canvas.paint(colours, np.where(lit, "#", ".").repeat(across, axis=1))
    for unit, value in enumerate(now if across > len(str(len(now))) else []):
        middle = unit * across + (across - 2) // 2
        canvas.text(canvas.height - 2, middle, unit, palette.GREY, align=0.5)
        if across > 5:
            canvas.text(canvas.height - 1, middle, f"{value:.3g}", align=0.5)


def caption(canvas: Canvas, text: object, marked: bool) -> None:
    """Write a picture's name on the first row, with a pointer if it is the one to look at."""
    if marked:
        canvas.text(0, 0, f"▶{text}", palette.ORANGE, bold=True)
    else:
        canvas.text(0, 0, text, palette.GREY)
