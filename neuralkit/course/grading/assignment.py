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
    rubric: Wording
    private_note: Wording
    pool: str
    read: bool  # whether a paper asks for the fault in this code, and not for the code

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

    @property
    def pools(self) -> dict[str, list[Item | Question]]:
        """The exercises or questions of each pool, of which a paper takes one."""
        listed: list[Item | Question] = [*self.items, *self.questions]
        return {
            one.pool: [it for it in listed if it.pool == one.pool] for one in listed if one.pool
        }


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
        _check_names([*items, *questions])
        _check_exam(items, questions, is_exam="minutes" in settings)
        names = [canonical(item.name) for item in items]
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


def _check_names(listed: list[Item | Question]) -> None:
    pools = {one.pool for one in listed if one.pool}
    names = [canonical(name) for name in [*(one.name for one in listed), *pools]]
    for name in (name for name in names if names.count(name) > 1):
        raise ValueError(f"{name} is listed twice.")
    for pool in pools:
        if canonical(pool) in _HEADINGS.split():
            raise ValueError(f"the name {pool} is taken. Choose another.")
        if len({(type(one), one.points) for one in listed if one.pool == pool}) > 1:
            told = "all exercises or all questions, with equal points"
            raise ValueError(f"those in the pool {pool} must be {told}.")


def _check_exam(items: list[Item], questions: list[Question], *, is_exam: bool) -> None:
    only_on_paper = [one.name for one in items if one.pool or one.read]
    only_on_paper += [one.name for one in questions if one.pool]
    if only_on_paper and not is_exam:
        raise ValueError(f"{only_on_paper[0]}: pool and read are for an exam, so set its minutes.")
    for question in (one for one in questions if is_exam and (one.file or one.mission)):
        what = "a file" if question.file else "a link"
        raise ValueError(f"{question.name} asks for {what}, which an exam on paper cannot take.")


def _as_marked(question: Question) -> Question:
    """Return a question as the tables of marks have it: a pool has one column."""
    if not (pool := question.pool):
        return question
    return Question(pool, "", "", [Criterion(pool, "", question.points, "")])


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
    pool, read = settings.get("pool", ""), settings.get("read", False)
    return Item(master, settings["points"], hidden, *_guidance(settings), pool, read)


def _guidance(settings: dict[str, Any]) -> tuple[Wording, Wording]:
    return settings.get("rubric", ""), settings.get("private_note", "")


def _question(section: Any, number: int) -> Question:
    try:
        settings = checked(section, QUESTION_SETTINGS)
        if "mission" in settings:
            settings |= _of_mission(settings)
        if "name" not in settings or "prompt" not in settings:
            raise ValueError("it needs a name and a prompt.")
        if ("points" in settings) == bool(settings.get("criterion")):
            raise ValueError("give either points, or sections headed [[question.criterion]].")
        name, criteria = settings["name"], []
        if "points" in settings:
            criteria.append(Criterion(name, "", settings["points"], settings.get("rubric", "")))
        for part in (checked(one, CRITERION_SETTINGS) for one in settings.get("criterion", [])):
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
    texts = {x: settings.get(x, "") for x in ("file", "private_note", "answer", "pool", "mission")}
    return Question(name, settings["prompt"], criteria=criteria, **texts)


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
    unchanged = before.roster.keys() - {*before.reprinted, *redrawn}
    key.reprinted = [one for one in key.roster if before.roster and one not in unchanged]
    students = list(key.roster) or [EVERYONE]
    for student in students:
        had = {} if student in redrawn else before.drawn.get(student, {})
        key.drawn[student] = {}
        for pool, members in assignment.pools.items():
            names = [one.name for one in members]
            choices = [had[pool]] if had.get(pool) in names else names
            key.drawn[student][pool] = Random(key.seed(pool, student)).choice(choices)
    for item in assignment.items:
        column, tasks = item.pool or item.name, {}
        kept = {
            student: task.given
            for student, task in before.tasks.get(column, {}).items()
            if task.name == item.name and student not in redrawn
        }
        for student in students if item.pool or definition(item.master).draw else [EVERYONE]:
            if key.sets(item.name, item.pool, student):
                seed = key.seed(item.name, student)
                task = build_task(item.master, seed, item.hidden, kept.get(student))
                tasks[student] = replace(task, limits=assignment.limits)
        if tasks:
            prove(item.master, next(iter(tasks.values())))
        key.tasks.setdefault(column, {}).update(tasks)
        for file, data in data_files(item.master).items():
            if key.files.setdefault(file, text := base64.b64encode(data).decode()) != text:
                raise ValueError(f"Two exercises read different files named {file}. Rename one.")
        advance()
    return key
