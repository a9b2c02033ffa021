"""A term on each platform, from its roster to its gradebook, and the instructor's own marks."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from course.samples import DOUBLE, RIGHT, SUMS, handed_to, solved_by, write, write_zip

from neuralkit.io import write_workbook

TOML = """\
title = "Arithmetic"
due = 2027-03-01 18:00:00
late_penalty = 10
late_limit = 30

[[exercise]]
file = "double.py"
points = 6

[[exercise]]
file = "sums.py"
points = 4

[[question]]
name = "why"
prompt = "Why does doubling keep the sign?"

[[question.criterion]]
name = "Argument"
points = 3

[[question.criterion]]
name = "Example"
points = 2
"""
TABLE = Path("maths-assignment/private/human-marks.csv")
ROSTERS = Path(__file__).parent / "rosters"


@pytest.fixture(autouse=True)
def masters(tmp_path):
    """The first solution of `double` is wrong for the hidden negative number."""
    faulty = DOUBLE.replace("return 2 * x", "return abs(2 * x)")
    write(tmp_path, {"double.py": faulty, "sums.py": SUMS, "maths.toml": TOML})


def table(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig"))))


def enter(entries, delimiter=","):
    """Type into the table of human marks, and save it as a spreadsheet would."""
    rows = [row | entries.get(row["student"], {}) for row in table(TABLE)]
    with TABLE.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def marks(argument, example, **others):
    return {"why: Argument (3)": argument, "why: Example (2)": example, **others}


def results():
    return [(row["total"], row["status"]) for row in table("out/marks.csv")]


def notebook_of(student, answer="Because 2 > 0."):
    text = Path(f"maths-assignment/handouts/{student}.ipynb").read_text("utf-8")
    for blank, filled in {
        "raise NotImplementedError": "return x + x",
        "total = ...": "total = A + B",
        "product = ...": "product = A * B",
        "*Write your answer here…*": answer,
    }.items():
        text = text.replace(blank, filled)
    return text


def test_a_term_on_canvas(command):
    export = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Arithmetic (12),Current Score",
        ",,,,,,Manual Posting,",
        "    Points Possible,,,,,5.00,15.00,(read only)",
        *(f'"{n}, Student",{500 + n},00{n},u{n},NN 101,4.00,,80.00' for n in range(1, 7)),
        f'"Student, Test",599,,{"a1" * 20},NN 101,,,',
    ]
    write(Path(), {"canvas.csv": "\n".join(export)})
    assert command("assign", "maths.toml", "--students", "canvas.csv", "--notebook").status == 0
    numbers = re.findall(r"[AB] = \d+", notebook_of("003"))
    download = {
        "1student_501_9001_001.ipynb": notebook_of("001", "<script>alert(1)</script>"),
        "2student_LATE_502_9002_Copy of Untitled0-1.ipynb": notebook_of("002"),
        "3student_503_9003_Student 3 - double.py": RIGHT,
        "3student_503_9004_q2.py": "\n".join([*numbers, "total = A - B", "product = A * B"]),
        "3student_503_9005_why.txt": "It is a positive factor.",
        "anon_x7Kq2_9006_work.ipynb": notebook_of("004"),
        "5student_LATE_505_9007_005.ipynb": notebook_of("005"),
    }
    grade = "grade", "maths-assignment", write_zip(Path("in.zip"), download), "--out", "out"
    assert command(*grade).status == 1
    waiting, late = "to mark", ("", "review")
    first = [("8.5", waiting), late, ("6.5", waiting), ("8.5", waiting), late, ("0.0", "missing")]
    assert results() == first
    assert [row["Arithmetic (12)"] for row in table("out/canvas.csv")[1:]] == [""] * 5 + ["0.0"]
    page = Path("out/class.html").read_text("utf-8")
    assert "&lt;script&gt;alert" in page and "It is a positive factor." in page
    assert "You subtracted." in page

    enter(
        {
            "001": marks(3, 2, student="1", comment="Très bien"),
            "002": marks(2, 1, **{"days late": 2}),
            "003": marks("1.5", 0, **{"override: sums (4)": 3}),
            "004": marks(3, 1),
            "005": marks(0, 0, **{"days late": 2, "extension in days": 2}),
        }
    )
    entered = TABLE.read_bytes()
    write(Path(), {"double.py": DOUBLE})
    assert command("assign", "maths.toml", "--overwrite").status == 0
    assert command(*grade, "--overwrite").status == 0
    assert TABLE.read_bytes() == entered

    worth, *rows = table("out/canvas.csv")
    assert list(worth) == [*export[0].split(",")[:5], "Arithmetic (12)"]
    assert (worth["Student"].strip(), worth["Arithmetic (12)"]) == ("Points Possible", "15.0")
    totals = {row["ID"]: float(row["Arithmetic (12)"]) for row in rows}
    assert totals == {"501": 15, "502": 10.4, "503": 10.5, "504": 14, "505": 10, "506": 0}
    assert "Très bien" in Path("out/feedback/001.txt").read_text("utf-8")
    assert "20% was taken off" in Path("out/feedback/002.txt").read_text("utf-8")


MOODLE = {
    "en": (
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "Participant ",
        "Monday, {} March 2027, {}",
        ["5:59 PM", "6:01 PM", "12:30 AM", "9:00 AM"],
    ),
    "pt": (
        "Identificador,Nome completo,Endereço de email,Status,Nota,Nota máxima,"
        "Nota pode ser alterada,Última modificação (envio),Última modificação (nota),"
        "Comentários de feedback",
        "Participante",
        "segunda-feira, {} mar. 2027, {}",
        ["17:59", "18:01", "00:30", "09:00"],
    ),
}


def as_moodle_reads(path):
    """Return each participant's files, by the rule of Moodle's importer."""
    with zipfile.ZipFile(path) as archive:
        entries = [(name.split("_", 4), archive.read(name)) for name in archive.namelist()]
    assert {tuple(parts[2:4]) for parts, _ in entries} == {("assignsubmission", "file")}
    return {parts[1]: content for parts, content in entries}


@pytest.mark.parametrize("language", MOODLE)
def test_a_term_on_moodle(command, language):
    header, participant, moment, hours = MOODLE[language]

    def worksheet(times):
        row = '{0}7{1},Student É{1},s{1}@example.edu,-,,"30,00",Yes,"{2}",-,'
        rows = [row.format(participant, n, time) for n, time in enumerate(times, 1)]
        return write(Path(), {"sheet.csv": "\n".join([header, *rows])}) / "sheet.csv"

    assert command("assign", "maths.toml", "--students", worksheet("-----")).status == 0
    built, ids = Path("maths-assignment"), [f"s{n}@example.edu" for n in range(1, 6)]
    handouts = as_moodle_reads(built / "moodle-handouts.zip")
    assert handouts["72"] == (built / "handouts" / f"{ids[1]}.zip").read_bytes()

    work = [handed_to(one, built) | solved_by(one, built) for one in ids]
    work[0]["why.md"] += "Two is positive."
    work[3]["final version.py"] = work[3].pop("double.py")
    cell = {"cell_type": "code", "source": [RIGHT]}
    download = {
        "Student É1_71_assignsubmission_file/a.zip": write_zip(Path("a"), work[0]).read_bytes(),
        **{f"Student É2_72_assignsubmission_file_{name}": work[1][name] for name in work[1]},
        "Participant_73_assignsubmission_file_/x.ipynb": str({"cells": [cell]}).replace("'", '"'),
        "Participant_73_assignsubmission_file_/sums.py": work[2]["sums.py"],
        **{f"Student É4_74_assignsubmission_file/{name}": work[3][name] for name in work[3]},
    }
    download = {name: content for name, content in download.items() if ".neuralkit" not in name}
    times = [moment.format(day, hour) for day, hour in zip([1, 1, 3, 9], hours, strict=True)]
    grade = ["grade", built, write_zip(Path("in.zip"), download), "--out", "out", "--overwrite"]
    assert "does not say when it came" in command(*grade).out
    assert "Two is positive." in Path("out/class.html").read_text("utf-8")

    entries = [marks("2,5", 2, comment="Ótimo"), marks(0, 0), marks(1, 1), marks(3, 2)]
    entries[2]["extension in days"] = 1
    enter(dict(zip(ids, entries, strict=False)), ";")
    entered = TABLE.read_bytes()
    write(Path(), {"double.py": DOUBLE})
    assert command("assign", "maths.toml", "--overwrite").status == 0
    assert command(*grade, "--students", worksheet([*times, "-"])).status == 0
    assert command(*grade).status == 0  # the worksheet's times are remembered
    assert TABLE.read_bytes() == entered
    assert [total for total, _ in results()] == ["14.5", "9.0", "10.8", "10.5", "0.0"]

    columns, back = header.split(","), table("out/moodle-worksheet.csv")
    assert [float(row[columns[4]]) for row in back] == [29, 18, 21.6, 21, 0]
    assert back[0][columns[9]] == "Ótimo"
    blanked = [row | {columns[4]: "", columns[9]: ""} for row in back]
    assert blanked == table("sheet.csv")
    feedback = as_moodle_reads("out/moodle-feedback.zip")
    assert len(feedback) == 5 and b"Total: 9 of 15" in feedback["72"]


@pytest.mark.parametrize(
    ("file", "column", "half"),
    [
        ("canvas.csv", "Hopfield (5521)", "5.0"),
        ("classroom.csv", "Hopfield", "5.0"),
        ("moodle.csv", "hopfield", "50.0"),  # a new item is out of 100
    ],
)
def test_marks_go_back_in_the_layout_that_the_class_came_in(command, file, column, half):
    write(Path(), {"maths.toml": '[[exercise]]\nfile = "sums.py"\npoints = 10'})
    command("assign", "maths.toml", "--students", ROSTERS / file)
    student = table(TABLE)[1]["student"]
    work = handed_to(student, Path("maths-assignment"))["sums.py"].partition("\n")[2]
    write(Path("in"), {"Student Two - sums.py": work + "total = A + B"})
    command("grade", "maths-assignment", "in", "--out", "out", "--column", "hopfield")
    *_, first, second = table(f"out/{file}")
    assert (first.pop(column), second.pop(column)) == ("0.0", half)
    assert any(second.items() <= row.items() for row in table(ROSTERS / file))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("student,why: Argument\ns001,3.5", "row 2, why: Argument: 3.5 is more than 3"),
        ("student,why: Argument\ns001,good", "not a number"),
        ("student,why: Argumant\ns001,1", "Did you mean why: Argument?"),
        ("student,days late\ns009,1", "not one student"),
        ("student,days late\ns001,1\nS001,2", "two rows"),
    ],
)
def test_a_human_mark_is_never_silently_dropped(command, typed, message):
    write(Path(), {"class.txt": "s001", "in/s001/double.py": RIGHT})
    command("assign", "maths.toml", "--students", "class.txt")
    TABLE.write_text(typed)
    refused = command("grade", "maths-assignment", "in")
    assert refused.status == 2 and message in refused.err


def test_marked_work_that_is_absent_from_a_regrade_is_for_review(command):
    write(Path(), {"class.txt": "s001\ns002", "in/s001/double.py": RIGHT})
    command("assign", "maths.toml", "--students", "class.txt")
    TABLE.write_text("student,why: Argument,why: Example\ns002,3,2")
    command("assign", "maths.toml", "--overwrite")
    command("grade", "maths-assignment", "in", "--out", "out")
    assert results()[1] == ("5.0", "review")


def test_a_paper_exam_from_the_sheets_to_the_marks(command):
    toml = '[[exercise]]\nname = "products_by_hand"\npoints = 3'
    write(Path(), {"maths.toml": toml, "class.txt": "s001\ns002"})
    assert command("assign", "maths.toml", "--students", "class.txt", "--paper").status == 0
    sheets = Path("maths-assignment/paper.html").read_text("utf-8").split("<section")[1:]
    keys = Path("maths-assignment/private/paper-key.html").read_text("utf-8").split("<section")[1:]
    for student, sheet, key in zip(["s001", "s002"], sheets, keys, strict=True):
        file = handed_to(student, Path("maths-assignment"))["products_by_hand.py"]
        inputs = re.search(r"INPUTS = (.*)", file)[1]
        assert inputs in sheet and "×" not in sheet
        assert f"= {sum(number**2 for number in eval(inputs))}\n" in key
    enter({"s002": {"override: products_by_hand (3)": 2}})
    assert command("grade", "maths-assignment", "--out", "out").status == 0
    assert results() == [("0.0", "missing"), ("2.0", "graded")]


def test_a_report_is_linked_and_its_points_have_a_place(command):
    write(Path(), {"class.txt": "s001", "in/s001/My Report.pdf": "%PDF"})
    command("assign", "trophic", "--students", "class.txt")
    assert "report: Results (3)" in table("trophic-assignment/private/human-marks.csv")[0]
    command("grade", "trophic-assignment", "in", "--out", "out")
    [link] = re.findall(r'href="(.*?)"', Path("out/class.html").read_text("utf-8"))
    assert Path("out", link).read_text() == "%PDF"
    assert table("out/marks.csv")[0]["out of"] == "30"


OWN = """\
def sweep(weights, state):
    result = list(state)
    for turn, row in enumerate(weights):
        total = sum(weight * value for weight, value in zip(row, result))
        if total > 0:
            result[turn] = 1
        elif total < 0:
            result[turn] = -1
    return result
