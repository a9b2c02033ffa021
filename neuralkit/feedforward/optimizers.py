"""Ways to turn a gradient into a step. Each holds one running value for every weight."""

import math
from dataclasses import dataclass

import numpy as np

from neuralkit.matrix import Vector

# Added to every gradient. The averages of an idle weight would otherwise fade into numbers so near
# to 0 that processors take a hundred times longer over them.
FLOOR = 1e-16


@dataclass
class Momentum:
    """v ← momentum·v + gradient, and the step is rate·v. A momentum of 0 is plain descent."""

    velocity: Vector
    momentum: float

    def step(self, gradient: Vector, rate: float) -> Vector:
        """Return the next step."""
        self.velocity *= self.momentum
        self.velocity += gradient + FLOOR
        return rate * self.velocity


@dataclass
class Adam:
    """Steps by the gradient's running mean over its running root mean square."""

    mean: Vector
    square: Vector
    count: int = 0

    def step(self, gradient: Vector, rate: float) -> Vector:
        """Return the next step."""
        self.count += 1
        gradient = gradient + FLOOR
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        # Both averages start at 0, which makes them too small at first.
        rate *= math.sqrt(1 - 0.999**self.count) / (1 - 0.9**self.count)
        return rate * self.mean / (np.sqrt(self.square) + 1e-8)
