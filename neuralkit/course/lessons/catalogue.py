"""Which lessons and exercises a course has: all of ours, or those that a `course.toml` picks."""

import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from neuralkit.bundled import LESSONS
from neuralkit.language import _, chosen_language, current_language, folded, languages

COURSE_FILE = "course.toml"
KIT = "mykit"  # the package that a student's projects make up
FIGURE = "figure "  # starts the key of a cell that draws a figure, and is not a step
CELL_MARKER = re.compile(r"^# %% *(.*?) *$\n?", re.MULTILINE)
_NUMBERED = re.compile(r"(\d+)([a-z]?)_(.+)")
_PARTS_OF_NAME = re.compile(r"(?:0*(\d+[a-z]?)_(?:\d+_)?)?(.*)")
_SETTINGS = {"title": str, "language": str, "lessons": list, "core": list, "exercises": list}


@dataclass(frozen=True)
class Lesson:
    """A script such as 04a_slopes.py, with its prose beside it in each language."""

    script: Path

    @property
    def number(self) -> str:
        """Such as "4a"."""
        return split_name(self.script)[0]

    @property
    def name(self) -> str:
        """Such as "slopes"."""
        return self.script.stem.partition("_")[2]

    @property
    def answers(self) -> Path:
        """The code of the worked answers, which need not exist."""
        return self.script.parent / "answers" / self.script.name

    def step_keys(self) -> list[str]:
        keys = CELL_MARKER.findall(read_text(self.script))
        return [key for key in keys if not key.startswith(FIGURE)]

    def translations(self, language: str) -> Path:
        """Return the catalogue of the code's strings and comments, which need not exist."""
        return self.script.with_suffix(f".{language}.po")

    def prose(self, language: str) -> Path:
        """Return the prose in this language, or else in English, or else in any."""
        for code in (language, *languages()):
            if (path := self.script.with_suffix(f".{code}.md")).is_file():
                return path
        missing = self.script.with_suffix(f".{language}.md")
        raise ValueError(_("The lesson has no prose: write {path}.").format(path=missing))

    def title(self, language: str) -> str:
        """Return the first line of the prose."""
        return read_text(self.prose(language)).lstrip().partition("\n")[0].strip("# ")

    def heading(self) -> str:
        """Return the number and the title, in the current language."""
        title = self.title(current_language.get())
        return _("Lesson {number}. {title}").format(number=self.number, title=title)


@dataclass(frozen=True)
class Course:
    """Lessons and exercise files, in the order in which they are taken."""

    lessons: tuple[Lesson, ...]
    exercises: tuple[Path, ...]
    title: str = ""  # ours has none here, since its title is translated
    language: str | None = None  # spoken unless the reader asks for another
    folder: Path | None = None  # where its course.toml is
    projects: tuple[Path, ...] = ()  # each has the number of the lesson that it follows
    electives: frozenset[Lesson] = frozenset()  # side trips, on which no other lesson depends

    @property
    def core(self) -> list[Lesson]:
        """The lessons that make the shortest way through the course."""
        return [lesson for lesson in self.lessons if lesson not in self.electives]

    def find(self, name: str | int) -> Lesson:
        """Return the lesson with this number or name, or the one with these words in its title."""
        wanted = folded(str(name).removesuffix(".py"))
        for lesson in self.lessons:
            names = lesson.number, lesson.name, lesson.script.stem
            if wanted and wanted.lstrip("0") in (folded(each).lstrip("0") for each in names):
                return lesson
        found = [lesson for lesson in self.lessons if _is_about(lesson, wanted)]
        if len(found) == 1:
            return found[0]
        message = _("There is no lesson {name!r}. `neuralkit lessons` lists them.")
        if found:
            message = _("{name!r} could mean lessons {numbers}. Give the number.")
        raise ValueError(message.format(name=name, numbers=", ".join(x.number for x in found)))

    def after(self, lesson: Lesson) -> Lesson | None:
        """Return the next lesson of the core, if there is one."""
        later = self.lessons[self.lessons.index(lesson) + 1 :]
        return next((each for each in later if each not in self.electives), None)

    def before(self, lesson: Lesson) -> Lesson | None:
        """Return the last lesson of the core that comes earlier, if there is one."""
        earlier = self.lessons[: self.lessons.index(lesson)]
        return next((each for each in reversed(earlier) if each not in self.electives), None)

    def side_trips(self, lesson: Lesson) -> list[Lesson]:
        """Return the electives between this lesson and the next of the core."""
        later = self.lessons[self.lessons.index(lesson) + 1 :]
        return list(takewhile(self.electives.__contains__, later))

    def exercises_of(self, lesson: Lesson) -> list[Path]:
        """Return the exercise files that carry the lesson's number."""
        return [path for path in self.exercises if split_name(path)[0] == lesson.number]


