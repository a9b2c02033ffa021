"""A map's grid: where its units sit, which are neighbours, and how strongly each follows a winner.

shape      (units,) for a line, (rows, columns), or (layers, rows, columns)
units      numbered row by row
positions  (n_units, len(shape)) as x, y, z; neighbours are 1 apart
distance   d, from the winner, measured on the grid and never in the data's space
radius     σ; at 0 the winner moves alone
kernel     the neighbourhood function h(d, σ)
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector, principal_axes
from neuralkit.matrix.checks import check_choice, check_count

MAX_UNITS = 250_000
TOPOLOGIES = ("sheet", "ring", "cylinder", "torus")
ROW_HEIGHT = math.sqrt(3) / 2  # between rows of hexagons
Kernel: TypeAlias = Callable[[Array, Array | float], Array]

TINY = 1e-9  # stands in for a radius of 0
NEGLIGIBLE = np.exp(-40)  # a weaker pull is lost in rounding, and does not reach a unit


@dataclass(frozen=True, eq=False)
class Lattice:
    """The fixed structure of a map. Build one with `Lattice.grid` or `Lattice.graph`.

    Parameters
    ----------
    kind : "rectangular", "hexagonal", or "graph" for units that have links but no positions
    shape, topology : as in `SOM`
    cells : (n_units,) the grid cell of each unit; pruning leaves some cells empty
    edges : (n_edges, 2) neighbours, lower unit first, sorted

    Examples
    --------
    >>> from neuralkit import Lattice
    >>> Lattice.grid((3, 3), "hexagonal").neighbors(4).tolist()
    [1, 2, 3, 5, 7, 8]
    """

    kind: str
    shape: tuple[int, ...]
    topology: str
    cells: Indices
    edges: Indices

    @classmethod
    def grid(cls, shape: Any, kind: str = "rectangular", topology: str = "sheet") -> Self:
        """Return a full grid. A ring joins a line's ends, a cylinder the first and last columns,
        and a torus every pair of opposite sides. In 3-D, hexagonal layers are stacked."""
        given = shape if isinstance(shape, tuple | list | np.ndarray) else [shape]
        sides = tuple(check_count("Each side of shape", side) for side in given)
        if not 1 <= len(sides) <= 3 or math.prod(sides) > MAX_UNITS:
            raise ValueError(
                f"shape must have 1 to 3 sides and at most {MAX_UNITS:,} units; got {shape!r}."
            )
        check_choice("lattice", kind, ("hexagonal", "rectangular", "line"))
        check_choice("topology", topology, TOPOLOGIES)
        is_line = kind == "line" or topology == "ring"
        if is_line and max(sides) != math.prod(sides):
            raise ValueError(f"A line or ring has a shape such as (20,); got {sides}.")
        if is_line or len(sides) == 1:
            kind = "rectangular"
        if kind == "hexagonal" and topology == "torus" and sides[-2] % 2:
            raise ValueError(f"A hexagonal torus needs an even number of rows; got {sides[-2]}.")
        cells = np.arange(math.prod(sides))
        if len(sides) == 1:  # a growing chain asks for one of these at every change of size
            edges = np.column_stack([cells[:-1], cells[1:]])
            if topology != "sheet" and len(cells) > 2:
                edges = np.insert(edges, 1, [0, len(cells) - 1], axis=0)
            return cls(kind, sides, topology, cells, edges)
        unlinked = cls(kind, sides, topology, cells, np.empty((0, 2), dtype=np.intp))
        return cls(kind, sides, topology, cells, unlinked._touching_pairs())

    @classmethod
    def graph(cls, n_units: int, edges: ArrayLike) -> Self:
        """Return units with no positions, joined by the given (n_edges, 2) pairs."""
        return cls("graph", (n_units,), "sheet", np.arange(n_units), _tidy(edges, n_units))

    def keep(self, kept: Mask) -> Self:
        """Return the lattice of the kept units, renumbered but in their old places."""
        renumbered = np.cumsum(kept) - 1
        edges = renumbered[self.edges[kept[self.edges].all(axis=1)]]
        return type(self)(self.kind, self.shape, self.topology, self.cells[kept], edges)

    @property
    def n_units(self) -> int:
        return len(self.cells)

    @cached_property
    def positions(self) -> Matrix:
        """Each unit's (x, y, z) on the grid: x along a row, y from row to row."""
        if self.kind == "graph":
            raise ValueError("A graph's units have no grid positions; use their weights.")
        positions = np.column_stack(np.unravel_index(self.cells, self.shape)[::-1]).astype(float)
        if self.kind == "hexagonal":
            positions[:, 0] += positions[:, 1] % 2 / 2
            positions[:, 1] *= ROW_HEIGHT
        return positions

    @cached_property
    def periods(self) -> Vector:
        """The length after which each of x, y, z wraps around; infinite where it does not."""
        periods = np.array(self.shape[::-1], dtype=float)
        if self.kind == "hexagonal":
            periods[1] *= ROW_HEIGHT
        periods[{"sheet": 0, "cylinder": 1}.get(self.topology, 3) :] = np.inf
        return periods

    def distances(self, units: ArrayLike | None = None, *, square: bool = False) -> Array:
        """Return grid distances from one unit, (n_units,), or from each of many, (k, n_units).

        With `square`, a diagonal step counts as 1.
        """
        origins = np.arange(self.n_units) if units is None else np.asarray(units)
        return self._between(origins[..., None], np.arange(self.n_units), square)

    def neighbors(self, unit: int) -> Indices:
        """Return the units adjacent to one unit."""
        return np.sort(self.edges[:, ::-1][self.edges == unit])

    def adjacent(self, first: ArrayLike, second: ArrayLike) -> Mask:
        """Return, pair by pair, whether two units are neighbours."""
        pairs = np.minimum(first, second) * self.n_units + np.maximum(first, second)
        return np.isin(pairs, self.edges[:, 0] * self.n_units + self.edges[:, 1])

    def to_grid(self, values: ArrayLike) -> Array:
        """Return one value (or row of values) per unit in the grid's shape; NaN where pruned."""
        per_unit = np.asarray(values, dtype=float)
        grid = np.full((math.prod(self.shape), *per_unit.shape[1:]), np.nan)
        grid[self.cells] = per_unit
        return grid.reshape(self.shape + per_unit.shape[1:])

    def length(self, offsets: Iterable[Array], square: bool = False) -> Array:
        """Return the grid distance of offsets along x, y and z, the short way round."""
        total = np.zeros(())
        for offset, period in zip(offsets, self.periods, strict=True):
            gap = np.minimum(np.abs(offset), period - np.abs(offset))
            total = np.maximum(total, gap) if square else total + gap**2
        # Squared grid distances are whole numbers; rounding removes the error that √3 brings.
        return total.round(12) if square else np.sqrt(np.rint(total))

    def _between(self, first: Indices, second: Indices, square: bool = False) -> Array:
        return self.length((along[first] - along[second] for along in self.positions.T), square)

    def _touching_pairs(self) -> Indices:
        places = np.array(np.unravel_index(self.cells, self.shape))
        pairs = []
        for move in product((-1, 0, 1), repeat=len(self.shape)):
            moved = tuple(places + np.array(move)[:, None])
            others = np.ravel_multi_index(moved, self.shape, mode="wrap")
            touching = self._between(self.cells, others) == 1
            pairs.append(np.column_stack([self.cells, others])[touching])
        return _tidy(np.vstack(pairs), self.n_units)


