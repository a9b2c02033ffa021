"""Reading back what is on a figure."""

import xml.etree.ElementTree as ET
from itertools import combinations

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from neuralkit import SOM, Lattice, plots


def draw(plot, *arguments, **options):
    return plot(*arguments, **options, ax=plots.new_axes())


def even_map(shape, lattice="hexagonal", **settings):
    """Return a map whose weights are its own grid positions."""
    return SOM.from_weights(
        Lattice.grid(shape, lattice).positions, shape, lattice=lattice, **settings
    )


def cells(ax):
    """Return the corners and colours of the polygons that tile a map."""
    polygons = next(each for each in ax.collections if isinstance(each, PolyCollection))
    return np.array([path.vertices[:-1] for path in polygons.get_paths()]), polygons.get_facecolor()


def borders(ax):
    """Return the (n, 2, 2) border segments of all the panels."""
    pens = [line.get_xydata() for line in ax.lines if line.get_solid_capstyle() == "round"]
    return pens[0].reshape(-1, 3, 2)[:, :2]


def tint(colors, strength):
    return 1 - strength * (1 - to_rgba_array(colors))


def color_at(ax, points):
    """Return the rendered RGB, from 0 to 1, at points in data coordinates."""
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transData.transform(points).T
    return pixels[(ax.figure.bbox.height - y).astype(int), x.astype(int), :3] / 255


def words(ax):
    """Return every line of text that a browser would show."""
    root = ET.fromstring(plots.to_svg(ax))
    return [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]


def placed(ax):
    """Return the axes' own texts by their positions."""
    return {tuple(np.round(text.get_position(), 2).tolist()): text.get_text() for text in ax.texts}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def on_cells(ax):
    """Return the texts that stand on a map's units or a matrix's cells, by their positions."""
    centres = {tuple(centre) for centre in cells(ax)[0].mean(axis=1).round(2).tolist()}
    return {place: text for place, text in placed(ax).items() if place in centres}


def assert_legible(ax, smallest=5):
    """No two texts overlap, none is tiny, and none is cropped away."""
    ax.figure.canvas.draw()
    assert min(text.get_fontsize() for text in ax.texts) >= smallest
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in ax.texts]
    assert [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)] == []
    paper = ax.figure.get_tightbbox().padded(0.08).transformed(ax.figure.dpi_scale_trans)
    assert all(paper.contains(*box.min) and paper.contains(*box.max) for _, box in boxes)
