import numpy as np
import pytest
from sklearn.decomposition import PCA

from neuralkit import HebbianPCA, datasets
from neuralkit.projection import hebb_rule, oja_rule, sanger_rule


def test_the_rules_by_hand():
    w, x = np.array([1.0, 0]), np.array([[2.0, 3]])  # y = 2
    assert hebb_rule(w, x, 0.1) == pytest.approx([1.4, 0.6])
    assert oja_rule(w, x, 0.1) == pytest.approx([1, 0.6])
    # Both outputs are 2, so the second neuron moves by 0.1 · 2 · ((2, 1) - (2, 0) - (1.2, 1.6)).
    both = sanger_rule(np.array([w, [0.6, 0.8]]), np.array([[2.0, 1]]), [0.1, 0.1])
    np.testing.assert_allclose(both, [[1, 0.2], [0.36, 0.68]])


def test_sangers_rule_is_the_papers_sum_and_its_first_neuron_is_ojas():
    rng, rates = np.random.default_rng(0), [0.1, 0.2, 0.3]
    W, X = rng.normal(size=(3, 4)), rng.normal(size=(5, 4))
    expected = W.copy()
    for x, y in zip(X, X @ W.T, strict=True):
        for i, rate in enumerate(rates):
            expected[i] += rate * y[i] * (x - sum(y[k] * W[k] for k in range(i + 1))) / len(X)
    np.testing.assert_allclose(sanger_rule(W, X, rates), expected)
    np.testing.assert_allclose(oja_rule(W[0], X, 0.1), expected[0])


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_the_raw_weights_reach_the_principal_components_of_unscaled_data(name):
    X = getattr(datasets, f"load_{name}")().X
    ours, theirs = HebbianPCA(3, random_state=0).fit(X), PCA(3, svd_solver="full").fit(X)
    np.testing.assert_allclose(np.abs(ours.weights_ @ theirs.components_.T), np.eye(3), atol=0.05)
    np.testing.assert_allclose(ours.components_, theirs.components_, atol=0.05)
    lost = np.sum((theirs.inverse_transform(theirs.transform(X)) - X) ** 2, axis=1).mean()
    assert ours.history_[-1]["error"] == pytest.approx(lost, rel=0.01)


def test_a_component_that_the_data_lack_gets_no_variance():
    line = np.arange(20.0)[:, None] * [1, 2, 2]
    spreads = HebbianPCA(2, random_state=0).fit_transform(line).std(axis=0)
    assert spreads == pytest.approx([3 * line[:, 0].std(), 0], abs=1e-6)


def test_too_high_a_rate_stops_with_advice():
    with pytest.raises(ValueError, match="lower learning_rate"):
        HebbianPCA(learning_rate=1).fit(datasets.load_wine().X)
