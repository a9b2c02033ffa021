"""An instructor's TOML file: which exercises, for how many points, for whom; and its key."""

import ast
import base64
import hmac
import keyword
import re
import secrets
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import Call, Wording
from neuralkit.course.exercises.master import MAX_SOURCE_BYTES, Master, bundled_master, suggestion
from neuralkit.course.exercises.solutions import build_task, data_files, definition, prove
from neuralkit.course.exercises.task import PROJECT_LIMITS, Limits
from neuralkit.course.grading.key import EVERYONE, Criterion, Key, Question
from neuralkit.course.grading.roster import (
    Student,
    canonical,
    merged,
    read_roster,
    roster_of,
)
from neuralkit.io import read_text
from neuralkit.language import languages

REPORTS = [".pdf", ".docx", ".doc", ".odt", ".rtf", ".md", ".png", ".jpg", ".jpeg"]
MAX_EXERCISES = 100
# Those that the tables of marks have of their own, as `canonical` gives them.
_HEADINGS = "student name email total outof status dayslate extensionindays notes comment"


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _number(low: float, high: float) -> tuple[str, Any]:
    return f"a number from {low} to {high}", lambda v: type(v) in (int, float) and low <= v <= high


def _text(description: str, pattern: str) -> tuple[str, Any]:
    return description, lambda value: isinstance(value, str) and re.fullmatch(pattern, value)


# Each setting has a description and a test.
_TEXT = _text("text in quotes", r"(?s)\s*\S.*")
_WORDING = (
    'text in quotes, or ["English", "Português"]',
    lambda value: isinstance(value, str) or (_is_texts(value) and 1 <= len(value) <= 2),
)
SETTINGS = {
    "title": _WORDING,
    "instructions": _WORDING,
    "language": _text(f"one of {', '.join(languages())}", "|".join(languages())),
    "students": ("a file's name or ids, each in quotes", lambda v: type(v) is str or _is_texts(v)),
    "salt": _TEXT,
    "wheel": _text("the address of a .whl file", r"https?://[\w.:/%~+@=-]+\.whl"),
    "hints": ("true or false", lambda value: isinstance(value, bool)),
    "seconds": _number(1, 600),
    "memory_mb": _number(500, 64_000),
    "due": ("a date with no quotes, such as 2027-03-01 18:00:00", lambda v: isinstance(v, date)),
    "late_penalty": _number(0, 100),
    "late_limit": _number(0, 100),
    "question": ("sections, each headed [[question]]", lambda value: isinstance(value, list)),
    "exercise": ("sections, each headed [[exercise]]", lambda value: isinstance(value, list)),
}
_MARKING = {"points": _number(0, 1000), "rubric": _WORDING, "private_note": _WORDING}
CRITERION_SETTINGS = {"name": _WORDING} | _MARKING
EXERCISE_SETTINGS = _MARKING | {
    "name": _TEXT,
    "file": _TEXT,
    "hidden": ('a list of calls in quotes, such as ["energy([1, -1])"]', _is_texts),
}
QUESTION_SETTINGS = _MARKING | {
    "name": _text("one word in quotes", r"(?!\d)\w+"),
    "prompt": _WORDING,
    "file": _text(f"a name that ends in one of {' '.join(REPORTS)}", f".+({'|'.join(REPORTS)})"),
    "criterion": ("sections headed [[question.criterion]]", lambda value: isinstance(value, list)),
}


@dataclass
class Item:
    """One exercise of an assignment."""

    master: Master
    points: float
    hidden: list[Call]
    rubric: Wording
    private_note: Wording


@dataclass
class Assignment:
    """What the TOML file says, checked."""

    path: Path
    text: str
    key: Key  # with no tasks yet, and with a language and a salt only if they are set
    items: list[Item]
    limits: Limits
    notes: list[str]  # for the instructor to see
    instructions: Wording
    wheel: str  # where students download this release, if the instructor has posted it
    hints: bool


def column_of(exercise: str) -> str:
    """Return an exercise's heading in the tables of marks: its name, unless that is taken."""
    return f"{exercise}.py" if canonical(exercise) in _HEADINGS.split() else exercise


