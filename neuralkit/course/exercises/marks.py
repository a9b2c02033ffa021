"""Marking one file from the records of its run. Each check is worth the same."""

import ast
import math
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any

import numpy as np

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.master import constants_in, nodes_of
from neuralkit.course.exercises.running import Record, Run
from neuralkit.course.exercises.task import (
    BLANK,
    FAILED,
    Check,
    Foreign,
    Limits,
    Task,
    compiled,
    decode,
    failure,
    plain,
    shape,
)
from neuralkit.language import N_, _

# What to say of a run that was stopped, and of the errors that have a plainer name.
_REASONS = {
    "time": N_("Stopped after {seconds:g} s of computing. Is there a loop that never ends?"),
    "clock": N_("Stopped for taking too long. Does the code sleep, or wait for something?"),
    "output": N_("Stopped for printing more than {output_mb:g} MB."),
    "ended": N_("Python quit or crashed before giving a result, or the result was far too large."),
    "skipped": N_("Not tried, since an earlier call had to be stopped."),
    "MemoryError": N_("Stopped for needing more than {memory_mb} MB of memory."),
    "NotImplementedError": N_("Not written yet."),
    "EOFError": N_("The code waits for typing, and nobody types during a check. Remove input()."),
    "SystemExit": N_("The code exits before giving a result. Remove exit()."),
    "no function": N_("There is no function {text} in the file yet."),
    "not earlier": N_("This needs {text}, which that project does not have yet. Start there."),
    "no value": N_("{text} gave None. Is a return missing?"),
    "no steps": N_("{text} gave no steps. Inside its loop, use yield, and not return."),
    "no key": N_("Each step must be a dict that holds {text}."),
    "no end": N_("{text} never stops yielding. What should end its loop, and can that happen?"),
    "changed": N_(
        "The call {text} changes that argument, which its caller still needs. Work on a copy: "
        "-=, /=, a shuffle and a write to a slice all change the array itself."
    ),
    "integers": N_("{text} is held in integers, which drop every decimal. Make it of floats."),
}
# The usual cause of each of these errors, by a pattern of its message.
_CAUSES = {
    "ValueError: .*(matmul|shape)|boolean index did not": N_(
        "The arrays' shapes do not fit. Print the .shape of each on that line."
    ),
    r"Cannot cast .* to dtype\('u?int": N_(
        "That array holds integers, so no decimal can be put into it. Make it of floats."
    ),
    r"bitwise_xor|for \^:": (_CARET := N_("A power is written **, as in x**2. ^ is exclusive or.")),
}
_REASONS["_ArrayMemoryError"] = _REASONS["MemoryError"]
_HARMLESS = (sys.stdlib_module_names | {"numpy"}) - {"importlib", "pkgutil", "sys"}
RIGHT, CARRIED, WRONG = "right", "carried", "wrong"
CARRIED_TOLERANCE = 0.005  # a slip can lead to decimals that the right numbers do not have


@dataclass(frozen=True)
class Verdict:
    """How one check went."""

    check: Check
    fault: str | None  # None if it passed
    value: Any = field(default_factory=FAILED.copy)
    mistake: str | None = None
    call: str | None = None  # in a project, the call that raised an error
    entries: tuple[str, ...] = ()  # RIGHT, CARRIED or WRONG for each number of a failed answer

    @property
    def credit(self) -> float:
        """The share of this check's points that it earns."""
        if self.entries:
            return 1 - self.entries.count(WRONG) / len(self.entries)
        return float(self.fault is None)


@dataclass(frozen=True)
class Mark:
    """How one exercise went, in the language that was spoken when it was marked."""

    task: Task
    verdicts: list[Verdict]
    problem: str | None = None  # what kept the whole file from earning anything
    remark: str | None = None  # why any lost points may not be the work's own fault
    output: str = ""
    undecided: bool = False  # as when several versions were handed in, and do not earn the same

    @classmethod
    def nothing(cls, task: Task, problem: str) -> "Mark":
        """Return a mark of zero, for one reason."""
        return cls(task, [Verdict(check, problem) for check in task.checks], problem)

    @property
    def failures(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.fault is not None]

    @property
    def passes(self) -> int:
        return len(self.verdicts) - len(self.failures)

    @property
    def share(self) -> float:
        """The share of the exercise's points that it earns."""
        return sum(verdict.credit for verdict in self.verdicts) / len(self.verdicts)

    @property
    def passed(self) -> bool:
        return self.problem is None and not self.failures

    @property
    def milestone(self) -> int:
        """The place of a project's first milestone that fails, or else of its last."""
        return (self.failures or self.verdicts[-1:])[0].check.milestone


