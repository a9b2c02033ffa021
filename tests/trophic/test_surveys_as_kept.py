"""Surveys of one predator, with species in ids, by site or misspelt; and the suggested command."""

import json
import shlex
from pathlib import Path

import pytest
from pytest import approx

from neuralkit.trophic import read_survey

CASES = Path(__file__).parent / "cases"
QUICK = "--epochs=7", "--maps=2"


@pytest.fixture
def result(command):
    def result(name, options):
        code, out, err = command(CASES / name, *shlex.split(options), *QUICK, "--json")
        assert code == 0, err
        found = json.loads(out)
        return found | {"calls": {each["name"]: each for each in found["periods"][0]["species"]}}

    return result


def suggested(path):
    with pytest.raises(ValueError, match="Its columns are") as refusal:
        read_survey(path)
    return shlex.join(shlex.split(str(refusal.value).splitlines()[-1])[3:])


def test_one_predator_needs_no_species_and_has_no_guild(command):
    options = suggested(CASES / "one_species.csv")
    assert options == "--stomach stomach_id --prey prey --amount weight"
    code, out, _err = command(CASES / "one_species.csv", *options.split(), *QUICK, "--out=o")
    page = Path("o/report.html").read_text("utf-8")
    assert (code, "Guilds" in out, 'id="clusters"' in page) == (0, False, False)
    assert "is a specialist (firm): its diet is shrimp 74% + fish 26%, and 12 of its 12" in page


@pytest.mark.parametrize(
    ("cells", "option"),
    [(["Esox lucius", "Salmo trutta"], "--species"), (["SP1_{}", "SP2_{}"], "--species-from-id")],
)
def test_several_species_are_not_taken_for_one(command, cells, option):
    rows = [f"{cells[at % 2].format(at)},{at % 2},{1 - at % 2}" for at in range(40)]
    Path("s.csv").write_text("\n".join(["art,algae,fish", *rows]))
    code, _out, err = command("s.csv", "--foods=algae:fish", *QUICK, "--json")
    assert (code, f'add {option} "art"' in err) == (2, True)
    again = json.loads(command(*shlex.split(err.splitlines()[-1])[2:])[1])
    assert [each["stomachs"] for each in again["periods"][0]["species"]] == [20, 20]
    assert len(read_survey("s.csv", foods="algae:fish", species="none").by_species) == 1


def test_the_species_comes_from_the_ids(result):
    calls = result("species_in_id.csv", suggested(CASES / "species_in_id.csv"))["calls"]
    assert {name: each["stomachs"] for name, each in calls.items()} == {"AAAA": 12, "BBBB": 12}


def test_sites_are_pooled_by_their_guts(result):
    aus = result("diet_per_site.csv", suggested(CASES / "diet_per_site.csv"))["calls"]["Aus"]
    assert (aus["stomachs"], aus["diet"]["algae"]) == (50, approx((30 * 0.9 + 20 * 0.8) / 50))


def test_misspelt_names_are_merged_as_the_note_says(result):
    options = "--species species --foods algae:fish"
    (note,) = result("misspelt.csv", options)["notes"]
    calls = result("misspelt.csv", f"{options} {note[note.index('--rename') : -1]}")["calls"]
    assert {k: each["stomachs"] for k, each in calls.items()} == {"Aus alba": 22, "Bus nigra": 12}
    with pytest.raises(ValueError, match="no species, prey or period is called 'cus'"):
        read_survey(CASES / "misspelt.csv", species="species", foods="algae:fish", rename="Cus=A")


def test_a_renamed_prey_is_added_up_and_keeps_its_group(tmp_path):
    (path := tmp_path / "s.csv").write_text(
        "id,prey,kind,g\n1,krill,small,1\n1,kril,small,2\n2,sprat,fish,4\n"
    )
    layout = {"stomach": "id", "prey": "prey", "amount": "g", "group_by": "kind"}
    survey = read_survey(path, rename=["kril=krill", "sprat=Sprattus"], **layout)
    assert (survey.prey.foods, survey.foods) == (["krill", "Sprattus"], ["small", "fish"])
    assert survey.prey.amounts.tolist() == [[3, 0], [0, 4]]


