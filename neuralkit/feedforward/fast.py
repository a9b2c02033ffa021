"""The perceptron's epoch, a block of rows at a time. This is only for speed.

step   rate · (x, 1): what a mistake adds to a unit's weights and bias, or takes from them
sign   +1 where a unit should fire, and -1 where it should not
state  a column for each unit: its sums for the steps of one block, then its weights and bias

A mistake changes each sum by the product of two steps. So one line of the block's Gram matrix,
followed by the step itself, brings a unit's state up to date in a single addition. The weights take
the steps of perceptron.py in the same order, and agree with its own to the last digit.
"""

from collections.abc import Iterator

import numpy as np

from neuralkit.matrix import Indices, Matrix, Vector, chunks

BLOCK, STRETCH = 32, 512  # rows; the Gram matrices of a stretch are made in one call


class BlockEpochs:
    """Rows prepared for many epochs. One more, of NaN, fills the last block and is never wrong."""

    def __init__(self, X: Matrix, targets: Matrix, rate: float) -> None:
        self.X, self.signs = X, 2 * targets - 1
        self.steps = np.full((len(X) + 1, X.shape[1] + 1), np.nan)
        self.steps[:-1, :-1], self.steps[:-1, -1] = X, 1
        # With a single unit, the steps can carry their own signs.
        self.steps[:-1] *= rate * self.signs if targets.shape[1] == 1 else rate
        self.longest = np.sqrt(np.vecdot(self.steps, self.steps)[:-1].max())
        self.state = np.empty((BLOCK + X.shape[1] + 1, targets.shape[1]))
        self.products = np.empty((STRETCH // BLOCK, BLOCK, len(self.state)))
        self.lines = [list(block) for block in self.products]

    def train(self, weights: Matrix, biases: Vector, order: Indices) -> tuple[Matrix, Vector, int]:
        """Return the weights and biases after these rows, and how many of them were mistakes."""
        self.state[BLOCK:-1], self.state[-1] = weights, biases
        largest = self.longest * (np.abs(self.state[BLOCK:]).sum() + len(order) * self.longest)
        blur = float(1e-15 * len(self.state) * largest + 1e-300)  # above any rounding of a sum
        order = np.concatenate([order, np.full(-len(order) % BLOCK, -1)])
        mistakes = (self._one_unit if len(biases) == 1 else self._many_units)(order, blur)
        return self.state[BLOCK:-1].copy(), self.state[-1].copy(), mistakes

    def _one_unit(self, order: Indices, blur: float) -> int:
        """Look at each row's signed sum in turn, which is below 0 for a mistake."""
        state, mistakes = self.state[:, 0], 0
        sums, weights = state[:BLOCK], state[BLOCK:]
        live = sums.data  # a loop over it sees each sum as it stands by then
        for start, steps, lines in self._blocks(order):
            steps.dot(weights, sums)
            for i, margin in enumerate(live):
                if margin < blur and (margin < -blur or self._is_wrong(order[start + i], 0)):
                    state += lines[i]
                    mistakes += 1
        return mistakes

    def _many_units(self, order: Indices, blur: float) -> int:
        """Jump from one mistake to the next, since most units are right about most rows."""
        sums, weights, columns = self.state[:BLOCK], self.state[BLOCK:], list(self.state.T)
        all_signs, limit, wrong = self.signs.take(order, axis=0), np.array(blur), set()
        margins, flags = np.empty(sums.shape), bytearray(sums.size)  # bytes are quick to search
        suspect = np.frombuffer(flags, bool).reshape(sums.shape)
        for start, steps, lines in self._blocks(order):
            signs, cell = all_signs[start : start + BLOCK], -1
            np.less(np.multiply(steps.dot(weights, sums), signs, margins), limit, suspect)
            while (cell := flags.find(1, cell + 1)) >= 0:
                i, unit = divmod(cell, len(columns))
                if margins.item(cell) < -blur or self._is_wrong(order[start + i], unit):
                    move = np.add if signs.item(cell) > 0 else np.subtract
                    move(columns[unit], lines[i], columns[unit])
                    np.less(np.multiply(sums, signs, margins), limit, suspect)
                    wrong.add(start + i)
        return len(wrong)

    def _blocks(self, order: Indices) -> Iterator[tuple[int, Matrix, list[Vector]]]:
        """Yield where each block starts, its steps, and the line that each would add to a state."""
        for part in chunks(len(order), 1, STRETCH):
            blocks = self.steps.take(order[part], axis=0).reshape(-1, BLOCK, self.steps.shape[1])
            products = self.products[: len(blocks)]
            products[..., BLOCK:] = blocks
            np.matmul(blocks, blocks.mT, out=products[..., :BLOCK])
            yield from zip(range(part.start, part.stop, BLOCK), blocks, self.lines, strict=False)

    def _is_wrong(self, row: int, unit: int) -> bool:
        """Settle a sum within rounding of 0, by the very arithmetic of the plain loop."""
        sums = self.X[row].dot(self.state[BLOCK:-1]) + self.state[-1]
        return bool((sums[unit] > 0) != (self.signs[row, unit] > 0))
