"""The projects: unlike right designs pass, and typical wrong ones are told why they do not."""

import csv
import re
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from course.exercises.wrong_projects import WRONG
from course.samples import handed_to, run_here, write

from neuralkit.course.exercises.feedback import explain
from neuralkit.course.exercises.marks import mark
from neuralkit.course.exercises.master import bundled_master, bundled_projects
from neuralkit.course.exercises.solutions import build_task
from neuralkit.language import languages, speaking

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes may overflow
OTHER_KIT = Path(__file__).parent / "other_kit"


@cache
def task_of(name, seed=None):
    return build_task(bundled_master(name), seed)


@cache
def solution_of(name):
    return bundled_master(name).solution()


def marked(task, folder, source=None):
    file = folder / f"{task.name}.py"
    source = source or file.read_text("utf-8")
    return mark(task, run_here(task, file, source))


@pytest.fixture(scope="module")
def our_kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    for name in bundled_projects():
        (folder / f"{name}.py").write_text(bundled_master(name).solution(), "utf-8")
    return folder


@pytest.mark.parametrize("name", bundled_projects())
def test_two_unlike_designs_pass(name, our_kit):
    for folder in (our_kit, OTHER_KIT):
        result = marked(task_of(name), folder)
        assert result.passed, explain(result)


@pytest.mark.parametrize("name", bundled_projects())
def test_a_starter_loads_and_earns_nothing(name, our_kit):
    task = task_of(name)
    assert len(WRONG[name]) >= 5
    assert all(len(milestone["hints"]) >= 2 for milestone in task.milestones)
    for language in languages():
        result = marked(task, our_kit, task.starter[language])
        assert (result.problem, result.passes) == (None, 0)
        with speaking(language):
            assert max(map(len, bundled_master(name).statement.split("\n"))) <= 80


@pytest.mark.parametrize(
    ("name", "right", "wrong", "milestone", "words"),
    [(name, *fault) for name, faults in WRONG.items() for fault in faults],
)
def test_a_typical_fault_is_named(name, right, wrong, milestone, words, our_kit):
    solution, task = solution_of(name), task_of(name)
    assert solution.count(right) == 1
    # Later milestones would only take time, and so would watching for the library's own code.
    checks = [one for one in task.checks if one.milestone < milestone and not one.hidden]
    source, file = solution.replace(right, wrong), our_kit / f"{name}.py"
    run, told = run_here(task := replace(task, checks=checks, library=[]), file, source), {}
    for language in ("en", "pt"):
        with speaking(language):
            result = mark(task, run)
        assert result.failures and result.milestone + 1 == milestone, explain(result)
        told[language] = f"{result.failures[0].fault} {result.failures[0].mistake}"
    assert words in told["en"]
    assert told["pt"] != told["en"]


@pytest.mark.parametrize("seed", "abc")
def test_right_work_passes_whatever_hidden_cases_are_drawn(seed, our_kit):
    for name in bundled_projects():
        task = build_task(bundled_master(name), seed)
        hidden = [one for one in task.checks if one.hidden]
        assert hidden[0].arguments != task_of(name).checks[1].arguments
        assert marked(replace(task, checks=hidden, library=[]), our_kit).passed


@pytest.mark.parametrize(
    ("module", "model"),
    [
        ("neuralkit", "KMeans(k).fit(X).centres_"),
        ("sklearn.cluster", "KMeans(k).fit(X).cluster_centers_"),
    ],
)
def test_a_ready_made_model_earns_nothing_even_through_a_helper(module, model, tmp_path):
    pytest.importorskip(module)
    helper = f"from {module} import KMeans\ndef best(X, k, rng, tries):\n    return {model}"
    write(tmp_path, {"helper.py": helper, "kmeans.py": "from mykit.helper import best"})
    result = marked(task_of("kmeans"), tmp_path)
    assert result.passes == 0 and "earns nothing" in result.failures[-1].fault


def test_slopes_found_by_nudging_are_not_backpropagation(our_kit):
    nudging = """
def gradients(weights, biases, X, Y):
    slopes = [np.zeros_like(array) for array in weights + biases]
    for array, slope in zip(weights + biases, slopes):
        for place in np.ndindex(array.shape):
            kept, before = array[place], loss(weights, biases, X, Y)
            array[place] += 1e-7
            slope[place] = (loss(weights, biases, X, Y) - before) / 1e-7
            array[place] = kept
    return slopes[:3], slopes[3:]
"""
    task = replace(task_of("mlp"), checks=task_of("mlp").checks[6:7])
    [failure] = marked(task, our_kit, bundled_master("mlp").solution() + nudging).failures
    assert "far too slow" in failure.fault


