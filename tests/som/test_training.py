import json
import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

from neuralkit import SOM, Phase
from neuralkit.bundled import DATASETS
from neuralkit.som import KERNELS, best_map, combined_error, fit_many

X = np.random.default_rng(0).random((120, 3))
ENGINES = ("fast", "textbook")


def one_step(weights, shape, row, radius, **settings):
    phases = [Phase(1, 0.5, radius, "constant")]
    return SOM(shape, init=weights, phases=phases, **settings).fit([row]).weights_


def test_the_dissertations_worked_example():
    example = json.loads((DATASETS / "kohonen_worked_example.json").read_text("utf-8"))
    epochs, patterns = example["epochs"], example["patterns"]
    som = SOM(
        (3, 3),
        "rectangular",
        neighborhood="square",
        init=example["initial_weights"],
        phases=[Phase(1, each["rate"], each["radius"], "constant") for each in epochs],
        shuffle=False,
    )
    steps = list(som.fit_steps(patterns, detail="sample"))
    winners = [step.state["winner"] for step in steps if step.event == "sample"]
    assert winners == epochs[0]["winners"] + epochs[1]["winners"]
    for step, printed in zip(som.fit_steps(patterns), epochs, strict=True):
        np.testing.assert_allclose(step.state["weights"], printed["weights_printed"], atol=2e-4)
    assert som.predict(patterns).tolist() == example["final_winners"]


@given(
    seed=st.integers(0, 10**6),
    kernel=st.sampled_from(sorted(KERNELS)),
    grid=st.sampled_from(
        [
            ((9,), "line", "ring"),
            ((5, 4), "hexagonal", "sheet"),
            ((4, 6), "hexagonal", "torus"),
            ((2, 3, 3), "rectangular", "cylinder"),
            ((35, 32), "rectangular", "sheet"),
            ((1, 1), "rectangular", "sheet"),
        ]
    ),
    rate=st.sampled_from([0, 0.01, 0.3, 0.9, 1]),
    width=st.sampled_from([2, 11, 70]),
)
def test_blocks_give_the_plain_rules_weights(seed, kernel, grid, rate, width):
    rows = np.random.default_rng(seed).normal(100, 1, (130, width))
    phases = [Phase(1, rate / 3, (3, 1), "constant"), Phase(2, rate, (1, 0))]
    som = SOM(*grid, kernel, init="random", phases=phases, random_state=seed, engine="fast")
    fast = som.fit(rows).weights_
    for step in som.fit_steps(rows, detail="sample"):
        if step.event == "sample":
            # A wide bubble can pull units onto one point, and rounding then picks the winner.
            distances = np.linalg.norm(step.state["before"] - step.state["sample"], axis=1)
            assume(np.count_nonzero(distances < distances.min() + 1e-11) == 1)
    np.testing.assert_allclose(fast, som.weights_, rtol=0, atol=1e-9)


def test_blocks_agree_on_sparse_diets_and_on_clusters_very_far_apart():
    rng = np.random.default_rng(1)
    far_apart = rng.random((300, 2)) + 1e9 * rng.integers(2, size=(300, 1))
    for rows in (rng.dirichlet(np.full(11, 0.1), 300), far_apart):
        phases = [Phase(3, 0.5, (2, 0)), Phase(10, 0.05, (0.1, 0))]
        som = SOM((8, 6), init=rows[:48], phases=phases, random_state=0)
        fast, plain = (som.set_params(engine=each).fit(rows).weights_ for each in ENGINES)
        np.testing.assert_allclose(fast, plain, rtol=0, atol=1e-9)


@pytest.mark.parametrize("scale", [1e-90, 1e45, 1e99])
def test_blocks_agree_on_extreme_values_at_a_high_rate(scale):
    som = SOM((3, 2), phases=[Phase(1, 0.9, 3, "constant")], random_state=0)
    fast, plain = (som.set_params(engine=each).fit(X * scale).weights_ for each in ENGINES)
    np.testing.assert_allclose(fast / scale, plain / scale, rtol=0, atol=1e-9)


@pytest.mark.parametrize("shape", [(5, 4), (20, 20)])
def test_blocks_agree_over_an_epoch_of_many_stretches(shape):
    rows = np.random.default_rng(2).normal(size=(6000, 3))
    som = SOM(shape, init="random", phases=[Phase(1, 0.2, (4, 0))], random_state=0)
    fast, plain = (som.set_params(engine=each).fit(rows).weights_ for each in ENGINES)
    np.testing.assert_allclose(fast, plain, rtol=0, atol=1e-9)


def test_a_batch_map_too_large_for_one_table_of_influences_follows_the_formula():
    rows = np.random.default_rng(3).random((900, 2))
    som = SOM((40, 30), algorithm="batch", init="random", phases=[Phase(1, radius=9)])
    steps = som.fit_steps(rows)
    h = np.exp(-(som.lattice_.distances(som.predict(rows)) ** 2) / (2 * 9**2))
    np.testing.assert_allclose(next(steps).state["weights"], h.T @ rows / h.sum(axis=0)[:, None])


