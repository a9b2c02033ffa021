import numpy as np
import pytest

from neuralkit import SOM, Lattice

ROOT_2 = 2**0.5


def line(*values, **settings):
    return SOM.from_weights(np.array(values)[:, None], (1, len(values)), **settings)


def test_quantization_error_is_the_mean_unsquared_distance():
    assert SOM.from_weights([[0, 0]], 1).quantization_error([[3, 4]]) == 5
    assert SOM.from_weights([[0, 0]], 1, metric="manhattan").quantization_error([[3, 4]]) == 7
    assert line(20, 200).quantization_error(np.array([[200]], dtype=np.uint8)) == 0


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "dot"])
def test_a_row_at_the_origin_goes_to_the_unit_at_the_origin(metric):
    assert SOM.from_weights([[0, 0], [9, 9]], 2, metric=metric).predict([[0, 0]]).tolist() == [0]


def test_each_metric_picks_its_own_winner():
    weights, row = [[3, 3], [1, 4.5], [50, 51]], [[1, 1.1]]
    winners = {"euclidean": 0, "manhattan": 1, "cosine": 2}
    for metric, winner in winners.items():
        assert SOM.from_weights(weights, 3, metric=metric).predict(row)[0] == winner


def test_topographic_error_follows_the_lattice():
    assert line(0, 10, 1).topographic_error([[0.4]]) == 1
    assert line(0, 1, 10).topographic_error([[0.4]]) == 0
    assert line(0, 10, 1, topology="ring").topographic_error([[0.4]]) == 0


@pytest.mark.parametrize("kind", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (5, 2), (2, 7), (1, 4), (4, 1)])
def test_weights_at_the_lattices_own_positions_give_a_flat_u_matrix(kind, shape):
    som = SOM.from_weights(Lattice.grid(shape, kind).positions, shape, lattice=kind)
    assert som.u_matrix() == pytest.approx(np.ones(shape))
    expanded = np.ones((2 * shape[0] - 1, 2 * shape[1] - 1))
    assert som.u_matrix(expanded=True, statistic="median") == pytest.approx(expanded)


def test_a_ring_links_its_ends():
    assert line(0, 0, 0, 9, topology="ring").u_matrix().tolist() == [[4.5, 0, 4.5, 9]]


def test_expanded_u_matrices_by_hand():
    weights = [[0], [1], [3], [10]]
    square = SOM.from_weights(weights, (2, 2), lattice="rectangular").u_matrix(expanded=True)
    assert square == pytest.approx(np.array([[2, 1, 5], [3, 12 / (2 * ROOT_2), 9], [5, 7, 8]]))
    hexagons = SOM.from_weights(weights, (2, 2), lattice="hexagonal")
    assert hexagons.u_matrix(expanded=True).tolist() == [[2, 1, 4], [3, 2, 9], [4, 7, 8]]
    assert hexagons.u_matrix(statistic="median").tolist() == [[2, 2], [3, 8]]


def test_u_matrix_weighted_by_hits():
    som = SOM.from_weights([[0, 0], [3, 4], [3, 5]], 3)
    # Heights 5, 3 and 1; hits 2, 0 and 1, with a mean of 1.
    assert som.hit_weighted_u_matrix([[0, 0], [0, 1], [3, 6]]) == pytest.approx([10 / 3, 6, 1])


def test_hits_and_labels():
    som, rows = line(0, 10, 20), [[0.5], [1], [0.1], [19]]
    assert som.hits(rows).tolist() == [3, 0, 1]
    assert som.unit_labels(rows, [7, 7, 3, 5]).tolist() == [7, None, 5]
    assert som.unit_labels(rows, list("aabc"), "nearest").tolist() == ["b", "a", "c"]


def test_component_planes_are_in_the_datas_units():
    rows = [[1, 100], [3, 500]]
    som = SOM((1, 2), init=[[1, 500], [3, 300]], phases=[], scaling="range").fit(rows)
    assert som.component_planes().tolist() == [[[1, 3]], [[500, 300]]]


@pytest.mark.parametrize("method", ["ward", "single", "complete", "average", "kmeans"])
def test_regions_follow_the_gaps(method):
    assert line(30, 31, 0, 1, 2, 12).regions(3, method).tolist() == [0, 0, 1, 1, 1, 2]


def test_units_without_hits_do_not_chain_regions_together():
    som = line(0, 3, 5, 7, 9.5, 11)
    assert som.regions(2, "single").tolist() == [0, 1, 1, 1, 1, 1]
    assert som.regions(2, "single", [[0], [3], [9.5], [11]]).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("method", ["ward", "single", "kmeans"])
def test_equal_units_are_never_put_in_different_regions(method):
    with pytest.raises(ValueError, match="only 2 distinct units"):
        SOM.from_weights([[0], [0], [5], [5]], 4).regions(3, method)
