"""A student's folder of exercises. Nothing here ever replaces work without keeping a copy.

.neuralkit/workspace.json   the language, the hints seen, and what has passed
.neuralkit/handout.json     in an assignment only: its tasks, with the visible checks
.neuralkit/backups/         files as they were before `reset`
"""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from neuralkit.atomic import write_file
from neuralkit.course.exercises import notebook, translated
from neuralkit.course.exercises.master import Master, called, read_source, unknown_exercise
from neuralkit.course.exercises.solutions import build_task, data_files
from neuralkit.course.exercises.task import Task, reading_stored, stored_text
from neuralkit.course.lessons import load_course
from neuralkit.course.lessons.catalogue import KIT, is_bundled, split_name
from neuralkit.course.notebooks import install_cell, notebook_text
from neuralkit.course.wheel import WHEEL, write_wheel
from neuralkit.language import _, chosen_language, speaking

RECORDS = ".neuralkit"
STATE, HANDOUT = f"{RECORDS}/workspace.json", f"{RECORDS}/handout.json"
BACKUPS = f"{RECORDS}/backups"
_STATEMENT = re.compile(r'(?s)\A("""[^\n]*).*?\n"""\n')  # and the title above it


@dataclass
class Workspace:
    """The course's exercises, or those of one handout, with the student's progress."""

    folder: Path
    language: str = "en"
    current: str | None = None  # the exercise last worked on
    hints: dict[str, int] = field(default_factory=dict)  # how many have been shown
    passed: dict[str, str] = field(default_factory=dict)  # fingerprints of the work that passed
    course: str = ""  # the way from here to an instructor's course.toml, if there is one
    handout: dict[str, Task] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path) -> "Workspace":
        """Return the workspace in this folder: a new one, if there is none."""
        space = cls(folder, chosen_language())
        if (folder / HANDOUT).exists():
            remedy = "Take it again from the handout that you were given."
            with reading_stored(folder / HANDOUT, remedy, sealed=True) as content:
                space.language = content["language"]
                space.handout = {task["name"]: Task.from_stored(task) for task in content["tasks"]}
        if (folder / STATE).exists():
            remedy = f"Delete it and run: neuralkit init {folder}. Your work will be kept."
            with reading_stored(folder / STATE, remedy) as content:
                space.language = chosen_language(content["language"])
                space.current = content["current"] and str(content["current"])
                space.hints = {name: max(int(seen), 0) for name, seen in content["hints"].items()}
                space.passed = dict(content["passed"])
                space.course = str(content.get("course", ""))
        return space

    @classmethod
    def find(cls, start: Path, language: str | None = None) -> "Workspace":
        """Return the workspace that holds this folder."""
        for folder in (start.resolve(), *start.resolve().parents):
            if (folder / STATE).exists() or (folder / HANDOUT).exists():
                return cls.open(folder)
        with speaking(chosen_language(language)):
            raise ValueError(
                _(
                    "This folder is not a workspace. Go into yours with cd, or make one: neuralkit "
                    "init my-work"
                )
            )

    def save(self) -> None:
        """Record the language and the progress."""
        names = "language", "current", "hints", "passed", "course"
        kept = {name: getattr(self, name) for name in names}
        write_file(self.folder / STATE, stored_text(kept).encode())

    def follow(self, folder: Path, language: str | None) -> str | None:
        """Take the exercises from the course in this folder. Return the language to speak."""
        self.course = str(folder.resolve())
        with suppress(ValueError):  # on another drive there is no relative way
            self.course = os.path.relpath(folder.resolve(), self.folder.resolve())
        return language or load_course(folder).language

    @cached_property
    def masters(self) -> dict[str, Path]:
        """Each exercise's master file, by name and in order."""
        home = self.folder.resolve()
        course = load_course((home / self.course).resolve() if self.course else None)
        if course.folder == home or any(path.parent == home for path in course.exercises):
            raise ValueError(_("This is the course's own folder. Name another."))
        return {split_name(path)[1]: path for path in (*course.exercises, *course.projects)}

    @cached_property
    def files(self) -> dict[str, Path]:
        """Each exercise's file, by name and in order."""
        if self.handout:
            return {name: self.folder / task.path for name, task in self.handout.items()}
        # A later release may number an exercise differently; the student's file still counts.
        here = {split_name(path)[1]: path for path in self.folder.glob("[0-9]*_*.py")}
        files = {}
        for name, path in self.masters.items():
            own = self.folder / path.name
            if path.parent.name == KIT:
                files[name] = self.folder / KIT / f"{name}.py"
            else:
                files[name] = own if own.exists() else here.get(name, own)
        return files

    @cached_property
    def projects(self) -> list[str]:
        return [name for name, file in self.files.items() if file.parent != self.folder]

    def shown(self, name: str) -> str:
        """Return the way from the workspace to an exercise's file."""
        return self.files[name].relative_to(self.folder).as_posix()

    def select(self, wanted: str) -> list[str]:
        """Return the exercise that a name or a file means, or those of a lesson's number."""
        is_kit = Path(wanted).name.lower() == KIT
        if not (found := self.projects if is_kit else called(wanted, self.files)):
            raise unknown_exercise(wanted, self.files)
        return found

    def master(self, name: str) -> Master:
        if self.handout:
            raise ValueError(_("This is an assignment, so it comes with no solutions."))
        return Master.read(self.masters[name])

    def task(self, name: str) -> Task:
        return self.handout.get(name) or build_task(self.master(name))

    def source(self, name: str) -> str:
        """Return the student's file as it is now."""
        return read_source(self.files[name])

    def untouched(self, name: str, *, statement_too: bool = False) -> bool:
        """Return whether the file is there and holds no code of the student's.

        A later release may reword the statement, so that counts only before a file is replaced.
        """
        try:
            in_each = self.handout[name].starter if self.handout else self.master(name).starters()
            texts = self.source(name), *in_each.values()
        except (OSError, ValueError):
            return False
        own, *starters = (text if statement_too else _STATEMENT.sub(r"\1", text) for text in texts)
        return own in starters

    def fingerprint(self, name: str, prefix: bytes = b"") -> str:
        """Return a text that changes with the exercise's file, or with any helper module."""
        helpers = self._helpers
        if name in self.projects:  # which may import the earlier ones, and helpers of their own
            earlier = self.projects[: self.projects.index(name)]
            idle = {self.files[n] for n in self.projects if n not in earlier or self.untouched(n)}
            helpers = sorted(set(self.folder.glob(f"{KIT}/*.py")) - idle)
        digest = hashlib.sha256(prefix)
        for file in filter(Path.is_file, [self.files[name], *helpers]):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    @cached_property
    def _helpers(self) -> list[Path]:
        return sorted(set(self.folder.glob("*.py")) - set(self.files.values()))

    def has_passed(self, name: str) -> bool:
        prefixes = b"", b"0.2.0", b"0.1.0"  # those releases began a fingerprint with their version
        present = (self.fingerprint(name, prefix) for prefix in prefixes)
        return name in self.passed and self.passed[name] in present

    def changed(self) -> list[str]:
        """Return the exercises that have been worked on, and have not passed since."""
        names = [name for name, file in self.files.items() if file.exists()]
        return [name for name in names if not self.has_passed(name) and not self.untouched(name)]

    def fill(self, names: list[str] | None = None) -> int:
        """Write the files that are missing, of these exercises or of all. Return how many."""
        names = names or list(self.files)
        missing = [name for name in names if not self.files[name].exists()]
        self.save()
        for name in missing:
            self._start(name)
        for name, data in self._data([] if self.handout else names).items():
            if not (self.folder / name).exists():
                write_file(self.folder / name, data)
        return len(missing)

    def fill_notebooks(self) -> list[Path]:
        """Write each lesson's exercises as a notebook, unless it is there. Return them all."""
        lessons: dict[Path, list[str]] = {}
        for name, path in self.masters.items():
            number = path.stem.partition("_")[0]
            if name not in self.projects:  # files that import one another make no notebook
                lessons.setdefault(self.folder / f"{number}_exercises.ipynb", []).append(name)
        for path in (path for path in lessons if not path.exists()):
            names = lessons[path]
            ours = all(is_bundled(self.masters[name]) for name in names)
            cells = [
                install_cell(),
                notebook.setup_cell([] if ours else list(map(self.task, names)), self._data(names)),
                ("markdown", notebook.how_to_work()),
            ]
            for name in names:
                cells += notebook.exercise_cells(name, self.master(name).starter())
            write_file(path, notebook_text(cells).encode())
        if not (self.folder / WHEEL).exists():
            write_wheel(self.folder)
        return list(lessons)

    def _data(self, names: list[str]) -> dict[str, bytes]:
        # Ours read none, and finding that out would mean running every one of them.
        own = [name for name in names if not is_bundled(self.masters[name])]
        return {path: data for name in own for path, data in data_files(self.master(name)).items()}

    def speak(self, language: str | None) -> None:
        """Remember a new language, and put the files that hold no work into it."""
        if language and chosen_language(language) != self.language:
            self.language = chosen_language(language)
            untouched = [name for name in self.files if self.untouched(name, statement_too=True)]
            self.save()
            for name in untouched:
                self._start(name)

    def reset(self, name: str) -> Path | None:
        """Put the starter back. Return where the student's version went, if there was one."""
        file = self.files[name]
        has_work = file.exists() and not self.untouched(name, statement_too=True)
        backup = self.back_up(file, file.read_bytes()) if has_work else None
        self._start(name)
        self.hints = {one: seen for one, seen in self.hints.items() if one.split(" ")[0] != name}
        self.save()
        return backup

    def back_up(self, file: Path, content: bytes) -> Path:
        """Keep one more version of a file, and return where."""
        names = (self.folder / BACKUPS / f"{file.stem}.{n}{file.suffix}" for n in count(1))
        backup = next(path for path in names if not path.exists() or path.read_bytes() == content)
        write_file(backup, content)
        return backup

    def _start(self, name: str) -> None:
        with speaking(self.language):
            task = self.handout.get(name)
            starter = translated(task.starter) if task else self.master(name).starter()
        write_file(self.files[name], starter.encode())
