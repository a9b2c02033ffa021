"""Untidy work through `assign` and `grade`. A mark is `graded` only if nobody would dispute it."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from course.samples import RIGHT, handed_to, write

from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.grading.gradescope import run_autograder
from neuralkit.course.grading.key import read_key
from neuralkit.course.notebooks import install_cell, top_level_pieces

CASES = Path(__file__).parent / "cases"
WRONG = "def double(x):\n    return 3 * x\n"
MARKER = "# neuralkit: exercise double\n"


@pytest.fixture(autouse=True)
def cases(tmp_path):
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)


def notebook(*cells):
    """Return a notebook. A cell is its code, or that with its execution count or its kind."""
    listed = []
    for text, detail in ((cell, None) if isinstance(cell, str) else cell for cell in cells):
        kind, count = (detail, None) if isinstance(detail, str) else ("code", detail)
        listed.append({"cell_type": kind, "source": text, "execution_count": count})
    return json.dumps({"cells": listed})


def graded(command, folder, *options):
    rows = json.loads(command("grade", folder, "in", "--json", *options).out)["students"]
    return {row["student"]: row for row in rows}


def marks_of(command, work, *options):
    """Grade {student: (file, text)} for `double`, which is worth 2."""
    write(Path(), {"open.toml": '[[exercise]]\nfile = "double.py"\npoints = 2'})
    command("assign", "open.toml", "--overwrite")
    write(Path("in"), {f"{student}/{file}": text for student, (file, text) in work.items()})
    rows = graded(command, "open-assignment", *options)
    return {student: (row["total"], row["status"]) for student, row in rows.items()}


def as_both(texts):
    scripts = {f"{name} script": ("double.py", text) for name, text in texts.items()}
    cells = {f"{name} cell": ("w.ipynb", notebook(MARKER, text)) for name, text in texts.items()}
    return scripts | cells


def test_notebooks_that_jupyter_runs(command):
    command("assign", "tiny.toml", "--notebook")
    Path("notebooks").rename("in")
    rows = graded(command, "tiny-assignment")
    totals = {student: row["total"] for student, row in rows.items()}
    assert totals == {"plain": 2, "display": 2, "draft": 2, "wrapped": 2, "colab": 0}
    assert {row["status"] for row in rows.values()} == {"graded"}
    assert rows["colab"]["notes"] == "double: That is not the right value."


BESIDE = {
    "assert": "assert double(2) == 5",
    "typo": "print(duble(2))",
    "input": "x = int(input('x? '))\nprint(double(x))",
    "exit": "import sys\nsys.exit(1)",
    "old print": "print double(2)",
    "prose": "Here's my answer (I hope it's right :(\nThanks!",
    "output": 'Traceback (most recent call last):\n  File "<stdin>", line 1\nNameError: x',
    "magics": "%matplotlib inline\n%load_ext autoreload\n%timeit double(2)\nt = %timeit -o 1",
    "shell": "!pip install numpy\nfiles = !ls 'a\n!echo (\npip install numpy\nls -l\ncd ..",
    "help": "double?\n??double\nnp.*sum*?",
    "await": "import asyncio\nawait asyncio.sleep(0)",
    "colab": "from google.colab import drive\ndrive.mount('/content/drive')",
    "exported": "get_ipython().run_line_magic('matplotlib', 'inline')",
    "guard": "if __name__ == '__main__':\n    double = None",
}
RIGHT_AS = {
    "fence": f"Here is the code:\n\n```python\n{RIGHT}```\nIt doubles `x`.",
    "indented": "  ```\n  def double(x):\n      return 2 * x\n  ```",
    "console": ">>> def double(x):\n...     return (2 *\n...  x)\n...\n>>> double(2)\n4",
    "ipython": "In [1]: def double(x):\n   ...:     return 2 * x\n   ...: \n\nOut[2]: 4",
    "timed": "%%time\n" + RIGHT,
    "written": "%%writefile double.py\n" + RIGHT,
    "inner magic": "def double(x):\n  !echo $x\n  %time y = (x\n   % 1000\n)\n  return 2 * y",
    "display": "def double(x):\n    display(x, raw=True)\n    return 2 * x",
    "exported magic": "def double(x):\n    get_ipython().system('ls')\n    return 2 * x",
    "awaited": "async def two(): return 2\nK = await two()\ndef double(x): return K * x",
    "future": "from __future__ import annotations\ndef double(x: Unknown): return 2 * x",
    "decorated": "import functools\n@functools.cache\n\ndef double(x):\n# why\n    return 2 * x",
    "branches": "try:\n    import gone\nexcept ImportError:\n    K = 2\nelse:\n    K = 3\n"
    "def double(x): return K * x",
    "in order": "def double(x): return K * x\nK = 1\nJ = K\nK = sum([J, J])\nsum = 0",
    "draft above": WRONG + RIGHT,
    "windows": RIGHT.replace("\n", "\r\n") + "oops oops\r\n",
}


def test_right_work_earns_the_same_in_a_script_and_in_a_notebook(command):
    texts = {f"{name} below": RIGHT + text for name, text in BESIDE.items()}
    texts |= {f"{name} above": f"{text}\n{RIGHT}" for name, text in BESIDE.items()}
    marks = marks_of(command, as_both(texts | RIGHT_AS))
    assert {name: mark for name, mark in marks.items() if mark != (2, "graded")} == {}


def test_an_imported_file_survives_its_stray_lines_too(command):
    write(
        Path("in/a"), {"tools.py": f"```python\n{RIGHT}```\nassert double(1) == 3\nSo it's done."}
    )
    write(Path("in/b"), {"tools.py": f"import on_my_laptop\n{RIGHT}"})
    work = dict.fromkeys("ab", ("double.py", "import tools\ndef double(x): return tools.double(x)"))
    assert marks_of(command, work) == {"a": (2, "graded"), "b": (0, "review")}


def test_wrong_work_is_blamed_on_nothing_beside_it(command):
    marks = marks_of(command, as_both({name: WRONG + text for name, text in BESIDE.items()}))
    assert {name: mark for name, mark in marks.items() if mark != (0, "graded")} == {}


def test_work_that_a_person_might_credit_is_for_review(command):
    texts = {
        "colon": "def double(x)\n    return 2 * x",
        "cut": "def double(x):\n    y = 2 * x\nand then\n    return y",
        "helper": "def twice(x:\n    return 2 * x\ndef double(x): return twice(x)",
        "module": "import on_my_laptop as m\ndef double(x): return m.multiply(2, x)",
        "drive": "K = int(open('/content/k.txt').read())\ndef double(x): return K * x",
        "nested": "class Mine:\n    def double(x): return 2 * x",
        "guarded": "if __name__ == '__main__':\n    def double(x): return 2 * x",
        "misnamed": RIGHT.replace("double", "Double"),
        "rebound": RIGHT + "double = double(4)",
        "draft below": RIGHT + WRONG,
    }
    work = as_both(texts) | {
        "markdown": ("w.ipynb", notebook(MARKER, (RIGHT, "markdown"))),
        "damaged": ("double.ipynb", notebook(RIGHT)[:-9]),
        "endless": ("double.py", RIGHT + "1, 2\n" * 50_000),
    }
    marks = marks_of(command, work)
    assert {name: mark for name, mark in marks.items() if mark[1] != "review"} == {}


def test_of_several_drafts_the_last_run_or_the_lowest_counts(command):
    helper = "def double(x): return factor() * x"
    two, three = "def factor(): return 2", "def factor(): return 3"
    drafts = {
        "run last": [(RIGHT, 9), (WRONG, 3), (WRONG, 5)],
        "never run": [(RIGHT, 1), WRONG],
        "lowest": [(WRONG, 15), (RIGHT, 2)],
        "helper": [(two, 7), (helper, 8), (three, 2)],
        "neither": [(RIGHT, 1), (WRONG, 2)],
    }
    work = {name: ("w.ipynb", notebook(MARKER, *cells)) for name, cells in drafts.items()}
    marks = marks_of(command, work)
    assert marks == dict.fromkeys(drafts, (2, "graded")) | {"neither": (None, "review")}
    assert marks_of(command, work, "--best")["neither"] == (2, "graded")


def test_plain_python_is_only_cut_into_its_statements():
    for file in sorted(Path(json.__file__).parent.glob("*.py")):
        pieces = top_level_pieces(text := file.read_text("utf-8"))
        nodes = [node for piece in pieces for node in ast.parse(piece).body]
        assert [(type(node), node.lineno) for node in nodes] == [
            (type(node), node.lineno) for node in ast.parse(text).body
        ]


def test_a_project_that_counts_for_nothing_may_be_skipped(command):
    needed = [one.name for one in bundled_master("mlp").builds_on()]
    toml = "".join(f'[[exercise]]\nname = "{name}"\npoints = 0\n' for name in needed)
    write(Path(), {"a.toml": toml + '[[exercise]]\nname = "mlp"\npoints = 5'})
    command("assign", "a.toml")
    own = (Path(__file__).parents[1] / "exercises/other_kit/mlp.py").read_text("utf-8")
    alone = "\n".join([bundled_master("perceptron").solution(), own])
    alone = re.sub(r"from mykit import .*|perceptron\.", "", alone)
    handout = handed_to("a", Path("a-assignment"))
    write(Path("in/kept"), handout | {"mykit/mlp.py": alone})
    write(Path("in/deleted"), {"mykit/mlp.py": alone})
    rows = graded(command, "a-assignment").values()
    assert [(row["total"], row["status"], row["notes"]) for row in rows] == [(5, "graded", "")] * 2


def test_a_paper_holds_all_that_counts_and_is_marked_only_when_complete(command):
    command("assign", "exam.toml", "--paper", "--students", "class.txt")
    sheet = Path("exam-assignment/paper.html").read_text("utf-8").split("<section")[1]
    assert re.findall(r"Points: (\d+)", sheet) == ["20", "10", "5", "5"]
    for printed in ["Closed book.", "def kohonen_step(", "Why must the radius shrink?"]:
        assert printed in sheet
    assert "argmin" not in sheet
    assert "argmin" in Path("exam-assignment/private/paper-key.html").read_text("utf-8")
    table = "student,override: kohonen_by_hand,override: kohonen_step,explain\n"
    table += "plain,10,5,5\ndraft,10,,5"
    write(Path("exam-assignment/private"), {"human-marks.csv": table})
    rows = json.loads(command("grade", "exam-assignment", "--json").out)["students"]
    marks = [(row["total"], row["status"]) for row in rows[:3]]
    assert marks == [(20, "graded"), (0, "missing"), (None, "to mark")]


@pytest.mark.parametrize(
    "winner",
    [
        "int(np.argmin([abs(x - w) for w in WEIGHTS]))",
        "int(abs(x - np.array(WEIGHTS)).argsort()[0])",
        "min(range(3), key=lambda j: abs(x - WEIGHTS[j]))",
        "[abs(x - w) for w in WEIGHTS].index(min(abs(x - w) for w in WEIGHTS))",
    ],
)
def test_numbers_with_a_tie_or_no_answer_are_drawn_again(command, winner):
    master = Path("batch_by_hand.py").read_text("utf-8")
    master = master.replace("int(np.argmin([abs(x - w) for w in WEIGHTS]))", winner)
    toml = 'salt = "a"\n[[exercise]]\nfile = "batch_by_hand.py"\npoints = 2'
    sixty = "\n".join(f"s{number}" for number in range(60))
    write(Path(), {"batch_by_hand.py": master, "a.toml": toml, "class.txt": sixty})
    assert command("assign", "a.toml", "--students", "class.txt").status == 0
    assert "NaN" not in Path("a-assignment/private/answers.csv").read_text("utf-8")
    for task in read_key(Path("a-assignment")).tasks["batch_by_hand"].values():
        apart = np.sort(abs(np.subtract.outer(task.numbers["POINTS"], task.numbers["WEIGHTS"])))
        assert (apart[:, 0] < apart[:, 1]).all()


@pytest.mark.parametrize(
    ("drawn", "message"),
    [('{"POINTS": [0, 1, 1, 0, 2]}', "not a finite"), ('{"WEIGHTS": [0, 2, 8]}', "on a tie")],
)
def test_numbers_that_are_never_fit_are_refused(command, drawn, message):
    master = re.sub(
        r"(?s)draw=.*", f"draw=lambda _: {drawn})", Path("batch_by_hand.py").read_text()
    )
    toml = '[[exercise]]\nfile = "batch_by_hand.py"\npoints = 2'
    write(Path(), {"batch_by_hand.py": master, "a.toml": toml})
    refused = command("assign", "a.toml", "--students", "class.txt")
    assert refused.status == 2 and message in refused.err


NOTED = """
students = "sheet.csv"
exercise = [{file = "double.py", points = 2, rubric = "Open 1", private_note = "Hush 1"}]
[[question]]
name = "why"
prompt = "Why does doubling keep the sign?"
private_note = "Hush 2"
criterion = [{name = "Idea", points = 1, rubric = "Open 2", private_note = "Hush 3"}]
"""


def everything_in(path):
    if path.suffix == ".zip":
        shutil.unpack_archive(path, path := path.with_suffix(".unpacked"), "zip")
    return "".join(map(everything_in, list(path.iterdir()))) if path.is_dir() else path.read_text()


@pytest.mark.parametrize("form", ["--paper", "--notebook"])
def test_a_private_note_reaches_no_student(command, form):
    shutil.copy(CASES.with_name("rosters") / "moodle_worksheet.csv", "sheet.csv")
    write(Path(), {"a.toml": NOTED, "in/one@example.edu/double.py": WRONG})
    command("assign", "a.toml", form, "--out", "a")
    command("grade", "a", "in", "--out", "out")
    shutil.copytree("a/private", "root/source")
    shutil.copytree("in", "root/submission")
    run_autograder(Path("root"))
    public = ["a/handouts", "a/moodle-handouts.zip", "out/feedback", "root/results"]
    public += ["out/moodle-feedback.zip", "out/moodle-worksheet.csv"]
    private = ["out/class.html"]
    if form == "--paper":
        public, private = [*public, "a/paper.html"], [*private, "a/private/paper-key.html"]
    seen = "".join(everything_in(Path(place)) for place in public)
    assert "Hush" not in seen and "Open 1" in seen and "Open 2" in seen
    for place in private:
        assert re.findall(r"Hush (\d)", Path(place).read_text("utf-8"))[:3] == ["1", "2", "3"]


def test_a_written_answer_is_shown_wherever_it_was_typed(command):
    write(Path(), {"a.toml": NOTED.replace('students = "sheet.csv"', "")})
    command("assign", "a.toml", "--notebook")
    handout = json.loads(Path("a-assignment/handouts/a.ipynb").read_text("utf-8"))["cells"]
    *cells, asking, place = [("".join(one["source"]), one["cell_type"]) for one in handout]
    work = {
        "above/w.ipynb": notebook(*cells, ("Said above.", "markdown"), asking, place),
        "between/w.ipynb": notebook(*cells, asking, ("Said between.", "markdown"), place),
        "blank/w.ipynb": notebook(*cells, asking, place),
        "over/w.ipynb": notebook(*cells, asking, ("Said over it.", "markdown")),
        "own/w.ipynb": notebook(RIGHT, ("Said in my own.", "markdown")),
        "word/w.ipynb": notebook(*cells, asking, place),
        "word/Answers.docx": "Said in Word.",
    }
    write(Path("in"), work)
    command("grade", "a-assignment", "in", "--out", "out")
    page = Path("out/class.html").read_text("utf-8")
    shown = re.findall(r'(?s)class="answer"><p>(.*?)<', page)
    assert shown == ["Said above.", "Said between.", "Said over it.", "Said in my own."]
    [link] = re.findall(r'href="(.*?)"', page)
    assert Path("out", link).read_text() == "Said in Word." and page.count("place is empty") == 1


def test_a_notebook_finds_what_pip_put_in_the_users_own_folder(tmp_path):
    """pip is played by a function, which makes that folder as a first user install does."""
    script = f"""
import importlib.metadata, pathlib, site, subprocess
site.ENABLE_USER_SITE, site.USER_SITE = True, {str(tmp_path / "user")!r}
def pip(line):
    pathlib.Path(site.USER_SITE).mkdir()
    pathlib.Path(site.USER_SITE, "just_installed.py").touch()
subprocess.check_call, importlib.metadata.distributions = pip, lambda name: []
{install_cell()[1]}
import just_installed
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0


def test_nobody_is_missing_while_work_matches_nobody(command):
    command("assign", "tiny.toml")
    write(Path("in"), {"plain/double.py": RIGHT, "index.html": ""})
    assert graded(command, "tiny-assignment")["draft"]["status"] == "missing"
    write(Path("in"), {"darft/double.py": RIGHT})
    rows = graded(command, "tiny-assignment")
    assert (rows["plain"]["status"], rows["draft"]["status"]) == ("graded", "review")


def test_numbers_are_said_to_be_each_students_own_only_if_they_are(command):
    assert "own numbers" not in command("assign", "tiny.toml").out
    assert "own numbers" in command("assign", "exam.toml", "--students", "class.txt").out
