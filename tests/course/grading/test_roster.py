from pathlib import Path

import pytest
from course.samples import write

from neuralkit.course.grading.roster import Student, merged, read_roster

ROSTERS = Path(__file__).parent / "rosters"


@pytest.mark.parametrize(
    "content",
    [
        "s001\nção\n",
        "\ufeffStudent ID\r\n\r\ns001\r\n ção \r\n",
        "# the class\ns001,\nção,\n".encode("cp1252"),
        "Turma A\n\nGroup;Matrícula\nx;s001\ny;ção\n".encode("cp1252"),
        "id\tsection\ns001\t1\nção\t2\n".encode("utf-16"),
    ],
)
def test_class_lists_as_people_save_them(tmp_path, content):
    assert list(read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", [])) == ["s001", "ção"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\n", "no students"),
        ("a,b\nx,1\n", "headed id"),
        ("X\ns1\ns2", "unlike the ids"),
        ("id,b\nx,1\n,2\ny,3", "row 3"),
    ],
)
def test_a_class_list_that_could_lose_a_student_is_refused(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", [])


@pytest.mark.parametrize(
    ("file", "ids", "name", "email"),
    [
        ("header.csv", "20231001 20231002", "", ""),
        ("late.csv", "s001 s002 s003", "Student One", "one@example.edu"),
        ("zeros.xlsx", "000012 000345", None, ""),
        ("canvas.csv", "2027001 2027002", "Student One", ""),
        ("moodle.csv", "one@example.edu two@example.edu", "Student One", "one@example.edu"),
        ("moodle_pt.csv", "2024001 2024003", "Estudante Um", "um@example.edu"),
        (
            "moodle_worksheet.csv",
            "one@example.edu two@example.edu",
            "Student One",
            "one@example.edu",
        ),
        ("classroom.csv", "one@example.edu two@example.edu", "Student One", "one@example.edu"),
    ],
)
def test_class_lists_as_they_are_exported(file, ids, name, email):
    roster = read_roster(ROSTERS / file, [])
    assert list(roster) == ids.split()
    first = roster[ids.split()[0]]
    assert first.email == email and name in (None, first.name)


@pytest.mark.parametrize(
    "content", ["Registro\n1\n2", "Class A\n\nNetID\n1\n2", "id,name\n1,A\n2,B\nTotal,2"]
)
def test_a_row_that_is_taken_as_no_student_is_told(tmp_path, content):
    notes = []
    assert list(read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", notes)) == ["1", "2"]
    assert len(notes) == 1


def test_a_student_on_two_lists_is_one_and_a_namesake_is_another():
    earlier = {"s001": Student("Student One", "one@example.edu")}
    both = merged(earlier, read_roster(ROSTERS / "moodle_worksheet.csv", []))
    assert list(both) == ["s001", "two@example.edu"] and both["s001"].number == "913501"
    assert list(merged(earlier, {"s002": Student("Student One")})) == ["s001", "s002"]


@pytest.mark.parametrize(
    "content",
    [
        "ab\ncd2\n",
        "Andrew ID\nab\ncd2\n",
        "Student Name\nab\ncd2\n",
        "id,name\nab,A\ncd2,C\n\nSource: registrar\n",
        "LastName,FirstName,ID,SIS Login ID,Section\nB,A,1,ab,S\nD,C,2,cd2,S\nStudent,Test,3,0a,S",
    ],
)
def test_headings_and_remarks_are_no_students(tmp_path, content):
    assert list(read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", [])) == ["ab", "cd2"]


def test_a_class_average_is_no_student(tmp_path):
    content = "Last Name,First Name,Email Address,HW\nClass average,,,9\nB,A,a@example.edu,9\n"
    assert list(read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", [])) == ["a@example.edu"]


def test_a_row_of_totals_changes_no_id(tmp_path):
    content = (ROSTERS / "moodle_worksheet.csv").read_text("utf-8-sig") + "Total,,,,,20.00,,,,\n"
    roster = read_roster(write(tmp_path, {"c.csv": content}) / "c.csv", notes := [])
    assert list(roster) == ["one@example.edu", "two@example.edu"] and len(notes) == 1
