"""Running code that the reader has edited, and saying what it showed or where it failed."""

import copy
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any

from rich.console import Console

from neuralkit.course.lessons.cells import Cells
from neuralkit.course.lessons.parsing import Cell
from neuralkit.course.tracebacks import described, last_line
from neuralkit.language import _, current_language
from neuralkit.site.browser.no_figures import Undrawn
from neuralkit.site.browser.transcript import recording


def run_cell(codes: list[str]) -> dict[str, Any]:
    """Run the last of a lesson's cells so far, on the values that the others leave."""
    cells = [Cell(code, f"<cell {number}>") for number, code in enumerate(codes, start=1)]
    places = {x.file: _("Step {number}").format(number=n) for n, x in enumerate(cells, start=1)}
    places[cells[-1].file] = ""
    lesson = _lesson()
    caught_up = shown_by(partial(lesson.catch_up, cells[:-1]), places, films=False)
    if caught_up["problem"]:
        return {"problem": caught_up["problem"]}
    return shown_by(partial(lesson.cells.run, cells[-1]), places)


def shown_by(
    work: Callable[[], object], places: Mapping[str, str], *, films: bool = True
) -> dict[str, Any]:
    """Do the work, and return what it shows. `places` has a name for each of the reader's files."""
    problem, calls = "", Undrawn.calls
    with recording(films=films) as transcript:
        try:
            work()
        except BaseException as error:
            problem = _explained(error, places)
    pieces = [
        {"kind": piece.kind, "content": piece.film() if piece.scenes else piece.html()}
        for piece in transcript.shown()
    ]
    return {"pieces": pieces, "problem": problem, "drew": Undrawn.calls > calls}


class _Lesson:
    """A lesson's values, with a copy to go back to, so that running a cell twice is as once."""

    def __init__(self) -> None:
        self.cells = Cells(current_language.get())
        self.above: list[Cell] = []  # the cells that have run
        self.left = dict(self.cells.values)  # a copy of the values that they left

    def catch_up(self, above: list[Cell]) -> None:
        if self.above != above[: len(self.above)]:
            self.above, self.left = [], Cells(self.cells.language).values
        self.cells.values.clear()  # the cells' functions hold on to this very dictionary
        self.cells.values.update(_copied(self.left))
        for cell in above[len(self.above) :]:
            self.cells.run(cell)
        with suppress(TypeError):  # a generator cannot be copied, so its cell will run again
            self.above, self.left = above, _copied(self.cells.values)


_lesson = cache(_Lesson)  # a worker serves one page


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    owners = [getattr(value, "__self__", value) for value in values.values()]
    shared = [each for each in owners if inspect.ismodule(each) or isinstance(each, Console)]
    return copy.deepcopy(values, {id(each): each for each in [*shared, values.get("__builtins__")]})


def _explained(error: BaseException, places: Mapping[str, str]) -> str:
    """Return the error, with the last line of the reader's that it came through."""
    if not (last := last_line(error, lambda file: file in places)):
        return described(error)
    file, line = last
    place = _("{place}, line {line}") if places[file] else _("Line {line}")
    return f"{place.format(place=places[file], line=line)}: {described(error)}"
