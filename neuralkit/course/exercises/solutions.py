"""From a master to a task, by running the solution and each typical mistake."""

import ast
import io
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from neuralkit.course.exercises import KINDS, Answer, Call, Exercise, in_each_language
from neuralkit.course.exercises.feedback import UP_TO, show
from neuralkit.course.exercises.marks import carried_forward, fault, mark
from neuralkit.course.exercises.master import Master, constants_in, parse, with_plain_texts
from neuralkit.course.exercises.running import Kit, importing_from, qualified_names
from neuralkit.course.exercises.task import (
    PROJECT_LIMITS,
    Check,
    Task,
    decode,
    encode,
    failure,
    plain,
    shape,
)
from neuralkit.course.tracebacks import described, last_line
from neuralkit.io.files import read_bytes
from neuralkit.language import _

MAX_DATA_BYTES = 5_000_000
DRAWS = 20  # tries at numbers on which every typical mistake shows
MAX_DRAWS = 200  # and at numbers with no tie and no division by zero


@contextmanager
def _running(master: Master) -> Iterator[None]:
    """Run an author's code quietly, and report its failure as a fault of the master file."""
    try:
        with (
            importing_from(master.path.parent),
            chdir(master.path.parent),
            redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    except (Exception, SystemExit) as error:
        place = last_line(error, lambda file: file == str(master.path))
        line = f", line {place[1]}" if place else ""
        raise ValueError(f"{master.path}{line}: {described(error)}") from None


def _execute(body: str, master: Master, checks: str = "") -> dict[str, Any]:
    """Run a version of the student's part, and then any of the rest. Return the names left."""
    names: dict[str, Any] = {"__name__": "exercise", "__file__": str(master.path)}
    above = "\n" * (master.first_line - 1)  # so that errors give the file's own line numbers
    exec(compile(above + with_plain_texts(body), str(master.path), "exec"), names)
    names["_"] = _
    exec(compile(above + "\n" * body.count("\n") + checks, str(master.path), "exec"), names)
    return names


@cache
def definition(master: Master) -> Exercise:
    """Run a master file and return its `exercise`."""
    # A project's checks ask nothing of its solution, which would need the earlier projects.
    body = "\n" * master.body.count("\n") if master.is_project else master.body
    with _running(master):
        exercise = _execute(body, master, master.checks).get("exercise")
        if not isinstance(exercise, Exercise):
            raise ValueError("below # CHECKS, write exercise = Exercise(...).")
        if exercise.milestones:
            return exercise
        if exercise.kind not in KINDS:
            raise ValueError(f"kind is one of: {', '.join(KINDS)}.")
        if not exercise.checks or not all(isinstance(one, Answer) for one in exercise.checks):
            raise ValueError("checks is a list of one or more Call or Answer.")
        if any(check.up_to not in (None, *UP_TO) for check in exercise.checks):
            raise ValueError(f"up_to is one of: {', '.join(UP_TO)}.")
        qualified_names(exercise.library)
        for mistake in exercise.mistakes:
            if master.body.count(mistake.right) != 1:
                raise ValueError(f"the text {mistake.right!r} must occur once above # CHECKS.")
    return exercise


@cache
def data_files(master: Master) -> dict[str, bytes]:
    """Return what goes to students with the exercise, by its path from the master's folder."""
    folder = master.path.parent
    quoted = [
        node.value
        for node in ast.walk(ast.parse(master.body))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if os.path.isfile(folder / node.value) and not node.value.endswith(".py")  # noqa: PTH113
    ]
    files = {}
    for name in map(Path, [*definition(master).files, *quoted]):
        if name.is_absolute() or ".." in name.parts or not (folder / name).is_file():
            raise ValueError(
                f"{master.path}: {name} must be a file in this one's folder, named from there, so "
                "that students can be given it."
            )
        files[name.as_posix()] = read_bytes(folder / name, MAX_DATA_BYTES)
    return files


def build_task(
    master: Master,
    seed: str | None = None,
    extra: Sequence[Call] = (),
    kept: dict[str, Any] | None = None,
) -> Task:
    """Return the task, with the master's own numbers or with those that `seed` draws.

    `kept` is the `given` of a task that was handed out already, whose numbers must not change.
    """
    exercise = definition(master)
    with _running(master):
        task = replace(_outline(master), checks=_checks(master, exercise, extra, seed))
        if exercise.milestones:
            return replace(task, limits=PROJECT_LIMITS)
        if seed is None or exercise.draw is None:
            task = _work_out(master, task, {})
            if flaw := undefined_answer(task):
                raise ValueError(flaw)
            return task
        random, sound = Random(seed), []
        for number in range(1, MAX_DRAWS + 1):
            drawn = exercise.draw(random)
            if kept and drawn.keys() <= kept.keys():
                return _work_out(master, task, {name: decode(kept[name]) for name in drawn})
            tried = _work_out(master, task, drawn)
            if not (flaw := undefined_answer(tried) or _tied_answer(master, tried)):
                sound.append(tried)
            if sound and (number >= DRAWS or not unseen_mistakes(sound[-1])):
                return sound[-1]
        raise ValueError(f"in {MAX_DRAWS} draws, no numbers were fit to hand out: {flaw}")


def undefined_answer(task: Task) -> str | None:
    """Return which answer holds NaN or infinity, as after a division by zero."""
    for check in (check for check in task.checks if check.arguments is None):
        value = decode(check.expected)
        if shape(value) is not None and not np.isfinite(value).all():
            return f"the answer {check.name} is not a finite number."
    return None


def _tied_answer(master: Master, task: Task) -> str | None:
    """Return which answer, worked by hand, hangs on a tie that the statement does not settle."""
    if task.kind != "by hand" or re.search(r"(?i)\bties?\b|\btied\b|empat", master.statements[0]):
        return None
    tree = ast.parse(master.solved(task.numbers))
    choices = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _chooses(node)]
    for call in choices:
        call.func, call.args = ast.Name("breaking_ties"), [ast.Name("WAY"), call.func, *call.args]
    for way in (1, -1) if choices else ():
        start = f"from {__name__} import breaking_ties; WAY = {way}\n"
        values = _values(start + ast.unparse(tree), master, task.checks, forgiving=True)
        for check, value in zip(task.checks, values, strict=True):
            if fault(check, value, task.given):
                return f"the answer {check.name} hangs on a tie. Say how a tie is broken."
    return None


