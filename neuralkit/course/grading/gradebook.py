"""What grading leaves behind: the marks, for you and for the platform, and everyone's feedback."""

import csv
import re
from itertools import count
from pathlib import Path
from statistics import mode
from textwrap import shorten
from typing import Any

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import WIDTH, explain, paragraph, writable
from neuralkit.course.grading.assignment import column_of
from neuralkit.course.grading.grades import DAYS_LATE, EXCUSED, TOTAL, Grade, as_typed, half_up
from neuralkit.course.grading.handout import write_for_moodle
from neuralkit.course.grading.key import Key, Question
from neuralkit.course.grading.roster import Roster, Student, columns, safe_name
from neuralkit.io import write_csv
from neuralkit.language import _

MOODLE_MAXIMUM = 100  # of a grade item, unless it is changed


def write_gradebook(key: Key, grades: list[Grade], unmatched: dict[str, str], folder: Path) -> None:
    """Write marks.csv, and each student's feedback: as a file, and for Moodle's upload in bulk."""
    parts = [*map(column_of, key.points), *(question.name for question in key.questions)]
    after = ["days late", "name", "email", "notes"]
    header = ["student", "total", "out of", "status", *parts, *after]
    rows: list[list[object]] = [
        [row["student"], row["total"], key.out_of, row["status"], *row["points"].values()]
        + [row[heading.replace(" ", "_")] for heading in after]
        for row in map(summary, grades)
    ]
    blanks = [None] * (len(header) - 5)
    for path, reason in unmatched.items():
        rows.append([None, None, None, "unmatched", *blanks, f"{path}: {reason}"])
    write_csv(folder / "marks.csv", header, rows)

    (folder / "feedback").mkdir()
    for_moodle = {}
    for name, one in file_names(grades).items():
        text = feedback(one).encode()
        (folder / "feedback" / f"{name}.txt").write_bytes(text)
        known = [(it.who, it.number) for it in one.submission.origins if it.platform == "moodle"]
        if one.student.platform == "moodle worksheet":
            known = [(one.student.name, one.student.number)]
        for participant in known[:1]:
            for_moodle[participant] = "feedback.txt", text
    write_for_moodle(folder / "moodle-feedback.zip", for_moodle)


