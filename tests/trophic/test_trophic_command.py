"""`neuralkit trophic` as a user runs it."""

import csv
import json
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image

from neuralkit.cli import main
from neuralkit.trophic.names import suggested_group

ODD = "<b>=[red]$x^$"  # markup for a page, a spreadsheet, rich and matplotlib


@pytest.fixture
def run(command):
    def run(rows, *options):
        with open("s.csv", "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
            csv.writer(file).writerows(rows)
        return command("s.csv", "--epochs=7", "--maps=2", *options)

    return run


def test_json_alone_on_standard_output(run, tmp_path):
    rows = [["sp", "algae", "fish"], *[["A", 3, 1]] * 10, *[["B", 0, 2]] * 3, ["A", "", ""]]
    code, out, _ = run(rows, "--species", "sp", "--foods", "algae:fish", "--json")
    result = json.loads(out)
    (period,) = result["periods"]
    expected = {"name": "A", "stomachs": 10, "guild": "algae", "share": 1, "firm": True}
    assert (code, result["simulated"], period["stomachs"]) == (0, False, 10)
    assert (
        period["species"][0].items() >= (expected | {"diet": {"algae": 0.75, "fish": 0.25}}).items()
    )
    assert [(each["name"], each["rows"]) for each in result["excluded"]] == [
        ("", [15]),
        ("B", [12, 13, 14]),
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["s.csv"]


def test_users_text_stays_text(run, tmp_path):
    rows = [["sp", "when", ODD, "fish"]]
    rows += [
        [name, when, 3, k]
        for name in (ODD, "=1+1")
        for when in (f"../{ODD}", "dry")
        for k in range(10 * (when != "dry") or 1)
    ]
    code, out, _ = run(rows, "--species=sp", "--foods", f"{ODD}:fish", "--period=when", "--out=o")
    assert code == 0
    assert ODD in out
    page = (tmp_path / "o/report.html").read_text(encoding="utf-8")
    assert "<b>=" not in page
    assert "simulated" not in page.lower()
    assert "'=1+1" in (tmp_path / "o/species.csv").read_text(encoding="utf-8")
    drawing = ElementTree.parse(next(tmp_path.glob("o/figures/*-diets.svg")))
    assert ODD in drawing.getroot().itertext()
    assert run(rows, "--species=sp", "--foods=fish", "--out=o")[0] == 2  # earlier results are safe


def test_a_set_up_runs_again_from_anywhere_and_options_override_it(
    run, tmp_path, monkeypatch, capsys
):
    rows = [["sp", "cm", "fish", "mite"], *[["A", k, k > 9, k <= 9] for k in range(1, 25)]]
    rows[1:] = [[name, cm, int(fish), int(mite)] for name, cm, fish, mite in rows[1:]]
    options = "--species=sp", "--foods=fish:mite", "--length=cm", "--size-classes=10", "--out=o"
    first = json.loads(run(rows, *options, "--min-stomachs=5", "--json")[1])
    monkeypatch.chdir(tmp_path.parent)
    for more, seed in (([], 0), (["--seed=3"], 3)):
        arguments = ["neuralkit", "trophic", str(tmp_path / "o/setup.toml"), "--json", *more]
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit):
            main()
        again = json.loads(capsys.readouterr().out)
        assert again["settings"] == first["settings"] | {"seed": seed}
        assert again["sizes"][0]["classes"] == first["sizes"][0]["classes"]
    assert [each["main"] for each in first["sizes"][0]["classes"]] == ["mite", "fish"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("specie = 'a'", "is no option"),
        ("seed = 'x'", "not a valid integer"),
        ("a b", "not valid TOML"),
    ],
)
def test_a_faulty_set_up_is_refused(command, tmp_path, text, problem):
    (tmp_path / "s.toml").write_text(text, encoding="utf-8")
    code, _, err = command("s.toml")
    assert (code, problem in err) == (2, True)


def test_a_groups_file_to_edit_can_be_used_as_it_is_and_is_never_replaced(run, tmp_path):
    rows = [
        ["sp", "Diatoms", "mud crab", "Xyz"],
        *[["A", k % 2, 3 * (k < 6), k == 9] for k in range(10)],
    ]
    rows[1:] = [[*row[:3], int(row[3])] for row in rows[1:]]
    options = "--species=sp", "--foods=Diatoms:Xyz", "--min-stomachs=1"
    assert run(rows, *options, "--out=o")[0] == 0
    groups = (tmp_path / "o/groups-to-edit.csv").rename(tmp_path / "g.csv")
    written = list(csv.reader(groups.read_text("utf-8-sig").splitlines()))
    assert [row[:5] for row in written[1:]] == [
        ["mud crab", "shrimps and crabs", "", "65.625", "6"],
        ["Diatoms", "algae", "", "28.125", "5"],
        ["Xyz", "Xyz", "", "6.25", "1"],
    ]
    result = json.loads(run(rows, *options, "--groups=g.csv", "--json")[1])
    assert result["periods"][0]["species"][0]["main"] == "shrimps and crabs"


