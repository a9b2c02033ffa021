"""A scaling that treats each column as it needs, so that no column takes over a map."""

from dataclasses import dataclass

import numpy as np

from neuralkit.matrix import Matrix, Scaling, Vector, row_proportions
from neuralkit.matrix.distances import check_same_width


@dataclass(frozen=True, eq=False)
class ColumnScaling(Scaling):
    """What `neuralkit map` learned about a table's columns. It is saved with the map.

    Parameters
    ----------
    kind, offset, spread : as for Scaling, and applied last
    codes : (n_features,) a value that means "missing", or NaN
    knees : (n_features,) above this size a column is on a log scale; 0 leaves it straight
    lowest, highest : (n_features,) limits to which values are pulled in, after any log
    """

    codes: Vector
    knees: Vector
    lowest: Vector
    highest: Vector

    def apply(self, X: Matrix, *, limited: bool = True) -> Matrix:
        """Return X on this scale. Unless `limited`, wild values stay where they are."""
        check_same_width(X, self.offset)
        rows = np.where(self.codes == X, np.nan, X)
        if self.kind == "proportion":
            return row_proportions(rows)
        bent = self.knees > 0
        rows[:, bent] = log_scale(rows[:, bent], self.knees[bent])
        if limited:
            rows.clip(self.lowest, self.highest, out=rows)
        rows -= self.offset
        rows /= self.spread
        return rows

    def invert(self, scaled: Matrix) -> Matrix:
        """Return scaled rows in the table's units."""
        rows, bent = super().invert(scaled), self.knees > 0
        rows[..., bent] = self.knees[bent] * np.sinh(rows[..., bent])
        return rows


def log_scale(values: Matrix, knee: Vector | float) -> Matrix:
    """Return a logarithm that straightens out below the knee, so that it takes 0 and less too."""
    return np.arcsinh(values / knee)