def _tidy(edges: ArrayLike, n_units: int) -> Indices:
    """Return each link once, lower unit first, in order."""
    low, high = np.sort(np.asarray(edges, dtype=np.intp).reshape(-1, 2), axis=1).T
    return np.column_stack(np.divmod(np.unique((low * n_units + high)[low != high]), n_units))


def default_shape(X: Matrix, lattice: str, topology: str) -> tuple[int, ...]:
    """Return about 5√n units, with sides in the ratio of the data's two widest spreads."""
    n_units = 5 * math.sqrt(len(X))
    if lattice == "line" or topology == "ring":
        return (round(n_units),)
    first, second = np.append(principal_axes(X)[1], 0)[:2]
    # Past 4 to 1 a map is a strip, whatever the data's later directions hold.
    ratio = math.sqrt(first / second) if first < 16 * second else 4
    columns = max(2, round(math.sqrt(n_units / ratio)))
    rows = max(columns, round(n_units / columns))
    return (rows + rows % 2 if topology == "torus" else rows), columns


def gaussian(distance: Array, radius: Array | float) -> Array:
    """Return exp(-d² / 2σ²)."""
    sigma = np.maximum(radius, TINY)
    influence: Array = np.exp(-np.square(distance) / (2 * sigma**2))
    return influence


