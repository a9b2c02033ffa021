import numpy as np
import pytest
from scipy import special

from neuralkit.feedforward import (
    SLOPES,
    backward,
    forward,
    gradient_check,
    loss,
    sigmoid,
    softmax,
)


def random_problem(output):
    rng = np.random.default_rng(0)
    shapes = [(3, 5), (5, 4), (4, 1 if output == "sigmoid" else 2)]
    weights = [rng.normal(size=shape) / 2 for shape in shapes]
    biases = [rng.normal(size=units) for _, units in shapes]
    targets = np.eye(2)[rng.integers(2, size=6), : shapes[-1][1]]
    return weights, biases, rng.normal(size=(6, 3)), targets


def test_one_pass_by_hand():
    weights = [np.array([[1.0, -1], [2, 0]]), np.array([[0.5], [3]])]
    biases, target = [np.array([-1.0, 0]), np.array([1.0])], np.array([[1.0]])
    layers = forward(weights, biases, np.array([[1.0, 2]]), "relu", "linear")
    assert [layer.tolist() for layer in layers[1:]] == [[[4, 0]], [[3]]]
    assert loss(layers[-1], target, "linear") == 2
    of_weights, of_biases = backward(weights, layers, target, "relu")
    assert [each.tolist() for each in of_weights] == [[[1, 0], [2, 0]], [[8], [0]]]
    assert [each.tolist() for each in of_biases] == [[1, 0], [2]]


@pytest.mark.parametrize("output", ["sigmoid", "softmax", "linear"])
@pytest.mark.parametrize("activation", SLOPES)
def test_gradients_agree_with_nudging(activation, output):
    assert gradient_check(*random_problem(output), activation, output) < 1e-7


def test_the_check_catches_a_wrong_slope(monkeypatch):
    monkeypatch.setitem(SLOPES, "tanh", lambda a: 1 - a)
    assert gradient_check(*random_problem("linear"), "tanh", "linear") > 0.01


def test_activations_take_extreme_sums():
    sums = np.array([[-1e6, -3, 0.5], [2, 800, 1e6]])
    np.testing.assert_allclose(sigmoid(sums), special.expit(sums))
    np.testing.assert_allclose(softmax(sums), special.softmax(sums, axis=1))
    assert np.isfinite(loss(softmax(sums), np.eye(3)[[0, 0]], "softmax"))
