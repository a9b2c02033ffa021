"""One student's grade: the checks' points and the instructor's, less any penalty for lateness.

The instructor's come from a table, which grading reads and never changes.
"""

import math
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from neuralkit.course.exercises.master import suggestion
from neuralkit.course.grading.assignment import column_of
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import NameIndex, Student, canonical, read_time
from neuralkit.course.grading.scoring import Work
from neuralkit.course.grading.submissions import Submission
from neuralkit.io import read_rows, write_csv
from neuralkit.language import _

HUMAN_MARKS = "human-marks.csv"
OVERRIDE = "override: "
TOTAL, DAYS_LATE, EXTENSION = OVERRIDE + "total", "days late", "extension in days"
EXCUSED = "EX"  # in place of a total, as in Canvas
_WORTH = re.compile(r"\s*\([\d.]+\)$")  # shown in a heading, and no part of its name


@dataclass
class Entry:
    """One student's row."""

    numbers: dict[str, float] = field(default_factory=dict)  # by column, where filled in
    comment: str = ""
    is_excused: bool = False

    def override(self, exercise: str) -> float | None:
        return self.numbers.get(OVERRIDE + column_of(exercise))


@dataclass
class Grade:
    """All that decides one student's mark."""

    key: Key
    submission: Submission
    work: Work
    entry: Entry = field(default_factory=Entry)
    held: str = ""  # the mark that the platform's export has already

    def __post_init__(self) -> None:
        numbers, who = self.entry.numbers, self.submission.student
        absent = self.is_excused or (numbers.get(TOTAL) == 0 and not self.submission.files)
        if absent and any(numbers[name] for name in numbers.keys() - {DAYS_LATE, EXTENSION}):
            total = EXCUSED if self.is_excused else 0
            raise ValueError(f"{who} has points, yet a total of {total}. Change one or the other.")

    @property
    def student(self) -> Student:
        return self.key.roster.get(self.submission.student, Student())

    @property
    def is_missing(self) -> bool:
        """Whether there is no work, and no mark for work that came in some other way."""
        if self.key.minutes:  # an exam's empty row may only be a paper that is still on the pile
            return False
        return not self.submission.files and self.entry.numbers.keys() <= {DAYS_LATE, EXTENSION}

    @property
    def is_excused(self) -> bool:
        return self.entry.is_excused or (self.held == EXCUSED and TOTAL not in self.entry.numbers)

    @cached_property
    def points(self) -> dict[str, float | None]:
        """The points for each exercise and question, or None where there are none yet."""
        points = {}
        on_paper = "paper" in self.key.forms and not self.submission.files and not self.is_missing
        for name, score in self.work.scores.items():
            waiting = self.key.points[name] and (score.undecided or on_paper)
            earned = None if waiting else self.key.earned(name, score)
            given = self.entry.override(name)
            points[name] = earned if given is None else given
        for question in self.key.questions:
            given_marks = self.work.marks | self.entry.numbers
            marks = [given_marks.get(part.column) for part in question.criteria]
            waiting = None in marks and not self.is_missing
            points[question.name] = None if waiting else round(sum(filter(None, marks)), 2)
        return points

    @property
    def handed_in(self) -> datetime | None:
        """When the work came, if the platform says."""
        times = [read_time(self.student.handed_in), *(one.time for one in self.submission.origins)]
        return max(filter(None, times), default=None)

    @property
    def days_late(self) -> int | None:
        """The days begun after the due date and any extension, or None if they are unknown."""
        days = self.entry.numbers.get(DAYS_LATE)
        if days is None and self.key.due and self.handed_in:
            days = (self.handed_in - datetime.fromisoformat(self.key.due)) / timedelta(days=1)
        unreadable = self.key.due and self.student.handed_in
        if days is None and (unreadable or any(one.late for one in self.submission.origins)):
            return None
        return max(math.ceil((days or 0) - self.entry.numbers.get(EXTENSION, 0)), 0)

    @property
    def penalty(self) -> float | None:
        """The percentage taken off, or None while it cannot be told."""
        rate, most = self.key.late_penalty, self.key.late_limit
        if self.days_late is not None:
            return min(rate * self.days_late, most)
        surely_late = not self.student.handed_in and EXTENSION not in self.entry.numbers
        return min(rate, most) if not rate or (rate >= most and surely_late) else None

    @property
    def total(self) -> float | None:
        """The mark so far, or None while an exercise's points or the penalty are undecided."""
        if TOTAL in self.entry.numbers:
            return self.entry.numbers[TOTAL]
        if self.is_excused or (self.is_missing and self.held.strip("0.,")):
            return None  # the platform's own mark stands
        points = self.points
        if self.penalty is None or any(points[name] is None for name in self.work.scores):
            return None
        return round(sum(filter(None, points.values())) * (100 - self.penalty) / 100, 2)

    @property
    def is_final(self) -> bool:
        """Whether the total, or the excuse, may go to the platform and to the student."""
        return self.is_excused or (self.status in ("graded", "missing") and self.total is not None)

    @property
    def left_out(self) -> list[str]:
        """What the student is told of files that could have changed the mark."""
        problems = [file.problem for file in self.submission.files if file.problem]
        unread = [file.name for file in self.work.unread if not file.problem][:10]
        if unread and self._lost:
            problems.append(_("Not marked: {files}.").format(files=", ".join(unread)))
        return problems[:10]

    @property
    def doubts(self) -> list[str]:
        """Why the instructor should look at this mark."""
        doubts = [*self.submission.doubts, *self.left_out]
        if unsure := [name for name in self._lost if name in self.work.unsure]:
            doubts.append(f"Some work may have been missed: look for {', '.join(unsure)}.")
        if self.submission.files and self._lost and not (self.work.versions or doubts):
            doubts.append("None of the work that was asked for is there.")
        written = [part.column for one in self.key.questions for part in one.criteria]
        if self._lost and not self.submission.files and "paper" not in self.key.forms:
            if any(map(self.entry.numbers.get, written)):
                doubts.append("You gave written marks, but none of this student's files is here.")
            elif self.student.handed_in:
                doubts.append("Moodle shows a submission, but none of its files is here.")
        return doubts + self._doubts_of_lateness

    @property
    def _doubts_of_lateness(self) -> list[str]:
        student, entered = self.student, self.entry.numbers
        if DAYS_LATE in entered and self.days_late and not self.key.late_penalty:
            return [f"No late_penalty is set. Set one and assign again, or clear {DAYS_LATE!r}."]
        if self.penalty is None:
            why = f"Cannot read the time {student.handed_in!r}." * bool(student.handed_in)
            return [f"{why or 'It came late.'} Enter how late, under {DAYS_LATE!r}."]
        if self.penalty and student.has_own_deadline and {EXTENSION, DAYS_LATE}.isdisjoint(entered):
            return [f"Moodle shows an extension. Enter it, under {EXTENSION!r}."]
        timed = self.key.due and self.key.late_penalty and student.platform == "moodle worksheet"
        if timed and self.submission.files and not self.handed_in and DAYS_LATE not in entered:
            return ["The worksheet does not say when it came. Name a newer one with --students."]
        return []

    @property
    def _lost(self) -> list[str]:
        """The exercises that lost points, and are yet to be looked at."""
        failed = [name for name, score in self.work.scores.items() if score.failures]
        return [it for it in failed if self.key.points[it] and self.entry.override(it) is None]

    @cached_property
    def status(self) -> str:
        """One of "graded", "missing", "excused", "to mark", and "review" for what needs a look."""
        if self.is_excused:
            return "excused"
        if TOTAL in self.entry.numbers:
            return "graded"
        lost = [self.work.scores[name] for name in self._lost]
        if self.doubts or any(score.undecided or score.remark for score in lost):
            return "review"
        if self.is_missing:
            return "missing"
        return "to mark" if None in self.points.values() else "graded"


