from itertools import islice

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import cluster

from neuralkit import KMeans
from neuralkit.clustering import (
    adjusted_rand,
    assign,
    fast,
    fill_empty,
    kmeans_plus_plus,
    move_centres,
    total_error,
)
from neuralkit.clustering.kmeans import lloyd
from neuralkit.datasets import load_iris, load_seven_points
from neuralkit.matrix import NearestSearch

SEVEN = load_seven_points().X


def fast_lloyd(X, centres, weights):
    return KMeans(engine="fast")._loop(X)(centres, weights)


def blobs(n_rows, width, count, seed=0, apart=3):
    rng = np.random.default_rng(seed)
    groups = rng.integers(count, size=n_rows)
    return rng.normal(size=(n_rows, width)) + apart * rng.normal(size=(count, width))[
        groups
    ], groups


@pytest.mark.parametrize(
    ("start", "error", "labels"),
    [([0, 1, 2], 12.250, [0, 1, 1, 2, 2, 2, 2]), ([0, 3, 5], 5.167, [0, 0, 0, 1, 1, 2, 2])],
)
def test_the_seven_points_end_at_the_printed_errors(start, error, labels):
    model = KMeans(3, init=SEVEN[start]).fit(SEVEN)
    assert model.inertia_ == pytest.approx(error, abs=5e-4)
    assert adjusted_rand(model.labels_, labels) == 1


def test_the_equations_by_hand():
    X, centres = np.array([[0.0], [2], [5], [9]]), np.array([[1.0], [9], [50]])
    labels, weights = assign(X, centres), np.array([1.0, 0, 4, 2])
    assert labels.tolist() == [0, 0, 0, 1]  # 5 is a tie
    assert total_error(X, labels, centres) == 1 + 1 + 16
    assert total_error(X, labels, centres, weights) == 1 + 64
    assert move_centres(X, labels, centres, weights).tolist() == [[4], [9], [50]]
    assert fill_empty(X, labels, centres).tolist() == [0, 0, 2, 1]
    assert fill_empty(X, labels, centres, np.array([0.0, 1, 0, 1])).tolist() == [0, 2, 0, 1]


def test_the_equations_take_small_integers_and_listed_labels():
    X = np.array([[0], [200], [250]], dtype=np.uint8)
    assert total_error(X, [0, 0, 0], X[1:2]) == 200**2 + 50**2
    assert move_centres(X, [0, 1, 1], X[:2]).tolist() == [[0], [225]]


@pytest.mark.parametrize("shape", [(150, 4, 3), (3000, 11, 8), (30_000, 2, 16), (2000, 3, 250)])
@pytest.mark.parametrize("options", [{"tol": 0}, {"tol": 1e-3}, {"tol": 0, "max_iter": 3}])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_same_start_gives_scikit_learns_result(shape, options, weighted):
    X, k = blobs(*shape)[0], shape[2]
    weights = np.random.default_rng(1).uniform(0.1, 3, len(X)) if weighted else None
    ours = KMeans(k, X[:k], **options).fit(X, sample_weight=weights)
    theirs = cluster.KMeans(k, init=X[:k], n_init=1, **options).fit(X, sample_weight=weights)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.n_iter_ == theirs.n_iter_
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, rel=1e-10)
    assert ours.score(X[:50]) == pytest.approx(theirs.score(X[:50]))
    np.testing.assert_allclose(ours.transform(X[:50]), theirs.transform(X[:50]), atol=1e-6)


