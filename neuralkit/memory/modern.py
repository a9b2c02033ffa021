"""The modern Hopfield network (Ramsauer et al., 2020), whose recall is a transformer's attention.

patterns  (m, n) bipolar rows. They are the weights: the keys and also the values of attention.
state     n numbers, the query; or a table with one state per row
beta      how sharply the best match wins
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Start, Trace, Training
from neuralkit.feedforward import softmax
from neuralkit.matrix import Array, Indices, Matrix, Vector, chunks
from neuralkit.matrix.checks import check_choice, check_count, check_number
from neuralkit.memory.patterns import PatternMemory, Recollection

AT_REST = 1e-6  # the most that a unit may still move


def attention(patterns: Matrix, state: Array, beta: float) -> Array:
    """Return each pattern's share of the attention: the softmax of its overlap with the state."""
    return softmax(beta * state @ patterns.T)


def attention_update(patterns: Matrix, state: Array, beta: float) -> Array:
    """Return the next state: the mean of the patterns, weighted by attention."""
    mean: Array = attention(patterns, state, beta) @ patterns
    return mean


def modern_energy(patterns: Matrix, state: Array, beta: float) -> Array:
    """Return E = ½ |s|² - ln Σ exp(β · pattern·s) / β, which an update never raises."""
    pull = np.logaddexp.reduce(beta * state @ patterns.T, axis=-1) / beta
    energy: Array = np.vecdot(state, state) / 2 - pull
    return energy


@dataclass(eq=False, repr=False)
class ModernHopfield(PatternMemory):
    """A memory that can hold many more patterns than it has units.

    Parameters
    ----------
    beta : float
        A low one ends in a blend of similar patterns, and a high one in the nearest.
    max_sweeps : int
        A recall that is still changing after this many updates is given up.

    Attributes
    ----------
    patterns_, pattern_shape_, off_ : (m, n) array, tuple, int
        The patterns as bipolar rows, the shape they came in, and how they wrote "off": 0 or -1.

    Examples
    --------
    >>> from neuralkit import ModernHopfield
    >>> ModernHopfield().fit([[1, 1, 1, 0, 0], [0, 0, 1, 1, 1]]).recall([1, 0, 1, 0, 0]).tolist()
    [1, 1, 1, 0, 0]
    """

    beta: float = 4.0
    max_sweeps: int = 100

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Store the bipolar rows, in a single step."""
        self.patterns_ = X
        next(self._updates(X[:1]))  # refuses a bad setting now
        yield Start("patterns", 1, {"patterns": X, "shape": self.pattern_shape_})
        yield "epoch", {"epoch": 1, "patterns": len(self.patterns_)}, {"patterns": self.patterns_}

    def _updates(self, states: Matrix) -> Iterator[Matrix]:
        """Yield the states after each update, until they rest."""
        beta = check_number("beta", self.beta, high=1e6, above_low=True)
        for _ in range(check_count("max_sweeps", self.max_sweeps)):
            before, states = states, attention_update(self.patterns_, states, beta)
            yield states
            if np.abs(states - before).max() < AT_REST:
                return

    def _settle(self, probes: Matrix) -> tuple[Matrix, Indices]:
        """Return where each probe ends, and how many updates changed one of its signs."""
        ends, sweeps = probes.copy(), np.zeros(len(probes), dtype=np.intp)
        for part in chunks(len(probes), len(self.patterns_), 1 << 18):
            for states in self._updates(probes[part]):
                sweeps[part] += ((states > 0) != (ends[part] > 0)).any(axis=1)
                ends[part] = states
        return ends, sweeps

    def attention(self, probes: ArrayLike) -> Array:
        """Return the share of its attention that one probe, or each of many, gives each pattern."""
        return attention(self.patterns_, self._laid_out(probes), self.beta)

    def energy(self, states: ArrayLike) -> Array:
        """Return the energy of one state, or of each of many."""
        return modern_energy(self.patterns_, self._laid_out(states), self.beta)

    def _report(self, probes: ArrayLike, states: Matrix, sweeps: Indices) -> list[Recollection]:
        moves = np.abs(attention_update(self.patterns_, states, self.beta) - states).max(axis=1)
        restless = np.where(moves < AT_REST, "", "unfinished")
        energies = modern_energy(self.patterns_, states, self.beta)
        signs = np.where(states > 0, 1.0, -1.0)
        return self._recollections(probes, signs, sweeps, energies, restless)

    def recall_steps(self, probe: ArrayLike, *, detail: str = "epoch") -> Trace:
        """Return the steps of `recall` for one probe, with the `attention` behind each."""
        check_choice("detail", detail, ("epoch", "sample"))
        state = self._one_state(probe)
        shares = attention(self.patterns_, state, self.beta)
        start = {"state": state, "attention": shares, "shape": self.pattern_shape_}
        loop = self._narrate(probe, state)
        return Trace(self, loop, state[None], learning=False, kind="attention", start=start)

    def _narrate(self, probe: ArrayLike, state: Vector) -> Loop:
        metrics = {"sweep": 0, "energy": float(modern_energy(self.patterns_, state, self.beta))}
        yield "start", metrics, {"state": state}
        for sweep, (now,) in enumerate(self._updates(state[None]), 1):
            shares, state = attention(self.patterns_, state, self.beta), now
            level = float(modern_energy(self.patterns_, state, self.beta))
            metrics = {"sweep": sweep, "energy": level}
            yield "sweep", metrics, {"state": state, "attention": shares}
        yield "end", metrics, {"state": state, "outcome": self.outcome(probe)}
