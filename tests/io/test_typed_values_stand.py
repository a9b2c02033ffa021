"""Small files near the guesses, through the commands: proved, asked about, or taken as typed."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from neuralkit.cli import app

CASES = Path(__file__).with_name("cases")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def run(command, file, *options):
    return json.loads(printed(command, CASES / file, "--json", *options))


def stop(command, file, *options):
    """Return the message of a command that stops, and the result of the command that ends it."""
    with pytest.raises(ValueError) as stopped:
        run(command, file, *options)
    message = str(stopped.value)
    return message, json.loads(printed(*shlex.split(message.splitlines()[-1])[1:]))


def edited(file, *replacements):
    text = (CASES / file).read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (path := Path("my table.csv").resolve()).write_text(text)
    return path


def cells(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "name", ["exam_99", "price_999", "frost_minus2", "dilution_333", "balance_minus99"]
)
def test_a_real_value_that_looks_like_a_code_is_kept_when_blanks_are_filled(name, monkeypatch):
    monkeypatch.setattr("neuralkit.web.table_map.write_report", lambda *_: None)  # to save time
    rows = cells(CASES / f"code_{name}.csv")
    rows[1][-1] = ""
    Path("t.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    result = json.loads(printed("map", "t.csv", "--json", "--out", "out"))
    filled = cells("out/filled.csv")
    assert rows[0][1] in result["columns"] and "missing" not in str(result["treatments"])
    assert [float(row[1]) for row in filled[1:]] == [float(row[1]) for row in rows[1:]]
    assert [row[-1] for row in filled[1:] if row[-1]] == [rows[0][-1]]


@pytest.mark.parametrize(("file", "code"), [("likert4_99.csv", 99), ("likert5_9.csv", 9)])
def test_a_code_in_several_ratings_is_missing(file, code):
    coded = dict.fromkeys(["q2", "q3", "q4", "q5"], f"{code} taken as missing")
    assert run("map", file)["treatments"] == coded


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("id_sorted_price.csv", "price bedrooms baths area"),
        ("id_depth_profile.csv", "depth_m temp oxygen chl"),
        ("class_species_richness.csv", "species individuals cover"),
        ("unit_no_space.csv", "length mass age"),
        ("total_column_map.csv", "mayfly caddis midge"),
        ("rounding_noise.csv", "sand silt clay"),
        ("dec_us_thousands.csv", "pop area age"),
        ("excel_error.csv", "spend orders per_order"),
        ("r_row_names.csv", "tissue n mean gene"),
        ("slashes.txt", "Fe Ca"),
    ],
)
def test_the_measurements_are_used_and_nothing_else(file, columns):
    assert run("map", file)["columns"] == columns.split()


def test_other_columns_prove_that_a_comma_parts_thousands():
    printed("map", CASES / "dec_us_thousands.csv", "--out", "out")
    assert [row[1] for row in cells("out/rows.csv")[1:3]] == ["5975", "680"]


@pytest.mark.parametrize("spelling", ["<LOD", "<2", "< 0.5", "<DL", "<LoQ", "≤ d.l.", "BDL"])
def test_below_detection_is_low(spelling):
    assert run("map", edited("below_lod.csv", ("<LOD", spelling)))["clusters"] in (
        [0, 1] * 20,
        [1, 0] * 20,
    )


def test_filling_a_blank_leaves_a_value_below_detection_as_it_was_typed():
    printed(
        "map", edited("below_lod.csv", ("s0,341.0", "s0,"), ("<LOD\n", "BDL\n")), "--out", "out"
    )
    assert cells("out/filled.csv")[2][3:] == ["<LOD", "BDL", ""]


def test_filling_a_blank_keeps_leading_zeros():
    Path("t.csv").write_text("time,depth\n0740,12.5\n1315,\n0905,31\n1650,8\n")
    printed("map", "t.csv", "--out", "out")
    assert [row[0] for row in cells("out/filled.csv")[1:]] == ["0740", "1315", "0905", "1650"]


def test_one_message_holds_every_doubt_and_ends_with_a_command_that_runs():
    doubtful = ("<LOD", "ND"), ("s0,341.0", "s0,lost"), ("s39,", "Mean,")
    message, result = stop("map", edited("below_lod.csv", *doubtful), "--label", "sample")
    assert ["--totals keep" in message, "'lost'" in message, "--missing ND" in message] == [
        True
    ] * 3
    assert "my table.csv' --label sample --missing lost --totals skip --low ND" in message
    assert sorted(map(result["clusters"].count, (0, 1))) == [19, 20]


def test_nd_can_be_named_as_missing():
    notes = run("map", edited("below_lod.csv", ("<LOD", "n.d.")), "--missing", "n.d.")["notes"]
    assert any(note.startswith("Missing cells: 40") for note in notes)


def test_a_point_beside_whole_hundreds_is_asked_about():
    message, result = stop("map", "point_thousands.csv")
    assert "'3.240' may be a fraction or 3240" in message and result["rows"] == 20


@pytest.mark.parametrize("file", ["zeros_log_clusters.csv", "five_segments.csv"])
def test_zeros_and_coin_tosses_make_no_clusters(file):
    assert set(run("map", file)["clusters"]) == {0}


def test_a_row_of_medians_is_no_sample():
    assert run("map", "total_median_only.csv")["rows"] == 12


def test_wild_values_are_listed_to_check_in_the_terminal_and_the_report():
    words = " ".join(printed("map", CASES / "wild_three_cm.csv", "--out", "out").split())
    assert "To check - 'height' has 165, 172, 181 in row 10, 11, 12" in words
    page = Path("out/report.html").read_text("utf-8")
    assert "has 165, 172, 181" in page.partition("<b>To check</b>")[2].partition("</details>")[0]


def test_a_stop_at_zero_is_asked_about():
    message, result = stop("route", "zero_zero.csv")
    assert "row 7 is at latitude 0" in message and sorted(result["routes"][0]) == [1, 2, 3, 4, 5]
    assert round(run("route", "zero_zero.csv", "--zeros", "keep")["length"]) == 12_846
    fleet = run("route", "zero_zero.csv", "--zeros", "skip", "--capacity", "900")
    assert sum(fleet["loads"]) == 1600


def test_degrees_under_x_and_y_are_asked_about():
    _, result = stop("route", "xy_degrees.csv")
    assert result == run("route", edited("xy_degrees.csv", ("X,Y", "lon,lat")))
    assert run("route", "xy_degrees.csv", "--columns", "X,Y")["rule"] == "euclidean"


def test_a_stop_at_zero_does_not_hide_degrees_under_x_and_y():
    _, result = stop("route", edited("xy_degrees.csv", ("Oslo", "Lost,0,0\nOslo")))
    assert (result["rule"], round(result["length"])) == ("great_circle", 1763)


def test_a_coordinate_of_minus_99_is_a_place():
    assert len(run("route", "x_minus99.csv")["routes"][0]) == 5


def test_a_stop_that_lost_its_minus_sign_is_listed_to_check():
    path = edited("zero_zero.csv", ("Not geocoded,0,0", "Toledo,24.72,-53.74"))
    assert "To check: Far from the other stops: Toledo." in printed("route", path)
