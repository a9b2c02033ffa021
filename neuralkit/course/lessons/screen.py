"""The reader's terminal: prose and code that never scroll away unread, and waiting for Enter."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TextIO

from rich.console import RenderableType
from rich.control import Control
from rich.markdown import Markdown
from rich.segment import ControlType
from rich.syntax import Syntax
from rich.text import Text
from rich.theme import Theme

from neuralkit.course.lessons.formulas import without_latex
from neuralkit.language import _
from neuralkit.terminal import can_animate, legible, make_console

WIDEST = 80  # longer lines of prose are harder to read
_GLUE = ",~"  # stands for a comma and a space at which no line may break, as in (1, -1)


class LeavingError(Exception):
    """The reader typed q, or the input ended."""


class CountingStream:
    """A stream that counts the lines written to it."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.lines, self.total = stream, 0, 0

    def write(self, text: str) -> int:
        self.lines += text.count("\n")
        self.total += text.count("\n")
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def folded(line: Text, width: int) -> Iterator[Text]:
    """Break long code at spaces: best inside the fewest brackets, and there best after a comma."""

    def awkwardness(at: int) -> tuple[int, bool]:
        before = line.plain[:at]
        return sum(map(before.count, "([{")) - sum(map(before.count, ")]}")), before[-1] != ","

    margin = " " * (len(line) - len(line.plain.lstrip()) + 4)
    places = range(width, max(width // 2, len(margin)), -1)
    while len(line) > width and (spaces := [at for at in places if line.plain[at] == " "]):
        cut = min(spaces, key=awkwardness)
        yield line[:cut]
        line = Text(margin) + line[cut + 1 :]
    yield line


class Screen:
    """Shows a lesson on standard output. It pauses only if a person is at both ends."""

    def __init__(self, pause: bool) -> None:
        self.pauses = pause and all(end and end.isatty() for end in (sys.stdin, sys.stdout))
        self.stream: Any = CountingStream(sys.stdout)  # its count restarts at each pause
        self.console = make_console(file=self.stream, theme=Theme({"markdown.code": "cyan"}))
        self.wait: Callable[[str], object] = self.read  # what a pause does with its prompt
        if self.pauses:
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` the arrow keys)

    def turn_page(self) -> None:
        """Scroll what has been read off the top, where it is kept."""
        if self.pauses and can_animate(self.console):
            self.console.line(self.console.height - 1)
            self.console.control(Control.home())
            self.stream.lines = 0

    def heading(self, text: str, place: str) -> None:
        """Start a step."""
        rule = "─" * (self._width - len(text) - len(place) - 5)
        self.show(Text.assemble(("── ", "dim"), (text, "bold"), (f" {rule} {place}", "dim")))

    def prose(self, text: str) -> RenderableType:
        """Return a paragraph of Markdown to show. An indented one keeps its layout."""
        is_laid_out = text.startswith("    ")
        text = legible(text if is_laid_out else without_latex(text), self.console.encoding)
        glued = re.sub(r"(?<=\d), (?=[-+]?\d)", _GLUE, text)
        return Text(text) if is_laid_out else Markdown(glued)

    def code(self, source: str, caption: str = "") -> Text:
        """Return Python to show, behind a bar. A dot in its place marks the rest of a long line."""
        source = legible(source, self.console.encoding)
        coloured = Syntax("", "python", theme="ansi_dark").highlight(source)
        lines = [
            Text.assemble(("· " if is_rest else "│ ", "dim"), part)
            for line in coloured.split("\n")
            for is_rest, part in enumerate(folded(line, self.console.width - 2))
        ]
        return Text("\n").join([Text(caption, style="dim"), *lines] if caption else lines)

    def show(self, *paragraphs: RenderableType) -> None:
        """Show paragraphs that belong on one screen, with a blank line under each."""
        lines = [line for paragraph in paragraphs for line in (*self._lines(paragraph), Text())]
        self.make_room(len(lines) - 1)
        self.console.print(*lines, sep="\n", soft_wrap=True)

    def _lines(self, paragraph: RenderableType) -> list[Text]:
        width = self.console.width if isinstance(paragraph, Text) else self._width
        options = self.console.options.update(width=width)
        lines = [
            Text.assemble(*((part.text.replace(_GLUE, ", "), part.style or "") for part in line))
            for line in self.console.render_lines(paragraph, options, pad=False)
        ]
        for line in lines:
            line.rstrip()
        return lines if lines[0] else lines[1:]  # Markdown opens a list with a blank line

    def is_too_full_for(self, lines: int) -> bool:
        """Return whether so many lines, a blank one and a prompt would push unread lines away."""
        return bool(self.stream.lines + lines + 2 > self.console.height)

    def make_room(self, lines: int) -> None:
        """Pause, unless there is room for this many lines."""
        if self.is_too_full_for(lines):
            self.pause()

    def end_output(self) -> None:
        """Leave a blank line under a cell's output, once a screenful of it has been read."""
        self.make_room(0)
        self.console.line()
        if self.stream.lines == 1:  # a blank line alone is nothing to wait for
            self.stream.lines = 0

    def note(self, text: str, style: str = "cyan") -> None:
        """Show one of the runner's own lines, unwrapped, so that a path in it can be copied."""
        self.console.print(text, style=style, soft_wrap=True)

    def pause(self, prompt: str = "") -> None:
        """Wait for Enter, if there is anything new to read."""
        if self.stream.lines:
            self.wait(prompt or _("Enter goes on, ? shows what else, q quits"))

    def read(self, prompt: str) -> str:
        """Return what the reader types, and wipe the prompt. Without pauses, return nothing."""
        if not self.pauses:
            return ""
        reply = self.read_line(f"[{prompt}] ")
        if can_animate(self.console):
            self.console.control(
                Control((ControlType.CURSOR_UP, 1), (ControlType.ERASE_IN_LINE, 2))
            )
        self.stream.lines = 0
        return reply.strip()

    def read_line(self, prompt: str) -> str:
        """Return a line as it is typed."""
        try:
            return input(legible(prompt, self.console.encoding))
        except EOFError:
            self.console.print()
            raise LeavingError from None

    @property
    def _width(self) -> int:
        return min(self.console.width, WIDEST)