def file_names(grades: list[Grade]) -> dict[str, Grade]:
    """Return a name for each student's file. They differ even where case is ignored."""
    named, taken = {}, set()
    for one in grades:
        names = (safe_name(one.submission.student) + f"-{n}" * (n > 1) for n in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        named[name] = one
        taken.add(name.casefold())
    return named


def summary(grade: Grade) -> dict[str, Any]:
    """Return one student's row of the table."""
    notes = [*grade.doubts, *grade.submission.notes]
    if grade.is_missing and grade.total is None and not grade.is_excused:
        notes.append(f"Nothing came, but the platform holds {grade.held}. Enter it as the total.")
    if grade.penalty:
        notes.append(f"Late: {grade.penalty:g}% off.")
    elif grade.penalty == 0 and any(one.late for one in grade.submission.origins):
        notes.append("It came late.")
    for name, marked in sorted(grade.work.scores.items(), key=lambda item: not item[1].undecided):
        if grade.entry.override(name) is not None:
            notes += [f"{name}: overridden."] * (not grade.key.minutes)
        elif marked.failures and grade.submission.files and grade.key.points[name]:
            first = marked.failures[0]
            notes.append(f"{name}: {marked.remark or first.mistake or first.fault}")
    return {
        "student": grade.submission.student,
        "name": grade.student.name,
        "email": grade.student.email,
        "total": grade.total,
        "status": grade.status,
        "points": grade.points,
        "days_late": grade.days_late,
        "notes": " ".join(writable(" ".join(notes)).split()),
    }


def feedback(grade: Grade) -> str:
    """Return what one student is told. It names no other student."""
    key = grade.key
    lines = [translated(key.title), f"{grade.submission.student} {grade.student.name}".strip()]
    if grade.is_excused:
        return writable("\n".join([*lines, _("You are excused from this work.")])) + "\n"
    total = _("Total: {points:g} of {worth:g}").format(points=grade.total or 0, worth=key.out_of)
    lines.append(total if grade.is_final else _("No mark yet."))
    if TOTAL in grade.entry.numbers:
        lines.append(_("Your instructor set this mark."))
    elif percent := grade.penalty:
        lines.append(_("It came late, so {percent:g}% was taken off.").format(percent=percent))
    for text in [*grade.entry.comment.splitlines(), *grade.left_out]:
        lines += paragraph(text, "")
    on_paper = {} if grade.submission.files else key.solutions.get(grade.submission.student, {})
    questions = {question.name: question for question in key.questions}
    for name, worth in key.worth.items():
        points = grade.points[name]
        if on_paper and points is None and TOTAL in grade.entry.numbers:
            lines += ["", name] * bool(grade.total)
        elif name in questions:
            lines += ["", *_question(grade, questions[name])]
        else:
            lines += ["", *([_points(name, points, worth)] if on_paper else _exercise(grade, name))]
        # One who was absent, and has only a total of 0, may yet sit this paper.
        if not grade.is_missing and (points is not None or grade.entry.numbers.get(TOTAL)):
            model = translated(questions[name].answer) if name in questions else ""
            for text in on_paper.get(name, model).splitlines():
                lines += paragraph(text) or [""]
    return writable("\n".join(lines)) + "\n"


def _exercise(grade: Grade, name: str) -> list[str]:
    marked, points, worth = grade.work.scores[name], grade.points[name], grade.key.points[name]
    reasons, bare = explain(marked, answers=True), _points(file := f"{name}.py", points, worth)
    if grade.entry.override(name) is not None:
        return [bare, "  " + _("Your instructor set this mark.")]
    if points is None:
        return [bare, *reasons * marked.undecided]
    if marked.task.by_entry:
        return [bare, *reasons]
    told = _("{file}: {points:g} of {worth:g} ({passes} of {checks} checks)")
    counts = {"passes": marked.passes, "checks": len(marked.verdicts)}
    return [told.format(file=file, points=points, worth=worth, **counts), *reasons]


def _question(grade: Grade, question: Question) -> list[str]:
    lines = [_points(question.name, grade.points[question.name], question.points)]
    for part in question.criteria:
        if part.name and not grade.is_missing:
            mark = grade.entry.numbers.get(part.column)
            lines.append("  " + _points(translated(part.name), mark, part.points))
    return lines


def _points(name: str, points: float | None, worth: float) -> str:
    if points is None:
        return f"{name}: " + _("No mark yet.")
    return _("{name}: {points:g} of {worth:g}").format(name=name, points=points, worth=worth)


def overview(key: Key, grades: list[Grade], unmatched: dict[str, str]) -> list[str]:
    """Return a screenful for the instructor: how far the marking is, and what needs a look."""
    rows = list(map(summary, grades))
    missing = [row["student"] for row in rows if row["status"] == "missing"]
    marked = sum(row["total"] is not None and row["status"] != "missing" for row in rows)
    lines = [f"{marked} of {len(rows)} students marked."]
    if missing:
        lines += paragraph(shorten(f"Nothing from {len(missing)}: {', '.join(missing)}", 150), "")
    if waiting := sum(not one.is_final for one in grades):
        lines.append(f"Not final, and so kept from the platform: {waiting}.")
    if waiting and key.minutes:
        lines.append(f"If a student was absent, enter 0 or {EXCUSED} as the total.")
    dated = any(one.handed_in or DAYS_LATE in one.entry.numbers for one in grades)
    flagged = any(it.platform == "canvas" for one in grades for it in one.submission.origins)
    if key.late_penalty and not (dated or flagged or any(it.student.handed_in for it in grades)):
        lines += paragraph(
            "Nothing says when the work came, so nobody is late. Name Moodle's grading worksheet "
            f"with --students, or enter {DAYS_LATE!r} yourself.",
            "",
        )
    doubts = [f"{row['student']}: {row['notes']}" for row in rows if row["status"] == "review"]
    doubts += [f"{path}: {reason}" for path, reason in unmatched.items()]
    if doubts:
        lines.append(f"To review ({len(doubts)}; the table has them in full):")
        lines += [f"  {shorten(doubt, WIDTH, placeholder='...')}" for doubt in doubts[:8]]
    return lines


class Import:
    """The marks' way back to the class's platform, in the layout that its list came in."""

    def __init__(
        self, roster: Roster, names: list[str], out_of: float, worth: float | None
    ) -> None:
        self.roster, self.out_of = roster, out_of
        self.platform = mode([one.platform for one in roster.values() if one.platform] or [""])
        self.listed = {one: it for one, it in roster.items() if it.platform == self.platform}
        self.sample = next(reversed(self.listed.values()), Student())
        self.column = column = self.sample.column(names)
        stated = re.fullmatch(r"\d+([.,]\d+)?", self.sample.maxima.get(column, ""))
        worth = worth or (float(stated[0].replace(",", ".")) if stated else 0)
        if self.platform == "moodle" and not worth and column in self.sample.maxima:
            raise ValueError(
                f"Moodle's gradebook does not give the maximum grade of {column!r}. Look in its "
                f"settings, and add --maximum {MOODLE_MAXIMUM} if that is still Moodle's default."
            )
        self.worth = worth or (MOODLE_MAXIMUM if self.platform == "moodle" else out_of)

    def write(self, folder: Path, marks: dict[str, Any], comments: dict[str, str]) -> list[str]:
        """Write these final marks, with None for the excused, and return what to say."""
        platform, column, worth, out_of = self.platform, self.column, self.worth, self.out_of
        if not platform:
            return []
        header = list(dict.fromkeys([*self.sample.row, column]))
        rows: list[dict[str, object]] = []
        if label := {"canvas": "    Points Possible", "classroom": "Points"}.get(platform):
            rows.append({header[0]: label, column: worth})
        for one, student in self.listed.items():
            # Others keep the platform's mark. A new item in Moodle's gradebook takes no blank.
            mark: object = student.marks.get(column, "-" if platform == "moodle" else None)
            if (total := marks.get(one)) is not None:
                mark = half_up(as_typed(total) * as_typed(worth) / as_typed(out_of or 1))
            elif one in marks and platform == "canvas":  # no other's import has a word for it
                mark = EXCUSED
            told = columns("comment", student.row) if comments.get(one) else []
            rows.append(student.row | {column: mark} | dict.fromkeys(told, comments.get(one)))
        path = folder / f"{platform.replace(' ', '-')}.csv"
        if platform == "moodle worksheet":  # it would show students the ' that guards a spreadsheet
            with path.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows([header, *(map(row.get, header) for row in rows)])
        else:
            write_csv(path, header, [map(row.get, header) for row in rows])

        new = "" if column in self.sample.maxima else " (a new one; --column names another)"
        scaled = f", scaled from {out_of:g} to its {worth:g} points" if worth != out_of else ""
        told = [f"{path.name} has the marks in the column {column!r}{new}{scaled}."]
        if lacking := [one for one in self.roster if one not in self.listed]:
            told.append(f"It lacks {', '.join(lacking)}: name a newer export with --students.")
        return told