def test_a_student_goes_through_the_milestones(command, tmp_path):
    assert "mykit/" in command("init", ".").out
    assert "no function sums" in command("check", "perceptron").out
    write(tmp_path, {"mykit/hopfield.py": bundled_master("hopfield").solution()})
    assert "needs mykit.perceptron.sums" in command("check", "hopfield").out
    command("reset", "hopfield")
    write(tmp_path, {"mykit/perceptron.py": "def sums(X, weights, bias): return weights @ X"})
    told = command("check", "perceptron").out
    assert "shapes do not fit" in told and "sums(array[5×3], array[3]," in told
    write(tmp_path, {"mykit/perceptron.py": "train()"})
    assert "neuralkit check perceptron" in command("run", "perceptron").out
    command("reset", "perceptron")
    failed = command("run", "perceptron")
    assert failed.status == 1 and "no code of yours yet" in failed.out

    solution = bundled_master("perceptron").solution()
    assert "Hint 1 of 2" in command("hint", "perceptron").out
    write(tmp_path, {"mykit/perceptron.py": solution.replace("bias = bias + 0.1 * error", "pass")})
    checked = command("check")
    assert "mykit/perceptron.py: at milestone 3 of 4" in checked.out and "[x] 2." in checked.out
    hint = command("hint").out
    assert "Hint 1 of 3" in hint and "Hint 2" not in hint
    assert "O viés nunca muda" in command("check", "--lang", "pt").out

    write(tmp_path, {"mykit/perceptron.py": solution})
    write(tmp_path, {"mykit/hopfield.py": bundled_master("hopfield").solution()})
    assert command("check", "perceptron", "mykit/hopfield.py").status == 0
    assert command("run", "hopfield").status == 0
    # A later project rests on the earlier one, so it is checked again when that changes.
    write(tmp_path, {"mykit/perceptron.py": solution.replace("X @ weights +", "X @ -weights +")})
    assert "mykit/hopfield.py" in command("check").out


def test_the_finale_sorts_corumba_and_a_survey_of_ones_own(command, tmp_path, our_kit):
    shutil.copytree(our_kit, tmp_path / "mykit")
    rows = ["Hoplias,0,9", "Hoplias,1,20", "Hypostomus,3,0", "Hypostomus,0,0"] * 10
    write(tmp_path, {"diet.csv": "\n".join(["species,algae,fish", *rows])})
    command("init", ".")
    shown = command("run", "fish").out
    assert "simulated" in shown and re.search(r"Rhamdia quelen +piscivore", shown)
    own = command("run", "fish", "diet.csv", "--species", "species", "--foods", "algae:fish").out
    assert "simulated" not in own and re.search(r"Hoplias +fish\s+Hypostomus +algae", own)


def test_init_adds_the_projects_to_a_released_workspace_and_touches_no_work(command, tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "format_1" / "workspace", tmp_path / "old")
    before = {file: file.read_bytes() for file in old.glob("*.py")}
    checked = command("check", "--dir", "old").out
    assert "neuralkit init ." in checked and "mykit" not in checked
    write(old, {"mykit/som.py": "# mine"})
    assert command("init", "old").status == 0
    assert {file.stem for file in old.glob("mykit/*.py")} == set(bundled_projects())
    assert (old / "mykit/som.py").read_text() == "# mine"
    assert before == {file: file.read_bytes() for file in before}


def test_projects_are_set_and_graded_like_exercises(command, tmp_path, our_kit):
    listing = '[[exercise]]\nname = "{}"\npoints = {}\n'.format
    write(tmp_path, {"kit.toml": 'students = ["ana", "bia", "caio"]\n' + listing("hopfield", 8)})
    assert "hopfield builds on perceptron" in command("assign", "kit.toml").err
    write(tmp_path, {"kit.toml": (tmp_path / "kit.toml").read_text() + listing("perceptron", 0)})
    assert "only as a folder" in command("assign", "kit.toml", "--notebook").err
    assert command("assign", "kit.toml").status == 0

    handout = handed_to("ana", tmp_path / "kit-assignment")
    assert "def store" not in handout["mykit/hopfield.py"]
    solved = {
        name: (our_kit / name).read_text("utf-8") for name in ("hopfield.py", "perceptron.py")
    }
    write(tmp_path / "ana", handout | {f"mykit/{name}": code for name, code in solved.items()})
    assert command("check", "--dir", "ana").status == 0

    shutil.copytree(tmp_path / "ana", tmp_path / "in/ana")
    halved = solved["hopfield.py"].partition("def recall")[0]
    write(tmp_path / "in/bia", solved | {"hopfield.py": halved})  # loose, with no mykit around them
    write(tmp_path / "in/caio", handed_to("caio", tmp_path / "kit-assignment"))
    graded = command("grade", "kit-assignment", "in", "--out", "marks")
    with (tmp_path / "marks/marks.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    assert totals == {"ana": 8, "bia": 4, "caio": 0}, graded.out


def test_a_change_of_language_keeps_a_pass(command, tmp_path):
    write(tmp_path, {"mykit/hopfield.py": (OTHER_KIT / "hopfield.py").read_text("utf-8")})
    command("init", ".")
    assert command("check", "hopfield").status == 0
    assert "hopfield.py" not in command("check", "--lang", "pt").out


def test_a_lesson_ends_by_naming_its_project(command):
    assert "mykit/perceptron.py" in command("lesson", "3").out