def bubble(distance: Array, radius: Array | float) -> Array:
    """Return 1 within the radius and 0 outside."""
    return np.less_equal(distance, radius + TINY).astype(float)


def cut_gaussian(distance: Array, radius: Array | float) -> Array:
    """Return the Gaussian within the radius and 0 outside."""
    return gaussian(distance, radius) * bubble(distance, radius)


def epanechnikov(distance: Array, radius: Array | float) -> Array:
    """Return max(0, 1 - d²/σ²)."""
    return np.clip(1 - _relative_square(distance, radius), 0, None)


def mexican_hat(distance: Array, radius: Array | float) -> Array:
    """Return (1 - d²/σ²)·exp(-d²/σ²), which pushes away the units beyond the radius."""
    return (1 - _relative_square(distance, radius)) * gaussian(distance, radius / 2**0.5)


def _relative_square(distance: Array, radius: Array | float) -> Array:
    return np.asarray(np.square(distance) / np.maximum(radius, TINY) ** 2)


KERNELS: dict[str, Kernel] = {
    "gaussian": gaussian,
    "bubble": bubble,
    "cut_gaussian": cut_gaussian,
    "epanechnikov": epanechnikov,
    "mexican_hat": mexican_hat,
    "square": bubble,  # on grid distances where a diagonal step counts as 1
}


class Neighborhood:
    """A kernel on a lattice: it gives the pull of a winner on each unit.

    A grid has few distinct distances, its `levels`. The kernel is worked out once per level, and
    `level_of(winners)` says which level each unit is at.
    """

    def __init__(self, lattice: Lattice, kernel: str | Kernel = "gaussian") -> None:
        self.lattice = lattice
        self.kernel = (
            kernel if callable(kernel) else KERNELS[check_choice("neighborhood", kernel, KERNELS)]
        )
        self.levels, self.level_of = _distance_levels(lattice, square=kernel == "square")
        if lattice.n_units <= 1000:  # few enough to list every pair's level
            listed = self.level_of(np.arange(lattice.n_units)).astype(np.intp)
            self.level_of = lambda winners: listed.take(winners, axis=0)

    def influence(self, winners: int | Indices, radius: float) -> Array:
        """Return the pull of one winner, (n_units,), or of each of several, (k, n_units)."""
        pulls = np.array(self.kernel(self.levels, radius), dtype=float)
        pulls[np.abs(pulls) < NEGLIGIBLE] = 0
        influence: Array = pulls.take(self.level_of(winners))
        return influence


def _distance_levels(
    lattice: Lattice, square: bool
) -> tuple[Vector, Callable[[int | Indices], Indices]]:
    # Distance depends only on the offset between two units, so list the offsets and not the pairs.
    hexagonal = lattice.kind == "hexagonal"
    tick = np.array([0.5, ROW_HEIGHT, 1] if hexagonal else [1, 1, 1])[: len(lattice.shape)]
    ticks = np.rint(lattice.positions / tick).astype(np.intp).T
    reach = ticks.max(axis=1)
    box = tuple(2 * reach + 1)
    offsets = np.indices(box).reshape(len(box), -1) - reach[:, None]
    if hexagonal:  # x moves by half a unit only when the row changes
        offsets[:, (offsets[0] + offsets[1]) % 2 == 1] = 0
    levels, level = np.unique(lattice.length(offsets * tick[:, None], square), return_inverse=True)
    level = level.astype(np.min_scalar_type(len(levels)))
    address = np.ravel_multi_index(tuple(ticks), box)
    no_offset = len(level) // 2
    return levels, lambda winners: level.take(address + (no_offset - address[winners])[..., None])
