"""A term's marks: those of its assignments and exams, joined by weight.

The arithmetic is in fractions, rounded once at the end, so that it equals a sum done by hand.
"""

import math
import os
import tomllib
import zlib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from neuralkit.course.exercises.feedback import writable
from neuralkit.course.grading import assignment, grades
from neuralkit.course.grading.assignment import FLAG, TEXT, between, checked, is_texts, sections
from neuralkit.course.grading.grades import EXCUSED, as_typed, half_up, one_student, typed_number
from neuralkit.course.grading.roster import NameIndex, Roster, Student, merged, read_roster
from neuralkit.io import read_rows, write_csv

SOURCE = ".graded-from"  # beside marks.csv
SETTINGS = {
    "title": TEXT,
    "students": TEXT,
    "out_of": between(1, 1000),
    "gap": between(1, 100),
    "part": sections("part"),
}
PART_SETTINGS = {
    "name": TEXT,
    "weight": between(0.01, 1000),
    "marks": ('a list of folders, such as ["week1-marks"]', lambda it: is_texts(it) and it),
    "drop_lowest": ("a whole number", lambda value: type(value) is int and value >= 0),
    "exam": FLAG,
}


@dataclass
class Part:
    """Assignments that count equally, and share one weight."""

    name: str
    weight: float
    marks: list[str]  # the folders that `grade` wrote, or tables of the instructor's own
    drop_lowest: int = 0
    exam: bool = False


@dataclass
class Standing:
    """One student's term. All but the total are percentages."""

    student: str
    total: float | None
    status: str  # "graded", "excused", or "review" while any mark is not final
    parts: dict[str, float | None]
    homework: float | None
    exams: float | None
    notes: list[str]


@dataclass
class Term:
    """What the TOML file says, and the marks that it names."""

    roster: Roster
    parts: list[Part]
    # By table and student: the share earned, or else the status that stands in its place.
    shares: dict[str, dict[str, Fraction | str]]
    notes: list[str]
    title: str = "Term mark"
    out_of: float = 100
    gap: float = 30  # the percentage points at which homework and exams are far apart

    def standing(self, student: str) -> Standing:
        """Return a student's marks. Excused work is left out, and the rest fills its weight."""
        means, notes, is_final = {}, [], True
        for part in self.parts:
            found = {name: self.shares[name].get(student, "not listed") for name in part.marks}
            unmarked = {name: it for name, it in found.items() if isinstance(it, str)}
            notes += [f"{name}: {status}." for name, status in unmarked.items()]
            earned = sorted((it, name) for name, it in found.items() if isinstance(it, Fraction))
            if set(unmarked.values()) - {"excused"}:
                is_final = False
            elif earned:
                dropped = min(part.drop_lowest, len(earned) - 1)
                notes += [f"{name}: dropped." for _share, name in earned[:dropped]]
                counted = [share for share, _name in earned[dropped:]]
                means[part.name] = sum(counted, Fraction()) / len(counted)
        return Standing(
            student,
            _joined(means, self.parts, self.out_of) if is_final else None,
            "review" if not is_final else "graded" if means else "excused",
            {part.name: _joined(means, [part]) for part in self.parts},
            _joined(means, [part for part in self.parts if not part.exam]),
            _joined(means, [part for part in self.parts if part.exam]),
            notes,
        )

    def write(self, rows: list[Standing], folder: Path) -> None:
        """Write marks.csv, with every mark that went into each total."""
        percents = [f"{name} (%)" for name in [*(part.name for part in self.parts), *self.shares]]
        table = []
        for row in rows:
            shares = [marks.get(row.student) for marks in self.shares.values()]
            each = [half_up(100 * one) if isinstance(one, Fraction) else one for one in shares]
            who = self.roster[row.student]
            first = [row.student, row.total, self.out_of, row.status, *row.parts.values()]
            table.append([*first, *each, who.name, who.email, " ".join(row.notes)])
        header = ["student", "total", "out of", "status", *percents, "name", "email", "notes"]
        write_csv(folder / "marks.csv", header, table)

    def overview(self, rows: list[Standing]) -> list[str]:
        """Return what the instructor is told."""
        final = [row.total for row in rows if row.total is not None]
        mean = f", with a mean of {sum(final) / len(final):.2f} of {self.out_of:g}" if final else ""
        lines = [f"{len(final)} of {len(rows)} students have a final mark{mean}. It is made of:"]
        for part in self.parts:
            share = part.weight / sum(other.weight for other in self.parts)
            less = f", less the lowest {part.drop_lowest}" * bool(part.drop_lowest)
            lines.append(f"  {share:6.1%}  {part.name}: {', '.join(part.marks)}{less}")
        if waiting := [row for row in rows if row.status == "review"]:
            lines.append(f"Not final, and so kept from the platform ({len(waiting)}):")
            lines += [f"  {row.student}: {' '.join(row.notes)}" for row in waiting[:8]]
        if len({part.exam for part in self.parts}) == 1:
            lines.append("To compare homework with exams, give each exam's part exam = true.")
        both = [(row, row.homework, row.exams) for row in rows]
        gaps = [(row, abs(a - b)) for row, a, b in both if a is not None and b is not None]
        if apart := [row for row, gap in gaps if round(gap, 2) >= self.gap]:
            lines.append(f"Homework and exams are {self.gap:g} or more percentage points apart:")
            work = " with ".join(part.name for part in self.parts if not part.exam)
            for row in apart:
                who = f"{row.student} {self.roster[row.student].name}".strip()
                lines.append(f"  {who}: {work} {row.homework:.0f}%, exams {row.exams:.0f}%")
            lines.append("Illness, nerves, missed work or too much help can each do that.")
            lines.append("It changes no mark and proves nothing. It may be worth a conversation.")
        return list(map(writable, lines))


