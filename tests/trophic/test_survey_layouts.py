"""Surveys as they are kept: linked tables, sheets, repeated columns and diets of whole species."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from neuralkit.io import write_workbook
from neuralkit.trophic import analyse, read_survey

CASES = Path(__file__).parent / "cases"
FISH = "id,code,haul,cm,status\n1,7,a,10,\n2,7,a,20,\n3,8,b,30,lost\n4,8,b,?,\n"
PREY = "id,item,g,unit,cm\n4.0,20.0,500,mg,1\n1,20,1,g,2\n4,21,2,g,3\n3,22,1,g,4\n"
TAXA = "key,name,class\n7,Cod,Teleostei\n8,Dab,Teleostei\n"
TAXA += "20,Crangon,Malacostraca\n21,Pisces,\n22,Mysis,Malacostraca\n"
LINKED = {
    "predators": "fish.csv",
    "stomach": "id",
    "species": "code",
    "prey": "item",
    "amount": "g",
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(**texts):
        for name, text in texts.items():
            Path(f"{name}.csv").write_text(text, encoding="utf-8")

    return files


def test_linked_tables_with_codes(files):
    files(fish=FISH, prey=PREY, taxa=TAXA)
    survey = read_survey("prey.csv", taxa="taxa.csv", rank="class", length="cm", **LINKED)
    assert (survey.species.tolist(), survey.foods) == (
        ["Cod", "Cod", "Dab", "Dab"],
        ["Malacostraca", "Pisces"],
    )
    assert survey.amounts.tolist() == [[1, 0], [0, 0], [1, 0], [0.5, 2]]
    assert survey.prey.foods == ["Crangon", "Mysis", "Pisces"]
    assert (survey.empty.tolist(), survey.hauls.tolist()) == (
        [False, True, False, False],
        [0, 0, 1, 1],
    )
    assert survey.lengths == approx([10, 20, 30, np.nan], nan_ok=True)
    assert read_survey("prey.csv", skip="status=lost", **LINKED).rows.tolist() == [2, 3, 5]


@pytest.mark.parametrize(
    ("fish", "prey", "problem"),
    [
        (FISH, PREY + "9,20,1,g,1\n", "row 6.*id of no fish"),
        (FISH + "4,7,b,5,\n", PREY, "also the id in row 5"),
    ],
)
def test_links_that_do_not_hold_are_refused(files, fish, prey, problem):
    files(fish=fish, prey=prey)
    with pytest.raises(ValueError, match=problem):
        read_survey("prey.csv", **LINKED)


def test_files_and_sheets_become_periods(files):
    files(
        after="sp,id,prey,ml\nA,1,fish,2\nA,1,Krill,1\n",
        before="sp,id,prey,ml\na,1,krill,3\nB,2,mud,4\n",
    )
    long = {"species": "sp", "stomach": "id", "prey": "prey", "amount": "ml"}
    survey = read_survey(["after.csv", "before.csv"], **long)
    assert (survey.period_names, survey.chronological) == (["before", "after"], True)
    assert (survey.foods, survey.species.tolist()) == (["Krill", "fish", "mud"], ["A", "A", "B"])
    assert (survey.amounts.tolist(), len(set(survey.hauls))) == (
        [[1, 2, 0], [3, 0, 0], [0, 0, 4]],
        3,
    )
    sheet = ["sp", "x", "y"], [["A", 1, 0], ["A", 0, 2]]
    write_workbook("book.xlsx", {"2021": sheet, "2020": sheet})
    survey = read_survey("book.xlsx", sheet="2021, 2020", species="sp", foods="x:y")
    assert (survey.period_names, len(survey)) == (["2020", "2021"], 4)


def test_a_period_of_several_columns(files):
    files(s="sp,year,month,site,x,y\nA,2020,2,10,1,0\nA,2019,11,2,0,1\nA,2019,11,10,0,2\n")
    dated, placed = (
        read_survey("s.csv", species="sp", foods="x:y", period=p)
        for p in ("year,month", "year,site")
    )
    assert (dated.period_names, dated.chronological) == (["2019 / 11", "2020 / 2"], True)
    assert (placed.period_names, placed.chronological) == (
        ["2019 / 2", "2019 / 10", "2020 / 10"],
        False,
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "sp,krill_n,krill_g,fish_n,fish_g\nA,4,1,1,3\nA,,,2,5\nA,,,,\n",
            {"foods": "*_g", "count": "*_n"},
        ),
        (
            "sp,krill,,fish,\n,N,W,N,W\nA,4,1,1,3\nA,,,2,5\nA,,,,\n",
            {"foods": "column C, column E", "count": "krill, fish"},
        ),
        (
            "sp,prey1,n1,g1,prey2,n2,g2\nA,krill,4,1,fish,1,3\nA,fish,2,5,,,\nA,,,,,,\n",
            {"prey": "prey*", "amount": "g*", "count": "n*"},
        ),
    ],
)
def test_repeated_counts_and_weights(files, text, options):
    files(s=text)
    survey = read_survey("s.csv", species="sp", **options)
    order = [survey.foods.index(food) for food in ("krill", "fish")]
    assert survey.amounts[:, order].tolist() == [[1, 3], [0, 5], [0, 0]]
    assert survey.counts[:, order].tolist() == [[4, 1], [0, 2], [0, 0]]


def test_counts_are_never_taken_for_foods(files):
    rows = "A,4,1,1,3\nA,,,2,5\nA,,,,\nA,7,2,,\n"
    files(s="sp,krill n,krill w,fish n,fish w\n" + rows)
    with pytest.raises(ValueError, match="come in pairs"):
        read_survey("s.csv", species="sp", foods="krill n:fish w")


@pytest.mark.parametrize(
    ("name", "options", "hoplias"),
    [
        ("species_by_column.csv", {"species_columns": "Astyanax:Hoplias", "prey": "item"}, 0.98),
        ("species_long.csv", {"species": "species", "prey": "prey", "amount": "percent"}, 1),
    ],
)
def test_diets_of_whole_species_are_read_as_they_are(name, options, hoplias):
    (period,) = analyse(read_survey(CASES / name, **options), epochs=2, maps=1).periods
    assert period["Astyanax"].diet == approx({"seeds": 0.6, "ants": 0.4, "fish": 0})
    assert (period["Hoplias"].guild, period["Hoplias"].main_share) == ("fish", approx(hoplias))
    assert not any(each.firm for each in period.species)


def test_sample_sizes_give_intervals_and_a_minimum(files):
    files(s="item,A,B,C\nn,100,12,4\nseeds,80,80,0\nfish,20,20,100\n")
    survey = read_survey("s.csv", species_columns="A:C", prey="item", sample_size="n")
    study = analyse(survey, epochs=2, maps=1)
    calls = [(each.stomachs, each.guild, each.firm) for each in study.periods[0].species]
    assert calls == [(100, "seeds", True), (12, "seeds", False)]
    assert study.periods[0]["A"].interval == approx((0.7267, 0.8575), abs=1e-4)


def test_stomachs_without_an_id_are_not_taken_for_one_diet(files):
    files(s="sp,prey,ml\nA,x,1\nA,y,1\nA,x,2\n")
    with pytest.raises(ValueError, match=r"row 4.*--stomach"):
        read_survey("s.csv", species="sp", prey="prey", amount="ml")


def test_groups_from_a_column_and_near_spellings(files):
    files(s="sp,id,prey,kind,ml\nA,1,ant,insects,1\nA,1,bee,Insects,2\nA,2,bee,,3\nA,2,mud,NA,4\n")
    long = {"species": "sp", "stomach": "id", "prey": "prey", "amount": "ml"}
    survey = read_survey("s.csv", group_by="kind", **long)
    assert (survey.foods, survey.amounts.tolist()) == (["insects", "mud"], [[3, 0], [3, 4]])
    files(g="prey,group\nants,insects\nbee,insects\n")
    with pytest.raises(ValueError, match=r"(?s)'ant'.*the file has 'ants'.*'mud'"):
        read_survey("s.csv", groups="g.csv", **long)


def test_millimetres_are_told_from_kilograms(files):
    fish = [(1, cm, cm**3 / 100) for cm in range(10, 40)]
    fish += [(2, 10 * cm, cm**3 / 100) for cm in (7, 20)] + [
        (3, cm, cm**3 / 1e5) for cm in (20, 45)
    ]
    rows = "".join(f"A,{haul},{cm},{g},{cm % 2},{1 - cm % 2}\n" for haul, cm, g in fish)
    files(s="sp,haul,cm,weight,x,y\n" + rows)
    assert read_survey("s.csv", species="sp", foods="x:y", length="cm").lengths[-4:].tolist() == [
        7,
        20,
        20,
        45,
    ]
