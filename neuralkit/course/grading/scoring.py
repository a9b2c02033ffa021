"""Finding each student's work on each exercise, and running it in a fresh copy of their files."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter
from pathlib import PurePosixPath

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.marks import Mark, mark
from neuralkit.course.exercises.process import in_parallel, run_among
from neuralkit.course.exercises.running import qualified_names
from neuralkit.course.exercises.solutions import undefined_answer
from neuralkit.course.exercises.task import Task
from neuralkit.course.grading.key import Key, Question
from neuralkit.course.grading.roster import COPY_NUMBER, canonical, safe_name, words
from neuralkit.course.grading.statements import MARKER, Statement, essential, readings, statements
from neuralkit.course.grading.submissions import RUNTIME, File, Submission
from neuralkit.course.tracebacks import described
from neuralkit.labs import is_proved
from neuralkit.language import _

MAX_VERSIONS = 5  # of one exercise by one student
_SHARE = attrgetter("share")
_SECTION = re.compile(r"<!-- neuralkit: (?:question -->\s*## |answer |exercise )(\w+)(?: -->)?")
_PLACEHOLDER = re.compile(r"\A\s*\*[^*\n]*…\*")
_AS_IN_JUPYTER = [
    ("", "def display(*objects, **options): pass"),
    ("", "def get_ipython(): from unittest.mock import Mock; return Mock()"),
]
# An imported file, such as an earlier project, survives any line that fails and defines nothing.
_MODULE = """from __future__ import annotations
for _statement, _defines in {!a}:
    try:
        exec(compile(_statement, __file__, "exec"))
    except (Exception, SystemExit):
        if _defines:
            raise
"""


@dataclass
class Version:
    """One file's work on one exercise."""

    file: File
    own: list[Statement]
    readings: list[list[Statement]]  # as last run, as on the page, and with each earlier draft
    untouched: bool
    certain: bool  # that all of the file's work on the exercise is in those

    @property
    def text(self) -> str:
        return "\n".join(one.text.strip() for one in self.own)


@dataclass
class Work:
    """What a submission holds, and how each exercise went."""

    files: list[File]
    scores: dict[str, Mark] = field(default_factory=dict)
    versions: dict[str, list[Version]] = field(default_factory=dict)  # those to mark, by exercise
    answers: dict[str, list[str | File]] = field(default_factory=dict)  # by question
    marks: dict[str, float] = field(default_factory=dict)  # of the missions that are beyond doubt
    other_writing: list[str | File] = field(default_factory=list)  # which may hold answers
    unread: list[File] = field(default_factory=list)
    unsure: set[str] = field(default_factory=set)  # exercises of which some work may be missed


def find_work(key: Key, submission: Submission, tasks: dict[str, Task]) -> Work:
    """Return the work in these files. A file with an exercise's own name comes before any other."""
    work, found = Work(submission.files), defaultdict[str, list[Version]](list)
    for file in (file for file in submission.files if file.is_code):
        for name, version in _versions_in(file, tasks).items():
            found[name].append(version)
    passed_over = set()
    for name, versions in found.items():
        attempts = [one for one in versions if len(versions) == 1 or not one.untouched]
        named = [one for one in attempts if _is_named(one.file, name, submission.student)]
        work.versions[name] = marked = named or attempts or versions[:1]
        work.unsure |= {name for one in marked if not one.certain}
        texts = [one.text for one in marked]
        passed_over |= {one.file for one in attempts if one.text not in texts}
    # Work that was not found may be in another exercise's file, or under names of its own.
    unmarked = bool(work.unsure)
    for name in (name for name in tasks if all(one.untouched for one in found.get(name, []))):
        others = set(submission.files) - {one.file for one in found.get(name, [])}
        if unmarked or any(_has_names(file, tasks[name]) for file in others):
            work.unsure.add(name)

    read = {one.file for versions in found.values() for one in versions} - passed_over
    for question in key.questions:
        answers = _answers(question, key, submission.files)
        work.answers[question.name] = list(dict.fromkeys(filter(None, answers.values())))
        read |= answers.keys() - passed_over
    given = {"__init__.py", *(PurePosixPath(name).name for name in key.files)}
    rest = [
        file
        for file in submission.files
        if file not in read
        and file.data != b""
        and not (file.name in given or file.suffix == ".whl")
        and not (file.suffix == ".md" and "readme" in words(file.name))  # perhaps renamed
    ]
    while used := [file for file in rest if any(_is_used(file, user) for user in read)]:
        read, rest = set(used), [file for file in rest if file not in used]
    work.unread = rest
    work.other_writing = _other_writing(work)
    for question in (one for one in key.questions if one.mission):
        written = [one for one in work.answers[question.name] if isinstance(one, str)]
        cells = [text for file in submission.files for _kind, text, _count in file.cells]
        verdict = is_proved(question.mission, "\n".join([*cells, *written]))
        # A link that fails may have been damaged on its way, so it is left to the instructor.
        if verdict or (verdict is None and not (work.answers[question.name] or work.other_writing)):
            work.marks[question.name] = question.points if verdict else 0
    return work