def mark(task: Task, run: Run) -> Mark:
    """Return the mark that a run earns, wherever it ran."""
    loading, remark = run.records[: len(run.pieces)], _absent_module(run.records)
    if run.fatal and (problem := why_no_value(run.fatal, task.limits)):
        return replace(Mark.nothing(task, problem), remark=remark, output=run.output)
    tree, verdicts = (
        ast.Module([node for _cell, text in run.pieces for node in nodes_of(text)], []),
        [],
    )
    at_loading = next(filter(None, (record.get("library") for record in loading)), None)
    values = [record.get("value", FAILED) for record in run.results]
    for place, (check, record) in enumerate(zip(task.checks, run.results, strict=True)):
        used = record.get("library")
        if check.arguments is None and at_loading and borrowed(tree, check.name):
            used = at_loading
        if used:
            told = _(
                "This calls the library's own {name}, which earns nothing. Work it out yourself."
            )
            verdicts.append(Verdict(check, told.format(name=used)))
            continue
        wrong = why_no_value(record, task.limits) or fault(check, values[place], task.given)
        named = wrong and (likely_mistake(task, run.results, place) or _usual_cause(wrong))
        if wrong and "value" in record and (line := _caret_line(tree, check.name)):
            wrong = named = _("Line {line} has a ^.").format(line=line) + " " + _(_CARET)
        verdicts.append(Verdict(check, wrong, values[place], named, record.get("call")))
    changed = [
        name
        for name, value in constants_in(tree).items()
        if name in task.given and not same(value, decode(task.given[name]))
    ]
    if changed:
        told = _("The numbers in this file are not the ones that were given: {names}.")
        remark = told.format(names=", ".join(changed))
    skipped = next(filter(None, (why_no_value(record, task.limits) for record in loading)), None)
    verdicts = _by_entry(task, verdicts) if task.by_entry else verdicts
    return Mark(task, _without_luck(verdicts), None, remark or skipped, run.output)


def _by_entry(task: Task, verdicts: list[Verdict]) -> list[Verdict]:
    """Mark each number of the wrong answers. One that follows from an earlier slip counts."""
    attempts = {one.check.name: decode(one.value) for one in verdicts if _is_attempt(one)}
    right = {check.name: decode(check.expected) for check in task.checks}
    followed, marked = carried_forward(task, right | attempts), list(verdicts)
    for place, one in enumerate(verdicts):
        if (value := attempts.get(one.check.name)) is not None:
            entries = _entries(one.check, value, followed.get(one.check.name))
            # A copy, or one number repeated, is a guess, unless a single slip explains it.
            is_copy = any(same(value, given) for given in task.numbers.values())
            is_idle = is_copy or (np.size(value) > 1 and len(np.unique(value)) == 1)
            if is_idle and not one.mistake and entries.count(WRONG) > (0 if one.check.up_to else 1):
                others = _by_entry(task, verdicts[:place] + verdicts[place + 1 :])
                return [*others[:place], one, *others[place:]]
            # A cause is named where the slip was made, and not again at each answer it spoils.
            mistake = one.mistake if WRONG in entries else None
            marked[place] = replace(one, entries=entries, mistake=mistake)
    return marked


def _is_attempt(verdict: Verdict) -> bool:
    """Return whether a wrong answer has the right form."""
    check, value = verdict.check, decode(verdict.value)
    if not verdict.fault or check.judge or check.arguments is not None or shape(value) is None:
        return False
    return shape(value) == shape(decode(check.expected)) or check.up_to == "order"


def carried_forward(task: Task, answers: dict[str, Any]) -> dict[str, Any]:
    """Return the later answers that follow from these, as far as the exercise can tell."""
    if not task.carried:
        return {}
    with suppress(Exception), np.errstate(all="ignore"):  # as when there is no such unit
        exec(task.carried, names := {"np": np, **task.numbers})
        follow = names.popitem()[1]
        found = follow(*(np.array(answers[name]) for name in signature(follow).parameters))
        # What follows from an empty entry is NaN, which another empty one must not match.
        return {name: np.nan_to_num(it, nan=sys.maxsize) for name, it in found.items()}
    return {}


def _entries(check: Check, value: Any, followed: Any) -> tuple[str, ...]:
    slack = max(check.tolerance, CARRIED_TOLERANCE)
    if check.up_to:  # its numbers have no places of their own
        return (CARRIED if same(value, followed, slack, check.up_to) else WRONG,)
    numbers = np.broadcast(value, decode(check.expected), followed)
    return tuple(
        RIGHT if same(own, right, check.tolerance) else CARRIED if same(own, due, slack) else WRONG
        for own, right, due in numbers
    )


