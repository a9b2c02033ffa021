"""Exams on paper, from the printer to the feedback, and a whole term's marks."""

import csv
import json
import re
from pathlib import Path

import pytest
from course.samples import DOUBLE, SUMS, handed_to, solved_by, write

from neuralkit.course.exercises.master import bundled_master
from neuralkit.course.grading.key import read_key
from neuralkit.io import write_csv

QUIZ = """\
minutes = 30
exercise = [
    {name = "kmeans_by_hand", pool = "clustering", points = 6},
    {name = "dendrogram_by_hand", pool = "clustering", points = 6},
    {name = "kmeans_round", read = true, points = 4},
]
"""
CANVAS = "\n".join(
    [
        "Student,ID,SIS User ID,SIS Login ID,Section,Term mark (12)",
        "    Points Possible,,,,,10.00",
        *(f'"{n}, Student",{500 + n},00{n},u{n},NN 101,' for n in range(1, 5)),
    ]
)
HOMEWORK = """\
due = 2027-03-01
late_penalty = 10
exercise = [{{file = "double.py", points = {}}}, {{file = "sums.py", points = {}}}]
"""
TERM = """\
students = "class.csv"
part = [
    {name = "Homework", weight = 30, marks = ["one-marks", "two-marks"], drop_lowest = 0},
    {name = "Project", weight = 20, marks = ["project-marks"]},
    {name = "Midterm", weight = 50, marks = ["midterm-marks"], exam = true},
]
"""


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def enter(name, entries):
    path = Path(f"{name}-assignment/private/human-marks.csv")
    rows = [row | entries.get(row["student"], {}) for row in table(path)]
    write_csv(path, list(rows[0]), [row.values() for row in rows])


def papers(path):
    return Path(path).read_text("utf-8").split("<section")[1:]


def test_a_scripted_term_equals_the_sum_done_by_hand(command):
    files = {"one.toml": HOMEWORK.format(6, 4), "two.toml": HOMEWORK.format(5, 15)}
    files["project.toml"] = 'exercise = [{name = "perceptron", points = 10}]'
    write(Path(), files | {"double.py": DOUBLE, "sums.py": SUMS, "class.csv": CANVAS})
    for name in [*files, "midterm"]:
        assert command("assign", name, "--students", "class.csv").status == 0
    for name in ("one", "two"):
        for student in ("001", "002", "003", "004"):
            write(Path(name, student), solved_by(student, Path(f"{name}-assignment")))
    slip = Path("one/002/sums.py")
    slip.write_text(slip.read_text().replace("A + B", "A - B"))
    write(Path("one/003"), {"double.py": handed_to("003", Path("one-assignment"))["double.py"]})
    project = bundled_master("perceptron").solution()
    write(Path("project"), {f"{one}/perceptron.py": project for one in ("001", "003", "004")})
    enter("two", {"002": {"days late": 3}, "003": {"override: total (20)": "ex"}})
    columns = list(table("midterm-assignment/private/human-marks.csv")[0])[2:8]
    sat = {
        "001": [18, 18, 24, 14, 7, 6],
        "002": [12, 9, 18, 7, 7, 8],
        "003": [18, 6, 24, 14, 0, 8.5],
    }
    enter("midterm", {one: dict(zip(columns, it, strict=True)) for one, it in sat.items()})
    for name in ("one", "two", "project"):
        assert command("grade", f"{name}-assignment", name, "--out", f"{name}-marks").status == 0
    marking = "grade", "midterm-assignment", "--out", "midterm-marks", "--overwrite"
    command(*marking)
    write(Path(), {"term.toml": TERM})
    joining = "term", "term.toml", "--out", "out", "--overwrite"

    early = command(*joining)  # one paper is still on the pile
    assert early.status == 1 and "004: midterm-marks: to mark." in early.out
    assert table("out/canvas.csv")[-1]["Term mark (12)"] == ""
    assert "=" not in Path("midterm-marks/feedback/004.txt").read_text("utf-8")

    enter("midterm", {"004": {"override: total (100)": 35}})
    command(*marking)
    told = command(*joining)
    #        homework                      project    midterm
    # 001    30 × (10/10 + 20/20) / 2    + 20       + 87 / 2      = 93.5
    # 002    30 × (8/10 + 14/20) / 2     + 0        + 61 / 2      = 53
    # 003    30 × 4/10                   + 20       + 70.5 / 2    = 67.25
    # 004    30                          + 20       + 35 / 2      = 67.5
    assert [float(row["total"]) for row in table("out/marks.csv")] == [93.5, 53, 67.25, 67.5]
    out_of_10 = [float(row["Term mark (12)"]) for row in table("out/canvas.csv")[1:]]
    assert out_of_10 == [9.35, 5.3, 6.73, 6.75]
    assert told.status == 0
    assert re.findall(r"(\d+) .*: Homework (.*)", told.out) == [
        ("004", "with Project 100%, exams 35%")
    ]
    assert table("two-marks/canvas.csv")[3]["two"] == "EX"
    feedback = Path("midterm-marks/feedback/002.txt").read_text("utf-8")
    rows = read_key(Path("midterm-assignment")).task("perceptron_by_hand", "002").numbers["ROWS"]
    assert "perceptron_by_hand: 12 of 18" in feedback and f"  {rows[3]}: " in feedback

    # 002 loses the 14/20, and 003 keeps the only homework that is left.
    write(Path(), {"term.toml": TERM.replace("drop_lowest = 0", "drop_lowest = 1")})
    dropping = json.loads(command("term", "term.toml", "--json").out)["students"]
    assert [row["total"] for row in dropping] == [93.5, 54.5, 67.25, 67.5]


