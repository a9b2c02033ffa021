"""What grading leaves behind: the marks, for you and for the platform, and everyone's feedback."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import Any

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.feedback import WIDTH, explain, paragraph, writable
from neuralkit.course.grading.assignment import column_of
from neuralkit.course.grading.grades import DAYS_LATE, EXCUSED, TOTAL, Grade, as_typed, half_up
from neuralkit.course.grading.handout import write_for_moodle
from neuralkit.course.grading.key import Key, Question
from neuralkit.course.grading.roster import Roster, Student, canonical, columns, safe_name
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
    for name in sorted(grade.scores, key=lambda name: not grade.scores[name].undecided):
        marked = grade.scores[name].mark
        if grade.entry.override(name) is not None:
            notes += [f"{name}: overridden."] * (not grade.key.minutes)
        elif marked.failures and grade.submission.files and grade.scores[name].worth:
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
    score, file = grade.scores[name], f"{name}.py"
    reasons = explain(score.mark, answers=True)
    bare = _points(file, grade.points[name], score.worth)
    if grade.entry.override(name) is not None:
        return [bare, "  " + _("Your instructor set this mark.")]
    if grade.points[name] is None:
        return [bare, *reasons * score.undecided]
    if score.mark.task.by_entry:
        return [bare, *reasons]
    told = _("{file}: {points:g} of {worth:g} ({passes} of {checks} checks)")
    counts = {"passes": score.mark.passes, "checks": len(score.mark.verdicts)}
    return [told.format(file=file, points=score.points, worth=score.worth, **counts), *reasons]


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
    """Return a screenful for the instructor: how the class did, and what needs a look."""
    rows = list(map(summary, grades))
    missing = [row["student"] for row in rows if row["status"] == "missing"]
    marked = [row for row in rows if row["total"] is not None and row["student"] not in missing]
    lines = [f"{len(marked)} of {len(rows)} students marked. Their mean points:"]
    if key.minutes:  # an absent student's 0 says nothing of the paper
        marked = [row for row in marked if None not in row["points"].values()]
        lines = [f"{len(marked)} of {len(rows)} papers have every question marked. Their means:"]
    worth = key.worth
    columns = {name: [row["points"][name] for row in marked] for name in worth}
    worth["(all)"], columns["(all)"] = key.out_of, [row["total"] for row in marked]
    for name, column in columns.items():
        points = [one for one in column if one is not None]
        mean = f"{sum(points) / len(points):.2f}" if points else "-"
        lines.append(f"  {name:<{max(map(len, worth))}} {mean:>6} of {worth[name]:g}")
    if missing:
        lines += paragraph(shorten(f"Nothing from {len(missing)}: {', '.join(missing)}", 150), "")
    if waiting := sum(not (one.is_final or one.is_excused) for one in grades):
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


@dataclass
class Import:
    """The marks' way back to a platform, in the layout that its class list came in."""

    roster: Roster
    platform: str
    column: str
    worth: float  # of that column

    def write(
        self,
        folder: Path,
        out_of: float,
        marks: Mapping[str, float | str],
        comments: dict[str, str],
    ) -> list[str]:
        """Write the file, and return what to say. A student with no mark keeps the platform's."""
        platform, column, worth = self.platform, self.column, self.worth
        listed = {one: it for one, it in self.roster.items() if it.platform == platform}
        first = next(iter(listed.values()))
        header = list(dict.fromkeys([*first.row, column]))
        rows: list[dict[str, object]] = []
        if label := {"canvas": "    Points Possible", "classroom": "Points"}.get(platform):
            rows.append({header[0]: label, column: worth})
        for one, student in listed.items():
            # A new item in Moodle's gradebook takes no blank.
            mark: object = student.marks.get(column, "-" if platform == "moodle" else None)
            if isinstance(total := marks.get(one), int | float):
                mark = half_up(as_typed(total) * as_typed(worth) / as_typed(out_of or 1))
            elif total == EXCUSED and platform == "canvas":  # no other's import has a word for it
                mark = EXCUSED
            told = columns("comment", student.row) if comments.get(one) else []
            rows.append(student.row | {column: mark} | dict.fromkeys(told, comments.get(one)))
        path = folder / f"{platform.replace(' ', '-')}.csv"
        if platform == "moodle worksheet":  # it would show students the ' that guards a spreadsheet
            with path.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows([header, *(map(row.get, header) for row in rows)])
        else:
            write_csv(path, header, [map(row.get, header) for row in rows])

        new = "" if column in first.maxima else " (a new one; --column names another)"
        scaled = f", scaled from {out_of:g} to its {worth:g} points" if worth != out_of else ""
        told = [f"{path.name} has the marks in the column {column!r}{new}{scaled}."]
        if lacking := [one for one, student in self.roster.items() if not student.platform]:
            told.append(f"It lacks {', '.join(lacking)}: name a newer export with --students.")
        return told


def imports(roster: Roster, names: list[str], out_of: float, maximum: float | None) -> list[Import]:
    """Return an import for each platform that the class came from, to the first column so named."""
    found = []
    examples = {one.platform: one for one in roster.values() if one.platform}
    for platform, student in examples.items():
        heading = _column(student, names)
        stated = re.fullmatch(r"\d+([.,]\d+)?", student.maxima.get(heading, ""))
        worth = maximum or (float(stated[0].replace(",", ".")) if stated else 0)
        if platform == "moodle" and not worth and heading in student.maxima:
            raise ValueError(
                f"Moodle's gradebook does not give the maximum grade of {heading!r}. Look in its "
                f"settings, and add --maximum {MOODLE_MAXIMUM} if that is still Moodle's default."
            )
        default = MOODLE_MAXIMUM if platform == "moodle" else out_of
        found.append(Import(roster, platform, heading, worth or default))
    return found


def held_mark(student: Student, names: list[str]) -> str:
    """Return the mark that the platform's export has in the column so named, or nothing."""
    return student.marks.get(_column(student, names), "")


def final_marks(grades: list[Grade]) -> dict[str, float | str]:
    """Return what goes to the platform, by student."""
    final = [one for one in grades if one.is_final or one.is_excused]
    return {one.submission.student: EXCUSED if one.total is None else one.total for one in final}


def _column(student: Student, names: list[str]) -> str:
    if student.platform == "moodle worksheet":
        return next(iter(student.maxima), "Grade")
    for name in names:
        for heading in student.maxima:
            # Canvas writes "Name (5521)", and Moodle "Assignment: Name (Real)", in its language.
            bare = re.sub(r" \(\w+\)$", "", heading)
            forms = [heading, bare, bare.partition(": ")[2] * (student.platform == "moodle")]
            if canonical(name) in map(canonical, forms):
                return heading
    return names[0]
