"""Reading wide tables, long tables and groups files as people write them."""

import shlex

import numpy as np
import pytest

from neuralkit.trophic import Survey, read_survey
from neuralkit.trophic.names import near_duplicates

WIDE = {"species": "species", "foods": "algae:fish"}
LONG = {"species": "species", "stomach": "id", "prey": "prey", "amount": "ml"}
HEAD = "id,species,algae,sand,fish\n"
LONG_HEAD = "id,species,prey,ml\n"


@pytest.fixture
def read(tmp_path):
    def read(text, groups=None, **options):
        (tmp_path / "s.csv").write_text(text, encoding="utf-8")
        if groups:
            (tmp_path / "g.csv").write_text(groups, encoding="utf-8")
        return read_survey(tmp_path / "s.csv", groups=groups and tmp_path / "g.csv", **options)

    return read


def listed(survey):
    return [(each.name, each.reason, each.rows) for each in survey.excluded]


def test_wide_and_long_tables_give_the_same_survey(read):
    wide = read("species,algae,fish\nA,1,3\nB,,2\nA,,\n", **WIDE)
    long = read(LONG_HEAD + "1,A,fish,3\n1,A,algae,1\n2,B,fish,2\n3,A,,\n", **LONG)
    assert wide.amounts.tolist() == [[1, 3], [0, 2], [0, 0]]
    assert (wide.fingerprint, wide.rows.tolist(), long.rows.tolist()) == (
        long.fingerprint,
        [2, 3, 4],
        [2, 4, 5],
    )


def test_empty_in_an_amount_cell_is_nothing_eaten(read):
    survey = read(HEAD + "1,A,1,0,2\n2,A,Empty,,\n3,A,VAZIO,vazio,0\n", **WIDE)
    assert survey.fed.tolist() == [True, False, False]


@pytest.mark.parametrize(("cell", "problem"), [("-2", "negative"), ("trace", "not an amount")])
def test_bad_amounts_are_refused_with_their_rows(read, cell, problem):
    with pytest.raises(ValueError, match=f"row 3, column 'sand': '{cell}' is {problem}.*row 5"):
        read(HEAD + f"1,A,1,0,2\n2,A,1,{cell},0\n3,A,1,1,1\n4,B,1,{cell},0\n", **WIDE)


def test_rows_without_species_and_totals_are_listed(read):
    rows = "1,A,1,0,2\n2,,5,oops,0\n,A total,1,0,2\n3,B,1,1,0\n"
    rows += "Subtotal,B,1,1,0\n4,NA,1,1,1\n5,B,0,0,7\n"
    survey = read(HEAD + rows, **WIDE)
    assert survey.rows.tolist() == [2, 5, 8]
    assert ("", "row with no species", (3, 7)) in listed(survey)
    assert "4 ('A total'), 6 ('Subtotal')" in survey.notes[0]


def test_real_names_are_not_taken_for_totals(read):
    assert len(read(HEAD + "Soma River 1,Gila media,1,0,2\n2,Sumatran barb,1,0,2\n", **WIDE)) == 2


def test_a_column_of_totals_is_never_a_food(read):
    rows = "".join(f"A,{k},{k + 2},2\n" for k in range(6))
    survey = read("species,algae,Total,fish\n" + rows, **WIDE)
    assert (survey.foods, survey.excluded[0].name) == (["algae", "fish"], "Total")
    assert read("species,algae,contents,fish\n" + rows, **WIDE).foods == ["algae", "fish"]


def test_a_name_written_once_for_a_block_is_refused(read):
    with pytest.raises(ValueError, match=r"row 3.*'as above'"):
        read(HEAD + "1,A,1,0,0\n2,,1,0,0\n3,,1,0,0\n4,B,0,0,1\n5,,0,0,1\n", **WIDE)
    with pytest.raises(ValueError, match="'as above'"):
        read(LONG_HEAD + "1,A,x,1\n1,,y,1\n2,A,x,1\n2,,y,1\n2,,z,1\n3,A,x,1\n", **LONG)


@pytest.mark.parametrize("mark", ["Idem", '""""', "〃"])
def test_ditto_marks_are_not_a_species(read, mark):
    with pytest.raises(ValueError, match=r"row 3.*'as above'"):
        read(HEAD + f"1,A,1,0,0\n2,{mark},1,0,0\n", **WIDE)


