"""Training as you watch, arithmetic you can check, and the parts they are drawn with."""

from neuralkit.scenes.arithmetic import number
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import (
    can_animate,
    legible,
    make_console,
    matrix_table,
    progress,
    table,
)
from neuralkit.terminal.explanations import explain, explain_worked_example
from neuralkit.terminal.figures import draw, showing
from neuralkit.terminal.painter import category_map, paint, paint_panels, value_map
from neuralkit.terminal.planes import Plot, curve
from neuralkit.terminal.watching import watch

__all__ = [
    "Canvas",
    "Plot",
    "can_animate",
    "category_map",
    "curve",
    "draw",
    "explain",
    "explain_worked_example",
    "legible",
    "make_console",
    "matrix_table",
    "number",
    "paint",
    "paint_panels",
    "progress",
    "showing",
    "table",
    "value_map",
    "watch",
]
