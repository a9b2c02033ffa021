"""Kinds of meal on the map, and what a report says of single stomachs."""

import numpy as np
import pytest
from pytest import approx
from scipy.cluster.hierarchy import linkage
from trophic_clusters import mad_island, north_sea

from neuralkit.trophic import Survey, analyse, find_meals, mixing, prey_curve, summary, tables
from neuralkit.trophic.analysis.meals import ward_tree
from neuralkit.trophic.reporting import answers

QUICK = {"epochs": 7, "maps": 2}
FOODS = ["shrimps", "worms", "fish"]
RULE = (
    "of the variety in its diet (unlike stomachs hold under a third, and mixed meals over two "
    "thirds)."
)


@pytest.fixture(scope="module")
def study():
    """Cod turns to fish as it grows. Dab and sole have one mean diet, but only dab mixes."""
    meals = [[1, 0, 0], [0, 0, 1], [1, 0, 0], [0, 0, 1], [1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0]]
    counts = [18, 2, 4, 16, 30, 15, 15, 3]
    species = np.repeat(["Cod"] * 4 + ["Dab", "Sole", "Sole", "Sole"], counts)
    lengths = np.repeat([10, 10, 40, 40, 20, 20, 20, 20], counts)
    survey = Survey.from_arrays(np.repeat(meals, counts, axis=0), species, FOODS, lengths=lengths)
    return analyse(survey, size_classes=[25], **QUICK)


def test_a_unit_weighs_as_much_as_its_stomachs_in_scipys_tree():
    diets, hits = np.random.default_rng(0).dirichlet([1, 1, 1], 6), [1, 7, 2, 4, 1, 3]
    expected = linkage(diets.repeat(hits, axis=0), "ward")[-5:, 2]
    assert ward_tree(diets, hits)[:, 2] == approx(expected)


def test_kinds_are_named_by_indval_and_counted(study):
    found = [(each["name"], each["stomachs"]) for each in summary(study)["meals"]]
    assert found == [("shrimps", 37), ("shrimps + worms", 30), ("fish", 18), ("worms", 15)]
    # Shrimps have a mean share of 1 in the first kind and of 1/2 in the second.
    assert study.meals.kinds[0].indicators[0].value == approx(1 / 1.5)
    rows = {(row["species"], row["size"]): row for row in tables(study)["meal-eaters"]}
    assert [rows["Cod", size]["3. fish"] for size in ("", "<25", "≥25")] == [18, 2, 16]
    assert (study.meals.of_stomachs[-3:] == -1).all()


def test_seven_foods_that_are_eaten_alone_are_seven_kinds():
    meals = find_meals(Survey.from_arrays(np.eye(7).repeat(10, axis=0), ["a"] * 70))
    assert meals.among().tolist() == [10] * 7


def test_the_order_of_a_files_rows_and_columns_does_not_matter():
    rng = np.random.default_rng(1)
    amounts, order = rng.dirichlet([0.3, 0.5, 0.2], 200), rng.permutation(200)
    first = find_meals(Survey.from_arrays(amounts, ["a"] * 200, FOODS))
    second = find_meals(Survey.from_arrays(amounts[order, ::-1], ["a"] * 200, FOODS[::-1]))
    assert first.of_stomachs[order].tolist() == second.of_stomachs.tolist()


def test_a_count_and_a_grid_may_be_chosen(study):
    meals = analyse(study.survey, meals=2, shape=(4, 3), **QUICK).meals
    assert (len(meals.kinds), meals.som.weights_.shape) == (2, (12, 3))
    with pytest.raises(ValueError, match="4 units: too few for 5 kinds"):
        find_meals(study.survey, 5)


def test_a_species_crosses_the_map_as_it_grows(study):
    assert answers.headlines(study)["Single stomachs"] == (
        "Cod crosses the map towards fish: from 10% of its stomachs (<25) to 80% (≥25)."
    )


