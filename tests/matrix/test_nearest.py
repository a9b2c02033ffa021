import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from neuralkit.matrix import (
    METRICS,
    NearestSearch,
    best_matching_unit,
    cross_counts,
    fast,
    group_sums,
    nearest_rows,
    rank_nearest,
    repeated_search,
    squared_euclidean,
)
from neuralkit.matrix.fast import PairDistances

# Each takes normal draws, of which the first rows become prototypes.
AWKWARD = {
    "plain": lambda x, rng: x,
    "offset": lambda x, rng: x + 1.7e9,
    "one offset column": lambda x, rng: x + 1e15 * (np.arange(x.shape[1]) == 0),
    "huge": lambda x, rng: x * 1e99,
    "tiny": lambda x, rng: x * 1e-99,
    "squares underflow": lambda x, rng: x * 1e-162,
    "ties": lambda x, rng: x.round(),
    "near ties": lambda x, rng: x.round() + 1e-7 * rng.normal(size=x.shape),
    "identical": lambda x, rng: 0 * x + 0.1,
    "far groups": lambda x, rng: x + 1e5 * rng.integers(2, size=(len(x), 1)),
    "heavy tails": lambda x, rng: x * 10.0 ** rng.integers(-8, 8, size=(len(x), 1)),
    "every size": lambda x, rng: x * 10.0 ** rng.integers(-90, 90, size=(len(x), 1)),
    "mostly zero": lambda x, rng: x * 1e-25 * (rng.random(x.shape) < 0.02),
}
shapes = st.tuples(
    st.sampled_from([1, 2, 70, 300]), st.sampled_from([1, 2, 9, 200, 201]), st.integers(1, 20)
)


def problem(kind, shape, seed):
    (n_rows, n_prototypes, width), rng = shape, np.random.default_rng(seed)
    both = AWKWARD[kind](rng.normal(size=(n_prototypes + n_rows, width)), rng)
    return both[n_prototypes:], both[:n_prototypes]


def plain_ranks(rows, prototypes):
    return np.argsort(squared_euclidean(rows[:, None], prototypes), axis=1, kind="stable")


@pytest.mark.parametrize("kind", AWKWARD)
@settings(max_examples=25)
@given(shape=shapes, seed=st.integers(0, 999), count=st.integers(1, 3), gaps=st.booleans())
def test_ranks_are_those_of_the_plain_formula(kind, shape, seed, count, gaps):
    rows, prototypes = problem(kind, shape, seed)
    if gaps:
        rows[:, 1:][np.random.default_rng(seed).random(rows[:, 1:].shape) < 0.4] = np.nan
    count = min(count, len(prototypes))
    expected = plain_ranks(rows, prototypes)[:, :count]
    assert np.array_equal(NearestSearch(rows).rank(prototypes, count), expected)
    assert np.array_equal(rank_nearest(rows, prototypes, count), expected)


@pytest.mark.parametrize("kind", AWKWARD)
@settings(max_examples=15)
@given(shape=shapes, seed=st.integers(0, 999))
def test_leads_are_never_overstated_and_rough_squares_are_close(kind, shape, seed):
    rows, prototypes = problem(kind, shape, seed)
    search = NearestSearch(rows)
    squares = squared_euclidean(rows[:, None], prototypes)
    winners, guesses = squares.argmin(axis=1), squares.argmin(axis=1)
    guesses[::3] = seed % len(prototypes)
    if len(prototypes) > 1:
        first, second = np.sqrt(np.sort(squares)[:, :2].T)
        assert (search.leads(prototypes, guesses) <= (second - first) * (guesses == winners)).all()
    np.testing.assert_allclose(search.rough_squares(prototypes).T, squares, rtol=0.01)


@pytest.mark.parametrize("kind", AWKWARD)
@settings(max_examples=10)
@given(
    shape=st.tuples(st.just(60), st.integers(20, 500), st.integers(1, 4)),
    seed=st.integers(0, 999),
    count=st.sampled_from([1, 2, 5, 20]),
)
def test_halves_rank_as_the_plain_formula_does(kind, shape, seed, count):
    rows, prototypes = problem(kind, shape, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fast, "SMALL_JOB", 0)
        patch.setattr(fast, "pays_to_halve", lambda rows, total, count: total > 2 * count + 40)
        ranked = fast.rank_quickly(rows, prototypes, count)
    assert np.array_equal(ranked, plain_ranks(rows, prototypes)[:, :count])


@pytest.mark.parametrize(("width", "count"), [(1, 1), (2, 1), (3, 4)])
def test_many_prototypes_in_few_columns_agree_with_scipys_tree(width, count):
    rng = np.random.default_rng(width)
    rows, prototypes = (rng.standard_cauchy((n, width)) + 1e4 for n in (1500, 9000))
    assert fast.pays_to_halve(rows, len(prototypes), count)
    expected = KDTree(prototypes).query(rows, list(range(1, count + 1)))[1]
    assert np.array_equal(rank_nearest(rows, prototypes, count), expected)
    rows[0, 0] = np.nan  # it lies on neither side of a cut
    expected[0] = plain_ranks(rows[:1], prototypes)[0, :count]
    assert np.array_equal(rank_nearest(rows, prototypes, count), expected)


@pytest.mark.parametrize("shape", [(20, 5, 3), (900, 40, 3), (1300, 900, 1)])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_repeated_search_follows_the_prototypes(shape, metric):
    rows, prototypes = problem("plain", shape, 0)
    search = repeated_search(rows, len(prototypes), metric)
    for moved in (prototypes, prototypes + 0.3):
        expected = cdist(rows, moved, metric.replace("manhattan", "cityblock")).argmin(axis=1)
        assert np.array_equal(search(moved), expected)


