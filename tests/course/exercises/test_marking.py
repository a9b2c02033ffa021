"""One file in one process: what earns points, and what each accident costs."""

import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from course.samples import DOUBLE, RIGHT, SUMS, write

from neuralkit.course.exercises import process
from neuralkit.course.exercises.feedback import explain
from neuralkit.course.exercises.marks import borrowed, fault, mark
from neuralkit.course.exercises.master import Master, bundled_master, parse
from neuralkit.course.exercises.solutions import build_task
from neuralkit.course.exercises.task import Limits, encode
from neuralkit.language import speaking

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture
def marked(tmp_path):
    def run(source, master=DOUBLE, language="en", **limits):
        if isinstance(master, str):
            master = Master.read(write(tmp_path, {"master.py": master}) / "master.py")
        task = replace(build_task(master), limits=Limits(**limits))
        with speaking(language):
            result = mark(task, process.run(task, tmp_path / "work.py", source))
            return result.passes, " ".join(" ".join(explain(result)).split())

    return run


def function(body):
    return f"import os, sys, time\ndef double(x):\n    {body}\n"


@pytest.mark.parametrize(
    ("source", "passes", "reason"),
    [
        (RIGHT, 4, ""),
        (RIGHT + "print('ação σ', double(1))\nif __name__ == '__main__':\n    input()", 4, ""),
        (RIGHT + "import sys; sys.stdout.close(); sys.stderr = None", 4, ""),
        (RIGHT + "import threading, time; threading.Timer(99, print).start()", 4, ""),
        (RIGHT + "import os, json; os.chdir('..'); pattern = '\\d'", 4, ""),
        (function("return abs(2 * x)"), 3, "call double(-70707) expected -141414 yours 141414"),
        (function("return 2 * x * x / x"), 3, "work.py, line 3: ZeroDivisionError"),
        (function("return x * x"), 2, "Likely cause: That is the square."),
        ("", 0, "name 'double' is not defined"),
        (function("return 4"), 0, "same value for every input"),
        (function("return x"), 0, "input unchanged"),
        (function("print(2 * x)"), 0, "Is a return missing?"),
        (function("return str(2 * x)"), 0, "no quotes"),
        (function("return 10**9999"), 0, "yours <int>"),
        (function("return double(x)"), 0, "RecursionError"),
        (function("return 2 * int(input())"), 0, "Remove input()"),
        (function("raise ValueError('\\ud800')"), 0, "\\ud800"),
        (function("sys.exit(0)"), 0, "Remove exit()"),
        (RIGHT + "raise SystemExit(0)", 0, "line 3: The code exits"),
        (function("os._exit(0)"), 0, "quit or crashed"),
        (function("os.abort()"), 0, "quit or crashed"),
        ("def double(x)\n    return 2 * x", 0, "work.py, line 1: SyntaxError"),
    ],
)
def test_only_right_values_earn_points(marked, source, passes, reason):
    earned, told = marked(source)
    assert earned == passes
    assert reason in told
    assert bool(told) == (passes < 4)


@pytest.mark.parametrize(
    ("body", "limits", "reason"),
    [
        ("while True: pass", {"seconds": 0.3}, "never ends"),
        ("time.sleep(99)", {}, "too long"),
        ("while True: print('x' * 999)", {"output_mb": 1}, "printing more than 1 MB"),
        pytest.param("return 9 ** 9 ** 99", {"seconds": 0.3}, "Stopped", marks=posix_only),
        ("data = b'x' * 900_000_000; time.sleep(5)", {"memory_mb": 500}, "500 MB"),
    ],
)
def test_limits_end_a_runaway(marked, monkeypatch, body, limits, reason):
    # Set apart from the other limits, so that a busy machine cannot change the reason.
    monkeypatch.setattr(Limits, "clock_seconds", 1 if "sleep(99)" in body else 60)
    earned, told = marked(function(body), **limits)
    assert earned == 0
    assert reason in told


def test_waiting_for_the_processor_is_not_computing(marked, monkeypatch):
    monkeypatch.setattr(Limits, "clock_seconds", 60)
    assert marked(RIGHT + "import time; time.sleep(1.2)", seconds=1)[0] == 4


def test_calls_before_an_endless_one_still_count(marked, monkeypatch):
    monkeypatch.setattr(Limits, "clock_seconds", 60)
    assert marked(function("while x < 0: pass\n    return 2 * x"), seconds=0.5)[0] == 3


@pytest.mark.parametrize(
    ("body", "reason"),
    [("while True: pass", "never ends"), ("while True: print(state)", "printing")],
)
def test_a_runaway_function_costs_the_others_nothing(marked, monkeypatch, body, reason):
    monkeypatch.setattr(Limits, "clock_seconds", 60)
    master = bundled_master("hopfield_sweep")
    source = master.solution() + f"\ndef sweep(weights, state):\n    {body}"
    earned, told = marked(source, master, seconds=1, output_mb=0.01)
    assert earned == 3
    assert reason in told and "energy" not in told


