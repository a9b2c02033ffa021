import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from neuralkit import ART1, HammingNetwork
from neuralkit.datasets import load_letters


def test_hamming_by_hand():
    network = HammingNetwork().fit([[1, -1, -1, -1], [-1, -1, -1, 1]])
    probes = [[1, 1, -1, -1], [1, -1, -1, -1], [-1, -1, -1, 1], [-1, -1, 1, 1]]
    assert network.agreements(probes).tolist() == [[3, 1], [4, 2], [2, 4], [1, 3]]
    assert network.predict(probes).tolist() == [0, 0, 1, 1]
    assert network.weights_[0].tolist() == [0.5, -0.5, -0.5, -0.5]


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint8])
def test_hamming_and_its_maxnet_find_the_least_hamming_distance(kind):
    patterns = np.random.default_rng(0).integers(0, 2, (40, 300)).astype(kind)
    exemplars, probes = patterns[:10], patterns[10:]
    network, expected = (
        HammingNetwork().fit(exemplars),
        cdist(probes, exemplars, "hamming").argmin(axis=1),
    )
    np.testing.assert_array_equal(network.recall(probes), exemplars[expected])
    contests = [list(network.recall_steps(probe))[-1].state["winner"] for probe in probes]
    assert contests == expected.tolist()


def test_hamming_names_letters_given_in_the_other_coding():
    letters = load_letters("XLT")
    probes = load_letters("TX", bipolar=True).X
    probes[:, :2] *= -1
    assert HammingNetwork().fit(letters.X, letters.labels).predict(probes).tolist() == ["T", "X"]


@pytest.mark.parametrize("network", [HammingNetwork, ART1])
def test_measurements_need_a_threshold(network):
    X = [[16, 3], [8, 12]]
    with pytest.raises(ValueError, match="threshold"):
        network().fit(X)
    assert network(threshold=8).fit(X).predict([[0, 9], [9, 0]]).tolist() == [1, 0]


FOUR = [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]


def test_art_with_low_vigilance():
    art = ART1(vigilance=0.4).fit(FOUR)
    assert art.templates_.tolist() == [[1, 0, 0, 0], [0, 0, 0, 1]]
    assert art.labels_.tolist() == [0, 1, 0, 1]


def test_art_with_high_vigilance_resets_and_founds_categories():
    art = ART1(vigilance=0.7)
    steps = [step.state for step in art.fit_steps(FOUR, detail="sample") if step.event == "sample"]
    assert [state["winner"] for state in steps[:5]] == [0, 1, 0, 2, 3]
    assert steps[3]["reset"] == (1, 0)
    assert art.templates_[2].tolist() == [0, 0, 1, 1]
    assert art.labels_.tolist() == [3, 1, 0, 2]


def test_art_leaves_out_what_it_has_no_room_for():
    assert ART1(max_categories=3).fit_predict(FOUR).tolist() == [-1, 1, 0, 2]
    assert ART1().fit_predict([[0, 0], [0, 0]]).tolist() == [-1, -1]


def search_in_turn(patterns, vigilance, epochs):
    """ART1 as the books tell it, on sets: try the best category, reset it, try the next."""
    templates = []
    for ones in [set(np.flatnonzero(row)) for row in patterns if row.any()] * epochs:
        for template in sorted(templates, key=lambda t: -2 * len(t & ones) / (1 + len(t))):
            if len(template & ones) / len(ones) >= vigilance:
                template &= ones
                break
        else:
            templates.append(set(ones))
    return templates


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(arrays(bool, (14, 7), fill=st.nothing()), st.sampled_from([0.2, 0.5, 0.75, 1]))
def test_art_equals_a_search_in_turn_and_settles(patterns, vigilance):
    art = ART1(vigilance).fit(patterns)
    assert art.converged_
    expected = search_in_turn(patterns, vigilance, len(art.history_) + 2)
    assert [set(np.flatnonzero(template)) for template in art.templates_] == expected
    np.testing.assert_array_equal(art.labels_ == -1, ~patterns.any(axis=1))


def test_scaling_lets_one_threshold_suit_columns_of_any_unit():
    X = [[1, 900], [2, 800], [9, 100], [8, 200]]
    assert ART1(threshold=0.5, scaling="range").fit(X).labels_.tolist() == [0, 0, 1, 1]
    memory = HammingNetwork(threshold=0.5, scaling="range").fit(X)
    np.testing.assert_allclose(memory.recall([[7, 300]]), [[9, 100]])
