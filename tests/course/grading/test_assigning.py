import csv
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from course.samples import DOUBLE, SUMS, TOML, handed_to, write
from hypothesis import HealthCheck, given, settings, strategies as st

from neuralkit.cli.instructor import READY
from neuralkit.course import workers
from neuralkit.course.exercises import translated
from neuralkit.course.exercises.task import decode
from neuralkit.course.grading import handout
from neuralkit.course.grading.assignment import make_key, read_assignment, ready_assignments
from neuralkit.course.grading.key import read_key
from neuralkit.language import speaking

DOCS = Path(__file__).parents[3] / "docs"
PEPPERED = (24848, 807)  # drawn for s002 with the salt "pepper", by every release


def numbers(student, folder):
    return tuple(
        map(int, re.findall(r"^[AB] = (\d+)", handed_to(student, folder)["sums.py"], re.M))
    )


def test_a_handout_holds_no_solution_hidden_check_answer_or_salt(built):
    a, b = numbers("s001", built)
    everything = "\n".join(handed_to("s001", built).values())
    secrets = ["secret", "2 * x", "A + B", "SOLUTION", "70707", "80808", "s002"]
    for secret in [*secrets, str(a + b), str(a - b), str(a * b), read_key(built).salt]:
        assert not re.search(rf"\b{re.escape(secret)}\b", everything)


def test_each_student_has_their_own_numbers_and_answers(built):
    with (built / "private" / "answers.csv").open(encoding="utf-8-sig") as file:
        key = {(row["student"], row["question"]): row["answer"] for row in csv.DictReader(file)}
    drawn = {student: numbers(student, built) for student in ("s001", "s002", "s003")}
    assert len(set(drawn.values())) == 3
    for student, (a, b) in drawn.items():
        assert (key[student, "total"], key[student, "product"]) == (str(a + b), str(a * b))


