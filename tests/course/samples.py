"""Tiny exercises, two as the manual of 0.1.0 had them written, and ways to hand them in."""

import io
import zipfile
from contextlib import redirect_stdout

from neuralkit.course.exercises.running import Run

DOUBLE = '''\
"""Twice

Write double(x).

[pt]
O dobro

Escreva double(x).
"""


def double(x):
    # BEGIN SOLUTION
    return 2 * x  # the secret way
    # END SOLUTION


# CHECKS
from neuralkit.coursework import Call, Exercise, Mistake

exercise = Exercise(
    kind="implement",
    checks=[
        Call("double", 2),
        Call("double", 3),
        Call("double", 0, hidden=True),
        Call("double", -70707, hidden=True),
    ],
    hints=["Add it to itself.", "Or multiply."],
    mistakes=[Mistake("2 * x", "x * x", ("That is the square.", "Isso é o quadrado."))],
)
'''
SUMS = '''\
"""Sums"""

A = 3
B = 4

total = A + B  # SOLUTION
product = A * B  # SOLUTION

# CHECKS
from neuralkit.coursework import Answer, Exercise, Mistake

exercise = Exercise(
    kind="by hand",
    checks=[Answer("total"), Answer("product")],
    mistakes=[Mistake("A + B", "A - B", "You subtracted.")],
    draw=lambda random: {"A": random.randrange(10_000, 99_999), "B": random.randrange(2, 999)},
)
'''
WEIGHED = '''\
"""Weighed"""

import numpy as np

WEIGHTS = np.loadtxt("data/w.csv", delimiter=",")


def weighed(x):
    # BEGIN SOLUTION
    return x * WEIGHTS.sum()
    # END SOLUTION


# CHECKS
from neuralkit.course.exercises import Call
from neuralkit.course.exercises import Exercise

exercise = Exercise(kind="implement", checks=[Call("weighed", 2), Call("weighed", 5)])
'''
TOML = """\
title = "Arithmetic"
students = ["s001", "s002", "s003"]

[[exercise]]
file = "double.py"
points = 6
hidden = ["double(80808)", "double(0.5)"]

[[exercise]]
file = "sums.py"
points = 4
"""
RIGHT = "def double(x):\n    return x + x\n"


def write(folder, files):
    """Write files given as {path: text or bytes}, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run_here(task, file, source):
    """Run a file for the task's checks in this process, which is quick and has no limits."""
    with redirect_stdout(io.StringIO()):
        list((run := Run(task, file, source)).going_on())
    return run


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def handed_to(student, assignment):
    """Return the files in a student's handout, by name."""
    with zipfile.ZipFile(assignment / "handouts" / f"{student}.zip") as archive:
        return {name.partition("/")[2]: archive.read(name).decode() for name in archive.namelist()}


def solved_by(student, assignment):
    """Return both files, done right. The answers come from the handout's numbers, not the key."""
    files = handed_to(student, assignment)
    sums = files["sums.py"].replace("total = ...", "total = A + B")
    return {
        "double.py": files["double.py"].replace("raise NotImplementedError", "return x + x"),
        "sums.py": sums.replace("product = ...", "product = A * B"),
    }
