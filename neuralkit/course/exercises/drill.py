"""An exercise done by hand, with fresh numbers each time: for the terminal and the browser."""

import ast
import math
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import credit_of, show
from neuralkit.course.exercises.marks import RIGHT, WRONG, Verdict, mark
from neuralkit.course.exercises.master import Master, called, read_source, suggestion
from neuralkit.course.exercises.running import Run
from neuralkit.course.exercises.solutions import build_task, definition, working
from neuralkit.course.exercises.task import Check, Task, decode, plain, shape
from neuralkit.course.lessons.catalogue import Course, split_name
from neuralkit.course.lessons.guesses import AnswerKind, numbers_in
from neuralkit.course.lessons.progress import is_done
from neuralkit.history import Note, latest, notes
from neuralkit.language import _


def all_drills(course: Course) -> dict[str, Master]:
    """Return the exercises that are done by hand and can draw fresh numbers, by name."""
    paths = [path for path in course.exercises if re.search("by hand['\"]", read_source(path))]
    return {one.name: one for one in map(Master.read, paths) if is_drill(one)}


def is_drill(master: Master) -> bool:
    return definition(master).kind == "by hand" and bool(definition(master).draw)


def drills_of(course: Course, wanted: str | None = None) -> dict[str, Master]:
    """Return the drills of an exercise, a lesson or an exam, or else those that are due."""
    if wanted in (drills := all_drills(course)):
        return {wanted: drills[wanted]}
    if wanted is None:
        lessons = list(filter(is_done, course.lessons)) or course.core
        paths = [path for lesson in lessons for path in course.exercises_of(lesson)]
        names = {*(split_name(path)[1] for path in paths), *latest(notes("drill"))}
        names = names & drills.keys() or set(drills)
    elif exam := {path.stem: path for path in LESSONS.glob("assignments/*")}.get(wanted):
        names = {one["name"] for one in tomllib.loads(read_source(exam))["exercise"]}
    else:
        names = set(called(wanted, {name: one.path for name, one in drills.items()}))
    if found := {name: master for name, master in drills.items() if name in names}:
        return found
    told = _("There is no drill for {name!r}.").format(name=wanted or course.title)
    numbers = ", ".join(dict.fromkeys(split_name(one.path)[0] for one in drills.values()))
    others = " " + _("These lessons have one: {numbers}.").format(numbers=numbers)
    raise ValueError(told + (suggestion(wanted or "", drills) or others * bool(drills)))


def most_needed(names: list[str], history: list[Note], seed: int | None = None) -> str:
    """Return a drill that last went wrong, or else the one unseen for longest. A seed overrules."""
    if seed is not None:
        return Random(seed).choice(names)
    last = {name: (note.score >= 1, note.time) for name, note in latest(history).items()}
    return min(names, key=lambda name: last.get(name, (True, 0)))


@dataclass
class Blank:
    """The place for one answer."""

    name: str
    form: str  # what the student is told to write
    shape: tuple[int, ...] | None  # or None, where its size is for the student to find
    sort: str  # "numbers", "rows" or "text"

    @property
    def rows(self) -> int:
        return self.shape[0] if self.shape and self.shape[1:] else 1

    def read(self, parts: list[str]) -> Any:
        """Return the value that was typed in equal parts: whole, by rows, or number by number."""
        if not any(map(str.strip, parts)):
            return ...
        if self.shape is None:
            return self._read_freely(" ".join(parts).strip())
        count, numbers = math.prod(self.shape) // len(parts), list[Any]()
        for text in parts:
            numbers += numbers_in(text, count) if text.strip() else [math.nan] * count
            if text.strip() and not numbers_in(text, count):
                wanted = AnswerKind("number", count).hint()
                raise ValueError(_("{reply!r} is not {wanted}.").format(reply=text, wanted=wanted))
        return np.array(numbers, dtype=float).reshape(self.shape).tolist()

    def _read_freely(self, text: str) -> Any:
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            if text[0] in "[(" or self.sort == "text":
                return plain(ast.literal_eval(text))
        if self.sort == "text":
            return text
        rows = []
        for row in filter(str.strip, text.split(";") if self.sort == "rows" else [text]):
            # Among spaces a comma is a decimal point, and without them it parts the numbers.
            words = re.split(r",?\s+" if " " in row.strip() else ",", row.strip())
            rows.append(Blank(self.name, "", (len(words),), "numbers").read(words))
        return rows if self.sort == "rows" else rows[0]


