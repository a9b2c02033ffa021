"""What grading leaves behind: the marks, for you and for the platform, and everyone's feedback."""

import re
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import Any

from neuralkit.course.exercises import Wording, translated
from neuralkit.course.exercises.feedback import WIDTH, explain, paragraph, writable
from neuralkit.course.grading.assignment import Question, column_of
from neuralkit.course.grading.grades import DAYS_LATE, TOTAL, Grade
from neuralkit.course.grading.handout import write_for_moodle
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import Roster, Student, columns, safe_name, squeezed
from neuralkit.io import write_csv
from neuralkit.language import _


def write_gradebook(
    key: Key, grades: list[Grade], unmatched: dict[str, str], folder: Path, column: str | None
) -> list[str]:
    """Write marks.csv, feedback/ and the platform's files. Return what to say about those."""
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
            known.append((one.student.name, one.student.number))
        for participant in known[:1]:
            for_moodle[participant] = {"feedback.txt": text}
    write_for_moodle(folder / "moodle-feedback.zip", for_moodle)

    marks = {
        one.submission.student: (one.total if one.is_final else None, one.entry.comment)
        for one in grades
    }
    names = [column] if column else [key.title, key.name]
    missing = {one.submission.student for one in grades if one.status == "missing"}
    told = write_imports(folder, key.roster, marks, key.out_of, names, missing)
    return told + ["moodle-feedback.zip is for Moodle's upload in bulk."] * bool(for_moodle)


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
    if grade.penalty:
        notes.append(f"Late: {grade.penalty:g}% off.")
    elif grade.days_late is None and grade.penalty == 0:
        notes.append("It came late.")
    for name in sorted(grade.scores, key=lambda name: not grade.scores[name].undecided):
        marked = grade.scores[name].mark
        if grade.entry.override(name) is not None:
            notes.append(f"{name}: overridden.")
        elif marked.failures and grade.submission.files:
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
    if grade.is_final:
        lines.append(
            _("Total: {points:g} of {worth:g}").format(points=grade.total, worth=key.out_of)
        )
    else:
        lines.append(_("No mark yet."))
    if TOTAL in grade.entry.numbers:
        lines.append(_("Your instructor set this mark."))
    elif grade.penalty:
        lines.append(
            _("It came late, so {percent:g}% was taken off.").format(percent=grade.penalty)
        )
    for text in [*grade.entry.comment.splitlines(), *grade.left_out]:
        lines += paragraph(text, "")
    for name in grade.scores:
        lines += ["", *_exercise(grade, name)]
    for question in key.questions:
        lines += ["", *_question(grade, question)]
    return writable("\n".join(lines)) + "\n"


def _exercise(grade: Grade, name: str) -> list[str]:
    score, file = grade.scores[name], f"{name}.py"
    reasons = explain(score.mark, answers=True)
    if grade.entry.override(name) is not None:
        return [
            _points(file, grade.points[name], score.worth),
            "  " + _("Your instructor set this mark."),
        ]
    if score.undecided:
        return [_points(file, None, score.worth), *reasons]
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
    worth = key.points | {question.name: question.points for question in key.questions}
    columns = {name: [row["points"][name] for row in marked] for name in worth}
    worth["(all)"], columns["(all)"] = key.out_of, [row["total"] for row in marked]
    for name, column in columns.items():
        points = [one for one in column if one is not None]
        mean = f"{sum(points) / len(points):.2f}" if points else "-"
        lines.append(f"  {name:<{max(map(len, worth))}} {mean:>6} of {worth[name]:g}")
    if missing:
        lines += paragraph(shorten(f"Nothing from {len(missing)}: {', '.join(missing)}", 150), "")
    if waiting := sum(not one.is_final for one in grades):
        lines.append(f"Not final, and so kept from the platform: {waiting}.")
    dated = any(one.handed_in or DAYS_LATE in one.entry.numbers for one in grades)
    flagged = any(it.platform == "canvas" for one in grades for it in one.submission.origins)
    if key.late_penalty and not dated and not flagged:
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


def write_imports(
    folder: Path,
    roster: Roster,
    marks: dict[str, tuple[float | None, str]],
    out_of: float,
    names: Sequence[Wording],
    missing: Collection[str],
) -> list[str]:
    """Write each mark and comment in the layout that the class list came in. Return what to say.

    The marks go to the column that has the first of `names` that any has, or else to a new one.
    A student whose work is `missing` keeps any mark that is there, such as EX for excused.
    """
    told = []
    for platform in sorted({student.platform for student in roster.values()} - {""}):
        students = {one: student for one, student in roster.items() if student.platform == platform}
        first = next(iter(students.values()))
        column = _column(first, list(map(translated, names)))
        worth = _points_possible(first.maxima.get(column, "")) or out_of
        header = list(dict.fromkeys([*first.row, column]))
        rows: list[dict[str, object]] = []
        if label := {"canvas": "    Points Possible", "classroom": "Points"}.get(platform):
            rows.append({header[0]: label, column: worth})
        for one, student in students.items():
            total, comment = marks[one]
            row: dict[str, object] = dict(student.row)
            no_mark = "-" if platform == "moodle" else None  # a new item there takes no blank
            row[column] = no_mark if total is None else round(total * worth / (out_of or 1), 2)
            if one in missing and column in student.marks:
                row[column] = student.marks[column]
            rows.append(row | dict.fromkeys(columns("comment", header) if comment else [], comment))
        path = folder / f"{platform.replace(' ', '-')}.csv"
        write_csv(path, header, [map(row.get, header) for row in rows])

        new = "" if column in first.maxima else " (a new one; --column names another)"
        scaled = f", scaled from {out_of:g} to its {worth:g} points" if worth != out_of else ""
        told.append(f"{path.name} has the marks in the column {column!r}{new}{scaled}.")
        if absent := [one for one in roster if not roster[one].platform]:
            told.append(f"It lacks {', '.join(absent)}: name a newer export with --students.")
    return told


def _column(student: Student, names: list[str]) -> str:
    if student.platform == "moodle worksheet":
        return next(iter(student.maxima), "Grade")
    for name in names:
        for heading in student.maxima:
            # Canvas writes "Name (5521)", and Moodle "Assignment: Name (Real)".
            bare = re.sub(r"^(Assignment|Tarefa): | \((\d+|Real)\)$", "", heading)
            if squeezed(name) in (squeezed(bare), squeezed(heading)):
                return heading
    return names[0]


def _points_possible(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else 0