"""
OTHER = """\
def sweep(weights, state):
    place = 0
    while place < len(state):
        field = float(np.dot(weights[place], state))
        state[place] = state[place] if field == 0 else field / abs(field)
        place += 1
    return state
"""


def test_long_work_that_is_alike_is_shown_and_keeps_its_mark(command):
    write(Path(), {"a.toml": '[[exercise]]\nname = "hopfield_sweep"\npoints = 8'})
    command("assign", "a.toml")
    command("init", "work")
    bundled = command("solution", "hopfield_sweep", "--dir", "work").out.partition("def energy")[0]
    renamed = OWN.replace("result", "out").replace("total > 0:", "total>0:  # mine")
    work = {"s1": OWN, "s2": renamed, "s3": OTHER, "s4": bundled}
    write(Path("in"), {f"{s}/hopfield_sweep.py": "import numpy as np\n" + work[s] for s in work})
    assert command("grade", "a-assignment", "in", "--out", "out").status == 0
    pairs = re.findall(r"<b>(.*?)</b> and <b>(.*?)</b>", Path("out/class.html").read_text("utf-8"))
    assert pairs == [("s2", "s1"), ("s4", "the bundled solution")]
    assert set(results()) == {("5.0", "graded")}


def test_a_mark_on_the_platform_outlives_work_that_is_not_in_the_download(command):
    export = "Student,ID,Section,Arithmetic (12)\nA,501,S,\nB,502,S,EX\nC,503,S,12.00\nD,504,S,\n"
    write(Path(), {"canvas.csv": export, "in/a_501_9001_double.py": RIGHT})
    command("assign", "maths.toml", "--students", "canvas.csv")
    command("grade", "maths-assignment", "in", "--out", "out")
    assert [row["Arithmetic (12)"] for row in table("out/canvas.csv")[2:]] == ["EX", "12.00", "0.0"]


def test_human_marks_as_a_spreadsheet_saves_them(command):
    write(Path(), {"class.csv": "id,name\n202700000001,Ana\n202700000002,Rui\n", "in/x/a.txt": ""})
    command("assign", "maths.toml", "--students", "class.csv")
    rows = [["2.03E+11", "Rui", 7.5]]
    write_workbook(
        TABLE.with_suffix(".xlsx"), {"a": (["student", "name", "override: total"], rows)}
    )
    grade = "grade", "maths-assignment", "in", "--out", "out", "--overwrite"
    command(*grade)
    assert results()[:2] == [("0.0", "missing"), ("7.5", "graded")]
    enter({"202700000001": {"comment": "Good"}})
    assert "both hold marks" in command(*grade).err
