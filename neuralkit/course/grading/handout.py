"""What `assign` writes: each student's zip file or notebook, and the private folder."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from neuralkit.course.exercises import Wording, notebook, translated
from neuralkit.course.exercises.task import Task, decode, plain, stored_text
from neuralkit.course.exercises.workspace import HANDOUT
from neuralkit.course.grading.assignment import Assignment
from neuralkit.course.grading.key import EVERYONE, KEY_FILE, Key, Question
from neuralkit.course.grading.roster import safe_name
from neuralkit.course.notebooks import install_cell, notebook_text
from neuralkit.course.wheel import WHEEL, write_wheel, write_zip
from neuralkit.io import write_csv
from neuralkit.language import _


def write_assignment(assignment: Assignment, key: Key, folder: Path) -> None:
    """Write private/ and, unless this is an exam, handouts/ and the wheel that students install."""
    (folder / KEY_FILE).write_text(key.dumps(), encoding="utf-8")
    (folder / f"private/{key.name}.toml").write_text(assignment.text, encoding="utf-8")
    header = ["student", "exercise", "given", "question", "answer", "tolerance"]
    write_csv(folder / "private/answers.csv", header, _answers(key))
    if key.minutes:
        return
    write_wheel(folder)
    (handouts := folder / "handouts").mkdir()
    for_moodle = {}
    for student in key.roster or [EVERYONE]:
        if "notebook" in key.forms:
            path = handouts / safe_name(f"{student or key.name}.ipynb")
            path.write_bytes(_notebook(assignment, key, student).encode())
        else:
            path = handouts / safe_name(f"{student or key.name}.zip")
            files = _files(assignment, key, student)
            write_zip(path, {f"{key.name}/{name}": data for name, data in files.items()})
        if student and (one := key.roster[student]).platform == "moodle worksheet":
            for_moodle[one.name, one.number] = key.name + path.suffix, path.read_bytes()
    write_for_moodle(folder / "moodle-handouts.zip", for_moodle)


def overview(key: Key, earlier: Key | None, out: Path) -> list[str]:
    """Return what the instructor is told of the folder that was written."""
    whom = "One handout is for all (--students gives each their own)"
    if key.roster:
        whom = f"Students: {len(key.roster)}" + ", each with their own numbers" * key.is_personal
    written = f", and {len(key.questions)} written" if key.questions else ""
    lines = [f"Exercises: {len(key.points)}{written}. Points: {key.out_of:g}. {whom}."]
    experiments = [name for name in key.points if key.any_task(name).kind == "experiment"]
    if experiments and "paper" in key.forms:
        lines.append(f"Students will need a computer for {', '.join(experiments)}.")
    if key.files:
        lines.append(f"Handouts also hold {', '.join(key.files)}.")
    if earlier and earlier.roster and earlier.salt == key.salt:
        redrawn = [one for one, times in key.redraws.items() if times != earlier.redraws.get(one)]
        but = f", except {', '.join(redrawn)}" if redrawn else ""
        lines.append(f"Students keep the numbers that they had{but}.")
    elif earlier and key.roster:
        lines.append("The numbers are new: earlier handouts no longer match.")
    if not key.minutes and any(student.platform == "moodle" for student in key.roster.values()):
        lines.append("To upload handouts in bulk, give --students Moodle's grading worksheet.")
    places = {
        "Hand out:": ("handouts", ""),
        "Or on Moodle:": ("moodle-handouts.zip", " (upload as feedback files)"),
        "Print:": ("paper.html", " (its key is private/paper-key.html)"),
        "Post for all:": (WHEEL, " (students install it)"),
        "Keep private:": ("private", " (back it up: grading needs it)"),
    }
    if key.minutes:
        places["Enter marks:"] = "private/human-marks.csv", ""
    for label, (name, remark) in places.items():
        lines += [f"{label:<15}{out / name}{remark}"] * (out / name).exists()
    return [*lines, f"Then:          neuralkit grade {out}" + " SUBMISSIONS" * (not key.minutes)]


def _tasks(assignment: Assignment, key: Key, student: str) -> list[Task]:
    return [key.task(name, student).for_handout(hints=assignment.hints) for name in key.points]


def _files(assignment: Assignment, key: Key, student: str) -> dict[str, bytes]:
    tasks = [
        replace(task, starter={code: key.stamp(student) + it for code, it in task.starter.items()})
        for task in _tasks(assignment, key, student)
    ]
    how = _(
        "Each file says what to do. In this folder, `neuralkit check` runs the visible checks, "
        "and `neuralkit watch` runs them each time you save. Keep the names of the files. To "
        "hand in, zip this folder as `{zip}.zip`. If your course has a website, you can instead "
        "open this zip file on its Exercises page."
    ).format(zip=student or _("YOUR-ID"))
    texts = {
        "README.md": _instructions(assignment, key, student, how),
        **{task.path: translated(task.starter) for task in tasks},
        **{f"{one.name}.md": "\n\n".join(_asking(one)) for one in key.questions if not one.file},
        HANDOUT: stored_text({"language": key.language, "tasks": tasks}, sealed=True),
    }
    return key.data | {name: text.encode() for name, text in texts.items()}


def _notebook(assignment: Assignment, key: Key, student: str) -> str:
    tasks = _tasks(assignment, key, student)
    how = notebook.how_to_work() + " " + _("To hand in, save this notebook and send the file.")
    kind, setup = notebook.setup_cell(tasks, key.data)
    stamp = f"<!--\n{key.stamp(student)}-->\n" if student else ""
    cells = [
        install_cell(assignment.wheel),
        (kind, f"{setup}\n{key.stamp(student)}".strip()),
        ("markdown", stamp + _instructions(assignment, key, student, how)),
    ]
    for task in tasks:
        cells += notebook.exercise_cells(task.name, translated(task.starter))
    for question in key.questions:
        cells += [("markdown", text) for text in _asking(question) if not question.file]
    return notebook_text(cells)


def _asking(question: Question) -> list[str]:
    """Return a written question, and the place for its answer."""
    prompt = translated(question.prompt).strip()
    return [
        f"<!-- neuralkit: question -->\n## {question.name}\n\n{prompt}",
        f"<!-- neuralkit: answer {question.name} -->\n*" + _("Write your answer here") + "…*\n",
    ]


def _instructions(assignment: Assignment, key: Key, student: str, how: str) -> str:
    parts = [f"# {translated(key.title)}"]
    if student:
        told = _(
            "For {student}. Some questions have numbers that are yours alone: do not change them."
        )
        parts.append(told.format(student=student))
    parts.append(translated(assignment.instructions).strip())
    if key.due:
        parts.append(_("Due: {time}.").format(time=key.due[:16].replace("T", " ")))
    if key.late_penalty:
        told = _("Each day begun after the due date takes {rate:g}% off, up to {limit:g}%.")
        parts.append(told.format(rate=key.late_penalty, limit=key.late_limit))
    parts += ["## " + _("How to install"), _installing(assignment), "## " + _("How to work"), how]
    parts += ["## " + _("Rubric"), *_rubric(assignment, key, student)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _rubric(assignment: Assignment, key: Key, student: str) -> Iterator[str]:
    rows: list[tuple[Wording, float, Wording]] = []
    for item in assignment.items:
        task = key.task(item.master.name, student)
        counts = {"checks": len(task.checks), "hidden": sum(one.hidden for one in task.checks)}
        told = _("Answers: {checks}.")
        if any(check.arguments is not None for check in task.checks):
            told = _("Checks: {checks}, with {hidden} hidden.")
        elif task.carried:
            told += " " + _("A slip costs once: what follows rightly from it still counts.")
        what = translated(item.rubric) or translated(task.title) + "."
        name = task.name if "notebook" in key.forms else task.path
        rows.append((f"`{name}`", item.points, f"{what} {told.format(**counts)}"))
    if rows:
        yield _table(rows)
        yield _(
            "The exercises are worth {total:g} points. Within one, every check or answer is worth "
            "the same. Each runs alone, for up to {seconds:g} s of computing. Calling the "
            "library's own version of what you were asked to work out earns nothing."
        ).format(total=sum(key.points.values()), **vars(assignment.limits))
    for question in key.questions:
        told = _("Your instructor reads `{name}`, which is worth {points:g} more.")
        if question.mission:
            told = _("The mission `{name}` is worth {points:g}, whatever you predict in it.")
        yield told.format(name=question.file or question.name, points=question.points)
        if question.file:
            yield translated(question.prompt).strip()
        if any(part.name or part.rubric for part in question.criteria):
            parts, name = question.criteria, question.name
            yield _table([(it.name or name, it.points, it.rubric) for it in parts])


def _table(rows: list[tuple[Wording, float, Wording]]) -> str:
    lines = [_("| Part | Points | What earns them |"), "|---|---|---|"]
    for name, points, rubric in rows:
        texts = translated(name), f"{points:g}", translated(rubric)
        cells = (" ".join(text.replace("|", r"\|").split()) for text in texts)
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _installing(assignment: Assignment) -> str:
    if assignment.wheel:
        told = _("With Python 3.11 or later, run:")
    else:
        told = _(
            "Download `{wheel}` from your instructor. In its folder, with Python 3.11 or "
            "later, run:"
        ).format(wheel=WHEEL)
    warning = _("Install it in no other way: the name on PyPI belongs to an unrelated project.")
    return f"{told}\n\n    python -m pip install {assignment.wheel or f'./{WHEEL}'}\n\n{warning}"


def _answers(key: Key) -> Iterator[list[object]]:
    for student in key.roster or [EVERYONE]:
        for name in key.points:
            task = key.task(name, student)
            given = ", ".join(f"{constant} = {_text(v)}" for constant, v in task.given.items())
            for check in task.checks:
                if check.arguments is None:
                    tolerance = "any that fits" if check.judge else check.tolerance
                    yield [student, task.name, given, check.name, _text(check.expected), tolerance]


def _text(encoded: object) -> str:
    return json.dumps(plain(decode(encoded)), ensure_ascii=False, default=plain)


def write_for_moodle(path: Path, files: Mapping[tuple[str, str], tuple[str, bytes]]) -> None:
    """Write a named file for each student, known by name and participant number, to upload."""
    inside = {}
    for (name, number), (file, content) in files.items():
        # Moodle reads the number after the first underscore.
        folder = re.sub(r"[^\w' -]|_", " ", name).strip() or "Participant"
        inside[f"{folder}_{number}_assignsubmission_file_/{file}"] = content
    if inside:
        write_zip(path, inside)