def test_copepods_make_no_firm_generalist_and_a_krill_is_no_worm(command, result):
    options = suggested(CASES / "groups.csv")
    assert command(CASES / "groups.csv", *shlex.split(options), *QUICK, "--out=o")[0] == 0
    Path("o/groups-to-edit.csv").rename("g.csv")
    assert "Nematoscelis spp.,Nematoscelis spp.," in Path("g.csv").read_text("utf-8")
    for more in ("", " --groups g.csv"):
        sprat = result("groups.csv", options + more)["calls"]["Sprat"]
        assert (sprat["guild"], sprat["firm"]) == ("generalist", False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("guess_long.csv", "--species COLUMN --stomach 'recorded Fish ID' --prey COLUMN"),
        ("guess_names.csv", "--stomach uniqueIdentifierFish --prey preyTaxon --amount preyCount"),
        ("long_suggestion.csv", "--species species --stomach id --prey prey --amount ml"),
        ("food_names.csv", "--species species --foods COLUMN"),
        ("one_diet.xlsx", "--prey item --species-columns COLUMN"),
    ],
)
def test_a_suggestion_is_right_or_leaves_a_blank(name, expected):
    assert expected in suggested(CASES / name)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("id,species,prey,prey number\n1,A,x,1\n1,A,y,2\n2,A,y,1\n", "--amount COLUMN"),
        ("species,algae N,fish N,algae W,fish W\nA,2,0,0.7,0\nA,0,3,0,1.2\n", "--foods COLUMN"),
        ("species,empty,algae,fish\nA,0,0.7,0\nA,1,0,0\nA,0,0,1.2\n", "--foods COLUMN"),
    ],
)
def test_numbers_that_may_not_be_amounts_leave_a_blank(tmp_path, text, ending):
    (path := tmp_path / "s.csv").write_text(text)
    assert suggested(path).endswith(ending)


def test_percentages_are_the_foods_and_a_thin_period_is_refused(command):
    rows = []
    for at in range(24):
        first, second = 7 * at % 50 * (at % 3 > 0), 11 * at % 40 * (at % 4 > 0)
        shares = f"{first},{second},{100 - first - second}"
        rows.append(
            f"{['Perch', 'Pike'][at % 2]},{['dry', 'wet'][at // 12]},{at * at % 7},{shares}"
        )
    Path("s.csv").write_text("\n".join(["Taxon,Season,Fullness,Snails,Crayfish,Fish", *rows]))
    assert suggested("s.csv") == "--species Taxon --foods Snails:Fish"
    told = command("s.csv", "--species=Taxon", "--foods=Snails:Fish", "--period=Season")[2]
    assert "Leave --period out" in " ".join(told.split())


def test_a_fishs_number_is_its_stomach_and_each_stream_has_its_own_hauls(tmp_path):
    header = "Trout no.,Stream,Sampling date,Body mass (g),Food item,Dry mass (mg)"
    rows = [
        f"T{at},{['Birch', 'Cold'][at % 2]},2024-05-1{at // 4},{90 + at},{prey},{at + len(prey)}"
        for at in range(8)
        for prey in ("Baetis", "Ants")
    ]
    (path := tmp_path / "s.csv").write_text("\n".join([header, *rows]))
    assert suggested(path).endswith("'Trout no.' --prey 'Food item' --amount 'Dry mass (mg)'")
    survey = read_survey(path, stomach="Trout no.", prey="Food item", amount="Dry mass (mg)")
    assert len(set(survey.hauls)) == 4


def test_the_number_of_stomachs_is_not_suggested_as_a_food(tmp_path):
    (path := tmp_path / "s.csv").write_text("species,n,algae,fish\nA,31,100,0\nB,52,0,100\n")
    assert suggested(path) == "--species species --foods algae:fish --sample-size n"


def test_a_number_that_became_a_date_is_named_by_its_cell():
    with pytest.raises(ValueError, match=r"column 'SPB': '2021-05-12' is a date.* Retype C2"):
        read_survey(CASES / "date_cell.xlsx", prey="item", species_columns="SPA:SPC")


def test_no_interval_or_stability_without_a_sample(result):
    diets = result("one_diet.xlsx", "--prey item --species-columns SPA:SPC")["calls"]
    lone = result("singleton.csv", "--species species --foods algae:jellies --min-stomachs 1")
    for each in (*diets.values(), lone["calls"]["Cus"]):
        assert (each["share_low"], each["cluster_stability"], each["firm"]) == (None, None, False)
    assert {each["stomachs"] for each in diets.values()} == {None}


def test_a_setup_is_read_from_python_as_by_the_command(tmp_path):
    (tmp_path / "s.csv").write_text("sp;len;algae;fish\nA;10;1,5;0\nB;20;0;2\n")
    (setup := tmp_path / "setup.toml").write_text(
        'files = ["s.csv"]\nspecies = "sp"\nfoods = ["algae:fish"]\nlength = "len"\n'
        'length-unit = "cm"\nrename = ["B=A"]\nmeals = 2\n'
    )
    survey = read_survey(setup)
    assert (survey.species.tolist(), survey.length_unit) == (["A", "A"], "cm")
    assert survey.amounts.tolist() == [[1.5, 0], [0, 2]]
