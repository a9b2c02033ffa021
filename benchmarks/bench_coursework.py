"""Exercises and grading."""

import json
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from harness import Case, command
from made_up_class import hand_in, hand_in_notebooks

from neuralkit.course.exercises.master import (
    Master,
    bundled_master,
    bundled_masters,
    bundled_projects,
)
from neuralkit.course.exercises.process import run as run_file
from neuralkit.course.exercises.solutions import build_task


def marks_right(totals, printed):
    marks = {row["student"]: row["total"] for row in json.loads(printed)["students"]}
    right = sum(
        marks[student] is not None and abs(marks[student] - total) < 0.006
        for student, total in totals.items()
    )
    return f"{right} of {len(totals)} marks right"


def cases():
    with tempfile.TemporaryDirectory() as scratch:
        folder, fresh = Path(scratch), count()
        run = partial(command, cwd=folder)
        master = bundled_master("contribution_matrix")
        task, solved = build_task(master), master.solution()
        yield Case("Run one exercise", partial(run_file, task, folder / "one.py", solved))
        yield Case("`neuralkit init`", lambda: run("init", f"work-{next(fresh)}"))

        run("init", "solved")
        for path in bundled_masters().values():
            (folder / "solved" / path.name).write_text(Master.read(path).solution(), "utf-8")
        for name, path in bundled_projects().items():
            (folder / "solved/mykit" / f"{name}.py").write_text(
                Master.read(path).solution(), "utf-8"
            )
        check = partial(run, "check", "--dir", "solved")
        yield Case("`neuralkit check`, one exercise and its demonstration", partial(check, "05_1"))
        yield Case("`neuralkit check`, every exercise and project", partial(check, "--json"))

        yield Case("`neuralkit drill`, one question", partial(run, "drill", "10", "--seed", "1"))

        for size in (10, 100):
            ids = "\n".join(f"s{number:03}" for number in range(1, size + 1))
            (folder / "class.txt").write_text(ids, "utf-8")
            options = "--students", "class.txt", "--out", f"a{size}", "--overwrite"
            assign = partial(run, "assign", "hopfield", *options)
            yield Case(f"`neuralkit assign hopfield`, {size} students", assign)
            if not (folder / f"a{size}").exists():
                assign()
            totals = hand_in(folder / f"a{size}" / "handouts", folder / f"in{size}")
            yield Case(
                f"`neuralkit grade`, {size} students, two endless loops among their accidents",
                partial(run, "grade", f"a{size}", f"in{size}", "--json"),
                quality=partial(marks_right, totals),
            )

        (folder / "large.txt").write_text("\n".join(f"s{n:04}" for n in range(1000)), "utf-8")
        options = "--students", "large.txt", "--out", "large", "--overwrite"
        assign = partial(run, "assign", "hopfield", *options)
        yield Case("`neuralkit assign hopfield`, 1,000 students", assign)

        options = "--students", "class.txt", "--out", "notebooks", "--notebook", "--overwrite"
        assign = partial(run, "assign", "hopfield", "--paper", *options)
        yield Case("`neuralkit assign hopfield --notebook --paper`, 100 students", assign)
        assign()
        totals = hand_in_notebooks(folder / "notebooks" / "handouts", folder / "handed-in")
        yield Case(
            "`neuralkit grade`, 100 notebooks, with feedback and the class page",
            partial(run, "grade", "notebooks", "handed-in", "--json", "--out", "o", "--overwrite"),
            quality=partial(marks_right, totals),
        )