def test_one_mean_diet_is_mixed_meals_or_unlike_stomachs(study):
    (period,) = study.periods
    assert period["Dab"].diet == period["Sole"].diet
    assert [answers.single_stomachs(study, name) for name in ("Dab", "Sole")] == [
        [f"It has mixed meals: the average stomach holds 100% {RULE}"],
        [f"It has unlike stomachs: the average stomach holds 0% {RULE}"],
    ]
    # Within: (0.375 + 0) / 2. The mean diet is (7/8, 1/8), whose variety is 14/64.
    assert mixing([[3, 1], [5, 0]]) == approx(0.1875 / (14 / 64))


def test_a_species_has_one_answer_with_a_count(study):
    assert answers.answer(study, study.periods[0], "Cod") == (
        "Cod is a generalist (provisional), and is alone in guild 2, shrimps + fish: with the "
        "nearest other guild, worms + shrimps, it shares 50%."
    )
    assert (
        "As for its call, its diet is shrimps 55% + fish 45%, and no class of food leads in over "
        "22 of 40 stomachs." in answers.evidence(study, study.periods[0], "Cod")
    )


def test_a_guilds_name_covers_its_members_and_a_weak_place_is_called_weak():
    diets = np.repeat([[0, 0, 10, 0], [0, 6, 4, 0], [9, 1, 0, 0], [8, 0, 0, 2]], 10, axis=0)
    names = np.repeat(["Pike", "Perch", "Roach", "Rudd"], 10)
    study = analyse(Survey.from_arrays(diets, names, [*FOODS, "algae"]), **QUICK)
    (period,) = study.periods
    assert answers.answer(study, period, "Perch").endswith(
        "is weakly in guild 1, fish + worms: on average it shares 40% of its diet, led by fish, "
        "with the members (Pike); with the nearest other guild, shrimps, it shares 5%."
    )
    assert "under half" in next(answers.evidence(study, period, "Perch"))
    assert "and is in guild 2, shrimps: on average it shares 80%" in answers.answer(
        study, period, "Rudd"
    )


def test_meals_between_mixed_and_unlike_are_partly_mixed():
    amounts = np.repeat([[1, 1, 0], [0, 0, 1]], 10, axis=0)
    study = analyse(Survey.from_arrays(amounts, ["Dab"] * 20, FOODS), **QUICK)
    told = f"It has partly mixed meals: the average stomach holds 40% {RULE}"  # 0.25 / 0.625
    assert answers.single_stomachs(study, "Dab") == [told]


def test_a_large_survey_keeps_its_rare_meals_apart():
    amounts = np.eye(10).repeat([1000, *[35] * 9], axis=0)
    assert find_meals(Survey.from_arrays(amounts, ["a"] * 1315)).among().tolist()[1:] == [35] * 9


def test_a_prey_curves_error_is_colwells():
    # The prey are in 1, 1, 2 and 4 of 4 stomachs. Chao's estimate is 4 + (3/4) * 2 / 4.
    curve = prey_curve(np.array([[1, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1.0]]))
    chances = np.array([1 / 4, 1 / 4, 1 / 2, 1])
    assert curve.error[[0, -1]] ** 2 == approx([chances @ chances - 4 / 4.375, 4 - 16 / 4.375])


def test_north_sea_cod_and_whiting_cross_the_map_towards_fish(outside_data):
    told = answers.headlines(analyse(north_sea(outside_data / "fish"), **QUICK))["Single stomachs"]
    for name in ("Gadus morhua", "Merlangius merlangus"):
        assert f"{name} crosses the map towards Chordata" in told


def test_mad_islands_anchovy_and_pinfish_have_one_guild_each(outside_data):
    study = analyse(mad_island(outside_data / "fish"), **QUICK)
    for name, guild in ("Anchoa mitchilli", "zooplankton"), ("Lagodon rhomboides", "small crust"):
        assert f", {guild}" in answers.answer(study, study.periods[0], name).split(":")[0]
