"""How many random patterns a network can hold before its memories collapse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.matrix import Indices, Labels, Vector, to_bipolar
from neuralkit.matrix.checks import as_vector, check_count, check_number, random_generator
from neuralkit.memory.hopfield import MAX_UNITS, Hopfield
from neuralkit.memory.patterns import as_patterns, coded_like

HEBBIAN_CAPACITY = 0.138  # patterns per unit, in the limit of a very large network
LOADS = (0.04, 0.08, 0.10, 0.12, 0.14, 0.16, 0.18, 0.20, 0.24, 0.30)
RECALLED = 0.95  # the share of units that must be right for a pattern to count as recalled
PROBES = 50  # patterns tried in each network


@dataclass(frozen=True, eq=False)
class Capacity:
    """The result of `capacity_experiment`. Each array has one value per load.

    loads     stored patterns per unit
    counts    stored patterns
    recalled  share of the patterns that came back with at least 95% of their units right
    overlap   mean of pattern·answer / n: 1 is perfect and 0 is chance
    """

    rule: str
    n_units: int
    loads: Vector
    counts: Indices
    recalled: Vector
    overlap: Vector

    @property
    def collapse(self) -> float | None:
        """The lowest load at which more than a tenth of the patterns are lost, if there is one."""
        failed = self.loads[self.recalled < 0.9]
        return float(failed.min()) if len(failed) else None


def corrupt(patterns: ArrayLike, share: float, random_state: int | None = None) -> Labels:
    """Return the patterns, given as to `Hopfield.fit`, with that share of each one flipped."""
    states = to_bipolar(np.atleast_2d(as_patterns(patterns)))
    states = states.reshape(len(states), -1)
    signs = np.ones(states.shape)
    signs[:, : round(check_number("share", share, high=1) * states.shape[1])] = -1
    flipped = states * random_generator(random_state).permuted(signs, axis=1)
    return coded_like(patterns, flipped, usual_off=-1)


def capacity_experiment(
    n_units: int = 400,
    loads: Sequence[float] = LOADS,
    *,
    rule: str = "hebb",
    noise: float = 0.0,
    trials: int = 3,
    random_state: int | None = 0,
) -> Capacity:
    """Store load·n random patterns, recall them with `noise` of their units flipped, and score."""
    n_units, trials = check_count("n_units", n_units, 2, MAX_UNITS), check_count("trials", trials)
    noise, rng = check_number("noise", noise, high=1), random_generator(random_state)
    given = as_vector(loads, "loads").tolist()
    shares = [check_number("A load", load, high=2, above_low=True) for load in given]
    counts = np.array([max(1, round(share * n_units)) for share in shares])
    recalled, overlap = np.zeros((2, len(counts), trials))
    for place, trial in np.ndindex(recalled.shape):
        patterns = rng.choice([-1.0, 1.0], (counts[place], n_units))
        # Storkey's rule favours recent patterns, so those tried are drawn from all of them.
        tried = rng.permutation(patterns)[:PROBES]
        probes = corrupt(tried, noise, int(rng.integers(2**32)))
        network = Hopfield(rule, engine="fast").fit(patterns[:, None])
        right = (network.recall(probes) == tried).mean(axis=1)
        recalled[place, trial] = np.mean(right >= RECALLED)
        overlap[place, trial] = np.mean(2 * right - 1)
    return Capacity(rule, n_units, counts / n_units, counts, recalled.mean(1), overlap.mean(1))
