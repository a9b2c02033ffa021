import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from neuralkit import Agglomerative, Divisive
from neuralkit.clustering import LINKAGES, adjusted_rand, cut_tree, linkage
from neuralkit.datasets import load_seven_points

SEVEN = load_seven_points().X
every_linkage = pytest.mark.parametrize("method", LINKAGES)
both_engines = pytest.mark.parametrize("engine", ["textbook", "fast"])
tables = st.builds(
    lambda seed, shape: np.random.default_rng(seed).normal(size=shape),
    st.integers(0, 9999),
    st.tuples(st.integers(2, 70), st.integers(1, 6)),
)


@every_linkage
@both_engines
@given(X=tables, shift=st.sampled_from([0, 1e6]))
def test_merges_and_cuts_are_scipys(method, engine, X, shift):
    X = X + shift
    ours, theirs = linkage(X, method, engine), hierarchy.linkage(X, method)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    count, height = 1 + len(X) // 3, 0.7 * theirs[-1, 2]
    assert np.array_equal(cut_tree(ours, count), hierarchy.cut_tree(theirs, count)[:, 0])
    by_height = hierarchy.fcluster(theirs, height, "distance")
    assert adjusted_rand(cut_tree(ours, height=height), by_height) == 1


def between(A, B, method):
    if method == "ward":
        return np.linalg.norm(A.mean(0) - B.mean(0)) * (2 / (1 / len(A) + 1 / len(B))) ** 0.5
    return {"single": np.min, "complete": np.max, "average": np.mean}[method](cdist(A, B))


@every_linkage
@pytest.mark.parametrize("seed", range(4))
@both_engines
def test_among_ties_every_merge_is_of_a_nearest_pair(method, engine, seed):
    X = np.random.default_rng(seed).integers(3, size=(20, 3)) / 10
    clusters = {row: X[[row]] for row in range(len(X))}
    for new, (a, b, height, size) in enumerate(linkage(X, method, engine), len(X)):
        gaps = {
            (i, j): between(A, B, method)
            for i, A in clusters.items()
            for j, B in clusters.items()
            if i < j
        }
        assert height == pytest.approx(gaps[a, b]) == pytest.approx(min(gaps.values()))
        clusters[new] = np.vstack([clusters.pop(a), clusters.pop(b)])
        assert size == len(clusters[new])


@every_linkage
@given(
    seed=st.integers(0, 9999),
    shape=st.tuples(st.integers(2, 60), st.integers(1, 4)),
    levels=st.integers(2, 6),
    step=st.sampled_from([1, 0.1, 7e5]),
)
def test_both_engines_break_ties_alike(method, seed, shape, levels, step):
    X = np.random.default_rng(seed).integers(levels, size=shape) * step
    plain, quick = linkage(X, method, "textbook"), linkage(X, method, "fast")
    np.testing.assert_array_equal(plain[:, [0, 1, 3]], quick[:, [0, 1, 3]])
    np.testing.assert_allclose(plain[:, 2], quick[:, 2], rtol=1e-9)
    for height in plain[::7, 2]:
        assert np.array_equal(cut_tree(plain, height=height), cut_tree(quick, height=height))


@both_engines
def test_a_tie_goes_to_the_earliest_rows(engine):
    # 1 takes 2, and 5 takes 4. Then 3 is as near to both pairs, and joins that of the first row.
    labels = Agglomerative(2, engine=engine).fit_predict([[1, 1], [1, 5], [1, 2], [1, 4], [1, 3]])
    assert labels.tolist() == [0, 1, 0, 1, 0]


@every_linkage
@both_engines
def test_one_row_identical_rows_and_one_long_chain(method, engine):
    assert linkage([[1, 2]], method, engine).shape == (0, 4)
    assert not linkage(np.full((40, 2), 0.1), method, engine)[:, 2].any()
    closing_in = np.sqrt(np.arange(200))[:, None]
    np.testing.assert_allclose(linkage(closing_in, method), hierarchy.linkage(closing_in, method))


@pytest.mark.parametrize(("method", "share"), [("single", 0.1), ("ward", 0.1), ("average", 0.4)])
def test_linkage_keeps_only_part_of_the_table_of_distances(method, share):
    X = np.random.default_rng(0).normal(size=(1200, 3))
    tracemalloc.start()
    linkage(X, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < share * 8 * len(X) ** 2


def test_bad_requests_are_refused():
    merges = linkage(SEVEN)
    for call, message in [
        (lambda: linkage(SEVEN, "Ward"), "one of 'single'"),
        (lambda: linkage(np.zeros((20_001, 1)), "average"), "at most 20,000"),
        (lambda: linkage(np.zeros((100_001, 1))), "at most 100,000"),
        (lambda: cut_tree(merges), "either"),
        (lambda: Agglomerative(2, height=1).fit(SEVEN), "either"),
        (lambda: cut_tree(merges, 8), "from 1 to 7"),
        (lambda: cut_tree(SEVEN, 2), "shape"),
        (lambda: cut_tree(merges[::-1], 2), "lowest first"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_each_merge_step_holds_the_cut_at_that_level():
    X, model = np.random.default_rng(0).normal(size=(25, 2)), Agglomerative(3, "average")
    for step in model.fit_steps(X):
        assert np.array_equal(model.labels_, cut_tree(model.merges_, int(step.metrics["clusters"])))
        assert step.metrics["height"] == model.merges_[step.index, 2]
    assert model.labels_.max() == 2


def test_a_cut_includes_merges_at_exactly_its_height():
    labels = Agglomerative(method="single", height=2).fit_predict(SEVEN)
    assert labels.tolist() == [0, 0, 0, 1, 1, 2, 2]


def test_divisive_splits_the_seven_points_by_hand():
    steps = list(Divisive(3).fit_steps(SEVEN))
    assert adjusted_rand(steps[0].state["labels"], list("aaabbbb")) == 1
    assert adjusted_rand(steps[1].state["labels"], list("aaabbcc")) == 1
    assert [step.metrics["height"] ** 2 for step in steps] == pytest.approx([61, 13])  # C-G, D-G


def diana(X, count):
    table, clusters = cdist(X, X), [list(range(len(X)))]
    while len(clusters) < count:
        rest, splinter = max(clusters, key=lambda rows: table[np.ix_(rows, rows)].max()), []
        while len(rest) > 1:
            gains = table[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            gains -= table[np.ix_(rest, splinter)].mean(axis=1) if splinter else 0
            if gains.max() <= 0:
                break
            splinter.append(rest.pop(gains.argmax()))
        clusters.append(splinter)
    return [next(n for n, rows in enumerate(clusters) if row in rows) for row in range(len(X))]


@pytest.mark.parametrize(("n_rows", "count"), [(12, 12), (40, 9), (300, 4)])
def test_divisive_follows_the_definition(n_rows, count):
    X = np.random.default_rng(n_rows).normal(size=(n_rows, 3))
    assert adjusted_rand(Divisive(count).fit_predict(X), diana(X, count)) == 1
