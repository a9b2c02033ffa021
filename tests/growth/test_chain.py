"""The constructive chain and ring."""

import numpy as np
import pytest

from neuralkit.som import (
    GrowingSOM,
    chain_update,
    gaussian,
    kohonen_update,
    order_along,
    units_to_clone,
    units_to_prune,
    with_clones,
)

RNG = np.random.default_rng(0)
ANGLES = RNG.uniform(0, 2 * np.pi, 200)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


@pytest.mark.parametrize(
    ("closed", "distances"), [(False, [0, 1, 2, 3, 4, 5, 6]), (True, [0, 1, 2, 3, 3, 2, 1])]
)
def test_one_sample_moves_a_chain_by_kohonens_rule(closed, distances):
    weights, sample = np.random.default_rng(1).normal(size=(7, 3)), np.array([1.0, -2, 5])
    expected = kohonen_update(weights, sample, gaussian(np.array(distances), 2), 0.4)
    moved = chain_update(weights, sample[None], np.array([0]), 0.4, 2, closed=closed)
    np.testing.assert_allclose(moved, expected)


def test_a_block_moves_a_winner_towards_the_mean_aim():
    weights, samples = np.array([[0.0], [100]]), np.array([[2.0], [6]])
    # The aims are 3 and 9, and half the way to their mean is 3.
    moved = chain_update(weights, samples, np.array([0, 0]), 0.5, 0, overshoot=0.5)
    assert moved.tolist() == [[3], [100]]


def test_chains_moved_together_do_not_pull_on_each_other():
    rings, sample = np.arange(20.0).reshape(2, 5, 2), np.array([[50.0, 7]])
    moved = chain_update(rings, sample, np.array([5]), 0.5, 2, closed=True)
    np.testing.assert_array_equal(moved[0], rings[0])
    alone = chain_update(rings[1], sample, np.array([0]), 0.5, 2, closed=True)
    np.testing.assert_allclose(moved[1], alone)


def test_busy_units_are_cloned_halfway_to_the_next():
    weights, wins = np.array([[0.0], [2], [3], [7]]), np.array([0, 8, 0, 0])
    # The demands are 2, 9, 4 and, round the back of a ring, 7.
    assert units_to_clone(weights, wins, 2, closed=False).tolist() == [1, 2]
    assert units_to_clone(weights, wins, 2, closed=True).tolist() == [1, 3]
    assert with_clones(weights, np.array([1, 3])).ravel().tolist() == [0, 2, 2.5, 3, 7, 3.5]


def test_idle_units_are_pruned_but_never_two_in_a_row():
    idle = np.array([5, 5, 4, 0, 9])
    assert np.flatnonzero(units_to_prune(idle, 5, epoch=2)).tolist() == [0, 4]
    assert np.flatnonzero(units_to_prune(idle, 5, epoch=3)).tolist() == [1]


def test_rows_that_share_a_winner_follow_the_chains_direction():
    rows, weights = np.array([[4.0], [9], [6], [1]]), np.array([[10.0], [5], [0]])
    assert order_along(rows, weights, np.array([1, 0, 1, 2]), False).tolist() == [1, 2, 0, 3]


def test_a_ring_goes_once_round_a_circle():
    som = GrowingSOM(30, "ring", random_state=0).fit(CIRCLE)
    assert len(som.lattice_.edges) == som.lattice_.n_units > 25
    assert som.topographic_error(CIRCLE) == 0
    turns = np.diff(np.unwrap(ANGLES[som.order(CIRCLE)]))
    assert (turns > 0).all() or (turns < 0).all()


def test_growth_and_pruning_events_account_for_every_unit():
    X = np.vstack([CIRCLE, CIRCLE + 20])
    trace = GrowingSOM(40, epochs=30, random_state=0).fit_steps(X)
    units, events = len(trace.model.weights_), set()
    for step in trace:
        units += len(step.state.get("added", ())) - len(step.state.get("removed", ()))
        assert units == len(step.state["weights"]) == step.state["lattice"].n_units <= 40
        assert len(step.state["lattice"].edges) == units - 1
        events.add(step.event)
    assert events == {"grow", "prune", "epoch"}
    assert trace.model.hits(X).min() > 0
    assert trace.model.u_matrix().max() > 5  # the link across the gap


@pytest.mark.parametrize("topology", ["chain", "ring"])
@pytest.mark.parametrize("X", [[[1, 2]], [[3, 3]] * 9, [[0], [1]], [[0, 7], [1, 7], [5, 7]]])
@pytest.mark.parametrize("max_units", [1, 20])
def test_degenerate_tables_train(X, topology, max_units):
    som = GrowingSOM(max_units, topology, epochs=12, random_state=0).fit(X)
    assert np.isfinite(som.weights_).all()
    assert np.isfinite(som.u_matrix()).all()
    assert sorted(som.order(X)) == list(range(len(X)))


@pytest.mark.parametrize(
    "setting", [{"rate": 5}, {"rate": (0.1, 0.2, 0.3)}, {"topology": "torus"}, {"patience": 0}]
)
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        GrowingSOM(**setting).fit_steps(CIRCLE)
