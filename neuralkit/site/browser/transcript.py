"""What a cell prints, watches and draws, as pieces of a page, in the build and in the worker."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from html import escape
from typing import TextIO

from rich.ansi import AnsiDecoder
from rich.segment import Segment
from rich.style import Style

from neuralkit.language import _
from neuralkit.scenes import LiveFigure, Scene, Storyboard
from neuralkit.terminal import make_console, showing

FRAMES = 60
MAX_LETTERS = 200_000
_TERMINAL = {
    "TERM": "xterm-256color",
    "COLORTERM": "truecolor",
    "COLUMNS": "80",
    "LINES": "24",
    "NO_COLOR": "",
    "TTY_COMPATIBLE": "1",
    "TTY_INTERACTIVE": "0",
}


@dataclass
class Piece:
    """Printed text, some scenes, or a live figure."""

    kind: str  # "text", "film" or "live"; a still figure is a film of one scene
    printed: str = ""
    scenes: list[Scene] = field(default_factory=list)
    figure: LiveFigure | None = None

    def content(self) -> str:
        """Return what a page needs to show it: JSON if it has scenes, and otherwise markup."""
        if self.figure:
            return json.dumps(self.figure.view())
        if self.scenes:
            return f"[{','.join(scene.to_json() for scene in self.scenes)}]"
        console, lines = make_console(), AnsiDecoder().decode(self.printed.strip("\n"))
        return "\n".join("".join(map(_marked_up, line.render(console))).rstrip() for line in lines)


class Transcript(io.TextIOBase):
    """Stands in for a colour terminal, and keeps what is shown on it."""

    encoding = "utf-8"

    def __init__(self, echo: TextIO | None = None) -> None:
        self.pieces: list[Piece] = []
        self.letters, self.echo = 0, echo

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if self.letters > MAX_LETTERS:
            return len(text)
        if not self.pieces or self.pieces[-1].kind != "text":
            self.pieces.append(Piece("text"))
        self.letters += len(text)
        kept = text[:MAX_LETTERS]
        if self.letters > MAX_LETTERS:
            kept += "\n" + _("The rest was too long to show.")
        self.pieces[-1].printed += kept
        if self.echo:
            print(kept, end="", file=self.echo, flush=True)
        return len(text)

    def watch(self, board: Storyboard) -> None:
        """Keep a run as a film, from before its first step."""
        self.pieces.append(Piece("film", scenes=[board.scene(), *board.film(FRAMES - 1)]))

    def draw(self, figure: Scene | LiveFigure) -> None:
        if isinstance(figure, LiveFigure):
            self.pieces.append(Piece("live", scenes=[figure.scene()], figure=figure))
        else:
            self.pieces.append(Piece("film", scenes=[figure]))

    def shown(self) -> list[Piece]:
        """Return the pieces that hold anything."""
        return [piece for piece in self.pieces if piece.scenes or piece.printed.strip()]


@contextmanager
def recording(*, films: bool = True, echo: bool = False) -> Iterator[Transcript]:
    """Yield the transcript of the block. Without `films`, it holds only what is printed.

    With `echo`, text also goes to the real output, which a worker passes to its page at once.
    """
    os.environ.update(_TERMINAL)  # cells make consoles of their own; this process is theirs alone
    transcript = Transcript(sys.stdout if echo else None)
    host, figures = (transcript.watch, transcript.draw) if films else [lambda shown: None] * 2
    with (
        redirect_stdout(transcript),
        redirect_stderr(transcript),
        showing(host=host, figures=figures, pace=0, reraise=True),
    ):
        yield transcript


def _marked_up(segment: Segment) -> str:
    text, style = escape(segment.text), segment.style or Style.null()
    if style.color and not style.color.is_default:
        tint = style.color.get_truecolor().hex
        text = f'<span class="tinted" style="--tint:{tint}">{text}</span>'
    if style.dim:
        text = f'<span class="muted">{text}</span>'
    return f"<b>{text}</b>" if style.bold else text