def number_columns(key: Key) -> dict[str, float]:
    """Return each column that takes a number, with the most that it may hold."""
    written = {part.column: part.points for one in key.questions for part in one.criteria}
    overrides = {OVERRIDE + column_of(name): points for name, points in key.points.items()}
    if key.minutes:  # in the order of the paper
        return overrides | written | {TOTAL: key.out_of}
    return written | {DAYS_LATE: math.inf, EXTENSION: math.inf} | overrides | {TOTAL: key.out_of}


def _heading(key: Key, column: str) -> str:
    """Return a column's heading. The points of an exam's questions override nothing."""
    return column.removeprefix(OVERRIDE) if key.minutes and column != TOTAL else column


def table_of(folder: Path) -> Path:
    """Return the table beside a key, or the workbook as which a spreadsheet has saved it."""
    saved = [(folder / HUMAN_MARKS).with_suffix(end) for end in (".csv", ".xlsx", ".ods", ".xls")]
    used = [file for file in saved if has_entries(file)]
    if len(used) > 1:
        raise ValueError(
            f"{used[0]} and {used[1].name} both hold marks. Keep them all in one, and move the "
            "other out of that folder."
        )
    return (used or saved)[0]


def has_entries(path: Path) -> bool:
    if not path.exists():
        return False
    header, *body = [cells for _, cells in read_rows(path)] or [["student", "name"]]
    return header[:2] != ["student", "name"] or any(any(cells[2:]) for cells in body)


