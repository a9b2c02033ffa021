"""Notebooks as students leave them. Two of these exercises use the name `energy` differently."""

import json
from pathlib import Path

import pytest
from course.samples import write

from neuralkit.course.exercises.master import bundled_masters
from neuralkit.course.notebooks import notebook_text

TOML = """
seconds = 1
exercise = [
    {name = "contribution_matrix", points = 5},
    {file = "hopfield_by_hand.py", points = 3},
    {name = "hopfield_sweep", points = 8},
]
"""
MATRIX = "def contribution_matrix(p):\n    return np.outer(2 * p - 1, 2 * p - 1) - np.eye(len(p))"
BY_HAND = """\
weights = [[0, -2, 0, 0, -2], [-2, 0, 0, 0, 2],
    [0, 0, 0, -2, 0], [0, 0, -2, 0, 0], [-2, 2, 0, 0, 0]]
activations = [-4, 4, -2, -2, 4]
energy = -4"""
SWEEP = """\
def sweep(w, s):
    for i in range(len(s)):
        s[i] = np.sign(w[i] @ s) or s[i]
    return s"""
ENERGY = "def energy(w, s):\n    return -s @ w @ s / 2"


@pytest.fixture
def cells(command, tmp_path):
    """The handout's cells, with the numbers of the master file."""
    master = bundled_masters()["hopfield_by_hand"].read_text("utf-8").replace("draw=draw,", "")
    write(tmp_path, {"a.toml": TOML, "hopfield_by_hand.py": master})
    assert command("assign", "a.toml", "--notebook").status == 0
    notebook = json.loads((tmp_path / "a-assignment/handouts/a.ipynb").read_text("utf-8"))
    return [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]


@pytest.fixture
def graded(command, cells, tmp_path):
    def run(files):
        write(tmp_path / "in" / "s001", files)
        [row] = json.loads(command("grade", "a-assignment", "in", "--json").out)["students"]
        return row["total"], row["status"]

    return run


def worked(cells, matrix=(MATRIX,), by_hand=(BY_HAND,), sweep=(SWEEP, ENERGY)):
    """Return the cells, with these added below each exercise's own."""
    added = {"contribution_matrix": matrix, "hopfield_by_hand": by_hand, "hopfield_sweep": sweep}
    result = []
    for kind, text in cells:
        name = text.partition("\n")[0].removeprefix("# neuralkit: exercise ")
        result += [(kind, text), *(("code", code) for code in added.get(name, []))]
    return result


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"matrix": ["!pip install numpy\n%matplotlib inline\nnp.outer?", "%%time\n" + MATRIX]},
        {"by_hand": ["%time x = 1\nfiles = !ls\n" + BY_HAND, "%%bash\nls -l *.py"]},
        {"sweep": ["1 / 0", "def broken(:", SWEEP + "\nsweep()", "input()", ENERGY, "exit()"]},
        {"sweep": [SWEEP, "while True: pass", ENERGY]},
        {"sweep": [SWEEP, ENERGY, "weights = np.eye(3)\nenergy(weights, np.ones(3))"]},
        {"by_hand": [BY_HAND.replace("= -4", "= -half"), "half = total / 2", "total = 8"]},
        {"matrix": [], "sweep": [SWEEP, MATRIX, ENERGY]},
        {
            "matrix": [MATRIX, "def half(x): return x / 2"],
            "sweep": [SWEEP, "def energy(w, s): return half(-s @ w @ s)"],
        },
    ],
)
def test_right_work_in_an_untidy_notebook_earns_everything(cells, graded, changes):
    assert graded({"x.ipynb": notebook_text(worked(cells, **changes))}) == (16, "graded")


def test_cells_in_any_order(cells, graded):
    solved = {
        "exercise contribution_matrix\n": MATRIX,
        "exercise hopfield_by_hand\n": BY_HAND,
        "exercise hopfield_sweep\n": f"{SWEEP}\n{ENERGY}",
    }
    typed = [(k, "\n".join([t, *(solved[m] for m in solved if m in t)])) for k, t in cells]
    assert graded({"x.ipynb": notebook_text(typed[::-1])}) == (16, "graded")


def test_a_notebook_saved_as_a_script(cells, graded):
    parts = [text if kind == "code" else f'"""{text}"""' for kind, text in worked(cells)]
    assert graded({"x.py": "!pip install numpy\n" + "\n\n".join(parts)}) == (16, "graded")


@pytest.mark.parametrize("file", ["my_work.ipynb", "my_work.py"])
def test_work_with_no_markers_beside_the_untouched_handout(cells, graded, file):
    own = ["import numpy as np", ENERGY, MATRIX, BY_HAND, SWEEP]
    text = "\n".join(own) if file.endswith(".py") else notebook_text([("code", c) for c in own])
    assert graded({"a.ipynb": notebook_text(cells), file: text}) == (16, "graded")
    assert graded({file: text.replace("def sweep", "def turn")}) == (11, "review")


def test_wrong_work_loses_its_own_points_alone(cells, graded):
    library = "from neuralkit.memory import hebb_weights as h\nweights = h(np.ones((1, 5)))"
    wrong = worked(
        cells,
        by_hand=[BY_HAND.partition("]]\n")[2], library],
        sweep=["def sweep(w, s):\n  while 1: 0", ENERGY],
    )
    assert graded({"x.ipynb": notebook_text(wrong)}) == (10, "graded")


def test_an_answer_changed_far_from_its_exercise_is_for_review(cells, graded):
    late = worked(cells, by_hand=[BY_HAND + "\nenergy = 0"], sweep=[SWEEP, ENERGY, "energy = -4"])
    assert graded({"x.ipynb": notebook_text(late)})[1] == "review"


def test_the_handout_runs_and_gives_away_no_answer(cells, capsys):
    exec("\n".join(text for kind, text in worked(cells)[1:] if kind == "code"), names := {})
    told = capsys.readouterr().out
    assert told.count("PASS") == 2 and "FILLED IN  hopfield_by_hand" in told
    checks = [check for task in names["checker"].tasks.values() for check in task.checks]
    assert [check.expected for check in checks if check.arguments is None] == [[], [], 0]
    assert not any(check.hidden for check in checks)


def test_a_starter_with_only_scribbles_gives_way_to_the_work(graded):
    stub = "def contribution_matrix(pattern):\n    raise NotImplementedError\nprint('hello')"
    files = {"contribution_matrix.py": stub, "final.py": f"import numpy as np\n{MATRIX}"}
    assert graded(files) == (5, "graded")


def test_work_under_another_exercises_name_is_reviewed(graded):
    files = {"contribution_matrix.py": SWEEP, "hopfield_sweep.py": MATRIX}
    assert graded(files) == (0, "review")


def test_a_pasted_demonstration_is_no_answer(command, graded):
    command("init", "ws")
    [starter] = Path("ws").rglob("*hopfield_sweep.py")
    shown = "if __name__" + starter.read_text("utf-8").partition("if __name__")[2]
    cells = ["import numpy as np", "from neuralkit import Hopfield\nHopfield()", SWEEP, ENERGY]
    cells += [shown, MATRIX, BY_HAND]
    assert graded({"mine.ipynb": notebook_text([("code", cell) for cell in cells])})[0] == 16