def _chooses(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(attr="argmin" | "argmax" | "argsort" | "index"):
            return True
    return ast.unparse(call.func) in ("min", "max", "sorted") and bool(call.keywords)


def breaking_ties(way: int, choose: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call min, argmin or their like so that ties go to one end (`way` 1) or to the other (-1)."""
    owner = getattr(choose, "__self__", None)
    if choose in (min, max, sorted):
        return choose(list(arguments if arguments[1:] else arguments[0])[::way], **options)
    if choose.__name__ == "index":
        items = list(owner or ())
        return [place for place, item in enumerate(items) if item == arguments[0]][::way][0]
    values, *rest = (owner, *arguments) if isinstance(owner, np.ndarray) else arguments
    tilt = way * 1e-10 * np.arange(np.size(values)).reshape(np.shape(values))
    return getattr(np, choose.__name__)(values + tilt, *rest, **options)


def working(master: Master, task: Task) -> list[str]:
    """Return the arithmetic of an exercise that is done by hand, and of any other the code."""
    code = master.solution(task.numbers).partition("\nif __name__")[0].rstrip()
    with _running(master):
        if definition(master).working:  # which reads the variables of a run on these numbers
            names = _execute(master.solved(task.numbers), master, master.checks)
            return list(names["exercise"].working())
        return list(_traced(code)) if task.kind == "by hand" else code.split("\n")


def _traced(code: str) -> Iterator[str]:
    """Yield a solution statement by statement, each with the numbers that it has worked out."""
    names: dict[str, Any] = {"__name__": "exercise", "__file__": "exercise.py"}
    seen: list[str] = []
    for node in parse(code).body:
        exec(text := ast.get_source_segment(code, node) or "", names)
        numbers = [name for name in names if shape(names[name]) is not None and not name.isupper()]
        now = [f"  → {name} = {' '.join(show(names[name]).split())}" for name in numbers]
        if now != seen or isinstance(node, ast.FunctionDef):
            yield from [*text.split("\n"), *(line for line in now if line not in seen)]
        seen = now


def worked_solution(master: Master, task: Task) -> list[str]:
    """Return the working, and then the answers."""
    lines = [*working(master, task), ""]
    for check in task.checks:
        if check.arguments is None:
            indent = "\n#" + " " * (len(check.name) + 4)
            lines.append(f"# {check.name} = " + show(decode(check.expected)).replace("\n", indent))
    return lines


def unseen_mistakes(task: Task) -> list[int]:
    """Return the typical mistakes that would pass every check of this task."""
    return [
        number
        for number in range(len(task.mistakes))
        if not any(fault(check, check.wrong[number], task.given) for check in task.checks)
    ]


def _checks(
    master: Master, exercise: Exercise, extra: Sequence[Call], seed: str | None
) -> list[Check]:
    """Return the checks, with no values yet. `seed` draws a project's hidden cases."""
    wanted = [*exercise.checks, *extra]
    checks = [
        Check(
            name=one.name,
            arguments=encode(_arguments(one, wanted)) if isinstance(one, Call) else None,
            tolerance=float(one.tolerance),
            up_to=one.up_to,
            judge=_source(master, one.judge),
            hidden=not isinstance(one, Call) or one.hidden,
        )
        for one in wanted
    ]
    seeds = {False: 0, True: Random(seed or "").getrandbits(64)}
    return checks + [
        Check(
            name=milestone.name,
            arguments=encode(list(milestone.case(np.random.default_rng(seeds[hidden])))),
            judge=_source(master, milestone.judge),
            hidden=hidden,
            trial=_source(master, milestone.trial),
            milestone=place,
            reveal=None if hidden else _source(master, milestone.reveal),
        )
        for place, milestone in enumerate(exercise.milestones)
        for hidden in (False, True)
    ]


def _arguments(call: Call, checks: list[Answer]) -> list[Any]:
    """Return the arguments, with lists of numbers as arrays. A list of arrays stays a list.

    An array is of floats if any call of the function has floats there: an author who types [1, 2]
    seldom means an array in which a mean of 1.5 is stored as 1.
    """
    floats = {
        place
        for other in checks
        if isinstance(other, Call) and other.name == call.name
        for place, typed in enumerate(other.arguments)
        if shape(typed) and np.array(typed).dtype.kind == "f"
    }
    return [
        np.array(typed, dtype=float if place in floats else None)
        if isinstance(typed, list) and shape(typed) and np.ndarray not in map(type, typed)
        else typed
        for place, typed in enumerate(call.arguments)
    ]


@cache
def _outline(master: Master) -> Task:
    """Return what every student's task has in common."""
    exercise = definition(master)
    return Task(
        name=master.name,
        kind=exercise.kind,
        title=in_each_language(lambda: master.statement.partition("\n")[0]),
        starter=master.starters(),
        given={name: encode(value) for name, value in constants_in(parse(master.body)).items()},
        checks=[],
        hints=list(exercise.hints),
        mistakes=[mistake.message for mistake in exercise.mistakes],
        library=list(exercise.library),
        files=list(data_files(master)),
        milestones=[{"title": one.title, "hints": list(one.hints)} for one in exercise.milestones],
        read_only={
            name: ["" if one.arg == in_place.get(name) else one.arg for one in node.args.args]
            for name, node in _functions(master.body).items()
            if (in_place := exercise.in_place) is not None
        },
        by_entry=exercise.kind == "by hand",
        carried=_source(master, exercise.carried, master.body),
    )


def _work_out(master: Master, task: Task, drawn: dict[str, Any]) -> Task:
    """Return the task with these numbers, and with what the solution and each mistake give."""
    for name in drawn.keys() - task.given.keys():
        raise ValueError(f"draw sets {name}, which is not an UPPER_CASE name with a plain value.")
    drawn = {name: _literal(value) for name, value in drawn.items()}
    given = task.given | {name: encode(value) for name, value in drawn.items()}
    right = _values(solved := master.solved(drawn), master, task.checks)
    wrong = [
        _values(solved.replace(mistake.right, mistake.wrong), master, task.checks, forgiving=True)
        for mistake in definition(master).mistakes
    ]
    checks = [
        replace(check, expected=expected, wrong=mistaken)
        for check, expected, *mistaken in zip(task.checks, right, *wrong, strict=True)
    ]
    for check in checks:
        if "{'foreign':" in str([check.arguments, check.expected]):
            raise ValueError(f"{check.name} must take and give numbers, text, lists or arrays.")
        if fault(check, check.expected, given):
            raise ValueError(
                f"the judge of {check.name} refuses the solution. A judge can use only its "
                "arguments, np, and what it imports itself."
            )
    starter = master.starters(drawn) if drawn else task.starter
    return replace(task, starter=starter, given=given, checks=checks)


def _literal(value: Any) -> Any:
    return type(value)(map(_literal, value)) if isinstance(value, list | tuple) else plain(value)


def _values(
    source: str, master: Master, checks: list[Check], *, forgiving: bool = False
) -> list[Any]:
    """Run the code and return the encoded value for each check."""
    values: list[Any] = []
    names = None
    for check in checks:
        try:
            names = names or _execute(source, master)
            if check.name not in names:
                raise NameError(f"the solution does not define {check.name}.")
            values.append(encode(Kit(names, {}).fetch(check.name, decode(check.arguments))))
        except Exception as error:
            if not forgiving:
                raise
            values.append(failure(type(error).__name__, str(error)))
    return values


@cache
def _source(master: Master, function: Callable[..., Any] | None, also: str = "") -> str | None:
    """Return a function's text, after that of those that it uses from the checks and `also`."""
    if function is None:
        return None
    defined, helpers = _functions(master.body + master.checks), _functions(also + master.checks)
    if function.__name__ not in defined:
        raise ValueError(f"the judge {function.__name__} must be a top-level def in this file.")
    needed = [function.__name__]
    for name in needed:
        used = {node.id for node in ast.walk(defined[name]) if isinstance(node, ast.Name)}
        needed += sorted(used & helpers.keys() - set(needed))
    return "\n".join(ast.unparse(defined[name]) for name in reversed(needed))


@cache
def _functions(code: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)}


def prove(master: Master, task: Task) -> None:
    """Raise ValueError unless, with only what students get, the solution earns everything.

    The starter must earn nothing, or else a marker is missing.
    """
    from neuralkit.course.exercises.process import run_among  # here, since a browser cannot

    task = replace(task, library=[])  # an author may take the answers from the library
    starter, solution = task.starter["en"], master.solution(task.numbers)
    earlier = {f"{one.name}.py": one.solution().encode() for one in master.builds_on()}
    started, solved = (
        mark(task, run_among(data_files(master) | earlier, task, f"{task.name}.py", code))
        for code in (starter, solution)
    )
    if started.passes:
        raise ValueError(
            f"{master.path}: the file that students would get already passes a check. Is a "
            "solution marker missing?"
        )
    right = carried_forward(task, {check.name: decode(check.expected) for check in task.checks})
    again = [(check, encode(right[check.name])) for check in task.checks if check.name in right]
    if task.carried and (not again or any(fault(*pair, task.given) for pair in again)):
        raise ValueError(f"{master.path}: given the right answers, `carried` must return them.")
    for failed in solved.failures:
        raise ValueError(
            f"{master.path}: with only what students get, the solution fails at "
            f"{failed.check.name}: {failed.fault}\nList any file that it needs in "
            "Exercise(files=[...]), and give any random numbers a seed."
        )
