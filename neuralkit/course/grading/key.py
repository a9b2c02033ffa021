"""The instructor's key: every student's numbers and expected values, stored as handed out.

Grading reads only this, so it does not depend on the master files, on NumPy's random numbers, or
on anything in a submission.
"""

import base64
import hmac
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from neuralkit.course.exercises import Wording
from neuralkit.course.exercises.marks import Mark
from neuralkit.course.exercises.task import Task, reading_stored, stored_text
from neuralkit.course.grading.roster import Roster, Student, canonical, merged

KEY_FILE = "private/key.json"
EVERYONE = ""  # stands for any student of an assignment that has no class list


@dataclass
class Criterion:
    """One thing that the instructor gives points for."""

    column: str  # in the table of human marks
    points: float
    name: Wording = ""
    rubric: Wording = ""
    private_note: Wording = ""  # which no student sees


@dataclass
class Question:
    """Written work, which the instructor marks."""

    name: str
    prompt: Wording
    criteria: list[Criterion]
    file: str = ""  # to be handed in; or none, for an answer typed into the handout
    private_note: Wording = ""
    answer: Wording = ""  # a model one, which students see with their marks
    pool: str = ""
    mission: str = ""  # as LAB/MISSION, if the answer is a link that proves one

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.criteria), 2)


@dataclass
class Key:
    """All that grading needs."""

    name: str
    title: Wording
    roster: Roster
    points: dict[str, float]  # by exercise or pool, in order
    tasks: dict[str, dict[str, Task]]  # by exercise, then by student or EVERYONE
    language: str = ""
    salt: str = ""
    # Format 1 had none of these.
    questions: list[Question] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the exercises' data, in base 64
    due: str = ""  # by the clock that the platform shows
    late_penalty: float = 0  # in per cent, for each day begun
    late_limit: float = 100
    forms: list[str] = field(default_factory=list)  # of "notebook", "paper" and "gradescope"
    private_notes: dict[str, Wording] = field(default_factory=dict)  # by exercise
    minutes: float = 0  # that an exam lasts. Any other assignment has none
    # These are by student.
    redraws: dict[str, int] = field(default_factory=dict)  # how often the numbers were replaced
    drawn: dict[str, dict[str, str]] = field(default_factory=dict)  # what each pool gave
    solutions: dict[str, dict[str, str]] = field(default_factory=dict)  # of what is on the paper

    @property
    def worth(self) -> dict[str, float]:
        """The points of each exercise, and then of each question."""
        return self.points | {question.name: question.points for question in self.questions}

    @property
    def out_of(self) -> float:
        return round(sum(self.worth.values()), 2)

    @property
    def is_personal(self) -> bool:
        """Whether each student has numbers or questions of their own."""
        return any(self.drawn.values()) or not all(EVERYONE in it for it in self.tasks.values())

    @property
    def data(self) -> dict[str, bytes]:
        return {name: base64.b64decode(text) for name, text in self.files.items()}

    def refresh(self, later: Roster, notes: list[str]) -> None:
        """Take in a newer export of the class. `notes` gets those who have no handout."""
        known = {one: replace(student, platform="") for one, student in self.roster.items()}
        both = merged(known, later)
        if self.is_personal:
            if new := ", ".join(one for one in both if one not in known):
                notes.append(f"Left out, since `assign` has made them no handout: {new}.")
            both = {one: both[one] for one in known}
        self.roster = both

    def continues(self, earlier: "Key") -> bool:
        """Return whether this is the earlier key's assignment, perhaps corrected or renamed."""
        shared, either = self.worth.keys() & earlier.worth, self.worth | earlier.worth
        same_name = self.name == earlier.name or self.title == earlier.title
        return len(shared) > len(either) / 2 or (same_name and bool(shared))

    def seed(self, name: str, student: str) -> str:
        """Return what decides all that is drawn for one student, in one exercise or pool."""
        text = f"{name}\n{canonical(student)}" + "\n" * self.redraws.get(student, 0)
        return hmac.new(self.salt.encode(), text.encode(), "sha256").hexdigest()

    def sets(self, name: str, pool: str, student: str) -> bool:
        """Return whether a student gets this exercise or question, which may be in a pool."""
        return not pool or self.drawn[student][pool] == name

    def task(self, exercise: str, student: str) -> Task:
        versions = self.tasks[exercise]
        return versions.get(student) or versions[EVERYONE]

    def any_task(self, exercise: str) -> Task:
        return next(iter(self.tasks[exercise].values()))

    def earned(self, exercise: str, marked: Mark) -> float:
        return round(self.points[exercise] * marked.share, 2)

    def stamp(self, student: str) -> str:
        """Return the first line of each file handed to this student."""
        return f"# neuralkit: {canonical(self.name)}, for {student}\n" if self.roster else ""

    def dumps(self) -> str:
        return stored_text(vars(self), sealed=True)


def key_file(path: Path) -> Path:
    """Return the key's file in a folder that `neuralkit assign` wrote, or this file itself."""
    places = [path / KEY_FILE, path / Path(KEY_FILE).name, *[path] * (path.suffix == ".json")]
    file = next(filter(Path.is_file, places), None)
    if file is None:
        raise ValueError(f"{path} has no {KEY_FILE}. Name the folder that `neuralkit assign` made.")
    return file


def read_key(path: Path) -> Key:
    """Return the key that `key_file` finds."""
    remedy = "Restore it from a copy: it must not be edited."
    with reading_stored(key_file(path), remedy, sealed=True) as content:
        tasks = {
            name: {student: Task.from_stored(task) for student, task in versions.items()}
            for name, versions in content.pop("tasks").items()
        }
        roster = {one: _student(stored) for one, stored in content.pop("roster").items()}
        questions = [
            Question(**one | {"criteria": [Criterion(**part) for part in one["criteria"]]})
            for one in content.pop("questions", [])
        ]
        return Key(tasks=tasks, roster=roster, questions=questions, **content)


def _student(stored: dict[str, Any] | list[str]) -> Student:
    if isinstance(stored, dict):
        return Student(**stored)
    # Format 1 kept the name and the e-mail in a list.
    name = next((text for text in stored if "@" not in text), "")
    return Student(name, next((text for text in stored if "@" in text), ""), stored)


def keep_earlier_keys(old: Path, new: Path) -> None:
    """Copy every key in one assignment folder that the other lacks into its private/earlier/."""
    keys = sorted(old.glob("private/earlier/key-*.json"))
    if (old / KEY_FILE).exists() and (old / KEY_FILE).read_bytes() != (new / KEY_FILE).read_bytes():
        keys.append(old / KEY_FILE)
    for number, key in enumerate(keys, 1):
        (new / "private/earlier").mkdir(exist_ok=True)
        shutil.copy(key, new / f"private/earlier/key-{number:03}.json")
