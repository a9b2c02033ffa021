"""The course: listing it, and each lesson without pauses, through the command line."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import Case, command

from neuralkit.course.lessons import load_course
from neuralkit.course.own_course import start_course


def import_numpy():
    subprocess.run([sys.executable, "-c", "import numpy"], check=True)


def write_long_course(folder):
    """Write a course ten times as long as ours, from copies of the starting lesson and exercise."""
    start_course(folder, "en")
    numbers, exercises = list(range(100, 340)), folder / "exercises"
    for number in numbers:
        for suffix in (".py", ".en.md"):
            shutil.copy(folder / f"18_squares{suffix}", folder / f"{number}_squares{suffix}")
        for place in (1, 2, 3):
            copy = exercises / f"{number}_{place}_sum_{number}_{place}.py"
            shutil.copy(exercises / "18_1_sum_of_squares.py", copy)
    (folder / "course.toml").write_text(f"lessons = {numbers}", "utf-8")


def cases():
    yield Case("neuralkit --help", lambda: command("--help"), {"import numpy": import_numpy})
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NEURALKIT_HOME"] = folder  # not the progress of whoever runs this
        yield Case("neuralkit lessons", lambda: command("lessons"), {"import numpy": import_numpy})
        for lesson in load_course().lessons:
            yield Case(
                f"neuralkit lesson {lesson.number} ({lesson.title('en')})",
                lambda lesson=lesson: command("lesson", lesson.number, cwd=folder),
            )
        yield Case(
            "neuralkit lesson 5 --notebook",
            lambda: command("lesson", 5, "--notebook", cwd=folder),
        )
        yield Case(
            "neuralkit lesson 11 --answer 1",
            lambda: command("lesson", 11, "--answer", 1, cwd=folder),
        )
        yield Case("neuralkit course DIR", lambda: command("course", "mine", cwd=folder))

        run = partial(command, cwd=folder)
        write_long_course(Path(folder, "long"))
        run("init", "work", "--course", "long")
        size = "240 lessons and 720 exercises"
        yield Case(f"neuralkit lessons, {size}", partial(run, "lessons", "--course", "long"))
        yield Case(f"neuralkit hint, {size}", partial(run, "hint", "--dir", "work"))
