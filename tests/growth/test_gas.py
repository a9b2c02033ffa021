"""Growing Neural Gas."""

from itertools import islice

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from neuralkit import GrowingNeuralGas, KMeans, Lattice, datasets, load
from neuralkit.som import Gas, stale_links

RNG = np.random.default_rng(0)
SQUARES = RNG.random((300, 2)) + np.repeat([[0, 0], [3, 0], [0, 4]], 100, axis=0)


def test_winner_and_neighbour_move_by_their_own_rates():
    gas = Gas(np.array([[0.0], [10]]), 0.5, 0.1, 0.75)
    assert gas.adapt(np.array([2.0])) == (0, 1)
    assert gas.errors.tolist() == [3, 0]
    np.testing.assert_allclose(gas.weights, [[1], [9.2]])


def matrix_gas(weights, samples, max_units, max_age, every, decay):
    """An independent oracle: Fritzke's steps with a full matrix of ages (-1 for no link)."""
    w, error, age = weights.copy(), np.zeros(2), np.array([[-1, 0], [0, -1]])
    for t, x in enumerate(samples, 1):
        squares = ((w - x) ** 2).sum(axis=1)
        a, b = np.argsort(squares)[:2]
        near = age[a] >= 0
        age[a, near] += 1
        age[near, a] += 1
        error[a] += squares[a]
        w[a] += 0.2 * (x - w[a])
        w[near] += 0.006 * (x - w[near])
        age[a, b] = age[b, a] = 0
        age[age > max_age] = -1
        kept = (age >= 0).any(axis=1)
        w, error, age = w[kept], error[kept], age[kept][:, kept]
        if t % every == 0 and len(w) < max_units:
            q = error.argmax()
            f = np.where(age[q] >= 0, error, -1).argmax()
            error[[q, f]] *= 0.5
            w, error = np.vstack([w, (w[q] + w[f]) / 2]), np.append(error, error[q])
            age = np.pad(age, (0, 1), constant_values=-1)
            age[q, f] = age[f, q] = -1
            age[-1, [q, f]] = age[[q, f], -1] = 0
        error *= decay
    return w, np.argwhere(np.triu(age >= 0))


@pytest.mark.parametrize("decay", [0.995, 0.8])
def test_training_follows_fritzke(decay):
    gas = GrowingNeuralGas(25, 3, max_age=4, insert_every=15, error_decay=decay, random_state=1)
    trace = gas.fit_steps(SQUARES, detail="sample")
    start, steps = gas.weights_, list(trace)
    samples = [step.state["sample"] for step in steps if step.event == "sample"]
    last = next(step for step in steps[::-1] if step.event in ("sample", "grow"))
    weights, edges = matrix_gas(start, samples, 25, 4, 15, decay)
    assert any(step.event == "prune" for step in steps[: last.index])
    np.testing.assert_allclose(last.state["weights"], weights, atol=1e-12)
    np.testing.assert_array_equal(last.state["lattice"].edges, edges)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1, 1.7e9), (1e90, 0), (1e-90, 0)])
