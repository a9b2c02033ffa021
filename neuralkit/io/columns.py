"""The old home of a name that `neuralkit.io` exports."""

from neuralkit.io.cells import BETWEEN

__all__ = ["BETWEEN"]
