"""Training as you watch, arithmetic you can check, and the parts they are drawn with."""

from neuralkit import publish
from neuralkit.scenes.arithmetic import number as number
from neuralkit.terminal.canvas import Canvas as Canvas
from neuralkit.terminal.console import (
    can_animate as can_animate,
    legible as legible,
    make_console as make_console,
    matrix_table as matrix_table,
    progress as progress,
    showing as showing,
    table as table,
)
from neuralkit.terminal.explanations import (
    explain as explain,
    explain_worked_example as explain_worked_example,
)
from neuralkit.terminal.figures import draw as draw
from neuralkit.terminal.painter import (
    category_map as category_map,
    paint as paint,
    paint_panels as paint_panels,
    value_map as value_map,
)
from neuralkit.terminal.planes import Plot as Plot, curve as curve
from neuralkit.terminal.watching import watch as watch

publish(globals())
