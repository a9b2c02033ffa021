"""Taking a lesson with no reader: to catch up with a step, or for its notebook, page or check."""

import io
import mimetypes
import re
import sys
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from neuralkit.course.lessons import parsing
from neuralkit.course.lessons.catalogue import Lesson
from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.guesses import kind_of
from neuralkit.course.lessons.library_source import library_source
from neuralkit.course.lessons.parsing import Cell, Prediction, Section, Try, Why
from neuralkit.course.tracebacks import described, last_line
from neuralkit.language import _
from neuralkit.scenes import LiveFigure, Scene
from neuralkit.terminal import legible, make_console, showing

_PICTURE = re.compile(r"""(?<!`)(?P<start>!\[[^]]*\]\()(?P<file>[^)"]*[^)" ])""")
# Given the step, figure or thing to try whose cell is about to run, it deals with what that shows.
Stage = Callable[[Section | parsing.Figure | Try], AbstractContextManager[object]]


def rehearse(lesson: Lesson, language: str, stage: Stage | None = None) -> list[Section]:
    """Run a lesson and its worked answers. Return its steps, with every quoted value written in.

    Whatever goes wrong is a ValueError that says where. With no stage, nothing is shown, and each
    live figure is tried at the ends of its controls.
    """
    stage = stage or (lambda step: unseen(_try_out))
    sections, cells = parsing.read_sections(lesson, language), Cells(language)
    try:
        for section in sections:
            section.blocks[:] = [_played(block, section, cells, stage) for block in section.blocks]
        for section in sections:  # worked answers start from the end of the lesson
            for thing in parsing.things_to_try([section]):
                with stage(thing):
                    thing.answer[:] = cells.work_out(thing)
    except (Exception, SystemExit) as error:
        line = last_line(error, lambda file: file in (str(lesson.script), str(lesson.answers)))
        place = f"{line[0]}:{line[1]}" if line else section.key
        raise ValueError(f"{lesson.prose(language)}: {place}: {described(error)}") from error
    return sections


def _played(block: parsing.Block, section: Section, cells: Cells, stage: Stage) -> parsing.Block:
    match block:
        case parsing.Paragraph(text, latex):
            text = _with_pictures(cells.fill(text), Path(section.cell.file).parent)
            return parsing.Paragraph(text, cells.fill(latex))
        case parsing.LabLink(name, text):
            return parsing.LabLink(name, cells.fill(text))
        case Try(question=question):
            return replace(block, question=cells.fill(question))
        case parsing.Source(name):
            library_source(name, cells.language)  # so that a wrong name is told with its place
        case parsing.Figure(name, text, cell):
            with stage(block):
                cells.run(cell)
            return parsing.Figure(name, cells.fill(text), cell)
        case parsing.CellRun():
            with stage(section):
                cells.run(section.cell)
        case Prediction(question):
            question = cells.fill(question)
            with stage(section):
                cells.run(section.cell)
            return _settled(block, question, cells)
    return block


def _with_pictures(text: str, folder: Path) -> str:
    """Return Markdown that holds its pictures, so that a page or a notebook needs no other file."""

    def held(found: re.Match[str]) -> str:
        path = folder / unquote(found["file"].strip("<>"))
        kind = mimetypes.guess_type(path)[0] or ""
        if not (path.is_file() and kind.startswith("image/")):
            message = _("There is no picture {name} beside the lesson.")
            raise ValueError(message.format(name=found["file"]))
        return f"{found['start']}data:{kind};base64,{b64encode(path.read_bytes()).decode()}"

    return _PICTURE.sub(held, text)


def _settled(prediction: Prediction, question: str, cells: Cells) -> Prediction:
    def literal(expression: str) -> str:
        return expression and repr(np.asarray(cells.evaluate(expression)).tolist())

    def settled(why: Why) -> Why:
        in_words = why.guess and cells.answer(replace(prediction, answer=why.guess))
        return Why(cells.fill(why.text), literal(why.guess), in_words)

    whys = list(map(settled, prediction.whys))
    if not prediction.answer:
        return Prediction(question, "", prediction.kind, whys)
    in_words = cells.answer(prediction)
    if not cells.mark(prediction, in_words).right:
        message = _("The answer, {answer}, is not of the kind that is declared.")
        raise ValueError(message.format(answer=in_words))
    kind = prediction.kind or kind_of(cells.evaluate(prediction.answer))
    return Prediction(question, literal(prediction.answer), kind, whys, in_words, prediction.answer)


def _try_out(figure: Scene | LiveFigure) -> None:
    if isinstance(figure, LiveFigure):
        for values in ({}, *figure.trials()):
            figure(**values)


def caught_up(earlier: Iterable[Cell], language: str) -> Cells:
    """Return a lesson's variables as they stand after these cells."""
    cells = Cells(language, {"print": _print_legibly})
    for cell in earlier:
        with unseen():
            cells.run(cell)
    return cells


@contextmanager
def unseen(figures: Callable[[Scene | LiveFigure], object] = lambda figure: None) -> Iterator[None]:
    """Discard what the block prints and draws."""
    silent = make_console(file=io.StringIO())
    try:
        with (
            redirect_stdout(_Sink()),
            showing(console=silent, host=lambda board: None, figures=figures),
        ):
            yield
    finally:
        left_open()


def left_open() -> list[Any]:
    """Close and return the figures of a cell that uses matplotlib itself, in place of `draw`."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return []
    figures = list(map(pyplot.figure, pyplot.get_fignums()))
    pyplot.close("all")
    return figures


class _Sink(io.StringIO):
    """Passes for the real output, so that a console which a cell makes now has colours later."""

    def __init__(self) -> None:
        super().__init__()
        self.is_terminal = sys.stdout.isatty()

    def isatty(self) -> bool:
        return self.is_terminal


def _print_legibly(*values: object, **options: Any) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(*(legible(value, encoding) for value in values), **options)
