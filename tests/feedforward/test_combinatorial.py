from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from neuralkit import CombinatorialNetwork, datasets
from neuralkit.feedforward import fuzzy_and, fuzzy_evidence, fuzzy_or
from neuralkit.language import speaking

CORNERS = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]] * 3, columns=["a", "b"])
XOR = ["same", "differ", "differ", "same"] * 3


def test_the_fuzzy_logic_by_hand():
    evidence = fuzzy_evidence(np.array([[0.1, 0.8]]))
    assert evidence[0] == pytest.approx([0.8, 0.2, 0, 0, 0.4, 0.6])
    activity = fuzzy_and(evidence, np.array([[0, 0], [0, 5], [1, 4]]))
    assert activity[0] == pytest.approx([0.8, 0.6, 0.2])
    assert fuzzy_or(activity, np.array([[0.5, 0], [1, 0], [0, 0.5]]))[0] == pytest.approx(
        [0.6, 0.1]
    )


@pytest.mark.parametrize("order", [1, 2, 3])
def test_on_yes_or_no_data_it_believes_as_counting_rules_does(order):
    rng = np.random.default_rng(order)
    X = rng.integers(2, size=(90, 5))
    y = (X[:, 0] + X[:, 1] * X[:, 2] + (rng.random(90) < 0.2)) % 3

    def conditions(row):
        return [c for size in range(1, order + 1) for c in combinations(enumerate(row), size)]

    met = Counter(c for row in X for c in conditions(row))
    right = Counter((c, label) for row, label in zip(X, y, strict=True) for c in conditions(row))
    expected = [
        [max((2 * right[c, k] - met[c]) / (met[c] + 1) for c in conditions(row)) for k in range(3)]
        for row in X
    ]
    beliefs = CombinatorialNetwork(order, threshold=0.25).fit(X, y).beliefs(X)
    np.testing.assert_allclose(beliefs, np.where(np.array(expected) >= 0.25, expected, 0))


def test_xor_needs_pairs_and_prints_as_four_rules():
    assert CombinatorialNetwork(1).fit(CORNERS, XOR).rules() == ""
    model = CombinatorialNetwork(2).fit(CORNERS, XOR)
    assert model.predict(CORNERS).tolist() == XOR
    assert model.rules().splitlines() == [
        "IF a is low AND b is high THEN differ (weight 0.75)",
        "IF a is high AND b is low THEN differ (weight 0.75)",
        "IF a is low AND b is low THEN same (weight 0.75)",
        "IF a is high AND b is high THEN same (weight 0.75)",
    ]
    with speaking("pt"):
        assert model.rules(["p", "q"], most=1).startswith("SE p tem valor baixo E q tem valor alto")


def test_a_longer_rule_that_adds_nothing_is_pruned():
    assert CombinatorialNetwork().fit(CORNERS, CORNERS["a"]).rules().count("IF") == 2


def test_where_no_rule_fires_the_commonest_class_is_given():
    model = CombinatorialNetwork().fit([[0], [10], [10]], ["rare", "usual", "usual"])
    assert model.predict([[5], [-3]]).tolist() == ["usual", "rare"]


def test_defaults_classify_wine():
    train, test = datasets.load_wine().split()
    assert CombinatorialNetwork().fit(train.X, train.labels).score(test.X, test.labels) > 0.9


def test_too_many_combinations_are_refused_at_once():
    with pytest.raises(ValueError, match="Lower order"):
        CombinatorialNetwork(5).fit(np.eye(100), np.arange(100) % 2)


def test_the_order_of_the_rows_changes_no_rule():
    iris = datasets.load_iris()
    shuffled = (iris.take(np.random.default_rng(seed).permutation(150)) for seed in range(8))
    models = [CombinatorialNetwork().fit(data.X, data.labels) for data in shuffled]
    assert len({model.combinations_.tobytes() for model in models}) == 1