@pytest.mark.parametrize("start", ["1,", ","])
def test_a_stomach_never_loses_part_of_its_meal(read, start):
    others = "".join(f"{k},A,x,1\n" for k in range(2, 20))
    with pytest.raises(ValueError, match=r"row 3.*belong to the stomach above.*no species"):
        read(LONG_HEAD + f"1,A,x,1\n{start},y,9\n" + others, **LONG)
    survey = read(LONG_HEAD + f"1,A,x,1\n{start},Total,1\n" + others + "20,,x,1\n", **LONG)
    assert (len(survey), [row for each in survey.excluded for row in each.rows]) == (19, [3, 22])


@pytest.mark.parametrize("place", [0, 2])
def test_a_subtotal_is_never_a_food(read, place):
    def line(first, *parts):
        return ",".join(map(str, [first, *parts[:place], parts[3], *parts[place:3]])) + "\n"

    head = line("species,algae", "flies", "ants", "fish", "Insecta")
    rows = "".join(line("A,1", k / 10, 0.2, 3, round(k / 10 + 0.2, 1)) for k in range(6))
    survey = read(head + rows, **WIDE)
    assert "Insecta" not in survey.foods
    assert "'Insecta' is no food: it is the sum of 'flies', 'ants'" in survey.notes[0]


def test_a_measure_of_the_fish_is_never_a_food(read):
    with pytest.raises(ValueError, match=r"'SL \(mm\)' may describe the fish"):
        read("species,algae,SL (mm),fish\nA,1,120,0\nA,0,95,0\n", **WIDE)
    assert len(read("species,algae,prey < 2 mm,fish\nA,1,3,0\nA,2,0,0\n", **WIDE)) == 2
    assert (
        len(
            read(
                "species,algae mass,fish mass\nA,1,3\n",
                species="species",
                foods="algae mass:fish mass",
            )
        )
        == 1
    )


def test_na_as_r_writes_it(read):
    text = "id,species,prey,ml,n\n1,A,x,1,2\n1,A,mud,3,NA\n2,A,Empty,NA,NA\n3,A,NA,NA,NA\n"
    survey = read(text, count="n", **LONG)
    assert (survey.fed.tolist(), survey.counts[0].tolist()) == ([True, False, False], [0, 2])
    assert [note[-17:] for note in survey.notes] == ["by number: row 3."]
    with pytest.raises(ValueError, match=r"row 6.*names no stomach"):
        read(text + "NA,A,x,1,1\nNA,A,mud,1,1\n", **LONG)


def test_percent_signs_in_some_columns_only(read):
    assert read("species,algae,sand,fish\nA,10%,0,90%\n", **WIDE).amounts.tolist() == [
        [0.1, 0, 0.9]
    ]
    with pytest.raises(ValueError, match="'algae' has % signs and 'fish' has none"):
        read("species,algae,fish\nA,10%,90\n", **WIDE)


@pytest.mark.parametrize(
    ("given", "step"),
    [(["11-2019", "02-2020"], 1), (["15-12-2019", "01-05-2020"], 1), (["2020-2", "2019-11"], -1)],
)
def test_periods_never_run_backwards(given, step):
    assert Survey.from_arrays([[1], [1]], ["a", "a"], periods=given).period_names == given[::step]


def test_traces(read):
    assert read(HEAD + "1,A,<0.01,0,2\n", **WIDE).amounts.tolist() == [[0.005, 0, 2]]
    (note,) = read(LONG_HEAD + "1,A,x,1\n1,A,y,0.00\n2,A,x,1\n", **LONG).notes
    assert note.endswith("a small amount: row 3.")
    assert not read(LONG_HEAD + "1,A,x,1\n1,A,y,0\n2,A,x,0\n2,A,y,1\n", **LONG).notes


def test_an_id_that_comes_back_is_pointed_out(read):
    (note,) = read(LONG_HEAD + "1,A,x,1\n2,A,y,1\n2,A,x,1\n1,A,z,1\n", **LONG).notes
    assert note.endswith("tells fish apart: row 5.")
    assert not read(LONG_HEAD + "1,A,x,1\n2,A,x,1\n3,A,y,1\n1,A,z,1\n", **LONG).notes


