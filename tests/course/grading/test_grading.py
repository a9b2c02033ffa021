import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from course.samples import RIGHT, TOML, WEIGHED, handed_to, solved_by, write, write_zip
from hypothesis import HealthCheck, given, settings, strategies as st

from neuralkit.course.grading import gradebook, gradescope, scoring, submissions
from neuralkit.course.grading.key import read_key
from neuralkit.course.grading.roster import NameIndex, Student

FORMAT_1 = Path(__file__).parents[1] / "format_1"
reusing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def grade(command, built, tmp_path):
    """Grade these files. Return the exit status and the table's rows, by student."""

    def run(files, *options, source="in"):
        write(tmp_path / "in", files)
        done = command("grade", built, source, "--out", "out", "--overwrite", *options)
        assert done.status != 2, done.err
        with (tmp_path / "out" / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return done.status, {row["student"]: row for row in csv.DictReader(file)}

    return run


def inside(folder, files):
    return {f"{folder}{name}": content for name, content in files.items()}


def totals(rows):
    return [row["total"] and float(row["total"]) for row in rows.values()]


def test_partial_credit_with_reasons_and_a_row_for_everyone(grade, built, tmp_path):
    second = solved_by("s002", built)
    second["double.py"] = RIGHT.replace("x + x", "x * x")
    second["sums.py"] = second["sums.py"].replace("A + B", "A - B")
    status, rows = grade(inside("s001/", solved_by("s001", built)) | inside("s002/", second))
    assert (status, totals(rows)) == (0, [10, 4, 0])
    assert [row["status"] for row in rows.values()] == ["graded", "graded", "missing"]
    assert rows["s002"]["notes"] == "double: That is the square. sums: You subtracted."
    told = (tmp_path / "out" / "feedback" / "s002.txt").read_text("utf-8")
    assert "Total: 4 of 10" in told and "double.py: 2 of 6 (2 of 6 checks)" in told
    assert "double(3)" in told and "You subtracted." in told


def test_an_accident_costs_that_exercise_alone(command, grade, built):
    write(built.parent, {"maths.toml": "seconds = 1\n" + TOML})
    command("assign", "maths.toml", "--overwrite")
    files = {s: solved_by(s, built) for s in ("s001", "s002", "s003")}
    files["s001"]["double.py"] = "def double(x):\n    while True: pass"
    files["s002"]["double.py"] = "import os\ndef double(x): os._exit(0)"
    files["s003"]["double.py"] = "import os; os.remove('sums.py'); 1 / 0"
    _, rows = grade({f"{s}/{name}": text for s in files for name, text in files[s].items()})
    assert totals(rows) == [4, 4, 4]
    assert "Stopped" in rows["s001"]["notes"] and "crashed" in rows["s002"]["notes"]


def test_the_students_copy_of_the_checks_is_ignored(grade, built):
    files = handed_to("s001", built) | {"private/key.json": "{}", ".neuralkit/handout.json": "{}"}
    assert totals(grade(inside("s001/", files))[1]) == [0, 0, 0]


@pytest.mark.parametrize(
    "prefix",
    [
        "S-001 (1)/maths/maths/",
        "section 2/late/homework_s001_v2/",
        "Participant 17_5512_assignsubmission_file_/",
        "participant_LATE_4410_90817_",
        "Week 1_s001_attempt_2027-03-01-09-30-00_",
        "s001_",
        "",
    ],
)
def test_submissions_as_they_are_really_named(grade, built, prefix):
    status, rows = grade(inside(prefix, solved_by("s001", built)))
    assert (status, totals(rows)) == (0, [10, 0, 0])


def test_zip_files_from_any_system_inside_one_download(grade, built, tmp_path):
    mac = inside("maths/", solved_by("s001", built)) | {"__MACOSX/maths/._double.py": b"\0\5"}
    mac |= {"maths/.DS_Store": b"\0", "maths/env/lib/site-packages/double.py": "?"}
    windows = {f"maths\\{name.upper()}": text for name, text in solved_by("s002", built).items()}
    download = {
        "a_1001_2001_s001-1.zip": write_zip(tmp_path / "a.zip", mac).read_bytes(),
        "B_7_assignsubmission_file_/S002.ZIP": write_zip(tmp_path / "b.zip", windows).read_bytes(),
    }
    status, rows = grade({}, source=write_zip(tmp_path / "all.zip", download))
    assert (status, totals(rows)) == (0, [10, 10, 0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_files_and_helper_modules_as_editors_save_them(grade, encoding):
    files = {
        "double.py": "# Solução do exercício\r\nfrom tools.útil import double\r\n",
        "tools/útil.py": "# Função\r\ndef double(x):\r\n    return x * len('çã')\r\n",
    }
    _, rows = grade({f"s001/{name}": text.encode(encoding) for name, text in files.items()})
    assert totals(rows) == [6, 0, 0]


def test_accents_are_assigned_and_graded_under_an_ascii_locale(built, tmp_path):
    def run(*arguments):
        locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        line = [sys.executable, "-m", "neuralkit", *arguments]
        return subprocess.run(line, capture_output=True, env=os.environ | locale, check=True)

    write(tmp_path, {"c.txt": "ação\nσ"})
    run("assign", "maths.toml", "--students", "c.txt", "--lang", "pt", "--overwrite")
    write(tmp_path, {"in/ação/double.py": "from útil import *", "in/ação/útil.py": RIGHT})
    assert b"Nothing from 4: s001, s002, s003, sigma" in run("grade", built, "in").stdout
    assert "6 de 10" in Path("grade-results/feedback/ação.txt").read_text("utf-8")


def test_several_versions_count_only_if_they_agree(grade, built):
    right = solved_by("s001", built)
    files = inside("s001/", handed_to("s001", built)) | inside("s001/done/", right)
    files |= {"s001 (1)/double-1.py": RIGHT}
    status, rows = grade(files)
    assert (status, totals(rows)) == (0, [10, 0, 0])

    status, rows = grade({"s001/old/double.py": RIGHT.replace("x + x", "x * x")})
    assert (status, totals(rows)) == (1, ["", 0, 0])
    assert (rows["s001"]["sums"], rows["s001"]["status"]) == ("4.0", "review")
    assert "s001/old/double.py" in rows["s001"]["notes"]
    assert totals(grade({}, "--best")[1]) == [10, 0, 0]


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("S001.zip", {"s001"}),
        ("s0011", set()),
        ("s001 and 12", {"s001", "12"}),
        ("work (12)", set()),
        ("team.red-final", {"team.red"}),
        ("team-final", {"team"}),
        ("ESTUDANTE NUMERO UM_77_file", {"s001"}),
    ],
)
def test_names_match_by_whole_words(name, students):
    roster = dict.fromkeys(["12", "team", "team.red"], Student())
    roster["s001"] = Student("Estudante Número Um")
    assert NameIndex(roster).mentioned(name) == students


def test_what_cannot_be_matched_is_reported_and_given_to_nobody(grade, built):
    files = {"s01/double.py": RIGHT, "s001_s002/double.py": RIGHT}
    files |= inside("x/", solved_by("s003", built)) | inside("y/", solved_by("s003", built))
    status, rows = grade(files)
    assert (status, totals(rows)) == (1, [0, 0, 0, ""])
    assert rows["s003"]["status"] == "review"
    table = Path("out/marks.csv").read_text("utf-8")
    assert "s01: It names no student." in table and "It names s001 and s002." in table


def test_another_students_files_earn_no_answers_and_are_pointed_out(grade, built):
    status, rows = grade(inside("s002/", solved_by("s001", built)))
    assert (status, totals(rows)) == (1, [0, 6, 0])
    assert "handed out to s001" in rows["s002"]["notes"] and "s002" in rows["s001"]["notes"]
    assert "s001" not in Path("out/feedback/s002.txt").read_text("utf-8")


def test_grading_with_the_wrong_key_is_pointed_out(command, grade, built):
    command("assign", "maths.toml", "--out", "another")
    status, rows = grade(inside("s001/", solved_by("s001", built.parent / "another")))
    assert (status, rows["s001"]["status"]) == (1, "review")
    assert "not the ones that were given" in rows["s001"]["notes"]


def test_archives_cannot_write_outside_or_unpack_without_end(grade, tmp_path):
    escapes = [
        "../escaped.py",
        "a/../../escaped.py",
        str(tmp_path / "escaped.py"),
        "..\\escaped.py",
    ]
    write_zip(tmp_path / "in" / "s001.zip", dict.fromkeys(escapes, "") | {"double.py": RIGHT})
    write_zip(tmp_path / "in" / "s002.zip", {"double.py": " " * (submissions.MAX_FILE_BYTES + 1)})
    nested = b""
    for _ in range(9):
        nested = write_zip(tmp_path / "nested.zip", {"again.zip": nested}).read_bytes()
    status, rows = grade({"s003.zip": nested})
    assert (status, totals(rows)) == (1, [6, 0, 0])
    assert not list(tmp_path.rglob("escaped.py"))
    for row, reason in zip(rows.values(), ["outside", "too large", "could not be"], strict=True):
        assert row["status"] == "review" and reason in row["notes"]


@settings(reusing_fixtures, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_file_is_never_more_than_its_owners_problem(tmp_path, edits):
    raw = bytearray(write_zip(tmp_path / "s001.zip", {"é/double.py": RIGHT}).read_bytes())
    for place, byte in edits:
        raw[place % len(raw)] = byte
    files = submissions.read_files(write(tmp_path, {"s001.zip": bytes(raw)}))
    assert {file.parts[0] for file in files} == {"s001.zip"}


@reusing_fixtures
@given(st.integers(0, 99_999), st.sampled_from(b'07"{}x\xff'))
def test_a_changed_key_is_refused(tmp_path, place, byte):
    original = FORMAT_1 / "assignment"
    raw = bytearray((original / "private" / "key.json").read_bytes())
    raw[place % len(raw)] = byte
    with suppress(ValueError):
        assert read_key(write(tmp_path, {"key.json": bytes(raw)})) == read_key(original)


def test_without_a_class_list_names_and_messages_stay_text(command, grade, built):
    write(built.parent, {"maths.toml": TOML.replace("students", "# students")})
    shutil.rmtree(built)
    command("assign", "maths.toml")
    raising = "raise type('=SUM(A1)', (Exception,), {})('\\x1b[2J;=1+1\\n@x')"
    _, rows = grade({"=1+1/double.py": RIGHT, "-x/double.py": raising})
    assert [(name, row["total"]) for name, row in rows.items()] == [
        ("'-x", "0.0"),
        ("'=1+1", "6.0"),
    ]
    assert ";=" not in rows["'-x"]["notes"]
    assert not any("\x1b" in file.read_text("utf-8") for file in Path("out").rglob("*.[ct]*"))


def test_trouble_on_the_grading_machine_is_never_a_zero(grade, monkeypatch):
    def fail(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(scoring, "mark", fail)
    status, rows = grade({"s001/double.py": RIGHT})
    assert (status, rows["s001"]["total"]) == (1, "")


def test_a_failed_write_leaves_the_earlier_marks(command, grade, built, monkeypatch):
    grade({"s001/double.py": RIGHT})
    before = Path("out/marks.csv").read_bytes()

    def fail(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(gradebook, "feedback", fail)
    write(Path("in"), {"s002/double.py": RIGHT})
    assert command("grade", built, "in", "--out", "out", "--overwrite").status == 2
    assert Path("out/marks.csv").read_bytes() == before


def test_marks_entered_by_hand_are_never_replaced(command, grade, built):
    grade({"s001/double.py": RIGHT})
    edited = Path("out/marks.csv").read_bytes() + b"s009,7"
    Path("out/marks.csv").write_bytes(edited)
    assert command("grade", built, "in", "--out", "out", "--overwrite").status == 2
    assert Path("out/marks.csv").read_bytes() == edited


def test_an_assignment_in_format_1_is_checked_and_graded(command, tmp_path):
    with zipfile.ZipFile(FORMAT_1 / "assignment" / "handouts" / "s001.zip") as archive:
        archive.extractall(tmp_path / "in" / "s001")
    work = tmp_path / "in" / "s001" / "old"
    shutil.copy(
        FORMAT_1 / "workspace" / "05_1_contribution_matrix.py", work / "contribution_matrix.py"
    )
    write(work, {"design_a_gate.py": "outputs = [0, 0, 1, 1, 0, 0, 0, 0]\ndesign = [-1, 1, 1, 0]"})
    assert command("check", work).status == 0
    result = json.loads(command("grade", FORMAT_1 / "assignment", "in", "--json").out)
    assert result["students"][0]["points"] == {"contribution_matrix": 3, "design_a_gate": 2}


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts are for Linux")
def test_the_autograder_runs_in_gradescopes_layout(command, built, tmp_path):
    write(tmp_path, {"class.csv": "id,email\ns001,one@example.com\ns002,two@example.com"})
    command("assign", "maths.toml", "--students", "class.csv", "--gradescope", "--overwrite")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(built / "private" / "autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    shutil.copy(root / "source" / "setup.sh", root)

    # A Python that only tells what it is asked, since the real one would download.
    fake = write(tmp_path, {"bin/python3": '#!/bin/sh\necho "$@"'}) / "bin" / "python3"
    fake.chmod(0o755)
    python = write(root, {"source/venv/bin/python": fake.read_bytes()}) / "source/venv/bin/python"
    python.chmod(0o755)
    path = {"PATH": f"{fake.parent}:{os.environ['PATH']}"}
    asked = subprocess.check_output(["bash", root / "setup.sh"], env=os.environ | path, text=True)
    assert "pip install --quiet ./neuralkit_course-" in asked
    shutil.unpack_archive(next(root.glob("source/*.whl")), tmp_path / "site", "zip")
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{tmp_path / "site"}" exec "{sys.executable}" "$@"')

    files = solved_by("s002", built)
    write(root / "submission", files | {"double.py": RIGHT.replace("x + x", "abs(x + x)")})
    write(root, {"submission_metadata.json": '{"users": [{"email": "Two@Example.com", "id": 1}]}'})
    subprocess.run(["bash", root / "run_autograder"], check=True, env=os.environ)
    marked = json.loads((root / "results" / "results.json").read_text("utf-8"))
    assert marked["score"] == sum(test["score"] for test in marked["tests"]) == 9
    assert sum(test["max_score"] for test in marked["tests"]) == 10
    for test in marked["tests"]:
        assert ("70707" in test["output"]) == (test["number"] == "1.2")
        assert test["visibility"] == ("after_published" if test["max_score"] else "visible")

    shutil.copytree(root / "submission", tmp_path / "in" / "s002")
    assert json.loads(command("grade", built, "in", "--json").out)["students"][1]["total"] == 9


@pytest.mark.parametrize(
    ("users", "stamped", "score", "told"),
    [
        ([{"email": "someone@example.com"}], True, 10, "work of s002"),
        ([], True, 10, "work of s002"),
        ([{"email": "s001@example.com"}], True, 6, ""),
        ([], False, 6, "numbers of your own are not graded"),
    ],
)
def test_gradescope_with_no_emails_on_the_list(built, tmp_path, users, stamped, score, told):
    files = solved_by("s002", built) if stamped else {"double.py": RIGHT}
    root = write(tmp_path / "root", inside("submission/", files))
    write(root, {"submission_metadata.json": json.dumps({"users": users})})
    shutil.copytree(built / "private", root / "source")
    gradescope.run_autograder(root)
    marked = json.loads((root / "results" / "results.json").read_text("utf-8"))
    assert marked["score"] == score and told in marked["output"]


@pytest.mark.parametrize(
    "name", ["Some Name - double.py", "question 1.py", "double.py.txt", "doubel.py", "sums_old.py"]
)
def test_a_misnamed_file_is_credited_if_its_exercise_is_certain(grade, built, name):
    right = solved_by("s001", built)
    files = handed_to("s001", built) | {"sums.py": right["sums.py"], name: right["double.py"]}
    status, rows = grade(inside("s001/", files))
    assert (status, totals(rows)) == (0, [10, 0, 0])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("final.py", RIGHT, "Not marked: final.py"),
        ("notes.py", "def twice(x): return 2 * x", "Not marked: notes.py"),
        ("work.docx", "PK", "Not marked: work.docx"),
        ("work.ipynb", "{", "Not marked: work.ipynb"),
        ("double.py", "from only_on_my_laptop import double", "which is neither installed"),
    ],
)
def test_what_went_unread_is_for_review_only_if_points_were_lost(
    grade, built, name, content, reason
):
    wrong = solved_by("s001", built) | {"double.py": RIGHT.replace("x + x", "x * x"), name: content}
    right = {name: content} | solved_by("s002", built)
    _, rows = grade(inside("s001/", wrong) | inside("s002/", right))
    assert [row["status"] for row in rows.values()] == ["review", "graded", "missing"]
    assert reason in rows["s001"]["notes"]


def test_work_inside_another_exercises_file_is_for_review(grade, built):
    files = handed_to("s001", built) | {"sums.py": solved_by("s001", built)["sums.py"] + RIGHT}
    _, rows = grade(inside("s001/", files))
    assert rows["s001"]["status"] == "review" and "look for double" in rows["s001"]["notes"]


def test_files_of_the_handout_and_those_that_the_work_uses_are_not_unread(grade, built):
    files = {"double.py": "from tools import double", "tools.py": "double = open('n.txt').read"}
    status, rows = grade(inside("s001/", handed_to("s001", built) | files | {"n.txt": "2"}))
    assert (status, totals(rows)) == (0, [0, 0, 0])


def test_rebuilding_from_a_renamed_file_loses_nobody(command, grade, built):
    files = solved_by("s001", built)
    write(built.parent, {"renamed.toml": TOML})
    assert command("assign", "renamed.toml", "--out", built, "--overwrite").status == 0
    assert totals(grade(inside("no name/", files))[1]) == [10, 0, 0]


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("one_LATE_41_901_double.py", "one_LATE_41_902_work.zip/sums.py", "graded"),
        ("A B_7_assignsubmission_file_double.py", "A B_7_assignsubmission_file_sums.py", "graded"),
        ("anon_Ab3dE_901_double.py", "anon_Ab3dE_902_sums-1.py", "graded"),
        ("A B - double.py", "A B - sums.py", "graded"),
        ("s001/double.py", "s001.zip/sums.py", "graded"),
        ("s001/double.py", "S001 (1).zip/sums.py", "review"),
    ],
)
def test_without_a_class_list_one_student_is_one_row(command, grade, built, first, second, status):
    write(built.parent, {"maths.toml": TOML.replace("students", "# students")})
    shutil.rmtree(built)
    command("assign", "maths.toml")
    _, rows = grade({first: RIGHT, second: solved_by("maths", built)["sums.py"]})
    assert [(row["total"], row["status"]) for row in rows.values()] == [("10.0", status)]


def test_data_goes_to_students_and_to_grading(command, tmp_path):
    toml = '[[exercise]]\nfile = "own/weighed.py"\npoints = 2'
    write(tmp_path, {"a.toml": toml, "own/weighed.py": WEIGHED, "own/data/w.csv": "3,4"})
    assert "data/w.csv" in command("assign", "a.toml").out
    files = handed_to("a", tmp_path / "a-assignment")
    assert files["data/w.csv"] == "3,4"
    solved = files["weighed.py"].replace("raise NotImplementedError", "return x * sum(WEIGHTS)")
    write(tmp_path, {"in/s001/weighed.py": solved})
    graded = json.loads(command("grade", "a-assignment", "in", "--json").out)
    assert graded["students"][0]["total"] == 2


def test_a_solution_that_needs_what_students_lack_is_refused(command, tmp_path):
    master = WEIGHED.replace('"data/w.csv"', '"data/" + "w.csv"')
    toml = '[[exercise]]\nfile = "weighed.py"\npoints = 2'
    write(tmp_path, {"a.toml": toml, "weighed.py": master, "data/w.csv": "3,4"})
    assert "with only what students get" in command("assign", "a.toml").err
    write(tmp_path, {"weighed.py": master.replace("kind=", 'files=["data/w.csv"], kind=')})
    assert command("assign", "a.toml").status == 0