def test_portuguese_figures_for_print_and_the_table_for_vegan(run, tmp_path):
    rows = [["sp", "algae", "fish"], *[["A", 1.5, 0]] * 1200, ["A", 0, 0], ["B", 0, 2]]
    out = run(
        rows, "--species=sp", "--foods=algae:fish", "--lang=pt", "--figures=pdf,png", "--out=o"
    )[1]
    page = (tmp_path / "o/report.html").read_text(encoding="utf-8")
    assert "1.200 estômagos" in " ".join(out.split())
    assert all(text in page for text in ('lang="pt"', "Métodos", "Ocorrência (%)", "100,0"))
    assert Image.open(tmp_path / "o/figures/amundsen.png").info["dpi"] == pytest.approx(
        (300, 300), abs=0.01
    )
    assert (tmp_path / "o/figures/amundsen.pdf").read_bytes().startswith(b"%PDF")
    lines = (tmp_path / "o/stomach-by-prey.csv").read_text("utf-8-sig").splitlines()
    assert (lines[0], lines[1], lines[-1]) == (
        "file_row,species,period,haul,length,algae,fish",
        "2,A,all,1,,1.5,0",
        "1203,B,all,1202,,0,2",
    )


def test_one_species_and_one_food(run, tmp_path):
    rows = [["sp", "fish", "sand"], *[["A", 2, 5]] * 10]
    code, out, _ = run(rows, "--species=sp", "--foods=fish:sand", "--ignore=sand")
    page = (tmp_path / "trophic-results/report.html").read_text(encoding="utf-8")
    assert "left out first, with no effect on vacuity: sand." in page
    assert (code, "is of one kind" in out) == (0, True)
    assert (tmp_path / "trophic-results/figures/u-matrix.svg").is_file()


@pytest.mark.parametrize("share", ["0.75", "3/4", "75%"])
def test_a_threshold_as_people_write_it(run, share):
    rows = [["sp", "fish"], *[["A", 2]] * 10]
    out = run(rows, "--species=sp", "--foods=fish", "--json", f"--threshold={share}")[1]
    assert json.loads(out)["settings"]["threshold"] == 0.75


@pytest.mark.parametrize("share", ["most", "1/0"])
def test_a_threshold_that_is_no_share(run, share):
    code, _, err = run([["sp"]], f"--threshold={share}")
    assert (code, "is not a share" in err) == (2, True)


def test_two_periods_in_the_terminal_tables_and_methods(run, tmp_path):
    rows = [["sp", "when", "fish", "mite"], ["C", "dry", 0, 0]]
    rows += [[name, when, 1, 2e-8] for name in "AB" for when in ("dry", "wet")] * 10
    out = run(rows, "--species=sp", "--foods=fish:mite", "--period=when", "--order=dry,wet")[1]
    lines = out.split("s.csv: Kinds of meal\n")[1].splitlines()
    drawn = [at for at, line in enumerate(lines) if "AAA" in line]
    assert len({below - above for above, below in pairwise(drawn)}) == 1  # evenly spaced rows
    assert "Vanished (no stomach examined in wet): 1 species." in out
    assert "Appeared" not in out
    assert "mite,2e-08," in (tmp_path / "trophic-results/diets.csv").read_text(encoding="utf-8")
    page = " ".join((tmp_path / "trophic-results/report.html").read_text(encoding="utf-8").split())
    assert "Of 41 stomachs examined, 1 were empty and 40 were analysed." in page
    assert "48 units and only 40 stomachs" in page


def test_suggested_groups_go_by_the_whole_name():
    names = "Sand", "sand eel", "Sand shrimp", "cuttlefish", "jellyfish", "catfish"
    groups = ["detritus", "fish", "shrimps and crabs", "molluscs", None, "fish"]
    assert [suggested_group(name) for name in names] == groups


def test_bad_input_is_one_message_and_no_folder(run, tmp_path):
    code, out, err = run([["sp", "fish"], ["A", 2], ["A", -1]], "--species=sp", "--foods=fish")
    assert (code, out) == (2, "")
    assert err == "Error: s.csv, row 3, column 'fish': '-1' is negative. Amounts are 0 or more.\n"
    assert not (tmp_path / "trophic-results").exists()
