"""Small multiples: many titled copies of one map, all in the same axes."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from neuralkit.matrix import check_count
from neuralkit.plots.canvas import size_in_points, size_is_free
from neuralkit.plots.cells import Mosaic
from neuralkit.plots.lettering import LINE_HEIGHT, literal, write
from neuralkit.som.lattice import Lattice

MOST_PANELS = 2000
SHEET_WIDTH = 9.0  # inches
TITLE_SIZE = 8 / 72  # inches


def lay_out_panels(
    ax: Axes | None,
    lattice: Lattice,
    titles: Sequence[object],
    captions: Sequence[str],
    columns: int | None,
    widest: float = 2.0,
) -> tuple[Axes, Mosaic]:
    """Return axes with a title and a caption above each panel, and the panels' cells to fill.

    A panel takes at most `widest` inches, unless its map is long and thin.
    """
    cells, count = Mosaic.of(lattice), len(titles)
    if count > MOST_PANELS:
        raise ValueError(f"A figure holds at most {MOST_PANELS:,} panels; got {count:,}.")
    width, height = cells.size
    slot = float(max(width, 0.75 * height))  # a tall, thin map still needs room for its title
    if columns is not None:
        columns = min(count, check_count("columns", columns))
    if ax is None or size_is_free(ax):
        columns = columns or _columns(count, slot / height)
        most = min(6, widest * max(1, width / height / 2))
        inches = float(np.clip(SHEET_WIDTH / columns / 1.15, 0.9, most)) / slot
    else:
        columns, inches = _fit(ax, count, columns, slot, height)
    em = min(TITLE_SIZE / inches, slot / 8)
    texts = [
        f"{literal(title, 1.08 * slot / em, lines=2)}\n{caption}".strip()
        for title, caption in zip(titles, captions, strict=True)
    ]
    headroom = em * (LINE_HEIGHT * max(text.count("\n") + 1 for text in texts) + 0.4)
    cells = cells.tiled(count, columns, (1.15 * slot - width, headroom + 0.6 * em))
    ax = cells.frame(ax, inches, margins=((1.08 * slot - width) / 2, headroom))
    tops = cells.panels + np.array([cells.box[:, 0].mean(), cells.box[0, 1] - 0.2 * em])
    for (x, y), text in zip(tops, texts, strict=True):
        if text:
            write(ax, x, y, text, em, va="bottom")
    return ax, cells


def _columns(count: int, aspect: float) -> int:
    """Return up to 8 columns that give a sheet a little wider than tall, with a full last row."""
    best = max(math.sqrt(1.8 * count / aspect), 6 / aspect)
    best = math.ceil(min(best, 8, 20 / aspect))
    return math.ceil(count / math.ceil(count / best))


def _fit(
    ax: Axes, count: int, columns: int | None, slot: float, height: float
) -> tuple[int, float]:
    """Return the columns that make the panels largest on given axes, and the inches per unit."""
    across, down = np.divide(size_in_points(ax), 72)
    options = np.arange(1, count + 1) if columns is None else np.array([columns])
    inches = np.minimum(
        across / (1.15 * slot * options), down / (height + slot / 3) / np.ceil(count / options)
    )
    return int(options[inches.argmax()]), float(inches.max())