def test_an_id_is_not_suggested_as_the_species(read):
    with pytest.raises(ValueError, match=r"(?s)all of one species.*COLUMN --stomach stomach_id"):
        read("stomach_id,prey,prey_group,weight\nk7,krill,crustaceans,0.5\n")


def test_duplicate_stomachs(read):
    text = HEAD + "1,A,1,0,2\n2,A,1,0,2\n1,B,3,0,0\n2,A,1,0,2\n"
    with pytest.raises(ValueError, match=r"row 5.*also the stomach in row 3"):
        read(text, stomach="id", **WIDE)


def test_letter_case_is_merged_and_said(read):
    survey = read(LONG_HEAD + "1,Gila a,Fish,1\n1,GILA A,fish,2\n2,Gila a,fish,4\n", **LONG)
    assert (survey.amounts.tolist(), survey.foods) == ([[3], [4]], ["fish"])
    assert "'GILA A' counted as 'Gila a'" in survey.notes[0]


def test_near_duplicates():
    alike = [
        "Menida peninsulae",
        "Menidia peninsulae",
        "Gila sp",
        "Gila sp.",
    ]
    apart = [
        "Astyanax sp. 1",
        "Astyanax sp. 2",
        "Hypostomus sp. A",
        "Hypostomus sp. B",
        "Apistus fasciata",
        "cod",
        "cob",
    ]
    expected = [tuple(alike[at : at + 2]) for at in (2, 0)]
    assert near_duplicates(alike + apart) == expected


def test_ids_may_restart_in_each_species_and_period(read):
    text = "id,species,season,prey,ml\n1,A,wet,x,1\n1,B,wet,x,2\n1,A,dry,x,3\n1,A,dry,y,4\n"
    survey = read(text, period="season", **LONG)
    assert survey.amounts.tolist() == [[1, 0], [2, 0], [3, 4]]
    assert survey.period_names == ["wet", "dry"]
    assert read(text, period="season", order="Dry,wet", **LONG).period_names == ["dry", "wet"]
    with pytest.raises(ValueError, match=r'row 4, column .season.*--stomach "id, season"'):
        read(text, **LONG)
    assert len(read(text, **LONG | {"stomach": "id, season"})) == 3


def test_ids_that_restart_for_another_reason_are_refused(read):
    def block(boat, prey):
        return "".join(f"{k},A,{item},1{boat}\n" for k in range(4) for item in prey)

    with pytest.raises(ValueError, match=r"row 10, column 'boat'"):
        read("id,species,prey,ml,boat\n" + block(",Ana", "xy") + block(",Bia", "xv"), **LONG)
    with pytest.raises(ValueError, match=r"row 10.*also the id in an earlier row"):
        read(LONG_HEAD + block("", "xy") + block("", "xv"), **LONG)


def test_a_long_table_may_be_in_any_order(read):
    rng = np.random.default_rng(0)
    rows = [f"{k},A,{item},{k + 1},{item.upper()}\n" for k in range(30) for item in "xxyz"]
    by_prey = sorted(rows, key=lambda row: row.split(",")[2])
    for order in (rows, by_prey, rng.permutation(rows)):
        survey = read("id,species,prey,ml,family\n" + "".join(order), **LONG)
        assert sorted(survey.amounts.tolist()) == [[2 * k, k, k] for k in range(1, 31)]


def test_blank_cells_in_a_long_table(read):
    rows = "1,A,x,1\n1,A,y,\n2,A,Empty,0\n3,A,,\n4,A,y,\n4,A,z,\n5,A,z,2\n"
    survey = read(LONG_HEAD + rows, **LONG)
    assert survey.fed.tolist() == [True, False, False, False, True]
    assert survey.empty.tolist() == [False, True, True, False, False]
    assert survey.unweighed.tolist() == [False, False, False, True, False]
    melted = read(LONG_HEAD + "1,A,x,1\n2,A,x,\n1,A,y,\n2,A,y,\n", **LONG)
    assert (melted.fed.tolist(), melted.excluded) == ([True, False], ())
    nameless = read(LONG_HEAD + "1,A,x,1\n1,A,,2\n2,A,x,1\n", **LONG)
    assert (nameless.foods, nameless.unidentified.tolist()) == (["x"], [2, 0])
    with pytest.raises(ValueError, match=r"row 3, column 'id'.*names no stomach"):
        read(LONG_HEAD + "1,A,x,1\n,A,y,2\n2,A,x,1\n", **LONG)


