"""The platforms' own files, from `assign` through `grade` and back."""

import csv
import io
import json
from datetime import datetime
from pathlib import Path

import pytest
from course.samples import DOUBLE, RIGHT, SUMS, solved_by, write

from neuralkit.course.grading.roster import read_time

ROSTERS = Path(__file__).parent / "rosters"
TOML = (Path(__file__).parent / "cases/late.toml").read_text("utf-8")
TOML = TOML.replace('name = "threshold_unit"', 'file = "double.py"')
ONE, TWO = (f"in/Student {who}_assignsubmission_file/double.py" for who in ["One_41", "Two_42"])
US = (ROSTERS / "worksheet_en_us.csv").read_text("utf-8-sig")
THURSDAY = "Thursday, March 4, 2027, 9:51 PM"


@pytest.fixture
def grade(command):
    """Assign to a class, and grade these files. Return each total with its status."""

    def run(export, files, *options, toml=TOML):
        export = export.read_bytes() if isinstance(export, Path) else export
        write(Path(), {"a.toml": toml, "double.py": DOUBLE, "sums.py": SUMS, "class.csv": export})
        assert command("assign", "a.toml", "--students", "class.csv", "--overwrite").status == 0
        write(Path(), files)
        done = command("grade", "a-assignment", "in", "--out", "out", "--overwrite", *options)
        if done.status == 2:
            return done.err
        return [(row["total"], row["status"]) for row in table("out/marks.csv")]

    return run


def table(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig"))))


def worksheet(header, participant, yes, time, status="x"):
    row = '{0} 4{1},Student {2},{2}@example.org,"{3}",,"100,00",{4},"{5}",-,'
    rows = [row.format(participant, *who, status, yes, time) for who in [(1, "One"), (2, "Two")]]
    return "\n".join([header, *rows])


GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert "
    "werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
    "Teilnehmer/in",
    "Ja",
    "Donnerstag, 4. März 2027, 21:51",
)
WORKSHEETS = {
    "en_us": US,
    "pt_pt": ROSTERS / "worksheet_pt_pt.csv",
    "de": worksheet(*GERMAN),
    "es": worksheet(
        "Identificador,Nombre completo,Dirección de correo,Estado,Calificación,Calificación máxima,"
        "La calificación puede cambiarse,Última modificación (entrega),Última modificación "
        "(calificación),Comentarios de retroalimentación",
        "Participante",
        "Sí",
        "jueves, 4 de marzo de 2027, 21:51",
    ),
    "no heading known": worksheet(
        "a,b,c,d,e,f,g,h,i,j", "参加者", "はい", "2027年03月4日(木) 21:51"
    ),
}


@pytest.mark.parametrize("language", WORKSHEETS)
def test_late_work_on_moodle_in_any_language(grade, language):
    comment = {"a-assignment/private/human-marks.csv": "student,comment\nStudent One,- Good"}
    marks = grade(WORKSHEETS[language], {ONE: RIGHT, TWO: RIGHT} | comment)
    assert marks == [("6.0", "graded")] * 2
    assert table("out/marks.csv")[0]["days late"] == "4"
    back = list(table("out/moodle-worksheet.csv")[0].values())
    assert (back[4], back[-1]) == ("60.0", "- Good")


@pytest.mark.parametrize(
    "text",
    [
        "Thursday, 4 March 2027, 9:51 PM",
        "Thursday, March 4, 2027, 9:51\u202fpm",
        "quinta-feira, 4 mar. 2027, 21:51",
        "quinta, 4 Mar 2027, 21:51",
        "jueves, 4 de marzo de 2027, 9:51 p. m.",
        "jeudi 4 mars 2027 à 21h51",
        "giovedì, 4 marzo 2027, 21:51",
        "donderdag, 4 maart 2027, 21:51",
        "04.03.2027 21:51",
        "2027-03-04 21:51:00",
        "2027-03-04T21:51:00",
    ],
)
def test_times_as_moodle_writes_them(text):
    assert read_time(text) == datetime(2027, 3, 4, 21, 51)


