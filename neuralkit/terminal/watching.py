"""Watching any model train."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from numpy.typing import ArrayLike
from rich.console import Console

from neuralkit.language import _
from neuralkit.scenes import Storyboard
from neuralkit.scenes.run import PASSES
from neuralkit.terminal.canvas import Canvas
from neuralkit.terminal.console import can_animate
from neuralkit.terminal.painter import one_line, paint
from neuralkit.terminal.screen import (
    Interrupt,
    Pacer,
    canvas_for,
    chosen_console,
    current_display,
    deferred_interrupt,
    forecast,
    is_small,
    live_screen,
)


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
        with deferred_interrupt() as interrupt:
            if can_animate(console):
                _animate(board, console, display.pace, interrupt)
            else:
                _print_rows(board, console, interrupt)
        if interrupt.pressed:
            if display.reraise:
                raise KeyboardInterrupt
            console.print(_("Stopped early. The model keeps what it has learned so far."))
    return dict(board.given.state) if kind and board.run.is_own else board.model


def _animate(board: Storyboard, console: Console, pace: float, interrupt: Interrupt) -> None:
    with live_screen(console) as show:
        pacer = Pacer(pace if is_small(board) else 0, partial(forecast, board))
        for _step in board:
            pause = pacer.pause_for(board.run.taken)
            if pause is not None:
                interrupt.sleep(pacer.show(lambda: show(_frame(board, console)), pause))
                pacer.resume()
            if interrupt.pressed:
                board.run.ending = "stopped"
                break
        show(_frame(board, console))


def _print_rows(board: Storyboard, console: Console, interrupt: Interrupt) -> None:
    """Print the figures of epochs 1, 2, 5, 10, 20, 50 and so on, then the last picture."""
    run = board.run
    for step in board:
        if step.event in PASSES and str(run.passes_in_all).rstrip("0") in ("1", "2", "5"):
            place = f"{_(board.counted)} {run.passes_in_all:<5} "
            captions = one_line(board.scene().captions, console.width - len(place))
            console.print(place + captions, soft_wrap=True)
        if interrupt.pressed:
            run.ending = "stopped"
            break
    console.print("\n" * bool(run.passes), _frame(board, console), sep="", end="")


def _frame(board: Storyboard, console: Console) -> Canvas:
    return paint(board.scene(), canvas_for(console))
