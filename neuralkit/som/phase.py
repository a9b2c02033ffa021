"""A stretch of training with its own rate and radius."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neuralkit.core import SCHEDULES
from neuralkit.matrix import Vector, check_choice, check_count, check_number
from neuralkit.matrix.checks import check_ends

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
    rate : the first step's rate, from 0 to 1, or a function of (t, total)
    radius : a constant, a (start, end) pair, or a function of (t, total)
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
