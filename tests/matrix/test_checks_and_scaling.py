import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from neuralkit import matrix
from neuralkit.matrix import as_labels

X = np.random.default_rng(0).normal(size=(30, 4))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([1, 2, 3], "one row per sample"),
        ([[1, 2], [3]], "differ in length"),
        ([[1, 2], [3, "x"]], "'x' in row 1, column 1"),
        ([[1, np.nan]], "NaN in row 0, column 1"),
        ([[1], [None]], "NaN in row 1, column 0"),
        (np.ma.masked_equal([[1, -999]], -999), "NaN in row 0, column 1"),
        (pd.DataFrame({"a": [1.5, 2], "b": pd.array([1, None], "Int64")}), r"1 \('b'\)"),
        ([[1, -np.inf]], "-inf in row 0, column 1"),
        ([[1e200]], "rescale"),
        ([[1e-200]], "too small"),
        (np.empty((0, 3)), "0 sample"),
    ],
)
def test_bad_tables_are_refused_by_place(table, message):
    with pytest.raises(ValueError, match=message):
        matrix.as_training_matrix(table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[np.nan, 1], [np.inf, 1]], "inf in row 1"),
        ([[1, 1], [np.nan, np.nan]], "Row 1"),
        ([[np.nan, 1], [np.nan, 2]], "Column 0"),
    ],
)
def test_allowing_missing_cells_allows_nothing_worse(table, message):
    with pytest.raises(ValueError, match=message):
        matrix.as_training_matrix(table, allow_missing=True)


def test_the_callers_array_is_shared_but_cannot_be_changed_through_it():
    checked = matrix.as_matrix(X)
    assert np.shares_memory(checked, X)
    assert X.flags.writeable
    assert not checked.flags.writeable


def test_bipolar_and_binary_codings():
    for pattern in ([0, 1, 1], [False, True, True], [-1, 1, 1], np.array([0, 1, 1], np.uint8)):
        assert matrix.to_bipolar(pattern).tolist() == [-1, 1, 1]
        assert matrix.to_binary(pattern).tolist() == [0, 1, 1]
    for bad, message in [([0, 0.5], "0.5"), ([0, -1, 1], "mix"), (["1"], "text")]:
        with pytest.raises(ValueError, match=message):
            matrix.to_bipolar(bad)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "manhattan", "cosine"])
def test_distances_match_scipy(metric):
    expected = cdist(X[:20], X[20:], metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(matrix.pairwise_distances(X[:20], X[20:], metric), expected)


def test_scalings_by_hand_with_a_constant_column_and_a_missing_cell():
    table = [[1, 0.1, 10], [3, 0.1, np.nan], [8, 0.1, 30]]
    spread = (26 / 3) ** 0.5
    np.testing.assert_allclose(
        matrix.zscore(table), [[-3 / spread, 0, -1], [-1 / spread, 0, np.nan], [4 / spread, 0, 1]]
    )
    np.testing.assert_allclose(matrix.unit_range(table), [[0, 0, 0], [2 / 7, 0, np.nan], [1, 0, 1]])
    assert matrix.row_proportions([[1, 3], [0, 0]]).tolist() == [[0.25, 0.75], [0, 0]]
    with pytest.raises(ValueError, match="row 0, column 1"):
        matrix.row_proportions([[1, -3]])


@pytest.mark.parametrize("scale", [matrix.zscore, matrix.unit_range])
@pytest.mark.parametrize("size", [1, -100, 1e-20, 1e20])
def test_a_column_that_is_constant_up_to_rounding_is_constant(scale, size):
    total = size * np.random.default_rng(0).dirichlet([1, 2, 3], 60).sum(axis=1)
    assert np.ptp(total) > 0
    scaled = scale(np.column_stack([total, 1.7e12 + np.arange(60) % 2]))
    assert np.abs(scaled[:, 0]).max() < 1e-12
    assert np.ptp(scaled[:, 1]) >= 1  # a small difference between large values is still real


@pytest.mark.parametrize("rows", [X, X[:3]])
def test_principal_axes_are_the_covariances_eigenvectors(rows):
    mean, variances, axes = matrix.principal_axes(rows + 1e6)
    np.testing.assert_allclose(mean - 1e6, rows.mean(axis=0), atol=1e-8)
    np.testing.assert_allclose(axes.T * variances @ axes, np.cov(rows.T), atol=1e-8)
    assert (np.diff(variances) <= 0).all()


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, pd.NaT])
@pytest.mark.parametrize("form", [list, tuple, pd.Series, lambda labels: [[x] for x in labels]])
def test_a_gap_among_words_is_no_class(gap, form):
    with pytest.raises(ValueError, match="no label in row 1"):
        as_labels(form(["carp", gap, "None"]), 3)
