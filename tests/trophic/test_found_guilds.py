"""Guilds found in the data, size classes, and tests between species."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import silhouette_samples
from trophic_clusters import mad_island, north_sea, score, simulated_survey

from neuralkit import trophic
from neuralkit.clustering import adjusted_rand
from neuralkit.matrix import row_proportions
from neuralkit.trophic import Survey, analyse
from neuralkit.trophic.analysis.clusters import bray_curtis, diet_tree, indicator_test, silhouettes
from neuralkit.trophic.analysis.comparisons import even_limits
from neuralkit.trophic.reporting.wording import cluster_findings, size_findings
from neuralkit.web.trophic import write_results

QUICK = {"epochs": 7, "maps": 1}
# The expected values for this table are from R's vegan 2.7.5 and labdsv.
TABLE = np.array(
    [
        [3, 1, 0, 0, 0],
        [0, 4, 0, 1, 0],
        [1, 0, 1, 0, 0],
        [2, 2, 0, 0, 0],
        [0, 1, 5, 0, 2],
        [0, 0, 3, 0, 1],
        [6, 0, 0, 0, 0],
    ],
    dtype=float,
)
SHARES, LABELS = row_proportions(TABLE), np.array([0, 1, 0, 0, 2, 2, 1])


def survey_of(diets, n=30, seed=0, **options):
    """Return `n` stomachs of one food each for every diet."""
    rng = np.random.default_rng(seed)
    meals = np.vstack([rng.multinomial(1, diet, n) for diet in diets])
    names = np.repeat([f"s{number:03}" for number in range(len(diets))], n)
    return Survey.from_arrays(meals, names, list("abcdef")[: meals.shape[1]], **options)


def test_distances_and_the_tree_are_vegans():
    assert bray_curtis(SHARES, SHARES)[0] == approx([0, 0.75, 0.5, 0.25, 0.875, 1, 0.25])
    assert diet_tree(SHARES)[:, 2] == approx([0.125, 0.25, 0.375, 0.5, 0.8125, 0.8625])


def test_breadth_is_vegans():
    assert trophic.levins_breadth(SHARES.mean(axis=0)) == approx(3.457095)


def test_indicator_values_and_their_test_are_labdsvs():
    expected = [
        [0.5384615, 0.2339181, 0.0650407, 0, 0],
        [0.230769, 0.280702, 0, 0.5, 0],
        [0, 0.0438596, 0.804878, 0, 1],
    ]
    assert trophic.indicator_values(SHARES, LABELS) == approx(np.array(expected), abs=1e-6)
    p = indicator_test(SHARES, LABELS, np.random.default_rng(0))
    assert p == approx([0.456, 0.828, 0.083, 0.571, 0.096], abs=0.04)


def test_the_prey_curve_is_vegans_and_counts_hauls():
    curve = trophic.prey_curve(TABLE)
    assert curve.prey == approx([2, 3.2380952, 3.9714286, 4.4, 4.6666667, 4.8571429, 5])
    assert (curve.slope, curve.suffices) == (approx(1 / 7), False)
    assert trophic.prey_curve(np.tile(TABLE, (4, 1))).suffices
    alike = trophic.prey_curve(np.tile(TABLE, (4, 1)), np.tile(range(7), 4))
    assert (alike.stomachs[0], alike.prey[0], alike.slope) == (4, approx(2), approx(1 / 28))
    assert trophic.prey_curve(TABLE, np.zeros(7, int)).suffices is None


def test_silhouettes_are_scikit_learns_but_for_a_species_alone():
    distances = bray_curtis(SHARES, SHARES).round(12)
    assert silhouettes(distances, LABELS) == approx(
        silhouette_samples(distances, LABELS, metric="precomputed")
    )
    diets = np.array([[1, 0, 0], [0.5, 0.5, 0], [0, 0.1, 0.9]])
    assert silhouettes(bray_curtis(diets, diets), np.arange(3)) == approx([0, 0, 1 - 2 / 3 / 0.9])


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_a_few_species_with_little_in_common_are_a_guild_each(count):
    study = analyse(survey_of(0.9 * np.eye(6)[:count] + 0.1 / 6), **QUICK)
    assert [each.name for each in study.found.clusters] == list("abcde")[:count]


def test_a_species_that_fits_no_guild_is_unassigned(outside_data, tmp_path):
    study = analyse(mad_island(outside_data / "fish"), **QUICK)
    rows = {each["name"]: each for each in trophic.summary(study)["periods"][0]["species"]}
    (lone,) = (name for name, row in rows.items() if row["cluster"] is None)
    assert (rows[lone]["cluster_name"], rows[lone]["cluster_stability"]) == (None, None)
    assert f"unassigned: {lone}." in cluster_findings(study)[1]
    assert ">unassigned" in write_results(study, tmp_path).read_text("utf-8")
    assert rows["Anchoa mitchilli"]["cluster"] == rows["Menidia peninsulae"]["cluster"]


def test_a_species_is_with_the_diets_nearest_to_its_own():
    path = Path(__file__).parent / "cases/wrong_group.csv"
    study = analyse(trophic.read_survey(path, species="species", foods="shrimps:fish"), **QUICK)
    assert "Silverside" in study.species_in(study.cluster("all", "Sprat")[0])


def test_planted_guilds_are_counted_named_and_stable():
    diets = (
        [[0.45, 0.45, 0.05, 0.05]] * 6 + [[0.05, 0.05, 0.85, 0.05]] * 5 + [[0, 0.1, 0.1, 0.8]] * 4
    )
    study = analyse(survey_of(diets), **QUICK)
    clusters = study.found.clusters
    assert [sorted(each.name.split(" + ")) for each in clusters] == [["a", "b"], ["c"], ["d"]]
    assert study.found.labels.tolist() == [0] * 6 + [1] * 5 + [2] * 4
    assert all(each.stability > 0.9 and each.indicators[0].p < 0.01 for each in clusters)
    (species, *_) = trophic.summary(study)["periods"][0]["species"]
    assert (species["guild"], species["cluster"]) == ("generalist", 1)
    assert sorted(species["mix"].split(" + ")[:2]) == ["a", "b"]
    assert {kind.name for kind in study.meals.kinds} == set("abcd")


def test_mixed_feeders_are_a_guild_named_for_their_mixture():
    study = analyse(survey_of([[1, 0]] * 3 + [[0, 1]] * 3 + [[0.55, 0.45]] * 3, 400), **QUICK)
    assert [each.name for each in study.found.clusters] == ["a", "b", "a + b"]


def test_species_that_all_eat_alike_are_one_guild():
    assert len(analyse(survey_of([[0.9, 0.05, 0.05]] * 12), **QUICK).found.clusters) == 1


def test_few_hauls_make_a_cluster_less_stable():
    diets = [[0.7, 0.3]] * 4 + [[0.3, 0.7]] * 4
    survey = survey_of(diets, 200)
    owners = np.repeat(range(8), 200)
    by_food = replace(survey, hauls=2 * owners + survey.amounts.argmax(axis=1))
    alone, together = (trophic.find_clusters(each, owners) for each in (survey, by_food))
    assert np.mean(alone.stability) > 0.95 > 0.8 > np.mean(together.stability)


def test_species_beyond_the_tree_join_their_guilds():
    truth = np.arange(400) % 5
    found = trophic.find_clusters(survey_of(np.eye(5)[truth], 2), np.repeat(range(400), 2))
    assert (len(found.leaves), adjusted_rand(found.labels, truth)) == (300, 1)


def test_the_order_of_the_foods_does_not_matter():
    rng = np.random.default_rng(1)
    meals = rng.multinomial(2, rng.dirichlet([0.5] * 6, 15).repeat(12, axis=0))  # many ties
    owners = np.repeat(range(15), 12)
    one, other = (
        trophic.find_clusters(Survey.from_arrays(each, owners), owners)
        for each in (meals, meals[:, ::-1])
    )
    assert adjusted_rand(one.labels, other.labels) == 1


def test_simulated_surveys():
    rng = np.random.default_rng(0)
    assert np.mean([score(simulated_survey(rng)) for _ in range(6)]) > 0.6


def test_mad_island_ungrouped(outside_data):
    assert score(mad_island(outside_data / "fish")) == approx(0.67, abs=0.01)


def test_a_change_with_size_is_found_within_hauls():
    rng = np.random.default_rng(0)
    lengths, hauls = rng.uniform(10, 50, 600), np.arange(600) // 20
    grows = np.arange(600) % 2 == 0
    eats_fish = rng.random(600) < np.where(grows, (lengths - 10) / 40, 0.5)
    survey = Survey.from_arrays(
        np.eye(2)[eats_fish * 1],
        np.where(grows, "whiting", "dab"),
        ["krill", "fish"],
        hauls=hauls,
        lengths=lengths,
    )
    dab, whiting = analyse(survey, size_classes=[20, 40], **QUICK).sizes
    assert list(whiting.classes) == ["<20", "20–40", "≥40"]
    assert [whiting.classes[size].guild for size in ("<20", "≥40")] == ["krill", "fish"]
    assert (whiting.shifted, dab.shifted) == (True, False)
    assert len(analyse(survey, **QUICK).sizes[1].classes) == 4


def test_even_limits_are_round_and_leave_enough_in_each_class():
    assert even_limits(np.linspace(100, 500, 81), 10) == [200, 300, 400]
    assert even_limits(np.array([5.0] * 30 + [9.0] * 3), 10) == []


def test_north_sea_whiting_go_from_crustaceans_to_fish(outside_data):
    survey = north_sea(outside_data / "fish")
    assert (len(survey), len(set(survey.hauls))) == (8886, 904)
    assert np.nanmax(survey.lengths[survey.species == "Merlangius merlangus"]) == 50
    study = analyse(survey, size_classes=[15, 25, 40], **QUICK)
    told = [line for line in size_findings(study) if line.startswith("Merlangius")]
    (whiting,) = (each for each in study.sizes if each.name.startswith("Merlangius"))
    assert [each.guild for each in whiting.classes.values()][::2] == ["Arthropoda", "generalist"]
    assert told == [
        "Merlangius merlangus, from <15 cm to 25–40 cm: Chordata 12% → 56%, Arthropoda 76% → 36%."
    ]


def test_two_species_are_compared_and_the_foods_named():
    meals = np.repeat(np.eye(3)[[0, 2, 1, 2, 0, 2]], [15, 5, 10, 10, 15, 5], axis=0)
    survey = Survey.from_arrays(meals, np.repeat(list("ABC"), 20), list("xyz"))
    unlike, alike, _ = analyse(survey, compare="all", **QUICK).differences
    assert (unlike.overlap, unlike.p, alike.p, alike.foods) == (approx(0.25), 0.001, 1, [])
    assert [(each.food, each.part) for each in unlike.foods] == [
        ("x", approx(9 / 14)),
        ("y", approx(4 / 14)),
    ]
    with pytest.raises(ValueError, match="'D' is not in the survey"):
        analyse(survey, compare="A,D")
