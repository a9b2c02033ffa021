from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.spatial import distance
from trophic_calibration import (
    DESIGNS,
    MAD_ISLAND,
    coverage,
    firing_rate,
    simulated_hauls,
    written_rate,
)

from neuralkit.trophic import (
    Survey,
    benjamini_hochberg,
    read_survey,
    shift_test,
    wilson_interval,
)
from neuralkit.trophic.analysis.comparisons import diet_tests
from neuralkit.trophic.analysis.statistics import PseudoF, effective_stomachs


def sparse_stomachs(rng, n, diet=(0.6, 0.25, 0.1, 0.05)):
    """Stomachs of three bites each, which gives the many ties of real data."""
    return rng.multinomial(3, diet, size=n) / 3


@pytest.mark.parametrize(("hits", "n"), [(7, 10), (0, 5), (13, 13), (200, 301)])
def test_wilson_interval_is_scipys(hits, n):
    expected = stats.binomtest(hits, n).proportion_ci(0.9, "wilson")
    assert wilson_interval(hits / n, n) == approx(tuple(expected))


def test_benjamini_hochberg_is_scipys():
    p = [0.01, 0.5, 0.012, 0.012, 1.0, 0.04, 0.0004]
    assert benjamini_hochberg(p) == approx(stats.false_discovery_control(p))


def test_shift_test_approaches_the_exact_p_value():
    # Of the 21 ways to pick the 2 early stomachs among 7, only the true one is as extreme.
    stomachs = [[1, 0]] * 2 + [[0, 1]] * 5
    assert shift_test(stomachs, list("aabbbbb"), 20_000) == approx(1 / 21, abs=0.005)


def test_identical_stomachs_never_shift():
    assert shift_test([[0.1, 0.2, 0.7]] * 30, ["a"] * 7 + ["b"] * 23) == 1


@pytest.mark.parametrize("sizes", [(10, 10), (10, 80), (12, 30, 15)])
def test_shift_test_holds_its_false_positive_rate(sizes):
    rng, periods, trials = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes), 600
    p = np.array(
        [shift_test(sparse_stomachs(rng, len(periods)), periods, 99, k) for k in range(trials)]
    )
    low, high = stats.binom.interval(0.999, trials, 0.05)
    assert low / 2 <= np.sum(p <= 0.05) <= high  # ties may make it cautious, and never bold


def test_one_real_shift_is_found_among_many_species():
    rng, names = np.random.default_rng(2), [f"s{number}" for number in range(80)]
    amounts = sparse_stomachs(rng, 80 * 40)
    amounts[20:40] = sparse_stomachs(rng, 20, (0.05, 0.1, 0.25, 0.6))
    periods = np.tile(np.repeat(["a", "b"], 20), 80)
    survey = Survey.from_arrays(amounts, np.repeat(names, 40), periods=periods)
    tests = diet_tests(survey, survey.by_species, survey.periods, seed=0)
    assert tests["s0"][1] <= 0.05  # 999 permutations would give q = 0.08


