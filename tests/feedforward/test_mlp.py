import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.neural_network import MLPClassifier

from neuralkit import MLP, Adaline, MLPRegressor, Perceptron, RBFRegressor, datasets, load
from neuralkit.feedforward import decide

CORNERS, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]
LINE = np.linspace(-3, 3, 60)[:, None]


def test_defaults_learn_xor():
    learned = [MLP(random_state=s).fit(CORNERS, XOR).score(CORNERS, XOR) == 1 for s in range(100)]
    assert sum(learned) >= 95


def test_no_hidden_layer_cannot_learn_xor():
    assert MLP(hidden=(), random_state=0).fit(CORNERS, XOR).score(CORNERS, XOR) < 1


@pytest.mark.parametrize(("name", "least"), [("digits", 0.96), ("wine", 0.93)])
def test_defaults_classify_unscaled_data(name, least):
    train, test = getattr(datasets, f"load_{name}")().split()
    model = MLP(random_state=0).fit(train.X, train.labels)
    assert model.score(test.X, test.labels) >= least
    np.testing.assert_allclose(model.predict_proba(test.X).sum(axis=1), 1)


def test_defaults_do_not_overfit_noisy_data():
    X, y = load_diabetes(return_X_y=True)
    stopped, overlong = (MLPRegressor(epochs=e, random_state=0) for e in (None, 400))
    assert stopped.fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.4
    assert overlong.fit(X[:300], y[:300]).score(X[300:], y[300:]) < 0.3


def test_the_trial_run_shows_in_the_steps_and_can_be_turned_off():
    X, y = load_diabetes(return_X_y=True)
    model = MLPRegressor(batch_size=8, random_state=0)
    steps = list(model.fit_steps(X[:200], y[:200]))
    trial = [step for step in steps if step.event == "trial"]
    assert trial == steps[:160] and all(step.metrics["held_error"] > 0 for step in trial)
    assert model.history_ == [step.metrics for step in steps[160:]]
    assert 5 <= len(model.history_) < 160
    untried = model.set_params(trial=0).fit_steps(X[:200], y[:200])
    assert [step.event for step in untried] == ["epoch"] * 160


@pytest.mark.parametrize(
    ("precision", "hidden", "dtype"),
    [
        ("auto", 4, "float64"),
        ("auto", 1500, "float32"),
        ("double", 1500, "float64"),
        ("single", 4, "float32"),
    ],
)
def test_precision_is_chosen_or_follows_the_size(precision, hidden, dtype):
    assert MLP(hidden, epochs=1, precision=precision).fit(CORNERS, XOR).weights_[0].dtype == dtype


@pytest.mark.parametrize(("activation", "gain"), [("tanh", 1), ("relu", 2)])
def test_weights_start_with_a_variance_that_keeps_the_signal_level(activation, gain):
    start = MLP((300, 200), activation, random_state=0).fit_steps(CORNERS, XOR).start
    first, second, last = (w.var() * len(w) for w in start.state["weights"])
    assert [first, second, last] == pytest.approx([gain, gain, 1], rel=0.2)


@pytest.mark.parametrize(("given", "rates"), [(None, [0.2, 0.15, 0.1, 0.05]), (0.3, [0.3] * 4)])
def test_only_the_automatic_rate_falls(given, rates):
    model = MLP(3, optimizer="sgd", learning_rate=given, epochs=4, random_state=0)
    steps = [s.state for s in model.fit_steps(CORNERS, XOR, detail="sample") if s.event == "sample"]
    for state, rate in zip(steps, rates, strict=True):
        moved = state["weights_before"][0] - state["weights"][0]
        np.testing.assert_allclose(moved, rate * state["weight_gradients"][0])


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-200, 0), (1e12, 0), (1, 1.7e9)])
def test_regression_takes_targets_of_any_scale(scale, shift):
    model = MLPRegressor(random_state=0).fit(LINE * 1e4, np.sin(LINE[:, 0]) * scale + shift)
    np.testing.assert_allclose(
        (model.predict(LINE * 1e4) - shift) / scale, np.sin(LINE[:, 0]), atol=0.05
    )


def test_regression_of_several_columns():
    Y = np.hstack([LINE**2, 1e6 * LINE, np.full_like(LINE, 7)])
    predicted = MLPRegressor(random_state=0).fit(LINE, Y).predict(LINE)
    assert (np.abs(predicted - Y).max(axis=0) < 0.03 * Y.max(axis=0)).all()


@pytest.mark.parametrize("model", [MLPRegressor(epochs=50, random_state=0), RBFRegressor()])
def test_a_score_matches_target_columns_by_name(model, tmp_path):
    Y = pd.DataFrame({"square": LINE[:, 0] ** 2, "line": LINE[:, 0]})
    model.fit(LINE, Y).save(tmp_path / "model.nk")
    assert load(tmp_path / "model.nk").score(LINE, Y[["line", "square"]]) == model.score(LINE, Y)
    with pytest.raises(ValueError, match="trained on targets"):
        model.score(LINE, Y.add_prefix("other "))


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_automatic_rates_suit_every_choice(optimizer, activation):
    model = MLPRegressor((200,), activation, optimizer, epochs=100, random_state=0)
    assert model.fit(LINE, np.tanh(LINE[:, 0])).score(LINE, np.tanh(LINE[:, 0])) > 0.8


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_training_agrees_with_scikit_learn(optimizer, n_classes):
    X, y = np.random.default_rng(0).normal(size=(30, 4)), np.arange(30) % n_classes
    same = {"activation": "tanh", "batch_size": 10, "shuffle": False}
    ours = MLP((5, 3), optimizer=optimizer, learning_rate=0.05, epochs=4, penalty=0.02, **same)
    trace = ours.fit_steps(X, y)
    theirs = MLPClassifier(
        (5, 3),
        solver="adam" if optimizer == "adam" else "sgd",
        learning_rate_init=0.05,
        momentum=0.9 * (optimizer == "momentum"),
        nesterovs_momentum=False,
        alpha=0.02 * 10,  # they divide it by the batch size
        **same,
    ).partial_fit(trace.X, y, classes=range(n_classes))
    theirs.coefs_ = [weights.copy() for weights in ours.weights_]
    theirs.intercepts_ = [biases.copy() for biases in ours.biases_]
    del theirs._optimizer
    for _ in trace:
        theirs.partial_fit(trace.X, y)
        np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(trace.X), atol=1e-8)