@pytest.mark.parametrize("settings", [{}, {"algorithm": "batch"}, {"neighborhood": "mexican_hat"}])
@pytest.mark.parametrize("epochs", [1, 2, 10])
def test_epochs_is_the_length_of_the_default_phases(settings, epochs):
    assert len(SOM((4, 3), epochs=epochs, **settings).fit(X).history_) == epochs


def test_the_default_phases_order_widely_and_then_tune_at_a_falling_rate():
    ordering, tuning = SOM((20, 4), init="random").fit_steps(X).model.phases_
    assert (ordering.radius, tuning.radius) == ((10, 1.5), (1.5, 0.5))
    assert SOM((20, 4)).fit_steps(X).model.phases_[0].radius == (5, 1.5)
    history = SOM((4, 3), random_state=0).fit(X).history_
    assert history[0]["rate"] == 0.3 and history[-1]["rate"] < 0.001


def test_the_pca_start_reaches_one_standard_deviation_each_way():
    rows = [[7, 0], [10, 0], [13, 0]]  # a deviation of 3, and a variance of 9
    assert SOM(3, phases=[]).fit(rows).weights_ == pytest.approx(np.array(rows))


def test_a_bubble_of_radius_one_moves_all_six_hexagonal_neighbours():
    weights = np.ones((9, 1))
    weights[4] = 2
    moved = one_step(weights, (3, 3), [4], 1, lattice="hexagonal", neighborhood="bubble")
    assert moved.ravel() == pytest.approx([1, 2.5, 2.5, 2.5, 3, 2.5, 1, 2.5, 2.5])


@pytest.mark.parametrize("kernel", KERNELS)
def test_radius_zero_moves_the_winner_alone(kernel):
    moved = one_step([[0], [4], [9]], 3, [6], 0, neighborhood=kernel)
    assert moved.ravel().tolist() == [0, 5, 9]


def test_a_missing_cell_is_left_out_of_the_distance_and_the_update():
    som = SOM(2, init=[[0, 0], [4, 100]], phases=[Phase(1, 0.5, 0, "constant")], shuffle=False)
    assert som.fit([[3, np.nan], [0, 2]]).weights_.tolist() == [[0, 1], [3.5, 100]]


def test_batch_step_by_hand_with_row_weights_and_a_missing_cell():
    som = SOM(4, neighborhood="bubble", algorithm="batch", phases=[Phase(1, radius=1)])
    som.init = [[0, 0], [10, 10], [50, 50], [99, 99]]
    som.fit([[1, 2], [2, np.nan], [12, 8]], sample_weight=[1, 3, 2])
    # Units 0 and 1 hear all three rows, unit 2 only the last, and unit 3 none.
    assert som.weights_ == pytest.approx(np.array([[31 / 6, 6], [31 / 6, 6], [12, 8], [99, 99]]))


def test_batch_equals_its_formula_and_row_weights_equal_repeated_rows():
    counts = np.random.default_rng(2).integers(0, 4, len(X))
    som = SOM((4, 3), algorithm="batch", init=X[:12], phases=[Phase(4, radius=(2, 0.5))])
    som.fit(X, sample_weight=counts)
    rows, expected = X.repeat(counts, axis=0), X[:12]
    for radius in (2, 1.5, 1, 0.5):
        winners = np.linalg.norm(rows[:, None] - expected, axis=2).argmin(axis=1)
        h = np.exp(-(som.lattice_.distances()[winners] ** 2) / (2 * radius**2))
        expected = h.T @ rows / h.sum(axis=0)[:, None]
    np.testing.assert_allclose(som.weights_, expected)


@pytest.mark.parametrize(
    ("decay", "rates"),
    [
        ("constant", [0.4, 0.4, 0.4, 0.4]),
        ("linear", [0.4, 0.3, 0.2, 0.1]),
        ("reciprocal", [0.4, 0.4 / 26, 0.4 / 51, 0.4 / 76]),
        ("power", [0.4 * (0.005 / 0.4) ** (t / 4) for t in range(4)]),
        ("exponential", [0.4 * math.exp(-t) for t in range(4)]),
        ("geometric", [0.4, 0.4, 0.2, 0.2]),
        ("inverse", [0.4, 0.2, 0.4 / 3, 0.1]),
        ("inverse_sqrt", [0.4 / t**0.5 for t in (1, 2, 3, 4)]),
        ("inverse_fourth_root", [0.4 / t**0.25 for t in (1, 2, 3, 4)]),
        ("ramp", [1, 0.6, 0.2, 0]),
        (lambda start, t, total: start * math.cos(t / total), 0.4 * np.cos(np.arange(4) / 4)),
    ],
)
def test_schedules_drive_the_rate_and_the_radius(decay, rates):
    som = SOM(2, phases=[Phase(2, 0.4, 0.4, decay, radius_decay=decay)])
    steps = [step for step in som.fit_steps(X[:2], detail="sample") if step.event == "sample"]
    assert [step.metrics["rate"] for step in steps] == pytest.approx(rates)
    assert [step.metrics["radius"] for step in steps] == pytest.approx(rates)