def test_without_persisting_nothing_is_tried_after_a_runaway(tmp_path):
    master = bundled_master("hopfield_sweep")
    source = master.solution() + "\ndef sweep(weights, state):\n    import os; os._exit(0)"
    run = process.run(build_task(master), tmp_path / "work.py", source, persisting=False)
    assert [record["stopped"] for record in run.results][:2] == ["ended", "skipped"]
    assert not any("value" in record for record in run.results)


def test_marking_needs_no_process_and_no_compiled_library_but_numpy(tmp_path):
    code = """
import sys
from pathlib import Path
absent = "subprocess resource matplotlib PIL markupsafe python_calamine"
sys.modules.update(dict.fromkeys(absent.split()))
from neuralkit.course.exercises import feedback
from neuralkit.course.exercises import marks
from neuralkit.course.exercises import master
from neuralkit.course.exercises import running
from neuralkit.course.exercises import solutions
exercise = master.bundled_master("contribution_matrix")
task = solutions.build_task(exercise)
source = exercise.solution().replace(" - np.eye(len(pattern))", "")
list((run := running.Run(task, Path("work.py"), source)).going_on())
print(*feedback.explain(marks.mark(task, run)))
"""
    told = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "The diagonal is not zero" in told


@posix_only
def test_processes_that_a_file_starts_are_ended(marked, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    start = "import subprocess; subprocess.Popen(['sleep', '99'], stdout=open('pipe', 'w'))\n"
    assert marked(start + RIGHT)[0] == 4
    wait_until_closed(pipe)


def wait_until_closed(pipe):
    for _ in range(500):  # the pipe reads as ended once nothing holds it open
        try:
            assert os.read(pipe, 1) == b""
            break
        except BlockingIOError:
            time.sleep(0.02)
    else:
        pytest.fail("the process is still running")
    os.close(pipe)


def test_a_plot_at_import_does_not_wait(marked, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "TkAgg")
    assert (
        marked("from matplotlib import pyplot\npyplot.plot([1])\npyplot.show()\n" + RIGHT)[0] == 4
    )


CALLING = "def contribution_matrix(p):\n    return {}(2 * p - 1)\n"


@pytest.mark.parametrize(
    "source",
    [
        "from neuralkit.memory.hopfield import contribution_matrix as f\n" + CALLING.format("f"),
        CALLING.format("__import__('neural' + 'kit').memory.contribution_matrix"),
        "from helper import f\n" + CALLING.format("f"),
        "from neuralkit import *\n" + CALLING.format("(lambda p: Hopfield().fit(p).weights_)"),
    ],
)
def test_the_librarys_own_version_earns_nothing(marked, tmp_path, source):
    write(tmp_path, {"helper.py": "from neuralkit.memory import contribution_matrix as f"})
    earned, told = marked(source, bundled_master("contribution_matrix"))
    assert earned == 0
    assert "library's own" in told


def test_other_helpers_and_a_comparison_with_the_library_are_fine(marked):
    source = """
import numpy as np
from neuralkit import memory
def contribution_matrix(pattern):
    import neuralkit.feedforward
    from neuralkit.matrix import to_bipolar
    return np.outer(to_bipolar(pattern), to_bipolar(pattern)) - np.eye(len(pattern))
print(memory.contribution_matrix(np.ones(2)) == contribution_matrix(np.ones(2)))
"""
    assert marked(source, bundled_master("contribution_matrix")) == (5, "")


def test_by_hand_answers_from_the_library_earn_nothing_but_typed_ones_do(marked):
    source = """
from neuralkit import Hopfield
net = Hopfield().fit([[0, 1, 0, 1, 1], [1, 0, 0, 1, 0]])
weights = net.weights_
activations = [-4, 4, -2, -2, 4]
energy = -4
print(energy == net.energy([0, 1, 1, 1, 1]))
"""
    earned, told = marked(source, bundled_master("hopfield_by_hand"))
    assert earned == 2
    assert told.startswith("given") and "weights: This calls the library's own" in told


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (
            "from math import sqrt\nimport neuralkit\nr = [sqrt(2)]\nx = r\nok = neuralkit.f(x)",
            False,
        ),
        ("import numpy as np, neuralkit\nx = np.array([1])\nnp.allclose(x, neuralkit.f())", False),
        ("from neuralkit import *\nx = [1, 2]", False),
        ("from neuralkit import *\nx = Hopfield()", True),
        ("import neuralkit as nk\ndef f(): return nk.g()\ny = f()\nx, z = y, 1", True),
        ("from helper import g\nx = []\nfor row in g(): x.append(row)", True),
        ("x = __import__('neuralkit').f()", True),
    ],
)
def test_where_an_answer_comes_from(source, verdict):
    assert borrowed(parse(source), "x") == verdict


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("hopfield_sweep", "def sweep(w, s): return np.sign(w @ s)", "Loop over them"),
        ("stomach_proportions", "def proportions(a): return a / a.sum(1)", "keepdims"),
        (
            "stomach_proportions",
            "def proportions(a): t = a.sum(1); return a[t > 0] / t[t > 0]",
            "keepdims",
        ),
    ],
)
def test_a_typical_mistake_is_named_even_if_it_raises(marked, name, source, reason):
    assert reason in marked("import numpy as np\n" + source, bundled_master(name))[1]


