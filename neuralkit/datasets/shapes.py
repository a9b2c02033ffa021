"""Simulated points in the plane and in space. The same seed gives the same points.

n      how many points
noise  the standard deviation of the Gaussian jitter added to every coordinate
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.datasets.tables import Dataset
from neuralkit.matrix import Indices, Mask, Matrix, Vector, as_matrix, random_generator
from neuralkit.matrix.checks import check_choice, check_count, check_number

# Whether (x, y) is inside each region. Both run from -1 to 1 across the square.
REGIONS: dict[str, Callable[[Vector, Vector], Mask]] = {
    "square": lambda x, y: np.ones(len(x), dtype=bool),
    "triangle": lambda x, y: 2 * abs(x) <= 1 - y,
    "disc": lambda x, y: np.hypot(x, y) <= 1,
    "ring": lambda x, y: abs(np.hypot(x, y) - 0.8) <= 0.2,
    "cross": lambda x, y: np.minimum(abs(x), abs(y)) <= 1 / 3,
    "ell": lambda x, y: np.minimum(x, y) <= -1 / 3,
}

# The (x, z) of the curve along which each sheet is bent, at a length s from 0 to 1.
SHEETS: dict[str, Callable[[Vector], tuple[Vector, Vector]]] = {
    "horseshoe": lambda s: (np.sin(_turn(s)), np.cos(_turn(s))),
    "s": lambda s: (np.sin(2 * _turn(s)), np.sign(_turn(s)) * (np.cos(2 * _turn(s)) - 1)),
    # A spiral's length grows nearly as the square of its angle, hence the root.
    "roll": lambda s: _spiral(1.5 * np.pi * np.sqrt(1 + 8 * s)),
}

FOUR_CENTRES = ((-2.5, -2.5), (2.5, -2.5), (2.5, 2.5), (-2.5, 2.5))


def make_uniform(n: int = 1000, region: str = "square", random_state: int | None = 0) -> Dataset:
    """Return points spread evenly over a region of the unit square, with no clusters.

    The regions are "square", "triangle", "disc", "ring", "cross" and "ell".
    """
    inside = REGIONS[check_choice("region", region, REGIONS)]
    n, random = check_count("n", n), random_generator(random_state)
    points = np.empty((0, 2))
    while len(points) < n:
        drawn = random.random((n, 2))
        points = np.vstack([points, drawn[inside(*(2 * drawn.T - 1))]])
    return _simulated(region, points[:n], _groups(n, 1), random)


def make_blobs(
    n: int = 400,
    centers: ArrayLike = FOUR_CENTRES,
    noise: float = 0.4,
    random_state: int | None = 0,
) -> Dataset:
    """Return equal Gaussian clusters around the rows of `centers`: by default, four clear ones."""
    means = as_matrix(centers, "centers")
    labels = _groups(n, len(means))
    return _simulated("blobs", means[labels], labels, random_generator(random_state), noise)


def make_weak_blobs(n: int = 2000, random_state: int | None = 0) -> Dataset:
    """Return four clusters that overlap, with no empty space between them."""
    return replace(make_blobs(n, noise=1.4, random_state=random_state), name="weak_blobs")


def make_circles(n: int = 400, noise: float = 0.05, random_state: int | None = 0) -> Dataset:
    """Return a circle of radius 0.5 inside one of radius 1: two classes with the same mean."""
    labels, random = _groups(n, 2), random_generator(random_state)
    angle = random.uniform(0, 2 * np.pi, n)
    points = np.column_stack([np.cos(angle), np.sin(angle)]) / (1 + labels[:, None])
    return _simulated("circles", points, labels, random, noise, angle[:, None])


def make_moons(n: int = 400, noise: float = 0.08, random_state: int | None = 0) -> Dataset:
    """Return two half circles hooked into each other, which no straight line separates."""
    labels, random = _groups(n, 2), random_generator(random_state)
    angle = random.uniform(0, np.pi, n)
    upper = np.column_stack([np.cos(angle), np.sin(angle)])
    points = np.where(labels[:, None] == 0, upper, (1, 0.5) - upper)
    return _simulated("moons", points, labels, random, noise, angle[:, None])


def make_spirals(n: int = 400, noise: float = 0.02, random_state: int | None = 0) -> Dataset:
    """Return two arms that wind round each other for a turn and a quarter, out to radius 1."""
    labels, random = _groups(n, 2), random_generator(random_state)
    radius = np.sqrt(random.uniform(0.01, 1, n))  # the root spreads the points evenly along an arm
    angle = 2.5 * np.pi * radius + np.pi * labels
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return _simulated("spirals", points, labels, random, noise, radius[:, None])


def make_rings(n: int = 1000, noise: float = 0.05, random_state: int | None = 0) -> Dataset:
    """Return two unit rings in space, interlocked like the links of a chain."""
    labels, random = _groups(n, 2), random_generator(random_state)
    angle = random.uniform(0, 2 * np.pi, n)
    # Ring 0 lies in the xy plane. Ring 1 stands in the xz plane, through the centre of ring 0.
    x, across = np.cos(angle) + labels, np.sin(angle)
    points = np.column_stack([x, across * (labels == 0), across * (labels == 1)])
    return _simulated("rings", points, labels, random, noise, angle[:, None])


def make_sheet(
    n: int = 1000, bend: str = "horseshoe", noise: float = 0.0, random_state: int | None = 0
) -> Dataset:
    """Return a sheet bent in space as a "horseshoe", an "s" or a "roll".

    `latent` is each point's place along and across it, from 0 to 1.
    """
    curve = SHEETS[check_choice("bend", bend, SHEETS)]
    labels, random = _groups(n, 1), random_generator(random_state)
    flat = random.random((n, 2))
    x, z = curve(flat[:, 0])
    points = np.column_stack([x, 2 * flat[:, 1] - 1, z])
    return _simulated(f"{bend}_sheet", points, labels, random, noise, flat)


def make_spectra(
    n: int = 180,
    kinds: int = 9,
    bands: int = 25,
    noise: float = 0.03,
    random_state: int | None = 0,
) -> Dataset:
    """Return noisy spectra. Each kind has one peak, further along the bands than the last kind's.

    Álvarez Llorente et al. give no formula for their spectra; this one is ours.
    """
    labels = _groups(n, check_count("kinds", kinds))
    peaks = (labels[:, None] + 0.5) / kinds
    wavelengths = np.linspace(0, 1, check_count("bands", bands, low=4))
    clean = 0.2 + 0.6 * np.exp(-0.5 * ((wavelengths - peaks) * kinds) ** 2)
    return _simulated("spectra", clean, labels, random_generator(random_state), noise, peaks)


def _groups(n: int, count: int) -> Indices:
    """Return n labels that take turns, so that any first rows hold every group alike."""
    return np.arange(check_count("n", n)) % count


def _turn(s: Vector) -> Vector:
    """Return the angle at a length s along three quarters of a circle, 0 in the middle."""
    return 1.5 * np.pi * (s - 0.5)


def _spiral(angle: Vector) -> tuple[Vector, Vector]:
    return angle * np.cos(angle) / 7, angle * np.sin(angle) / 7


def _simulated(
    name: str,
    points: Matrix,
    labels: Indices,
    random: np.random.Generator,
    noise: float = 0.0,
    latent: Matrix | None = None,
) -> Dataset:
    X = points + random.normal(0, check_number("noise", noise), points.shape)
    width = X.shape[1]
    columns = list("xyz"[:width]) if width <= 3 else [f"x{each}" for each in range(width)]
    return Dataset(name, X, labels, columns, None, "Simulated by neuralkit.", True, latent)
