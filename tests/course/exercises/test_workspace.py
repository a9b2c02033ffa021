import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from course.samples import handed_to, solved_by, write

from neuralkit.course.exercises import tutor, workspace
from neuralkit.course.exercises.master import bundled_master, bundled_masters
from neuralkit.course.lessons import Course

MATRIX, BY_HAND = "05_1_contribution_matrix.py", "05_2_hopfield_by_hand.py"


@pytest.fixture
def work(command, tmp_path, monkeypatch):
    """A workspace of lesson 5 alone, which is quicker to go through."""
    paths = tuple(path for path in bundled_masters().values() if path.name in (MATRIX, BY_HAND))
    monkeypatch.setattr(workspace, "load_course", lambda folder: Course((), paths))
    assert command("init", "work").status == 0
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def solve(folder, file, right="", wrong=""):
    solution = bundled_master(file[5:-3]).solution()
    write(folder, {file: solution.replace(right, wrong)})


def test_init_writes_every_exercise_and_never_overwrites(command, tmp_path):
    write(tmp_path, {f"work/{MATRIX}": "mine"})
    assert command("init", "work").status == command("init", "work", "--lang", "pt").status == 0
    assert len(list(tmp_path.glob("work/*.py"))) == len(bundled_masters())
    assert (tmp_path / "work" / MATRIX).read_text() == "mine"
    assert "Duas memórias" in (tmp_path / "work" / BY_HAND).read_text("utf-8")
    assert not any("SOLUTION" in file.read_text("utf-8") for file in tmp_path.glob("work/*.py"))
    assert "Dica 1" in command("hint", "--dir", "work").out


def test_from_the_first_check_to_the_last(command, work):
    first = command("check")
    assert first.status == 1 and f"0 of 2 done. Next: {MATRIX}" in first.out

    solve(work, MATRIX, " - np.eye(len(pattern))")
    wrong = command("check")
    assert wrong.status == 1
    assert "contribution_matrix([0, 1, 0, 1])" in wrong.out
    assert "expected  [[ 0, -1,  1, -1],   yours  [[ 1, -1,  1, -1]," in wrong.out
    assert "The diagonal is not zero" in wrong.out

    solve(work, MATRIX)
    right = command("check", "contribution-matrix")
    assert right.status == 0 and "[1 1 0 1] -> [0 1 0 1]" in right.out
    assert command("check").status == 1

    solve(work, BY_HAND)
    assert "All 2 exercises pass" in command("check").out
    assert command("check", work).status == 0
    (work / BY_HAND).rename(work / "other.py")
    report = json.loads(command("check", "--json").out)
    assert not report["passed"]
    assert [one["checks_passed"] for one in report["exercises"]] == [5, 0]
    assert "is missing" in report["exercises"][1]["reasons"]


def test_hints_come_one_at_a_time_and_the_solution_changes_nothing(command, work):
    before = (work / MATRIX).read_bytes()
    assert [command("hint").out.count("Hint ") for _ in range(4)] == [1, 2, 3, 3]
    assert "np.outer(bipolar, bipolar)" in command("solution").out
    by_hand = command("solution", BY_HAND).out
    assert "E = -1/2 × 8 = -4" in by_hand and "# energy = -4" in by_hand and "np." not in by_hand
    assert (work / MATRIX).read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "nudge"),
    [
        ("energy = 1", "not the right value"),
        ("energy = 4", "Look at the sign"),
        ("activations = [-4, 4, 0, 0, 4]", "2 of 5. Start with activations[2]"),
    ],
)
def test_a_wrong_answer_gets_a_nudge_and_not_the_answer(command, work, typed, nudge):
    write(work, {BY_HAND: (work / BY_HAND).read_text() + typed})
    for told in (command("check").out, command("check", BY_HAND, "--json").out):
        assert nudge in told and "expected" not in told and "-2" not in told


def test_lessons_with_letters_have_exercises(command, tmp_path, monkeypatch):
    master = shutil.copy(bundled_masters()["contribution_matrix"], tmp_path / "04a_1_slope.py")
    monkeypatch.setattr(workspace, "load_course", lambda folder: Course((), (master,)))
    command("init", "work")
    for name in ("4a", "04a_1", "slope"):
        assert "04a_1_slope.py" in command("hint", name, "--dir", "work").out
    assert command("hint", "4", "--dir", "work").status == 2


