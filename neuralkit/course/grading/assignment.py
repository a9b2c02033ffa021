"""An instructor's TOML file: which exercises, for how many points, for whom; and its key."""

import ast
import base64
import keyword
import re
import secrets
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from itertools import starmap
from pathlib import Path
from random import Random
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises import Call, Wording, in_each_language
from neuralkit.course.exercises.master import MAX_SOURCE_BYTES, Master, bundled_master, suggestion
from neuralkit.course.exercises.solutions import build_task, data_files, definition, prove
from neuralkit.course.exercises.task import PROJECT_LIMITS, Limits
from neuralkit.course.grading.key import EVERYONE, Criterion, Key, Question
from neuralkit.course.grading.roster import Student, canonical, merged, read_roster, roster_of
from neuralkit.course.workers import spread
from neuralkit.io import read_text
from neuralkit.labs import LABS, missions_of
from neuralkit.language import _, languages

REPORTS = [".pdf", ".docx", ".doc", ".odt", ".rtf", ".md", ".png", ".jpg", ".jpeg"]
MAX_EXERCISES = 100
# Those that the tables of marks have of their own, as `canonical` gives them.
_HEADINGS = "student name email total outof status dayslate extensionindays notes comment"


def is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def between(low: float, high: float) -> tuple[str, Any]:
    return f"a number from {low} to {high}", lambda v: type(v) in (int, float) and low <= v <= high


def _text(description: str, pattern: str) -> tuple[str, Any]:
    return description, lambda value: isinstance(value, str) and re.fullmatch(pattern, value)


def sections(name: str) -> tuple[str, Any]:
    return f"sections, each headed [[{name}]]", lambda value: isinstance(value, list)


# Each setting has a description and a test.
TEXT = _text("text in quotes", r"(?s)\s*\S.*")
FLAG = "true or false", lambda value: isinstance(value, bool)
_WORD = _text("one word in quotes", r"(?!\d)\w+")
_WORDING = (
    'text in quotes, or ["English", "Português"]',
    lambda value: isinstance(value, str) or (is_texts(value) and 1 <= len(value) <= 2),
)
SETTINGS = {
    "title": _WORDING,
    "instructions": _WORDING,
    "language": _text(f"one of {', '.join(languages())}", "|".join(languages())),
    "students": ("a file's name or ids, each in quotes", lambda v: type(v) is str or is_texts(v)),
    "salt": TEXT,
    "wheel": _text("the address of a .whl file", r"https?://[\w.:/%~+@=-]+\.whl"),
    "hints": FLAG,
    "seconds": between(1, 600),
    "memory_mb": between(500, 64_000),
    "due": ("a date with no quotes, such as 2027-03-01 18:00:00", lambda v: isinstance(v, date)),
    "late_penalty": between(0, 100),
    "late_limit": between(0, 100),
    "minutes": between(1, 600),
    "question": sections("question"),
    "exercise": sections("exercise"),
}
_MARKING = {"points": between(0, 1000), "rubric": _WORDING, "private_note": _WORDING}
CRITERION_SETTINGS = {"name": _WORDING} | _MARKING
EXERCISE_SETTINGS = _MARKING | {
    "name": TEXT,
    "file": TEXT,
    "pool": _WORD,
    "read": FLAG,
    "hidden": ('a list of calls in quotes, such as ["energy([1, -1])"]', is_texts),
}
QUESTION_SETTINGS = _MARKING | {
    "name": _WORD,
    "pool": _WORD,
    "prompt": _WORDING,
    "answer": _WORDING,
    "file": _text(f"a name that ends in one of {' '.join(REPORTS)}", f".+({'|'.join(REPORTS)})"),
    "criterion": sections("question.criterion"),
    "mission": TEXT,
}


@dataclass
class Item:
    """One exercise of an assignment."""

    master: Master
    points: float
    hidden: list[Call]
    rubric: Wording = ""
    private_note: Wording = ""
    pool: str = ""
    read: bool = False  # whether a paper asks for the fault in this code, and not for the code

    @property
    def name(self) -> str:
        return self.master.name


