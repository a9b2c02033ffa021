"""The exercises' pages. What each check expects is worked out now, so that checking is quick."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from neuralkit.course.exercises.drill import is_drill
from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.solutions import build_task, worked_solution
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.language import languages, speaking
from neuralkit.site.browser.practising import page_of
from neuralkit.site.pages import Site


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

    card = ExerciseCard(task.name, split_name(path)[0], task.kind, task.title)
    listed = site.course.projects if master.is_project else site.course.exercises
    fellows = [split_name(each)[1] for each in listed]
    for language in languages():
        with speaking(language):
            site.page(
                f"{language}/exercise-{task.name}.html",
                "exercise.html",
                card=card,
                is_drill=is_drill(master),
                exercise=page_of(task),
                file=task.path if master.is_project else path.name,
                solution="\n".join(worked_solution(master, task)).strip(),
                following=[*fellows, None][fellows.index(task.name) + 1],
                kit=fellows if master.is_project else [],
            )
    return card
