"""Finding, among one student's files, the work on each exercise and each written question."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from neuralkit.course.exercises.calls import Code
from neuralkit.course.exercises.task import Task
from neuralkit.course.grading import cells
from neuralkit.course.grading.archives import File
from neuralkit.course.grading.assignment import Question
from neuralkit.course.grading.key import Key
from neuralkit.course.grading.roster import COPY_NUMBER, squeezed, words
from neuralkit.course.grading.submissions import Submission

_PLACEHOLDER = re.compile(r"<!-- neuralkit: answer \w+ -->\s*(?:\*[^*\n]*…\*)?")


@dataclass
class Version:
    """Code that answers one exercise."""

    file: File
    code: Code
    task: Task
    own: list[str] | None  # the code less what it borrows from other exercises, if it is text
    certain: bool = True  # that all of the file's work on the exercise is in `code`

    @property
    def untouched(self) -> bool:
        return self.own is not None and cells.is_unanswered(self.own, self.task)


@dataclass
class Work:
    """What a submission holds."""

    versions: dict[str, list[Version]] = field(default_factory=dict)  # those to mark, by exercise
    answers: dict[str, list[str | File]] = field(default_factory=dict)  # by question
    unread: list[File] = field(default_factory=list)
    unsure: set[str] = field(default_factory=set)  # exercises of which some work may be missed


def find_work(key: Key, submission: Submission) -> Work:
    """Return the work in these files. A file with an exercise's own name comes before any other."""
    tasks = {name: key.task(name, submission.student) for name in key.points}
    work, found = Work(), defaultdict[str, list[Version]](list)
    for file in submission.files:
        for name, version in _versions_in(file, tasks).items():
            found[name].append(version)
    passed_over = set()
    for name, versions in found.items():
        attempts = [one for one in versions if len(versions) == 1 or not one.untouched]
        named = [one for one in attempts if _is_named(one.file, name, submission.student)]
        work.versions[name] = marked = named or attempts or versions[:1]
        work.unsure |= {name for one in marked if not one.certain}
        codes = [one.code for one in marked]
        passed_over |= {one.file for one in attempts if one.code not in codes}
    # Work that was not found may be in another exercise's file, or under names of its own.
    unmarked = bool(work.unsure)
    for name, task in tasks.items():
        own = [one.file for one in found.get(name, [])]
        if unmarked or any(_has_names(file, task) for file in submission.files if file not in own):
            work.unsure |= {name} if all(one.untouched for one in found.get(name, [])) else set()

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
        and file.name not in given
        and not (file.suffix == ".md" and "readme" in words(file.name))  # perhaps renamed
        and file.suffix != ".whl"
    ]
    while used := [file for file in rest if any(_is_used(file, user) for user in read)]:
        read, rest = set(used), [file for file in rest if file not in used]
    work.unread = rest
    return work


def _versions_in(file: File, tasks: dict[str, Task]) -> dict[str, Version]:
    """Return the file's code for each exercise that it is certainly about."""
    named = exercise_named(file.name, list(tasks))
    if not file.is_code:
        return {}
    if file.text is None:
        return {named: Version(file, "", tasks[named], None)} if named else {}
    script = file.suffix != ".ipynb"
    code = cells.as_python(file.text)[0] if script else ""

    def whole(name: str) -> dict[str, Version]:
        return {name: Version(file, code, tasks[name], [code])}

    titled = [
        name
        for name, task in tasks.items()
        if any(re.search(rf'"""{re.escape(title)}(\n|""")', code) for title in task.title.values())
    ]
    is_one_file = script and not cells.MARKER.search(code) and len(titled) <= 1
    if is_one_file and named and titled in ([], [named]):
        return whole(named)

    statements, versions = cells.statements(file.cells, tasks, script=script), {}
    for name, task in tasks.items():
        own = [one for one in statements if one.owner == name]
        given = {given for one in own for given in one.gives(task)}
        marked = any(one.marked for one in own)
        # One variable that happens to have an answer's name proves nothing.
        telling = any(c.name in given for c in task.checks if c.arguments is not None)
        if marked or telling or len(given) > len(task.checks) / 2 or (given and name == named):
            elsewhere = any(
                one.gives(task) and not (one.owner in tasks and one.gives(tasks[one.owner]))
                for one in statements
                if one.owner != name
            )
            certain = marked and not elsewhere
            texts = [one.text for one in own]
            versions[name] = Version(file, cells.code_for(name, statements), task, texts, certain)
    if is_one_file and len(only := list(versions) or titled) == 1:
        return whole(only[0])
    return versions


def exercise_named(file_name: str, exercises: list[str]) -> str | None:
    """Return the exercise whose name is in a file's, or the longest of those whose names are."""
    parts = words(file_name)[:40]
    runs = {"".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, len(parts) + 1)}
    return max((name for name in exercises if squeezed(name) in runs), key=len, default=None)


def _is_named(file: File, exercise: str, student: str) -> bool:
    """Return whether this is the exercise's file, whatever its case, copy number or owner's id."""
    stem = PurePosixPath(COPY_NUMBER.sub("", file.name)).stem
    exercise, student = squeezed(exercise), squeezed(student)
    stems = {squeezed(stem), squeezed(re.sub(r"-\d+$", "", stem))}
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
        texts = [text for kind, text in file.cells if kind == "markdown" or file.suffix != ".ipynb"]
        text = "\n\n".join(texts) if file.suffix in (".ipynb", ".md", ".txt") else ""
        if f"<!-- neuralkit: answer {question.name} -->" in text:
            rest = text[text.index(f"<!-- neuralkit: answer {question.name} -->") :]
            answers[file] = _PLACEHOLDER.sub("", rest, 1).partition("<!-- neuralkit:")[0].strip()
        elif not file.is_code and file.data and exercise_named(file.name, [question.name]):
            answers[file] = text.strip() or file
    return answers
