"""Moved to `console`."""

from neuralkit.scenes.arithmetic import number
from neuralkit.terminal.console import matrix_table, table

__all__ = ["matrix_table", "number", "table"]
