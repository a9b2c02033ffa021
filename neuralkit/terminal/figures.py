"""Showing a figure. In a terminal, keys and the mouse move a live one."""

import sys
import textwrap
from importlib import import_module

import numpy as np
from rich.cells import cell_len
from rich.console import Console

from neuralkit.language import _
from neuralkit.scenes import Panel, Plane, Scene, scene
from neuralkit.scenes.controls import Choice, Handle, LiveFigure, Pick, Pixels, Slider
from neuralkit.terminal import palette
from neuralkit.terminal.canvas import LARGEST_SIZE, Canvas
from neuralkit.terminal.console import can_animate, chosen_console, current_display, for_notebook
from neuralkit.terminal.painter import SMALLEST, Painted, paint, paint_panels

USUAL_SIZE = 80, 23
ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
STRIDES = 40  # presses of an arrow that take a handle across its plane


def draw(*parts: Panel | Scene | str | LiveFigure, console: Console | None = None) -> None:
    """Show a scene, or panels side by side with any texts as captions, or one live figure.

    A live figure takes over a terminal until Enter is pressed. A notebook, a pipe or a file gets
    it at its defaults. In a lesson, the lesson shows it, on its page or in its terminal.
    """
    still = [part for part in parts if not isinstance(part, LiveFigure)]
    if len(parts) > 1 and len(still) < len(parts):
        raise ValueError(_("Draw a live figure by itself."))
    figure = parts[0] if parts and isinstance(parts[0], LiveFigure) else scene(*still)
    display, console = current_display(), chosen_console(console)
    if display.figures:
        display.figures(figure)
    elif console.is_jupyter:
        _show_in_notebook(figure)
    elif isinstance(figure, LiveFigure) and can_animate(console) and sys.stdin.isatty():
        play(figure)
    else:
        console.print(painted(figure, console), end="")


