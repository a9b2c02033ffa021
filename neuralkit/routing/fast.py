"""The rings' competition for large problems. The winners are those of `rings.ring_winners`."""

import numpy as np

from neuralkit.matrix import Array, Indices, Matrix, Vector
from neuralkit.matrix.fast import rank_quickly


def ring_winners(customers: Matrix, rings: Array, handicaps: Vector) -> Indices:
    """Return each customer's winning unit, without measuring the distance to every one."""
    # As one more coordinate, √handicap adds the handicap to every squared distance.
    lift = np.repeat(np.sqrt(handicaps), rings.shape[1])
    units = np.column_stack([rings.reshape(len(lift), -1), lift])
    return rank_quickly(np.column_stack([customers, np.zeros(len(customers))]), units, 1)[:, 0]