def test_each_month_is_read_as_that_month_or_not_at_all():
    from babel.dates import get_month_names

    known = ["en", "pt", "es", "fr", "de", "it", "nl"]
    for language in [*known, "fi", "pl", "cs", "hr", "tr", "sv", "ca", "ro", "hu", "id", "gl"]:
        for width in ("wide", "abbreviated"):
            for month, name in get_month_names(width, locale=language).items():
                time = read_time(f"4 {name} 2027, 21:51")
                assert time.month == month if time else language not in known, (language, name)


@pytest.mark.parametrize(
    "time", ["04/03/2027 21:51", "torstai, 4. marraskuuta 2027, 21.51", "31 June 2027, 9:00", "-"]
)
def test_a_time_that_is_not_known_is_for_review(grade, time):
    [(_, status), _] = grade(US.replace(THURSDAY, time), {ONE: RIGHT})
    assert status == "review" and table("out/moodle-worksheet.csv")[0]["Grade"] == ""


def test_an_extension_is_noticed_in_any_language(grade):
    sheet = worksheet(*GERMAN, status="Abgabe möglich bis: Freitag, 5. März 2027, 18:00")
    assert grade(sheet, {ONE: RIGHT})[0] == ("6.0", "review")


def test_moodles_gradebook_is_asked_for_its_maximum(grade):
    export, work = ROSTERS / "moodle_gradebook.csv", {"in/one@example.org/double.py": RIGHT}
    assert "--maximum 100" in grade(export, work)
    assert grade(export, work, "--maximum", "100")[0] == ("10.0", "graded")
    assert table("out/moodle.csv")[0]["Assignment: Gates (Real)"] == "100.0"


@pytest.mark.parametrize(
    "first", ["one_LATE_1041_9001_double.py", "one_1041_9001_double.docx", "nobody.txt"]
)
def test_only_a_final_mark_replaces_the_platforms(grade, first):
    work = {f"in/{first}": RIGHT, "in/two_1042_9002_double.py": RIGHT}
    grade(ROSTERS / "canvas_with_marks.csv", work)
    assert [row["Gates (5521)"] for row in table("out/canvas.csv")] == ["10.0", "8.00", "EX"]


def test_a_groups_number_is_no_participants(grade):
    marks = grade(US, {"in/Team One_42_assignsubmission_file/double.py": RIGHT})
    assert marks == [("0.0", "review"), ("0.0", "review"), ("", "unmatched")]


def test_the_other_members_of_a_group_are_for_review(command, grade):
    sheet = "First name,Last name,Email address\nA,One,one@example.org\nB,Two,two@example.org"
    toml = (
        '[[exercise]]\nfile = "double.py"\npoints = 6\n[[exercise]]\nfile = "sums.py"\npoints = 4'
    )
    grade(sheet, {}, toml=toml)
    work = solved_by("one@example.org", Path("a-assignment"))
    write(Path("in/Team One_42_assignsubmission_file"), work)
    assert grade(sheet, {}, toml=toml) == [("10.0", "graded"), ("0.0", "review")]


@pytest.mark.parametrize("number", ["", "2027001"])
def test_blackboard_from_its_export_to_its_download(command, number):
    export = (ROSTERS / "blackboard.xls").read_text("utf-16").replace('""', f'"{number}"', 1)
    files = {"a.toml": TOML, "double.py": DOUBLE, "class.xls": export.encode("utf-16")}
    write(Path(), files | {"in/Gates_sone_attempt_2027-03-02-09-00-00_double.py": RIGHT})
    assert command("assign", "a.toml", "--students", "class.xls").status == 0
    rows = json.loads(command("grade", "a-assignment", "in", "--json").out)["students"]
    assert [(row["student"], row["total"]) for row in rows] == [("sone", 9), ("stwo", 0)]
