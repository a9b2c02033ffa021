"""What a student has done, and what to do next. home.js shows the same on the website."""

from neuralkit import history
from neuralkit.course.exercises.workspace import Workspace
from neuralkit.course.lessons import Course, progress
from neuralkit.course.lessons.catalogue import split_name
from neuralkit.labs import LABS, missions_of
from neuralkit.language import _


def overview(course: Course, space: Workspace) -> str:
    """Return a line on each kind of work, with the command that goes on with it."""
    rows = [_lessons(course), _predictions(), *_exercises(course, space), _missions(), _drills()]
    return "\n".join(f"{label:<12} {tally:<23} {how}".rstrip() for label, tally, how in rows)


def _tally(done: int, count: int) -> str:
    return _("{done} of {count}").format(done=done, count=count)


def _lessons(course: Course) -> tuple[str, str, str]:
    tally = _tally(sum(map(progress.is_done, course.core)), len(course.core))
    following = progress.next_lesson(course)
    if following and (step := progress.stopped_at(following)):
        tally += ", " + _("at step {step}").format(step=step)
    how = progress.command(f"lesson {following.number}", course) if following else ""
    return _("Lessons"), tally, how


def _predictions() -> tuple[str, str, str]:
    first = history.latest(reversed(history.notes("prediction"))).values()  # later ones were told
    right = sum(note.score == 1 for note in first)
    return _("Predictions"), _("{done} of {count} right").format(done=right, count=len(first)), ""


def _exercises(course: Course, space: Workspace) -> list[tuple[str, str, str]]:
    """Return rows for exercises and for projects. The next is begun, or its lesson is done."""
    scores = {x.name: x.score for x in sorted(history.notes("exercise"), key=lambda x: x.score)}
    scores |= dict.fromkeys(filter(space.has_passed, space.files), 1)
    finished = {lesson.number for lesson in course.lessons if progress.is_done(lesson)}
    rows = []
    for label, paths in (_("Exercises"), course.exercises), (_("Projects"), course.projects):
        left = [pair for pair in map(split_name, paths) if scores.get(pair[1]) != 1]
        tally = _tally(len(paths) - len(left), len(paths))
        due = [name for lesson, name in left if name in scores or lesson in finished]
        name = max(due, key=scores.__contains__, default="")
        tally += f", {name} {scores[name]:.0%}" if name in scores else ""
        rows += [(label, tally, name and f"neuralkit check {name}")] if paths else []
    return rows


def _missions() -> tuple[str, str, str]:
    """The next is in the lab that was last played in, while that has any left."""
    done = [note.name for note in history.notes("mission")]
    names = [f"{lab}/{name}" for lab in LABS for name in missions_of(lab)]
    left, lab = [x for x in names if x not in done], "".join(done[-1:]).partition("/")[0]
    following = min(left, key=lambda name: not name.startswith(f"{lab}/"), default="")
    how = following and "neuralkit lab " + following.replace("/", " --mission ")
    return _("Missions"), _tally(len(names) - len(left), len(names)), how


def _drills() -> tuple[str, str, str]:
    drills = history.notes("drill")
    wrong = sum(note.score < 1 for note in history.latest(drills).values())
    tally = _("{done} done, {wrong} to go over").format(done=len(drills), wrong=wrong)
    return _("Drills"), tally, "neuralkit drill"