def test_an_excused_part_shares_out_its_weight_and_a_half_goes_up(command):
    parts = [f'{{name = "{n}", weight = {w}, marks = ["{n}.csv"]}}' for n, w in ("a1", "b1", "c2")]
    marks = {"a": ["1,005;10", "EX;10"], "b": ["0;10", "EX;10"], "c": ["EX;5", "EX;5"]}
    for name, (first, second) in marks.items():
        write(Path(), {f"{name}.csv": f"Student;Total;Out of\ns1;{first}\ns2;{second}\n"})
    write(Path(), {"term.toml": f"part = [{', '.join(parts)}]"})
    rows = json.loads(command("term", "term.toml", "--json").out)["students"]
    assert [(row["total"], row["status"]) for row in rows] == [(5.03, "graded"), (None, "excused")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight", "wieght", "Did you mean weight?"),
        ('"a.csv"', '"a.csv", "a.csv"', "a.csv is listed twice"),
        ("}]", ", drop_lowest = 1}]", "would drop all"),
        ('"a.csv"', '"."', "has no marks.csv"),
        ("s1,4", "s1,14", "row 2: 14 is more than 10"),
        ("s1,4", "s1,four", "'four' is not a number"),
        ("s1,4,10", "s1,4,10\ns1,5,10", "two rows"),
        ("out of", "maximum", "student, total and out of"),
    ],
)
def test_a_fault_in_a_term_is_named(command, old, new, message):
    files = {"t.toml": 'part = [{name = "A", weight = 1, marks = ["a.csv"]}]'}
    files["a.csv"] = "student,total,out of\ns1,4,10"
    write(Path(), {name: text.replace(old, new) for name, text in files.items()})
    refused = command("term", "t.toml")
    assert refused.status == 2 and message in " ".join(refused.err.split())


def test_a_quiz_draws_from_its_pool_and_one_student_is_drawn_again(command):
    students = [f"s{number}" for number in range(8)]
    write(Path(), {"quiz.toml": f'salt = "x"\nstudents = {students}\n{QUIZ}'})
    assert command("assign", "quiz.toml", "--out", "a").status == 0
    first = papers("a/paper.html")
    drawn = {("A round of k-means, by" in one, "Two dendrograms" in one) for one in first}
    assert drawn == {(True, False), (False, True)}
    assert not Path("a/handouts").exists()
    assert all("has one fault" in one and "should return" not in one for one in first)

    assert "def assign(" in read_key(Path("a")).solutions["s0"]["kmeans_round"]

    assert command("assign", "quiz.toml", "--out", "a", "--overwrite", "--redraw", "s3").status == 0
    second = papers("a/paper.html")
    assert [number for number in range(8) if first[number] != second[number]] == [3]
    assert "version 2" in second[3] and "version 2" in papers("a/private/paper-key.html")[3]


def test_an_instructors_own_exercise_has_a_worked_key(command):
    exam = 'minutes = 5\nstudents = ["s1"]\nexercise = [{file = "sums.py", points = 3}]'
    write(Path(), {"sums.py": SUMS, "exam.toml": exam})
    command("assign", "exam.toml", "--out", "a")
    a, b = read_key(Path("a")).task("sums", "s1").numbers.values()
    [paper], [key] = papers("a/paper.html"), papers("a/private/paper-key.html")
    assert f"total = A + B\n  → total = {a + b}" in key and f"{a - b}: You subtracted." in key
    assert str(a) in paper and str(a + b) not in paper


@pytest.mark.parametrize(("exam", "language", "sides"), [("midterm", "en", 4), ("final", "pt", 6)])
def test_a_ready_exam_prints_on_whole_sheets(command, new_page, exam, language, sides):
    write(Path(), {"class.txt": "\n".join(f"s{number}" for number in range(5))})
    command("assign", exam, "--students", "class.txt", "--lang", language, "--out", "a")
    assert read_key(Path("a")).out_of == 100
    (page := new_page()).goto(Path("a/paper.html").resolve().as_uri())
    numbers = page.locator(".page header > :last-child").all_inner_texts()
    assert numbers == [f"{side + 1}/{sides}" for side in range(sides)] * 5
    for size in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 5 * sides


