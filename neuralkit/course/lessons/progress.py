"""How far the reader has got. Each lesson has its own small file, so two terminals never clash.

It holds "done", or a step's number and "@" with its key, or both. By the key, the reader comes
back to the same place after steps have been added or taken away.
"""

import shlex
import tomllib
from pathlib import Path

from neuralkit.atomic import write_file
from neuralkit.bundled import LESSONS
from neuralkit.course.lessons.catalogue import Course, Lesson, is_bundled, read_text
from neuralkit.history import home_folder
from neuralkit.language import _, current_language, languages, own_name, usual_language

MOVED_STEPS = LESSONS / "moved_steps.toml"


def progress_folder() -> Path:
    """Return where the place in each lesson is kept."""
    return home_folder() / "progress"


def stored_name(lesson: Lesson) -> str:
    """Return what the history and a browser's storage call the lesson."""
    return lesson.name if is_bundled(lesson.script) else lesson.script.stem


def is_done(lesson: Lesson) -> bool:
    """Return whether the reader has ever reached the end of the lesson."""
    return "done" in _marks(lesson)


def stopped_at(lesson: Lesson) -> int:
    """Return the step, counted from 1, at which the reader left the lesson; 0 if at none."""
    marks = _marks(lesson)
    step = next((int(mark) for mark in marks if mark.isdecimal()), 0)
    if not step:
        return 0
    moves = tomllib.loads(read_text(MOVED_STEPS)).get(place_file(lesson).name, {})
    named = [mark[1:] for mark in marks if mark.startswith("@")]
    key = next(iter(named or moves.get("numbered", "").split()[step - 1 : step]), "")
    key, keys = moves.get("now", {}).get(key, key), lesson.step_keys()
    return keys.index(key) + 1 if key in keys else min(step, len(keys))


def record(lesson: Lesson, step: int | None, key: str = "") -> None:
    """Note that the reader is at a step with this key, or with None that the lesson is done."""
    marks = ["done"] if step is None or is_done(lesson) else []
    if step is not None:
        marks += [str(step), f"@{key}"]
    write_file(place_file(lesson), " ".join(marks).encode())


def _marks(lesson: Lesson) -> list[str]:
    try:
        return place_file(lesson).read_text(encoding="utf-8").split()
    except (OSError, UnicodeError):
        return []


def place_file(lesson: Lesson) -> Path:
    """Return the lesson's file. An instructor's lesson may share its name with any other."""
    if is_bundled(lesson.script):
        return progress_folder() / lesson.name
    return progress_folder() / f"{lesson.script.parent.resolve().name}.{lesson.script.stem}"


def command(words: str, course: Course, language: str | None = None) -> str:
    """Return a command to suggest, with the options that keep it in this course and language."""
    if course.folder:
        words += f" --course {shlex.quote(str(course.folder))}"
    language = language or current_language.get()
    if language != (course.language or usual_language()):
        words += f" --lang {language}"
    return f"neuralkit {words}"


def next_lesson(course: Course) -> Lesson | None:
    """Return the core's next lesson. Any that were skipped, as lesson 0 may be, come last."""
    core = course.core
    begun = [place for place, each in enumerate(core) if is_done(each) or stopped_at(each)]
    furthest = max(begun, default=0)
    return next((each for each in core[furthest:] + core if not is_done(each)), None)


def listing(course: Course, *, core_only: bool = False) -> str:
    """Return the course as a list, with the reader's progress and the lesson to take next."""
    language, lines = current_language.get(), [course.title or _("The neuralkit course"), ""]
    for lesson in course.core if core_only else course.lessons:
        step = stopped_at(lesson)
        status = _("at step {step}").format(step=step) if step else ""
        digits = lesson.number.rstrip("abcdefghijklmnopqrstuvwxyz")
        number = " " * (4 - len(digits)) + lesson.number
        title = "  + " * (lesson in course.electives) + lesson.title(language)
        lines.append(f"{number:<6}{title:<62} {_('done') if is_done(lesson) else status}".rstrip())

    lines.append("")
    tally = _("{done} of {count} done.")
    if course.electives:
        tally = _("{done} of the core's {count} done.")
        lines += [] if core_only else [_("A + marks a side trip, which the core does not need.")]
    tally = tally.format(done=sum(map(is_done, course.core)), count=len(course.core))
    if following := next_lesson(course):
        words = f"lesson {following.number}"
        tally += " " + _("Next: {command}").format(command=command(words, course))
    lines.append(tally)
    for other in [] if course.language else languages():
        if other != language:
            lines.append(f"{own_name(other).capitalize()}: {command('lessons', course, other)}")
    return "\n".join(lines)