@dataclass
class Assignment:
    """What the TOML file says, checked."""

    path: Path
    text: str
    key: Key  # with no tasks yet, and with a language and a salt only if they are set
    items: list[Item]
    questions: list[Question]  # all of them, where the key has one for each pool
    limits: Limits
    notes: list[str]  # for the instructor to see
    instructions: Wording
    wheel: str  # where students download this release, if the instructor has posted it
    hints: bool

    def forms(self, asked: list[str], earlier: Key | None) -> list[str]:
        """Return the forms to write besides zip files: those asked for, now or earlier."""
        if self.key.minutes and set(asked) - {"paper"}:
            raise ValueError(f"{self.path.name} sets minutes, so it is an exam, only for paper.")
        forms = {"paper"} if self.key.minutes else {*asked, *(earlier.forms if earlier else [])}
        for name in (
            it.name for it in self.items if it.master.is_project and forms - {"gradescope"}
        ):
            raise ValueError(f"{name} is a project, which is handed out only as a folder.")
        return sorted(forms)


def column_of(exercise: str) -> str:
    """Return an exercise's heading in the tables of marks: its name, unless that is taken."""
    return f"{exercise}.py" if canonical(exercise) in _HEADINGS.split() else exercise


def ready_assignments() -> dict[str, Path]:
    """Return the assignments that come with the course, by name."""
    return {path.stem: path for path in sorted(LESSONS.glob("assignments/*.toml"))}


@contextmanager
def reading_toml(path: Path) -> Iterator[str]:
    """Yield a file's text, and name the file in any fault that the block finds."""
    text = re.sub(r"\r\n?", "\n", read_text(path, MAX_SOURCE_BYTES))
    try:
        yield text
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def read_assignment(wanted: str | Path, students: Path | None = None) -> Assignment:
    """Return the assignment in a TOML file, or the ready one of this name."""
    ready, path = ready_assignments(), Path(wanted)
    if not path.is_file():
        if str(wanted) not in ready:
            raise ValueError(
                f"{wanted} is neither a TOML file nor a ready assignment ({', '.join(ready)})."
            )
        path = ready[str(wanted)]
    notes: list[str] = []
    with reading_toml(path) as text:
        settings = checked(tomllib.loads(text), SETTINGS)
        exercises, written = settings.pop("exercise", []), settings.pop("question", [])
        if not 0 < len(exercises + written) <= MAX_EXERCISES:
            raise ValueError(f"it needs 1 to {MAX_EXERCISES} sections such as [[exercise]].")
        items = [_item(one, number, path.parent) for number, one in enumerate(exercises, 1)]
        questions = [_question(one, number) for number, one in enumerate(written, 1)]
        _check_together([*items, *questions], is_exam="minutes" in settings)
        limits = PROJECT_LIMITS if any(item.master.is_project for item in items) else Limits()
        listed = settings.pop("students", [])
        if students or isinstance(listed, str):
            roster = read_roster(students or path.parent / listed, notes)
        else:
            roster = roster_of([(one, Student()) for one in listed], "students")
    seconds = settings.pop("seconds", limits.seconds)
    limits = Limits(seconds, int(settings.pop("memory_mb", limits.memory_mb)))
    if due := settings.get("due"):  # a date alone means the end of that day
        settings["due"] = (due.isoformat() + "T23:59:59")[:19]
    instructions, wheel = settings.pop("instructions", ""), settings.pop("wheel", "")
    hints = settings.pop("hints", True)
    points = {item.pool or item.name: item.points for item in items}
    key = Key(path.stem, settings.pop("title", path.stem), roster, points, {}, **settings)
    key.private_notes = {item.name: item.private_note for item in items}
    key.questions = list({one.pool or one.name: _as_marked(one) for one in questions}.values())
    return Assignment(path, text, key, items, questions, limits, notes, instructions, wheel, hints)