def test_the_class_page_sets_written_answers_and_lists_the_marks(command):
    toml = 'students = ["s1", "s2", "s3"]\nquestion = [{name = "why", prompt = "Why?", points = 4}]'
    answers = {"s1": "**Since** $x^2$", "s2": "It is w*x*y", "s3": r"So $\frac{$ it is"}
    write(Path(), {"a.toml": toml} | {f"in/{one}/why.md": text for one, text in answers.items()})
    command("assign", "a.toml")
    enter("a", {"s2": {"why (4)": 2.5}})
    command("grade", "a-assignment", "in", "--out", "out")
    page = Path("out/class.html").read_text("utf-8")
    assert "<strong>Since</strong> <math" in page and answers["s2"] in page and "it is" in page
    assert '<td>s2</td><td></td><td>graded</td><td class="number">2.5</td>' in page


MARKING = "grade", "exam-assignment", "--out", "marks", "--overwrite"
TOTAL = "override: total (10)"


@pytest.fixture
def exam(command):
    toml = 'minutes = 5\nstudents = "class.csv"\nexercise = [{file = "sums.py", points = 10}]'
    roster = "id,name\ns1,Ana\ns2,Rui\ns3,Eva\n"
    write(Path(), {"sums.py": SUMS, "exam.toml": toml, "class.csv": roster})
    assert command("assign", "exam.toml").status == 0


def results():
    return [(row["total"], row["status"]) for row in table("marks/marks.csv")]


@pytest.mark.parametrize("absent", ["0", "EX"])
def test_an_absence_left_beside_later_points_gives_no_mark(command, exam, absent):
    enter("exam", {"s1": {TOTAL: absent}, "s2": {"sums (10)": 6}, "s3": {TOTAL: 0}})
    assert command(*MARKING).status == 0
    means = 'Mean of the 1 graded in every part</th>\\s*(<td class="number">6</td>\\s*){2}'
    assert re.search(means, Path("marks/class.html").read_text("utf-8"))

    enter("exam", {"s1": {"sums (10)": 9}})
    refused = command(*MARKING)
    assert refused.status == 2 and f"s1 has points, yet a total of {absent}." in refused.err

    enter("exam", {"s1": {TOTAL: ""}})
    assert command(*MARKING).status == 0 and results()[0] == ("9.0", "graded")


def test_a_term_refuses_marks_that_were_changed_after_grading(command, exam, monkeypatch):
    write(Path(), {"term.toml": 'part = [{name = "Exam", weight = 1, marks = ["marks"]}]'})
    enter("exam", {one: {"sums (10)": 5} for one in ("s1", "s2", "s3")})
    command(*MARKING)
    assert command("term", "term.toml", "--json").status == 0
    enter("exam", {"s1": {"sums (10)": 8}})
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("marks")
        refused = command("term", "../term.toml", "--json")
    assert refused.status == 2 and "is older than the marks" in " ".join(refused.err.split())
    command(*MARKING)
    assert json.loads(command("term", "term.toml", "--json").out)["students"][0]["total"] == 80
    Path("exam-assignment").rename("archived")
    assert command("term", "term.toml", "--json").status == 0


def test_a_redraw_waits_for_old_marks_to_go_and_keeps_earlier_redraws(command, exam):
    again = "assign", "exam.toml", "--overwrite"
    enter("exam", {"s1": {"sums (10)": 2}, "s3": {TOTAL: 0}})
    key = Path("exam-assignment/private/key.json").read_bytes()
    refused = command(*again, "--redraw", "s1")
    assert refused.status == 2 and "s1 has marks for the old questions" in refused.err
    assert Path("exam-assignment/private/key.json").read_bytes() == key

    enter("exam", {"s1": {"sums (10)": ""}})
    write(Path(), {"class.csv": "id,name\ns4,Ivo\n"})
    for more in (["--redraw", "s1"], ["--redraw", "s3"], []):
        assert command(*again, *more).status == 0
    for page in ("paper.html", "private/paper-key.html"):
        redrawn = ["version 2" in one for one in papers(f"exam-assignment/{page}")]
        assert redrawn == [True, False, True, False]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"sums (10)": 11}, "row 2, sums (10): 11 is more than 10"),
        ({TOTAL: "absent"}, "enter 0 or EX"),
        ({"name": "Rui", "sums (10)": 1}, "s1 is not the id of Rui"),
    ],
)
def test_a_fault_in_an_exams_marks_is_named(command, exam, typed, message):
    enter("exam", {"s1": typed})
    assert message in " ".join(command(*MARKING).err.split())


def test_a_ready_homework_takes_a_late_penalty_and_keeps_it(command):
    write(Path(), {"class.txt": "s1"})
    again = "assign", "gates", "--students", "class.txt", "--overwrite"
    marking = "grade", "gates-assignment", "in", "--out", "marks", "--overwrite"
    command(*again)
    write(Path("in/s1"), {"threshold_unit.py": bundled_master("threshold_unit").solution()})
    enter("gates", {"s1": {"days late": 2}})
    told = command(*marking)
    assert told.status == 1 and "s1: No late_penalty is set." in told.out

    own = Path("gates-assignment/private/gates.toml")
    own.write_text("late_penalty = 10\n" + own.read_text())
    assert command(*again).status == command(*again).status == command(*marking).status == 0
    assert results() == [("1.6", "graded")]