def load_course(folder: Path | None = None) -> Course:
    """Return the course that `folder/course.toml` describes or, with no folder, all of ours."""
    if folder is None:
        lessons = tuple(map(Lesson, _numbered_files(LESSONS)))
        exercises, projects = (_numbered_files(LESSONS / part) for part in ("exercises", KIT))
        course = Course(lessons, tuple(exercises), projects=tuple(projects))
        return _with_core(course, tomllib.loads(read_text(LESSONS / "core.toml"))["core"])
    path = folder if folder.suffix.lower() == ".toml" else folder / COURSE_FILE
    if not path.is_file():
        message = _("There is no {path}. `neuralkit course FOLDER` starts a course.")
        raise ValueError(message.format(path=path))
    text = read_text(path)
    try:
        return _own_course(tomllib.loads(text), path.parent)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def split_name(path: Path) -> tuple[str, str]:
    """Return the lesson ("4a", or "" if none) and the name in a file name like 04a_1_slope.py."""
    lesson, name = _PARTS_OF_NAME.findall(path.stem)[0]
    return lesson, name


def is_bundled(path: Path) -> bool:
    """Return whether a lesson's script or an exercise's file is ours, and not an instructor's."""
    return path.parent in (LESSONS, LESSONS / "exercises", LESSONS / KIT)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(_("Save {path} as UTF-8.").format(path=path)) from None


def _own_course(settings: dict[str, Any], folder: Path) -> Course:
    for key, value in settings.items():
        if not isinstance(value, _SETTINGS.get(key, ())):
            message = _(
                "Cannot use {key} = {value!r}. A course takes a title and a language, "
                "in quotes, and lists of lessons and exercises, in square brackets."
            )
            raise ValueError(message.format(key=key, value=value))

    entries = settings.get("lessons")
    if not entries:
        raise ValueError(_("List the lessons, as in: lessons = [1, 2, 3]"))
    scripts = _by_any_name(folder, LESSONS)
    lessons = [Lesson(_called(entry, scripts, folder)[0]) for entry in entries]
    for number, count in Counter(lesson.number for lesson in lessons).items():
        if count > 1:
            raise ValueError(_("Two lessons have the number {number}.").format(number=number))

    if "exercises" in settings:
        own = folder / "exercises"
        files = _by_any_name(own, LESSONS / "exercises")
        exercises = [path for each in settings["exercises"] for path in _called(each, files, own)]
    else:
        exercises = _usual_exercises(lessons, folder)
    language = chosen_language(settings["language"]) if "language" in settings else None
    title = settings.get("title", "")
    course = Course(tuple(lessons), tuple(dict.fromkeys(exercises)), title, language, folder)
    return _with_core(course, settings["core"]) if settings.get("core") else course


def _with_core(course: Course, core: list[str | int]) -> Course:
    return replace(course, electives=frozenset(course.lessons) - set(map(course.find, core)))


def _by_any_name(*folders: Path) -> dict[str, list[Path]]:
    """Return the files that each name or number means. Of two namesakes, the first counts."""
    files: dict[str, Path] = {}
    for path in chain.from_iterable(map(_numbered_files, folders)):
        files.setdefault(path.name, path)
    meanings = defaultdict(list)
    for path in files.values():
        words = path.stem.lower().lstrip("0").split("_")
        beginnings = {"_".join(words[: count + 1]) for count in range(len(words))}
        for name in {*beginnings, split_name(path)[1].lower()}:
            meanings[name].append(path)
    return meanings


def _called(entry: object, meanings: dict[str, list[Path]], folder: Path) -> list[Path]:
    """Return the files that an entry of course.toml means."""
    wanted = Path(str(entry)).name.removesuffix(".py").lower().lstrip("0")
    if wanted not in meanings:
        message = _(
            "Found no {entry!r} in {folder} or in neuralkit. "
            "A file of your own starts with its number, as 18_squares.py does."
        )
        raise ValueError(message.format(entry=entry, folder=folder))
    return meanings[wanted]


def _usual_exercises(lessons: list[Lesson], folder: Path) -> list[Path]:
    """Return the exercises beside each lesson, and the course's own. Its own win a shared name."""
    own = _by_any_name(folder / "exercises")
    with_ours = _by_any_name(folder / "exercises", LESSONS / "exercises")
    exercises = []
    for lesson in lessons:
        meanings = with_ours if is_bundled(lesson.script) else own
        exercises += sorted(meanings.get(lesson.number.lstrip("0"), []), key=lambda path: path.name)
    return exercises


def _numbered_files(folder: Path) -> list[Path]:
    """Return the scripts whose names start with a number, in order: 4, 4a, 4b, 5."""
    places = {}
    for path in folder.glob("*.py"):
        if parts := _NUMBERED.fullmatch(path.stem):
            places[path] = int(parts[1]), parts[2], parts[3]
    return sorted(places, key=places.__getitem__)


def _is_about(lesson: Lesson, words: str) -> bool:
    if not words or words[0].isdigit():
        return False
    return any(words in folded(text) for text in (lesson.name, *map(lesson.title, languages())))
