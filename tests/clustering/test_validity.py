import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import cdist
from sklearn import metrics

from neuralkit.clustering import (
    adjusted_rand,
    davies_bouldin,
    silhouette,
    silhouette_rows,
    validity_table,
)
from neuralkit.datasets import load_seven_points


@given(seed=st.integers(0, 9999), n_rows=st.sampled_from([12, 40, 700]), count=st.integers(2, 9))
def test_the_indices_are_scikit_learns_wherever_the_data_lies(seed, n_rows, count):
    rng = np.random.default_rng(seed)
    X = rng.integers(-900, 900, size=(n_rows, 3)) / 64
    labels, others = rng.integers(count, size=(2, n_rows))
    labels[:2] = -1, 0  # one cluster holds a single row
    expected = metrics.silhouette_samples(cdist(X, X), labels, metric="precomputed")
    np.testing.assert_allclose(silhouette_rows(X + 1.7e9, labels), expected, atol=1e-10)
    index = metrics.davies_bouldin_score(X, labels)
    assert davies_bouldin(X + 1e6, labels) == pytest.approx(index)
    assert adjusted_rand(labels, others) == pytest.approx(
        metrics.adjusted_rand_score(labels, others)
    )


def test_by_hand_with_text_labels():
    X, labels = [[0], [10], [2]], ["low", "high", "low"]
    assert silhouette_rows(X, labels) == pytest.approx([8 / 10, 0, 6 / 8])
    assert silhouette(X, labels) == pytest.approx(1.55 / 3)
    assert davies_bouldin(X, labels) == pytest.approx(1 / 9)
    assert adjusted_rand(list("aabb"), [0, 0, 1, 2]) == pytest.approx(4 / 7)


def test_degenerate_clusterings():
    assert silhouette(np.ones((4, 2)), [0, 0, 1, 1]) == 0
    assert davies_bouldin([[-1], [1], [-2], [2]], [0, 0, 1, 1]) == np.inf
    assert adjusted_rand([5, 5], [1, 1]) == adjusted_rand([1, 2], [2, 1]) == 1
    with pytest.raises(ValueError, match="at least two"):
        silhouette([[0], [1]], [3, 3])
    with pytest.raises(ValueError, match="each of 3 rows"):
        adjusted_rand([0, 1, 1], [0, 1])


@pytest.mark.parametrize("count", [2, 1000])
def test_the_silhouette_keeps_no_table_of_rows_by_rows_or_by_clusters(count):
    X = np.random.default_rng(0).normal(size=(4000, 3))
    tracemalloc.start()
    silhouette(X, np.arange(len(X)) % count)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6e6  # those would take 128 MB and 32 MB


@pytest.mark.parametrize("method", ["kmeans", "ward"])
def test_the_table_points_to_the_planted_count(method):
    X = np.random.default_rng(0).normal(size=(120, 4)) + 9 * np.eye(4).repeat(30, axis=0)
    table = validity_table(X, method=method, random_state=0)
    assert [line.n_clusters for line in table] == list(range(2, 11))
    assert max(table, key=lambda line: line.silhouette).n_clusters == 4
    assert min(table, key=lambda line: line.davies_bouldin).n_clusters == 4


def test_the_table_stops_at_the_number_of_distinct_rows():
    table = validity_table(load_seven_points().X, random_state=0)
    assert table[1].error == pytest.approx(5.167, abs=5e-4)
    assert (table[-1].n_clusters, table[-1].error) == (7, 0)
