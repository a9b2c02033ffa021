"""Running a class's work: every exercise of every student, each in a fresh copy of their files."""

import base64
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from neuralkit.course.exercises.library_use import homes
from neuralkit.course.exercises.marks import Mark, mark
from neuralkit.course.exercises.process import in_parallel, run
from neuralkit.course.exercises.task import Task
from neuralkit.course.grading.archives import File, safe_name
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.submissions import Submission
from neuralkit.course.grading.work import Version, Work, find_work
from neuralkit.course.workers import MAX_PROCESSES
from neuralkit.language import _

MAX_VERSIONS = 5  # of one exercise by one student


@dataclass
class Score:
    """One student's points for one exercise."""

    mark: Mark
    worth: float
    undecided: bool = False  # as when there are several versions that do not earn the same

    @property
    def points(self) -> float:
        return round(self.worth * self.mark.passes / len(self.mark.verdicts), 2)


def score_all(
    key: Key,
    submissions: list[Submission],
    *,
    best: bool = False,
    at_once: int = MAX_PROCESSES,
    advance: Callable[[], None] = lambda: None,
) -> list[tuple[Work, dict[str, Score]]]:
    """Return what each handed in, and its scores. With `best`, the best version counts."""
    for versions in key.tasks.values():  # a library name that has gone stops the run, not a mark
        homes(next(iter(versions.values())).library)

    def score(job: tuple[Submission, Work, str]) -> Score:
        submission, work, name = job
        task = key.task(name, submission.student)
        try:
            marked, undecided = _best_mark(key, task, submission, work, best)
        except Exception as error:  # a full disk, say, must cost no student a mark
            told = _("It could not be marked ({error}).")
            reason = told.format(error=f"{type(error).__name__}: {error}")
            marked, undecided = Mark.nothing(task, reason), True
        advance()
        return Score(marked, key.points[name], undecided)

    found = [(one, find_work(key, one)) for one in submissions]
    jobs = [(one, work, name) for one, work in found for name in key.points]
    scores = iter(in_parallel(score, jobs, at_once))
    return [(work, {name: next(scores) for name in key.points}) for _one, work in found]


def _best_mark(
    key: Key, task: Task, submission: Submission, work: Work, best: bool
) -> tuple[Mark, bool]:
    """Return the exercise's mark, and whether it has to be left undecided."""
    if not submission.files:
        return Mark.nothing(task, _("Nothing was handed in.")), False
    if task.name not in work.versions:
        return Mark.nothing(task, _("No work on this exercise was found.")), False
    distinct = {_identity(one, submission, work): one for one in work.versions[task.name]}
    versions = list(distinct.values())[:MAX_VERSIONS]
    marks = [_mark(key, task, version, submission) for version in versions]
    top = max(marks, key=lambda marked: marked.passes)
    agree = all(marked.passes == top.passes for marked in marks)
    if (best or agree) and len(distinct) <= MAX_VERSIONS:
        return top, False
    told = _("There are several versions, and it is not clear which counts: {files}.")
    return Mark.nothing(task, told.format(files=", ".join(v.file.path for v in versions))), True


def _identity(version: Version, submission: Submission, work: Work) -> object:
    """Return what makes a version: its code, and that of the modules beside it."""
    exercises = {one.file for versions in work.versions.values() for one in versions}
    beside = {
        (file.name, file.data)
        for file in submission.files
        if file.parts[:-1] == version.file.parts[:-1]
        if file.suffix == ".py" and file not in exercises
    }
    return str(version.code), frozenset(beside)


def _mark(key: Key, task: Task, version: Version, submission: Submission) -> Mark:
    file = version.file
    if file.text is None:
        unreadable = _("{file} could not be read as a script or a notebook.")
        return Mark.nothing(task, file.problem or unreadable.format(file=file.path))
    with tempfile.TemporaryDirectory(prefix="neuralkit-", ignore_cleanup_errors=True) as scratch:
        # The folders above the file differ in length and spelling, and do not matter to it.
        home = Path(scratch, "work")
        home.mkdir()
        depth = len(file.parts) - 1
        for other in submission.files:
            if other.is_runtime and other.parts[:depth] == file.parts[:depth]:
                _place(_content(other), home.joinpath(*map(safe_name, other.parts[depth:])))
        for name in task.files:
            _place(base64.b64decode(key.files[name]), home / name)
        return mark(task, version.code, run(task, home / safe_name(file.name), version.code))


def _content(file: File) -> bytes:
    if file.suffix == ".py" and file.text:  # it becomes UTF-8, whatever it says that it is
        return re.sub(r"\A((?:.*\n)?[ \t]*#.*?)coding[:=]", r"\1", file.text).encode()
    return file.data or b""


def _place(data: bytes, target: Path) -> None:
    with suppress(OSError):  # a name that this system cannot hold
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