def test_reset_keeps_every_version(command, work):
    starter = (work / MATRIX).read_bytes()
    for version in (b"first \xe7", b"second"):
        write(work, {MATRIX: version})
        assert "kept in" in command("reset", "05_1").out
    assert "kept in" not in command("reset", "05_1").out
    assert (work / MATRIX).read_bytes() == starter
    backups = sorted(work.glob(".neuralkit/backups/*"))
    assert [file.read_bytes() for file in backups] == [b"first \xe7", b"second"]


def test_reset_leaves_the_work_if_the_backup_fails(command, work):
    write(work, {MATRIX: "mine", ".neuralkit/backups": "a file in the folder's place"})
    assert command("reset", MATRIX).status == 2
    assert (work / MATRIX).read_text() == "mine"


def test_watch_checks_a_file_when_it_is_saved(command, work, monkeypatch):
    events = iter([lambda: None, lambda: solve(work, BY_HAND), lambda: None])

    def sleep(seconds):
        if not (event := next(events, None)):
            raise KeyboardInterrupt
        event()

    monkeypatch.setattr(tutor, "sleep", sleep)
    watched = command("watch")
    assert watched.status == 0
    assert watched.out.count("Save a file") == 2 and f"PASS  {BY_HAND}" in watched.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "hopfield_hand"], "Did you mean hopfield_by_hand?"),
        (["reset", "5"], "Name one of them"),
        (["reset", ""], "no exercise"),
        (["check", "--dir", ".."], "not a workspace"),
        (["check", "--lang", "fr"], "en (English), pt"),
        (["init", MATRIX], "is a file"),
    ],
)
def test_bad_requests_get_one_message(command, work, arguments, message):
    refused = command(*arguments)
    assert refused.status == 2 and message in refused.err


@pytest.mark.parametrize(
    ("state", "message"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 9}', "newer")],
)
def test_a_damaged_or_newer_workspace_is_named(command, work, state, message):
    write(work, {".neuralkit/workspace.json": state})
    assert message in command("check").err


def test_accents_and_sigma_under_an_ascii_locale(work):
    source = "# ação\nweights = activations = ...\nenergy = 'σ'\nprint('ação σ')"
    write(work, {BY_HAND: source})
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    line = [sys.executable, "-m", "neuralkit", "check", BY_HAND, "--lang", "pt"]
    done = subprocess.run(line, capture_output=True, env=os.environ | locale)
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"'sigma'" in done.stdout and b"o sigma" in done.stdout


def test_a_handout_checks_only_what_it_may_show(command, built, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "mine", handed_to("s001", built)))
    assert command("check").status == 1
    assert "no solutions" in command("solution").err
    assert "Add it to itself" in command("hint").out
    write(Path(), solved_by("s001", built) | {"sums.py": "total = 1\nproduct = 2"})
    checked = command("check", "sums")
    assert checked.status == 0 and "FILLED IN  sums.py" in checked.out
    report = json.loads(command("check", "--json").out)
    assert report["passed"] and report["exercises"][0]["checks"] == 2
    write(Path(), {"sums.py": "A = 1\ntotal = 1\nproduct = 2"})
    assert "not the ones that were given: A." in command("check", "sums").out
    command("reset", "sums")
    assert Path("sums.py").read_text() == handed_to("s001", built)["sums.py"]


def test_a_workspace_in_format_1_opens(command, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "format_1" / "workspace", tmp_path / "old")
    assert "Dica 2 de 3" in command("hint", "contribution_matrix", "--dir", "old").out
    assert command("check", "5", "--dir", "old").status == 0


def test_a_statement_that_was_reworded_since_is_no_work_but_is_never_lost(command, tmp_path):
    command("init", ".")
    file = tmp_path / "07a_1_oja_step.py"
    file.write_text(earlier := file.read_text("utf-8").replace("linear", "plain"), "utf-8")
    assert "FAIL" not in command("check", "--lang", "pt").out
    command("reset", "oja_step")
    assert (tmp_path / ".neuralkit/backups/07a_1_oja_step.1.py").read_text("utf-8") == earlier


def test_an_exercise_that_is_newer_than_the_workspace_is_no_failure(command, work):
    (work / BY_HAND).unlink()
    told = command("check").out
    assert "FAIL" not in told and "gone: 1. To add them: neuralkit init ." in told
