import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from neuralkit import SpanningTreeClustering
from neuralkit.clustering import adjusted_rand, connected_components, inconsistency, spanning_tree
from neuralkit.datasets import load_seven_points, make_rings

SEVEN = load_seven_points().X


@pytest.mark.parametrize("copies", [1, 3])
def test_the_seven_points_are_cut_between_b_and_d(copies):
    model = SpanningTreeClustering(factor=2 if copies > 1 else None).fit(
        np.tile(SEVEN, (copies, 1))
    )
    lengths = model.lengths_[model.lengths_ > 0]
    assert lengths == pytest.approx([1.4142, 1, 4.1231, 1, 3, 2], abs=1e-4)
    assert (model.edges_[model.cut_] % 7).tolist() == [[1, 3]]
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1, 1] * copies


def test_inconsistency_by_hand():
    edges, lengths = spanning_tree([[0], [1], [3], [13], [17], [25]])
    assert inconsistency(edges, lengths, 1) == pytest.approx([1 / 2, 2 / 10, 10 / 4, 4 / 10, 8 / 4])
    assert inconsistency(edges, lengths, 2) == pytest.approx([1 / 6, 2 / 7, 10 / 6, 4 / 8, 8 / 7])


@given(seed=st.integers(0, 9999), n_rows=st.integers(2, 60))
def test_the_tree_is_scipys(seed, n_rows):
    X = np.random.default_rng(seed).normal(size=(n_rows, 3))
    (edges, lengths), theirs = spanning_tree(X), csgraph.minimum_spanning_tree(cdist(X, X))
    np.testing.assert_allclose(lengths, (theirs + theirs.T).toarray()[*edges.T])
    assert lengths.sum() == pytest.approx(theirs.sum())


@given(edges=st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_connected_components_are_scipys(edges):
    graph = np.zeros((30, 30))
    for edge in edges:
        graph[edge] = 1
    assert np.array_equal(connected_components(30, edges), csgraph.connected_components(graph)[1])


def test_defaults_part_rings_and_a_small_group_but_not_noise():
    rings, rng = make_rings(), np.random.default_rng(0)
    assert adjusted_rand(SpanningTreeClustering().fit_predict(rings.X), rings.labels) == 1
    cloud = rng.normal(size=(510, 2))
    assert not SpanningTreeClustering().fit_predict(cloud).any()
    cloud[500:] += 15
    assert np.bincount(SpanningTreeClustering().fit_predict(cloud)).tolist() == [500, 10]


@pytest.mark.parametrize("name", ["atom", "chainlink", "hepta", "lsun"])
def test_defaults_solve_the_separated_fcps_problems(outside_data, name):
    X, labels = (np.loadtxt(outside_data / f"fcps/{name}.{x}.gz") for x in ("data", "labels0"))
    assert adjusted_rand(SpanningTreeClustering().fit_predict(X), labels) > 0.99


def test_counts_and_sizes_are_honoured_or_refused():
    for count in range(1, 8):
        assert SpanningTreeClustering(count).fit_predict(SEVEN).max() == count - 1
    X = np.random.default_rng(0).normal(size=(200, 2))
    assert np.bincount(SpanningTreeClustering(5, min_size=15).fit_predict(X)).min() >= 15
    with pytest.raises(ValueError, match="Lower min_size"):
        SpanningTreeClustering(3, min_size=3).fit(SEVEN)


@pytest.mark.parametrize("copies", [2, 3, 10, 400])
@pytest.mark.parametrize("points", [[[0, 0], [5, 5], [10, 0]], [[0], [1], [2]], [[0], [1], [90]]])
def test_three_repeated_points_are_three_clusters(points, copies):
    labels = SpanningTreeClustering().fit_predict(np.tile(points, (copies, 1)))
    assert labels.tolist() == [0, 1, 2] * copies


def test_repeats_that_come_from_rounding_make_no_clusters():
    rng = np.random.default_rng(0)
    assert not SpanningTreeClustering().fit_predict(rng.integers(1, 6, (1000, 2))).any()
    groups = np.arange(600) % 3
    rounded = (rng.normal(size=(600, 2)) + 20 * groups[:, None]).round()
    assert adjusted_rand(SpanningTreeClustering().fit_predict(rounded), groups) == 1
