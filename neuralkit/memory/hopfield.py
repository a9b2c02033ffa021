"""Hopfield's associative memory (Hopfield, 1982): patterns are valleys, and a state runs downhill.

pattern, state  n bipolar values, -1 or +1; `patterns` and `states` hold one per row
weights         (n, n), symmetric, with a zero diagonal
field           what a unit receives from the others, also called its activation
sweep           one chance for every unit to change

First come the rules that store patterns, then those that recall them, then the loop, `settle`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Loop, Start, Trace, Training, runs_fast
from neuralkit.matrix import Array, Indices, Mask, Matrix, Vector
from neuralkit.matrix.checks import check_choice, check_count, random_generator
from neuralkit.memory.fast import BlockSweep
from neuralkit.memory.patterns import PatternMemory, Recollection, refuse_a_bare_picture

Sweep: TypeAlias = Callable[[Matrix, Matrix, Indices], Matrix]

RULES = ("hebb", "storkey", "pseudoinverse")
TIE = 1e-9  # a field this near to 0 is 0 but for rounding
MAX_UNITS = 16_384  # a 128 x 128 picture, whose weights take 2 GB


def contribution_matrix(pattern: Vector) -> Matrix:
    """Return the (n, n) weights that store one pattern."""
    # No neuron feeds itself, so the diagonal of ones is removed.
    return np.outer(pattern, pattern) - np.eye(len(pattern))


def hebb_weights(patterns: Matrix) -> Matrix:
    """Return the sum of the patterns' contribution matrices, as one product."""
    patterns = np.asarray(patterns, dtype=float)
    weights: Matrix = patterns.T @ patterns
    np.fill_diagonal(weights, 0)
    return weights


def storkey_update(weights: Matrix, pattern: Vector) -> Matrix:
    """Return the weights with one more pattern, less what the earlier ones already predict of it.

    Storkey's rule adds (x_i x_j - x_i h_ji - h_ij x_j) / n, where h_ij is what unit i receives
    from all units but j. With h = Wx that is (x xᵀ - x hᵀ - h xᵀ + 2W) / n.
    """
    n = len(pattern)
    news = (pattern / 2 - weights @ pattern) / n
    updated: Matrix = np.column_stack([pattern, news]) @ np.vstack([news, pattern])
    updated += weights * (1 + 2 / n)
    np.fill_diagonal(updated, 0)
    return updated


def pseudoinverse_weights(patterns: Matrix) -> Matrix:
    """Return the projection onto the patterns' span, which keeps even similar patterns stable."""
    _, singular_values, directions = np.linalg.svd(patterns, full_matrices=False)
    # A pattern that is a combination of others adds no direction of its own.
    return hebb_weights(directions[singular_values > 1e-9 * singular_values.max(initial=0)])


def activations(weights: Matrix, state: Array) -> Array:
    """Return each unit's field: the weighted sum of the other units' values."""
    fields: Array = state @ weights
    return fields


def energy(weights: Matrix, state: Array) -> Array:
    """Return E = -½ Σ w_ij s_i s_j, for one state or for each row of many."""
    agreement: Array = np.vecdot(state, activations(weights, state))
    return 0 - agreement / 2  # a bare minus sign would print 0 as -0


def opposed(state: Array, field: Array) -> Mask:
    """Return which units have a field against their value. On a tie a unit stays as it is."""
    return state * field < -TIE


def update_unit(weights: Matrix, state: Vector, unit: int) -> Vector:
    """Return the state after one unit has taken the sign of its field."""
    updated = np.array(state, dtype=float)
    if opposed(updated[unit], weights[unit] @ updated):
        updated[unit] *= -1
    return updated


def update_all(weights: Matrix, state: Array) -> Array:
    """Return the state after every unit has taken the sign of its field at the same instant."""
    return np.where(opposed(state, activations(weights, state)), -state, state)


def sweep_in_turn(weights: Matrix, states: Matrix, order: Indices) -> Matrix:
    """Return each state after an asynchronous sweep: the units take their turns in this order."""
    swept = []
    for state in states:
        for unit in order:
            state = update_unit(weights, state, unit)
        swept.append(state)
    return np.array(swept)


def sweep_at_once(weights: Matrix, states: Matrix, order: Indices) -> Matrix:
    """Return each state after a synchronous sweep, in which the order plays no part."""
    return update_all(weights, states)


SWEEPS: dict[str, Sweep] = {"asynchronous": sweep_in_turn, "synchronous": sweep_at_once}


