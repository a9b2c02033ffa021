"""Assignments as earlier releases built them, with work that they marked and their marks."""

import json
import pkgutil
import shutil
import zipfile
from pathlib import Path

import pytest

from neuralkit.course.exercises.running import qualified_names
from neuralkit.course.exercises.task import stored_text
from neuralkit.course.grading.key import read_key

READY = zipfile.ZipFile(Path(__file__).parents[1] / "format_1" / "ready_assignments.zip")
FORMAT_2 = Path(__file__).parents[1] / "format_2" / "assignments.zip"


@pytest.mark.parametrize("name", ["gates", "hopfield", "maps", "trophic"])
def test_right_and_mistaken_work_earn_what_they_did(command, tmp_path, name):
    READY.extractall(tmp_path)
    then = json.loads((tmp_path / name / "marks.json").read_text())["students"]
    now = json.loads(command("grade", name, f"{name}/in", "--json").out)["students"]
    assert [row["points"] for row in now] == [row["points"] for row in then]


@pytest.mark.parametrize(("name", "members"), json.loads(READY.read("library.json")).items())
def test_what_earned_nothing_still_does_wherever_it_has_moved(name, members):
    watched = tuple(f"{home}." for home in qualified_names([name]))
    for member in members:
        package, _, last = member.rpartition(".")
        if hasattr(pkgutil.resolve_name(package), last):
            assert f"{qualified_names([member])[0]}.".startswith(watched), member


def test_a_function_is_found_after_its_file_has_gone():
    assert qualified_names(["neuralkit.memory.gone.hebb_weights"]) == qualified_names(
        ["neuralkit.memory.hebb_weights"]
    )


def test_a_library_name_that_is_gone_stops_the_grading(command, tmp_path):
    READY.extractall(tmp_path)
    key = read_key(tmp_path / "gates")
    next(iter(key.tasks.values()))[""].library.append("neuralkit.memory.gone")
    (tmp_path / "key.json").write_text(stored_text(vars(key), sealed=True))
    refused = command("grade", "key.json", "gates/in")
    assert refused.status == 2 and "neuralkit.memory.gone" in refused.err


def test_a_key_that_names_a_module_of_its_day_still_grades(command, tmp_path):
    READY.extractall(tmp_path)
    key = read_key(tmp_path / "gates")
    name = next(iter(key.tasks))
    key.tasks[name][""].library[:] = ["neuralkit.memory.rules"]
    (tmp_path / "key.json").write_text(stored_text(vars(key), sealed=True))
    assert qualified_names(["neuralkit.memory.hebb_weights"])[0] in qualified_names(
        ["neuralkit.memory.rules"]
    )
    assert command("grade", "key.json", "gates/in").status != 2


@pytest.mark.parametrize("form", ["scripts", "notebooks"])
def test_an_assignment_of_0_2_0_earns_what_it_did(command, tmp_path, form):
    shutil.unpack_archive(FORMAT_2, tmp_path)
    then = json.loads(Path(form, "marks.json").read_text())
    assert json.loads(command("grade", form, f"{form}/in", "--json").out) == then


def test_a_handout_of_0_2_0_is_checked(command, tmp_path):
    shutil.unpack_archive(FORMAT_2, tmp_path)
    shutil.unpack_archive("scripts/handouts/one@example.org.zip", "work")
    shutil.copytree("scripts/in/one@example.org", "work/week", dirs_exist_ok=True)
    assert "PASS" in command("check", "threshold_unit", "--dir", "work/week").out
