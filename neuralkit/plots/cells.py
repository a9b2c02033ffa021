"""A map's units as hexagons or squares on paper, once or as many panels in the same axes.

Neighbours are 1 apart and row 0 is at the top. The layers of a 3-D map lie side by side.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from matplotlib.transforms import AffineDeltaTransform

from neuralkit.matrix import Array, Matrix, Vector
from neuralkit.plots.canvas import prepare
from neuralkit.plots.lettering import points_per_unit
from neuralkit.plots.style import INK
from neuralkit.scenes.shapes import region_borders as region_borders
from neuralkit.scenes.shapes import tile_centres
from neuralkit.som.lattice import ROW_HEIGHT, Lattice

MOST_POLYGONS = 800  # more cells than this are painted into one image, which is faster and smaller
PIXEL_BUDGET = 1_000_000


@dataclass(frozen=True, eq=False)
class Mosaic:
    """Equal cells that tile the paper, repeated once per panel."""

    centres: Matrix  # (n_cells, 2) within a panel
    hexagonal: bool
    spacing: float = 1.0  # between neighbouring centres
    panels: Matrix = field(default_factory=lambda: np.zeros((1, 2)))  # each panel's shift

    @classmethod
    def of(cls, lattice: Lattice) -> Self:
        """Return one cell per unit."""
        check_grid(lattice)
        return cls(tile_centres(lattice), lattice.kind == "hexagonal")

    @property
    def corners(self) -> Matrix:
        """The corners of a cell centred on the origin."""
        sides = 6 if self.hexagonal else 4
        angles = np.pi * np.arange(1, 2 * sides, 2) / sides
        radius = self.spacing / 2 / math.cos(np.pi / sides)
        return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])

    @property
    def steps(self) -> Vector:
        """The distance between columns, and between rows."""
        return np.array([self.spacing, self.spacing * (ROW_HEIGHT if self.hexagonal else 1)])

    @property
    def box(self) -> Matrix:
        """The lowest and the highest (x, y) of one panel."""
        reach = self.corners.max(axis=0)
        return np.array([self.centres.min(axis=0) - reach, self.centres.max(axis=0) + reach])

    @property
    def size(self) -> Vector:
        """The width and height of one panel."""
        size: Vector = self.box[1] - self.box[0]
        return size

    def tiled(self, count: int, columns: int, gaps: tuple[float, float]) -> Self:
        """Return `count` panels in rows, at least `gaps` apart."""
        pitch = np.ceil((self.size + gaps) / self.steps) * self.steps
        row, column = np.divmod(np.arange(count), columns)
        return replace(self, panels=np.column_stack([column, row]) * pitch)

    def frame(
        self, ax: Axes | None, inches: float | None = None, margins: tuple[float, float] = (0, 0)
    ) -> Axes:
        """Return bare axes around all the panels, with `margins` at their sides and above them.

        If the figure's size is free, one unit of the grid takes `inches`.
        """
        padding = 0.01 * self.size.max()
        low = self.box[0] - margins - padding
        high = self.box[1] + self.panels.max(axis=0) + (margins[0], 0) + padding
        longest = (high - low).max()
        inches = inches or min(0.6, np.clip(0.2 * longest, 4.8, 8) / longest)
        axes = prepare(ax, tuple((high - low) * inches))
        axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal")
        axes.set_axis_off()
        return axes

    def fill(self, ax: Axes, colors: Any, edge: str = "face") -> None:
        """Paint the cells: one colour for all, or one per cell, panel after panel."""
        count = len(self.panels) * len(self.centres)
        rgba = np.broadcast_to(to_rgba_array(colors), (count, 4))
        if count > MOST_POLYGONS:
            self._paint(ax, (rgba * 255).round().astype(np.uint8))
            return
        outlines = (self.panels[:, None] + self.centres).reshape(-1, 1, 2) + self.corners
        polygons = PolyCollection(list(outlines), facecolors=rgba, edgecolors=edge, linewidths=0.4)
        ax.add_collection(polygons, autolim=False)
        polygons.set_clip_on(False)

    def stroke(self, ax: Axes, segments: Array, color: str = INK, width: float = 1.6) -> None:
        """Draw the same (n, 2, 2) line segments on every panel."""
        if len(segments):
            path = Path(segments.reshape(-1, 2), [Path.MOVETO, Path.LINETO] * len(segments))
            to_paper: Any = ax.transData
            lines = PathCollection(
                [path],
                offsets=self.panels,
                offset_transform=to_paper,
                transform=AffineDeltaTransform(to_paper),
                facecolors="none",
                edgecolors=color,
                linewidths=width,
                capstyle="round",
                zorder=3,
                clip_on=False,
                in_layout=False,
            )
            ax.add_collection(lines, autolim=False)

    def _paint(self, ax: Axes, rgba: Any) -> None:
        """Stamp each cell's shape into one image, on whose pixel grid all the centres lie."""
        sharp = 3 * self.spacing * points_per_unit(ax) + 2  # three pixels to a point
        across = max(1, int(min(sharp, math.sqrt(PIXEL_BUDGET / len(rgba)))) // 2 * 2)
        pixel = self.steps / across
        reach = np.arange(-across, across) + (0.5 if across > 1 else 0)
        near = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
        stamp = near[Path(self.corners * 1.001).contains_points(near * pixel)]
        origin = self.centres.min(axis=0) - self.steps
        spots = ((self.centres - origin) / pixel)[:, None] + stamp
        x, y = np.floor(spots + 0.25).astype(int).transpose(2, 0, 1)
        cell_at = np.full((y.max() + 1, x.max() + 1), -1)
        cell_at[y, x] = np.arange(len(self.centres))[:, None]
        height, width = cell_at.shape
        shifts = np.rint(self.panels / pixel).astype(int)
        image = np.zeros(shifts.max(axis=0)[::-1] + cell_at.shape, np.uint32)
        packed = rgba.view(np.uint32).reshape(len(shifts), -1)
        for (left, top), colors in zip(shifts, packed, strict=True):
            window = image[top : top + height, left : left + width]
            np.copyto(window, colors[cell_at], where=cell_at >= 0)
        start = origin - (pixel / 2 if across == 1 else 0)
        end = start + pixel * image.shape[::-1]
        extent = (start[0], end[0], end[1], start[1])
        pixels = image.view(np.uint8).reshape(*image.shape, 4)
        ax.imshow(pixels, extent=extent, origin="upper", interpolation="none")


def check_grid(lattice: Lattice) -> None:
    """Refuse a lattice whose units have no places of their own."""
    if lattice.kind == "graph":
        raise ValueError(
            "This figure needs units on a grid, and these form a graph. "
            "Draw them over the data with plot_mesh."
        )