def _check_together(listed: list[Item | Question], *, is_exam: bool) -> None:
    """Refuse an exercise or a question that does not fit with the others, or with an exam."""
    pools = {one.pool for one in listed}
    names = [canonical(name) for name in [*(one.name for one in listed), *pools]]
    for one in listed:
        if names.count(canonical(one.name)) > 1:
            raise ValueError(f"{one.name} is listed twice.")
        if not is_exam and (one.pool or (isinstance(one, Item) and one.read)):
            raise ValueError(f"{one.name}: pool and read are for an exam, so set its minutes.")
        if is_exam and isinstance(one, Question) and (one.file or one.mission):
            raise ValueError(f"{one.name} asks for a link or a file, which a paper cannot take.")
        if canonical(one.pool) in _HEADINGS.split() or names.count(canonical(one.pool)) > 1:
            raise ValueError(f"the name {one.pool} is taken. Choose another.")
        if one.pool and len({(type(it), it.points) for it in listed if it.pool == one.pool}) > 1:
            told = "all exercises or all questions, with equal points"
            raise ValueError(f"those in the pool {one.pool} must be {told}.")
        for earlier in one.master.builds_on() if isinstance(one, Item) else []:
            if canonical(earlier.name) not in names:
                told = f"{one.name} builds on {earlier.name}"
                raise ValueError(f"{told}. List that too, with points = 0 if it is not to count.")


def _as_marked(question: Question) -> Question:
    """Return a question as the tables of marks have it: a pool has one column."""
    pool = question.pool
    return Question(pool, "", [Criterion(pool, question.points)]) if pool else question


def checked(section: Any, rules: dict[str, Any], top: dict[str, Any] = SETTINGS) -> dict[str, Any]:
    """Return a TOML section if it keeps these rules. `top` has those of the file as a whole."""
    if not isinstance(section, dict):
        raise ValueError("write each as a section, with its heading in [[double brackets]].")
    for key, value in section.items():
        if key in top and key not in rules:
            raise ValueError(f"{key} belongs at the top of the file, above every [[section]].")
        if key not in rules:
            help_ = suggestion(key, rules) or f" The settings are: {', '.join(rules)}."
            raise ValueError(f"{key!r} is not a setting.{help_}")
        if not rules[key][1](value):
            raise ValueError(f"{key} must be {rules[key][0]}.")
    return section


def _item(section: Any, number: int, folder: Path) -> Item:
    try:
        settings = checked(section, EXERCISE_SETTINGS)
        if ("name" in settings) == ("file" in settings):
            raise ValueError("give either name (one of the course's) or file (your own).")
        if "points" not in settings:
            raise ValueError("points is missing.")
        if "name" in settings:
            master = bundled_master(settings.pop("name"))
        elif (file := folder / settings.pop("file")).is_file():
            master = Master.read(file)
        else:
            raise ValueError(f"there is no file {file}.")
        taken = {*sys.stdlib_module_names, *keyword.kwlist, "numpy", "neuralkit", "matplotlib"}
        if not master.name.isidentifier() or master.name in taken:
            raise ValueError(
                f"rename {master.path.name}: use letters, digits and _, and not a module's name."
            )
        hidden = [_hidden_call(call, master) for call in settings.pop("hidden", [])]
    except ValueError as error:
        raise ValueError(f"exercise {number}: {error}") from None
    return Item(master, hidden=hidden, **settings)