def test_an_exercise_named_total_has_columns_of_its_own(command, tmp_path):
    toml = TOML.replace("sums.py", "total.py")
    write(tmp_path, {"double.py": DOUBLE, "total.py": SUMS, "maths.toml": toml})
    command("assign", "maths.toml", "--out", "a")
    write(tmp_path, {"in/s001/total.py": "total = product = 0"})
    table = tmp_path / "a/private/human-marks.csv"
    assert "override: total.py (4),override: total (10)" in table.read_text("utf-8")
    table.write_text("student,override: total.py\ns001,3")
    command("grade", "a", "in", "--out", "out")
    with (tmp_path / "out/marks.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (float(row["total"]), float(row["total.py"]), row["status"]) == (3, 3, "graded")


def test_numbers_follow_from_the_salt_and_the_id_alone(command, built, tmp_path):
    write(tmp_path, {"maths.toml": 'salt = "pepper"\n' + TOML, "one.txt": "S-002"})
    command("assign", "maths.toml", "--out", "a")
    command("assign", "maths.toml", "--out", "b", "--students", "one.txt")
    assert numbers("s002", tmp_path / "a") == numbers("S-002", tmp_path / "b") == PEPPERED
    assert numbers("s002", built) != PEPPERED


def test_a_rebuild_keeps_the_numbers_even_if_they_would_now_be_drawn_otherwise(command, built):
    before = numbers("s001", built)
    write(built.parent, {"sums.py": SUMS.replace("10_000", "20_000"), "more.txt": "s004\ns001"})
    assert "--overwrite" in command("assign", "maths.toml").err
    assert command("assign", "maths.toml", "--students", "more.txt", "--overwrite").status == 0
    assert numbers("s001", built) == before != numbers("s004", built)


@pytest.mark.parametrize("failure", [OSError("The disk is full."), KeyboardInterrupt()])
def test_a_failed_rebuild_leaves_the_key_whole(command, built, monkeypatch, failure):
    def files():
        return {path: path.read_bytes() for path in built.rglob("*") if path.is_file()}

    def fail(*arguments):
        raise failure

    before = files()
    monkeypatch.setattr(handout, "write_csv", fail)
    assert command("assign", "maths.toml", "--overwrite", "--lang", "pt").status not in (0, None)
    assert files() == before


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("maths.toml", "points = 4", "point = 4", "exercise 2: 'point' is not a setting. Did you"),
        ("maths.toml", "points = 4", "points = -1", "points must be a number from 0"),
        ("maths.toml", "points = 4", "points = nan", "points must be"),
        ("maths.toml", "points = 4", "points = 4,5", "not valid TOML"),
        ("maths.toml", "points = 4", "", "points is missing"),
        ("maths.toml", "points = 4", "points = 4\nhints = false", "belongs at the top"),
        ("maths.toml", "points = 4", 'points = 4\nhidden = ["f(1)"]', "no hidden calls"),
        ("maths.toml", "double(0.5)", "double(print(1))", "plain numbers"),
        ("maths.toml", "double(0.5)", "double(1, 2)", "TypeError"),
        ("maths.toml", '"sums.py"', '"double.py"', "listed twice"),
        ("maths.toml", '"sums.py"', '"gone.py"', "there is no file"),
        ("maths.toml", 'file = "sums.py"', 'name = "hiden_layer"', "Did you mean hidden_layer?"),
        ("maths.toml", '"s003"', '"S001"', "are the same id"),
        ("maths.toml", '"s003"', '"../s003"', "cannot be an id"),
        ("maths.toml", '"s003"', "3", "each in quotes"),
        ("double.py", "# END SOLUTION", "", "must pair up"),
        ("double.py", "# END SOLUTION", "# END SOLUTION\n    # END SOLUTION", "must pair up"),
        ("double.py", "# BEGIN SOLUTION", "# begin_solution\n# begin_solution", "must pair up"),
        ("double.py", "# CHECKS", "", "exactly one line"),
        ("double.py", "2 * x  #", "2 / x * x * x  #", "must occur once"),
        ("double.py", "return 2 * x", "return 2 * x * x / x", "ZeroDivisionError"),
        ("double.py", 'kind="implement"', 'kind="code"', "kind is one of"),
        ("double.py", "hints=", "hint=", "line 21: TypeError"),
        ("double.py", '"double", 3', '"double", 3, judge=print', "top-level def"),
        ("double.py", '"double", 3', '"triple", 3', "does not define triple"),
        ("sums.py", "B  # SOLUTION", "B", "Is a solution marker missing?"),
        ("sums.py", "B  # SOLUTION", "B  # SOLUTIONS", "cannot read the marker"),
        ("sums.py", '"A":', '"C":', "draw sets C"),
        ("sums.py", '"""Sums"""', "", "must start with a docstring"),
    ],
)
def test_a_fault_in_the_files_is_named(command, tmp_path, file, old, new, message):
    files = {"double.py": DOUBLE, "sums.py": SUMS, "maths.toml": TOML}
    write(tmp_path, files | {file: files[file].replace(old, new, 1)})
    refused = command("assign", "maths.toml")
    assert refused.status == 2 and message in refused.err
    assert not (tmp_path / "maths-assignment").exists()


PIECES = ["", "\n", "[", "]", '"', "=", "#", "0", "-", "1e999", "true", "[[exercise]]", "{}", "é"]
PIECES += ["\0", "(", ")", ",", "    ", "None", "# SOLUTION", "# CHECKS", "\\", "[" * 999]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["maths.toml", "maths.toml", "double.py", "sums.py"]),
    st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3
    ),
)
def test_damaged_files_build_or_are_refused_plainly(tmp_path, file, edits):
    files = {"double.py": DOUBLE, "sums.py": SUMS, "maths.toml": TOML}
    for start, length, piece in edits:
        text, start = files[file], start % len(files[file])
        files[file] = text[:start] + piece + text[start + length :]
    with suppress(ValueError):
        plan = read_assignment(write(tmp_path, files) / "maths.toml")
        key = make_key(plan)
        assert key.dumps() and all(points >= 0 for points in key.points.values())