def test_pieces_are_clusters_and_winners_are_units(scale, shift):
    X = SQUARES * scale + shift
    gas = GrowingNeuralGas(15, random_state=0).fit(X)
    assert adjusted_rand_score(np.arange(300) // 100, gas.labels_) == 1
    assert set(gas.labels_) == set(range(gas.n_clusters_))
    np.testing.assert_array_equal(gas.labels_, gas.predict(X))
    np.testing.assert_array_equal(gas.labels_, gas.unit_clusters_[gas.winners(X)])
    assert gas.u_matrix().shape == gas.hits(X).shape == (15,)


def test_a_gas_stopped_in_mid_epoch_is_whole(tmp_path):
    gas = GrowingNeuralGas(15, max_age=5, random_state=0)
    for _ in islice(gas.fit_steps(SQUARES), 17):
        np.testing.assert_array_equal(gas.labels_, gas.predict(SQUARES))
    gas.save(tmp_path / "gas.nk")
    np.testing.assert_array_equal(load(tmp_path / "gas.nk").labels_, gas.labels_)


@pytest.mark.parametrize("X", [[[1, 2]], [[3, 3]] * 40, [[0], [0], [5], [5]] * 10])
def test_degenerate_tables_train(X):
    gas = GrowingNeuralGas(random_state=0).fit(X)
    assert gas.quantization_error(X) < 0.5
    assert set(gas.labels_) == set(range(gas.n_clusters_))


@pytest.mark.parametrize("name", ["chainlink", "atom"])
def test_it_separates_what_k_means_cannot(outside_data, name):
    X, y = (np.loadtxt(outside_data / "fcps" / f"{name}.{end}.gz") for end in ("data", "labels0"))
    for seed in range(3):
        assert adjusted_rand_score(y, GrowingNeuralGas(random_state=seed).fit_predict(X)) >= 0.95
    assert adjusted_rand_score(y, KMeans(2, random_state=0).fit_predict(X)) < 0.3


def test_a_link_is_stale_if_it_is_long_unused_and_between_large_pieces():
    weights = np.array([[0.0], [1], [2], [10], [11], [12], [30], [31]])
    rows = np.array([0.4, 1.6, 10.4, 11.6] * 5 + [30.4])[:, None]
    chain = Lattice.graph(8, Lattice.grid(8).edges)
    assert stale_links(rows, weights, chain).tolist() == [[2, 3]]
    assert stale_links(np.vstack([rows, [[6]]]), weights, chain).tolist() == []


def test_a_short_run_leaves_no_link_between_two_circles():
    circles = datasets.make_circles()
    for seed in range(10, 16):
        labels = GrowingNeuralGas(random_state=seed).fit_predict(circles.X)
        assert adjusted_rand_score(circles.labels, labels) == 1


def with_code(X, code, count):
    X = X.copy()
    X[:count, 0] = code
    return X


@pytest.mark.parametrize(
    ("spoil", "n_clusters"),
    [
        (lambda X: with_code(X, 9999, 1), 4),
        (lambda X: with_code(X, -1e9, 3), 4),
        (np.round, 3),
        (lambda X: 7.3 * np.round(X / 2) + 0.1, 3),
        (lambda X: np.column_stack([X[:, 0].round(), X[:, 1]]), 3),
        (lambda X: with_code(X.round(), 9999, 1), 4),
    ],
)
def test_three_blobs_survive_a_wild_value_and_rounding(spoil, n_clusters):
    blobs = datasets.make_blobs(600, [[0, 0], [12, 0], [0, 12]], noise=1)
    gas = GrowingNeuralGas(random_state=0).fit(spoil(blobs.X))
    assert adjusted_rand_score(blobs.labels[3:], gas.labels_[3:]) == 1
    assert gas.n_clusters_ == n_clusters


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("points", [[[0, 0], [5, 5], [10, 0]], [[0, 0], [5, 7], [9, 1], [20, 30]]])
def test_a_few_repeated_points_are_as_many_clusters(points, seed):
    labels = GrowingNeuralGas(random_state=seed).fit_predict(points * 50)
    assert adjusted_rand_score(np.arange(len(labels)) % len(points), labels) == 1


def test_a_gas_goes_on_from_where_it_stopped_with_settings_that_change():
    whole, parts = (Gas(SQUARES[:2].copy(), insert_every=7) for _ in range(2))
    events = [event for event, _ in whole.learn(SQUARES)]
    assert (events.count("sample"), events.count("grow")) == (300, 300 // 7)
    for sample in SQUARES:
        list(parts.learn([sample]))
    np.testing.assert_array_equal(parts.weights, whole.weights)
    parts.max_units = 2
    assert "grow" not in dict(parts.learn(SQUARES))


def test_two_parallel_lines_are_not_taken_for_rounding():
    lines = np.column_stack([np.linspace(0, 3, 400), np.arange(400) % 2])
    assert (
        adjusted_rand_score(lines[:, 1], GrowingNeuralGas(random_state=0).fit_predict(lines)) == 1
    )
