"""The four ready assignments as 0.1.0 built them, with work that it marked and its marks."""

import json
import pkgutil
import zipfile
from pathlib import Path

import pytest

from neuralkit.course.exercises import json_files
from neuralkit.course.exercises.library_use import homes
from neuralkit.course.grading.key import read_key

READY = zipfile.Path(Path(__file__).parents[1] / "format_1" / "ready_assignments.zip")


@pytest.mark.parametrize("name", ["gates", "hopfield", "maps", "trophic"])
def test_right_and_mistaken_work_earn_what_they_did(command, tmp_path, name):
    READY.root.extractall(tmp_path)
    then = json.loads((tmp_path / name / "marks.json").read_text())["students"]
    now = json.loads(command("grade", name, f"{name}/in", "--json").out)["students"]
    assert [row["points"] for row in now] == [row["points"] for row in then]


@pytest.mark.parametrize(
    ("name", "members"), json.loads((READY / "library.json").read_text()).items()
)
def test_what_earned_nothing_still_does_wherever_it_has_moved(name, members):
    watched = tuple(f"{home}." for home in homes([name]))
    for member in members:
        package, _, last = member.rpartition(".")
        if hasattr(pkgutil.resolve_name(package), last):
            assert f"{homes([member])[0]}.".startswith(watched), member


def test_a_function_is_found_after_its_file_has_gone():
    assert homes(["neuralkit.memory.gone.hebb_weights"]) == homes(["neuralkit.memory.hebb_weights"])


def test_a_library_name_that_is_gone_stops_the_grading(command, tmp_path):
    READY.root.extractall(tmp_path)
    key = read_key(tmp_path / "gates")
    next(iter(key.tasks.values()))[""].library.append("neuralkit.memory.gone")
    (tmp_path / "key.json").write_text(json_files.dumps(vars(key), sealed=True))
    refused = command("grade", "key.json", "gates/in")
    assert refused.status == 2 and "neuralkit.memory.gone" in refused.err


def test_a_key_that_names_a_module_of_its_day_still_grades(command, tmp_path):
    READY.root.extractall(tmp_path)
    key = read_key(tmp_path / "gates")
    name = next(iter(key.tasks))
    key.tasks[name][""].library[:] = ["neuralkit.memory.rules"]
    (tmp_path / "key.json").write_text(json_files.dumps(vars(key), sealed=True))
    assert homes(["neuralkit.memory.hebb_weights"])[0] in homes(["neuralkit.memory.rules"])
    assert command("grade", "key.json", "gates/in").status != 2
