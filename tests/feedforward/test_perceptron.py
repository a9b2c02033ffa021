import numpy as np
import pytest
from sklearn import linear_model

from neuralkit import Perceptron, datasets
from neuralkit.feedforward import GATES, decide, perceptron_rule
from neuralkit.language import speaking

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def test_the_rule_by_hand():
    weights, bias = perceptron_rule(np.array([0.5, -1]), 0.25, np.array([2, 3]), -1, rate=0.5)
    assert (weights.tolist(), bias) == ([-0.5, -2.5], -0.25)


@pytest.mark.parametrize("name", ["AND", "OR", "NAND", "NOR"])
def test_learns_the_separable_gates(name):
    y = GATES[name].predict(CORNERS)
    for seed in range(10):
        model = Perceptron(random_state=seed).fit(CORNERS, y)
        assert model.converged_
        assert model.score(CORNERS, y) == 1
        assert model.verdict().startswith(f"Converged after {len(model.history_)} epochs")


def test_reports_that_xor_does_not_converge():
    trace = Perceptron(random_state=0).fit_steps(CORNERS, [0, 1, 1, 0])
    *epochs, end = trace
    assert len(epochs) == 100
    assert all(step.metrics["mistakes"] > 0 for step in epochs)
    assert end.state["converged"] is trace.model.converged_ is False
    assert end.state["verdict"].startswith("Did not converge")
    best = max(step.metrics["accuracy"] for step in epochs)
    assert trace.model.score(CORNERS, [0, 1, 1, 0]) == best


def test_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 4)), rng.integers(2, size=200)
    y[0] = 1  # the two differ only in whether a sum of exactly 0 is right for the first class
    *_, last, _ = Perceptron(0.5, 5, shuffle=False, scaling="none").fit_steps(X, y)
    theirs = linear_model.Perceptron(eta0=0.5, max_iter=5, tol=None, shuffle=False).fit(X, y)
    np.testing.assert_allclose(last.state["weights"][0].T, theirs.coef_)
    np.testing.assert_allclose(last.state["biases"][0], theirs.intercept_)


def test_sample_steps_hold_their_arithmetic_and_give_the_same_model():
    iris = datasets.load_iris()
    trace = Perceptron(0.3, epochs=2, random_state=1).fit_steps(
        iris.X, iris.labels, detail="sample"
    )
    states = [step.state for step in trace if step.event == "sample"]
    assert sorted(state["row"] for state in states[:150]) == list(range(150))
    for state in states:
        (weights,), (biases,) = state["weights_before"], state["biases_before"]
        np.testing.assert_allclose(state["sums"], state["inputs"] @ weights + biases, atol=1e-12)
        change = 0.3 * np.outer(state["inputs"], state["targets"] - state["outputs"])
        np.testing.assert_allclose(state["weights"][0], weights + change)
    plain = Perceptron(0.3, epochs=2, random_state=1).fit(iris.X, iris.labels)
    np.testing.assert_array_equal(plain.weights_, trace.model.weights_)


def test_a_step_alone_classifies_as_the_model_does():
    wine = datasets.load_wine()
    trace = Perceptron(random_state=0).fit_steps(wine.X, wine.labels)
    for step in trace:
        drawn = trace.model.classes_[decide(step.state, trace.X)]
        np.testing.assert_array_equal(drawn, trace.model.predict(wine.X))
    assert trace.model.score(wine.X, wine.labels) > 0.97


def test_training_can_start_from_given_weights_with_a_class_still_to_come():
    model = Perceptron(0.5, 1, scaling="none", init=[1, -2, 0.25])
    model.fit([[3, 1]], [0], classes=[0, 1])  # the sum is 1.25, so the unit fires by mistake
    assert [*model.weights_.ravel(), *model.biases_] == [-0.5, -2.5, -0.25]
    assert model.predict([[3, 1], [-3, -1]]).tolist() == [0, 1]
    with pytest.raises(ValueError, match="init must be a flat list of 2"):
        model.fit([[0], [1]], [0, 1])


def test_the_verdict_is_translated():
    model = Perceptron(epochs=1, random_state=0).fit(CORNERS, [0, 1, 1, 0])
    with speaking("pt"):
        assert model.verdict().startswith("Não convergiu em 1 época:")


@pytest.mark.parametrize("n_classes", [1, 2, 5])
@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (lambda x: x, {}),
        (lambda x: x.round(), {"scaling": "none", "shuffle": False}),  # sums of exactly 0
        (lambda x: x.round() / 3, {"scaling": "none", "learning_rate": 0.1}),  # 0 but for rounding
        (lambda x: x**9 * 1e90, {"scaling": "none"}),
        (lambda x: x, {"learning_rate": 1e-200}),
    ],
)
def test_blocks_take_the_very_steps_of_the_plain_loop(n_classes, values, settings):
    rng = np.random.default_rng(n_classes)
    X = rng.normal(size=(570, 3))
    y = (X @ rng.normal(size=(3, n_classes)) + rng.normal(size=(570, n_classes))).argmax(axis=1)
    plain, quick = (
        Perceptron(epochs=3, random_state=0, engine=engine, **settings).fit(values(X), y)
        for engine in ("textbook", "fast")
    )
    assert quick.history_ == plain.history_
    assert np.array_equal(quick.weights_, plain.weights_)
    assert np.array_equal(quick.biases_, plain.biases_)
