"""Watching any model train: at a pace that suits the run, and with a Ctrl-C that can wait."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any

from numpy.typing import ArrayLike
from rich.console import Console
from rich.live import Live

from neuralkit.core import Step
from neuralkit.language import _
from neuralkit.scenes import Storyboard
from neuralkit.scenes.run import PASSES
from neuralkit.terminal.canvas import FRAME_SECONDS
from neuralkit.terminal.console import can_animate, chosen_console, current_display, for_notebook
from neuralkit.terminal.figures import painted
from neuralkit.terminal.painter import one_line

SHOW_SECONDS = 8.0  # how long a small run is made to last, at most
LONGEST_PAUSE, SLOWEST_FRAME = 0.7, 0.25
SMALL_RUN_SECONDS = 1.5  # a run that needs more than this is never held back
DRAWING_SHARE = 0.03  # of a long run's time
UNKNOWN_EPOCHS = 200  # to plan for when a run does not say how long it is
SETTLING_EPOCHS = 30  # to plan for when a model stops by itself


def watch(
    steps: Iterable[Any],
    *,
    kind: str | None = None,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    title: str | None = None,
    console: Console | None = None,
    pace: float | None = None,
    reraise: bool | None = None,
) -> Any:
    """Take the steps, showing them as they come, and return the trace's model.

    A loop of your own yields dicts, and says which `kind` it is and what data it is given:
    `watch(train(X), kind="kmeans", X=X)`. That returns the last step's state.

    A small run is slowed down, to last up to 8 seconds. A large one is never held back, and only
    some of its steps are drawn. A pipe or a file gets a few rows of figures and the last picture,
    and a notebook one picture that is updated in place. Under NO_COLOR, letters and shades stand
    in for colours, and a stream that is not UTF-8 gets ASCII.

    Ctrl-C stops after the step at hand and leaves the model usable. `console`, `pace` and
    `reraise` are described in `Display`; left out, they are those set by `showing`.
    """
    board = Storyboard(steps, kind=kind, X=X, y=y, title=title)
    display, console = current_display(pace=pace, reraise=reraise), chosen_console(console)
    if display.host:
        display.host(board)
        for _step in board:  # whatever the host left, so that the model is trained all the same
            pass
    else:
        with _until_interrupted(board) as taken:
            if can_animate(console):
                _animate(board, taken, console, display.pace)
            else:
                _print_rows(board, taken, console)
        if board.run.ending == "stopped":
            if display.reraise:
                raise KeyboardInterrupt
            console.print(_("Stopped early. The model keeps what it has learned so far."))
    return dict(board.given.state) if kind and board.run.is_own else board.model


@contextmanager
def _until_interrupted(board: Storyboard) -> Iterator[Iterator[Step]]:
    """Yield the steps. A first Ctrl-C ends them once the one at hand is done. A second raises."""

    def stop(*_: object) -> None:
        board.run.ending = "stopped"
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def steps() -> Iterator[Step]:
        while not board.run.ending and (step := next(board, None)) is not None:
            yield step

    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    with ExitStack() as afterwards:
        if is_ours and threading.current_thread() is threading.main_thread():
            afterwards.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, stop))
        yield steps()


def _animate(board: Storyboard, steps: Iterable[Step], console: Console, pace: float) -> None:
    """Show each frame in place of the last."""
    due = paced(steps, pace if is_small(board) else 0, partial(forecast, board))
    frames = chain(due, [None])  # the last shows how the run ended
    if console.is_jupyter:
        place = import_module("IPython.display").display({}, raw=True, display_id=True)
        for _frame in frames:
            place.update(for_notebook(board.scene()), raw=True)
        return
    with Live(console=console, auto_refresh=False) as live:
        for _frame in frames:
            live.update(painted(board.scene(), console), refresh=True)


def _print_rows(board: Storyboard, steps: Iterable[Step], console: Console) -> None:
    """Print the figures of epochs 1, 2, 5, 10, 20, 50 and so on, then the last picture."""
    run = board.run
    for step in steps:
        if step.event in PASSES and str(run.passes_in_all).rstrip("0") in ("1", "2", "5"):
            place = f"{_(board.counted)} {run.passes_in_all:<5} "
            captions = one_line(board.scene().captions, console.width - len(place))
            console.print(place + captions, soft_wrap=True)
    console.print("\n" * bool(run.passes), painted(board.scene(), console), sep="", end="")


def paced(
    steps: Iterable[object], pace: float, ahead: Callable[[], tuple[int, int]]
) -> Iterator[None]:
    """Take the steps, and yield when a frame is due: spread over a few seconds, if they are quick.

    `ahead` returns how many steps the run is likely to take, and how many it may take.
    """
    started = time.perf_counter()  # moved on by each frame, so that only training is timed
    next_frame = owed = cost = 0.0  # what is owed is pauses too short to be worth a frame each
    allowance = SHOW_SECONDS  # what is left, in case the run is longer than expected
    for taken, _step in enumerate(steps, 1):
        trained = time.perf_counter() - started
        if pace and trained < SMALL_RUN_SECONDS:
            if taken <= 100 or taken % 50 == 0:  # it costs as much as a short step
                expected, at_worst = ahead()
            if trained * at_worst / taken < SMALL_RUN_SECONDS:
                # Most of the change comes early, so step k gets time in proportion to 1/(k + 10).
                share = 1 / ((taken + 10) * math.log1p(expected / 10))
                pause = min(SHOW_SECONDS * share, LONGEST_PAUSE, allowance)
                allowance, owed = allowance - pause, owed + pace * pause
        if owed >= max(FRAME_SECONDS, min(cost, SLOWEST_FRAME)) or trained >= next_frame:
            yield
            cost = time.perf_counter() - started - trained
            time.sleep(max(owed - cost, 0))
            next_frame, owed = trained + max(cost / DRAWING_SHARE, FRAME_SECONDS), 0.0
            started = time.perf_counter() - trained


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
