"""The exercises' pages. What each check expects is worked out now, so that checking is quick."""

import io
import json
import math
import re
import time
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from markupsafe import Markup

from neuralkit.course.exercises import translated
from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.running import Job
from neuralkit.course.exercises.solutions import build_task, given_files, worked_solution
from neuralkit.course.exercises.task import Task
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.language import languages, speaking
from neuralkit.site import prose
from neuralkit.site.pages import Site

PATIENCE = 1 / 3  # of a terminal's time limit, since the student can ask for more
SLOWNESS = 8  # of Python in a browser on a modest computer, with room to spare


@dataclass(frozen=True)
class ExerciseCard:
    """An exercise as lists show it."""

    name: str
    lesson: str
    kind: str
    title: dict[str, str]  # by language


def write_exercise(site: Site, path: Path) -> ExerciseCard:
    """Write the task of an exercise or a project, and its page in every language."""
    master = Master.read(path)
    task = build_task(master)
    site.write(f"tasks/{task.name}.json", json.dumps(asdict(task)))
    seconds = math.ceil(PATIENCE * task.limits.seconds + SLOWNESS * _slowest_check(master, task))

    card = ExerciseCard(task.name, split_name(path)[0], task.kind, task.title)
    listed = site.course.projects if master.is_project else site.course.exercises
    fellows = [split_name(each)[1] for each in listed]
    for language in languages():
        with speaking(language):
            site.page(
                f"{language}/exercise-{task.name}.html",
                "exercise.html",
                card=card,
                statement=_statement(master),
                stages=[
                    (translated(stage["title"]), list(map(translated, stage["hints"])))
                    for stage in task.milestones or [{"title": "", "hints": task.hints}]
                ],
                solution="\n".join(worked_solution(master, task)).strip(),
                following=[*fellows, None][fellows.index(task.name) + 1],
                kit=fellows if master.is_project else [],
                exercise={
                    "name": task.name,
                    "file": task.path if master.is_project else path.name,
                    "starter": task.starter[language],
                    "demonstrates": task.kind in ("implement", "project"),
                    "seconds": seconds,
                },
            )
    return card


def _slowest_check(master: Master, task: Task) -> float:
    """Return the most processor time that the solution takes to load, or for one check."""
    with given_files(master) as file, redirect_stdout(io.StringIO()):
        times = [time.process_time()]
        times += [
            time.process_time() for _record in Job.of(task, file, master.solution()).records()
        ]
    return max(end - start for start, end in pairwise(times))


def _statement(master: Master) -> list[Markup]:
    """Return the paragraphs under the title, less any that lists a terminal's commands."""
    parts = re.split(r"\n\s*\n", master.statement.partition("\n")[2].strip("\n"))
    return [_paragraph(part) for part in parts if not part.startswith("    neuralkit ")]


def _paragraph(text: str) -> Markup:
    """Return plain text as a numbered item, as a block that was laid out by hand, or as prose."""
    if item := re.fullmatch(r"(\d+)\. (.+)", text, re.DOTALL):
        return Markup('<ol start="{}"><li>{}</li></ol>').format(*item.groups())
    if text.startswith("    ") or re.search(r"\S  |\n    ", text):
        return prose.laid_out(text)
    return Markup("<p>{}</p>").format(text)