def _joined(means: dict[str, Fraction], parts: list[Part], out_of: float = 100) -> float | None:
    """Return the weighted mean of those parts that have a mark, if any has."""
    weights = {part.name: as_typed(part.weight) for part in parts if part.name in means}
    if not weights:
        return None
    earned = sum(means[name] * weight for name, weight in weights.items())
    return half_up(as_typed(out_of) * earned / sum(weights.values()))


def read_term(path: Path, students: Path | None = None) -> Term:
    """Return the term in a TOML file. With no class list, the class is all who have marks."""
    with assignment.reading_toml(path) as text:
        settings = checked(tomllib.loads(text), SETTINGS, SETTINGS)
        parts = [_part(section) for section in settings.pop("part", [])]
        if not parts:
            raise ValueError("it needs a section headed [[part]].")
        for names in ([part.name for part in parts], [one for it in parts for one in it.marks]):
            for name in (name for name in names if names.count(name) > 1):
                raise ValueError(f"{name} is listed twice.")
    notes: list[str] = []
    tables = {name: _rows(path.parent / name) for part in parts for name in part.marks}
    roster: Roster = {}
    if (listed := settings.pop("students", None)) or students:
        roster = read_roster(students or path.parent / listed, notes)
    else:
        for rows in tables.values():
            named = {it["student"]: Student(it["name"], it["email"]) for it in rows.values()}
            roster = merged(roster, named)
    shares = {name: _shares(rows, roster, notes) for name, rows in tables.items()}
    return Term(roster, parts, shares, notes, **settings)


def _part(section: Any) -> Part:
    if not {"name", "weight", "marks"} <= checked(section, PART_SETTINGS, SETTINGS).keys():
        raise ValueError("each part needs a name, a weight and marks.")
    if (part := Part(**section)).drop_lowest >= len(part.marks):
        raise ValueError(f"{part.name} would drop all of its marks.")
    return part


def source_of(marks: Path, key: Path) -> bytes:
    """Return a checksum of a key and the table beside it, and the way there from the marks."""
    files = [key, *filter(grades.has_entries, [grades.table_of(key.parent)])]
    way = os.path.relpath(key, marks) if key.drive == marks.drive else key
    return b"%d %b" % (zlib.crc32(b"".join(map(Path.read_bytes, files))), os.fsencode(way))


def _rows(path: Path) -> dict[str, dict[str, str]]:
    """Return the students' rows in a table of marks, by their place as a message gives it."""
    if path.is_dir() and not (path := path / "marks.csv").exists():
        raise ValueError(f"{path.parent} has no marks.csv. Name the folder that `grade` wrote.")
    if path.name == "marks.csv" and (source := path.resolve().with_name(SOURCE)).exists():
        then, way = source.read_bytes().split(b" ", 1)
        key = (source.parent / os.fsdecode(way)).resolve()
        if key.exists() and source_of(source.parent, key).split()[0] != then:
            raise ValueError(f"{path} is older than the marks or key in {key.parent}. Grade again.")
    rows, header = {}, list[str]()
    for number, cells in read_rows(path):
        if header:
            row = dict.fromkeys([*header, "name", "email", "status"], "")
            rows[f"{path}, row {number}"] = row | dict(zip(header, cells, strict=False))
        elif {"student", "total", "out of"} <= {cell.casefold() for cell in cells}:
            header = [cell.casefold() for cell in cells]
    if not (rows := {place: row for place, row in rows.items() if row["student"]}):
        raise ValueError(f"{path} needs rows under the headings student, total and out of.")
    return rows


def _shares(
    rows: dict[str, dict[str, str]], roster: Roster, notes: list[str]
) -> dict[str, Fraction | str]:
    shares: dict[str, Fraction | str] = {}
    index, students = NameIndex(roster), list(roster)
    for place, row in rows.items():
        # Two exports of one class may give different ids.
        by_email = row["student"] not in roster and index.exactly(row["email"])
        try:
            student = one_student(row["email" if by_email else "student"], students, index, place)
        except ValueError as error:
            notes.append(f"{error} That row was left out.")
            continue
        if student in shares:
            raise ValueError(f"{place}: {student} has two rows. Join them.")
        status = row["status"].casefold()
        if row["total"].upper() == EXCUSED:
            shares[student] = "excused"
        elif status not in ("", "graded", "missing"):
            shares[student] = status
        elif not row["total"]:
            shares[student] = "no total"
        elif out_of := typed_number(row["out of"], math.inf, f"{place}, out of"):
            shares[student] = as_typed(typed_number(row["total"], out_of, place)) / as_typed(out_of)
        else:
            raise ValueError(f"{place}: a mark cannot be out of 0.")
    return shares