def ready_assignments() -> dict[str, Path]:
    """Return the assignments that come with the course, by name."""
    return {path.stem: path for path in sorted(LESSONS.glob("assignments/*.toml"))}


def read_assignment(wanted: str | Path, students: Path | None = None) -> Assignment:
    """Return the assignment in a TOML file, or the ready one of this name."""
    ready, path = ready_assignments(), Path(wanted)
    if not path.is_file():
        if str(wanted) not in ready:
            raise ValueError(
                f"{wanted} is neither a TOML file nor a ready assignment ({', '.join(ready)})."
            )
        path = ready[str(wanted)]
    text = read_text(path, MAX_SOURCE_BYTES).replace("\r\n", "\n").replace("\r", "\n")
    notes: list[str] = []
    try:
        settings = _checked(tomllib.loads(text), SETTINGS)
        if not 0 < len(settings.get("exercise", [])) <= MAX_EXERCISES:
            raise ValueError(f"it needs 1 to {MAX_EXERCISES} sections headed [[exercise]].")
        items = [_item(one, n, path.parent) for n, one in enumerate(settings.pop("exercise"), 1)]
        questions = [_question(one, n) for n, one in enumerate(settings.pop("question", []), 1)]
        names = [canonical(item.master.name) for item in items]
        names += [canonical(question.name) for question in questions]
        for name in (name for name in names if names.count(name) > 1):
            raise ValueError(f"{name} is listed twice.")
        for item in items:
            for one in (one for one in item.master.builds_on() if canonical(one.name) not in names):
                told = f"{item.master.name} builds on {one.name}"
                raise ValueError(f"{told}. List that too, with points = 0 if it is not to count.")
        limits = PROJECT_LIMITS if any(item.master.is_project for item in items) else Limits()
        listed = settings.pop("students", [])
        if students or isinstance(listed, str):
            roster = read_roster(students or path.parent / listed, notes)
        else:
            roster = roster_of([(one, Student()) for one in listed], "students")
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None
    seconds = settings.pop("seconds", limits.seconds)
    limits = Limits(seconds, int(settings.pop("memory_mb", limits.memory_mb)))
    if due := settings.get("due"):  # a date alone means the end of that day
        settings["due"] = (due.isoformat() + "T23:59:59")[:19]
    instructions, wheel = settings.pop("instructions", ""), settings.pop("wheel", "")
    hints = settings.pop("hints", True)
    points = {item.master.name: item.points for item in items}
    key = Key(path.stem, settings.pop("title", path.stem), roster, points, {}, **settings)
    key.questions, key.private_notes = questions, {it.master.name: it.private_note for it in items}
    return Assignment(path, text, key, items, limits, notes, instructions, wheel, hints)