def _versions_in(file: File, tasks: dict[str, Task]) -> dict[str, Version]:
    """Return the file's work on each exercise that it is certainly about."""
    named, script = exercise_named(file.name, list(tasks)), file.suffix != ".ipynb"
    found, certain = statements(file.cells, tasks, script=script), {}
    for name, task in tasks.items():
        own = [one for one in found if one.owner == name]
        given = {given for one in own for given in one.gives(task)}
        marked = any(one.marked for one in own)
        # One variable that happens to have an answer's name proves nothing.
        telling = any(one.is_function and one.gives(task) for one in own)
        if marked or telling or len(given) > len(task.checks) / 2 or (given and name == named):
            certain[name] = marked and not any(
                one.gives(task) and not (one.owner in tasks and one.gives(tasks[one.owner]))
                for one in found
                if one.owner != name
            )
    titled = {one.owner for one in found if one.marked and one.is_blank and not one.sets}
    if (script and not MARKER.search(file.text or "") and len(titled) <= 1) or not file.cells:
        about = [named] if named and titled <= {named} else list(certain)
        if len(about) == 1:  # so all of the file is
            certain = {about[0]: bool(file.cells)}
            for one in found:
                one.owner = about[0]
    return {name: _version(file, tasks[name], found, certain[name]) for name in certain}


def _version(file: File, task: Task, found: list[Statement], certain: bool) -> Version:
    own = [one for one in found if one.owner == task.name]
    attempted = {name for one in own for name in one.attempts(task)}
    defined = {name for one in own if not one.is_blank for name in one.sets}
    # `from tools import *` may bring in anything.
    untouched = bool(file.cells) and not attempted and not any("import *" in it.text for it in own)
    wanted = {check.name for check in task.checks if check.arguments is not None}
    known = wanted.union(*(one.needs for one in own if one.is_function))
    spare = [it for it in own if it.is_function and not (it.sets & known or it.is_given(task))]
    misnamed = spare and wanted - defined and not task.milestones
    certain = certain and attempted <= defined and not misnamed
    return Version(file, own, readings(task, found), untouched, certain)


def exercise_named(file_name: str, exercises: list[str]) -> str | None:
    """Return the exercise whose name is in a file's, or the longest of those whose names are."""
    parts = words(file_name)[:40]
    runs = {"".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1)}
    return max((name for name in exercises if canonical(name) in runs), key=len, default=None)


def _is_named(file: File, exercise: str, student: str) -> bool:
    """Return whether this is the exercise's file, whatever its case, copy number or owner's id."""
    stem = PurePosixPath(COPY_NUMBER.sub("", file.name)).stem
    exercise, student = canonical(exercise), canonical(student)
    stems = {canonical(stem), canonical(re.sub(r"-\d+$", "", stem))}
    names = {exercise, student + exercise, exercise + student}
    return file.suffix == ".py" and not stems.isdisjoint(names)


def _has_names(file: File, task: Task) -> bool:
    """Return whether the file seems to define one of the task's functions, or all its answers."""
    text = (file.text or "") if file.is_code else ""
    if functions := {check.name for check in task.checks if check.arguments is not None}:
        return any(f"def {name}(" in text for name in functions)
    return all(f"\n{check.name} =" in text for check in task.checks)


def _is_used(file: File, user: File) -> bool:
    """Return whether one file's code imports or opens the other."""
    module = rf"(?m)^\s*(from|import) .*\b{re.escape(PurePosixPath(file.name).stem)}\b"
    wanted = module if file.suffix == ".py" else rf"""["'/]{re.escape(file.name)}["']"""
    return user.is_code and bool(re.search(wanted, user.text or ""))


def _answers(question: Question, key: Key, files: list[File]) -> dict[File, str | File]:
    """Return each file that is about the question, with the answer in it or else itself."""
    if question.file:
        wanted = PurePosixPath(question.file)
        found = [file for file in files if exercise_named(file.name, [wanted.stem])]
        if not found and sum(bool(other.file) for other in key.questions) == 1:
            found = [file for file in files if file.suffix == wanted.suffix.lower()]
        return {file: file for file in found if file.data and not file.is_code}
    answers: dict[File, str | File] = {}
    for file in files:
        parts = _SECTION.split(text := "\n\n".join(_prose(file)))
        sections = [parts[n + 1] for n in range(1, len(parts), 2) if parts[n] == question.name]
        if sections:
            typed = "\n".join(_PLACEHOLDER.sub("", body) for body in sections)
            answers[file] = typed.replace(translated(question.prompt).strip(), "", 1).strip()
        elif not file.is_code and file.data and exercise_named(file.name, [question.name]):
            answers[file] = text.strip() or file
    return answers


def _prose(file: File) -> list[str]:
    if file.suffix == ".ipynb":
        return [text for kind, text, _count in file.cells if kind != "code"]
    return [] if file.is_code or not file.text else [file.text]


