"""Reading patterns as users write them, and answering in the same way.

Patterns and probes may be 0/1, boolean or bipolar, flat or pictures. Inside, all are bipolar rows.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralkit.core import Model, Trace
from neuralkit.language import _
from neuralkit.matrix import Array, Indices, Labels, Matrix, Vector, column_names, to_bipolar


def as_patterns(values: ArrayLike) -> Labels:
    """Return the values as an array, in their own type and shape."""
    if hasattr(values, "toarray"):
        raise TypeError("Sparse patterns are not supported. Pass patterns.toarray().")
    try:
        patterns = np.asarray(values)
    except ValueError:
        raise ValueError("The patterns differ in length.") from None
    if patterns.dtype.kind in "SUT":
        raise ValueError("A pattern must hold numbers, not text: write '0101' as [0, 1, 0, 1].")
    return patterns


def refuse_a_bare_picture(height: int, width: int) -> None:
    """Refuse a table shaped like a picture, whose rows would be far too many patterns to hold."""
    tall, wide = height > width >= 3 and width <= 12, 5 <= height < width <= 9
    if tall or wide or height == width >= 3:
        raise ValueError(
            f"X could be one {height} x {width} picture, or {height} patterns of only {width} "
            "units. Write [X] for one picture, or np.expand_dims(X, 1) for a pattern in each row."
        )


def off_value(patterns: Labels, otherwise: int) -> int:
    """Return how the patterns write "off", 0 or -1, or `otherwise` if they do not show it."""
    if patterns.dtype.kind in "bu":
        return 0
    lowest = int(patterns.min())
    return otherwise if lowest == 1 else lowest


def coded_like(probes: ArrayLike, states: Array, usual_off: int) -> Labels:
    """Return the states, which are on where above 0, in the probes' coding, type and shape."""
    given = np.asarray(probes)
    answers = np.where(states > 0, 1, off_value(given, usual_off))
    return answers.astype(given.dtype).reshape(given.shape)


@dataclass(frozen=True, eq=False)
class Recollection:
    """The end of one recall. Printing it gives a sentence.

    kind      "stored", "complement", "spurious", "cycle", or "unfinished" if sweeps ran out
    pattern   the stored pattern nearest to the state or to its complement; None if none is stored
    distance  units in which the state differs from that pattern
    sweeps    sweeps that changed the state
    state     the last state, in the probe's coding and shape
    """

    kind: str
    pattern: int | None
    distance: int
    sweeps: int
    energy: float
    state: Labels

    def __str__(self) -> str:
        return {
            "stored": _("Settled on stored pattern {number}."),
            "complement": _("Settled on the complement of stored pattern {number}."),
            "spurious": _("Settled on a spurious state, which was never stored."),
            "cycle": _("Caught in a cycle of length 2."),
            "unfinished": _("Still changing when the sweeps ran out. Raise max_sweeps."),
        }[self.kind].format(number=self.pattern)


@dataclass(eq=False, repr=False)
class PatternMemory(Model):
    """A model that stores patterns, and answers a probe in the probe's own coding and shape."""

    patterns_: Matrix = field(init=False)
    pattern_shape_: tuple[int, ...] = field(init=False)
    off_: int = field(init=False)

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike | None = None, *, detail: str = "epoch", **options: Any
    ) -> Trace:
        """Store one pattern, a table with one per row, or a stack of pictures."""
        given = np.atleast_2d(as_patterns(X))
        table = X if column_names(X) else given.reshape(len(given), math.prod(given.shape[1:]))
        with self._starting_afresh(table, detail) as rows:
            patterns = to_bipolar(rows)
            self.pattern_shape_, self.off_ = given.shape[1:], off_value(given, otherwise=-1)
            return self._traced(self.training_loop(patterns, y, detail, **options), patterns)

    def recall(self, probes: ArrayLike) -> Labels:
        """Return the state that each probe ends in, in the probes' own coding and shape."""
        return coded_like(probes, self._settle(self._states(probes))[0], self.off_)

    predict = recall

    def outcomes(self, probes: ArrayLike) -> list[Recollection]:
        """Recall the probes and report how each one ended."""
        return self._report(probes, *self._settle(self._states(probes)))

    def outcome(self, probe: ArrayLike) -> Recollection:
        """Recall one probe and report how it ended."""
        self._one_state(probe)
        return self.outcomes(probe)[0]

    def _settle(self, states: Matrix) -> tuple[Matrix, Indices]:
        """Return where each state ends, and how many sweeps changed it."""
        raise NotImplementedError

    def _report(self, probes: ArrayLike, states: Matrix, sweeps: Indices) -> list[Recollection]:
        """Return the `_recollections` of these last states."""
        raise NotImplementedError

    def _shape_of_one(self, probes: Labels) -> tuple[int, ...]:
        """Return the shape of a single probe, which is that of a stored pattern or flat."""
        for shape in (self.pattern_shape_, (self.n_features_in_,)):
            if probes.shape[-len(shape) :] == shape and probes.size:
                return shape
        raise ValueError(
            f"The network has {self.n_features_in_} units and expects patterns of shape "
            f"{self.pattern_shape_}, one or many; got shape {probes.shape}."
        )

    def _states(self, probes: ArrayLike) -> Matrix:
        """Return the probes as bipolar rows."""
        names = column_names(probes)
        # Answers come back laid out as the probes were, so reordered columns cannot be matched.
        if names and self.column_names_ and names != self.column_names_:
            raise ValueError(f"The net was trained on columns {self.column_names_}; got {names}.")
        given = as_patterns(probes)
        self._shape_of_one(given)
        return to_bipolar(given).reshape(-1, self.n_features_in_)

    def _one_state(self, probe: ArrayLike) -> Vector:
        states = self._states(probe)
        if len(states) != 1:
            raise ValueError(f"This takes one probe; got {len(states)}.")
        return np.asarray(states[0])

    def _laid_out(self, probes: ArrayLike) -> Array:
        """Return `_states`, but flat if there is only one probe and it did not come in a list."""
        rows, given = self._states(probes), np.asarray(probes)
        return rows.reshape(*given.shape[: -len(self._shape_of_one(given))], -1)

    def _recollections(
        self, probes: ArrayLike, states: Matrix, sweeps: Indices, energies: Vector, restless: Labels
    ) -> list[Recollection]:
        """Report on last states. `restless` holds the kind of each that is not at rest, or ""."""
        answers = coded_like(probes, states, self.off_)
        answers = answers.reshape(-1, *self._shape_of_one(answers))
        n_units, reports = self.n_features_in_, []
        for row, overlaps in enumerate(states @ self.patterns_.T):
            nearest, distance, kind = None, 0, "spurious"
            if len(overlaps):
                # The extra half prefers a pattern to an equally close complement.
                nearest = int(np.abs(overlaps + 0.5).argmax())
                distance = int(n_units - overlaps[nearest]) // 2
                kind = {0: "stored", n_units: "complement"}.get(distance, kind)
            figures = nearest, distance, int(sweeps[row]), float(energies[row])
            reports.append(Recollection(str(restless[row]) or kind, *figures, answers[row]))
        return reports
