"""Proof that an exercise can be solved from what students are given."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import Master
from neuralkit.course.exercises.process import run
from neuralkit.course.exercises.solutions import data_files
from neuralkit.course.exercises.task import Task


@contextmanager
def given_files(master: Master) -> Iterator[Path]:
    """Yield a place for the student's file, beside its data and any earlier projects, solved."""
    earlier = {f"{one.name}.py": one.solution().encode() for one in master.builds_on()}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in (data_files(master) | earlier).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        yield Path(folder, f"{master.name}.py")


def prove(master: Master, task: Task) -> None:
    """Raise ValueError unless, with only what students get, the solution earns everything.

    The starter must earn nothing, or else a marker is missing.
    """
    task = replace(task, library=[])  # an author may take the answers from the library
    starter, solution = task.starter["en"], master.solution(task.numbers)
    with given_files(master) as file:
        started, solved = (mark(task, code, run(task, file, code)) for code in (starter, solution))
    if started.passes:
        raise ValueError(
            f"{master.path}: the file that students would get already passes a check. Is a "
            "solution marker missing?"
        )
    for failed in solved.failures:
        raise ValueError(
            f"{master.path}: with only what students get, the solution fails at "
            f"{failed.check.name}: {failed.fault}\nList any file that it needs in "
            "Exercise(files=[...]), and give any random numbers a seed."
        )
