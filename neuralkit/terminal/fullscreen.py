"""The terminal's keys, mouse and clock, joined by Textual to a lab or a live figure."""

import sys
import time
from typing import Protocol

from textual import events, on
from textual.app import App, ComposeResult
from textual.strip import Strip
from textual.widget import Widget

from neuralkit.terminal.canvas import FRAME_SECONDS, LARGEST_SIZE, Canvas
from neuralkit.terminal.console import make_console

TOUCHES = {events.MouseDown: "press", events.MouseMove: "drag", events.MouseUp: "release"}
WHEEL = {events.MouseScrollUp: "wheel_up", events.MouseScrollDown: "wheel_down"}


class Desk(Protocol):
    """What fills the screen. It draws on a canvas and reads no device."""

    closed: bool

    def key(self, key: str) -> None:
        """Act on a character, or on a key's name such as "up", "shift+up" or "wheel_up"."""

    def mouse(self, event: str, row: int, column: int) -> None:
        """Act on a "press", a "drag" or a "release" at a cell."""

    def advance(self, elapsed: float) -> bool:
        """Let some seconds pass, and say whether anything moved."""

    def draw(self, canvas: Canvas) -> Canvas:
        """Draw the whole screen on a blank canvas, and return it."""


def run_fullscreen(desk: Desk) -> None:
    """Give the whole terminal to a desk until it closes."""
    app = DeskApp(desk)
    app.run()
    if app.return_code:  # Textual has caught an error, and shown it
        raise SystemExit(app.return_code)


class DeskView(Widget):
    """The whole screen. It is drawn again, at the next tick, only if something has changed."""

    can_focus = True

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.terminal = make_console(file=sys.__stdout__)  # Textual has replaced sys.stdout
        self.lines: list[Strip] = []
        self.is_stale, self.ticked = True, time.perf_counter()

    def on_mount(self) -> None:
        self.focus()
        self.set_interval(FRAME_SECONDS, self.tick)

    def tick(self) -> None:
        now = time.perf_counter()
        has_moved, self.ticked = self.desk.advance(now - self.ticked), now
        if self.desk.closed:
            self.app.exit()
        elif (has_moved or self.is_stale) and self.size.area:
            width, height = map(min, self.size, LARGEST_SIZE)
            canvas = self.desk.draw(Canvas(width, height))
            options = self.terminal.options.update_width(self.size.width)
            self.lines = [Strip(line) for line in self.terminal.render_lines(canvas, options)]
            self.is_stale = False
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else Strip.blank(self.size.width)
        return line.apply_style(self.rich_style)

    def on_resize(self) -> None:
        self.is_stale = True

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.desk.closed |= event.key == "ctrl+c"
        self.desk.key(event.character if event.is_printable and event.character else event.key)
        self.is_stale = True

    @on(events.MouseEvent)
    def point(self, event: events.MouseEvent) -> None:
        if type(event) in WHEEL:
            self.desk.key(WHEEL[type(event)])
        elif type(event) in TOUCHES and (event.button or isinstance(event, events.MouseUp)):
            self.desk.mouse(TOUCHES[type(event)], event.y, event.x)
        else:
            return
        self.is_stale = True


class DeskApp(App[None], inherit_bindings=False):
    """One view, in the terminal's own colours."""

    CSS = "Screen, DeskView { background: ansi_default; color: ansi_default; }"
    ALLOW_SELECT = ENABLE_COMMAND_PALETTE = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(ansi_color=True)
        self.desk = desk

    def compose(self) -> ComposeResult:
        yield DeskView(self.desk)
