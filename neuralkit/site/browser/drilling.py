"""What a drill on an exercise's page asks of Python."""

from functools import cache
from typing import Any

from neuralkit.course.exercises.drill import Drill, all_drills, most_needed
from neuralkit.course.exercises.master import Master
from neuralkit.course.lessons import load_course
from neuralkit.history import Note
from neuralkit.site.browser.practising import OWN_COURSE


@cache
def _drills() -> dict[str, Master]:
    return all_drills(load_course(OWN_COURSE if OWN_COURSE.is_dir() else None))


def set_drill(name: str, seed: int | None) -> dict[str, Any]:
    """Return the question of this seed, or of a new one."""
    drill = Drill(_drills()[name], seed)
    return {"seed": drill.seed, "given": drill.given, "blanks": list(map(vars, drill.blanks))}


def mark_drill(name: str, seed: int, typed: list[list[str]], notes: list[Any]) -> dict[str, Any]:
    """Return the marks, the worked solution, and which earlier drill to take up again, if any."""
    drill, history = Drill(_drills()[name], seed), [Note(**each) for each in notes]
    marked = drill.marked(typed) | {"solution": "\n".join(drill.solution()), "due": None}
    if others := [note.name for note in history if note.name in _drills().keys() - {name}]:
        due = most_needed(others, history)
        marked["due"] = {"name": due, "title": _drills()[due].statement.partition("\n")[0]}
    return marked
