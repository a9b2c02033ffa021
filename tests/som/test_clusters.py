import numpy as np
import pytest

from neuralkit import SOM, GrowingNeuralGas, datasets
from neuralkit.clustering import adjusted_rand
from neuralkit.som.clusters import NECK, crossing, is_solid, lower_peak, neck, unround, valley


def clusters_of(X, count=None, **settings):
    return (
        SOM(scaling="zscore", engine="fast", random_state=0, **settings).fit(X).clusters(X, count)
    )


def test_links_across_each_place_by_hand():
    # Places 0-3; a link of strength 2 from 0 to 2, and one of 6 from 3 back to 1. Each is halved.
    assert crossing(np.array([[0, 3], [2, 1]]), np.array([2.0, 6]), 4).tolist() == [1, 4, 3]


def test_a_neck_by_hand():
    crossed = np.array([4.0, 16, 1, 81, 9])
    assert lower_peak(crossed).tolist() == [4, 16, 16, 81, 9]
    np.testing.assert_allclose(neck(crossed, np.zeros(5)) * NECK, [0, 0, 4 * 4 * (1 - 1 / 2), 0, 0])


def test_a_valley_is_found_between_two_crowds_and_not_within_one():
    rows = np.random.default_rng(0).normal(size=(300, 3))
    assert valley(rows, rows[:, 0] < 0).evidence < 0.5
    rows[100:, 1] += 6
    evidence, side = valley(rows, rows[:, 1] < 4.5)
    assert evidence > 1 and np.mean(side == (np.arange(300) < 100)) > 0.99


def test_a_ball_is_solid_and_an_arc_is_not():
    angles = np.random.default_rng(0).uniform(0, np.pi, 200)
    assert not is_solid(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert is_solid(np.random.default_rng(0).normal(size=(200, 2)))


def test_unrounding_closes_steps_and_keeps_real_gaps():
    values = np.repeat([0.0, 1, 2, 9, 10], 200)[:, None]
    gaps = np.sort(np.diff(np.sort(unround(values, np.random.default_rng(0))[:, 0])))
    assert gaps[-1] == pytest.approx(6, abs=0.1) and gaps[-2] < 0.1


@pytest.mark.parametrize("n_answers", [2, 3])
def test_a_few_blanks_among_coarse_answers_make_no_clusters(n_answers):
    rng = np.random.default_rng(1)
    attitude = rng.normal(size=(400, 1)) + rng.normal(size=(400, 6))  # one continuum
    X = np.digitize(attitude, np.quantile(attitude, np.arange(1, n_answers) / n_answers))
    X = np.where(rng.random(X.shape) < 0.02, np.nan, X)
    assert clusters_of(X).count == 1


@pytest.mark.parametrize(
    "data",
    [datasets.make_rings(), datasets.make_circles(), datasets.make_blobs()],
    ids=["linked rings", "circles", "blobs"],
)
def test_shapes(data):
    assert adjusted_rand(clusters_of(data.X).rows, data.labels) > 0.97


@pytest.mark.parametrize("load", [datasets.load_penguins, datasets.load_wine])
def test_real_groups_that_touch(load):
    found = clusters_of(load().X)
    assert found.count == 3 and adjusted_rand(found.rows, load().labels) >= 0.8
    assert found.borders.min() >= 1 > found.splits.max()
    assert (np.diff(np.bincount(found.rows)) <= 0).all()


@pytest.mark.parametrize("shape", [(40, 2), (300, 2), (300, 8), (100, 150)])
def test_noise_has_no_clusters(shape):
    rng = np.random.default_rng(1)
    for X in rng.random(shape), rng.normal(size=shape), rng.integers(1, 6, shape):
        assert clusters_of(X).count == 1


@pytest.mark.parametrize("count", [1, 2, 3, 5, 9])
def test_a_given_count_is_met_and_never_mixes_two_rings(count):
    rings = datasets.make_circles()
    found = clusters_of(rings.X, count)
    assert found.count == len(set(found.rows)) == count
    if count > 1:
        assert all(np.ptp(rings.labels[found.rows == number]) == 0 for number in range(count))


def test_every_unit_can_be_its_own_cluster_and_no_more():
    X = np.random.default_rng(0).normal(size=(80, 2))
    assert sorted(clusters_of(X, 6, shape=(2, 3)).units) == list(range(6))
    with pytest.raises(ValueError, match="n_clusters"):
        clusters_of(X, 7, shape=(2, 3))


@pytest.mark.parametrize("X", [[[1.0]], [[1.0, 2], [3, 5]], [[4.0, 4]] * 30])
def test_the_smallest_tables(X):
    assert clusters_of(X).count == 1


def test_blanks_other_units_and_other_maps():
    blobs = datasets.make_blobs()
    holed = np.column_stack([blobs.X, blobs.X]) * 1e-9 + 1
    holed[::7, 0] = np.nan
    assert adjusted_rand(clusters_of(holed).rows, blobs.labels) > 0.97
    assert GrowingNeuralGas(random_state=0).fit(blobs.X).clusters(blobs.X).count == 4


def on_a_grid(side, size, apart):
    labels = np.arange(side * side * size) % side**2
    centres = apart * np.column_stack(divmod(labels, side))
    return np.random.default_rng(0).normal(centres), labels


@pytest.mark.parametrize(("side", "size"), [(2, 5), (3, 6), (6, 6)])
def test_crowds_of_a_handful(side, size):
    X, labels = on_a_grid(side, size, apart=20)
    assert adjusted_rand(clusters_of(X, shape=(12, 12)).rows, labels) == 1


def test_a_field_of_touching_crowds():
    X, labels = on_a_grid(5, 60, apart=4.5)
    assert adjusted_rand(clusters_of(X).rows, labels) > 0.7


@pytest.mark.parametrize("copies", [4, 8])
def test_copies_of_a_row_are_no_cluster(copies):
    X, labels = on_a_grid(2, 15, apart=12)
    found = clusters_of(X.repeat(copies, axis=0))
    assert adjusted_rand(found.rows, labels.repeat(copies)) == 1


def test_the_order_of_the_rows_does_not_matter():
    X = np.random.default_rng(0).random((400, 2))
    som = SOM(random_state=0).fit(X)
    np.testing.assert_array_equal(som.clusters(X, 5).units, som.clusters(X[::-1], 5).units)