def settle(
    weights: Matrix, states: Matrix, orders: Iterable[Indices], sweep: Sweep = sweep_in_turn
) -> Iterator[tuple[Indices, Matrix]]:
    """Sweep again and again, and yield each sweep's order and the states that it leaves.

    With symmetric weights a state either comes to rest or swings between two values. So it stops
    when it is what it was one sweep or two sweeps ago.
    """
    one_ago, running = states, np.ones(len(states), dtype=bool)
    for order in orders:
        two_ago, one_ago = one_ago, states
        states = np.where(running[:, None], sweep(weights, states, order), states)
        yield order, states
        running &= (states != one_ago).any(axis=1) & (states != two_ago).any(axis=1)
        if not running.any():
            return


@dataclass(eq=False, repr=False)
class Hopfield(PatternMemory):
    """A memory that completes and corrects the patterns stored in it.

    Its weights take 8n² bytes for n units, and `store` and `forget` need up to four times that.

    Parameters
    ----------
    rule : "hebb", "storkey" or "pseudoinverse"
        How patterns become weights. Each holds more of them than the one before.
    update : "asynchronous" or "synchronous"
        Units change one at a time, or all at once, which can end in a cycle.
    order : "random" or "sequential"
        The order of the units' turns in an asynchronous sweep.
    max_sweeps : int
        A recall that is still changing after this many is given up.
    random_state : int or None
        Seeds the order anew for each recall, so a probe always gets the same answer.
    engine : "auto", "textbook" or "fast"
        "auto" runs this file's equations on a small job, and a faster equivalent on a large one.

    Attributes
    ----------
    weights_, rule_ : (n, n) array, and the rule that made it
    patterns_, pattern_shape_, off_ : (m, n) array, tuple, int
        The patterns as bipolar rows, the shape they came in, and how they wrote "off": 0 or -1.

    Examples
    --------
    >>> from neuralkit import Hopfield
    >>> Hopfield().fit([0, 1, 0, 1]).recall([1, 1, 0, 1]).tolist()
    [0, 1, 0, 1]
    """

    rule: str = "hebb"
    update: str = "asynchronous"
    order: str = "random"
    max_sweeps: int = 1000
    random_state: int | None = 0
    engine: str = "auto"

    weights_: Matrix = field(init=False)
    rule_: str = field(init=False)

    def training_loop(self, X: Matrix, y: ArrayLike | None, detail: str) -> Training:
        """Store the bipolar rows: all in one step, or with "sample" a step for each."""
        if (n_units := X.shape[1]) > MAX_UNITS:
            raise ValueError(
                f"Patterns of {n_units:,} units need {8 * n_units**2 / 2**30:,.0f} GB of weights. "
                f"The limit is {MAX_UNITS:,} units: shrink the patterns."
            )
        if len(self.pattern_shape_) == 1 and not self.column_names_:
            refuse_a_bare_picture(*X.shape)
        self._orders()  # refuses a bad recall setting now, not at the first recall
        runs_fast(self.engine, large=False)
        self.rule_ = check_choice("rule", self.rule, RULES)
        self.weights_, self.patterns_ = np.zeros((n_units, n_units)), X[:0]
        blank = np.zeros(self.weights_.shape, np.int8)  # the step copies it, so keep it small
        yield Start("storing", 1, {"weights": blank, "patterns": X, "shape": self.pattern_shape_})

        if detail == "epoch":
            self._add(X)
        else:
            for row, pattern in enumerate(X):
                before = self.weights_
                self._add(pattern[None])
                state = {"row": row, "pattern": pattern, "change": self.weights_ - before}
                yield "sample", {"patterns": row + 1}, {**state, "weights": self.weights_}
        metrics = {"epoch": 1.0, "patterns": len(X)}
        yield "epoch", metrics, {"weights": self.weights_, "patterns": self.patterns_}

    def store(self, patterns: ArrayLike) -> Self:
        """Add one pattern, or several, to those already stored."""
        if not hasattr(self, "weights_"):
            return self.fit(patterns)
        self._add(self._states(patterns))
        return self

    def forget(self, patterns: ArrayLike) -> Self:
        """Remove one stored pattern, or several, as if they had never been stored."""
        unwanted, kept = self._states(patterns), self.patterns_
        for row, pattern in enumerate(unwanted):
            if not len(matches := np.flatnonzero((kept == pattern).all(axis=1))):
                raise ValueError(f"Pattern {row} of those to forget is not stored.")
            kept = np.delete(kept, matches[-1], axis=0)
        self.weights_, self.patterns_ = np.zeros(self.weights_.shape), kept[:0]
        self._add(kept)
        return self

    def _add(self, new: Matrix) -> None:
        weights, patterns = self.weights_, np.vstack([self.patterns_, new])
        if self.rule_ == "pseudoinverse":
            weights = pseudoinverse_weights(patterns)
        elif self.rule_ == "storkey":
            for pattern in new:
                weights = storkey_update(weights, pattern)
        elif runs_fast(self.engine, large=len(new) * weights.size > 1e7):
            weights = hebb_weights(patterns)
        else:
            for pattern in new:
                weights = weights + contribution_matrix(pattern)
        self.weights_, self.patterns_ = weights, patterns

    def unstable_patterns(self) -> Indices:
        """Return the numbers of the stored patterns that the network would move away from."""
        moved = update_all(self.weights_, self.patterns_) != self.patterns_
        return np.flatnonzero(moved.any(axis=1))

    def energy(self, states: ArrayLike) -> Array:
        """Return the energy of one state, or of each of many."""
        return energy(self.weights_, self._laid_out(states))

    def recall_steps(self, probe: ArrayLike, *, detail: str = "epoch") -> Trace:
        """Return the steps of `recall` for one probe: "start", each "sweep", and "end".

        Each has the metrics `sweep` and `energy`, and the flat bipolar `state`; the last holds the
        `outcome`. In an asynchronous run, detail="sample" adds each `unit`'s turn, with its
        `field`, its `incoming` weights and whether it `flipped`.
        """
        check_choice("detail", detail, ("epoch", "sample"))
        state = self._one_state(probe)
        start = {"state": state, "shape": self.pattern_shape_}
        loop = self._narrate(probe, state, self._orders(), detail)
        return Trace(self, loop, state[None], learning=False, kind="hopfield", start=start)

    def _narrate(
        self, probe: ArrayLike, state: Vector, orders: Iterator[Indices], detail: str
    ) -> Loop:
        """Yield the moments of `settle`, with the figures that explain them."""
        weights, sweep, sweeps = self.weights_, 0, 0
        level = float(energy(weights, state))
        yield "start", {"sweep": 0, "energy": level}, {"state": state}
        for order, (swept,) in settle(weights, state[None], orders, SWEEPS[self.update]):
            sweep, fields = sweep + 1, activations(weights, state)
            if detail == "sample" and self.update == "asynchronous":
                yield from self._turns(state, swept, order, sweep, level)
            level, flips = float(energy(weights, swept)), np.count_nonzero(swept != state)
            state, sweeps = swept, sweeps + bool(flips)
            metrics = {"sweep": sweep, "energy": level, "flips": float(flips)}
            yield "sweep", metrics, {"state": state, "fields": fields}
        outcome = self._report(probe, state[None], np.array([sweeps]))[0]
        yield "end", {"sweep": sweep, "energy": level}, {"state": state, "outcome": outcome}

    def _turns(
        self, state: Vector, swept: Vector, order: Indices, sweep: int, level: float
    ) -> Loop:
        """Yield the turns that led from a state to the end of its sweep."""
        state = state.copy()
        for unit in order.tolist():
            pull, change = self.weights_[unit] @ state, swept[unit] - state[unit]
            state[unit], level = swept[unit], level - change * pull
            turn = {"unit": unit, "incoming": self.weights_[unit], "flipped": bool(change)}
            metrics = {"sweep": sweep, "energy": level, "field": pull}
            yield "sample", metrics, turn | {"state": state}

    def _settle(self, states: Matrix) -> tuple[Matrix, Indices]:
        """Return where `settle` leads each state, and how many sweeps changed it."""
        orders, sweep = self._orders(), SWEEPS[self.update]
        if runs_fast(self.engine, large=states.size > 1000) and sweep is sweep_in_turn:
            sweep = BlockSweep(activations(self.weights_, states), opposed)
        sweeps = np.zeros(len(states), dtype=np.intp)
        for _, swept in settle(self.weights_, states, orders, sweep):
            sweeps += (swept != states).any(axis=1)
            states = swept
        return states, sweeps

    def _orders(self) -> Iterator[Indices]:
        """Check the settings of recall, and return the order of the units in each sweep."""
        check_choice("update", self.update, SWEEPS)
        shuffled = check_choice("order", self.order, ("random", "sequential")) == "random"
        arrange = random_generator(self.random_state).permutation
        units, limit = np.arange(self.n_features_in_), check_count("max_sweeps", self.max_sweeps)
        return (arrange(units) if shuffled else units for _ in range(limit))

    def _report(self, probes: ArrayLike, states: Matrix, sweeps: Indices) -> list[Recollection]:
        following = update_all(self.weights_, states)
        moving = (following != states).any(axis=1)
        returning = (update_all(self.weights_, following) == states).all(axis=1)
        swinging = returning & (self.update == "synchronous")
        restless = np.where(moving, np.where(swinging, "cycle", "unfinished"), "")
        return self._recollections(probes, states, sweeps, energy(self.weights_, states), restless)
