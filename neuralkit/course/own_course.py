"""Starting an instructor's own course folder, and checking it before students meet it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from neuralkit.bundled import LESSONS
from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.solutions import build_task, prove
from neuralkit.course.lessons.catalogue import COURSE_FILE, Course, is_bundled
from neuralkit.course.lessons.rehearsal import rehearse
from neuralkit.language import languages

_TEMPLATE = LESSONS / "own_course"


def start_course(folder: Path, language: str) -> list[Path]:
    """Write a course.toml, with a lesson and an exercise to copy. No file is ever replaced."""
    settings = _TEMPLATE / f"course.{language}.toml"
    sources = {Path(COURSE_FILE): settings if settings.exists() else _TEMPLATE / "course.en.toml"}
    for path in sorted(_TEMPLATE.rglob("18_*")):
        if "__pycache__" not in path.parts:
            sources[path.relative_to(_TEMPLATE)] = path

    written = []
    for name, source in sources.items():
        if not (target := folder / name).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source.read_bytes())
            written.append(target)
    return written


def checked(course: Course) -> Iterator[tuple[Path, str]]:
    """Run each of the course's own files. Yield its path, and what is wrong with it or else ""."""
    trials: dict[Path, Callable[[], object]] = {}
    for lesson in (lesson for lesson in course.lessons if not is_bundled(lesson.script)):
        prose = {code: lesson.script.with_suffix(f".{code}.md") for code in languages()}
        for code in [code for code in prose if prose[code].is_file()] or [course.language or "en"]:
            trials[prose[code]] = partial(rehearse, lesson, code)
    trials |= {path: partial(_prove, path) for path in course.exercises if not is_bundled(path)}
    for path, trial in trials.items():
        try:
            trial()
            yield path, ""
        except (ValueError, OSError) as error:
            yield path, str(error).removeprefix(f"{path}: ")


def _prove(path: Path) -> None:
    master = Master.read(path)
    prove(master, build_task(master))


def left_out(course: Course, folder: Path) -> list[Path]:
    """Return the scripts in the folder that the course does not use."""
    used = {*(lesson.script for lesson in course.lessons), *course.exercises}
    return sorted({*folder.glob("[0-9]*.py"), *folder.glob("exercises/*.py")} - used)
