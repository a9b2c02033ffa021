"""Files as ecologists keep them, each with its right result, and others of the same kinds."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from neuralkit.trophic import Survey, analyse, read_survey, summary
from neuralkit.trophic.names import in_order, is_unidentified
from neuralkit.trophic.reporting.wording import call_findings

CASES = Path(__file__).parent / "cases"
LONG = {"stomach": "id", "prey": "prey"}


def survey_in(name, **options):
    return read_survey(CASES / name, species="species", **options)


def study_of(name, **options):
    return analyse(survey_in(name, **options), min_stomachs=1, epochs=7, maps=2)


def calls_in(name, **options):
    (period,) = summary(study_of(name, **options))["periods"]
    return {each["name"]: each for each in period["species"]}


@pytest.fixture
def written(tmp_path):
    def written(header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "s.csv").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "s.csv"

    return written


@pytest.mark.parametrize(
    ("name", "foods"),
    [
        ("water_columns.csv", "algae:fish"),
        ("cp_pt.csv", "algae:fish"),
        ("unnamed.csv", "COLUMN"),
    ],
)
def test_only_foods_are_suggested(name, foods):
    with pytest.raises(ValueError, match="Its columns are") as refusal:
        read_survey(CASES / name)
    assert shlex.split(str(refusal.value).splitlines()[-1])[-2:] == ["--foods", foods]


def test_ids_are_not_suggested_as_foods():
    expected = "--species AphiaIDPredator --stomach PredatorID --prey AphiaIDPrey --amount Weight"
    with pytest.raises(ValueError, match=f"{expected}$"):
        read_survey(CASES / "guess.csv")


@pytest.mark.parametrize(
    ("name", "foods", "doubted"),
    [
        ("water_columns.csv", "algae:Salinity", "Temp, Salinity"),
        ("cp_pt.csv", "CP:fish", "CP, PT"),
        ("length_with_gaps.csv", "algae:fish", "SL (mm)"),
    ],
)
def test_a_measurement_stops_the_run_and_one_option_lets_it_through(name, foods, doubted):
    with pytest.raises(ValueError, match="describe the fish or the water") as refusal:
        survey_in(name, foods=foods)
    assert f'--keep "{doubted}"' in str(refusal.value)
    assert doubted.split(",")[0] in survey_in(name, foods=foods, keep=doubted).foods


@pytest.mark.parametrize("zero", [0, ""])
@pytest.mark.parametrize(("middle", "spread"), [(7.2, 0.05), (150, 1.0), (2, 0.8), (0.4, 0.2)])
def test_a_measurement_of_any_size_is_told_by_the_empty_stomachs(written, zero, middle, spread):
    rng = np.random.default_rng(0)
    meals = (rng.lognormal(size=(60, 3)) * (rng.random((60, 3)) < 0.4)).round(2)
    rows = [
        [
            "AB"[row % 2],
            *(cell or zero for cell in meal),
            round(middle * rng.lognormal(0, spread), 2),
        ]
        for row, meal in enumerate(meals.tolist())
    ]
    with pytest.raises(ValueError, match="column 'Kx' may describe"):
        survey_in(written("species,a,b,c,Kx", rows), foods="a:Kx")


@pytest.mark.parametrize("gap", ["", 0.3])
def test_a_measurement_too_small_to_change_a_call_is_pointed_out(written, gap):
    rng = np.random.default_rng(0)
    meals = (rng.lognormal(size=(60, 3)) * (rng.random((60, 3)) < 0.5)).round(2)
    rows = [["A", *meal, round(rng.lognormal(-1, 1.2), 3)] for meal in meals if meal.any()]
    rows[5][-1] = gap
    (note,) = survey_in(written("species,a,b,c,Kx", rows), foods="a:Kx").notes
    assert note.startswith("'Kx' is in nearly every stomach")


def test_foods_that_every_stomach_holds_go_through(written):
    rng = np.random.default_rng(0)
    meals = (rng.dirichlet([4, 2, 0.1], 60) * rng.lognormal(size=(60, 1))).round(3)
    assert len(survey_in(written("species,a,b,c", [["A", *m] for m in meals]), foods="a:c")) == 60


@pytest.mark.parametrize(
    ("absent", "low", "high", "digits"), [(0, 60, 80, 1), (0.3, 0.5, 3, 1), (0.3, 0, 3.4, 0)]
)
def test_turbidity_depth_and_fullness_are_told_with_no_empty_stomach(
    written, absent, low, high, digits
):
    rng = np.random.default_rng(0)
    meals = (rng.uniform(0.1, 3, (40, 3)) * (rng.random((40, 3)) >= absent)).round(2)
    rows = [["A", *meal, round(rng.uniform(low, high), digits)] for meal in meals if meal.any()]
    with pytest.raises(ValueError, match="column 'Kx' may describe"):
        survey_in(written("species,a,b,c,Kx", rows), foods="a:Kx")


def test_the_command_suggested_for_diets_of_whole_species_reads_them():
    name = "species_long.csv"
    with pytest.raises(ValueError, match="Its columns are") as refusal:
        read_survey(CASES / name)
    words = shlex.split(str(refusal.value).splitlines()[-1])[3:]
    options = {
        key[2:].replace("-", "_"): value for key, value in zip(words[::2], words[1::2], strict=True)
    }
    assert read_survey(CASES / name, **options).species.tolist() == ["Astyanax", "Hoplias"]


def everything_eaten(rng):
    """Return 60 stomachs of two species, each of which holds all of four foods."""
    diets = np.vstack([rng.dirichlet(tastes, 30) for tastes in ([6, 2, 2, 2], [2, 2, 2, 6])])
    return 0.01 + diets * rng.lognormal(2, 0.8, (60, 1))


@pytest.mark.parametrize("as_percentages", [False, True])
def test_a_length_is_told_though_every_food_is_in_every_stomach(written, as_percentages):
    rng = np.random.default_rng(0)
    meals = everything_eaten(rng)
    if as_percentages:
        meals *= 100 / meals.sum(axis=1, keepdims=True)
    lengths = np.repeat([4, 15], 30) * rng.lognormal(0, 0.25, 60)
    rows = [["AB"[at // 30], *row] for at, row in enumerate(np.c_[meals, lengths].round(2))]
    path = written("species,a,b,c,d,Kx", rows)
    assert len(survey_in(path, foods="a:d")) == 60
    if as_percentages:
        assert "Kx" not in survey_in(path, foods="a:Kx").foods
    else:
        with pytest.raises(ValueError, match="column 'Kx' may describe"):
            survey_in(path, foods="a:Kx")


@pytest.mark.parametrize("kind", ["a staple", "a few zeros", "rounded percentages"])
def test_foods_that_are_in_nearly_every_stomach_are_foods(written, kind):
    rng = np.random.default_rng(0)
    shares = rng.dirichlet([12, 2, 2, 2], 200)
    meals = {
        "a staple": (shares * rng.lognormal(1, 0.35, (200, 1))).round(4),
        "a few zeros": (everything_eaten(rng) * (1 - np.eye(60, 4) * [0, 1, 1, 1])).round(2),
        "rounded percentages": (100 * rng.dirichlet([30, 1, 1, 0.3], 60)).round(),
    }[kind]
    path = written("species,a,b,c,d", [["A", *row] for row in meals])
    assert survey_in(path, foods="a:d").foods == ["a", "b", "c", "d"]


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(
    ("kind", "named"),
    [
        ("stale", "sum of 'a', 'b', 'c', 'd',"),
        ("half filled", "sum of 'a', 'b', 'c', 'd',"),
        ("of some, stale", "sum of 'a', 'c',"),
    ],
)
def test_a_summary_under_any_name_is_no_food(written, dense, kind, named):
    rng = np.random.default_rng(0)
    meals = (everything_eaten(rng) * (dense | (rng.random((60, 4)) < 0.5))).round(2)
    corrected = np.where(np.arange(60) % 5, 1, rng.lognormal(0, 0.6, 60))
    summary = {
        "stale": meals.sum(axis=1) * corrected,
        "half filled": meals.sum(axis=1) * (np.arange(60) < 30),
        "of some, stale": (meals[:, 0] + meals[:, 2]) * corrected,
    }[kind]
    path = written("species,a,b,c,d,Kx", [["A", *row] for row in np.c_[meals, summary.round(3)]])
    survey = survey_in(path, foods="a:Kx")
    assert survey.foods == ["a", "b", "c", "d"]
    assert f"'Kx' is no food: it is the {named[:-1]}." in survey.notes[0]
    assert "Kx" in survey_in(path, foods="a:Kx", keep="Kx").foods


def test_the_total_of_stomachs_that_hold_one_food_each(written):
    rows = [["A", *(k * (k % 4 == at) for at in range(3)), k * (k % 4 < 3)] for k in range(20)]
    assert survey_in(written("species,a,b,c,Kx", rows), foods="a:Kx").foods == ["a", "b", "c"]


@pytest.mark.parametrize(
    "name", ["Outros", "Sand", "grãos de areia", "Nematoda", "Isopod parasite"]
)
def test_what_is_no_food_names_no_guild(name):
    amounts, species = [[2, 3, 0]] * 10 + [[0, 0, 1]] * 10, ["mullet"] * 10 + ["cod"] * 10
    foods = ["detritus", name, "sand eel"]
    study = analyse(Survey.from_arrays(amounts, species, foods), epochs=7, maps=2)
    cod, mullet = study.periods[0].species
    assert (cod.guild, mullet.guild, mullet.diet[name]) == ("sand eel", "unresolved", approx(0.6))
    assert study.cluster("all", "mullet")[0].name == f"unresolved ({name})"
    assert "--ignore" in study.notes[0]
    kept = analyse(Survey.from_arrays(amounts, species, foods, keep=[name]), epochs=7, maps=2)
    assert (kept.periods[0]["mullet"].guild, kept.notes) == (name, [])


def test_a_species_full_of_sand_is_not_named_for_a_food_that_it_never_ate():
    foods = ["algae", "detritus", "sand"]
    amounts = [[9, 0, 0]] * 10 + [[0, 1, 9]] * 10
    guilds = dict.fromkeys(foods, "bottom")
    survey = Survey.from_arrays(amounts, ["pleco"] * 10 + ["mullet"] * 10, foods, guilds=guilds)
    period = analyse(survey, epochs=7, maps=2).periods[0]
    assert (period.subguild("pleco"), period.subguild("mullet")) == ("algae", None)


def test_a_steady_mixture_is_a_generalist():
    call = calls_in("mixture.csv", foods="algae:fish")["Omnivorus"]
    assert (call["guild"], call["main"], call["firm"]) == ("generalist", "algae", True)
    assert call["main_share"] == approx(0.3655)


def test_one_haul_a_season_cannot_be_tested():
    (change,) = study_of("haul.csv", foods="krill:fish", period="season").changes
    assert (change.status, change.p, change.firm) == ("cannot be tested", None, False)
    assert change.hauls == {"wet": 1, "dry": 1}
    (change,) = study_of("haul.csv", foods="krill:fish", period="season", haul="none").changes
    assert (change.status, change.p) == ("changed call", 0.001)


@pytest.mark.parametrize(
    "columns",
    ["Haul No,x", "tblHaulID,x", "Lance,x", "Data da coleta,Ponto", "sampling_date,Station"],
)
def test_the_files_own_hauls_are_found(written, columns):
    rows = [["A", row // 8, row // 4 % 2, row % 3, row % 2] for row in range(24)]
    survey = survey_in(written(f"species,{columns},a,b", rows), foods="a:b")
    assert survey.haul_columns == tuple(columns.removesuffix(",x").split(","))
    assert len(set(survey.hauls)) == (3 if columns.endswith(",x") else 6)


def test_hauls_may_be_numbered_afresh_each_season_and_may_span_sexes(written):
    rows = [["A", "wd"[k // 12], "mf"[k % 2], k // 4 % 3, k % 3, k % 2] for k in range(24)]
    path = written("species,season,sex,h,a,b", rows)
    for period, count in (("season", 6), ("sex", 3)):
        assert len(set(survey_in(path, foods="a:b", haul="h", period=period).hauls)) == count


def test_ignoring_leaves_the_vacuity_alone():
    call = calls_in("ignore_vacuity.csv", foods="krill:unidentified", ignore="unidentified")
    assert (call["Mackerel"]["vacuity"], call["Mackerel"]["examined"]) == (0, 20)


def test_subtotals_are_no_fish():
    calls = calls_in("subtotal.csv", foods="krill:fish", totals="skip")
    assert [each["stomachs"] for each in calls.values()] == [9, 10]


def test_the_call_tells_the_diet_by_weight():
    study = study_of("weight.csv", foods="krill:fish")
    cod = study.periods[0]["Cod"]
    assert (cod.guild, cod.main_by_weight, cod.weight_differs) == ("krill", "fish", True)
    assert "98% fish by weight" in " ".join(call_findings(study))


def test_unidentified_matter_is_no_guild():
    call = calls_in("unknown.csv", foods="copepods:Unknown")["Butterfish"]
    assert (call["guild"], call["unidentified"], call["vacuity"]) == ("amphipods", 0.4, 0)
    assert (
        "Unknown"
        in calls_in("unknown.csv", foods="copepods:Unknown", keep="unknown")["Butterfish"]["diet"]
    )
    arrays = Survey.from_arrays([[1, 9]] * 10, ["a"] * 10, ["krill", "digested remains"])
    assert analyse(arrays, epochs=2, maps=1).periods[0]["a"].guild == "krill"


def test_names_of_unidentified_matter():
    vague = "Unid., Digestate, unidentifiable organic matter, Material não identificado, N.I."
    assert all(map(is_unidentified, [*vague.split(", "), "Other/unknown", "resto digerido"]))
    foods = "Unidentified fish, organic matter, Unionidae, peixe digerido, other, Nitzschia"
    assert not any(map(is_unidentified, foods.split(", ")))


def test_mixed_units_are_converted(written):
    assert survey_in("units.csv", amount="weight", **LONG).amounts[0] == approx([10, 0.3])
    wide = written("species,fish (g),krill (mg)", [["A", 10, 300], ["A", 0, 5]])
    assert survey_in(wide, foods="fish (g):krill (mg)").amounts[0] == approx([10, 0.3])
    below = written("species,fish,krill", [["", "g", "mg"], ["A", 10, 300], ["A", 0, 5]])
    assert survey_in(below, foods="fish:krill").amounts[0] == approx([10, 0.3])
    mixed = written("species,id,prey,x,u", [["A", 1, "a", 1, "g"], ["A", 1, "b", 1, "ml"]])
    with pytest.raises(ValueError, match="cannot be converted"):
        survey_in(mixed, amount="x", **LONG)


def test_foods_that_nobody_ate_leave_the_breadth_alone():
    for foods in ("krill:fish", "krill:worms"):
        assert calls_in("uneaten.csv", foods=foods)["Cod"]["standardised_breadth"] == approx(1)


def test_only_time_makes_a_species_appear():
    changes = study_of("period_order.csv", foods="algae:fish", period="phase").changes
    assert [each.status for each in changes] == ["appeared", "same call", "vanished"]
    sizes = study_of("size.csv", foods="krill:fish", period="size")
    assert [period.name for period in sizes.periods] == ["10-20", "20-30", "30-40"]
    assert sizes.changes[0].status == "only in 30-40"


@pytest.mark.parametrize(
    ("names", "is_time"),
    [
        ("1999|2010", True),
        ("15/12/2019|01/05/2020", True),
        ("05.30.98|07.25.98|04.10.99", True),
        ("2019-11-30 08:00:00|2020-02-01 00:00:00", True),
        ("dez/19|fev/20|Março de 2020", True),
        ("Nov 2019|3 Jan 2020|January 20, 2020", True),
        ("2019 Q4|2020 Q1", True),
        ("1996-1997|1999-2000", True),
        ("Pre-dam|during filling|Post-dam", True),
        ("antes|depois", True),
        ("<5|5-10|10-20 cm|>20", False),
        ("site 2|site 10", False),
        ("March|November", False),
    ],
)
def test_evident_orders(names, is_time):
    assert in_order(names.split("|")[::-1]) == (names.split("|"), is_time)


@pytest.mark.parametrize("names", ["wet|dry", "03/04/2020|04/03/2020", "wet 2020|dry 2020"])
def test_orders_that_are_not_evident(names):
    assert in_order(names.split("|")) == (names.split("|"), False)


def test_a_dash_or_na_is_nothing_eaten():
    dash, na = (survey_in(f"wide_{mark}.csv", foods="algae:fish") for mark in ("dash", "NA"))
    assert (dash.fingerprint, dash.amounts[1].tolist()) == (na.fingerprint, [0, 3.37, 0.01])
    assert (len(dash.notes), len(na.notes)) == (0, 1)


def test_a_stomach_with_one_prey_needs_no_weight():
    study = study_of("na_weight.csv", amount="g", count="n", **LONG)
    assert (study.periods[0]["Cod"].stomachs, study.survey.empty.sum()) == (12, 0)
    assert study.notes[0].endswith("row 5.")


def test_two_nets_fish_are_never_merged():
    with pytest.raises(ValueError, match='--stomach "id, net"'):
        survey_in("ids_restart.csv", amount="ml", **LONG)
    assert len(survey_in("ids_restart.csv", amount="ml", haul="net", **LONG)) == 4


def test_empty_stomachs_at_the_foot_are_kept():
    call = calls_in("empty_stomachs.csv", foods="algae:fish")["B"]
    assert (call["examined"], call["vacuity"]) == (3, approx(2 / 3))


@pytest.mark.parametrize(
    ("name", "foods", "problem"),
    [
        ("species_once.csv", "algae:fish", "as above"),
        ("uncalculated.xlsx", "algae:insects", "never been calculated"),
    ],
)
def test_files_that_cannot_be_trusted_stop(name, foods, problem):
    with pytest.raises(ValueError, match=problem):
        survey_in(name, foods=foods)