@pytest.mark.parametrize("name", ["gates", "descent", "hopfield", "maps", "clusters", "trophic"])
def test_ready_assignments_build_with_a_rubric(command, tmp_path, name):
    assert ready_assignments().keys() == set(READY.split(", "))
    assert command("assign", name, "--lang", "pt").status == 0
    files = handed_to(name, tmp_path / f"{name}-assignment")
    for item in read_assignment(name).items:
        with speaking("pt"):
            row = f"| `{item.master.name}.py` | {item.points:g} | {translated(item.rubric)}"
        assert row in files["README.md"] and item.rubric not in row


def test_the_guides_worked_example_builds(command, tmp_path):
    guide = (DOCS / "assignments.md").read_text("utf-8")
    toml, margin = re.findall(r"(?ms)^```\w+\n(.*?)^```", guide)[:2]
    write(tmp_path, {"week3.toml": toml, "margin.py": margin, "class.txt": "s001"})
    assert command("assign", "week3.toml").status == 0
    assert "NotImplementedError" in handed_to("s001", tmp_path / "week3-assignment")["margin.py"]


def test_a_master_too_deep_for_the_parser_is_refused(command, tmp_path):
    deep = SUMS.replace("B = 4", "B = " + "-" * 10_000 + "4")
    write(tmp_path, {"double.py": DOUBLE, "sums.py": deep, "maths.toml": TOML})
    refused = command("assign", "maths.toml")
    assert refused.status == 2 and "sums.py" in refused.err


def test_whole_numbers_in_a_hidden_call_are_floats_where_the_exercise_uses_floats(tmp_path):
    call = "move_centres([[1, 2], [2, 6]], [1, 1], [[5, 0], [3, 3]])"
    toml = f'[[exercise]]\nname = "kmeans_round"\npoints = 1\nhidden = ["{call}"]'
    key = make_key(read_assignment(write(tmp_path, {"a.toml": toml}) / "a.toml"))
    check = key.task("kmeans_round", "").checks[-1]
    assert decode(check.expected).tolist() == [[5, 0], [1.5, 4]]
    assert [argument.dtype.kind for argument in decode(check.arguments)] == ["f", "i", "f"]


def test_a_new_salt_is_said_to_change_the_numbers(command, built):
    assert "keep the numbers" in command("assign", "maths.toml", "--overwrite").out
    write(built.parent, {"maths.toml": 'salt = "another"\n' + TOML})
    assert "no longer match" in command("assign", "maths.toml", "--overwrite").out


def test_a_late_student_is_added_and_every_key_is_kept(command, built):
    first = (built / "private" / "key.json").read_bytes()
    before = {student: handed_to(student, built) for student in ("s001", "s002", "s003")}
    write(built.parent, {"late.txt": "s004"})
    for _ in range(2):
        assert command("assign", "maths.toml", "--students", "late.txt", "--overwrite").status == 0
    assert before == {student: handed_to(student, built) for student in before}
    assert list(read_key(built).roster) == [*before, "s004"]
    assert [file.read_bytes() for file in built.glob("private/earlier/*")] == [first]


def test_another_assignments_key_is_never_replaced(command, built):
    key = read_key(built)
    refused = command("assign", "gates", "--out", built, "--overwrite")
    assert refused.status == 2 and "another assignment, maths" in refused.err
    assert read_key(built) == key


def test_a_handout_says_how_to_install_the_wheel_that_is_beside_it(built, tmp_path):
    [wheel] = built.glob("*.whl")
    told = handed_to("s001", built)["README.md"]
    assert re.findall(r"pip install (.*)", told) == [f"./{wheel.name}"]
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    code = "from neuralkit.course.exercises.master import *; print(*bundled_masters().values())"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "site", text=True)
    assert found.startswith(str(tmp_path / "site" / "neuralkit" / "_bundled"))


def test_workers_draw_the_same_numbers_for_the_same_students(built, monkeypatch):
    plan = read_assignment(built.parent / "maths.toml")
    plan.key.salt = "pepper"
    alone = make_key(plan)
    monkeypatch.setattr(workers, "POOL_SECONDS", 0)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    assert make_key(plan) == alone
