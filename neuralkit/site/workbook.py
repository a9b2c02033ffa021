"""The exercises' pages. What each check expects is worked out now, so that checking is quick."""

import io
import json
import math
import time
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.running import Job
from neuralkit.course.exercises.solutions import build_task, given_files, worked_solution
from neuralkit.course.exercises.task import Task
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.language import languages, speaking
from neuralkit.site.browser.practising import page_of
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
    site.write(f"tasks/{task.name}.json", json.dumps(asdict(task), allow_nan=False))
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
                exercise=page_of(task, seconds),
                file=task.path if master.is_project else path.name,
                solution="\n".join(worked_solution(master, task)).strip(),
                following=[*fellows, None][fellows.index(task.name) + 1],
                kit=fellows if master.is_project else [],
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