def _usual_cause(error: str) -> str | None:
    return next((_(cause) for pattern, cause in _CAUSES.items() if re.search(pattern, error)), None)


def _caret_line(tree: ast.Module, name: str) -> int | None:
    """Return a line that goes into this function or answer and has x ^ 2, or the like."""
    reached = [name]
    for one in reached:
        for part in (part for node in tree.body if one in _set_by(node) for part in ast.walk(node)):
            match part:
                case ast.Name(other) if other not in reached:
                    reached.append(other)
                case ast.BinOp(op=ast.BitXor(), right=power) if ast.unparse(power)[0] in "23":
                    return part.lineno
    return None


def borrowed(tree: ast.Module, name: str) -> bool:
    """Return whether a variable may get its value from an imported library.

    This lets a student who typed in an answer compare it with the library's in the same file.
    """
    sources: dict[str, set[str]] = {}  # for each name, the names that go into it
    imported = {"__import__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                bound = (alias.asname or alias.name).partition(".")[0]
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                imported |= set() if package in _HARMLESS else {bound}
                sources[bound] = set()
    modules = set(sources)
    for node in ast.walk(tree):
        for target in _set_by(node) - modules:
            sources.setdefault(target, set()).update(_names(node))
    reached = [name]
    for one in reached:
        reached += sources.get(one, set()).difference(reached)
    starred = "*" in imported and not set(reached) <= sources.keys()
    return starred or not imported.isdisjoint(reached)


def _set_by(node: ast.AST) -> set[str]:
    """Return the variables that this piece of code sets or changes."""
    match node:
        case ast.Assign(targets):
            return {name for target in targets for name in _names(target)}
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.NamedExpr(target):
            return _names(target)
        case ast.For(target) | ast.comprehension(target):
            return _names(target)
        case ast.FunctionDef(name) | ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    return set()


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def why_no_value(record: Record, limits: Limits) -> str | None:
    if "value" in record:
        return None
    name = str(record.get("stopped") or record.get("error"))
    if name in _REASONS:
        told = _(_REASONS[name]).format(**vars(limits), text=record.get("text"))
    else:
        told = f"{name}: {record.get('text')}".removesuffix(": ")
    if not record.get("line"):
        return told
    place = _("{file}, line {line}").format(file=record.get("file"), line=record["line"])
    return f"{place}: {told}"


def _absent_module(records: list[Record]) -> str | None:
    told = _("The code imports {name}, which is neither installed here nor among the files.")
    for record in records:
        if record.get("error") == "ModuleNotFoundError":
            return told.format(name=str(record.get("text")).removeprefix("No module named "))
    return None


def _without_luck(verdicts: list[Verdict]) -> list[Verdict]:
    """Take back the checks that a function passed by chance, while doing no work."""
    for name in {verdict.check.name for verdict in verdicts}:
        calls = [one for one in verdicts if one.check.name == name and one.value != FAILED]
        if len({one.fault is None for one in calls}) == 2 and (reason := _idleness(calls)):
            verdicts = [replace(one, fault=reason) if one in calls else one for one in verdicts]
    return verdicts


def _idleness(calls: list[Verdict]) -> str | None:
    values = [decode(one.value) for one in calls]
    if all(same(value, values[0]) for value in values):
        return _("The function gives the same value for every input, which earns nothing.")
    for value, call in zip(values, calls, strict=True):
        arguments = decode(call.check.arguments) or []
        if not any(same(value, echo) for echo in [*arguments, arguments[:2]]):
            return None
    return _("The function always gives back its input unchanged, which earns nothing.")


def fault(check: Check, value: Any, given: dict[str, Any]) -> str | None:
    """Return what is wrong with an encoded value, or None if it passes."""
    if value == BLANK:
        return _("Not answered yet.")
    actual, expected = decode(value), decode(check.expected)
    if check.arguments is None and str(BLANK) in str(value):
        return _("There is still a ... in this answer.")
    if check.form_only:
        return _wrong_sort(check, actual, expected)
    if check.judge:
        inputs = [{name: decode(number) for name, number in given.items()}]
        try:
            with np.errstate(all="ignore"):
                verdict = compiled(check.judge)(
                    actual, *(inputs if check.arguments is None else decode(check.arguments))
                )
        except Exception:  # a judge need not foresee every sort of wrong value
            verdict = _("The value does not have the form that the statement asks for.")
        # Only None passes, so that a judge that answers True or False fails its own solution.
        if isinstance(verdict, str | tuple | dict):
            return translated(verdict)
        return None if verdict is None else _("That is not the right value.")
    if same(actual, expected, check.tolerance, check.up_to):
        return None
    if reason := _wrong_sort(check, actual, expected):
        return reason
    shapes = shape(actual), shape(expected)
    if None not in shapes and shapes[0] != shapes[1]:
        return _("The shape is {actual}, and should be {expected}.").format(
            actual=shapes[0], expected=shapes[1]
        )
    if check.arguments and shapes[1] and same(actual, np.trunc(np.array(expected, dtype=float))):
        return _(_REASONS["integers"]).format(text=f"{check.name}(...)")
    return _("That is not the right value.")


def _wrong_sort(check: Check, actual: Any, expected: Any) -> str | None:
    if actual is None and (check.form_only or expected is not None):
        if check.arguments is None:
            return _("Not answered yet.")
        return _("The function gave None. Is a return missing?")
    if isinstance(expected, int | float) and not isinstance(actual, int | float):
        if check.arguments is None and isinstance(actual, tuple) and len(actual) == 2:
            return _(
                "One number is wanted here. Python writes decimals with a point: 0.5, not 0,5."
            )
        return _("One value is wanted here: a number, True or False, with no quotes or brackets.")
    if isinstance(expected, str) and type(actual) is not str:
        return _("Text in quotes is wanted here.")
    if isinstance(plain(expected), list) and not isinstance(plain(actual), list):
        return _(
            "A list or an array is wanted here, such as [1, 2] or [1], with no quotes around it."
        )
    return None


def likely_mistake(task: Task, records: list[Record], failed: int) -> str | None:
    """Return the message of the typical mistake that best explains one failed check."""
    check = task.checks[failed]
    # A function's mistake must explain all of its calls, since one could agree by chance.
    needed = [place for place, other in enumerate(task.checks) if other.name == check.name]
    best, most = None, 0
    for number, message in enumerate(task.mistakes[: len(check.wrong)]):
        agrees = [
            bool(other.wrong) and _alike(other, record, other.wrong[number])
            for other, record in zip(task.checks, records, strict=True)
        ]
        if all(agrees[place] for place in needed) and sum(agrees) > most:
            best, most = translated(message), sum(agrees)
    return best


def _alike(check: Check, record: dict[str, Any], wrong: Any) -> bool:
    value = record.get("value", failure(record.get("error", ""), record.get("text", "")))
    return value == wrong or same(decode(value), decode(wrong), check.tolerance, check.up_to)


def equal(actual: Any, expected: Any, tolerance: float) -> bool:
    """Return whether the shapes match and each number is within tolerance. True counts as 1."""
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(actual) == len(expected)
            and all(equal(a, e, tolerance) for a, e in zip(actual, expected, strict=True))
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(equal(plain(actual[key]), plain(expected[key]), tolerance) for key in expected)
        )
    if isinstance(actual, Foreign):
        return False
    if isinstance(expected, str):
        return isinstance(actual, str) and actual.strip().casefold() == expected.strip().casefold()
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        if not math.isfinite(expected):
            return actual == expected or (actual != actual and expected != expected)
        # The small extra keeps a value rounded at exactly the tolerance from failing.
        slack = tolerance * (1 + 1e-9) + 1e-12 * abs(expected)
        return expected - slack <= actual <= expected + slack
    return actual is None and expected is None


def same(actual: Any, expected: Any, tolerance: float = 0, up_to: str | None = None) -> bool:
    """Return whether `actual` is the expected answer, apart from what `up_to` leaves free."""
    actual, expected = plain(actual), plain(expected)
    with suppress(TypeError, ValueError, OverflowError, StopIteration):
        if up_to == "order":
            left = list(actual)
            for row in expected:
                left.remove(next(other for other in left if equal(other, row, tolerance)))
            return isinstance(actual, list) and not left
        if up_to == "renaming":
            pairs = set(zip(actual, expected, strict=True))
            return isinstance(actual, list) and len(pairs) == len(set(actual)) == len(set(expected))
        images = [expected]
        if up_to == "sign":
            images.append(-np.array(expected))
        if up_to == "mirror":
            images.append(np.atleast_1d(expected)[::-1])
            if np.ndim(expected) == 3:  # (rows, columns, features); fewer axes are a chain
                images += [np.flip(image, axis=1) for image in images]
                images += [np.swapaxes(image, 0, 1) for image in images]
        return any(equal(actual, plain(image), tolerance) for image in images)
    return False  # it is not even the right sort of thing