def test_a_pair_of_radii_reaches_its_end():
    assert Phase(2, radius=(4, 1)).radii(np.arange(4.0), 2).tolist() == [4, 3, 2, 1]


def test_functions_stand_in_for_names():
    named = SOM((4, 4), phases=[Phase(2, 0.3, 1.5, "linear")], random_state=0).fit(X)
    own = SOM(
        (4, 4),
        neighborhood=lambda distance, radius: np.exp(-(distance**2) / (2 * radius**2)),
        phases=[Phase(2, lambda t, total: 0.3 * (1 - t / total), lambda t, total: 1.5)],
        random_state=0,
    ).fit(X)
    np.testing.assert_allclose(own.weights_, named.weights_)


def test_tolerance_ends_a_phase_but_not_the_next():
    phases = [Phase(500, radius=1, tol=1e-9), Phase(2, radius=0.5)]
    history = SOM((3, 3), algorithm="batch", phases=phases).fit(X).history_
    assert len(history) < 100
    assert history[-3]["weight_change"] <= 1e-9 < history[-4]["weight_change"]
    assert [entry["phase"] for entry in history[-3:]] == [1, 2, 2]


def test_resuming_equals_training_in_one_go():
    first, second = Phase(3, 0.5, (2, 1)), Phase(4, 0.1, (1, 0))
    whole = SOM((4, 3), phases=[first, second], shuffle=False, scaling="zscore").fit(X)
    parts = SOM((4, 3), phases=[first], shuffle=False, scaling="zscore").fit(X).resume(X, [second])
    assert np.array_equal(parts.weights_, whole.weights_)
    assert parts.history_ == whole.history_


def test_pca_start_is_centred_and_lies_in_the_plane_of_the_two_widest_axes():
    axes = np.array([[3, 3, 3], [1, -1, 0], [0.1, 0.1, -0.2]])
    weights = SOM((5, 4), phases=[]).fit(np.vstack([axes, -axes]) + 50).weights_
    assert weights.mean(axis=0) == pytest.approx([50, 50, 50])
    assert (weights - 50) @ [1, 1, -2] == pytest.approx(0, abs=1e-9)
    assert np.ptp(weights @ [1, 1, 1]) > np.ptp(weights @ [1, -1, 0]) > 1


@pytest.mark.parametrize("n_rows", [300, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_defaults_give_an_ordered_map(n_rows, seed):
    rows = np.random.default_rng(seed).random((n_rows, 2)) * [2, 1]
    som = SOM(random_state=seed).fit(rows)
    assert som.lattice_.n_units == pytest.approx(5 * n_rows**0.5, rel=0.1)
    assert som.topographic_error(rows) < 0.05
    # Units on a perfect square grid would be 0.38 of their spacing from the average point.
    assert som.quantization_error(rows) < 1.2 * 0.38 * (2 / som.lattice_.n_units) ** 0.5


@pytest.mark.parametrize("algorithm", ["online", "batch"])
@pytest.mark.parametrize("init", ["pca", "samples", "random"])
@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        ((1, 1), X),
        ((1, 5), X),
        (None, np.ones((6, 2))),
        (None, X[:1]),
        ((4, 4), X[:3]),
        ((3, 3), X * [1, 0, 1]),
        ((3, 3), np.where(np.eye(120, 3), np.nan, X)),
    ],
)
def test_awkward_maps_and_tables_train(algorithm, init, shape, rows):
    som = SOM(shape, algorithm=algorithm, init=init, scaling="zscore", random_state=0).fit(rows)
    readings = (
        som.weights_,
        som.u_matrix(),
        som.quantization_error(rows),
        som.topographic_error(rows),
    )
    assert all(np.isfinite(reading).all() for reading in readings)


