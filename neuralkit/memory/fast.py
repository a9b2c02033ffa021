"""The asynchronous sweep of hopfield.py, for many probes or many units. This is only for speed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neuralkit.matrix import Indices, Mask, Matrix, chunks

BLOCK = 128  # units whose turns are worked out together


@dataclass
class BlockSweep:
    """A stand-in for `sweep_in_turn`. It keeps the states' fields, correcting them at each flip."""

    fields: Matrix
    opposed: Callable[[Matrix, Matrix], Mask]

    def __call__(self, weights: Matrix, states: Matrix, order: Indices) -> Matrix:
        restless = self.opposed(states, self.fields).any(axis=1)
        swept, moving, felt = states.copy(), states[restless], self.fields[restless]
        if restless.any():
            for part in chunks(len(order), 1, BLOCK):
                self._take_turns(weights, moving, felt, order[part])
            swept[restless], self.fields[restless] = moving, felt
        return swept

    def _take_turns(self, weights: Matrix, states: Matrix, fields: Matrix, units: Indices) -> None:
        """Update `units` one after another in every state, in place, without a loop over them.

        A unit feels only the flips made before its turn. So guess the flips from the present
        fields, work out what each unit would then feel, and guess again until nothing changes.
        Each round gets at least one more unit right, and two or three are usually enough.
        """
        values, felt = states[:, units], fields[:, units]
        flips = self.opposed(values, felt)
        turns = np.arange(len(units))
        while len(movers := np.flatnonzero(flips.any(axis=0))):
            changes = -2 * values[:, movers] * flips[:, movers]
            onto_later = weights[np.ix_(units[movers], units)] * (movers[:, None] < turns)
            guess, flips = flips, self.opposed(values, felt + changes @ onto_later)
            if np.array_equal(guess, flips):
                states[:, units[movers]] += changes
                fields += changes @ weights[units[movers]]
                break