@pytest.mark.parametrize("start", ["rows", "repeated", "far away"])
@pytest.mark.parametrize("weighted", [False, True])
@given(seed=st.integers(0, 9999), k=st.integers(1, 9), width=st.integers(1, 5))
def test_fast_rounds_equal_plain_ones_and_never_raise_the_error(start, weighted, seed, k, width):
    (X, _), rng = blobs(300, width, 4, seed), np.random.default_rng(seed)
    weights = rng.choice([0, 1e-9, 0.3, 7], len(X)) if weighted else None
    centres = {"rows": X[:k], "repeated": X[np.arange(k) // 2], "far away": 1e6 + X[:k]}[start]
    both = zip(lloyd(X, centres, weights), fast_lloyd(X, centres, weights), strict=True)
    before = np.inf
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fast, "FEW_SCORES", 0)
        for plain, quick in islice(both, 11):
            assert plain.changes == quick.changes
            assert np.array_equal(plain.labels, quick.labels)
            np.testing.assert_allclose(quick.centres, plain.centres, atol=1e-8)
            assert quick.error == pytest.approx(plain.error, rel=1e-8)
            assert plain.error <= before * (1 + 1e-12)
            before = plain.error


@pytest.mark.parametrize(("width", "apart"), [(1, 0), (2, 0), (3, 3), (8, 1)])
def test_long_runs_that_watch_the_borders_equal_plain_ones(width, apart, monkeypatch):
    monkeypatch.setattr(fast, "FEW_SCORES", 0)
    X = blobs(3000, width, 7, apart=apart)[0]
    both = zip(lloyd(X, X[:7], None), fast_lloyd(X, X[:7], None), strict=True)
    for plain, quick in islice(both, 60):
        assert np.array_equal(plain.labels, quick.labels)


def test_both_engines_try_the_same_starts_and_keep_the_same_one():
    X = blobs(400, 3, 6, apart=1)[0]
    plain, quick = (KMeans(6, random_state=0, engine=e).fit(X) for e in ("textbook", "fast"))
    assert np.array_equal(plain.labels_, quick.labels_)
    np.testing.assert_allclose(plain.start_errors_, quick.start_errors_)
    assert plain.history_ == [pytest.approx(entry) for entry in quick.history_]


def test_each_start_is_shown_as_it_is_tried_and_the_best_is_kept():
    model = KMeans(6, "samples", n_init=4, random_state=0)
    trace = model.fit_steps(blobs(200, 2, 6)[0])
    assert model.n_iter_ == 0 and len(model.start_errors_) == 1
    *steps, best = trace
    assert [step.metrics["start"] for step in steps if step.event == "start"] == [2, 3, 4]
    ends = {step.metrics["start"]: step.metrics["error"] for step in steps}
    assert list(ends.values()) == model.start_errors_.tolist()
    assert (best.event, best.metrics["start"]) == ("best", min(ends, key=ends.get))
    assert [entry["epoch"] for entry in model.history_] == list(range(1, model.n_iter_ + 1))
    assert model.history_[-1]["error"] == model.inertia_ == min(ends.values())


def test_epochs_limit_the_rounds_and_scaling_evens_the_columns():
    X = blobs(200, 2, 6)[0]
    assert KMeans(6, X[:6], epochs=2).fit(X).n_iter_ == 2
    plain, stretched = (
        KMeans(6, scaling="zscore", random_state=0).fit(X * by) for by in (1, [1, 1e3])
    )
    assert np.array_equal(plain.labels_, stretched.predict(X * [1, 1e3]))


def test_late_rounds_search_only_a_small_part_of_the_rows(monkeypatch):
    searched, leads = [], NearestSearch.leads

    def counting(search, centres, labels):
        searched.append(len(labels))
        return leads(search, centres, labels)

    monkeypatch.setattr(NearestSearch, "leads", counting)
    X = blobs(30_000, 2, 16)[0]
    KMeans(16, X[:16]).fit(X)
    assert np.mean(searched[len(searched) // 2 :]) < 0.3 * len(X)


@pytest.mark.parametrize("n_rows", [60, 3000])
def test_the_model_is_consistent_after_every_step(n_rows):
    X = blobs(n_rows, 3, 5)[0].round()  # whole numbers make ties
    model = KMeans(6, n_init=3, random_state=0)
    for step in model.fit_steps(X):
        assert np.array_equal(step.state["labels"], model.predict(X))
        assert np.array_equal(step.state["labels"], model.labels_)
        assert step.metrics["error"] == model.inertia_ == pytest.approx(-model.score(X), rel=1e-10)
    errors = [moment["error"] for moment in model.history_]
    assert errors == sorted(errors, reverse=True)
    assert model.inertia_ == pytest.approx(model.start_errors_.min())


@pytest.mark.parametrize("init", ["k-means++", "samples"])
def test_restarts_find_the_best_known_error_on_iris(init):
    model = KMeans(3, init, n_init=20, random_state=0).fit(load_iris().X)
    assert model.inertia_ == pytest.approx(78.85, abs=0.01)
    assert len(model.start_errors_) == 20 and model.start_errors_.max() > model.inertia_


def test_k_means_plus_plus_starts_as_well_as_scikit_learns():
    X = blobs(1000, 4, 12, apart=6)[0]
    ours = [kmeans_plus_plus(X, 12, np.random.default_rng(seed)) for seed in range(30)]
    theirs = [cluster.kmeans_plusplus(X, 12, random_state=seed)[0] for seed in range(30)]
    errors = [np.mean([total_error(X, assign(X, c), c) for c in each]) for each in (ours, theirs)]
    assert errors[0] < 1.1 * errors[1]


def test_weights_act_as_repeated_rows():
    X, counts = blobs(80, 2, 3)[0], np.arange(80) % 4
    weighted = KMeans(3, X[1:4]).fit(X, sample_weight=counts)
    repeated = KMeans(3, X[1:4]).fit(X.repeat(counts, axis=0))
    np.testing.assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_)
    assert weighted.inertia_ == pytest.approx(repeated.inertia_)


@pytest.mark.parametrize("init", ["k-means++", "samples"])
def test_rows_of_no_weight_attract_no_centre(init):
    X = [[1e6], [0], [1], [-1e6]]
    model = KMeans(2, init, random_state=0).fit(X, sample_weight=[0, 1, 1, 0])
    assert sorted(model.cluster_centers_[:, 0]) == [0, 1]
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        KMeans(3).fit(X, sample_weight=[0, 1, 1, 0])


@pytest.mark.parametrize("copies", [1, 3000])
def test_empty_clusters_are_filled_even_among_repeated_rows(copies):
    X = np.array([[0.0], [0], [0], [1], [5], [5], [9]] * copies)
    model = KMeans(4, [[100], [100], [200], [-300]]).fit(X)
    assert sorted(model.cluster_centers_[:, 0]) == pytest.approx([0, 1, 5, 9], abs=1e-9)
    assert 0 <= model.inertia_ < 1e-15 and model.n_iter_ < 10


def test_centres_that_rounding_holds_back_keep_a_true_error():
    X = blobs(3000, 2, 5, apart=0)[0] + [1e15, 0]  # where floats are an eighth apart
    model = KMeans(12, X[:12], max_iter=20, engine="fast").fit(X)
    assert model.inertia_ == pytest.approx(-model.score(X))


def test_a_start_far_from_the_data_still_ends_at_the_mean():
    X = blobs(5000, 3, 2)[0]
    np.testing.assert_allclose(KMeans(1, [[1e30] * 3]).fit(X).cluster_centers_[0], X.mean(axis=0))


@pytest.mark.parametrize("n_rows", [100, 5000])
@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e90, 0), (1e-90, 0)])
def test_shifting_or_scaling_the_data_changes_no_label(n_rows, scale, shift):
    X = blobs(n_rows, 3, 4)[0]
    moved = X * scale + shift
    model = KMeans(4, moved[:4]).fit(moved)
    assert np.array_equal(model.labels_, KMeans(4, X[:4]).fit(X).labels_)
    assert np.array_equal(model.labels_, model.predict(moved))
    assert model.inertia_ == pytest.approx(-model.score(moved), rel=1e-6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"init": "kmeans++"}, "one of 'k-means"),
        ({"init": [[0, 0], [1, 1]]}, r"a centre per cluster, \(3, 2\)"),
        ({"init": [[0], [1], [2]]}, r"a centre per cluster, \(3, 2\)"),
        ({"n_init": 0}, "n_init"),
        ({"max_iter": 2.5}, "max_iter"),
        ({"tol": -1}, "tol"),
    ],
)
def test_bad_settings_are_refused_before_any_step(settings, message):
    with pytest.raises(ValueError, match=message):
        KMeans(3, **settings).fit_steps(SEVEN)
