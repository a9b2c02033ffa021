import numpy as np
import pytest

from neuralkit import LVQ, datasets

PLAIN = {"epochs": 1, "shuffle": False, "scaling": "none", "keep_best": False}


def test_lvq1_by_hand():
    init = np.array([[1.0, 1, 0, 0], [0, 0, 0, 1]])
    model = LVQ(init=init, init_labels=[1, 2], learning_rate=0.1, decay="constant", **PLAIN)
    model.fit([[0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 1, 0]], [2, 1, 2])
    # The last row is nearest to the wrong prototype, and pushes it away.
    np.testing.assert_allclose(model.prototypes_, [[1.1, 0.89, -0.1, 0], [0, 0, 0.1, 1]])
    assert init[0].tolist() == [1, 1, 0, 0]


def test_lvq21_learns_only_in_the_window_between_two_classes():
    model = LVQ(
        "lvq2.1",
        init=[[0], [10], [20]],
        init_labels=list("baa"),
        learning_rate=0.5,
        decay="constant",
        **PLAIN,
    )
    steps = list(model.fit_steps([[3], [15], [4]], list("baa"), detail="sample"))
    assert [step.state["moved"] for step in steps[:3]] == [(), (), (0, 1)]
    assert model.prototypes_[:, 0].tolist() == [-2, 7, 20]


# R's class 7.3-21: lvq1(x, cl, codebook, 24, 0.3) and lvq2(..., win = 0.6) after set.seed(1),
# which draws these rows of iris. Its window applies to squared distances: 0.6 there is 1/3 here.
DRAWN = [67, 128, 42, 13, 50, 84, 20, 105, 73, 6, 72, 78]
DRAWN += [36, 104, 109, 33, 105, 125, 88, 32, 83, 69, 73, 41]
FROM_R = {
    "lvq1": [
        [5.0076747, 3.4845983, 1.3873490, 0.19662903],
        [6.1975532, 2.8964309, 4.5781986, 1.36896963],
        [6.7947755, 3.1553566, 6.0681477, 2.26379663],
    ],
    "lvq2.1": [
        [5.1, 3.5, 1.4, 0.2],
        [6.2970764, 3.0775841, 3.9603318, 0.97223826],
        [6.7393720, 3.3243186, 6.6107691, 2.84771291],
    ],
}


@pytest.mark.parametrize("rule", FROM_R)
def test_both_rules_equal_r(rule):
    iris = datasets.load_iris()
    start, drawn = iris.take([0, 50, 100]), iris.take(DRAWN)
    model = LVQ(
        rule, init=start.X, init_labels=start.labels, learning_rate=0.3, window=1 / 3, **PLAIN
    )
    np.testing.assert_allclose(
        model.fit(drawn.X, drawn.labels).prototypes_, FROM_R[rule], atol=1e-7
    )


@pytest.mark.parametrize("rule", FROM_R)
@pytest.mark.parametrize("epochs", [None, 20])
def test_a_rare_overlapping_class_neither_takes_over_nor_drives_prototypes_away(rule, epochs):
    blobs = datasets.make_blobs(1000, [[0, 0], [1.5, 0]], noise=1)
    data = blobs.take(np.flatnonzero((blobs.labels == 0) | (np.arange(1000) < 100)))
    model = LVQ(rule, epochs=epochs, random_state=0).fit(data.X, data.labels)
    assert model.score(data.X, data.labels) > 0.89
    assert np.abs(model.prototypes_).max() < 2 * np.abs(data.X).max()
    assert model.score(data.X, data.labels) == max(epoch["accuracy"] for epoch in model.history_)


def test_keeping_the_best_saves_a_run_that_is_pushed_too_far():
    iris = datasets.load_iris()
    settings = {
        "epochs": 50,
        "learning_rate": 0.3,
        "window": 0.8,
        "decay": "constant",
        "random_state": 0,
    }
    kept, last = (
        LVQ("lvq2.1", keep_best=keep, **settings).fit(iris.X, iris.labels) for keep in (True, False)
    )
    assert last.score(iris.X, iris.labels) < 0.9 < kept.score(iris.X, iris.labels)


def test_a_run_that_would_overflow_stops_with_advice():
    X, y = np.random.default_rng(0).random((15_000, 2)), np.arange(15_000) % 4
    model = LVQ(per_class=1, learning_rate=0.3, decay="constant", random_state=0)
    with pytest.raises(ValueError, match="Lower learning_rate"):
        model.fit(X, y)
    assert model.score(X, y) > 0.24  # still usable


def test_starting_prototypes_are_in_the_datas_units():
    model = LVQ(init=[[300], [100]], init_labels=["b", "a"])
    model.fit_steps([[0], [400]], ["a", "b"])
    assert model.weights_.tolist() == [[0.75], [0.25]]
    assert model.prototype_labels_.tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rule": "lvq2"}, "'lvq1', 'lvq2.1'"),
        ({"learning_rate": 5}, "at most 1"),
        ({"learning_rate": -0.5}, "above 0"),
        ({"init": [[0], [1]]}, "init_labels"),
        ({"init_labels": [0, 1]}, "both init"),
        ({"init": [[0], [1]], "init_labels": [0, 0]}, r"each of \[0, 1\]"),
        ({"init": [[0, 0], [1, 1]], "init_labels": [0, 1]}, "init"),
    ],
)
def test_bad_settings_are_refused_at_once(settings, message):
    with pytest.raises(ValueError, match=message):
        LVQ(**settings).fit_steps([[0], [1]], [0, 1])


def test_a_longer_run_starts_at_a_lower_rate_which_falls_linearly():
    X, y = np.arange(100.0)[:, None], np.arange(100) // 50
    # Two prototypes want 200 steps, and eight epochs are four times that.
    history = LVQ(per_class=1, epochs=8).fit(X, y).history_
    assert [epoch["rate"] for epoch in history] == pytest.approx(0.05 * np.arange(8, 0, -1) / 8)


def test_each_epoch_shows_every_row_once_in_a_fresh_order():
    steps = LVQ(epochs=2, random_state=0).fit_steps(np.eye(9), np.arange(9) % 2, detail="sample")
    rows = [step.state["row"] for step in steps if step.event == "sample"]
    assert rows[:9] != rows[9:]
    assert sorted(rows[:9]) == sorted(rows[9:]) == list(range(9))