def test_sample_steps_hold_a_whole_backpropagation_pass():
    model = MLP((2,), "sigmoid", "sgd", 0.5, 1, 2, random_state=0, scaling="none")
    states = [
        s.state for s in model.fit_steps(CORNERS, XOR, detail="sample") if s.event == "sample"
    ]
    assert len(states) == 8
    for state in states:
        np.testing.assert_array_equal(state["layers"][0], CORNERS[state["rows"]])
        np.testing.assert_allclose(state["deltas"][-1], state["layers"][-1] - state["targets"])
        for depth, (inputs, before) in enumerate(
            zip(state["layers"], state["weights_before"], strict=False)
        ):
            sums = inputs @ before + state["biases_before"][depth]
            np.testing.assert_allclose(state["sums"][depth], sums)
            np.testing.assert_allclose(state["layers"][depth + 1], 1 / (1 + np.exp(-sums)))
            gradient = inputs.T @ state["deltas"][depth]
            np.testing.assert_allclose(state["weight_gradients"][depth], gradient)
            np.testing.assert_allclose(state["weights"][depth], before - 0.5 * gradient)


def test_kept_steps_classify_as_the_model_did_then():
    moons = datasets.make_moons(80)
    trace = MLP(epochs=8, random_state=0).fit_steps(moons.X, moons.labels)
    for step, then in [(step, trace.model.predict(moons.X)) for step in trace]:
        np.testing.assert_array_equal(decide(step.state, trace.X), then)


def test_gradient_check_of_a_network_in_single_precision():
    wine = datasets.load_wine()
    model = MLP((128,), epochs=1, precision="single", random_state=0).fit(wine.X, wine.labels)
    assert model.weights_[0].dtype == np.float32
    assert model.gradient_check(wine.X[::40], wine.labels[::40]) < 1e-6


@pytest.mark.parametrize(
    ("settings", "scale", "advice"),
    [
        ({"optimizer": "sgd", "learning_rate": 5}, 1, "lower learning_rate than 5"),
        ({"optimizer": "momentum", "scaling": "none"}, 1e4, "scale the data"),
        ({"scaling": "none"}, 1e99, "scale the data"),
        ({"scaling": "none", "precision": "single"}, 1e60, "scale the data"),
    ],
)
def test_a_run_that_overflows_stops_with_advice(settings, scale, advice):
    model = MLPRegressor(activation="relu", random_state=0, **settings)
    with pytest.raises(ValueError, match=advice):
        model.fit(LINE * scale, LINE[:, 0] ** 2)
    assert np.isfinite(model.predict(LINE)).all()


@pytest.mark.parametrize("y", [LINE[:, 0], np.arange(60) * 1500])
def test_quantities_are_sent_to_the_regressor(y):
    with pytest.raises(ValueError, match="use MLPRegressor"):
        MLP().fit(LINE, y)


@pytest.mark.parametrize("y", [np.arange(60), np.arange(60) % 3 * 100.0, ["only"] * 60])
def test_unusual_classes_are_accepted(y):
    assert set(MLP(epochs=2).fit(LINE, y).predict(LINE)) <= set(y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": (4, 0)}, "hidden"),
        ({"hidden": "64"}, "hidden"),
        ({"hidden": (10**6, 10**6)}, "The limit is"),
        ({"activation": "logistic"}, "'sigmoid', 'tanh', 'relu'"),
        ({"optimizer": "lbfgs"}, "'adam'"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"batch_size": 0}, "batch_size"),
        ({"epochs": 2.5}, "epochs"),
        ({"momentum": 1}, "momentum"),
    ],
)
def test_bad_settings_are_refused_at_once(settings, message):
    with pytest.raises(ValueError, match=message):
        MLP(**settings).fit_steps(CORNERS, XOR)


@pytest.mark.parametrize("kind", [MLP, Perceptron, Adaline])
def test_each_epoch_meets_the_rows_in_a_new_order_unless_told_not_to(kind):
    def orders(**settings):
        steps = kind(epochs=2, random_state=0, **settings).fit_steps(
            LINE, np.arange(60) % 2, detail="sample"
        )
        met = [s.state.get("rows", s.state.get("row")) for s in steps if s.event == "sample"]
        return np.hstack(met).reshape(2, 60).tolist()

    first, second = orders()
    assert first != second and sorted(first) == sorted(second) == list(range(60))
    assert orders(shuffle=False) == [list(range(60))] * 2


def test_a_target_that_is_constant_up_to_rounding_scores_as_a_constant():
    total = np.random.default_rng(0).dirichlet([1, 2, 3], 60).sum(axis=1)
    model = MLPRegressor(epochs=3, random_state=0)
    assert model.fit(LINE, total).score(LINE, total) == model.score(LINE, np.ones(60)) == 0
