"""An assignment on paper: each student's questions, and their worked key and marking scheme."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.drill import named, printed, wanted_form
from neuralkit.course.exercises.feedback import UP_TO, show
from neuralkit.course.exercises.marks import fault
from neuralkit.course.exercises.solutions import definition, working
from neuralkit.course.exercises.task import Check, Task, decode, plain, shape
from neuralkit.course.grading.assignment import Assignment, Item
from neuralkit.course.grading.key import EVERYONE, Key, Question
from neuralkit.course.lessons import prose
from neuralkit.language import _
from neuralkit.web.page import write_page


@dataclass
class Step:
    """One line of a marking scheme. If it has an answer, the paper has a box for it."""

    name: str
    points: float
    answer: str = ""
    form: str = ""  # what the student is told to write
    marking: list[str] = field(default_factory=list)  # what the marker is told


@dataclass
class Problem:
    """One question as one student gets it."""

    listed: Item | Question
    title: str
    statement: list[str]  # paragraphs of Markdown in a written question, and else of plain text
    steps: list[Step]
    solution: str
    given: dict[str, str] = field(default_factory=dict)
    code: list[str] = field(default_factory=list)  # with room to write between the pieces
    is_personal: bool = False

    @property
    def column(self) -> str:
        return self.listed.pool or self.listed.name

    def worked(self) -> str:
        """Return the solution as a student's feedback gives it."""
        if isinstance(self.listed, Question):
            return "\n\n".join([*self.statement, self.solution]).strip()
        given = [named(name, value) for name, value in self.given.items()]
        answers = [named(step.name, step.answer) for step in self.steps if step.answer]
        faulty = [*self.code, ""] if self.listed.read else []
        return "\n".join([self.title, *given, *faulty, self.solution, *answers])


def write_papers(assignment: Assignment, key: Key, folder: Path) -> dict[str, dict[str, str]]:
    """Write every paper as one page to print, and their key. Return each one's worked solutions."""
    papers = {student: _paper(assignment, key, student) for student in key.roster or [EVERYONE]}
    shared = {it.listed.name: it for one in papers.values() for it in one if not it.is_personal}
    values = {"title": translated(key.title), "lang": key.language, "key": key}
    values |= {"papers": papers, "shared": shared.values(), "markdown": prose.paragraph, "_": _}
    values |= {"instructions": translated(assignment.instructions)}
    write_page(folder / "paper.html", "paper.html", **values)
    write_page(folder / "private/paper-key.html", "key.html", translated=translated, **values)
    return {who: {one.column: one.worked() for one in paper} for who, paper in papers.items()}


def _paper(assignment: Assignment, key: Key, student: str) -> list[Problem]:
    found = [
        _to_write(one) for one in assignment.questions if key.sets(one.name, one.pool, student)
    ]
    for item in (one for one in assignment.items if key.sets(one.name, one.pool, student)):
        task, seed = key.task(item.pool or item.name, student), key.seed(item.name, student)
        found.append(_to_read(item, task, Random(seed)) if item.read else _to_do(item, task))
    return sorted(found, key=lambda problem: list(key.worth).index(problem.column))


def _to_write(question: Question) -> Problem:
    steps = []
    for part in question.criteria:
        marking = [translated(part.rubric), translated(part.private_note)]
        steps.append(Step(translated(part.name), part.points, marking=marking))
    prompt, answer = translated(question.prompt).strip(), translated(question.answer).strip()
    return Problem(question, _("In your own words"), [prompt], steps, answer)


def _to_do(item: Item, task: Task) -> Problem:
    """Return an exercise to work out or to write. Each answer or function is a step."""
    title, *statement = item.master.statement.split("\n\n")
    checks = {check.name: check for check in task.checks}.values()
    steps = [_step(task, check, item.points / len(checks)) for check in checks]
    solution = "\n".join(working(item.master, task)).replace("\n\n\n", "\n\n")
    problem = Problem(item, title, statement, steps, solution)
    problem.is_personal = bool(definition(item.master).draw)
    if task.kind == "by hand":
        problem.given = {name: printed(value) for name, value in task.numbers.items()}
    else:
        starter = _compact(translated(task.starter).partition('\n"""\n')[2])
        problem.code = re.split(r"\s*raise NotImplementedError.*\n*", starter)
    return problem


def _step(task: Task, check: Check, points: float) -> Step:
    # A slip is named at the first step that it spoils. Later steps only carry it forward.
    slips = {}
    for number, message in enumerate(task.mistakes):
        spoiled = (one for one in task.checks if fault(one, one.wrong[number], task.given))
        if next((one.name for one in spoiled), None) == check.name:
            slips[translated(message)] = decode(check.wrong[number])
    if check.arguments is not None:
        return Step(check.name, points, marking=list(slips))
    value, marking = decode(check.expected), []
    if check.judge:
        marking.append(_("Any other answer that works is right too."))
    elif check.up_to:
        marking.append(_(UP_TO[check.up_to]))
    elif (entries := int(np.prod(shape(value) or ()))) > 1:
        marking.append(_("{each:.3g} for each number.").format(each=points / entries))
    if check.tolerance > 1e-6:
        marking.append(f"± {check.tolerance:g}")
    marking += [
        f"{' '.join(printed(it).split())}: {told}"
        for told, it in slips.items()
        if shape(it) is not None
    ]
    return Step(check.name, points, printed(value), wanted_form(task, check), marking)


def _to_read(item: Item, task: Task, random: Random) -> Problem:
    """Return the solution with one typical mistake in it, to be traced and then mended."""
    master, faults = item.master, []
    calls = [check for check in task.checks if check.arguments is not None and not check.hidden]
    for number, mistake in enumerate(definition(master).mistakes):
        telling = [one for one in calls if _is_traceable(one, one.wrong[number], task)]
        if telling:
            faults.append((number, mistake, min(telling, key=lambda one: len(str(one.arguments)))))
    if not faults:
        raise ValueError(f"To be read, {item.name} needs a Mistake that changes a visible Call.")
    number, mistake, check = random.choice(faults)
    faulty = replace(master, body=master.body.replace(mistake.right, mistake.wrong))
    code, sound = (_compact(one.solution(task.numbers)) for one in (faulty, master))
    right = [line for line in sound.split("\n") if line not in code.split("\n")]
    call = f"{check.name}({', '.join(show(plain(one)) for one in decode(check.arguments))})"
    returned, meant = printed(decode(check.wrong[number])), printed(decode(check.expected))
    trace = _("As the code stands, what does {call} return?").format(call=call)
    steps = [
        Step(_("result"), item.points / 2, returned, trace),
        Step(_("repair"), item.points / 2, "\n".join(line.strip() for line in right) or "–"),
    ]
    steps[1].form = _("Circle the fault, and write that part as it should be.")
    steps[1].marking = [_("Any other answer that works is right too.")]
    title, *statement = master.statement.split("\n\n")
    statement.insert(0, _("The code below has one fault. It was written for this task:"))
    told = _("{call} should return {value}.").format(call=call, value=" ".join(meant.split()))
    solution = f"{translated(mistake.message)}\n{told}"
    return Problem(item, title, statement, steps, solution, code=[code], is_personal=True)


def _is_traceable(check: Check, wrong: object, task: Task) -> bool:
    """Return whether a call gives a wrong value that can be written down, and not an error."""
    return bool(fault(check, wrong, task.given)) and not re.search("foreign|'nan'", str(wrong))


def _compact(code: str) -> str:
    return code.partition("\nif __name__")[0].strip().replace("\n\n\n", "\n\n")
