import itertools
import tracemalloc

import numpy as np
import pytest

from neuralkit import Hopfield, datasets
from neuralkit.memory import MAX_UNITS, RULES, activations, capacity_experiment, contribution_matrix

PRINTED = [[0, -1, 1, -1], [-1, 0, -1, 1], [1, -1, 0, -1], [-1, 1, -1, 0]]
PATTERNS = np.random.default_rng(0).choice([-1.0, 1.0], (5, 12))


def test_the_printed_example():
    net = Hopfield().fit([[0, 1, 0, 1]])
    assert net.weights_.tolist() == contribution_matrix([-1, 1, -1, 1]).tolist() == PRINTED
    assert activations(net.weights_, [0, 1, 0, 1]).tolist() == [-2, 1, -2, 1]
    assert activations(net.weights_, [-1, 1, -1, 1]).tolist() == [-3, 3, -3, 3]
    assert net.energy([0, 1, 0, 1]) == -6
    assert net.energy([[0, 1, 0, 1], [1, 1, 0, 1]]).tolist() == [-6, 0]


def test_hebbian_steps_add_one_contribution_matrix_each():
    *samples, last = Hopfield().fit_steps(PATTERNS, detail="sample")
    for step, pattern in zip(samples, PATTERNS, strict=True):
        np.testing.assert_array_equal(step.state["change"], contribution_matrix(pattern))
    np.testing.assert_array_equal(last.state["weights"], sum(map(contribution_matrix, PATTERNS)))


def test_both_engines_store_the_same_weights():
    plain, fast = (
        Hopfield(engine=e).fit(PATTERNS[:3]).store(PATTERNS[3:]) for e in ("textbook", "fast")
    )
    np.testing.assert_array_equal(plain.weights_, fast.weights_)


def test_storkey_rule_agrees_with_its_sums_written_out():
    n = PATTERNS.shape[1]
    w = np.zeros((n, n))
    for x in PATTERNS:
        h = [
            [sum(w[i, k] * x[k] for k in range(n) if k not in (i, j)) for j in range(n)]
            for i in range(n)
        ]
        for i, j in itertools.permutations(range(n), 2):
            w[i, j] += (x[i] * x[j] - x[i] * h[j][i] - h[i][j] * x[j]) / n
    np.testing.assert_allclose(Hopfield("storkey").fit(PATTERNS).weights_, w, atol=1e-12)


def test_pseudoinverse_rule_takes_dependent_patterns():
    patterns = np.vstack([PATTERNS, PATTERNS[0], -PATTERNS[1]])
    projection = np.linalg.pinv(PATTERNS) @ PATTERNS * (1 - np.eye(12))
    np.testing.assert_allclose(
        Hopfield("pseudoinverse").fit(patterns).weights_, projection, atol=1e-12
    )


@pytest.mark.parametrize("rule", RULES)
def test_storing_and_forgetting_one_at_a_time(rule):
    net = Hopfield(rule)
    for pattern in PATTERNS:
        net.store(pattern)
    np.testing.assert_array_equal(net.weights_, Hopfield(rule).fit(PATTERNS).weights_)
    np.testing.assert_array_equal(net.weights_, net.weights_.T)
    net.forget(PATTERNS[1] > 0)
    np.testing.assert_array_equal(net.weights_, Hopfield(rule).fit(PATTERNS[[0, 2, 3, 4]]).weights_)
    with pytest.raises(ValueError, match=r"Pattern 1 .* is not stored"):
        net.forget(PATTERNS[:2])
    assert not net.forget(PATTERNS[[0, 2, 3, 4]]).weights_.any()
    assert net.outcome(PATTERNS[0]).pattern is None


def test_similar_patterns_are_reported_as_unstable():
    patterns = [[1, 1, 1, 1, 1], [1, 1, 1, -1, 1], [1, 1, 1, 1, -1]]
    assert Hopfield().fit(patterns).unstable_patterns().tolist() == [1, 2]
    letters = datasets.load_letters("ABCDEFGHIJ").X
    assert len(Hopfield().fit(letters).unstable_patterns()) > 5
    assert len(Hopfield("pseudoinverse").fit(letters).unstable_patterns()) == 0


def test_hebbian_memory_collapses_near_its_known_capacity():
    result = capacity_experiment(400, [0.05, 0.1, 0.12, 0.14, 0.16, 0.18, 0.3], trials=2)
    assert result.counts[0] == 20
    assert result.recalled[:2].min() > 0.95
    assert result.recalled[-1] < 0.05
    assert 0.12 <= result.collapse <= 0.18


@pytest.mark.parametrize("rule", ["storkey", "pseudoinverse"])
def test_the_other_rules_hold_more(rule):
    assert capacity_experiment(200, [0.25], rule=rule, noise=0.05).collapse is None


def test_too_many_units_are_refused_before_allocating():
    pattern = np.ones(MAX_UNITS + 1, dtype=bool)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="The limit is 16,384 units"):
            Hopfield().fit(pattern)
        with pytest.raises(ValueError, match="16,384"):
            capacity_experiment(10**9)
        assert tracemalloc.get_traced_memory()[1] < 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("patterns", "settings", "message"),
    [
        ([[0, 2]], {}, "found 2"),
        ([[0, -1, 1]], {}, "mix 0 and -1"),
        ([[0, np.nan]], {}, "row 0, column 1"),
        ([[0, 1], [1]], {}, "differ in length"),
        (["0101"], {}, "not text"),
        ([], {}, "0 feature"),
        ([[0, 1]], {"rule": "hebbian"}, "'hebb', 'storkey', 'pseudoinverse'"),
        ([[0, 1]], {"update": "sync"}, "'synchronous'"),
    ],
)
def test_a_refused_fit_keeps_the_earlier_memories(patterns, settings, message):
    net = Hopfield().fit([0, 1, 0, 1]).set_params(**settings)
    with pytest.raises(ValueError, match=message):
        net.fit(patterns)
    assert net.weights_.tolist() == PRINTED


@pytest.mark.parametrize("shape", [(5, 5), (7, 5), (5, 7), (3, 3), (28, 28)])
def test_a_bare_picture_is_not_taken_for_a_table_of_patterns(shape):
    picture = np.random.default_rng(0).integers(2, size=shape)
    with pytest.raises(ValueError, match=r"Write \[X\] for one picture"):
        Hopfield().fit(picture)
    np.testing.assert_array_equal(Hopfield().fit([picture]).recall(picture), picture)
    by_rows = Hopfield().fit(np.expand_dims(picture, 1))
    assert by_rows.patterns_.shape == by_rows.recall(picture).shape == shape