def test_the_dot_product_map_keeps_unit_weights():
    for algorithm in ("online", "batch"):
        som = SOM((3, 3), algorithm=algorithm, metric="dot", random_state=0).fit(X)
        assert np.linalg.norm(som.weights_, axis=1) == pytest.approx(1)
        assert np.array_equal(som.predict(X), (X @ som.weights_.T).argmax(axis=1))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_map_that_flies_apart_stops_with_advice(engine):
    som = SOM(5, neighborhood="mexican_hat", phases=[Phase(900, 0.9, 0.9, "constant")])
    with pytest.raises(ValueError, match="flew apart"):
        som.set_params(random_state=0, engine=engine).fit(X)
    assert np.isfinite(som.weights_).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SOM(phases=[Phase(1, rate=5)]), "at most 1"),
        (lambda: SOM(phases=[Phase(1, rate=-0.5)]), "at least 0"),
        (lambda: SOM(phases=[Phase(1, rate=lambda t, total: 2)]), "Every rate"),
        (lambda: SOM(phases=[Phase(1, radius=(1, -1))]), "radius"),
        (lambda: SOM(phases=[Phase(1, decay="linaer")]), "'linear'"),
        (lambda: SOM(phases=Phase(1)), "must be a list"),
        (lambda: SOM(neighborhood="gausian"), "'gaussian'"),
        (lambda: SOM(neighborhood="mexican_hat", algorithm="batch"), "negative weights"),
        (lambda: SOM((2, 2), init=np.zeros((4, 1))), "one row per unit"),
        (lambda: SOM(5, 4), r"shape=\(5, 4\)"),
        (lambda: SOM(neighborhood=lambda distance, radius: 1), "for each distance"),
        (lambda: SOM(phases=[Phase(1)], epochs=3), "not both"),
        (lambda: SOM(shuffle="no"), "True or False"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make().fit(X)


def test_the_best_of_many_maps_is_the_same_through_an_executor():
    model = SOM((4, 4), init="random", phases=[Phase(2, radius=(2, 0))])
    errors = [combined_error(som, X) for som in fit_many(model, X, range(5))]
    with ThreadPoolExecutor(2) as executor:
        best = best_map(model, X, range(5), executor=executor)
    assert len(set(errors)) == 5
    assert best.random_state == np.argmin(errors)


@pytest.mark.parametrize("algorithm", ["online", "batch"])
def test_training_needs_no_table_of_rows_by_units(algorithm):
    rows = np.random.default_rng(0).random((30_000, 3))
    tracemalloc.start()
    SOM((20, 20), algorithm=algorithm, phases=[Phase(1, 0.05)]).fit(rows).topographic_error(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) * 400 * 8 / 5


def test_resuming_gently_on_a_few_rows_keeps_a_map_that_was_trained_in_batch():
    rows = np.random.default_rng(0).random((2500, 2))
    som = SOM((5, 5), random_state=0).fit(rows)
    before = som.weights_
    assert som.algorithm_ == "batch"
    som.resume(rows[:3], [Phase(1, rate=0.01)])
    assert 0 < np.abs(som.weights_ - before).max() < 0.03
    assert som.resume(rows, [Phase(1)], sample_weight=np.ones(2500)).algorithm_ == "batch"


def test_starting_weights_are_in_the_units_of_the_data():
    rows = 500 + 100 * X
    som = SOM(3, init=rows[:3], phases=[], scaling="zscore").fit(rows)
    assert som.component_planes() == pytest.approx(rows[:3].transpose())
    assert SOM.from_weights(rows[:3], 3, scaling="range").predict(rows[:3]).tolist() == [0, 1, 2]


@pytest.mark.parametrize("shape", [None, (3, 3), 10])
def test_the_mexican_hat_trains_by_default_and_is_stopped_before_it_empties_the_map(shape):
    som = SOM(shape, neighborhood="mexican_hat", random_state=0).fit(X)
    assert np.count_nonzero(som.hits(X)) > len(som.weights_) / 2
    with pytest.raises(ValueError, match="flew apart"):
        som.resume(X, [Phase(30, 0.3, 0.9, "constant")])
    assert np.abs(som.weights_).max() < 200 * np.ptp(X)


@pytest.mark.parametrize("seeds", [[], 5])
def test_the_best_map_needs_a_list_of_seeds(seeds):
    with pytest.raises(ValueError, match="one or more seeds"):
        best_map(SOM((2, 2)), X, seeds)


def test_each_epoch_shows_every_row_once_in_a_fresh_order():
    steps = SOM(2, epochs=2, random_state=0).fit_steps(X, detail="sample")
    rows = [step.state["row"] for step in steps if step.event == "sample"]
    assert rows[:120] != rows[120:]
    assert sorted(rows[:120]) == sorted(rows[120:]) == list(range(120))


def test_the_combined_error_charges_for_a_twist():
    twisted = SOM.from_weights([[0], [10], [4]], 3)
    # Both rows are 1 from their winners. Only the first has its two best units apart.
    assert combined_error(twisted, [[1], [9]]) == 1.5


def test_a_ring_starts_as_an_ellipse_of_one_deviation():
    rows = np.array([[3, 0], [-3, 0], [0, 1], [0, -1]])
    weights = SOM(4, topology="ring", phases=[]).fit(rows).weights_
    assert weights == pytest.approx(rows[[0, 2, 1, 3]] * (2 / 3) ** 0.5)