def painted(figure: Scene | LiveFigure, console: Console) -> Canvas:
    """Return a figure as it stands, at the size that suits a console."""
    width, height = min(console.width, USUAL_SIZE[0]), USUAL_SIZE[1]
    if console.is_terminal:  # with a line to spare for the prompt
        width = min(console.width, LARGEST_SIZE[0])
        height = max(min(console.height - 1, LARGEST_SIZE[1], width * 3 // 10), 1)
    still = figure.scene() if isinstance(figure, LiveFigure) else figure
    return paint(still, Canvas(width, height))


def play(figure: LiveFigure) -> None:
    """Let the reader move a live figure, until they go on."""
    from neuralkit.terminal.fullscreen import run_fullscreen  # Textual is slow to import

    run_fullscreen(FigureDesk(figure))


def _show_in_notebook(figure: Scene | LiveFigure) -> None:
    still = figure.scene() if isinstance(figure, LiveFigure) else figure
    import_module("IPython.display").display(for_notebook(still), raw=True)
    if isinstance(figure, LiveFigure):
        brief = {n: x.round(3).tolist() if np.ndim(x) else x for n, x in figure.values.items()}
        values = (f"{name}={value!r}" for name, value in brief.items())
        call = f"draw({figure.function.__name__}({', '.join(values)}))"
        print(_("To move it, change the values in: {call}").format(call=call))


class FigureDesk:
    """A live figure on a screen of cells. Tab chooses a control, and the arrows move it."""

    def __init__(self, figure: LiveFigure) -> None:
        self.figure, self.closed = figure, False
        # What Tab stops at: each control, and each point of a handle.
        self.parts = [
            (name, row)
            for name, control in figure.controls.items()
            for row in range(np.size(control.default) // 2 if isinstance(control, Handle) else 1)
        ]
        self.chosen, self._caption_rows = 0, 1
        self.cursor: tuple[int, int] | None = None  # the cell pointed at, for pixels and picks
        self._scene, self._painted, self._size = Scene(()), Painted([]), (0, 0)
        self._tracks: dict[Slider | Choice, tuple[int, range]] = {}  # each one's row and columns

    def advance(self, elapsed: float) -> bool:
        return False

    def key(self, key: str) -> None:
        if key in ("enter", "escape", "q"):
            self.closed = True
        elif key == "r":
            self.figure.reset()
        elif key in ("tab", "shift+tab") and self.parts:
            self.chosen = (self.chosen + (1 if key == "tab" else -1)) % len(self.parts)
            self.cursor = None
        elif key == " " and self.cursor:
            self.mouse("press", *self.cursor)
        elif key in ARROWS and self.parts:
            self._arrow(*ARROWS[key])

    def mouse(self, event: str, row: int, column: int) -> None:
        if event == "release":
            self.figure.pointer(event)
            return
        if found := self._under(row, column):
            self.figure.pointer(event, *found)
            if self.figure.held:
                self.chosen = self.parts.index(self.figure.held)
        for control, (line, columns) in self._tracks.items():
            if row == line and column in columns:
                self.chosen, cell = self.parts.index((control.name, 0)), column - columns.start
                if isinstance(control, Slider):
                    stop = round(cell * (len(control.stops) - 1) / (len(columns) - 1))
                    self.figure.set(control.name, control.stops[stop])
                elif event == "press":
                    self._arrow(0, 1 if cell else -1)

    def _arrow(self, down: int, across: int) -> None:
        figure, (name, row) = self.figure, self.parts[self.chosen]
        control, value = figure.controls[name], figure.values[name]
        if isinstance(control, Slider | Choice):
            figure.set(name, control.beside(value, across - down))
        elif isinstance(control, Handle):
            plane = self._scene.panels[control.panel] if self._scene.panels else None
            if isinstance(plane, Plane):
                low, high = np.asarray(plane.box)
                place = np.atleast_2d(value)[row] + (high - low) * (across, -down) / STRIDES
                figure.move(name, row, np.clip(place, low, high).tolist())
        elif self.cursor:
            self.cursor = self._next_cell(control.panel, *self.cursor, down, across)
            if isinstance(control, Pick):
                self.mouse("press", *self.cursor)

    def _under(self, row: int, column: int) -> tuple[int, tuple[float, ...]] | None:
        """Return the number of the panel under a cell, and the place in it."""
        found = self._painted.at(row, column)
        return found and ([*map(id, self._scene.panels)].index(id(found[0])), found[1])

    def _next_cell(
        self, panel: int, row: int, column: int, down: int, across: int
    ) -> tuple[int, int]:
        """Return the nearest cell in a direction that shows another place of the same panel."""
        cells = ((row + n * down, column + n * across) for n in range(1, max(self._size)))
        here = self._under(row, column)
        for cell in cells:
            if (found := self._under(*cell)) and found != here and found[0] == panel:
                return cell
        return row, column

    def _first_cell(self, control: Pixels | Pick) -> tuple[int, int] | None:
        """Return where the cursor starts: on what is picked, or on the first pixel."""
        start = self.figure.values[control.name] if isinstance(control, Pick) else 0
        for row, column in np.ndindex(self._size):
            found = self._under(row, column)
            if found and found[0] == control.panel and found[1][0] == start:
                return row, column
        return None

    def draw(self, canvas: Canvas) -> Canvas:
        try:
            self._scene = self.figure.scene()
        except Exception as error:  # the reader's own code may fail at some values
            self._scene = Scene((), captions=(f"{type(error).__name__}: {error}",))
        self._size = canvas.height, canvas.width
        above = textwrap.wrap(self.figure.invitation or self._scene.title, canvas.width)[:4]
        warning = self._scene.warning and f"({self._scene.warning})"
        captions = filter(None, [warning, *self._scene.captions])
        below = textwrap.wrap("   ".join(captions), canvas.width)[:3]
        rows_of_controls = (len(self.figure.controls) + 1) // 2
        self._caption_rows = max(self._caption_rows, len(below))  # or the picture would jump
        floor = canvas.height - 1 - rows_of_controls - self._caption_rows
        for row, line in enumerate(above):
            canvas.text(row, 0, line, palette.GREEN)
        for row, line in enumerate(below, floor):
            canvas.text(row, 0, line, bold=True)
        stage, self._painted = canvas[len(above) : floor], Painted([])
        if stage.width < SMALLEST[0] or stage.height < SMALLEST[1]:
            stage.text(1, 0, _("The picture needs a larger window."))
        elif self._scene.panels:
            self._painted = paint_panels(self._scene, stage)
        for place, name in enumerate(self.figure.controls):
            row, half = canvas.height - 1 - rows_of_controls + place // 2, canvas.width // 2
            self._draw_control(canvas, name, row, half * (place % 2), half - 2)
        self._draw_keys(canvas)
        return canvas

    def _draw_control(self, canvas: Canvas, name: str, row: int, left: int, width: int) -> None:
        control, value = self.figure.controls[name], self.figure.values[name]
        chosen_name, chosen_row = self.parts[self.chosen]
        is_chosen = name == chosen_name
        text = ("▶ " if is_chosen else "  ") + control.label + " "
        start = left + cell_len(text)
        if isinstance(control, Slider):
            length = max(left + width - start - 8, 3)
            knob = round(control.stop(value) * (length - 1) / max(len(control.stops) - 1, 1))
            text += f"{'━' * knob}●{'─' * (length - knob - 1)} {control.describe(value)['text']}"
            self._tracks[control] = row, range(start, start + length)
        elif isinstance(control, Choice):
            text += f"< {control.describe(value)['text']} >"
            self._tracks[control] = row, range(start, left + width)
        elif isinstance(control, Handle):
            points, shown = np.atleast_2d(value), chosen_row if is_chosen else 0
            text += f"{shown + 1}/{len(points)} " * (len(points) > 1)
            text += "({:.3g}, {:.3g})".format(*points[shown].round(9) + 0.0)
        elif is_chosen and (cursor := self.cursor or self._first_cell(control)):
            self.cursor = cursor
            if isinstance(control, Pixels):  # a pick shows itself
                canvas.text(*cursor, "◉", bold=True)
        ink = palette.ORANGE if is_chosen else palette.DEFAULT
        canvas[:, : left + width + 1].text(row, left, text, ink, bold=is_chosen)

    def _draw_keys(self, canvas: Canvas) -> None:
        keys = [(_("arrows"), _("move"))]
        if any(isinstance(control, Pixels) for control in self.figure.controls.values()):
            keys.append((_("space"), _("flips it")))
        if len(self.parts) > 1:
            keys.append(("Tab", _("next")))
        column = 0
        for key, label in [*keys, ("r", _("resets")), ("Enter", _("goes on"))]:
            canvas.text(canvas.height - 1, column, key, palette.BLUE, bold=True)
            canvas.text(canvas.height - 1, column + cell_len(key) + 1, label, palette.GREY)
            column += cell_len(key + label) + 4
