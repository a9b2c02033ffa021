"""Text in a terminal: a console, the display in force, tables and a progress bar.

On this console text stays text, whatever it holds and whatever the stream can encode.
"""

import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rich import box
from rich.console import Console, ConsoleOptions, RenderableType
from rich.markup import escape
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from neuralkit.matrix import check_number
from neuralkit.scenes import LiveFigure, Scene, Storyboard
from neuralkit.scenes.arithmetic import number
from neuralkit.text import printable

# How to write the textbooks' symbols on a stream that lacks them.
_SPELLED = {
    **dict(zip("×·−–—─━│•●◉○■□█▶◆≤≥", [*"x*----=|O@@o#.#>@", "<=", ">="], strict=True)),
    **{"▀": '"', "▄": "o", "│": "|", "┤": "+", "┬": "+", "└": "+"},
    **{"→": "->", "←": "<-", "↑": "^", "↓": "v", "≈": "~", "≠": "!=", "±": "+-", "…": "..."},
    **{"²": "^2", "³": "^3", "⁴": "^4", "ᵀ": "^T", "√": "sqrt", "∜": "root4", "½": "1/2"},
    **{"Σ": "sum", "‖": "|", "∞": "inf", "′": "'", "’": "'", "“": '"', "”": '"', "∂": "d"},
}

# One rule, under the header. It passes as ASCII because our console spells it with hyphens there.
_RULED = box.Box("    \n    \n ── \n" + "    \n" * 5, ascii=True)


def legible(text: object, encoding: str = "utf-8") -> str:
    """Return the text with control codes disarmed and what the encoding lacks spelled out."""
    safe = printable(text)
    if _fits(safe, encoding):
        return safe
    return "".join(letter if _fits(letter, encoding) else _spell(letter) for letter in safe)


def _fits(text: str, encoding: str) -> bool:
    return text.isascii() or text.encode(encoding, "ignore").decode(encoding) == text


def _spell(letter: str) -> str:
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK"):
        greek = name.split()[-1].replace("LAMDA", "LAMBDA")
        return greek.title() if letter.isupper() else greek.lower()
    unaccented = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _SPELLED.get(letter) or unaccented or ascii(letter)[1:-1]


class _LiteralConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        # Spelling changes a text's width, so strings get it here, before they are laid out.
        return super().render_str(legible(text, self.encoding), **options)

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        segments, encoding = super().render(renderable, options), self.encoding
        if encoding.startswith("utf") and not isinstance(renderable, Text):
            return segments  # any text inside it comes through here in its turn
        return (
            Segment(text if control else legible(text, encoding), style, control)
            for text, style, control in segments
        )


def make_console(*, stderr: bool = False, **options: Any) -> Console:
    """Return a console that reads no markup and respects NO_COLOR. Options go to rich's Console."""
    return _LiteralConsole(stderr=stderr, markup=False, emoji=False, highlight=False, **options)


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


def for_notebook(still: Scene) -> dict[str, str]:
    """Return a scene in the forms that a notebook takes."""
    from neuralkit.plots import plot_scene, to_svg  # matplotlib is slow to import

    return {
        "image/svg+xml": to_svg(plot_scene(still)),
        "text/plain": f"{still.title} {still.status}",
    }


def has_colour(console: Console) -> bool:
    """Return whether colours will show."""
    return console.color_system is not None and not console.no_color


def has_braille(console: Console) -> bool:
    """Return whether braille will show. The fonts of the old Windows console have none."""
    # Windows Terminal, and the terminals inside editors, announce themselves.
    is_newer = any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
    is_old = sys.platform == "win32" and console.is_terminal and not is_newer
    return not (console.legacy_windows and console.is_terminal) and not is_old


def can_animate(console: Console) -> bool:
    """Return whether a picture can be redrawn in place: on a terminal, or in a notebook."""
    return console.is_jupyter or (console.is_terminal and not console.is_dumb_terminal)


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    *,
    title: str | None = None,
    right: Iterable[int] = (),
    marked: Iterable[int] = (),
) -> Table:
    """Return a table to print. Columns of numbers, and those in `right`, align to the right.

    Rows whose index is in `marked` are bold. Long cells wrap, so nothing is cut off.
    """
    body, right, marked = [list(row) for row in rows], set(right), set(marked)
    result = Table(box=_RULED, show_edge=False, pad_edge=False, collapse_padding=True)
    result.title, result.title_justify, result.title_style = title, "left", "bold"
    result.min_width = len(title or "")
    for column, name in enumerate(header):
        is_right = column in right or any(isinstance(row[column], Real) for row in body)
        result.add_column(str(name), justify="right" if is_right else "left", overflow="fold")
    for index, row in enumerate(body):
        result.add_row(*map(_cell, row), style="bold" if index in marked else None)
    return result


def matrix_table(
    values: ArrayLike,
    *,
    title: str | None = None,
    rows: Sequence[object] | None = None,
    columns: Sequence[object] | None = None,
    decimals: int = 4,
    marked: Iterable[int] = (),
) -> Table:
    """Return a matrix to print, with the fewest decimals that show it, up to `decimals`."""
    matrix = np.atleast_2d(np.asarray(values, dtype=float)).round(decimals) + 0.0
    enough = (n for n in range(decimals) if np.array_equal(matrix.round(n), matrix, equal_nan=True))
    places = next(enough, decimals)
    names = range(len(matrix)) if rows is None else rows
    header = ["", *(range(matrix.shape[1]) if columns is None else columns)]
    body = [
        [str(name), *(f"{value:.{places}f}" for value in row)]
        for name, row in zip(names, matrix, strict=True)
    ]
    return table(header, body, title=title, right=range(1, len(header)), marked=marked)


def _cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return number(value)
    return "" if value is None else str(value)


@contextmanager
def progress(
    label: str, total: int | None = None, *, console: Console | None = None
) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each of `total` pieces of work.

    A terminal shows a bar, which goes when the work is done. Anything else gets one plain line.
    """
    console = console or make_console(stderr=True)
    if not console.is_interactive:
        console.print(f"{label}...", soft_wrap=True)
        yield lambda: None
        return
    # Imported here because a command whose output is piped should not wait for it.
    from rich.progress import Progress

    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(legible(label, console.encoding)), total=total)
        yield lambda: bar.advance(task)