def start_table(path: Path, key: Key, students: list[str]) -> None:
    """Write an empty table, unless there is one in which anything has been entered."""
    if has_entries(path):
        return
    columns = [(_heading(key, name), most) for name, most in number_columns(key).items()]
    headings = [name if math.isinf(most) else f"{name} ({most:g})" for name, most in columns]
    blanks = [None] * (len(headings) + 1)
    rows = [[one, key.roster.get(one, Student()).name, *blanks] for one in students]
    write_csv(path, ["student", "name", *headings, "comment"], rows)


def read_entries(path: Path, key: Key, students: list[str]) -> dict[str, Entry]:
    """Return each student's entry. Anything that was typed and cannot be used is a ValueError."""
    entries: dict[str, Entry] = {}
    (_, header), *rows = (read_rows(path) if path.exists() else []) or [(0, [])]
    limits = number_columns(key)
    known = {canonical(column): column for column in ["student", "name", "comment", *limits]}
    known |= {canonical(_heading(key, column)): column for column in limits}
    index = NameIndex({one: key.roster.get(one, Student()) for one in students})
    for number, cells in rows:
        entry, place, typed, name = Entry(), f"{path}, row {number}", "", ""
        for heading, text in zip([*header, *[""] * len(cells)], cells, strict=False):
            column = known.get(canonical(_WORTH.sub("", heading)))
            if column == "student":
                typed = text
            elif column == "name":
                name = text
            elif column == "comment":
                entry.comment = text
            elif column == TOTAL and text.upper() == EXCUSED:
                entry.is_excused = True
            elif text and column in limits:
                entry.numbers[column] = typed_number(text, limits[column], f"{place}, {heading}")
            elif text and not column and not canonical(heading).startswith("note"):
                raise ValueError(
                    f"{place}: this assignment has no column {heading!r}."
                    f"{suggestion(heading, limits)} Head a column of your own with notes."
                )
        if entry != Entry():
            mangled = re.fullmatch(r"(\d([.,]\d+)?E\+\d+)?", typed)  # a long id, as Excel saves it
            student = one_student(name if mangled and name else typed, students, index, place)
            if student not in (index.exactly(name) or {student}):
                raise ValueError(f"{place}: {typed} is not the id of {name}. Whose row is this?")
            if student in entries:
                raise ValueError(f"{place}: {student} has two rows. Join them.")
            entries[student] = entry
    return entries


def typed_number(text: str, most: float, place: str) -> float:
    """Return the number in a cell, which has a decimal point or a decimal comma."""
    if not re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text):
        hint = f" For an absent student, enter 0 or {EXCUSED}." * (TOTAL in place)
        raise ValueError(f"{place}: {text!r} is not a number.{hint}")
    if (number := float(text.replace(",", "."))) > most:
        raise ValueError(f"{place}: {text} is more than {most:g}.")
    return number


def as_typed(number: float) -> Fraction:
    """Return the number as its decimals say, and not as a float holds it."""
    return Fraction(str(number))


def half_up(number: Fraction) -> float:
    """Return the number to two decimals. A half goes up, as at school."""
    return math.floor(100 * number + Fraction(1, 2)) / 100


def one_student(typed: str, students: list[str], index: NameIndex, place: str) -> str:
    """Return the student whom a cell names."""
    # A spreadsheet drops an id's leading zeros.
    unpadded = {one for one in students if typed and one.lstrip("0") == typed}
    found = {typed} & set(students) or index.exactly(typed) or unpadded
    if len(found) != 1:
        raise ValueError(f"{place}: {typed!r} is not one student of this class.")
    return min(found)
