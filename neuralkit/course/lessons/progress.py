"""How far the reader has got. Each lesson has its own small file, so two terminals never clash.

It holds "done", or a step's number and "@" with its key, or both. By the key, the reader comes
back to the same place after steps have been added or taken away.
"""

import os
import shlex
from pathlib import Path

from neuralkit.atomic import replacing
from neuralkit.course.lessons.catalogue import Course, Lesson, is_bundled
from neuralkit.language import _, current_language, languages, own_name, usual_language

# 0.1.0 kept only the number. These lessons have changed since: here is where each step now is.
_STEPS_IN_FIRST_RELEASE = {
    "hidden_layer": "question wired diagram smooth forward live live live regions narrow try try",
    "reading_a_map": "question hand live clear none weak matrix planes grams rivals pictures try",
    "the_fish_of_corumba": "question stomach simulation live regions call guilds dam cut why "
    "rules yours try",
}


def progress_folder() -> Path:
    """Return where progress is kept: under NEURALKIT_HOME, or else ~/.neuralkit."""
    return Path(os.environ.get("NEURALKIT_HOME") or Path.home() / ".neuralkit") / "progress"


def is_done(lesson: Lesson) -> bool:
    """Return whether the reader has ever reached the end of the lesson."""
    return "done" in _marks(lesson)


def stopped_at(lesson: Lesson) -> int:
    """Return the step, counted from 1, at which the reader left the lesson; 0 if at none."""
    marks = _marks(lesson)
    step = next((int(mark) for mark in marks if mark.isdecimal()), 0)
    if not step:
        return 0
    named = [mark[1:] for mark in marks if mark.startswith("@")]
    once = _STEPS_IN_FIRST_RELEASE.get(_file(lesson).name, "").split()[step - 1 : step]
    key, keys = next(iter(named or once), None), lesson.step_keys()
    return keys.index(key) + 1 if key in keys else min(step, len(keys))


def record(lesson: Lesson, step: int | None, key: str = "") -> None:
    """Note that the reader is at a step with this key, or with None that the lesson is done."""
    marks = ["done"] if step is None or is_done(lesson) else []
    if step is not None:
        marks += [str(step), f"@{key}"]
    progress_folder().mkdir(parents=True, exist_ok=True)
    with replacing(_file(lesson)) as draft:
        draft.write_text(" ".join(marks), encoding="utf-8")


def _marks(lesson: Lesson) -> list[str]:
    try:
        return _file(lesson).read_text(encoding="utf-8").split()
    except (OSError, UnicodeError):
        return []


def _file(lesson: Lesson) -> Path:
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


def listing(course: Course) -> str:
    """Return the course as a list, with the reader's progress and the lesson to take next."""
    language, lines = current_language.get(), [course.title or _("The neuralkit course"), ""]
    left = [lesson for lesson in course.lessons if not is_done(lesson)]
    for lesson in course.lessons:
        status = _("done")
        if lesson in left:
            step = stopped_at(lesson)
            status = _("at step {step}").format(step=step) if step else ""
        digits = lesson.number.rstrip("abcdefghijklmnopqrstuvwxyz")
        number = " " * (4 - len(digits)) + lesson.number
        lines.append(f"{number:<6}{lesson.title(language):<58}  {status}".rstrip())

    count = len(course.lessons)
    tally = _("{done} of {count} done.").format(done=count - len(left), count=count)
    if left:
        following = command(f"lesson {left[0].number}", course)
        tally += " " + _("Next: {command}").format(command=following)
    lines += ["", tally]
    for other in [] if course.language else languages():
        if other != language:
            lines.append(f"{own_name(other).capitalize()}: {command('lessons', course, other)}")
    return "\n".join(lines)