def _checked(section: Any, rules: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    if not isinstance(section, dict):
        raise ValueError("write each as a section, headed as in [[exercise]].")
    for key, value in section.items():
        if key in SETTINGS and key not in rules:
            raise ValueError(f"{key} belongs at the top of the file, above every [[exercise]].")
        if key not in rules:
            help_ = suggestion(key, rules) or f" The settings are: {', '.join(rules)}."
            raise ValueError(f"{key!r} is not a setting.{help_}")
        if not rules[key][1](value):
            raise ValueError(f"{key} must be {rules[key][0]}.")
    return section


def _item(section: Any, number: int, folder: Path) -> Item:
    try:
        settings = _checked(section, EXERCISE_SETTINGS)
        if ("name" in settings) == ("file" in settings):
            raise ValueError("give either name (one of the course's) or file (your own).")
        if "points" not in settings:
            raise ValueError("points is missing.")
        if "name" in settings:
            master = bundled_master(settings["name"])
        elif not (folder / settings["file"]).is_file():
            raise ValueError(f"there is no file {folder / settings['file']}.")
        else:
            master = Master.read(folder / settings["file"])
        taken = {*sys.stdlib_module_names, *keyword.kwlist, "numpy", "neuralkit", "matplotlib"}
        if not master.name.isidentifier() or master.name in taken:
            raise ValueError(
                f"rename {master.path.name}: use letters, digits and _, and not a module's name."
            )
        hidden = [_hidden_call(call, master) for call in settings.get("hidden", [])]
    except ValueError as error:
        raise ValueError(f"exercise {number}: {error}") from None
    return Item(master, settings["points"], hidden, *_guidance(settings))


def _guidance(settings: dict[str, Any]) -> tuple[Wording, Wording]:
    return settings.get("rubric", ""), settings.get("private_note", "")


def _question(section: Any, number: int) -> Question:
    try:
        settings = _checked(section, QUESTION_SETTINGS)
        if "name" not in settings or "prompt" not in settings:
            raise ValueError("it needs a name and a prompt.")
        if ("points" in settings) == bool(settings.get("criterion")):
            raise ValueError("give either points, or sections headed [[question.criterion]].")
        name, criteria = settings["name"], []
        if "points" in settings:
            criteria.append(Criterion(name, "", settings["points"], settings.get("rubric", "")))
        for part in (_checked(one, CRITERION_SETTINGS) for one in settings.get("criterion", [])):
            if not part.get("name") or "points" not in part:
                raise ValueError("each criterion needs a name and points.")
            # The column is the same in every language, so that marks outlive a change of it.
            column = f"{name}: {part['name'] if isinstance(part['name'], str) else part['name'][0]}"
            if canonical(column) in [canonical(other.column) for other in criteria]:
                raise ValueError(f"{column} is listed twice.")
            criteria.append(Criterion(column, part["name"], part["points"], *_guidance(part)))
        if canonical(name) in (*_HEADINGS.split(), "readme"):
            raise ValueError(f"the name {name} is taken. Choose another.")
    except ValueError as error:
        raise ValueError(f"question {number}: {error}") from None
    return Question(
        name, settings["prompt"], settings.get("file", ""), criteria, _guidance(settings)[1]
    )


def _hidden_call(text: str, master: Master) -> Call:
    """Return a call that is compared in the same way as the master's calls of that function."""
    models = {one.name: one for one in definition(master).checks if isinstance(one, Call)}
    try:
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Call(ast.Name(name), arguments, []) if name in models:
                rules = {key: getattr(models[name], key) for key in ("tolerance", "up_to", "judge")}
                return Call(name, *map(ast.literal_eval, arguments), hidden=True, **rules)
    except (SyntaxError, ValueError, TypeError, MemoryError):
        pass
    if not models:
        raise ValueError(f"{master.name} has no function to call, so it takes no hidden calls.")
    raise ValueError(f"{text!r} must call {' or '.join(models)} with plain numbers and lists.")


def make_key(
    assignment: Assignment, earlier: Key | None = None, advance: Callable[[], None] = lambda: None
) -> Key:
    """Return the key. Students who are in an earlier one stay, with the numbers that they had."""
    key = replace(assignment.key, tasks={}, files={})
    key.roster = merged(earlier.roster if earlier else {}, key.roster)
    key.language = key.language or (earlier.language if earlier else "en")
    key.salt = key.salt or (earlier.salt if earlier else secrets.token_hex(16))
    handed_out = earlier.tasks if earlier and earlier.salt == key.salt else {}
    for item in assignment.items:
        name, tasks = item.master.name, {}
        kept = {student: task.given for student, task in handed_out.get(name, {}).items()}
        for student in key.roster if key.roster and definition(item.master).draw else [EVERYONE]:
            seed = hmac.new(key.salt.encode(), f"{name}\n{canonical(student)}".encode(), "sha256")
            task = build_task(item.master, seed.hexdigest(), item.hidden, kept.get(student))
            tasks[student] = replace(task, limits=assignment.limits)
        prove(item.master, tasks[student])
        key.tasks[name] = tasks
        for file, data in data_files(item.master).items():
            if key.files.setdefault(file, text := base64.b64encode(data).decode()) != text:
                raise ValueError(f"Two exercises read different files named {file}. Rename one.")
        advance()
    return key