@pytest.mark.parametrize(
    "groups",
    [
        "prey,group,guild\nAlgae ,bottom,grazer\nsand,Bottom,\nfish,fish,piscivore\n",
        "guild,notes,group,prey\ngrazer,,bottom,algae\ngrazer,,bottom,sand\npiscivore,x,fish,fish\n",
        "algae,bottom,grazer\nsand,bottom,grazer\nfish,fish,piscivore\n",
        "what,kind,eater\nalgae,bottom,grazer\nsand,bottom,grazer\nfish,fish,piscivore\n",
    ],
)
def test_groups(read, groups):
    survey = read(HEAD + "1,A,1,2,4\n2,A,0,1,0\n", groups, **WIDE)
    assert survey.amounts.tolist() == [[3, 4], [1, 0]]
    assert (survey.foods, survey.food_guilds) == (["bottom", "fish"], ["grazer", "piscivore"])


@pytest.mark.parametrize(
    ("groups", "problem"),
    [
        ("prey,group\nx,a\n", r"'y' \(.*row 2, 4\)"),
        ("prey,group\nx,a\ny,\nz,b\n", "row 3: 'y' has no group"),
        ("prey,group\nx,a\ny,a\nX,b\n", "row 4: 'X' is in the group 'b', but row 2"),
        ("prey,group,guild\nx,a,p\ny,a,q\n", "row 3: 'a' is in the guild 'q', but row 2"),
    ],
)
def test_faulty_groups_are_refused(read, groups, problem):
    with pytest.raises(ValueError, match=problem):
        read(LONG_HEAD + "1,A,x,1\n1,A,y,1\n2,A,x,1\n2,A,y,1\n", groups, **LONG)


def test_ignoring_prey_and_groups(read):
    text, groups = HEAD + "1,A,1,2,4\n2,A,0,1,0\n", "prey,group\nalgae,plants\nfish,meat\n"
    survey = read(text, groups, ignore="Sand, plants", **WIDE)
    assert (survey.foods, survey.amounts.tolist()) == (["meat"], [[4], [0]])
    assert [(each.name, each.stomachs) for each in survey.excluded] == [("algae", 1), ("sand", 2)]
    assert not survey.empty.any()
    with pytest.raises(ValueError, match=r"'snad' is not in the survey.*'sand'"):
        read(text, ignore="snad", **WIDE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "No,Fish species,SL (mm),algae,P. latipinna,Total\n1,A,30,1,2,3\n",
            ["--species", "Fish species", "--foods", "algae:P. latipinna"],
        ),
        (
            "Call #,Predator,Prey item,Number,Volume\n1,A,x,1,2\n",
            [
                "--species",
                "Predator",
                "--stomach",
                "Call #",
                "--prey",
                "Prey item",
                "--amount",
                "Volume",
            ],
        ),
    ],
)
def test_unnamed_columns_bring_a_suggested_command(read, text, expected):
    with pytest.raises(ValueError, match="Its columns are") as refusal:
        read(text)
    assert shlex.split(str(refusal.value).splitlines()[-1])[3:] == expected


def test_a_column_cannot_play_two_parts(read):
    with pytest.raises(ValueError, match="'species' is in both --species and --foods"):
        read(HEAD + "1,A,1,2,4\n", species="species", foods="id:fish")


def test_arrays_are_checked_and_copied():
    amounts = np.array([[1.0, 2], [3, 0]])
    survey = Survey.from_arrays(amounts, ["a", "b"], periods=[2010, 1999])
    amounts[0, 0] = -1
    assert (survey.amounts[0, 0], survey.period_names) == (1, ["1999", "2010"])
    with pytest.raises(ValueError, match="-1 in row 0, column 0"):
        Survey.from_arrays(amounts, ["a", "b"])
    with pytest.raises(ValueError, match="not one of the foods"):
        Survey.from_arrays([[1]], ["a"], ["fish"], guilds={"fsh": "piscivore"})
