"""Neighbourhood kernels: how strongly a unit follows the winner.

distance  from the winner, measured on the grid and never in the data's space
radius    σ; at 0 the winner moves alone
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from neuralkit.matrix import Array, Indices, Vector, check_choice
from neuralkit.som.lattice import ROW_HEIGHT, Lattice

Kernel: TypeAlias = Callable[[Array, Array | float], Array]

TINY = 1e-9  # stands in for a radius of 0
NEGLIGIBLE = np.exp(-40)  # a weaker pull is lost in rounding, and does not reach a unit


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
        self.is_listed = lattice.n_units <= 1000  # few enough to list every pair's level
        if self.is_listed:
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
    if lattice.kind == "graph":
        hops = np.append(np.arange(lattice.n_units), np.inf)
        return hops, lambda winners: np.searchsorted(hops, lattice.distances(winners))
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
