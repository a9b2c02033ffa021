"""The phases of a map's training, each with its own rate and radius, and the default ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from neuralkit.core import SCHEDULES
from neuralkit.matrix import Vector, check_choice, check_count, check_number
from neuralkit.matrix.checks import check_ends
from neuralkit.som.lattice import Lattice, Neighborhood

Curve = Callable[[int, int], float]  # (t, total) -> value
Decay = Callable[[float, int, int], float]  # (start, t, total) -> value


@dataclass(frozen=True)
class Phase:
    """How long to train, and how the rate and the radius change meanwhile.

    A step is one sample online and one epoch in batch, which has no rate.

    Parameters
    ----------
    epochs : int
        Passes over the data; each shows every row once.
    rate : float, or a function of (t, total)
        The first step's rate, from 0 to 1.
    radius : float, a (start, end) pair, or a function of (t, total)
        How far on the grid a winner's influence reaches.
    decay, radius_decay : a name in SCHEDULES, or a function of (start, t, total)
        How the rate and the radius fall. Without `radius_decay`, a pair changes linearly.
    tol : float or None
        End early once no weight changes by more than this in an epoch.

    Examples
    --------
    >>> from neuralkit import SOM, Phase
    >>> som = SOM(2, phases=[Phase(3, radius=(2, 1))], algorithm="batch").fit([[0], [1]])
    >>> [epoch["radius"] for epoch in som.history_]
    [2.0, 1.5, 1.0]
    """

    epochs: int
    rate: float | Curve = 0.5
    radius: float | tuple[float, float] | Curve = 1.0
    decay: str | Decay = "reciprocal"
    radius_decay: str | Decay | None = None
    tol: float | None = None

    def __post_init__(self) -> None:
        check_count("epochs", self.epochs)
        if not callable(self.rate):
            check_number("rate", self.rate, 0, 1)
        if not callable(self.radius):
            check_ends("radius", self.radius)
        for name, decay in (("decay", self.decay), ("radius_decay", self.radius_decay or "linear")):
            if not callable(decay):
                check_choice(name, decay, SCHEDULES)
        if self.tol is not None:
            check_number("tol", self.tol)

    def rates(self, t: Vector, per_epoch: int) -> Vector:
        """Return the rate at steps `t` of this phase, when an epoch has `per_epoch` steps."""
        if callable(self.rate):
            rates = self._sample(self.rate, t, per_epoch)
        else:
            rates = self._decayed(self.decay, self.rate, t, per_epoch)
        for extreme in (rates.min(), rates.max()):
            check_number("Every rate of a phase", float(extreme), 0, 1)
        return rates

    def radii(self, t: Vector, per_epoch: int) -> Vector:
        """Return the radius at steps `t` of this phase."""
        if callable(self.radius):
            radii = self._sample(self.radius, t, per_epoch)
        else:
            start, end = check_ends("radius", self.radius)
            if self.radius_decay is None:
                radii = start + (end - start) * (t / max(self.epochs * per_epoch - 1, 1))
            else:
                floor = end if np.ndim(self.radius) else 0.0
                radii = floor + self._decayed(self.radius_decay, start - floor, t, per_epoch)
        for extreme in (radii.min(), radii.max()):
            check_number("Every radius of a phase", float(extreme))
        return radii

    def _decayed(self, decay: str | Decay, start: float, t: Vector, per_epoch: int) -> Vector:
        if callable(decay):
            return self._sample(lambda step, total: decay(start, step, total), t, per_epoch)
        return SCHEDULES[decay](start, t, self.epochs * per_epoch, per_epoch)

    def _sample(self, curve: Curve, t: Vector, per_epoch: int) -> Vector:
        return np.array([curve(int(step), self.epochs * per_epoch) for step in t], dtype=float)


def default_phases(
    n_rows: int, lattice: Lattice, batch: bool, ordered: bool, epochs: int | None = None
) -> list[Phase]:
    """Return an ordering phase with a wide radius, then a tuning phase with a narrow one."""
    wide, narrow = max(1.5, max(lattice.shape) / (4 if ordered else 2)), 0.7 if batch else 0.5
    # Online, about 60 steps per unit in all: more buys little on the tables that we measured.
    online = 4 * min(100, max(2, math.ceil(max(1000, 15 * lattice.n_units) / n_rows)))
    total = epochs or (30 if batch else online)
    if total == 1:
        return [Phase(1, 0.3, (1.5 if batch else wide, narrow), "linear")]
    ordering = math.ceil(total * 2 / 5 if batch else total / 4)
    if batch:
        return [Phase(ordering, radius=(wide, 1.5)), Phase(total - ordering, radius=(1.5, narrow))]
    return [
        Phase(ordering, rate=0.3, radius=(wide, 1.5), decay="constant"),
        Phase(total - ordering, rate=0.3, radius=(1.5, narrow), decay="linear"),
    ]


def hat_phase(n_rows: int, n_units: int, epochs: int | None = None) -> Phase:
    """Return a phase for the Mexican hat, which drives a map apart if it trains for long."""
    epochs = epochs or math.ceil(max(2000, 20 * n_units) / n_rows)
    # The rates add up to 0.2 per unit. At 1, units left the tables that we measured.
    rate = min(0.4 * n_units / (epochs * n_rows), 0.02)
    return Phase(epochs, rate, radius=(3, 1), decay="linear")


def check_phases(phases: Sequence[Phase], neighborhood: Neighborhood, n_rows: int) -> None:
    """Try the user's own functions now, so that a failure cannot cost an earlier training."""
    if not isinstance(phases, list | tuple) or not all(isinstance(p, Phase) for p in phases):
        raise ValueError(f"phases must be a list such as [Phase(epochs=10)]; got {phases!r}.")
    for phase in phases:
        phase.rates(np.zeros(1), n_rows)
        pulls = neighborhood.kernel(neighborhood.levels, phase.radii(np.zeros(1), n_rows)[0])
        if np.shape(pulls) != neighborhood.levels.shape or not np.isfinite(pulls).all():
            raise ValueError("neighborhood must return one finite number for each distance.")