@pytest.mark.parametrize("kind", ["plain", "ties", "near ties", "far groups"])
@pytest.mark.parametrize("shape", [(5000, 200, 2), (2560, 60, 9), (4300, 64, 4), (1400, 200, 20)])
def test_scores_made_part_by_part_give_the_same_ranks_and_leads(kind, shape):
    rows, prototypes = problem(kind, shape, 0)
    search, expected = NearestSearch(rows), plain_ranks(rows, prototypes)[:, :2]
    assert np.array_equal(search.rank(prototypes, 2), expected)
    first, second = np.sqrt(squared_euclidean(rows, prototypes[expected.T]))
    leads = search.leads(prototypes, expected[:, 0])
    assert (leads <= second - first).all()
    assert kind == "far groups" or (leads >= second - first - 0.05).all()
    some = np.arange(1, len(rows))
    assert np.array_equal(search.subset(some).winners(prototypes), expected[some, 0])


def test_leads_are_tight_even_beside_a_far_prototype():
    rows = np.linspace(0, 4, 50)[:, None]
    leads = NearestSearch(rows).leads(np.array([[0.0], [10.0], [1e9]]), np.zeros(50, int))
    np.testing.assert_allclose(leads, 10 - 2 * rows[:, 0], atol=0.02)


def test_a_large_offset_changes_no_winner():
    rows = 1.7e9 + np.array([[0.0], [1], [10], [11]])
    assert NearestSearch(rows).winners(rows[[3, 0]]).tolist() == [1, 1, 0, 0]


def test_bytes_do_not_wrap_around():
    rows, units = np.full((9000, 1), 200, np.uint8), np.array([[20], [200]], np.uint8)
    for some in (rows[:1], rows):
        winners, distances = nearest_rows(some, units)
        assert (winners == 1).all() and (distances == 0).all()


def test_distances_are_not_squared():
    assert nearest_rows(np.array([[3.0, 4]]), np.zeros((1, 2)))[1].tolist() == [5]


@pytest.mark.parametrize("metric", METRICS)
def test_a_zero_row_goes_to_the_zero_unit(metric):
    units = np.array([[0.0, 0], [9, 9]])
    assert best_matching_unit(units, units[0], metric) == 0
    assert rank_nearest(units[:1], units, 1, metric).tolist() == [[0]]


@pytest.mark.parametrize(("metric", "theirs"), [("manhattan", "cityblock"), ("cosine", "cosine")])
def test_other_metrics_agree_with_scipy(metric, theirs):
    rows, prototypes = problem("plain", (400, 30, 5), 0)
    expected = cdist(rows, prototypes, theirs).argsort(axis=1)[:, :3]
    assert np.array_equal(rank_nearest(rows, prototypes, 3, metric), expected)


def test_missing_cells_are_left_out_on_either_side():
    rows, units = np.array([[np.nan, 5.0], [9, 0]]), np.array([[0.0, 0], [100, 4]])
    assert NearestSearch(rows).winners(units).tolist() == [1, 0]
    units[1, 0] = np.nan
    assert NearestSearch(rows).winners(units).tolist() == [1, 1]


def test_other_widths_and_impossible_counts_are_refused():
    for n_rows in (1, 9000):
        with pytest.raises(ValueError, match="1 and of 2 columns"):
            nearest_rows(np.zeros((n_rows, 1)), np.zeros((3, 2)))
        with pytest.raises(ValueError, match="from 1 to 3"):
            rank_nearest(np.zeros((n_rows, 2)), np.zeros((3, 2)), 4)


def test_many_rows_on_a_large_map_need_little_memory_and_any_chunks_agree():
    rows, units = problem("plain", (200_000, 900, 3), 0)
    tracemalloc.start()
    ranked = rank_nearest(rows, units, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6  # the whole table would take 1,440 MB
    for size in (1, 7, 1000):
        pieces = [rank_nearest(rows[at : at + size], units, 2) for at in range(0, 5 * size, size)]
        assert np.array_equal(np.vstack(pieces), ranked[: 5 * size])
    assert np.array_equal(ranked[::997], plain_ranks(rows[::997], units)[:, :2])


@pytest.mark.parametrize("kind", sorted(set(AWKWARD) - {"squares underflow"}))
def test_pair_distances_keep_nine_digits(kind):
    rows = problem(kind, (300, 1, 4), 0)[0]
    pairs, expected = PairDistances(rows), cdist(rows, rows)
    np.testing.assert_allclose(pairs.between(slice(None)), expected, rtol=1e-9)
    np.testing.assert_allclose(np.vstack(list(pairs.blocks())), expected, rtol=1e-9)
    expected[7, 7] = np.inf
    np.testing.assert_allclose(pairs.squared_from(7) ** 0.5, expected[7], rtol=1e-9)


def test_group_sums_and_cross_counts_by_hand():
    X, groups = np.array([[1.0, 2], [3, 4], [5, 7]]), np.array([2, 0, 2])
    assert group_sums(X, groups, 4).tolist() == [[3, 4], [0, 0], [6, 9], [0, 0]]
    assert group_sums(X, groups, 3, np.array([2.0, 0, 1])).tolist() == [[0, 0], [0, 0], [7, 11]]
    assert cross_counts(groups, np.array([1, 0, 1]), (3, 2)).tolist() == [[1, 0], [0, 0], [0, 2]]