class Drill:
    """One question, in the current language. The seed decides its numbers."""

    def __init__(self, master: Master, seed: int | None = None) -> None:
        self.master, self.seed = master, Random().randrange(100_000) if seed is None else seed
        self.task = task = build_task(master, f"drill {self.seed}")
        self.title, _gap, self.statement = master.statement.partition("\n\n")
        self.given = {name: printed(value) for name, value in task.numbers.items()}
        self.blanks = [_blank(task, check) for check in task.checks]

    def marked(self, typed: list[list[str]]) -> dict[str, Any]:
        """Return the score, and how each entry went. What cannot be read is a ValueError."""
        answers = {it.name: it.read(parts) for it, parts in zip(self.blanks, typed, strict=True)}
        list((run := Run(self.task, Path(self.task.name), [])).calling(answers))
        marked = mark(self.task, run)
        headline = _("Score: {percent}%").format(percent=math.floor(100 * marked.share + 1e-9))
        return {
            "score": round(marked.share, 4),
            "headline": _("All correct.") if marked.passed else headline,
            "answers": list(map(_outcome, marked.verdicts, self.blanks)),
        }

    def solution(self) -> list[str]:
        """Return the arithmetic, and then the answers."""
        answers = [named(one.name, printed(decode(one.expected))) for one in self.task.checks]
        return [*working(self.master, self.task), "", *answers]


def _blank(task: Task, check: Check) -> Blank:
    value, form = plain(decode(check.expected)), wanted_form(task, check)
    sort = "numbers" if shape(value) is not None and not isinstance(value, bool) else "text"
    if isinstance(value, list) and all(map(shape, value)):
        sort = "rows"
    is_free = sort == "text" or (
        isinstance(value, list) and (check.judge or check.up_to == "order")
    )
    if sort == "rows" and (is_free or shape(value) is None):
        form += " " + _("Or type the rows with ; between them.")
    return Blank(check.name, form.strip(), None if is_free else shape(value), sort)


def _outcome(verdict: Verdict, blank: Blank) -> dict[str, Any]:
    value = decode(verdict.value)
    if is_blank := str(value) == "ellipsis":
        value = np.full(blank.shape or (), math.nan)
    numbers = [value] if blank.shape is None else np.ravel(value).tolist()
    entries = verdict.entries or (WRONG if verdict.fault else RIGHT,)
    told = [credit_of(verdict) or verdict.fault or _("Right.")]
    if verdict.mistake and not is_blank:
        told.append(_("Likely cause: {cause}").format(cause=verdict.mistake))
    return {
        "yours": [" ".join(show(one).split()).replace("nan", "…") for one in numbers],
        "entries": entries * (len(numbers) // len(entries)),
        "told": " ".join(told),
    }


def wanted_form(task: Task, check: Check) -> str:
    """Return the comment above an answer, which says what form it takes."""
    found = re.search(rf"(?m)((?:^# .*\n)*)^{check.name} = \.\.\.", translated(task.starter))
    return " ".join(re.sub(r"(?m)^# ", "", found[1]).split()) if found else ""


def printed(value: Any) -> str:
    """Return a value to print, with a table set out in rows."""
    if shape(value) is None or isinstance(value, bool):
        return show(plain(value))
    return show(np.array(value, dtype=float).round(6) if shape(value) else round(float(value), 6))


def named(name: str, value: str) -> str:
    """Return `name = value`, with a table's rows in line."""
    return f"{name} = " + value.replace("\n", "\n" + " " * (len(name) + 3))
