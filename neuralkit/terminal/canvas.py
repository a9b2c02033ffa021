"""A rectangle of terminal cells to draw on. It prints in colour, without colour, or in ASCII.

Each cell holds three layers, from back to front:

pixels  1 across, 2 down, each with its own colour: half blocks
dots    2 across, 4 down, in one colour: braille
text    one character

Pixels and dots are close to square. Without colour, a cell shows its stand-in if it has one.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.style import Style

from neuralkit.matrix import Indices, Labels
from neuralkit.scenes import Scene
from neuralkit.scenes.colors import is_light
from neuralkit.terminal.console import (
    current_display,
    for_notebook,
    has_braille,
    has_colour,
    legible,
)
from neuralkit.terminal.palette import ASCII_DOTS, BLACK, BRAILLE, BRAILLE_BITS, DEFAULT, WHITE

# Given a row and a column of the whole canvas, it returns the place in a panel there, if any.
Locator: TypeAlias = Callable[[int, int], tuple[float, ...] | None]


class Drawn(NamedTuple):
    """How many cells a panel took, and how to find a place in it."""

    width: int
    height: int
    locate: Locator = lambda row, column: None


# Emoji joiners and selectors go, since terminals disagree on how wide they make a text.
_ONE_LINE = str.maketrans("\n\t", "  ", "\u200d\ufe0f")
LARGEST_SIZE = 160, 44  # cells; a larger picture says no more and takes longer to draw
FRAME_SECONDS = 1 / 20


class _Label(NamedTuple):
    row: int
    column: int
    span: range  # the columns it may use
    text: str
    colour: int
    bold: bool
    align: float


class Canvas:
    """Cells to draw on, with the origin at the top left. What falls outside is left out."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = int(width), int(height)
        self._pixels = np.full((2 * height, width), DEFAULT)
        self._dots = np.zeros((height, width), dtype=np.uint8)
        self._ink = np.full((height, width), DEFAULT)
        self._stand_ins = np.full((height, width), "", dtype=object)
        self._labels: list[_Label] = []
        self._top = self._left = 0
        self.scene: Scene | None = None  # what a page or a notebook shows in its place

    def __getitem__(self, window: slice | tuple[slice, slice]) -> Self:
        """Return a window, `canvas[rows]` or `canvas[rows, columns]`, that draws on this canvas."""
        down, across = window if isinstance(window, tuple) else (window, slice(None))
        top, bottom, _ = down.indices(self.height)
        part = copy(self)
        part._top, part._left = self._top + top, self._left + across.indices(self.width)[0]
        part._pixels = self._pixels[2 * top : 2 * bottom, across]
        part._dots, part._ink = self._dots[down, across], self._ink[down, across]
        part._stand_ins = self._stand_ins[down, across]
        part.height, part.width = part._dots.shape
        return part

    def own(self, row: int, column: int) -> tuple[int, int] | None:
        """Return a cell of the whole canvas as one of this window's, or None if it is outside."""
        row, column = row - self._top, column - self._left
        return (row, column) if 0 <= row < self.height and 0 <= column < self.width else None

    def columns(self, *shares: float, gap: int = 2) -> list[Self]:
        """Return windows side by side, with widths in proportion to the shares."""
        edges = np.rint(np.cumsum([0, *shares]) / sum(shares) * (self.width + gap)).astype(int)
        return [self[:, edges[i] : max(edges[i + 1] - gap, 0)] for i in range(len(shares))]

    def titled(self, title: str) -> Self:
        """Write a title on the first row and return the window below it."""
        self.text(0, 0, title, bold=True)
        return self[1:]

    def text(
        self,
        row: int,
        column: int,
        text: object,
        colour: int = DEFAULT,
        *,
        bold: bool = False,
        align: float = 0,
    ) -> None:
        """Write one line that starts at a column (align 0), is centred on it (0.5) or ends (1)."""
        if 0 <= row < self.height and text != "":
            span = range(self._left, self._left + self.width)
            place = self._top + int(row), self._left + int(column)
            self._labels.append(_Label(*place, span, str(text), int(colour), bold, align))

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: ArrayLike = DEFAULT, stand_in: ArrayLike = ""
    ) -> None:
        """Set dots. Colours and stand-ins are one for all, or one per dot."""
        x, y, colour, stand_in = np.broadcast_arrays(x, y, colour, stand_in)
        x, y = np.rint(x), np.rint(y)
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        across, down = x[inside].astype(int), y[inside].astype(int)
        cells, colours = (down // 4, across // 2), colour[inside]
        # A cell has one colour, so dots of another would be mistaken for the new ones.
        self._dots[cells] *= self._ink[cells] == colours
        np.bitwise_or.at(self._dots, cells, BRAILLE_BITS[down % 4, across % 2])
        self._ink[cells], self._stand_ins[cells] = colours, stand_in[inside]

    def paint(self, colours: Indices, stand_ins: Labels) -> None:
        """Lay an image of pixels from the top left. DEFAULT pixels are transparent."""
        window = np.s_[: 2 * self.height, : self.width]
        colours, stand_ins = colours[window], stand_ins[window]
        painted = colours != DEFAULT
        self._pixels[: len(colours), : colours.shape[1]][painted] = colours[painted]
        down, across = np.nonzero(painted & (stand_ins != ""))
        self._stand_ins[down // 2, across] = stand_ins[down, across]

    def rows_used(self) -> int:
        """Return the number of rows down to the last that holds anything."""
        painted = (self._pixels != DEFAULT).reshape(self.height, -1).any(axis=1)
        drawn = np.flatnonzero(painted | self._dots.any(axis=1)).tolist()
        return max([*drawn, *(label.row for label in self._labels)], default=-1) + 1

    def runs(
        self, colour: bool = True, encoding: str = "utf-8", braille: bool = True
    ) -> Iterator[list[tuple[Any, ...]]]:
        """Yield each row as runs of cells that look alike: their text, ink, paper and boldness."""
        letters, ink, paper = self._graphics(colour, encoding.startswith("utf"), braille)
        bold = np.zeros(letters.shape, dtype=bool)
        under = self._pixels.reshape(self.height, 2, self.width).max(axis=1)
        for label in self._labels:
            start, cells = _lay_out(label, encoding)
            if not cells:
                continue
            at = np.s_[label.row, start : start + len(cells)]
            _break_wide_characters(letters[label.row], start, start + len(cells))
            letters[at], bold[at] = cells, label.bold
            if colour:
                paper[at] = under[at]
                contrast = np.where(is_light(under[at]), BLACK, WHITE)
                automatic = np.where(under[at] == DEFAULT, DEFAULT, contrast)
                ink[at] = automatic if label.colour == DEFAULT else label.colour
        looks = np.stack([ink, paper, bold], axis=-1)
        for row, look in zip(letters.tolist(), looks, strict=True):
            starts = np.flatnonzero(np.diff(look, axis=0, prepend=DEFAULT - 1).any(axis=1))
            spans = zip(pairwise([*starts.tolist(), len(row)]), look[starts].tolist(), strict=True)
            yield [("".join(row[start:end]), *shared) for (start, end), shared in spans]

    def _graphics(
        self, colour: bool, unicode: bool, braille: bool
    ) -> tuple[Labels, Indices, Indices]:
        """Return each cell's character, ink and paper before any text is written."""
        letters = (BRAILLE if unicode and braille else ASCII_DOTS)[self._dots]
        ink, paper = np.full((2, *letters.shape), DEFAULT)
        if not colour:
            return np.where(self._stand_ins != "", self._stand_ins, letters), ink, paper
        upper, lower = self._pixels[::2], self._pixels[1::2]
        dotted, either = self._dots > 0, np.where(upper == DEFAULT, lower, upper)
        halved = ~dotted & (upper != lower) & unicode
        letters[halved] = np.where(upper == DEFAULT, "▄", "▀")[halved]
        ink = np.where(dotted, self._ink, np.where(halved, either, DEFAULT))
        paper = np.where(halved, np.where(upper == DEFAULT, DEFAULT, lower), either)
        return letters, ink, paper

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        if self.scene and (display := current_display()).host and display.figures:
            display.figures(self.scene)  # no font of a page would line up the blocks
            return
        rows = self.runs(has_colour(console), options.encoding, has_braille(console))
        for *runs, (text, *look) in rows:
            yield from (Segment(run[0], _style(*run[1:])) for run in runs)
            yield Segment(text.rstrip() if look[1] == DEFAULT else text, _style(*look))
            yield Segment.line()

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(self.width, self.width)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str] | None:
        return for_notebook(self.scene) if self.scene else None

    def __repr__(self) -> str:
        return "\n".join("".join(run[0] for run in row).rstrip() for row in self.runs(False))


def _lay_out(label: _Label, encoding: str) -> tuple[int, list[str]]:
    """Return a label's first column and its cells. A wide character is followed by an empty one."""
    text = legible(label.text.translate(_ONE_LINE), encoding)
    start = max(label.column - int(label.align * (cell_len(text) - 1)), label.span.start)
    room = max(label.span.stop - start, 0)
    cells: list[str] = []
    if cell_len(text) > room:
        # A short cut, as on a tile, has no room to spare for saying so.
        more = legible("…", encoding) if room > 10 else ""
        text = set_cell_size(text, room - len(more)) + more
    for letter in text:
        if size := cell_len(letter):
            cells += [letter, ""][:size]
        elif cells:
            cells[-1] += letter
    return start, cells[:room]


def _break_wide_characters(row: Labels, *edges: int) -> None:
    """Blank any wide character that lies across the left edge of one of these columns."""
    for edge in edges:
        if edge < len(row) and not row[edge]:
            row[edge - 1 : edge + 1] = " "


@lru_cache(maxsize=8192)
def _style(ink: int, paper: int, bold: bool) -> Style:
    front, back = (
        None if colour == DEFAULT else Color.from_rgb(*colour.to_bytes(3))
        for colour in (ink, paper)
    )
    return Style(color=front, bgcolor=back, bold=bool(bold) or None)