def _question(section: Any, number: int) -> Question:
    try:
        settings = checked(section, QUESTION_SETTINGS)
        if "mission" in settings:
            settings |= _of_mission(settings)
        if "name" not in settings or "prompt" not in settings:
            raise ValueError("it needs a name and a prompt.")
        if ("points" in settings) == bool(settings.get("criterion")):
            raise ValueError("give either points, or sections headed [[question.criterion]].")
        name, criteria, rubric = settings["name"], [], settings.pop("rubric", "")
        if "points" in settings:
            criteria.append(Criterion(name, settings.pop("points"), rubric=rubric))
        for part in (checked(one, CRITERION_SETTINGS) for one in settings.pop("criterion", [])):
            if not part.get("name") or "points" not in part:
                raise ValueError("each criterion needs a name and points.")
            # The column is the same in every language, so that marks outlive a change of it.
            column = f"{name}: {part['name'] if isinstance(part['name'], str) else part['name'][0]}"
            if canonical(column) in [canonical(other.column) for other in criteria]:
                raise ValueError(f"{column} is listed twice.")
            criteria.append(Criterion(column, **part))
        if canonical(name) in (*_HEADINGS.split(), "readme"):
            raise ValueError(f"the name {name} is taken. Choose another.")
    except ValueError as error:
        raise ValueError(f"question {number}: {error}") from None
    return Question(criteria=criteria, **settings)


def _of_mission(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the name and the prompt of a question that sets a lab's mission."""
    known = [f"{lab}/{name}" for lab in LABS for name in missions_of(lab)]
    if settings["mission"] not in known:
        raise ValueError(f"mission must be one of {', '.join(known)}.")
    if settings.keys() & {"prompt", "file", "criterion"}:
        raise ValueError("a mission takes points, and no prompt, file or criterion.")
    lab, name = settings["mission"].split("/")

    def prompt() -> str:
        return _(
            "Do the mission “{title}”, in the {lab} lab of the website or with `{command}`. Paste "
            "below the link from “Copy the proof”, or the line that the terminal prints at the end."
        ).format(title=missions_of(lab)[name].title, lab=lab, command=command)

    command = f"neuralkit lab {lab} --mission {name}"
    return {"name": settings.get("name", f"{lab}_{name}"), "prompt": in_each_language(prompt)}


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
    assignment: Assignment,
    earlier: Key | None = None,
    advance: Callable[[], None] = lambda: None,
    redrawn: Sequence[str] = (),
) -> Key:
    """Return the key. Students who are in an earlier one keep what they had, unless `redrawn`."""
    key = replace(assignment.key, tasks={}, files={}, drawn={})
    key.roster = merged(earlier.roster if earlier else {}, key.roster)
    key.language = key.language or (earlier.language if earlier else "en")
    key.salt = key.salt or (earlier.salt if earlier else secrets.token_hex(16))
    before = earlier if earlier and earlier.salt == key.salt else key
    key.redraws = before.redraws | {one: before.redraws.get(one, 0) + 1 for one in redrawn}
    students = list(key.roster) or [EVERYONE]
    pooled: list[Item | Question] = [*assignment.items, *assignment.questions]
    for student in students:
        had = {} if student in redrawn else before.drawn.get(student, {})
        key.drawn[student] = {}
        for pool in dict.fromkeys(one.pool for one in pooled if one.pool):
            names = [one.name for one in pooled if one.pool == pool]
            choices = [had[pool]] if had.get(pool) in names else names
            key.drawn[student][pool] = Random(key.seed(pool, student)).choice(choices)
    for item in assignment.items:
        column = item.pool or item.name
        kept = {
            student: task.given
            for student, task in before.tasks.get(column, {}).items()
            if task.name == item.name and student not in redrawn
        }
        takers = students if item.pool or definition(item.master).draw else [EVERYONE]
        takers = [student for student in takers if key.sets(item.name, item.pool, student)]
        jobs = [(item.master, key.seed(item.name, it), item.hidden, kept.get(it)) for it in takers]
        # A hidden call holds the author's judge, which cannot be sent to another process.
        built = zip(takers, (starmap if item.hidden else spread)(build_task, jobs), strict=True)
        tasks = {student: replace(task, limits=assignment.limits) for student, task in built}
        if tasks:
            prove(item.master, next(iter(tasks.values())))
        key.tasks.setdefault(column, {}).update(tasks)
        for file, data in data_files(item.master).items():
            if key.files.setdefault(file, text := base64.b64encode(data).decode()) != text:
                raise ValueError(f"Two exercises read different files named {file}. Rename one.")
        advance()
    return key
