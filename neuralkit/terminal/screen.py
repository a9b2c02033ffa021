"""Where and how fast runs are shown, and a Ctrl-C that waits for a safe moment."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from rich.console import Console
from rich.live import Live

from neuralkit.matrix import check_number
from neuralkit.scenes import LiveFigure, Scene, Storyboard
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import make_console

LARGEST_SIZE = 160, 44  # cells; a larger picture says no more and takes longer to draw
USUAL_SIZE = 80, 23
SHOW_SECONDS = 8.0  # how long a small run is made to last, at most
LONGEST_PAUSE = 0.7
FRAME_SECONDS = 1 / 20
SMALL_RUN_SECONDS = 1.5  # a run that needs more than this is never held back
DRAWING_SHARE = 0.03  # of a long run's time
UNKNOWN_EPOCHS = 200  # to plan for when a run does not say how long it is
SETTLING_EPOCHS = 30  # to plan for when a model stops by itself


@dataclass(frozen=True)
class Display:
    """How runs are shown.

    console  where to; standard output if None
    pace     0 for no pauses, 1 for the usual ones, 2 for slow motion
    reraise  whether Ctrl-C, after stopping training, goes on to stop the program
    host     a function that gets each run's `Storyboard` to show, in place of the terminal
    figures  a function that gets each scene or live figure that is drawn, likewise
    """

    console: Console | None = None
    pace: float = 1.0
    reraise: bool = False
    host: Callable[[Storyboard], object] | None = None
    figures: Callable[[Scene | LiveFigure], object] | None = None


_DISPLAY: ContextVar[Display] = ContextVar("display")


def current_display(**changes: Any) -> Display:
    """Return the display in force, with those of its settings changed that are not None."""
    given = {name: value for name, value in changes.items() if value is not None}
    display = replace(_DISPLAY.get(Display()), **given)
    check_number("pace", display.pace)
    return display


@contextmanager
def showing(**settings: Any) -> Iterator[None]:
    """Change settings of `Display` for every `watch`, `draw` and `explain` in the block."""
    token = _DISPLAY.set(current_display(**settings))
    try:
        yield
    finally:
        _DISPLAY.reset(token)


def chosen_console(console: Console | None) -> Console:
    """Return the given console, or the one in force, or a new one on standard output."""
    return current_display(console=console).console or make_console()


def canvas_for(console: Console) -> Canvas:
    """Return a blank canvas of the console's size now, with a line to spare for the prompt."""
    if console.is_jupyter:
        return Canvas(100, 26)
    if console.is_terminal:
        width = min(console.width, LARGEST_SIZE[0])
        return Canvas(width, max(min(console.height - 1, LARGEST_SIZE[1], width * 3 // 10), 1))
    return Canvas(min(console.width, USUAL_SIZE[0]), USUAL_SIZE[1])


@contextmanager
def live_screen(console: Console) -> Iterator[Callable[[Canvas], None]]:
    """Yield a function that shows a frame in place of the last."""
    if console.is_jupyter:
        handle = import_module("IPython.display").display(
            {"text/plain": ""}, raw=True, display_id=True
        )
        yield handle.update
        return
    with Live(console=console, auto_refresh=False) as live:
        yield lambda frame: live.update(frame, refresh=True)


@dataclass
class Interrupt:
    """Whether Ctrl-C has been pressed."""

    pressed: bool = False

    def sleep(self, seconds: float) -> None:
        """Wait, unless Ctrl-C is pressed meanwhile."""
        end = time.perf_counter() + seconds
        while not self.pressed and (left := end - time.perf_counter()) > 0:
            time.sleep(min(left, 0.05))


@contextmanager
def deferred_interrupt() -> Iterator[Interrupt]:
    """Make a first Ctrl-C only set a flag, so that no step is left half done. A second raises."""
    interrupt = Interrupt()

    def note(*_: object) -> None:
        if interrupt.pressed:
            raise KeyboardInterrupt
        interrupt.pressed = True

    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_ours or threading.current_thread() is not threading.main_thread():
        yield interrupt
        return
    signal.signal(signal.SIGINT, note)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def is_small(board: Storyboard) -> bool:
    """Return whether a job is small enough for its run to be held back."""
    X = board.run.X
    # Steps get dearer as a map grows, so the first ones cannot tell that the run is long.
    if board.name == "growing" and (X.size > 20_000 or getattr(board.model, "max_units", 0) > 300):
        return False
    return len(X) <= (200 if board.name == "routes" else 2000)


def forecast(board: Storyboard) -> tuple[int, int]:
    """Return about how many steps the run will take, and how many it may take at worst."""
    run, epochs = board.run, board.run.epochs or UNKNOWN_EPOCHS
    samples = "sample" in run.latest
    if board.name == "gate":
        epochs, each = len(run.X), float(len(run.state["wiring"].units))
    elif board.name == "hopfield" and not run.is_own:
        epochs, each = 3, run.X.size + 1 if samples else 2
    elif run.passes_in_all:
        each = run.taken / run.passes_in_all
    else:
        births = len(run.X) // getattr(board.model, "insert_every", len(run.X) + 1)
        each = 1 + len(run.X) * samples + births
    likely = min(epochs, SETTLING_EPOCHS) if board.kind.settles else epochs
    at_worst = epochs if board.name == "perceptron" else likely  # it may never converge
    return max(int(likely * each), run.taken), max(int(at_worst * each), run.taken)


class Pacer:
    """Spreads a small run over a few seconds, and drops frames from a long one.

    pace   0 for no pauses, 1 for the usual ones, 2 for pauses twice as long
    ahead  returns how many steps the run is likely to take, and how many it may take
    """

    def __init__(
        self,
        pace: float,
        ahead: Callable[[], tuple[int, int]],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._pace, self._ahead, self._clock = pace, ahead, clock
        self._plan, self._resumed = (1, 1), clock()
        self._trained = 0.0  # seconds spent on training alone
        self._next_frame = 0.0  # in seconds of training
        self._allowance = SHOW_SECONDS  # what is left, in case the run is longer than expected
        self._owed = 0.0  # pauses too short to be worth a frame each

    def pause_for(self, taken: int) -> float | None:
        """Return how long to show the step just taken, or None if it is not to be drawn."""
        trained = self._trained + self._clock() - self._resumed
        may_be_small = self._pace and trained < SMALL_RUN_SECONDS
        if may_be_small and (taken <= 100 or taken % 50 == 0):  # it costs as much as a short step
            self._plan = self._ahead()
        expected, at_worst = self._plan
        if may_be_small and trained * at_worst / taken < SMALL_RUN_SECONDS:
            # Most of the change comes early, so step k gets time in proportion to 1/(k + 10).
            share = 1 / ((taken + 10) * math.log1p(expected / 10))
            pause = min(SHOW_SECONDS * share, LONGEST_PAUSE, self._allowance)
            self._allowance, self._owed = self._allowance - pause, self._owed + self._pace * pause
            if self._owed >= FRAME_SECONDS:
                return self._owed
        return 0.0 if trained >= self._next_frame else None

    def show(self, draw: Callable[[], None], pause: float) -> float:
        """Draw a frame and return what is left of its pause. Call `resume` after that."""
        started = self._clock()
        self._trained += started - self._resumed
        draw()
        cost = self._clock() - started
        self._owed, self._next_frame = 0.0, self._trained + max(cost / DRAWING_SHARE, FRAME_SECONDS)
        return max(pause - cost, 0.0)

    def resume(self) -> None:
        """Note that training goes on from now."""
        self._resumed = self._clock()
