"""Álvarez Llorente et al.'s experiment, over many seeds: 9 characters of 25 pixels on 3 x 3 units.

Maps train under 10 pairs of schedules, 3 kernels and 2 starts: random, or on the plane of greatest
variance. A seed picks the nine letters, their order and the random start. A letter is misclassified
if its unit is already taken. Grade 1 means that none is, 2 under 20%, 3 up to 50%, and 4 more.

The paper gives neither its letters, its constants, the spacing of its units nor its test of
convergence, so this repeats its design and cannot repeat its table. Here units are 1 apart, and a
run has converged when an iteration changes no weight by more than 0.001, within 1,000 iterations.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from neuralkit import datasets
from neuralkit.core import SCHEDULES
from neuralkit.labs.patterns import (
    RUNAWAY,
    STARTS,
    misclassified,
    quality_grade,
    starting_weights,
)
from neuralkit.language import N_
from neuralkit.matrix import Array, Indices, Mask, check_count, random_generator, squared_euclidean
from neuralkit.som import KERNELS, Lattice, kohonen_update
from neuralkit.som.lattice import Kernel

LATTICE, N_PATTERNS = Lattice.grid((3, 3)), 9
MOST_ITERATIONS = 1000
TOLERANCE = 0.001  # converged: an iteration has changed no weight by more than this
MOST_SEEDS = 1000

SLOW, ROOT, EIGHTH, FAST = "1/t^(1/4)", "1/√t", "1/t^(1/8)", "1/t"
_DECAYS: dict[str, Callable[[Array], Array]] = {
    SLOW: lambda t: SCHEDULES["inverse_fourth_root"](1, t, 0, 1),
    ROOT: lambda t: SCHEDULES["inverse_sqrt"](1, t, 0, 1),
    EIGHTH: lambda t: (t + 1) ** -0.125,
    FAST: lambda t: SCHEDULES["inverse"](1, t, 0, 1),
    "0.5(1 − t/1000)": lambda t: SCHEDULES["linear"](0.5, t, 1000, 1),
    "0.5(1 − t/10000)": lambda t: SCHEDULES["linear"](0.5, t, 10000, 1),
    "1 − 0.01t": lambda t: SCHEDULES["ramp"](0.01, t, 0, 1),
}
# (rate, radius): the eight pairs of the paper's table, then two that its conclusions speak of.
PAIRS = [
    (SLOW, SLOW),
    *((SLOW, radius) for radius in (FAST, "0.5(1 − t/10000)", "1 − 0.01t")),
    *((rate, SLOW) for rate in (FAST, "0.5(1 − t/1000)", "1 − 0.01t")),
    (FAST, FAST),
    (ROOT, SLOW),
    (EIGHTH, SLOW),
]
PAPER_KERNELS: dict[str, Kernel] = {
    N_("gaussian"): KERNELS["gaussian"],
    N_("mexican hat"): KERNELS["mexican_hat"],
    # The paper's step is as high as it is wide, and leaves out its edge.
    N_("square"): lambda distance, radius: radius * np.less(distance, radius),
}


@dataclass(frozen=True, eq=False)
class Trials:
    """The outcome of every run, in arrays of (starts, kernels, pairs, seeds)."""

    iterations: Indices  # until it converged, ran away or reached the limit
    converged: Mask
    wrong: Indices  # patterns left without a unit of their own

    @property
    def grades(self) -> Indices:
        return np.asarray(np.vectorize(quality_grade)(self.wrong, N_PATTERNS))


def run_trials(seeds: int, first_seed: int = 0, tolerance: float = TOLERANCE) -> Trials:
    """Train a map for every start, kernel, pair of schedules and seed."""
    check_count("seeds", seeds, low=2, high=MOST_SEEDS)
    chosen, alphabet = range(first_seed, first_seed + seeds), datasets.load_letters().X
    letters = [random_generator(seed).permutation(alphabet)[:N_PATTERNS] for seed in chosen]
    t = np.arange(MOST_ITERATIONS, dtype=float)
    rates, radii = (np.array([_DECAYS[pair[side]](t) for pair in PAIRS]) for side in (0, 1))
    outcomes = []
    for start, kernel in product(STARTS, PAPER_KERNELS.values()):
        weights = [
            starting_weights(patterns, LATTICE, start, seed)
            for patterns, seed in zip(letters, chosen, strict=True)
        ]
        outcomes.append(
            train_together(
                np.array(weights * len(PAIRS)),
                np.array(letters * len(PAIRS)),
                rates.repeat(seeds, axis=0),
                radii.repeat(seeds, axis=0),
                kernel,
                tolerance,
            )
        )
    shape = len(STARTS), len(PAPER_KERNELS), len(PAIRS), seeds
    return Trials(*(np.reshape(each, shape) for each in zip(*outcomes, strict=True)))


def train_together(
    weights: Array, patterns: Array, rates: Array, radii: Array, kernel: Kernel, tolerance: float
) -> tuple[Indices, Mask, Indices]:
    """Train many maps side by side, in place. Return iterations, convergence and patterns wrong.

    weights       (runs, units, pixels)
    patterns      (runs, patterns, pixels), presented in order
    rates, radii  (runs, iterations)
    """
    distances, going = LATTICE.distances(), np.arange(len(weights))
    iterations, converged = np.zeros(len(weights), int), np.zeros(len(weights), bool)
    for t in range(rates.shape[1]):
        moved = before = weights[going]
        rate, radius = rates[going, t, None], radii[going, t, None]
        for samples in patterns[going].swapaxes(0, 1)[:, :, None]:
            winners = squared_euclidean(samples, moved).argmin(axis=1)
            steps = rate * kernel(distances[winners], radius)
            # The rule works unit by unit, so all the maps can pass through it as one long map.
            flat = steps.size, -1
            units = moved.reshape(flat)
            targets: Array = np.broadcast_to(samples, moved.shape).reshape(flat)
            moved = kohonen_update(units, targets, steps.ravel(), 1.0).reshape(moved.shape)
        weights[going], iterations[going] = moved, t + 1
        converged[going] = np.abs(moved - before).max(axis=(1, 2)) <= tolerance
        going = going[~converged[going] & (np.abs(moved).max(axis=(1, 2)) <= RUNAWAY)]
        if not len(going):
            break
    winners = squared_euclidean(patterns[:, :, None], weights[:, None]).argmin(axis=2)
    return iterations, converged, np.array([misclassified(each) for each in winners])
