"""Running a lesson's cells as the reader has edited them, and moving its live figures."""

import ast
import copy
import inspect
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from rich.console import Console

from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.guesses import AnswerKind
from neuralkit.course.lessons.parsing import Cell, Prediction
from neuralkit.course.tracebacks import described, last_line
from neuralkit.language import _, current_language
from neuralkit.scenes import LiveFigure
from neuralkit.site.browser.transcript import Piece, recording

Codes = Sequence[Sequence[Any]]  # a lesson's cells so far: for each, its step's number and its code
Call = Generator[dict[str, Any], None, dict[str, Any]]  # it yields its progress, and then replies


def run_cell(codes: Codes, show_value: bool = False) -> Call:
    """Run the last of a lesson's cells so far, on the values that the others leave."""
    lesson, (cells, places) = _lesson(), _cells(codes)
    if show_value:
        cells[-1] = Cell(showing_value(cells[-1].code), cells[-1].file)
    lesson.drawn_by = ()
    for count in range(lesson.rewind(cells) + 1, len(cells) + 1):
        yield {"step": codes[count - 1][0], "share": (count - 1) / len(cells)}
        is_last = count == len(cells)
        pieces, problem = _attempt(partial(lesson.run_last, cells[:count]), places, films=is_last)
        if problem and not is_last:
            return {"problem": problem}
    lesson.drawn_by, lesson.figures = codes, [piece.figure for piece in pieces if piece.figure]
    return _reply(pieces, problem)


def mark_edited(codes: Codes, prediction: dict[str, Any], guess: str) -> Call:
    """Run a prediction's cell, and mark a guess against what the reader's code gives."""
    reply = yield from run_cell(codes)

    def mark() -> None:  # the lesson's remarks on wrong guesses are about its own numbers
        asked = Prediction("", prediction["expression"], AnswerKind(**prediction["kind"]))
        reply["verdict"] = asdict(_lesson().cells.mark(asked, guess))

    reply["problem"] = reply["problem"] or _attempt(mark, {})[1]
    return reply


def move_figure(codes: Codes, number: int, values: dict[str, Any], inputs: list[list[Any]]) -> Call:
    """Return the view of one of a cell's live figures, after the reader's inputs.

    The page keeps the controls' values, so that they outlast a restart of Python.
    """
    lesson, reply = _lesson(), dict[str, Any]()
    if lesson.drawn_by != codes and (problem := (yield from run_cell(codes))["problem"]):
        return {"problem": problem}

    def move() -> None:
        figure = lesson.figures[number]
        for name, value in values.items():
            figure.set(name, value)
        for method, *given in inputs:  # set, pointer or reset
            getattr(figure, method)(*given)
        reply["view"] = figure.view()

    return {"problem": _attempt(move, _cells(codes)[1], films=False)[1]} | reply


def showing_value(code: str) -> str:
    """Return code that also shows the value of its last statement, if that is an expression."""
    with suppress(SyntaxError, ValueError, IndexError, MemoryError, RecursionError):
        if isinstance(last := ast.parse(code).body[-1], ast.Expr):
            *above, line = code.encode().splitlines(keepends=True)[: last.lineno]
            before = b"".join([*above, line[: last.col_offset]]).decode()
            return f"{before}__import__('sys').displayhook(({ast.get_source_segment(code, last)}))"
    return code  # running it will report any fault


def shown_by(work: Callable[[], object], places: Mapping[str, str]) -> dict[str, Any]:
    """Do the work, and return what it shows. `places` has a name for each of the reader's files."""
    return _reply(*_attempt(work, places))


def _attempt(
    work: Callable[[], object], places: Mapping[str, str], *, films: bool = True
) -> tuple[list[Piece], str]:
    """Return what the work shows, and what went wrong, if anything did."""
    with recording(films=films, echo=films) as transcript:
        try:
            work()
        except BaseException as error:
            return transcript.shown(), _explained(error, places)
    return transcript.shown(), ""


def _reply(pieces: list[Piece], problem: str) -> dict[str, Any]:
    contents = [{"kind": piece.kind, "content": piece.content()} for piece in pieces]
    return {"pieces": contents, "problem": problem}


def _cells(codes: Codes) -> tuple[list[Cell], dict[str, str]]:
    """Return the cells, and what an error calls each. The last is in view, and needs no name."""
    cells = [Cell(code, f"<cell {place}>") for place, (_step, code) in enumerate(codes)]
    names = [_("Step {number}").format(number=step) for step, _code in codes[:-1]]
    return cells, {cell.file: name for cell, name in zip(cells, [*names, ""], strict=True)}


class _Lesson:
    """A lesson's values, with a copy after each cell, so that running a cell twice is as once."""

    def __init__(self) -> None:
        self.cells = Cells(current_language.get())
        self.left_by: dict[tuple[Cell, ...], dict[str, Any]] = {(): dict(self.cells.values)}
        self.drawn_by: Codes = ()  # the cells that gave the values, and the figures
        self.figures: list[LiveFigure] = []

    def rewind(self, cells: list[Cell]) -> int:
        """Restore the latest values from before the last cell. Return how many cells made them."""
        self.left_by = {
            ran: values
            for ran, values in self.left_by.items()
            if all(one == other for one, other in zip(ran, cells, strict=False))
        }
        done = max((ran for ran in self.left_by if len(ran) < len(cells)), key=len)
        self.cells.values.clear()  # the cells' functions hold on to this very dictionary
        self.cells.values.update(_copied(self.left_by[done]))
        return len(done)

    def run_last(self, cells: list[Cell]) -> None:
        """Run the last of these cells, and keep what it leaves for the next."""
        self.cells.run(cells[-1])
        with suppress(Exception):  # a generator cannot be copied, so its cell will run again
            self.left_by[tuple(cells)] = _copied(self.cells.values)


_lesson = cache(_Lesson)  # a worker serves one page


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    owners = [getattr(value, "__self__", value) for value in values.values()]
    shared = [each for each in owners if inspect.ismodule(each) or isinstance(each, Console)]
    return copy.deepcopy(values, {id(each): each for each in [*shared, values.get("__builtins__")]})


def _explained(error: BaseException, places: Mapping[str, str]) -> str:
    """Return the error, with the last line of the reader's that it came through."""
    said = described(error)
    if isinstance(error, ImportError) and re.search(r"matplotlib|\bplots\b", said):
        said = _(
            "matplotlib and neuralkit.plots cannot run in a browser. "
            "Draw a scene instead, as in draw(scenes.scatter(X))."
        )
    if not (last := last_line(error, lambda file: file in places)):
        return said
    file, line = last
    place = _("{place}, line {line}") if places[file] else _("Line {line}")
    return f"{place.format(place=places[file], line=line)}: {said}"