def test_answers_are_marked_against_the_given_numbers(marked):
    assert marked("total, product = 7, 12.0", SUMS) == (2, "")
    earned, told = marked("A = 5\nB = 4\ntotal = A + B\nproduct = 12", SUMS)
    assert earned == 1
    assert "not the ones that were given: A." in told
    assert "You subtracted." in marked("total = -1\nproduct = ...", SUMS)[1]
    assert "0.5, e não 0,5" in marked("total = 7,0\nproduct = 12", SUMS, "pt")[1]


@pytest.mark.parametrize(
    ("design", "passes", "reason"),
    [("[10, -10, 10, 3]", 1, ""), ("[1, 1, 1, 0.5]", 0, "On row 010"), ("[[1]]", 0, "the form")],
)
def test_a_judge_takes_any_design_that_works(marked, design, passes, reason):
    earned, told = marked(f"outputs = ...\ndesign = {design}", bundled_master("design_a_gate"))
    assert earned == passes
    assert reason in told


@pytest.mark.parametrize("forking", {process.FORKING, False})
def test_nothing_passes_from_one_exercise_to_the_next(marked, monkeypatch, tmp_path, forking):
    monkeypatch.setattr(process, "FORKING", forking)
    write(tmp_path, {"data.txt": "2"})
    spoiling = "import math, os; math.pi = 3; os.environ['SPOILT'] = 'yes'; input()"
    assert "Remove input()" in marked(spoiling)[1]
    clean = "import math, os; assert math.pi > 3 and 'SPOILT' not in os.environ\n"
    assert marked(clean + function("return x * int(open('data.txt').read())")) == (4, "")


@linux_only
def test_a_starter_that_has_ended_is_an_error_and_never_a_zero(marked):
    assert marked(RIGHT)[0] == 4
    process._idle[-1].kill()
    with pytest.raises(OSError, match="has stopped"):
        marked(RIGHT)
    assert marked(RIGHT)[0] == 4


@posix_only
def test_an_exercise_ends_with_its_grader(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    code = """
from pathlib import Path
from neuralkit.course.exercises import process
from neuralkit.course.exercises import task
nothing = task.Task("", "", "", "", {}, [], [], [], [])
process.run(nothing, Path("work.py"), "import time; pipe = open('pipe', 'w'); time.sleep(50)")
"""
    scratch = {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | scratch
    ) as grader:
        pipe = os.open(tmp_path / "pipe", os.O_RDONLY)  # waits for the exercise to open it
        grader.kill()
    os.set_blocking(pipe, False)
    wait_until_closed(pipe)


def test_a_feeding_index_rounded_at_every_step_is_right():
    master = bundled_master("feeding_index_by_hand")
    for seed in range(30):
        task = build_task(master, str(seed))
        fed = np.array([row for row in task.given["STOMACHS"] if any(row)])
        products = ((fed > 0).mean(axis=0) * fed.sum(axis=0) / fed.sum()).round(2)
        index = (products / products.sum()).round(2)
        assert fault(task.checks[-1], encode(index), task.given) is None


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("3", "A list"), ("'0 1 1'", "A list"), ("[[0, 1], [...]]", "still a ..."), ("(0, 1)", "")],
)
def test_a_handout_tells_a_list_from_what_is_not_one(tmp_path, typed, reason):
    task = build_task(bundled_master("hopfield_by_hand")).for_handout(hints=True)
    assert [check.expected for check in task.checks] == [[], [], 0]
    source = f"weights = {typed}\nactivations = [1]\nenergy = 1"
    result = mark(task, process.run(task, tmp_path / "work.py", source))
    assert result.passed == (not reason)
    assert reason in " ".join(explain(result))


def test_data_frames_and_views_are_values():
    pandas = pytest.importorskip("pandas")
    assert encode(pandas.DataFrame([[1.0, 2.0]])) == encode(np.array([[1.0, 2.0]]))
    assert encode({"a": 1, "b": 2}.values()) == [1, 2]


@pytest.mark.parametrize(
    ("statement", "prefix"),
    [
        ("from neuralkit.coursework import Answer, Exercise", ""),
        ("from neuralkit import coursework", "coursework."),
        ("from neuralkit import coursework as cw", "cw."),
        ("import neuralkit.coursework", "neuralkit.coursework."),
        ("import neuralkit.coursework as cw", "cw."),
    ],
)
def test_a_master_that_imports_coursework_still_opens(tmp_path, statement, prefix):
    exercise = f'exercise = {prefix}Exercise("by hand", [{prefix}Answer("x")])'
    path = tmp_path / "old.py"
    path.write_text(f'"""Old"""\nx = 3  # SOLUTION\n# CHECKS\n{statement}\n{exercise}\n')
    assert build_task(Master.read(path)).checks[0].expected == 3


@pytest.mark.parametrize(
    "statement",
    ["from neuralkit.coursework import Call", "import neuralkit.coursework as cw; cw.Call"],
)
def test_a_file_that_was_handed_out_with_an_import_of_coursework_is_checked(marked, statement):
    assert marked(f"{statement}\n{RIGHT}") == (4, "")