def test_whole_hauls_are_shuffled():
    # Of the 70 ways to deal 8 hauls into two fours, the true one and its mirror are as extreme.
    hauls = np.repeat(range(8), [3, 9, 4, 6, 5, 5, 2, 7])
    stomachs = np.eye(2)[hauls // 4]
    assert shift_test(stomachs, hauls // 4, 20_000, hauls=hauls) == approx(2 / 70, abs=0.004)


def test_a_haul_that_spans_the_classes_is_shuffled_within():
    # Each of 7 hauls can swap its two classes: 128 ways, of which two are as extreme.
    hauls, sizes = np.repeat(range(7), 6), np.tile([0, 0, 0, 0, 1, 1], 7)
    assert shift_test(np.eye(2)[sizes], sizes, 20_000, hauls=hauls) == approx(2 / 128, abs=0.003)


@pytest.mark.parametrize("periods", ["ab", "aabb", "aaabbb", "a" + "b" * 30])
def test_too_few_hauls_cannot_be_tested(periods):
    hauls = np.repeat(range(len(periods)), 10)
    labels = np.array(list(periods))[hauls]
    assert shift_test(np.eye(2)[(labels == "a") * 1], labels, hauls=hauls) is None


def test_effective_stomachs_run_from_the_hauls_to_the_stomachs():
    hauls = np.repeat(range(10), 20)
    alike, unlike = (hauls < 7) * 1.0, np.tile([1.0] * 14 + [0.0] * 6, 10)
    columns = np.column_stack([alike, unlike, np.ones(200)])
    assert effective_stomachs(columns, hauls) == approx([10, 200 * 0.9, 10])
    assert effective_stomachs(columns) == approx([200] * 3)
    assert effective_stomachs(columns, hauls * 0) == approx([1] * 3)


def test_intervals_cover_on_simulated_hauls():
    survey = simulated_hauls(np.random.default_rng(3), [0.7, 0.3], 600, 12, 0.3)
    assert 0.86 <= coverage(survey, 0.7) <= 0.94
    assert coverage(replace(survey, hauls=np.arange(len(survey))), 0.7) < 0.7


def test_hauls_dealt_at_random_seldom_fire_and_a_planted_shift_does():
    rng = np.random.default_rng(4)
    survey = simulated_hauls(rng, [0.6, 0.3, 0.1], 20, 20, 0.3)
    assert 0.03 <= firing_rate(survey, 40, rng) <= 0.07
    assert firing_rate(replace(survey, haul_columns=()), 3, rng) > 0.3
    assert firing_rate(survey, 3, rng, planted=0.5) > 0.7


def test_the_null_rate_on_mad_island(outside_data):
    survey = read_survey(outside_data / "fish/mad_island_summer.csv", **MAD_ISLAND)
    assert survey.haul_columns == ("Date", "Site")
    assert 0.03 <= firing_rate(survey, 50, np.random.default_rng(5)) <= 0.07


def test_the_statistic_of_one_food_is_brown_and_forsythes():
    # The figures are from anova_oneway(groups, use_var="bf") of statsmodels 0.15.
    groups = [0.1, 0.9, 0.4, 1, 0], [0.5, 0.55, 0.6, 0.45, 0.7, 0.65, 0.5, 0.6], [0.2, 0.3, 0.1]
    pseudo_f = PseudoF(np.concatenate(groups)[:, None], np.ones(16, dtype=int), 3)
    labels = np.repeat(range(3), [5, 8, 3])[None]
    assert np.ravel(pseudo_f(labels)) == approx([1.929753863, 1.126641539, 4.651193797])
    assert stats.norm.sf(pseudo_f.score(labels)) == approx(0.23164, abs=0.001)


@pytest.mark.parametrize("fish_per_haul", [1, 4])
def test_the_statistic_is_andersons_f2_from_the_distances_alone(fish_per_haul):
    labels = np.repeat(range(3), [4, 9, 6])
    diets = np.random.default_rng(6).dirichlet([1, 2, 0.5, 1], len(labels))
    squares, n = distance.squareform(distance.pdist(diets, "sqeuclidean")), len(labels)
    sizes = np.bincount(labels)
    within = (
        np.array([squares[np.ix_(labels == k, labels == k)].sum() / 2 for k in range(3)]) / sizes
    )
    f2 = (squares.sum() / 2 / n - within.sum()) / ((1 - sizes / n) @ (within / (sizes - 1)))
    pseudo_f = PseudoF(diets * fish_per_haul, np.full(n, fish_per_haul), 3)
    assert pseudo_f(labels[None])[0] == approx(f2)


@pytest.mark.parametrize("design", ["timestamps", "ditto hauls", "12 varied fish, 60 alike"])
def test_surveys_as_written_seldom_fire_and_a_planted_shift_does(design, tmp_path):
    rng, trials = np.random.default_rng(7), 200
    low, high = stats.binom.interval(0.999, trials, 0.05)
    assert low <= trials * written_rate(DESIGNS[design], trials, rng, tmp_path) <= high
    assert written_rate(DESIGNS[design], 30, rng, tmp_path, planted=0.5) > 0.6
