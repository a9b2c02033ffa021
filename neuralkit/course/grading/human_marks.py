"""The instructor's own table: marks for written work, overrides, lateness and comments.

Grading reads it and never writes to it.
"""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from neuralkit.course.exercises.master import suggestion
from neuralkit.course.grading.assignment import column_of
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import Directory, Student, squeezed
from neuralkit.io import read_rows, write_csv

HUMAN_MARKS = "private/human-marks.csv"
TOTAL, DAYS_LATE, EXTENSION = "override: total", "days late", "extension in days"
_WORTH = re.compile(r"\s*\([\d.]+\)$")  # shown in a heading, and no part of its name


@dataclass
class Entry:
    """One student's row."""

    numbers: dict[str, float] = field(default_factory=dict)  # by column, where filled in
    comment: str = ""

    def override(self, exercise: str) -> float | None:
        return self.numbers.get(_override_column(exercise))


def _override_column(exercise: str) -> str:
    return f"override: {column_of(exercise)}"


def number_columns(key: Key) -> dict[str, float]:
    """Return each column that takes a number, with the most that it may hold."""
    written = {part.column: part.points for one in key.questions for part in one.criteria}
    overrides = {_override_column(name): points for name, points in key.points.items()}
    return written | {DAYS_LATE: math.inf, EXTENSION: math.inf} | overrides | {TOTAL: key.out_of}


def table_in_use(path: Path) -> Path:
    """Return the table, or the workbook as which a spreadsheet has saved it."""
    saved = [path.with_suffix(suffix) for suffix in (".csv", ".xlsx", ".ods", ".xls")]
    used = [file for file in saved if _has_entries(file)]
    if len(used) > 1:
        raise ValueError(
            f"{used[0]} and {used[1].name} both hold marks. Keep them all in one, and move the "
            "other out of that folder."
        )
    return next(iter(used), path)


def _has_entries(path: Path) -> bool:
    if not path.exists():
        return False
    header, *body = [cells for _, cells in read_rows(path)] or [["student", "name"]]
    return header[:2] != ["student", "name"] or any(any(cells[2:]) for cells in body)


def start_table(path: Path, key: Key, students: list[str]) -> None:
    """Write an empty table, unless there is one in which anything has been entered."""
    if _has_entries(path):
        return
    headings = [
        column if math.isinf(most) else f"{column} ({most:g})"
        for column, most in number_columns(key).items()
    ]
    blanks = [None] * (len(headings) + 1)
    rows = [[one, key.roster.get(one, Student()).name, *blanks] for one in students]
    write_csv(path, ["student", "name", *headings, "comment"], rows)


def read_entries(path: Path, key: Key, students: list[str]) -> dict[str, Entry]:
    """Return each student's entry. Anything that was typed and cannot be used is a ValueError."""
    entries: dict[str, Entry] = {}
    (_, header), *rows = (read_rows(path) if path.exists() else []) or [(0, [])]
    limits = number_columns(key)
    known = {squeezed(column): column for column in ["student", "name", "comment", *limits]}
    directory = Directory({one: key.roster.get(one, Student()) for one in students})
    for number, cells in rows:
        entry, place, typed, name = Entry(), f"{path}, row {number}", "", ""
        for heading, text in zip([*header, *[""] * len(cells)], cells, strict=False):
            column = known.get(squeezed(_WORTH.sub("", heading)))
            if column == "student":
                typed = text
            elif column == "name":
                name = text
            elif column == "comment":
                entry.comment = text
            elif text and column in limits:
                entry.numbers[column] = _number(text, limits[column], f"{place}, {column}")
            elif text and not column and not squeezed(heading).startswith("note"):
                raise ValueError(
                    f"{place}: this assignment has no column {heading!r}."
                    f"{suggestion(heading, limits)} Head a column of your own with notes."
                )
        if entry != Entry():
            mangled = re.fullmatch(r"(\d([.,]\d+)?E\+\d+)?", typed)  # a long id, as Excel saves it
            student = _student(name if mangled and name else typed, students, directory, place)
            if student in entries:
                raise ValueError(f"{place}: {student} has two rows. Join them.")
            entries[student] = entry
    return entries


def _number(text: str, most: float, place: str) -> float:
    if not re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text):
        raise ValueError(f"{place}: {text!r} is not a number.")
    if (number := float(text.replace(",", "."))) > most:
        raise ValueError(f"{place}: {text} is more than {most:g}.")
    return number


def _student(typed: str, students: list[str], directory: Directory, place: str) -> str:
    # A spreadsheet drops an id's leading zeros.
    unpadded = {one for one in students if typed and one.lstrip("0") == typed}
    found = {typed} & set(students) or directory.exactly(typed) or unpadded
    if len(found) != 1:
        raise ValueError(f"{place}: {typed!r} is not one student of this class.")
    return min(found)