def _other_writing(work: Work) -> list[str | File]:
    """Return the student's own cells of prose, and documents, that answer no question by name."""
    answers = [one for found in work.answers.values() for one in found]
    answered = "\n".join(one for one in answers if isinstance(one, str))
    cells = [text.strip() for file in work.files if file.is_code for text in _prose(file)]
    handed_out = re.compile(r"<!--\s+(# )?neuralkit:|python -m pip install")
    own = [text for text in cells if text not in answered and not handed_out.search(text)]
    pictured = [file for file in work.files if any("(attachment:" in text for text in _prose(file))]
    return [*own, *pictured, *(file for file in work.unread if not file.is_code)]


def score_all(
    key: Key, submissions: list[Submission], best: bool, advance: Callable[[], None] = lambda: None
) -> list[Work]:
    """Return what each handed in, with its scores. With `best`, the best version counts."""
    for name in key.points:  # a library name that has gone stops the run, not a mark
        qualified_names(key.any_task(name).library)

    def score(submission: Submission) -> Work:
        tasks = {name: key.task(name, submission.student) for name in key.points}
        work = find_work(key, submission, tasks)
        for name, task in tasks.items():
            try:
                work.scores[name] = _best_mark(key, task, work, best)
            except Exception as error:  # a full disk, say, must cost no student a mark
                reason = _("It could not be marked ({error}).").format(error=described(error))
                work.scores[name] = replace(Mark.nothing(task, reason), undecided=True)
            advance()
        return work

    return in_parallel(score, submissions)


def _best_mark(key: Key, task: Task, work: Work, best: bool) -> Mark:
    """Return the exercise's mark, which may have to be left undecided."""
    if not work.files:
        return Mark.nothing(task, _("Nothing was handed in."))
    if task.name not in work.versions:
        return Mark.nothing(task, _("No work on this exercise was found."))
    distinct = {_identity(one, work): one for one in work.versions[task.name]}
    versions = list(distinct.values())[:MAX_VERSIONS]
    marks = [_mark(key, task, work, one.file, one.readings[:2]) for one in versions]
    least, top = min(marks, key=_SHARE), max(marks, key=_SHARE)
    all_tried = top.passed or len(distinct) <= MAX_VERSIONS
    if not all_tried or (least.share < top.share and not best):
        told = _("There are several versions, and it is not clear which counts: {files}.")
        files = ", ".join(one.file.path for one in versions)
        return replace(least, remark=told.format(files=files), undecided=True)
    for one in (one for one in versions if top.failures and one.readings[2:]):
        draft = _mark(key, task, work, one.file, one.readings[2:])
        if draft.share > top.share:
            told = _("{file} also holds an earlier version, which would earn more.")
            doubtful = replace(top, remark=told.format(file=one.file.path), undecided=True)
            return draft if best else doubtful
    return top


def _identity(version: Version, work: Work) -> object:
    """Return what makes a version: its code, and that of the modules beside it."""
    exercises = {one.file for versions in work.versions.values() for one in versions}
    modules = {file for file in work.files if file.suffix == ".py"} - exercises
    beside = [file for file in modules if file.parts[:-1] == version.file.parts[:-1]]
    return version.text, frozenset((file.name, file.data) for file in beside)


def _mark(key: Key, task: Task, work: Work, file: File, codes: list[list[Statement]]) -> Mark:
    """Return the best mark of these readings of a file. A remark says if a needed line failed."""
    if not file.cells:
        unreadable = _("{file} could not be read as a script or a notebook.")
        return Mark.nothing(task, file.problem or unreadable.format(file=file.path))
    depth = len(file.parts) - 1  # the folders above the file do not matter to it
    beside = {
        "/".join(map(safe_name, other.parts[depth:])): _content(other)
        for other in work.files
        if other.data is not None and other.suffix in RUNTIME
        if other.parts[:depth] == file.parts[:depth]
    }
    beside |= {name: key.data[name] for name in task.files}

    def tried(code: list[Statement]) -> Mark:
        source = [(f", cell {it.cell}" if it.cell else "", it.text) for it in code]
        return mark(task, run_among(beside, task, safe_name(file.name), _AS_IN_JUPYTER + source))

    marks: list[Mark] = []
    for code in (code for place, code in enumerate(codes) if code not in codes[:place]):
        marked = tried(code)
        if marked.failures and marked.remark:  # only what the checks depend on may be blamed
            marks.append(tried(essential(task, code)))
        marks.append(marked)
    top = max(marks, key=_SHARE)
    if undefined_answer(task):  # which only a key of an earlier release can hold
        return replace(top, remark=_("These numbers have no proper answer."))
    return top


@lru_cache(maxsize=64)  # each of a student's exercises has the same files beside it
def _content(file: File) -> bytes:
    if file.suffix != ".py" or not file.cells:
        return file.data or b""
    found = statements(file.cells, {}, script=True)
    return _MODULE.format([(one.text, bool(one.sets)) for one in found if one.runs]).encode()
