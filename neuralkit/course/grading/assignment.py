"""An instructor's TOML file: which exercises, for how many points, for whom."""

import ast
import keyword
import re
import sys
import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import Call, Wording
from neuralkit.course.exercises.master import MAX_SOURCE_BYTES, Master, bundled_master, suggestion
from neuralkit.course.exercises.solutions import definition
from neuralkit.course.exercises.task import PROJECT_LIMITS, Limits
from neuralkit.course.grading.roster import Roster, Student, canonical, read_roster, roster_of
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
class Criterion:
    """One thing that the instructor gives points for."""

    column: str  # in the table of human marks
    name: Wording
    points: float
    rubric: Wording
    private_note: Wording = ""  # which no student sees


@dataclass
class Question:
    """Written work, which the instructor marks."""

    name: str
    prompt: Wording
    file: str  # to be handed in; or none, for an answer typed into the handout
    criteria: list[Criterion]
    private_note: Wording = ""

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.criteria), 2)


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
    title: Wording
    roster: Roster
    limits: Limits
    items: list[Item]
    questions: list[Question]
    due: str  # by the clock that the platform shows, or nothing
    notes: list[str]  # for the instructor to see
    instructions: Wording = ""
    language: str | None = None
    salt: str | None = None
    wheel: str = ""  # where students download this release, if the instructor has posted it
    hints: bool = True
    late_penalty: float = 0  # in per cent, for each day begun
    late_limit: float = 100

    @property
    def name(self) -> str:
        return self.path.stem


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
    title, due = settings.pop("title", path.stem), settings.pop("due", "")
    if due:  # a date alone means the end of that day
        due = (due.isoformat() + "T23:59:59")[:19]
    return Assignment(path, text, title, roster, limits, items, questions, due, notes, **settings)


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
