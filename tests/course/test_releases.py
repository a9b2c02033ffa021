"""What earlier releases stored opens whole. grading/test_released.py has their assignments."""

import json
import re
import shutil
from pathlib import Path

import pytest
from every_model import answers
from numpy.testing import assert_allclose

from neuralkit import load
from neuralkit.bundled import DATASETS
from neuralkit.course.exercises.workspace import Workspace

RELEASES = Path(__file__).with_name("releases")


@pytest.fixture(params=["0.1.0", "0.2.0"])
def then(request, tmp_path, monkeypatch):
    """Unpack a release's files, and return the answers that it gave."""
    shutil.unpack_archive(RELEASES / f"{request.param}.zip", tmp_path)
    monkeypatch.setenv("NEURALKIT_HOME", str(tmp_path / "home"))
    return json.loads((tmp_path / "answers.json").read_text("utf-8"))


def test_every_model_gives_the_same_answers(then, tmp_path):
    assert len(then["models"]) >= 27
    for name, expected in then["models"].items():
        model = load(tmp_path / "models" / f"{name}.nk")
        assert_allclose(
            answers(model, expected["rows"]), expected["answers"], 0, 1e-6, err_msg=name
        )


def test_a_map_places_rows_as_it_did(then, command):
    now = command("map", DATASETS / "penguins.csv", "--model", "penguins.nk", "--json")
    assert then["map"].items() <= json.loads(now.out).items()


def test_a_workspace_keeps_its_hints_and_its_passes_until_the_work_changes(then, command):
    assert "Hint 2 of" in command("hint", "bipolar_values", "--dir", "my-work").out
    assert command("init", "my-work").status == 0
    space = Workspace.open(Path("my-work"))
    assert list(filter(space.has_passed, space.files)) == ["contribution_matrix"]
    assert "PASS" in command("check", "contribution_matrix", "--dir", "my-work").out
    space.files["contribution_matrix"].write_text("changed = True", "utf-8")
    assert not space.has_passed("contribution_matrix")


def test_lessons_keep_their_progress(then, command):
    marked = re.findall(r"(?m)^ +(\w+) .* (done|at step \d+)$", command("lessons").out)
    assert marked == [("1", "done"), ("5", "at step 3")]
